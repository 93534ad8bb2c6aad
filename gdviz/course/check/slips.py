"""Mistakes that can be made in any function, so that every check knows them."""

import dis
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Number
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.course.check.given import Code, Uncalled
from gdviz.course.check.mistakes import Attempt, Mistake, is_right
from gdviz.course.check.running import Call, Nothing, accepts

INTEGER = Mistake(
    "integer",
    "An array of integers cannot hold fractions. Print the dtype of each array that you write to.",
)
BROADCAST = Mistake(
    "broadcast",
    "NumPy combines a column, of shape (m, 1), and a flat array, of shape (m,), into an m × m "
    "table, with no warning. Print the shape of each array.",
)
_REFUSALS = {  # by Python's or NumPy's own words
    r"for \^=?:|'bitwise_xor'": Mistake("power", "In Python, ^ is not a power. A power is x ** 2."),
    r"to dtype\('int": INTEGER,
    r"(float|int|64|ndarray)' object is not callable": Mistake(
        "called_number", "What stands before a ( here is a number or an array, and no function."
    ),
    "truth value of an array": Mistake(
        "array_test",
        "A test needs one True or False, but yours has one for each number of an array. "
        "Make them one, as .max() does.",
    ),
    r"(operand type|multiply sequence|unary).*'function'|'function' object is not subscriptable": (
        Mistake("uncalled", "This line computes with a function itself. Call it, with ( ).")
    ),
}

_MISFITS = {  # true, but less telling than any known mistake
    "matmul: Input operand": "In A @ B, A's rows must be as long as B's columns. Print the shapes.",
    "could not be broadcast": "Two arrays here have shapes that do not fit. Where is each from?",
}
ALIASED = (
    "A list holds an array itself, not its values at that time. "
    "Does a line change an array in place, as -= does?"
)


