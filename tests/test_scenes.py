"""Scenes by their arrays: what the painters are told to draw must be the run itself."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from losses import bowl, double_well, parabola, rosenbrock
from pytest import approx

import gdviz as gd
from gdviz.core.notation import show
from gdviz.render.artists import vertices
from gdviz.render.packing import pack_scene, pack_tables
from gdviz.scenes.frames import thin
from gdviz.scenes.readout import fill


def random_regression(rows, features, intercept=True):
    random = np.random.default_rng(features)
    X = random.normal(2, 1, (rows, features))
    return gd.Regression(X, X.sum(axis=1) + random.normal(size=rows), intercept)


def drawn(player, panel, frame, **style):
    table = player.scene.table(player.values)
    marks = player.scene.panels[panel].marks
    mark = next(m for m in marks if all(getattr(m, key) == style[key] for key in style))
    return vertices(mark, table, frame % table.frames)


@given(st.integers(0, 10**6), st.integers(12, 200))
def test_thinning_keeps_the_ends_the_first_steps_and_every_zigzag(steps, most):
    frames = thin(steps, most)
    assert len(frames) <= most
    assert (frames[0], frames[-1]) == (0, steps)
    assert frames[: most // 4].tolist() == list(range(min(most // 4, steps + 1)))
    assert (np.diff(frames) > 0).all()
    assert (np.diff(frames) % 2 == 1).all()


@pytest.mark.parametrize(
    ("problem", "start", "titles"),
    [
        (parabola, 0, ["loss curve", "Loss by"]),
        (bowl, (1, 3), ["Contours", "surface", "Loss by"]),
        (random_regression(30, 1), None, ["the line", "Contours", "surface", "Loss by"]),
        (random_regression(30, 2), None, ["the plane", "Parameters", "Loss by"]),
        (random_regression(30, 5), None, ["Predicted", "Parameters", "Loss by"]),
        (random_regression(30, 1, False), None, ["the line", "loss curve", "Loss by"]),
        (lambda t: (t**2).sum(axis=0), [1, 2, 3], ["Parameters", "Loss by"]),
    ],
)
def test_default_panels(problem, start, titles):
    trace = gd.descend(problem, start)
    explored = [panel.title for panel in gd.explore(problem, start).scene.panels]
    assert explored == [axes.get_title() for axes in gd.plot(trace).axes]
    assert all(part in title for part, title in zip(titles, explored, strict=True))


def test_the_walk_its_tangent_and_its_arithmetic():
    player = gd.explore(parabola, 0, 0.1)
    assert drawn(player, 0, 3, kind="line", colour="path") == approx(
        np.array([[0, 0.5, 0.9, 1.22], [5.25, 3, 1.56, 0.6384]])
    )
    x, y = drawn(player, 0, 2, label="tangent")
    assert (x.mean(), y.mean(), np.diff(y)[0] / np.diff(x)[0]) == approx((0.9, 1.56, -3.2))
    (line, _), table = player.scene.readout, player.scene.table()
    assert fill(line, table, 3) == "θ⁽³⁾ = 0.9 − 0.1 × (−3.2) = 1.22"
    assert fill(line, table, 0) == "θ⁽⁰⁾ = 0"


def test_the_line_the_residuals_and_the_surface_show_one_step(line):
    player, trace = gd.explore(line, (1, 1), 0.01), gd.descend(line, (1, 1), 0.01)
    (a, b), loss = trace.thetas[5], trace.losses[5]
    x, y = drawn(player, 0, 5, kind="line", colour="path")
    assert y == approx(a + b * x)
    x, y = drawn(player, 0, 5, label="residuals").reshape(2, 20, 3)
    assert (y[:, 0], y[:, 1]) == (approx(line.y), approx(a + b * x[:, 0]))
    assert approx(trace.thetas[4:6]) == drawn(player, 1, 5, kind="arrow").T
    assert drawn(player, 2, 5, pinned=True)[:, 0] == approx([a, b, loss])
    panel = player.scene.panels[2]
    heights = panel.surface.heights
    u, v = np.meshgrid(*(np.linspace(*axis.span, len(heights)) for axis in panel.axes[:2]))
    truth = ((u[..., None] + v[..., None] * line.X[:, 0] - line.y) ** 2).mean(axis=-1) / 2
    assert heights[heights <= 1] == approx(panel.axes[2].place(truth)[heights <= 1], abs=1e-3)


@pytest.mark.parametrize(
    ("problem", "start"),
    [(parabola, 0), (double_well, 2), (rosenbrock, (-1.2, 1)), (random_regression(50, 3), None)],
)
def test_alpha_runs_from_a_crawl_to_a_blow_up_in_round_numbers(problem, start):
    stops = gd.explore(problem, start).scene.sliders[0].stops
    slowest, fastest = gd.sweep(problem, start, [stops[0], stops[-1]]).values()
    assert slowest.steps > 500
    assert fastest.status == "diverged"
    assert all(float(f"{stop:.3g}") == stop for stop in stops)


@pytest.mark.parametrize("features", [1, 2, 10, 200])
def test_an_explorer_is_small_whatever_its_data(features):
    scene = gd.explore(random_regression(1000, features), max_steps=200).scene
    choices = scene.neighbours(scene.values)
    size = len(pack_scene(scene)) + len(pack_tables(scene, choices, scene.tables(choices)))
    assert size < (450_000 if features < 200 else 1_900_000)
    assert "(400 of 1,000 rows)" in scene.panels[0].title


def test_the_teachers_options():
    presets = {"slow": 0.013, "wild": 1.05}
    scene = gd.explore(
        parabola,
        0,
        0.1,
        panels=["loss", "curve"],
        limits=(-3, 9),
        alpha_range=(0.01, 2),
        presets=presets,
    ).scene
    alpha = scene.sliders[0]
    assert (alpha.stops[0], alpha.stops[-1], dict(alpha.presets)) == (0.01, 2, presets)
    assert {0.013, 1.05} <= set(alpha.stops)
    assert scene.panels[1].axes[0].span == (-3, 9)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"panels": ["surface"]}, "panels can hold"),
        ({"panels": []}, "panels can hold"),
        ({"limits": (3, 1)}, r"\(low, high\)"),
        ({"limits": [(0, 1), (0, 1)]}, r"\(low, high\)"),
        ({"alpha_range": (0, 1)}, "alpha_range"),
        ({"presets": [-1]}, "preset"),
        ({"max_steps": 500_000}, "at most"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(ValueError, match=words):
        gd.explore(parabola, 0, 0.1, **options)


AWKWARD = [
    (parabola, 2.5, 0.1),
    (parabola, 0, 1e300),
    (lambda t: 7, 0, 0.1),
    (lambda t: t, 0, 0.1),
    (abs, 1.05, 0.1),
    (lambda t: t - np.log(t), 3, 10),
    (lambda t: 1 / t, 1, 0.1),
    (np.cosh, 5, 1),
    (lambda t: (t - 1e9) ** 2, 1e9 + 1, 0.1),
    (lambda t: 1e60 * t**2, 1, 1e-61),
    (bowl, (0, 0), 0.1),
    (lambda x, y: x**2 - y**2, (1, 0), 0.1),
    (lambda x, y: 0 * x, (1, 0), 0.1),
    (lambda x, y: np.sqrt(1 - x * x - y * y), (0.2, 0.1), 0.1),
    (gd.Regression([1], [2]), None, 0.1),
    (gd.Regression([3, 3, 3], [0, 0, 0]), None, 0.1),
    (gd.Regression([1, 2, 3], [3, 5, 7]), (1, 2), 0.1),
]


@pytest.mark.parametrize(("problem", "start", "alpha"), AWKWARD)
def test_awkward_runs_still_get_a_picture(problem, start, alpha):
    trace = gd.descend(problem, start, alpha, max_steps=200)
    explorer = gd.explore(problem, start, alpha, max_steps=200)
    assert explorer.trace.status == trace.status
    for player in (explorer, gd.animate(trace, panels=["gap", "parameters"])):
        assert player.picture().figure.png(0.5).startswith(b"\x89PNG")
        spans = np.array([axis.span for panel in player.scene.panels for axis in panel.axes])
        assert np.isfinite(spans).all()
        assert (spans[:, 0] < spans[:, 1]).all()


def test_runs_on_different_problems_share_no_landscape(line):
    runs = {"raw": gd.descend(line), "scaled": gd.descend(line.standardized())}
    assert [axes.get_title() for axes in gd.plot(runs).axes] == [
        "The data and each fit",
        "Loss by step",
    ]
    with pytest.raises(ValueError, match="different problems"):
        gd.animate(runs, panels=["contour"])


def test_a_function_that_changes_is_not_drawn_on_its_old_landscape():
    centre = [1]
    player = gd.explore(lambda t: (t - centre[0]) ** 2, 0, 0.1)
    centre[0] = 5
    with pytest.raises(ValueError, match="has changed"):
        player.alpha = 0.2
    assert player.alpha == 0.1


@given(st.floats(allow_nan=False, allow_infinity=False, min_value=-1e300, max_value=1e300))
def test_numbers_are_shown_to_four_digits(value):
    assert float(show(value).replace("−", "-")) == approx(value, rel=5.1e-4, abs=0)


def test_runs_whose_labels_coincide_are_all_shown():
    runs = gd.sweep(parabola, 0, [0.1, lambda k: 0.1 / (1 + k)], max_steps=5)
    assert list(gd.animate(runs).trace) == ["α = 0.1", "α = 0.1 (run 2)"]


def test_the_picture_shows_the_runs_own_valley():
    def curve(*arguments):
        return gd.animate(gd.descend(*arguments)).scene.panels[0]

    (left, _), (low, high) = (axis.span for axis in curve("x + 1/x", 3, 0.1).axes)
    assert left > 0 and low < 2 and high - low < 10 * (3 + 1 / 3 - 2)
    assert curve("(x - 20)^4", 0).axes[0].span[1] > 20
    left, right = curve("e^(-x^2)", 1).axes[0].span
    assert right - left < 5


def test_a_curve_is_not_joined_across_a_pole():
    scene = gd.animate(gd.descend("x + 1/x", 3, 0.1), limits=(-2.01, 4)).scene
    x, y = vertices(scene.panels[0].marks[0], scene.table(), 0)
    (gap,) = np.flatnonzero(np.isnan(y))
    assert x[gap - 1] < 0 < x[gap + 1]
    assert np.ptp(scene.panels[0].axes[1].span) < 12


def test_the_star_is_in_the_well_where_the_run_ends():
    player = gd.explore(double_well, 2, 0.02)
    for start, bottom in ((2, 1.346997), (-0.5, -1.472998)):
        player.start = start
        assert drawn(player, 0, 0, symbol="star")[:, 0] == approx([bottom, double_well(bottom)])


def test_thinning_keeps_the_size_of_the_noise(one_feature):
    trace = gd.descend(one_feature, (9, 5), 0.2, batch_size=1, max_steps=5000)
    table = gd.animate(trace).scene.table()
    assert (table.columns["loss"] == trace.losses[table.steps.astype(int)]).all()
    late = table.columns["loss"][table.steps > 4000]
    assert late.max() > np.quantile(trace.losses[4000:], 0.99)
