"""Figures for notebook 07: how η weighs the rivals, the map of d_k, and the smoothed count."""

from functools import cache, lru_cache, partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle
from numpy.typing import ArrayLike

from .._engine.checks import FloatArray, IntArray
from ..datasets.real import load_vowels
from ..distance.discriminants import class_discriminants
from ..distance.misclassification import Form, misclassification, rival_shares, sigmoid_loss
from . import draw
from ._engine.controls import Ladder, Menu, Points, Slider, log_steps
from ._engine.handles import draggable, handle
from ._engine.scenes import scene
from ._engine.stage import Update
from .style import GREY, INK, apart, class_name, colour, count, marker, number, tint

ETAS = [*log_steps(0.1, 1000), np.inf]
XIS = log_steps(0.1, 1000)
PURPLE = "#542788"  # for marks that must not be mistaken for a class

_INFINITY = 3.7  # where ∞ stands on an axis of log₁₀ η


def eta_axis(ax: Axes) -> None:
    """A logarithmic η axis that ends in ∞. `on_eta_axis` gives places on it."""
    ax.set(xlim=(-1.1, _INFINITY + 0.25), xlabel="η")
    ax.set_xticks([-1, 0, 1, 2, 3, _INFINITY], ["0.1", "1", "10", "100", "", "∞"])


def on_eta_axis(eta: ArrayLike) -> FloatArray:
    return np.asarray(np.minimum(np.log10(eta), _INFINITY))


@scene(
    height=3.3,
    eta=Ladder("η", ETAS, value=2),
    g1=Slider("g₁ (true class)", 0, 4, value=2, step=0.05),
    g2=Slider("g₂", 0, 4, value=1, step=0.05),
    g3=Slider("g₃", 0, 4, value=3, step=0.05),
    g4=Slider("g₄", 0, 4, value=0.5, step=0.05),
)
def measure_against_eta(figure: Figure) -> Update:
    """Four discriminants as bars, with the rivals' term of equation 11 across them. As η grows,
    the strongest rival takes the whole share, and d_k rises to its value in equation 12."""
    bars, shares, measure = figure.subplots(1, 3, width_ratios=[0.8, 1, 1])
    bars.set(xlim=(-0.6, 3.6), ylim=(-0.15, 4.15), title="discriminants gᵢ", yticks=range(5))
    bars.set_xticks(range(4), [f"{class_name(0)}\n(true)", *map(class_name, (1, 2, 3))])
    shares.set(ylim=(-0.04, 1.04), title="each rival's share pᵢ", yticks=[0, 0.5, 1])
    measure.set_title("the measure dₖ")
    measure.axhline(0, color=GREY, linewidth=0.6)
    eta_axis(shares)
    eta_axis(measure)
    places = on_eta_axis(ETAS)

    @lru_cache(maxsize=1)
    def curves(*g: float) -> tuple[FloatArray, FloatArray]:
        d = [misclassification(g, 0, eta) for eta in ETAS]
        return np.array(d), np.array([rival_shares(g, 0, eta) for eta in ETAS])

    def update(eta: float, g1: float, g2: float, g3: float, g4: float) -> str:
        g, now = (g1, g2, g3, g4), ETAS.index(eta)
        d, p = curves(*g)
        for k, height in enumerate(g):
            bars.add_artist(Rectangle((k - 0.35, 0), 0.7, height, facecolor=tint(colour(k), 0.7)))
            handle(bars, (k, height), f"Discriminant {k + 1}", partial(_height_of, f"g{k + 1}"))
        term = g1 + d[now]
        draw.line(bars, [(-0.6, term), (3.6, term)], linestyle="--", label="rivals' term")
        for k in (1, 2, 3):
            _curve(shares, places, p[:, k], now, colour(k), marker(k), class_name(k))
        reach = 1.5 if np.abs(d).max() < 1.45 else 4.2
        measure.set_ylim(-reach, reach)
        _curve(measure, places, d, now, INK, "o", "")
        for ax in (shares, measure):
            draw.line(ax, [(places[now], -5), (places[now], 5)], color=GREY, linewidth=0.6)

        split = ", ".join(f"{class_name(k)} {p[now, k]:.0%}" for k in (1, 2, 3))
        written = apart(term, g1)[0]
        gap = number(float(written) - g1, len(written.partition(".")[2]))
        return f"The rivals' term is {written} ({split}), so dₖ = {gap}. {_verdict(d[now], d[-1])}"

    return update


def _height_of(control: str, x: float, y: float) -> dict[str, float]:
    return {control: y}


def _curve(ax: Axes, x: FloatArray, y: FloatArray, now: int, ink: str, dot: str, name: str) -> None:
    """y against η: dotted on its way to ∞, and marked at the present η."""
    points = np.column_stack([x, y])
    draw.line(ax, points[:-1], color=ink, marker=dot, markevery=[], label=name)
    draw.line(ax, points[-2:], color=ink, linestyle=":")
    draw.dots(ax, points[now], color=ink, marker=dot, markersize=7, markeredgewidth=2)


def _verdict(d: float, lead: float) -> str:
    """What d_k says of the decision, given the best rival's lead over the true class."""
    if lead == 0:
        return "The true class ties with its best rival."
    if lead < 0:
        return "The sample is classified correctly."
    if d > 1e-12:
        return "The sample is misclassified, and dₖ shows it."
    return "The sample is misclassified, yet dₖ is not positive."


