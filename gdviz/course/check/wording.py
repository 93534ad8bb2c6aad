"""Put a failed call into words: the first wrong number or the line that raised, and the inputs."""

import linecache
import re
import traceback
from collections.abc import Sized
from typing import TYPE_CHECKING, Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.notation import count, show, show_exactly
from gdviz.course.check.feedback import INDENT
from gdviz.course.check.given import Given, Uncalled
from gdviz.course.check.mistakes import differences
from gdviz.course.check.running import Call, Endless, Inputs, Nothing, Unreadable, is_learners

if TYPE_CHECKING:
    from gdviz.course.check.making import Check

# Addresses and paths differ from run to run, and tell a learner nothing.
_UNSTABLE = re.compile(r" at 0x[0-9a-fA-F]+| \((?:/|[A-Za-z]:\\)[^)]*\)")
_INNER = re.compile(r"\S*(<lambda>|<locals>\.\w+)\(\)")  # a name that the learner never saw
_FEW = 12  # numbers, or lines of print, that are worth reading


def complaint(call: Call, right: Call, inputs: Inputs, check: "Check") -> list[str]:
    got, expected = call.answer, right.answer
    assert expected is not None
    if got is None:
        lines = failure(call.error, inputs)
    elif call.parts and not right.parts:
        lines = ["The parts of your answer differ in size. Is a list or an array inside a list?"]
    elif call.parts and got.shape != expected.shape:
        yours, rights = (_value(each.parts) for each in (call, right))
        lines = [
            "The parts of your answer hold the wrong numbers of values.",
            *_pair(yours, rights),
        ]
    elif got.shape == expected.shape:
        lines = _first_wrong(got, expected, check)
    else:
        got = got[None] if got.ndim and got.shape == expected.shape[1:] else got  # a single row
        lines = _wrong_shape(got, expected, check.row)
        if len(lines) == 1 and got.ndim == expected.ndim == 2 and len(got.T) == len(expected.T):
            lines += _first_wrong(got[: len(expected)], expected[: len(got)], check)
    looked = check.watch and call.asked.size and (got is not None or type(call.error) is Endless)
    if looked and (yours := _value(call.asked, 5)) != (rights := _value(right.asked, 5)):
        lines += [f"The first values of θ that went into {check.watch}:", *_pair(yours, rights)]
    lines += ["The inputs were:", *(f"{INDENT}{name} = {_value(v)}" for name, v in inputs.items())]
    if printed := call.printed.splitlines():
        shown = [*printed[:_FEW], *["…"] * (len(printed) > _FEW)]
        lines += ["Your function printed:", *(f"{INDENT}{line:.200}" for line in shown)]
    return lines


def outer(data: dict[str, Any]) -> list[str]:
    """A fact, and no cause: a constant of the notebook may be used rightly."""
    names = [
        name if isinstance(v, Sized) else f"{name} = {_value(v, 5)}" for name, v in data.items()
    ]
    said = f"Your function reads {', '.join(names)} from the notebook, not from its arguments."
    return [said] * bool(data)


def failure(error: BaseException | None, inputs: Inputs) -> list[str]:
    """Why there is no answer to compare."""
    if isinstance(error, Nothing):
        return ["Your function returned nothing."]
    if isinstance(error, Unreadable):
        return [f"Your function should return numbers, but it returned {error}."]
    if isinstance(error, Endless):
        return ["Your function ran for far too long, so the check stopped it. Does each loop end?"]
    assert error
    said = _UNSTABLE.sub("", f"{type(error).__name__}: {error}".strip(": \n")).splitlines()
    why = ["Python says:", *(INDENT + _INNER.sub("the function", line) for line in said)]
    if isinstance(error, Uncalled):
        why = [f"It uses {error} as a number or an array, but {error} is a function."]
    own = [place for place in traceback.walk_tb(error.__traceback__) if is_learners(place[0])]
    if not own:
        return [f"The check could not call your function as f({', '.join(inputs)}).", *why]
    frame, number = own[-1]
    source = linecache.getline(frame.f_code.co_filename, number).strip()
    line = [INDENT + source] if source else []
    return [f"Your code stopped with an error on line {number}.", *line, *why]


def _first_wrong(got: Array, expected: Array, check: "Check") -> list[str]:
    first = map(tuple, np.argwhere(differences(got, expected, check.tolerance))[:1].tolist())
    return [_wrong_number(_name(check.label, at), got[at], expected[at]) for at in first]


def _name(label: Any, at: tuple[int, ...]) -> str:
    if callable(label):
        return str(label(*at))
    return f"{label or 'Your answer'}{f' at {list(at)}' if at else ''}"


def _wrong_number(what: str, got: float, expected: float) -> str:
    digits = next((d for d in range(5, 17) if show(got, d) != show(expected, d)), 17)
    gloss = ' ("not a number")' if np.isnan(got) else ""
    return f"{what} is {show(got, digits)}{gloss}, but it should be {show(expected, digits)}."


def _wrong_shape(got: Array, expected: Array, row: str) -> list[str]:
    said = (
        f"Your function returned {_amount(got, row)}, "
        f"but it should return {_amount(expected, row)}."
    )
    few = max(got.size, expected.size) <= _FEW
    return [said, *(_pair(_value(got, 5), _value(expected, 5)) if few else [])]


def _pair(yours: str, right: str) -> list[str]:
    return [f"{INDENT}yours: {yours}", f"{INDENT}right: {right}"]


def _value(value: Any, digits: int | None = None) -> str:
    if isinstance(value, Given):
        return value.formula
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        shown = [_value(each, digits) for each in value[: 2 * _FEW]]
        return f"[{', '.join(shown + ['…'] * (len(value) > len(shown)))}]"
    if isinstance(value, bool) or not isinstance(value, int | float | np.number | np.ndarray):
        return _UNSTABLE.sub("", f"{value!r:.200}").replace("\n", f"\n{INDENT}")
    return show(float(value), digits) if digits else show_exactly(float(value))


def _amount(array: Array, row: str) -> str:
    if array.ndim > 2:
        return f"an array of shape {array.shape}"
    if array.ndim == 2:
        return f"{count(len(array), row)} of {array.shape[1]} numbers" + " each" * (len(array) > 1)
    return count(array.size, "number")
