"""Lesson 14: ridge, and stopping early."""

from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.runs import descend
from gdviz.core.descent.trace import Trace
from gdviz.core.problems.regression import Regression
from gdviz.course.check.exercises import lines, walks
from gdviz.course.check.exercises.lines import FIVE, PLANE, THREE, true_gradient, with_ones
from gdviz.course.check.given import Code
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Family, Mistake, multiples
from gdviz.course.check.pictures import graph, runs
from gdviz.datasets import wave
from gdviz.render.player import Player

_INTERCEPT = Mistake("penalised_intercept", "The intercept θ₀ is penalised too. It should be free.")


def _penalty(theta: Array, ridge: float) -> float:
    return ridge * (theta[1:] ** 2).sum() / 2


def _two_bowls(f: Code) -> Player:
    weights = np.linspace(-1, 4, 51)

    def curves(ridge: float) -> dict[str, Any]:
        price, fit = (
            np.array([f(np.array([1.0, w]), ridge) for w in weights]),
            (weights - 3) ** 2 / 2,
        )
        return {"J, their sum": price + fit, "your penalty": price, "the loss without it": fit}

    title, ridge = "The penalty pulls the bottom towards 0", ("ρ", 0.5, np.linspace(0, 4, 41))
    return graph(curves, ("θ₁", weights), ("J", (0, 9)), title, ridge=ridge)


penalty = make(
    _penalty,
    [
        (np.array(theta), ridge)
        for ridge in (10.0, 0.3)
        for theta in [(5.0, 1.0, -2.0), (-1.0, 3.0), (0.5, -0.7, 1.5, 2.2)]
    ],
    {
        _INTERCEPT: lambda theta, ridge: ridge * theta @ theta / 2,
        lines.SCALE: multiples(_penalty, per=["ridge"]),
        Mistake("square_of_sum", "You add up the weights first, so they can cancel."): (
            lambda theta, ridge: ridge * theta[1:].sum() ** 2 / 2
        ),
        Mistake("no_square", "The weights are not squared."): [
            lambda theta, ridge: ridge * theta[1:].sum() / 2,
            lambda theta, ridge: ridge * abs(theta[1:]).sum() / 2,
        ],
        Mistake("no_sum", "You have a number for each weight. The penalty adds them up."): (
            lambda theta, ridge: ridge * theta[1:] ** 2 / 2
        ),
        Mistake("one_weight", "Only θ₁ is penalised. There can be more weights."): (
            lambda theta, ridge: ridge * theta[1] ** 2 / 2
        ),
    },
    label="Your penalty",
    figure=_two_bowls,
)


def _stopping(
    extra: int = 0,
    better: Code = np.less,
    keep: Code = lambda losses, best, last: best,
    in_a_row: bool = True,
) -> Code:
    def best_step(losses: list[float], patience: int) -> Any:
        best = waited = step = 0
        for step in range(1, len(losses)):
            if better(losses[step], losses[best]):
                best, waited = step, 0 if in_a_row else waited
            elif (waited := waited + 1) >= patience + extra:
                break
        return keep(losses, best, step)

    return best_step


def _patient(f: Code) -> Player:
    unseen = wave(rows=40, noise=0.3, seed=100)
    model = Regression(*wave(rows=10, noise=0.3, seed=6), degree=9, validation=unseen)
    run = descend(model.standardized(), alpha=0.2, batch_size=5, max_steps=3000, stop=None)
    losses, steps = np.array(run.validation_losses)[::10], np.arange(301)

    def curves(patience: float) -> dict[str, Any]:
        best = f(losses.tolist(), int(patience))
        return {
            "up to the step that you keep": np.where(steps <= best, losses, np.nan),
            "after it": np.where(steps >= best, losses, np.nan),
        }

    title, patience = "A noisy run of degree 9", ("patience", 1, np.arange(1, 31))
    across = "step, in tens", steps
    return graph(curves, across, ("validation loss", (0.05, 0.25)), title, patience=patience)


_BUMPY = [5.0, 4.0, 6.0, 3.0, 4.0, 4.0, 4.0, 1.0]

