"""Every figure of the book, for tools/build.py, the tests and the benchmarks."""

import pkgutil
from importlib import import_module
from pathlib import Path

from .scenes import Scene


def gallery() -> dict[str, Scene]:
    """Each scene that a module of pattern_lib.figures defines, by name."""
    modules = pkgutil.iter_modules([str(Path(__file__).parents[1])])
    return {
        name: value
        for module in modules
        for name, value in vars(import_module(f"..{module.name}", __package__)).items()
        if isinstance(value, Scene)
    }
