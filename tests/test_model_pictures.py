"""What the pictures of models are told to draw is what the models predict."""

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import gdviz as gd
from gdviz import datasets
from gdviz.render.artists import vertices
from gdviz.render.packing import pack_scene, pack_tables
from gdviz.scenes.readout import fill

MOONS = datasets.moons(60)
FLIPPERS = datasets.penguins(["flipper_length_mm"], "species", ["Adelie", "Gentoo"])
MODELS = {
    "sigmoid": lambda: gd.Logistic(*FLIPPERS).standardized(),
    "boundary": lambda: gd.Logistic(*MOONS, degree=3, validation=datasets.moons(20, seed=1)),
    "many features": lambda: gd.Logistic(np.hstack([MOONS[0], MOONS[0] ** 2]), MOONS[1]),
    "curve": lambda: gd.Curve("a*sin(b*x)", *datasets.sine()),
    "polynomial": lambda: gd.Regression(*datasets.wave(), degree=4, validation=datasets.wave(9)),
    "line": lambda: gd.Regression(*datasets.wave(), ridge=1, validation=datasets.wave(9)),
    "network": lambda: gd.Network(*MOONS, hidden=(4, 3), activation="relu"),
    "network on a curve": lambda: gd.Network(*datasets.wave(), activation="sigmoid"),
    "wide network": lambda: gd.Network(np.hstack([MOONS[0]] * 6), MOONS[0][:, 0], hidden=(12,)),
}


def run(name, steps=9):
    return gd.descend(MODELS[name](), alpha=0.2, max_steps=steps)


def found(scene, panel=0, **style):
    marks = scene.panels[panel].marks
    return [m for m in marks if all(getattr(m, key) == value for key, value in style.items())]


@pytest.mark.parametrize("name", MODELS)
def test_every_model_can_be_explored_raced_and_saved(name, tmp_path):
    player = gd.explore(MODELS[name](), alpha=0.1, batch_size=8, max_steps=3)
    player.alpha = 0.05
    player.save(tmp_path / "walk.gif", dpi=40)
    with Image.open(tmp_path / "walk.gif") as gif:
        assert gif.n_frames == 4
    runners = {"plain": {}, "Adam": {"rule": gd.Adam()}}
    race = gd.figures.race(MODELS[name](), None, runners, alpha=0.01, max_steps=3)
    assert race.picture().figure.png(0.4).startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["sigmoid", "curve", "polynomial", "network on a curve"])
def test_the_curve_is_the_prediction_of_the_step_on_show(name):
    trace = run(name)
    scene = gd.animate(trace).scene
    x, y = vertices(found(scene, kind="line", colour="path")[0], scene.table(), 5)
    assert y == approx(trace.problem.predict(trace.thetas[5], x), abs=0.01)


@pytest.mark.parametrize("name", ["boundary", "network"])
def test_the_shading_is_the_probability_and_the_rings_are_the_wrong_rows(name):
    trace, (X, y) = run(name), MOONS
    scene = gd.animate(trace).scene
    table, (mark,) = scene.table(), found(scene, kind="field")
    field = scene.panels[0].fields["weights"]
    logits = field.at(table.columns[mark.reading.column][7])[-1][0]
    grid = np.meshgrid(*(np.linspace(*each.base, field.side) for each in mark.coordinates))
    truth = trace.problem.predict(trace.thetas[7], np.reshape(grid, (2, -1)).T)
    assert 1 / (1 + np.exp(-logits.ravel())) == approx(truth, abs=0.005)

    wrong = (trace.problem.predict(trace.thetas[7], X) > 0.5) != y
    rings = vertices(found(scene, label="classified wrong")[0], table, 7).T
    assert rings[~np.isnan(rings[:, 0])] == approx(X[wrong])
    assert f"{wrong.sum()} of 60 rows wrong" in [fill(line, table, 7) for line in scene.readout]


def test_the_diagram_has_each_units_output_and_each_weight():
    trace = run("network")
    scene, theta = gd.animate(trace).scene, trace.thetas[4]
    panel, numbers = scene.panels[1], scene.table().columns["weights"][4]
    hidden = np.maximum(
        0, theta[:8].reshape(4, 2) @ panel.fields["weights"].inputs + theta[8:12, None]
    )
    tiles = [mark.reading for mark in found(scene, 1, kind="field")]
    assert [(tile.product, tile.row) for tile in tiles[3:]] == [
        (0, 3),
        (1, 0),
        (1, 1),
        (1, 2),
        (2, 0),
    ]
    assert panel.fields["weights"].at(numbers)[0].reshape(4, -1) == approx(hidden, abs=0.01)
    places = [list(mark.places) for mark in found(scene, 1, kind="links")]
    assert places == [[*range(8)], [*range(12, 24)], [*range(27, 30)]]


@pytest.mark.parametrize("name", ["polynomial", "line"])
def test_the_validation_loss_runs_beside_the_training_loss(name):
    trace, (x, y) = run(name), datasets.wave(9)
    scene = gd.animate(trace, panels=["loss"]).scene
    table = scene.table()
    drawn = vertices(found(scene, label="validation loss")[0], table, 9)
    truth = [np.mean((trace.problem.predict(theta, x) - y) ** 2) / 2 for theta in trace.thetas]
    assert drawn[1] == approx(truth)
    assert (abs(scene.panels[0].fitted(table.axes).place(drawn) - 0.5) <= 0.5).all()


