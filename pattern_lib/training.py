"""The one training loop: present the samples one at a time, while the rate falls to 0."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._engine.checks import FloatArray, IntArray
from ._speed.compiling import compiled, is_compilable, source_digest
from .codebook import Codebook, measure_euclidean

Rule = Callable[[FloatArray, int, Codebook, float, Any], None]
Measure = Callable[[FloatArray, Codebook, Any], None]
Loop = Callable[[FloatArray, IntArray, IntArray, int, int, float, Codebook, Any], None]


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


@dataclass(frozen=True)
class Trainer:
    """A rule at work on a codebook."""

    rule: Rule
    book: Codebook
    rate: float
    settings: Any
    measure: Measure = measure_euclidean
    omegas: FloatArray | None = None
    tidy: Callable[[], None] = lambda: None  # called between batches

    def run(self, X: FloatArray, y: IntArray, rows: IntArray, t: int, T: int) -> None:
        """Present the given rows as steps t, t + 1, … of T."""
        loop = _compiled_loop if is_compilable(self.rule) else _loop
        loop(self.rule, self.measure)(X, y, rows, t, T, self.rate, self.book, self.settings)

    def record(self, X: FloatArray, y: IntArray, row: int, t: int, T: int, label: Any) -> Step:
        """Take one step, and keep all that is needed to draw it."""
        book, before = self.book, self.book.prototypes.copy()
        self.run(X, y, np.array([row]), t, T)
        omegas = None if self.omegas is None else self.omegas.copy()
        rate, after = self.rate * (T - t) / T, book.prototypes.copy()
        return Step(t, row, X[row].copy(), label, rate, book.D.copy(), before, after, omegas)

    @property
    def batch_size(self) -> int:
        """Steps for a fraction of a second: only between batches can Ctrl-C be heard."""
        work = self.book.prototypes.size + (0 if self.omegas is None else self.omegas.size)
        return int(np.clip(2**27 // work, 16, 2**14))


def batches(n: int, epochs: int, size: int, rng: np.random.Generator | None) -> Iterator[IntArray]:
    """The rows in their order of presentation, shuffled afresh for each epoch if there is a rng."""
    together = max(size // n, 1)
    for epoch in range(0, epochs, together):
        orders = np.tile(np.arange(n), (min(together, epochs - epoch), 1))
        if rng is not None:
            _shuffle(orders, rng.integers(2**32, size=orders.shape, dtype=np.uint32))
        for start in range(0, orders.size, size):
            yield orders.ravel()[start : start + size]


@compiled
def _shuffle(orders: IntArray, draws: NDArray[np.uint32]) -> None:
    """Fisher and Yates's shuffle of each row. NumPy's own takes a fifth of a small step's time."""
    for epoch in range(len(orders)):
        order = orders[epoch]
        for i in range(len(order)):
            j = draws[epoch, i] * (i + 1) >> 32
            order[i], order[j] = order[j], order[i]


def _loop(rule: Rule, measure: Measure, version: str = "") -> Loop:
    def train(
        X: FloatArray,
        y: IntArray,
        rows: IntArray,
        t: int,
        T: int,
        rate: float,
        book: Codebook,
        settings: Any,
    ) -> None:
        version  # noqa: B018  # numba's cache is keyed by what a function takes from around it
        for i in range(len(rows)):
            x, k = X[rows[i]], y[rows[i]]
            measure(x, book, settings)
            rule(x, k, book, rate * (T - t - i) / T, settings)

    return train


@cache
def _compiled_loop(rule: Rule, measure: Measure) -> Loop:
    """The loop with the rule built in: a rule passed as an argument would never be cached."""
    train = _loop(rule, measure, source_digest())
    train.__qualname__ = f"train_{rule.__name__}"  # cached functions are told apart by name
    return compiled(train)
