"""Runs the training loop in batches, with a progress bar and a history."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from tqdm import tqdm

from .._speed.compiling import compiled, is_compilable
from .._speed.search import read_only
from ..codebook import Codebook, measure_euclidean
from ..training import Loss, Measure, Rule, Step, misclassified, training_loop
from .checks import FloatArray, IntArray
from .decider import Decider
from .interrupts import uninterrupted

QUIET_SECONDS = 2.0


@dataclass(eq=False)
class Trainer:
    """A rule at work on a codebook, which is in the scaled space of `start`."""

    start: Decider
    rule: Rule
    book: Codebook
    rate: float
    settings: Any
    measure: Measure = measure_euclidean
    loss: Loss = misclassified
    omegas: FloatArray | None = None
    tidy: Callable[[], None] = lambda: None  # called between batches
    every: int = 1
    n_steps: int = 0
    history: list[Step] = field(default_factory=list)
    loss_curve: list[float] = field(default_factory=list)

    def result(self) -> Decider:
        """The prototypes and matrices as they stand, in the data's units."""
        start = self.start
        m, omegas = self.book.prototypes.copy(), None if self.omegas is None else self.omegas.copy()
        if start.scales is not None:
            m = start.prototypes + (m - start.scaled_prototypes.astype(m.dtype)) * start.units
            omegas = None if omegas is None else omegas * start.scales
        return replace(start, prototypes=m, omegas=omegas)

    def train(
        self,
        X: FloatArray,
        Z: FloatArray,
        k: IntArray,
        orders: Iterator[IntArray],
        shape: tuple[int, int],
        recorded: Sequence[int] = (),
        labels: Any = None,
        progress: bool = False,
    ) -> None:
        """Present the rows Z, which are X scaled, in `orders`. `shape` is (epochs, steps)."""
        (epochs, n), sums = shape, np.zeros(shape[0])
        # Batches last a fraction of a second, because only between them can Ctrl-C be heard.
        size, T = int(np.clip(2**27 // self.start.size, 16, 2**14)), epochs * n
        if self.loss is misclassified:  # It costs a search, and 2000 an epoch give a fair mean.
            self.every = max(n // 2000, 1)
        with uninterrupted():  # compiling imports much; and the bar should not count the wait
            self._run(Z, k, k[:0], T)
        with tqdm(
            total=T,
            unit="step",
            unit_scale=True,
            leave=False,
            delay=QUIET_SECONDS,
            disable=not progress,
        ) as bar:
            for rows in (o[i : i + size] for o in orders for i in range(0, len(o), size)):
                first, losses = self.n_steps, []
                for t in recorded[slice(*np.searchsorted(recorded, [first, first + len(rows)]))]:
                    losses.append(self._run(Z, k, rows[self.n_steps - first : t - first], T))
                    row = int(rows[t - first])
                    losses.append(self.record(X[row], Z, k, row, T, labels[k[row]]))
                losses.append(self._run(Z, k, rows[self.n_steps - first :], T))
                cuts = np.arange(first // n * n, self.n_steps, n)
                sums[cuts // n] += np.add.reduceat(np.concatenate(losses), (cuts - first).clip(0))
                self.loss_curve += (
                    sums[len(self.loss_curve) : self.n_steps // n] * self.every / n
                ).tolist()
                self.tidy()
                bar.update(len(rows))

    def record(
        self, x: FloatArray, Z: FloatArray, k: IntArray, row: int, T: int, label: Any
    ) -> FloatArray:
        """Take one step, and keep all that is needed to draw it."""
        t, before = self.n_steps, self.result().prototypes
        loss, after = self._run(Z, k, np.array([row]), T), self.result()
        rate, D = self.rate * (T - t) / T, self.book.D.astype(float)
        step = Step(t, row, x.copy(), label, rate, D, before, after.prototypes, after.omegas)
        self.history.append(step)
        return loss

    def _run(self, Z: FloatArray, k: IntArray, rows: IntArray, T: int) -> FloatArray:
        losses, loop = np.zeros(len(rows)), _loop(self.measure, self.rule, self.loss)
        with np.errstate(over="ignore"):  # for a rule that runs as Python
            loop(
                read_only(Z),
                k,
                rows,
                self.n_steps,
                T,
                self.rate,
                self.book,
                self.settings,
                losses,
                self.every,
            )
        self.n_steps += len(rows)
        return losses


def orders(
    rows: IntArray, weights: FloatArray, epochs: int, rng: np.random.Generator | None
) -> Iterator[IntArray]:
    """The rows of each epoch, or of several short ones together; shuffled if there is a rng.

    A row is presented as often as its weight says, where the mean weight means once an epoch.
    """
    together = max(2**14 // len(rows), 1)
    for first in range(0, epochs, together):
        order = np.tile(rows, (min(together, epochs - first), 1))
        if np.ptp(weights) > 0:
            # Evenly spaced marks along the summed weights, which the golden ratio shifts each epoch
            shifts = (np.arange(first + 1, first + 1 + len(order)) * 0.6180339887 % 1)[:, None]
            marks = (np.arange(len(rows)) + shifts) * weights.mean()
            order = rows[np.searchsorted(weights.cumsum()[:-1], marks)]
        yield (order if rng is None else rng.permuted(order, axis=1, out=order)).ravel()


@cache
def _loop(measure: Measure, rule: Rule, loss: Loss) -> Callable[..., None]:
    """The loop with the rule built in: a rule passed as an argument would never be cached."""
    train = training_loop(measure, rule, loss)
    return compiled(train, measure, rule, loss) if is_compilable(rule) else train
