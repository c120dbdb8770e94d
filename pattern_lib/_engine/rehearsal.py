"""Each recipe is trained on three quarters of the table, and judged on the other quarter."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .calibration import FARTHEST, Evidence, joined
from .checks import FloatArray, IntArray
from .decider import Decider
from .starts import Start
from .table import FOLDS, SAMPLE, Table

Recipe = Mapping[str, Any]  # values for some of the estimator's parameters

_ENOUGH_HELD = 1900  # rows
_ENOUGH_WORK = 2**25  # multiplications in an epoch of every fold: about a second in all


@dataclass(frozen=True, eq=False)
class Verdict:
    """How a recipe did on held-out rows."""

    recipe: Recipe
    handicaps: FloatArray | None  # in the units of Evidence; None leaves the start's
    score: float
    optimism: float  # the accuracy on rows that it trained on, less the confidence that was right


@dataclass(frozen=True, eq=False)
class Rehearsal:
    table: Table
    start: Start
    epochs: int
    train: Callable[[Recipe, Decider, IntArray, int], Decider]

    def verdicts(self, recipes: list[Recipe], with_handicaps: bool) -> list[Verdict]:
        """The recipes, with handicaps and without, best first."""
        verdicts = [v for recipe in recipes for v in self._judge(recipe, with_handicaps)]
        return sorted(verdicts, key=lambda verdict: verdict.score)

    def handicapped(self, decider: Decider, verdict: Verdict) -> Decider:
        if verdict.handicaps is None:
            return decider
        origin, unit = self._evidence(decider, self._seen).yardstick()
        factors, offsets = verdict.handicaps.T
        old_factors, old_offsets = decider.handicaps.T
        offsets = factors * (old_offsets - origin) + offsets * unit
        factors = factors * old_factors
        return replace(decider, handicaps=np.column_stack([factors, offsets - offsets.min()]))

    def sharpness(self, decider: Decider, optimism: float) -> float:
        """β, such that the confidence on training rows is their accuracy less the optimism."""
        evidence = self._evidence(decider, self._seen)
        origin, unit = evidence.yardstick()
        evidence = evidence.in_units(origin, unit)
        return evidence.sharpness(evidence.accuracy() - optimism) / unit

    def _judge(self, recipe: Recipe, with_handicaps: bool) -> Iterator[Verdict]:
        # A large table is soon learned, and flatters little: a twentieth of the steps will do.
        epochs = min(self.epochs, 30) if self._is_small else math.ceil(self.epochs / 20)
        stride = 1 if self._is_small else max(20 // max(self.epochs, 1), 1)
        held_parts, seen_parts = [], []
        for start, rows, held_rows, seen_rows in self._folds:
            decider = self.train(recipe, start, rows[::stride], epochs)
            evidence = self._evidence(decider, seen_rows)
            yardstick = evidence.yardstick()
            seen_parts.append(evidence.in_units(*yardstick))
            held_parts.append(self._evidence(decider, held_rows).in_units(*yardstick))
        held, seen = joined(held_parts), joined(seen_parts)
        for handicaps in [None, held.best_handicaps()] if with_handicaps else [None]:
            new, old = (e if handicaps is None else e.handicapped(handicaps) for e in (held, seen))
            beta = new.sharpness(new.accuracy())
            score = new.brier(beta)[0]
            # Handicaps, and not training at all, must win by more than chance would give them.
            score += 0 if handicaps is None else handicaps.size - 2
            score += 0 if recipe["learning_rate"] else 2 + score / 5
            yield Verdict(recipe, handicaps, score, old.accuracy() - old.confidence(beta))

    def _evidence(self, decider: Decider, rows: IntArray) -> Evidence:
        table = self.table
        D = decider.scores(table.X[rows]).clip(max=FARTHEST)
        return Evidence(D, table.k[rows], table.weights(rows))

    @property
    def _is_small(self) -> bool:
        return len(self.table.k) <= SAMPLE

    @cached_property
    def _folds(self) -> list[tuple[Decider, IntArray, IntArray, IntArray]]:
        """For each: its start, and the rows that train, the held-out ones, and as many seen."""
        folds: list[tuple[Decider, IntArray, IntArray, IntArray]] = []
        whole, from_rows = self.start.decider, self.start.from_rows
        every_row, n_held = np.arange(len(self.table.k)), 0
        for number in range(FOLDS * (2 if len(every_row) < 500 else 1)):  # to even out the luck
            held, seen = self.table.fold(number), self.table.fold(number ^ 1)
            if not (len(held) and len(seen)):
                continue
            rows = np.delete(every_row, held)
            folds.append(
                (from_rows(rows) if from_rows and self._is_small else whole, rows, held, seen)
            )
            n_held += len(held)
            if n_held >= _ENOUGH_HELD or len(folds) * len(rows) * whole.size > _ENOUGH_WORK:
                break
        # If every class has one row, there is nothing to hold out.
        return folds or [(whole, every_row, every_row, every_row)]

    @cached_property
    def _seen(self) -> IntArray:
        return np.concatenate([seen for *_, seen in self._folds])
