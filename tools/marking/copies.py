"""Notes for the lecturer on work that looks copied. They cost the student nothing."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from sheets import SOLUTION, parsed

from .scores import Mark, Result

# Honest students often agree on a short answer. Lengths are in words and signs.
LONG_FOR_THE_SOLUTION, LONG_FOR_A_FRIEND = 45, 70
MOST_NAMED = 5


def _plain(source: str, is_code: bool) -> tuple[str, ...]:
    """Its words and signs, without comments, layout or the solution's markers."""
    text = ast.unparse(parsed(source)) if is_code else re.sub(r"<!--.*?-->", "", source)
    return tuple(re.findall(r"[\w.]+|[^\w\s]", text))


def _answer(mark: Mark) -> tuple[str, ...]:
    return tuple(word for cell in mark.work for word in _plain(cell.source, cell.is_code))


def note_copies(results: Sequence[Result]) -> None:
    alike: dict[int, list[tuple[Result, str]]] = defaultdict(list)
    for result in results:
        public = []
        for mark in result.marks:
            answer, model = _answer(mark), mark.question.answer
            solution = _plain(model.source, model.cell_type == "code")
            long = len(solution) >= LONG_FOR_THE_SOLUTION and " ".join(solution) in " ".join(answer)
            if long or any(f"BEGIN {SOLUTION}" in cell.source for cell in mark.work):
                public.append(mark.question.name)
            elif len(answer) >= LONG_FOR_A_FRIEND:
                alike[hash((result.sheet, answer))].append((result, mark.question.name))
        if public:
            result.notes.append(f"as in the solutions, word for word: {', '.join(public)}")

    shared: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for group in alike.values():
        for result, exercise in group:
            if others := _listed(r.student for r, _ in group if r.student != result.student):
                shared[id(result)][others].append(exercise)
    for result in results:
        for others, exercises in shared[id(result)].items():
            result.notes.append(f"identical to the answers of {others}: {', '.join(exercises)}")


def _listed(students: Iterable[str]) -> str:
    names = sorted(set(students))
    rest = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + f" and {rest} more" * (rest > 0)
