"""Figures for notebook 08: one GPD step, its soft window, and whole runs beside LVQ2.1's.

The estimators are imported in each set-up, because scikit-learn and numba are slow to load.
"""

from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from .._engine.checks import FloatArray, IntArray
from ..datasets.real import load_vowels
from ..distance.discriminants import class_distances
from ..distance.misclassification import Form, misclassification, sigmoid_loss
from . import draw
from ._engine.controls import Ladder, Menu, Points, Slider, log_steps
from ._engine.handles import draggable
from ._engine.scenes import scene
from ._engine.stage import Update
from .measuring_misclassification import ETAS, PURPLE, eta_axis, on_eta_axis
from .style import GREY, class_name, colour, count, number, pair, tint

PROTOTYPES = np.array([[-1.9, 0.3], [-3.3, -1.3], [1.7, 0.2], [0.6, 1.9], [0.3, -1.9]])
LABELS = np.array([0, 0, 1, 2, 3])
_VISIBLE = 0.005  # a smaller pull would be written as 0%


@scene(height=4.3, eta=Ladder("η", ETAS, value=0.25), x=Points([0.0, 0.0]))
def gpd_step_arrows(figure: Figure) -> Update:
    """One GPD step for a sample of ω₁. An arrow draws the nearest prototype of ω₁ towards it, and
    others push every rival away. As η grows, only the nearest rival's arrow is left."""
    from .. import GPD

    ax = draw.plane(figure.subplots(), (-4.7, 4.7), (-2.7, 2.7))
    draw.regions(ax, lambda X: -class_distances(X, PROTOTYPES, LABELS), edgecolor="white")
    for k in np.unique(LABELS):
        own = np.equal(LABELS, k)
        draw.prototypes(ax, PROTOTYPES[own], LABELS[own], markersize=9, label=class_name(k))

    def update(eta: float, x: FloatArray) -> str:
        model = GPD(eta, form="difference", xi=0.5, learning_rate=3)
        step = model.step(x, 0, PROTOTYPES, LABELS)
        pulls = np.hypot(*step.moves.T) / np.sqrt(step.D).clip(1e-12)
        moved = np.flatnonzero(pulls > _VISIBLE)
        spokes = np.array([(x, m, (np.nan, np.nan)) for m in PROTOTYPES[moved]])
        draw.line(ax, spokes, color=GREY, linewidth=0.8, linestyle=":")
        draw.arrows(ax, PROTOTYPES[moved], step.moves[moved], zorder=4)
        draw.dots(ax, x, marker="*", markersize=12, zorder=6, label="x, a sample of ω₁")
        draggable(ax, "x", x)

        d = misclassification(-class_distances(x, PROTOTYPES, LABELS), 0, eta, "difference")
        moves = ", ".join(
            f"{class_name(LABELS[i])} {pulls[i]:.0%} {'away' if LABELS[i] else 'towards x'}"
            for i in moved
        )
        ax.set_title(f"η = {number(eta)}")
        measure = f"At x = {pair(x)}, dₖ = {number(float(d), 2)}."
        if not moves:
            return f"{measure} No prototype moves visibly."
        return f"{measure} The moves, as parts of the distance to x: {moves}."

    return update


_SAME_START: dict[str, Any] = {"metric": "euclidean", "prototypes_per_class": 2, "rehearse": False}
_HALF_HEIGHT = np.log(3 + np.sqrt(8))  # the ξd at which ℓ′ has fallen to half its peak
_HEIGHTS = [0.1, 0.3, 0.5, 0.7, 0.9]


@scene(
    height=3.7,
    xi=Ladder("GPD's ξ", log_steps(0.3, 20), value=0.8),
    window=Slider("LVQ2.1's window w", 0.02, 0.6, value=0.3, step=0.01),
    gap=Slider("gap between prototypes", 0.5, 4, value=2, step=0.1),
    form=Menu("form", ["difference", "ratio"], value="difference"),
)
def soft_and_hard_windows(figure: Figure) -> Update:
    """Two prototypes, with the slope of GPD's loss as a soft band along their boundary and the
    edges of LVQ2.1's window laid over it. Beside it, a cut along the line through the two."""
    plane, cut = figure.subplots(1, 2, width_ratios=[1.35, 1])
    draw.plane(plane, (-2.6, 2.6), (-2, 2))
    draw.colour_bar(plane, _HEIGHTS, "", "Purples")
    plane.set_title("ℓ′ over its peak")
    cut.set(xlim=(-2.1, 2.1), ylim=(-0.04, 1.06), xlabel="x₁", title="along x₂ = 0")
    along = np.column_stack([np.linspace(-2.1013, 2.1017, 800), np.zeros(800)])

    def update(xi: float, window: float, gap: float, form: Form) -> str:
        both = np.array([[-gap / 2, 0], [gap / 2, 0]])

        def d(X: FloatArray, form: Form) -> FloatArray:
            D = class_distances(X, both, [0, 1])
            return misclassification(-D if form == "difference" else 1 / D, 0, np.inf, form)

        def soft(X: FloatArray) -> FloatArray:
            loss = sigmoid_loss(d(X, form), xi)
            return 4 * loss * (1 - loss)

        edge = 2 * np.log((1 + window) / (1 - window))  # the window is |ln(D₁/D₂)| < edge
        draw.bands(plane, soft, _HEIGHTS, "Purples")
        draw.level_lines(plane, lambda X: d(X, "ratio"), [-edge, edge], linestyle="--")
        for k in (0, 1):
            draw.prototypes(plane, both[[k]], [k], label=class_name(k))
        inside = np.column_stack([along[:, 0], abs(d(along, "ratio")) < edge])
        draw.line(cut, inside, linestyle="--", linewidth=1.6, label="LVQ2.1's window")
        draw.line(
            cut, np.column_stack([along[:, 0], soft(along)]), color=PURPLE, label="GPD's slope"
        )

        reach = _HALF_HEIGHT / xi
        width = reach / gap if form == "difference" else gap * np.tanh(reach / 4)
        return (
            f"Midway between the prototypes, LVQ2.1's window is {window * gap:.2f} wide, "
            f"and ℓ′ is above half its peak over a width of {width:.2f}."
        )

    return update


