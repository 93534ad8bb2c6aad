"""Lesson 09: rules that remember earlier steps."""

from itertools import count
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.trace import Trace
from gdviz.course.check.exercises import walks
from gdviz.course.check.exercises.walks import BENT, BOWL
from gdviz.course.check.given import Code
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Family, Mistake
from gdviz.course.check.pictures import runs
from gdviz.render.player import Player

_EPSILON = 1e-8
_RAVINE = walks.slope_of("[2θ₁, 20θ₂]", lambda a, b: [2 * a, 20 * b], lambda a, b: a**2 + 10 * b**2)
# Only where slopes are tiny does ε show.
_LEVEL = walks.slope_of(
    "[2θ₁, 20θ₂] / 100,000,000",
    lambda a, b: _RAVINE([a, b]) / 1e8,
    lambda a, b: _RAVINE.loss([a, b]) / 1e8,
)
_WALKS = [
    (BOWL, np.array([2.0, 1.0]), 0.1, 0.5, 3),
    (BENT, np.array([-1.5, 2.25]), 0.05, 0.9, 7),
    (BOWL, np.array([-1.0, 0.25]), 0.3, 0.8, 5),
]
_INTEGERS = (BOWL, np.array([2, 1]), 0.1, 0.5, 3)
_ADAPTIVE = [*_WALKS, (_LEVEL, np.array([4.0, 1.0]), 0.1, 0.9, 3), _INTEGERS]
_WITHOUT_BETA = [(gradient, start, alpha, steps) for gradient, start, alpha, _, steps in _ADAPTIVE]
_STYLE: dict[str, Any] = {"label": walks.point_label(), "row": "point", "path": walks.path}
_SHOW: dict[str, Any] = {"limits": [(-2, 5), (-2, 2)], "panels": ["contour", "gap"]}


def _in_the_ravine(f: Code, first: float, alphas: Any, betas: Any = None) -> Player:
    def run(alpha: float = first, beta: float = 0.8) -> Trace:
        return walks.path(f, _RAVINE, np.array([4.0, 1.0]), alpha, *[beta] * bool(betas), 100)

    return runs(run, alpha=alphas, **{"beta": betas} if betas else {}, **_SHOW)


def _any_rule(solution: Code) -> dict[Mistake, Any]:
    def scaled(sign: int) -> Family:
        def wrong(gradient: Code, start: Array, alpha: float, *more: Any) -> Array:
            return solution(gradient, start, sign * more[-1] * alpha, *more[:-1])

        return Family(wrong, per=["gradient", "alpha"])

    return walks.wrong_counts(solution) | {
        walks.UPHILL: scaled(-1),
        walks.STRIDE: scaled(1),
        walks.STALE: lambda g, start, *more: solution(lambda _: g(start), start, *more),
    }


def _remembering(remember: Code, direction: Code) -> Code:
    """The rule θ ← θ − α·direction(memory, g), with memory ← remember(memory, g, β) before it."""

    def rule(gradient: Code, start: Array, alpha: float, beta: float, steps: int) -> Array:
        memory = np.zeros(2)

        def move(theta: Array) -> Array:
            memory[:] = remember(memory, g := gradient(theta), beta)
            return theta - alpha * direction(memory, g)

        return walks.walk(start, steps, move)

    return rule


def _velocity(remember: Code) -> Code:
    return _remembering(remember, lambda v, g: v)


def _momentum(gradient: Code, start: Array, alpha: float, beta: float, steps: int) -> Array:
    return _velocity(lambda v, g, beta: beta * v + g)(gradient, start, alpha, beta, steps)


def _late(gradient: Code, start: Array, alpha: float, beta: float, steps: int) -> Array:
    theta, v, points = 1.0 * start, np.zeros(2), [start]
    for _ in range(steps):
        theta = theta - alpha * v
        v = beta * v + gradient(theta)
        points.append(theta)
    return np.array(points)


momentum = make(
    _momentum,
    [*_WALKS, _INTEGERS],
    {
        Mistake("no_beta", "v keeps all of its old value, as if β were 1. Where does β belong?"): (
            _velocity(lambda v, g, beta: v + g)
        ),
        Mistake("beta_on_gradient", "β multiplies the gradient. It should shrink the old v."): (
            _velocity(lambda v, g, beta: v + beta * g)
        ),
        Mistake(
            "beta_on_gradient", "β multiplies the gradient too. It belongs to the old v only."
        ): (_velocity(lambda v, g, beta: beta * (v + g))),
        Mistake(
            "velocity_reset",
            "Your steps are those of plain descent: nothing is carried over from one to the next. "
            "Is v kept between steps, and does the step use it?",
        ): _velocity(lambda v, g, beta: g),
        Mistake(
            "scale", "You take only 1 − β of the gradient. This lesson's rule adds all of it."
        ): (_velocity(lambda v, g, beta: beta * v + (1 - beta) * g)),
        Mistake("late_velocity", "θ moves before v has taken in the gradient."): _late,
    }
    | _any_rule(_momentum),
    figure=lambda f: _in_the_ravine(f, 0.02, (0.005, 0.1, 0.005), (0, 0.95, 0.05)),
    **_STYLE,
)


def _root(s: Array) -> Array:
    return np.sqrt(s) + _EPSILON


def _squares(remember: Code, divisor: Code = _root) -> Code:
    return _remembering(remember, lambda s, g: g / divisor(s))


