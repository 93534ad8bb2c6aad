"""A notebook as learners get it. All of them lie in one folder, with no file that was not named."""

import base64
import mimetypes
import os
import re
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from urllib.parse import quote, unquote

from nbformat import NotebookNode

from gdviz.course.export.pages import Chapter
from gdviz.course.notebooks import without_notes

_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
# Code, which stays as it is; or what leads to a local file, and that file's path.
_TARGET = re.compile(r"""```.*?```|`[^`\n]*`|(\]\(|\b(?:src|href)=["'])([^)"':#\s]+)""", re.DOTALL)
_SHOWN = re.compile(r"(!\[[^\]]*\]\(|src=.)$")  # a picture that is only linked to is not published


def for_learners(chapter: Chapter, chapters: Sequence[Chapter]) -> NotebookNode:
    book = deepcopy(without_notes(chapter.notebook))
    book.metadata.pop("widgets", None)
    book.metadata.kernelspec = _KERNEL
    names = {each.path: each.lite_name for each in chapters}
    for cell in book.cells:
        if cell.cell_type == "markdown":
            _relink(cell, chapter.path.parent, names)
    return book


def _relink(cell: NotebookNode, folder: Path, names: dict[Path, str]) -> None:
    """Links follow their notebooks. Pictures move into the cell, as they do into the page."""

    def moved(match: re.Match[str]) -> str:
        file = Path(os.path.abspath(folder / unquote(match[2] or "")))
        if file in names:
            return match[1] + quote(names[file])
        kind, before = mimetypes.guess_type(file)[0] or "", match.string[: match.end(1)]
        if not (kind.startswith("image/") and file.is_file() and _SHOWN.search(before)):
            return match[0]
        held = cell.setdefault("attachments", {})
        name = f"picture-{len(held)}{file.suffix}"
        held[name] = {kind: base64.b64encode(file.read_bytes()).decode()}
        return f"{match[1]}attachment:{name}"

    cell.source = _TARGET.sub(moved, cell.source)
