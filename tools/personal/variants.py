"""For each exercise that asks for values: how to draw its numbers, and where its text has them.

A draw keeps what made the book's numbers fair: whole lengths, one clear answer, a value that the
slider can reach. It returns None to reject a throw. The phrases, given the book's numbers, are
found in the book's question, and are replaced by the same phrases with the student's.
"""

from collections.abc import Callable, Sequence
from itertools import combinations, combinations_with_replacement
from math import hypot
from typing import Any, NamedTuple

import numpy as np

from pattern_lib.figures.decision_regions import line_through, two_classes
from pattern_lib.figures.feature_metrics import POWERS
from pattern_lib.figures.measuring_misclassification import ETAS, XIS
from pattern_lib.figures.vector_quantization import TRIO
from pattern_lib.homework import Dice
from pattern_lib.homework.sheets.sheet_02 import errors_by_threshold
from pattern_lib.homework.sheets.sheet_03 import percent
from pattern_lib.homework.sheets.sheet_04 import minkowski
from pattern_lib.homework.sheets.sheet_06 import edge
from pattern_lib.homework.sheets.sheet_07 import safe_measure
from pattern_lib.homework.sheets.sheet_08 import HALF_HEIGHT

Numbers = dict[str, Any]
Row = Sequence[float]
Rows = Sequence[Row]
Draw = Callable[[Dice], Numbers | None]
Phrases = Callable[..., list[str]]


class Variant(NamedTuple):
    draw: Draw
    phrases: Phrases


VARIANTS: dict[str, Variant] = {}
WORDS = dict(enumerate(["four", "five", "six", "seven", "eight", "nine", "ten"], start=4))


def variant(name: str, draw: Draw) -> Callable[[Phrases], Phrases]:
    return lambda phrases: VARIANTS.setdefault(name, Variant(draw, phrases)).phrases


def point(x: Row) -> str:
    return f"({', '.join(f'{n:g}' for n in x)})"


def column(x: Row, space: str) -> str:
    return "[" + f" {space} ".join(f"{{{n}}}" if n < 0 else f"{n}" for n in x) + "]'"


def term(n: float, symbol: str = "") -> str:
    return f" {'-' if n < 0 else '+'} {abs(n)}{symbol}"


def is_whole(*numbers: float) -> bool:
    return all(abs(n - round(n)) < 1e-9 for n in numbers)


def signed(dice: Dice, sizes: Row) -> list[float]:
    return [dice.choice([1, -1]) * size for size in dice.sample(sizes, len(sizes))]


def plus(x: Row, step: Row, times: int = 1) -> list[float]:
    return [a + times * b for a, b in zip(x, step, strict=True)]


def line(dice: Dice) -> Numbers | None:
    w = signed(dice, dice.choice([(3, 4), (6, 8), (5, 12), (9, 12), (8, 15), (12, 16), (7, 24)]))
    length, z = round(hypot(*w)), signed(dice, dice.sample(range(1, 10), 2))
    w0 = length * dice.randint(1, 7)
    distance = -(np.dot(w, z) + w0) / length
    return {"w": w, "w0": w0, "z": z} if min(w) < 0 < distance and is_whole(distance) else None


@variant("1.1", line)
def _line(w: Row, w0: int, z: Row) -> list[str]:
    return [f"{w[0]}x_1{term(w[1], 'x_2')}{term(w0)}", column(z, r"\;")]


def angle_and_shift(dice: Dice) -> Numbers | None:
    angle, (X, y) = dice.randint(0, 70), two_classes()
    heights = line_through([5, 3.2], angle, 0)(X)
    steps = 20 * np.array([heights[y == 1].max(), heights[y == 0].min()])
    clear = steps[1] - steps[0] > 8 and abs(steps - steps.round()).min() > 0.1
    return {"angle": angle, "shift": dice.randint(4, 30) / 20} if clear else None


@variant("1.4", angle_and_shift)
def _angle_and_shift(angle: int, shift: float) -> list[str]:
    return [f"at {angle}°", f"shift to {shift:g}"]


