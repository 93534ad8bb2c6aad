"""A mistake is a wrong function. It is named only if the learner's does the same in every case."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gdviz.core.arrays import Array, Mask
from gdviz.course.check.given import Code
from gdviz.course.check.running import Call, Inputs, Run, numbers

_ZERO = 1e-6  # a difference that never counts, unless the whole answer is that small
_MOVES = 1e-9  # a number that a factor changes by less is rounding


class Mistake(NamedTuple):
    """A hint, and a name for `feedback.mistake`."""

    name: str | None
    hint: str


@dataclass(frozen=True)
class Family:
    """Wrong functions that differ only in a positive factor.

    Parameters
    ----------
    wrong : callable
        Takes the solution's arguments, and then the factor. The first number of its answer that
        depends on the factor must do so linearly, for the factor is read off there.
    per : sequence of str
        The arguments on which the factor may depend, as that of a sum for a mean does on the data.
    """

    wrong: Code
    per: Sequence[str] = ()


def multiples(solution: Code, by: Any = 1, per: Sequence[str] = ()) -> Family:
    """The answers of `solution`, times `by`, times any positive factor."""
    return Family(lambda *given: by * given[-1] * numbers(solution(*given[:-1])), per)


@dataclass(frozen=True)
class Attempt:
    """What a function did in each case, to hold against other functions."""

    cases: Sequence[Inputs]
    calls: Sequence[Call]
    tolerance: float
    watch: str | None
    run: Run

    def like(self, wrong: Code | Family) -> bool:
        if isinstance(wrong, Family):
            return self._in(wrong)
        return all(self._same(call, wrong, case) for case, call in self._each())

    def _each(self) -> list[tuple[Inputs, Call]]:
        return list(zip(self.cases, self.calls, strict=True))

    def _in(self, family: Family) -> bool:
        groups: dict[str, list[tuple[Inputs, Call]]] = {}
        for case, call in self._each():
            groups.setdefault(repr([case[name] for name in family.per]), []).append((case, call))
        fitted: list[float] = []
        for group in groups.values():
            found = np.hstack([self._factors(family, *each) for each in group])
            # Some factor fits any one number, so there only a factor that is known already counts.
            enough = found.size > 1 or any(call.asked.size > 1 for _, call in group)
            own = found[:1].tolist() * enough
            fitted += own
            if not any(
                factor > 0
                and all(self._same(call, family.wrong, case | {"": factor}) for case, call in group)
                for factor in own or [1.0, *fitted]
            ):
                return False
        return bool(fitted)

    def _factors(self, family: Family, case: Inputs, call: Call) -> Array:
        """For each number that the factor changes, the factor that would give the learner's."""
        zero, one = (self.run(family.wrong, case | {"": factor}) for factor in (0.0, 1.0))
        if self.watch:  # with no step, a loop stays at the first point that it asks about
            low, high, got = zero.asked[:1], one.asked[1:2], call.asked[1:2]
            return (got - low) / (high - low) if got.size and high.size else np.zeros(0)
        if zero.answer is None or one.answer is None or call.answer is None:
            return np.zeros(0)
        answers = zero.answer, one.answer, call.answer
        # A loop with a stop rule ends elsewhere for each factor, but it begins alike.
        low, high, got = (each.ravel()[: min(each.size for each in answers)] for each in answers)
        with np.errstate(all="ignore"):
            return ((got - low) / (high - low))[abs(high - low) > _MOVES * (1 + abs(low))]

    def _same(self, call: Call, wrong: Code, case: Inputs) -> bool:
        other = self.run(wrong, case)
        if not self._close(call.asked, other.asked):
            return False
        if call.answer is None or other.answer is None:
            return repr(call.error) == repr(other.error)
        if not np.isfinite(other.answer).all() and call.divided != other.divided:
            return False
        return self._close(call.answer, other.answer)

    @np.errstate(all="ignore")
    def _close(self, got: Array, other: Array) -> bool:
        room = _ZERO * min(1, _size(other))
        return got.shape == other.shape and np.allclose(got, other, self.tolerance, room, True)


def _size(answer: Array) -> float:
    return float(abs(answer[np.isfinite(answer)]).max(initial=0))


@np.errstate(all="ignore")
def differences(got: Array, expected: Array, tolerance: float) -> Mask:
    """Where an answer of the right shape is wrong."""
    return ~np.isclose(got, expected, tolerance, _ZERO, equal_nan=True)


def is_right(call: Call, right: Call, tolerance: float) -> bool:
    got, expected = call.answer, right.answer
    if got is None or expected is None or (call.parts and not right.parts):
        return False
    return got.shape == expected.shape and not differences(got, expected, tolerance).any()
