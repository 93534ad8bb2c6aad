"""Try other values of α before any is recommended. Many runs cost little more than one."""

import math
from collections.abc import Iterable
from dataclasses import replace
from time import process_time
from typing import NamedTuple

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.history import History
from gdviz.core.descent.recording import record
from gdviz.core.descent.settings import RunSettings
from gdviz.core.descent.stopping import Ending
from gdviz.core.diagnosis.curvature import scales_of
from gdviz.core.diagnosis.motion import LATE
from gdviz.core.diagnosis.probes import Finding
from gdviz.core.diagnosis.verdict import DEAR, Judgement, Status, judge
from gdviz.core.notation import tidy
from gdviz.core.progress import progress_bar

_DECADES = 2.5  # to each side of the rule's own guess. Curvature misleads it by less.
_NUMBERS = 20_000_000  # that trials side by side may hold
_SLOW_WAVE = 3  # trials at a time, where each costs its own time
_SLOW_SECONDS = 3  # of work, for all of those. Advice is not worth a longer wait.
_WILD = 10  # times the fall that it set out to make
_GAIN = 0.5  # of the loss still to lose: what another α must save to be worth trying
_LOWER = 0.8  # of J: the same where no minimum is known
_SAME = 1e-6  # valleys whose bottoms differ by less are taken for one
_RANKS = {"converged": 0, "stopped_early": 1, "not_a_minimum": 1, "out_of_steps": 2, "bouncing": 3}


class Outcome(NamedTuple):
    """What is kept of a run, to recommend its α."""

    alpha: float
    scheduled: bool
    status: Status
    steps: int
    end: Array
    loss: float  # at its end or, if it bounces, the highest near its end
    finding: Finding
    floor: float  # the lowest loss that was found from its end
    wild: bool  # whether J rose far above its start on the way
    by_loss: bool = False  # whether runs compare by their last J alone, with no minimum to aim at

    @property
    def unsettled(self) -> bool:
        """Whether this constant α is too large to come to rest."""
        return self.status in ("bouncing", "diverged") and not self.scheduled

    @property
    def leads_somewhere(self) -> bool:
        """Whether it heads for a minimum, or at least a floor, rather than sits on a saddle."""
        if self.status not in _RANKS:
            return False
        return self.finding is Finding.FLAT or (
            self.finding is Finding.MINIMUM and self.status != "not_a_minimum"
        )


