"""What outlasts a restart: the latest verdicts, and the written answers in the saved notebook."""

import hashlib
import json
import os
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from IPython.core.getipython import get_ipython

from .exercises import State, Verdict

WRITE_HERE = "*Double-click this cell, and write your answer in place of this line.*"
STUBS = {"", WRITE_HERE, "YOUR ANSWER HERE"}  # the last is nbgrader's


def _notebook() -> str:
    """Jupyter tells a kernel which file it serves. Other editors may not."""
    return Path(os.environ.get("JPY_SESSION_NAME", "")).name


def _record(exercise: str) -> Path | None:
    """It lies in IPython's own folder, beside the history, so the student's stays clean."""
    if not (profile := getattr(get_ipython(), "profile_dir", None)):
        return None
    key = hashlib.sha256(repr([Path.cwd(), _notebook(), exercise]).encode()).hexdigest()
    return Path(profile.location, "homework", key[:20])


def remember(exercise: str, verdict: Verdict) -> None:
    if record := _record(exercise):
        with suppress(OSError):
            record.parent.mkdir(exist_ok=True)
            record.write_text(json.dumps([verdict.state, verdict.share]))


def recall(exercise: str) -> Verdict | None:
    if record := _record(exercise):
        with suppress(OSError, ValueError):
            state, share = json.loads(record.read_text())
            return Verdict(State(state), share=share)
    return None


def is_written(exercise: str) -> bool | None:
    """Whether the saved notebook has an answer to it; None if that file cannot be told."""
    role, found = f"answer-{exercise.replace('.', '-')}", []
    for path in [Path(_notebook())] if Path(_notebook()).is_file() else Path().glob("*.ipynb"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            cells = json.loads(path.read_bytes())["cells"]
            roles = [cell["metadata"].get("nbgrader", {}).get("grade_id", role) for cell in cells]
            start = [cell.get("id") for cell in cells].index(role)
            own = takewhile(lambda i: roles[i] == role, range(start, len(cells)))  # noqa: B023
            texts = (cells[i] for i in own if i == start or cells[i]["cell_type"] != "code")
            found.append(any("".join(cell["source"]).strip() not in STUBS for cell in texts))
    return found[0] if len(set(found)) == 1 else None
