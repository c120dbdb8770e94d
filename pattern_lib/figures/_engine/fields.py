"""Functions of the whole plane, drawn as regions, level lines and bands.

Each f takes rows of points (x₁, x₂). Outlines are traced through a grid, not painted cell by
cell, so they stay smooth at any size and are quick to draw.
"""

from collections.abc import Callable, Sequence
from typing import Any

import contourpy
import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from ..._engine.checks import FloatArray
from ..style import INK, colour, styled, tint

Field = Callable[[FloatArray], ArrayLike]
CELLS = 120  # along each side of the grid


def regions(
    ax: Axes, scores: Field, colours: Sequence[str] = (), cells: int = CELLS, **style: Any
) -> None:
    """Tint each point by the class with the highest score, and outline the regions.

    `scores` gives a column for each class. Where classes tie over an area, it stays white.
    """
    x, y, values = _sampled(ax, scores, cells)
    values = np.ascontiguousarray(np.moveaxis(values, -1, 0))
    best, second = values[0], np.full_like(values[0], -np.inf)
    for score in values[1:]:
        best, second = np.maximum(best, score), np.maximum(second, np.minimum(best, score))
    for k, score in enumerate(values):
        lead = score - np.where(score == best, second, best)
        look = {"facecolor": colours[k] if colours else tint(colour(k)), "linewidth": 1.0}
        _add(ax, _tracer(x, y, lead).filled(0, np.inf), styled(PathPatch, style, **look))


def shade(ax: Axes, f: Field, level: float = 0.0, cells: int = CELLS, **style: Any) -> None:
    """Fill and outline the region where f(x) > level."""
    area = _tracer(*_sampled(ax, f, cells)).filled(level, np.inf)
    _add(ax, area, styled(PathPatch, style, facecolor=tint(colour(0))))


def level_lines(
    ax: Axes, f: Field, levels: Sequence[float] = (0.0,), cells: int = CELLS, **style: Any
) -> None:
    """The lines f(x) = level. They are patches: style them with `edgecolor` and `linestyle`."""
    tracer = _tracer(*_sampled(ax, f, cells))
    for level in levels:
        _add(ax, tracer.lines(level), styled(PathPatch, style, fill=False, zorder=2))


def bands(
    ax: Axes, f: Field, levels: Sequence[float], cmap: str = "PuOr_r", cells: int = CELLS
) -> None:
    """A map of f, with one colour between each two levels and one beyond each end."""
    tracer = _tracer(*_sampled(ax, f, cells))
    palette = _palette(levels, cmap).get_cmap()
    for i, level in enumerate([-np.inf, *levels]):  # each covers the last, and so leaves no seam
        _add(ax, tracer.filled(level, np.inf), {"facecolor": palette(i), "linewidth": 0})


def colour_bar(ax: Axes, levels: Sequence[float], label: str, cmap: str = "PuOr_r") -> None:
    """The key to `bands`. Draw it once, in a scene's set-up."""
    ax.figure.colorbar(_palette(levels, cmap), ax=ax, label=label, shrink=0.85, format="{x:g}")


def _palette(levels: Sequence[float], cmap: str) -> ScalarMappable:
    """The paler part of a colour map, so that markers and lines stay clear on it."""
    colours = matplotlib.colormaps[cmap](np.linspace(0.2, 0.8, len(levels) + 1))
    norm = BoundaryNorm(levels, len(colours), extend="both")
    return ScalarMappable(norm, matplotlib.colors.ListedColormap(colours))


def _sampled(ax: Axes, f: Field, cells: int) -> tuple[FloatArray, FloatArray, FloatArray]:
    """f on a grid that overhangs the panel, which hides the outlines along the grid's own edge.

    The overhang is uneven so that no node lands on a round number or a diagonal, where exact
    ties would leave the outline to the last bit.
    """
    (left, right), (bottom, top) = sorted(ax.get_xlim()), sorted(ax.get_ylim())
    x = left + (right - left) * np.linspace(-0.01037, 1.01171, cells + 1)
    y = bottom + (top - bottom) * np.linspace(-0.01259, 1.01093, cells + 1)
    points = np.column_stack([np.tile(x, len(y)), np.repeat(y, len(x))])
    values = np.clip(np.asarray(f(points), dtype=float), -1e300, 1e300)
    across, up = np.ascontiguousarray(points.T).reshape(2, len(y), len(x))
    return across, up, values.reshape(len(y), len(x), *values.shape[1:])


def _tracer(x: FloatArray, y: FloatArray, z: FloatArray) -> contourpy.ContourGenerator:
    return contourpy.contour_generator(
        x, y, z, line_type="ChunkCombinedCode", fill_type="ChunkCombinedCode"
    )


def _add(ax: Axes, traced: Any, style: dict[str, Any]) -> None:
    (points,), (codes,) = traced
    path = Path(np.empty((0, 2))) if points is None else Path(points, codes)
    look = styled(PathPatch, style, edgecolor=INK, linewidth=1.6, zorder=0)
    ax.add_artist(PathPatch(path, visible=points is not None, **look))
