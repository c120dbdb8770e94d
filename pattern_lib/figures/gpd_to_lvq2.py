"""Figures for notebook 08: one GPD step, its soft window, and whole runs beside LVQ2.1's.

The estimators are imported in each set-up, because scikit-learn and numba are slow to load.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from .._engine.checks import FloatArray, IntArray
from ..datasets.real import load_vowels
from ..distance.discriminants import class_distances
from ..distance.misclassification import Form, misclassification, sigmoid_loss
from . import draw
from ._engine.controls import Ladder, Menu, Points, Slider, log_steps
from ._engine.handles import draggable
from ._engine.scenes import scene
from ._engine.stage import Update
from .measuring_misclassification import ETAS, PURPLE
from .style import GREY, INK, class_name, count, number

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
        draw.dots(ax, x, marker="*", markersize=12, label="x, a sample of ω₁")
        draggable(ax, "x", x)

        d = misclassification(-class_distances(x, PROTOTYPES, LABELS), 0, eta, "difference")
        moves = ", ".join(
            f"{class_name(LABELS[i])} {pulls[i]:.0%} {'away' if LABELS[i] else 'towards x'}"
            for i in moved
        )
        if not moves:
            return f"dₖ = {number(float(d), 2)}. No prototype moves visibly."
        return f"dₖ = {number(float(d), 2)}. The moves, as parts of the distance to x: {moves}."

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
    plane.set_title("the slope ℓ′, as a part of its peak")
    cut.set(xlim=(-2.1, 2.1), ylim=(-0.04, 1.06), xlabel="x₁", title="along x₂ = 0")
    along = np.column_stack([np.linspace(-2.1013, 2.1017, 800), np.zeros(800)])

    def update(xi: float, window: float, gap: float, form: Form) -> str:
        pair = np.array([[-gap / 2, 0], [gap / 2, 0]])

        def d(X: FloatArray, form: Form) -> FloatArray:
            D = class_distances(X, pair, [0, 1])
            return misclassification(-D if form == "difference" else 1 / D, 0, np.inf, form)

        def soft(X: FloatArray) -> FloatArray:
            loss = sigmoid_loss(d(X, form), xi)
            return 4 * loss * (1 - loss)

        edge = 2 * np.log((1 + window) / (1 - window))  # the window is |ln(D₁/D₂)| < edge
        draw.bands(plane, soft, _HEIGHTS, "Purples")
        draw.level_lines(plane, lambda X: d(X, "ratio"), [-edge, edge], linestyle="--")
        for k in (0, 1):
            draw.prototypes(plane, pair[[k]], [k], label=class_name(k))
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


@scene(
    height=4.1,
    eta=Ladder("GPD's η", ETAS, value=1),
    window=Slider("LVQ2.1's window w", 0.02, 0.3, value=0.09, step=0.01),
    seed=Slider("seed", 0, 9, value=0, step=1),
)
def gpd_beside_lvq21(figure: Figure) -> Update:
    """The regions and prototypes that GPD learns for ten vowels. Black dots mark the test samples
    on which LVQ2.1, from the same start, decides otherwise. There are fewer at large η."""
    from .. import GPD, LVQ

    vowels = load_vowels()
    X, X_test, y, y_test = vowels.split("F2", "F1")
    ax = draw.plane(figure.subplots(), (450, 3700), (0, 1330), ("F2 (Hz)", "F1 (Hz)"))

    @lru_cache(maxsize=1)
    def lvq_answers(window: float, seed: int) -> IntArray:
        model = LVQ("lvq2.1", window=window, random_state=seed, **_SAME_START)
        return model.fit(X, y).predict(X_test)

    def update(eta: float, window: float, seed: int) -> str:
        model = GPD(eta, random_state=seed, **_SAME_START).fit(X, y)
        m, labels = model.prototypes_, model.prototype_labels_
        answers, others = model.predict(X_test), lvq_answers(window, seed)
        differ = answers != others
        draw.regions(ax, lambda X: -class_distances(X, m, labels), edgecolor=GREY)
        for k, word in enumerate(vowels.class_names):
            draw.prototypes(ax, m[labels == k], labels[labels == k], markersize=8, label=word)
        draw.dots(
            ax, X_test[~differ], markersize=2, markeredgewidth=0, color=GREY, label="the two agree"
        )
        draw.dots(ax, X_test[differ], markersize=3, color=INK, label="they differ")
        return (
            f"GPD makes {count(np.sum(answers != y_test), 'error')} on {len(y_test)} test samples "
            f"and LVQ2.1 makes {np.sum(others != y_test)}. They agree on {np.mean(~differ):.0%}."
        )

    return update
