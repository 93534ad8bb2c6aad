"""Lesson 16: a new gradient, gaps in the data, and a program with several faults."""

from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.trace import Trace
from gdviz.core.problems.regression import Regression
from gdviz.course.check.exercises import lines, walks
from gdviz.course.check.exercises.lines import FIVE, PLANE, THREE, true_fit, with_ones
from gdviz.course.check.given import Code
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Family, Mistake
from gdviz.course.check.pictures import runs
from gdviz.render.player import Player
from gdviz.render.views import explore

_GAP = np.nan


def _with_gaps() -> tuple[Array, Array]:
    x, y = lines.gentle_line()
    return x, np.where(np.isin(np.arange(len(y)), [3, 11, 16]), _GAP, y)


def _power(power: int) -> Code:
    return lambda theta, X, y: X.T @ (X @ theta - y) ** power / len(y)


def _flat_bottom(f: Code) -> Player:
    x, y = lines.gentle_line()
    y = y / 10

    def loss(intercept: Any, slope: Any) -> Any:
        return np.mean((intercept + slope * x - y) ** 4) / 4

    def run(alpha: float = 0.1, steps: int = 200) -> Trace:
        points = walks.walk((1.4, -0.3), steps, lambda t: t - alpha * f(t, with_ones(x), y))
        return Trace.from_points(loss, points)

    view = [(-0.2, 1.8), (-0.5, 1.1)]
    return runs(
        run,
        alpha=(0.01, 0.3, 0.01),
        steps=[10, 30, 100, 200, 500, 1000],
        limits=view,
        panels=["contour", "gap"],
    )


fourth_gradient = make(
    _power(3),
    [*lines.cases(with_ones([1, 2]), [1, 2], (0, 0), (1, 1.5)), *THREE[2:], *FIVE, *PLANE],
    lines.wrong_gradients(_power(3))
    | {
        Mistake("wrong_power", "The power of r is wrong. What is the derivative of r⁴/4?"): [
            _power(power) for power in (1, 2, 4)
        ],
        Mistake("brackets", "You add up the residuals first, and only then take the power."): [
            lambda theta, X, y: (X.T @ (X @ theta - y)) ** 3 / len(y),
            lambda theta, X, y: _power(1)(theta, X, y) ** 3,
        ],
    },
    label=lines.partial_label,
    figure=_flat_bottom,
)


def _rows(gaps: Code, keep: Code = np.flatnonzero) -> Code:
    return lambda X, y: keep(~gaps(np.isnan(X).any(axis=1), np.isnan(y)))


def _without_gaps(f: Code) -> Player:
    x, y = _with_gaps()
    rows = f(with_ones(x), y).astype(int)
    return explore(Regression(x[rows], y[rows]), (14, -3), 0.2, panels=["fit", "contour"])


whole_rows = make(
    _rows(np.logical_or),
    [
        (with_ones([2, _GAP, 4, 5, 6]), np.array([3, 4, 5, _GAP, 7])),
        (np.array([[_GAP, 1, 2], [3, 4, 5], [6, 7, _GAP], [0, 0, 0]]), np.array([_GAP, 1, 2, 0])),
        (np.array([[2], [_GAP], [3]]), np.array([1.0, 0.0, -1.0])),
        (with_ones([2, 3]), np.array([1.0, -1.0])),
    ],
    {
        Mistake("only_y", "Rows with a gap in X stay in."): _rows(lambda in_X, in_y: in_y),
        Mistake("only_X", "Rows with a gap in y stay in."): _rows(lambda in_X, in_y: in_X),
        Mistake("both", "You leave a row out only if it has a gap in both X and y."): _rows(
            np.logical_and
        ),
        Mistake("inverted", "Those are the rows that have a gap."): _rows(
            lambda in_X, in_y: ~(in_X | in_y)
        ),
        Mistake("mask", "You have True or False for each row. Return the numbers of the rows."): (
            _rows(np.logical_or, lambda mask: mask)
        ),
        Mistake("no_gap_found", "You find no gap. nan equals nothing, so use np.isnan, not ==."): (
            lambda X, y: np.arange(len(y))
        ),
    },
    label=lambda i: f"Your number at [{i}]",
    figure=_without_gaps,
)


def _train(X: Array, y: Array, alpha: float, steps: int) -> Array:
    whole = ~np.isnan(y)
    return true_fit(X[whole], y[whole], alpha, steps)


def _stride(fit: Code, sign: int) -> Family:
    return Family(lambda X, y, alpha, steps, by: fit(X, y, sign * by * alpha, steps), ["X", "y"])


train = make(
    _train,
    [
        (with_ones([0, 2]), np.array([2.0, 4.0]), 0.1, 2),
        (*FIVE[0][1:], 0.05, 4),
        (with_ones([0, 1, 2]), np.array([2, _GAP, 4]), 0.1, 2),
        (PLANE[0][1], np.array([_GAP, 0, 7, -2, _GAP]), 0.03, 3),
    ],
    {
        Mistake("gaps", "One gap in y turns all of θ into nan."): true_fit,
        Mistake("frozen", "θ never changes. Is the result of the step kept?"): (
            lambda X, y, alpha, steps: _train(X, y, 0, steps)
        ),
        Mistake("zeros", "You count a gap as a 0, which is false data."): (
            lambda X, y, *more: true_fit(X, np.nan_to_num(y), *more)
        ),
        walks.UPHILL: _stride(_train, -1),
        walks.STRIDE: _stride(_train, 1),
        # With two faults at once, no one name would be the whole truth.
        f"{walks.UPHILL.hint} Mend that first.": _stride(true_fit, -1),
        f"{walks.STRIDE.hint} Mend that first.": _stride(true_fit, 1),
    }
    | walks.wrong_counts(_train),
    label=walks.point_label(0),
    row="point",
    path=lines.fitted,
    figure=lambda f: lines.fit_with(f, *_with_gaps()),
)
