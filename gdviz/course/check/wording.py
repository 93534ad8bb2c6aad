"""Put a failed call into words: the inputs, the first wrong number, the line that raised."""

import linecache
import re
import traceback
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.notation import count, show
from gdviz.course.check.feedback import INDENT
from gdviz.course.check.running import Endless, Given, Inputs, Unreadable, is_learners

# Addresses and paths differ from run to run, and tell a learner nothing.
_UNSTABLE = re.compile(r" at 0x[0-9a-fA-F]+| \((?:/|[A-Za-z]:\\)[^)]*\)")


def inputs_of(inputs: Inputs) -> list[str]:
    lines = [f"{INDENT}{name} = {_value(value)}" for name, value in inputs.items()]
    return ["The inputs were:", *lines]


def wrong_number(what: str, got: float, expected: float) -> str:
    digits = next((d for d in range(5, 17) if show(got, d) != show(expected, d)), 17)
    return f"{what} is {show(got, digits)}, but it should be {show(expected, digits)}."


def wrong_shape(got: Array, expected: Array, row: str) -> str:
    return (
        f"Your function returned {_amount(got, row)}, "
        f"but it should return {_amount(expected, row)}."
    )


def failure(error: BaseException, inputs: Inputs) -> list[str]:
    """Why there is no answer to compare."""
    if isinstance(error, Unreadable):
        return [f"Your function should return numbers, but it returned {error}."]
    if isinstance(error, Endless):
        return ["Your loop did not end, so the check stopped it.", "What should make it stop?"]
    name = type(error).__name__
    said = _UNSTABLE.sub("", f"{name}: {error}".strip(": \n")).splitlines()
    quoted = ["Python says:", *(INDENT + line for line in said)]
    own = [place for place in traceback.walk_tb(error.__traceback__) if is_learners(place[0])]
    if not own:
        return [f"The check could not call your function as f({', '.join(inputs)}).", *quoted]
    frame, number = own[-1]
    source = linecache.getline(frame.f_code.co_filename, number).strip()
    line = [INDENT + source] if source else []
    return [f"Your code stopped with an error on line {number}.", *line, *quoted]


def _value(value: Any) -> str:
    if isinstance(value, Given):
        return value.formula
    if np.ndim(value):
        return f"[{', '.join(map(_value, value))}]"
    return show(value)


def _amount(array: Array, row: str) -> str:
    if array.ndim > 2:
        return f"an array of shape {array.shape}"
    if array.ndim == 2:
        return f"{count(len(array), row)} of {array.shape[1]} numbers each"
    return count(array.size, "number")
