"""Figures that show a learner's own function at work."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.trace import Trace
from gdviz.core.notation import count, show
from gdviz.course.check.given import Code
from gdviz.course.check.running import Inputs, answer_of, quietly, run
from gdviz.render.player import Player
from gdviz.scenes.figures import graphs
from gdviz.scenes.interactive import interactive
from gdviz.scenes.replay import replay
from gdviz.scenes.scene import FrameTable, Scene, Values

_FAR = 5  # times the right path's length. A path that goes further leaves the view.
_ROOM = (1.1, 0.8)  # to each side, and above and below, in sizes of the paths


def driver(f: Code) -> Code:
    """A function that has passed, as one that takes and gives arrays, and prints nothing."""

    def drive(*arguments: Any) -> Array:
        with quietly():
            return answer_of(f, *arguments)

    return drive


def beside(path: Callable[..., Trace], f: Code, solution: Code, case: Inputs) -> Player | None:
    """A wrong function's path and the right one, or None if its answer is no path."""

    def limited(*arguments: Any) -> Array:
        answer = run(f, {str(place): each for place, each in enumerate(arguments)}).answer
        if answer is None:
            raise ValueError
        return answer

    right = path(driver(solution), *case.values())
    try:
        both = {"yours": path(limited, *case.values()), "right": right}
    except (TypeError, ValueError):
        return None
    if both["yours"].thetas.shape[1:] != right.thetas.shape[1:]:
        return None
    size = len(right.problem.names)
    panels = ["curve"] if size == 1 else ["contour"] if size == 2 else []
    limits = _around(both["yours"].thetas, right.thetas) if size == 2 else None
    return Player(_without_verdicts(replay(both, [*panels, "loss"], limits)))


def _around(yours: Array, right: Array) -> list[tuple[float, float]]:
    """A view that the paths fill, so that a small gap between them shows."""
    way = np.ptp(right, axis=0).max() or 1
    points = np.vstack([right, yours[abs(yours - right[0]).max(axis=1) < _FAR * way]])
    middle, size = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max() or 1
    return [(at - room * size, at + room * size) for at, room in zip(middle, _ROOM, strict=True)]


def runs(make: Callable[..., Trace], **sliders: Any) -> Player:
    """As `gd.interact`, for a run of a fixed length."""
    scene = _without_verdicts(interactive(make, sliders))
    return Player(replace(scene, sliders=[replace(s, coloured=False) for s in scene.sliders]))


def _without_verdicts(scene: Scene) -> Scene:
    """A verdict on a run that we cut short would seem to find fault with a right answer."""

    def told(table: FrameTable) -> FrameTable:
        if table.run is None:
            return table
        traces = table.run.values() if isinstance(table.run, dict) else [table.run]
        verdicts = []
        for verdict, trace in zip(table.verdicts, traces, strict=True):
            fall = f"J goes from {show(trace.losses[0])} to {show(trace.loss)}"
            text = f"In {count(trace.steps, 'step')}, {fall}."
            verdicts.append(replace(verdict, status="undefined", text=text, brief=fall, regime=""))
        return replace(table, verdicts=verdicts)

    def record(choices: Sequence[Values], step: int | None) -> Iterator[FrameTable | float]:
        return (told(t) if isinstance(t, FrameTable) else t for t in scene.record(choices, step))

    return replace(scene, record=record)


def graph(
    curves: Callable[..., Mapping[str, Any]],
    across: tuple[str, Any],
    up: tuple[str, tuple[float, float]],
    title: str,
    data: tuple[Array, Array] | None = None,
    **sliders: tuple[str, float, Any],
) -> Player:
    """Curves that follow sliders. Each slider is its label, its first value and its stops."""
    stops = {
        name: (label, float(at), np.round(each, 9)) for name, (label, at, each) in sliders.items()
    }
    return Player(graphs.graph(curves, across, up, title, data, stops))
