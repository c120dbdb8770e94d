"""Mark a class's homework: SUBMISSIONS/<student>/*.ipynb.

The students' code runs as you, with no sandbox. See docs/teaching.md.
"""

import argparse
import os
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("submissions", type=Path, help="a folder that holds a folder for each student")
    add("--out", type=Path, default="grades.csv", help="the table of grades (grades.csv)")
    add("--feedback", type=Path, help="the folder of feedback pages (feedback, beside the table)")
    add("--solutions", type=Path, default=ROOT / "chapters/solutions", help="your own solutions")
    add("--timeout", type=positive, default=30, help="seconds allowed for each cell (30)")
    add("--jobs", type=positive, default=min(os.cpu_count() or 1, 8), help="notebooks at a time")
    return parser


def main() -> None:
    parser = command_line()
    args = parser.parse_args()
    feedback = args.feedback or args.out.parent / "feedback"
    if not args.submissions.is_dir() or not any(args.submissions.iterdir()):
        parser.error(f"{args.submissions} is not a folder of submissions")
    if not (solutions := sorted(args.solutions.glob("[!.]*.ipynb"))):
        parser.error(f"{args.solutions} holds no solutions")
    if args.out.is_dir():
        parser.error(f"--out needs a file, and {args.out} is a folder")
    for output in (args.out, feedback):
        if output.resolve().is_relative_to(args.submissions.resolve()):
            parser.error(f"{output} is among the submissions, which are never changed")
    if not find_spec("nbgrader"):
        parser.error('marking needs nbgrader: python -m pip install -e ".[marking]"')

    from marking.batch import mark_class
    from marking.reports import write_feedback, write_grades
    from marking.submissions import Sheet
    from sheets import SheetError

    try:
        sheets = [Sheet(path) for path in solutions]
        for folder in (args.out.parent, feedback):
            folder.mkdir(parents=True, exist_ok=True)
    except (SheetError, OSError) as error:
        parser.error(str(error))
    results = mark_class(args.submissions, sheets, args.jobs, args.timeout)
    try:
        if kept := write_grades(results, args.out):
            print(f"The earlier {args.out} is now {kept}.")
        write_feedback(results, feedback)
    except OSError as error:
        parser.exit(1, f"{error}\nIf another program has that file open, close it and try again.\n")
    for result in results:
        if result.trouble or result.notes:
            print(f"{Path(result.student, result.file)}: {result.status}")
    unmarked = sum(bool(result.trouble) for result in results)
    marked = len(results) - unmarked
    print(f"{marked} marked, {unmarked} not. See {args.out} and the pages in {feedback}.")


if __name__ == "__main__":
    main()
