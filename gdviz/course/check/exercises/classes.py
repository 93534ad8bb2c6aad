"""Lesson 13: the sigmoid and the cross-entropy. X has its column of ones; y holds 0 and 1."""

from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.problems.logistic import Logistic
from gdviz.course.check.exercises import lines
from gdviz.course.check.exercises.lines import cases, with_ones
from gdviz.course.check.given import Code
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Mistake, multiples
from gdviz.course.check.pictures import graph
from gdviz.datasets import penguins
from gdviz.render.player import Player

_TWO = cases(with_ones([1, 2]), [0, 1], (0, 0), (-1, 1), (0.1, 0.3))
_MORE = [
    *cases(with_ones([-1, 0.5, 2, 4, 3]), [0, 1, 0, 1, 1], (0.5, -1.3), (-2.1, 0.7)),
    *cases(with_ones([1, 2, 0], [2, -1, 0.5]), [1, 0, 0], (0.5, 1, -1), (1.2, -0.4, 2)),
]
_NO_SIGMOID = Mistake("no_sigmoid", "You use z itself where the probability p belongs.")
_BACKWARDS = Mistake(
    "backwards", "Your sigmoid falls as z grows. Look at the sign in the exponent."
)
_DATA = ("X", "y")


def sigmoid(z: Any) -> Any:
    return 1 / (1 + np.exp(-z))


def _birds() -> tuple[Array, Array]:
    flipper, species = penguins("flipper_length_mm", "species", ["Adelie", "Gentoo"])
    return (flipper - flipper.mean()) / flipper.std(), 1.0 * (species == "Gentoo")


def _curve(f: Code) -> Player:
    xs = np.linspace(-2.3, 2.3, 93)
    return graph(
        lambda a, b: {"your probability": f(np.array([a, b]), with_ones(xs))},
        ("standardized flipper length", xs),
        ("probability of Gentoo", (-0.08, 1.08)),
        "Fit the S by hand",
        _birds(),
        a=("θ₀", 0, np.linspace(-6, 6, 49)),
        b=("θ₁", 1, np.linspace(-4, 12, 65)),
    )


probability = make(
    lambda theta, X: sigmoid(X @ theta),
    [(theta, X) for theta, X, _ in [*_TWO[1:], *_MORE]],
    {
        _NO_SIGMOID: lambda theta, X: X @ theta,
        _BACKWARDS: lambda theta, X: sigmoid(-X @ theta),
        Mistake("brackets", "Only the 1 is divided. Check your brackets."): (
            lambda theta, X: 1 + np.exp(-X @ theta)
        ),
    },
    label=lambda i: f"Your probability for row {i}",
    figure=_curve,
)


def _gradient(p: Code = sigmoid, extra: Code = lambda p: 1) -> Code:
    return lambda theta, X, y: X.T @ ((p(X @ theta) - y) * extra(p(X @ theta))) / len(y)


def _into_place(f: Code) -> Player:
    x, y = _birds()
    alphas = [0.5, 1, 2, 3, 5, 10, 15, 20, 30, 50, 100]
    return lines.descended(Logistic(x, y), lambda t: f(t, with_ones(x), y), (0, -3), alphas)


logistic_gradient = make(
    _gradient(),
    _TWO + _MORE,
    lines.wrong_gradients(_gradient())
    | {
        _NO_SIGMOID: _gradient(lambda z: z),
        _BACKWARDS: _gradient(lambda z: sigmoid(-z)),
        Mistake("squared_error", "You keep the factor p(1 − p). With cross-entropy, it cancels."): (
            _gradient(extra=lambda p: p * (1 - p))
        ),
        Mistake("rounded", "You use the answers 0 and 1 where the probability p belongs."): [
            _gradient(lambda z: z > 0),
            _gradient(lambda z: z >= 0),
        ],
    },
    label=lines.partial_label,
    figure=_into_place,
)


def _entropy(first: float = 1, second: float = 1, p: Code | None = None) -> Code:
    """Its two terms with these weights. Without `p`, they are worked out from z, with no log(0)."""

    def logistic_loss(theta: Array, X: Array, y: Array) -> Any:
        z = X @ theta
        logs = (
            (np.log(p(z)), np.log(1 - p(z))) if p else (-np.logaddexp(0, -z), -np.logaddexp(0, z))
        )
        terms = [(first, y * logs[0]), (second, (1 - y) * logs[1])]
        return -sum(weight * term.mean() for weight, term in terms if weight)

    return logistic_loss


def _either_way(first: float, second: float) -> list[Code]:
    return [_entropy(first, second), _entropy(first, second, sigmoid)]


def _summed(loss: Code) -> Code:
    return lambda theta, X, y: len(y) * loss(theta, X, y)


def _far_out(f: Code) -> Player:
    (x, y), slopes = _birds(), np.linspace(-20, 30, 51)
    return graph(
        lambda a: {"your loss": [f(np.array([a, b]), with_ones(x), y) for b in slopes]},
        ("θ₁", slopes),
        ("J", (0, 20)),
        "A cut through the penguins' loss",
        a=("θ₀", 0, np.linspace(-30, 30, 31)),
    )


logistic_loss = make(
    _entropy(),
    [*_TWO, *_MORE, *cases(with_ones([1, 0]), [1, 0], (0, 40), (-1, 45))],
    {
        Mistake("log_zero", "A very sure p rounds to 0 or 1, and then you take log(0)."): _entropy(
            p=sigmoid
        ),
        Mistake("lost_minus", "Your loss is right but for its sign. Count your minus signs."): (
            _either_way(-1, -1)
        ),
        Mistake("one_term", "Only the rows with y = 1 count in your loss."): _either_way(1, 0),
        Mistake("one_term", "Only the rows with y = 0 count in your loss."): _either_way(0, 1),
        Mistake("brackets", "One term has the wrong sign. The minus belongs to both."): [
            *_either_way(1, -1),
            *_either_way(-1, 1),
        ],
        _NO_SIGMOID: _entropy(p=lambda z: z),
        Mistake("sign", "Your loss is negative, but a cross-entropy never is."): [
            multiples(each, -1, _DATA) for each in _either_way(1, 1)
        ],
        lines.SCALE: [
            *map(multiples, _either_way(1, 1)),
            *map(multiples, map(_summed, _either_way(1, 1))),
        ],
    },
    label="Your loss",
    further=(
        "It is not yet right for every very sure prediction. Can you use np.logaddexp(0, z)?",
        cases(with_ones([1, -1, 1]), [0, 1, 1], (0, 30), (0, 800)),
    ),
    figure=_far_out,
)
