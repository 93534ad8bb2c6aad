"""J and ∇J for any model that has a forward pass: the chain rule, then the mean over the rows.

The rows and the runs are taken a block at a time, so that the numbers in between stay in the
processor's cache, and memory is bounded however many there are of either.
"""

from functools import cached_property
from typing import Any

import numpy as np

from gdviz.core.arrays import Array, Indices
from gdviz.core.notation import count, show
from gdviz.core.problems.model import Model

Block = tuple[Array, Array]  # the inputs, with a column for each row of data, and the targets

_MANY = 20_000  # numbers in a forward pass. With more, each further run costs its own time.


class ChainRule(Model):
    """A subclass writes `names` and `forward`, and gets its loss and exact gradient."""

    loss_with_gradient = True
    predictive = True
    block_rows = 8192

    def loss(self, theta: Array) -> Any:
        return self._evaluate(theta, self._blocks, len(self.y), slopes=False)[0]

    def gradient(self, theta: Array, rows: Indices | None = None) -> Array:
        if rows is None:
            return self.loss_and_gradient(theta)[1]
        inputs, targets = self._rows
        return self._evaluate(theta, [(inputs.take(rows, axis=1), targets[rows])], len(rows))[1]

    def loss_and_gradient(self, theta: Array) -> tuple[Any, Array]:
        return self._evaluate(theta, self._blocks, len(self.y))

    def _evaluate(
        self, theta: Array, blocks: list[Block], rows: int, slopes: bool = True
    ) -> tuple[Any, Any]:
        if theta.ndim == 1:
            return self._mean(theta, blocks, rows, slopes)
        groups = self._groups(theta, len(blocks[0][1]))
        losses, gradients = zip(*(self._mean(g, blocks, rows, slopes) for g in groups), strict=True)
        return np.concatenate(losses), np.concatenate(gradients).T.copy() if slopes else None

    def _mean(self, theta: Array, blocks: list[Block], rows: int, slopes: bool) -> tuple[Any, Any]:
        """Here θ is flat, or has a row for each run."""
        loss: Any = None
        gradient: Any = None
        for inputs, targets in blocks:
            outputs, backward = self.forward(theta, inputs)
            losses, output_slopes = self._row_loss(outputs, targets)
            total = np.add.reduce(losses, -1)
            loss = total if loss is None else loss + total
            if slopes:
                share = backward(output_slopes)
                gradient = share if gradient is None else gradient + share
        loss, gradient = loss / rows, gradient / rows if slopes else None
        if self.ridge:
            decay = self.ridge * self.penalised * theta
            return loss + (decay * theta).sum(axis=-1) / 2, gradient + decay if slopes else None
        return loss, gradient

    @cached_property
    def _rows(self) -> Block:
        return np.ascontiguousarray(self.design(self.X).T), self._targets(self.y)

    @cached_property
    def _blocks(self) -> list[Block]:
        (inputs, targets), size = self._rows, self.block_rows
        parts = (slice(first, first + size) for first in range(0, len(targets), size))
        return [(inputs[:, part], targets[part]) for part in parts]

    @property
    def vectorized(self) -> bool:  # type: ignore[override]
        return self._is_small

    @property
    def _is_small(self) -> bool:
        return len(self.y) * self.width <= _MANY

    @property
    def costly(self) -> bool:  # type: ignore[override]
        return self.rugged or not self._is_small

    def achieved(self, theta: Array) -> str:
        rows = len(self.y)
        if not self.classes:
            error = np.sqrt(np.mean((self.forward(theta, self._rows[0])[0] - self.y) ** 2))
            return f"the residuals are about {show(error, 3)} in size (root mean square)"
        wrong = int(np.count_nonzero((self.forward(theta, self._rows[0])[0] > 0) != self.y))
        if not wrong:
            return f"all {count(rows, 'row')} are classified right"
        return f"{wrong:,} of {rows:,} rows {'is' if wrong == 1 else 'are'} classified wrong"

    def separates(self, theta: Array) -> bool:
        inputs, signs = self._rows
        return bool(self.classes and (signs * self.forward(theta, inputs)[0] < 0).all())
