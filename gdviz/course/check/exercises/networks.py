"""Lesson 15: the forward pass, and backpropagation."""

from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.trace import Trace
from gdviz.core.notation import subscript
from gdviz.core.problems.network import Network
from gdviz.course.check.exercises import lines, walks
from gdviz.course.check.exercises.classes import sigmoid
from gdviz.course.check.given import Code
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Family, Mistake, multiples
from gdviz.course.check.pictures import graph, runs
from gdviz.datasets import moons
from gdviz.render.player import Player

# Three units and two features, so that W and its transpose differ in shape.
_LAYERS = [
    ([[1, 0], [0, 1], [1, -1]], [0, -1, 0], [1, 2, -1], 0),
    ([[0.5, -1], [0.3, 0.8], [-0.7, 0.2]], [0.1, -0.4, 0.6], [-1.5, 0.5, 2], 0.3),
]
_ROWS = [([[1, 1]], [0]), ([[1, 2], [-1, 0.5], [0, -1], [0.5, 0.5]], [1, 0, 1, 1])]
_CASES = [
    (
        *(np.array(part, float) for part in (W, b, v)),
        float(c),
        np.array(X, float),
        np.array(y, float),
    )
    for X, y in _ROWS
    for W, b, v, c in _LAYERS
]


def _forward(hidden: Code = lambda sums, b: np.tanh(sums + b), last: Code = sigmoid) -> Code:
    return lambda W, b, v, c, X: last(hidden(X @ W.T, b) @ v + c)


def _bump(f: Code) -> Player:
    xs = np.linspace(-3, 3, 91)

    def curves(weight: float, bias: float) -> dict[str, Any]:
        W, b = np.array([[3.0, 0], [3, 0], [0, 1]]), np.array([3, bias, 0])
        return {"your p": f(W, b, np.array([3, weight, 0]), -2.0, np.c_[xs, 0 * xs])}

    sliders: dict[str, Any] = {
        "weight": ("v₂", -3, np.linspace(-5, 5, 41)),
        "bias": ("b₂", -3, np.linspace(-8, 3, 45)),
    }
    return graph(
        curves, ("x₁", xs), ("p", (-0.05, 1.05)), "Two soft edges make a stripe", **sliders
    )


forward = make(
    _forward(),
    [case[:-1] for case in _CASES],
    {
        Mistake("no_activation", "The units' sums are not bent by tanh."): _forward(np.add),
        Mistake("no_bias", "The biases b are left out."): _forward(lambda sums, b: np.tanh(sums)),
        Mistake("brackets", "b is added after tanh. It belongs to the sum inside."): _forward(
            lambda sums, b: np.tanh(sums) + b
        ),
        Mistake("wrong_activation", "Your hidden units use the sigmoid. Ours use tanh."): _forward(
            lambda sums, b: sigmoid(sums + b)
        ),
        Mistake("no_sigmoid", "That is z. Return the probability."): _forward(last=lambda z: z),
    },
    label=lambda *row: f"Your p for row {row[0]}" if row else "Your p",
    figure=_bump,
)


def _tanh_slope(a: Any) -> Any:
    return 1 - a**2


def _wrong_slopes(using: Code) -> dict[Mistake, Any]:
    """`using(slope)` takes `slope(a)` for the slope of tanh."""
    return {
        Mistake("no_derivative", "The slope of tanh is left out on the way back."): using(
            np.ones_like
        ),
        Mistake("derivative_twice", "You take tanh of a, but a has been through tanh already."): (
            using(lambda a: 1 - np.tanh(a) ** 2)
        ),
        Mistake("wrong_derivative", "That is not the slope of tanh, which is 1 − a²."): [
            using(lambda a: a * (1 - a)),
            using(lambda a: 1 - a),
            using(lambda a: (1 - a) ** 2),
        ],
    }


def _backward(
    slope: Code = _tanh_slope,
    through: Code = lambda v: v,
    last: Code = lambda p: 1,
    order: Any = "C",
) -> Code:
    def backpropagation(W: Array, b: Array, v: Array, c: float, X: Array, y: Array) -> Any:
        a = np.tanh(X @ W.T + b)
        p = sigmoid(a @ v + c)
        delta = (p - y) * last(p) / len(y)
        hidden = np.outer(delta, through(v)) * slope(a)
        return (hidden.T @ X).ravel(order), hidden.sum(axis=0), a.T @ delta, delta.sum()

    return backpropagation


