"""What a reader may change in a figure. pattern_lib.widgets puts these on the screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._engine.checks import FloatArray, as_finite


@dataclass(frozen=True)
class _Input:
    """With ``only_if={"metric": ["Minkowski"]}``, a control is disabled under other metrics."""

    only_if: Mapping[str, Sequence[Any]] = field(
        default_factory=dict, kw_only=True, repr=False, compare=False
    )

    def applies(self, values: Mapping[str, Any]) -> bool:
        return all(values[name] in options for name, options in self.only_if.items())


@dataclass(frozen=True)
class Slider(_Input):
    """A number from `low` to `high`. With a whole `step` and `low`, the values are ints."""

    label: str
    low: float
    high: float
    value: float
    step: float = 0.01

    @property
    def whole(self) -> bool:
        return isinstance(self.step, int) and isinstance(self.low, int)

    @property
    def decimals(self) -> int:
        """As many as it takes to tell any two positions apart."""
        places = (Decimal(f"{x:.12g}").as_tuple().exponent for x in (self.step, self.low))
        return max(0, *(-int(place) for place in places))

    @property
    def ends(self) -> Sequence[float]:
        return self.low, self.high

    def checked(self, value: float) -> float:
        if not self.low <= value <= self.high:
            raise ValueError(f"{self.label} must be from {self.low} to {self.high}, not {value}")
        if self.whole and value != int(value):
            raise ValueError(f"{self.label} must be a whole number, not {value}")
        # A browser sends 0.30000000000000004 for 0.3, which would tip a comparison.
        return int(value) if self.whole else round(float(value), self.decimals + 9)

    def nearest(self, value: float) -> float:
        """The position of the slider that is nearest to where a handle was dragged."""
        steps = round((min(max(value, self.low), self.high) - self.low) / self.step)
        return min(self.low + steps * self.step, self.high)


class Player(Slider):
    """A slider of whole steps, with buttons that play through them."""


@dataclass(frozen=True)
class Menu(_Input):
    """One of a few options."""

    label: str
    options: Sequence[Any]
    value: Any

    @property
    def ends(self) -> Sequence[Any]:
        return self.options

    def checked(self, value: Any) -> Any:
        if value not in self.options:
            options = ", ".join(map(repr, self.options))
            raise ValueError(f"{self.label} must be one of {options}, not {value!r}")
        return value


class Ladder(Menu):
    """A slider over listed numbers: for logarithmic steps, and for ∞."""

    @property
    def ends(self) -> Sequence[float]:
        return self.options[0], self.options[-1]

    def nearest(self, value: float) -> float:
        value = min(max(value, min(self.options)), max(self.options))
        rung: float = min(self.options, key=lambda o: 0 if o == value else abs(o - value))
        return rung


@dataclass(frozen=True)
class Switch(_Input):
    """On or off."""

    label: str
    value: bool = False
    ends = (False, True)

    def checked(self, value: bool) -> bool:
        return bool(value)


@dataclass(frozen=True)
class Points:
    """One point (x₁, x₂), or a row for each of several. `draggable` puts handles on them."""

    value: ArrayLike
    ends = ()

    def checked(self, value: ArrayLike) -> FloatArray:
        points = as_finite(value, "points").copy()
        if points.shape != np.shape(self.value):
            raise ValueError(f"points must have shape {np.shape(self.value)}, not {points.shape}")
        return points


Control = Slider | Menu | Switch | Points


def log_steps(low: float, high: float) -> list[float]:
    """Round numbers from low to high, ten in each decade: 1, 1.25, 1.6, 2, 2.5, … for a Ladder."""
    decade = [1, 1.25, 1.6, 2, 2.5, 3, 4, 5, 6, 8]
    steps = (float(f"{digits}e{power}") for power in range(-12, 13) for digits in decade)
    return [step for step in steps if low <= step <= high]
