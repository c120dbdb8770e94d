"""Works out whose each file is, in a zip or folder as a learning platform delivers it."""

import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import NamedTuple

from companions import visible
from personal.roster import Roster
from spreadsheets import InputError

CLASS_BYTES, STUDENT_BYTES, MOST_FILES = 8 * 2**30, 200 * 2**20, 100_000
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)")
BLACKBOARD = re.compile(
    r"(?P<receipt>(?P<id>.+_(?P<name>[^_]+))_attempt_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:_(?P<file>.+)|\.txt)"
)
RECEIPT = re.compile(r"Name: (.+) \((.+)\)")
# A name may hold numbers too, so Canvas's two are first sought among the long ones.
CANVAS = [
    re.compile(rf"(?P<name>.+?)_(?P<late>(?i:late)_)?(?P<id>{n})_{n}_(?P<file>.+\..+)")
    for n in (r"\d{3,}", r"\d+")
]

Place = tuple[str, ...]  # the parts of a path, where an archive counts as a folder
Files = dict[PurePosixPath, Path]


class Owner(NamedTuple):
    name: str
    id: str = ""  # the platform's, which tells namesakes apart
    aliases: tuple[str, ...] = ()


@dataclass
class HandIn:
    """One student's files, by the names that they gave them."""

    student: str
    files: Files = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    trouble: str = ""

    @property
    def notebooks(self) -> list[PurePosixPath]:
        return [name for name, path in self.files.items() if is_notebook(path)]


def collect(
    source: Path, spare: Path, sheets: Sequence[str], roster: Roster | None
) -> list[HandIn]:
    """Archives are unpacked into `spare`. With a roster, students get their names from it."""
    top = source if source.is_dir() else _unpacked(source, spare, CLASS_BYTES)
    found = dict(_walk(top, spare))
    depth = _enclosing_folders(found, sheets, roster)
    owners: dict[Owner, HandIn] = {}
    for place, path in found.items():
        if claim := _claim(place, path, depth, roster):
            owner, name, note = claim
            hand_in = owners.setdefault(owner, HandIn(owner.name))
            if name and path.is_file():
                hand_in.files[PurePosixPath(*name)] = path
            hand_in.notes += [note] * (bool(note) and note not in hand_in.notes)
    _name_students(owners, roster)
    return list(owners.values())


def is_notebook(path: Path) -> bool:
    """By its name, or else by its start: browsers and mail programs change a suffix."""
    if path.suffix.lower() == ".ipynb" or not path.is_file():
        return path.is_file()
    try:
        with path.open("rb") as file:
            start = file.read(1000)
    except OSError:
        return False
    return bool(re.match(rb'\W{0,9}\{\s*"(cells|metadata|nbformat)"', start))


def _unpacked(archive: Path, spare: Path, most_bytes: int) -> Path:
    folder = Path(mkdtemp(dir=spare))
    try:
        with zipfile.ZipFile(archive) as files:
            members = files.infolist()
            if len(members) > MOST_FILES or sum(m.file_size for m in members) > most_bytes:
                limits = f"{most_bytes // 2**20} MiB or {MOST_FILES} files"
                raise InputError(f"{archive.name} holds more than {limits}")
            for member in members:
                member.filename = member.filename.replace("\\", "/")  # as some Windows tools write
                files.extract(member, folder)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
        raise InputError(f"{archive.name} cannot be unpacked as a zip: {error}") from error
    return folder


def _walk(folder: Path, spare: Path, nesting: int = 0) -> Iterator[tuple[Place, Path]]:
    """Every file and folder, and what is inside the archives. One that will not open stays shut."""
    paths = visible(folder)
    alone = len(paths) == 1 and not nesting  # it is the class's archive, in a folder
    for path in paths:
        place = path.relative_to(folder).parts
        if path.suffix.lower() == ".zip" and path.is_file() and nesting < 2:
            try:
                inside = _unpacked(path, spare, CLASS_BYTES if alone else STUDENT_BYTES)
            except InputError:
                pass
            else:
                yield from (((*place, *rest), p) for rest, p in _walk(inside, spare, nesting + 1))
                path = inside
        yield place, path


