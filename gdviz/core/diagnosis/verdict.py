"""Judge a path by what it did and by what lies around its end, whichever rule ended it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.history import History
from gdviz.core.descent.stopping import Ending
from gdviz.core.diagnosis.motion import bouncing, leaps_on, length, running_away
from gdviz.core.diagnosis.probes import Finding
from gdviz.core.diagnosis.search import LocalGeometry, search

Status = Literal[
    "undefined",
    "diverged",
    "bouncing",
    "out_of_steps",
    "converged",
    "not_a_minimum",
    "stopped_early",
]
_AT_HAND = 0.01  # of the way from the start: two or three pixels in a picture of the run
_UNDONE = 0.5  # of one parameter's own way: with more left, it is nearer its start than its goal
_APART = 0.1  # of a coordinate, or of 1: a gap that shows on an axis of its own
_PRINTED = 1e-6  # of θ. A start that was copied from six printed digits counts as being there.
_FLAT = 1e-3  # of the run's steepest slope
# In a bowl the slope only eases on the way down. If the mean slope from the end to the lowest
# point is this many times that at the end, then the end lies on a hilltop, a saddle or a shelf.
_STEEPER = 30
_BLUR = 4  # nudges. Within this distance central differences cannot place a corner.
_BEYOND_ROUNDING = 1e3  # times epsilon times J
DEAR = 20  # parameters. With more, each search counts, and one point by point takes seconds.


class Judgement(NamedTuple):
    status: Status
    geometry: LocalGeometry  # downhill from the run's end or, if it failed or flew off, its start


@np.errstate(all="ignore")
def judge(histories: Sequence[History]) -> list[Judgement]:
    """For runs on one problem, which are searched together."""
    problem = histories[0].settings.problem
    starts, ends = (np.column_stack([each.thetas[:, k] for each in histories]) for k in (0, -1))
    cut = [each.refused is not None or each.ending is Ending.RUNAWAY for each in histories]
    found = [
        LocalGeometry(Finding.UNKNOWN, end, float(each.losses[-1]))
        for each, end in zip(histories, ends.T, strict=True)
    ]
    # Only "converged" cannot do without a search.
    cheap = (problem.vectorized or len(starts) <= DEAR) and not problem.rugged
    cheap = cheap or problem.curvature_bound() is not None  # such a model knows its own bottom
    some = [
        i
        for i, each in enumerate(histories)
        if cheap or (not (cut[i] and problem.rugged) and _is_settled(each))
    ]
    if some:
        searched = search(problem, np.where(cut, starts, ends)[:, some], starts[:, some])
        for index, geometry in zip(some, searched, strict=True):
            if not (geometry.has_minimum and leaps_on(histories[index], geometry.lowest)):
                found[index] = _at_an_edge(histories[index], geometry)
    statuses = list(map(_status, histories, found))
    # Like one that was cut short, a run that flew off uphill has left the valley that matters.
    uphill = [i for i in some if not cut[i] and histories[i].losses[-1] > histories[i].losses[0]]
    if left := [i for i in uphill if statuses[i] == "diverged"]:
        for index, geometry in zip(left, search(problem, starts[:, left]), strict=True):
            found[index] = geometry
    return list(map(Judgement, statuses, found))


def at_hand(history: History, place: Array) -> bool:
    """Whether the path ends within a hundredth of the way from its start to `place`."""
    lefts, ways = abs(history.thetas[:, -1] - place), abs(history.thetas[:, 0] - place)
    if ((lefts > _UNDONE * ways) & (lefts > _APART * np.maximum(1, abs(place)))).any():
        return False  # one parameter's long way must not hide that another has hardly set off
    left, way = length(lefts), length(ways)
    return left <= _AT_HAND * way or max(left, way) <= _PRINTED * length(place)


def has_lower_ground(history: History, geometry: LocalGeometry) -> bool:
    loss = history.losses[-1]
    rounding = _BEYOND_ROUNDING * history.settings.problem.epsilon * abs(loss)
    return bool(geometry.lowest_loss < loss - rounding)


def _status(history: History, geometry: LocalGeometry) -> Status:
    """The first that applies."""
    if history.ending in (Ending.DOMAIN, Ending.NO_STEP):
        return "undefined"
    if history.ending is Ending.RUNAWAY or running_away(history, geometry):
        return "diverged"
    if bouncing(history):
        return "bouncing"
    if not _may_have_arrived(history):
        return "out_of_steps"
    if _false_floor(history, geometry):
        return "not_a_minimum"
    return "converged" if at_hand(history, geometry.minimum) else "stopped_early"


def _slope(history: History) -> Array:
    run = history.settings
    return (
        run.problem.gradient(history.thetas[:, -1]) if run.batch_size else history.gradients[:, -1]
    )


def _may_have_arrived(history: History) -> bool:
    """With no stop rule, that for the gradient is tried on the last point."""
    if history.ending is Ending.MAX_STEPS:
        return history.settings.stop is None and abs(_slope(history)).max() <= history.settings.tol
    return history.ending in (Ending.STOP_RULE, Ending.OWNER)


def _is_settled(history: History) -> bool:
    """Whether it may be at a minimum, or is known to have none ahead."""
    return _may_have_arrived(history) or bool(history.settings.problem.floor(history.thetas[:, -1]))


def _is_flat(history: History) -> bool:
    run, slope = history.settings, abs(_slope(history)).max()
    by_rule = run.stop in ("gradient", None) and slope <= run.tol
    return bool(by_rule or slope <= _FLAT * abs(history.gradients).max())


def _at_an_edge(history: History, geometry: LocalGeometry) -> LocalGeometry:
    """An end of a curve is a minimum if J levels out into it, as θ^1.5 does at 0."""
    arrived = geometry.finding is Finding.EDGE and len(geometry.lowest) == 1
    if arrived and _is_flat(history) and at_hand(history, geometry.lowest):
        return replace(geometry, finding=Finding.MINIMUM)
    return geometry


def _false_floor(history: History, geometry: LocalGeometry) -> bool:
    """Whether the path ends where J is flat, or seems so, though that is no minimum."""
    if not geometry.has_minimum:
        return bool(geometry.why) or _is_flat(history) or not has_lower_ground(history, geometry)
    problem, end = history.settings.problem, history.thetas[:, -1]
    if problem.quadratic or not has_lower_ground(history, geometry):
        return False
    if (abs(end - geometry.lowest) <= _BLUR * problem.nudges(end[:, None])[:, 0]).all():
        return False
    fall, gap = history.losses[-1] - geometry.lowest_loss, length(end - geometry.lowest)
    # Terms that cancel, as in an expanded (θ − 1)⁴, leave more rounding than so small a J would.
    rounding = _BEYOND_ROUNDING * problem.epsilon * abs(history.losses[0])
    if fall < rounding and at_hand(history, geometry.lowest):
        return False
    return bool(fall > _STEEPER * length(_slope(history)) * gap)