best_step = make(
    _stopping(),
    [
        *((_BUMPY, patience) for patience in (1, 2, 3, 4)),
        ([2.0, 3.0, 4.0, 1.0], 2),
        ([9.0, 8.0, 7.0], 1),
        ([5.0, 3.0, 3.0, 3.0, 2.0], 2),  # an equal loss is no new lowest
        ([6.0, 2.0, 5.0, 4.0, 3.0, 1.0], 3),  # nor is one that is only lower than the last
        ([7.0, 8.0, 6.0, 9.0, 5.0, 9.0, 4.0], 2),  # the count begins again
        ([0.3, 0.4, 0.1, 0.2], 5),
        ([40.0, 40.0, 50.0, 45.0, 10.0], 2),
    ],
    {
        Mistake("no_patience", "You never give up: your step is the lowest of all."): _stopping(99),
        Mistake("boundary", "You wait one step too long before you give up."): _stopping(1),
        Mistake("boundary", "You give up one step too soon."): _stopping(-1),
        Mistake("ties", "A loss that only equals the lowest counts as a new lowest."): _stopping(
            better=np.less_equal
        ),
        Mistake("count", "You count step 0 as a step that brought nothing."): (
            lambda losses, patience: max(0, _stopping()([losses[0], *losses], patience) - 1)
        ),
        Mistake("no_reset", "Your count of steps goes on after a new lowest loss."): _stopping(
            in_a_row=False
        ),
        Mistake("last_only", "That is the step at which you stop. Return the best one."): _stopping(
            keep=lambda losses, best, last: last
        ),
        Mistake("loss", "That is the lowest loss. Return its step."): _stopping(
            keep=lambda losses, best, last: losses[best]
        ),
        Mistake(
            "count", "You count the steps from 1. The first loss is that of step 0."
        ): _stopping(keep=lambda losses, best, last: best + 1),
    },
    label="Your step",
    figure=_patient,
)


def _ridged(push: Code = lambda theta, ridge: ridge * np.r_[0, theta[1:]]) -> Code:
    return lambda theta, X, y, ridge: true_gradient(theta, X, y) + push(theta, ridge)


def _weighted(sign: int) -> Family:
    return Family(lambda *given: _ridged()(*given[:3], sign * given[3] * given[4]), ["X", "ridge"])


def _pulled(f: Code) -> Player:
    x, y = lines.gentle_line()

    def run(ridge: float = 1.0) -> Trace:
        points = walks.walk((14, -3), 100, lambda t: t - 0.15 * f(t, with_ones(x), y, ridge))
        return Trace.from_points(Regression(x, y, ridge=ridge), points)

    return runs(
        run,
        ridge=(0, 8, 0.25),
        limits=[(2, 16), (-4, 7)],
        panels=["fit", "contour"],
        title=lines.GENTLE,
    )


_SAME = ("X", "y", "ridge")

ridge_gradient = make(
    _ridged(),
    [
        (*case, ridge)
        for data, ridge in [(THREE[1:], 10.0), (FIVE, 0.3), (PLANE, 2.0)]
        for case in data
    ],
    {
        _INTERCEPT: _ridged(lambda theta, ridge: ridge * theta),
        Mistake(
            "no_penalty", "That is the gradient without the penalty. Add the penalty's slope."
        ): (_ridged(lambda theta, ridge: 0)),
        Mistake(
            "shifted", "θ₁'s penalty is added to θ₀'s partial too. Add it to the weights' only."
        ): [
            _ridged(lambda theta, ridge: ridge * theta[1:]),
            lambda t, X, y, ridge: np.add(g := true_gradient(t, X, y), ridge * t[1:], out=g),
        ],
        Mistake("sign", "Your penalty pushes the weights away from 0."): _weighted(-1),
        Mistake("scale", "The penalty's part is off by a factor. The rest is right."): _weighted(1),
        lines.SIGN: multiples(_ridged(), -1, _SAME),
        lines.SCALE: multiples(_ridged(), per=_SAME),
    },
    label=lines.partial_label,
    figure=_pulled,
)
