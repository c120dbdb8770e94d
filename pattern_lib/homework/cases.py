"""Seeded inputs for an exercise, from the smallest up."""

import copy
from collections.abc import Callable
from itertools import count
from math import prod
from random import Random
from typing import Any

import numpy as np

from .._engine.checks import FloatArray, IntArray

Case = tuple[Any, ...]


class Dice(Random):
    """Random inputs that grow with `size`. They are exact in binary, so a tie is a true tie."""

    size = 1

    def count(self, least: int = 1) -> int:
        return self.randint(least, least + self.size)

    def whole(self, low: int, high: int, *shape: int) -> IntArray:
        return np.reshape([self.randint(low, high) for _ in range(prod(shape))], shape)

    def numbers(self, *shape: int) -> FloatArray:
        """Whole numbers of either sign, and quarters too at the larger sizes."""
        parts = 4 if self.size > 2 else 1
        return self.whole(-5 * parts, 5 * parts, *shape) / parts

    def number(self) -> float:
        return float(self.numbers())

    def labels(self, n: int, c: int) -> IntArray:
        """n class indices in any order, with each of the c classes among them."""
        return np.array(self.sample([*range(c), *self.choices(range(c), k=n - c)], n))


Draw = Callable[[Dice], Case | None]  # None rejects a throw that the question rules out


def drawn(draw: Draw, seed: str, number: int) -> list[Case]:
    dice = Dice(seed)
    cases: list[Case] = []
    for throws in count():
        if len(cases) == number:
            break
        if throws > 1000 * number:
            raise ValueError("`draw` returns None nearly every time")
        dice.size = 1 + 4 * len(cases) // number
        if case := draw(dice):
            cases.append(case)
    return cases


def inputs_of(case: Case) -> Case:
    """Fresh copies, so that no function can change a case. Lists become arrays."""
    return tuple(np.array(x) if isinstance(x, list) else copy.deepcopy(x) for x in case)
