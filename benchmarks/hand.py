"""Frames a second and lag under the hand: every figure, beside interact, ipympl and plotly."""

import shutil
from collections.abc import Iterator

from benchmarks import peers
from benchmarks.clock import Feel, drag
from benchmarks.report import heading, row
from benchmarks.screen import Screen, screen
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
SCREENS = [(60, 1), (240, 1), (240, 2)]  # refresh rate and pixel density


def feel(display: Screen, cell: str, handle: str) -> Feel:
    """A peer's figure under the hand."""
    with display.open(display.lab.write(peers.DATA, cell, hidden=True)) as book:
        book.run_all()
        book.page.wait_for_timeout(1000)
        output = book.page.locator(".jp-OutputArea").nth(1)
        return drag(display, output, output.locator(handle).first)


def survey(display: Screen, name: str, brief: bool = False) -> Iterator[tuple[str, Feel]]:
    """Every control of every figure in a notebook."""
    with display.open(name) as book:
        book.run_all()
        book.page.locator(".gdviz-player").first.wait_for()
        book.page.wait_for_timeout(500)
        for player in book.page.locator(".gdviz-player").all():
            for control, selector in CONTROLS.items():
                for handle in player.locator(selector).all():
                    player.press("End")  # a figure that hides its answer opens at step 0
                    book.settle()
                    yield control, drag(display, player, handle, brief)


def ours(display: Screen) -> dict[str, list[Feel]]:
    """The explorers control by control, and the lessons one by one."""
    felt: dict[str, list[Feel]] = {}
    for what, cell in EXPLORERS.items():
        for control, found in survey(display, display.lab.write(OURS, cell, hidden=True)):
            felt.setdefault(f"{what}: {control}", []).append(found)
    for lesson in lessons():
        shutil.copy(lesson, display.lab.folder)
        for control, found in survey(display, lesson.name, brief=True):
            label = "lessons: turning" if control == "turning" else f"lesson {lesson.name[:2]}"
            felt.setdefault(label, []).append(found)
    return felt


def main() -> None:
    for hertz, density in SCREENS:
        with screen(hertz, density) as display:
            theirs = {name: feel(display, *how) for name, how in PEERS.items()}
            felt = ours(display)
        heading(f"{hertz} Hz, {density}× density", "frames/s", "lag")
        for name, (rate, lag) in theirs.items():
            row(name, f"{rate:.1f}", f"{lag:.0f} ms")
        turning = theirs.pop("ipympl, turning")
        best = Feel(max(f.rate for f in theirs.values()), min(f.lag for f in theirs.values()))
        for label, each in felt.items():  # the worst of them
            peer = turning if "turning" in label else best
            rate, lag = min(f.rate for f in each), max(f.lag for f in each)
            row(
                label,
                f"{rate:.0f} ({rate / peer.rate:.1f}×)",
                f"{lag:.1f} ms (1/{peer.lag / lag:.1f})",
            )
        print()
