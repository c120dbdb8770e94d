"""The `pattern-lib` command: gives a reader their own copy of the notebooks, and opens it."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the book inside the package. In a checkout it lies beside the package.
BOOK = _PACKAGE / "book" if (_PACKAGE / "book").is_dir() else _PACKAGE.parent
FIRST_NOTEBOOK = Path("chapters", "00_start_here.ipynb")


def book_files() -> Iterator[Path]:
    """The notebooks, the blank sheets, and the pages and tables that they refer to."""
    for pattern in ["chapters/[!.]*.*", "chapters/exercises/*.ipynb", "docs/*.md"]:
        yield from sorted(path.relative_to(BOOK) for path in BOOK.glob(pattern))


def copy_book(folder: Path) -> str:
    """Copy what the folder lacks, never over a file that is there, and say what was done."""
    copied, unchanged, kept = 0, 0, []
    for name in book_files():
        target, original = folder / name, (BOOK / name).read_bytes()
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write(original)
            copied += 1
        except FileExistsError:
            if target.is_file() and target.read_bytes() == original:
                unchanged += 1
            else:
                kept.append(f"Kept your version of {name}")
    if kept:
        kept.append("For a fresh copy of a file, rename yours and run this command again.")
    return "\n".join([f"{folder}: {copied} copied, {unchanged} already up to date.", *kept])


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="pattern-lib", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    copy = commands.add_parser("copy", help="copy the notebooks and sheets to a folder")
    copy.add_argument("folder", type=Path)
    start = commands.add_parser(
        "open",
        help="copy them, and start JupyterLab on the first",
        epilog="Other options, such as --no-browser or --port=8899, go to JupyterLab.",
    )
    start.add_argument("folder", type=Path, nargs="?", default=Path("pattern-notebooks"))
    arguments, lab_options = parser.parse_known_args(argv)
    if lab_options and arguments.command == "copy":
        parser.error(f"unrecognized arguments: {' '.join(lab_options)}")
    if lab_options[-1:] in (["--port"], ["--ip"]):  # its value would be taken for the folder
        parser.error(f"write {lab_options[-1]}=VALUE")

    folder = arguments.folder.expanduser().resolve()
    try:
        print(copy_book(folder), flush=True)
    except OSError as error:
        sys.exit(f"pattern-lib: cannot write {error.filename or folder}: {error.strerror}")
    if arguments.command == "open":
        from jupyterlab.labapp import LabApp  # slow to import, and `copy` needs none of it

        # As the default address, so that the link that JupyterLab prints leads there too.
        first = f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK.as_posix()}"
        LabApp.launch_instance([first, f"--notebook-dir={folder}", *lab_options])
