"""One fit, from the start to the model that is kept; docs/training.md tells it in words.

The recipe that does best in a rehearsal is trained on all rows. It is kept unless it errs more than
its start or than a constant answer; then the next has its turn.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .checks import FloatArray, IntArray
from .decider import Decider
from .rehearsal import Recipe, Rehearsal, Verdict
from .starts import Start
from .table import Table
from .trainer import Trainer, orders

Ball = tuple[FloatArray, float]  # a centre and a squared radius


@dataclass(eq=False)
class Fit:
    """If `run` is interrupted, `recipe` and `trainer` are those of the latest real training."""

    table: Table
    start: Start
    new_trainer: Callable[[Recipe, Decider, Callable[[], Ball]], Trainer]
    recipes: list[Recipe]
    epochs: int
    seed: int | None  # None presents the rows in their order
    guarded: bool  # False trains as published, and keeps whatever comes of it
    progress: bool
    kept: Decider | None = None
    optimism: float = 0.0

    def __post_init__(self) -> None:
        self.rehearsal = Rehearsal(self.table, self.start, self.epochs, self._rehearse)
        self.recipe = self.recipes[0]
        self.trainer = self._trainer(self.recipe, self.start.decider)

    def run(self, rehearse: bool, **history: Any) -> None:
        """Train the recipes in the order of their verdicts, until one may be kept."""
        trainers: dict[int, Trainer] = {}
        verdicts = self._verdicts(rehearse)
        for verdict in verdicts:
            self.recipe, self.optimism = verdict.recipe, verdict.optimism
            if id(self.recipe) not in trainers:
                self.trainer = self._trainer(self.recipe, self.start.decider)
                self._train(self.trainer, np.arange(len(self.table.k)), self.epochs, **history)
            self.trainer = trainers.setdefault(id(self.recipe), self.trainer)
            if not self.guarded:
                return
            if len(self._outside(1.0)):
                continue
            limit = min(self.start.errors, self.table.errors(self.table.commonest))
            self.kept = self.rehearsal.handicapped(self.trainer.result(), verdict)
            if self._errors(self.kept) <= limit:
                return
            # Fitted to the training errors, it flatters as much as the recipe ever does.
            self.kept = _favouring_the_commonest(self.kept, self.table)
            self.optimism = max(v.optimism for v in verdicts if v.recipe is self.recipe)
            if self._errors(self.kept) <= limit:
                return
            self.kept = None

    def result(self) -> Decider:
        return self.kept or self.trainer.result()

    def strays(self) -> IntArray:
        """The prototypes that have left the data. Those a little outside count if they do harm."""
        far, drifted = self._outside(1.0), self._outside(0.25)
        harm = len(drifted) and not len(far) and self._errors(self.result()) > self.start.errors
        return drifted if harm else far

    def _verdicts(self, rehearse: bool) -> list[Verdict]:
        stay = {**self.recipes[0], "learning_rate": 0.0}  # keeps the start, which is always safe
        recipes = [*self.recipes, stay] if self.guarded else self.recipes
        if rehearse:
            return self.rehearsal.verdicts(recipes, with_handicaps=self.guarded)
        return [Verdict(recipe, None, 0.0, 0.0) for recipe in recipes]

    def _errors(self, decider: Decider) -> float:
        return self.table.errors(decider.classes(self.table.X))

    def _outside(self, diagonals: float) -> IntArray:
        """The prototypes farther from the data's box than so many of its diagonals, or NaN."""
        start, m = self.start.decider, self.trainer.book.prototypes
        corners = np.vstack([start.scaled(self.table.box), start.scaled_prototypes])
        low, high = corners.min(axis=0), corners.max(axis=0)
        gaps = np.hypot.reduce(np.abs(m - np.clip(m, low, high)), axis=1)
        return np.flatnonzero(~(gaps <= diagonals * np.hypot.reduce(high - low)))

    def _trainer(self, recipe: Recipe, start: Decider) -> Trainer:
        return self.new_trainer(recipe, start, lambda: self._ball)

    def _rehearse(self, recipe: Recipe, start: Decider, rows: IntArray, epochs: int) -> Decider:
        trainer = self._trainer(recipe, start)
        if trainer.rate:
            self._train(trainer, rows, epochs)
        return trainer.result()

    def _train(self, trainer: Trainer, rows: IntArray, epochs: int, **history: Any) -> None:
        X, k = self.table.X, self.table.k
        rng = None if self.seed is None else np.random.default_rng(self.seed)
        order = orders(rows, self.table.class_weights[k[rows]], epochs, rng)
        trainer.train(X, self._Z, k, order, (epochs, len(rows)), progress=self.progress, **history)

    @cached_property
    def _Z(self) -> FloatArray:
        return self.start.decider.scaled(self.table.X, self.start.decider.precision)

    @cached_property
    def _ball(self) -> Ball:
        """About the mean, holding the rows and the start with room to spare."""
        start, centre = self.start.decider, np.einsum("ij->j", self._Z, dtype=float) / len(self._Z)
        gaps = (part - centre for part in [start.scaled_prototypes, *start.in_parts(self._Z)])
        return centre, 1.2**2 * float(max(np.einsum("ij,ij->i", gap, gap).max() for gap in gaps))


def _favouring_the_commonest(decider: Decider, table: Table) -> Decider:
    """The decider with the commonest class's offset set to make the fewest training errors.

    A low enough offset gives that class every row, so the result is never worse than doing so.
    """
    c, leads, rivals = table.commonest, [], []
    for rows in decider.in_parts(table.X):
        scores = decider.scores(rows)
        own, scores[:, c] = scores[:, c].copy(), np.inf
        leads.append(scores.min(axis=1) - own)
        rivals.append(scores.argmin(axis=1))
    lead, rival = np.concatenate(leads), np.concatenate(rivals)
    order = np.argsort(-lead)  # c wins the rows in this order as its offset falls
    gains = ((table.k == c) * 1.0 - (table.k == rival)) * table.class_weights[table.k]
    lead, reach = lead[order], np.abs(lead).max() or 1.0
    following = np.append(lead[1:], lead[-1] - 0.01 * reach)
    best = np.where(lead - following > 1e-9 * np.abs(lead), gains[order].cumsum(), -np.inf).argmax()
    handicaps = decider.handicaps.copy()
    handicaps[c, 1] += (lead[best] + following[best]) / 2
    return replace(decider, handicaps=handicaps)
