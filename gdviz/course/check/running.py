"""Call a function once, and come back with numbers or with what stopped it."""

import copy
import inspect
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.notation import tidy
from gdviz.course.check.given import Code, Given

Inputs = dict[str, Any]

# In the course, a right answer takes a few thousand instructions and returns a few dozen numbers.
_USUAL_WORK = 200_000
MOST_WORK = 20_000_000  # some seconds
_WORDIER = 10  # times the solution's instructions, which a right answer may take
_PER_NUMBER = 100  # instructions, for one that loops where the solution calls NumPy
_MOST_ITEMS = 10_000
_WATCHED = 4  # points. Right loops differ in whether they look at their last one.
_LIBRARIES = (str(Path(copy.__file__).parent), f"{Path(__file__).parents[2]}{os.sep}", "<frozen")


class Endless(BaseException):
    """Stops a loop. It is no Exception, so that the learner's `except Exception` lets it pass."""


class Unreadable(Exception):
    """The function returned something other than numbers."""


class Nothing(Exception):
    """The function returned None."""


@dataclass(frozen=True)
class Call:
    """What a function did with one set of inputs."""

    answer: Array | None
    error: BaseException | None
    printed: str
    divided: bool  # by zero, or took its logarithm. That tells one cause of a NaN from another.
    asked: Array  # the first different points at which it called the watched function
    parts: tuple[int, ...] = ()  # their sizes, if its answer has parts of different shapes
    aliased: bool = False  # whether one array stands twice in its answer
    work: int = 0  # bytecode instructions outside libraries


Run = Callable[[Code, Inputs], Call]


def limited(cases: Iterable[Inputs], rights: Iterable[Call], watch: str | None) -> Run:
    """`run`, with instructions enough for a right answer in any style, and no more.

    A call may take as many as any case needs whose arguments are no larger than its own.
    """
    needs = []
    for case, right in zip(cases, rights, strict=True):
        size = _size([*case.values()])
        looping = min(MOST_WORK, _PER_NUMBER * (size + _size(right.answer)))
        needs.append((size, _WORDIER * right.work + looping))

    def within_limit(f: Code, inputs: Inputs) -> Call:
        own = _size([*inputs.values()])
        return run(f, inputs, watch, max([_USUAL_WORK, *(n for size, n in needs if size <= own)]))

    return within_limit


def _size(value: Any) -> int:
    """How many numbers a loop may have to visit. A whole number may say so itself."""
    if isinstance(value, list | tuple):
        return sum(map(_size, value))
    size = value if isinstance(value, int) else getattr(value, "size", 1)
    return abs(size) if isinstance(size, int) else 1


def run(f: Code, inputs: Inputs, watch: str | None = None, most_work: int = _USUAL_WORK) -> Call:
    asked: list[list[float]] = []
    faults: list[str] = []

    def watched(theta: Any) -> Any:
        point = [tidy(each, 10) for each in np.ravel(theta).astype(float).tolist()]
        if len(asked) < _WATCHED and point not in asked:
            asked.append(point)
        return inputs[str(watch)](theta)

    given = inputs | {watch: replace(inputs[watch], function=watched)} if watch else inputs
    answer, error, parts, aliased = None, None, tuple[int, ...](), False
    work = count()
    with quietly(lambda kind, _: faults.append(kind)) as printed:
        try:
            with _work_limit(work, most_work):
                result = _result_of(f, *given.values())
                answer, parts, aliased = _read(result), _parts(result), _is_aliased(result)
        except (Exception, SystemExit, Endless) as stopped:
            error = stopped
    points, divided = np.hstack([[], *asked]), "divide by zero" in faults
    return Call(answer, error, printed.getvalue(), divided, points, parts, aliased, next(work))


def answer_of(f: Code, *arguments: Any) -> Array:
    return _read(_result_of(f, *arguments))


def _result_of(f: Code, *arguments: Any) -> Any:
    """What `f` makes of fresh copies."""
    result = f(*(each if isinstance(each, Given) else copy.deepcopy(each) for each in arguments))
    if result is None:
        raise Nothing
    return result


def _read(result: Any) -> Array:
    """A generator's body runs only here."""
    found = numbers(result)
    return found if found.size else np.zeros(0)


def _parts(result: Any) -> tuple[int, ...]:
    parts = [numbers(part) for part in result] if isinstance(result, list | tuple) else []
    return tuple(part.size for part in parts) * (len({part.shape for part in parts}) > 1)


def _is_aliased(result: Any) -> bool:
    arrays = (
        [id(p) for p in result if isinstance(p, np.ndarray)] if isinstance(result, list) else []
    )
    return len(set(arrays)) < len(arrays)


def numbers(value: Any) -> Array:
    """`value` as floats, with no axes of length one: a column is as good as a list.

    Parts of different shapes, such as a layer's weights and its biases, are laid end to end.
    """
    if value is ...:
        raise NotImplementedError
    floats = isinstance(value, list) and set(map(type, value)) <= {float, np.float64}
    if floats or (hasattr(value, "__array__") and not isinstance(value, Given)):
        value = np.asarray(value)
        if value.dtype.kind in "biuf":
            return np.squeeze(value.astype(float))
        value = value.tolist()
    if isinstance(value, str | bytes | Mapping) or callable(value):
        raise Unreadable(_kind_of(value))
    if isinstance(value, Iterable):
        parts = [numbers(part) for part in islice(value, _MOST_ITEMS + 1)]
        if len(parts) > _MOST_ITEMS:
            raise Unreadable(f"over {_MOST_ITEMS:,} items") if isinstance(value, Sized) else Endless
        ragged = len({part.shape for part in parts}) > 1
        return np.hstack([part.ravel() for part in parts]) if ragged else np.squeeze(parts)
    try:
        return np.array(float(value))
    except (TypeError, OverflowError):
        raise Unreadable(_kind_of(value)) from None


def _kind_of(value: Any) -> str:
    if value is None:
        return "something that holds None"
    return "a function" if callable(value) else f"a value of type {type(value).__name__}"


@contextmanager
def quietly(on_fault: Code = lambda *_: None) -> Iterator[io.StringIO]:
    """Hold back what a learner's function prints, and NumPy's warnings."""
    with (
        redirect_stdout(io.StringIO()) as printed,
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore", divide="call", call=on_fault),
    ):
        yield printed


def accepts(f: Code, count: int) -> bool:
    try:
        inspect.signature(f).bind(*range(count))
    except TypeError:
        return False
    return True


def is_learners(frame: FrameType) -> bool:
    """Whether `frame` runs the learner's code, and not a library's."""
    file = frame.f_code.co_filename
    return not (file.startswith(_LIBRARIES) or "-packages" in file or file.endswith(".pyx"))


@contextmanager
def _work_limit(work: Iterator[int], most: int) -> Iterator[None]:
    """Counting work, not time, stops a loop alike on every machine, even if it calls nothing."""

    def watch(frame: FrameType, event: str, _: Any) -> Any:
        if event == "call" and not is_learners(frame):
            return None
        frame.f_trace_opcodes = True  # `while True: pass` never starts a new line
        if next(work) > most:
            raise Endless
        return watch

    before = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(before)
