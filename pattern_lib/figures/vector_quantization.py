"""Figures for notebook 06: prototypes, and the LVQ rules that move them."""

import warnings
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._engine.checks import FloatArray, IntArray
from ..datasets.synthetic import gaussian_classes
from ..distance.discriminants import class_distances
from ..distance.metrics import distances
from . import draw
from ._engine.controls import Ladder, Menu, Player, Points, Slider, log_steps
from ._engine.handles import draggable
from ._engine.scenes import scene
from ._engine.stage import Update
from .style import GREY, INK, apart, class_name, colour, count, pair

if TYPE_CHECKING:
    from .. import LVQ
    from ..training import Step

RULES = ("LVQ1", "OLVQ1", "LVQ2", "LVQ2.1", "LVQ3")
WINDOW_RULES = RULES[2:]
PLANE = (0, 10), (0, 6.6)
TRIO = np.array([[3.0, 2.0], [7.0, 2.0], [1.0, 5.0]]), np.array([0, 1, 0])
POOR_START = np.array([[3.2, 5.2], [6.0, 1.0], [2.5, 1.2], [7.5, 3.6]]), np.array([0, 0, 1, 2])
# LVQ3's own pull needs two neighbours of one class.
PLAYER_START = np.vstack([POOR_START[0], [8.8, 5.2]]), np.append(POOR_START[1], 2)
EPOCHS = 200  # of the long run
_WITH_WINDOW = {"rule": WINDOW_RULES}
TRAINING_CONTROLS: dict[str, Any] = {
    "rule": Menu("rule", RULES, "LVQ2.1"),
    "prototypes": Slider("prototypes a class", 1, 20, value=2, step=1),
    "rate": Ladder("rate α₀", [0, *log_steps(0.001, 1)], 0.03),
    "window": Slider("window w", 0, 1, value=0.3, step=0.05, only_if=_WITH_WINDOW),
}


