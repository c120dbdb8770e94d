"""Learning vector quantization as a scikit-learn classifier (notebook 06)."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._engine.checks import check_choice, check_number
from ._engine.decider import Decider
from ._engine.fitting import Ball, Fit
from ._engine.prototype_classifier import PrototypeClassifier
from ._engine.rehearsal import Recipe
from ._engine.trainer import Trainer
from .lvq_rules import RULES, Settings
from .training import Rule

_AUTO = {"lvq1": 0.03, "lvq2": 0.1, "lvq3": 0.03}  # the rules that are rehearsed, and their rates


class LVQ(PrototypeClassifier):
    """Prototypes that learn by one of Kohonen's rules. docs/training.md has more.

    rule                   "lvq1", "olvq1", "lvq2", "lvq2.1", "lvq3", or a function like theirs;
                           "auto" takes the best of three in a rehearsal
    metric                 "euclidean" trains as published; "clipped" tames wild cells, and "scaled"
                           units too; "auto" chooses between those two unless a rule is named
    prototypes_per_class   a number, or a dict with one for each label
    learning_rate          α₀, which falls linearly to 0; None is 0.03, or 0.3 for OLVQ1
    window, epsilon        w of LVQ2, LVQ2.1 and LVQ3; ε of LVQ3
    init                   "kmeans", or a pair (prototypes, labels), whose order is kept
    shuffle                False presents the rows in their order
    class_weight           "balanced", or a dict: how much an error on each class counts
    warm_start             whether `fit` goes on from the fitted model
    rehearse               False saves the rehearsal's time, and does without `predict_proba`
    history                how many evenly spaced steps to keep in `history_`, or their numbers
    progress               whether a fit that passes two seconds shows a bar

    After `fit`: prototypes_, prototype_labels_, initial_prototypes_, chosen_, rule_, loss_curve_,
    history_, strays_; and bounds_, scales_ and handicaps_, which say how distance is measured.
    """

    def __init__(
        self,
        rule: str | Rule = "auto",
        *,
        metric: str = "auto",
        prototypes_per_class: int | Mapping[Any, int] = 3,
        learning_rate: float | None = None,
        window: float = 0.3,
        epsilon: float = 0.1,
        epochs: int = 30,
        init: str | tuple[ArrayLike, ArrayLike] = "kmeans",
        shuffle: bool = True,
        class_weight: str | Mapping[Any, float] | None = None,
        warm_start: bool = False,
        rehearse: bool = True,
        history: int | Collection[int] = 0,
        progress: bool = True,
        random_state: int | np.random.Generator | None = 0,
    ) -> None:
        self.rule = rule
        self.metric = metric
        self.prototypes_per_class = prototypes_per_class
        self.learning_rate = learning_rate
        self.window = window
        self.epsilon = epsilon
        self.epochs = epochs
        self.init = init
        self.shuffle = shuffle
        self.class_weight = class_weight
        self.warm_start = warm_start
        self.rehearse = rehearse
        self.history = history
        self.progress = progress
        self.random_state = random_state

    def _metrics(self) -> list[str]:
        check_choice("metric", self.metric, ["auto", "euclidean", "clipped", "scaled"])
        if self.metric != "auto":
            return [self.metric]
        return ["scaled", "clipped"] if self.rule == "auto" else ["euclidean"]

    def _recipes(self) -> list[Recipe]:
        if not callable(self.rule):
            check_choice("rule", self.rule, ["auto", *RULES])
        rates = _AUTO if self.rule == "auto" else {self.rule: 0.3 if self.rule == "olvq1" else 0.03}
        if self.learning_rate is not None:
            rates = dict.fromkeys(rates, check_number("learning_rate", self.learning_rate, 0, 1))
        return [{"rule": rule, "learning_rate": rate} for rule, rate in rates.items()]

    def _trainer(self, recipe: Recipe, start: Decider, ball: Callable[[], Ball]) -> Trainer:
        rule, rate = recipe["rule"], recipe["learning_rate"]
        window = check_number("window", self.window, 0, 1)
        epsilon = check_number("epsilon", self.epsilon, 0, 1)
        settings = Settings(window, epsilon, rate, np.full(len(start.labels), rate))
        return Trainer(start, RULES.get(rule) or rule, start.codebook(), rate, settings)

    def _rehearses(self) -> bool:
        # A reader's rule may count or print its steps, so it takes only the real ones.
        return self.rehearse and not callable(self.rule)

    def _keep(self, fit: Fit) -> None:
        super()._keep(fit)
        self.rule_ = self.chosen_["rule"]
