"""Lesson 16: its own cells are run, and what its prose says of them is put to the test."""

import re

import nbformat
import numpy as np
import pytest
from pytest import approx

import gdviz as gd
from gdviz.course.lessons import lessons

(PATH,) = (path for path in lessons() if path.name.startswith("16"))
CELLS = nbformat.read(PATH, as_version=4).cells


@pytest.fixture(scope="module")
def lesson():
    """The names that Run All leaves, with each recorded program's trace under "traces"."""
    names = {"traces": []}
    for cell in CELLS:
        if cell.cell_type == "code":
            exec(cell.source, names)
            if "gd.Recorder(" in cell.source:
                names["traces"].append(names["record"].trace)
    return names


@pytest.fixture(scope="module")
def cases(lesson):
    labels = ["large", "sign", "small", "unscaled", "gradient", "noise", "own"]
    return dict(zip(labels, lesson["traces"], strict=True))


def test_the_questions_are_numbered_and_answered():
    prose = "".join(cell.source for cell in CELLS)
    asked = re.findall(r"\*\*Question (\d+)\.", prose)
    assert asked == [str(n + 1) for n in range(prose.count("<b>Answer.</b>"))]


def test_the_data_are_those_of_lesson_08(lesson, one_feature):
    assert lesson["data"].exact == approx(one_feature.exact)
    assert one_feature.exact.round(3).tolist() == [8.901, 5.113]
    assert round(lesson["J"](one_feature.exact), 3) == 0.457


def test_only_the_path_tells_a_large_alpha_from_a_wrong_sign(cases, one_feature):
    across = np.linalg.eigh(one_feature.hessian)[1][:, 1]
    for label, flips in [("large", True), ("sign", False)]:
        assert (np.diff(cases[label].losses) > 0).all()
        sides = (cases[label].thetas - one_feature.exact) @ across
        assert ((sides[1:] * sides[:-1] < 0) == flips).all()
    assert "too large" in cases["large"].summary
    assert cases["sign"].mistake == "sign"


def test_no_alpha_cures_the_wrong_sign(lesson):
    J, start = lesson["J"], np.zeros(2)
    gradient = lesson["gradient"](start, lesson["X"], lesson["y"])
    assert all(J(start + alpha * gradient) > J(start) for alpha in np.logspace(-10, 1, 50))


def test_a_small_alpha_falls_in_a_straight_line(cases, one_feature):
    trace = cases["small"]
    assert trace.losses[[0, -1]].round().tolist() == [110, 95]
    assert "94% of the way" in trace.summary
    assert trace.losses == approx(np.linspace(trace.losses[0], trace.loss, 101), rel=0.005)
    faster = gd.descend(one_feature, alpha=0.003, max_steps=1)
    assert np.diff(faster.losses)[0] / np.diff(trace.losses)[0] == approx(10, rel=0.01)


def test_no_alpha_cures_the_unscaled_feature(cases, lesson):
    problem = gd.Regression(lesson["cm"], lesson["y"])
    assert round(cases["unscaled"].loss, 1) == 8.9
    assert (problem.alpha_limit, problem.condition) == approx((0.00013, 72_000), rel=0.01)
    runs = gd.sweep(problem, alphas=np.logspace(-7, 0, 300), max_steps=100)
    assert min(run.losses.min() for run in runs.values()) > 8.5
    assert "problem.standardized()" in cases["unscaled"].summary
    assert lesson["problem"].exact == approx(problem.exact)
    assert abs(cases["unscaled"].theta[0]) < 0.01


def test_the_wrong_gradient_stops_for_good_in_the_wrong_place(cases, lesson):
    trace = cases["gradient"]
    assert (np.diff(trace.losses[:10]) < 0).all()
    assert (trace.theta.round(2).tolist(), round(trace.loss, 2)) == ([6.92, 6.92], 0.99)
    assert trace.summary.startswith("Stopped early")
    theta = trace.theta
    for _ in range(5000):
        theta = theta - 0.1 * lesson["my_gradient"](theta)
    assert theta == approx(trace.theta, abs=0.005)


def test_a_gradient_check_at_the_minimum_misses_the_fault(lesson):
    best = lesson["data"].exact
    assert lesson["my_gradient"](best) == approx(lesson["nudged"](lesson["J"], best), abs=1e-8)


def test_zeros_in_the_gaps_pull_the_line_down(lesson):
    X, filled = lesson["X"], lesson["filled"]
    assert np.isnan(lesson["y_copy"]).sum() == 3
    assert gd.descend(filled, alpha=0.5).status == "converged"
    assert (X @ filled.exact < X @ lesson["data"].exact).all()


@pytest.mark.parametrize("seed", range(3))
def test_waiting_does_not_cure_noise_but_both_cures_do(lesson, one_feature, seed):
    def gap(steps, **options):
        run = gd.descend(one_feature, (8, 4.5), max_steps=steps, seed=seed, **options)
        return run.losses[-500:].mean() - 0.4574

    none, *cures = lesson["cures"].values()
    assert gap(10_000, **none) > 0.15
    assert all(gap(2000, **cure) < 0.02 for cure in cures)


def test_the_learners_own_loop_converges_although_it_is_sequential(cases, lesson):
    trace = cases["own"]
    assert (trace.status, trace.mistake) == ("converged", "sequential")
    assert gd.Trace.from_points(lesson["my_loss"], trace.thetas).summary == trace.summary
