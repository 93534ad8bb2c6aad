"""A learner's own loop: each mistake is named, and no honest method is accused."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import minimize

import gdviz as gd

x, y = np.array([1, 5, 6]), np.array([0, 16, 20])


def loss(w, b):
    return np.sum((w * x + b - y) ** 2)


def slope(t):
    return 2 * np.array([x, x**0]) @ (t[0] * x + t[1] - y)


def sequential(t, alpha, _):
    w = t[0] - alpha * slope(t)[0]
    return [w, t[1] - alpha * slope([w, t[1]])[1]]


def sequential_backwards(t, alpha, _):
    b = t[1] - alpha * slope(t)[1]
    return [t[0] - alpha * slope([t[0], b])[0], b]


UPDATES = [
    (None, lambda t, alpha, _: t - alpha * slope(t)),
    ("sign", lambda t, alpha, _: t + alpha * slope(t)),
    ("frozen", lambda t, alpha, _: t - alpha * slope(t) * [1, 0]),
    ("frozen", lambda t, alpha, _: t),
    ("swapped", lambda t, alpha, _: t - alpha * slope(t)[::-1]),
    ("swapped", lambda t, alpha, _: t - alpha * slope(t)[0]),
    ("sequential", sequential),
    ("sequential", sequential_backwards),
    ("stale", lambda t, alpha, first: t - alpha * slope(first)),
]


def walk(update, alpha, steps, start=(2.0, 2.0), dtype=float):
    points = [np.array(start, dtype)]
    for _ in range(steps):
        points.append(np.array(update(points[-1], alpha, points[0]), dtype))
    return gd.Trace.from_points(loss, points)


@pytest.mark.parametrize(("mistake", "update"), UPDATES)
@given(
    st.sampled_from([3e-4, 0.001, 0.01, 0.05]),
    st.integers(20, 120),
    st.floats(-3, 1),
    st.booleans(),
)
def test_a_mistake_is_named(mistake, update, alpha, steps, w, single):
    with np.errstate(all="ignore"):
        trace = walk(update, alpha, steps, (w, 2.1), np.float32 if single else float)
    assert trace.mistake == mistake
    assert trace.alpha == approx(np.nan if mistake else alpha, nan_ok=True)
    assert not mistake or ("Try α" not in trace.summary and trace.suggested_alpha is None)


def test_a_wrong_sign_is_named_however_far_it_ran():
    trace = walk(UPDATES[1][1], 0.05, 100)
    assert (trace.status, trace.mistake) == ("diverged", "sign")
    assert "Each step adds 0.05 × ∇J" in trace.summary


def test_an_alpha_that_is_too_large_is_called_so():
    limit = 1 / np.linalg.eigvalsh([[x @ x, x.sum()], [x.sum(), 3]])[-1]
    trace = walk(UPDATES[0][1], 0.02, 30)
    assert f"α = 0.02. Your α is too large. α must stay under {limit - 5e-6:.4g}" in trace.summary
    assert gd.descend(loss, (2, 2), trace.suggested_alpha).status == "converged"
    assert "too large" not in walk(UPDATES[0][1], 0.01, 30).summary


RULES = [gd.Momentum(), gd.Momentum(0.01), gd.Nesterov(), gd.Adam(), gd.RMSProp(), gd.AdaGrad()]
RULES += [gd.LineSearch(), gd.Newton(), lambda t, g, a: t - a * np.sign(g)]
CASES = [(loss, (2, 2)), ("x^2 + y^2", (1, 1)), ("(x - 2.5)^2", 0), ("cos(x) + y^2", (2, 0))]


@pytest.mark.parametrize("rule", RULES)
@given(st.floats(-5, -0.5), st.integers(1, 200), st.sampled_from(CASES))
def test_other_rules_are_never_accused(rule, power, steps, case):
    points = gd.descend(*case, 10**power, rule=rule, stop=None, max_steps=steps).thetas
    assert gd.Trace.from_points(case[0], points).mistake is None


@given(st.integers(1, 2), st.floats(-4, -1), st.integers(1, 100), st.integers(0, 99))
def test_mini_batches_are_never_accused(size, power, steps, seed):
    line = gd.Regression(x, y)
    run = gd.descend(line, None, 10**power, batch_size=size, seed=seed, stop=None, max_steps=steps)
    trace = gd.Trace.from_points(line, run.thetas)
    assert trace.mistake is None and "order" not in trace.summary


@pytest.mark.parametrize(
    "method", ["BFGS", "L-BFGS-B", "Nelder-Mead", "CG", "Powell", "TNC", "SLSQP"]
)
@pytest.mark.parametrize("problem", [loss, lambda a, b: (1 - a) ** 2 + 100 * (b - a * a) ** 2])
def test_scipy_is_never_accused(method, problem):
    points = [(-1.2, 1)]
    minimize(
        lambda t: problem(*t), points[0], method=method, callback=lambda t: points.append(t.copy())
    )
    for count in {2, 3, 4, 6, 11, len(points)}:
        assert gd.Trace.from_points(problem, points[:count]).mistake is None


@pytest.mark.parametrize("rule", [None, gd.Adam(), gd.Momentum()])
def test_the_order_of_nn_linear(rule):
    line = gd.Regression(x, y)
    points = gd.descend(line, (0.3, -0.6), 0.04, rule=rule, max_steps=2000).thetas
    trace = gd.Trace.from_points(line, points[:, ::-1].astype(np.float32))
    assert trace.mistake is None and "the order differs" in trace.summary
    assert "order" not in gd.Trace.from_points(line, points).summary


def test_gradients_that_pile_up():
    total = np.zeros(2)
    trace = walk(lambda t, alpha, _: t - alpha * np.add(total, slope(t), total), 0.001, 50)
    assert trace.mistake is None and "zero_grad" in trace.summary


@pytest.mark.parametrize("steps", [14, 20, 100, 400])
@pytest.mark.parametrize("least", [0, 1])
def test_a_normalized_or_clipped_gradient_is_not_taken_for_a_stale_one(steps, least):
    points = [np.array([3.0, 1.0])]
    for _ in range(steps):
        gradient = 2 * points[-1]
        points.append(points[-1] - 0.01 * gradient / max(least, np.linalg.norm(gradient)))
    assert gd.Trace.from_points("x^2+y^2", points).mistake is None


def test_pytorch_is_told_that_its_learning_rate_is_half_of_alpha():
    torch = pytest.importorskip("torch")
    x, y = torch.tensor([[0.0], [1.0], [2.0]]), torch.tensor([[1.0], [3.0], [4.0]])
    torch.manual_seed(0)
    model = torch.nn.Linear(1, 1)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.5)
    record = gd.Recorder(gd.Regression(x.numpy(), y.numpy()), [model.bias, model.weight])
    for _ in range(10):
        optimizer.zero_grad()
        torch.nn.MSELoss()(model(x), y).backward()
        optimizer.step()
        record([model.bias, model.weight])
    assert record.trace.alpha == 1
    assert "lr is α/2" in record.trace.summary
