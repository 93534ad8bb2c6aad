"""Record a loop that somebody else runs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.core.arrays import Array, frozen, vector
from gdviz.core.descent.history import History
from gdviz.core.descent.settings import (
    MAX_NUMBERS,
    MAX_STEPS,
    ProblemLike,
    RunSettings,
    run_settings,
)
from gdviz.core.descent.stopping import Ending, in_range
from gdviz.core.descent.trace import Trace
from gdviz.core.diagnosis.mistakes import diagnose
from gdviz.core.diagnosis.verdict import judge
from gdviz.core.notation import count
from gdviz.core.problems.function import Function
from gdviz.core.problems.problem import Problem

_TRIAL_STEPS = 10_000  # that a run of ours may take, to see if another α does better
_HALVED = "J is half the mean squared residual, so with PyTorch's MSELoss, lr is α/2."


class Recorder:
    """Call it with each point of your own loop, or pass it to SciPy as `callback`.

    A point is a number, a sequence, a tensor, or several tensors such as `model.parameters()`.
    Without `start`, the first point recorded is the start.

    >>> record = Recorder(lambda t: t**2, start=1.0)
    >>> theta = 1.0
    >>> for _ in range(30):
    ...     theta -= 0.25 * 2 * theta
    ...     record(theta)
    >>> record.trace.status
    'converged'
    """

    def __init__(self, problem: ProblemLike, start: Any = None) -> None:
        self._problem = problem if isinstance(problem, Problem | Function) else Function(problem)
        self._settings: RunSettings | None = None
        self._points: list[Array] = []
        self._in_torch = False
        if start is not None:
            self(start)

    def __call__(self, point: Any, *_state: Any) -> None:
        parts = list(point) if isinstance(point, Iterator) else point
        numbers = _numbers(parts)
        if self._settings is None:
            self._in_torch = _has_tensors(parts)
            vector(numbers, "The first point")
            self._settings = run_settings(self._problem, numbers, max_steps=0)
        size = len(self._settings.start)
        if numbers.size != size:
            raise ValueError(
                f"This point has {count(numbers.size, 'number')}, but the start had {size}."
            )
        limit = min(MAX_STEPS, MAX_NUMBERS // (2 * size + 1))
        if len(self._points) > limit:
            raise ValueError(f"The limit is {limit:,} steps. Those so far are kept in .trace.")
        self._points.append(numbers.reshape(-1))

    @property
    def trace(self) -> Trace:
        """The run so far, up to the last point at which J and its gradient are finite."""
        if self._settings is None:
            raise ValueError("Nothing is recorded yet. Call the recorder with each point.")
        problem, thetas = self._settings.problem, np.array(self._points).T
        with np.errstate(all="ignore"):
            losses, gradients = problem.loss(thetas), problem.gradient(thetas)
            fine = np.isfinite(np.vstack([thetas, gradients, losses])).all(axis=0)
            fine &= in_range(self._settings.start, thetas)
        kept = len(fine) if fine.all() else int(fine.argmin())
        points, slopes, levels = (frozen(a[..., :kept].copy()) for a in (thetas, gradients, losses))
        unknown = np.full(kept, np.nan)
        history = History(
            self._settings, points, slopes, levels, unknown, Ending.OWNER, recorded=True
        )
        loop = diagnose(history)
        if self._in_torch and loop.alpha > 0 and problem.model and not problem.model.classes:
            loop = loop._replace(words=f"{loop.words} {_HALVED}")
        settings = replace(self._settings, alpha=loop.alpha, max_steps=max(kept, _TRIAL_STEPS))
        history = replace(history, settings=settings, alphas=np.full(kept, loop.alpha))
        history = history if fine.all() else history.cut_at(thetas[:, kept])
        return Trace(history, judge([history])[0], loop).checked()


def recorded(problem: ProblemLike, points: Any) -> Trace:
    if isinstance(points, str | dict) or not hasattr(points, "__iter__"):
        raise TypeError(f"points must be a list of θ, the start first, but it is {points!r:.60}.")
    record = Recorder(problem)
    given = list(points.to_numpy() if hasattr(points, "to_numpy") else points)
    if not given:
        raise ValueError("points is empty. It needs the start, and then θ after each step.")
    if len(given) > 2 and _can_change(given[-1]) and all(p is given[-1] for p in given[1:]):
        raise ValueError(
            "Every point is one and the same array, which the loop changed in place, so its "
            "earlier values are lost. Append theta.copy() instead."
        )
    for point in given:
        record(point)
    return record.trace


def _can_change(point: Any) -> bool:
    return any(map(_can_change, point)) if isinstance(point, tuple) else not np.isscalar(point)


def _has_tensors(point: Any) -> bool:
    parts = point if isinstance(point, list | tuple) else [point]
    return any(hasattr(part, "detach") for part in parts)


def _numbers(point: Any) -> Array:
    """A float copy of a point. NaN is let through: a loop that blows up is worth recording."""
    if isinstance(point, dict) and "x" in point:  # SciPy's OptimizeResult
        point = point["x"]
    if hasattr(point, "detach"):
        point = point.detach().tolist()
    try:
        if point is None or isinstance(point, str):
            raise TypeError
        if hasattr(point, "__array__") or not hasattr(point, "__iter__"):
            return np.array(point, dtype=float)
        return np.concatenate([_numbers(part).ravel() for part in point])
    except OverflowError:  # a Python integer that outgrew every float
        return np.array(np.inf)
    except (TypeError, ValueError):
        raise TypeError(f"A point must hold real numbers, but it is {point!r:.60}.") from None
