"""A matplotlib renderer that writes its drawing calls down as plain data, for painter.js.

A picture is a list of marks, and a mark is three pieces: a look, a shape, and the places where
the shape is stamped. Each piece is named by a hash of its content, so it need travel only once.
docs/explorers.md gives the format.
"""

import base64
import hashlib
import io
import json
from collections.abc import Callable
from functools import lru_cache, partialmethod
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import ArrayLike
from PIL import Image

GRAIN = 8  # coordinates are whole numbers of this part of a pixel
MOST_POINTS, MOST_PATHS = 8000, 200  # in one call. Beyond them, pixels are quicker
_LETTERS = bytes.maketrans(bytes([1, 2, 3, 4, 79]), b"MLQCZ")  # for matplotlib's path codes
_CURVES = {int(Path.CURVE3), int(Path.CURVE4)}
_FLIP = np.diag([1.0, -1.0, 1.0])  # a canvas counts y downwards


class Piece(NamedTuple):
    name: str
    data: Any


Mark = tuple[Piece, Piece, Piece]


class Recorder(RendererBase):
    """Paths, markers and text become numbers. Agg draws all else, such as images, hatches and
    fine meshes, on a clear sheet, which joins the marks as a PNG at its place in their order."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__()
        self.width, self.height, self.dpi = width, height, dpi
        self._agg: Any = RendererAgg(width, height, dpi)  # type: ignore[no-untyped-call]
        self._to_canvas = Affine2D(_FLIP).translate(0, height).get_matrix()
        self._marks: list[Mark] = []
        self._inked, self._filters = False, 0

    def record(self, draw: Callable[[RendererBase], object]) -> list[Mark]:
        """The marks that `draw` makes. It may be called within another recording."""
        self._lift_pixels()
        outer, self._marks = self._marks, []
        try:
            draw(self)
        finally:
            self._lift_pixels()
            marks, self._marks = self._marks, outer
        return marks

    def add(self, *marks: Mark) -> None:
        self._lift_pixels()
        self._marks += marks

    def draw_path(self, gc: Any, path: Any, transform: Transform, rgbFace: Any = None) -> None:
        if self._needs_pixels(gc, len(path)):
            return self._by_agg("draw_path", gc, path, transform, rgbFace)
        curved = path.codes is not None and _CURVES & set(path.codes.tobytes())
        shape = path.cleaned(
            Affine2D(self._to_canvas @ transform.get_matrix()),
            remove_nans=True,
            clip=(0, 0, self.width, self.height) if rgbFace is None else None,
            simplify=len(path) > 40 and not curved,
            **self._pen(gc),
        )
        self.add((self._look(gc, rgbFace), _shape(shape), _ORIGIN))

    def draw_markers(
        self, gc: Any, marker_path: Any, marker_trans: Transform, path: Any, trans: Transform,
        rgbFace: Any = None,
    ) -> None:  # fmt: skip
        if self._needs_pixels(gc, len(path)):
            return self._by_agg("draw_markers", gc, marker_path, marker_trans, path, trans, rgbFace)
        shape = marker_path.cleaned(Affine2D(_FLIP @ marker_trans.get_matrix()), **self._pen(gc))
        places = Affine2D(self._to_canvas @ trans.get_matrix()).transform(path.vertices)
        near = (np.abs(places) < 2 * max(self.width, self.height)).all(axis=1)  # and not NaN
        self.add((self._look(gc, rgbFace), _shape(shape), _places(places[near].round())))

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: FontProperties, angle: float,
        ismath: Any = False, mtext: Any = None,
    ) -> None:  # fmt: skip
        if self._filters:
            return self._by_agg("draw_text", gc, x, y, s, prop, angle, ismath, mtext)
        gc.set_linewidth(0)
        outline = _outline(s, prop.copy(), angle, ismath, self.dpi)
        self.add((self._look(gc, gc.get_rgb()), outline, _places([[x, y]])))

    def draw_path_collection(self, gc: Any, *parts: Any, **options: Any) -> None:
        _, paths, _, offsets, *_ = parts
        if self._needs_pixels(gc, 0) or max(len(paths), len(offsets)) > MOST_PATHS:
            return self._by_agg("draw_path_collection", gc, *parts, **options)
        super().draw_path_collection(gc, *parts, **options)

    def draw_quad_mesh(self, gc: Any, *parts: Any) -> None:
        _, columns, rows, *_ = parts
        if self._filters or columns * rows > MOST_PATHS:
            return self._by_agg("draw_quad_mesh", gc, *parts)
        super().draw_quad_mesh(gc, *parts)

    def _by_agg(self, method: str, *parts: Any, **options: Any) -> None:
        self._inked = True
        getattr(self._agg, method)(*parts, **options)

    draw_image: Any = partialmethod(_by_agg, "draw_image")
    draw_gouraud_triangles: Any = partialmethod(_by_agg, "draw_gouraud_triangles")
    draw_tex: Any = partialmethod(_by_agg, "draw_tex")

    def start_filter(self) -> None:
        self._filters += 1
        self._agg.start_filter()

    def stop_filter(self, filter_func: Any) -> None:
        self._filters -= 1
        self._by_agg("stop_filter", filter_func)

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return self._agg.get_text_width_height_descent(s, prop, ismath)

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def _needs_pixels(self, gc: GraphicsContextBase, points: int) -> bool:
        return bool(self._filters or gc.get_hatch() or points > MOST_POINTS)

    def _lift_pixels(self) -> None:
        if self._inked:
            self._inked = False
            sheet = Image.fromarray(np.asarray(self._agg.buffer_rgba()))
            if box := sheet.getbbox():
                inked = sheet.crop(box)
                self._marks.append((_PLAIN, _png(inked.tobytes(), inked.size), _places([box[:2]])))
            self._agg.clear()

    def _pen(self, gc: GraphicsContextBase) -> dict[str, Any]:
        width = self.points_to_pixels(gc.get_linewidth()) * (gc.get_rgb()[3] > 0)
        sketch = gc.get_sketch_params()
        return {
            "curves": not sketch,
            "snap": gc.get_snap(),
            "stroke_width": width,
            "sketch": sketch,
        }

    def _look(self, gc: Any, face: Any) -> Piece:
        if face is not None:
            forced = gc.get_forced_alpha() or len(face) == 3
            face = (*face[:3], gc.get_alpha() if forced else face[3])
        offset, dashes = gc.get_dashes()
        lengths = gc.get_linewidth(), *(() if dashes is None else (offset, *dashes))
        pen = tuple(gc.get_rgb()), lengths, gc.get_capstyle(), gc.get_joinstyle()
        if (box := gc.get_clip_rectangle()) is not None:
            left, bottom, right, top = map(round, box.get_points().flat)
            box = left, self.height - top, right - left, top - bottom
        look = _look(face, *pen, gc.get_antialiased(), box, GRAIN * self.dpi / 72)
        path, transform = gc.get_clip_path()
        if path is None:
            return look
        to_canvas = Affine2D(self._to_canvas @ transform.get_matrix())
        clip = _shape(path.cleaned(to_canvas, remove_nans=True, curves=True))
        return _piece(look.data | {"clip": clip.data})


@lru_cache(2000)
def _look(
    face: Any, edge: Any, lengths: Any, cap: str, join: str, smooth: bool, box: Any, unit: float
) -> Piece:
    look: dict[str, Any] = {} if face is None else {"fill": _css(face)}
    width, *dashes = (round(unit * float(length), 1) for length in lengths)
    if width and edge[3]:
        cap = cap.replace("projecting", "square")
        look |= {"stroke": _css(edge), "width": width, "cap": cap, "join": join}
        look |= {"dashes": dashes} if dashes else {}
    elif not smooth and face is not None and face[3] == 1:
        # A canvas smooths every edge, which would leave seams between cells that touch.
        look |= {"stroke": look["fill"], "width": GRAIN, "cap": "butt", "join": "round"}
    return _piece(look | ({"box": [GRAIN * side for side in box]} if box else {}))


def _piece(data: Any) -> Piece:
    digest = hashlib.blake2b(json.dumps(data).encode(), digest_size=6).digest()
    return Piece(base64.b64encode(digest).decode(), data)


def _steps(points: ArrayLike) -> list[int]:
    """x, y, x, y, …, each point as its step from the last: small numbers are short."""
    whole = np.rint(np.minimum(np.maximum(np.multiply(points, GRAIN), -1e9), 1e9)).astype(int)
    whole[1:] -= whole[:-1].copy()
    return whole.ravel().tolist()  # type: ignore[no-any-return]


def _places(points: ArrayLike) -> Piece:
    return _piece(_steps(points))


def _shape(cleaned: Any) -> Piece:
    codes, points = cleaned.codes[:-1], cleaned.vertices[:-1]  # without the closing STOP
    letters = codes.tobytes().translate(_LETTERS).decode()
    return _piece({"codes": letters, "steps": _steps(points[codes != Path.CLOSEPOLY])})


@lru_cache(2000)
def _outline(text: str, font: FontProperties, angle: float, ismath: bool, dpi: float) -> Piece:
    """Text travels as outlines, so it looks the same whatever fonts the browser has."""
    points, codes = text_to_path.get_text_path(font, text, ismath)
    scale = font.get_size_in_points() * dpi / 72 / text_to_path.FONT_SCALE
    upright = Affine2D().rotate_deg(angle).scale(scale, -scale)
    return _shape(Path(np.reshape(points, (-1, 2)), codes).cleaned(upright, curves=True))


@lru_cache(4)
def _png(rgba: bytes, size: tuple[int, int]) -> Piece:
    png = io.BytesIO()
    Image.frombytes("RGBA", size, rgba).save(png, "png", compress_level=1)
    return _piece({"png": base64.b64encode(png.getvalue()).decode()})


def _css(rgba: Any) -> str:
    return "#" + bytes(round(255 * part) for part in rgba).hex()


_ORIGIN, _PLAIN = _places([[0, 0]]), _piece({})
