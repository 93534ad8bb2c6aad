"""Lessons 05 and 06: a line, its loss and its gradient. X has its column of ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.trace import Trace
from gdviz.core.notation import subscript
from gdviz.core.problems.model import Model
from gdviz.core.problems.regression import Regression
from gdviz.course.check.exercises import walks
from gdviz.course.check.given import Code
from gdviz.course.check.making import make
from gdviz.course.check.mistakes import Family, Mistake, multiples
from gdviz.course.check.pictures import graph, runs
from gdviz.course.check.slips import BROADCAST
from gdviz.datasets import line
from gdviz.render.player import Player

SIGN = Mistake("sign", "The sign is wrong. Look at the order of each subtraction.")
SCALE = Mistake("scale", "Your answer is off by a factor. Look at what you multiply and divide by.")
TABLE = Mistake(
    "broadcast",
    "You compare every prediction with every y, and not only with its own. NumPy does that with no "
    "warning when a column, of shape (m, 1), meets a flat array, of shape (m,). Print the shapes.",
)
ONE_FEATURE = "It is right for one feature only. Can you make it work for any number of columns?"
GENTLE = "Lesson 05's points, with x shrunk to allow a larger α"
_DATA = ("X", "y")


def with_ones(*features: Any) -> Array:
    return np.column_stack([np.ones(len(features[0])), *features])


def cases(X: Array, y: Sequence[float], *thetas: Sequence[float]) -> list[tuple[Array, ...]]:
    """Several θ on the same data tell a wrong factor from any other wrong number."""
    return [(np.array(theta, float), X, np.array(y, float)) for theta in thetas]


_THETAS = (0, 0), (1, 2), (0.5, -1.3), (-2.1, 3.7)
THREE = cases(with_ones([1, 2, 3]), [3, 5, 7], *_THETAS)
FIVE = cases(with_ones([-1, 0.5, 2, 4, 5.5]), [2, -1, 0.5, 6, 3], *_THETAS)
PLANE = cases(
    with_ones([1, 2, 0, -1, 3], [2, -1, 4, 0.5, 1]),
    [4, 0, 7, -2, 5],
    *[(0.5, 1, -1), (1.2, -0.4, 2), (-3, 2.5, 0.7)],
)


def partial_label(j: int) -> str:
    return f"Your partial for θ{subscript(j)}"


def descended(model: Model, gradient: Code, start: Any, alphas: Any, **options: Any) -> Player:
    """Steps that follow a learner's gradient, in place of the model's own."""

    def run(alpha: float = alphas[len(alphas) // 2], steps: int = 50) -> Trace:
        return Trace.from_points(model, walks.walk(start, steps, lambda t: t - alpha * gradient(t)))

    steps = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500]
    return runs(run, alpha=alphas, steps=steps, panels=["fit", "contour"], **options)


def gentle_line() -> tuple[Array, Array]:
    """Lesson 05's points, with x scaled so that a hundred steps can fit them."""
    x, y = line()
    return x / 5 - 1, y


def _lines(f: Code) -> Player:
    x, y = line()
    ends = np.array([0.0, 21.0])
    return graph(
        lambda a, b: {"your predictions": f(np.array([a, b]), ends)},
        ("x", ends),
        ("y", (-9, 30)),
        "Your line",
        (x, y),
        a=("intercept θ₀", 10, np.linspace(-8, 12, 81)),
        b=("slope θ₁", 0, np.linspace(-0.5, 2, 51)),
    )


predict = make(
    lambda theta, x: theta[0] + theta[1] * x,
    [(theta, X[:, 1]) for theta, X, _ in [*THREE[1:], *FIVE[1:]]],
    {
        Mistake("intercept", "θ₀ is left out."): lambda theta, x: theta[1] * x,
        Mistake("sign", "A sign is wrong."): [
            lambda theta, x: theta[0] - theta[1] * x,
            lambda theta, x: theta[1] * x - theta[0],
            multiples(lambda theta, x: theta[0] + theta[1] * x, -1),
        ],
        SCALE: "scale",
        Mistake("order", "θ₀ and θ₁ have changed places. theta[0] is θ₀, the intercept."): (
            lambda theta, x: theta[1] + theta[0] * x
        ),
        Mistake("brackets", "θ₀ is multiplied by x too."): lambda theta, x: theta.sum() * x,
        BROADCAST: [
            lambda theta, x: np.tile(theta[0] + theta[1] * x[:, None], len(x)),
            lambda theta, x: np.tile(theta[0] + theta[1] * x, (len(x), 1)),
        ],
    },
    label=lambda i: f"Your prediction for x[{i}]",
    figure=_lines,
)


