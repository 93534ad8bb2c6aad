"""Lessons 02 and 03: steps along a curve, and how many are needed."""

from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.trace import Trace
from gdviz.course.check.exercises import walks
from gdviz.course.check.exercises.walks import Slope
from gdviz.course.check.given import Code
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Mistake
from gdviz.course.check.pictures import graph, runs
from gdviz.render.player import Player

_SQUARE = Slope("2θ", lambda t: 2 * t, loss=lambda theta: theta**2)
_PARABOLA = Slope("2(θ − 2.5)", lambda t: 2 * (t - 2.5), loss=lambda theta: (theta - 2.5) ** 2 - 1)
_QUARTIC = Slope("θ³ + 1", lambda t: t**3 + 1, loss=lambda theta: theta**4 / 4 + theta)
_RESTART = Mistake("restart", "Every step sets off from the start again, not from the last θ.")


def _down_the_parabola(points: Code) -> Player:
    def run(alpha: float = 0.1, start: float = 0.0) -> Trace:
        return Trace.from_points(_PARABOLA.loss, points(start, alpha))

    return runs(run, alpha=(0.05, 1.1, 0.05), start=(-1, 6, 0.5), limits=(-1.5, 6.5))


def _steps_of(f: Code, theta: float, slope: float, alpha: float) -> Trace:
    """Down the parabola that has this slope at θ, and its bottom at J = 0."""
    bottom = theta - slope / 2
    points = walks.walk(theta, 4, lambda t: f(float(t), 2 * (float(t) - bottom), alpha))
    return Trace.from_points(lambda theta: (theta - bottom) ** 2, points)


step = make(
    lambda theta, slope, alpha: theta - alpha * slope,
    [(t, s, alpha) for alpha in (0.1, 0.4) for t, s in [(1.0, 2.0), (0.5, -4.0), (-3.2, 0.7)]],
    walks.wrong_updates(lambda update: update, per=["alpha"]),
    label="Your next θ",
    path=_steps_of,
    figure=lambda f: _down_the_parabola(
        lambda start, alpha: walks.walk(start, 30, lambda t: f(float(t), _PARABOLA(t), alpha))
    ),
)


def _walk(slope: Code, start: float, alpha: float, steps: int) -> Array:
    return walks.walk(start, steps, lambda t: t - alpha * slope(t))


walk = make(
    _walk,
    [(_SQUARE, 4.0, 0.25, 3), (_PARABOLA, -1.0, 0.1, 5), (_QUARTIC, 1.5, 0.2, 4)],
    walks.wrong_updates(walks.descending, per=["alpha"])
    | walks.wrong_counts(_walk)
    | {
        walks.STALE: lambda slope, start, *more: _walk(lambda _: slope(start), start, *more),
        _RESTART: [
            lambda slope, start, alpha, n: walks.walk(start, n, lambda t: start - alpha * slope(t)),
            lambda slope, start, alpha, n: [start] + [start - alpha * slope(start)] * n,
        ],
    },
    label=walks.point_label(),
    path=walks.path,
    figure=lambda f: _down_the_parabola(lambda start, alpha: f(_PARABOLA, start, alpha, 30)),
)


def _count(
    gradient: Code, theta: float, tol: float, most: int, move: Code, steep: Code | None = None
) -> int:
    steps, steep = 0, steep or (lambda g, tol: abs(g) > tol)
    while steps < most and steep(gradient(theta), tol):
        theta, steps = move(theta), steps + 1
    return steps


def _counting(update: Code, steep: Code | None = None, more: int = 0) -> Code:
    def count(gradient: Code, start: float, alpha: float, tol: float, most: int, *by: float) -> int:
        def move(theta: float) -> float:
            return update(theta, gradient(theta), alpha, *by)

        return _count(gradient, start, tol, most + more, move, steep)

    return count


def _steps_needed(gradient: Code, start: float, alpha: float, tol: float, max_steps: int) -> int:
    return _counting(walks.plain)(gradient, start, alpha, tol, max_steps)


def _visited(f: Code, gradient: Slope, *more: Any) -> Trace:
    """A count says little, but the points where the slope was asked for are the walk itself."""
    points: dict[float, None] = {}

    def watched(theta: float) -> float:
        points[theta] = None
        return gradient(theta)

    f(watched, *more)
    return Trace.from_points(gradient.loss, list(points))