def outcome_of(history: History, judgement: Judgement) -> Outcome:
    run, (status, geometry) = history.settings, judgement
    end, loss = history.thetas[:, -1].copy(), float(history.losses[-1])
    if status == "bouncing":  # its last point may be a lucky one
        loss = float(history.losses[-1 - history.steps // LATE :].max())
    scheduled, first = run.schedule is not None, history.losses[0]
    wild = bool(history.losses.max() - first > _WILD * abs(first - geometry.lowest_loss))
    return Outcome(
        run.alpha,
        scheduled,
        status,
        history.steps,
        end,
        loss,
        geometry.finding,
        geometry.lowest_loss,
        wild,
        run.problem.rugged or bool(geometry.why),
    )


def best_of(tried: Iterable[Outcome], own: Outcome, first_loss: float) -> Outcome | None:
    """The run that does best, if it does clearly better than `own`."""

    def is_better(other: Outcome) -> bool:
        if other.by_loss:
            to_beat = min(first_loss, own.loss if own.status in _RANKS else math.inf)
            return other.status in _RANKS and not other.wild and other.loss < _LOWER * to_beat
        if other.status == "converged":
            return other.loss <= first_loss  # not by a leap into some higher valley
        if other.finding is Finding.FLAT and own.leads_somewhere and own.status != "bouncing":
            return False  # further along an endless tail is no better
        to_lose = min(first_loss, own.loss if own.status in _RANKS else math.inf) - other.floor
        return (
            other.leads_somewhere
            and not other.wild
            and to_lose > 0
            and other.loss - other.floor < _GAIN * to_lose
        )

    def merit(other: Outcome) -> tuple[float, ...]:
        if other.by_loss or other.status != "converged":
            return 1, other.status == "bouncing", other.loss
        # Where a smaller α does not settle, this one hit the minimum by luck.
        lucky = other.wild or other.alpha > min(unsettled, default=math.inf)
        elsewhere = not math.isclose(other.floor, own.floor, rel_tol=_SAME, abs_tol=_SAME)
        return 2 * lucky, elsewhere, other.steps, other.loss

    others = [each for each in tried if each.alpha != own.alpha or own.scheduled]
    others.sort(key=lambda each: each.alpha)
    unsettled = [each.alpha for each in (*others, own) if each.unsettled]
    return min(filter(is_better, others), key=merit, default=None)


def improves(other: Outcome, own: Outcome) -> bool:
    """Whether `other` ends at least as well, and not merely lower."""
    return _RANKS[other.status] <= _RANKS.get(own.status, math.inf)


@np.errstate(all="ignore")
def try_alphas(history: History, judgement: Judgement) -> list[Outcome]:
    """Run round values of α from the same start, until one converges."""
    run = replace(history.settings, schedule=None, chosen=False)
    some = history.thetas[:, [0, history.steps // 2]]
    if not np.allclose(run.problem.loss(some), history.losses[[0, history.steps // 2]], atol=0):
        return []  # the function reads a variable that has changed since
    alphas = _ladder(run.rule.default_alpha(*scales_of(run, judgement.geometry)), run.alpha)
    wave = max(1, _NUMBERS // run.numbers) if run.vectorized else _SLOW_WAVE
    quick = run.vectorized and not run.rule.chooses_alpha  # such a step may take hundreds of J
    deadline = process_time() + (math.inf if quick else _SLOW_SECONDS)
    own, tried = outcome_of(history, judgement), list[Outcome]()
    with progress_bar("Trying other values of α") as report:
        for first in range(0, len(alphas), wave):
            runs, waiting = [replace(run, alpha=a) for a in alphas[first : first + wave]], []
            for ended, share in record(runs):
                report((first + share * len(runs)) / len(alphas))
                waiting += [each for each in ended.values() if not each.error]
                late = process_time() > deadline
                if share == 1 or late or any(each.ending is Ending.STOP_RULE for each in waiting):
                    tried += _outcomes(waiting)
                    waiting = []
                    best = best_of(tried, own, history.losses[0])
                    lucky = best and own.unsettled and best.alpha > own.alpha
                    if late or (best and best.status == "converged" and not lucky):
                        return _confirmed(tried, run, history, judgement)
    return _confirmed(tried, run, history, judgement)


def _ladder(guess: float, own: float) -> list[float]:
    """…, 0.1, 0.2, 0.5, 1, … around the guess and around the run's own α, the likeliest first."""
    alphas = set()
    for centre, decades in ((guess, _DECADES), (own, 1)):
        power = math.log10(centre)
        for whole in range(math.floor(power - decades), math.ceil(power + decades) + 1):
            leads = [n for n in (1, 2, 5) if abs(whole + math.log10(n) - power) <= decades + 1e-9]
            alphas |= {tidy(float(f"{lead}e{whole}")) for lead in leads}
    usable = (alpha for alpha in alphas if 0 < alpha < math.inf)
    return sorted(usable, key=lambda alpha: (abs(math.log(alpha) - math.log(guess)), alpha))


def _outcomes(histories: list[History]) -> list[Outcome]:
    dear = histories and len(histories[0].thetas) > DEAR
    if dear and not histories[0].settings.problem.rugged:  # only the best unfinished run can win
        lowest = min(histories, key=lambda each: each.losses[-1])
        histories = [
            each for each in histories if each is lowest or each.ending is Ending.STOP_RULE
        ]
    return list(map(outcome_of, histories, judge(histories))) if histories else []


def _confirmed(
    tried: list[Outcome], run: RunSettings, history: History, judgement: Judgement
) -> list[Outcome]:
    """Repeat the winner alone, as the user will: beside others it may have rounded differently."""
    own, alone = outcome_of(history, judgement), set[float]()
    while run.vectorized and (best := best_of(tried, own, history.losses[0])):
        if best.alpha in alone:
            break
        alone.add(best.alpha)
        again = [h for ended, _ in record([replace(run, alpha=best.alpha)]) for h in ended.values()]
        tried = [each for each in tried if each is not best] + _outcomes(again)
    return tried
