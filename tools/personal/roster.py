"""The list of a class, and who on it a name from a learning platform means."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from spreadsheets import InputError, file_name, read_csv

LARGEST_CLASS = 5000


def read_roster(path: Path) -> dict[str, list[str]]:
    """Each student, with what the other columns say: a user name or number, for example."""
    rows = read_csv(path, ["student"]).rows
    if not 0 < len(rows) <= LARGEST_CLASS:
        raise InputError(f"{path} must list from 1 to {LARGEST_CLASS} students, not {len(rows)}")
    if nameless := [row for row in rows if not row["student"]]:
        raise InputError(f"a row of {path} has no student: {list(nameless[0].values())}")
    students = {}
    folders = set()
    for row in rows:
        student = row.pop("student")
        if (folder := file_name(student).casefold()) in folders:
            raise InputError(f"{path} lists {student} twice: give each student a name of their own")
        folders.add(folder)
        students[student] = [cell for cell in row.values() if cell]
    return students


class Roster:
    def __init__(self, students: Mapping[str, Sequence[str]]) -> None:
        self._exact = {file_name(student): student for student in students}
        self._known_as: dict[str, set[str]] = {}
        for student, others in students.items():
            for name in student, *others:
                words = _words(name.partition("@")[0])
                # Canvas joins the family name and the given name, in that order.
                turned = ("".join(words[i:] + words[:i]) for i in range(len(words)))
                for key in *turned, "".join(_words(name)):
                    self._known_as.setdefault(key, set()).add(student)

    def find(self, *names: str) -> str | None:
        """The student who alone goes by one of these names."""
        for name in filter(None, names):
            if file_name(name) in self._exact:
                return self._exact[file_name(name)]
            if len(students := self._known_as.get("".join(_words(name)), set())) == 1:
                return next(iter(students))
        return None


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
