"""Scenes whose sliders choose the run."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.runs import run, run_in_slices
from gdviz.core.descent.settings import RunSettings
from gdviz.core.descent.stopping import Ending
from gdviz.core.descent.trace import Trace
from gdviz.core.descent.user_rules import refuse_memory, settings_of
from gdviz.core.diagnosis.advice import IN_CODE, Remedies
from gdviz.core.diagnosis.trials import Outcome, outcome_of
from gdviz.core.notation import show_point
from gdviz.scenes import frames
from gdviz.scenes.context import Extras, PlotContext, Series, series_of, unsuffixed
from gdviz.scenes.lettering import with_names
from gdviz.scenes.panels import PANELS, choose
from gdviz.scenes.region import fitting_region, given_region
from gdviz.scenes.replay import arithmetic
from gdviz.scenes.scene import FrameTable, Record, Scene, Slider, Values
from gdviz.scenes.sliders import (
    adjusted,
    alpha_slider,
    batch_slider,
    fewer,
    rule_sliders,
    start_sliders,
)

_BYTES = 620_000  # of all the tables that are one slider away, before compression
_WIDE_BYTES = 2_600_000  # the same where a frame holds a curve or a network, after compression
_BOUNCES = 8  # steps, after which a bounce is plain to see
_FAMILIES = 500  # starts and rule settings whose outcomes are kept: a few releases' worth
_MOST_STEPS = 100_000  # an explorer records some two hundred runs at each release


def for_sliders(settings: RunSettings) -> RunSettings:
    """The same settings, unless they cannot serve hundreds of runs."""
    refuse_memory(settings.rule, settings.start)
    if settings.max_steps > _MOST_STEPS:
        raise ValueError(f"With sliders, max_steps can be {_MOST_STEPS:,} at most.")
    return settings


def explorer(
    first: Trace,
    panels: Sequence[str] | None = None,
    limits: Any = None,
    reveal: bool = True,
    alpha_range: Any = None,
    presets: Any = None,
    batches: bool = False,
    starts: bool = True,
    more: Callable[[Trace, Array], Mapping[str, Array]] | None = None,
    remedies: Remedies = IN_CODE,
) -> Scene:
    """A descent with sliders. `more(trace, steps)` adds columns for a figure's own marks."""
    settings, problem = first.history.settings, first.problem
    names, alpha = choose([first], panels), alpha_slider(first, alpha_range, presets)
    context, movers = _context([first], [Series()], limits, reveal, "step", starts)
    sliders = [alpha, *movers, *rule_sliders(settings.rule)]
    if batches and problem.model:
        sliders.append(batch_slider(problem.model, settings.batch_size or len(problem.model.y)))
    sliders = [fewer(slider, settings) for slider in sliders]
    drawn = [PANELS[name](context) for name in names]
    most = affordable(frames.solo(first, 4, None, context.extras, ""), context.extras, sliders)
    tried = _Tried()

    def table(traces: list[Trace], step: int | None) -> FrameTable:
        (trace,) = traces
        shown, said = _going_on(trace), trace.described(tried.like(trace), remedies)
        if shown is not trace:
            said += f" The figure goes on to step {shown.steps}, to show the bounce."
        found = frames.solo(shown, most, step, context.extras, said)
        found.columns.update(more(shown, found.steps) if more else {})

        def revised() -> FrameTable:
            trace.trials = list(tried.like(trace))  # so that its summary makes no new trials
            return table(traces, step)

        return replace(found, run=trace, revised=revised)

    record = _recording([first], table, sliders, tried.add)
    facts = {"start": settings.start[0] if problem.scalar else tuple(settings.start.tolist())}
    return Scene(
        drawn,
        arithmetic(first, context.extras),
        record,
        sliders,
        "step",
        reveal,
        facts,
        problem.scalar,
    )


def _going_on(trace: Trace) -> Trace:
    """A bounce fools the stop rule for the loss after one hop. This is that run, left to go on."""
    if trace.status != "bouncing" or trace.history.ending is not Ending.STOP_RULE:
        return trace
    if trace.steps >= _BOUNCES:
        return trace
    (longer,) = run([replace(trace.history.settings, stop=None, max_steps=_BOUNCES)])
    return longer if longer.status == "bouncing" else trace


def without_alpha(scene: Scene) -> Scene:
    """An explorer that keeps to its first α."""
    alpha, *others = scene.sliders
    return replace(scene, sliders=others, facts={**scene.facts, "alpha": alpha.value})


