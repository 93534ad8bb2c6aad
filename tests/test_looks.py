"""What a figure tells by itself: its regimes, arrows, axes, values and names; and its options."""

import matplotlib.style
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from losses import parabola
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image
from pytest import approx

import gdviz as gd
from gdviz.render.artists import vertices
from gdviz.scenes.arrangement import arrangements
from gdviz.scenes.palette import DARK, LIGHT
from gdviz.scenes.readout import fill

VALLEY = "x^2 + 10y^2"


def shown(player, **values):
    return player.scene.table({**player.values, **values})


def readout(player, frame):
    table = shown(player)
    return [fill(line, table, frame % table.frames) for line in player.scene.readout]


def arrows(player, frame):
    marks, table = player.scene.panels[0].marks, shown(player)
    return {m.label: vertices(m, table, frame).T for m in marks if m.kind == "arrow"}


def pixels(figure):
    figure.canvas.draw()
    return np.array(figure.canvas.buffer_rgba())[..., :3].astype(int)


def test_the_regimes_of_a_parabola_follow_its_factor_and_oscillation_has_room():
    player = gd.explore(parabola, 0, 0.1)
    stops = player.scene.sliders[0].stops
    found = [shown(player, alpha=alpha).verdicts[0].regime for alpha in stops]
    for alpha, regime in zip(stops, found, strict=True):
        factor = 1 - 2 * alpha
        slow = "crawls" if factor**100 > 0.01 else "glides"
        truth = "diverges" if factor < -1 else "bounces" if factor == -1 else "oscillates"
        assert regime == (truth if factor < 0 else slow)
    assert found.count("oscillates") > len(stops) / 4
    assert "bounces" in found


def test_a_bounce_that_fools_the_stop_rule_is_shown_and_the_run_is_unchanged():
    player = gd.explore(parabola, 0, 1, stop="loss")
    assert shown(player).columns["theta0"].tolist() == approx([0, 5] * 4 + [0], abs=1e-6)
    assert "goes on to step 8" in shown(player).verdicts[0].text
    assert (player.trace.steps, player.step) == (1, 1)


def test_a_typed_alpha_keeps_its_digits():
    player = gd.explore(parabola, 0, 0.1)
    player.alpha = 1.00000001
    assert "− 1.00000001 × (−5)" in readout(player, 1)[0]


def test_a_finished_path_spells_out_a_step_that_can_be_read():
    assert readout(gd.explore(parabola, 0, 0.8), -1) == [
        "θ⁽¹⁾ = 0 − 0.8 × (−5) = 4",
        "at step 26: θ = 2.5, J = −1",
    ]
    assert readout(gd.explore(parabola, 0, 0.8, max_steps=2), -1)[0] == "θ⁽²⁾ = 4 − 0.8 × 3 = 1.6"


@given(st.integers(2, 9), st.sampled_from([0.3, 0.9]))
def test_momentums_readout_and_arrows_are_those_of_a_plain_loop(step, beta):
    theta, v = np.array([4.0, 1]), np.zeros(2)
    for _ in range(step):
        before, carried, g = theta, beta * v, theta * [2, 20]
        v = carried + g
        theta = theta - 0.01 * v
    trace = gd.descend(VALLEY, (4, 1), 0.01, rule=gd.Momentum(beta), max_steps=12)
    player = gd.animate(trace, panels=["contour"])
    drawn, corner = arrows(player, step), before - 0.01 * carried
    assert drawn["step"] == approx(np.array([before, theta]))
    assert drawn["−αβv"] == approx(np.array([before, corner]))
    assert drawn["−αg"] == approx(np.array([corner, theta]))
    assert f"− 0.01 × {v[0]:.4g} =" in readout(player, step)[0]
    assert f"βv + g = ({carried[0]:.4g}, " in readout(player, step)[2]


@pytest.mark.parametrize("rule", [None, gd.Adam(), gd.Newton(), gd.LineSearch()])
def test_the_gradients_arrow_points_uphill(rule):
    trace = gd.descend(VALLEY, (4, 1), 0.02, rule=rule, max_steps=9)
    (_, (tail, tip)) = arrows(gd.animate(trace, panels=["contour"]), 3).values()
    gradient = trace.thetas[2] * [2, 20]
    assert tail == approx(trace.thetas[2])
    assert (tip - tail) / np.hypot(*tip - tail) == approx(gradient / np.hypot(*gradient))