def _loss(theta: Array, X: Array, y: Array) -> float:
    return float(np.mean((X @ theta - y) ** 2) / 2)


def _of_residuals(formula: Code) -> Code:
    return lambda theta, X, y: formula(X @ theta - y)


def _of_the_table(formula: Code) -> Any:
    """What is left of an m × m table of residuals after the usual sums."""
    return multiples(lambda theta, X, y: formula(np.subtract.outer(X @ theta, y), X), per=_DATA)


def _cut_through(f: Code) -> Player:
    (x, y), slopes = line(), np.linspace(-0.5, 2, 51)
    return graph(
        lambda a: {"your loss": [f(np.array([a, b]), with_ones(x), y) for b in slopes]},
        ("slope θ₁", slopes),
        ("J", (0, 150)),
        "A cut through the bowl of this lesson",
        a=("intercept θ₀", 10, np.linspace(-8, 12, 41)),
    )


loss = make(
    _loss,
    THREE + FIVE,
    {
        Mistake("sign", "Your loss is negative, but a square never is."): multiples(
            _loss, -1, _DATA
        ),
        SCALE: multiples(_loss, per=_DATA),
        Mistake("intercept", "θ₀ is left out."): lambda t, X, y: _loss(t[1:], X[:, 1:], y),
        Mistake("square_of_sum", "You add up the residuals first, so they can cancel."): [
            _of_residuals(lambda r: r.sum() ** 2 / (2 * len(r))),
            _of_residuals(lambda r: r.mean() ** 2 / 2),
        ],
        Mistake("squared_twice", "You square the residuals, and then their sum as well."): (
            _of_residuals(lambda r: (r @ r) ** 2 / (2 * len(r)))
        ),
        Mistake("no_square", "The residuals are not squared."): [
            _of_residuals(lambda r: r.mean() / 2),
            _of_residuals(lambda r: r.mean()),
            _of_residuals(lambda r: abs(r).mean() / 2),
        ],
        Mistake("no_sum", "You have a number for each point. J adds them up."): [
            _of_residuals(lambda r: r**2 / (2 * len(r))),
            _of_residuals(lambda r: r**2 / 2),
        ],
        TABLE: [
            _of_the_table(lambda table, X: np.sum(table**2)),
            _of_the_table(lambda table, X: np.sum(table**2, axis=0)),
            _of_the_table(lambda table, X: np.sum(table**2, axis=1)),
        ],
    },
    label="Your loss",
    further=(ONE_FEATURE, PLANE),
    figure=_cut_through,
)


def true_gradient(theta: Array, X: Array, y: Array) -> Array:
    return X.T @ (X @ theta - y) / len(y)


def wrong_gradients(right: Code = true_gradient, per: Sequence[str] = _DATA) -> dict[Mistake, Any]:
    """The usual mistakes in Xᵀr/m, whatever the residuals r are."""

    def changed(change: Code) -> Code:
        return lambda *given: change(right(*given))

    def partly(first: bool) -> Family:
        def scaled(*given: Any) -> Array:
            g = right(*given[:-1])
            return np.where((np.arange(len(g)) == 0) == first, given[-1] * g, g)

        return Family(scaled, per)

    return {
        SIGN: multiples(right, -1, per),
        SCALE: multiples(right, per=per),
        Mistake("scale", "θ₀'s partial is off by a factor. The rest is right."): partly(True),
        Mistake("scale", "θ₀'s partial is right, but the rest is off by a factor."): partly(False),
        Mistake("intercept", "θ₀ has no partial of its own. It is a parameter too."): [
            changed(lambda g: g[1:]),
            changed(lambda g: [0, *g[1:]]),
        ],
        Mistake("no_x", "Every partial is the one for θ₀. How does x enter the one for θ₁?"): (
            changed(lambda g: [g[0]] * len(g))
        ),
        Mistake("order", "The partials are in the wrong order. That for θ₀ comes first."): changed(
            lambda g: g[::-1]
        ),
        Mistake(
            "no_axis",
            "Your one number mixes all the partials together. A sum or a mean must run over the "
            "rows only, and leave one number for each parameter.",
        ): multiples(changed(np.sum), per=per),
        Mistake("stale", "Each partial includes those before it. Is the total reset?"): changed(
            np.cumsum
        ),
    }


