"""Learning vector quantization as a scikit-learn classifier (notebook 06)."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._engine.checks import FloatArray, IntArray
from ._engine.prototype_classifier import PrototypeClassifier, check_choice, check_number
from .codebook import Codebook, make_codebook
from .lvq_rules import RULES, Settings, lvq1, lvq2, olvq1
from .training import Rule, Trainer


class LVQ(PrototypeClassifier):
    """Prototypes that learn by one of Kohonen's rules. docs/training.md has more.

    rule                   "lvq1", "olvq1", "lvq2", "lvq2.1", "lvq3", or a function like theirs;
                           "auto" is LVQ1, but starts again if that fails: with LVQ2, or faster
    prototypes_per_class   a class with fewer distinct samples gets one for each
    learning_rate          α₀, which falls linearly to 0; None is 0.03, or 0.3 for OLVQ1
    window, epsilon        w of LVQ2, LVQ2.1 and LVQ3; ε of LVQ3
    init                   "kmeans", or a pair (prototypes, labels), whose order is kept
    shuffle                False presents the rows in their order
    history                how many evenly spaced steps to keep in `history_`, or their numbers
    progress               whether a fit that passes two seconds shows a bar

    After `fit`: prototypes_, prototype_labels_, initial_prototypes_, history_, strays_, rule_.
    """

    def __init__(
        self,
        rule: str | Rule = "auto",
        *,
        prototypes_per_class: int = 3,
        learning_rate: float | None = None,
        window: float = 0.3,
        epsilon: float = 0.1,
        epochs: int = 30,
        init: str | tuple[ArrayLike, ArrayLike] = "kmeans",
        shuffle: bool = True,
        history: int | Collection[int] = 0,
        progress: bool = True,
        random_state: int | np.random.Generator | None = 0,
    ) -> None:
        self.rule = rule
        self.prototypes_per_class = prototypes_per_class
        self.learning_rate = learning_rate
        self.window = window
        self.epsilon = epsilon
        self.epochs = epochs
        self.init = init
        self.shuffle = shuffle
        self.history = history
        self.progress = progress
        self.random_state = random_state

    def _trainer(self, book: Codebook, scale: FloatArray, X: FloatArray | None = None) -> Trainer:
        if callable(self.rule):
            return self._trainer_for(self.rule, book)
        check_choice("rule", self.rule, ["auto", *RULES])
        return self._trainer_for(RULES.get(self.rule, lvq1), book)

    def _further_attempts(self, X: FloatArray, k: IntArray, labels: IntArray) -> Iterator[Trainer]:
        if self.rule != "auto":
            return
        start, worse = self.initial_prototypes_, False
        if not len(self.strays_):
            before, after = self._training_errors(X, k, labels)
            # On few rows, the usual rate cannot back a rare class's prototypes out of the crowd.
            if self.learning_rate is None and after > len(k) - np.bincount(k).max():
                yield self._trainer_for(lvq1, make_codebook(start, labels), brisk=True)
            else:
                worse = after > before
        # LVQ1 diverges where half the samples are misclassified; LVQ2 holds together there.
        if worse or len(self.strays_):
            yield self._trainer_for(lvq2, make_codebook(start, labels))

    def _trainer_for(self, rule: Rule, book: Codebook, brisk: bool = False) -> Trainer:
        rate = 0.3 if brisk or rule is olvq1 else 0.03
        if self.learning_rate is not None:
            rate = check_number("learning_rate", self.learning_rate, 0, 1)
        window = check_number("window", self.window, 0, 1)
        epsilon = check_number("epsilon", self.epsilon, 0, 1)
        rates = np.full(len(book.labels), rate)
        return Trainer(rule, book, rate, Settings(window, epsilon, rate, rates))

    def _keep(self, trainer: Trainer) -> None:
        super()._keep(trainer)
        self.rule_ = next((name for name in RULES if RULES[name] is trainer.rule), self.rule)
