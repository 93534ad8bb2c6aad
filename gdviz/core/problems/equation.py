"""A linear model's equation as a person would write it down."""

from collections.abc import Sequence

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.notation import show, tidy

_ROOM = 0.005  # of the target's spread: what rounding may move a prediction by
_SPECK = 1e-5  # of that spread: a term that adds less is shown as 0
_MOST_TERMS = 13
_BRIEF = 60  # letters, of the terms of a brief equation


def written(
    target: str,
    names: Sequence[str],
    weights: Array,
    sizes: Array,
    spread: float,
    brief: bool = False,
) -> str:
    """`sizes` are the largest values that the weights multiply. The intercept has no name.

    A `brief` one is cut short where it would fill half a line.

    >>> written("fare", ["", "km"], np.array([3, -2.123456]), np.array([1, 12]), 7)
    'fare = 3 − 2.123·km'
    """
    weights = np.where(abs(weights) * sizes < _SPECK * spread, 0, weights)
    # Terms that nearly cancel, as those of years do, need more than four digits.
    room = _ROOM * max(spread, float(abs(weights) @ sizes) / 1e9)
    digits = next(
        (d for d in range(4, 15) if abs(weights - [tidy(w, d) for w in weights]) @ sizes <= room),
        15,
    )
    terms = [
        f"{'−' if weight < 0 else '+'} {show(abs(weight), digits)}{name and '·'}{_enclosed(name)}"
        for name, weight in zip(names, weights, strict=True)
    ]
    terms[0] = terms[0].removeprefix("+ ").replace("− ", "−", int(weights[0] < 0))
    kept = _MOST_TERMS
    if brief and len(" ".join(terms)) > _BRIEF:  # half of the room goes to saying what is left out
        kept = max(2, sum(len(" ".join(terms[: n + 1])) <= _BRIEF / 2 for n in range(len(terms))))
    if len(terms) > kept + 1:
        terms[kept:] = [f"+ … ({len(terms) - kept} more terms)"]
    return f"{target} = {' '.join(terms)}"


def _enclosed(name: str) -> str:
    """A name such as `a + b` or `2024` would read as arithmetic."""
    return f"[{name}]" if name[:1].isdigit() or any(sign in name for sign in "+-−=") else name
