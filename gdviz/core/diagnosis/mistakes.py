"""Compare the steps of a learner's own loop with the true gradient.

A mistake is named only if it explains every step with one α, and plain descent does not. So
momentum, mini-batches and other honest methods, which fit none of them, are never accused.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.history import History
from gdviz.core.diagnosis.motion import climbs
from gdviz.core.notation import show, tidy
from gdviz.core.problems.problem import Problem

Mistake = Literal["sign", "frozen", "swapped", "sequential", "stale"]

_FITS = 1e-4  # of the longest step so far: room for float32, and for a slope found by nudging
_EXACT = 1e-7  # a misfit that our own central differences could have caused
_BETTER = 30  # times as close as plain descent: what a mistake must be to be named
_CHANGE = 0.05  # of the gradient. While it stays the same, every rule looks like every other.
_FEWEST = 3  # steps. With fewer, one α can fit by chance.
_STILL = 10  # steps with no move at all. Nelder–Mead may rest for a few.
_MOST = 1000  # steps that are looked at for the mistakes that need new gradients
_FEW_PARAMETERS = 12  # with more, the pairings of parameters and partials are too many
_LOWER = 0.1  # of the loss still to lose: points that end so low in another order were meant so


class LoopDiagnosis(NamedTuple):
    mistake: Mistake | None = None
    alpha: float = np.nan  # if the steps are plain descent
    words: str = ""


class _Steps:
    def __init__(self, thetas: Array, gradients: Array) -> None:
        self.thetas, self.moves, self.slopes = thetas, np.diff(thetas), gradients[:, :-1]
        single = (thetas.astype(np.float32) == thetas).all()
        # So few digits are float32's, unless the numbers are simply round ones.
        epsilon = np.finfo(np.float32 if single else float).eps
        self.rounding = 4 * epsilon * np.maximum(abs(thetas[:, 1:]), abs(thetas[:, :-1]))
        self.longest = np.maximum.accumulate(abs(self.moves).max(axis=0))

    def fit(self, directions: Array) -> tuple[float, float]:
        """The α for which the steps are closest to −α times `directions`, and the worst misfit."""
        steps = directions.shape[1]
        moves, longest = self.moves[:, :steps], self.longest[:steps]
        scaled = np.nan_to_num(directions / longest, posinf=0, neginf=0)
        alpha = -(np.nan_to_num(moves / longest) * scaled).sum() / (scaled**2).sum()
        misses = (abs(moves + alpha * directions) - self.rounding[:, :steps]).max(axis=0)
        misfit = np.where(misses > 0, misses / longest, 0).max()
        return float(alpha), float(misfit) if np.isfinite(alpha + misfit) else np.inf

    @property
    def first_slope(self) -> Array:
        """At every step."""
        return np.broadcast_to(self.slopes[:, :1], self.slopes.shape)

    @property
    def slope_changed(self) -> bool:
        first = self.slopes[:, :1]
        return bool(abs(self.slopes - first).max() > _CHANGE * abs(first).max())


@np.errstate(all="ignore")
def diagnose(history: History) -> LoopDiagnosis:
    problem, thetas, gradients = history.settings.problem, history.thetas, history.gradients
    if history.steps > 1 and (thetas[:, 0] == thetas[:, 1]).all():  # the start came twice
        thetas, gradients = thetas[:, 1:], gradients[:, 1:]
    steps = _Steps(thetas, gradients)
    taken = steps.moves.shape[1]
    if not steps.moves.any():
        if taken >= _STILL and abs(gradients).max() > history.settings.tol:
            return LoopDiagnosis("frozen", words="θ never moves, though J has a slope there.")
        return LoopDiagnosis()

    alpha, misfit = steps.fit(steps.slopes)
    if misfit > _EXACT and taken >= _FEWEST:
        if misfit > _FITS and (words := _other_order(problem, steps)):
            return LoopDiagnosis(words=words)
        for mistake, directions, words in _suspects(problem, steps):
            own_alpha, own_misfit = steps.fit(directions)
            if own_alpha > 0 and own_misfit <= min(_FITS, misfit / _BETTER):
                return LoopDiagnosis(mistake, words=words)
    if misfit <= _FITS and steps.moves.size > 1:
        alpha = _roundest(alpha)
        if alpha > 0:
            return LoopDiagnosis(
                None, alpha, f"Its steps are plain descent with α = {show(alpha)}."
            )
        return LoopDiagnosis(
            "sign",
            words=f"Each step adds {show(-alpha)} × ∇J, which leads uphill: check the sign. "
            "The update is θ ← θ − α∇J.",
        )
    summed = steps.fit(steps.slopes.cumsum(axis=1))
    if taken >= _FEWEST and summed[0] > 0 and summed[1] <= _FITS:
        return LoopDiagnosis(
            words="Each step uses the sum of all the gradients so far. Set the gradient to zero "
            "before each step: in PyTorch, with optimizer.zero_grad()."
        )
    if taken >= _FEWEST and steps.slope_changed and steps.fit(steps.first_slope)[1] <= _FITS:
        return LoopDiagnosis(
            words="Every step is the same, though the gradient changes. If that is not meant, "
            "work the gradient out afresh inside the loop."
        )
    if climbs(history):
        return LoopDiagnosis(words="Every step goes uphill. If that is not meant, check the sign.")
    return LoopDiagnosis()


def _roundest(alpha: float) -> float:
    near = (tidy(alpha, digits) for digits in range(1, 7))
    return next(each for each in near if abs(each - alpha) <= _FITS / 10 * abs(alpha))


def _suspects(problem: Problem, steps: _Steps) -> Iterator[tuple[Mistake, Array, str]]:
    """Each mistake, with the directions that a loop which made it would have stepped in."""
    names, slopes, size = problem.names, steps.slopes, len(problem.names)
    still = np.asarray(~steps.moves.any(axis=1) & slopes.any(axis=1))
    if still.any():
        name = names[int(np.argmax(still * abs(slopes).max(axis=1)))]
        words = f"{name} never moves, though J has a slope in it. Does the update leave it out?"
        yield "frozen", slopes * ~still[:, None], words

    if size <= _FEW_PARAMETERS:
        before, after = steps.thetas[:, :-1][:, :_MOST], steps.thetas[:, 1:][:, :_MOST]
        for order in (np.arange(size), np.arange(size)[::-1]) if size > 1 else ():
            points, partials = before.copy(), np.empty_like(before)
            for i in order:
                partials[i], points[i] = problem.gradient(points)[i], after[i]
            words = (
                f"{names[order[1]]} moves by a slope that was taken after {names[order[0]]} had "
                "moved. Work out all the partial derivatives first, and then update together."
            )
            yield "sequential", partials, words
    if not steps.slope_changed:
        return

    # Sign descent has equal steps, of one length in every parameter. So has a clipped or normalized
    # gradient, for as long as it points one way. All of these would turn back past the minimum.
    first = abs(steps.moves[steps.moves.any(axis=1), 0])
    normalized = steps.fit(slopes / np.linalg.norm(slopes, axis=0))[1] <= _FITS
    by_signs = np.ptp(first) <= _CHANGE * first.max()
    if not (normalized or by_signs) or ((steps.moves * slopes).sum(axis=0) > 0).any():
        words = "Every step uses the gradient at the start. Work it out afresh inside the loop."
        yield "stale", steps.first_slope, words
    words = "Each step uses the gradient of the point before. Work it out just before the update."
    yield "stale", np.hstack([slopes[:, :1], slopes[:, :-1]]), words

    if 1 < size <= _FEW_PARAMETERS:
        moves, pool = (each[:, :_MOST] / steps.longest[:_MOST] for each in (steps.moves, slopes))
        leader = abs(moves).sum(axis=1).argmax()
        for alpha in -(pool @ moves[leader]) / (pool**2).sum(axis=1):
            sources = abs(moves[:, None] + alpha * pool).sum(axis=2).argmin(axis=1)
            for i in np.flatnonzero(sources != np.arange(size))[:1]:
                name, other = names[i], names[sources[i]]
                words = f"{name} moves by ∂J/∂{other}. Each parameter needs its own partial."
                yield "swapped", slopes[sources], words


def _other_order(problem: Problem, steps: _Steps) -> str:
    """PyTorch's nn.Linear lists its weights before its bias, and a Regression the other way."""
    if not (problem.model and problem.model.roles[:1] == ("intercept",)):
        return ""
    rolled = np.roll(steps.thetas, 1, axis=0)
    alpha, misfit = _Steps(rolled, slopes := problem.gradient(rolled)).fit(slopes[:, :-1])
    evidence = "are plain descent" if alpha > 0 and misfit <= _FITS else ""
    if not evidence and (best := problem.known_minima(rolled[:, -1:])) is not None:
        ends = np.column_stack(
            [rolled[:, -1], rolled[:, 0], steps.thetas[:, -1], steps.thetas[:, 0]]
        )
        end, start, given_end, given_start = problem.loss(ends) - problem.loss(best)
        if (
            end < _LOWER * min(given_end, start)
            and end / start < _LOWER**2 < given_end / given_start
        ):
            evidence = "end near the minimum"
    return evidence and (
        f"Read with the intercept last, these points {evidence}. So it seems that the order "
        "differs: a Regression has the intercept first, and PyTorch's nn.Linear has it last. "
        "Record [model.bias, model.weight]."
    )
