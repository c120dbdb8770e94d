"""Sheet 9: testing classifiers."""

from collections import Counter
from functools import cache
from itertools import combinations, product

import numpy as np

from ... import covariance_matrix, distances, pooled_covariance
from ..._engine.checks import FloatArray, IntArray
from .. import Dice, Value, ask_about, ask_function, ask_in_writing
from ..cases import Case

FEATURES = "F0", "F1", "F2", "F3"
RIGHT_ANSWERS = "That is the share of right answers."
A_COUNT = "That is the number of errors, not their share."


@ask_about(
    "9.1",
    points=2,
    numbers={"counts": [[56, 1, 3], [14, 48, 18], [3, 1, 56]], "reach": 0.02},
    hints=[
        "The samples are all the cells together, and the errors are those off the diagonal.",
        "For the last, set 2 √(p (1 − p) / n) to the width that is wanted, and solve for n.",
    ],
)
def report_by_hand(counts: IntArray, reach: float) -> dict[str, Value]:
    n, right = counts.sum(), np.diag(counts)
    p, recall, precision = 1 - right.sum() / n, right / counts.sum(1), right / counts.sum(0)
    error, needed = np.sqrt(p * (1 - p) / n), p * (1 - p) / (reach / 2) ** 2
    rates = {
        RIGHT_ANSWERS: 1 - p,
        "Give a fraction of 1, not a percentage.": 100 * p,
        A_COUNT: n * p,
        "You averaged the three classes' rates, but they differ in size.": 1 - recall.mean(),
    }
    errors = {
        "That is the variance.": error**2,
        "n belongs under the square root too.": error / n**0.5,
        "That is the half width of the interval.": 2 * error,
    }
    sizes = {
        "That makes SE itself so small.": needed / 4,
        "SE does not fall like 1/n.": n * 2 * error / reach,
    }
    return {
        "error_rate": Value(p, rates, 0.005),
        "recognised": Value(recall[1], {"You divided by the column's sum.": precision[1]}, 0.005),
        "trusted": Value(precision[1], {"You divided by the row's sum.": recall[1]}, 0.005),
        "standard_error": Value(error, errors, 0.0005),
        "needed": Value(needed, sizes, 5),
    }


def truths_and_answers(dice: Dice) -> Case:
    n, c = dice.count() * dice.size, dice.count(2)
    return dice.whole(0, c - 1, n), dice.whole(0, c - 1, n), c + dice.randint(0, 1)


@ask_function(
    "9.2",
    points=2,
    draw=truths_and_answers,
    mistakes={
        "Rows and columns are swapped.": ("[true, answer]", "[answer, true]"),
        "A repeated pair counts only once, as with counts[y, answers] += 1.": ("+=", "="),
        "The last classes may have no sample, so the largest label does not give the size.": (
            ("(c, c)", "[max(*y, *answers) + 1] * 2")
        ),
    },
    forbidden=["pattern_lib", "sklearn"],
    hints=[
        "Start with np.zeros((c, c), int).",
        "Each sample adds 1 to one cell. Go through zip(y, answers).",
    ],
)
def confusion(y: IntArray, answers: IntArray, c: int) -> IntArray:
    counts = np.zeros((c, c), int)
    for true, answer in zip(y, answers, strict=True):
        counts[true, answer] += 1
    return counts


def voices(dice: Dice) -> Case | None:
    n = dice.count(3) + dice.size
    X, speaker = dice.numbers(n, dice.count()), 7 + 3 * dice.labels(n, dice.randint(2, 3))
    tied = any(len(set(np.sum((X - x) ** 2, axis=1))) < n for x in X)
    return None if tied else (X, dice.labels(n, dice.randint(2, 3)), speaker)


