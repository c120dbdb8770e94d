"""A scene's controls as the browser knows them: each is a row of positions, counted from 0."""

import math
from typing import Any

from ..figures._engine.controls import Ladder, Menu, Player, Slider, Switch
from ..figures.style import number

Input = Slider | Menu | Switch


def describe(name: str, control: Input) -> dict[str, Any]:
    """What controls.js needs to make the control."""
    common = {"name": name, "label": control.label}
    match control:
        case Slider():
            last = math.ceil(round((control.high - control.low) / control.step, 6))
            kind = "player" if isinstance(control, Player) else "slider"
            return common | {"kind": kind, "last": last}
        case Ladder():
            return common | {"kind": "slider", "last": len(control.options) - 1}
        case Menu():
            return common | {"kind": "menu", "options": list(map(str, control.options))}
        case Switch():
            return common | {"kind": "switch"}


def setting(control: Input, value: Any) -> dict[str, Any]:
    """Where the control stands at this value, and what is written beside it."""
    match control:
        case Slider():
            on_a_step = round(value, control.decimals) == value
            text = number(value, control.decimals if on_a_step else None)
            return {"position": round((value - control.low) / control.step), "text": text}
        case Menu():
            text = number(value) if isinstance(control, Ladder) else ""
            return {"position": list(control.options).index(value), "text": text}
        case Switch():
            return {"position": int(value)}


def value_at(control: Input, position: int) -> Any:
    match control:
        case Slider():
            return min(control.low + position * control.step, control.high)
        case Menu():
            return list(control.options)[position]
        case Switch():
            return bool(position)


def value_typed(control: Slider | Ladder, text: str, otherwise: float) -> float:
    """The control's nearest value to what was typed beside it, if that is a number."""
    try:
        typed = float(text.replace("−", "-").replace("∞", "inf"))
    except ValueError:
        return otherwise
    return otherwise if math.isnan(typed) else control.nearest(typed)