@dataclass(frozen=True)
class Slips:
    f: Code
    solution: Code
    attempt: Attempt
    rights: Sequence[Call]  # what the solution did in the attempt's cases

    def plain(self) -> Mistake | None:
        """Those that say more than any of an exercise's own."""
        return self._nothing() or self._refusal() or self._unused(globals_only=True)

    @np.errstate(all="ignore")
    def subtle(self) -> Mistake | None:
        return (
            self._memory()
            or self._integers()
            or self._columns()
            or self._unused()
            or self._symptom()
        )

    def _nothing(self) -> Mistake | None:
        calls = self.attempt.calls
        if not all(isinstance(call.error, Nothing) for call in calls):
            return None
        if any(call.printed for call in calls):
            return Mistake("no_return", "print only shows a value. return hands it to the caller.")
        return Mistake("no_return", "A function hands back its answer with a return line.")

    def _refusal(self) -> Mistake | None:
        """One and the same error stops it wherever it is wrong."""
        errors = [call.error for call in self._wrong]
        if all(isinstance(error, Uncalled) for error in errors):
            return Mistake("uncalled", f"Call it, as in {errors[0]}(theta), and use the result.")
        for words, mistake in _REFUSALS.items():
            if all(e and re.search(words, str(e)) for e in errors):
                return mistake
        return None

    def _symptom(self) -> Mistake | None:
        """A fact about the wrong answer. It has no name, for there may be other faults too."""
        for words, hint in _MISFITS.items():
            if all(words in str(call.error) for call in self._wrong):
                return Mistake(None, hint)
        if self._wrong[0].aliased:
            return Mistake(None, f"One array stands more than once in your list. {ALIASED}")
        return None

    @property
    def _wrong(self) -> list[Call]:
        each = zip(self.attempt.calls, self.rights, strict=True)
        return [call for call, right in each if not self._is(call, right)]

    @property
    def _expected(self) -> list[Array]:
        return [right.answer for right in self.rights if right.answer is not None]

    def _unused(self, globals_only: bool = False) -> Mistake | None:
        names = list(self.attempt.cases[0])
        if isinstance(self.f, FunctionType) and not accepts(self.f, len(names)):
            return None
        needless = _unread(self.solution, len(names))
        for place, name in _unread(self.f, len(names)).items():
            if place in needless:
                continue
            if others := outer_data(self.f):
                hint = f"It reads {' and '.join(others)} from outside the function."
                return Mistake("global", f"Your function never uses its argument {name}. {hint}")
            if not globals_only:
                return Mistake("unused", f"Your function never uses its argument {name}.")
        return None

    def _memory(self) -> Mistake | None:
        answers = [call.answer for call in self.attempt.calls if call.answer is not None]
        if len(answers) < max(2, len(self.rights)):
            return None
        once, again = (self.attempt.run(self.f, self.attempt.cases[0]).answer for _ in range(2))
        if once is None or again is None or np.array_equal(once, again):
            return None
        pairs = list(zip(pairwise(answers), self._expected[1:], strict=True))
        if all(
            new.size == old.size + right.size
            and np.array_equal(new.ravel()[: old.size], old.ravel())
            for (old, new), right in pairs
        ):
            hint = "The results of earlier calls are still in your list. Where is the list made?"
            return Mistake("history", hint)
        if all(
            old.shape == new.shape == right.shape and np.allclose(new - old, right)
            for (old, new), right in pairs
        ):
            return Mistake("stale", "Each call adds to the last call's total. Where is it reset?")
        return None

    def _integers(self) -> Mistake | None:
        cut = [np.trunc(answer) for answer in self._expected]
        telling = np.unique(np.hstack([answer.ravel() for answer in cut])).size > 3
        each = zip(self.attempt.calls, self.rights, cut, strict=True)
        if telling and all(self._is(call, replace(right, answer=a)) for call, right, a in each):
            return INTEGER
        if self._mended("i", lambda array: array.astype(float)):
            return Mistake("integer", f"It is right when it is given floats. {INTEGER.hint}")
        return None

    def _columns(self) -> Mistake | None:
        if not self._mended("f", lambda array: array[:, None] if array.ndim == 1 else array):
            return None
        fact = "Your function is right for columns, but it is given flat arrays."
        if any(isinstance(call.error, IndexError) for call in self.attempt.calls):
            return Mistake(None, fact)
        return Mistake("broadcast", f"{fact} {BROADCAST.hint}")

    def _mended(self, kind: str, change: Code) -> bool:
        """Whether changing the arrays of one kind makes it right in every case.

        A function that keeps something between calls may be right at a second try as it is.
        """

        def changed(value: Any) -> Any:
            return (
                change(value)
                if isinstance(value, np.ndarray) and value.dtype.kind == kind
                else value
            )

        def passes(given: Code) -> bool:
            cases = ({name: given(each[name]) for name in each} for each in self.attempt.cases)
            calls = (self.attempt.run(self.f, case) for case in cases)
            return all(map(self._is, calls, self.rights))

        return passes(changed) and not passes(lambda value: value)

    def _is(self, call: Call, right: Call) -> bool:
        return is_right(call, right, self.attempt.tolerance)


def _unread(f: Code, count: int) -> dict[int, str]:
    """The places and names of those of its first arguments that a function never reads."""
    if not isinstance(f, FunctionType):
        return {}
    code, read = f.__code__, set(f.__code__.co_cellvars)
    for each in dis.get_instructions(code):
        if "LOAD_FAST" in each.opname:
            read.update(np.ravel(each.argval).tolist())  # newer Pythons load two at once
    names = code.co_varnames[: min(count, code.co_argcount)]
    return {place: name for place, name in enumerate(names) if name not in read}


def outer_data(f: Code) -> dict[str, Any]:
    """The notebook's numbers and arrays that a function reads."""
    if not isinstance(f, FunctionType):
        return {}
    read = {name: f.__globals__.get(name) for name in _globals(f.__code__)}
    return {n: v for n, v in read.items() if isinstance(v, Number | np.ndarray | list | tuple)}


def _globals(code: CodeType) -> Iterator[str]:
    for each in dis.get_instructions(code):
        if each.opname == "LOAD_GLOBAL":
            yield each.argval
        elif isinstance(each.argval, CodeType):
            yield from _globals(each.argval)
