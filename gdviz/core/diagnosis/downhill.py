"""Get to the bottom of the valley that a point is in, from many points at once.

The verdict cannot rely on the descent that it judges, so this is BFGS (Nocedal and Wright,
chapter 6). Its line search samples each line from near to far and stops at the first rise, so it
crosses no ridge that it can see. Nothing here depends on the scale of J.
"""

from collections.abc import Callable

import numpy as np

from gdviz.core.arrays import Array, Indices, Mask
from gdviz.core.problems.problem import Problem

ROUNDING = 16  # times epsilon times J: what a handful of operations may add to J or take from it
_MULTIPLES = np.append(0, 2.0 ** np.array([-24, -18, -13, -9, *range(-6, 5), 6, 8, 10, 12]))
# The first line knows no scale, and must not step over ripples on a long slope.
_FIRST_MULTIPLES = np.concatenate([_MULTIPLES[:3], 2.0 ** np.arange(-16, 2, 0.25), _MULTIPLES[-7:]])
_ZOOMS = (16, 10, 10)  # even samples of ever shorter stretches, which end within 1% of the bottom
_CLOSE_ZOOMS = (200, 10, 10)  # on a curve, the first line decides the valley
_RIDGED = 0.5  # of a stretch. With no ridge, the ladder brackets the bottom better than this.
_RIDGES = 4  # passes over it, each at least twice as close as the last
_RESOLVED = 1e-7  # of the way travelled: no verdict or picture needs a minimum more exactly
_LAST_DIGITS = 1e-13  # of a coordinate: a few hundred roundings
_NOTHING = 1e-17  # of θ's size. Towards a pole at 0, the digits would otherwise never run out.
_ROUNDS = 100  # and two for each parameter. Rosenbrock's valley takes about 25.
_SETTLED = 1e-6  # of the fall so far. Short moves that gain more are closing in on a pole.
_HORIZON = 1e13  # times the start's size: past where the descent itself is cut short
_ABYSS = -1e150  # a loss that cannot be squared


def size_of(*points: Array) -> Array:
    """The largest coordinate among the points, or 1 if they are all at 0."""
    size = abs(np.vstack(points)).max(axis=0)
    return np.where(size > 0, size, 1)


def resolution(points: Array, starts: Array) -> Array:
    """For each coordinate, a move that is too short to matter."""
    return _RESOLVED * abs(points - starts) + _LAST_DIGITS * abs(points)


def matters(moves: Array, gains: Array, resolved: Array, falls: Array) -> Mask:
    """Whether a move is long enough, or gains enough, to count as progress."""
    return (abs(moves) > resolved).any(axis=0) | (gains > _SETTLED * falls)


def beyond_horizon(points: Array, levels: Array, starts: Array) -> Mask:
    far = abs(points).max(axis=0) > _HORIZON * np.maximum(1, abs(starts).max(axis=0))
    return far | (levels < _ABYSS)


def lowest_before_a_rise(losses: Array, noise: Array) -> tuple[Indices, Array]:
    """Along the first axis: the place and height of the lowest sample that needs no climb."""
    losses = np.where(np.isnan(losses), np.inf, losses)
    climbed = np.logical_or.accumulate(losses > np.minimum.accumulate(losses) + noise)
    losses[climbed] = np.inf
    return losses.argmin(axis=0), losses.min(axis=0)


