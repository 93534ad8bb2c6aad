"""Scenes of runs that are already recorded."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.core.descent.trace import Trace
from gdviz.core.notation import show
from gdviz.scenes import frames
from gdviz.scenes.arrows import kind_of_step
from gdviz.scenes.context import Extras, PlotContext, Series, series_of
from gdviz.scenes.lettering import with_names
from gdviz.scenes.panels import PANELS, choose
from gdviz.scenes.readout import SPELLED_OUT, Line, line, literal, point
from gdviz.scenes.region import fitting_region, given_region
from gdviz.scenes.scene import FrameTable, Scene, Values
from gdviz.scenes.updates import moves_along

MOST_RUNS = 24
_FEW = 6  # parameters. Among more, no one means much, unless it is a feature's own weight.


def arithmetic(trace: Trace, extras: Extras) -> list[Line]:
    """The update that led to the frame on show, in numbers. A finished path features another."""
    names, direction = trace.problem.names, moves_along(trace)
    update = "− {@alpha} × {@push#:()}" if direction else "+ {@push#:()}"
    model = trace.problem.model
    lines, many = [], len(names) > _FEW or bool(model and model.layers)
    for i, name in enumerate([] if many and not _is_linear(trace) else names[:SPELLED_OUT]):
        head = literal(name) + "{@step:^} = "
        pair = head + "{@before#} " + update + " = {@theta#}", head + "{theta#}"
        lines.append(line(*(text.replace("#", str(i)) for text in pair)))
    note = f"   (each step is α × the {literal(direction)})" if direction else ""
    note = "" if direction == "gradient" or not lines else note
    if len(names) <= 2 and kind_of_step(trace) == "momentum":
        parts = ("{@coast0} + {@g0:()}", "({@coast0}, {@coast1}) + ({@g0}, {@g1})")[len(names) - 1]
        lines.append(line(f"{literal(direction or '')}: βv + g = {parts}"))
        note = ""
    if trace.history.settings.rule.chooses_alpha:
        note = "   (the rule chose this step's α)"
    end = "" if many else f"{point(names)}, "
    last = line(f"at step {{ended:,}}: {end}J = {{loss}}{note}", "J = {loss}" + note)
    return [*lines, last, *extras.lines]


def _is_linear(trace: Trace) -> bool:
    return trace.problem.model is None or trace.problem.model.linear


def labelled(runs: Any) -> dict[str, Trace]:
    """Labelled traces, checked. The keys of a sweep are shown as values of α."""
    if isinstance(runs, list | tuple | np.ndarray) and not any(isinstance(t, Trace) for t in runs):
        raise TypeError(
            "A list of points does not say which loss they belong to. Pass "
            "gd.Trace.from_points(J, points), with your loss as J and the start as the first point."
        )
    if not isinstance(runs, Mapping) or not all(isinstance(t, Trace) for t in runs.values()):
        raise TypeError(
            "Pass a Trace from gd.descend, or a dict such as "
            f'{{"slow": trace_1, "fast": trace_2}}, not {runs!r:.60}.'
        )
    if not 1 <= len(runs) <= MOST_RUNS:
        raise ValueError(f"A figure shows 1 to {MOST_RUNS} runs, not {len(runs)}.")
    named: dict[str, Trace] = {}
    for place, (key, trace) in enumerate(runs.items(), 1):
        label = f"α = {show(trace.alpha, 15)}" if key == trace.alpha or callable(key) else str(key)
        while label in named:  # two schedules may begin at the same α
            label += f" (run {place})"
        named[label] = trace
    return named


def replay(
    runs: Trace | Mapping[Any, Trace],
    panels: Sequence[str] | None = None,
    limits: Any = None,
    reveal: bool = True,
    most_frames: int = 180,
    apart: bool = False,
) -> Scene:
    """One trace, or labelled traces on one clock. `apart` gives each its own copy of one panel."""
    named = None if isinstance(runs, Trace) else labelled(runs)
    traces = [runs] if isinstance(runs, Trace) else list((named or {}).values())
    first = traces[0]
    shared = all(same_landscape(first, other) for other in traces[1:])
    names, size = choose(traces, panels, shared), len(first.problem.names)
    on_first = traces if shared else [first]
    spans = fitting_region(on_first, False) if limits is None else given_region(limits, size)
    context = PlotContext(
        traces, series_of(named) if named else [Series()], spans, False, reveal, shared=shared
    )
    each = [context.alone(i) for i in range(len(traces))] if apart else [context]
    drawn = [PANELS[name](one) for one in each for name in names]
    if apart:
        drawn = [replace(one, title=label) for one, label in zip(drawn, named or {}, strict=True)]

    def record(_choices: Sequence[Values], step: int | None) -> list[FrameTable]:
        if named:
            table = frames.race(named, "step", most_frames, step, context.extras)
            return [table if apart else with_names(table, drawn)]
        return [frames.solo(first, most_frames, step, context.extras, first.summary)]

    start = first.history.thetas[:, 0].tolist()
    alpha = None if np.isnan(first.alpha) else first.alpha
    facts = {"alpha": alpha, "start": start[0] if first.problem.scalar else tuple(start)}
    return Scene(
        drawn,
        [] if named else arithmetic(first, context.extras),
        record,
        clock="step",
        reveal=reveal,
        facts={} if named else facts,
    )


def side_by_side(runs: Mapping[Any, Trace], limits: Any = None, reveal: bool = True) -> Scene:
    """Labelled runs, each alone on its copy of the landscape."""
    named = labelled(runs)
    size = len(next(iter(named.values())).problem.names)
    return replay(runs, ["curve" if size == 1 else "contour"], limits, reveal, apart=True)


def same_landscape(one: Trace, other: Trace) -> bool:
    """Whether each run's loss function also gives the losses of the other."""
    if len(one.history.thetas) != len(other.history.thetas):
        return False
    for a, b in ((one, other), (other, one)):
        some = frames.thin(b.steps, 12)
        room = 1e-9 * abs(b.losses[0])
        if not np.allclose(
            a.problem.loss_over(b.history.thetas[:, some]), b.losses[some], 1e-6, room
        ):
            return False
    return True
