"""What lessons 14 and 15 claim, against closed forms and plain loops."""

import re
from functools import cache

import nbformat
import numpy as np
import pytest
from pytest import approx

import gdviz as gd
from gdviz.course.lessons import lessons

x, y = gd.datasets.wave(rows=10, noise=0.3, seed=6)
unseen = gd.datasets.wave(rows=40, noise=0.3, seed=100)
moons, clouds = gd.datasets.moons(), gd.datasets.xor(noise=0.25)


def cells(number):
    path = next(path for path in lessons() if path.name.startswith(number))
    return nbformat.read(path, as_version=4).cells


@cache
def lesson(number):
    """The names that a lesson defines. Its figures are left out."""
    names = {}
    for cell in cells(number):
        if cell.cell_type == "code":
            exec(re.sub(r"(?m)^gd\.(interact|animate)\(.*", "", cell.source), names)
    return names


def program(cell):
    return re.search(r"```python\n(.*)```", cell.source, re.DOTALL)[1]


def powers(x, degree):
    return np.vander(x, degree + 1, increasing=True)


def ridge_fit(X, y, ridge):
    """Least squares, with a row more for each weight."""
    extra = np.sqrt(ridge * len(y)) * np.eye(X.shape[1])[1:]
    return np.linalg.lstsq(np.vstack([X, extra]), np.append(y, np.zeros(len(extra))))[0]


def error(theta, x, y):
    return np.mean((powers(x, len(theta) - 1) @ theta - y) ** 2) / 2


def wrong(p, y):
    return int(np.sum((p > 0.5) != y))


def first_below(run):
    return int(np.argmax(np.append(run.losses, 0) < 0.1))


def test_degree_nine_fits_the_dots_and_degree_three_the_rings():
    fits = [ridge_fit(powers(x, degree), y, 0) for degree in range(1, 10)]
    training, validation = (np.array([error(t, *rows) for t in fits]) for rows in ((x, y), unseen))
    assert training[8] < 1e-15 < training[:8].min()
    assert validation.argmin() == 2
    assert validation[[2, 8]] == approx([0.080, 0.374], abs=5e-4)
    assert validation[8] > validation[0]
    shown = [lesson("14")["fit"](degree).validation_losses[-1] for degree in range(1, 10)]
    assert shown == approx(validation)


def test_the_validation_loss_turns_at_step_173():
    X = powers(x, 9)[:, 1:]
    Z, V = (
        np.column_stack([np.ones(len(A)), (A - X.mean(0)) / X.std(0)])
        for A in (X, powers(unseen[0], 9)[:, 1:])
    )
    theta, training, validation = np.zeros(10), [], []
    for _ in range(3001):
        training.append(np.mean((Z @ theta - y) ** 2) / 2)
        validation.append(np.mean((V @ theta - unseen[1]) ** 2) / 2)
        theta = theta - 0.3 * Z.T @ (Z @ theta - y) / 10
    assert (np.diff(training) < 0).all()
    assert np.argmin(validation) == 173
    assert 1.9 < validation[-1] / validation[173] < 2
    assert lesson("14")["slow"].validation_losses == approx(validation)


def test_a_middling_ridge_is_best_and_a_strong_one_is_flat():
    names = lesson("14")
    fits = {ridge: ridge_fit(powers(x, 9), y, ridge) for ridge in names["strengths"]}
    assert min(fits, key=lambda ridge: error(fits[ridge], *unseen)) == 0.01
    assert error(fits[0.01], *unseen) == approx(0.073, abs=5e-4)
    assert abs(fits[10][1:]).max() < 0.05
    for ridge, theta in fits.items():
        assert names["tamed"](ridge).theta == approx(theta, abs=1e-4)


def test_each_stop_of_the_ridge_rounds_the_valley_and_pulls_its_bottom_in():
    X, rows = np.column_stack([x, x**3]), []
    for ridge in (0, 0.01, 0.03, 0.1, 0.3):
        H, run = X.T @ X / 10 + ridge * np.eye(2), lesson("14")["valley"](ridge)
        assert run.theta == approx(np.linalg.solve(H, X.T @ y / 10), abs=1e-3)
        rows.append((np.linalg.cond(H), np.linalg.norm(run.theta), run.steps))
    assert (np.diff(rows, axis=0) < 0).all()
    assert (round(rows[0][0]), round(rows[-1][0])) == (27, 3)


def test_the_line_with_ridge():
    xs, ys = gd.datasets.line()
    stated = [2.870520231, 0.745664740]
    assert ridge_fit(powers(xs, 1), ys, 10) == approx(stated, abs=5e-10)
    assert lesson("14")["theta"] == approx(stated, abs=5e-10)
    assert stated[0] + stated[1] * xs.mean() == approx(ys.mean())


def test_ridge_gives_the_penguins_a_minimum():
    names = lesson("14")
    X, labels = (np.asarray(each) for each in names["birds"])
    X, theta = np.column_stack([np.ones(len(X)), X]), names["raw"].theta
    residuals = 1 / (1 + np.exp(-X @ theta)) - (labels == "Gentoo")
    assert X.T @ residuals / len(X) + [0, 0.1, 0.1] * theta == approx(0, abs=1e-7)
    assert theta == approx([-77.785354, 0.411947, -0.403210], abs=5e-7)

    runs = [names["separate"](ridge) for ridge in (0, 0.01, 0.1)]
    assert [run.status == "converged" for run in runs] == [False, True, True]
    assert (np.diff([np.linalg.norm(run.theta[1:]) for run in runs]) < 0).all()
    scaled = runs[2].problem.coefficients(runs[2].theta)
    assert scaled[2] / scaled[1] < 5 * theta[2] / theta[1] < 0  # the boundaries' slopes differ


