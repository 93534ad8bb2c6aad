"""Linear regression by least squares."""

from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from gdviz.core.arrays import Array, Indices
from gdviz.core.problems.leastsquares import LeastSquares
from gdviz.core.problems.linear import Linear
from gdviz.core.problems.problem import Problem


class Regression(Linear):
    """J = |Xθ − y|² / 2m, and ∇J = Xᵀ(Xθ − y) / m.

    Parameters
    ----------
    X : array, Series or DataFrame
        A row for each data point. A flat X is one feature. Names become labels.
    y : array or Series
        The value to predict for each row.
    intercept : bool
        Whether θ begins with an intercept, θ₀.
    degree : int
        Use every product of up to this many features, so that the fit can bend.
    ridge : float
        Adds ridge·Σθ²/2 to J, without the intercept.
    validation : (X, y), optional
        Rows that are not fitted, for `trace.validation_losses`.

    Examples
    --------
    >>> line = Regression([1, 2, 3], [3, 5, 7])
    >>> line.exact.round(9).tolist()
    [1.0, 2.0]
    >>> round(line.alpha_limit, 4)
    0.3606
    """

    quadratic = True
    _term_by_term = False

    def __init__(
        self,
        X: Any,
        y: Any = None,
        intercept: bool = True,
        *,
        degree: int = 1,
        ridge: float = 0,
        validation: Any = None,
    ) -> None:
        super().__init__(X, y, intercept, degree=degree, ridge=ridge, validation=validation)
        self.linear = self.degree == 1
        _ = self._fit  # now, so that unusable data is refused now

    def loss(self, theta: Array) -> Any:
        residuals = self._fit.R.dot(theta)
        residuals -= (
            self._fit.Qty if theta.ndim == 1 else self._fit.Qty[:, None]
        )  # as long as Xθ − y
        return np.einsum("i...,i...->...", residuals, residuals) / 2

    def gradient(self, theta: Array, rows: Indices | None = None) -> Array:
        if rows is None:
            fit = self._fit
            XtX, Xty = fit.XtX, fit.Xty
        else:
            batch = self._table.take(rows, axis=0)
            moments = batch.T.dot(batch[:, :-1]) / len(rows)
            XtX, Xty = moments[:-1], moments[-1]
            if self.ridge:
                XtX = XtX + np.diag(self.ridge * self.penalised)
        if theta.ndim > 1:
            Xty = Xty[:, None]
        if self._term_by_term:  # a matrix product rounds one run differently from many
            terms = XtX[:, :, None] * theta.reshape(len(theta), 1, -1)
            return np.add.reduce(terms).reshape(theta.shape) - Xty
        return XtX.dot(theta) - Xty

    @property
    def exact(self) -> Array:
        """The θ with the least loss. If many tie, the shortest."""
        return self._fit.solution

    @property
    def alpha_limit(self) -> float:
        """Plain descent converges when α is under this, 2/λ."""
        return 2 / self._fit.curvature if self._fit.curvature else np.inf

    @property
    def condition(self) -> float:
        """The largest curvature over the smallest: how narrow the valley is."""
        return self._fit.condition

    @property
    def hessian(self) -> Array:
        """The second derivatives of J, which are the same everywhere: XᵀX / m, and the ridge."""
        return self._fit.XtX.copy()

    def equation(self, theta: Any, brief: bool = False) -> str | None:
        """What θ predicts, in the names and units that the data came with.

        >>> Regression([1, 2, 3], [3, 5, 7]).standardized().equation([5, 1.633])
        'y = 1 + 2·x'
        """
        return self._written(self.data.target, theta, float(self.y.std() or abs(self.y[0])), brief)

    @property
    def notes(self) -> list[str]:
        names, rows, notes = self.term_names, len(self.y), super().notes
        if self._fit.free.size:
            notes += [f"{names[i]} is constant, so it tells nothing." for i in self._fit.constant]
            if rows < len(self.names):
                notes.append(f"There are fewer rows ({rows}) than parameters ({len(self.names)}).")
            elif tied := [names[i] for i in self._fit.tied]:
                notes.append(
                    f"The columns {', '.join(tied)} duplicate each other: "
                    "one follows from the rest."
                )
            notes.append("Many θ fit equally well.")
        return notes

    def hessians(self, points: Array) -> Array:
        return np.broadcast_to(self._fit.XtX, (points.shape[1], *self._fit.XtX.shape))

    def known_minima(self, points: Array) -> Array:
        free, best = self._fit.free, self.exact[:, None]
        return best + free @ (free.T @ (points - best))

    def repeatable(self) -> Problem:
        twin = copy(self)
        twin._term_by_term = True
        return twin

    def shift_and_scale(self) -> tuple[Array, Array]:
        return self._fit.standard()

    def batch_curvature(self, size: int) -> float:
        steepest = self._longest_row + self.ridge
        return self._fit.curvature + (steepest - self._fit.curvature) / size

    def bad_scaling(self) -> float | None:
        return self.condition if self._fit.badly_scaled else None

    @cached_property
    def _fit(self) -> LeastSquares:
        return LeastSquares(self.X, self.y, self.intercept, self.ridge)

    @cached_property
    def _table(self) -> Array:
        return np.column_stack([self.design(self.X), self.y])
