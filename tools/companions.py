"""Which of the files beside a sheet some of its text needs."""

import ast
import re
from fnmatch import fnmatch
from pathlib import Path

from nbformat import NotebookNode
from sheets import parsed


def visible(folder: Path, pattern: str = "**/*") -> list[Path]:
    """Without Jupyter's checkpoints, Python's caches, what macOS adds to an archive, or links."""
    found = (path.relative_to(folder) for path in sorted(folder.glob(pattern)))
    hidden = ".", "__MACOSX", "__pycache__"
    paths = (folder / p for p in found if not any(part.startswith(hidden) for part in p.parts))
    return [path for path in paths if not path.is_symlink()]


def needed_by(cells: list[NotebookNode], folder: Path) -> set[Path]:
    """The modules that the cells import, the files that they name, and what those modules need."""
    files = [path for path in visible(folder) if path.is_file() and path.suffix != ".ipynb"]
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    texts = [cell.source for cell in cells if cell.cell_type != "code"]
    needed: set[Path] = set()
    while code or texts:
        nodes = [node for source in code for node in ast.walk(parsed(source))]
        modules = {name.partition(".")[0] for node in nodes for name in _imported(node)}
        strings = [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
        strings += [_pattern(node) for node in nodes if isinstance(node, ast.JoinedStr)]
        found = {
            path
            for path in files
            if _is_module(path.relative_to(folder), modules)
            or _is_named(path.relative_to(folder), strings, texts)
        }
        code = [path.read_text("utf-8-sig") for path in found - needed if path.suffix == ".py"]
        texts = []
        needed |= found
    return needed


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return [node.module or ""] if isinstance(node, ast.ImportFrom) else []


def _pattern(text: ast.JoinedStr) -> str:
    return "".join(
        str(part.value) if isinstance(part, ast.Constant) else "*" for part in text.values
    )


def _is_module(path: Path, modules: set[str]) -> bool:
    return path.suffix == ".py" and path.parts[0].removesuffix(".py") in modules


def _is_named(path: Path, strings: list[str], texts: list[str]) -> bool:
    """By its own name anywhere; or in code, by its folder's or a pattern such as f"set_{i}.csv"."""
    name = re.compile(rf"(?<![\w.-]){re.escape(path.name)}(?![\w-])")
    folders = {folder.as_posix() for folder in path.parents[:-1]}
    in_folder = any(string.removeprefix("./").rstrip("/") in folders for string in strings)
    patterns = (s for s in strings if s.endswith(path.suffix or "/") and not s.startswith("*"))
    matched = any(fnmatch(path.as_posix(), pattern) for pattern in patterns)
    return in_folder or matched or any(map(name.search, [*strings, *texts]))
