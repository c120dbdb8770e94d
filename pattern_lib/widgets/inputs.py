"""The ipywidgets behind a scene's controls."""

from collections.abc import Iterator
from typing import Any

import ipywidgets

from ..figures._engine.controls import Control, Ladder, Menu, Player, Points, Slider, Switch
from ..figures.style import number

PLAYER_INTERVAL_MS = 250


def input_for(control: Control, value: Any) -> ipywidgets.Widget | None:
    """The widget that holds a control's value. Points have none: they are moved on the figure."""
    if isinstance(control, Points):
        return None
    common = {"value": value, "description": control.label, "tooltip": control.label}
    match control:
        case Slider():
            kind = ipywidgets.IntSlider if control.whole else ipywidgets.FloatSlider
            scale = {"min": control.low, "max": control.high, "step": control.step}
            return kind(**common, **scale, readout_format=f".{control.decimals}f")
        case Ladder():
            options = [(number(option), option) for option in control.options]
            return ipywidgets.SelectionSlider(**common, options=options)
        case Menu():
            options = [(str(option), option) for option in control.options]
            return ipywidgets.Dropdown(**common, options=options)
        case Switch():
            return ipywidgets.Checkbox(**common, indent=False)


def with_buttons(control: Control, widget: ipywidgets.Widget) -> ipywidgets.Widget:
    """A Player's slider with its play buttons; any other widget as it is."""
    if not isinstance(control, Player):
        return widget
    play = ipywidgets.Play(
        widget.value,
        min=control.low,
        max=control.high,
        step=control.step,
        interval=PLAYER_INTERVAL_MS,
        show_repeat=False,
    )
    box = ipywidgets.HBox([widget, play]).add_class("pl-player")
    # Linked in the browser: through the kernel, a late echo would pull the player back.
    box.link = ipywidgets.jslink((widget, "value"), (play, "value"))
    return box


def family(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    """A widget and all that it owns. ipywidgets keeps each alive until it is closed by name."""
    owned = [getattr(widget, name, None) for name in ("link", "layout", "style")]
    for member in [*owned, *getattr(widget, "children", ())]:
        if member is not None:
            yield from family(member)
    yield widget
