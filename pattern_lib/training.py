"""The one training loop: present the samples one at a time, while the rate falls to 0."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._engine.checks import FloatArray, IntArray
from .codebook import Codebook, compilable, nearest

Rule = Callable[[FloatArray, int, Codebook, float, Any], None]
Measure = Callable[[FloatArray, Codebook, Any], None]
Loss = Callable[[int, Codebook, Any], float]


def training_loop(measure: Measure, rule: Rule, loss: Loss) -> Callable[..., None]:
    """The loop for one rule. It presents `rows` as steps t, t + 1, … of T, and notes the loss at
    one step in `every`."""

    def train(
        X: FloatArray,
        y: IntArray,
        rows: IntArray,
        t: int,
        T: int,
        rate: float,
        book: Codebook,
        settings: Any,
        losses: FloatArray,
        every: int,
    ) -> None:
        for i in range(len(rows)):
            x, k = X[rows[i]], y[rows[i]]
            measure(x, book, settings)
            rule(x, k, book, rate * (T - t - i) / T, settings)
            if every == 1 or (t + i) % every == 0:
                losses[i] = loss(k, book, settings)

    return train


@compilable
def misclassified(k: int, book: Codebook, settings: Any) -> float:
    """The loss of the LVQ rules: 1 if the sample's nearest prototype was wrong."""
    return 0.0 if book.labels[nearest(book.D)] == k else 1.0


@dataclass(frozen=True, eq=False)
class Step:
    """One step of training, as it happened."""

    number: int  # t, from 0
    row: int  # the sample's row in X
    x: FloatArray
    label: Any
    rate: float  # α_t; OLVQ1 uses its prototypes' own rates instead
    D: FloatArray  # the squared distance from x to each prototype, before the step
    before: FloatArray  # the prototypes
    after: FloatArray
    omegas: FloatArray | None  # the learned matrices, after the step

    @property
    def moves(self) -> FloatArray:
        """An arrow for each prototype; most are zero."""
        return self.after - self.before

    @property
    def moved(self) -> IntArray:
        """The indices of the prototypes that moved."""
        return np.flatnonzero(self.moves.any(axis=1))

    @property
    def winners(self) -> IntArray:
        """The indices of the nearest prototype and of the second nearest."""
        return np.argsort(self.D, kind="stable")[:2]
