"""Look all around a point at which the search came to rest, at every scale.

Hilltops, saddles, shelves, poles and tails all stop a search. Only this tells them from a minimum.
"""

from enum import Enum, auto

import numpy as np

from gdviz.core.arrays import Array, Indices, Mask, scattered
from gdviz.core.diagnosis import downhill
from gdviz.core.problems.problem import Problem

_POWERS = np.arange(-32, 5)
_LADDER = 3.0**_POWERS  # times the point's size: from its last digit to far outside the picture
_NOISY = 200  # times epsilon: over so short a share of that size, J changes by rounding alone
_CLEAR = 1e3  # times the noise: a rise that is beyond doubt
_SCATTERED = 4  # directions that no symmetry relates, for saddles that the Hessian misses
_JITTERS = 4  # times the largest change by rounding that was seen: it was only a sample
_SMOOTH = 0.05  # how nearly a rise must be nine times that of the rung before, as in a bowl
_SLACK = 10  # times the search's resolution, so that what it left undone is no way down
_STEEP = 1e-8  # of the largest curvature. A smaller one may be rounding, and is not divided by.
_CORNER_RUNGS = (-12, -11)  # far closer than a picture shows, and still clear of that resolution
_V = 4  # from one rung to the next, a V rises 3 times as high and a smooth bottom 9 times
_POLE_RUNGS = range(-27, -19)  # the closest that are clear of θ's last digits
_POLE_GAIN = (
    1.05  # from rung to rung, log|θ| gains the same, and even |θ|^0.1 gains 1.12 times more
)
_BISECTIONS = 45  # which leave a few last digits
_SHELF = -6  # ground that is level out to this rung is more than the blur of a smooth bottom
_SHELF_SAMPLES = 200
_DIP = 1e-9  # of the fall so far: less is the search's own inexactness
_CREASE = 8  # nudges to each side of a crease: clear of the blur of central differences
_ASIDE = 1e-3  # of the point's size: under a pixel, and its square is still far beyond rounding
_CREASE_ZOOMS = 12  # each four times closer, which finds a crease to far better than that square
_ELSEWHERE = 0.1  # of that step. A line that crosses the crease comes back far closer than this.
_JUMP = 1.05  # from one rung to the next, a jump rises no further
_CUSP = 2.6  # from one rung to the next, as |θ|^0.87 rises
_CUSP_ZOOMS = 24  # to the last digit, for √|θ| is still 1e-8 there
# A wall that rises as a power p of the distance passes these shares of its height at places whose
# gaps shrink by 1000^(−1/p). An exponential's do not shrink, and a bell curve's only to 0.85.
_SHARES = np.array([1e-6, 1e-9, 1e-12])
_POWER_LAW = (1e-4, 0.6)  # those ratios for p from 0.75 to 13


class Finding(Enum):
    MINIMUM = auto()  # nothing around it is lower
    FALLING = auto()  # J fell as far as was looked
    EDGE = auto()  # J falls up to the edge of its domain
    POLE = auto()  # J falls ever faster towards one point
    FLAT = auto()  # J fades into a floor, and is flat only because of rounding
    UNKNOWN = auto()


