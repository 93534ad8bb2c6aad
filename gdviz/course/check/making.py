"""Make a check from a solution, some cases and the mistakes that it should know."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gdviz.core.descent.trace import Trace
from gdviz.core.notation import count
from gdviz.course.check import pictures, wording
from gdviz.course.check.blanks import NOT_TRIED, is_blank
from gdviz.course.check.feedback import Feedback, Illustrated
from gdviz.course.check.given import Code, Given
from gdviz.course.check.mistakes import Attempt, Family, Mistake, is_right, multiples
from gdviz.course.check.running import (
    MOST_WORK,
    Call,
    Endless,
    Inputs,
    Run,
    accepts,
    limited,
    run,
)
from gdviz.course.check.slips import Slips, outer_data

Mistakes = Mapping[Any, Any]
_FAMILIES = {"scale": 1, "sign": -1}


@dataclass(frozen=True, repr=False, eq=False)
class Check:
    """Call it with a learner's function. `make` explains the parts."""

    solution: Code
    cases: Sequence[Inputs]
    expected: Sequence[Call]
    required: int  # of the cases. The others are `further`.
    note: str
    mistakes: Sequence[tuple[Mistake, Code | Family]]
    label: str | Callable[..., str] | None
    row: str
    tolerance: float
    watch: str | None
    path: Callable[..., Trace] | None
    figure: Callable[[Code], Any] | None
    run: Run  # with `watch`, and a limit on work that suits the cases

    def __repr__(self) -> str:
        return f"<check of f({', '.join(self.cases[0])})>"

    def __call__(self, f: Any, *, fold: bool = False) -> Feedback:
        """`fold` hides the hint until it is asked for, as suits a function that is to be mended."""
        if f is None or f is ...:
            return NOT_TRIED
        if not callable(f):
            said = "Not yet. Give the check your function's name, with no ( ) after it."
            return Feedback(False, None, said)
        calls: list[Call] = []
        for case in self.cases:  # one endless loop is enough to wait for
            endless = calls and isinstance(calls[-1].error, Endless)
            calls.append(calls[-1] if endless else self.run(f, case))
        wrong = [i for i, call in enumerate(calls) if not self._is_right(call, i)]
        if not wrong:
            return self._passed(f, len(calls))
        first, call = wrong[0], calls[wrong[0]]
        if is_blank(f, call.error):
            return NOT_TRIED
        further = first >= self.required
        mistake = self._mistake(f, calls if further else calls[: self.required], further)
        if further and not mistake:
            return self._passed(f, self.required, self.note)
        lines = wording.complaint(call, self.expected[first], self.cases[first], self)
        name, hint = mistake or (None, "")
        lines += wording.outer(outer_data(f)) * (name != "global")
        said = "\n".join([*lines, *[f"Hint: {hint}"] * bool(hint)])
        feedback = Feedback(False, name, f"Not yet. {said}", folded=fold)
        if not self.path or call.answer is None:
            return feedback
        both = partial(pictures.beside, self.path, f, self.solution, self.cases[first])
        return Illustrated.of(feedback, both, "The figure shows your path beside the right one.")

    def _is_right(self, call: Call, case: int) -> bool:
        return is_right(call, self.expected[case], self.tolerance)

    def _passed(self, f: Code, tests: int, note: str = "") -> Feedback:
        scope = f"all {tests} tests" if tests > 1 else count(tests, "test")
        said = f"Correct. Your function gave the right answer in {scope}.\n{note}"
        feedback = Feedback(True, None, said.strip())
        if not self.figure:
            return feedback
        driven = partial(self.figure, pictures.driver(f))
        return Illustrated.of(feedback, driven, "Your own function drives the figure below.")

    def _mistake(self, f: Code, calls: list[Call], own_only: bool) -> Mistake | None:
        attempt = Attempt(self.cases[: len(calls)], calls, self.tolerance, self.watch, self.run)
        own = (mistake for mistake, wrong in self.mistakes if attempt.like(wrong))
        if own_only:
            return next(own, None)
        slips = Slips(f, self.solution, attempt, self.expected[: len(calls)])
        return slips.plain() or next(own, None) or slips.subtle()


