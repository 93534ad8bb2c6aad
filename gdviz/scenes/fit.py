"""The data of a linear model, with the line or plane that θ stands for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from gdviz.core.arrays import Array, Indices
from gdviz.core.problems.model import Model
from gdviz.scenes import axes
from gdviz.scenes.affine import Affine, segments
from gdviz.scenes.context import Series
from gdviz.scenes.marks import Mark, Panel, mark, pointer

MOST_POINTS = 400
MOST_RESIDUALS = 120


def drawn_rows(problem: Model, most: int = MOST_POINTS) -> Indices:
    """All the rows, or a fixed random sample of a large table."""
    rows = len(problem.y)
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def held_out(model: Model) -> tuple[Array, Array]:
    """Some of the validation rows, in the original units. There may be none."""
    if model.validation is None:
        return model.raw_X[:0], model.y[:0]
    every = 1 + len(model.validation.y) // MOST_POINTS
    return model.validation.raw_X[::every], model.validation.y[::every]


def titled(panel: Panel, drawn: int, rows: int) -> Panel:
    """As a panel of data, which owns up to rows that are left out."""
    some = f" ({drawn} of {rows:,} rows)" * (drawn < rows)
    return replace(panel, title=panel.title + some, prominence=2)


def fit_panel(problem: Model, all_series: Sequence[Series], starts: Sequence[Array]) -> Panel:
    """A line or a plane through the data; with more features, predicted against actual."""
    rows = drawn_rows(problem)
    X, y = problem.X[rows], problem.y[rows]
    # Leave room for the model at the start, unless that would flatten the data.
    room = np.ptp(y) * 0.6
    opening = (problem.design(X) @ np.column_stack(starts)).clip(y.min() - room, y.max() + room)
    heights = axes.spanning(np.append(y, opening), 0.08)
    draw = {1: _line, 2: _plane}.get(X.shape[1], _predictions)
    title, frame, marks = draw(problem, X, y, all_series, heights)
    middle = X.mean(axis=0)
    across = middle if len(middle) <= 2 else [y.mean()]
    for series in all_series:
        marks.append(
            pointer(*across, _predicted(problem, series, list(middle)), colour=series.colour)
        )
    return titled(Panel(title, frame, tuple(marks), view=(-55, 18)), len(rows), len(problem.y))


Drawn = tuple[str, tuple[axes.Axis, ...], list[Mark]]


def _predicted(problem: Model, series: Series, features: Sequence[Array]) -> Affine:
    weights = problem.design(np.column_stack(features)).T
    return reduce(Affine.__add__, (series[f"theta{i}"] * by for i, by in enumerate(weights)))


def _data(*coordinates: Array) -> Mark:
    size = 3.8 if len(coordinates[0]) <= 40 else 2.6
    return mark("points", *coordinates, colour="curve", size=size, opacity=0.85, label="data")


def validation_rows(x: Array, y: Array) -> Mark:
    return mark("points", x, y, colour="purple", symbol="ring", size=3, label="validation rows")


def residuals(x: Array, heights: Affine) -> Mark:
    """A stick from each row to the fit. `heights` are the sticks' ends, as segments."""
    return mark("line", segments(x, x), heights, colour="faint", size=1, label="residuals")


def around_a_curve(x: Array, y: Array) -> tuple[axes.Span, axes.Span]:
    """The region for these rows, with room for a curve to swing."""
    return axes.spanning(x, 0.04), axes.spanning(y, 0.2)


def _line(
    problem: Model, X: Array, y: Array, all_series: Sequence[Series], heights: axes.Span
) -> Drawn:
    x, span = X[:, 0], axes.spanning(X)
    marks = [_data(x, y)]
    if problem.validation:
        other_X, other_y = held_out(problem)
        other_x = problem.inputs(other_X)[:, -1]
        marks.append(validation_rows(other_x, other_y))
        span, heights = around_a_curve(np.append(x, other_x), np.append(y, other_y))
    if len(all_series) == 1 and len(x) <= MOST_RESIDUALS:
        marks.append(residuals(x, segments(y, _predicted(problem, all_series[0], [x]))))
    for series in all_series:
        ends = _predicted(problem, series, [np.array(span)])
        marks.append(mark("line", span, ends, colour=series.colour, size=3))
    frame = axes.linear(problem.labels[0], span), axes.linear(problem.data.target, heights)
    return "The data and the line", frame, marks


def _plane(
    problem: Model, X: Array, y: Array, all_series: Sequence[Series], heights: axes.Span
) -> Drawn:
    spans = [axes.spanning(feature, 0.02) for feature in X.T]
    across, along = (np.linspace(*span, 5) for span in spans)
    corners = [across[[0, -1, -1, 0]], along[[0, 0, -1, -1]]]
    wires = [
        segments(np.append(across, [across[0]] * 5), np.append(across, [across[-1]] * 5)).base,
        segments(np.append([along[0]] * 5, along), np.append([along[-1]] * 5, along)).base,
    ]
    marks = [_data(*X.T, y)]
    for series in all_series:
        sheet, grid = (_predicted(problem, series, at) for at in (corners, wires))
        marks.append(mark("area", *corners, sheet, colour=series.colour, opacity=0.16))
        marks.append(mark("line", *wires, grid, colour=series.colour, size=1))
    labels = (*problem.labels, problem.data.target)
    frame = tuple(axes.linear(*each, 5) for each in zip(labels, (*spans, heights), strict=True))
    return "The data and the plane", frame, marks


def _predictions(
    problem: Model, X: Array, y: Array, all_series: Sequence[Series], heights: axes.Span
) -> Drawn:
    span, target = axes.spanning(y), problem.data.target
    marks = [mark("line", span, span, colour="faint", size=1, dashed=True, label="perfect fit")]
    for series in all_series:
        predicted = _predicted(problem, series, list(X.T))
        marks.append(mark("points", y, predicted, colour=series.colour, size=2, opacity=0.7))
    frame = axes.linear(f"actual {target}", span), axes.linear(f"predicted {target}", heights)
    return "Predicted and actual", frame, marks
