"""What all models on data share: rows and batches, files, predictions and standardizing."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from gdviz.core.arrays import Array, Indices, floats, frozen, not_negative
from gdviz.core.classes import Predicts, two_classes
from gdviz.core.dataset import Dataset, dataset_of
from gdviz.core.notation import count
from gdviz.core.problems import polynomial
from gdviz.core.problems.problem import Problem
from gdviz.core.problems.row_losses import cross_entropy, sigmoid, squared_error
from gdviz.core.problems.validation import validation_of

# From the slope of the loss at each row's output to the slope with respect to θ, summed over rows.
Backward = Callable[[Array], Array]

_LARGEST = 1e50  # the fourth power of such a number still fits a float
_GROUP_NUMBERS = 24_000  # in the forward pass of runs that go together: they stay in the cache


class Model(Problem):
    """A loss that is a mean over rows of data. A subclass writes `names`, `loss` and `gradient`.

    `raw_X` has the rows as they came. `X` has what is fitted: their polynomial terms, scaled in
    a standardized copy. What a subclass derives from `X` belongs in a `cached_property`, so that
    such a copy derives it afresh.
    """

    predicts: ClassVar[Predicts] = "numbers"
    _shift: Array
    _scale: Array

    def __init__(
        self, X: Any, y: Any = None, *, degree: int = 1, ridge: float = 0, validation: Any = None
    ) -> None:
        self.data = data = dataset_of(X, y, words=self.predicts != "numbers")
        self.raw_X, self.y = frozen(data.X), frozen(data.y)
        self.classes: tuple[str, str] | None = None  # the labels for which y is 0 and 1
        two = self.predicts == "either" and (data.words or len(np.unique(data.y)) == 2)
        if two or self.predicts == "classes":
            self.classes, y = two_classes(data.y, data.words, data.target)
            self.y = frozen(y)
        self._row_loss = cross_entropy if self.classes else squared_error
        self.ridge = not_negative(ridge, "ridge")
        self.degree = polynomial.checked_degree(degree, len(data.features))
        self.term_names = polynomial.term_names(data.features, self.degree)
        self.X = frozen(polynomial.terms(self.raw_X, self.degree))
        if self.degree > 1 and not abs(self.X).max() <= _LARGEST:
            raise ValueError(
                f"With degree={self.degree} the terms pass {_LARGEST:g}. "
                "Lower the degree, or change the data's units."
            )
        self.validation = (
            None if validation is None else validation_of(validation, data, self.classes)
        )
        self.original: Self | None = None  # what a standardized copy was made from
        self.tells_equation = False  # whether a summary gives the `equation` at the run's end

    @classmethod
    def from_csv(
        cls,
        path: Any,
        target: Any = None,
        features: Any = None,
        encoding: str = "utf-8",
        sheet: str | None = None,
        **options: Any,
    ) -> Self:
        """Read a text table or an .xlsx file. Columns go by name or by position.

        By default the target is the last numeric column, and the features are the others. For a
        Logistic it is the last column with two values, and for a Network the last of either kind.
        If the table ends in a column of three or more labels, a Network must be told its target.
        A workbook's `sheet` goes by name, and is by default the first with rows of numbers.
        Further options are the model's own.
        """
        from gdviz.core.tables import read_table  # pandas is slow to load

        table = read_table(path, encoding, sheet)
        return cls._of(table.select(target, features, cls.predicts), **options)

    @classmethod
    def from_frame(
        cls, frame: Any, target: Any = None, features: Any = None, **options: Any
    ) -> Self:
        """Take the columns of a DataFrame, as `from_csv` does. Every row is data."""
        from gdviz.core.tables import table_of

        return cls._of(table_of(frame).select(target, features, cls.predicts), **options)

    @classmethod
    def _of(cls, data: Dataset, **options: Any) -> Self:
        return cls(data, **options)

    @property
    def model(self) -> "Model":
        return self

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        """Of the parameters."""

    def batches(self, size: int, seed: int) -> Iterator[Indices]:
        """The rows of each mini-batch, for ever. Every epoch is shuffled afresh."""
        random = np.random.default_rng(seed)
        while True:
            order = random.permutation(len(self.y))
            for first in range(0, len(order), size):
                yield order[first : first + size]

    def predict(self, theta: Any, X: Any) -> Array:
        """What θ predicts for each row of X: a value, or the probability of class 1.

        Parameters
        ----------
        theta : array
            Flat, or with a column for each of many. The result then has a column for each too.
        X : array
            Rows in the original units, even if this model is standardized.

        Examples
        --------
        >>> import gdviz as gd
        >>> gd.Regression([1, 2, 3], [3, 5, 7]).predict([1, 2], [10, 20]).tolist()
        [21.0, 41.0]
        """
        outputs = np.concatenate(list(self._outputs(theta, self.inputs(X)))).T
        outputs = outputs if np.ndim(theta) == 2 else outputs[:, 0]
        return sigmoid(outputs) if self.classes else outputs

    @np.errstate(all="ignore")
    def validation_loss(self, theta: Any) -> Any:
        """The mean loss on the validation rows, with no penalty. θ is as for `predict`."""
        if self.validation is None:
            raise ValueError("This model has no validation rows. Give it validation=(X, y).")
        inputs, targets = self.inputs(self.validation.raw_X), self._targets(self.validation.y)
        losses = np.concatenate(
            [self._row_loss(each, targets)[0].mean(axis=1) for each in self._outputs(theta, inputs)]
        )
        return losses if np.ndim(theta) == 2 else losses[0]

    def inputs(self, X: Any) -> Array:
        """From rows in the original units to the numbers that the first weights multiply."""
        features = self.data.features
        if set(map(str, getattr(X, "columns", ()))) >= set(features):  # a DataFrame goes by name
            X = X.rename(columns=str)[list(features)]
        rows = floats(X, "X")
        if rows.ndim < 2:
            rows = rows.reshape((-1, 1) if len(features) == 1 else (1, -1))
        if rows.shape[1:] != (len(features),):
            raise ValueError(
                f"X needs a row for each data point and {count(len(features), 'column')} "
                f"({', '.join(features)}), but its shape is {np.shape(X)}."
            )
        return self.design(self._terms(rows))

    def _terms(self, rows: Array) -> Array:
        if self.original is None:
            return polynomial.terms(rows, self.degree)
        return (self.original._terms(rows) - self._shift) / self._scale

    def _targets(self, y: Array) -> Array:
        """y as the loss of a row takes it."""
        return 1 - 2 * y if self.classes else y

    def _outputs(self, theta: Any, inputs: Array) -> Iterator[Array]:
        """For a few columns of θ at a time, as (runs, rows)."""
        points, columns = np.array(theta, float, ndmin=1), np.ascontiguousarray(inputs.T)
        if len(points) != len(self.names) or points.ndim > 2:
            raise ValueError(
                f"theta needs {count(len(self.names), 'number')}, or a column of them for each "
                f"run, but its shape is {points.shape}."
            )
        for group in self._groups(points.reshape(len(points), -1), len(inputs)):
            with np.errstate(all="ignore"):
                outputs = self.forward(group, columns)[0]
            yield outputs

    def _groups(self, theta: Array, rows: int) -> list[Array]:
        """The columns of θ as rows, in groups that are small enough for one forward pass."""
        runs, size = np.ascontiguousarray(theta.T), 1 + _GROUP_NUMBERS // (rows * self.width or 1)
        return [runs[first : first + size] for first in range(0, len(runs) or 1, size)]

    def standardized(self) -> Self:
        """The same data with each feature and term at mean 0 and population deviation 1.

        With no intercept to absorb a shift, features are only divided by their deviation.
        """
        shift, scale = self.shift_and_scale()
        X = self.X - shift
        X /= scale
        scaled = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(scaled, name)
        scaled.X, scaled._shift, scaled._scale = frozen(X), shift, scale
        scaled.original, scaled.tells_equation = self, True
        return scaled

    def shift_and_scale(self) -> tuple[Array, Array]:
        """What `standardized` subtracts from each feature, and what it divides it by."""
        return self.X.mean(axis=0), np.where(np.ptp(self.X, axis=0) > 0, self.X.std(axis=0), 1)

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the columns of `X`, as an axis shows them."""
        suffix = "" if self.original is None else " (standardized)"
        return tuple(name + suffix for name in self.term_names)

    @property
    def notes(self) -> list[str]:
        """What a user should know about this data before fitting it."""
        left_out = self.data.left_out
        gaps = [f"Left out {count(left_out, 'row')} with a gap."] if left_out else []
        return [*self.data.notes, *gaps]

    def __repr__(self) -> str:
        on = ", ".join(self.labels[: len(self.data.features)])
        settings = [f", degree {self.degree}"] * (self.degree > 1)
        settings += [f", ridge {self.ridge:g}"] * (self.ridge > 0)
        rows = count(len(self.y), "row")
        if self.validation:
            rows += f", and {len(self.validation.y):,} for validation"
        said = [f"{self.kind} of {self.data.target} on {on}{''.join(settings)}: {rows}."]
        if self.classes and self.classes != ("0", "1"):
            said.append(f"Class 0 is {self.classes[0]}, and class 1 is {self.classes[1]}.")
        return " ".join([*said, *self.notes])

    @property
    def kind(self) -> str:
        return type(self).__name__

    # Offers, beside those of every problem.

    linear = False  # whether the predictions are `design(X) @ theta`, which a panel can draw
    roles: tuple[str, ...] = ()  # what each parameter stands for, such as "intercept"
    layers: tuple[int, ...] = ()  # a network's sizes, from its inputs to its output
    activation = ""  # of a network's hidden units
    width = 1  # how many numbers the forward pass works out for each row

    @property
    def predictive(self) -> bool:
        """Whether `predict` is true of it, so that a panel can draw its fit over the data."""
        return self.linear

    @property
    def penalised(self) -> Array:
        """1 for each parameter that ridge applies to, and 0 for an intercept or a bias."""
        return np.ones(len(self.names))

    def forward(self, theta: Array, inputs: Array) -> tuple[Array, Backward]:
        """The output for each row, and the way back. By default it is the weighted sum Xθ.

        Here θ is flat or has a row for each run, and `inputs` has a column for each row of data.
        Each run gets a product of its own, so that it rounds alike alone and beside others.
        """
        outputs = (theta[..., None, :] @ inputs)[..., 0, :]
        return outputs, lambda slopes: (inputs @ slopes[..., None])[..., 0]

    def separates(self, theta: Array) -> bool:
        """Whether every row lies strictly on its own class's side of the boundary."""
        return False

    def achieved(self, theta: Array) -> str:
        """How well θ fits, as a clause, where J alone would not tell a learner."""
        return ""

    def design(self, X: Array) -> Array:
        """The numbers that a linear model's parameters multiply, a row for each row of `X`."""
        return X

    def equation(self, theta: Array, brief: bool = False) -> str | None:
        """What θ predicts, in the names and units that the data came with.

        A summary asks for it `brief`, which leaves out the later terms of a long polynomial.
        """
        return None

    def batch_curvature(self, size: int) -> float | None:
        """A bound on the curvature that a mini-batch of this size typically meets."""
        return None

    def bad_units(self) -> tuple[str, bool]:
        """If features are far "larger" or "smaller" than suits it, and if the target is larger."""
        return "", False

    def bad_scaling(self) -> float | None:
        """The condition number, if the features' scales are what makes this problem hard."""
        return None