def scan(
    problem: Problem, points: Array, ways: Array, noise: Array, first: bool = False
) -> tuple[Array, Array, Array]:
    """The multiple of each way that leads to its first bottom, J there, and one just past it."""
    each, close = np.arange(points.shape[1]), first and len(points) == 1
    ladder, zooms = _FIRST_MULTIPLES if first else _MULTIPLES, _CLOSE_ZOOMS if close else _ZOOMS

    def sampled(lengths: Array) -> tuple[Array, Array, Array, Array]:
        """The first bottom among these, J there, and the lengths to each side of it."""
        losses = problem.loss_over(points[:, None] + ways[:, None] * lengths)
        best, lowest = lowest_before_a_rise(losses, noise)
        low, high = (lengths[(best + side).clip(0, len(lengths) - 1), each] for side in (-1, 1))
        return lengths[best, each], lowest, low, high

    def between(low: Array | float, high: Array, count: int) -> Array:
        return low + (high - low) * (np.arange(count) / (count - 1))[:, None]

    *_, high = sampled(np.broadcast_to(ladder[:, None], (len(ladder), len(each))))
    # Go over the whole stretch, in case the ladder stepped over a ridge. Where it did, these
    # samples may have too, so on a curve go over what is left again.
    for _ in range(_RIDGES if close else 1):
        stretch = high
        length, _, low, high = sampled(between(0, stretch, zooms[0]))
        if not ((length > 0) & (high < _RIDGED * stretch)).any():
            break
    for count in zooms[1:-1]:
        *_, low, high = sampled(between(low, high, count))
    exact = np.clip(1, low, high)  # near the minimum the whole step is exact
    return *sampled(np.sort(np.vstack([between(low, high, zooms[-1]), exact]), axis=0))[:2], high


def go_downhill(
    problem: Problem, points: Array, starts: Array, tops: Array, report: Callable[[], None]
) -> tuple[Array, Array, Mask]:
    """Where each point gets to, J there, and whether it came to rest. J was `tops` at `starts`."""
    size, many = points.shape
    points, levels = points.copy(), problem.loss(points)
    resting, going = np.zeros(many, bool), np.arange(many)
    slopes, inverse = problem.gradient(points), np.zeros((many, size, size))
    idle = np.zeros(many, int)
    for turn in range(_ROUNDS + 2 * size):
        report()
        here, level, start = points[:, going], levels[going], starts[:, going]
        ways = -np.einsum("rij,jr->ir", inverse, slopes)
        fresh = ~((ways * _unit(slopes)).sum(axis=0) < 0) | ~np.isfinite(ways).all(axis=0)
        ways[:, fresh] = (-_unit(slopes) * size_of(here, start))[:, fresh]
        noise = ROUNDING * problem.epsilon * abs(level)
        length, lowest, past = scan(problem, here, ways, noise, first=not turn)
        lower = lowest < level - noise
        moves = ways * length * lower
        there = points[:, going] = here + moves
        levels[going] = np.where(lower, lowest, level)

        # The slope just past the bottom tells of a corner, which that at the bottom may not.
        new, beyond = np.hsplit(problem.gradient(np.hstack([there, here + ways * past])), 2)
        inverse = _updated(inverse, fresh, ways * past, beyond - slopes, length)
        progress = matters(moves, level - lowest, resolution(there, start), tops[going] - lowest)
        progress &= abs(moves).max(axis=0) > _NOTHING * size_of(there, start)
        idle = np.where(progress, 0, idle + 1)
        resting[going] = ~lower | (idle > 1)
        keep = ~resting[going] & ~beyond_horizon(there, lowest, start)
        going, slopes, inverse, idle = going[keep], new[:, keep], inverse[keep], idle[keep]
        if not going.size:
            break
    return points, levels, resting


def _unit(vectors: Array) -> Array:
    return np.nan_to_num(vectors / abs(vectors).max(axis=0))


def _updated(inverse: Array, fresh: Mask, moves: Array, changes: Array, length: Array) -> Array:
    """BFGS's next guess of H⁻¹. Where J does not curve upwards, the old one is only stretched."""
    s, y = moves.T[:, :, None], changes.T[:, :, None]
    sy = (s * y).sum(axis=1, keepdims=True)
    scale = sy / (y * y).sum(axis=1, keepdims=True)
    inverse[fresh] = np.where(sy[fresh] > 0, scale[fresh], 0) * np.eye(len(moves))
    hy = inverse @ y
    half = s * (1 + (y * hy).sum(axis=1, keepdims=True) / sy) / (2 * sy) - hy / sy
    change = half * s.transpose(0, 2, 1)
    return np.where(
        sy > 0, inverse + change + change.transpose(0, 2, 1), inverse * length[:, None, None]
    )
