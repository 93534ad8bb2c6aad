"""Lesson 04: descent in two parameters."""

from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.trace import Trace
from gdviz.course.check.exercises import walks
from gdviz.course.check.exercises.walks import BENT, BOWL
from gdviz.course.check.given import Code
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Mistake
from gdviz.course.check.pictures import runs
from gdviz.course.check.slips import BROADCAST, INTEGER
from gdviz.render.player import Player

_VIEW = [(-3, 3), (-2.5, 2.5)]


def _descent(gradient: Code, start: Array, alpha: float, steps: int) -> Array:
    return walks.walk(start, steps, lambda t: t - alpha * gradient(t))


def _in_turn(*order: int) -> Code:
    return lambda g, start, alpha, n: walks.walk(start, n, walks.one_by_one(g, alpha, order))


def _uncopied(gradient: Code, theta: Array, alpha: float, steps: int) -> list[Array]:
    for _ in range(steps):
        theta -= alpha * gradient(theta)
    return [theta] * (steps + 1)


def _summed(gradient: Code, start: Array, alpha: float, steps: int) -> Array:
    total = np.zeros(2)
    return walks.walk(start, steps, lambda t: t - alpha * np.add(total, gradient(t), out=total))


def _column_minus_flat(gradient: Code, start: Array, alpha: float, steps: int) -> Array:
    return gradient(start[:, None] - gradient(start))


def _on_the_bowl(f: Code) -> Player:
    def run(alpha: float = 0.1, **start: float) -> Trace:
        return walks.path(f, BOWL, np.array([2.0, *start.values()]), alpha, 40)

    return runs(
        run,
        alpha=(0.02, 0.7, 0.02),
        limits=_VIEW,
        panels=["contour", "loss"],
        **{"start θ₂": (-2, 2, 0.25)},
    )


descent = make(
    _descent,
    [
        (BOWL, np.array([2.0, 1.0]), 0.1, 3),
        (BENT, np.array([-1.5, 2.25]), 0.05, 6),
        (BOWL, np.array([2, 1]), 0.1, 3),  # again, so that only the start's type can be to blame
    ],
    walks.wrong_updates(walks.descending, per=["alpha"])
    | walks.wrong_counts(_descent)
    | {
        walks.STALE: [
            lambda g, start, *more: _descent(lambda _: g(start), start, *more),
            lambda g, start, alpha, steps: [start] + [start - alpha * g(start)] * steps,
        ],
        Mistake("stale", "Each step uses the sum of all the gradients so far."): _summed,
        walks.SEQUENTIAL: [_in_turn(0, 1), _in_turn(1, 0)],
        Mistake("intercept", "θ₁ never moves. Each step must move both parameters."): _in_turn(1),
        Mistake("frozen", "θ₂ never moves. Each step must move both parameters."): _in_turn(0),
        Mistake("one_partial", "Both parameters move by the same partial. Each has its own."): [
            walks.descending(lambda t, g, alpha: t - alpha * g[0]),
            walks.descending(lambda t, g, alpha: t - alpha * g[1]),
        ],
        Mistake("order", "Each parameter moves by the other one's partial."): walks.descending(
            lambda t, g, alpha: t - alpha * g[::-1]
        ),
        Mistake("aliasing", f"{walks.ALIASING.hint} Begin with a copy of start."): _uncopied,
        INTEGER: lambda g, start, alpha, steps: walks.walk(
            np.trunc(start), steps, lambda t: np.trunc(t - alpha * g(t))
        ),
        BROADCAST: [
            _column_minus_flat,
            lambda g, start, alpha, steps: np.subtract(t := 1.0 * start, t[:, None], out=t),
        ],
    },
    label=walks.point_label(),
    row="point",
    path=walks.path,
    figure=_on_the_bowl,
)


def _settling(update: Code, flat: Code = lambda g, tol: abs(g).max() <= tol, more: int = 0) -> Code:
    def settle(
        gradient: Code, start: Any, alpha: float, tol: float, most: int, *by: float
    ) -> Array:
        points = walks.descending(update)(gradient, start, alpha, most + more, *by)
        stops = (k for k, point in enumerate(points) if flat(gradient(point), tol))
        return points[: next(stops, len(points)) + 1]

    return settle


def _settle(gradient: Code, start: Array, alpha: float, tol: float, max_steps: int) -> Array:
    return _settling(walks.plain)(gradient, start, alpha, tol, max_steps)


def _one_late(gradient: Code, start: Array, alpha: float, tol: float, most: int) -> Array:
    return _descent(
        gradient, start, alpha, min(most, len(_settle(gradient, start, alpha, tol, most)))
    )


def _until_flat(f: Code) -> Player:
    def run(alpha: float = 0.1, tol: float = 0.5) -> Trace:
        return walks.path(f, BOWL, np.array([2.5, 0.5]), alpha, tol, 100)

    tols = [0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.5, 1, 2]
    return runs(run, alpha=(0.02, 0.7, 0.02), tol=tols, limits=_VIEW, panels=["contour", "loss"])


_ROUND = walks.slope_of("[2θ₁, 2θ₂]", lambda a, b: [2 * a, 2 * b], lambda a, b: a**2 + b**2)

settle = make(
    _settle,
    [
        (_ROUND, np.array([4.0, 1.0]), 0.25, 1.5, 10),
        (_ROUND, np.array([-1.0, -4.0]), 0.25, 1.5, 10),
        (_ROUND, np.array([4.0, 4.0]), 0.25, 1.0, 10),  # the partials land exactly on tol
        (_ROUND, np.array([3.0, -3.0]), 0.25, 2.0, 10),  # they pass before their length does
        (_ROUND, np.array([0.25, -0.5]), 0.25, 1.5, 10),  # no step is needed
        (BOWL, np.array([2.0, 1.0]), 0.1, 0.01, 3),  # too slow
        (BENT, np.array([-1.5, 2.25]), 0.2, 0.1, 30),
    ],
    walks.wrong_updates(_settling, per=["alpha"])
    | walks.wrong_lists(_settle)
    | {
        Mistake("any_partial", "Your loop stops when one partial is small. All of them must be."): (
            _settling(walks.plain, lambda g, tol: abs(g).min() <= tol)
        ),
        Mistake("no_size", "Your test takes a negative partial as small, however steep it is."): [
            _settling(walks.plain, lambda g, tol: g.max() <= tol),
            _settling(walks.plain, lambda g, tol: abs(g.max()) <= tol),
        ],
        Mistake("length", "You test the gradient's length. This rule tests each partial alone."): [
            _settling(walks.plain, lambda g, tol: np.hypot(*g) <= tol),
            _settling(walks.plain, lambda g, tol: np.hypot(*g) < tol),
        ],
        Mistake("reversed_test", "Your loop stops if a partial is large. It should go on then."): (
            _settling(walks.plain, lambda g, tol: abs(g).max() > tol)
        ),
        Mistake("boundary", "Your loop goes on when the size of a partial is exactly tol."): (
            _settling(walks.plain, lambda g, tol: abs(g).max() < tol)
        ),
        Mistake("count", "Your loop can take one step more than max_steps."): (
            _settling(walks.plain, more=1)
        ),
        Mistake("count", "Your loop can stop one step before max_steps. The start is no step."): (
            _settling(walks.plain, more=-1)
        ),
        Mistake(
            "late_test", "Your loop takes one more step after the gradient is small."
        ): _one_late,
    },
    label=walks.point_label(),
    row="point",
    path=walks.path,
    figure=_until_flat,
)
