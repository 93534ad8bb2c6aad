"""Run each notebook, fit its page into PAGE_BYTES, and write the site."""

import os
import sys
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import chain, count
from pathlib import Path

from gdviz.core.progress import progress
from gdviz.course.export import contents, links, pages, writing
from gdviz.course.export.contents import INDEX, Entry
from gdviz.course.export.lite.building import built
from gdviz.course.export.lite.files import RECORD
from gdviz.course.export.navigation import with_neighbours
from gdviz.course.export.pages import Chapter
from gdviz.course.export.running import no_zmq_warning, run
from gdviz.course.lessons import lessons
from gdviz.course.notebooks import named, read
from gdviz.render import page
from gdviz.render.notebook import offline_bytes

PAGE_BYTES = 10_000_000
_FAIR_SHARE = 1_200_000
_KERNELS = 4  # at a time. Each may take 350 MB.


def export_site(
    folder: Path, notebooks: Sequence[Path], lite: bool = False, data: Sequence[Path] = ()
) -> Path:
    """Write a page for each notebook and an index, and return the index.

    A folder stands for the notebooks in it. Pages of earlier exports stay, and link to the new.
    `lite` adds a JupyterLite that holds the notebooks and the files `data`.
    Nothing is written until every notebook has run, and the notebooks are never changed.
    """
    names = _name_pages(named(notebooks))
    writing.check_free(folder, [INDEX, *names.values()])
    chapters = [Chapter(path, read(path), name, lite) for path, name in names.items()]
    entries = contents.merged(folder, [chapter.entry for chapter in chapters])
    with built(folder, chapters, data) if lite else nullcontext() as jupyterlite:
        site = _pages(chapters, entries)
        site |= _updated(folder, entries, site)
        site[INDEX] = pages.index(entries, lite or (folder / pages.LITE / RECORD).exists())
        writing.write(folder, site, {pages.LITE: jupyterlite} if jupyterlite else {})
    return folder / INDEX


def _pages(chapters: Sequence[Chapter], entries: Sequence[Entry]) -> dict[str, bytes]:
    def page_of(chapter: Chapter) -> bytes:
        try:
            return _fitted_page(chapter, chapters, entries)
        except ValueError as error:
            raise ValueError(f"{chapter.path.name}: {error}") from error

    # The lessons write no files. A teacher's notebook may write one that the next will read.
    independent = {chapter.path for chapter in chapters} <= set(lessons())
    site = {}
    with no_zmq_warning(), ThreadPoolExecutor(min(os.cpu_count() or 1, _KERNELS)) as pool:
        made = pool.map(page_of, chapters) if independent else map(page_of, chapters)
        for chapter in progress(chapters, len(chapters), "Exporting"):
            site[chapter.name] = next(made)
            for book in links.waiting_links(site[chapter.name]):
                told = f"the link to {book} is plain text, as that notebook is not in this export."
                print(f"{chapter.path.name}: {told}", file=sys.stderr)
    return site


def _updated(folder: Path, entries: Sequence[Entry], new: Collection[str]) -> dict[str, bytes]:
    """The pages of earlier exports whose links change."""
    changed = {}
    for name in (entry.name for entry in entries if entry.name not in new):
        old = (folder / name).read_bytes()
        if (html := with_neighbours(links.relinked(old, new), name, entries)) != old:
            changed[name] = html
    return changed


def _name_pages(notebooks: Sequence[Path]) -> dict[Path, str]:
    if not notebooks:
        raise ValueError("There are no notebooks to export.")
    names: dict[Path, str] = {}
    for path in dict.fromkeys(Path(os.path.abspath(path)) for path in notebooks):
        # A USB stick does not tell capitals from small letters.
        taken = {name.casefold() for name in (INDEX, *names.values())}
        choices = chain([f"{path.stem}.html"], (f"{path.stem}-{n}.html" for n in count(2)))
        names[path] = next(name for name in choices if name.casefold() not in taken)
    return names


def _fitted_page(chapter: Chapter, chapters: Sequence[Chapter], entries: Sequence[Entry]) -> bytes:
    """Only running a notebook tells how many players it has. If they are too many, run it again."""
    cells = sum(cell.cell_type == "code" for cell in chapter.notebook.cells)
    guess = min(page.PAGE_BYTES, max(_FAIR_SHARE, PAGE_BYTES // (cells + 1)))
    share = offline_bytes() or guess
    for is_first in (True, False):
        executed, kept = run(chapter.notebook, chapter.path.parent, share)
        for file in kept if is_first else []:  # a second run meets the files of the first
            told = f"{chapter.path.name}: skipped saving {file}, which is there already."
            print(told, file=sys.stderr)
        html = pages.page(chapter, executed, chapters, entries)
        if len(html) <= PAGE_BYTES:
            return html
        players = pages.player_sizes(html)
        room = PAGE_BYTES - (len(html) - sum(players))
        if room <= 0:
            break
        share = max(1, int(0.95 * room / len(players)))
    raise ValueError(
        f"its page would take {len(html) / 1e6:.1f} MB, and the limit is {PAGE_BYTES / 1e6:g} MB. "
        "Split the notebook, or use fewer or smaller pictures."
    )
