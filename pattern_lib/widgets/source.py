"""Shows the library's real source in a notebook, so that no copy of it can go stale."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from IPython.display import display


def show_source(*functions: Callable[..., Any] | property) -> None:
    """Display the code of functions, methods or properties. numba's are shown as written."""
    written = [f.fget if isinstance(f, property) else f for f in functions]
    code = "\n\n".join(textwrap.dedent(inspect.getsource(f)) for f in written if f)
    display({"text/markdown": f"```python\n{code}```", "text/plain": code}, raw=True)
