"""Lesson 11: Newton's method, and backtracking."""

from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.trace import Trace
from gdviz.course.check.exercises import walks
from gdviz.course.check.exercises.walks import Slope
from gdviz.course.check.given import Code, Given
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Family, Mistake
from gdviz.course.check.pictures import runs
from gdviz.render.player import Player

_WELL = Slope("4θ³ − 8θ + 1", lambda t: 4 * t**3 - 8 * t + 1, loss=lambda t: t**4 - 4 * t**2 + t)
_WELL_CURVES = Given("12θ² − 8", lambda t: 12 * t**2 - 8)
_VIEW = (-2.5, 2.5)
_AWAY = Mistake("sign", "The sign is wrong: you move away from the flat spot of the parabola.")


def _wrong_jumps(using: Code, per: list[str]) -> dict[Mistake, Any]:
    """`using(move)` moves by `move(slope, curvature)`, and passes on a family's factor."""
    return {
        _AWAY: Family(using(lambda slope, curvature, by: by * slope / curvature), per),
        walks.STRIDE: Family(using(lambda slope, curvature, by: -by * slope / curvature), per),
        Mistake(
            "times_curvature", "You multiply by the curvature. More of it means a shorter move."
        ): (using(lambda slope, curvature: -slope * curvature)),
        Mistake("inverted", "The slope and the curvature have changed places."): using(
            lambda slope, curvature: -curvature / slope
        ),
    }


def _jumps(f: Code) -> Player:
    def run(start: float = 2.2) -> Trace:
        points = walks.walk(start, 10, lambda t: f(float(t), _WELL(t), _WELL_CURVES(t)))
        return Trace.from_points(_WELL.loss, points)

    return runs(run, start=(-2.4, 2.4, 0.1), limits=_VIEW)


newton_step = make(
    lambda theta, slope, curvature: theta - slope / curvature,
    [(5.0, 6.0, 2.0), (-1.0, -3.0, 4.0), (0.3, -1.3, -6.5), (2.0, 0.7, 0.1)],
    _wrong_jumps(lambda move: lambda theta, *given: theta + move(*given), [])
    | {
        Mistake("overwritten", "That is the move alone. Return the place where it lands."): (
            lambda theta, slope, curvature: -slope / curvature
        ),
        Mistake("brackets", "θ is divided by the curvature too."): (
            lambda theta, slope, curvature: (theta - slope) / curvature
        ),
    },
    label="Your next θ",
    figure=_jumps,
)


def _jumping(move: Code) -> Code:
    return lambda slope, curvature, start, alpha, steps, *by: walks.walk(
        start, steps, lambda t: t + alpha * move(slope(t), curvature(t), *by)
    )


def _newton(slope: Code, curvature: Code, start: float, alpha: float, steps: int) -> Array:
    return _jumping(lambda s, c: -s / c)(slope, curvature, start, alpha, steps)


def _damped(f: Code) -> Player:
    slope = Slope("", lambda t: t / np.hypot(1, t), loss=lambda t: np.sqrt(1 + t**2))

    def run(alpha: float = 0.5, start: float = 1.1) -> Trace:
        return walks.path(f, slope, lambda t: np.hypot(1, t) ** -3, start, alpha, 20)

    return runs(run, alpha=(0.05, 1, 0.05), start=(-2, 2, 0.1), limits=(-4, 4))


newton = make(
    _newton,
    [
        (
            Slope("θ³", lambda t: t**3, loss=lambda t: t**4 / 4),
            Given("3θ²", lambda t: 3 * t**2),
            *(9.0, 1.0, 3),
        ),
        (_WELL, _WELL_CURVES, -2.2, 0.5, 4),
        (_WELL, _WELL_CURVES, 0.3, 0.8, 3),
    ],
    _wrong_jumps(_jumping, ["alpha"])
    | walks.wrong_counts(_newton)
    | {
        Mistake("stale_curvature", "Every step uses the curvature at the start."): (
            lambda slope, curves, start, *more: _newton(
                slope, lambda _: curves(start), start, *more
            )
        ),
        walks.STALE: [
            lambda slope, curves, start, *more: _newton(
                lambda _: slope(start), curves, start, *more
            ),
            lambda s, c, start, *more: _newton(
                lambda _: s(start), lambda _: c(start), start, *more
            ),
        ],
    },
    label=walks.point_label(),
    path=walks.path,
    figure=_damped,
)


def _searching(
    fall: Code = lambda alpha, g: 1e-4 * alpha * (g @ g), again: bool = True, halvings: int = 99
) -> Code:
    def line_search(J: Code, gradient: Code, start: Array, steps: int) -> Array:
        alpha = 1.0

        def move(theta: Array) -> Array:
            nonlocal alpha
            g, alpha = gradient(theta), 1.0 if again else alpha
            for _ in range(halvings):
                if not J(theta - alpha * g) > J(theta) - fall(alpha, g):
                    break
                alpha /= 2
            return theta - alpha * g

        return walks.walk(start, steps, move)

    return line_search


def _valley(first: float, second: float) -> tuple[Given, Slope]:
    a, b = (f"{factor:g}".removeprefix("1" * (factor == 1)) for factor in (first, second))
    slope = walks.slope_of(
        f"[{2 * first:g}θ₁, {2 * second:g}θ₂]",
        lambda x, y: [2 * first * x, 2 * second * y],
        lambda x, y: first * x**2 + second * y**2,
    )
    return Given(f"{a}θ₁² + {b}θ₂²", slope.loss), slope


def _in_a_valley(f: Code) -> Player:
    def run(steepness: int = 10) -> Trace:
        J, gradient = _valley(1, steepness)
        return Trace.from_points(J.function, f(J, gradient, np.array([4.0, 1.0]), 30))

    return runs(run, steepness=(1, 30, 1), limits=[(-2, 5), (-2, 2)], panels=["contour", "gap"])


line_search = make(
    _searching(),
    [
        (*_valley(1, 3), np.array([2.0, 1.0]), 2),
        (*_valley(1, 10), np.array([4.0, 1.0]), 4),
        (*_valley(0.25, 0.5), np.array([-2.0, 1.0]), 3),  # α = 1 is accepted
        (*_valley(1, 1), np.array([1.0, -2.0]), 2),  # it lands on the minimum, and must stay there
        # At α = 0.25, J falls by a little less than is asked for, and then by a little more.
        (*_valley(3.9998, 1), np.array([2.0, 0.0]), 1),
        (*_valley(3.9994, 1), np.array([2.0, 0.0]), 1),
        (*_valley(3, 1), np.array([0.002, 0.001]), 1),  # the gradient is small
    ],
    {
        Mistake("alpha_kept", "Each step begins from the last step's α. It should begin from 1."): (
            _searching(again=False)
        ),
        Mistake("one_halving", "You halve α at most once in a step. Once may not be enough."): (
            _searching(halvings=1)
        ),
        Mistake("any_fall", "You accept a step that lowers J too little, or not at all."): [
            _searching(lambda alpha, g: 0),
            _searching(lambda alpha, g: -1e-4 * alpha * (g @ g)),
        ],
        Mistake("wrong_fall", "The fall that you ask for is not 0.0001 α |g|²."): [
            _searching(lambda alpha, g: 1e-4 * alpha * np.hypot(*g)),
            _searching(lambda alpha, g: 1e-4 * (g @ g)),
        ],
    }
    | walks.wrong_counts(_searching()),
    label=walks.point_label(),
    row="point",
    path=lambda f, J, *more: Trace.from_points(J.function, f(J, *more)),
    figure=_in_a_valley,
)
