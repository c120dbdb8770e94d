"""Drawing primitives. Each takes the axes first; extra keywords go to matplotlib."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.quiver import Quiver
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation
from numpy.typing import ArrayLike

from .._engine.checks import FloatArray
from ..linear.hyperplane import Hyperplane
from ._engine.fields import bands, colour_bar, level_lines, regions, shade
from .style import INK, class_name, colour, marker, plain, styled, tint

__all__ = [
    "arrows",
    "bands",
    "boundary",
    "colour_bar",
    "dots",
    "ellipse",
    "errors",
    "half_planes",
    "label",
    "level_lines",
    "line",
    "plane",
    "prototypes",
    "regions",
    "samples",
    "shade",
]

Limits = tuple[float, float]


def plane(ax: Axes, xlim: Limits, ylim: Limits, names: Sequence[str] = ("x₁", "x₂")) -> Axes:
    """A feature plane. Its axes are equal, so that right angles and circles look like it."""
    ax.set(xlim=xlim, ylim=ylim, xlabel=plain(names[0]), ylabel=plain(names[1]), aspect="equal")
    ax.spines[:].set_visible(True)
    return ax


def line(ax: Axes, points: ArrayLike, **style: Any) -> None:
    """A line through the points, one in each row. Quicker than `ax.plot`, but it never rescales.

    With no points, it stays out of the legend.
    """
    x, y = np.reshape(points, (-1, 2)).T
    ax.add_artist(Line2D(x, y, **styled(Line2D, style, color=INK, visible=len(x) > 0)))


def dots(ax: Axes, points: ArrayLike, **style: Any) -> None:
    """A marker on each point."""
    line(ax, points, **styled(Line2D, style, marker="o", linestyle="none", zorder=4))


def samples(
    ax: Axes, X: ArrayLike, y: ArrayLike, names: Sequence[object] = (), **style: Any
) -> None:
    """The rows of X, in the colour and marker of their class indices y."""
    X, y = np.asarray(X), np.asarray(y)
    for k in np.unique(y).tolist():
        name = plain(names[k]) if len(names) else class_name(k)
        look = {"marker": marker(k), "color": colour(k), "markersize": 5, "label": name}
        hollow = {"markerfacecolor": "none", "markeredgewidth": 1.1, "linestyle": "none"}
        full = styled(Line2D, style, **look, **hollow, zorder=3)
        if ax.get_autoscalex_on() or ax.get_autoscaley_on():
            ax.plot(*X[y == k].T, **full)
        else:
            line(ax, X[y == k], **full)


def errors(ax: Axes, X: ArrayLike, **style: Any) -> None:
    """A ring around each row of X, the misclassified samples."""
    ring = {"markersize": 11, "markerfacecolor": "none", "label": "misclassified"}
    dots(ax, X, **styled(Line2D, style, **ring))


def prototypes(ax: Axes, points: ArrayLike, labels: ArrayLike, **style: Any) -> None:
    """Prototypes or means: large, filled versions of the markers of their class indices."""
    points, labels = np.asarray(points), np.asarray(labels)
    for k in np.unique(labels).tolist():
        filled = {"x": "X", "+": "P"}.get(marker(k), marker(k))
        look = {"marker": filled, "markerfacecolor": colour(k), "markersize": 11, "zorder": 5}
        dots(ax, points[labels == k], **styled(Line2D, style, **look))


def boundary(ax: Axes, h: Hyperplane, **style: Any) -> None:
    """The line d(x) = 0, from edge to edge."""
    in_sight = np.ptp(np.sign(h(ax.viewLim.corners()))) > 0
    line(ax, _chord(ax, h)[0], **styled(Line2D, style, visible=in_sight))


def half_planes(ax: Axes, h: Hyperplane, classes: tuple[int, int] = (0, 1), **style: Any) -> None:
    """The line d(x) = 0, with the side d > 0 in the first class's tint and d < 0 in the other's."""
    ends, reach = _chord(ax, h)
    for k, away in zip(classes, [reach * h.normal, -reach * h.normal], strict=True):
        corners = np.vstack([ends, ends[::-1] + away])
        ax.add_artist(Polygon(corners, facecolor=tint(colour(k)), linewidth=0, zorder=0))
    boundary(ax, h, **style)


def ellipse(
    ax: Axes, mean: ArrayLike, covariance: ArrayLike, radius: float = 2.0, **style: Any
) -> None:
    """The points at a Mahalanobis distance `radius` from the mean."""
    variances, axes = np.linalg.eigh(np.asarray(covariance, dtype=float))
    root = axes * np.sqrt(variances.clip(0)) @ axes.T  # unlike the eigenvectors, this is unique
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    line(ax, np.asarray(mean) + radius * circle @ root, **styled(Line2D, style, linewidth=1.2))


def arrows(ax: Axes, tails: ArrayLike, steps: ArrayLike, **style: Any) -> None:
    """An arrow from each tail to tail + step, true to scale."""
    to_scale = {"angles": "xy", "scale_units": "xy", "scale": 1, "minlength": 0}
    look = {"units": "inches", "width": 0.022, "headwidth": 4.5, "color": INK, "zorder": 6}
    x, y = np.reshape(tails, (-1, 2)).T
    ax.quiver(x, y, *np.reshape(steps, (-1, 2)).T, **styled(Quiver, style, **to_scale, **look))


def label(ax: Axes, point: ArrayLike, text: str, offset: ArrayLike = (0, 0), **style: Any) -> None:
    """Text centred `offset` points (1/72 inch) away from a point, over whatever lies there."""
    (x, y), (right, up) = np.asarray(point), np.asarray(offset)
    place = {"horizontalalignment": "center", "verticalalignment": "center", "clip_on": True}
    beside = ax.transData + ScaledTranslation(right / 72, up / 72, ax.figure.dpi_scale_trans)
    ax.add_artist(Text(x, y, text, transform=beside, **styled(Text, style, **place, zorder=7)))


def _chord(ax: Axes, h: Hyperplane) -> tuple[FloatArray, float]:
    """Two points of the line on either side of the panel, and a distance that spans the panel."""
    corners = ax.viewLim.get_points()
    centre = corners.mean(axis=0)
    reach = float(np.hypot(*np.ptp(corners, axis=0)) + h.distance(centre))
    along = reach * np.array([-h.normal[1], h.normal[0]])
    return h.project(centre) + np.array([-along, along]), reach
