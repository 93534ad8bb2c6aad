"""The recipe of docs/teaching.md, from a lesson to a table of marks."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from exercises import EXERCISES

from gdviz.course.cli import main
from gdviz.course.lessons import lessons

LESSON = lessons()[2]
RIGHT = [each.solution for each in EXERCISES if each.title.startswith("02")]
ENDLESS = "def walk_down(slope, start, alpha, steps):\n    while steps:\n        start -= alpha"
ANSWERS = {
    "right": RIGHT,
    "wrong": [RIGHT[0].replace("-", "+"), RIGHT[1], None],
    "blank": [None, None, None],
    "endless": [RIGHT[0], ENDLESS, f"{RIGHT[2]}\nwhile True:\n    pass"],
}


def nbgrader(course, *arguments):
    home = {f"JUPYTER_{kind}_DIR": str(course / ".home") for kind in ("CONFIG", "DATA")}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(
        command, cwd=course, env=os.environ | home | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_from_release_to_marks(tmp_path):
    main(["homework", str(tmp_path), "week1", "02"])
    nbgrader(tmp_path, "generate_assignment", "week1")
    released = tmp_path / "release/week1" / LESSON.name
    text = released.read_text("utf-8")
    assert "Solution" not in text and "theta - alpha * slope" not in text and "-alpha" not in text
    for student, answers in ANSWERS.items():
        book = nbformat.read(released, 4)
        cells = [cell for cell in book.cells if "exercise" in cell.metadata.get("tags", [])]
        for cell, answer in zip(cells, answers, strict=True):
            cell.source = answer or cell.source
        if student == "wrong":  # nbgrader puts the check back
            book.cells[book.cells.index(cells[0]) + 1].source = "pass"
        (folder := tmp_path / "submitted" / student / "week1").mkdir(parents=True)
        nbformat.write(book, folder / LESSON.name)
    nbgrader(tmp_path, "autograde", "week1", "--Execute.timeout=12")
    nbgrader(tmp_path, "export")
    with (tmp_path / "grades.csv").open() as table:
        marks = {
            row["student_id"]: (row["score"], row["max_score"]) for row in csv.DictReader(table)
        }
    scores = {"right": "3.0", "wrong": "1.0", "blank": "0.0", "endless": "2.0"}
    assert marks == {student: (score, "3.0") for student, score in scores.items()}


def test_every_lesson_with_exercises_becomes_homework(tmp_path):
    numbers = sorted({each.title[:2] for each in EXERCISES})
    main(["homework", str(tmp_path), "all", *numbers])
    cells = [c for path in tmp_path.glob("source/all/*") for c in nbformat.read(path, 4).cells]
    assert sum(c.metadata.get("nbgrader", {}).get("points", 0) for c in cells) == len(EXERCISES)
    assert not any("<b>Solution" in cell.source or cell.get("outputs") for cell in cells)


def test_nothing_is_replaced_and_notes_stay_out(tmp_path, capsys):
    book = nbformat.read(LESSON, 4)
    notes = {"slideshow": {"slide_type": "notes"}}
    book.cells.append(nbformat.v4.new_markdown_cell("A secret.", metadata=notes))
    nbformat.write(book, tmp_path / "own.ipynb")
    (tmp_path / "nbgrader_config.py").write_text("# mine")
    arguments = ["homework", str(tmp_path), "week1", str(tmp_path / "own.ipynb")]
    main(arguments)
    assert "code_stub" in capsys.readouterr().out
    assert "secret" not in (tmp_path / "source/week1/own.ipynb").read_text("utf-8")
    with pytest.raises(SystemExit, match="there already"):
        main(arguments)
    assert (tmp_path / "nbgrader_config.py").read_text() == "# mine"


@pytest.mark.parametrize(
    ("name", "notebook", "words"),
    [("../up", "02", "letters"), ("a", "10", "no cell with the tag"), ("a", "99", "no notebook")],
)
def test_a_refusal_writes_nothing(tmp_path, name, notebook, words):
    with pytest.raises(SystemExit, match=words):
        main(["homework", str(tmp_path), name, "03", notebook])
    assert not list(tmp_path.iterdir())
