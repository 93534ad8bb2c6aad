"""Frames a second and lag under the hand: the explorer beside interact, ipympl and plotly."""

from lab import Lab, chromium, jupyterlab

from benchmarks import peers
from benchmarks.clock import Feel, drag
from benchmarks.report import heading, row

OURS = peers.DATA + "import gdviz as gd\n"
PEERS = {
    "interact": (peers.INTERACT, ".noUi-handle"),
    "ipympl": (peers.IPYMPL, ".noUi-handle"),
    "plotly": (peers.PLOTLY, ".slider-grip-rect"),
}
EXPLORERS = {
    "parabola": "gd.explore(J, 0, 0.1)",
    "parabola, zig-zagging": "gd.explore(J, 0, 1.0)",
    "four-panel regression": "gd.explore(gd.Regression(x, y), (1, 1), 0.01)",
}
CONTROLS = {
    "α": ".gdviz-lead .gdviz-range",
    "start": ".gdviz-slider:not(.gdviz-lead) .gdviz-range",
    "steps": ".gdviz-transport .gdviz-range",
}
TURN = "canvas[data-hand=turn]"


def feel(lab: Lab, setup: str, cell: str, handle: str, density: int = 1) -> Feel:
    name = lab.write(setup, cell, hidden=True)
    with lab.open(name, width=1400, height=1000, device_scale_factor=density) as book:
        book.run_all()
        book.page.wait_for_timeout(1000)
        output = book.page.locator(".jp-OutputArea").nth(1)
        return drag(book.page, output, output.locator(handle).first)


def fastest_peer(lab: Lab, density: int) -> Feel:
    """The best rate and the least lag of any peer, each of which gets a row."""
    found = {name: feel(lab, peers.DATA, *how, density) for name, how in PEERS.items()}
    for name, (rate, lag) in found.items():
        row(f"{name}, parabola: α", f"{rate:.1f}", f"{lag:.0f} ms", "")
    return Feel(max(f.rate for f in found.values()), min(f.lag for f in found.values()))


def compare(what: str, ours: Feel, peer: Feel) -> None:
    ratios = f"{ours.rate / peer.rate:.1f}× the rate, 1/{peer.lag / ours.lag:.1f} of the lag"
    row(what, f"{ours.rate:.1f}", f"{ours.lag:.0f} ms", ratios)


def main() -> None:
    with chromium() as browser, jupyterlab(browser) as lab:
        for density in (1, 2):
            heading(f"at {density}× density", "frames/s", "lag", "against the best peer")
            peer = fastest_peer(lab, density)
            for figure, cell in EXPLORERS.items():
                for control, handle in CONTROLS.items():
                    compare(f"{figure}: {control}", feel(lab, OURS, cell, handle, density), peer)
            peer = feel(lab, peers.DATA, peers.IPYMPL_SURFACE, "canvas", density)
            row("ipympl: turning", f"{peer.rate:.1f}", f"{peer.lag:.0f} ms", "")
            cell = EXPLORERS["four-panel regression"]
            compare("four-panel regression: turning", feel(lab, OURS, cell, TURN, density), peer)
            print()
