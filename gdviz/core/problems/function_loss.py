"""A Function as a Problem, once the start has told how many parameters it has."""

import inspect
from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

from gdviz.core.arrays import Array, Indices, scattered
from gdviz.core.notation import count, show_point, subscript
from gdviz.core.problems import differences, tensors
from gdviz.core.problems.calls import ArrayFunction, UserFunction
from gdviz.core.problems.function import Function
from gdviz.core.problems.problem import Problem

MAX_PARAMETERS = 200
_WRONG = 1e-3  # a given slope that is off by this share is no matter of rounding


class FunctionLoss(Problem):
    def loss(self, theta: Array) -> Any:
        return self._loss(theta)[0] if theta.ndim > 1 else self._loss.at(theta)[0]

    def gradient(self, theta: Array, rows: Indices | None = None) -> Array:
        if self._gradient:
            return self._gradient(theta) if theta.ndim > 1 else self._gradient.at(theta)
        points = theta if theta.ndim > 1 else theta[:, None]
        return differences.slopes(self._loss, points, self.nudges(points)).reshape(theta.shape)

    def hessians(self, points: Array) -> Array:
        if self._gradient:
            return super().hessians(points)
        nudges = self.nudges(points)
        return differences.hessians_from_losses(self.loss, points, nudges, self.epsilon)

    def nudges(self, points: Array) -> Array:
        return np.maximum(self._nudges, abs(points) * differences.LEAST_SHARE)

    def failure(self, point: Array) -> Exception | None:
        failure = self._loss.failure(point) or (self._gradient and self._gradient.failure(point))
        if failure:
            return failure
        # These are our own points, so whatever the function raises there is only an edge.
        beside = differences.beside(point[:, None], self.nudges(point[:, None])).T
        failures = filter(None, map(self._loss.failure, beside))
        if any(not isinstance(each, OverflowError) for each in failures):
            return ValueError("it has no slope at the edge of its domain")
        return OverflowError()

    def repeatable(self) -> Problem:
        twin = copy(self)
        twin._loss, twin._gradient = copy(self._loss), copy(self._gradient)
        for each in filter(None, (twin._loss, twin._gradient)):
            each.exact = True
        return twin

    @np.errstate(all="ignore")
    def __init__(self, function: Function, start: Array, column: bool = False) -> None:
        """`column` says that the start was given as one, in the shape (parameters, 1)."""
        self.function, self.scalar = function, start.ndim == 0
        point, formula = start.reshape(-1), function.formula
        arguments = formula.names if formula else _arguments(function, function.f, len(point))
        self.names = _names(arguments, len(point), bool(formula))
        # Points that no symmetry relates, on which a wrong answer cannot pass by luck.
        scatter = scattered(5 * len(point)).reshape(-1, 5)
        nearby = np.column_stack([point, (point + scatter.T * np.maximum(abs(point), 0.1) / 3).T])

        self._column = column and len(arguments) == 1 and not formula and self._wants_column(nearby)
        self._loss = self._callable(function.f, "The function", 1, nearby)
        self._gradient: UserFunction | None = None
        self.epsilon, self.constant = self._loss.epsilon, self._loss.constant
        self._nudges = differences.fitting_nudges(self.loss, point[:, None], self.epsilon)
        if function.gradient:
            self._gradient = self._callable(function.gradient, "The gradient", len(point), nearby)
            if not isinstance(self._gradient, ArrayFunction) and (
                complaint := self._disagreement(self._gradient, nearby)
            ):
                raise ValueError(complaint)
        elif isinstance(self._loss, tensors.TorchFunction) and self._loss.dtype:
            autograd = self._loss.gradient(len(point))
            # A loss that leaves the graph, by .item() or .detach(), is left to differences.
            if not autograd.failure(point) and not self._disagreement(autograd, nearby):
                autograd.study(nearby)
                self._gradient = autograd
        self.vectorized = (self._gradient or self._loss).vectorized and self._loss.vectorized
        if not np.isfinite(self.gradient(point)).all():
            raise ValueError(
                f"The function has no slope at the start, {show_point(point)}: "
                "that is the edge of its domain. Start a little further in."
            )

    def _callable(
        self, f: Callable[..., Any], title: str, width: int, nearby: Array
    ) -> UserFunction:
        formula, start = self.function.formula, nearby[:, 0]
        found: UserFunction
        if formula and f in (formula.loss, formula.gradient):
            found = ArrayFunction(f, title, width)
        else:
            spread = self.scalar or len(_arguments(self.function, f, len(start))) > 1
            found = self._bound(f, title, spread, width, self._column and not spread, start)
        found.require(start)
        found.study(nearby)
        return found

    def _bound(
        self,
        f: Callable[..., Any],
        title: str,
        spread: bool,
        width: int,
        column: bool,
        start: Array,
    ) -> UserFunction:
        args, bound = self.function.args, f
        if column:
            bound = lambda theta: f(theta.reshape(-1, 1), *args)  # noqa: E731
        elif args:
            bound = lambda *theta: f(*theta, *args)  # noqa: E731
        return tensors.adapted(UserFunction(bound, title, spread, width), start)

    def _wants_column(self, nearby: Array) -> bool:
        """Xθ − y with θ and y in different shapes is no error in NumPy, but a wrong square."""
        flat, column = (
            self._bound(self.function.f, "The function", False, 1, shaped, nearby[:, 0])
            for shaped in (False, True)
        )
        as_flat, as_column = flat(nearby), column(nearby)
        if np.isnan([as_flat, as_column]).all(axis=1).any():
            return not np.isnan(as_column).all()
        if np.allclose(as_flat, as_column, atol=0, equal_nan=True):
            return False
        flat.study(nearby)
        column.study(nearby)
        if flat.batches and column.batches and flat.widest != column.widest:
            return column.widest < flat.widest
        raise ValueError(
            "start is a column, and the function gives one value for a column and another for the "
            "same numbers in a flat array. Pass a flat start. If y is a column, begin the function "
            "with theta = theta.reshape(-1, 1)."
        )

    def _disagreement(self, gradient: UserFunction, points: Array) -> str:
        nudges = self.nudges(points)
        given, measured = gradient(points), differences.slopes(self.loss, points, nudges)
        noise = 16 * self.epsilon * abs(self.loss(points)) / nudges
        noise += self.epsilon ** (1 / 3) * abs(measured).max(axis=0)
        wrong = np.flatnonzero((abs(given - measured) > _WRONG * abs(measured) + noise).any(axis=0))
        if len(wrong) < 2:  # one point alone may sit on a corner
            return ""
        return (
            f"The gradient disagrees with the function. At {show_point(points[:, wrong[0]])} it "
            f"gives {show_point(given[:, wrong[0]])}, but the slope there is "
            f"{show_point(measured[:, wrong[0]])}. Mend it, or leave it out."
        )


