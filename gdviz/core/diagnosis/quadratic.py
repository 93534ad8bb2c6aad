"""Is J a bowl with one curvature everywhere? Only then is a limit on α a theorem."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gdviz.core.arrays import Array, scattered
from gdviz.core.descent.history import History
from gdviz.core.problems.problem import Problem

_DISTANCES = 10.0 ** np.arange(-2, 5)  # times the start's size: where J is tried, beside the path
_MISFIT = 1e-7  # of a value's terms: the most that central differences leave unexplained
_ROUNDINGS = 64  # times epsilon: what a sum of many terms may lose
_SAMPLES = 16  # of a run's own points


class _Bowl(NamedTuple):
    centre: Array
    loss: float
    slope: Array
    hessian: Array
    curvature: float  # the largest

    def fits(self, points: Array, losses: Array, epsilon: float) -> bool:
        moves = points - self.centre
        value = self.loss + (moves * (self.slope + self.hessian @ moves / 2)).sum(axis=0)
        terms = (abs(moves) * (abs(self.slope) + abs(self.hessian) @ abs(moves))).sum(axis=0)
        room = max(_MISFIT, _ROUNDINGS * epsilon) * terms + _ROUNDINGS * epsilon * abs(self.loss)
        return bool((abs(losses - value) <= room).all())


_bowls: WeakKeyDictionary[Problem, _Bowl | None] = WeakKeyDictionary()


@np.errstate(all="ignore")
def bowl_curvature(history: History) -> float | None:
    """The largest curvature, if J is a convex quadratic at this run's points and far around."""
    problem = history.settings.problem
    if problem.rugged or problem.curvature_bound():  # a network or a logistic loss
        return None
    if problem not in _bowls:
        _bowls[problem] = _bowl(problem, history.thetas[:, :1].copy())
    bowl, some = _bowls[problem], slice(None, None, -1 - history.steps // _SAMPLES)
    fits = bowl and (
        problem.quadratic
        or bowl.fits(history.thetas[:, some], history.losses[some], problem.epsilon)
    )
    return bowl.curvature if bowl and fits else None


def alpha_bound(history: History) -> float | None:
    """The α under which this run converges, rounded down to four digits so that it stays true."""
    run = history.settings
    if run.schedule or run.batch_size or math.isinf(run.rule.alpha_limit(1)):
        return None
    if not (curvature := bowl_curvature(history)):
        return None
    limit = run.rule.alpha_limit(curvature) * (1 + _MISFIT)
    unit = 10.0 ** (math.floor(math.log10(limit)) - 3)
    return math.floor(limit / unit) * unit


def _bowl(problem: Problem, centre: Array) -> _Bowl | None:
    scatter = scattered(2 * len(_DISTANCES) * len(centre))
    moves = scatter.reshape(len(centre), -1) * np.tile(_DISTANCES, 2) * (abs(centre).max() or 1)
    # A parabola's third difference is 0, which most losses fail before any Hessian is needed.
    lines = problem.loss_over(centre[:, None] + moves[:, None] * np.arange(-1, 3)[:, None])
    flat = abs(np.diff(lines, 3, axis=0)) <= max(_MISFIT, _ROUNDINGS * problem.epsilon) * abs(
        lines
    ).max(0)
    if not (problem.quadratic or flat.all()):
        return None
    hessian = problem.hessians(centre)[0]
    if not np.isfinite(hessian).all():
        return None
    least, most = np.linalg.eigvalsh(hessian)[[0, -1]]
    bowl = _Bowl(centre, lines[1, 0], problem.gradient(centre), hessian, float(most))
    fits = problem.quadratic or bowl.fits(centre + moves, lines[2], problem.epsilon)
    return bowl if fits and least >= -_MISFIT * most and most > 0 else None