def test_no_line_solves_xor_and_two_units_do():
    X, labels = clouds
    for angle in np.linspace(0, 2 * np.pi, 720):
        ordered = labels[np.argsort(X @ [np.cos(angle), np.sin(angle)])]
        mistakes = np.cumsum(ordered) + 100 - np.cumsum(1 - ordered)  # for a cut after each row
        assert mistakes.min() > 40
    theta = lesson("15")["solve_xor"](2).theta
    z = np.tanh(X @ theta[:4].reshape(2, 2).T + theta[4:6]) @ theta[6:8] + theta[8]
    assert ((z > 0) == labels).all()


def test_two_units_stay_stuck_on_xor_from_some_starts():
    runs = [
        gd.descend(gd.Network(*clouds, hidden=2, seed=seed), alpha=1, max_steps=3000)
        for seed in (0, 2)
    ]
    assert min(run.loss for run in runs) > 0.3


def test_the_visible_backpropagation_takes_the_steps_of_gd():
    names = lesson("15")
    assert names["gradient"] == approx(names["nudged"], abs=1e-8)
    assert names["theta"] == approx(names["learning"].theta, abs=1e-9)


def test_the_loss_rests_at_that_of_a_line_and_then_falls_again():
    names = lesson("15")
    losses = names["learning"].losses
    assert losses[30] == approx(names["line"].loss, abs=0.015)
    falls = -np.diff(losses)
    assert falls[30] < falls[0] / 50
    assert falls[31:].max() > 2 * falls[30]


def test_width_helps_only_at_first():
    X, labels = moons
    for width, count in {1: 25, 2: 12, 3: 6, 4: 6, 8: 6}.items():
        run = lesson("15")["widen"](width)
        missed = (run.problem.predict(run.theta, X) > 0.5) != labels
        assert missed.sum() == count
    for row, label in zip(X[missed], labels[missed], strict=True):
        assert np.linalg.norm(X[labels != label] - row, axis=1).min() < 0.3  # twice the noise


@pytest.mark.parametrize("value", [0.1, 0.5, -1])
def test_equal_units_stay_equal(value):
    names, theta = lesson("15"), np.full(17, float(value))
    for _ in range(1000):
        theta = theta - names["backpropagate"](theta, *moons)[1]
    for part in names["unpack"](theta)[:3]:
        assert np.ptp(part, axis=0) == approx(0, abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("size", "order"), [(200, [3, 0.3, 0.03]), (2, [0.3, 0.03, 3])])
def test_the_order_of_the_alphas_is_no_luck_of_the_batches(size, order, seed):
    wide, how = gd.Network(*moons, hidden=8), {"batch_size": size, "seed": seed, "max_steps": 1000}
    late = [gd.descend(wide, alpha=alpha, **how).losses[-200:].mean() for alpha in order]
    assert 1.2 * late[0] < late[1] < late[2] / 1.2


def test_most_fast_network_runs_zigzag_and_still_end_lower():
    zigzags = []
    for seed in range(10):
        wide = gd.Network(*moons, hidden=8, seed=seed)
        fast, calm = (gd.descend(wide, alpha=alpha, max_steps=1000) for alpha in (3, 0.3))
        late = fast.gradients[-200:]
        zigzags.append((np.sum(late[1:] * late[:-1], axis=1) < 0).mean() > 0.5)
        assert fast.loss < calm.loss
    assert zigzags[0]  # the lesson's own start
    assert sum(zigzags) > 5


def test_sgd_is_last_in_the_race_and_catches_up_only_with_more_noise():
    wide, (sgd, momentum, adam) = lesson("15")["wide"], lesson("15")["race"].values()
    assert first_below(sgd) > 2 * max(first_below(momentum), first_below(adam))
    assert (sgd.losses > np.maximum(momentum.losses, adam.losses))[100:201].all()
    bold = gd.descend(wide, alpha=5, batch_size=20, max_steps=500)
    for other in (momentum, adam):
        assert first_below(bold) == approx(first_below(other), rel=0.25)
        assert bold.losses[-200:].max() > 2 * other.losses[-200:].max()
    assert first_below(bold) < first_below(momentum)


def test_two_layers_untangle_the_spiral():
    (X, labels), theta = gd.datasets.spiral(), lesson("15")["deep"].theta
    W1, b1, W2, b2, v, c = np.split(theta, [16, 24, 88, 96, 104])
    z = np.tanh(np.tanh(X @ W1.reshape(8, 2).T + b1) @ W2.reshape(8, 8).T + b2) @ v + c
    assert (z * (2 * labels - 1)).min() > 0.1


def test_the_pytorch_text_learns_the_moons():
    torch = pytest.importorskip("torch")
    names = {"X": moons[0], "y": moons[1]}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        exec(program(next(cell for cell in cells("15") if "import torch" in cell.source)), names)
    p = names["model"](names["inputs"])[:, 0].sigmoid().detach().numpy()
    assert wrong(p, moons[1]) < 12
