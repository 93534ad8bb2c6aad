"""What the panels of a descent share: its runs, its region and its range of losses."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gdviz.core.arrays import Array, Indices
from gdviz.core.descent.trace import Trace
from gdviz.core.problems.model import Model
from gdviz.core.problems.problem import Problem
from gdviz.scenes.affine import Affine, column
from gdviz.scenes.axes import Axis, Span
from gdviz.scenes.lossgrid import LossGrid
from gdviz.scenes.palette import SERIES
from gdviz.scenes.plane import Plane
from gdviz.scenes.readout import Line
from gdviz.scenes.region import visible_iterates
from gdviz.scenes.run_axes import run_axes

POINTS_SEEN = "points seen"


@dataclass(frozen=True)
class Series:
    """One run's columns, colour and name."""

    suffix: str = ""
    colour: str = "path"
    label: str = ""

    def __getitem__(self, name: str) -> Affine:
        return column(name + self.suffix)


def unsuffixed(name: str) -> str:
    """The name of a column, without the suffix that says whose it is."""
    return name.partition(".")[0]


def series_of(runs: Mapping[str, Trace]) -> list[Series]:
    return [Series(f".{i}", SERIES[i % len(SERIES)], label) for i, label in enumerate(runs)]


def clock_of(trace: Trace, unit: str) -> Indices:
    """When the run reached each point: in steps, or in data points seen."""
    steps, model = np.arange(trace.steps + 1), trace.problem.model
    if unit != POINTS_SEEN:
        return steps
    if model is None:
        raise ValueError("Only a model on data, such as a regression, has data points to count.")
    rows = len(model.y)
    size = trace.history.settings.batch_size or rows
    epochs, batches = np.divmod(steps, -(-rows // size))
    return epochs * rows + batches * size


@dataclass
class Extras:
    """What panels ask of each frame table and of the readout, beyond a run's first columns."""

    thetas: int = len(SERIES) - 1  # parameters that get a column each
    floor: float | None = None  # the lowest J, from which "gap" is measured
    # Each turns a run's problem and its θ for each frame, side by side, into columns.
    columns: dict[str, Callable[[Problem, Array], Mapping[str, Array]]] = field(
        default_factory=dict
    )
    lines: list[Line] = field(default_factory=list)
    losses: set[str] = field(default_factory=set)  # the columns that the loss axis must also hold
    # Those that hardly change from frame to frame, and so pack to almost nothing.
    steady: set[str] = field(default_factory=lambda: {"best0", "best1", "least", "ended", "alpha"})


@dataclass
class PlotContext:
    traces: Sequence[Trace]  # the runs on show at first
    series: Sequence[Series]
    spans: Sequence[Span]  # of each parameter
    sliding: bool  # whether sliders will bring other runs
    reveal: bool = True
    unit: str = "step"
    handles: tuple[str, ...] = ()
    fixed_heights: Span | None = None  # of J, where several landscapes must share their axes
    shared: bool = True  # whether the runs have one landscape
    extras: Extras = field(default_factory=Extras)

    @property
    def models(self) -> list[Model]:
        """Of the runs that have one."""
        return [trace.problem.model for trace in self.traces if trace.problem.model]

    @cached_property
    def grid(self) -> LossGrid:
        opening = highest = max(trace.losses[0] for trace in self.traces)
        if not self.sliding and len(self.spans) == 1:
            highest = max(_visible_losses(trace).max() for trace in self.traces)
        own = self.floor if len(self.spans) == 1 else min(opening, self._lowest_in_view), opening
        return LossGrid(self.traces[0].problem, self.spans, own, highest, self.fixed_heights)

    @cached_property
    def plane(self) -> Plane:
        return Plane(self.traces[0].problem, list(map(visible_iterates, self.traces)))

    @cached_property
    def slice(self) -> tuple[LossGrid, list[Array]]:
        """The loss on the plane, and each path's shadow on it, with that loss below."""
        shadows = [
            self.plane.place(visible_iterates(t)[:, :: 1 + t.steps // 300]) for t in self.traces
        ]
        paths = [np.vstack([shadow, self.plane.loss_over(shadow)]) for shadow in shadows]
        own = np.nanmin(np.hstack(paths)[2]), np.nanmax([path[2, 0] for path in paths])
        return LossGrid(self.plane, self.plane.spans, own), paths

    @cached_property
    def axes(self) -> dict[str, Axis]:
        """Those that follow the run. A figure that keeps a secret opens with these."""
        clocks = [clock_of(trace, self.unit) for trace in self.traces]
        return run_axes(self.traces, clocks, self.unit, self.floor, not self.reveal)

    @cached_property
    def minima(self) -> Array:
        """Those that the runs lead to, one column each."""
        return np.column_stack([trace.geometry.minimum for trace in self.traces])

    @cached_property
    def floor(self) -> float:
        """The lowest loss that any of the runs could get to."""
        return min(_floor(trace) for trace in self.traces)

    @property
    def _lowest_in_view(self) -> float:
        bottoms = [
            np.append(t.geometry.minimum, t.geometry.lowest_loss)[:, None] for t in self.traces
        ]
        points, (low, high) = np.hstack([*self.paths, *bottoms]), np.array(self.spans).T[..., None]
        return float(
            points[-1, ((low <= points[:-1]) & (points[:-1] <= high)).all(axis=0)].min(
                initial=np.inf
            )
        )

    @property
    def paths(self) -> list[Array]:
        """θ above J for each run, a column for each point."""
        return [np.vstack([trace.history.thetas, trace.losses]) for trace in self.traces]

    def alone(self, index: int) -> "PlotContext":
        """One of the runs, on the landscape of them all."""
        one = copy(self)
        one.grid, one.series, one.traces = self.grid, [self.series[index]], [self.traces[index]]
        return one


def _visible_losses(trace: Trace) -> Array:
    return trace.losses[: visible_iterates(trace).shape[1]]


def _floor(trace: Trace) -> float:
    lowest = trace.problem.loss_over(trace.geometry.minimum[:, None])[0]
    return float(np.fmin(lowest, _visible_losses(trace).min()))
