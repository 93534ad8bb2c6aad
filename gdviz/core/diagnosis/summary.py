"""Put a verdict into words. A sentence says only what was seen or proved."""

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.history import History
from gdviz.core.descent.stopping import Ending
from gdviz.core.diagnosis.held_out import about_validation
from gdviz.core.diagnosis.motion import length, no_headway
from gdviz.core.diagnosis.probes import Finding
from gdviz.core.diagnosis.search import LocalGeometry
from gdviz.core.diagnosis.verdict import Judgement, has_lower_ground
from gdviz.core.notation import count, show, show_point

# Times the same thing at the start, or 1 if that is larger. Less is shown as 0.
_SPECK_OF_THETA = 1e-9
_SPECK_OF_J = _SPECK_OF_THETA**2
_SHOWN = 5e-4  # of a coordinate: its fourth digit
_FEW = 20  # parameters, whose Hessian is quick to find
_CLEAR = 1e-6  # of the largest curvature, or of J: a smaller one may have the wrong sign
_RIGHT_BY = 1e-3  # of θ's size. On a bell curve's tail, the flat spot seems further off than this.


def what_happened(history: History, judgement: Judgement) -> str:
    parts = (say(history, judgement) for say in (_achieved, _outcome, _equation))
    return " ".join(filter(None, parts))


def _achieved(history: History, judgement: Judgement) -> str:
    model = history.settings.problem.model
    if not model or judgement.status in ("diverged", "undefined"):
        return ""
    said = model.achieved(history.thetas[:, -1])
    fitted = said and f"At the end, {said}."
    return f"{fitted} {about_validation(history, opens=not said)}".strip()


def _equation(history: History, judgement: Judgement) -> str:
    """The model at the run's end, which is called the fit only if that is the minimum."""
    model = history.settings.problem.model
    said = model and model.tells_equation and model.equation(history.thetas[:, -1], brief=True)
    if not said:
        return ""
    what = "the fit is" if judgement.status == "converged" else "the run ended at"
    return f"In the data's own units, {what} {said}."


def _outcome(history: History, judgement: Judgement) -> str:
    (status, geometry), steps, ended = judgement, count(history.steps, "step"), _ending(history)
    end = _spot(history, history.thetas[:, -1], history.losses[-1])
    match status:
        case "undefined":
            return f"{_failure(history)} {_no_minimum(history, geometry)}".strip()
        case "diverged" if not history.steps:
            return "Diverged: the very first step goes too far to compute."
        case "diverged":
            cut = "it was cut short" if history.ending is Ending.RUNAWAY else ended
            falls = _no_minimum(history, geometry) if history.losses[-1] < history.losses[0] else ""
            return f"Diverged: θ is running away. After {steps} {cut}. {falls}".strip()
        case "bouncing":
            return f"Bouncing: θ still moves but J no longer falls. After {steps} {ended}."
        case "out_of_steps":
            return f"Ran out of steps: after {steps} {_left(history, geometry)}"
        case "stopped_early":
            return f"Stopped early: after {steps} {ended}, but {_left(history, geometry)}"
        case "converged" if not history.steps:
            return f"The start is already a minimum, {end}, so no step was needed."
        case "converged" if _shows_a_gap(history, geometry):
            bottom = place(history, geometry.lowest)
            return f"Converged close to the minimum at {bottom}: after {steps} {ended}, at {end}."
        case "converged":
            return f"Converged to a minimum, {end}. After {steps} {ended}."
    if geometry.why:
        return f"Not a minimum: after {steps} {ended}, at {end}. {geometry.why}"
    if not has_lower_ground(history, geometry):
        where = end if is_network(history) else f"at {end}"
        return f"No minimum found: {where} is flat to its last digit. After {steps} {ended}."
    lower = _no_minimum(history, geometry) or "J is lower further on."
    if geometry.has_minimum:
        bottom = _spot(history, geometry.lowest, geometry.lowest_loss)
        lower = f"Further on it falls to a minimum, {bottom}."
    return f"Not a minimum: {_shape(history)} at {end}. After {steps} {ended}. {lower}"


def _shows_a_gap(history: History, geometry: LocalGeometry) -> bool:
    """Whether the end would be mistaken for the minimum, to the digits that a sentence gives."""
    start, end, bottom = history.thetas[:, 0], history.thetas[:, -1], geometry.lowest
    size = np.maximum(abs(bottom), min(1, length(start - bottom)))
    return not is_network(history) and bool((abs(end - bottom) > _SHOWN * size).any())