def circle(dice: Dice) -> Numbers | None:
    centre, r, rest = (
        signed(dice, dice.sample(range(1, 7), 2)),
        dice.randint(2, 7),
        dice.randint(1, 6),
    )
    steps = [signed(dice, [r, 0]), *(signed(dice, dice.sample(range(r + 1), 2)) for _ in "ab")]
    X = [plus(centre, step) for step in dice.sample(steps, 3)]
    w = [int(np.dot(centre, centre)) + rest, -2 * centre[0], -2 * centre[1]]
    numbers = {
        "w": w,
        "delta": r**2 + rest,
        "X": X,
        "k": dice.randint(3, 4),
        "n": dice.randint(3, 9),
    }
    return numbers if len({*map(tuple, X)}) == 3 and min(hypot(*s) for s in steps) < r else None


@variant("2.1", circle)
def _circle(w: Row, delta: int, X: Rows, k: int, n: int) -> list[str]:
    return [
        f"{w[0]}{term(w[1], 'x_1')}{term(w[2], 'x_2')}",
        rf"\Delta = {delta}",
        "${}$, ${}$ and ${}$".format(*map(point, X)),
        f"degree {k} in {n} features",
    ]


def costs(dice: Dice) -> Numbers | None:
    """Part 2 has the degree 3: at 2, any costs with one answer have the book's, or a mistake's."""
    degree, slips, prices = dice.randint(2, 3), dice.randint(2, 25), dice.sample(range(1, 8), 2)
    _, rejects, good = errors_by_threshold(3)
    bill = prices[0] * rejects + prices[1] * good
    one_cheapest = np.sum(bill == bill.min()) == 1 and 0 < bill.argmin() < len(bill) - 1
    return {"degree": degree, "slips": slips, "costs": prices, "then": 3} if one_cheapest else None


@variant("2.4", costs)
def _costs(degree: int, slips: int, costs: Row, then: int) -> list[str]:
    return [
        f"degree at {degree}",
        f"degree={degree}",
        "Instead, let" if then == degree else f"Instead, set the degree to {then}, and let",
        f"At most {slips} rejects may" if slips else "No reject may",
        f"at most {slips} samples of" if slips else "no sample of",
        f"£{costs[0]}, and each misclassified good part £{costs[1]}",
    ]


def segments(dice: Dice) -> Numbers | None:
    crossing = [dice.randint(1, 8), dice.randint(1, 8)]
    directions = dice.sample([(2, 1), (1, 2), (1, 1), (1, -1), (2, -1), (1, -2), (3, 1)], 2)
    A, B = (
        [plus(crossing, direction, -back), plus(crossing, direction, on)]
        for direction, (back, on) in ((d, dice.sample([1, 2, 3], 2)) for d in directions)
    )
    return {"A": A, "B": B, "c": dice.randint(6, 25), "n": dice.randint(4, 10)}


@variant("3.1", segments)
def _segments(A: Rows, B: Rows, c: int, n: int) -> list[str]:
    return [
        *("${}$ and ${}$".format(*map(point, ends)) for ends in (A, B)),
        f"of {WORDS.get(c, c)} classes",
        f"{WORDS[n].title()} points",
        f"their {2**n} labellings",
    ]