def _counts(f: Code) -> Player:
    alphas = np.linspace(0.01, 1.05, 105)

    def curves(digits: float) -> dict[str, Any]:
        return {"your count": [f(_PARABOLA, 0.0, a, 10**-digits, 100) for a in alphas.tolist()]}

    title, digits = "Steps on this lesson's parabola", ("decimals of tol", 3, np.arange(1, 9))
    return graph(curves, ("α", alphas), ("steps, up to 100", (0, 105)), title, digits=digits)


steps_needed = make(
    _steps_needed,
    [
        (_SQUARE, 4.0, 0.25, 1.5, 10),
        (_SQUARE, -4.0, 0.25, 1.5, 10),
        (_SQUARE, 4.0, 0.25, 1.0, 10),  # the slope lands exactly on tol
        (_SQUARE, 4.0, 0.5, 1.0, 10),  # one step is enough
        (_PARABOLA, 2.5, 0.1, 1e-5, 100),  # no step is needed
        (_PARABOLA, 4.0, 0.8, 1e-3, 100),  # the slope changes sign
        (_QUARTIC, 1.0, 0.1, 1e-3, 100),
        (_PARABOLA, 0.0, 0.01, 1e-5, 30),  # too slow
        (_PARABOLA, 0.0, 1.0, 1e-5, 50),  # never arrives
    ],
    {
        Mistake("stale", "You only ever take the slope at the start. Does each round move on?"): (
            _counting(lambda theta, g, alpha: theta)
        )
    }
    | walks.wrong_updates(_counting, per=["alpha"])
    | {
        walks.STALE: lambda g, start, alpha, tol, most: _count(
            g, start, tol, most, lambda t: t - alpha * g(start)
        ),
        _RESTART: [
            lambda g, start, a, tol, most: _count(g, start, tol, most, lambda t: start - a * g(t)),
            lambda g, s, a, tol, most: _count(g, s, tol, most, lambda t: s - a * g(s)),
        ],
        Mistake("no_size", "Your loop stops at any negative slope, however steep it is."): (
            _counting(walks.plain, lambda g, tol: g > tol)
        ),
        Mistake("boundary", "Your loop goes on when the size of the slope is exactly tol."): (
            _counting(walks.plain, lambda g, tol: abs(g) >= tol)
        ),
        Mistake("count", "Your loop can take one step more than max_steps."): (
            _counting(walks.plain, more=1)
        ),
    },
    label="Your count",
    watch="gradient",
    path=_visited,
    figure=_counts,
)


def _errors(f: Code) -> Player:
    steps = np.arange(13)

    def curves(alpha: float, curvature: float) -> dict[str, Any]:
        return {"your error": [f(1.0, alpha, curvature, k) for k in steps.tolist()]}

    sliders: dict[str, Any] = {
        "alpha": ("α", 0.1, np.linspace(0.02, 1.1, 55)),
        "curvature": ("λ", 2, np.linspace(0.2, 2, 19)),
    }
    return graph(curves, ("step", steps), ("error", (-2, 2)), "From an error of 1", **sliders)


error_after = make(
    lambda error, alpha, curvature, steps: error * (1 - alpha * curvature) ** steps,
    [
        (8.0, 0.25, 2.0, 3),
        (-2.5, 0.1, 3.0, 2),
        (1.5, 0.4, 4.0, 5),
        (2.0, 0.3, 8.0, 4),
        (3.0, 0.1, 2.0, 0),
    ],
    {
        Mistake("sign", "Your factor is 1 + αλ, so the error always grows."): (
            lambda e, alpha, curvature, k: e * (1 + alpha * curvature) ** k
        ),
        Mistake("times_steps", "You multiply by the number of steps. Try 3 steps, one by one."): (
            lambda e, alpha, curvature, k: e * (1 - alpha * curvature) * k
        ),
        Mistake("brackets", "The power covers the wrong part. What is multiplied in each step?"): [
            lambda e, alpha, curvature, k: (e * (1 - alpha * curvature)) ** k,
            lambda e, alpha, curvature, k: e * (1 - (alpha * curvature) ** k),
            lambda e, alpha, curvature, k: e * (1 - alpha * curvature**k),
        ],
        Mistake(
            "size_only", "That is the size of the error. Keep its sign, which tells the side."
        ): (lambda e, alpha, curvature, k: abs(e * (1 - alpha * curvature) ** k)),
    },
    label="Your error",
    figure=_errors,
)
