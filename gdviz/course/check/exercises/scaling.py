"""Lesson 07: standardizing, and the way back."""

from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.notation import subscript
from gdviz.core.problems.regression import Regression
from gdviz.course.check.exercises.lines import SCALE, SIGN
from gdviz.course.check.given import Code
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Mistake
from gdviz.course.check.pictures import graph
from gdviz.datasets import penguins
from gdviz.render.player import Player
from gdviz.render.views import explore


def _birds() -> tuple[Array, Array]:
    flippers, masses = penguins("flipper_length_mm", "body_mass_g")
    return np.array(flippers, float), np.array(masses, float) / 1000


def _round_bowl(f: Code) -> Player:
    flippers, masses = _birds()
    model = Regression(f(flippers[:, None]), masses)
    return explore(model, (1, -1), 0.3, panels=["fit", "contour"], max_steps=200)


def _by(mean_axis: int | None, deviation_axis: int | None) -> Code:
    return lambda X: (X - X.mean(mean_axis, keepdims=True)) / X.std(deviation_axis, keepdims=True)


standardize = make(
    lambda X: (X - X.mean(axis=0)) / X.std(axis=0),
    [
        (np.array([[1.0, 10], [5, 30]]),),
        (np.array([[1, 9.5], [2, 40], [3, 70]]),),
        (np.array([[1, -5, 0.2], [4, 0, 0.1], [2, 9, 0.7], [8, 3, 0.4]]),),
    ],
    {
        SIGN: "sign",
        SCALE: "scale",
        Mistake("scale", "Your deviation divides by m − 1. Ours divides by m, as NumPy's does."): (
            lambda X: (X - X.mean(0)) / X.std(0, ddof=1)
        ),
        Mistake("scale", "You divide by the variance, which is the square of the deviation."): (
            lambda X: (X - X.mean(0)) / X.var(0)
        ),
        Mistake("scale", "Your columns have mean 0, but their deviations have not changed."): (
            lambda X: X - X.mean(0)
        ),
        Mistake("no_mean", "Your columns have deviation 1, but not mean 0."): lambda X: (
            X / X.std(0)
        ),
        Mistake("brackets", "Only the mean is divided by the deviation. Check your brackets."): (
            lambda X: X - X.mean(0) / X.std(0)
        ),
        Mistake("no_axis", "You use a mean or a deviation of the whole table, not of a column."): [
            _by(None, None),
            _by(0, None),
            _by(None, 0),
        ],
        Mistake("wrong_axis", "You standardize each row. A feature is a column."): _by(1, 1),
    },
    label=lambda i, j: f"Your number at [{i}, {j}]",
    figure=_round_bowl,
)


def _back(slopes: Code, intercept: Code) -> Code:
    return lambda theta, mean, deviation: [
        intercept(theta[0], theta[1:], mean, deviation),
        *slopes(theta[1:], deviation),
    ]


def _intercept(first: float, slopes: Array, mean: Array, deviation: Array) -> float:
    return first - (slopes * mean / deviation).sum()


def _original_units(theta: Array, mean: Array, deviation: Array) -> Any:
    return _back(np.divide, _intercept)(theta, mean, deviation)


def _in_millimetres(f: Code) -> Player:
    (flippers, masses), ends = _birds(), np.array([168.0, 234.0])

    def curves(a: float, b: float) -> dict[str, Any]:
        raw = f(np.array([a, b]), flippers.mean(keepdims=True), flippers.std(keepdims=True))
        return {"your line, in the original units": raw[0] + raw[1] * ends}

    return graph(
        curves,
        ("flipper length (mm)", ends),
        ("body mass (kg)", (2, 7)),
        "The sliders are in standardized units",
        (flippers, masses),
        a=("θ₀", 3, np.linspace(2.5, 6, 36)),
        b=("θ₁", 0, np.linspace(-0.5, 1.5, 41)),
    )


original_units = make(
    _original_units,
    [
        (np.array([10.0, 6.0]), np.array([4.0]), np.array([2.0])),
        (np.array([1.0, 6.0, -2.0]), np.array([5.0, 3.0]), np.array([3.0, 4.0])),
        (np.array([-0.5, 1.5, 2.0, 0.7]), np.array([-2.0, 10.0, 0.3]), np.array([0.5, 8.0, 1.4])),
    ],
    {
        Mistake("intercept", "Your slopes are right, but θ₀ has not changed."): _back(
            np.divide, lambda first, *_: first
        ),
        Mistake("intercept", "Your slopes are right, but θ₀ is left out."): (
            lambda theta, mean, deviation: theta[1:] / deviation
        ),
        Mistake("sign", "Your slopes are right. In θ₀, a sign is wrong."): _back(
            np.divide, lambda first, slopes, *more: _intercept(first, -slopes, *more)
        ),
        Mistake("old_slopes", "Your slopes are right, but θ₀ uses them before they are divided."): (
            _back(np.divide, lambda first, slopes, mean, _: first - slopes @ mean)
        ),
        Mistake(
            "divided_twice", "Your slopes are right, but for θ₀ they are divided by σ twice."
        ): (_back(np.divide, lambda first, slopes, mean, s: _intercept(first, slopes, mean, s**2))),
        Mistake("inverted", "You multiply the slopes by σ."): [
            _back(np.multiply, _intercept),
            lambda theta, mean, deviation: _original_units(theta, mean, 1 / deviation),
        ],
    },
    label=lambda j: f"Your θ{subscript(j)}",
    figure=_in_millimetres,
)
