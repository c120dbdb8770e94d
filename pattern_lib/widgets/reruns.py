"""Frees what a cell made when the cell is run again. ipywidgets would keep it all for ever."""

import gc
from collections.abc import Callable, Iterator

import ipywidgets
from IPython.core.getipython import get_ipython

# For each cell: the request that last ran it, and how to close what that run made.
_runs: dict[str, tuple[str, list[Callable[[], None]]]] = {}


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` when a later run of the running cell makes an explorer in its turn."""
    request = getattr(get_ipython(), "parent_header", {})
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
    if cell is None:
        return
    run, closers = _runs.get(cell, ("", []))
    if run != request["header"]["msg_id"]:
        for close_earlier in closers:
            close_earlier()
        if closers:
            gc.collect()  # figures are full of cycles, and would pile up for dozens of reruns
        closers = []
    _runs[cell] = request["header"]["msg_id"], [*closers, close]


def family(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    """A widget and all that it owns. ipywidgets keeps each alive until it is closed by name."""
    owned = [getattr(widget, name, None) for name in ("layout", "style")]
    for member in [*owned, *getattr(widget, "children", ())]:
        if member is not None:
            yield from family(member)
    yield widget
