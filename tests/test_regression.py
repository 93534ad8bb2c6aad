import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import gdviz as gd


@given(st.integers(1, 9000), st.integers(1, 5), st.booleans(), st.integers(0, 99))
def test_the_reduction_agrees_with_the_definition(rows, features, intercept, seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(3, 2, (rows, features)), random.normal(size=rows)
    problem = gd.Regression(X, y, intercept=intercept)
    A = np.column_stack([np.ones(rows), X]) if intercept else X
    theta = random.normal(size=A.shape[1])
    trace = gd.descend(problem, theta, 0.001, max_steps=0)
    assert trace.loss == approx(((A @ theta - y) ** 2).mean() / 2)
    assert trace.gradients[0] == approx(A.T @ (A @ theta - y) / rows)
    assert problem.exact == approx(np.linalg.lstsq(A, y)[0], abs=1e-8)
    assert problem.alpha_limit == approx(2 / np.linalg.eigvalsh(A.T @ A / rows)[-1])
    scaled = problem.standardized().standardized()
    assert A @ scaled.coefficients(scaled.exact) == approx(A @ problem.exact, abs=1e-8)


@pytest.mark.parametrize(
    "X",
    [
        np.arange(21.0)[:, None] ** np.arange(1, 7),
        1.7e9 + np.arange(21.0)[:, None],
        (1990 + np.arange(21.0)[:, None]) ** np.arange(1, 3),
        np.random.default_rng(0).normal(size=(21, 3)) * [1e-9, 1, 1e9],
    ],
)
def test_exact_keeps_nine_digits_on_badly_conditioned_data(X):
    y = np.random.default_rng(1).normal(size=21) + np.arange(21)
    A = sympy.Matrix([[1, *map(Fraction, row)] for row in X])
    truth = (A.T * A).LUsolve(A.T * sympy.Matrix([Fraction(value) for value in y]))
    assert gd.Regression(X, y).exact == approx([float(value) for value in truth], rel=1e-9, abs=0)


def test_standardized_features(two_features):
    scaled = two_features.standardized()
    assert scaled.X.mean(axis=0) == approx([0, 0], abs=1e-12)
    assert scaled.X.std(axis=0) == approx([1, 1])
    assert scaled.y.tolist() == two_features.y.tolist()
    assert scaled.coefficients(scaled.exact) == approx(two_features.exact)


@pytest.mark.parametrize("alpha", [None, 0.01])
def test_bad_scaling_is_named(alpha):
    area = np.linspace(900, 4000, 30)
    problem = gd.Regression(area, 50 + 0.1 * area)
    assert ".standardized()" in gd.descend(problem, alpha=alpha).summary
    assert ".standardized()" not in gd.descend(problem.standardized(), alpha=5).summary


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"a": [1, 2, 4, 7], "b": [0.1] * 4}, "b is constant"),
        ({"a": [1, 2, 4, 7], "c": [0, 1, 0, 5], "b": [3, 5, 9, 15]}, "columns a, b duplicate"),
        ({"a": [1, 2], "b": [4, 1], "c": [0, 2]}, "fewer rows (2) than parameters (4)"),
    ],
)
def test_degenerate_data_is_explained_and_still_descends(columns, words):
    frame = pd.DataFrame(columns)
    problem = gd.Regression(frame, frame["a"] ** 2)
    assert words in repr(problem)
    A = np.column_stack([np.ones(len(frame)), frame])
    assert problem.exact == approx(np.linalg.lstsq(A, frame["a"] ** 2)[0])
    assert gd.descend(problem.standardized(), start=np.ones(A.shape[1])).status == "converged"


def test_the_data_is_copied():
    x = np.array([1.0, 2, 3])
    problem = gd.Regression(x, x[:, None])
    x[0] = 9
    assert problem.X[0, 0] == problem.y[0] == 1


@pytest.mark.parametrize(
    ("X", "y", "words"),
    [
        ([1, 2, 3], [1, 2], "3 rows but y has 2"),
        ([1, np.nan], [1, 2], r"X\[1\] is NaN"),
        ([1, 2], [1, np.inf], r"y\[1\] is inf"),
        ([], [], "row for each"),
        (["a", "b"], [1, 2], "real numbers"),
        ([[1, 2], [3]], [1, 2], "equal length"),
        (np.ones((2, 999)), [1, 2], "1 to 200 features"),
    ],
)
def test_bad_data(X, y, words):
    with pytest.raises((ValueError, TypeError), match=words):
        gd.Regression(X, y)


def predicted(summary, **columns):
    """What the equation in a summary gives for these columns."""
    right = re.search(r"own units, .*? = (.*?)\.( |$)", summary)[1]
    return eval(right.replace("−", "-").replace("·", "*"), columns)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("steps", [0, 3, 10_000])
@pytest.mark.parametrize("offset", [0, 170, 1.7e9])
def test_a_standardized_summary_gives_the_equation_at_the_end_of_the_run(intercept, steps, offset):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"a": offset + random.normal(size=20), "b": random.normal(size=20) / 1000})
    y = (X.a - offset) * -3 + 500 * X.b + random.normal(size=20)
    scaled = gd.Regression(X, y.rename("cost"), intercept).standardized()
    trace = gd.descend(scaled, max_steps=steps)
    expected = scaled.design(scaled.X) @ trace.theta
    assert predicted(trace.summary, **X).tolist() == approx(expected, abs=0.01 * y.std())
    assert ("the fit is cost = " in trace.summary) == (trace.status == "converged")


def test_how_an_equation_is_written():
    line = gd.Regression(pd.DataFrame({"a - b": [1, 2, 3]}), [2, 4, 6])
    assert line.equation([-1.5, -2]) == "y = −1.5 − 2·[a - b]"
    assert line.equation([1e-9, 2]) == "y = 0 + 2·[a - b]"
    assert "own units" not in gd.descend(line).summary
    wide = gd.Regression(np.eye(20), np.arange(20))
    assert wide.equation(np.ones(21)).endswith("1·x₁₂ + … (8 more terms)")


def test_a_summary_gives_only_the_first_terms_of_a_long_polynomial():
    for degree, cut in ((3, False), (9, True)):
        model = gd.Regression(*gd.datasets.wave(), degree=degree).standardized()
        trace = gd.descend(model, alpha=0.1, max_steps=50)
        whole = model.equation(trace.theta)
        assert "…" not in whole
        assert (whole not in trace.summary) == ("more terms)" in trace.summary) == cut
        assert whole[:20] in trace.summary
