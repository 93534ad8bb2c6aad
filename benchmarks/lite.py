"""The exported JupyterLite: from a cold page to a live figure, Run All, and dragging."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any
from unittest.mock import patch

from lab import chromium
from static_host import expose, hosted, learner, open_lite

from benchmarks.hand import survey
from benchmarks.report import heading, row
from benchmarks.screen import screen
from gdviz.course.export import export_site
from gdviz.course.lessons import lessons
from gdviz.render.notebook import OFFLINE_BYTES

COLD = ("02", "06", "10")  # the playground needs SymPy for its first figure
_IMPORTS = "import gdviz as gd; gd.explore, gd.figures, gd.Function('x')"


class Site:
    """Opens notebooks as a `Lab` does."""

    def __init__(self, browser: Any, url: str) -> None:
        self.browser, self.url = browser, url

    @contextmanager
    def open(self, name: str, **options: Any) -> Iterator[Any]:
        with learner(self.browser, **options) as context:
            yield open_lite(context, self.url, name)


def cold(browser: Any, server: Any, name: str) -> tuple[float, float]:
    """Seconds and megabytes, for a learner who presses Run all as soon as it is there."""
    with learner(browser) as context:
        page, began = context.new_page(), perf_counter()
        server.sent.clear()
        page.goto(f"{server.url}lite/lab/index.html?path={name}")
        page.get_by_text("Run all", exact=True).first.click()
        page.locator(".gdviz-player canvas[width]").first.wait_for(timeout=90_000)
        return perf_counter() - began, sum(server.sent) / 1e6


def run_all(site: Site, name: str) -> float:
    with site.open(name) as book:
        book.page.evaluate(
            "code => jupyterapp.shell.currentWidget.sessionContext.session.kernel"
            ".requestExecute({code}).done.then(() => {})",
            _IMPORTS,
        )
        began = perf_counter()
        book.run_all()
        return perf_counter() - began


def main() -> None:
    names = {lesson.name[:2]: lesson.name for lesson in lessons()}
    with tempfile.TemporaryDirectory() as folder, hosted(folder) as server:
        with patch.dict(os.environ, {OFFLINE_BYTES: "60000"}):  # the pages are not timed here
            export_site(Path(folder), lessons(), lite=True)
        expose(folder)
        with chromium() as browser:
            heading("a cold page of lesson", "first live figure", "fetched")
            for number in COLD:
                times, sizes = zip(
                    *(cold(browser, server, names[number]) for _ in range(3)), strict=True
                )
                row(number, f"{median(times):.1f} s", f"{max(sizes):.0f} MB")
            print()
            heading("lesson", "Run All, with imports loaded")
            for number, name in names.items():
                row(number, f"{run_all(Site(browser, server.url), name):.1f} s")
        with screen() as display:
            display.lab = Site(display.lab.browser, server.url)
            print()
            heading("the slowest first slider of lesson", "frames/s")
            for number in ("03", "06"):
                row(
                    number, f"{min(each.rate for each in survey(display, names[number], True)):.0f}"
                )
