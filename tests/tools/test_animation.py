from dataclasses import replace

import animation
import numpy as np
from animation import ANIMATION, animation_fingerprint
from PIL import Image, ImageSequence


def test_it_is_fresh():
    with Image.open(ANIMATION) as gif:
        assert gif.info["comment"] == animation_fingerprint(), "stale: run python tools/build.py"


def test_a_change_to_the_scene_makes_it_stale_and_a_change_of_font_does_not(monkeypatch):
    monkeypatch.setattr(animation, "FRAMES", 3)
    scene, before = animation.SCENE, animation_fingerprint()

    def after(**changes):
        def setup(figure):
            update = scene.setup(figure)
            figure.axes[0].title.set(**changes)
            return update

        monkeypatch.setattr(animation, "SCENE", replace(scene, setup=setup))
        return animation_fingerprint()

    assert after(text="another title") != before
    assert after(fontfamily="serif", fontsize=20) == before


def test_it_is_a_short_light_loop():
    assert ANIMATION.stat().st_size < 600_000
    with Image.open(ANIMATION) as gif:
        assert gif.info["loop"] == 0
        assert 4000 <= sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif)) <= 6000


def test_the_region_in_the_picture_widens_as_the_root_of_the_slider(monkeypatch, tmp_path):
    """ω₂ is |x| < √Δ, so the square of its width is linear in the knob's place."""
    monkeypatch.setattr(animation, "FRAMES", 6)
    animation.build_animation(tmp_path / "short.gif")
    knobs, widths = [], []
    with Image.open(tmp_path / "short.gif") as gif:
        for frame in ImageSequence.Iterator(gif):
            red, _, blue = np.asarray(frame.convert("RGB"), dtype=int).T
            controls = (blue - red)[:, : gif.height // 10]
            knobs.append(np.nonzero(controls > 150)[0].mean())
            left_panel = (red - blue)[: gif.width // 2]
            widths.append(np.count_nonzero((left_panel > 15).mean(axis=1) > 0.25))
    assert max(widths) > 2 * min(widths)
    assert np.corrcoef(knobs, np.square(widths))[0, 1] > 0.999
