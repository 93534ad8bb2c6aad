"""How sharply J bends on the way down, which sets the range of α that is worth trying."""

from typing import NamedTuple

import numpy as np

from gdviz.core.arrays import Array, scattered
from gdviz.core.descent.settings import RunSettings
from gdviz.core.diagnosis.search import LocalGeometry, search
from gdviz.core.problems.problem import Problem

_KRYLOV = 10  # directions, which find the largest of any number of curvatures to a few per cent
_STATIONS = np.array([0, 0.25, 0.5, 0.75, 0.97])  # shares of the way. Its end may be a corner.
_STRAIGHT = 1e-3  # a slope that changes by less than this share on the way sets no limit on α
_THERE = 1e-6  # of the start's size: with a shorter way, the start is the minimum
_NOISY_BATCH = 4  # rows. A batch of this size meets about twice the curvature of all the data.
_WIDTH = 1e-3  # of the way: wide enough to be clear of rounding


class Scales(NamedTuple):
    curvature: float  # the largest on the way from the start to the minimum
    distance: float  # the length of that way


def largest_curvatures(problem: Problem, points: Array, nudge: float) -> Array:
    """The largest |λ| at each point, by Lanczos's method on differences of the gradient."""
    if problem.quadratic:
        largest = np.linalg.eigvalsh(problem.hessians(points[:, :1]))[0, -1]
        return np.full(points.shape[1], largest)
    basis, images = np.empty((2, 0, *points.shape))
    way = scattered(len(points))[:, None] * np.ones_like(points)
    for _ in range(min(len(points), _KRYLOV)):
        for _ in range(2):  # once leaves too much rounding behind
            way = way - np.einsum("bip,bp->ip", basis, (basis * way).sum(axis=1))
        way = np.nan_to_num(way / np.linalg.norm(way, axis=0))
        sides = problem.gradient(np.hstack([points + nudge * way, points - nudge * way]))
        basis, way = np.vstack([basis, [way]]), np.subtract(*np.hsplit(sides, 2)) / (2 * nudge)
        images = np.vstack([images, [way]])
    small = np.einsum("aip,bip->pab", basis, images)
    known = np.isfinite(small).all(axis=(1, 2))
    small = np.where(known[:, None, None], small + small.transpose(0, 2, 1), 0) / 2
    return np.where(known, abs(np.linalg.eigvalsh(small)).max(axis=1), np.nan)


@np.errstate(all="ignore")
def scales_of(run: RunSettings, known: LocalGeometry | None = None) -> Scales:
    """`known` is a search that was made already."""
    problem, start = run.problem, run.start[:, None]
    if problem.rugged:
        return _scales_of_a_network(run)
    way = (known or search(problem, start)[0]).minimum[:, None] - start
    distance = float(np.linalg.norm(way))
    if not distance > _THERE * abs(start).max():
        way, distance = np.zeros_like(way), max(1, abs(start).max())
    curvature = problem.curvature_bound() or _measured(problem, start, way, distance)
    if run.batch_size and problem.model:
        curvature = problem.model.batch_curvature(run.batch_size) or curvature
    return Scales(float(curvature), distance)


def _measured(problem: Problem, start: Array, way: Array, distance: float) -> float:
    near, far = (
        largest_curvatures(problem, start + way * _STATIONS, share * _WIDTH * distance)
        for share in (0.25, 1)
    )
    curvature = near[near < 2 * far].max(initial=0)  # the closer the look, the sharper a corner
    slope = np.linalg.norm(problem.gradient(start))
    if curvature * distance <= _STRAIGHT * slope or not way.any():
        curvature = max(curvature, 8 * slope / distance) or 1  # cross it in about ten steps
    return curvature


def _scales_of_a_network(run: RunSettings) -> Scales:
    """With no minimum to aim at, go by the start. Each weight has about 1 to travel."""
    problem, start = run.problem, run.start[:, None]
    # To make up a large error the weights must grow, and the curvature grows with them.
    error = float(np.sqrt(2 * problem.loss(run.start)))
    curvature = np.fmax(largest_curvatures(problem, start, _WIDTH)[0], error)
    noise = 1 + _NOISY_BATCH / run.batch_size if run.batch_size else 1
    return Scales(float(max(curvature, 1) * noise), 1.0)
