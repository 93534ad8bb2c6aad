"""What to try next. An α is named only if its run was made, and a limit only if it is proved."""

from collections.abc import Mapping, Sequence

from gdviz.core.descent.history import History
from gdviz.core.descent.settings import MAX_STEPS
from gdviz.core.diagnosis.held_out import overfits
from gdviz.core.diagnosis.motion import climbs, no_headway, overshoots, stalled, steps_left
from gdviz.core.diagnosis.probes import Finding
from gdviz.core.diagnosis.quadratic import alpha_bound
from gdviz.core.diagnosis.search import LocalGeometry
from gdviz.core.diagnosis.summary import height, is_network, place
from gdviz.core.diagnosis.trials import Outcome, best_of, outcome_of
from gdviz.core.diagnosis.verdict import Judgement, at_hand, has_lower_ground
from gdviz.core.notation import count, show, show_exactly

_SLOW = 1000  # steps. A run that needs more deserves advice even though it converged.
_FALLEN = 0.1  # of J at the start: a run that gets below this has not crawled
_DECAYED = 1e-3  # of a schedule's first α
_CORNER = "The minimum is a corner, where the slope does not shrink."

# How to act on advice where it is read. A remedy that a place lacks is not offered there.
Remedies = Mapping[str, str]
IN_CODE: Remedies = {
    "standardize": "descend problem.standardized() instead.",
    "more steps": "Allow more steps.",
    "smaller tol": "Use a smaller tol.",
    "gradient rule": 'Use stop="gradient".',
    "decay": "Let α decay.",
    "smaller alpha": "A smaller α may help.",
}


def wants_trials(history: History, judgement: Judgement) -> bool:
    """Whether the run diverges, bounces or crawls, so that another α might do better."""
    if not history.settings.alpha > 0 or history.error:
        return False
    if judgement.status == "out_of_steps" and _has_separated(history, judgement):
        return False
    if _has_gone_too_far(history, judgement):
        return False
    if judgement.status == "stopped_early":
        return history.recorded or history.settings.stop in ("loss", "step")
    if judgement.status == "not_a_minimum":  # thrown onto level ground that is above its start
        return bool(history.losses[-1] > history.losses[0] and judgement.geometry.has_minimum)
    return judgement.status != "converged"


def _has_gone_too_far(history: History, judgement: Judgement) -> bool:
    """Whether it is short of a minimum, yet has already given up a better validation loss."""
    return judgement.status in ("out_of_steps", "stopped_early") and overfits(history)


def _has_separated(history: History, judgement: Judgement) -> bool:
    """Whether every row is right and J is low, so that another α would only make θ grow faster."""
    model, fallen = history.settings.problem.model, history.losses[-1] < _FALLEN * history.losses[0]
    return bool(
        judgement.geometry.why and fallen and model and model.separates(history.thetas[:, -1])
    )


def suggestion(history: History, judgement: Judgement, tried: Sequence[Outcome]) -> Outcome | None:
    if not wants_trials(history, judgement):
        return None
    best = best_of(tried, outcome_of(history, judgement), history.losses[0])
    if best and judgement.status == "not_a_minimum" and best.status != "converged":
        return None
    if best and history.recorded and judgement.status == "stopped_early":
        # Its trials may be longer than it was, so it is they that are compared.
        same = next((each for each in tried if each.alpha == history.settings.alpha), None)
        if best.status != "converged" or (same and same.steps <= best.steps):
            return None
    return best


def advice(
    history: History, judgement: Judgement, tried: Sequence[Outcome], remedies: Remedies
) -> list[str]:
    (status, geometry), run = judgement, history.settings
    scaling = _scaling(history, remedies)
    if status == "converged":  # a network whose units are saturated comes to rest on a poor fit
        in_doubt = is_network(history) and not _is_all_right(history)
        return [scaling] * (history.steps > _SLOW or in_doubt)
    if status == "not_a_minimum":
        if best := suggestion(history, judgement, tried):
            return [_try(history, best)]
        on_a_hill = geometry.has_minimum and has_lower_ground(history, geometry)
        return ["Try another start."] * on_a_hill + [scaling] * (not _is_all_right(history))
    if not run.alpha > 0:  # a loop of the user's own, whose rule we do not know
        return [scaling]

    best, bound = suggestion(history, judgement, tried), alpha_bound(history)
    too_large = bound is not None and run.alpha >= bound and geometry.has_minimum
    said = [f"α must stay under {show(bound or 0)} here."] * too_large
    if _has_gone_too_far(history, judgement):
        return [*said, scaling]
    if history.recorded and status != "stopped_early" and best and best.alpha < run.alpha:
        said.insert(0, "Your α is too large.")
    if status == "bouncing":
        said.append(_why_it_bounces(history, judgement, remedies))
    elif status == "stopped_early":
        said.append(_why_it_stopped(history, geometry, remedies, scaling) * geometry.has_minimum)
    arrives = best is not None and best.status == "converged"
    if not (history.recorded or run.rule.moves_along) and climbs(history):
        return ["Every step of this rule goes uphill. If that is not meant, check its sign."]
    if status == "out_of_steps" and geometry.has_minimum and not too_large:
        said.append(_why_it_is_slow(history, judgement, {} if arrives or scaling else remedies))
    if best:
        said.append(_try(history, best))
    elif run.problem.costly and not tried:
        higher = status == "out_of_steps" and history.losses[-1] > history.losses[0]
        said += ["That is higher than at the start."] * bool(higher and not geometry.has_minimum)
        if higher or status in ("diverged", "bouncing"):
            said.append(remedies.get("smaller alpha", ""))
    elif _nothing_helps(history, judgement, tried):
        said.append("Smaller values of α were tried, and none leads to a minimum.")
    return [*said, "" if arrives and best and best.steps <= _SLOW else scaling]