_MATCHING_WINDOW, _SEEDS = 0.09, range(10)
_CURVE_ETAS = [0.1, 1, 2, 4, 10, np.inf]


@scene(
    height=4.3,
    eta=Ladder("GPD's η", ETAS, value=1),
    window=Slider("LVQ2.1's window w", 0.02, 0.3, value=_MATCHING_WINDOW, step=0.01),
    seed=Slider("seed", _SEEDS[0], _SEEDS[-1], value=0, step=1),
)
def gpd_beside_lvq21(figure: Figure) -> Update:
    """The regions that GPD learns for ten vowels, above those of LVQ2.1 from the same start. Beside
    them, the share of test samples on which the two agree rises with η, but not to 100%."""
    panels = figure.subplot_mosaic("ac;bc", width_ratios=[1.6, 1])
    maps, chart = [panels["a"], panels["b"]], panels["c"]
    for ax, across in zip(maps, ["", "F2 (Hz)"], strict=True):
        draw.plane(ax, (550, 3100), (150, 1150), (across, "F1 (Hz)"))
    maps[0].tick_params(labelbottom=False)
    eta_axis(chart)
    chart.set(ylim=(40, 100), ylabel="agreement on the test (%)")
    curve = np.column_stack([on_eta_axis(_CURVE_ETAS), _mean_agreement()])
    draw.line(chart, curve, color=GREY, marker=".", label="ten seeds, w = 0.09")
    vowels = _vowels()[0]
    colours = [tint(colour(k), 0.3) for k in range(len(vowels.class_names))]
    y_test = vowels.y[~vowels.train]

    @lru_cache(64)
    def regions(ax: Axes, method: str, setting: float, seed: int) -> list[Patch]:
        """Kept, because most moves change only one of the two maps."""
        m, labels, _ = _run(method, setting, seed)
        draw.regions(ax, lambda X: -class_distances(X, m, labels), colours, 70, edgecolor="white")
        patches = list(ax.patches)
        for patch in patches:
            patch.remove()
        return patches

    def update(eta: float, window: float, seed: int) -> str:
        runs = {
            f"GPD, η = {number(eta)}": ("GPD", eta, seed),
            f"LVQ2.1, w = {number(window)}": ("LVQ2.1", window, seed),
        }
        for ax, (title, run) in zip(maps, runs.items(), strict=True):
            ax.set_title(title)
            for region in regions(ax, *run):
                ax.add_artist(region)
            draw.dots(ax, _run(*run)[0], markersize=3, label="prototypes")
        ours, others = (_run(*run)[2] for run in runs.values())
        agree = ours == others
        draw.dots(chart, (on_eta_axis(eta), 100 * agree.mean()), color=PURPLE, label="this run")
        return (
            f"GPD makes {count(np.sum(ours != y_test), 'error')} on {len(y_test)} test samples "
            f"and LVQ2.1 makes {np.sum(others != y_test)}. "
            f"They agree on {agree.sum()} ({agree.mean():.0%})."
        )

    return update


@cache
def _vowels() -> Any:
    vowels = load_vowels()
    return vowels, vowels.split("F2", "F1")


@lru_cache(1000)
def _run(method: str, setting: float, seed: int) -> tuple[FloatArray, IntArray, IntArray]:
    """The prototypes, their labels and the test answers of GPD at an η, or LVQ2.1 at a window."""
    from .. import GPD, LVQ

    X, X_test, y, _ = _vowels()[1]
    make: Any = partial(GPD, setting) if method == "GPD" else partial(LVQ, "lvq2.1", window=setting)
    model = make(random_state=seed, **_SAME_START).fit(X, y)
    return model.prototypes_, model.prototype_labels_, model.predict(X_test)


def _mean_agreement() -> FloatArray:
    others = np.array([_run("LVQ2.1", _MATCHING_WINDOW, seed)[2] for seed in _SEEDS])
    ours = np.array([[_run("GPD", eta, seed)[2] for seed in _SEEDS] for eta in _CURVE_ETAS])
    return np.asarray(100 * np.mean(ours == others, axis=(1, 2)))
