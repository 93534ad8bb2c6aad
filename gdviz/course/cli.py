"""The `gdviz` command."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from gdviz.core.notation import count
from gdviz.course.lessons import copy_lessons, copy_new_editions, lessons, outdated


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("gdviz", description="Lessons on gradient descent.")
    commands = parser.add_subparsers(dest="command", required=True)
    copy = commands.add_parser("copy", help="copy the lessons, never over a file that is there")
    copy.add_argument("folder", metavar="DIR", type=Path)
    copy.add_argument(
        "--new-editions",
        action="store_true",
        help="put the new edition of a lesson beside a copy of an older one",
    )
    lab = commands.add_parser(
        "lab",
        help="copy the lessons and open them in JupyterLab",
        epilog="Options after DIR, such as --no-browser or --port=8890, go to JupyterLab.",
    )
    lab.add_argument("folder", metavar="DIR", type=Path, nargs="?", default="my-lessons")
    export = commands.add_parser("export", help="write the course as pages that need no Python")
    export.add_argument("folder", metavar="DIR", type=Path)
    export.add_argument(
        "notebooks", metavar="NOTEBOOK", type=Path, nargs="*", help="your own, or a folder of them"
    )
    export.add_argument(
        "--lite",
        action="store_true",
        help="add a JupyterLite that runs the notebooks in the browser, with any data files named",
    )
    homework = commands.add_parser("homework", help="write lessons as an assignment for nbgrader")
    homework.add_argument("folder", metavar="COURSE", type=Path, help="nbgrader's course folder")
    homework.add_argument("name", metavar="ASSIGNMENT", help="its name, such as week1")
    homework.add_argument(
        "notebooks", metavar="NOTEBOOK", type=Path, nargs="+", help="a lesson's number, or your own"
    )
    given, others = parser.parse_known_args(arguments)
    if given.command == "export" and not any(each.startswith("-") for each in others):
        given.notebooks, others = [*given.notebooks, *map(Path, others)], []  # those after --lite
    if others and given.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    if given.command == "lab" and str(given.folder).isdigit() and others:
        parser.error("write JupyterLab's options with =, such as --port=8890")

    try:
        if given.command == "export":
            _export(given.folder, given.notebooks, given.lite)
            return
        if given.command == "homework":
            _homework(given.folder, given.name, given.notebooks)
            return
        _copy(given.folder, given.command == "copy" and given.new_editions)
    except (OSError, ValueError) as error:
        sys.exit(f"gdviz: {error}")
    except KeyboardInterrupt:
        sys.exit("gdviz: interrupted")
    if given.command == "lab":
        _open_lab(given.folder.resolve(), others)


def _copy(folder: Path, new_editions: bool) -> None:
    copied = len(copy_lessons(folder))
    added = copy_new_editions(folder) if new_editions else []
    kept = len(lessons()) - copied
    left = f" Left {kept} that you already have untouched." if kept else ""
    lines = [f"Copied {count(copied + len(added), 'lesson')} to {folder}.{left}"]
    if added:
        lines += ["New editions, beside your own copies:", *(f"  {path.name}" for path in added)]
    if older := outdated(folder):
        lines += [
            "Your copy comes from an older edition of:",
            *(f"  {lesson.name}" for lesson in older),
            "To get the new edition beside it, with nothing overwritten, run:",
            f"  {_command('copy', '--new-editions', str(folder))}",
        ]
    print(*lines, sep="\n", flush=True)


def _export(folder: Path, named: list[Path], lite: bool) -> None:
    from gdviz.course.export import export_site
    from gdviz.course.notebooks import is_data

    data = [path for path in named if lite and is_data(path)]
    own = [path for path in named if path not in data]
    if data and not own:
        print(f"No notebook is named, so this is the course, with {count(len(data), 'data file')}.")
    index = export_site(folder, own or lessons(), lite, data)
    if not lite:
        print(f"Open {index}")
        return
    print(
        f"Wrote {index}, and a JupyterLite with {count(len(data), 'data file')}.",
        "Put the folder on a web host. To try it here, run this and open http://127.0.0.1:8000",
        f"  {_shell([sys.executable, '-m', 'http.server', '-b', '127.0.0.1', '-d', str(folder)])}",
        sep="\n",
    )


def _homework(course: Path, name: str, notebooks: list[Path]) -> None:
    from gdviz.course.homework import CONFIG, STUB, write_homework
    from gdviz.course.notebooks import named

    written = write_homework(course, name, named(notebooks))
    print(
        f"Wrote {count(len(written), 'notebook')} to {written[0].parent}, with the solutions.",
        f"For the copies to hand out, run this in {course}:",
        f"  nbgrader generate_assignment {name}",
        sep="\n",
    )
    if b"code_stub" not in (course / CONFIG).read_bytes():
        print(f"First add this line to {CONFIG}, or Run All will stop at each exercise:\n  {STUB}")


def _command(*arguments: str) -> str:
    """What to type in the user's shell. After `make lab`, `gdviz` is not on that shell's PATH."""
    called, found = Path(sys.argv[0]), shutil.which("gdviz")
    by_path = called.name == "gdviz" and not (found and Path(found).parent == called.parent)
    return _shell([sys.argv[0] if by_path else "gdviz", *arguments])


def _shell(command: list[str]) -> str:
    return subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)


def _open_lab(folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    first = f"--LabApp.default_url=/lab/tree/{lessons()[0].name}"
    LabApp.launch_instance([f"--ServerApp.root_dir={folder}", first, *options])