def _is_all_right(history: History) -> bool:
    model = history.settings.problem.model
    return bool(model and model.separates(history.thetas[:, -1]))


def _why_it_is_slow(history: History, judgement: Judgement, remedies: Remedies) -> str:
    minimum = judgement.geometry.lowest
    if _hops_over_a_corner(history, judgement.geometry):
        return f"{_CORNER} {remedies.get('decay', '')}".strip()
    if stalled(history) and not at_hand(history, minimum):
        if history.alphas[-1] < _DECAYED * history.alphas[0]:
            return "α has decayed to almost nothing, so θ has stopped."
        return "θ has all but stopped moving, though J still has a slope there."
    was_lower = history.losses[: history.steps // 2 + 1].min() < history.losses[-1]
    if was_lower or "more steps" not in remedies:
        return ""
    if no_headway(history, minimum) or (history.steps and steps_left(history, minimum) > MAX_STEPS):
        return ""
    return "That is close. " * at_hand(history, minimum) + remedies["more steps"]


def _hops_over_a_corner(history: History, geometry: LocalGeometry) -> bool:
    """With more parameters, a run that is not there yet may be zig-zagging down a crease."""
    run, there = history.settings, len(geometry.lowest) == 1 or at_hand(history, geometry.lowest)
    if run.schedule or run.rule.adaptive or run.rule.chooses_alpha:  # its hops may shrink
        return False
    return geometry.corner and there and overshoots(history, (history.steps + 3) // 4)


def _try(history: History, best: Outcome) -> str:
    kind = "a first " if best.scheduled else "a constant " if history.settings.schedule else ""
    steps, result = count(best.steps, "step"), height(history, best.loss)
    if best.status == "converged":
        goal = result if is_network(history) else place(history, best.end)
        result = f"it converges to {goal} in {steps}"
    elif best.status == "bouncing":
        result = f"it bounces, but lower, and ends with swings up to {result}"
    else:
        result = f"in {steps} it gets down to {result}"
    return f"Try {kind}α = {show_exactly(best.alpha)}: {result}."


def _nothing_helps(history: History, judgement: Judgement, tried: Sequence[Outcome]) -> bool:
    smaller = [each for each in tried if each.alpha < history.settings.alpha]
    endless = judgement.geometry.finding in (Finding.FALLING, Finding.EDGE, Finding.POLE)
    lost = judgement.status in ("diverged", "undefined")
    return lost and endless and len(smaller) > 1 and not any(e.leads_somewhere for e in smaller)


def _why_it_bounces(history: History, judgement: Judgement, remedies: Remedies) -> str:
    run, decay = history.settings, "" if history.settings.schedule else remedies.get("decay", "")
    if run.batch_size:
        return f"Each batch pulls its own way. {decay}".strip()
    if judgement.geometry.corner:
        return f"{_CORNER} {decay}".strip()
    if run.rule.adaptive:
        return f"{run.rule.name} rescales its steps, so they do not shrink with the slope."
    return ""


def _why_it_stopped(
    history: History, geometry: LocalGeometry, remedies: Remedies, scaling: str
) -> str:
    run = history.settings
    if history.recorded:
        hopeless = scaling or no_headway(history, geometry.lowest)
        return "Let it run longer." * bool(history.losses[-1] < history.losses[0] and not hopeless)
    if run.stop in ("gradient", None):
        return remedies.get("smaller tol", "")
    swung = run.rule.transient_steps() and history.steps and overshoots(history)
    return (
        "A swing slows down as it turns. " * bool(swung) + remedies.get("gradient rule", "")
    ).strip()


def _scaling(history: History, remedies: Remedies) -> str:
    model = history.settings.problem.model
    features, large_target = model.bad_units() if model else ("", False)
    if features or large_target:
        said = ["A network learns best from numbers of about unit size."]
        said += [f"These features are far {features}: {remedies['standardize']}"] * bool(features)
        said += ["The target is far larger: change its units."] * large_target
        return " ".join(said)
    if not (model and (condition := model.bad_scaling())):
        return ""
    cure = remedies["standardize"]
    return f"The features are badly scaled (condition number {show(condition, 3)}): {cure}"
