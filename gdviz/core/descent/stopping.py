"""When a run must end: its stop rule is met, it is running away, or J has no value."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from gdviz.core.arrays import Array, Indices, Mask
from gdviz.core.descent.settings import RunSettings

# Each is a multiple of the same thing at the start, or of 1 if that is smaller.
_FARTHEST = 1e50  # of θ. Beyond it a point has run away, whatever J says there.
_HIGHEST = 1e100  # of J. Such numbers can still be squared and summed.
_ROPE_UPHILL = 1e6  # of θ or of the first step
_ROPE_DOWNHILL = 1e12  # more, for a long way downhill may be an honest journey
_LANDED = 1e-3  # of the distance from the start. A run whose next step is shorter is not leaving.


class Ending(Enum):
    """What ended a run. What it achieved is for the verdict to say."""

    STOP_RULE = auto()
    MAX_STEPS = auto()
    RUNAWAY = auto()
    DOMAIN = auto()
    NO_STEP = auto()  # the update gave NaN
    OWNER = auto()  # of a loop that we only recorded


class Stops(NamedTuple):
    """Each is (steps, runs)."""

    failed: Mask  # J or its slope cannot be used here, so this point is not recorded
    ran_away: Mask
    met: Mask


def in_range(start: Array, points: Array) -> Mask:
    """Which points have not yet run away."""
    return abs(points).max(axis=0) < _FARTHEST * max(1, abs(start).max())


class StopTests:
    """Tests a chunk of steps at once. Arrays are (steps, parameters, runs) or (steps, runs)."""

    def __init__(self, settings: RunSettings, thetas: Array, losses: Array) -> None:
        self._settings, self._start, self._first_loss = settings, thetas[0].copy(), losses[0]
        self._size = np.maximum(1, abs(thetas[0]).max(axis=0))
        self._scale = np.fmax(self._size, abs(thetas[1] - thetas[0]).max(axis=0))
        self._previous_loss = np.full_like(losses[0], np.nan)

    def apply(
        self, going: Indices, thetas: Array, losses: Array, used: Array, full: Array
    ) -> Stops:
        """`thetas` ends with the point after the chunk. `used` is a batch's gradient, or `full`."""
        offsets = thetas[:-1] - self._start[:, going]
        distance = np.abs(offsets, offsets).max(axis=1)
        first, scale, slope = self._first_loss[going], self._scale[going], abs(used).max(axis=1)
        failed = ~(
            (distance < _FARTHEST * self._size[going])
            & (abs(losses) <= np.minimum(_HIGHEST * np.maximum(1, abs(first)), 1e308))
            & (slope < np.inf)
        )
        ran_away = distance > np.where(losses > first, _ROPE_UPHILL * scale, _ROPE_DOWNHILL * scale)
        if ran_away.any():  # It may come back as α decays, or from level ground that it leapt to.
            leaps = ~(abs(np.diff(thetas, axis=0)).max(axis=1) < _LANDED * distance)
            ran_away &= (losses <= first) | (leaps & (self._settings.schedule is None))

        stop, tol = self._settings.stop, self._settings.tol
        if stop == "gradient":
            met = (slope if full is used else abs(full).max(axis=1)) <= tol
        elif stop == "step":
            met = abs(np.diff(thetas, axis=0)).max(axis=1) < tol
        elif stop == "loss":
            met = abs(np.diff(losses, axis=0, prepend=self._previous_loss[None, going])) < tol
            self._previous_loss[going] = losses[-1]
        else:
            met = np.zeros_like(failed)
        return Stops(failed, ran_away, met)
