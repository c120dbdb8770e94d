"""Turns a run into points, and into comments that say nothing of the hidden tests."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sheets import Question, names_defined

from .running import CRASHED, OUT_OF_TIME, Reply, Session
from .submissions import Cell, Step, Submission, test_of

BLANK, RIGHT = "Not attempted.", "Correct."
LATER = (
    "It is right only once later cells have run. Keep what an answer needs in or above its cell."
)
BORROWED = "The checker's own answer did the work."
STOPPED = {OUT_OF_TIME: "ran out of time", CRASHED: "ended Python"}
INTERNALS = re.compile(
    r"\bhomework\s*(\.|import\b.*\b(sheets|register|tutor|exercises|functions)\b)"
)
Run = list[tuple[Step, Reply]]


@dataclass
class Mark:
    question: Question
    asked: str  # as this student was asked it
    work: Sequence[Cell]
    points: float | None  # None while it waits to be marked by hand
    comment: str
    by_hand: str = ""  # the lecturer's comment


@dataclass
class Result:
    """One row of the table of grades, and one page. The notes are for the lecturer alone."""

    student: str
    file: str = ""
    sheet: str = ""
    path: Path | None = None
    marks: list[Mark] = field(default_factory=list)
    other_work: Sequence[Cell] = ()
    trouble: str = ""
    notes: list[str] = field(default_factory=list)
    by_hand: str = ""

    @property
    def score(self) -> float | None:
        return None if self.trouble else round(sum(mark.points or 0 for mark in self.marks), 2)

    @property
    def max_score(self) -> float | None:
        return sum(mark.question.points for mark in self.marks) if self.marks else None

    @property
    def waiting(self) -> list[Question]:
        return [mark.question for mark in self.marks if mark.points is None]

    @property
    def status(self) -> str:
        return "; ".join([f"not marked: {self.trouble}" if self.trouble else "marked", *self.notes])


def score(submission: Submission, session: Session, result: Result) -> None:
    ran = [(step, session.run(step)) for step in submission.steps()]
    for question in submission.sheet.questions:
        asked = submission.sheet.handed_out[question.cells[0].id].source
        mark = Mark(question, asked, submission.work.get(question.name, []), 0, BLANK)
        if question.test:
            blank = submission.left_blank(question)
            share, mark.comment = _tested(question, ran, session, blank, result.notes)
            mark.points = round(share * question.points, 2)
        elif not submission.left_blank(question):
            mark.points, mark.comment = None, ""
        result.marks.append(mark)
    result.other_work = submission.work.get("", [])
    result.notes += dict.fromkeys(_notes(ran))
    if reworded := ", ".join(submission.reworded()):
        result.notes.append(f"the question is not as it was set: {reworded}")


def _tested(
    question: Question, ran: Run, session: Session, blank: bool, notes: list[str]
) -> tuple[float, str]:
    """The share of the points, and a comment. What is right at the end of the notebook counts."""
    name, [step] = question.name, test_of(question)
    place = [step for step, _ in ran].index(step)
    own = [(s, reply) for s, reply in ran if s.kind == "own" and s.question == name]
    test, answer = ran[place][1], names_defined(question.answer.source)
    for other in session.sheet.questions:  # a sheet may ask for the same name again
        answer -= names_defined(other.answer.source) if other is not question else set()
    later = [s.source for s, _ in ran[place:] if s.kind == "own" and answer]
    redefined = any(answer & names_defined(source) for source in later)
    borrowed = any(name in reply.borrowed for _, reply in ran) or any(r.borrowed for _, r in own)
    if borrowed and "def " not in question.answer.source:  # a function's own test sees its calls
        return 0, BORROWED

    if redefined or (later and test.share < 1 and not blank and test.error not in STOPPED):
        again = session.run(step, explain=False)
        too_early = [s for s, reply in own if reply.error == "NameError"]
        if too_early and again.share < 1:
            *_, again = (session.run(s, explain=False) for s in [*too_early, step])
        if again.share > test.share:
            notes.append(f"exercise {name} is right only after later cells")
            return again.share, LATER if again.share == 1 else f"Partly right. {LATER}"
        if again.share < test.share:
            notes.append(f"exercise {name} was right at its check, and a later cell spoils it")
    if test.share == 1:
        return 1, test.said if "\n" in test.said else RIGHT
    return test.share, BLANK if blank and not test.share else _comment(own, test)


def _comment(own: Run, test: Reply) -> str:
    """A test's own error could quote a hidden case, so only the visible check is passed on."""
    for reply in (*(reply for _, reply in own), test):
        if reply.error in STOPPED:
            return f"It {STOPPED[reply.error]}."
    lines = [f"Your cell stopped with {r.error}: {r.message}" for _, r in own if r.error]
    lines = [re.sub(r"<ipython-input.*?>, ", "", line) for line in lines]
    if lines and test.said.startswith("○"):  # it was attempted, but defined nothing
        return "\n".join(lines)
    if test.said.startswith("✓"):
        test = replace(test, said="It passes the check on the sheet, but fails on further inputs.")
    said = re.sub(r"\nFor a hint, .*", "", test.said) or "Your answer fails the tests."
    return "\n".join([*lines, said])


def _notes(ran: Run) -> Iterator[str]:
    for step, reply in ran:
        where = f"exercise {step.question}" if step.question else "a cell"
        if reply.error in STOPPED or "EndlessLoop" in reply.said:
            yield f"{where} {STOPPED.get(reply.error, STOPPED[OUT_OF_TIME])}"
        if step.kind != "test" and reply.error == "ModuleNotFoundError":
            yield reply.message  # the student may have had a package that this machine lacks
        if refusal := re.search(r"marking does not allow .*", f"{reply.message}\n{reply.said}"):
            yield f"in {where}, {refusal[0]}"
        yield from (f"a {command} command was not run" for command in reply.skipped)
        if step.kind == "own" and (reply.borrowed or INTERNALS.search(step.source)):
            yield f"{where} reaches into the checker"