def race(
    runners: Mapping[str, Trace],
    panels: Sequence[str] | None = None,
    limits: Any = None,
    reveal: bool = True,
    unit: str = "step",
) -> Scene:
    """Several runs on one problem, from a start that the sliders move."""
    firsts = list(runners.values())
    problem = firsts[0].problem
    names = choose(firsts, panels)
    context, sliders = _context(firsts, series_of(runners), limits, reveal, unit, True)
    sliders = [fewer(slider, firsts[0].history.settings) for slider in sliders]
    drawn = [PANELS[name](context) for name in names]

    def table(traces: list[Trace], step: int | None, most: int) -> FrameTable:
        named = dict(zip(runners, traces, strict=True))
        return with_names(frames.race(named, unit, most, step, context.extras), drawn)

    most = affordable(table(firsts, None, 4), context.extras, sliders, 100)
    record = _recording(firsts, lambda traces, step: table(traces, step, most), sliders)
    return Scene(drawn, [], record, sliders, unit, reveal, scalar=problem.scalar)


def affordable(
    sample: FrameTable, extras: Extras, sliders: Sequence[Slider], least: int = 24
) -> int:
    """How many frames a table may have."""
    tables = sum(len(slider.stops) for slider in sliders) or 1
    widths = [
        rows[0].size
        for name, rows in sample.columns.items()
        if unsuffixed(name) not in extras.steady
    ]
    if max(widths) > 1:  # wide columns are rounded, to about two bytes a number
        size = sum(2.2 * width if width > 1 else 4 for width in widths)
        return int(np.clip(_WIDE_BYTES / (size * tables), 12, 80))
    return int(np.clip(_BYTES / (4 * len(widths) * tables), least, 120))


class _Tried:
    """What α's slider has found out, which spares its verdicts any trials of their own."""

    def __init__(self) -> None:
        self._families: dict[Any, dict[float, Outcome]] = {}

    def add(self, traces: list[Trace]) -> None:
        for trace in traces:
            family = self._families.pop(key := self._key(trace), {})
            family[trace.alpha] = outcome_of(trace.history, trace.judgement)
            self._families[key] = family  # now the newest
        for key in list(self._families)[:-_FAMILIES]:
            del self._families[key]

    def like(self, trace: Trace) -> Sequence[Outcome]:
        """The runs that differ from this one in α alone."""
        others = self._families.get(self._key(trace), {}).values()
        return trace.trials or (list(others) if len(others) > 1 else [])

    def _key(self, trace: Trace) -> Any:
        own = trace.history.settings
        return own.start.tobytes(), own.batch_size, *settings_of(own.rule).values()


def _context(
    traces: list[Trace], series: list[Series], limits: Any, reveal: bool, unit: str, starts: bool
) -> tuple[PlotContext, list[Slider]]:
    slowest = min((trace.history.settings for trace in traces), key=lambda each: each.vectorized)
    size = len(slowest.start)
    spans = fitting_region(traces, True) if limits is None else given_region(limits, size)
    sliders = start_sliders(slowest, spans) if starts else []
    handles = tuple(slider.name for slider in sliders)
    return PlotContext(traces, series, spans, True, reveal, unit, handles), sliders


def _recording(
    firsts: list[Trace],
    table: Callable[[list[Trace], int | None], FrameTable],
    sliders: Sequence[Slider],
    note: Callable[[list[Trace]], None] = lambda _: None,
) -> Record:
    """A scene's `record`: repeat each of the first runs for every choice of slider values."""
    problem, sample = firsts[0].problem, table(firsts, None)
    opening = {slider.name: slider.value for slider in sliders}
    probes = firsts[0].history.settings.start[:, None] * [1, 0.9, 1.2] + [0, 0.13, -0.07]
    drawn = problem.loss_over(probes)

    def check_unchanged() -> None:
        if not np.allclose(problem.loss_over(probes), drawn, atol=0, equal_nan=True):
            # It reads a variable that has changed, so new paths would not fit the old backdrop.
            raise ValueError("The function has changed since it was drawn. Run this cell again.")

    def record(choices: Sequence[Values], step: int | None) -> Iterator[FrameTable | float]:
        check_unchanged()
        if len(choices) == 1 and choices[0].items() <= opening.items():
            yield table(firsts, step)
            return
        varied = [adjusted(first.history.settings, choices) for first in firsts]
        starts = np.column_stack([each.start for each in varied[0]])
        with np.errstate(all="ignore"):
            slopes = abs(problem.gradient(starts)).max(axis=0)
            inside = np.isfinite(problem.loss(starts)) & np.isfinite(slopes)
        runners = [
            run_in_slices([each for each, ok in zip(row, inside, strict=True) if ok])
            for row in varied
        ]
        shares, ready = [0.0] * len(runners), [deque[Trace]() for _ in runners]
        for index, start in enumerate(starts.T):
            if not inside[index]:
                why = f"J has no value or no slope at {show_point(start)}. Choose another start."
                failure = problem.failure(start)
                outside = isinstance(failure, ArithmeticError | ValueError)
                yield frames.blank(sample, why, None if outside else failure)
                continue
            for place, runner in enumerate(runners):
                while not ready[place]:
                    if isinstance(found := next(runner), float):
                        shares[place] = found
                        yield sum(shares) / len(shares)
                    else:
                        check_unchanged()  # other cells may have run meanwhile
                        note(found)
                        ready[place].extend(found)
            yield table([each.popleft() for each in ready], None if index else step)

    return record