def _arguments(function: Function, f: Callable[..., Any], size: int) -> tuple[str, ...]:
    """The names of the arguments in which `f` takes θ."""
    try:
        parameters = inspect.signature(getattr(f, "forward", f)).parameters.values()
    except ValueError:  # some built-in functions, math.log for one, publish no signature
        return ("theta",)
    by_position = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    needed = [p.name for p in by_position if p.default is p.empty]
    starred = any(p.kind == p.VAR_POSITIONAL for p in parameters)
    if starred and not needed:
        return _numbered(size)
    extra = len(function.args)
    if not starred and extra and extra >= len(by_position):
        raise TypeError(
            f"The function takes {count(len(by_position), 'argument')}, so there is no room for "
            f"θ and {extra} more in args."
        )
    if len(needed) - extra < size <= len(needed) <= len(by_position) - extra:
        return tuple(needed)  # args go to those that have defaults, as in f(w, b, ridge=0)
    return tuple(needed[: max(0, len(needed) - extra)]) or ("theta",)


def _numbered(size: int) -> tuple[str, ...]:
    return ("θ",) if size == 1 else tuple(f"θ{subscript(i + 1)}" for i in range(size))


def _names(arguments: tuple[str, ...], size: int, typed: bool) -> tuple[str, ...]:
    """What to call the parameters: as in the formula, x and y as in f(x, y), or else θ₁, θ₂."""
    if (typed or len(arguments) > 1) and len(arguments) != size:
        data = f" If {', '.join(arguments[1:])} hold data, use gd.Function(f, args=(…))."
        raise ValueError(
            f"The function has {count(len(arguments), 'parameter')} ({', '.join(arguments)}), "
            f"but start has {count(size, 'number')}. Give one number for each parameter."
            + data
            * (not typed and len(arguments) > size)
        )
    if size > MAX_PARAMETERS:
        raise ValueError(f"A function takes up to {MAX_PARAMETERS} parameters, not {size:,}.")
    letters = size > 1 and [len(name) for name in arguments] == [1] * size
    return arguments if typed or letters else _numbered(size)
