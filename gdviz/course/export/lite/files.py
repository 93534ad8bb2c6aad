"""Choose what the JupyterLite holds: the notebooks, and the data files that were named."""

import json
import os
import posixpath
import re
import shutil
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import nbformat

from gdviz.course.export.lite.copies import for_learners
from gdviz.course.export.pages import Chapter
from gdviz.course.notebooks import without_notes

RECORD = (
    "gdviz-export.json"  # by notebook, the data that came with it. It marks the folder as ours.
)
_QUOTED = re.compile(
    r"""(["'])([^"'\n]+\.\w+)\1"""
)  # words in quotes that end as a file's name does

Record = dict[str, list[str]]


def places(data: Sequence[Path], chapters: Sequence[Chapter]) -> dict[str, Path]:
    """Each data file by its path from a notebook's folder, so that the notebook finds it."""
    found: dict[str, Path] = {}
    for file in (Path(os.path.abspath(each)) for each in data):
        if not file.is_file():
            raise FileNotFoundError(f"There is no file {file.name!r} in {file.parent}.")
        homes = {each.path.parent for each in chapters if file.is_relative_to(each.path.parent)}
        for place in (file.relative_to(home) for home in sorted(homes) or [file.parent]):
            if any(part.startswith(".") for part in place.parts):
                raise ValueError(
                    f"{place} is hidden, and JupyterLite would not show it. Rename it."
                )
            if found.setdefault(place.as_posix(), file) != file:
                raise ValueError(f"Two data files would both be {place}. Rename one.")
    return found


def write_files(
    folder: Path, chapters: Sequence[Chapter], data: dict[str, Path], earlier: Path
) -> Record:
    """Fill `folder`. What an `earlier` JupyterLite holds for pages that are still there stays."""
    record = {each.lite_name: list(data) for each in chapters}
    before: Record = json.loads((earlier / RECORD).read_bytes()) if earlier.exists() else {}
    sources: dict[str, Path] = {}
    for name, own in before.items():
        if name not in record and (earlier.parent / name).with_suffix(".html").exists():
            record[name] = [each for each in own if (earlier / "files" / each).is_file()]
            sources |= {each: earlier / "files" / each for each in (name, *record[name])}
    folder.mkdir()
    for name, source in (sources | data).items():
        if source.is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name)
    for each in chapters:
        nbformat.write(for_learners(each, chapters), folder / each.lite_name)
    return record


def gaps(chapter: Chapter, data: Collection[str]) -> Iterator[str]:
    """What this notebook seems to need here, and will lack there."""
    public = without_notes(chapter.notebook).cells
    if any(cell.cell_type == "code" and cell not in public for cell in chapter.notebook.cells):
        yield "the code in its speaker notes will not be run in the JupyterLite."
    code = "\n".join(cell.source for cell in public if cell.cell_type == "code")
    for path in dict.fromkeys(match[2] for match in _QUOTED.finditer(code)):
        if os.path.isfile(chapter.path.parent / path) and posixpath.normpath(path) not in data:
            yield (
                f"learners will not have {path!r}. If they need it, keep it in or under the "
                "notebook's folder, and name it in the command."
            )
