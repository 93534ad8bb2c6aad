"""A plain function on many points gives what it gives on each alone."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import gdviz as gd
from gdviz.core.descent.settings import as_problem

x, y = np.array([1.0, 2, 3, 4, 5]), np.array([2.1, 3.9, 6.2, 7.8, 10.1])
X, frame = np.column_stack([np.ones(5), x]), pd.DataFrame({"x": x, "y": y})
NAMES = {"np": np, "math": math, "x": x, "y": y, "X": X, "frame": frame}
NAMES |= {"gappy": pd.Series([1, np.nan, 3, 4, 5]), "shuffled": frame["y"][::-1]}

# Each gives a flat array, and each of the next a number. Together they nest.
VECTORS = st.sampled_from(
    [
        *("t", "t[::-1]", "t * [1, 3]", "X @ t - y", "t @ X.T", "np.dot(X, t)", "X.dot(t)"),
        *(
            "t[0] + t[1] * x",
            "t[0] * frame['x'] - frame['y']",
            "t[1] * gappy",
            "t[0] * frame.x - shuffled",
        ),
        *("(X @ t.reshape(-1, 1) - y).mean(axis=1)", "(X * t).sum(axis=-1)", "np.diff(t)"),
        *("np.stack([t[0], 2, t[1]])", "np.concatenate([t, x])", "np.cumsum(t)", "np.array(t)"),
        *("(t[:, None] * t).T @ t", "np.where(t > 9, t, -t)", "np.clip(t, -7, None)", "t[t > 3]"),
    ]
)
REDUCTIONS = st.sampled_from(
    [
        *("np.sum({})", "np.mean(({}) ** 2)", "abs({}).sum()", "sum({})", "np.linalg.norm({})"),
        *("np.max({}, initial=0)", "({}).var()", "np.tanh({}).prod()", "len({})", "({}).max()"),
        *(
            "np.sum(({0}) * ({0} > 12))",
            "({0}) @ ({0})",
            "np.median({})",
            "np.sum(np.sort({})[:1])",
        ),
    ]
)
NUMBERS = st.recursive(
    st.builds(str.format, REDUCTIONS, VECTORS) | st.sampled_from(["t[0]", "t[1]", "t[-1] ** 3"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *("{} + {}", "({}) * np.sin({})", "{} + max(0, {} - 20) ** 2", "min({}, 15 + {})"),
                *("({} if np.any(abs(t) > 10) else {})", "({} if t[0] < 14 else math.atan({}))"),
                *("{} + np.maximum(0, {} - 25)", "({}) * ((t[0] > 9) + ({} > 11) + 1)"),
                "({} + {} if np.all(t > -17) else np.inf)",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=4,
)


def agrees_with_single_calls(f, spread=False):
    def single(point):
        try:
            with np.errstate(all="ignore"):
                return float(f(*point.tolist()) if spread else f(point.copy()))
        except Exception:
            return np.nan

    points = np.random.default_rng(0).normal(size=(2, 200)) * np.geomspace(0.1, 40, 200)
    problem = as_problem(f, (0.5, 1.0))[0]
    expected = np.array([single(point) for point in points.T])
    expected[~np.isfinite(expected)] = np.nan
    np.testing.assert_allclose(problem.loss_over(points), expected, 1e-7, 1e-7)
    runs = gd.sweep(f, (0.5, 1), [0.01, 0.3, 2], rule=gd.Adam(), stop=None, max_steps=20)
    for trace in runs.values():
        np.testing.assert_allclose(trace.losses, [*map(single, trace.thetas)], 1e-7, 1e-7)
    return problem


@settings(max_examples=60)
@given(NUMBERS)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_each_recorded_loss_equals_a_single_call(code):
    f = eval(f"lambda t: {code}", NAMES)
    try:
        as_problem(f, (0.5, 1.0))
    except ValueError as error:  # such as the largest of no numbers
        assert "the start" in str(error)
    else:
        agrees_with_single_calls(f)


def swallowing(a, b):
    try:
        return a * a + (math.log(b) if a > 9 else b)
    except Exception:
        return 1e6


def dividing(a, b):
    try:
        return b + min(a, 9) + 0 / (min(a, 9) - 9)
    except ZeroDivisionError:
        return -5.0


def aliasing(t):
    u = t
    u -= 1
    return t @ t


@pytest.mark.parametrize(
    ("f", "spread"),
    [
        (swallowing, True),
        (dividing, True),
        (aliasing, False),
        (lambda a, b: a + b if isinstance(a, float) else 0 * a, True),
        (lambda a, b: (a > 9) + (b > 9) + a, True),
        (lambda t: sum(1 if t[0] > k else t[1] for k in range(30)), False),
    ],
)
def test_python_that_a_batch_cannot_follow(f, spread):
    agrees_with_single_calls(f, spread)


@pytest.mark.parametrize(
    "f",
    [
        lambda w, b: np.mean((w * x + b - y) ** 2),
        lambda t: np.mean((X @ t[::-1] - y) ** 2),
        lambda w, b: ((w * frame["x"] + b - frame["y"]) ** 2).mean(),
        lambda w, b: np.mean((w * x.astype("f4") + b - y) ** 2),
        gd.Function(lambda t, X, y: np.sum((np.dot(X, t[::-1]) - y) ** 2) / len(y), args=(X, y)),
        gd.Function(lambda w, b, y: np.mean((w * x + b - y) ** 2), args=y),
        gd.Function(
            lambda t, y, k=9: k * np.mean((t[0] * x + t[1] - y) ** 2),
            lambda t, y, k: 2 * k * (X.T @ (X @ t[::-1] - y))[::-1] / 5,
            args=(y, 1),
        ),
    ],
)
def test_the_students_loss_is_batched_and_right(f):
    trace = gd.descend(f, (0, 0), 0.05, tol=1e-6)
    assert trace.problem.vectorized
    assert trace.theta == approx(np.polyfit(x, y, 1), abs=1e-5)


def test_a_penalty_that_sleeps_at_the_start():
    def walled(t):
        return (t[0] - 30) ** 2 + (t[1] - 30) ** 2 + 10 * max(0, np.sum(t) - 40) ** 2

    trace = gd.descend(walled, (0, 0))
    assert (trace.status, trace.theta) == ("converged", approx([430 / 21] * 2))


def test_our_probes_are_not_the_users_steps():
    def guarded(t):
        assert t > 0
        return t - np.log(t)

    assert gd.descend(guarded, 3, 0.1).status == "converged"
    player = gd.explore(guarded, 3, 0.1, limits=(-1, 5))
    player.fill()
    with pytest.raises(AssertionError):
        gd.descend(guarded, 3, 10)
    fenced = gd.descend(lambda t: np.inf if np.any(t < -30) else t @ t, (1, 2), 1.1)
    assert fenced.status == "undefined"


@pytest.mark.parametrize("rows", [1, 4])
def test_a_random_loss_is_called_so(rows):
    random = np.random.default_rng(0)

    def noisy(t):
        some = random.choice(5, rows, replace=False)
        return np.mean(np.logaddexp(0, X[some] @ t))  # at the start, every row gives log 2

    with pytest.raises(ValueError, match="is random"):
        gd.descend(noisy, (0, 0), 0.1)


def test_data_arguments_point_to_args():
    with pytest.raises(ValueError, match=r"If X, y hold data, use gd.Function\(f, args"):
        gd.descend(lambda theta, X, y: 0, (0, 0))


def test_a_slow_function_gets_its_first_picture_from_few_calls():
    calls = []

    def slow(a, b):
        calls.append(sum(range(3000)))
        return math.hypot(a - 1, b) ** 2

    gd.descend(slow, (3, 2), 0.1)
    descent = len(calls)
    player = gd.explore(slow, (3, 2), 0.1)
    assert len(calls) - descent < 3 * descent + 2000
    contour = player.scene.panels[0].marks[8].coordinates
    radii = np.hypot(contour[0].base - 1, contour[1].base)
    assert np.nanmax(radii) == approx(np.nanmin(radii), rel=1e-3)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_loss_written_in_pytorch(dtype):
    torch = pytest.importorskip("torch")
    A, b = (torch.tensor(each, dtype=getattr(torch, dtype)) for each in (X, y))
    line = torch.nn.Linear(2, 1, bias=False, dtype=A.dtype)

    def through_a_module(t):
        torch.nn.utils.vector_to_parameters(t, line.parameters())
        return torch.nn.functional.mse_loss(line(A)[:, 0], b)

    expected = gd.descend(gd.Regression(x, y), (0, 0), 0.06, stop=None, max_steps=30)
    for f in (
        lambda t: torch.mean((A @ t - b) ** 2),
        lambda t: torch.mean((A @ t - b) ** 2).item(),
        lambda c, w: ((w * A[:, 1] + c - b) ** 2).mean(),
        lambda t: torch.mean((A @ torch.tensor(t, dtype=A.dtype) - b) ** 2),
        lambda t: (A @ t - b).pow(2).mean() if t[0] > -5 else torch.tensor(np.inf),
        through_a_module,
    ):
        runs = gd.sweep(f, (0, 0), np.linspace(0.01, 0.03, 9), stop=None, max_steps=30)
        assert runs[0.03].thetas == approx(
            expected.thetas, abs=2e-3 if dtype == "float32" else 1e-8
        )
    trace = gd.descend(lambda t: torch.sin(t) + t**2, 1.0, 0.1)
    assert (trace.status, trace.gradients[0]) == ("converged", approx(math.cos(1) + 2, rel=1e-14))


def test_a_column_start_keeps_the_shape_that_the_loss_is_written_for():
    Y, best = y[:, None], np.polyfit(x, y, 1)[::-1]
    for f in (
        lambda t: np.mean((X @ t - Y) ** 2),
        lambda t: np.mean((X @ t - y) ** 2),
        lambda t: ((X.dot(t) - Y).T @ (X.dot(t) - Y)).item() / 5,
    ):
        trace = gd.descend(f, np.zeros((2, 1)), 0.05, tol=1e-6)
        assert trace.theta == approx(best, abs=1e-5)
        assert gd.Trace.from_points(f, trace.thetas[..., None]).status == "converged"
    with pytest.raises(ValueError, match="start is a column"):
        gd.descend(lambda t: np.mean((X.dot(t) - Y) ** 2), np.zeros((2, 1)))
