"""The local search: what lies downhill from a point of a loss that is known only by its values."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.diagnosis import downhill
from gdviz.core.diagnosis.probes import Finding, Probes
from gdviz.core.diagnosis.short_search import short_search
from gdviz.core.problems.problem import Problem
from gdviz.core.progress import progress_bar

_RESTARTS = 12  # a chain of saddles and shelves is rarely longer
_DIGITS = np.array([1, 2, 3, 5, 7, 9])  # of the way travelled, to which a minimum may be rounded
_WALLS = 0.1  # of that way: a minimum that stands alone has walls within this distance
_FURTHER = 100  # times a shift. One that is shorter than this share of the walls is harmless.
_UNSEEN = 3e-3  # of that way. A longer shift may cross a floor of minima, away from the run.
_REAL_WALL = 1e9  # times the noise. At twice the distance, even θ²⁰ is only a million times higher.
_SPECK = 1e-16  # of that way
_NUMBERS = 5_000  # points × parameters² that are searched together, which bounds the memory


@dataclass(frozen=True, eq=False)
class LocalGeometry:
    finding: Finding
    lowest: Array  # the lowest point that was found
    lowest_loss: float
    corner: bool = False  # whether J has a V there
    why: str = ""  # if it is proved that J only creeps towards `lowest_loss`

    @property
    def has_minimum(self) -> bool:
        return self.finding is Finding.MINIMUM

    @property
    def minimum(self) -> Array:
        """NaN if none was found."""
        return self.lowest if self.has_minimum else np.full_like(self.lowest, np.nan)


@np.errstate(all="ignore")
def search(problem: Problem, points: Array, starts: Array | None = None) -> list[LocalGeometry]:
    """Go downhill from each point, to which a run came from its start."""
    if (known := problem.known_minima(points)) is not None:
        losses = problem.loss(known).tolist()
        return [LocalGeometry(Finding.MINIMUM, *each) for each in zip(known.T, losses, strict=True)]
    starts = points if starts is None else starts
    if any(floors := [problem.floor(point) for point in points.T]) or problem.rugged:
        return [
            LocalGeometry(Finding.FLAT, point, floor.loss, why=floor.why)
            if floor
            else LocalGeometry(*short_search(problem, point, start))
            for floor, point, start in zip(floors, points.T, starts.T, strict=True)
        ]
    width = max(1, _NUMBERS // len(points) ** 2)
    return [
        found
        for first in range(0, points.shape[1], width)
        for found in _search(problem, *(a[:, first : first + width] for a in (points, starts)))
    ]


def _search(problem: Problem, points: Array, starts: Array) -> list[LocalGeometry]:
    here, first_levels = _without_specks(problem, points, starts), problem.loss(starts)
    tops = np.fmax(first_levels, problem.loss(points))
    findings = np.full(points.shape[1], Finding.UNKNOWN)
    noise, corners = np.zeros(len(tops)), np.zeros(len(tops), bool)
    going, rounds = np.arange(len(tops)), count(1)
    with progress_bar("Looking for the minimum") as report:
        for _ in range(_RESTARTS):
            here[:, going], levels, resting = downhill.go_downhill(
                problem,
                here[:, going],
                starts[:, going],
                tops[going],
                lambda: report(1 - 0.9 ** next(rounds)),  # most searches take some twenty
            )
            gone = downhill.beyond_horizon(here[:, going], levels, starts[:, going])
            # A run may have been thrown so far up a wall that the search begins past the horizon.
            findings[going[gone & (levels < first_levels[going])]] = Finding.FALLING
            going, levels = going[resting & ~gone], levels[resting & ~gone]
            if not going.size:
                break
            probes = Probes(problem, here[:, going], starts[:, going], tops[going])
            ways, lower = probes.way_down()
            findings[going[list(probes.edges())]] = Finding.EDGE  # unless more is learnt
            if not lower.all():
                findings[going[~lower]] = np.array(probes.findings())[~lower]
            noise[going], corners[going] = probes.noise, probes.corners()
            going, ways, levels = going[lower], ways[:, lower], levels[lower]
            if not going.size:
                break
            length, lowest, _ = downhill.scan(problem, here[:, going], ways, noise[going])
            here[:, going] += ways * np.where(lowest < levels - noise[going], length, 1)
    here = np.where(findings == Finding.MINIMUM, _rounded(problem, here, starts, noise), here)
    corners &= findings == Finding.MINIMUM
    each = zip(findings, here.T, problem.loss(here).tolist(), corners.tolist(), strict=True)
    return [LocalGeometry(*found) for found in each]


def _without_specks(problem: Problem, points: Array, starts: Array) -> Array:
    """With 0 for a coordinate that nudges cannot tell from it, if J is no higher there."""
    clean = np.where(abs(points) < _SPECK * abs(points - starts), 0, points)
    if (clean == points).all():
        return clean
    level = problem.loss_over(clean)
    return np.where(np.isfinite(level) & (level <= problem.loss(points)), clean, points)


def _rounded(problem: Problem, points: Array, starts: Array, noise: Array) -> Array:
    """The roundest point close by that is no higher: 0 and 20, not 2.6e−73 and 19.9999997.

    A point on a floor of equally good ones stays where it is, which is nearest to the run.
    """
    travel = abs(points - starts)
    decimals = (_DIGITS[:, None] - np.floor(np.log10(travel))[:, None]).clip(-280, 280)
    times, over = 10.0 ** decimals.clip(min=0), 10.0 ** -decimals.clip(max=0)
    rounded = np.round(points[:, None] * times / over) * over / times + 0.0
    rounded = np.where(travel[:, None] > 0, rounded, points[:, None])
    shifts = rounded - points[:, None]
    beyond = np.nan_to_num(shifts / abs(shifts).max(axis=0)) * _WALLS * travel.max(axis=0)
    around = np.stack([0 * shifts, -shifts / 2, -2 * shifts, beyond, -beyond], axis=1)
    rises = problem.loss_over(rounded[:, None] + around) - problem.loss(points) - noise
    there, between, behind, *walls = rises
    # A shift along a floor leaves it by a rounding, which further out would pass for a wall.
    further = np.fmin(_WALLS * travel.max(axis=0) / abs(shifts).max(axis=0), _FURTHER)
    fits = (np.maximum(there, between) <= 0) & (np.fmin(*walls) > noise * further**2)
    # A floor that only rounding has levelled has no real wall right behind its edge.
    blurred = (len(points) == 1) & ((there + noise < 0) | (behind + noise < _REAL_WALL * noise))
    fits &= blurred | (abs(shifts).max(axis=0) <= _UNSEEN * travel.max(axis=0))
    best = rounded[:, fits.argmax(axis=0), np.arange(len(noise))]
    return np.where(fits.any(axis=0), best, points)