def _every_x(theta: Array, X: Array, y: Array, factor: float) -> Array:
    return np.mean(X @ theta - y) * np.r_[1, factor * X[:, 1:].sum(axis=0)]


def _along(f: Code) -> Player:
    x, y = gentle_line()
    alphas = [0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]
    return descended(
        Regression(x, y),
        lambda theta: f(theta, with_ones(x), y),
        (14, -3),
        alphas,
        title=GENTLE,
        limits=[(0, 17), (-5, 10)],
    )


gradient = make(
    true_gradient,
    THREE + FIVE,
    wrong_gradients()
    | {
        TABLE: [
            _of_the_table(lambda table, X: X.T @ table),
            _of_the_table(lambda table, X: X.T @ table.T),
            _of_the_table(lambda table, X: X.T @ table.sum(axis=0)),
            _of_the_table(lambda table, X: X.T @ table.sum(axis=1)),
        ],
        Mistake(
            "broadcast",
            "For θ₁ you multiply every residual by every x, and not only by its own. A product of "
            "two sums does that, and so does a column times a flat array.",
        ): Family(_every_x, _DATA),
        Mistake("no_sum", "Your products are not added up. * multiplies, and @ also adds."): (
            lambda theta, X, y: X.T * (X @ theta - y) / len(y)
        ),
        Mistake("intercept", "θ₀ is left out, both of the residuals and of the gradient."): [
            lambda t, X, y: true_gradient(t[1:], X[:, 1:], y),
            lambda t, X, y: [0, *true_gradient(t[1:], X[:, 1:], y)],
        ],
    },
    label=partial_label,
    further=(ONE_FEATURE, PLANE),
    figure=_along,
)


def fitting(update: Code) -> Code:
    return lambda X, y, alpha, steps, *factor: walks.walk(
        np.zeros(X.shape[1]), steps, lambda t: update(t, true_gradient(t, X, y), alpha, *factor)
    )


def true_fit(X: Array, y: Array, alpha: float, steps: int) -> Array:
    return fitting(walks.plain)(X, y, alpha, steps)


def _fit_in_turn(X: Array, y: Array, alpha: float, steps: int) -> Array:
    move = walks.one_by_one(lambda t: true_gradient(t, X, y), alpha, range(X.shape[1]))
    return walks.walk(np.zeros(X.shape[1]), steps, move)


def fitted(f: Code, X: Array, y: Array, *more: Any) -> Trace:
    whole = ~np.isnan(y)
    return Trace.from_points(Regression(X[whole, 1:], y[whole]), f(X, y, *more))


def fit_with(f: Code, x: Array, y: Array) -> Player:
    def run(alpha: float = 0.2, steps: int = 40) -> Trace:
        return fitted(f, with_ones(x), y, alpha, steps)

    return runs(
        run,
        alpha=(0.02, 0.8, 0.02),
        steps=(5, 100, 5),
        panels=["fit", "contour"],
        title=GENTLE,
        limits=[(-2, 12), (-2, 11)],
    )


fit = make(
    true_fit,
    [
        (with_ones([0, 2]), np.array([2.0, 4.0]), 0.1, 2),
        (*FIVE[0][1:], 0.05, 5),
        (with_ones([1, 2, -3]), np.array([-3.0, -1.0, -7.0]), 0.2, 4),
    ],
    walks.wrong_updates(fitting, per=["X", "alpha"])
    | walks.wrong_counts(true_fit)
    | {
        Mistake("stale", "Every step uses the first gradient. Do the residuals follow θ?"): (
            lambda X, y, alpha, steps: np.outer(range(steps + 1), alpha * X.T @ y / len(y))
        ),
        walks.SEQUENTIAL: _fit_in_turn,
        Mistake("no_x", "Both parameters move by the partial for θ₀. How does x enter θ₁'s?"): (
            fitting(lambda theta, g, alpha: theta - alpha * g[0])
        ),
    },
    label=walks.point_label(0),
    row="point",
    further=(ONE_FEATURE, [(*PLANE[0][1:], 0.1, 3)]),
    path=fitted,
    figure=lambda f: fit_with(f, *gentle_line()),
)