def test_a_slice_holds_a_path_that_lies_in_a_plane_and_says_what_it_is():
    trace = gd.descend("(a-1)^2 + 4(b+2)^2 + 4(c-3)^2", (5, 1, 1), 0.05)  # b and c move alike
    scene = gd.animate(trace, panels=["contour", "surface"]).scene
    assert all("slice" in panel.title and "100%" in panel.note for panel in scene.panels)
    u, v, w = vertices(found(scene, 1, kind="line")[0], scene.table(), 9)
    assert w == approx(trace.losses[:10])
    assert np.hypot(u, v) == approx(np.linalg.norm(trace.thetas[:10] - trace.theta, axis=1))


@pytest.mark.parametrize("hidden", [(8,), (8, 8), (40, 40)])
def test_a_networks_explorer_is_under_3_mb(hidden):
    network = gd.Network(*datasets.moons(40), hidden=hidden)
    scene = gd.explore(network, alpha=0.3, rule=gd.Momentum(), batch_size=20, max_steps=100).scene
    choices = scene.neighbours(scene.values)
    size = len(pack_scene(scene)) + len(pack_tables(scene, choices, scene.tables(choices)))
    assert size < 2_800_000


def test_the_figures_of_lesson_11():
    scene = gd.figures.along_the_step("x^2 + 10y^2", (4, 1), [(-1, 5), (-2, 2)], 0.15).scene
    lines = [fill(line, scene.table({"alpha": 0.0625}), 0) for line in scene.readout]
    assert lines == ["J goes from 26 to 12.88.", "The tangent predicts J = −3."]
    scene = gd.figures.newton("x^4", 3, (-1, 4)).scene
    x, y = vertices(found(scene, label="touching parabola")[0], scene.table(), 2)
    assert y == approx(16 + 32 * (x - 2) + 24 * (x - 2) ** 2)


def test_a_slider_can_change_a_networks_width(tmp_path):
    def train(width=2):
        return gd.descend(gd.Network(*MOONS, hidden=(width,)), alpha=0.3, max_steps=5)

    player = gd.interact(train, width=[1, 2, 3, 8])
    player.fill()
    player.values = {"width": 8}
    player.save(tmp_path / "widths.html")
    scene = player.scene.showing(player.scene.table(player.values))
    assert len(found(scene, 1, kind="field")) == 8 + 1


def race_of(*models):
    runs = {f"model {i}": gd.descend(each, alpha=0.2, max_steps=9) for i, each in enumerate(models)}
    return gd.animate(runs).scene, list(runs.values())


def test_different_models_race_over_the_data_that_they_share():
    wave, unseen = datasets.wave(), datasets.wave(9)
    scene, traces = race_of(
        gd.Regression(*wave, degree=3, validation=unseen).standardized(),
        gd.Regression(*wave, validation=unseen),
        gd.Network(*wave, validation=unseen),
    )
    table, curves = scene.table(), found(scene, kind="line", size=3)
    for trace, curve, dashes in zip(traces, curves, found(scene, 1, dashed=True), strict=True):
        x, y = vertices(curve, table, 5)
        assert y == approx(trace.problem.predict(trace.thetas[5], x), abs=0.01)
        assert vertices(dashes, table, 9)[1] == approx(trace.validation_losses)
    tips = [fill(mark.tip, table, 5) for mark in scene.panels[1].marks if mark.tip]
    assert ["…" in tip for tip in tips] == [True, False, True]


def test_each_model_of_a_race_has_its_own_boundary():
    scene, traces = race_of(gd.Logistic(*MOONS), MODELS["boundary"](), MODELS["network"]())
    for trace, mark in zip(traces, found(scene, kind="field"), strict=True):
        field = scene.panels[0].fields[mark.reading.column]
        logits = field.at(scene.table().columns[mark.reading.column][7])[mark.reading.product][0]
        grid = np.meshgrid(*(np.linspace(*each.base, field.side) for each in mark.coordinates))
        truth = trace.problem.predict(trace.thetas[7], np.reshape(grid, (2, -1)).T)
        assert 1 / (1 + np.exp(-logits.ravel())) == approx(truth, abs=0.005)


def test_models_of_different_data_share_only_their_losses():
    scene, _ = race_of(gd.Regression(*datasets.wave()), gd.Regression(*datasets.wave(seed=1)))
    assert [panel.title for panel in scene.panels] == ["Loss by step"]


def test_a_slider_can_change_one_model_of_a_race():
    def both(degree=2):
        models = {"line": 1, "bent": degree}
        return {
            name: gd.descend(gd.Logistic(*MOONS, degree=each), alpha=1, max_steps=5)
            for name, each in models.items()
        }

    player = gd.interact(both, degree=[1, 2, 3])
    player.values = {"degree": 3}
    assert player.picture().figure.png(0.4).startswith(b"\x89PNG")


def test_every_degree_has_its_residuals_on_the_same_axes():
    (x, y), frames = datasets.wave(), set()
    for degree in (1, 2, 9):
        model = gd.Regression(x, y, degree=degree, validation=datasets.wave(40, seed=1))
        trace = gd.descend(model, alpha=0.2, max_steps=9)
        scene = gd.animate(trace, panels=["fit"]).scene
        at, heights = vertices(found(scene, label="residuals")[0], scene.table(), 5)
        assert (at[::3], at[1::3], heights[::3]) == (approx(x), approx(x), approx(y))
        assert heights[1::3] == approx(model.predict(trace.thetas[5], x), abs=0.01)
        frames.add(scene.panels[0].axes)
    assert len(frames) == 1


def test_a_network_of_any_width_has_the_same_readout():
    runs = (gd.descend(gd.Network(*MOONS, hidden=n), alpha=1, max_steps=3) for n in (1, 4))
    narrow, wide = (gd.animate(trace).scene.readout for trace in runs)
    assert narrow == wide
