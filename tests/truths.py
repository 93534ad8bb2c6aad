"""Losses whose minima are known in closed form, and a check of all that a verdict claims.

`python tests/truths.py [RUNS [SEED]]` checks that many runs of each, and prints what is false.
"""

import re
import sys
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

import gdviz as gd
from gdviz.core.progress import no_bars

PI = np.pi


class Truth(NamedTuple):
    formula: str
    starts: tuple  # the range of each coordinate
    off: Callable | None  # the distance from a point to the nearest minimum, if there is any
    always: bool = True  # whether downhill leads to a minimum from everywhere
    curvature: float | None = None  # if it is a bowl
    alpha: float = 0.1  # a middling one


def at(*minima):
    return lambda p: min(np.linalg.norm(p - np.array(each)) for each in minima)


def every(first, period):
    return lambda p: abs((p[0] - first + period / 2) % period - period / 2)


def roots(*coefficients):
    """The minima of the polynomial with these coefficients, the highest power first."""
    poly = np.poly1d(coefficients)
    flat = [r.real for r in poly.deriv().roots if abs(r.imag) < 1e-9]
    return at(*(r for r in flat if poly.deriv(2)(r) > 0))


def zeros(slope, low, high):
    """The places in a range where this slope turns from negative to positive."""
    x = np.linspace(low, high, 2_000_001)
    turns = np.flatnonzero((slope(x[:-1]) < 0) & (slope(x[1:]) >= 0))
    return at(*(brentq(slope, x[i], x[i + 1]) for i in turns))


def outside(low, high):
    return lambda p: max(low - p[0], p[0] - high, 0)


