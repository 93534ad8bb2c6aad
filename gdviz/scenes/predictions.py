"""Data under a model that is no line or plane: a curve, a boundary, or predicted against actual."""

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.problems.model import Model
from gdviz.core.problems.problem import Problem
from gdviz.scenes import axes
from gdviz.scenes.affine import Coordinate, segments
from gdviz.scenes.context import PlotContext
from gdviz.scenes.fields import Field, Product, Reading
from gdviz.scenes.fit import (
    MOST_POINTS,
    MOST_RESIDUALS,
    around_a_curve,
    drawn_rows,
    held_out,
    residuals,
    titled,
    validation_rows,
)
from gdviz.scenes.marks import Mark, Panel, mark
from gdviz.scenes.palette import CLASSES
from gdviz.scenes.readout import line

_CURVE_POINTS = 90
_MOST_SENT = 120  # rows whose predictions each frame holds
_PRODUCTS = 7e5  # multiplications that a field may cost in a frame
_SIDES = 24, 56  # points each way in a field, at least and at most
_TERMS = 50_000  # numbers in the inputs of a field


def prediction_panel(context: PlotContext, model: Model) -> Panel:
    features = model.raw_X.shape[1]
    rows = drawn_rows(
        model, MOST_POINTS if features == 1 or (features == 2 and model.classes) else _MOST_SENT
    )
    draw = _curve if features == 1 else _boundary if features == 2 and model.classes else _scatter
    X, y = model.raw_X[rows], model.y[rows]
    if model.classes and len(context.series) == 1:
        _find_wrong(context, model, X, y)
    panel = draw(context, model, X, y)
    return titled(panel, len(rows), len(model.y))


def coarse(values: Array) -> Array:
    """With three digits or so. They draw as well, and pack into half the bytes."""
    mantissas, exponents = np.frexp(values)
    return np.ldexp(np.round(mantissas * 2048) / 2048, exponents)


def _send_predictions(context: PlotContext, name: str, X: Array, span: axes.Span) -> None:
    """A column of predictions, to a thousandth of `span`, within which they matter."""
    unit = 2.0 ** np.floor(np.log2((span[1] - span[0]) / 1000))

    def predictions(problem: Problem, thetas: Array) -> dict[str, Array]:
        return {
            name: np.round((problem.model or context.models[0]).predict(thetas, X).T / unit) * unit
        }

    context.extras.columns[name] = predictions


def _find_wrong(context: PlotContext, model: Model, X: Array, y: Array) -> None:
    """The column "wrong" is 0 for the rows on the wrong side. NaN hides the others."""
    suffix = context.series[0].suffix

    def wrong(_: Problem, thetas: Array) -> dict[str, Array]:
        missed = (model.predict(thetas, X).T > 0.5) != y
        return {"wrong": np.where(missed, 0, np.nan), "misses": missed.sum(axis=1).astype(float)}

    context.extras.columns["wrong"] = wrong
    context.extras.steady.add("wrong")
    if len(y) == len(model.y):
        context.extras.lines.append(line(f"{{misses{suffix}:,}} of {len(y):,} rows wrong"))


def _rings(context: PlotContext, x: Coordinate, y: Coordinate) -> list[Mark]:
    if "wrong" not in context.extras.columns:
        return []
    wrong = context.series[0]["wrong"]
    at = wrong + x, wrong + y
    return [mark("points", *at, symbol="ring", size=5.5, opacity=0.8, label="classified wrong")]


def _classes(model: Model, at: Array, y: Array, faint: bool = False) -> list[Mark]:
    style = {"size": 3.6 if len(y) <= 80 else 2.9, "edge": "paper", "opacity": 0.4 if faint else 1}
    return [
        mark(
            "points",
            *at[:, y == i],
            colour=colour,
            symbol=symbol,
            label=(f"class {label}" if label in ("0", "1") else label) * (not faint),
            **style,
        )
        for i, (label, colour, symbol) in enumerate(
            zip(model.classes or (), CLASSES, ("dot", "square"), strict=True)
        )
        if (y == i).any()
    ]


def _chance(model: Model) -> str:
    assert model.classes
    return f"probability of {'class 1' if model.classes == ('0', '1') else model.classes[1]}"


def _residuals(context: PlotContext, x: Array, y: Array, heights: axes.Span) -> Mark:
    # A column gives one number to each vertex, and a stick has three: its ends and a gap.
    _send_predictions(context, "fitted", x.repeat(3)[:, None], heights)
    return residuals(x, segments(y, 0) + context.series[0]["fitted"] * np.tile([0, 1, 0], len(x)))


