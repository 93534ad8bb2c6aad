"""Turn notebooks with checked exercises into an assignment for nbgrader."""

import ast
import re
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from gdviz.course.notebooks import read, without_notes

CONFIG = "nbgrader_config.py"
STUB = 'c.ClearSolutions.code_stub = {"python": ""}'
_SETTINGS = f"""c = get_config()

# Each exercise brings its own blanks, so nothing takes the place of its solution.
{STUB}
"""
_CODE = re.compile(r"```python\n(.*?)```", re.DOTALL)


def write_homework(course: Path, name: str, notebooks: Sequence[Path]) -> list[Path]:
    """Write `course/source/name`, and nbgrader's settings if there are none. Replace no file."""
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ValueError(
            f"Name the assignment with letters, digits and -, as in week1, not {name!r}."
        )
    folder = course / "source" / name
    books = {
        folder / path.name: _graded(without_notes(read(path)), path.name) for path in notebooks
    }
    if len(books) < len(set(notebooks)):
        raise ValueError("Two of the notebooks have the same name. Rename one.")
    if taken := [path for path in books if path.exists()]:
        raise FileExistsError(f"{taken[0]} is there already. Move it, or choose another name.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, book in books.items():
        nbformat.write(book, path)
    if not (course / CONFIG).exists():
        (course / CONFIG).write_text(_SETTINGS, encoding="utf-8")
    return list(books)


def _graded(book: NotebookNode, name: str) -> NotebookNode:
    """Each solution moves from its fold to where nbgrader removes it, and each check is a mark."""
    places = [i for i, cell in enumerate(book.cells) if _has_tag(cell, "exercise")]
    if not places:
        raise ValueError(f"{name} has no cell with the tag exercise.")
    for number, place in enumerate(places, 1):
        exercise, *after = book.cells[place : place + 3]
        if not (after and (required := _required(after[0]))):
            raise ValueError(
                f"In {name}, the cell after exercise {number} must end with its check."
            )
        fold = next((cell for cell in after[1:] if _is_solution(cell)), None)
        solution = "".join(_CODE.findall(fold.source) if fold else [])
        exercise.source += f"\n### BEGIN SOLUTION\n{solution}### END SOLUTION"
        exercise.metadata.nbgrader = _role(f"exercise-{number}", solution=True)
        after[0].source = required
        after[0].metadata.nbgrader = _role(f"check-{number}", grade=True, locked=True, points=1)
        after[0].metadata.setdefault("tags", []).append("raises-exception")  # Run All goes on
    book.cells = [cell for cell in book.cells if not _is_solution(cell)]
    for cell in book.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    for key in ("gdviz", "widgets"):  # it is no edition of a lesson, and it shows no old answer
        book.metadata.pop(key, None)
    return book


def _required(cell: NotebookNode) -> str | None:
    """The cell with `.require()` after its last line, if that is a call."""
    try:
        last = ast.parse(cell.source).body[-1:] if cell.cell_type == "code" else []
    except SyntaxError:
        return None
    match last:
        case [ast.Expr(value=ast.Call() as call)] if ast.unparse(call.func) != "print":
            before = cell.source.splitlines(keepends=True)[: call.lineno - 1]
            text = ast.get_source_segment(cell.source, call) or ""
            return f"{''.join(before)}{text.removesuffix('.require()')}.require()"
    return None


def _role(name: str, **fields: object) -> dict[str, object]:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"schema_version": 3, "grade_id": name, **plain, **fields}


def _has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _is_solution(cell: NotebookNode) -> bool:
    folded = cell.cell_type == "markdown" and re.search(
        r"<summary>(<\w+>|\W)*Solution", cell.source
    )
    return bool(folded) or _has_tag(cell, "solution")