def make(
    solution: Code,
    cases: Iterable[Sequence[Any]],
    mistakes: Mistakes | None = None,
    *,
    label: str | Callable[..., str] | None = None,
    row: str = "row",
    tolerance: float = 1e-5,
    further: tuple[str, Iterable[Sequence[Any]]] = ("", ()),
    watch: str | None = None,
    path: Callable[..., Trace] | None = None,
    figure: Callable[[Code], Any] | None = None,
) -> Check:
    """A check of your own. Call it with a learner's function, as you would `gd.check.step`.

    Parameters
    ----------
    solution : callable
        Returns numbers. Messages use the names of its arguments.
    cases : list of tuples
        The arguments of each test. A message shows the first that fails, so begin with one that
        can be worked by hand.
    mistakes : dict, optional
        From a hint, or a `Mistake(name, hint)`, to a wrong function, a `Family`, "scale", "sign",
        or a list of these. The first that does what the learner's does, in every case, is named.
    label : str or callable, optional
        What a message calls the answer, or a function from a number's indices to its name.
    row : str
        What a message calls a row of an answer that is a table.
    tolerance : float
        The share of its size by which a number may be off. 1e-6 more is always allowed.
    further : (note, cases), optional
        A function that fails only these cases passes with the note, unless a mistake explains it.
    watch : str, optional
        An argument that is a function of one number. Where a loop calls it helps to tell mistakes
        apart, if the answer says little.
    path : callable, optional
        `path(f, *case)` gives a Trace. A wrong function's is then drawn beside the solution's.
    figure : callable, optional
        `figure(f)` is shown after a pass. Its `f` returns a float array, whatever the style.

    Examples
    --------
    >>> def mean_square(r):
    ...     return sum(each**2 for each in r) / len(r)
    >>> check = make(mean_square, [([1, 2],), ([3, -4, 1],)], {"Divide by m.": lambda r: r[0] ** 2})
    >>> check(lambda r: r[0] ** 2).message.splitlines()[-1]
    'Hint: Divide by m.'
    """
    if not callable(solution):
        raise TypeError(f"solution must be a function, but it is {solution!r:.60}.")
    required = [_inputs(solution, case) for case in cases]
    if not required:
        raise ValueError("cases is empty. It needs a tuple of arguments for each test.")
    every = [*required, *(_inputs(solution, case) for case in further[1])]
    if watch and not all(isinstance(case.get(watch), Given) for case in every):
        raise ValueError(
            f"watch must name an argument that is a function, but it is {watch!r:.60}."
        )
    expected = [run(solution, case, watch, MOST_WORK) for case in every]
    for place, (case, call) in enumerate(zip(every, expected, strict=True), 1):
        if call.error:
            why = " ".join(map(str.strip, wording.failure(call.error, case)))
            raise ValueError(f"The solution fails case {place}. {why}") from None
    known = list(_listed(solution, mistakes or {}, every[0]))
    style = label, row, tolerance, watch, path, figure, limited(every, expected, watch)
    check = Check(solution, every, expected, len(required), further[0], known, *style)
    for mistake, wrong in known:
        if inspect.isfunction(wrong) and not accepts(wrong, len(every[0])):
            raise TypeError(
                f"The function for {mistake.hint!r} must take the solution's arguments."
            )
        calls = (check.run(wrong, case) for case in every) if callable(wrong) else None
        if calls and all(map(check._is_right, calls, range(len(every)))):
            raise ValueError(f"No case tells this mistake from the solution: {mistake.hint!r}")
    return check


def _inputs(solution: Code, case: Any) -> Inputs:
    if not isinstance(case, tuple):
        raise TypeError(
            f"Each case must be a tuple of arguments, but one is {case!r:.60}. "
            "For one argument, write (value,)."
        )
    signature = inspect.signature(solution)
    try:
        signature.bind(*case)
    except TypeError as error:
        raise TypeError(
            f"The case {case!r:.60} does not fit solution{signature}: {error}"
        ) from None
    names = [p.name for p in signature.parameters.values() if p.kind != p.VAR_POSITIONAL]
    names += [f"argument {place + 1}" for place in range(len(names), len(case))]
    return {name: _given(name, value) for name, value in zip(names, case, strict=False)}


def _given(name: str, value: Any) -> Any:
    if inspect.isroutine(value) or isinstance(value, np.ufunc):
        value = Given(value.__name__.replace("<lambda>", "a function"), value)
    return replace(value, name=name) if isinstance(value, Given) else value


def _listed(
    solution: Code, mistakes: Mistakes, case: Inputs
) -> Iterable[tuple[Mistake, Code | Family]]:
    if not isinstance(mistakes, Mapping):
        raise TypeError(f"mistakes must be a dict from hint to function, not {mistakes!r:.60}.")
    for key, wrongs in mistakes.items():
        if not isinstance(key, str | Mistake):
            raise TypeError(f"mistakes maps a hint to a wrong function, but a key is {key!r:.60}.")
        name, hint = key if isinstance(key, Mistake) else (None, key)
        for wrong in wrongs if isinstance(wrongs, list | tuple) else [wrongs]:
            if isinstance(wrong, str) and wrong in _FAMILIES:
                yield Mistake(name or wrong, hint), multiples(solution, _FAMILIES[wrong])
            elif isinstance(wrong, Family) and (unknown := set(wrong.per) - set(case)):
                raise ValueError(f"per names {min(unknown)}, which is no argument of the solution.")
            elif isinstance(wrong, Family) or callable(wrong):
                yield Mistake(name, hint), wrong
            else:
                kinds = 'a wrong function, a Family, "scale" or "sign"'
                raise TypeError(f"A mistake is {kinds}, not {wrong!r:.60}.")
