"""Fill nbconvert's template with a notebook that has been run, or with the list of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbconvert import TemplateExporter
from nbconvert.filters import Highlight2HTML
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from gdviz.course.export import contents, equations
from gdviz.course.export.contents import Entry
from gdviz.course.export.links import Attachments, embed_pictures, link_pages
from gdviz.course.export.navigation import with_neighbours
from gdviz.course.export.prose import prose
from gdviz.course.export.writing import SIGNATURE
from gdviz.course.notebooks import without_notes
from gdviz.render import script
from gdviz.render.page import runtime

LITE = "lite"  # the folder of the JupyterLite
_THEME = Path(__file__).parent / "theme"
_PLAYER = re.compile(rb'<div class="gdviz-saved"[^>]*>')
_PREFERRED = [
    *("text/html", "text/markdown", "image/svg+xml", "text/latex"),
    *("image/png", "image/jpeg", "image/gif", "text/plain"),
]


@dataclass(frozen=True)
class Chapter:
    """A notebook as it is on disk, and the name of its page."""

    path: Path
    notebook: NotebookNode
    name: str
    runnable: bool = False  # whether the site's JupyterLite holds it

    @property
    def lite_name(self) -> str:
        return f"{self.name.removesuffix('.html')}.ipynb"

    @cached_property
    def entry(self) -> Entry:
        cells = without_notes(self.notebook).cells
        html = "".join(
            prose(cell.source).decode() for cell in cells if cell.cell_type == "markdown"
        )
        return contents.entry(self.name, BeautifulSoup(html, "html.parser"), self.path.stem)


def page(
    chapter: Chapter, executed: NotebookNode, chapters: Sequence[Chapter], entries: Sequence[Entry]
) -> bytes:
    """`chapters` are being exported now, and `entries` are all the pages of the site."""
    folder, names = chapter.path.parent, {other.path: other.name for other in chapters}
    for earlier in {entry.name for entry in entries} - {*names.values()}:
        names.setdefault((folder / earlier).with_suffix(".ipynb"), earlier)

    def offline(soup: BeautifulSoup, attachments: Attachments | None = None) -> Markup:
        embed_pictures(soup, folder, attachments or {})
        link_pages(soup, folder, names)
        return Markup(soup.decode())

    filters: dict[str, Any] = {
        "prose": lambda source, attachments=None: offline(prose(source), attachments),
        "offline": lambda html: offline(BeautifulSoup(html, "html.parser")),
        "may_hold_latex": equations.may_hold_latex,
    }
    title = chapter.entry.plain_title
    lite = f"{LITE}/lab/index.html?path={quote(chapter.lite_name)}" * chapter.runnable
    html = _render(
        "page", without_notes(executed), filters, title=title, runtime=runtime(), lite=lite
    )
    return with_neighbours(html, chapter.name, entries)


def index(entries: Sequence[Entry], runnable: bool) -> bytes:
    lite = f"{LITE}/lab/index.html" * runnable
    return _render("contents", new_notebook(), {}, title="Contents", entries=entries, lite=lite)


def player_sizes(html: bytes) -> list[int]:
    return [len(player) for player in _PLAYER.findall(html)]


def _render(template: str, notebook: NotebookNode, filters: dict[str, Any], **facts: Any) -> bytes:
    exporter = TemplateExporter(
        template_file=f"{template}.html.j2",
        extra_template_paths=[str(_THEME)],
        filters={"highlight": Highlight2HTML(pygments_lexer="ipython3"), **filters},
    )
    exporter.environment.autoescape = True
    exporter.environment.globals.update(facts, asset=_asset, preferred=_PREFERRED)
    html, _ = exporter.from_notebook_node(notebook)
    body, end, rest = html.rpartition("</body>")
    return f"{SIGNATURE}{body}{equations.typesetter(body)}{end}{rest}".encode(errors="replace")


def _asset(name: str) -> Markup:
    file = _THEME / name
    return Markup(script.joined(file) if file.suffix == ".js" else file.read_text(encoding="utf-8"))
