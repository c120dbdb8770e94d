import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pattern_lib.figures import Menu, Slider, Switch
from pattern_lib.figures._engine.fingerprint import fingerprint
from pattern_lib.figures._engine.gallery import gallery

FIGURES = Path(__file__).parents[3] / "figures"
SCENES = gallery()


def random_values(scene, rng):
    """Half of the time a slider is at an end, so that ends meet each other."""
    values = {}
    for name, control in scene.controls.items():
        match control:
            case Slider() if rng.random() < 0.5:
                values[name] = control.nearest(rng.uniform(control.low, control.high))
            case Slider() | Switch():
                values[name] = control.ends[rng.integers(2)]
            case Menu():
                values[name] = control.options[rng.integers(len(control.options))]
    return scene.checked(values)


def test_figures_holds_the_gallery_and_nothing_else():
    assert {f"figure_2_{i}" for i in range(1, 6)} <= SCENES.keys()
    expected = {f"{name}.{suffix}" for name in SCENES for suffix in ("png", "pdf")}
    assert {path.name for path in FIGURES.glob("*.p[nd][gf]")} == expected


@pytest.mark.parametrize("name", SCENES)
def test_the_files_are_fresh_and_no_setting_breaks_the_figure_or_leaves_a_trace(name):
    scene, rng = SCENES[name], np.random.default_rng(0)
    still = scene()
    stage, fresh = still.stage, fingerprint(still.figure)
    with Image.open(FIGURES / f"{name}.png") as saved:
        assert saved.text["Keywords"] == fresh, "stale: run python tools/build.py"
    pdf = (FIGURES / f"{name}.pdf").read_bytes().replace(b"\0", b"")  # its text may be UTF-16
    assert fresh[-12:].encode() in pdf, "stale: run python tools/build.py"

    first = stage.frame()
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        for _ in range(6 if scene.controls else 0):
            assert not re.search(r"\bnan\b", stage.show(random_values(scene, rng)))
    assert stage.show(scene.checked({})) == still.sentence
    assert fingerprint(stage.figure) == fresh
    assert stage.frame()["marks"] == first["marks"]