def surprise(dice: Dice) -> Numbers | None:
    level, d, n = dice.choice([1, 2, 5, 10]), dice.randint(8, 45), dice.randint(25, 100)
    features, samples = dice.randint(3, 6), dice.randint(15, 70)
    shares = [percent(m, d) for m in range(2 * d, 3 * d + 15)] + [
        percent(n, k) for k in range(1, n // 2)
    ]
    readable = all(abs(share - level) > 0.06 for share in shares)  # the figure gives one decimal
    if not readable or not 5 < percent(samples, features * (features + 3) // 2) < 95:
        return None
    return {"level": level, "d": d, "n": n, "samples": samples, "features": features}


@variant("3.4", surprise)
def _surprise(level: int, d: int, n: int, samples: int, features: int) -> list[str]:
    sizes = [f"With {d} features", f"only {n} samples", f"{samples} samples of {features} features"]
    return [f"than {level}%", *sizes]


GAPS = list(combinations_with_replacement(range(13), 3))
WHOLE_GAPS = [gaps for gaps in GAPS if is_whole(hypot(*gaps))]


def three_means(dice: Dice) -> Numbers | None:
    """Each metric chooses another class, and two of the Euclidean distances are whole."""
    euclid, whole = dice.sample(WHOLE_GAPS, 2)
    if not 0 < hypot(*whole) - hypot(*euclid) < 2:
        return None
    farther = [g for g in GAPS if hypot(*euclid) < hypot(*g) < hypot(*euclid) + 2]
    city = [g for g in farther if sum(g) < sum(euclid) and max(g) > max(euclid)]
    chebyshev = [g for g in farther if max(g) < max(euclid) and sum(g) > sum(euclid)]
    others = chebyshev if whole in city else city if whole in chebyshev else []
    if not others:
        return None
    x, gaps = signed(dice, dice.sample(range(5), 3)), [euclid, whole, dice.choice(others)]
    return {"means": [plus(x, signed(dice, g)) for g in dice.sample(gaps, 3)], "x": x}


@variant("4.1", three_means)
def _three_means(means: Rows, x: Row) -> list[str]:
    return [column(row, r"\;\;") for row in (*means, x)]


def two_means(dice: Dice) -> Numbers | None:
    across, up, above = dice.randint(14, 30), dice.randint(4, 16), dice.randint(6, 22)  # in tenths
    if (across**2 + above**2 - (above + up) ** 2) % (2 * across) or (across - up) % 2:
        return None
    x1, x2 = dice.randint(-8, 10), dice.randint(-3, 10)
    means = np.array([[x1, x2], [x1 + across, x2 + up]]) / 10
    line = np.array([(x, x2 + up + above) for x in range(-16, 42)]) / 10
    lead = {p: np.diff(minkowski(line, means, p))[:, 0] for p in POWERS}
    ties = [np.flatnonzero(abs(lead[p]) < 1e-9).tolist() for p in (np.inf, 2, 1)]
    if [*map(len, ties)] != [1, 1, 1] or not ties[0][0] + 1 < ties[1][0] < ties[2][0]:
        return None
    star = dice.randrange(ties[0][0] + 1, ties[2][0])
    leads = np.array([lead[p][star] for p in POWERS])
    changes_once = leads[0] > 0 > leads[-2] and np.diff(leads > 0).sum() == 1
    if not changes_once or abs(leads).min() < 1e-3 or line[0, 1] > 3.4:
        return None
    return {"means": means.tolist(), "star": line[star].tolist()}


@variant("4.3", two_means)
def _two_means(means: Rows, star: Row) -> list[str]:
    code = ", ".join(map(point, means)).replace("(", "[").replace(")", "]")
    prose = [f"{point(means[0])} and {point(means[1])}", point(star)]
    return [
        *(phrase.replace("-", "−") for phrase in prose),
        f"x_2 = {star[1]:g}",
        f"means=[{code}], x=[3, {star[1]:g}]",
    ]


DEVIATIONS = [
    row
    for row in combinations_with_replacement(range(-7, 8), 5)
    if sum(row) == 0 and is_whole(hypot(*row) / 2) and 4 <= hypot(*row) <= 10
]


def candles(dice: Dice) -> Numbers | None:
    """Whole means, standard deviations and covariance."""
    hours, heights = dice.choice(DEVIATIONS), dice.sample(dice.choice(DEVIATIONS), 5)
    r = np.dot(hours, heights) / hypot(*hours) / hypot(*heights)
    if np.dot(hours, heights) % 4 or not -0.97 < r < -0.25:
        return None
    return {
        name: plus(row, [1] * 5, dice.randint(1, 3) - min(row))
        for name, row in {"hours": hours, "heights": heights}.items()
    }


@variant("5.1", candles)
def _candles(hours: Row, heights: Row) -> list[str]:
    return [" | ".join(map(str, row)) for row in (hours, heights)]


def ellipses(dice: Dice) -> Numbers | None:
    a11, a12, a21 = dice.randint(5, 30), dice.randint(5, 30), dice.randint(-10, 30)  # in tenths
    answers = -a11 * a21 / a12, a12 * a21 / a11
    s, r = dice.randint(7, 15) / 10, dice.randint(6, 18) / 20
    eigenvalues = [round(s**2 * (1 + r), 6), round(s**2 * (1 - r), 6)]
    if not (a21 and is_whole(*answers) and -10 < min(answers) < max(answers) < 30):
        return None
    if any(is_whole(100 * value + 0.5) for value in eigenvalues):  # it could round either way
        return None
    a = [a11 / 10, a12 / 10, a21 / 10]
    return {"eigenvalues": eigenvalues, "slope": dice.choice([1, -1]), "a": a}


@variant("5.3", ellipses)
def _ellipses(eigenvalues: Row, slope: int, a: Row) -> list[str]:
    return [
        "{:.2f} and {:.2f}".format(*eigenvalues),
        f"axis {'falls' if slope < 0 else 'rises'}",
        "a11={:g}, a12={:g}, a21={:g}".format(*a),
    ]


def step_of_length(dice: Dice, length: int, slanting: bool = False) -> list[float]:
    sides = [(a, round((length**2 - a**2) ** 0.5)) for a in range(slanting, length)]
    return signed(dice, dice.choice([side for side in sides if hypot(*side) == length]))


def lvq_step(dice: Dice) -> Numbers | None:
    """As in the book, x is in the window, though the ratio of the squares would leave it out."""
    nearest, second = dice.choice(
        [(7, 10), (8, 13), (9, 13), (10, 15), (11, 17), (11, 20), (14, 20)]
    )
    x = [dice.randint(1, 9), dice.randint(1, 9)]
    steps = [step_of_length(dice, second, slanting=True), step_of_length(dice, nearest)]
    m = [plus(x, step) for step in (*steps, step_of_length(dice, second + dice.randint(1, 5)))]
    T, left = dice.choice([100, 200, 400, 500]), dice.choice([0.2, 0.25, 0.4, 0.6, 0.75, 0.8])
    alpha0 = dice.choice([0.1, 0.2, 0.3, 0.4, 0.5])
    numbers = {"t": round(T * (1 - left)), "T": T, "alpha0": alpha0, "m": m, "x": x}
    return numbers if is_whole(100 * alpha0 * left) else None


def _places(m: Rows, x: Row) -> list[str]:
    return [*(f"_{i} = {point(row)}" for i, row in enumerate(m, start=1)), f"{{x}} = {point(x)}"]


@variant("6.1", lvq_step)
def _lvq_step(t: int, T: int, alpha0: float, m: Rows, x: Row) -> list[str]:
    return [f"$t = {t}$ of $T = {T}$", rf"\alpha_0 = {alpha0}", *_places(m, x)]


def sample(dice: Dice) -> Numbers | None:
    x = np.array([dice.randint(40, 75), dice.randint(5, 50)]) / 10
    steps, D = 100 * edge(x, *TRIO[0][:2]), np.sum((x - TRIO[0]) ** 2, axis=1)
    clear = D.argmax() == 2 and 4 < steps < 60 and abs(steps - round(steps)) > 0.1
    return {"x": x.tolist()} if clear else None


@variant("6.4", sample)
def _sample(x: Row) -> list[str]:
    return ["explore(lvq_step)" if x == [6, 4] else f"explore(lvq_step, x={x})"]


RIVALS = [row for row in combinations(range(1, 26), 3) if is_whole(hypot(*row) / 3**0.5)]


def scores(dice: Dice) -> Numbers | None:
    rivals, k = dice.choice(RIVALS), dice.randrange(4)
    g: list[float] = dice.sample(rivals, 3)
    g.insert(k, dice.randrange(rivals[0], rivals[1]) + 0.5)  # two rivals beat it
    return {"g": g, "k": k}


@variant("7.1", scores)
def _scores(g: Row, k: int) -> list[str]:
    return [
        rf"class $\omega_{k + 1}$",
        "$g_1 = {}$, $g_2 = {}$, $g_3 = {}$ and $g_4 = {}$".format(*g),
    ]


def hidden_error(dice: Dice) -> Numbers | None:
    top = dice.randint(25, 40)
    g2, g1, lower = top / 10, dice.randint(top // 2, top - 1) / 10, dice.randint(12, top - 5) / 10
    eta = dice.choice([1.25, 1.6, 2, 2.5, 3])
    by_eta = np.array([safe_measure(np.array([g1, g2, 0, 0]), 0, step) for step in ETAS])
    by_score = np.array(
        [safe_measure(np.array([lower, g2, s, s]), 0, eta) for s in np.arange(81) / 20]
    )
    clear = by_score[5] < 0 and min(abs(by_eta).min(), abs(by_score).min()) > 1e-3
    return {"g1": g1, "g2": g2, "lower": lower, "eta": eta} if clear else None


@variant("7.4", hidden_error)
def _hidden_error(g1: float, g2: float, lower: float, eta: float) -> list[str]:
    return [f"$g_1 = {g1:g}$, $g_2 = {g2:g}$", rf"$g_1 = {lower:g}$ and $\eta = {eta:g}$"]


def gpd_step(dice: Dice) -> Numbers | None:
    x, steps = [dice.randint(1, 5), dice.randint(1, 5)], dice.whole(-3, 3, 3, 2).tolist()
    own, rival, farther = (a**2 + b**2 for a, b in steps)
    xi, epsilon = dice.choice([0.2, 0.25, 0.4, 0.5]), dice.randint(1, 4)
    if not (rival < farther < own and all(steps[1]) and xi * (own - rival) <= 2):
        return None
    return {"m": [plus(x, step) for step in steps], "x": x, "xi": xi, "epsilon": epsilon}


@variant("8.1", gpd_step)
def _gpd_step(m: Rows, x: Row, xi: float, epsilon: int) -> list[str]:
    return [*_places(m, x), rf"\xi = {xi}", rf"\varepsilon = {epsilon}"]


def windows(dice: Dice) -> Numbers | None:
    xi, w, ratio_w = dice.choice(XIS[7:20]), dice.randint(5, 60) / 100, dice.randint(4, 50) / 100
    gaps = np.arange(5, 41) / 10
    equal = [gap for gap in gaps if f"{w * gap:.2f}" == f"{HALF_HEIGHT / xi / gap:.2f}"]
    exact = len(equal) == 1 and abs(w * equal[0] - HALF_HEIGHT / xi / equal[0]) < 0.005
    misses = sorted(4 * abs(np.tanh(HALF_HEIGHT / step / 4) - ratio_w) for step in XIS)
    clear = exact and not is_whole(100 * w * equal[0] + 0.5) and misses[1] - misses[0] > 0.025
    return {"xi": xi, "w": w, "ratio_w": ratio_w} if clear else None


@variant("8.4", windows)
def _windows(xi: float, w: float, ratio_w: float) -> list[str]:
    return [rf"$\xi = {xi:g}$ and $w = {w}$", f"4 and $w = {ratio_w}$"]


def report(dice: Dice) -> Numbers | None:
    """Every share has two decimals at most."""
    n, p = dice.choice([200, 250, 300, 400, 500]), dice.choice([0.1, 0.12, 0.16, 0.24, 0.25, 0.3])
    said, heard = dice.sample([40, 50, 60, 75, 80, 100, 120, 125], 2)
    right, reach = dice.randrange(min(said, heard)), dice.choice([0.01, 0.02, 0.04])
    others = round(n * p) - (said - right) - (heard - right)
    shares = 100 * right / said, 100 * right / heard, n * p, p * (1 - p) / (reach / 2) ** 2
    if not is_whole(*shares) or not 0 <= others <= n / 10 or right < said / 2:
        return None
    a, b, c = (dice.randint(0, total) for total in (heard - right, said - right, others))
    size = (n - said) // 2
    first = [size - a - c, a, c]
    last = [others - c, heard - right - a, n - said - size - (others - c) - (heard - right - a)]
    counts = [first, [b, right, said - right - b], last]
    return {"counts": counts, "reach": reach} if min(first[0], last[2]) > size / 2 else None


@variant("9.1", report)
def _report(counts: Rows, reach: float) -> list[str]:
    rows = [" | ".join(map(str, row)) for row in counts]
    return [f"{np.sum(counts)} people", *rows, rf"\pm {reach}"]


NEIGHBOURS = ["heed hid head had hud hod hawed hood who'd", "heard head", "heard hood hud"]


def vowels(dice: Dice) -> Numbers | None:
    words = dice.choice(NEIGHBOURS).split()
    first = dice.randrange(len(words) - 1)
    said, heard = dice.sample(words[first : first + 2], 2)
    lost, covariance = f"F{dice.randrange(4)}", dice.choice(["pooled", "per class"])
    return {"said": said, "heard": heard, "lost": lost, "covariance": covariance}


@variant("9.4", vowels)
def _vowels(said: str, heard: str, lost: str, covariance: str) -> list[str]:
    return [
        f"*{said}* for *{heard}*",
        f"that {lost} could",
        f"without_{lost}",
        f'{covariance}" makes',
    ]
