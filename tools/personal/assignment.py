"""The lecturer's folder for one personal sheet: the solutions, and every student's numbers."""

import copy
import json
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import nbformat
from nbformat import NotebookNode
from sheets import HEADING, blank_copy, label
from spreadsheets import InputError, csv_bytes, file_name

from pattern_lib.homework import Dice
from pattern_lib.homework.comparing import shown
from pattern_lib.homework.exercises import PERSONAL, ValuesExercise
from pattern_lib.homework.register import exercises_on

from .dealing import deal
from .variants import VARIANTS, Numbers

RECORD = "assignment.json"
PERSONAL_CELL = "# Your numbers, for the checks. Marking has its own copy."


@dataclass
class Assignment:
    folder: Path
    sheet: int
    roster: dict[str, list[str]] = field(default_factory=dict)
    numbers: dict[str, dict[str, Numbers]] = field(default_factory=dict)  # by student, by exercise

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls(folder, **json.loads((folder / RECORD).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"{folder} holds no {RECORD} as tools/assign.py writes it") from error

    @property
    def exercises(self) -> list[ValuesExercise]:
        return [e for e in exercises_on(self.sheet).values() if isinstance(e, ValuesExercise)]

    def enrol(self, roster: dict[str, list[str]], dice: Dice) -> list[str]:
        """Draw numbers for the students who have none, and return those students."""
        new = [student for student in roster if student not in self.numbers]
        earlier = list(self.numbers.values())
        self.roster |= roster
        if len({file_name(student).casefold() for student in self.roster}) < len(self.roster):
            raise InputError(
                f"a name is spelt otherwise in {self.folder / RECORD}: use that spelling"
            )
        for exercise in self.exercises if new else []:
            hands = deal(exercise, len(new), dice, [numbers[exercise.name] for numbers in earlier])
            for student, hand in zip(new, hands, strict=True):
                self.numbers.setdefault(student, {})[exercise.name] = hand
        return new

    def write(self, source: Path) -> None:
        """What is there already stays: a sheet may have been handed out."""
        kept = self.folder / "solutions" / source.name
        solutions = nbformat.read(kept if kept.exists() else source, as_version=4)
        label(solutions)
        blank = blank_copy(solutions)
        self.folder.mkdir(parents=True, exist_ok=True)
        record = {"sheet": self.sheet, "roster": self.roster, "numbers": self.numbers}
        draft = self.folder / f".{RECORD}"
        draft.write_text(json.dumps(record), encoding="utf-8")
        draft.replace(self.folder / RECORD)
        if not kept.exists():
            kept.parent.mkdir(exist_ok=True)
            shutil.copyfile(source, kept)
        for student in self.numbers:
            path = self.folder / "handout" / file_name(student) / source.name
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                nbformat.write(self.personalised(blank, student), path)
        answers = [
            {
                "student": student,
                "exercise": exercise.name,
                "name": name,
                "answer": shown(value.right),
            }
            for student, numbers in self.numbers.items()
            for exercise in self.exercises
            for name, value in exercise.values(numbers[exercise.name]).items()
        ]
        (self.folder / "answers.csv").write_bytes(csv_bytes(list(answers[0]), answers))

    def personalised(self, blank: NotebookNode, student: str) -> NotebookNode:
        sheet, numbers = copy.deepcopy(blank), self.numbers[student]
        sections: dict[str, list[NotebookNode]] = {}
        section: list[NotebookNode] = []
        for cell in sheet.cells:
            if heading := HEADING.match(cell.source):
                section = sections.setdefault(heading[1], [])
            section.append(cell)
        for exercise in self.exercises:
            _reword(sections[exercise.name], exercise, numbers[exercise.name])

        title, imports, *_, table = sheet.cells
        title.source = re.sub(r"\[(notebook \d+)]\(.*?\)", r"\1", title.source)  # it goes anywhere
        title.source += f"\n\n{addressee(student)} Its numbers are yours alone."
        rows = "".join(f"    {name!r}: {hand},\n" for name, hand in numbers.items())
        own = f"{PERSONAL} = {{\n{rows}}}"
        for cell in imports, table:  # after a restart, either may be the first to run
            cell.source = f"{PERSONAL_CELL}\n{own}\n\n{cell.source}"
        return sheet


def addressee(student: str) -> str:
    """The sentence that names a sheet's owner. A name's signs are not taken for Markdown."""
    name = re.sub(r"[^\w ,.'-]|\b_|_\b", lambda sign: f"&#{ord(sign[0])};", student)
    return f"This sheet is for **{name}**."


def _reword(cells: list[NotebookNode], exercise: ValuesExercise, numbers: Numbers) -> None:
    phrases = VARIANTS[exercise.name].phrases
    new = dict(zip(phrases(**exercise.numbers), phrases(**numbers), strict=True))
    if lost := [old for old in new if not any(old in cell.source for cell in cells)]:
        raise InputError(f"exercise {exercise.name} no longer says “{lost[0]}”, so it cannot vary")
    for cell in cells:
        cell.source = re.sub("|".join(map(re.escape, new)), lambda old: new[old[0]], cell.source)
