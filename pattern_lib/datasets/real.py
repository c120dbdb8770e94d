"""Small published tables. data/CREDITS.md says who measured each, and on what terms."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .._engine.checks import FloatArray, IntArray

_DATA = Path(__file__).parent / "data"
# Each vowel's code in the table, and the word in which it was spoken.
_WORDS = {
    "iy": "heed",
    "ih": "hid",
    "eh": "head",
    "ae": "had",
    "ah": "hud",
    "aa": "hod",
    "ao": "hawed",
    "uh": "hood",
    "uw": "who'd",
    "er": "heard",
}


@dataclass(frozen=True, eq=False)
class Dataset:
    """X has a row for each sample, y indexes `class_names`, and `train` marks the training rows."""

    X: FloatArray
    y: IntArray
    feature_names: list[str]
    class_names: list[str]
    train: NDArray[np.bool_]

    def columns(self, *features: str) -> FloatArray:
        """The named features of every row, or all features if none is named."""
        if unknown := [name for name in features if name not in self.feature_names]:
            raise ValueError(
                f"there is no feature {unknown[0]!r}; choose from {self.feature_names}"
            )
        return self.X[
            :, [self.feature_names.index(name) for name in features or self.feature_names]
        ]

    def split(self, *features: str) -> tuple[FloatArray, FloatArray, IntArray, IntArray]:
        """X_train, X_test, y_train, y_test, with the named features or all of them."""
        X = self.columns(*features)
        return X[self.train], X[~self.train], self.y[self.train], self.y[~self.train]


@dataclass(frozen=True, eq=False)
class Vowels(Dataset):
    """Each row also has its speaker (1 to 76) and their group: "man", "woman" or "child"."""

    speaker: IntArray
    group: NDArray[np.str_]


def load_vowels() -> Vowels:
    """Peterson and Barney's 1520 spoken vowels: pitch F0 and formants F1 to F3, in hertz.

    A class is named by its word. Odd speakers train, so that no voice is on both sides.
    """
    table = _read("vowels.csv")
    speaker, group, vowel = table.pop("speaker"), table.pop("group"), table.pop("vowel")
    y = np.array([list(_WORDS).index(code) for code in vowel])
    number = speaker.astype(np.intp)
    words = list(_WORDS.values())
    return Vowels(_numbers(table), y, list(table), words, number % 2 == 1, number, group)


def load_ripley() -> Dataset:
    """Ripley's two overlapping classes in the plane. The first 250 of 1250 rows train."""
    return _load("ripley.csv", "yc", np.arange(1250) < 250)


def load_letters() -> Dataset:
    """Slate's 26 capital letters, by 16 whole-number features. The first 16000 of 20000 train."""
    return _load("letters.csv.gz", "letter", np.arange(20000) < 16000)


def load_iris() -> Dataset:
    """Anderson's 150 irises of three species, by four sizes in centimetres. Even rows train."""
    return _load("iris.csv", "species", np.arange(150) % 2 == 0)


def _load(file: str, label: str, train: NDArray[np.bool_]) -> Dataset:
    table = _read(file)
    class_names, y = np.unique(table.pop(label), return_inverse=True)
    return Dataset(_numbers(table), y, list(table), class_names.tolist(), train)


def _read(file: str) -> dict[str, NDArray[np.str_]]:
    cells = np.loadtxt(_DATA / file, dtype=str, delimiter=",", encoding="utf-8")
    return dict(zip(cells[0].tolist(), cells[1:].T, strict=True))


def _numbers(table: dict[str, NDArray[np.str_]]) -> FloatArray:
    return np.column_stack([column.astype(float) for column in table.values()])