MAP_LABELS = np.array([0, 1, 1, 2, 3])
_LEVELS = [-1, -0.3, -0.1, 0, 0.1, 0.3, 1]


@scene(
    height=4.3,
    eta=Ladder("η", ETAS, value=1),
    form=Menu("form", ["literal", "ratio"], value="literal"),
    prototypes=Points([[0.0, 0.0], [-2.2, 1.0], [-1.6, -1.6], [1.2, 1.8], [1.9, -1.2]]),
)
def misclassification_map(figure: Figure) -> Update:
    """A map of d_k for samples of class ω₁, whose prototype is surrounded by three rival classes.
    The line d_k = 0 lies outside the true boundary of ω₁, and closes on it as η grows."""
    ax = draw.plane(figure.subplots(), (-4.5, 4.5), (-2.6, 2.6))
    draw.colour_bar(ax, _LEVELS, "dₖ for a sample of ω₁")
    across, up = np.meshgrid(np.linspace(-4.451, 4.453, 90), np.linspace(-2.552, 2.555, 52))
    probes = np.column_stack([across.ravel(), up.ravel()])

    def update(eta: float, form: Form, prototypes: FloatArray) -> str:
        known: dict[int, dict[float, FloatArray]] = {}  # for the grid, and for the probes

        def d(X: FloatArray, at: float = eta) -> FloatArray:
            if len(X) not in known:
                g = class_discriminants(X, prototypes, MAP_LABELS)
                known[len(X)] = {e: misclassification(g, 0, e, form) for e in (eta, np.inf)}
            return known[len(X)][at]

        draw.bands(ax, d, _LEVELS, cells=100)
        draw.level_lines(ax, d, cells=100, edgecolor=PURPLE, linewidth=2.4, label="dₖ = 0")
        true = partial(d, at=np.inf)
        draw.level_lines(ax, true, cells=100, linestyle="--", label="true boundary of ω₁")
        for k in range(4):
            own = np.equal(MAP_LABELS, k)
            draw.prototypes(ax, prototypes[own], MAP_LABELS[own], label=class_name(k))
        draggable(ax, "prototypes", prototypes, [f"A prototype of ω{k + 1}" for k in MAP_LABELS])

        ax.set_title(f"η = {number(eta)}, {form} form")
        lead = d(probes, np.inf)
        missed = (lead > 0) & (d(probes) < 0)
        return (
            f"ω₁ wins {np.mean(lead < 0):.0%} of the picture. On a further {missed.mean():.1%} "
            "a sample of ω₁ is misclassified although dₖ < 0."
        )

    return update


def vowel_discriminants() -> tuple[FloatArray, IntArray]:
    """Equation 10 for the training vowels (F1 and F2), with a mean for each vowel and group."""
    vowels = load_vowels()
    X, _, y, _ = vowels.split("F1", "F2")
    group = vowels.group[vowels.train]
    means = [X[(y == k) & (group == who)].mean(0) for k in range(10) for who in np.unique(group)]
    return class_discriminants(X, means, np.arange(10).repeat(3)), y


@scene(height=3.4, eta=Ladder("η", ETAS, value=2), xi=Ladder("ξ", XIS, value=2))
def smoothed_error_count(figure: Figure) -> Update:
    """Left: a histogram of d_k for 760 vowels, with the misclassified ones dark, under the
    sigmoid loss. Right: the sum of the losses against ξ, beside the true number of errors."""
    g, y = vowel_discriminants()
    wrong = g.argmax(axis=1) != y
    spread, total = figure.subplots(1, 2, width_ratios=[1.3, 1])
    spread.set(xlim=(-6, 6), ylim=(0, 1.04), xlabel="dₖ, ratio form", ylabel="loss ℓ")
    spread.axvline(0, color=GREY, linewidth=0.6)
    total.set(xlim=(-1.1, 3.1), ylim=(0, 380), xlabel="ξ", ylabel="errors")
    total.set_xticks(range(-1, 4), ["0.1", "1", "10", "100", "1000"])
    total.axhline(wrong.sum(), color=INK, linestyle="--", linewidth=1.2, label="true count")
    edges, ramp = np.linspace(-6, 6, 49), np.linspace(-6, 6, 481)

    @cache
    def measured(eta: float) -> tuple[FloatArray, FloatArray]:
        d = misclassification(g, y, eta, "ratio")
        return d, np.array([sigmoid_loss(d, xi).sum() for xi in XIS])

    def update(eta: float, xi: float) -> str:
        (d, counts), now = measured(eta), XIS.index(xi)
        for part, ink, name in [(d, "#d4d4d4", "correct"), (d[wrong], GREY, "misclassified")]:
            heights = np.histogram(part.clip(-5.9, 5.9), edges)[0] / 70
            outline = np.column_stack([edges.repeat(2), np.pad(heights.repeat(2), 1)])
            spread.add_artist(Polygon(outline, facecolor=ink, linewidth=0, label=name))
        loss = np.column_stack([ramp, sigmoid_loss(ramp, xi)])
        draw.line(spread, loss, color=PURPLE, label="ℓ (left) and its sum (right)")
        draw.line(total, np.column_stack([np.log10(XIS), counts]), color=PURPLE)
        spread.set_title(f"η = {number(eta)}, ξ = {number(xi)}")
        draw.dots(total, (np.log10(xi), counts[now]), color=PURPLE)
        return (
            f"The losses add up to {counts[now]:.1f}. Of the {count(wrong.sum(), 'error')}, "
            f"{np.sum(d > 0)} have dₖ > 0."
        )

    return update