class Probes:
    """J along lines through each point. `rises` is (rungs, two sides, lines, points)."""

    def __init__(self, problem: Problem, points: Array, starts: Array, tops: Array) -> None:
        self._problem, self._points, self._tops = problem, points, tops
        self._starts, self._levels = starts, problem.loss(points)
        size = np.maximum(1, downhill.size_of(points, starts))
        # The first two lines lead back to the start and to 0, and have a rung exactly there.
        back = np.stack([starts - points, -points], axis=1)
        back *= 3.0 ** np.ceil(np.log(size / abs(back).max(axis=0)) / np.log(3))
        lines = [np.where(np.isfinite(back), back, size), np.eye(len(points))[..., None] * size]
        if len(points) > 1:
            curvatures, axes = np.linalg.eigh(_finite(problem.hessians(points)))
            flattest = axes[np.arange(len(axes)), :, abs(curvatures).argmin(axis=1)]
            crease = _along_a_crease(problem, points, axes[:, :, -1].T)
            askew = scattered(_SCATTERED * len(points)).reshape(len(points), -1, 1)
            lines += [axes.transpose(1, 2, 0) * size, askew * size]
            lines += [crease[:, None] * size, flattest.T[:, None] * size]
        self._lines = np.hstack(lines)
        self._moves = np.multiply.outer(np.outer(_LADDER, [1, -1]), self._lines)
        self._moves = self._moves.transpose(2, 0, 1, 3, 4)
        if len(points) > 1:
            self._moves[:, :, :, -1] += self._to_valley_floor(curvatures, axes)
        self._losses = problem.loss_over(points[:, None, None, None] + self._moves)
        self._rises = self._losses - self._levels
        self._corner_rises = self._rises[np.isin(_POWERS, _CORNER_RUNGS)].sum(axis=1)

        near = _NOISY * problem.epsilon > _LADDER
        jitter = np.nan_to_num(abs(self._rises[near, :, :-1]))  # the last line may be bent
        # A smooth wall that is steep at this scale is no rounding, and may hide a gentle fall.
        *_, inner, outer = self._rises[near, :, :-1].sum(axis=1)
        wall = abs(outer - 9 * inner) < _SMOOTH * outer
        jitter *= ~(wall & (_CLEAR * jitter[-1] < abs(self._levels)))
        rounding = downhill.ROUNDING * problem.epsilon * abs(self._levels)
        self.noise = rounding + _JITTERS * jitter.max(axis=0).min(axis=0).max(axis=0)
        self._resolved = downhill.resolution(points, starts)
        falls = np.fmax(0, tops - self._levels)
        self._clearly_lower = self._levels - _CLEAR * self.noise - _DIP * falls

    def _to_valley_floor(self, curvatures: Array, axes: Array) -> Array:
        """Newton's step across the flattest axis, so that the last line follows a valley's bend."""
        on_line = self._points[:, None, None] + self._moves[:, :, :, -1]
        slopes = self._problem.gradient(on_line.reshape(len(on_line), -1)).reshape(on_line.shape)
        sizes = abs(curvatures)
        steep = (curvatures > sizes.min(axis=1, keepdims=True)) & (
            curvatures > _STEEP * sizes.max(axis=1, keepdims=True)
        )
        inverse = (axes * np.where(steep, 1 / curvatures, 0)[:, None]) @ axes.transpose(0, 2, 1)
        return -_finite(np.einsum("rij,jlsr->ilsr", inverse, slopes))

    def way_down(self) -> tuple[Array, Mask]:
        """The move to the lowest place that needs no climb, and whether that is really lower."""
        start = np.zeros_like(self._rises[:1])
        rung, rise = downhill.lowest_before_a_rise(np.vstack([start, self._rises]), self.noise)
        moves = np.take_along_axis(self._moves, np.maximum(rung - 1, 0)[None, None], axis=1)[:, 0]
        falls = self._tops - self._levels
        counts = downhill.matters(moves, -rise, _SLACK * self._resolved[:, None, None], falls)
        # If a move too short to count gains much the same, take it first: a long one may only
        # wander along a floor of minima.
        long = np.where(counts, rise, 0).min(axis=(0, 1))
        short = ~counts & (rise < long / 2) & (long < -self.noise)
        rise = np.where(np.where(short.any(axis=(0, 1)), short, counts), rise, 0)
        rise = rise.reshape(-1, len(falls))
        best, each = rise.argmin(axis=0), np.arange(len(falls))
        ways, lower = (
            moves.reshape(len(moves), -1, len(falls))[:, best, each],
            rise[best, each] < -self.noise,
        )
        for escape in (self._off_a_shelf, self._off_a_crease):
            for point, way in escape(~lower).items():
                ways[:, point], lower[point] = way, True
        return ways, lower

    def _off_a_crease(self, among: Mask) -> dict[int, Array]:
        """From a crease that bends, every straight line rises, though the crease may fall."""
        point = np.flatnonzero(among & self._creases().any(axis=0))
        if len(self._points) == 1 or not point.size:
            return {}
        moves, lowest = self._back_to_the_crease(point, _CREASE_ZOOMS)
        line, lower = lowest.argmin(axis=0), lowest.min(axis=0) < self._clearly_lower[point]
        return {int(point[i]): moves[:, line[i], i] for i in np.flatnonzero(lower)}

    def _in_a_groove(self) -> Indices:
        """The points on a cusp that goes on, no higher for all that its rounding lets us see."""
        near, far = np.nan_to_num(self._corner_rises).max(axis=1)  # on the steepest line
        point = np.flatnonzero((near > self.noise) & (far < _CUSP * near))
        if len(self._points) == 1 or not point.size:
            return point[:0]
        moves, lowest = self._back_to_the_crease(point, _CUSP_ZOOMS)
        size = downhill.size_of(self._points, self._starts)[point]
        apart = np.linalg.norm(moves, axis=0) > _ELSEWHERE * _ASIDE * size
        return point[(apart & (lowest < (self._levels + self.noise)[point])).any(axis=0)]

    def _back_to_the_crease(self, point: Indices, zooms: int) -> tuple[Array, Array]:
        """For each line and point: a step along it and back into the crease, and J there."""
        size = downhill.size_of(self._points, self._starts)[point]
        lines = self._lines[:, :-1, point]  # the last line may be bent
        lengths = np.linalg.norm(lines, axis=0)
        walls = self._rises[_CORNER_RUNGS[0] == _POWERS][0].min(axis=0)[:-1, point] / lengths
        aside, each = _finite(lines / lengths) * _ASIDE * size, np.arange(len(point))
        across = aside[:, _finite(walls).argmax(axis=0), each][:, None, None] * len(lines)
        moves, shares = aside[:, None], np.linspace(-1, 1, 9)[:, None, None]
        for _ in range(zooms):
            tried = moves + across * shares
            losses = self._problem.loss_over(self._points[:, None, None, point] + tried)
            losses = np.where(np.isnan(losses), np.inf, losses)
            moves = np.take_along_axis(tried, losses.argmin(axis=0)[None, None], axis=1)
            shares = shares / 4
        return moves[:, 0], losses.min(axis=0)

    def _off_a_shelf(self, among: Mask) -> dict[int, Array]:
        """Where level ground ends between two rungs, it may dip before it rises."""
        rising = ~(self._rises <= self.noise)
        rung = rising.argmax(axis=0)
        side, line, point = np.nonzero((_POWERS[rung] > _SHELF) & among)
        if not point.size:
            return {}
        moves = self._moves[:, None, rung[side, line, point], side, line, point]
        moves = moves * np.linspace(0, 1, _SHELF_SAMPLES)[:, None]
        losses = self._problem.loss_over(self._points[:, None, point] + moves)
        best, lowest = downhill.lowest_before_a_rise(losses, self.noise[point])
        dips = lowest < self._clearly_lower[point]
        return {int(point[i]): moves[:, best[i], i] for i in np.flatnonzero(dips)}

    def findings(self) -> list[Finding]:
        """What each point is, given that there is no way down from it."""
        found = np.full(len(self._levels), Finding.MINIMUM)
        found[self._in_a_groove()] = Finding.UNKNOWN
        found[self._fades()] = Finding.FLAT
        found[self._poles()] = Finding.POLE
        for point, outside in self.edges().items():
            overflows = isinstance(self._problem.failure(outside), OverflowError)
            found[point] = Finding.FALLING if overflows else Finding.EDGE
        return list(found)

    def corners(self) -> Mask:
        """Whether J rises in a V on the line that the run came by."""
        near, far = self._corner_rises[:, 0]
        return self._creases()[0] & (far > _JUMP * near)

    def _creases(self) -> Mask:
        """For each line and point, whether J rises in a V."""
        near, far = self._corner_rises
        return (near > _CLEAR * self.noise) & (far < _V * near)

    def edges(self) -> dict[int, Array]:
        """For each point that touches the edge of the domain, a place just outside."""
        near = (abs(self._moves) <= _SLACK**2 * self._resolved[:, None, None, None]).all(axis=0)
        near[_NOISY * self._problem.epsilon > _LADDER] = True
        missing = np.isnan(self._losses)
        outside = near[:-1] & missing[:-1] & missing[1:]  # one alone may be a hole, as in x/x
        return {
            point: self._points[:, point] + self._moves[:, rung, side, line, point]
            for rung, side, line, point in np.argwhere(outside[..., :, :]).tolist()
        }

    def _poles(self) -> Mask:
        """Towards a minimum, each rung gains less than the last. Towards a pole it does not."""
        losses = self._losses[np.isin(_POWERS, _POLE_RUNGS)]
        gains = np.diff(losses, axis=0)
        real = gains > downhill.ROUNDING * self._problem.epsilon * abs(losses[1:])
        steady = (real[1:] & real[:-1] & (gains[1:] < _POLE_GAIN * gains[:-1])).all(axis=0)
        return np.any(steady, axis=(0, 1))

    def _fades(self) -> Mask:
        """Where J is level on one side for ever, tell e^−θ, which is rounded, from max(0, −θ)."""
        level = (abs(self._rises[_POWERS <= 1]) <= self.noise).all(axis=0)
        heights = np.nan_to_num(self._rises).max(axis=0)
        walled = heights > self.noise
        fades = ~walled.any(axis=(0, 1)) & (not self._problem.constant)
        # A line that is level both ways, and rises far off both ways, only runs askew to a floor.
        askew = (level & walled).all(axis=0)
        side, line, point = np.nonzero(level[::-1] & walled & ~askew)
        if not point.size:
            return fades
        fall, wall = (self._tops - self._levels)[point], heights[side, line, point]
        height = np.where(fall > 0, np.minimum(fall, wall), wall)
        marks = _SHARES[:, None] * np.maximum(height, _CLEAR**0.5 * self.noise[point] / _SHARES[-1])
        rung = (self._rises[:, side, line, point] >= np.minimum(marks[0], wall)).argmax(axis=0)
        ways = self._moves[:, rung, side, line, point][:, None]
        low, high = np.zeros_like(marks), np.ones_like(marks)
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            losses = self._problem.loss_over(self._points[:, None, point] + ways * middle)
            above = ~(losses - self._levels[point] < marks)
            low, high = np.where(above, low, middle), np.where(above, middle, high)
        ratio = (high[1] - high[2]) / (high[0] - high[1])
        fades[point[~((ratio > _POWER_LAW[0]) & (ratio < _POWER_LAW[1]))]] = True
        return fades


def _along_a_crease(problem: Problem, points: Array, across: Array) -> Array:
    """The shortest blend of the gradients on its two sides: in a crease, the only way down."""
    offsets = across * _CREASE * problem.nudges(points).max(axis=0)
    left, right = np.hsplit(problem.gradient(np.hstack([points - offsets, points + offsets])), 2)
    share = _finite((left * (left - right)).sum(axis=0) / ((left - right) ** 2).sum(axis=0))
    blend = left + share.clip(0, 1) * (right - left)
    return _finite(blend / abs(blend).max(axis=0))


def _finite(array: Array) -> Array:
    return np.where(np.isfinite(array), array, 0)
