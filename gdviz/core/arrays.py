"""Turn what a user passes into finite float arrays, or say why that cannot be done."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def floats(value: Any, name: str) -> Array:
    """A float copy of `value`, which the user knows as `name`."""
    if hasattr(value, "detach"):  # a PyTorch tensor, perhaps on a GPU and in a graph
        value = value.detach().tolist()
    try:
        given = np.asarray(value)
        if value is None or given.dtype.kind not in "biufO":
            raise TypeError
        array = np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise TypeError(
            f"{name} must hold real numbers, in rows of equal length, but it is {value!r:.60}."
        ) from None
    if np.ma.is_masked(value):
        raise ValueError(f"{name} has masked values. Remove them or fill them in.")
    if not np.isfinite(array).all():
        at = np.argwhere(~np.isfinite(array))[0].tolist()
        bad = array[tuple(at)]
        raise ValueError(
            f"{name}{at or ''} is {'NaN' if np.isnan(bad) else bad}, but it must be finite."
        )
    return array


def number(value: Any, name: str) -> float:
    """One finite number."""
    array = floats(value, name)
    if array.ndim or isinstance(value, bool):
        raise TypeError(f"{name} must be one number, but it is {value!r:.60}.")
    return float(array)


def positive(value: Any, name: str) -> float:
    """One number above zero."""
    found = number(value, name)
    if found <= 0:
        raise ValueError(f"{name} must be above 0, but it is {found:g}.")
    return found


def not_negative(value: Any, name: str) -> float:
    """One number, zero or above."""
    found = number(value, name)
    if found < 0:
        raise ValueError(f"{name} must be 0 or more, but it is {found:g}.")
    return found


def fraction(value: Any, name: str) -> float:
    """One number from 0 up to 1, such as β."""
    found = number(value, name)
    if not 0 <= found < 1:
        raise ValueError(f"{name} must be at least 0 and under 1, but it is {found:g}.")
    return found


def whole(value: Any, name: str, least: int) -> int:
    """A whole number. 1e4 counts as one."""
    found = number(value, name)
    if found != int(found) or found < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {value}.")
    return int(value)


def vector(value: Any, name: str) -> Array:
    """A number, a sequence or a column, as an array of no more than one dimension."""
    array = floats(value, name)
    if array.size == 0 or array.size != max(array.shape, default=1):
        raise ValueError(
            f"{name} must be a number or a list of numbers, but its shape is {array.shape}."
        )
    return array.ravel() if array.ndim else array


def scattered(count: int) -> Array:
    """Numbers from −1 to 1 that no symmetry relates, and that are the same every time."""
    return np.sin(np.arange(1.0, count + 1) ** 2)


def frozen(array: Array) -> Array:
    """The same array, made read-only."""
    array.flags.writeable = False
    return array
