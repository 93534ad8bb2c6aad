"""What the exercises on loops share: the walk itself, its usual mistakes, and its picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.trace import Trace
from gdviz.core.notation import subscript
from gdviz.course.check.given import Code, Given
from gdviz.course.check.mistakes import Family, Mistake
from gdviz.course.check.slips import ALIASED

UPHILL = Mistake("sign", "The sign is wrong, so the first step goes uphill.")
STRIDE = Mistake("scale", "Your steps go the right way, but their size is wrong. What sets it?")
STALE = Mistake("stale", "Every step uses the slope at the start. Is it the same after a step?")
SEQUENTIAL = Mistake(
    "sequential",
    "One parameter moves before the next partial is taken. "
    "At which point should all the partials of one step be taken?",
)
ALIASING = Mistake("aliasing", f"A point that you saved has the values of a later one. {ALIASED}")
EARLY_RETURN = Mistake("early_return", "Your function ends after one step. Is return in the loop?")


@dataclass(frozen=True)
class Slope(Given):
    """A gradient that knows its loss, so that a path can be drawn."""

    loss: Code = abs


def slope_of(formula: str, gradient: Code, loss: Code) -> Slope:
    """The gradient of a loss in two parameters. It answers in the shape that it is asked in."""

    def shaped(theta: Any) -> Array:
        theta = np.asarray(theta, dtype=float)
        if theta.size != 2:
            raise ValueError(f"gradient needs two numbers, but it got shape {theta.shape}")
        return np.reshape(gradient(*theta.ravel()), theta.shape)

    return Slope(formula, shaped, loss=lambda theta: loss(theta[0], theta[1]))


# Each partial depends on both parameters, or moving one before the other would not show.
BOWL = slope_of(
    "[2θ₁ + θ₂, θ₁ + 2θ₂]", lambda a, b: [2 * a + b, a + 2 * b], lambda a, b: a**2 + a * b + b**2
)
# On a bowl, some wrong updates act like a wrong α.
BENT = slope_of(
    "[θ₁³ − θ₂, 4θ₂ − θ₁ − 1]",
    lambda a, b: [a**3 - b, 4 * b - a - 1],
    lambda a, b: a**4 / 4 - a * b + 2 * b**2 - b,
)


def walk(start: Any, steps: int, move: Code) -> Array:
    """The start, and then θ ← move(θ) so many times."""
    points = [np.array(start, dtype=float)]
    for _ in range(steps):
        points.append(move(points[-1]))
    return np.array(points)


def plain(theta: Any, g: Any, alpha: float) -> Any:
    return theta - alpha * g


def descending(update: Code) -> Code:
    """The descent whose step is `update(theta, g, alpha)`. It passes on a family's factor."""
    return lambda gradient, start, alpha, steps, *factor: walk(
        start, steps, lambda t: update(t, gradient(t), alpha, *factor)
    )


def one_by_one(gradient: Code, alpha: float, order: Sequence[int]) -> Code:
    """The move that takes each partial after the parameters before it have moved."""

    def move(theta: Array) -> Array:
        theta = theta.copy()
        for j in order:
            theta[j] -= alpha * gradient(theta)[j]
        return theta

    return move


def wrong_updates(using: Callable[[Code], Code], per: Sequence[str]) -> dict[Mistake, Any]:
    """The usual mistakes in θ − αg.

    `using(update)` is the exercise's function with `update(theta, g, alpha)` as its step. It passes
    on any further argument, which is a family's factor.
    """
    return {
        UPHILL: Family(using(lambda t, g, alpha, factor: t + factor * alpha * g), per),
        STRIDE: Family(using(lambda t, g, alpha, factor: t - factor * alpha * g), per),
        Mistake(
            "overwritten", "Your new θ is the step alone: the old θ is lost. (=- is not -=.)"
        ): (using(lambda t, g, alpha: -alpha * g)),
        Mistake("overwritten", "Your new θ is α × the slope alone: the old θ is lost."): using(
            lambda t, g, alpha: alpha * g
        ),
        Mistake("no_gradient", "Your step is always α long: the slope plays no part in it."): [
            using(lambda t, g, alpha: t - alpha),
            using(lambda t, g, alpha: t + alpha),
        ],
        Mistake(
            "size_only", "Your step ignores the sign of the slope, which tells the way."
        ): using(lambda t, g, alpha: t - alpha * abs(g)),
        Mistake("brackets", "You subtract α first, and then multiply by the slope."): using(
            lambda t, g, alpha: (t - alpha) * g
        ),
        Mistake("frozen", "θ never changes. Is the result of the step kept?"): using(
            lambda t, g, alpha: t
        ),
    }


def wrong_lists(solution: Code) -> dict[Mistake, Any]:
    """The usual mistakes in keeping the points of a walk."""

    def kept(choose: Code) -> Code:
        return lambda *given: choose(np.array(solution(*given)))

    return {
        ALIASING: [
            kept(lambda points: [points[-1]] * len(points)),
            kept(lambda points: [points[0], *[points[-1]] * (len(points) - 1)]),
            kept(lambda points: [points[-1], *points[1:]]),
            kept(lambda points: [*points[1:], points[-1]]),
        ],
        Mistake(None, f"The start is left out. {ALIASING.hint}"): kept(
            lambda points: [points[-1]] * (len(points) - 1)
        ),
        Mistake("no_start", "The start is left out. It must be the first point."): kept(
            lambda points: points[1:]
        ),
        Mistake("last_only", "That is the last point alone. Return them all, start first."): kept(
            lambda points: points[-1]
        ),
        EARLY_RETURN: kept(lambda points: points[:2]),
        Mistake(
            "count", "The last point is missing. Is there a step too few, or is one not kept?"
        ): kept(lambda points: points[:-1]),
    }


def wrong_counts(solution: Code) -> dict[Mistake, Any]:
    """Those, and more for a solution whose last argument is the number of steps."""

    def longer(*given: Any) -> Array:
        return np.array(solution(*given[:-1], given[-1] + 1))

    return wrong_lists(solution) | {
        Mistake("count", "You take one step too many."): longer,
        Mistake("no_start", "Your first point comes after a step. It must be the start."): (
            lambda *given: longer(*given)[1:]
        ),
    }


def point_label(first: int = 1) -> Code:
    """Names a number of a walk, in a lesson whose parameters are counted from `first`."""

    def label(step: int, j: int | None = None) -> str:
        name = "θ" if j is None else f"θ{subscript(j + first)}"
        return f"{f'After step {step}' if step else 'In the first point'}, your {name}"

    return label


def path(f: Code, gradient: Slope, *more: Any) -> Trace:
    """For a function whose first argument is the gradient, and which returns its points."""
    return Trace.from_points(gradient.loss, f(gradient, *more))
