"""The panels of a descent. To add one, write a function of a PlotContext and list it in PANELS."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.trace import Trace
from gdviz.core.notation import count
from gdviz.core.problems.model import Model
from gdviz.core.problems.problem import Problem
from gdviz.scenes import arrows, axes
from gdviz.scenes.affine import Affine
from gdviz.scenes.context import PlotContext
from gdviz.scenes.contours import contours
from gdviz.scenes.fit import fit_panel
from gdviz.scenes.lossgrid import LossGrid
from gdviz.scenes.marks import WHOLE, Mark, Panel, dot, mark
from gdviz.scenes.network import network_panel
from gdviz.scenes.palette import SERIES
from gdviz.scenes.predictions import prediction_panel
from gdviz.scenes.readout import line
from gdviz.scenes.region import visible_iterates
from gdviz.scenes.walks import star, tip, walks

MOST_OBLONG = 3  # a region that is longer for its width gets a scale for each axis
_FOR_EVER = 1e12  # steps: past the end of any clock


def curve_panel(grid: LossGrid, marks: Sequence[Mark], handles: tuple[str, ...] = ()) -> Panel:
    heights = axes.linear("loss J", axes.spanning(np.array(grid.heights), 0.08))
    both = (axes.linear(grid.problem.names[0], grid.spans[0]), heights)
    return Panel("The loss curve", both, (grid.curve(), *marks), handles=handles, prominence=1)


def contour_panel(
    grid: LossGrid,
    marks: Sequence[Mark],
    handles: tuple[str, ...] = (),
    paths: Sequence[Array] = (),
) -> Panel:
    width, height = np.ptp(grid.spans, axis=1)
    equal = bool(1 / MOST_OBLONG < width / height < MOST_OBLONG)
    return Panel(
        "Contours of J",
        tuple(map(axes.linear, grid.problem.names, grid.spans)),
        (*contours(grid, paths), *marks),
        equal=equal,
        handles=handles,
        prominence=1,
        note="" if equal else "Unequal scales skew right angles",
    )


def surface_panel(grid: LossGrid, marks: Sequence[Mark], paths: Sequence[Array] = ()) -> Panel:
    labels, spans = (*grid.problem.names, "J"), (*grid.spans, grid.heights)
    three = tuple(axes.linear(label, span, 5) for label, span in zip(labels, spans, strict=True))
    ground, view = grid.surface(paths)
    return Panel("The loss surface", three, tuple(marks), view=view, surface=ground, prominence=3)


def tangent(x: Affine, height: Affine, slope: Affine, span: axes.Span) -> Mark:
    arms = np.array([-1, 1]) * (span[1] - span[0]) / 6
    return mark("line", x + arms, height + slope * arms, colour="slope", size=2, label="tangent")


def _minima(context: PlotContext, lifted: bool) -> list[Mark]:
    """A star for each run, at the minimum that its own verdict speaks of."""
    if not context.sliding and np.isnan(context.minima).all():
        return []
    names = [f"best{i}" for i in range(len(context.spans))] + ["least"] * lifted
    stars = (star(*(series[name] for name in names)) for series in context.series)
    return [replace(each, secret=not context.reveal) for each in stars]


def curve(context: PlotContext) -> Panel:
    marks, (one, *_) = _minima(context, lifted=True), context.series
    if not one.suffix:
        marks.insert(0, tangent(one["theta0"], one["loss"], one["slope"], context.spans[0]))
        marks[1:1] = arrows.on_a_curve(context.traces[0], context.grid.heights)
    marks = walks(context, "theta0", "loss", between=marks)
    return curve_panel(context.grid, marks, context.handles)


def _sliced(context: PlotContext, solid: bool) -> Panel:
    plane, (grid, paths) = context.plane, context.slice

    def shadows(_: Problem, thetas: Array) -> dict[str, Array]:
        places = plane.place(thetas)
        return {"plane0": places[0], "plane1": places[1], "plane_loss": plane.loss_over(places)}

    context.extras.columns["plane"] = shadows
    marks = walks(context, *("plane0", "plane1", "plane_loss")[: 2 + solid])
    panel = surface_panel(grid, marks, paths) if solid else contour_panel(grid, marks, (), paths)
    which = "first run's" if context.sliding else "path's"
    note = f"Its plane holds {math.floor(100 * plane.share + 1e-9)}% of the {which} spread"
    return replace(panel, title=f"A slice of {'the loss surface' if solid else 'J'}", note=note)


def contour(context: PlotContext) -> Panel:
    if len(context.spans) > 2:
        return _sliced(context, solid=False)
    marks = [] if context.series[0].suffix else arrows.on_a_map(context.traces[0])
    marks = walks(context, "theta0", "theta1", between=marks + _minima(context, lifted=False))
    return contour_panel(context.grid, marks, context.handles, context.paths)


def surface(context: PlotContext) -> Panel:
    if len(context.spans) > 2:
        return _sliced(context, solid=True)
    marks = walks(context, "theta0", "theta1", "loss", between=_minima(context, lifted=True))
    return surface_panel(context.grid, marks, context.paths)


def _is_flat(model: Model) -> bool:
    return model.linear and model.degree == 1 and not model.classes


def network(context: PlotContext) -> Panel:
    model = context.traces[0].problem.model
    assert model
    return network_panel(context, model)


def fit(context: PlotContext) -> Panel:
    problem = context.traces[0].problem.model
    assert problem
    _validate(context)
    if not (context.shared and _is_flat(problem)):
        return prediction_panel(context, problem)
    context.extras.thetas = len(problem.names)
    opening = [trace.history.thetas[:, 0] for trace in context.traces]
    return fit_panel(problem, context.series, opening)


def _validation_loss(problem: Problem, thetas: Array) -> dict[str, Array]:
    assert problem.model
    return {"validation": problem.model.validation_loss(thetas)}


def _validate(context: PlotContext) -> bool:
    """Asks for the validation loss, in the frames and the readout, if there is one."""
    if sum(bool(model.validation) for model in context.models) < len(context.traces):
        return False
    if "validation" not in context.extras.columns and not context.series[0].suffix:
        context.extras.lines.append(line("validation loss = {validation}"))
    context.extras.columns["validation"] = _validation_loss
    context.extras.losses.add("validation")
    return True


def loss(context: PlotContext) -> Panel:
    both = context.axes["clock"], context.axes["loss"]
    marks, alone = walks(context, "step", "loss"), not context.series[0].suffix
    if _validate(context):
        marks[0] = replace(marks[0], label="training loss" * alone)
        for series in context.series:
            at, colour = (
                (series["step"], series["validation"]),
                "purple" if alone else series.colour,
            )
            marks.append(
                mark(
                    "line",
                    *at,
                    colour=colour,
                    trail=WHOLE,
                    size=2,
                    dashed=not alone,
                    label="validation loss",
                )
            )
            marks += [dot(*at, colour=colour)] * alone
    return Panel(f"Loss by {context.unit}", both, tuple(marks))


def gap(context: PlotContext) -> Panel:
    """How far the loss is above its lowest, on a log scale: steady progress is a straight line."""
    context.extras.floor = context.floor
    both = context.axes["clock"], context.axes["gap"]
    return Panel("Loss still to lose", both, tuple(walks(context, "step", "gap")))


def parameters(context: PlotContext) -> Panel:
    problem, marks = context.traces[0].problem, []
    names = list(problem.names)
    if roles := problem.model and problem.model.roles:
        names = [f"{name} ({role})" for name, role in zip(names, roles, strict=True)]
    shown = min(len(names), len(SERIES) - 1)
    for i in range(shown):
        for series in context.series:
            at = series["step"], series[f"theta{i}"]
            colour, label = (series.colour, "") if series.suffix else (SERIES[i + 1], names[i])
            marks += [
                mark(
                    "line", *at, colour=colour, trail=WHOLE, label=label, tip=tip(context, series)
                ),
                dot(*at, colour=colour),
            ]
        if len(context.series) == 1:
            level = [context.minima[i, 0]] * 2
            best_value = mark("line", (0, _FOR_EVER), level, colour=colour, size=1, dashed=True)
            marks.append(replace(best_value, secret=not context.reveal))
    spans = np.array(context.spans[:shown])
    best = context.minima[:shown].ravel()
    seen = [visible_iterates(trace)[:shown].ravel() for trace in context.traces]
    span = axes.spanning(np.concatenate([best, *seen]).clip(spans.min(), spans.max()), 0.2)
    title = f"Parameters by {context.unit}"
    if shown < len(names):
        title += f" (first {shown} of {len(names)})"
    return Panel(title, (context.axes["clock"], axes.linear("θ", span)), tuple(marks))


PANELS: dict[str, Callable[[PlotContext], Panel]] = {
    panel.__name__: panel
    for panel in (curve, contour, surface, fit, network, loss, gap, parameters)
}


def _fit_the_same_rows(problems: Sequence[Problem]) -> bool:
    """Whether one panel of data can show what each of them predicts."""
    models = [each.model for each in problems if each.model and each.model.predictive]
    return len(models) == len(problems) and all(
        other.classes == models[0].classes
        and np.array_equal(other.raw_X, models[0].raw_X)
        and np.array_equal(other.y, models[0].y)
        for other in models[1:]
    )


def choose(
    traces: Sequence[Trace], asked: Sequence[str] | str | None, shared: bool = True
) -> list[str]:
    """The panels asked for, checked, or the usual ones. `shared`: the runs have one landscape."""
    problems = [trace.problem for trace in traces]
    size, model = len(problems[0].names), problems[0].model
    drawn = ["fit"] * _fit_the_same_rows(problems[:1] if shared else problems)
    drawn += ["network"] * bool(shared and model and model.layers)
    landscape = ["curve"] if size == 1 else ["contour", "surface"]
    possible = [*drawn, *[*landscape, "parameters"] * shared, "loss", "gap"]
    if asked is None:
        planar = model and _is_flat(model) and model.X.shape[1] > 1
        middle = (
            landscape if size <= 2 and not planar else ["parameters"] * ("network" not in drawn)
        )
        return [*drawn, *middle * shared, "loss"]
    names = [asked] if isinstance(asked, str) else list(asked)
    if not names or any(name not in possible for name in names):
        what = (
            f"a problem with {count(size, 'parameter')}" if shared else "runs on different problems"
        )
        raise ValueError(f"For {what}, panels can hold {possible}, but it is {asked!r:.80}.")
    return names
