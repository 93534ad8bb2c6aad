"""Axes with round ticks."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdviz.core.notation import round_down, show, tidy

Span = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    label: str
    span: Span
    ticks: tuple[tuple[float, str], ...]
    scale: Literal["linear", "log", "count"] = "linear"  # count is log(1 + x), which shows 0


def multiples(span: Span, most: int) -> list[float]:
    """The multiples of a round number that lie in `span`: as many as can be, up to `most` + 1."""
    low, high = span
    unit = round_down((high - low) / most)
    while (high - low) / unit > most * (1 + 1e-9):
        unit = round_down(unit * 2.5)
    first, last = math.ceil(low / unit - 1e-6), math.floor(high / unit + 1e-6)
    return [tidy(k * unit, 15) for k in range(first, last + 1)]


def linear(label: str, span: Span, most: int = 7) -> Axis:
    values = multiples(span, most)
    digits = next((d for d in range(4, 16) if len({show(v, d) for v in values}) == len(values)), 16)
    return Axis(label, span, tuple((value, show(value, digits)) for value in values))


def logarithmic(label: str, span: Span) -> Axis:
    first, last = math.ceil(math.log10(span[0]) - 1e-9), math.floor(math.log10(span[1]) + 1e-9)
    powers = range(last, first - 1, -1 - (last - first) // 6)
    leads = (1,) if last - first >= 2 else (1, 2, 5)
    values = sorted({tidy(lead * 10.0**power) for power in (*powers, first - 1) for lead in leads})
    inside = [value for value in values if span[0] <= value <= span[1]]
    return Axis(label, span, tuple((value, show(value)) for value in inside), "log")


def counting(label: str, last: int) -> Axis:
    """Steps from 0. A long run gets a log scale, so that its first steps can still be seen."""
    if last <= 150:
        return linear(label, (0, max(last, 1)), min(7, max(last, 1)))
    values = [0, *(10**power for power in range(int(math.log10(last)) + 1))]
    return Axis(f"{label} (log scale)", (0, last), tuple((v, show(v)) for v in values), "count")


def spanning(values: np.ndarray, margin: float = 0.06) -> Span:
    """A span around the finite values, never of zero width."""
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    size = max(abs(low), abs(high))
    room = margin * (high - low) if high - low > 1e-12 * size + 1e-290 else max(1, size / 2)
    return low - room, high + room
