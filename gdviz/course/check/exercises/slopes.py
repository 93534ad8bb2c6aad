"""Lesson 01: slopes that are measured by a small nudge."""

from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.notation import subscript
from gdviz.core.problems.function import Function
from gdviz.course.check.given import Code, Given
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Mistake, multiples
from gdviz.course.check.pictures import graph
from gdviz.course.figures import tangent
from gdviz.render.player import Player

# Every slope below is large beside its curvature, so a one-sided nudge of 0.01 is within this.
_TOLERANCE = 0.02
_SIGN = Mistake("sign", "The sign is wrong. Look at the order of each subtraction.")
_SCALE = Mistake(
    "scale", "Your answers are all off by one factor. Over what distance is the rise taken?"
)
_ACROSS = np.linspace(-3, 3, 61)


# An imaginary nudge subtracts nothing, so the slope that a message shows is right to every digit.
def _slope(J: Given, theta: float) -> float:
    return J(theta + 1e-20j).imag / 1e-20


def _partials(J: Given, theta: Array) -> list[float]:
    return [J(theta + nudge).imag / 1e-20 for nudge in 1e-20j * np.eye(len(theta))]


def _tangent(f: Code) -> Player:
    def J(theta: Any) -> Any:
        return theta**3 / 3 - 2 * theta

    return tangent(Function(J, gradient=lambda theta: f(J, float(theta))), at=1, limits=(-3, 3))


def _cuts(f: Code) -> Player:
    def J(theta: Array) -> float:
        return theta[0] ** 2 * theta[1]

    def curves(second: float) -> dict[str, Any]:
        found = np.array([f(J, np.array([first, second])) for first in _ACROSS])
        return {"your ∂J/∂θ₁": found[:, 0], "your ∂J/∂θ₂": found[:, 1]}

    title, second = "The partials of J = θ₁²θ₂", ("θ₂", 1, np.linspace(-2, 2, 41))
    return graph(curves, ("θ₁", _ACROSS), ("slope", (-12, 12)), title, second=second)


slope = make(
    _slope,
    [
        (Given("θ²", lambda t: t**2), 3.0),
        (Given("(5 − θ)²", lambda t: (5 - t) ** 2), 1.3),
        (Given("θ³ + θ", lambda t: t**3 + t), -2.2),
        (Given("4 − 0.7θ", lambda t: 4 - 0.7 * t), 0.6),
        (Given("3θ + 1", lambda t: 3 * t + 1), 0.0),
    ],
    {
        _SIGN: "sign",
        _SCALE: "scale",
        Mistake(
            "brackets",
            "Your answer follows the height of J. Do you divide a difference, and all of it?",
        ): [multiples(lambda J, theta: J(theta), sign) for sign in (1, -1)],
    },
    label="Your slope",
    tolerance=_TOLERANCE,
    figure=_tangent,
)

_SADDLE = Given("θ₁² + 3θ₁θ₂", lambda t: t[0] ** 2 + 3 * t[0] * t[1])
_THREE = Given("θ₁θ₂ − θ₃³", lambda t: t[0] * t[1] - t[2] ** 3)

partials = make(
    _partials,
    [
        *((_SADDLE, np.array(t)) for t in [(1.0, 2), (-2.5, 0.4), (1.7, -3.1)]),
        *((_THREE, np.array(t)) for t in [(3.0, 2, 1), (-1.5, 0.8, 2.1), (0.5, -1.2, -2.4)]),
    ],
    {
        _SIGN: "sign",
        _SCALE: "scale",
        Mistake(
            "aliasing",
            "Every partial is exactly 0. Do you compare J at two different points? After b = a, "
            "both names mean the same array.",
        ): lambda J, theta: 0 * theta,
        Mistake("stale", "Each partial includes those before it. Is each nudge undone?"): multiples(
            lambda J, theta: np.cumsum(_partials(J, theta))
        ),
        Mistake("all_at_once", "That is the slope when all the parameters are nudged together."): [
            lambda J, theta: sum(_partials(J, theta)),
            lambda J, theta: [sum(_partials(J, theta))] * len(theta),
        ],
        Mistake("early_return", "You return the first partial alone. Is return inside a loop?"): (
            lambda J, theta: _partials(J, theta)[0]
        ),
    },
    label=lambda j: f"Your partial for θ{subscript(j + 1)}",
    tolerance=_TOLERANCE,
    figure=_cuts,
)