def three_classes(n: int = 120, seed: int = 2) -> tuple[FloatArray, IntArray]:
    """n samples of three equally common classes. ω₁ has two clusters, on either side of ω₂."""
    means = [[1.9, 3.9], [8.0, 2.3], [4.6, 2.2], [6.3, 4.6]]
    shapes = [(0.45, 0.1, 0.7), (0.45, 0.1, 0.6), (1.0, -0.2, 0.6), (1.3, 0.0, 0.4)]
    covariances = [[[a, b], [b, c]] for a, b, c in shapes]
    X, cluster = gaussian_classes(means, covariances, n // 6 * np.array([1, 1, 2, 2]), seed)
    return X, np.array([0, 0, 1, 2])[cluster]


def overlapping_classes(n: int = 200, rare: int = 10, seed: int = 1) -> tuple[FloatArray, IntArray]:
    """n samples of two classes that overlap round the origin; `rare` per cent are of ω₂."""
    few = n * rare // 100
    return gaussian_classes([[-0.75, 0], [0.75, 0]], np.eye(2), [n - few, few], seed)


def draw_codebook(
    ax: Axes, prototypes: FloatArray, labels: IntArray, unit: Any = 1, **style: Any
) -> None:
    """Prototypes, and the decision regions that they give, with features counted in `unit`s."""
    draw.regions(ax, lambda points: -class_distances(points / unit, prototypes, labels), cells=100)
    draw.prototypes(ax, prototypes * unit, labels, **style)


@scene(height=4.2, prototypes=Points([[4.4, 3.4], [5.6, 2.9], [4.6, 2.2], [6.3, 4.6]]))
def prototypes_by_hand(figure: Figure) -> Update:
    """Three classes, of which ω₁ has two clusters, and four prototypes with their regions. Two of
    the prototypes belong to ω₁. Misclassified samples are ringed."""
    ax, (X, y), labels = draw.plane(figure.subplots(), *PLANE), three_classes(), POOR_START[1]
    draw.samples(ax, X, y)

    def update(prototypes: FloatArray) -> str:
        draggable(ax, "prototypes", prototypes, [f"Prototype of {class_name(k)}" for k in labels])
        draw_codebook(ax, prototypes, labels)
        wrong = _wrong(X, y, prototypes, labels)
        draw.errors(ax, X[wrong], markeredgewidth=0.7)
        return f"These four prototypes make {count(wrong.sum(), 'error')} on {len(X)} samples."

    return update


@scene(
    height=4.2,
    rule=Menu("rule", ("LVQ1", *WINDOW_RULES), "LVQ2.1"),
    label=Menu("class of x", (class_name(0), class_name(1)), class_name(0)),
    rate=Slider("rate α", 0, 0.5, value=0.2),
    window=Slider("window w", 0, 1, value=0.3, only_if=_WITH_WINDOW),
    x=Points([6.0, 4.0]),
)
def lvq_step(figure: Figure) -> Update:
    """One step of an LVQ rule. Dashed lines join a sample x to its nearest prototypes, the window
    between them is shaded, and arrows show how they move."""
    from .. import LVQ

    ax = draw.plane(figure.subplots(), *PLANE)
    draw_codebook(ax, *TRIO)
    for point, name, side in zip(TRIO[0], ["m₁", "m₂", "m₃"], [-1, 1, 1], strict=True):
        draw.label(ax, point, name, (18 * side, 0))
    draw.samples(ax, np.full((2, 2), np.nan), [0, 1])  # for the legend

    def update(rule: str, label: str, rate: float, window: float, x: FloatArray) -> str:
        draggable(ax, "x", x)
        model = LVQ(rule.lower(), learning_rate=rate, window=window)
        step = model.step(x, int(label == class_name(1)), *TRIO)
        return f"x = {pair(x)} is of {label}. {_draw_step(ax, step, TRIO[1], rule, window)}"

    return update


@scene(height=4.2, step=Player("step", 1, 240, value=1, step=1), rule=Menu("rule", RULES, "LVQ2.1"))
def lvq_player(figure: Figure) -> Update:
    """Training, one step at a time: the present sample, its nearest prototypes, the window between
    them, arrows for their moves, and the paths by which the prototypes came."""
    ax, (X, y), labels = draw.plane(figure.subplots(), *PLANE), three_classes(), PLAYER_START[1]
    draw.samples(ax, X, y, alpha=0.55)
    settings = {"learning_rate": 0.2, "window": 0.3, "epochs": 2, "history": 240}
    order = np.random.default_rng(7).permutation(len(X))

    @cache
    def history(rule: str) -> "list[Step]":
        return trained(
            rule, X[order], y[order], init=PLAYER_START, shuffle=False, **settings
        ).history_

    def update(step: int, rule: str) -> str:
        now = history(rule)[step - 1]
        _draw_paths(ax, np.array([past.before for past in history(rule)[:step]]), labels)
        draw_codebook(ax, now.before, labels)
        what = _draw_step(ax, now, labels, rule, settings["window"])
        errors = count(_wrong(X, y, now.after, labels).sum(), "error")
        moves = sum(bool(past.moves.any()) for past in history(rule)[:step])
        return (
            f"x is of {class_name(now.label)}. {what} That leaves {errors} on {len(X)} samples. "
            f"Moves so far: {moves}."
        )

    return update


@scene(height=4.2, **TRAINING_CONTROLS)
def lvq_training(figure: Figure) -> Update:
    """The prototypes and regions after 30 epochs of LVQ. A line joins each prototype to its
    k-means start, and misclassified samples are ringed."""
    ax, (X, y) = draw.plane(figure.subplots(), *PLANE), three_classes()
    X_test, y_test = three_classes(3000, seed=100)
    draw.samples(ax, X, y)

    def update(rule: str, prototypes: int, rate: float, window: float) -> str:
        model = trained(
            rule, X, y, prototypes_per_class=prototypes, learning_rate=rate, window=window
        )
        draw_trained(ax, model, markersize=9)
        wrong = model.predict(X) != y
        draw.errors(ax, X[wrong], markeredgewidth=0.7)
        return (
            f"{rule} makes {count(wrong.sum(), 'error')} on the {len(X)} training samples "
            f"({wrong.mean():.1%}), and {np.mean(model.predict(X_test) != y_test):.1%} on "
            f"{len(X_test)} test samples.{out_of_sight(ax, model.prototypes_)}"
        )

    return update


@scene(height=4.1)
def lvq_rules_side_by_side(figure: Figure) -> Update:
    """Six panels: the k-means start with two prototypes for each class, and what each of the five
    LVQ rules makes of it. Each title gives the test error."""
    (X, y), (X_test, y_test) = three_classes(), three_classes(3000, seed=100)
    models = {"k-means start": trained("LVQ1", X, y, prototypes_per_class=2, epochs=0)}
    models |= {rule: trained(rule, X, y, prototypes_per_class=2) for rule in RULES}
    for ax, (name, model) in zip(figure.subplots(2, 3).flat, models.items(), strict=True):
        draw.plane(ax, (-0.5, 10.5), (-0.5, 7), ("", "")).set(xticks=[], yticks=[])
        ax.set_title(f"{name}: {np.mean(model.predict(X_test) != y_test):.1%}")
        draw.samples(ax, X, y, markersize=3, markeredgewidth=0.7)
        draw_trained(ax, model, markersize=8)
    return lambda: None


@scene(
    height=3.5,
    epoch=Player("epoch", 0, EPOCHS, value=EPOCHS, step=2),
    rule=Menu("rule", RULES, "LVQ2.1"),
    prototypes=Slider("prototypes a class", 1, 3, value=1, step=1),
    rare=Ladder("share of ω₂ (%)", (10, 20, 30, 40, 50), 10),
)
def lvq_divergence(figure: Figure) -> Update:
    """Left: the paths of the prototypes in a long run on two overlapping classes. Right: the
    distance of the farthest prototype from the origin, against the epoch."""
    ax, chart = figure.subplots(1, 2, width_ratios=[1.9, 1])
    draw.plane(ax, (-13, 23), (-12, 12))
    chart.set(xlim=(0, EPOCHS), xlabel="epoch", ylabel="farthest prototype")
    chart.set(yscale="log", ylim=(0.1, 300))
    chart.set_yticks([0.1, 1, 10, 100], ["0.1", "1", "10", "100"])
    chart.minorticks_off()

    @lru_cache(32)
    def run(rule: str, prototypes: int, rare: int) -> tuple[FloatArray, IntArray]:
        X, y = overlapping_classes(rare=rare)
        firsts = range(0, EPOCHS * len(X), 2 * len(X))
        settings = {"learning_rate": 0.1, "epochs": EPOCHS, "history": firsts}
        model = trained(rule, X, y, prototypes_per_class=prototypes, **settings)
        paths = [*(step.before for step in model.history_), model.prototypes_]
        return np.array(paths), model.prototype_labels_

    def update(epoch: int, rule: str, prototypes: int, rare: int) -> str:
        paths, labels = run(rule, prototypes, rare)
        paths, (X, y) = paths[: epoch // 2 + 1], overlapping_classes(rare=rare)
        draw.samples(ax, X, y, markersize=3, markeredgewidth=0.6)
        _draw_paths(ax, paths, labels)
        draw_codebook(ax, paths[-1], labels, markersize=8)
        farthest, edge = np.linalg.norm(paths, axis=2).max(axis=1), np.hypot(*X.T).max()
        draw.line(chart, np.column_stack([2 * np.arange(len(paths)), farthest]))
        edge_look = {"color": GREY, "linestyle": "--", "linewidth": 1, "label": "farthest sample"}
        draw.line(chart, [[0, edge], [EPOCHS, edge]], **edge_look)
        wrong = _wrong(*overlapping_classes(2000, rare, seed=100), paths[-1], labels)
        missed = wrong[-20 * rare :]
        return (
            f"After {count(epoch, 'epoch')} the farthest prototype is {farthest[-1]:.1f} from the "
            f"origin; no sample is beyond {edge:.1f}. The test error is {wrong.mean():.1%}, and "
            f"{missed.mean():.0%} on ω₂ alone."
        )

    return update


def trained(rule: str, X: FloatArray, y: IntArray, **settings: Any) -> "LVQ":
    """The figures tell of divergence themselves, in place of the warning."""
    from .. import LVQ, DivergenceWarning

    with warnings.catch_warnings(action="ignore", category=DivergenceWarning):
        return LVQ(rule.lower(), rehearse=False, progress=False, **settings).fit(X, y)


def _wrong(X: FloatArray, y: IntArray, prototypes: FloatArray, labels: IntArray) -> Any:
    return labels[distances(X, prototypes).argmin(axis=1)] != y


def out_of_sight(ax: Axes, prototypes: FloatArray) -> str:
    gone = sum(not ax.viewLim.contains(*prototype) for prototype in prototypes)
    return f" {gone} of the {len(prototypes)} prototypes left the picture." if gone else ""


def draw_trained(ax: Axes, model: "LVQ", unit: Any = 1, **style: Any) -> None:
    """A model's regions, prototypes and their paths. It was trained on features over `unit`."""
    # A prototype that has run this far is out of sight, and its squared distances stay finite.
    ends = np.nan_to_num(model.prototypes_, nan=1e15).clip(-1e15, 1e15)
    _draw_paths(ax, unit * np.array([model.initial_prototypes_, ends]), model.prototype_labels_)
    draw_codebook(ax, ends, model.prototype_labels_, unit, **style)


def _draw_paths(ax: Axes, paths: FloatArray, labels: IntArray) -> None:
    """`paths` has the shape (times, prototypes, 2)."""
    broken = np.concatenate([paths, np.full_like(paths[:1], np.nan)]).swapaxes(0, 1)
    for k in np.unique(labels).tolist():
        draw.line(ax, broken[labels == k], color=colour(k), linewidth=1.4, zorder=3.5)


def _draw_step(ax: Axes, step: "Step", labels: IntArray, rule: str, window: float) -> str:
    """The sample, its winners, their window and their moves; and the same in words."""
    both = rule in WINDOW_RULES
    winners = step.winners[: 1 + both]
    right = labels[winners] == step.label
    limit = (1 - window) / (1 + window)

    def depth_in_window(points: FloatArray) -> FloatArray:
        d = distances(points, step.before).T
        near, far = d[winners].min(axis=0), d[winners].max(axis=0)
        return np.asarray(np.minimum(near - limit * far, np.delete(d, winners, 0).min(0) - far))

    # Where no window applies, an empty one keeps room for it in the legend.
    level = 0.0 if both and right.sum() == 1 else 1e9
    draw.shade(
        ax, depth_in_window, level, facecolor=INK, alpha=0.16, lw=0, zorder=1, label="window"
    )
    ties = np.insert(step.before[winners], 1, step.x, axis=0)
    draw.line(ax, ties, linestyle="--", linewidth=0.9, label="to the nearest")
    draw.samples(ax, [step.x], [step.label], markersize=9, markeredgewidth=2.4, zorder=6)
    draw.dots(ax, step.x, markersize=17, markerfacecolor="none")
    draw.label(ax, step.x, "x", (15, 12), fontweight="bold")
    draw.arrows(ax, step.before[winners], step.moves[winners], width=0.018)

    verdicts = ["right" if r else "wrong" for r in right]
    if not both:
        move = "attracted" if right[0] else "repelled"
        return f"The nearest prototype is {verdicts[0]}, so it is {move}."
    if right.all() and rule == "LVQ3":
        return "Both of the two nearest are right, so both move a little towards x."
    if right.sum() != 1:
        return f"Both of the two nearest are {verdicts[0]}, so nothing moves."
    if rule == "LVQ2" and right[0]:
        return "The nearest prototype is right, so LVQ2 moves nothing."
    near, far = np.sqrt(step.D[winners])
    ratio = f"The nearest is {verdicts[0]}, the next {verdicts[1]}, and "
    share, edge = apart(near / far, limit, least=3)
    ratio += f"ρ₁/ρ₂ = {share}"
    if share == edge:
        outcome = "both move" if step.moves.any() else "nothing moves"
        return f"{ratio} equals {edge}. On the window's very edge the last bit decides: {outcome}."
    if near > limit * far:
        return f"{ratio} is above {edge}: the right one is attracted, the wrong one repelled."
    return f"{ratio} is not above {edge}: x is outside the window, so nothing moves."
