import numpy as np
import pytest

from pattern_lib.datasets import load_iris, screening

HALVES = np.repeat([0, 1], 30)
ROWS = np.arange(60)
SEEDS = range(20)


def left_out(column, seed, name="x", k=HALVES):
    noise = np.random.default_rng(seed + 99).normal(size=len(k))
    return name in screening.leaks(np.column_stack([column, noise]), k, [name, "noise"])


CASE_NUMBERS = {
    "one gap": lambda r: np.delete(np.arange(61), r.integers(61)),
    "in tens": lambda r: 1000 + 10 * ROWS,
    "falling": lambda r: 500 - ROWS,
    "shuffled": lambda r: r.permutation(60),
    "shuffled, with gaps": lambda r: r.choice(100, 60, replace=False),
    "a hundred for each class": lambda r: 100 * HALVES + ROWS % 30,
    "one given twice": lambda r: np.r_[ROWS[1:], 7],
    "one far out": lambda r: np.r_[r.permutation(59), 99999],
    "wide gaps": lambda r: np.cumsum(r.integers(1, 50, 60) * (ROWS != 30) + 1),
}
FEATURES = {
    "a count": lambda r: r.poisson(20 + 5 * HALVES),
    "a wide count": lambda r: r.integers(200, size=60),
    "a sorted count": lambda r: np.sort(r.poisson(50, 60)),
    "a sorted measurement": lambda r: np.sort(r.normal(size=60)),
    "sorted incomes": lambda r: np.sort(r.lognormal(10, 0.5, 60).round()),
    "years": lambda r: r.integers(1990, 2020, 60),
    "perfect": lambda r: r.normal(size=60) + 10 * HALVES,
    "perfect, in grams": lambda r: r.normal(9000 + 8000 * HALVES, 1000).round(),
    "constant": lambda r: np.ones(60),
}


@pytest.mark.parametrize("kind", CASE_NUMBERS)
def test_a_case_number_is_found_whatever_its_name(kind):
    assert all(left_out(CASE_NUMBERS[kind](np.random.default_rng(s)), s) for s in SEEDS)


@pytest.mark.parametrize("kind", FEATURES)
def test_a_real_feature_is_kept(kind):
    assert not any(left_out(FEATURES[kind](np.random.default_rng(s)), s) for s in SEEDS)


def test_a_name_settles_what_the_numbers_leave_open():
    scattered = np.random.default_rng(0).integers(10**6, size=60)
    names = ["Id", "patient_id", "HorseID", "No.", "Sample code number", "income", "acid", "NO2"]
    assert [left_out(scattered, 0, name) for name in names] == [True] * 5 + [False] * 3
    assert not left_out(ROWS % 7, 0, "number")
    assert not left_out(1960 + ROWS, 0, "Year")


def test_copies_share_a_case_number_but_a_lone_count_is_none():
    table, k = np.column_stack([ROWS, np.sin(ROWS)]).repeat(4, 0), HALVES.repeat(4)
    assert list(screening.leaks(table, k, ["n", "x"])) == ["n"]
    assert not screening.leaks(np.column_stack([table[:, 0], np.ones(240)]), k, ["age", "x"])


def test_the_class_in_another_code():
    k = ROWS % 3
    table = np.column_stack([np.sin(ROWS), np.array([0.5, 9, 2])[k], np.eye(3)[k]])
    assert list(screening.leaks(table, k, list("xcABC"))) == list("cABC")
    assert not screening.leaks(table[:, [0, 2]], k, ["x", "gives milk"])
    assert not screening.leaks(table[:, 2:], k, ["all", "there", "is"])


def n_copies(X, k):
    return np.sum(screening.copies(np.array(X, float), np.array(k), None)[0] != np.arange(len(k)))


@pytest.mark.parametrize("levels", [[2], [60], [2, 2], [2] * 5, [3, 4, 5], [60, 2]])
@pytest.mark.parametrize("noise", [0, 1])
def test_discrete_features_repeat_by_nature(levels, noise):
    r = np.random.default_rng(0)
    X = r.integers(levels, size=(400, len(levels)))
    score = X.sum(axis=1) + noise * r.normal(size=400)
    assert n_copies(X, (score > score.mean()).astype(int)) == 0


@pytest.mark.parametrize(
    "columns",
    [
        lambda r: r.normal(size=(60, 1)),
        lambda r: r.normal(size=(60, 3)).round(1),
        lambda r: np.column_stack([r.normal(size=60), r.random(60) < 0.1]),
        lambda r: r.integers(2, size=(60, 12)),
    ],
)
@pytest.mark.parametrize("times", [(1, 3), (3, 5), (20, 21)])
def test_other_repeats_are_copies(columns, times):
    r = np.random.default_rng(0)
    rows = np.repeat(ROWS, r.integers(*times, 60))
    X = columns(r)[rows]
    assert n_copies(X, HALVES[rows]) == len(X) - len(np.unique(X, axis=0))


def test_a_discrete_table_that_was_multiplied_has_copies():
    X = np.random.default_rng(0).integers(2, size=(60, 6)).repeat(4, 0)
    assert n_copies(X, HALVES.repeat(4)) >= 180


def test_the_irises_have_one_copy():
    iris = load_iris()
    assert n_copies(iris.X, iris.y) == 1


def classes(sizes):
    return screening.classes_of(np.repeat(list(sizes), list(sizes.values())), False)[0].tolist()


@pytest.mark.parametrize(
    "sizes",
    [
        dict.fromkeys("AaBbCc", 9),
        dict.fromkeys(["hid", "hId", "hed", "hEd", "had", "hAd", "hYd"], 9),
        {"AA": 9, "Aa": 20, "aa": 9},
        {"None": 2, "Mild": 9, "Severe": 9},
        {"NA": 3, "EU": 9, "Asia": 9},
        {"+": 9, "-": 5},
        {"A": 9, "A-": 9, "A+": 9},
        {"Good": 20, "Average": 4, "Poor": 20},
        {0.5: 9, 1.0: 9, 2.0: 9},
        {n: 3 + n for n in range(1, 40)},
        dict.fromkeys(range(65, 91), 9),
    ],
)
def test_real_classes_pass(sizes):
    assert classes(sizes) == sorted(sizes)


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        *(({"a": 9, "b": 9, mark: 9}, "no class") for mark in ["?", "#N/A", "NaN", "", "n/a"]),
        *(({"0": 9, "1": 9, mark: 9}, "no class") for mark in ["NA", "None", "-"]),
        ({"male": 20, "female": 20, "NA": 3}, "no class"),
        ({"No": 9, "no": 9, "Yes": 9}, "one class"),
        (dict.fromkeys("MmFf", 9), "one class"),
        ({"A": 20, "B": 20, "C": 20, "a": 1, "b": 2, "c": 1}, "one class"),
        (dict.fromkeys(["oak", "Oak", "ash", "Ash", "elm", "ELM"], 9), "one class"),
        ({"<=50K": 9, "<=50K.": 9, ">50K": 9}, "one class"),
        ({"red oak": 9, "red-oak": 9, "ash": 9}, "one class"),
        ({"0.5": 9, "0.50": 9, "1": 9}, "one class"),
        ({n / 10: 5 for n in range(43, 78)}, "measurement"),
        ({age: 16 - abs(age - 45) for age in range(30, 61)}, "measurement"),
    ],
)
def test_labels_that_are_no_classes_are_refused(sizes, cause):
    with pytest.raises(ValueError, match=cause):
        classes(sizes)
