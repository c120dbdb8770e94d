"""A Sphinx extension that writes the reference: a page of MyST Markdown for each public module.

Sphinx's autodoc would read the docstrings as reStructuredText. They are plain text, written for
help(), in which two aligned columns explain arguments or options.
"""

import inspect
import re
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

from sphinx.application import Sphinx

MODULES = (
    "pattern_lib",
    "pattern_lib.comparison",
    "pattern_lib.datasets",
    "pattern_lib.figures",
    "pattern_lib.figures.draw",
    "pattern_lib.homework",
    "pattern_lib.lvq_rules",
    "pattern_lib.validation",
    "pattern_lib.widgets",
    "pattern_lib.widgets.upload",
)
TWO_COLUMNS = re.compile(r"^(\S.*?) {2,}(?=\S)", re.MULTILINE)


def setup(app: Sphinx) -> None:
    folder = app.srcdir / "reference"
    folder.mkdir()
    for name in MODULES:
        (folder / f"{name}.md").write_text(_page(import_module(name)), encoding="utf-8")


def _page(module: ModuleType) -> str:
    parts = [f"# {module.__name__}", f"```{{py:module}} {module.__name__}\n```", _prose(module)]
    for name in sorted(_public_names(module), key=str.lower):
        if not inspect.ismodule(value := getattr(module, name)):
            parts.append(_entry(name, value))
    return "\n\n".join(parts)


def _public_names(module: ModuleType) -> list[str]:
    own = [n for n, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__]
    return getattr(module, "__all__", [name for name in own if not name.startswith("_")])


def _entry(name: str, value: Any) -> str:
    if inspect.isclass(value):
        body = "\n\n".join([_prose(value), *_members(value)])
        return _directive("class", name + _signature(value), body, fence="`````")
    if callable(value):
        return _directive("function", name + _signature(value), _prose(value))
    if isinstance(value, int | str):
        return _directive("data", name, f":value: {value!r}")
    return _directive("data", name, f":type: {type(value).__name__}")


def _members(cls: type) -> list[str]:
    """Methods and properties, with those inherited from this package but not from others."""
    entries = {}
    for base in reversed(cls.__mro__):
        for name, member in vars(base).items():
            if not base.__module__.startswith("pattern_lib") or re.match("_(?!_call__)", name):
                continue
            if isinstance(member, property | cached_property):
                entries[name] = _directive("property", name, _prose(member))
            elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
                method = getattr(cls, name)
                entries[name] = _directive("method", name + _signature(method), _prose(method))
    return list(entries.values())


def _directive(kind: str, head: str, body: str, fence: str = "````") -> str:
    return f"{fence}{{py:{kind}}} {head}\n{body}\n{fence}"


def _signature(function: Any) -> str:
    """Names and defaults. The annotations of arrays are too long to help a reader."""
    if inspect.isclass(function) and issubclass(function, Warning):
        return ""
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return re.sub(r"<function (\S+) at \w+>", r"\1", str(inspect.Signature(bare)))


def _prose(documented: object) -> str:
    paragraphs = (inspect.getdoc(documented) or "").split("\n\n")
    return "\n\n".join(map(_paragraph, paragraphs))


def _paragraph(text: str) -> str:
    if text.startswith((" ", ">>>")):
        return f"```python\n{inspect.cleandoc(text)}\n```"
    if not TWO_COLUMNS.match(text):
        return _escaped(text)
    cells = TWO_COLUMNS.split(text)[1:]
    rows = zip(cells[::2], cells[1::2], strict=True)
    return "\n\n".join(f"`{term}`\n: {_escaped(meaning)}" for term, meaning in rows)


def _escaped(text: str) -> str:
    """One line in which only backticks are markup: d_k, $ and * stand for themselves."""
    code_or_markup = r"(`+).*?\1|[][*_<$\\]"
    return re.sub(code_or_markup, lambda m: m[0] if m[1] else "\\" + m[0], " ".join(text.split()))