def _learning(f: Code) -> Player:
    X, y = moons(rows=80)
    net = Network(X, y, hidden=3)

    def slopes(theta: Array) -> Array:
        return f(theta[:6].reshape(3, 2), theta[6:9], theta[9:12], theta[12], X, 1.0 * y)

    def run(alpha: float = 2.0) -> Trace:
        start = np.random.default_rng(0).normal(0, 1, 13)
        return Trace.from_points(net, walks.walk(start, 400, lambda t: t - alpha * slopes(t)))

    return runs(run, alpha=[0.1, 0.2, 0.5, 1, 2, 3, 5], panels=["fit", "network"])


_NAMES = [
    *(f"W{subscript(j)}{subscript(k)}" for j in (1, 2, 3) for k in (1, 2)),
    *(f"{name}{subscript(j)}" for name in "bv" for j in (1, 2, 3)),
    "c",
]

backpropagation = make(
    _backward(),
    _CASES,
    _wrong_slopes(_backward)
    | {
        lines.SIGN: multiples(_backward(), -1, ["X"]),
        lines.SCALE: multiples(_backward(), per=["X"]),
        Mistake("no_weight", "A hidden unit's δ lacks vⱼ, through which it reaches the loss."): (
            _backward(through=np.ones_like)
        ),
        Mistake(
            "squared_error", "Your δ has the factor p(1 − p). With cross-entropy, it cancels."
        ): (_backward(last=lambda p: p * (1 - p))),
        Mistake("transposed", "Your slopes for W are transposed. W has a row for each unit."): (
            _backward(order="F")
        ),
    },
    label=lambda i: f"Your slope for {_NAMES[i]}",
    figure=_learning,
)


def _stepping(slope: Code = _tanh_slope, early: bool = False) -> Code:
    def network_step(w: float, v: float, x: float, y: float, alpha: float) -> tuple[float, float]:
        a = np.tanh(w * x)
        delta = sigmoid(v * a) - y
        new = v - alpha * delta * a
        return w - alpha * delta * (new if early else v) * slope(a) * x, new

    return network_step


def _one_row(
    f: Code, w: float, v: float, x: float, y: float, alpha: float, steps: int = 4
) -> Trace:
    def loss(w: Any, v: Any) -> Any:
        return np.logaddexp(0, v * np.tanh(w * x)) - y * v * np.tanh(w * x)

    return Trace.from_points(loss, walks.walk((w, v), steps, lambda t: f(*t.tolist(), x, y, alpha)))


def _off_the_saddle(f: Code) -> Player:
    def run(alpha: float = 0.5, first_v: float = -1.0) -> Trace:
        return _one_row(f, 1.5, first_v, 1.0, 1.0, alpha, 30)

    view = [(-4, 4), (-4, 4)]
    return runs(
        run, alpha=(0.1, 2, 0.1), first_v=(-3, 1, 0.25), limits=view, panels=["contour", "loss"]
    )


def _times(sign: int) -> Family:
    return Family(lambda *given: _stepping()(*given[:4], sign * given[4] * given[5]), ["alpha"])


network_step = make(
    _stepping(),
    [
        (0.5, 0.0, 1.0, 1.0, 1.0),
        (-0.8, 2.0, 0.5, 0.0, 1.0),
        (0.3, -1.5, -2.0, 1.0, 0.4),
        (1.2, 0.7, 0.6, 0.0, 0.4),
    ],
    _wrong_slopes(_stepping)
    | {
        Mistake("updated_early", "The slope for w uses the new v. Take both slopes first."): (
            _stepping(early=True)
        ),
        Mistake("sign", "The sign is wrong: you step with the gradient, not against it."): _times(
            -1
        ),
        walks.STRIDE: _times(1),
        Mistake("order", "You return v first. Return w, and then v."): (
            lambda *given: _stepping()(*given)[::-1]
        ),
    },
    label=lambda j: f"Your new {'wv'[j]}",
    path=_one_row,
    figure=_off_the_saddle,
)
