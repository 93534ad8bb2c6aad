"""The form of the lessons. nbval checks their numbers, and the browser tests their figures."""

import re

import nbformat
import pytest

from gdviz.course.lessons import lessons

every = pytest.mark.parametrize("path", lessons(), ids=lambda path: path.name[:2])
taught = pytest.mark.parametrize(
    "path", lessons()[1:10] + lessons()[11:], ids=lambda path: path.name[:2]
)


def cells(path):
    return nbformat.read(path, as_version=4).cells


def test_the_course_is_whole():
    assert [path.name[:2] for path in lessons()] == [f"{n:02}" for n in range(17)]
    opening = lessons()[0].read_text(encoding="utf-8")
    assert all(f"({path.name})" in opening for path in lessons()[1:])
    assert all(f"| {n:02} |" in opening for n in range(1, 17) if n != 10)  # in the glossary


@every
def test_a_lesson_reads_well_unrun(path):
    book, text = nbformat.read(path, as_version=4), path.read_text(encoding="utf-8")
    assert len(text.encode()) < 1_000_000
    assert "widgets" not in book.metadata
    opening = [output for cell in book.cells[:3] for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in opening)
    assert not re.search(r"/(tmp|home|root|work|Users)/\w+/|\"stderr\"", text)
    for target in re.findall(r"\]\(([^)]+\.ipynb)\)", text):
        assert (path.parent / target).exists()


@every
def test_a_lesson_opens_with_a_slide(path):
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells(path)]
    assert kinds[0] == "slide"
    assert set(kinds) <= {"slide", "fragment", "skip", None}


@taught
def test_a_lesson_has_figures_and_questions(path):
    outputs = [output for cell in cells(path) for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 2
    prose = "".join(cell.source for cell in cells(path))
    asked = re.findall(r"\*\*Question (\d+)\.", prose)
    assert asked == [str(n + 1) for n in range(prose.count("<b>Answer.</b>"))]
    assert len(asked) >= 3
    assert "To read on:" in prose
