"""What a path was doing when it ended: running away, bouncing, or neither.

Every test compares a length with a length or a loss with a loss, so rescaling J changes nothing.
"""

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.history import History
from gdviz.core.descent.stopping import Ending
from gdviz.core.diagnosis.probes import Finding
from gdviz.core.diagnosis.quadratic import bowl_curvature
from gdviz.core.diagnosis.search import LocalGeometry

_REAL = 1e-6  # of the way so far. A shorter move may be the noise of a numerical slope.
_DIGITS = 1e-9  # of θ. A shorter move is lost in its last digits.
_FAR = 10  # times the problem's own size. Swings that grow may still level off before this.
_SPEEDING = 2  # times the step at half time. Momentum on a straight slope gains less.
_THROWN = 1e-3  # of the slope before a leap. On ground so level, the leaps do not go on.
_BURST = 5  # times as far out in each third of a noisy run: noise alone does not keep that up
_GROWTH = 1e-7  # of a step: the least that is not rounding
_SLACKENING = 0.999  # growth that falls by more is a swing gathering speed, not an explosion
_STEADY = (0.8, 1.5)  # late steps over early ones, if they neither shrink nor grow
_ONE_WAY = 0.5  # of the length of its path: a run that gets so far is travelling, not bouncing
_SIGMAS = 3  # standard errors: a fall in the mean loss that is no accident of the bounces
_DRIFT = 0.6  # deviations of a noisy loss. Hovering seldom falls so far in two quarters running.
_LONG_TREND = 100  # steps, in which such a drift can be told from luck
LATE = 10  # a run's last part in so many shows where it is heading now
# Of the way left, and of the way made. A last part that gains less has slowed to a tenth of the
# run's mean pace, and at that pace would need ten such runs more.
_HARDLY = 0.01
_TREND = 8  # steps, in which a trend can be seen
_NOISY_TREND = 16  # the same through the noise of mini-batches


def length(vector: Array) -> float:
    return float(np.sqrt(vector.dot(vector)))


def overshoots(history: History, last: int = 4) -> bool:
    """Whether one of the last steps went past the lowest point along its line."""
    moves = np.diff(history.thetas[:, -last - 1 :])
    slopes = history.gradients[:, history.steps + 1 - moves.shape[1] :]
    return bool(((moves * slopes).sum(axis=0) > 0).any())


def stalled(history: History) -> bool:
    """Whether θ has come to rest: its last step is nothing beside its mean step so far."""
    way = length(history.thetas[:, -1] - history.thetas[:, 0])
    return (
        history.steps >= _TREND
        and _step_lengths(history.thetas[:, -3:]).max() <= _REAL * way / history.steps
    )