HIMMELBLAU = at((3, 2), (-2.805118, 3.131312), (-3.779310, -3.283186), (3.584428, -1.848126))
FIRST = [
    # bowls, at every scale
    Truth("(x-2.5)^2-1", (-5, 5), at(2.5), curvature=2),
    Truth("x^2+10y^2", (-4, 4), at((0, 0)), curvature=20, alpha=0.02),
    Truth("x^2+xy+y^2+z^2", (-4, 4), at((0, 0, 0)), curvature=3),
    Truth("x^2-2x+1", (-4, 4), at(1), curvature=2),
    Truth("(x-1e10)^2", (-5, 5), at(1e10), curvature=2),
    Truth("1e-9(x-3)^2", (-5, 5), at(3), curvature=2e-9, alpha=1e8),
    Truth("1e12(x-1e-6)^2", (-1e-5, 1e-5), at(1e-6), curvature=2e12, alpha=1e-13),
    Truth("1e6+(x-3)^2", (-9, -1), at(3), curvature=2),
    Truth("x^2+1e-8y^2", (-4, 4), at((0, 0)), curvature=2),
    # flat bottoms
    Truth("x^4", (-2, 2), at(0)),
    Truth("(x-20)^4", (0, 10), at(20), alpha=1e-4),
    Truth("x^6+1", (0.7, 1.5), at(0), alpha=0.02),
    Truth("x^4+y^4", (-2, 2), at((0, 0)), alpha=0.03),
    Truth("x^4+x^2", (-3, 3), at(0), alpha=0.01),
    Truth("(x-y)^2+(x+y)^4", (-1, 1), at((0, 0)), alpha=0.02),
    # corners
    Truth("|x-1|", (-4, 4), at(1)),
    Truth("|x|+2|y|", (-4, 4), at((0, 0))),
    Truth("max(x, -3x)", (-4, 4), at(0)),
    Truth("|x-y|+0.1(x+y)^2", (-4, 4), at((0, 0))),
    Truth("sqrt(|x|)", (-4, 4), at(0)),
    # many valleys
    Truth("sin(x)", (-6, 6), every(-PI / 2, 2 * PI)),
    Truth("x^4-4x^2+x", (-2.5, 2.5), roots(1, 0, -4, 1, 0), alpha=0.02),
    Truth("x^2+10sin(x)", (-20, 20), zeros(lambda x: 2 * x + 10 * np.cos(x), -6, 6), alpha=0.03),
    Truth(
        "x^2-10cos(2pi x)",
        (-5, 5),
        zeros(lambda x: x + 10 * PI * np.sin(2 * PI * x), -33, 33),
        alpha=1e-3,
    ),
    Truth("(x^2+y-11)^2+(x+y^2-7)^2", (-4, 4), HIMMELBLAU, alpha=0.005),
    Truth("(1-x)^2+100(y-x^2)^2", (-1.5, 1.5), at((1, 1)), alpha=5e-4),
    Truth("cosh(x-1)", (-3, 3), at(1)),
    Truth("sqrt(1+x^2)", (-5, 5), at(0), alpha=1),
    Truth("-e^(-x^2)", (-5, 5), at(0)),
    # saddles, hilltops and shelves
    Truth("x^2-y^2+y^4", (-1, 1), at((0, 0.5**0.5), (0, -(0.5**0.5)))),
    Truth("(x-500)^2+cos(y)", (-1, 1), lambda p: np.hypot(p[0] - 500, every(PI, 2 * PI)(p[1:]))),
    Truth("x^3+x^4", (-1, 1), at(-0.75)),
    Truth("x^3-3x", (-2, 3), at(1), False, alpha=0.05),
    Truth("x^2-y^2", (-2, 2), None),
    Truth("x^3-3x*y^2", (-1, 1), None, alpha=0.02),
    Truth("(x-1)^3", (0, 3), None, alpha=0.02),
    # poles, and domains with an edge
    Truth("x+1/x", (0.2, 5), at(1), False),
    Truth("1/x", (-3, 3), None),
    Truth("ln(|x-1|)", (-3, 3), None),
    Truth("x-ln(x)", (0.1, 6), at(1)),
    Truth("x ln(x)", (0.1, 3), at(np.exp(-1))),
    Truth("ln(x)", (0.5, 5), None),
    Truth("sqrt(x)", (0.5, 5), at(0), False, alpha=0.01),
    Truth("-ln(1-x^2-y^2)", (-0.6, 0.6), at((0, 0))),
    # no minimum
    Truth("3x", (-3, 3), None),
    Truth("-x^2", (-3, 3), None),
    Truth("e^(-x)", (-2, 3), None, alpha=1),
    Truth("e^(-x^2)", (-2, 2), None, alpha=1),
    Truth("ln(1+exp(-x))", (-3, 3), None, alpha=5),
    Truth("tanh(x)", (-3, 3), None, alpha=1),
    Truth("1/(1+x^2)", (-3, 3), None, alpha=1),
    Truth("x^2+e^(-y)", (-2, 2), None),
    Truth("(x-y)^2+e^(-x-y)", (-1, 1), None),
    Truth("ln(1+exp(-x-y))+ln(1+exp(x-2y))+ln(1+exp(-2x))", (-1, 1), None, alpha=2),
    # floors of minima
    Truth("(x+y-1)^2", (-4, 4), lambda p: abs(p[0] + p[1] - 1) / 2**0.5, curvature=4),
    Truth("(x^2+y^2-1)^2", (-1.5, 1.5), lambda p: abs(np.hypot(*p) - 1), alpha=0.02),
    Truth("(xy-1)^2", (0.2, 2), lambda p: abs(p[0] * p[1] - 1) / np.hypot(*p), alpha=0.05),
    Truth("relu(x)", (-2, 4), outside(-np.inf, 0)),
    Truth("relu(|x|-1)^2", (-4, 4), outside(-1, 1)),
]
CAMEL = [(0.0898420, -0.7126564), (1.7036067, -0.7960836), (1.6071048, 0.5686515)]
TANG = (-2.903534, 2.746803)
SECOND = [
    Truth("(x+2y-7)^2+(2x+y-5)^2", (-9, 9), at((1, 3)), curvature=18, alpha=0.03),
    Truth("0.26(x^2+y^2)-0.48xy", (-9, 9), at((0, 0)), curvature=1, alpha=0.5),
    Truth("1e-20(x+7e8)^2", (-5, 5), at(-7e8), curvature=2e-20, alpha=1e19),
    Truth("(x/1000-1)^2+(100y-1)^2", (-1, 1), at((1000, 0.01)), curvature=2e4, alpha=2e-5),
    Truth("1-cos(1e4 x)", (-3e-4, 3e-4), every(0, 2e-4 * PI), alpha=3e-9),
    Truth("(x-3)^8", (1.5, 4.5), at(3), alpha=0.005),
    Truth("x^4-4x^3+6x^2-4x+1", (-1, 0.3), at(1), alpha=0.02),
    Truth("(x^2+y^2)^2", (-2, 2), at((0, 0)), alpha=0.02),
    Truth("(x-2)^4+(x-2y)^2", (-1, 4), at((2, 1)), alpha=0.01),
    Truth("|x|^1.5", (-3, 3), at(0)),
    Truth("|x-2|+|x+1|", (-6, 6), outside(-1, 2)),
    Truth("max(|x|,|y|)", (-3, 3), at((0, 0))),
    Truth("(x-1)^2+3|x|+(y-3)^2+|y|", (-3, 3), at((0, 2.5))),
    Truth("|1-x|+10|y-x^2|", (-1, 2), at((1, 1)), alpha=0.003),
    Truth("5|x^2+y^2-1|+x", (-2, 2), at((-1, 0)), alpha=0.003),
    Truth("|sin(x)|", (-6, 6), every(0, PI)),
    Truth("x^6-5x^4+4x^2+0.3x", (-2.2, 2.2), roots(1, 0, -5, 0, 4, 0.3, 0), alpha=0.005),
    Truth("x+2sin(3x)", (-6, 6), every(-np.arccos(-1 / 6) / 3, 2 * PI / 3), alpha=0.03),
    Truth(
        "sin(x)+cos(y)",
        (-5, 5),
        lambda p: np.hypot(every(-PI / 2, 2 * PI)(p), every(PI, 2 * PI)(p[1:])),
    ),
    Truth("4x^2-2.1x^4+x^6/3+xy-4y^2+4y^4", (-1.5, 1.5), at(*CAMEL, *-np.array(CAMEL)), alpha=0.02),
    Truth(
        "x^4-16x^2+5x+y^4-16y^2+5y", (-4, 4), at(*[(a, b) for a in TANG for b in TANG]), alpha=0.004
    ),
    Truth(
        "(1.5-x+xy)^2+(2.25-x+x*y^2)^2+(2.625-x+x*y^3)^2", (-2, 2), at((3, 0.5)), False, alpha=0.004
    ),
    Truth("e^x-2x", (-5, 4), at(np.log(2))),
    Truth("x e^x", (-6, 1), at(-1), alpha=0.5),
    Truth("ln(1+(x-4)^2)", (-9, 9), at(4), alpha=0.4),
    Truth("x/(1+x^2)", (-5, 5), at(-1), False, alpha=1),
    Truth("x^3-3xy+y^3", (0, 2), at((1, 1)), False, alpha=0.05),
    Truth("(y-x^2)(y-2x^2)", (-1, 1), None, alpha=0.05),
    Truth("x^2+y^3", (-1, 1), None),
    Truth("x^2+y^2-z^4", (-0.5, 0.5), None),
    Truth("x^2+1/x^2", (-3, 3), at(1, -1), alpha=0.05),
    Truth("x^(-12)-2x^(-6)", (0.9, 2.5), at(1, -1), alpha=0.005),
    Truth("tan(x)", (-1, 1), None),
    Truth("-1/(x^2+y^2)", (-2, 2), None),
    Truth("x-2sqrt(x)", (0.1, 9), at(1), alpha=0.5),
    Truth("x ln(x)+(1-x)ln(1-x)", (0.02, 0.98), at(0.5), alpha=0.05),
    Truth("-ln(x)-ln(y)+x+2y", (0.1, 3), at((1, 0.5))),
    Truth("arctan(x)", (-3, 3), None, alpha=1),
    Truth("5+sigmoid(x)", (-3, 3), None, alpha=5),
    Truth("(sigmoid(x)-1)^2+(sigmoid(x+y))^2", (-2, 2), None, alpha=2),
    Truth("x^2+(xy-1)^2", (0.2, 2), None),
    Truth("x+y^2", (-2, 2), None),
    Truth("x^2 y^2", (-2, 2), lambda p: abs(p).min(), alpha=0.05),
    Truth("(x-sin(y))^2", (-2, 2), lambda p: abs(p[0] - np.sin(p[1])) / 2**0.5),
    Truth(
        "relu(1-x-y)+relu(1+x-2y)",
        (-3, 3),
        lambda p: max(0, 1 - p[0] - p[1], 1 + p[0] - 2 * p[1]) / 5**0.5,
    ),
    Truth(
        "(xyz-1)^2",
        (0.5, 1.5),
        lambda p: abs(p.prod() - 1) / np.linalg.norm(p.prod() / p),
        alpha=0.05,
    ),
    Truth("sqrt(|y-x^2|)+0.1(x-1)^2", (-1.5, 1.5), at((1, 1)), alpha=0.002),
    Truth("sqrt(|y-x^2|)+0.1x", (-1.5, 1.5), None, alpha=0.002),
    Truth("sqrt(|x|)+sqrt(|y-1|)", (-2, 2), at((0, 1)), alpha=0.005),
    Truth("(x-1000)^2+1e-6(y-5)^2", (-2, 2), at((1000, 5)), curvature=2),
    Truth("relu(|x|-0.004)^2", (-0.3, 0.3), lambda p: max(0, abs(p[0]) - 0.004)),
    Truth("e^x-100x", (-2, 6), at(np.log(100)), alpha=0.01),
]
RULES = [None, None, None, gd.Momentum(), gd.Nesterov(0.5), gd.AdaGrad(), gd.RMSProp(), gd.Adam()]
RULES += [gd.LineSearch(), gd.Newton()]


