"""Colour each start by the minimum that it leads to."""

from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.recording import record
from gdviz.core.descent.settings import RunSettings
from gdviz.core.descent.stopping import Ending
from gdviz.core.descent.trace import Trace
from gdviz.core.diagnosis.search import search
from gdviz.core.notation import show_point
from gdviz.core.progress import progress_bar
from gdviz.scenes.contours import contours, outline
from gdviz.scenes.explorer import explorer, without_alpha
from gdviz.scenes.lossgrid import LossGrid
from gdviz.scenes.marks import Mark, mark
from gdviz.scenes.scene import Scene
from gdviz.scenes.walks import star

_COLOURS = ("sky", "gold", "slope", "purple", "path", "faint")
_TOGETHER = 2000  # starts that step side by side


def basins(first: Trace, limits: Any) -> Scene:
    settings = first.history.settings
    flat = len(settings.start) == 1
    scene = without_alpha(explorer(first, ["curve" if flat else "contour", "loss"], limits))
    panel = scene.panels[0]
    spans = [axis.span for axis in panel.axes[: len(settings.start)]]
    problem = settings.problem
    cheap = problem.vectorized and (problem.quadratic or not problem.model)
    runs = [np.linspace(*span, 600 if flat else 110 if cheap else 50) for span in spans]
    starts = np.array(np.meshgrid(*runs))
    minima, owners = _destinations(
        settings, starts.reshape(len(runs), -1), np.ptp(spans) / 200, first.history.thetas[:, -1]
    )
    owners = owners.reshape(starts.shape[1:])
    if flat:  # bands as tall as the panel
        runs, owners = [runs[0], np.array(panel.axes[1].span)], np.vstack([owners, owners])

    marks: list[Mark] = []
    for index, minimum in enumerate(minima.T[: len(_COLOURS)]):
        region = outline(runs[0], runs[1], _softened(owners == index), 0.5, 2)
        label = f"ends at {show_point(minimum.round(6), 3)}"
        marks.append(mark("area", *region, colour=_COLOURS[index], opacity=0.3, label=label))
    grid = LossGrid(settings.problem, spans)
    marks += (
        [grid.curve()]
        if flat
        else contours(grid, [first.history.thetas, *minima.T[..., None]], False)
    )
    marks.append(star(*minima, *[settings.problem.loss_over(minima)] * flat))
    marks += [each for each in panel.marks if each.trail or each.pinned or each.label == "tangent"]
    coloured = replace(panel, title="Where each start ends", marks=tuple(marks))
    return replace(scene, panels=[coloured, *scene.panels[1:]])


@np.errstate(all="ignore")
def _destinations(
    settings: RunSettings, starts: Array, near: float, own: Array
) -> tuple[Array, np.ndarray]:
    """The minima reached, one column each, and for each start the index of its own, or −1."""
    ends = np.full_like(starts, np.nan)
    inside = np.flatnonzero(np.isfinite(settings.problem.loss_over(starts)))
    parts = np.array_split(inside, 1 + len(inside) // _TOGETHER)
    with progress_bar("Descending from every start") as report:
        for done, some in enumerate(parts):
            for ended, share in record([replace(settings, start=starts[:, i]) for i in some]):
                report((done + share) / len(parts))
                for index, history in ended.items():
                    if history.ending is Ending.STOP_RULE:
                        ends[:, some[index]] = history.thetas[:, -1]
    # Only so many have a colour: that of the run on show, and then the largest basins.
    pending = np.isfinite(ends[0])
    _, cells, sizes = np.unique(
        np.nan_to_num(ends / near).round(), axis=1, return_inverse=True, return_counts=True
    )
    claims = np.where(abs(ends - own[:, None]).max(axis=0) < near, np.inf, sizes[cells.ravel()])
    found: list[tuple[np.ndarray, Array]] = []
    while pending.any() and len(found) < len(_COLOURS):
        end = ends[:, [np.where(pending, claims, 0).argmax()]]
        together = abs(ends - end).max(axis=0) < near
        pending &= ~together
        lowest = search(settings.problem, end)[0].minimum[:, None]
        if abs(lowest - end).max() < near:  # not a hilltop on which a start happened to sit
            found.append((together, lowest[:, 0]))
    owners, minima = np.full(starts.shape[1], -1), list[Array]()
    for together, lowest in sorted(found, key=lambda basin: int(basin[0].argmax())):
        owners[together] = len(minima)
        minima.append(lowest)
    if not minima:
        raise ValueError("No start in this region reaches a minimum. Try another α or more steps.")
    return np.column_stack(minima), owners


def _softened(mask: np.ndarray) -> Array:
    """Each cell blended a little with its neighbours, which rounds off the grid's staircase."""
    around = np.lib.stride_tricks.sliding_window_view(np.pad(mask, 1, mode="edge"), (3, 3))
    return around.mean(axis=(2, 3))