@pytest.mark.parametrize(
    ("problem", "start", "alphas"),
    [(parabola, 0, (0.002, 0.1, 0.8)), ("(1-x)^2 + 100(y-x^2)^2", (-1.2, 1), (1e-5, 0.001))],
)
def test_the_loss_panel_is_filled_by_whichever_run_is_on_show(problem, start, alphas):
    player = gd.explore(problem, start, alphas[0])
    for alpha in alphas:
        table = shown(player, alpha=alpha)
        panel = player.scene.panels[-1].fitted(table.axes)
        places = panel.place(np.array([table.steps, table.columns["loss"]]))
        assert ((places >= 0) & (places <= 1)).all()
        assert (np.ptp(places, axis=1) > 0.6).all()


def test_a_question_does_not_open_on_axes_that_answer_it():
    slow, wild = (gd.animate(gd.descend(parabola, 0, a), reveal=False) for a in (0.01, 1.1))
    assert slow.picture().figure.axes[1].axis() == wild.picture().figure.axes[1].axis()


def test_the_clock_grows_with_a_long_run_and_owns_up_to_steps_left_out():
    player = gd.animate(gd.descend("abs(x - 1)", 3.3, 0.5))
    for player.step, last in ((5, 20), (150, 200), (10_000, 10_000)):
        axes = player.picture().figure.axes[1]
        assert axes.get_xlim() == (0, last)
    assert axes.get_xlabel() == "step (not all are drawn)"


def test_steady_convergence_is_a_straight_line():
    scene = gd.animate(gd.descend("x^2", 3, 0.002), panels=["gap"]).scene
    (panel,), table = scene.panels, scene.table()
    assert np.corrcoef(panel.place(vertices(panel.marks[0], table, table.frames)))[0, 1] < -0.9999


@pytest.mark.parametrize("scale", [1, 1e-7, 3e9])
def test_a_contours_value_is_the_loss_where_it_stands(scale):
    def J(x, y):
        return scale * ((x - 1) ** 2 + 3 * y**2 + x * y + 50)

    scene = gd.animate(gd.descend(J, (-3, 2), 0.1 / scale, max_steps=9), panels=["contour"]).scene
    values = [m for m in scene.panels[0].marks if m.kind == "text" and not m.moves]
    assert len(values) >= 4
    for mark in values:
        place = vertices(mark, scene.table(), 0)[:, 0]
        assert float(mark.text.replace("−", "-")) == approx(J(*place), rel=1e-3)


def test_a_map_gets_lighter_uphill():
    figure = gd.plot(gd.descend("x^2+y^2", (0, -3), 0.1), panels=["contour"], limits=[(-4, 4)] * 2)
    image, ray = pixels(figure), np.outer([0.7, 1.4, 2.2, 3, 3.8], [1, 0.3])
    x, y = figure.axes[0].transData.transform(ray).round().astype(int).T
    patches = [image[-row - 5 : 5 - row, at - 5 : at + 5] for at, row in zip(x, y, strict=True)]
    assert (np.diff([np.median(patch.sum(axis=2)) for patch in patches]) > 0).all()