def _shape(history: History) -> str:
    """A hilltop or a saddle is named only if the curvature proves one, right by the end."""
    problem, end = history.settings.problem, history.thetas[:, -1:]
    if len(end) <= _FEW and np.isfinite(hessian := problem.hessians(end)[0]).all():
        curvatures, axes = np.linalg.eigh(hessian)
        offset = length(axes.T @ problem.gradient(end[:, 0]) / curvatures)  # of the flat spot
        clear = abs(curvatures).min() > _CLEAR * max(abs(curvatures).max(), abs(history.losses[-1]))
        if (
            clear
            and curvatures[0] < 0
            and offset < _RIGHT_BY * min(1, abs(history.thetas).max() or 1)
        ):
            return "it is on a hilltop" if curvatures[-1] < 0 else "it is on a saddle"
    return "the ground is almost level"


def is_network(history: History) -> bool:
    """A network's weights tell a reader nothing, so J stands in for them."""
    model = history.settings.problem.model
    return bool(model and model.layers)


def _spot(history: History, point: Array, loss: float, joint: str = ", ") -> str:
    """Such as "x = 2, J = 5"."""
    level = height(history, loss)
    return level if is_network(history) else f"{place(history, point)}{joint}{level}"


def place(history: History, point: Array) -> str:
    """Such as "x = 2" or "(w, b) = (3, −1)"."""
    names, speck = history.settings.problem.names, _SPECK_OF_THETA
    speck *= min(1, abs(history.thetas[:, 0]).max() or abs(point).max())
    named = len(names) <= 6 and not all(name.startswith("θ") for name in names)
    name = names[0] if len(names) == 1 else f"({', '.join(names)})" if named else "θ"
    return f"{name} = {show_point(np.where(abs(point) < speck, 0, point).tolist())}"


def height(history: History, loss: float) -> str:
    tiny = 0 < abs(loss) < _SPECK_OF_J * min(1, abs(history.losses[0]) or 1)
    return "J ≈ 0" if tiny else f"J = {show(loss)}"


def _ending(history: History) -> str:
    tol = show(history.settings.tol)
    if history.ending is Ending.OWNER:
        return "your loop ended"
    if history.ending is Ending.MAX_STEPS:
        return "it reached max_steps"
    if history.settings.stop == "loss":
        return f"the loss changed by less than {tol}"
    if history.settings.stop == "step":
        return f"the next step was under {tol}"
    return f"{'the' if len(history.thetas) == 1 else 'every'} slope was at most {tol}"


def _failure(history: History) -> str:
    assert history.refused is not None
    step, run = f"Step {history.steps + 1:,}", history.settings
    if error := history.error:
        return f"{step} met an error in your code ({type(error).__name__}: {error!s:.200})."
    if history.ending is Ending.NO_STEP:
        here = place(history, history.thetas[:, -1])
        culprit = "your loop" if history.recorded else run.rule.name
        return f"{step} cannot be taken: at {here}, {run.rule.no_step or culprit + ' gave NaN'}."
    has_value = np.isfinite(run.problem.loss_over(history.refused[:, None])[0])
    where = place(history, history.refused)
    if has_value:
        return f"{step} landed on {where}, where J has no slope."
    return f"{step} left the function's domain: J is undefined at {where}."


def _left(history: History, geometry: LocalGeometry) -> str:
    """What is left to do, to end a sentence."""
    if not geometry.has_minimum:
        here = _spot(history, history.thetas[:, -1], history.losses[-1], " and ")
        return f"it is at {here}. {_no_minimum(history, geometry)}".strip()
    left, way = (length(history.thetas[:, k] - geometry.lowest) for k in (-1, 0))
    if left <= _SPECK_OF_THETA * min(1, way):
        where = "" if is_network(history) else f", {place(history, geometry.lowest)}"
        return f"it is at the minimum{where}."
    if stuck := no_headway(history, geometry.lowest):
        step, gain = stuck
        nearer = "hardly nearer" if gain > 0 else "no nearer"
        when = f"step {step:,}" if step else "the start"
        return f"the minimum is still {show(left, 3)} away, and {nearer} than at {when}."
    percent = show(100 * left / way, 2) if left < way else "100"
    share = f", with {percent}% of the way still to go" if percent != "100" else ""
    return f"the minimum is still {show(left, 3)} away{share}."


def _no_minimum(history: History, geometry: LocalGeometry) -> str:
    """What the search found in place of a minimum."""
    match geometry.finding:
        case Finding.FLAT if geometry.why:
            return geometry.why
        case Finding.FALLING:
            return "Downhill, J keeps falling as far as we looked, with no minimum."
        case Finding.EDGE:
            # It may be no true edge of the domain: log(1 − p) fails once p rounds to 1.
            return "Downhill, J keeps falling up to where it can no longer be computed."
        case Finding.POLE:
            return f"Downhill, J falls ever faster towards {place(history, geometry.lowest)}."
        case Finding.FLAT if has_lower_ground(history, geometry):
            floor = height(history, geometry.lowest_loss).replace("≈", "=")
            return f"Further on it only creeps towards {floor}, and we found no minimum."
    return ""
