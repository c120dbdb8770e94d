"""Tell from a file's first rows what parts its cells, and where its table begins."""

import csv
import re
from itertools import compress, zip_longest
from statistics import mode

from ..screening import MISSING
from .cells import NUMBER, Refusal, matches, tidy


def split(lines: list[str]) -> tuple[str, list[list[str]], list[int]]:
    """The delimiter that evenly parts most numbers; the rows; and the lines before each row."""
    trials: list[tuple[int, int, str, list[list[str]], list[int]]] = []
    follow = any(re.search(r"\d \s*[^\s,;|]", line) for line in lines[-3:])
    for mark in [*filter("".join(lines).__contains__, "\t;|,"), " "]:
        text = (
            " ".join(line.split()).removeprefix("# ") if mark == " " else line for line in lines
        )
        reader = csv.reader(text, delimiter=mark, skipinitialspace=True)
        ends = {reader.line_num: list(map(tidy, row)) for row in reader}  # noqa: B035
        width = mode([len(row) for row in reversed(ends.values()) if len(row) > 1] or [-1])
        even = [count(row)[1] for row in ends.values() if len(row) == width]
        # Words hold spaces too. Spaces must do better than another mark, or follow numbers.
        if mark != " " or all(len(even) + follow > trial[1] for trial in trials):
            trials.append((sum(even), len(even), mark, list(ends.values()), [0, *ends]))
    return max(trials, key=lambda trial: trial[:2])[2:]


def count(cells: list[str] | tuple[str, ...]) -> tuple[int, int]:
    """How many cells hold words, and how many look like numbers."""
    numbers = sum(map(bool, map(NUMBER.fullmatch, cells)))
    return len(cells) - numbers - sum(map(bool, map(MISSING.fullmatch, cells))), numbers


def find_top(rows: list[list[str]], label: str | int | None, header: bool) -> int:
    """The row of names; or, if there is none, the first row of data."""
    filled = [sum(map(bool, row)) for row in rows]
    if max(filled, default=0) < 2:
        raise Refusal("there is no table: no columns parted by commas, semicolons, tabs or spaces")
    usual = mode(n for n in reversed(filled) if n > 1)
    numeric = [n >= max(w, 1) for w, n in map(count, zip_longest(*rows, fillvalue=""))]
    counts = enumerate(count(list(compress(row, numeric))) for row in rows)
    first = next((i for i, (w, n) in counts if n > w and filled[i] > 1), filled.index(usual))
    # A title is short. The names may lack one, that of the row names.
    full = [i for i in range(first) if filled[i] >= max(usual - 1, 2)]
    top = max(full, key=lambda i: (min(filled[i], usual), not count(rows[i])[1]), default=first)
    if not header or label is None:
        return top if header or filled[top] == usual else first
    headers = (i for i, n in enumerate(filled) if n > 1 and (i <= first or not count(rows[i])[1]))
    tried = [top] if isinstance(label, int) else [i for i in headers if matches(rows[i], label)]
    if named := [i for i in tried if not _is_data(rows, i)]:
        top = max(named, key=lambda i: count(rows[i]))
    elif _is_data(rows, top):
        cause = f"row {top + 1} holds data, not names. The label goes by position: -1 is the last"
        raise Refusal(cause, header=False)
    else:
        raise Refusal(f"there is no column {label!r}; the columns are {rows[top][:50]}")
    if first < top and filled[first] >= max(filled[top], 3) and not count(rows[top])[1]:
        raise Refusal(f"row {first + 1} holds data, but is above the names in row {top + 1}")
    return top


def names_in(rows: list[list[str]], top: int, header: bool) -> list[str]:
    """The names above row `top`; or, with no header, a name for each column that is used."""
    used = enumerate(map(any, zip_longest(*rows[top:])), 1)
    return rows[top - 1] if header else [f"column {j}" if filled else "" for j, filled in used]


def _is_data(rows: list[list[str]], i: int) -> bool:
    """Names may be numbers too. But they run 0, 1, 2, or have a word that is unlike its column."""
    columns = zip_longest(*filter(any, rows[i:]), fillvalue="")
    worded = ([NUMBER.sub("0", cell) for cell in c] for c in columns if count(c[:1])[0])
    odd = (c[0] not in c[1:] and 0 < 2 * len(set(c[1:])) <= len(c) for c in worded)
    counting = rows[i] == [str(j) for j in range(len(rows[i]))]
    return count(rows[i])[1] > 0 and not counting and not any(odd)