@ask_function(
    "9.3",
    points=3,
    cases=[([[1.0, 2.0], [8.0, 2.0], [1.0, 2.0], [9.0, 3.0]], [0, 2, 0, 2], [3, 5, 8, 3])],
    draw=voices,
    mistakes={
        "You always get 0, as happens when each row finds itself.": lambda X, y, speaker: 0,
        "You leave out the row alone, and not the rest of its speaker's.": (
            ("speaker != speaker[i]", "np.arange(len(X)) != i")
        ),
        "You averaged the speakers' rates, but speakers differ in their numbers of rows.": (
            ("np.mean(wrong)", "np.mean([np.mean(wrong, where=speaker == s) for s in {*speaker}])")
        ),
        RIGHT_ANSWERS: ("!= y[i]", "== y[i]"),
        A_COUNT: ("np.mean", "np.sum"),
        "argmin counts among the rows that you kept, not among all.": ("y[others]", "y"),
    },
    hints=[
        "For row i, the mask speaker != speaker[i] picks the rows that may be its neighbour.",
        "argmin counts among the picked rows, so look the answer up in y[mask], not in y.",
    ],
)
def new_voice_error(X: FloatArray, y: IntArray, speaker: IntArray) -> np.floating:
    wrong = []
    for i in range(len(X)):
        others = speaker != speaker[i]
        nearest = np.linalg.norm(X[others] - X[i], axis=1).argmin()
        wrong.append(y[others][nearest] != y[i])
    return np.mean(wrong)


@cache
def vowel_confusions(features: tuple[str, ...], covariance: str) -> Counter[tuple[str, str]]:
    """How often the nearest mean, by the Mahalanobis distance, takes one word for another."""
    from ...datasets import load_vowels

    vowels = load_vowels()
    X, y, train = vowels.X[:, [*map(FEATURES.index, features)]], vowels.y, vowels.train
    classes, words, D = (
        [X[train & (y == k)] for k in np.unique(y)],
        np.array(vowels.class_names),
        [],
    )
    for own in classes:
        C = pooled_covariance(classes) if covariance == "pooled" else covariance_matrix(own)
        D.append(distances(X[~train], [own.mean(axis=0)], "mahalanobis", covariance=C))
    return Counter(zip(words[y[~train]], words[np.hstack(D).argmin(axis=1)], strict=True))


@ask_about(
    "9.4",
    points=2,
    numbers={"said": "hod", "heard": "hud", "lost": "F2", "covariance": "per class"},
    hints=[
        "The true word is the row, and the answer is the column.",
        "Three pairs lack that feature. The sentence under the regions counts the errors.",
    ],
)
def what_one_rate_hides(said: str, heard: str, lost: str, covariance: str) -> dict[str, Value]:
    def count(kind: str) -> Value:
        table = vowel_confusions(FEATURES, kind)
        transposed = {"You read it the other way: the truth is the row.": table[heard, said]}
        return Value(table[said, heard], transposed)

    pairs = combinations([name for name in FEATURES if name != lost], 2)
    tables = [vowel_confusions(pair, covariance) for pair in pairs]
    errors = sorted(sum(n for (i, j), n in table.items() if i != j) for table in tables)
    return {
        "pooled_count": count("pooled"),
        "per_class_count": count("per class"),
        f"without_{lost}": Value(errors[0], {"Another of the pairs does better.": errors[1]}),
    }


@ask_function(
    "9.5",
    points=4,
    cases=[
        ([1, 3], [3, 1]),
        ([5, 9, 2, 7, 4, 12, 3, 6, 0, 1, 8, 2], [3, 4, 3, 7, 1, 6, 4, 2] + [2] * 4),
    ],
    draw=lambda dice: tuple(dice.whole(0, 9, 2, dice.count(2))),
    mistakes={
        "The pattern that was seen counts too, and so do its equals.": (">=", ">"),
        "You count totals on one side of 0 only.": ("abs(totals)", "totals"),
        "The total that was seen may be negative.": ("abs(gaps.sum())", "gaps.sum()"),
        "Doubling one side counts a total of 0 twice.": (
            "np.mean(abs(totals)",
            "2 * np.mean(totals",
        ),
    },
    forbidden=["scipy.permutation_test"],
    hints=[
        "itertools.product([1, -1], repeat=m) gives every pattern of m signs.",
        "For each pattern, ask whether abs(signs @ gaps) >= abs(gaps.sum()).",
    ],
)
def by_luck(a: IntArray, b: IntArray) -> float:
    gaps = a - b
    totals = np.array(list(product([1, -1], repeat=len(gaps)))) @ gaps
    return np.mean(abs(totals) >= abs(gaps.sum()))


ask_in_writing(
    "9.6",
    points=4,
    hints=[
        "For a plain sum, v is all ones, and v′Cv adds up every entry of C.",
        "One speaker has k pairs of a sample with itself, and k (k − 1) of two different samples.",
    ],
)
