"""Lesson 08: mini-batches."""

from typing import Any

import numpy as np

from gdviz.core.arrays import Array, Indices
from gdviz.core.descent.trace import Trace
from gdviz.core.problems.regression import Regression
from gdviz.course.check.exercises import lines, walks
from gdviz.course.check.exercises.lines import FIVE, PLANE, THREE, true_gradient, with_ones
from gdviz.course.check.given import Code
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Mistake, multiples
from gdviz.course.check.pictures import runs
from gdviz.render.player import Player

_SAME = ("X", "y", "rows")


def _batch_gradient(theta: Array, X: Array, y: Array, rows: Indices) -> Array:
    return true_gradient(theta, X[rows], y[rows])


def _on(cases: list[tuple[Array, ...]], *rows: int) -> list[tuple[Any, ...]]:
    return [(*case, np.array(rows)) for case in cases]


def _in_epochs(one_epoch: Code) -> Player:
    """`one_epoch` is as the exercise of that name."""
    x, y = lines.gentle_line()

    def run(alpha: float = 0.1, batch_size: int = 3) -> Trace:
        points, random = [np.array([14.0, -3.0])], np.random.default_rng(0)
        for _ in range(8):
            order = random.permutation(len(y))
            points += list(one_epoch(points[-1], with_ones(x), y, order, batch_size, alpha))[1:]
        return Trace.from_points(Regression(x, y), points)

    sizes = [1, 2, 3, 4, 5, 7, 10, 20]
    return runs(
        run,
        alpha=(0.02, 0.4, 0.02),
        batch_size=sizes,
        panels=["fit", "contour"],
        title=lines.GENTLE,
    )


def _through(
    update: Code = walks.plain,
    gradient: Code = _batch_gradient,
    firsts: Code = lambda m, size: range(0, m, size),
) -> Code:
    def epoch(theta: Array, X: Array, y: Array, order: Any, size: int, *by: float) -> list[Array]:
        points = [theta]
        for first in firsts(len(y), size):
            g = gradient(points[-1], X, y, order[first : first + size])
            points.append(update(points[-1], g, *by))
        return points

    return epoch


def _table(theta: Array, X: Array, y: Array, rows: Indices) -> Array:
    return np.subtract.outer(X[rows] @ theta, y[rows])


_ALL_ROWS = Mistake("all_rows", "You use all the rows, not only those of the batch.")

batch_gradient = make(
    _batch_gradient,
    _on(THREE, 1, 2) + _on(FIVE, 3, 0, 4, 1) + _on(FIVE, 2),
    lines.wrong_gradients(_batch_gradient, _SAME)
    | {
        _ALL_ROWS: lambda theta, X, y, rows: true_gradient(theta, X, y),
        Mistake("first_rows", "You use the first rows of the data, not those in rows."): (
            lambda theta, X, y, rows: _batch_gradient(theta, X, y, np.arange(len(rows)))
        ),
        lines.TABLE: [
            multiples(lambda t, X, y, rows: X[rows].T @ _table(t, X, y, rows), per=_SAME),
            multiples(lambda t, X, y, rows: X[rows].T @ _table(t, X, y, rows).T, per=_SAME),
        ],
    },
    label=lines.partial_label,
    further=(lines.ONE_FEATURE, _on(PLANE, 4, 1, 2)),
    figure=lambda f: _in_epochs(_through(gradient=f)),
)


def _epoch(theta: Array, X: Array, y: Array, order: Indices, size: int, alpha: float) -> Any:
    return _through()(theta, X, y, order, size, alpha)


def _divided_by(divisor: Code) -> Code:
    def epoch(theta: Array, X: Array, y: Array, order: Indices, size: int, alpha: float) -> Any:
        def gradient(*given: Any) -> Array:
            return _batch_gradient(*given) * len(given[-1]) / divisor(len(y), size)

        return _through(gradient=gradient)(theta, X, y, order, size, alpha)

    return epoch


epoch = make(
    _epoch,
    [
        (*THREE[0], np.array([2, 0, 1]), 2, 0.1),
        (*FIVE[2], np.array([3, 0, 4, 2, 1]), 3, 0.05),
        (*FIVE[3], np.array([1, 4, 0, 3, 2]), 1, 0.02),
        (*PLANE[1], np.array([4, 2, 1, 0, 3]), 2, 0.03),
    ],
    walks.wrong_updates(_through, per=["X", "size", "alpha"])
    | {
        Mistake("short_batch", "A last batch that is shorter than size gets no step."): _through(
            firsts=lambda m, size: range(0, m - size + 1, size)
        ),
        Mistake("divisor", "You divide by size, even when the last batch is shorter."): _divided_by(
            lambda m, size: size
        ),
        Mistake("divisor", "You divide by the number of all the rows, not by the batch's."): (
            _divided_by(lambda m, size: m)
        ),
        Mistake("divisor", "You add up the batch's gradients. Take their mean."): _divided_by(
            lambda m, size: 1
        ),
        Mistake("overlap", "Your batches overlap. Each begins where the last one ends."): _through(
            firsts=lambda m, size: range(m)
        ),
        Mistake("first_rows", "You take the rows as they stand in X, not as order lists them."): (
            lambda theta, X, y, order, *more: _epoch(theta, X, y, np.sort(order), *more)
        ),
        _ALL_ROWS: _through(gradient=lambda theta, X, y, rows: true_gradient(theta, X, y)),
    }
    | walks.wrong_lists(_epoch),
    label=walks.point_label(0),
    row="point",
    path=lambda f, theta, X, y, *more: Trace.from_points(
        Regression(X[:, 1:], y), f(theta, X, y, *more)
    ),
    figure=_in_epochs,
)
