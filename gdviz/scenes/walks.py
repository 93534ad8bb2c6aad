"""The marks of a run's path: its line, its steps, its start and its latest point."""

from collections.abc import Sequence

import numpy as np

from gdviz.core.descent.trace import Trace
from gdviz.scenes.affine import Coordinate
from gdviz.scenes.context import PlotContext, Series
from gdviz.scenes.marks import WHOLE, Mark, dot, mark
from gdviz.scenes.readout import Line, line, literal, point


def star(*coordinates: Coordinate) -> Mark:
    """Large enough that its points show around a dot that has arrived."""
    style = {"colour": "paper", "edge": "ink", "size": 11.5, "label": "minimum"}
    return mark("points", *coordinates, symbol="star", **style)


def start_marks(
    *coordinates: Coordinate, trail: int = 0, offset: tuple[float, float] = (0, 17)
) -> list[Mark]:
    return [
        mark("points", *coordinates, trail=trail, size=7, symbol="ring"),
        mark("text", *coordinates, trail=trail, text="start", size=11.5, offset=offset),
    ]


def tip(context: PlotContext, series: Series) -> Line:
    """What the pointer is told about a point of this run."""
    when = f"{{step{series.suffix}:,}}"
    when = f"step {when}" if context.unit == "step" else f"{when} {context.unit}"
    trace = context.traces[context.series.index(series)]
    where = point(trace.problem.names, series.suffix)
    who = f"{literal(series.label)}, " if series.label else ""
    return line(f"{who}{when}\n{where}\nJ = {{loss{series.suffix}}}")


def _aside(context: PlotContext, trace: Trace, names: Sequence[str]) -> tuple[float, float]:
    """Where the start's name keeps clear of the first step and its arrows."""
    if len(context.spans) > 2:
        return 0, 17
    low, size = np.array(context.spans)[:, 0], np.ptp(context.spans, axis=1)
    place, slope = (trace.history.thetas[:, 0] - low) / size, trace.history.gradients[:, 0] / size
    if len(place) == 1:  # under the curve
        return (22 if slope[0] > 0 else -22) * (1 if 0.08 < place[0] < 0.92 else 0), -15
    if "loss" in names:
        return 0, 17
    if abs(slope[1]) > abs(slope[0]):
        return 25 if place[0] < 0.85 else -25, 0
    return 0, 17 if place[1] < 0.9 else -17


def walks(context: PlotContext, *names: str, between: Sequence[Mark] = ()) -> list[Mark]:
    """Each run's path through these columns. `between` lies over the lines and under the dots."""
    lines, starts, dots, begun = [], [], [], list[np.ndarray]()
    for series, trace in zip(context.series, context.traces, strict=True):
        at, colour = [series[name] for name in names], series.colour
        told = {"tip": tip(context, series), "runner": series.label}
        lines += [
            mark("line", *at, colour=colour, trail=WHOLE, size=2, **told),
            mark("points", *at, colour=colour, trail=12 if series.suffix else 24, size=2.6),
        ]
        start = trace.history.thetas[:, 0]
        if "step" not in names and not any(np.array_equal(start, each) for each in begun):
            starts += start_marks(*at, trail=1, offset=_aside(context, trace, names))
            begun.append(start)
        dots.append(dot(*at, colour=colour, label="" if series.suffix else "latest point"))
    return [*lines, *between, *starts, *dots]
