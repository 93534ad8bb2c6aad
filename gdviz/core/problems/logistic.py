"""Logistic regression: a weighted sum, turned into a probability."""

from functools import cached_property
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.problems.chain_rule import ChainRule
from gdviz.core.problems.convex import Bottom, bottom_of
from gdviz.core.problems.leastsquares import LeastSquares
from gdviz.core.problems.linear import Linear
from gdviz.core.problems.problem import Floor


class Logistic(Linear, ChainRule):
    """p = σ(Xθ), J = −mean(y·log p + (1 − y)·log(1 − p)), and ∇J = Xᵀ(p − y) / m.

    Parameters
    ----------
    X : array, Series or DataFrame
        A row for each data point. A flat X is one feature. Names become labels.
    y : array or Series
        One of two labels for each row, words or numbers. The later in sorted order is class 1.
    intercept : bool
        Whether θ begins with an intercept, θ₀.
    degree : int
        Use every product of up to this many features, so that the boundary can bend.
    ridge : float
        Adds ridge·Σθ²/2 to J, without the intercept.
    validation : (X, y), optional
        Rows that are not fitted, for `trace.validation_losses`.

    Examples
    --------
    >>> import gdviz as gd
    >>> exam = Logistic([1, 2, 3, 4, 5, 6], ["fail", "fail", "pass", "fail", "pass", "pass"])
    >>> theta = gd.descend(exam, rule=gd.Newton()).theta
    >>> exam.classes, exam.predict(theta, [3.5, 6]).round(2).tolist()
    (('fail', 'pass'), [0.5, 0.95])
    """

    predicts = "classes"

    def hessians(self, points: Array) -> Array:
        """Xᵀ diag(p(1 − p)) X / m, and the ridge on the diagonal."""
        found = np.zeros((points.shape[1], len(points), len(points)))
        for hessian, theta in zip(found, points.T, strict=True):
            for inputs, _ in self._blocks:
                odds = np.exp(-abs(theta @ inputs))
                hessian += (inputs * (odds / (1 + odds) ** 2)) @ inputs.T
        return found / len(self.y) + np.diag(self.ridge * self.penalised)

    def equation(self, theta: Any, brief: bool = False) -> str | None:
        """What θ predicts, in the names and units that the data came with.

        >>> Logistic([1, 2, 3], ["no", "yes", "yes"]).equation([-3, 2])
        'log-odds of yes = −3 + 2·x'
        """
        assert self.classes
        label = self.classes[1]
        name = label if self.data.words and label != "True" else f"({self.data.target} = {label})"
        return self._written(f"log-odds of {name}", theta, spread=1, brief=brief)

    def known_minima(self, points: Array) -> Array | None:
        if not self._bottom.reached:
            return None
        free, best = self._squares.free, self._bottom.theta[:, None]
        return best + free @ (free.T @ (points - best))

    def floor(self, theta: Array) -> Floor | None:
        if self._bottom.reached or self.ridge:
            return None
        if self.separates(self._bottom.theta):
            return Floor(
                0.0,
                "The classes can be separated, so J has no minimum: "
                "it falls towards 0 for ever as θ grows.",
            )
        if self._bottom.endless:
            return Floor(
                self._bottom.loss,
                "Some rows can be separated from the other class, so J has no minimum: "
                "it keeps falling as θ grows.",
            )
        return None

    def curvature_bound(self) -> float:
        """p(1 − p) is at most 1/4, so J bends at most a quarter as much as least squares does."""
        return self._squares.curvature / 4

    def batch_curvature(self, size: int) -> float:
        whole = self._squares.curvature
        return (whole + (self._longest_row + 4 * self.ridge - whole) / size) / 4

    def bad_scaling(self) -> float | None:
        return self._squares.condition if self._squares.badly_scaled else None

    @cached_property
    def _squares(self) -> LeastSquares:
        """Least squares on the same rows. Its Hessian is 4 times this model's at θ = 0."""
        return LeastSquares(self.X, self.y, self.intercept, 4 * self.ridge)

    @cached_property
    def _bottom(self) -> Bottom:
        return bottom_of(self, self._squares.whitening)
