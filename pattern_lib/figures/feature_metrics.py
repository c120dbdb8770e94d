"""Figures for notebook 04: what each distance calls near, and the boundaries that follow."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from .._engine.checks import FloatArray
from ..distance.metrics import decide_nearest, distances
from ..linear.hyperplane import Hyperplane
from ..linear.thresholds import UNDECIDED
from . import draw
from ._engine.controls import Ladder, Menu, Points, Slider
from ._engine.handles import handle
from ._engine.scenes import scene
from ._engine.stage import Update
from .style import GREY, INK, apart, class_name, colour, matrix, number, pair, tint

Distance = Callable[[FloatArray, FloatArray], FloatArray]

MEANS = np.array([[1.0, 2.0], [1.5, 1.0]])
POWERS = [0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 4, 6, 8, np.inf]
METRICS: dict[str, dict[str, Any]] = {
    "Minkowski": {"metric": "minkowski"},
    "Euclidean": {"metric": "euclidean"},
    "squared Euclidean": {"metric": "sqeuclidean"},
    "city-block": {"metric": "cityblock"},
    "Chebyshev": {"metric": "chebyshev"},
    "Mahalanobis": {"metric": "mahalanobis", "covariance": [[1, 0.6], [0.6, 1]]},
}
_NAMED_POWERS = {1: "city-block", 2: "Euclidean", np.inf: "Chebyshev"}
_TIED: dict[str, Any] = {"facecolor": tint(GREY, 0.35), "edgecolor": INK, "zorder": 2.1}


@scene(height=3.6, p=Ladder("p", POWERS, 1.4))
def minkowski_contours(figure: Figure) -> Update:
    """The points at a Minkowski distance of 1 from the origin, beside the city-block diamond, the
    Euclidean circle and the Chebyshev square."""
    ax = draw.plane(figure.subplots(), (-1.9, 1.9), (-1.25, 1.25))
    ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    for (p, name), dashes in zip(_NAMED_POWERS.items(), [":", "--", "-."], strict=True):
        outline = unit_contour(partial(distances, metric="minkowski", p=p))
        draw.line(ax, outline, color=GREY, linewidth=1.0, linestyle=dashes, label=name)
    draw.dots(ax, [0, 0], markersize=4)

    def update(p: float) -> str:
        distance = partial(distances, metric="minkowski", p=p)
        draw.line(ax, unit_contour(distance), linewidth=2.2, label="Minkowski")
        ax.set_title(f"p = {number(p)}")
        corner = distance([1, 1], [[0, 0]])[0]
        return f"With p = {number(p)}, (1, 0) is 1 from the origin and (1, 1) is {corner:.2f}."

    return update


@scene(
    height=4.0,
    p=Slider("p", 0.5, 4, value=2, step=0.1),
    r=Slider("r", 0.5, 4, value=1, step=0.1),
    b=Points([1.0, 0.0]),
)
def triangle_detour(figure: Figure) -> Update:
    """The way from a to c, directly and by way of b, under the power distance. Where b would make
    the detour shorter than the direct way, against the triangle inequality, the plane is shaded."""
    ax = draw.plane(figure.subplots(), (-1.5, 3.5), (-1, 2))
    ends = np.array([[0.0, 0.0], [2.0, 1.0]])
    corners, amber = np.diag(ends[1]), tint(colour(4), 0.35)
    draw.dots(ax, ends)
    for end, name, offset in zip(ends, "ac", [(-10, -10), (10, 10)], strict=True):
        draw.label(ax, end, name, offset, fontweight="bold")
    draw.line(ax, ends, linewidth=1.0, label="direct")

    def update(p: float, r: float, b: FloatArray) -> str:
        distance = partial(distances, M=ends, metric="power", p=p, r=r)
        direct, legs = distance(ends[0])[1], distance(b)

        def saving(points: FloatArray) -> FloatArray:
            # The allowance keeps rounding from making a short cut of a detour of equal length.
            return np.asarray(direct * (1 - 1e-9) - distance(points).sum(axis=-1))

        draw.line(ax, [ends[0], b, ends[1]], linestyle="--", linewidth=1.4, label="detour")
        draw.shade(ax, saving, facecolor=amber, linewidth=0, label="here b is a short cut")
        # With r just below 1, the short cuts round these corners are too small for the grid.
        draw.dots(ax, corners[saving(corners) > 0], color=amber, markersize=5, zorder=0)
        draw.dots(ax, b)
        draw.label(ax, b, "b", (14, -14), fontweight="bold")
        handle(ax, b, "b", lambda *point: {"b": np.round(point, 1)})
        outcome = "fails" if saving(b) > 0 else "holds for this b"
        ax.set_title(f"p = {number(p)}, r = {number(r)}")
        # As many decimals as it takes for the legs to add up, and for the shorter way to show.
        for decimals in range(2, 10):
            first, second, total, straight = np.round([*legs, legs.sum(), direct], decimals)
            shows = total != straight or abs(legs.sum() - direct) < 1e-9 * direct
            if shows and abs(first + second - total) < 0.1**decimals / 2:
                break
        return (
            f"Direct: {straight:.{decimals}f}. By way of b = {pair(b, number)}: "
            f"{first:.{decimals}f} + {second:.{decimals}f} = {total:.{decimals}f}. "
            f"The triangle inequality {outcome}."
        )

    return update


@scene(
    height=4.8,
    metric=Menu("metric", list(METRICS), "Minkowski"),
    p=Ladder("Minkowski's p", POWERS, 2, only_if={"metric": ["Minkowski"]}),
    means=Points(MEANS),
    x=Points([3.0, 2.0]),
)
def nearest_mean_regions(figure: Figure) -> Update:
    """Two class means with their contours at distances 0.5, 1 and 1.5, the region that is nearer
    to each, and a sample x. Regions that are equally near to both means are grey."""
    ax = draw.plane(figure.subplots(), (-1.75, 4.25), (-0.6, 3.6))

    def update(metric: str, p: float, means: FloatArray, x: FloatArray) -> str:
        name = _NAMED_POWERS.get(p, metric) if metric == "Minkowski" else metric
        options: dict[str, Any] = METRICS[name] | {"p": p if name == "Minkowski" else None}
        distance: Distance = partial(distances, **options)
        remark = _regions(ax, name, distance, means)
        ax.add_artist(Polygon(np.empty((0, 2)), **_TIED, label="tied", visible=bool(remark)))
        levels = np.array([0.5, 1, 1.5])
        radii = np.sqrt(levels) if name == "squared Euclidean" else levels
        outline = np.vstack([unit_contour(distance), [np.nan, np.nan]])
        for k, mean in enumerate(means):
            contours = mean + np.multiply.outer(radii, outline)
            draw.line(ax, contours, color=colour(k), linewidth=0.8, zorder=2.2)
            draw.prototypes(ax, [mean], [k], label=f"m{class_name(k)[1:]}")
            handle(ax, mean, f"Mean of {class_name(k)}", partial(_move_mean, means, k))
        draw.dots(ax, x, marker="*", markersize=15, zorder=6, markeredgecolor="white", label="x")
        handle(ax, x, "Sample x", lambda *point: {"x": np.round(point, 1)})

        D = distance(x, means)
        winner = int(decide_nearest(D))
        answer = "a tie" if winner == UNDECIDED else f"it goes to {class_name(winner)}"
        title = f"Minkowski, p = {number(p)}" if metric == "Minkowski" else metric
        title += f", C = {matrix(options['covariance'], number)}" if "covariance" in options else ""
        ax.set_title(title)
        (first, second), (m1, m2) = apart(*D), (pair(mean, number) for mean in means)
        return (
            f"{title[0].upper()}{title[1:]}: x = {pair(x, number)} is {first} from m₁ = {m1} and "
            f"{second} from m₂ = {m2}: {answer}.{remark}"
        )

    return update


def _regions(ax: Axes, name: str, distance: Distance, means: FloatArray) -> str:
    """Tint the region of each mean, and say so if there are whole regions of ties."""
    middle, half = means.mean(axis=0), (means[0] - means[1]) / 2
    if not half.any():
        ax.add_patch(Polygon(middle + 20 * np.array([[-1, -1], [1, -1], [0, 1]]), **_TIED))
        return " The means coincide, so every point ties."
    small, large = np.sort(np.abs(half))
    if not {"city-block": large - small, "Chebyshev": small}.get(name, large) < 1e-12 * large:
        draw.regions(ax, lambda points: -distance(points, means), cells=130, linewidth=1.6)
        return ""
    # A grid would fray the edges of the ties. They are two right-angled wedges on the bisector.
    draw.half_planes(ax, Hyperplane(half, -half @ middle), linewidth=1.6)
    for across in np.array([[-half[1], half[0]], [half[1], -half[0]]]):
        sides = 9 / large * np.array([across + half, [0, 0], across - half])
        ax.add_patch(Polygon(middle + across + sides, **_TIED, linewidth=1.6))
    return " Every point of the two grey regions ties."


def unit_contour(distance: Distance) -> FloatArray:
    """The points at distance 1 from the origin, with one on each axis and each diagonal."""
    angles = np.linspace(0, 2 * np.pi, 161)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    contour: FloatArray = directions / distance(directions, np.zeros((1, 2)))
    return contour


def _move_mean(means: FloatArray, k: int, *point: float) -> dict[str, FloatArray]:
    """Means move in steps of 0.1, or no hand could line them up exactly for a tie."""
    moved = means.copy()
    moved[k] = np.round(point, 1)
    return {"means": moved}