def _enclosing_folders(
    found: dict[Place, Path], sheets: Sequence[str], roster: Roster | None
) -> int:
    """How many lone folders lie above the students. A class of one has a lone folder too."""
    telling = [place for place, path in found.items() if path.is_dir() or is_notebook(path)]
    for depth in range(max(map(len, telling), default=0)):
        level = {
            place[depth]: found[place].is_dir() for place in telling if len(place) == depth + 1
        }
        if any(_on_canvas(name) or (roster and roster.find(_stem(name))) for name in level):
            return depth
        if len(level) > 1:
            folders = sum(level.values())
            loose = [name for name in level if not name.startswith(tuple(sheets))]
            return depth if folders > 1 or len(loose) - folders > 1 else 0
    return 0


def _on_canvas(name: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(name) for pattern in CANVAS)), None)


def _stem(name: str) -> str:
    return re.sub(r"(?i)\.(zip|ipynb)(\.\w+)?$", "", name)


def _claim(
    place: Place, path: Path, depth: int, roster: Roster | None
) -> tuple[Owner, Place, str] | None:
    """The owner, the name within their work, and any note. None for what is nobody's."""
    for i, part in enumerate(place):
        rest = place[i + 1 :]
        if moodle := MOODLE.fullmatch(part):
            return Owner(moodle["name"], moodle["id"]), (moodle["file"], *rest), ""
        if board := BLACKBOARD.fullmatch(part):
            name = (board["time"], board["file"], *rest) if board["file"] else ()
            return Owner(board["name"], board["id"], _receipt(path, board)), name, ""
    if len(place) <= depth:
        return None
    first, *inner = place[depth:]
    if canvas := _on_canvas(first):
        file = re.sub(r"-\d+\.py$", ".py", canvas["file"])  # Canvas numbers a file sent again
        owner = Owner(canvas["name"], canvas["id"], (canvas["id"],))
        return owner, (file, *inner), "Canvas marks it late" * bool(canvas["late"])
    for i in range(
        depth, len(place)
    ):  # such as a folder for each group, and in it for each student
        if roster and roster.find(_stem(place[i])):
            return Owner(_stem(place[i])), place[i + 1 :] or place[i:], ""
    if inner or path.is_dir() or first.lower().endswith(".zip"):
        return Owner(_stem(first)), tuple(inner) or (first,), ""
    return (Owner(_stem(first)), (first,), "named after its file") if is_notebook(path) else None


def _receipt(path: Path, board: re.Match[str]) -> tuple[str, ...]:
    """Blackboard writes the user name and the full name into a text file for each attempt."""
    if board["file"]:
        return ()
    named = RECEIPT.search(path.read_text("utf-8", errors="replace"))
    return (named[2], named[1]) if named else ()


def _name_students(owners: dict[Owner, HandIn], roster: Roster | None) -> None:
    for owner in [owner for owner in owners if owner.aliases and not owner.id.isdigit()]:
        files = owners.pop(owner._replace(aliases=()), HandIn(""))  # join them to their receipt
        owners[owner].files, owners[owner].student = files.files, owner.aliases[0]
    listed = {}
    for owner, hand_in in owners.items():
        if student := roster and roster.find(hand_in.student, *owner.aliases):
            listed[owner] = hand_in.student = student
    namesakes = Counter(hand_in.student for hand_in in owners.values())
    for number, (owner, hand_in) in enumerate(owners.items(), start=1):
        if namesakes[hand_in.student] > 1:
            hand_in.student += f" ({owner.id or number})"
            listed.pop(owner, None)
        if roster and owner not in listed:
            hand_in.trouble = "the roster does not tell whose work this is"
