"""Lesson 12: the gradient of a curve, and several starts."""

from functools import cache
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.runs import descend
from gdviz.core.descent.trace import Trace
from gdviz.core.problems.curve import Curve
from gdviz.course.check.exercises.lines import SCALE, SIGN, descended
from gdviz.course.check.given import Code, Given
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Family, Mistake, multiples
from gdviz.course.check.pictures import graph
from gdviz.datasets import sine
from gdviz.render.player import Player

_INNER = Mistake("no_inner", "The rate at which b moves the inner part, bx, is missing.")
_OUTER = Mistake("no_amplitude", "The factor a is missing from the rate for b.")


def _wave() -> Curve:
    return Curve(lambda x, a, b: a * np.sin(b * x), *sine())


def _cooling(with_b: Code) -> Code:
    return lambda x, a, b: (np.exp(-b * x), with_b(x, a) * np.exp(-b * x))


def _rates(f: Code) -> Player:
    xs = np.linspace(0, 8, 49)

    def curves(a: float, b: float) -> dict[str, Any]:
        with_a, with_b = np.transpose([f(x, a, b) for x in xs.tolist()])
        return {"your rate with b": with_b, "your rate with a": with_a, "h(x)": a * np.exp(-b * xs)}

    sliders: dict[str, Any] = {
        "a": ("a", 3, np.linspace(0.5, 4, 36)),
        "b": ("b", 0.5, np.linspace(0.3, 2, 35)),
    }
    return graph(curves, ("x", xs), ("", (-5, 4.5)), "How the prediction moves", **sliders)


moves = make(
    _cooling(lambda x, a: -a * x),
    [(2.0, 3.0, 0.0), (2.0, 3.0, 0.5), (0.5, -4.0, 1.2), (3.0, 0.7, -0.2)],
    {
        Mistake("sign", "The sign is wrong. Does a larger b raise h, or lower it?"): _cooling(
            lambda x, a: a * x
        ),
        _INNER: [_cooling(lambda x, a: a), _cooling(lambda x, a: -a)],
        _OUTER: _cooling(lambda x, a: -x),
        Mistake("wrong_variable", "That is how h moves with x. Here x stays fixed, and b moves."): (
            lambda x, a, b: (np.exp(-b * x), -a * b * np.exp(-b * x))
        ),
    },
    label=lambda j: f"Your rate with {'ab'[j]}",
    figure=_rates,
)

_run = cache(descend)


def _best(choose: Code, keep: Code = lambda run: run.theta) -> Code:
    return lambda problem, starts, alpha: keep(choose([_run(problem, s, alpha) for s in starts]))


def _lowest(runs: list[Trace]) -> Trace:
    return min(runs, key=lambda run: run.loss)


def _best_wave(f: Code) -> Player:
    wave, starts = _wave(), [(1, 3), (1, 4), (1, 2), (1, 5)]
    x, y = sine()
    xs = np.linspace(0, 6, 121)

    def curves(tries: float) -> dict[str, Any]:
        a, b = f(wave, starts[: int(tries)], 0.06)
        return {"your best wave": a * np.sin(b * xs)}

    title, tries = "From b = 3, then 4, 2 and 5", ("starts", 1, np.arange(1, 5))
    return graph(curves, ("x", xs), ("y", (-2.6, 2.6)), title, (x, y), tries=tries)


_LEFT = Given("θ⁴ − 4θ² + θ", lambda theta: theta**4 - 4 * theta**2 + theta)
_RIGHT = Given("θ⁴ − 2θ² − θ", lambda theta: theta**4 - 2 * theta**2 - theta)
_RAISED = Given("θ⁴ − 2θ² − θ + 1500", lambda theta: _RIGHT(theta) + 1500)

multistart = make(
    _best(_lowest),
    [
        (_LEFT, [2.0, -2.0, 1.0], 0.02),
        (_RIGHT, [1.5, -1.0], 0.05),
        (_RIGHT, [-1.0, 1.7], 0.05),
        (_LEFT, [1.0, 2.0], 0.02),  # no start finds the deeper valley
        (_LEFT, [2.2], 0.1),  # but this α jumps into it
        (_RAISED, [-1.0, 1.5, -1.3], 0.05),
    ],
    {
        Mistake("highest", "You keep the run with the highest loss."): _best(
            lambda runs: max(runs, key=lambda run: run.loss)
        ),
        Mistake("early_return", "You keep the first run. Is return inside the loop?"): _best(
            lambda runs: runs[0]
        ),
        Mistake("last_only", "You keep the last run, whatever its loss."): _best(lambda r: r[-1]),
        Mistake("loss", "That is the best run's loss. Return its θ."): _best(
            _lowest, lambda run: run.loss
        ),
        Mistake("whole_run", "That is the whole run. Its θ is in .theta."): _best(
            _lowest, lambda run: run
        ),
        Mistake("start", "That is where the best run started. Return where it ended."): _best(
            _lowest, lambda run: run.thetas[0]
        ),
    },
    label="Your θ",
    tolerance=1e-3,  # a loop of the learner's own may stop elsewhere than `descend`
    figure=_best_wave,
)


def _waving(with_b: Code = lambda x, a, b: a * x * np.cos(b * x)) -> Code:
    def wave_gradient(theta: Array, x: Array, y: Array) -> Array:
        a, b = theta
        r = a * np.sin(b * x) - y
        return np.array([np.mean(r * np.sin(b * x)), np.mean(r * with_b(x, a, b))])

    return wave_gradient


def _onto_the_wave(f: Code) -> Player:
    alphas = [0.005, 0.01, 0.02, 0.03, 0.04, 0.06, 0.07, 0.08, 0.09, 0.1, 0.12]
    view, data = [(-1, 3), (0.5, 3.5)], sine()
    return descended(_wave(), lambda theta: f(theta, *data), (1, 1.2), alphas, limits=view)


_DATA = ("x", "y")

wave_gradient = make(
    _waving(),
    [
        (np.array(theta), np.array(x), np.array(y))
        for x, y in [([2.0], [1.0]), ([0.5, 1.0, 3.0], [1.0, 2.0, -1.5])]
        for theta in [(3.0, 0.0), (1.5, 1.2), (-0.7, 2.0)]
    ],
    {
        SIGN: multiples(_waving(), -1, _DATA),
        SCALE: multiples(_waving(), per=_DATA),
        Mistake("sign", "The partial for b has the wrong sign. The slope of sin is +cos."): Family(
            lambda theta, x, y, by: _waving()(theta, x, y) * [1, -by], _DATA
        ),
        _INNER: _waving(lambda x, a, b: a * np.cos(b * x)),
        _OUTER: _waving(lambda x, a, b: x * np.cos(b * x)),
        Mistake("wrong_variable", "You use how h moves with x. Here x stays fixed, and b moves."): (
            _waving(lambda x, a, b: a * b * np.cos(b * x))
        ),
    },
    label=lambda j: f"Your partial for {'ab'[j]}",
    figure=_onto_the_wave,
)
