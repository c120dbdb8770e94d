"""Finds links to files that are not there."""

import re

import nbformat


def dead_links(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        cells = nbformat.reads(text, as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    targets = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+|[\w./-]+/)(?:#[^)]*)?\)", text)
    return [target for target in targets if not (path.parent / target).exists()]
