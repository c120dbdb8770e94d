"""The README's animation: the explorer of Figure 2.3, while a reader drags its slider Δ.

Picture, rings and sentence come from the scene's Stage, as in a notebook. The sliders are the
browser's work there, so here they are painted in its likeness.
"""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from pattern_lib.figures import INK, Slider
from pattern_lib.figures._engine.fingerprint import fingerprint
from pattern_lib.figures._engine.stage import Stage
from pattern_lib.figures.generalized_functions import figure_2_3 as SCENE

ANIMATION = Path(__file__).resolve().parents[1] / "figures" / "explorer.gif"
SLIDERS = {name: control for name, control in SCENE.controls.items() if isinstance(control, Slider)}
DRAGGED = "delta"
STOPS = [49, 115, 4, 49]  # the last is the first, so that the loop has no jump
FRAMES, FRAME_MS = 50, 100

# Lengths are in CSS pixels. A frame is painted large and then halved, which smooths its edges.
DENSITY = 3
BAR, FOOT, MARGIN = 44, 34, 12
SLIDER_WIDTH = 330
POINTER = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])


def drag() -> list[float]:
    """The slider's position in each frame. Like a hand, it slows down before it turns."""
    legs = np.sqrt(np.abs(np.diff(STOPS)))
    arrivals = np.concatenate([[0], np.cumsum(legs)]) / legs.sum()
    progress = np.interp(np.arange(FRAMES) / FRAMES, arrivals, np.arange(len(STOPS)))
    eased = np.floor(progress) + np.sin(progress % 1 * np.pi / 2) ** 2
    return [SLIDERS[DRAGGED].nearest(v) for v in np.interp(eased, np.arange(len(STOPS)), STOPS)]


def play() -> Iterator[tuple[Stage, Mapping[str, float], str]]:
    """The stage at each moment of the drag, with the controls' values and the sentence."""
    stage = SCENE.stage()
    for position in drag():
        values = SCENE.checked({DRAGGED: position})
        yield stage, values, stage.show(values)


def animation_fingerprint() -> bytes:
    """Changes when what any frame shows does, and not with fonts. The file keeps it."""
    frames = [(fingerprint(stage.figure), values, sentence) for stage, values, sentence in play()]
    return hashlib.sha256(repr((SLIDERS, frames)).encode()).hexdigest().encode()


def build_animation(path: Path = ANIMATION) -> None:
    frames = [_paint(*moment) for moment in play()]
    # With one palette and no dithering, a frame stores only the pixels that changed.
    palette = frames[0].quantize(96, Image.Quantize.MAXCOVERAGE, kmeans=1)
    colours = np.reshape(palette.getpalette() or [], (-1, 3))
    colours[colours.min(axis=1) > 244] = 255  # or the page would come out a little grey
    palette.putpalette(colours.ravel().tolist())
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    comment = animation_fingerprint()
    first.save(path, save_all=True, append_images=rest, duration=FRAME_MS, loop=0, comment=comment)


def _paint(stage: Stage, values: Mapping[str, float], sentence: str) -> Image.Image:
    picture = stage.pixels(DENSITY)
    width, height = np.divide(picture.size, DENSITY)
    frame = Image.new("RGB", (picture.width, picture.height + (BAR + FOOT) * DENSITY), "white")
    frame.paste(picture, (0, BAR * DENSITY))
    pen = ImageDraw.Draw(frame)
    for column, name in enumerate(SLIDERS):
        _slider(pen, MARGIN + column * SLIDER_WIDTH, SLIDERS[name], values[name], name == DRAGGED)
    pen.rectangle(_pixels(width - MARGIN - 70, 9, width - MARGIN, BAR - 9), "#eeeeee")
    _write(pen, width - MARGIN - 35, BAR / 2, "Reset", "mm")
    for across, up in (handle.place for handle in stage.handles):
        centre = _pixels(across * width, BAR + (1 - up) * height)
        pen.circle(centre, 14 * DENSITY, outline=INK, width=DENSITY)
        pen.circle(centre, 13 * DENSITY, outline="#ffd500", width=3 * DENSITY)
    _write(pen, MARGIN, BAR + height + FOOT / 2, sentence)
    return frame.reduce(2)


def _slider(pen: ImageDraw.ImageDraw, left: int, slider: Slider, value: float, held: bool) -> None:
    start, end, y = left + 34, left + SLIDER_WIDTH - 80, BAR / 2
    x = float(np.interp(value, slider.ends, (start, end)))
    _write(pen, left + 8, y, slider.label)
    _write(pen, end + 20, y, f"{value:.{slider.decimals}f}")
    pen.line(_pixels(start, y, end, y), "#bdbdbd", 4 * DENSITY)
    pen.circle(_pixels(x, y), 8 * DENSITY, "#2196f3" if held else "white", "#9e9e9e", DENSITY)
    if held:
        pen.polygon(_pixels(*np.add(POINTER, (x, y)).flat), "white", INK, DENSITY)


def _write(pen: ImageDraw.ImageDraw, x: float, y: float, text: str, anchor: str = "lm") -> None:
    pen.text((x * DENSITY, y * DENSITY), text, INK, _font(), anchor)


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(findfont("DejaVu Sans")), 13 * DENSITY)  # matplotlib ships it


def _pixels(*lengths: float) -> list[int]:
    return [round(length * DENSITY) for length in lengths]