def draw(truth, random):
    """The arguments of one descent: as a formula, or as a plain function."""
    function = gd.Function(truth.formula)
    size, loss = len(function.formula.names), function.formula.loss
    start = random.uniform(*truth.starts, size)
    if size > 1 and random.random() < 0.25:  # on an axis, which may lead to a saddle
        start[1] *= truth.starts[0] > 0
    plain = (lambda t: loss(np.float64(1) * t)) if size == 1 else (lambda t: loss(*t))
    alpha = float(f"{truth.alpha * 10 ** random.uniform(-3, 2):.2g}")
    return {
        "problem": function if random.random() < 0.6 else plain,
        "start": start[0] if size == 1 else start,
        "alpha": alpha if random.random() < 0.85 else None,
        "rule": RULES[random.integers(len(RULES))],
        "stop": ["gradient", "gradient", "loss", "step", None][random.integers(5)],
        "max_steps": [5, 100, 1000, 1000][random.integers(4)],
    }


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


@np.errstate(all="ignore")
def falsehoods(truth, call):
    """What is untrue in the verdict on this call."""
    trace, loss = gd.descend(**call), gd.Function(truth.formula).formula.loss
    start, end = np.atleast_1d(trace.thetas[0]), np.atleast_1d(trace.theta)
    status, summary, found = trace.status, trace.summary, trace.minimum
    cut = "cut short" in summary or status == "undefined" or "very first step" in summary
    flown = status == "diverged" and trace.loss > trace.losses[0]
    origin, off = start if cut or flown else end, truth.off or (lambda _: np.inf)
    # Rounding blurs a flat bottom on a raised floor, and central differences a corner.
    blur = 3e-3 * min(1, np.ptp(truth.starts)) + 1e-9 * np.linalg.norm(origin)

    if found is not None:
        found = np.atleast_1d(found)
        if not off(found) <= blur + 1e-9 * np.linalg.norm(found):
            yield "a minimum that is none"
        elif len(start) == 1:
            heights = loss(np.linspace(origin[0], found[0], 5001))
            if (heights - np.minimum.accumulate(heights)).max() > 1e-9 * abs(heights).max() + 1e-14:
                yield "a minimum beyond a ridge"
    elif truth.off and truth.always and re.search("keeps falling|ever faster|creeps", summary):
        yield "no minimum, where there is one"
    if (said := re.search(r"creeps towards J = (\S+),", summary)) and number(said[1]) < -1e6:
        yield "a floor, where there is a pole"
    way = np.linalg.norm(start - (end if found is None else found))
    if status == "converged" and not off(end) <= 0.0101 * way + 1e-6 * np.linalg.norm(end):
        yield "converged, away from any minimum"
    arrived = off(end) <= min(0.005 * way, 0.01) and not (
        truth.formula == "sqrt(x)" or "flat to" in summary
    )
    if status in ("not_a_minimum", "stopped_early") and arrived:
        yield "not converged, at a minimum"
    if said := re.search(r"still (\S+) away(, with (\S+)% of the way still)?", summary):
        left = np.linalg.norm(end - found)
        if abs(number(said[1]) - left) > 0.006 * left:
            yield "a wrong distance"
        if said[3] and abs(number(said[3]) - 100 * left / way) > 6 * left / way:
            yield "a wrong share"
    if status == "diverged" and not cut:
        longer = gd.descend(**call | {"alpha": trace.alpha, "stop": None, "max_steps": 20_000})
        if (
            np.linalg.norm(longer.theta - start) < np.linalg.norm(end - start)
            and longer.status != "diverged"
        ):
            yield "diverged, but it comes back"
    if said := re.search(r"must stay under (\S+) here", summary):
        rule = call["rule"] or gd.Momentum(0)
        if (
            not truth.curvature
            or not 0.999 < number(said[1]) / rule.alpha_limit(truth.curvature) < 1 + 1e-6
        ):
            yield "a wrong bound"
    if re.search(r"Error|nan|inf\b|e−[3-9]\d|e−\d\d\d", re.sub(r"α = \S+", "", summary)):
        yield "an unreadable sentence"
    yield from _false_advice(trace, call)