def test_a_map_says_so_if_and_only_if_its_scales_differ(line):
    for problem, differ in ((line, True), (line.standardized(), False)):
        (axes,) = gd.plot(gd.descend(problem, (12, -1)), panels=["contour"]).axes
        pixels(axes.figure)
        across, up = np.diff(axes.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
        said = any("scales" in text.get_text() for text in axes.texts)
        assert (across != approx(up)) == said == differ


def test_each_runner_is_named_on_its_own_path():
    starts = {"north": (0, 3), "east": (3, 0), "west": (-3, 0.0)}
    runs = {name: gd.descend("x^2+y^2", start, 0.1) for name, start in starts.items()}
    scene = gd.animate(runs, panels=["contour"]).scene
    (panel,), tags = scene.panels, scene.table().tags
    assert [tag.text for tag in tags[panel.title]] == list(starts)
    for tag in tags[panel.title]:
        at = [axis.value(share) for axis, share in zip(panel.axes, tag.place, strict=True)]
        assert at / np.hypot(*at) == approx(np.divide(starts[tag.text], 3), abs=0.02)


def test_the_surface_and_the_fit_lead_a_regression(line):
    panels = gd.animate(gd.descend(line)).scene.panels
    for arrangement in arrangements(panels).values():
        fit, contour, surface, loss = (wide * high for *_, wide, high in arrangement.cells)
        assert surface > fit > max(contour, loss)
        assert fit + contour + surface + loss == approx(1)


@pytest.mark.parametrize(
    ("style", "theme", "colours"),
    [
        ("default", None, LIGHT),
        ("dark_background", None, DARK),
        ("dark_background", "light", LIGHT),
        ("default", "dark", DARK),
        ("ggplot", None, LIGHT),
    ],
)
def test_the_theme_is_that_asked_for_or_else_the_styles(line, style, theme, colours):
    with matplotlib.style.context(style):
        figure = gd.plot(gd.descend(line), theme=theme, title="$5 <b>")
        paper = pixels(figure)[0, 0] / 255
    assert paper == approx(to_rgb(colours["paper"]), abs=0.07)
    assert figure.get_suptitle() == "$5 <b>"
    assert {axes.title.get_color() for axes in figure.axes} == {colours["ink"]}


def test_plot_draws_on_the_users_axes():
    trace, figure = gd.descend(VALLEY, (4, 1), 0.05), Figure()
    flat, other = figure.subplots(1, 3)[:2]
    solid = figure.add_subplot(1, 3, 3, projection="3d")
    assert gd.plot(trace, ax=flat) is gd.plot(trace, ax=solid, title="Mine") is figure
    assert (flat.get_title(), other.get_title(), solid.get_title()) == ("Contours of J", "", "Mine")
    gd.plot(trace, ax=other, panels=["surface"])
    assert (figure.axes[-1].name, figure.axes[-1].get_title()) == ("3d", "The loss surface")
    with pytest.raises(ValueError, match="2 Axes, but the figure has 3 panels"):
        gd.plot(trace, ax=[flat, other])
    with pytest.raises(TypeError, match="matplotlib Axes"):
        gd.plot(trace, ax=figure)
    with pytest.raises(ValueError, match='"light" or "dark"'):
        gd.plot(trace, theme="night")


@pytest.mark.parametrize("kind", ["png", "gif"])
@pytest.mark.parametrize(("size", "dpi"), [((8, 4.5), 120), ((4.1, 5.1), 100), ((2.3, 1.7), 300)])
def test_pixels_are_size_times_dpi(tmp_path, kind, size, dpi):
    player = gd.animate(gd.descend(VALLEY, (4, 1), 0.05, max_steps=2))
    with matplotlib.rc_context({"savefig.bbox": "tight", "savefig.dpi": 50}):
        player.save(tmp_path / f"a.{kind}", size=size, dpi=dpi, theme="dark")
    with Image.open(tmp_path / f"a.{kind}") as image:
        assert image.size == (round(size[0] * dpi), round(size[1] * dpi))
        assert image.convert("RGB").getpixel((0, 0)) == (17, 17, 17)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.png", {"size": (1920, 1080)}, "size is in inches"),
        ("a.png", {"size": 5}, "width, height"),
        ("a.gif", {"dpi": 0}, "dpi"),
        ("a.html", {"dpi": 100}, "no size or dpi"),
    ],
)
def test_a_bad_size_is_refused(tmp_path, name, options, words):
    with pytest.raises(ValueError, match=words):
        gd.animate(gd.descend(parabola, 0, 0.1)).save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_names_keep_off_noisy_loss_curves():
    network = gd.Network(*gd.datasets.moons())
    rules = {"SGD": (1, None), "Momentum": (0.3, gd.Momentum()), "Adam": (0.1, gd.Adam())}
    runs = {
        name: gd.descend(network, alpha=alpha, rule=rule, batch_size=20, max_steps=500)
        for name, (alpha, rule) in rules.items()
    }
    scene = gd.animate(runs, panels=["loss"]).scene
    table = scene.table()
    panel = scene.panels[0].fitted(table.axes)
    steps = np.linspace(0, 500, 5000)
    curves = [np.interp(steps, table.steps, table.columns[f"loss.{i}"]) for i in range(3)]
    points = np.hstack([panel.place(np.array([steps, curve])) for curve in curves]).T
    for tag in table.tags[panel.title]:
        half = np.array([0.008 * len(tag.text), 0.022])
        middle = tag.place + tag.side * (half + 0.015)
        assert not (abs(points - middle) < half).all(axis=1).any()
