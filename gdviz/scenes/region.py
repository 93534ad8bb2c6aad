"""Choose the part of the landscape to show."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdviz.core.arrays import Array, floats
from gdviz.core.descent.trace import Trace
from gdviz.core.diagnosis.probes import Finding
from gdviz.core.problems.problem import Problem
from gdviz.scenes.axes import Span, spanning

_ASPECT = 1.2  # of a contour map whose axes have one scale
_LOPSIDED = 12  # a region this many times as long as wide gives each axis a scale of its own
_ALIKE = 4  # times the other's curvature, so that its contours are at most twice as narrow
_THROWN = 1e3  # times the way to the minimum: beside such a swing, the valley would be a dot
DEPTHS = 2  # times the path's own fall: how far below it a curve is followed
WALLS = 3  # times the path's own fall: how much of a curve's walls is shown


def given_region(limits: Any, size: int) -> list[Span]:
    """A teacher's `limits`, checked."""
    spans = np.atleast_2d(floats(limits, "limits"))
    if spans.shape != (size, 2) or not (spans[:, 0] < spans[:, 1]).all():
        example = "(-1, 6)" if size == 1 else f"[{', '.join(['(-1, 6)'] * min(size, 3))}]"
        raise ValueError(
            f"limits needs a (low, high) pair for each of the {size} parameters, such as "
            f"{example}, but it is {limits!r:.60}."
        )
    return [(low, high) for low, high in spans.tolist()]


def visible_iterates(trace: Trace) -> Array:
    """The points worth seeing: all of them, or only the first swings of a run that left."""
    thetas, start = trace.history.thetas, trace.history.thetas[:, :1]
    lost = trace.status == "diverged" or trace.geometry.finding is Finding.POLE
    lost |= abs(thetas - start).max() > _THROWN * abs(start[:, 0] - trace.geometry.minimum).max()
    if not lost and (trace.status != "undefined" or trace.geometry.has_minimum):
        return thetas
    radius = 3 * max(1, abs(start).max())
    if trace.geometry.has_minimum:
        radius = 4 * abs(start[:, 0] - trace.geometry.minimum).max()
    beyond = abs(thetas - start).max(axis=0) > radius
    return thetas[:, : beyond.argmax()] if beyond.any() else thetas


def fitting_region(traces: Sequence[Trace], sliding: bool) -> list[Span]:
    """Around the starts, the paths and the minima. With `sliding`, around other α's paths too."""
    problem = traces[0].problem
    needed = np.hstack([_needed(trace, sliding) for trace in traces])
    cloud = np.hstack([needed, *(_surroundings(trace) for trace in traces)])
    spans = np.array([spanning(row, 0.3 if sliding else 0.16) for row in cloud])
    if len(spans) == 1 and not problem.quadratic:
        spans[0] = _own_valley(problem, needed[0], spans[0])
    if len(spans) == 2 and (problem.model is None or _in_like_units(problem)):
        moved = np.ptp(cloud, axis=1) > 1e-9 * abs(cloud).max()
        widths = np.ptp(spans, axis=1) * (moved if moved.any() else 1)
        height = max(widths[0] / _ASPECT, widths[1])
        square = spans.mean(axis=1)[:, None] + np.outer([_ASPECT, 1], [-height / 2, height / 2])
        spans = spans if moved.all() and _needs_two_scales(problem, spans, square) else square
    return [(low, high) for low, high in spans.tolist()]


def _in_like_units(problem: Problem) -> bool:
    """Whether a model's two parameters matter about equally, as they do after standardizing."""
    curvatures = problem.hessians(np.zeros((2, 1)))[0].diagonal()
    return bool(curvatures.max() < _ALIKE * curvatures.min())


def _needs_two_scales(problem: Problem, spans: Array, square: Array) -> bool:
    """Whether one scale for both axes would hide a real move, or show little but steep walls."""
    narrow, wide = np.sort(np.ptp(spans, axis=1))
    grids = (
        np.array(np.meshgrid(*np.linspace(each[:, 0], each[:, 1], 3).T)) for each in (spans, square)
    )
    tight, loose = (np.ptp(problem.loss_over(grid)) for grid in grids)
    return bool(wide > _LOPSIDED * narrow and (narrow > 1 or loose > _LOPSIDED**2 * tight))


def _needed(trace: Trace, sliding: bool) -> Array:
    """The path, and the place that it is heading for if that is near enough to show with it."""
    start, geometry = trace.history.thetas[:, :1], trace.geometry
    wanders = sliding and trace.status == "diverged" and geometry.has_minimum
    path, goal = start if wanders else visible_iterates(trace), geometry.lowest[:, None]
    near = abs(goal - start).max() <= 3 * max(1, abs(start).max())
    ends_there = geometry.finding in (Finding.EDGE, Finding.POLE) and near
    return np.hstack([path, goal]) if geometry.has_minimum or ends_there else path


def _surroundings(trace: Trace) -> Array:
    """The far side of the valley or, if there is none, some ground to each side of the start."""
    start, best = trace.history.thetas[:, 0], trace.geometry.minimum
    if not trace.geometry.has_minimum:
        return start[:, None] + np.array([-0.5, 0.5]) * max(1, abs(start).max())
    ends = [start, *(_around_a_bowl(trace) if trace.problem.quadratic else [])]
    return np.column_stack([*ends, *(2 * best - end for end in ends)])


def _own_valley(problem: Problem, needed: Array, span: Array) -> Span:
    """`span` up to where the curve leaves the panel or the domain, so that no pole is crossed."""
    heights = problem.loss_over(needed[None, :: 1 + len(needed) // 50])
    heights = np.append(heights, problem.loss_over(needed[None, -1:]))
    if not np.isfinite(heights).all() or not np.ptp(heights):
        return span[0], span[1]
    ends, (bottom, top) = [], heights.min() + np.array([-DEPTHS, WALLS]) * np.ptp(heights)
    for inner, outer in zip((needed.min(), needed.max()), span, strict=True):
        places = np.linspace(inner, outer, 60)
        losses = problem.loss_over(places[None])
        gone = np.append(~((bottom < losses) & (losses < top)), True).argmax()
        if gone < len(places) and np.isnan(losses[gone]):  # some room shows that the curve ends
            ends.append(places[gone] + np.sign(outer - inner) * 0.08 * np.ptp(needed))
        else:
            ends.append(places[gone if gone < len(places) and losses[gone] > top else gone - 1])
    return ends[0], ends[1]


def _around_a_bowl(trace: Trace) -> list[Array]:
    """The end of the widest swing that does not grow, and some room along the valley."""
    start, slope = trace.history.thetas[:, 0], trace.problem.gradient(trace.history.settings.start)
    hessian = trace.problem.hessians(start[:, None])[0]
    if not (curvature := np.linalg.eigvalsh(hessian)[-1]):
        return []
    excess = max(0, trace.losses[0] - trace.geometry.lowest_loss)
    half_widths = np.sqrt(2 * excess * abs(np.linalg.pinv(hessian).diagonal()))  # of its contour
    return [start - 2 / curvature * slope, trace.geometry.minimum + 0.06 * half_widths]