def _false_advice(trace, call):
    said = re.search(r"Try α = (\S+): (.*?)\.( |$)", trace.summary)
    if (said and number(said[1])) != trace.suggested_alpha:
        yield "a suggestion that the summary lacks"
    if not said:
        return
    tried = gd.descend(**call | {"alpha": trace.suggested_alpha})
    steps, height = re.search(r"in (\S+) step", said[2]), re.search(r"J = (\S+)", said[2])
    if ("converges" in said[2]) != (tried.status == "converged"):
        yield "advice with another status"
    if steps and number(steps[1]) != tried.steps:
        yield "advice with another length"
    level = tried.losses[-1 - tried.steps // 10 :].max() if "swings" in said[2] else tried.loss
    if height and abs(number(height[1]) - level) > 1e-3 * abs(level):
        yield "advice with another loss"


def check(truth, runs, seed=0):
    """Each false claim, with the call that made it."""
    random = np.random.default_rng([seed, *truth.formula.encode()])
    for _ in range(runs):
        call = draw(truth, random)
        yield from ((fault, call) for fault in falsehoods(truth, call))


if __name__ == "__main__":
    runs, seed = map(int, [*sys.argv[1:], *[100, 1][len(sys.argv) - 1 :]])
    faults = Counter()
    with no_bars():
        for truth in FIRST + SECOND:
            for fault, call in check(truth, runs, seed):
                faults[fault] += 1
                summary = gd.descend(**call).summary
                print(f"{truth.formula}: {fault}: {call}\n    {summary}", flush=True)
    print(f"{faults.total()} false claims in {runs * len(FIRST + SECOND):,} runs", dict(faults))
