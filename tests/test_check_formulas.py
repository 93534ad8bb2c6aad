"""Right and wrong ways to write the formulas."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdviz.course import check

quick = settings(derandomize=True, max_examples=15, deadline=None, database=None)
RIGHT = "right"


def verdict(feedback):
    assert feedback.attempted
    return RIGHT if feedback.passed else feedback.mistake


def table(ways):
    cases = [(source, name) for name, sources in ways.items() for source in sources]
    return pytest.mark.parametrize(("source", "expected"), cases)


def written(arguments, source):
    """The function whose body is `source`, with `; ` between lines and the last one returned."""
    *lines, last = source.split("; ")
    if "y" in arguments:
        lines.insert(0, "m, n = X.shape")
    space = {"np": np, "pd": pd, "col": lambda a: a.reshape(-1, 1), "h": 1e-6}
    exec("\n ".join([f"def f({arguments}):", *lines, f"return {last}"]), space)
    return space["f"]


@table(
    {
        RIGHT: [
            "np.mean((X @ t - y) ** 2) / 2",
            "sum((y[i] - X[i] @ t) ** 2 for i in range(m)) / (2 * m)",
            "e = X @ col(t) - col(y); e.T @ e / (2 * m)",
            "e = np.matrix(X) * np.matrix(t).T - np.matrix(y).T; e.T * e / (2 * m)",
            "y -= X @ t; X *= 0; t *= 0; y @ y / 2 / m",
            "np.float32(np.linalg.norm(X @ t - y) ** 2 / (2 * m))",
            "np.mean((t[0] + t[1] * X[..., 1] - y) ** 2) / 2",
            "a, b = t; np.mean((a + b * X[:, 1] - y) ** 2) / 2",
        ],
        "scale": [
            "np.mean((X @ t - y) ** 2)",
            "np.sum((X @ t - y) ** 2) / 2",
            "1 / 2 * m * np.sum((X @ t - y) ** 2)",
            "np.sum((X @ t - y) ** 2) / (2 * n)",
            "np.sum((X @ t - y) ** 2) / 6",
            "np.sum((X @ t - y) ** 2) / X.size",
            "np.sum((X @ t - y) ** 2) / (2 * (m - 1))",
        ],
        "sign": ["-np.mean((X @ t - y) ** 2) / 2"],
        "broadcast": [
            "np.sum((X @ col(t) - y) ** 2) / (2 * m)",
            "np.mean((X @ t - col(y)) ** 2) / 2",
            "np.mean((X @ col(t) - y.ravel()) ** 2)",
            "sum((X @ t.ravel() - col(y)) ** 2) / (2 * m)",
            "e = X @ col(t) - y; e.T @ e / (2 * m)",
            "e = X @ col(t) - y; (e.T @ e).item() / (2 * m)",
            "e = X @ t - col(y); (e.T @ e)[0, 0] / (2 * m)",
        ],
        "intercept": ["np.mean((t[1] * X[:, 1] - y) ** 2) / 2"],
        None: [
            "np.sqrt(np.mean((X @ t - y) ** 2))",
            "np.mean((X @ t + y) ** 2) / 2",
            "e = X @ t - y; (e.T @ e)[0, 0] / (2 * m)",
        ],
        "unused": ["83 / 6", "0", "np.nan", "[]"],
    }
)
def test_loss(source, expected):
    assert verdict(check.loss(written("t, X, y", source))) == expected


@table(
    {
        RIGHT: [
            "X.T @ (X @ t - y) / m",
            "X.T @ (X @ col(t) - col(y)) / m",
            "(X @ col(t) - col(y)).T @ X / m",
            "(np.mean((X @ t - y) * x) for x in X.T)",
            "pd.DataFrame(X).mul(X @ t - y, axis=0).mean()",
            "e = X @ t - y; e.mean(), np.mean(e * X[:, 1])",
            "e = X @ col(t) - col(y); [e.mean(), X[:, 1] @ e / m]",
            "g = np.zeros_like(t); g[:] = X.T @ (X @ t - y) / m; g",
            "t[:] = X.T @ (X @ t - y) / m; t",
        ],
        "sign": ["X.T @ (y - X @ t) / m", "2 * X.T @ (y - X @ t)"],
        "scale": [
            "X.T @ (X @ t - y)",
            "X.T @ (X @ t - y) / n",
            "X.T @ (X @ t - y) / 3",
            "X.T @ (X @ t - y) * 2 / m",
            "e = X @ t - y; e.mean(), e @ X[:, 1]",
        ],
        "broadcast": [
            "X.T @ (X @ col(t) - y) / m",
            "X.T @ (X @ t.ravel() - col(y)) / m",
            "(X.T @ (X @ col(t) - y)).sum(axis=1) / m",
            "(X.T @ (X @ t - col(y))).mean(axis=1) / m",
            "(X.T @ (X @ t - col(y)) / m).ravel()",
            "(X.T @ (X @ t - col(y)) / m).reshape(n)",
            "e = X @ col(t) - y; [np.sum(e * x) / m for x in X.T]",
            "e = X @ t - col(y); [np.mean(e * x) for x in X.T]",
            "e = X @ col(t) - col(y); [e.sum() / m, np.sum(e * X[:, 1]) / m]",
        ],
        "intercept": [
            "g = X.T @ (X @ t - y) / m; g[0] = 0; g",
            "X[:, 1:].T @ (X @ t - y) / m",
            "[0, np.mean((t[1] * X[:, 1] - y) * X[:, 1])]",
        ],
        "no_x": ["e = X @ t - y; [np.mean(e), np.mean(e)]"],
        "integer": ["g = np.array([0] * n); g[:] = X.T @ (X @ t - y) / m; g"],
        "stale": ["np.cumsum(X.T @ (X @ t - y)) / m"],
        None: ["X @ t - y", "X.T @ (X @ t - y) ** 2 / m", "np.mean(X @ t - y)"],
    }
)
def test_gradient(source, expected):
    assert verdict(check.gradient(written("t, X, y", source))) == expected


def test_a_total_kept_between_calls_is_stale():
    total = np.zeros(2)

    def gradient(theta, X, y):
        total[:] += X.T @ (X @ theta - y) / len(y)
        return total

    assert check.gradient(gradient).mistake == "stale"


def test_an_answer_for_one_feature_passes_with_a_note():
    two = written("t, X, y", "e = X @ t - y; e.mean(), np.mean(e * X[:, 1])")
    any_number = written("t, X, y", "X.T @ (X @ t - y) / m")
    assert "one feature only" in check.gradient(two).message
    assert "one feature only" not in check.gradient(any_number).message


@table(
    {
        RIGHT: [
            "X[r].T @ (X[r] @ t - y[r]) / len(r)",
            "sum(X[i] * (X[i] @ t - y[i]) for i in r) / r.size",
        ],
        "scale": ["X[r].T @ (X[r] @ t - y[r]) / m", "X[r].T @ (X[r] @ t - y[r]) / n"],
        "sign": ["X[r].T @ (y[r] - X[r] @ t) / len(r)"],
        "broadcast": ["X[r].T @ (X[r] @ t - col(y[r])) / len(r)"],
        "no_axis": ["np.mean(X[r].T * (X[r] @ t - y[r]))", "np.mean(X[r].T @ (X[r] @ t - y[r]))"],
    }
)
def test_batch_gradient(source, expected):
    assert verdict(check.batch_gradient(written("t, X, y, r", source))) == expected


@table(
    {
        RIGHT: ["t[0] + t[1] * x", "np.polyval(t[::-1], x)", "x *= t[1]; col(x + t[0])"],
        "intercept": ["t[1] * x"],
        "sign": ["t[0] - t[1] * x"],
        "broadcast": ["t[0] * np.ones(len(x)) + t[1] * col(x)"],
        None: ["t[0] + t[1] * x[0]", "t @ x"],
    }
)
def test_predict(source, expected):
    assert verdict(check.predict(written("t, x", source))) == expected


@table(
    {
        RIGHT: [
            "(X - X.mean(0)) / X.std(0)",
            "X -= X.mean(0); X /= X.std(0) + 1e-8; X",
            "d = pd.DataFrame(X); (d - d.mean()) / d.std(ddof=0)",
        ],
        "scale": [
            "(X - X.mean(0)) / X.std(0, ddof=1)",
            "(X - X.mean(0)) / X.var(0)",
            "X - X.mean(0)",
        ],
        "sign": ["(X.mean(0) - X) / X.std(0)"],
        None: ["X", "X / X.max(0)"],
    }
)
def test_standardize(source, expected):
    assert verdict(check.standardize(written("X", source))) == expected


@table(
    {
        RIGHT: ["(J(t) - J(t - 0.01)) / 0.01", "(J(t + 0.1) - J(t - 0.1)) / 0.2"],
        "sign": ["(J(t) - J(t + h)) / h"],
        "scale": ["(J(t + h) - J(t - h)) / h", "J(t + 1e-9) - J(t)"],
        "brackets": ["J(t + h) - J(t) / h"],
        None: ["J(t + 1) - J(t)", "J(t) / t"],
    }
)
def test_slope(source, expected):
    assert verdict(check.slope(written("J, t", source))) == expected


@table(
    {
        RIGHT: [
            "[(J(t + d) - J(t - d)) / (2 * h) for d in h * np.eye(len(t))]",
            "g = []; for j in range(len(t)): a = J(t);t[j] += h;g += [(J(t) - a) / h]; g",
        ],
        "sign": ["[(J(t) - J(t + d)) / h for d in h * np.eye(len(t))]"],
        "scale": [
            "[(J(t + d) - J(t - d)) / h for d in h * np.eye(len(t))]",
            "[J(t + d) - J(t) for d in 1e-9 * np.eye(len(t))]",
        ],
        "aliasing": ["g = []; for j in range(len(t)): u = t;u[j] += h;g += [(J(u) - J(t)) / h]; g"],
        "stale": ["g, a = [], J(t); for j in range(len(t)): t[j] += h;g += [(J(t) - a) / h]; g"],
        "all_at_once": ["(J(t + h) - J(t)) / h", "[(J(t + h) - J(t)) / h for _ in t]"],
    }
)
def test_partials(source, expected):
    assert verdict(check.partials(written("J, t", source))) == expected


@table(
    {
        RIGHT: ["t - a * s", "t -= s * a; np.array([t])"],
        "sign": ["t + a * s", "t + s"],
        "scale": ["t - s", "t - s / a"],
        None: ["t * a * s", "[t, s, a]"],
    }
)
def test_step(source, expected):
    assert verdict(check.step(written("t, s, a", source))) == expected


@quick
@given(st.floats(1e-3, 1e3).filter(lambda c: abs(c - 1) > 1e-3), st.sampled_from([1, -1]))
def test_any_factor_is_scale_or_sign(size, sign):
    name = "scale" if sign > 0 else "sign"
    c = sign * size
    assert check.loss(lambda t, X, y: c * np.mean((X @ t - y) ** 2) / 2).mistake == name
    assert check.gradient(lambda t, X, y: c * X.T @ (X @ t - y) / len(y)).mistake == name


@quick
@given(st.floats(-10, -2), st.sampled_from([0, 0.5, 1]))
def test_any_small_nudge_passes(power, share):
    h = 10**power

    def slope(J, theta, direction=1):
        return (J(theta + share * h * direction) - J(theta - (1 - share) * h * direction)) / h

    assert check.slope(slope).passed
    assert check.partials(lambda J, t: [slope(J, t, d) for d in np.eye(len(t))]).passed