def no_headway(history: History, place: Array) -> tuple[int, float] | None:
    """A late step since which the path has got hardly nearer to `place`, and what it gained."""
    step = history.steps - max(1, history.steps // LATE)
    if step < 0:
        return None
    first, then, now = (length(history.thetas[:, k] - place) for k in (0, step, -1))
    hardly = _HARDLY * min(now, max(0, first - now))
    return (step, then - now) if then - now <= hardly else None


def steps_left(history: History, place: Array) -> float:
    """How many steps it would take to get to `place`, at the pace of the run's last part."""
    late = min(history.steps, max(1, history.steps // LATE))
    then, now = (length(history.thetas[:, k] - place) for k in (-1 - late, -1))
    return late * now / (then - now) if then > now else np.inf


def leaps_on(history: History, place: Array) -> bool:
    """Whether the run is only passing the valley of `place`, on its way over ridge after ridge."""
    run, quarter = history.settings, history.steps // 4
    if quarter < _TREND or run.batch_size or run.problem.quadratic or history.refused is not None:
        return False
    late = history.thetas[:, -quarter - 1 :]
    lengths, moved = _step_lengths(late), length(late[:, -1] - late[:, 0])
    ridges = (np.diff(np.sign(np.diff(history.losses[-quarter - 1 :]))) < 0).sum()
    steady = lengths[-_TREND:].mean() > _STEADY[0] * lengths.mean()
    far = moved > max(_ONE_WAY * lengths.sum(), _FAR * length(late[:, -1] - place))
    return bool(history.ending is not Ending.STOP_RULE and ridges > 1 and steady and far)


def climbs(history: History) -> bool:
    """Whether it has steps enough to tell, and each of them sets off uphill."""
    moves = np.diff(history.thetas)
    return history.steps >= 3 and bool(((moves * history.gradients[:, :-1]).sum(axis=0) > 0).all())


def running_away(history: History, geometry: LocalGeometry) -> bool:
    """Whether a run that ended before it could be cut short was on its way out."""
    if history.settings.rule.adaptive or not history.steps:  # such steps cannot grow for ever
        return False
    if geometry.has_minimum and _glides(history):
        return False
    if not _is_real(history, _step_lengths(history.thetas[:, -2:])[0]):
        return False
    if length(history.gradients[:, -1]) < _THROWN * length(history.gradients[:, -2]):
        return False
    return _far_and_speeding(history, geometry) or _bursts(history) or _grows_on_a_bowl(history)


def bouncing(history: History) -> bool:
    """Whether the path still makes real moves, which neither shrink nor get lower."""
    steps, losses, run = history.steps, history.losses, history.settings
    if steps < max(1, run.rule.transient_steps()) or _glides(history):
        return False
    if history.ending is Ending.STOP_RULE and run.stop == "gradient":  # it has found level ground
        return False
    if not _is_real(
        history, _step_lengths(history.thetas[:, -(_TREND if run.batch_size else 3) :]).max()
    ):
        return False
    slope, move = history.gradients[:, -1], history.thetas[:, -1] - history.thetas[:, -2]
    noise = _REAL * length(slope) * length(move)
    mirrored = length(slope + history.gradients[:, -2]) < _REAL * length(slope)
    if mirrored and abs(losses[-1] - losses[-2]) <= noise and run.rule.moves_along == "gradient":
        return True  # the next step leads straight back
    plain = (
        steps > 1 and run.rule.moves_along == "gradient" and not (run.batch_size or run.schedule)
    )
    if plain and length(history.thetas[:, -1] - history.thetas[:, -3]) < _REAL * length(move):
        return True  # it is where it was two steps ago, however late it began to hop
    if steps < (_NOISY_TREND if run.batch_size else _TREND):
        return False

    quarter = steps // 4
    before, now = losses[-2 * quarter : -quarter], losses[-quarter:]
    if before.mean() - now.mean() > now.std() + noise or not overshoots(history, 2 * quarter):
        return False
    falls = -np.diff(losses[-3 * quarter :].reshape(3, -1).mean(axis=1))
    if not run.batch_size and (falls > noise + _SIGMAS * now.std() / np.sqrt(quarter)).all():
        return False  # it zig-zags, but along a crease that leads down
    if run.batch_size and (falls > _DRIFT * now.std()).all() and steps >= _LONG_TREND:
        return False  # it sinks through its own noise
    lengths = _step_lengths(history.thetas[:, -3 * quarter - 1 :])
    if (
        length(history.thetas[:, -1] - history.thetas[:, -3 * quarter - 1])
        > _ONE_WAY * lengths.sum()
    ):
        return False
    early, middle, late = lengths.reshape(3, -1).mean(axis=1)
    return bool(_STEADY[0] * early < late < _STEADY[1] * max(early, middle))


def _glides(history: History) -> bool:
    """Whether J fell at each step of the second half, and the last step kept its direction."""
    late = history.losses[history.steps // 2 :]
    turn = history.gradients[:, -1].dot(history.gradients[:, -2])
    return bool(turn > 0 and (late[1:] < late[:-1]).all() and late[-1] < history.losses[0])


def _step_lengths(thetas: Array) -> Array:
    moves = thetas[:, 1:] - thetas[:, :-1]
    return np.sqrt(np.einsum("ij,ij->j", moves, moves))


def _is_real(history: History, step: float) -> bool:
    end = history.thetas[:, -1]
    return step > _REAL * length(end - history.thetas[:, 0]) + _DIGITS * length(end)


def _far_and_speeding(history: History, geometry: LocalGeometry) -> bool:
    thetas, half = history.thetas, (history.steps - 1) // 2
    size = max(1, length(thetas[:, 0]))
    if geometry.has_minimum:
        size = max(size, length(thetas[:, 0] - geometry.lowest))
    if length(thetas[:, -1] - thetas[:, 0]) < _FAR * size:
        return False
    last = _step_lengths(thetas[:, -4:])  # every other one, as swings to the two sides may differ
    if last[-1] < _SLACKENING * last[0]:
        return False
    highest = history.losses.argmax() == history.steps
    if highest and history.steps >= _TREND and (np.diff(history.losses[half:]) > 0).all():
        return True  # a steady climb need not gather speed
    speeding = last[-1] >= _SPEEDING * _step_lengths(thetas[:, half : half + 2])[0]
    # On a slope with no bottom, a run may still be caught in swings that get it nowhere.
    lowest = history.losses.argmin() >= history.steps - 1
    return bool(speeding and (highest or (lowest and geometry.finding is Finding.FALLING)))


def _bursts(history: History) -> bool:
    """Noisy growth, as under mini-batches."""
    if history.losses[-1] < _FAR**2 * abs(history.losses[0]):
        return False
    thirds = np.array_split(abs(history.thetas - history.thetas[:, :1]).max(axis=0), 3)
    early, middle, late = (third.max(initial=0) for third in thirds)
    far = late > _FAR * max(1, abs(history.thetas[:, 0]).max())
    return bool(far and late > _BURST * middle > _BURST**2 * early > 0)


def _grows_on_a_bowl(history: History) -> bool:
    """With one curvature everywhere, growth that has begun goes on, however small it is."""
    losses, steps = history.losses, history.steps
    # Every other step is compared, as swings to the two sides may differ.
    tail = history.thetas[:, -max(7, steps // 8) :]
    highest = losses[-1] > losses[0] and losses.argmax() == steps
    # A zig-zag across a valley shows in the turns long before it outgrows the progress along it.
    zigzag = steps >= 6 and overshoots(history, 1) and _grow(_step_lengths(np.diff(tail[:, -7:])))
    if not (highest or zigzag) or not (curvature := bowl_curvature(history)):
        return False
    limit = history.settings.rule.alpha_limit(curvature)
    if np.isfinite(limit + history.alphas[-1]) and not history.settings.batch_size:
        return bool(history.alphas[-1] > limit * (1 + _GROWTH))
    return bool(highest and steps >= 3 and _grow(_step_lengths(tail)))


def _grow(lengths: Array) -> bool:
    growth = lengths[2:] - lengths[:-2]
    steady = (growth[2:] >= _SLACKENING * growth[:-2]).all()
    return bool(steady and (growth > _GROWTH * lengths[2:]).all())
