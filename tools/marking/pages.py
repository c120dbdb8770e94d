"""A page of feedback: one file that holds one student's work, and none of the lecturer's notes."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from urllib.parse import quote

from .scores import Mark, Result
from .submissions import Cell, read_json
from .typesetting import typeset

START = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Feedback for '
HEAD = """
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark }
body { font: 1rem/1.5 sans-serif; max-width: 46em; margin: 1.5em auto; padding: 0 1em }
h1, h2, p, li, pre { overflow-wrap: anywhere }
h3 { margin-top: 2em; display: flex; justify-content: space-between; gap: 1em }
h3 span { white-space: nowrap }
pre { white-space: pre-wrap; font-size: 0.875rem }
img { max-width: 100% }
td, th { padding: 0 0.5em }
summary { cursor: pointer }
math[display=block] { overflow-x: auto; padding: 0.4em 0 }
.work { background: #8882; padding: 0.7em; margin: 0.7em 0; overflow-x: auto }
.work > :first-child, .said > :first-child { margin-top: 0 }
.work > :last-child, .said > :last-child { margin-bottom: 0 }
.said { border-left: 4px solid #888; padding: 0.2em 0.7em; margin: 0.7em 0 }
.right { border-color: #009e73 }
.wrong { border-color: #d55e00 }
</style>"""  # noqa: E501
LONGEST_CELL = 20_000


def is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return b"<title>Feedback for " in file.read(1000)


def page(results: Sequence[Result]) -> str:
    student = escape(results[0].student)
    parts = [f"{START}{student}</title>{HEAD}<h1>Feedback for {student}</h1>"]
    return "\n".join([*parts, *map(_sheet, results)])


def _sheet(result: Result) -> str:
    summary = f"Not marked: {result.trouble}."
    if result.score is not None:
        summary = f"{result.score:g} of {result.max_score:g} points."
    if waiting := sum(question.points for question in result.waiting):
        summary += f" Your instructor has {waiting:g} points still to mark."
    parts = [
        f"<h2>{escape(result.file)}</h2><p><b>{escape(summary)}</b></p>",
        _said(result.by_hand),
    ]
    pictures = _pictures(result.path) if result.path and result.marks else {}
    parts += [_exercise(mark, pictures) for mark in result.marks]
    if result.other_work:
        parts += ["<h3>Your other cells</h3>", *(_work(cell, {}) for cell in result.other_work)]
    return "\n".join(parts)


def _exercise(mark: Mark, pictures: Mapping[str, str]) -> str:
    title, _, question = mark.asked.partition("\n")
    points = "?" if mark.points is None else f"{mark.points:g}"
    parts = [
        f"<h3>{escape(title.lstrip('# '))} <span>{points} / {mark.question.points:g}</span></h3>",
        f"<details><summary>The question</summary>{typeset(question, {})}</details>",
        *(_work(cell, pictures) for cell in mark.work),
    ]
    if mark.comment:
        look = (
            "right"
            if mark.comment.startswith(("Correct", "✓")) or mark.points == mark.question.points > 0
            else "wrong"
        )
        parts.append(f'<pre class="said {look}">{escape(mark.comment)}</pre>')
    return "\n".join([*parts, _said(mark.by_hand)])


def _work(cell: Cell, pictures: Mapping[str, str]) -> str:
    text = cell.source[:LONGEST_CELL] + " …" * (len(cell.source) > LONGEST_CELL)
    if cell.is_code:
        return f'<pre class="work">{escape(text)}</pre>'
    return f'<div class="work">{typeset(text, pictures)}</div>'


def _said(comment: str) -> str:
    return f'<div class="said">{typeset(f"**Your instructor:** {comment}", {})}</div>' * bool(
        comment.strip()
    )


def _pictures(notebook: Path) -> dict[str, str]:
    """Those pasted into Markdown cells, such as a photograph of a proof."""
    pictures = {}
    with suppress(AttributeError, TypeError):
        for cell in read_json(notebook)["cells"]:
            for name, forms in cell.get("attachments", {}).items():
                for kind, data in forms.items():
                    if re.fullmatch("image/(png|jpeg|gif|webp)", kind):
                        pictures[f"attachment:{quote(name)}"] = (
                            f"data:{kind};base64,{''.join(data)}"
                        )
    return pictures
