"""A scene is the one piece of code behind a figure: still, explorer and file alike."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from matplotlib.figure import Figure

from .controls import Control
from .stage import Stage, Update
from .stills import Still


@dataclass(frozen=True)
class Scene:
    """A figure with controls. Call it for a still picture, or pass it to `explore`."""

    setup: Callable[[Figure], Update]
    controls: Mapping[str, Control]
    height: float

    @property
    def alt(self) -> str:
        """The picture in words, for readers who cannot see it: the set-up's docstring."""
        return " ".join((inspect.getdoc(self.setup) or self.setup.__name__).split())

    def checked(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """A value for every control: the one given, or else the one it starts at."""
        if unknown := values.keys() - self.controls.keys():
            known = ", ".join(self.controls) or "none"
            raise TypeError(f"this figure has no control {min(unknown)!r}; it has {known}")
        return {
            name: control.checked(values.get(name, control.value))
            for name, control in self.controls.items()
        }

    def stage(self) -> Stage:
        """A new figure, set up and ready for its first frame."""
        return Stage(self.setup, self.height)

    def __call__(self, **values: Any) -> Still:
        stage = self.stage()
        return Still(stage, self.alt, stage.show(self.checked(values)))


def scene(
    height: float = 4.0, **controls: Control
) -> Callable[[Callable[[Figure], Update]], Scene]:
    """Make a Scene of a function that sets a figure up, `height` inches high.

    The function draws what never changes and returns ``update``, which takes one argument for
    each control, draws the rest, and may return a sentence about what it drew. Whatever
    ``update`` draws is wiped before its next call. Anything with a ``label=`` joins the legend.
    """
    if not isinstance(height, Real):
        raise TypeError("scene takes a height and named controls: @scene(height=3, a=Slider(…))")
    for name, control in controls.items():
        if not isinstance(control, Control):
            raise TypeError(
                f"{name} must be a control, not a {type(control).__name__}: a Slider, Ladder, "
                f'Player, Switch or Points, or for a choice Menu("{name}", options, value)'
            )
        if unknown := getattr(control, "only_if", {}).keys() - controls.keys():
            raise TypeError(f"the only_if of {name} names {min(unknown)!r}, which is no control")
    return lambda setup: Scene(setup, controls, height)