def _curve(context: PlotContext, model: Model, X: Array, y: Array) -> Panel:
    x, (other_X, other_y) = X[:, 0], held_out(model)
    span, heights = around_a_curve(np.append(x, other_X), np.append(y, other_y))
    xs = np.linspace(*span, _CURVE_POINTS)
    if model.classes:
        ticks = ((0, "0"), (0.5, "0.5"), (1, "1"))
        up = axes.Axis(_chance(model), (-0.12, 1.12), ticks)
        y_at = y + 0.06 * np.sin(np.arange(len(y)) ** 2.0)  # so that equal rows do not hide
        marks = [mark("line", span, 0.5, colour="faint", size=1, dashed=True)]
        marks += [*_classes(model, np.array([x, y_at]), y), *_rings(context, x, y_at)]
    else:
        up = axes.linear(model.data.target, heights)
        marks = [
            mark("points", x, y, colour="curve", size=3.8 if len(y) <= 40 else 2.6, label="data")
        ]
        if len(other_y):
            marks.append(validation_rows(other_X[:, 0], other_y))
        if len(context.series) == 1 and len(x) <= MOST_RESIDUALS:
            marks.append(_residuals(context, x, y, heights))
    _send_predictions(context, "curve", xs[:, None], up.span)
    marks += [mark("line", xs, one["curve"], colour=one.colour, size=3) for one in context.series]
    title = "The data and the curve" if context.shared else "The data and each fit"
    return Panel(title, (axes.linear(model.data.features[0], span), up), tuple(marks))


def feature_spans(model: Model) -> list[axes.Span]:
    return [axes.spanning(feature, 0.08) for feature in model.raw_X[drawn_rows(model)].T]


def field_of(model: Model, side: int) -> Field:
    """A model's logit or output over its one or two features, with each layer on the way."""
    spans = feature_spans(model)
    grid = np.meshgrid(*(np.linspace(*span, side) for span in (spans * 2)[:2]))
    inputs = model.inputs(np.column_stack([each.ravel() for each in grid[: len(spans)]])).T
    hidden = [Product(size, True, model.activation) for size in model.layers[1:-1]]
    return Field(inputs, side, [*hidden, Product(1, bool(model.layers))])


def send_weights(context: PlotContext) -> None:
    def weights(problem: Problem, thetas: Array) -> dict[str, Array]:
        # A linear model's terms may nearly cancel, so those keep all their digits.
        return {"weights": coarse(thetas.T) if problem.model and problem.model.layers else thetas.T}

    context.extras.columns["weights"] = weights


def _fields(context: PlotContext) -> dict[str, Field]:
    """Each runner's, by the column of its weights. Runs on one landscape have the same."""

    def affordable(model: Model) -> Field:
        budget = _PRODUCTS / len(context.series) if model.layers else _TERMS
        return field_of(model, int(np.clip(np.sqrt(budget / len(model.names)), *_SIDES)))

    names = [f"weights{one.suffix}" for one in context.series]
    if context.shared:
        return dict.fromkeys(names, affordable(context.models[0]))
    return dict(zip(names, map(affordable, context.models), strict=True))


def _boundary(context: PlotContext, model: Model, X: Array, y: Array) -> Panel:
    spans, alone, fields = feature_spans(model), len(context.series) == 1, _fields(context)
    send_weights(context)
    edges = [
        mark(
            "field",
            *spans,
            reading=Reading(name, len(field.products) - 1, gain=0.5),
            opacity=0.42 if alone else 0,
            edge="ink" if alone else one.colour,
            size=2 if alone else 2.4,
        )
        for one, (name, field) in zip(context.series, fields.items(), strict=True)
    ]
    other_X, other_y = held_out(model)
    rows = [*_classes(model, other_X.T, other_y, faint=True), *_classes(model, X.T, y)]
    marks = [*edges, *rows, *_rings(context, *X.T)] if alone else [*rows, *edges]
    both = tuple(map(axes.linear, model.data.features, spans))
    note = "Deeper colour is a surer guess" + ". Pale dots: validation" * bool(len(other_y))
    return Panel("The data and the boundary", both, tuple(marks), fields=fields, note=note * alone)


def _scatter(context: PlotContext, model: Model, X: Array, y: Array) -> Panel:
    span, target = axes.spanning(y, 0.15), model.data.target
    _send_predictions(context, "predicted", X, span)
    if model.classes:
        x, title = y + 0.3 * np.sin(np.arange(len(y)) ** 2.0), "Each row's probability"
        across = axes.Axis(f"actual {target}", (-0.5, 1.5), tuple(enumerate(model.classes)))
        up = axes.linear(_chance(model), (-0.05, 1.05))
        marks = [mark("line", across.span, 0.5, colour="faint", size=1, dashed=True)]
    else:
        x, title = y, "Predicted and actual"
        across, up = axes.linear(f"actual {target}", span), axes.linear(f"predicted {target}", span)
        marks = [mark("line", span, span, colour="faint", size=1, dashed=True, label="perfect fit")]
    marks += [
        mark("points", x, one["predicted"], colour=one.colour, size=2.6) for one in context.series
    ]
    return Panel(title, (across, up), (*marks, *_rings(context, x, context.series[0]["predicted"])))
