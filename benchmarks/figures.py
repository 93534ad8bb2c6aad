"""Every figure of every lesson under the hand: its first slider, and turning where it has 3-D."""

import shutil

from lab import chromium, jupyterlab

from benchmarks import peers
from benchmarks.clock import drag
from benchmarks.hand import TURN, fastest_peer, feel
from benchmarks.report import heading, row
from gdviz.course.lessons import lessons


def main() -> None:
    with chromium() as browser, jupyterlab(browser) as lab:
        for density in (1, 2):
            heading(f"at {density}× density", "frames/s", "lag", "slowest against the best peer")
            peer = fastest_peer(lab, density).rate
            turning_peer = feel(lab, peers.DATA, peers.IPYMPL_SURFACE, "canvas", density).rate
            row("ipympl: turning", f"{turning_peer:.1f}", "", "")
            turns = []
            for lesson in lessons():
                shutil.copy(lesson, lab.folder)
                with lab.open(
                    lesson.name, width=1400, height=1000, device_scale_factor=density
                ) as book:
                    book.run_all()
                    book.page.wait_for_timeout(1000)
                    found = []
                    for player in book.page.locator(".gdviz-player").all():
                        player.press("End")  # a figure that hides its answer opens at step 0
                        found.append(
                            drag(book.page, player, player.locator(".gdviz-range").first, 3, 0.6)
                        )
                        book.settle()
                        for surface in player.locator(TURN).all():
                            turns.append(drag(book.page, player, surface, 3, 0.6).rate)
                rates = ", ".join(f"{each.rate:.0f}" for each in found)
                lag, slowest = max(each.lag for each in found), min(each.rate for each in found)
                row(f"lesson {lesson.name[:2]}", rates, f"≤ {lag:.0f} ms", f"{slowest / peer:.1f}×")
            rates = ", ".join(f"{rate:.0f}" for rate in turns)
            row("turning each 3-D panel", rates, "", f"{min(turns) / turning_peer:.1f}×")
            print()
