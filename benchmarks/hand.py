"""Frames a second and lag under the hand: every figure, beside interact, ipympl and plotly."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from lab import Lab, chromium, jupyterlab

from benchmarks import peers
from benchmarks.clock import UNCAPPED, Feel, drag, spin
from benchmarks.report import heading, row
from gdviz.course.lessons import lessons

OURS = peers.DATA + "import gdviz as gd\n"
PEERS = {
    "interact": (peers.INTERACT, ".noUi-handle"),
    "ipympl": (peers.IPYMPL, ".noUi-handle"),
    "plotly": (peers.PLOTLY, ".slider-grip-rect"),
    "ipympl, turning": (peers.IPYMPL_SURFACE, "canvas"),
}
EXPLORERS = {
    "parabola": "gd.explore(J, 0, 0.1)",
    "parabola at α = 0.98": "gd.explore(J, 0, 0.98)",
    "four-panel regression": "gd.explore(gd.Regression(x, y), (1, 1), 0.01)",
}
CONTROLS = {
    "α": ".gdviz-lead .gdviz-range",
    "start": ".gdviz-slider:not(.gdviz-lead) .gdviz-range",
    "steps": ".gdviz-transport .gdviz-range",
    "turning": "canvas[data-hand=turn]",
}
WINDOW = {"width": 1400, "height": 1000}


def feel(lab: Lab, cell: str, handle: str, density: int = 1) -> Feel:
    """A peer's figure under the hand."""
    name = lab.write(peers.DATA, cell, hidden=True)
    with lab.open(name, device_scale_factor=density, **WINDOW) as book:
        book.run_all()
        book.page.wait_for_timeout(1000)
        output = book.page.locator(".jp-OutputArea").nth(1)
        return drag(book.page, output, output.locator(handle).first)


def survey(lab: Lab, density: int, measure: Callable[..., Any]) -> Iterator[tuple[str, Any]]:
    """Every control of the explorers, then the first slider and the 3-D of each lesson figure."""
    books = {what: lab.write(OURS, cell, hidden=True) for what, cell in EXPLORERS.items()}
    for lesson in lessons():
        books[f"lesson {lesson.name[:2]}"] = lesson.name
        shutil.copy(lesson, lab.folder)
    for what, name in books.items():
        controls = (
            CONTROLS
            if what in EXPLORERS
            else {"sliders": ".gdviz-range", "turning": CONTROLS["turning"]}
        )
        with lab.open(name, device_scale_factor=density, **WINDOW) as book:
            book.run_all()
            book.page.locator(".gdviz-player").first.wait_for()
            book.page.wait_for_timeout(500)
            for player in book.page.locator(".gdviz-player").all():
                for control, selector in controls.items():
                    player.press("End")  # a figure that hides its answer opens at step 0
                    book.settle()
                    for handle in player.locator(selector).all()[:1]:
                        label = f"{what}: {control}"
                        if what not in EXPLORERS and control == "turning":
                            label = "lessons: turning"
                        yield label, measure(book.page, player, handle)


def main() -> None:
    for density in (1, 2):
        felt: dict[str, list[Feel]] = {}
        spun: dict[str, list[float]] = {}
        with chromium() as browser, jupyterlab(browser, windowing=None) as lab:
            theirs = {name: feel(lab, *how, density) for name, how in PEERS.items()}
            for label, found in survey(lab, density, partial(drag, rounds=3, length=0.4)):
                felt.setdefault(label, []).append(found)
        with chromium(*UNCAPPED) as browser, jupyterlab(browser, windowing=None) as lab:
            for label, rate in survey(lab, density, spin):
                spun.setdefault(label, []).append(rate)

        heading(f"{density}× density", "frames/s", "lag", "frames/s with no 60 Hz cap")
        for name, (rate, lag) in theirs.items():
            row(name, f"{rate:.1f}", f"{lag:.0f} ms", "")
        turning = theirs.pop("ipympl, turning")
        best = Feel(max(f.rate for f in theirs.values()), min(f.lag for f in theirs.values()))
        for label, each in felt.items():  # of a lesson's figures, the worst
            peer, free = turning if "turning" in label else best, min(spun[label])
            rate, lag = min(f.rate for f in each), max(f.lag for f in each)
            row(
                label,
                f"{rate:.0f} ({rate / peer.rate:.1f}×)",
                f"{lag:.0f} ms (1/{peer.lag / lag:.1f})",
                f"{free:.0f} ({free / peer.rate:.1f}×)",
            )
        print()
