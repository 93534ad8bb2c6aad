"""Find and read the notebooks that a teacher names."""

import re
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from gdviz.course.lessons import lessons


def named(paths: Sequence[Path]) -> list[Path]:
    """A folder stands for the notebooks in it, and a number such as 03 for that lesson."""
    return [notebook for path in paths for notebook in _at(path)]


def is_data(path: Path) -> bool:
    """Whether it names a file that is no notebook. A missing one counts if it has a suffix."""
    return path.suffix != ".ipynb" and not path.is_dir() and bool(path.is_file() or path.suffix)


def read(path: Path) -> NotebookNode:
    if not path.is_file():
        raise FileNotFoundError(f"There is no notebook {str(path)!r}.")
    try:
        return nbformat.read(path, as_version=4, capture_validation_error={})
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path.name} is not a Jupyter notebook.") from error


def without_notes(book: NotebookNode) -> NotebookNode:
    """The notebook without its speaker notes."""
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in book.cells]
    cells = [cell for cell, kind in zip(book.cells, kinds, strict=True) if kind != "notes"]
    return NotebookNode({**book, "cells": cells})


def _at(path: Path) -> list[Path]:
    if not path.exists():
        return [lesson for lesson in lessons() if lesson.name[:2] == str(path).zfill(2)] or [path]
    if not path.is_dir():
        return [path]
    if found := list(path.glob("[!.]*.ipynb")):
        return sorted(found, key=_reading_order)
    raise FileNotFoundError(f"There are no notebooks in the folder {str(path)!r}.")


def _reading_order(path: Path) -> str:
    """So that week2 comes before week10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.stem.casefold())