def _wrong_divisors(rule: Code) -> dict[Mistake, Any]:
    """`rule(divisor)` divides by `divisor(s)`."""
    return {
        Mistake("epsilon_under_root", "ε is under the root. Add it after you take the root."): rule(
            lambda s: np.sqrt(s + _EPSILON)
        ),
        Mistake(
            "no_epsilon", "What you divide by lacks ε. Is it missing, or outside the brackets?"
        ): rule(np.sqrt),
        Mistake("no_root", "You divide by the squares, and not by their root."): rule(
            lambda s: s + _EPSILON
        ),
    }


_RESET = Mistake("reset", "s holds only the newest g². It should keep the earlier ones too.")
_ONE_SIZE = Mistake("one_size", "Both parameters share one s. Each needs its own.")
_NO_SQUARE = Mistake("no_square", "s collects the gradient, and not its square.")


def _summing(remember: Code = lambda s, g: s + g**2, divisor: Code = _root) -> Code:
    rule = _squares(lambda s, g, _: remember(s, g), divisor)
    return lambda gradient, start, alpha, steps: rule(gradient, start, alpha, 0, steps)


adagrad = make(
    _summing(),
    _WITHOUT_BETA,
    {
        _RESET: _summing(lambda s, g: g**2),
        _NO_SQUARE: [_summing(lambda s, g: s + g), _summing(lambda s, g: s + abs(g))],
        _ONE_SIZE: _summing(lambda s, g: s + g @ g),
    }
    | _wrong_divisors(lambda divisor: _summing(divisor=divisor))
    | _any_rule(_summing()),
    figure=lambda f: _in_the_ravine(f, 0.5, (0.05, 2, 0.05)),
    **_STYLE,
)


def _mean_square(s: Array, g: Array, beta: float) -> Array:
    return beta * s + (1 - beta) * g**2


rmsprop = make(
    _squares(_mean_square),
    [(BOWL, np.array([2.0, 1.0]), 0.1, 0.75, 3), *_ADAPTIVE[1:]],
    {
        Mistake("swapped_shares", "β and 1 − β have changed places. Which share is the old s's?"): (
            _squares(lambda s, g, beta: _mean_square(s, g, 1 - beta))
        ),
        Mistake("no_share", "s adds the whole of g², so it is no mean."): [
            _squares(lambda s, g, beta: beta * s + g**2),
            _squares(lambda s, g, beta: s + g**2),
        ],
        Mistake("same_shares", "The old s and g² get the same share. The two must add up to 1."): [
            _squares(lambda s, g, beta: beta * (s + g**2)),
            _squares(lambda s, g, beta: (1 - beta) * (s + g**2)),
        ],
        _RESET: [_squares(lambda s, g, beta: g**2), _squares(lambda s, g, beta: (1 - beta) * g**2)],
        _ONE_SIZE: _squares(lambda s, g, beta: beta * s + (1 - beta) * g @ g),
    }
    | _wrong_divisors(lambda divisor: _squares(_mean_square, divisor))
    | _any_rule(_squares(_mean_square)),
    figure=lambda f: _in_the_ravine(f, 0.05, (0.01, 0.4, 0.01), (0.5, 0.95, 0.05)),
    **_STYLE,
)


def _adam(
    power: Code = lambda beta, k: beta**k,
    corrected: tuple[int, int] = (1, 1),  # whether u is, and whether s is
    stored: tuple[int, int] = (0, 0),  # whether û takes the place of u, and ŝ that of s
    divisor: Code = _root,
    share: float = 0.001,  # of g², in s
) -> Code:
    def adam(gradient: Code, start: Array, alpha: float, steps: int) -> Array:
        betas, means, ks = np.array([[0.9], [0.999]]), np.zeros((2, 2)), count(1)

        def move(theta: Array) -> Array:
            g = gradient(theta)
            means[:] = betas * means + [0.1 * g, share * g**2]
            hats = np.where(np.c_[list(corrected)], means / (1 - power(betas, next(ks))), means)
            means[:] = np.where(np.c_[list(stored)], hats, means)
            return theta - alpha * hats[0] / divisor(hats[1])

        return walks.walk(start, steps, move)

    return adam


adam = make(
    _adam(),
    _WITHOUT_BETA,
    {
        Mistake("no_correction", "Your step uses u and s with no bias correction."): _adam(
            corrected=(0, 0)
        ),
        Mistake("no_correction", "Your step uses u with no bias correction."): _adam(
            corrected=(0, 1)
        ),
        Mistake("no_correction", "Your step uses s with no bias correction."): _adam(
            corrected=(1, 0)
        ),
        Mistake(
            "no_power", "Your correction is the same at every step. It needs βᵏ, not β."
        ): _adam(lambda beta, k: beta),
        Mistake(
            "k_from_zero",
            "Your first step divides by zero. The bias correction does that if k starts at 0.",
        ): _adam(lambda beta, k: beta ** (k - 1)),
        Mistake("no_share", "s adds the whole of g², so it is no mean."): _adam(share=1),
        Mistake("k_from_two", "In your first step the power is 2. It should be 1."): _adam(
            lambda beta, k: beta ** (k + 1)
        ),
        Mistake(
            "stored_correction",
            "A corrected value is carried into the next step. Keep û and ŝ apart from u and s.",
        ): [_adam(stored=which) for which in [(1, 1), (1, 0), (0, 1)]],
    }
    | _wrong_divisors(lambda divisor: _adam(divisor=divisor))
    | _any_rule(_adam()),
    figure=lambda f: _in_the_ravine(f, 0.2, (0.02, 1, 0.02)),
    **_STYLE,
)
