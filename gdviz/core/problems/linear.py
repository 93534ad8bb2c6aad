"""What Regression and Logistic share: θ weighs the features, after an intercept."""

from functools import cached_property
from typing import Any

import numpy as np

from gdviz.core.arrays import Array, floats
from gdviz.core.notation import count, subscript
from gdviz.core.problems.equation import written
from gdviz.core.problems.leastsquares import unscaling_matrix
from gdviz.core.problems.model import Model


class Linear(Model):
    """A model whose output is θ₀ + θ₁x₁ + θ₂x₂ + …, where an x may be a polynomial term."""

    predictive = True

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
        super().__init__(X, y, degree=degree, ridge=ridge, validation=validation)
        self.intercept = bool(intercept)
        self.roles = ("intercept",) * self.intercept + self.term_names

    @cached_property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(f"θ{subscript(i)}" for i in range(not self.intercept, self.X.shape[1] + 1))

    @cached_property
    def penalised(self) -> Array:
        return np.append(np.zeros(int(self.intercept)), np.ones(self.X.shape[1]))

    def design(self, X: Array) -> Array:
        return np.column_stack([np.ones(len(X)), X]) if self.intercept else X

    def shift_and_scale(self) -> tuple[Array, Array]:
        shift, scale = super().shift_and_scale()
        return shift * self.intercept, scale

    def coefficients(self, theta: Any) -> Array:
        """θ in the units of the original data, undoing `standardized`."""
        given = floats(theta, "theta")
        if given.size == len(self.names):
            given = given.ravel()
        if given.shape[-1:] != (len(self.names),):
            raise ValueError(
                f"theta needs {count(len(self.names), 'number')}, but its shape is {given.shape}."
            )
        if self.original is None:
            return given
        return self.original.coefficients(given @ self.original.unscaling.T).reshape(given.shape)

    @cached_property
    def unscaling(self) -> Array:
        """The matrix that turns the θ of the standardized features into the θ of these."""
        return unscaling_matrix(*self.shift_and_scale(), self.intercept)

    def _written(self, output: str, theta: Any, spread: float, brief: bool) -> str | None:
        """`output = …` in the original units. `spread` is how much the output varies."""
        weights = self.coefficients(theta)
        if not np.isfinite(weights).all():
            return None
        names = ("",) * self.intercept + self.term_names
        return written(output, names, weights, self._sizes, spread, brief and self.degree > 1)

    @cached_property
    def _sizes(self) -> Array:
        """In the original units, the most that each parameter multiplies."""
        if self.original is not None:
            return self.original._sizes
        return self.design(np.maximum(self.X.max(axis=0), -self.X.min(axis=0))[None])[0]

    @cached_property
    def _longest_row(self) -> float:
        """The largest |x|² of a row, with the intercept's 1."""
        return np.einsum("ij,ij->i", self.X, self.X).max() + self.intercept
