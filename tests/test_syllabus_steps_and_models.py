"""What lessons 11 to 13 state, against plain loops, closed forms and SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit, linprog, root, rosen, rosen_der, rosen_hess
from scipy.special import expit, log_expit

import gdviz as gd

VALLEY, BANANA = "θ₁² + 10θ₂²", "(1 − x)² + 100(y − x²)²"
WELL, CONE = "θ⁴ − 4θ² + θ", "sqrt(1 + θ²)"


# 11 Choosing the step


def valley(x, y):
    return x * x + 10 * y * y


def backtracking(J, gradient, x, y):
    """The accepted α of each step, the points, and how often J was computed."""
    alphas, points, evaluations = [], [(x, y)], 0
    while max(map(abs, g := gradient(x, y))) > 1e-5:
        here, promise = J(x, y), g[0] ** 2 + g[1] ** 2
        for halvings in range(60):
            alpha = 0.5**halvings
            if J(x - alpha * g[0], y - alpha * g[1]) <= here - 1e-4 * alpha * promise:
                break
        x, y, evaluations = x - alpha * g[0], y - alpha * g[1], evaluations + halvings + 2
        alphas.append(alpha)
        points.append((x, y))
    return alphas, np.array(points), evaluations


def test_the_best_and_the_longest_step_that_goes_down():
    alphas = np.linspace(1e-5, 0.15, 15_000)
    after = valley(4 - 8 * alphas, 1 - 20 * alphas)
    assert alphas[after.argmin()] == approx(0.057, abs=5e-4)
    assert (after[alphas <= 0.114] < 26).all()
    assert (after[alphas >= 0.1145] > 26).all()


def test_backtracking_in_the_valley():
    alphas, points, evaluations = backtracking(valley, lambda x, y: (2 * x, 20 * y), 4, 1)
    assert (alphas[:3], len(alphas), evaluations) == ([0.0625, 0.125, 0.125], 55, 294)
    assert points[1:4].tolist() == [[3.5, -0.25], [2.625, 0.375], [1.96875, -0.5625]]
    run = gd.descend(VALLEY, (4, 1), rule=gd.LineSearch())
    assert run.thetas == approx(points)
    assert (np.diff(run.losses) < 0).all()


def test_fixed_steps_in_the_valley():
    runs = gd.sweep(VALLEY, (4, 1), [0.09, 0.099, 0.101, 0.125]).values()
    assert [run.status for run in runs] == ["converged", "converged", "diverged", "diverged"]
    steps = next(k for k in range(999) if max(8 * 0.82**k, 20 * 0.8**k) <= 1e-5)
    assert next(iter(runs)).steps == steps == 69


def test_backtracking_crawls_along_rosenbrocks_ravine():
    alphas, points, evaluations = backtracking(
        lambda x, y: (1 - x) ** 2 + 100 * (y - x * x) ** 2,
        lambda x, y: (2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)),
        -1.2,
        1,
    )
    assert len(alphas) > 10_000
    assert evaluations > 100_000
    assert np.mean(np.array(alphas) < 0.01) > 0.99
    assert np.diff(points[:500, 0]).max() > 1.5  # the lucky step over the bend


def test_newton_doubles_the_right_digits():
    bottom = np.roots([4, 0, -8, 1]).max()
    run = gd.descend(WELL, 2.2, rule=gd.Newton())
    digits = -np.log10(abs(run.thetas - bottom))
    assert (run.steps, run.thetas[1]) == (5, approx(1.681, abs=5e-4))
    assert digits[3:] / digits[2:-1] == approx(2, abs=0.1)


@pytest.mark.parametrize("start", [(12, -0.8), (1, 1), (-1000, 500)])
def test_newton_fits_a_line_in_one_step(start):
    x, y = gd.datasets.line()
    run = gd.descend(gd.Regression(x, y), start, rule=gd.Newton())
    assert (run.steps, run.theta) == (1, approx(np.polyfit(x, y, 1)[::-1]))


def test_newton_on_rosenbrock_rises_twice():
    points = [np.array([-1.2, 1])]
    while abs(rosen_der(theta := points[-1])).max() > 1e-5:
        points.append(theta - np.linalg.solve(rosen_hess(theta), rosen_der(theta)))
    losses = [rosen(theta) for theta in points]
    assert losses[1:3] == approx([4.732, 1411.845], abs=5e-4)
    assert (np.diff(losses) > 0).tolist() == [False, True, False, True, False]
    assert gd.descend(BANANA, (-1.2, 1), rule=gd.Newton()).losses == approx(losses, abs=1e-3)


def test_newton_climbs_to_the_hilltop():
    _, top, bottom = sorted(np.roots([4, 0, -8, 1]))
    up, down = (gd.descend(WELL, start, rule=gd.Newton()) for start in (0.3, 1))
    assert (up.status, up.theta) == ("not_a_minimum", approx(top, abs=1e-5))
    assert (down.status, down.theta) == ("converged", approx(bottom, abs=1e-5))
    assert up.gradients[0] < 0 < up.loss - up.losses[0]


@pytest.mark.parametrize("start", [-2, -1.01, -0.99, 0.5, 0.9, 0.99, 1.01, 1.1, 3])
def test_newton_diverges_beyond_one(start):
    run = gd.descend(CONE, start, rule=gd.Newton())
    assert run.thetas[1] == approx(-(start**3))
    assert run.status == ("converged" if abs(start) < 1 else "diverged")


@pytest.mark.parametrize("start", [-1, 1])
def test_a_tiny_error_ends_the_bounce_from_one(start):
    run = gd.descend(CONE, start, rule=gd.Newton())
    errors = 1 - abs(run.thetas)
    assert 0 < errors[1] < 1e-8
    assert errors[4:15] / errors[3:14] == approx(3, rel=0.15)
    assert run.status == "converged"


def test_half_a_newton_step_does_not_diverge():
    assert gd.descend(CONE, 1.1, 0.5, rule=gd.Newton()).status == "converged"


# 12 Fitting a curve

XS = np.linspace(0, 6, 25)
YS = 2 * np.sin(1.5 * XS)


def sine(x, a, b):
    return a * np.sin(b * x)


def sine_loss(a, b):
    return np.mean((sine(XS, a, b) - YS) ** 2) / 2


def sine_gradient(a, b):
    a, b = np.asarray(a)[..., None], np.asarray(b)[..., None]
    r = sine(XS, a, b) - YS
    return np.array([(r * np.sin(b * XS)).mean(-1), (r * a * XS * np.cos(b * XS)).mean(-1)])


@pytest.mark.parametrize(
    ("start", "steps", "theta", "loss"),
    [((1, 1.2), 1082, (1.99998, 1.5), 0), ((1, 3), 1099, (0.202461, 2.723865), 0.995213)],
)
def test_two_starts_on_the_wave(start, steps, theta, loss):
    points = [np.array(start, dtype=float)]
    while abs(g := sine_gradient(*points[-1])).max() > 1e-5:
        points.append(points[-1] - 0.02 * g)
    run = gd.descend(gd.Curve(sine, *gd.datasets.sine()), start, 0.02)
    assert run.thetas == approx(np.array(points))
    assert (run.status, run.steps) == ("converged", steps)
    assert (*run.theta, run.loss) == approx((*theta, loss), abs=5e-7)


def test_the_poor_fit_is_a_true_local_minimum():
    best, _ = curve_fit(sine, XS, YS, (0.2, 2.72), ftol=1e-14)
    assert best == approx([0.202461, 2.723865], abs=1e-4)
    around = [best + 0.01 * np.array([np.cos(t), np.sin(t)]) for t in np.linspace(0, 7, 200)]
    assert min(sine_loss(*theta) for theta in around) > sine_loss(*best)
    assert 0.99 < sine_loss(*best) / sine_loss(0, 1) < 1


def test_the_frequency_decides_the_basin():
    def found(a, b):
        theta = np.array(np.broadcast_arrays(a, b), dtype=float)
        for _ in range(500):
            theta = theta - 0.06 * sine_gradient(*theta)
        return np.hypot(theta[0] - 2, theta[1] - 1.5) < 0.01

    assert found(np.linspace(0.01, 3, 100), 1.5).all()
    assert not found(np.linspace(-1, 3, 100), 2.5).any()


def test_two_global_minima():
    assert sine_loss(2, 1.5) == sine_loss(-2, -1.5) == approx(0)


# 13 Telling two classes apart

FLIPPER = ["flipper_length_mm"], "Gentoo"
BILL = ["bill_length_mm", "bill_depth_mm"], "Chinstrap"
APART = ["flipper_length_mm", "bill_depth_mm"], "Gentoo"


def birds(features, other):
    """The model, and its rows with a column of ones, and y."""
    X, species = gd.datasets.penguins(features, "species", ["Adelie", other])
    y = np.asarray(species == other, dtype=float)
    return gd.Logistic(X, species), np.column_stack([np.ones(len(y)), np.asarray(X)]), y


def standardize(X):
    return np.column_stack([X[:, 0], (X[:, 1:] - X[:, 1:].mean(0)) / X[:, 1:].std(0)])


def cross_entropy(theta, X, y):
    return -np.mean(y * log_expit(X @ theta) + (1 - y) * log_expit(-X @ theta))


def wrong(theta, X, y):
    return np.sum((X @ theta > 0) != y)


def separable(X, y):
    margins = (2 * y - 1)[:, None] * X
    return linprog(0 * X[0], -margins, -np.ones(len(y)), bounds=(None, None)).success


@pytest.mark.parametrize(
    ("data", "start", "rows", "theta", "loss", "missed"),
    [
        (FLIPPER, (0, 0), 274, (-147.235662, 0.717071), 0.0381266, 3),
        (BILL, (0, 0, 3), 219, (-24.094487, 2.200951, -3.978734), 0.0426746, 6),
    ],
)
def test_the_best_boundaries(data, start, rows, theta, loss, missed):
    model, X, y = birds(*data)
    best = root(lambda t: X.T @ (expit(X @ t) - y), np.round(theta, 2), tol=1e-14).x
    assert best == approx(theta, abs=5e-7)
    assert cross_entropy(best, X, y) == approx(loss, abs=5e-8)
    assert (len(y), wrong(best, X, y), separable(X, y)) == (rows, missed, False)
    assert gd.descend(model, rule=gd.Newton(), tol=1e-10).theta == approx(best, abs=1e-7)

    scaled = model.standardized()
    run = gd.descend(scaled, start, 10, max_steps=2000)
    found = scaled.coefficients(run.theta)
    assert (run.status, wrong(found, X, y)) == ("converged", missed)
    assert found == approx(best, rel=0.005)


def test_squared_error_stalls_where_cross_entropy_does_not():
    model, X, y = birds(*FLIPPER)
    X, start = standardize(X), np.array([0.0, -10.0])
    assert np.mean(abs(expit(X @ start) - y) > 0.9) > 0.9
    theta = start
    for _ in range(1100):
        p = expit(X @ theta)
        theta = theta - 10 * X.T @ ((p - y) * p * (1 - p)) / len(y)
    assert (X @ theta < 0).all()
    assert wrong(theta, X, y) == y.sum() == 123
    squared = gd.Curve("1 / (1 + exp(−(θ₀ + θ₁x)))", X[:, 1], y)
    assert gd.descend(squared, start, 10, max_steps=1100).theta == approx(theta)

    rescued = gd.descend(model.standardized(), start, 10, max_steps=1100)
    assert (rescued.status, wrong(rescued.theta, X, y)) == ("converged", 3)
    assert rescued.thetas[1, 1] < 0 < rescued.thetas[2, 1]


@pytest.mark.parametrize(("alpha", "missed"), [(1000, 123), (2000, 3), (3000, 123)])
def test_a_huge_alpha_leaves_the_plateau_only_by_luck(alpha, missed):
    _, X, y = birds(*FLIPPER)
    X = standardize(X)
    squared = gd.Curve("1 / (1 + exp(−(θ₀ + θ₁x)))", X[:, 1], y)
    assert wrong(gd.descend(squared, (0, -10), alpha, max_steps=1100).theta, X, y) == missed


def test_separable_birds_have_no_minimum():
    model, X, y = birds(*APART)
    X = standardize(X)
    assert separable(X, y)
    run = gd.descend(model.standardized(), alpha=10, max_steps=10_000)
    thetas = run.thetas[100:]
    sizes = np.linalg.norm(thetas, axis=1)
    assert (run.status, run.minimum) == ("out_of_steps", None)
    assert (np.diff(sizes) > 0).all()
    assert (np.diff(sizes[::100], 2) < 0).all()
    assert sizes[-1] > 2 * sizes[0]
    assert np.degrees(np.arccos(thetas[0] @ thetas[-1] / sizes[0] / sizes[-1])) < 3
    assert {wrong(theta, X, y) for theta in thetas[::50]} == {0}
    assert (np.diff([cross_entropy(2**k * run.theta, X, y) for k in range(6)]) < 0).all()


# The exercises
