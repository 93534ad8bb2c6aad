"""Every control of the player, worked by hand in JupyterLab."""

import io
import re

import numpy as np
import pytest
from lab import View, launch
from PIL import Image
from playwright.sync_api import expect

import gdviz as gd
from gdviz.core.notation import show
from gdviz.render import script
from gdviz.scenes.palette import DARK, LIGHT

SETUP = """import gdviz as gd, ipywidgets, numpy as np
J = lambda t: (t - 2.5)**2 - 1
y = [3, 4, 5, 5, 2, 4, 7, 8, 11, 8, 12, 11, 13, 13, 16, 17, 18, 17, 19, 21]
line = gd.Regression(range(1, 21), y)"""
PARABOLA = "gd.explore(J, 0, 0.1)"
BOWL = "gd.explore('x^2 + 3y^2', (4, 1), 0.1, max_steps=300)"


@pytest.fixture(scope="module")
def book(lab):
    with lab.open(lab.write(SETUP, ""), has_touch=True, height=1100) as opened:
        opened.run_cell(0)
        yield opened


@pytest.fixture
def run(book):
    """Shows a figure, which the kernel knows as `player`, in place of the last one."""

    def run(figure, then="player"):
        book.rewrite(1, f"player = {figure}\n{then}")
        book.run_cell(1)
        return View(book.page)

    book.errors.clear()
    yield run
    assert not book.errors


def agrees(book, view):
    """Once Python has answered, the words on show are those of its trace."""
    book.settle()
    step, steps, loss, summary = book.python(
        "t = player.trace", "[player.step, t.steps, t.losses[player.step], t.summary]"
    )
    expect(view.count).to_have_text(f"step {step:,} of {steps:,}")
    expect(view.readout).to_contain_text(f"J = {show(float(np.float32(loss)))}")
    expect(view.verdict).to_have_text(summary)


def test_alpha_follows_the_hand_and_the_kernel_hears_only_of_the_release(book, run):
    view = run(PARABOLA, "player.step = 1\nplayer")
    book.python(
        "heard = []; player.on_msg(lambda _, said, __: 'values' in said and heard.append(said))"
    )
    view.slide("α", 0.6, release=False)
    reaches = []
    for spot in view.spots(view["α"], (0.7, 0.5), (0.8, 0.5), (0.9, 0.5)):
        book.page.mouse.move(*spot, steps=4)
        alpha = view.value("α")
        expect(view.readout).to_contain_text(f"θ⁽¹⁾ = 0 − {alpha:g} × (−5) = {show(5 * alpha)}")
        reaches.append(view.painted().nonzero()[1].max())
    assert reaches == sorted(set(reaches))
    assert book.python(value="[len(heard), player.alpha]") == [0, 0.1]
    book.page.mouse.up()
    agrees(book, view)
    assert book.python(value="[len(heard), player.alpha]") == [1, alpha]


def test_alpha_by_keys_presets_and_box(book, run):
    view = run(PARABOLA)
    opening = view.pixels()
    view["α"].press("ArrowRight")
    view["α"].press("ArrowRight")
    agrees(book, view)
    assert view.value("α") == book.python(value="player.alpha") == 0.13
    view.preset("1.1")
    expect(view.verdict).to_have_attribute("data-status", "diverged")
    assert (view.pixels() != opening).any()
    for typed, alpha in (("0.123", 0.123), ("40", 40), ("1e−7", 1e-7), ("0.1", 0.1)):
        view.type("α", typed)
        agrees(book, view)
        assert view.value("α") == book.python(value="player.trace.alpha") == alpha
    for typed, complaint in (("fast", "must be a number"), ("-1", "above 0"), ("", "a number")):
        view.type("α", typed)
        expect(view.notice).to_contain_text(complaint)
        assert view.value("α") == book.python(value="player.alpha") == 0.1
        assert (view.pixels() == opening).all()


def test_the_start_by_slider_and_on_the_curve(book, run):
    view = run(PARABOLA, "player.step = 0\nplayer")
    view.slide("start θ", 0.5, 0.8)
    agrees(book, view)
    start = view.value("start θ")
    assert start > 2.5
    expect(view.readout).to_contain_text(f"J = {show((start - 2.5) ** 2 - 1)}")
    view.drag(view.canvas(), (0.6, 0.5), (0.4, 0.5))
    agrees(book, view)
    assert view.value("start θ") == book.python(value="player.start") < 2.5
    path = view.painted()
    assert path.nonzero()[1].mean() / path.shape[1] == pytest.approx(0.4, abs=0.02)


def test_the_start_follows_the_hand_over_the_contours(book, run):
    view = run(BOWL, "player.step = 0\nplayer")
    view.drag(view.canvas(), (0.6, 0.4), (0.4, 0.6), release=False)
    for _held_then_released in range(2):
        agrees(book, view)
        assert [view.value("start x"), view.value("start y")] == book.python(value="player.start")
        path = view.painted()
        assert np.argwhere(path).mean(axis=0) / path.shape == pytest.approx((0.6, 0.4), abs=0.03)
        book.page.mouse.up()


def test_beta_and_batch_size(book, run):
    view = run("gd.explore(line, alpha=0.001, rule=gd.Momentum(), batch_size=5, max_steps=60)")
    for label, trait, opening in (("β", "beta", 0.9), ("batch size", "batch_size", 5)):
        before = view.pixels(1)
        view.slide(label, 0.5, 0.1)
        agrees(book, view)
        assert view.value(label) == book.python(value=f"player.{trait}") < opening
        assert (view.pixels(1) != before).any()
    view.type("batch size", 2.5)
    expect(view.notice).to_contain_text("whole number")


def test_play_pause_scrub_and_rest(book, run):
    view = run(PARABOLA)
    finished = view.pixels()
    view["Speed"].select_option("0.25")
    view["Play"].click()
    expect(view.count).to_have_text(re.compile(r"step \d of"))
    view["Pause"].click()
    agrees(book, view)
    view.slide("step", 0.9, 0.2)
    agrees(book, view)
    step = book.python(value="player.step")
    assert 5 < step < 15
    expect(view.readout).to_contain_text(f"= {show(2.5 - 2.5 * 0.8**step)}J")
    assert (view.pixels() != finished).any()
    view["Speed"].select_option("4")
    view["Play"].click()
    expect(view.count).to_have_text("step 59 of 59")
    agrees(book, view)
    assert (view.pixels() == finished).all()
    callers = book.page.evaluate("""async () => {
        const [request, callers] = [requestAnimationFrame, []];
        window.requestAnimationFrame = (f) => (callers.push(new Error().stack), request(f));
        for (let i = 0; i < 10; i++) await new Promise(request);
        window.requestAnimationFrame = request;
        return callers;
    }""")
    assert not [stack for stack in callers if "blob:" in stack]


def test_the_scrubber_keeps_its_length_while_the_count_grows(run):
    view = run("gd.animate(gd.descend(line, alpha=1e-4, max_steps=100_000))")
    at_end = view["step"].bounding_box()
    view["step"].press("Home")
    expect(view.count).to_have_text("step 0 of 100,000")
    assert view["step"].bounding_box() == at_end


def test_speed_multiplies_the_pace(browser, tmp_path):
    gd.animate(gd.descend("t^2", 1, 0.05)).save(tmp_path / "walk.html")
    with browser.new_page() as page:
        page.clock.install(time=0)
        page.goto((tmp_path / "walk.html").as_uri())
        view = View(page)
        page.clock.pause_at(3600)
        for speed, step in (("0.5", 1), ("2", 6)):
            view["step"].press("Home")
            view["Speed"].select_option(speed)
            view.root.press(" ")
            page.clock.run_for(1150)
            expect(view.count).to_contain_text(f"step {step} of")


def test_single_steps_in_the_thinned_part_of_a_long_run(book, run):
    view = run("gd.explore(J, 0, 0.0005, stop=None, max_steps=4035)")
    for _ in range(15):
        view["Step back"].click()
    expect(view.count).to_have_text("step 4,020 of 4,035")
    view.slide("step", 0.7)
    agrees(book, view)
    step = book.python(value="player.step") + 1
    view["Step forward"].click()
    expect(view.count).to_have_text(f"step {step:,} of 4,035")
    expect(view.readout).to_contain_text(f"= {show(2.5 - 2.5 * 0.999**step)}J")
    agrees(book, view)


def test_touch_moves_a_slider_and_the_start_and_turns_the_surface(book, run):
    view, screen = run(BOWL), book.page.context.new_cdp_session(book.page)

    def swipe(target):
        spots = view.spots(target, *((u, 0.5) for u in (0.7, 0.6, 0.5, 0.4)))
        for index, (x, y) in enumerate(spots):
            touch = {"type": "touchMove" if index else "touchStart"}
            screen.send("Input.dispatchTouchEvent", touch | {"touchPoints": [{"x": x, "y": y}]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        agrees(book, view)

    swipe(view["α"])
    assert view.value("α") == book.python(value="player.alpha") < 0.1
    swipe(view.canvas())
    assert view.value("start x") == book.python(value="player.start[0]") < 4
    before = view.pixels(1)
    swipe(view.canvas(1))
    assert (view.pixels(1) != before).mean() > 0.05


def test_the_surface_turns_by_mouse_and_keys_and_comes_home(run):
    view = run(BOWL)
    home, surface = view.pixels(1), view.canvas(1)
    for turn in (
        lambda: view.drag(surface, (0.3, 0.5), (0.6, 0.6)),
        lambda: surface.press("ArrowLeft"),
    ):
        turn()
        assert (view.pixels(1) != home).mean() > 0.05
        assert view.painted(panel=1).any()
        surface.dblclick()
        assert (view.pixels(1) != home).mean() < 0.005


def test_a_secret_is_kept_until_the_run_is_played(book, run):
    view = run("gd.explore(J, 0, 0.1, reveal=False)")
    view.preset("0.5")
    book.settle()
    expect(view.count).to_have_text("step 0")
    expect(view.verdict).to_contain_text("Make a guess")
    expect(view["step"]).to_have_attribute("max", "1")
    bands = view.root.locator(".gdviz-band[data-regime=diverges]")
    expect(bands).to_have_count(0)
    view["Play"].click()
    expect(bands).to_have_count(1)
    agrees(book, view)


@pytest.mark.parametrize("panel", ["curve", "parameters"])
def test_the_minimum_is_hidden_until_the_run_has_been_played(run, panel):
    view = run(f"gd.animate(gd.descend(J, 0, 0.1), panels=['{panel}'], reveal=False)")
    keys, hidden = view.root.locator(".gdviz-secret:visible"), view.pixels()
    expect(keys).to_have_count(0)
    view.root.press("End")
    view.root.press("Home")
    expect(view.count).to_have_text("step 0 of 59")
    expect(keys).to_have_count(int(panel == "curve"))
    assert (view.pixels() != hidden).any()
    view["Reset"].click()
    expect(view.count).to_have_text("step 0")
    assert (view.pixels() == hidden).all()


def test_in_full_screen_the_arrows_step_the_descent(book, run):
    view = run(PARABOLA)
    height = len(view.pixels())
    view["Full screen"].click()
    expect(book.page.locator(".gdviz-player:fullscreen")).to_be_focused()
    for key, step in (("PageUp", 0), ("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1)):
        book.page.keyboard.press(key)
        expect(view.count).to_have_text(f"step {step} of 59")
    agrees(book, view)
    assert len(view.pixels()) > 2 * height
    book.page.keyboard.press("f")
    expect(book.page.locator(":fullscreen")).to_have_count(0)


def test_a_refused_full_screen_escapes_the_notebooks_boxes(book, run):
    view = run(PARABOLA)
    view.root.evaluate("root => { root.requestFullscreen = () => Promise.reject() }")
    for leave in ("Escape", "f"):
        view["Full screen"].click()
        expect(view.root).to_be_focused()
        assert view.root.bounding_box() == {"x": 0, "y": 0, **book.page.viewport_size}
        assert view.root.evaluate("root => root.contains(document.elementFromPoint(5, 5))")
        book.page.keyboard.press(leave)
        expect(view.root).to_have_css("position", "static")
        expect(view.root).to_be_visible()


def test_traits_are_set_observed_and_linked(book, run):
    view = run(
        PARABOLA,
        """seen, stock = [], ipywidgets.FloatSlider(0.1, min=0.01, max=2, step=0.01)
player.observe(lambda change: seen.append(change.new), "alpha")
ipywidgets.link((stock, "value"), (player, "alpha"))
ipywidgets.VBox([stock, player])""",
    )
    readout = book.page.locator(".widget-readout")
    book.python("player.alpha, player.start, player.step = 0.25, 1, 1")
    expect(view.readout).to_contain_text("θ⁽¹⁾ = 1 − 0.25 × (−3) = 1.75")
    view.preset("0.8")
    expect(readout).to_have_text("0.80")
    readout.fill("0.3")
    readout.press("Enter")
    expect(view.readout).to_contain_text("θ⁽¹⁾ = 1 − 0.3 × (−3) = 1.9")
    # The stock slider echoes values back with noise in their last digit.
    assert {round(alpha, 9) for alpha in book.python(value="seen")} - {0.1} == {0.25, 0.8, 0.3}


def test_an_observer_may_overrule_the_hand(book, run):
    view = run(PARABOLA)
    book.python(
        "player.observe(lambda _: setattr(player, 'alpha', min(player.alpha, 0.5)), 'alpha')"
    )
    view.slide("α", 0.6, 0.99)
    agrees(book, view)
    assert view.value("α") == 0.5


def test_one_player_displayed_twice(book, run):
    one, other = run(PARABOLA, "display(player, player)"), View(book.page, 1)
    for worked, watched, alpha in ((one, other, "0.8"), (other, one, "0.5")):
        worked.preset(alpha)
        expect(watched["α, exact value"]).to_have_value(alpha)
        agrees(book, watched)
        assert (worked.painted() == watched.painted()).all()
    one["Play"].click()
    expect(one["Play"]).to_be_visible()
    agrees(book, one)
    agrees(book, other)


def test_labels_are_shown_as_typed(book, run):
    labels = ["<b>x</b>", "$ per m²", "$a$", "_x", "$b$"]
    view = run(f"gd.animate(dict.fromkeys({labels}, gd.descend(J, 0, 0.1)))")
    expect(view.root.locator(".gdviz-runner > b")).to_have_text(labels)
    view = run(f"gd.explore(J, 0, 0.1, presets=dict.fromkeys({labels}, 0.2))")
    expect(view.root.locator(".gdviz-preset")).to_have_text(labels)
    view = run(f"""gd.animate(gd.descend(gd.Regression(__import__("pandas").DataFrame(
        np.random.default_rng(0).random((20, 5)), columns={labels}), y), max_steps=9))""")
    for label in labels:
        expect(view.root.locator(".gdviz-legend")).to_contain_text(f"({label})")


def test_the_picture_follows_the_theme(book, run):
    view = run(PARABOLA)
    for theme, colours in (("Dark", DARK), ("Light", LIGHT)):
        book.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(view.root).to_have_css("color-scheme", theme.lower())
        expect(book.page.locator("#jupyterlab-splash")).to_have_count(0)
        assert view.painted(colours["paper"]).mean() > 0.7
        assert view.painted(colours["path"]).any()
        expect(view.root.locator(".gdviz-band span").last).to_have_text("diverges")


@pytest.mark.parametrize(("width", "density"), [(1000, 1.25), (879, 1.5), (1000, 2)])
def test_panels_reach_the_screen_pixel_for_pixel(browser, tmp_path, width, density):
    gd.animate(gd.descend("x^2 + 3y^2", (4, 1), 0.1)).save(file := tmp_path / "walk.html")
    window = {"width": width, "height": 700}
    with launch(browser.browser_type, density) as sharp:
        page = sharp.new_page(viewport=window, device_scale_factor=density)
        page.goto(file.as_uri())
        view = View(page)
        screen = Image.open(io.BytesIO(page.screenshot())).convert("RGB").tobytes()
        for panel in range(3):  # below its button
            assert all(row.tobytes() in screen for row in view.pixels(panel)[60:-2, 2:-2])


def test_numbers_are_spelled_as_python_spells_them(browser):
    random = np.random.default_rng(0)
    spread = random.normal(size=3000) * 10.0 ** random.integers(-12, 12, 3000)
    ties = (random.integers(1000, 10**6, 1000) + 0.5) / 2.0 ** random.integers(0, 8, 1000)
    near_ties = [float(f"{n}5e{n % 17 - 12}") for n in random.integers(1000, 10_000, 2000)]
    edges = np.array([9.9995e-5, 1e-4, 0.99995, 999.95, 9999.5, 99_999.5, 999_999.5, 1e21, 1e300])
    beside = [np.nextafter(edges, 0), edges, np.nextafter(edges, np.inf)]
    parts = [spread, spread.astype("f4"), ties, near_ties, *beside, [0, -0.0, 5e-324, 1.0625]]
    values = np.concatenate(parts).tolist()
    code = script.module("text.js").rpartition("addStyle")[0].replace("export ", "")
    with browser.new_page() as page:
        spelled = page.evaluate(
            f"text => {{ {code}; return JSON.parse(text).map(showNumber) }}", str(values)
        )
    assert [(v, s) for v, s in zip(values, spelled, strict=True) if s != show(v)] == []


def centre_of(view, panel=0):
    """Where the path's colour is on average, in pixels of the canvas."""
    return np.argwhere(view.painted(panel=panel)).mean(axis=0)[::-1]


def test_a_click_enlarges_a_panel_and_reset_puts_it_back(book, run):
    view = run("gd.explore(line, (1, 1), 0.01, max_steps=50)")
    widths = [view.canvas(i).bounding_box()["width"] for i in range(4)]
    for panel, place in ((0, (0.5, 0.5)), (1, (0.5, 0.05)), (2, (0.5, 0.5)), (3, (0.5, 0.5))):
        view.drag(view.canvas(panel), place)
        expect(view.root.locator("canvas:visible")).to_have_count(1)
        assert view.pixels(panel).shape[1] > 2 * widths[panel]
        view["Reset"].click()
        expect(view.root.locator("canvas:visible")).to_have_count(4)
    for visible in (1, 4):
        view["Enlarge: The loss surface"].press("Enter")
        expect(view.root.locator("canvas:visible")).to_have_count(visible)
    assert book.python(value="player.start") == [1, 1]


@pytest.mark.parametrize("panel", [0, 1, 2])
def test_hovering_over_a_point_tells_its_step_in_every_panel(book, run, panel):
    view = run("gd.animate(gd.descend('x^2 + 3y^2', (4, 1), 0.2, max_steps=2))")
    view["step"].press("Home")
    at, box = centre_of(view, panel), view.canvas(panel).bounding_box()
    view["step"].press("End")
    finished = [view.pixels(i) for i in range(3)]
    book.page.mouse.move(box["x"] + at[0] + 3, box["y"] + at[1])
    expect(view.root.get_by_role("tooltip")).to_have_text("step 0 (x, y) = (4, 1) J = 19")
    assert all((view.pixels(i) != finished[i]).any() for i in range(3))
    book.page.mouse.move(0, 0)
    expect(view.root.get_by_role("tooltip")).to_be_hidden()
    assert all((view.pixels(i) == finished[i]).all() for i in range(3))


@pytest.mark.parametrize(("motion", "travels"), [("no-preference", True), ("reduce", False)])
def test_the_point_travels_between_steps_unless_motion_is_reduced(book, run, motion, travels):
    book.page.emulate_media(reduced_motion=motion)
    view = run("gd.animate(gd.descend(J, 0, 0.9, max_steps=1), panels=['loss'], reveal=False)")
    view["Speed"].select_option("0.25")
    view["Play"].click()
    places = set()
    while view.count.inner_text() != "step 1 of 1":
        places.add(view.painted().nonzero()[1].max())
    book.page.emulate_media(reduced_motion="no-preference")
    assert (len(places) > 3) == travels


def test_the_dial_turns_under_the_hand(book, run):
    view = run("gd.figures.dial('x^2 + y^2', at=(1, 0), limits=[(-1, 3), (-2, 2)])")
    for place, angle in (((0.53, 0.15), 90), ((0.35, 0.49), 180), ((0.53, 0.8), 270)):
        view.drag(view.canvas(), (0.6, 0.5), place)
        assert view.value("angle φ") == pytest.approx(angle, abs=10)


def test_each_regime_is_named_under_its_own_stretch(book, run):
    view = run(PARABOLA)
    names = view.root.locator(".gdviz-band span")
    expect(names).to_have_text(["crawls", "glides", "oscillates", "bounces", "diverges"])
    ranges = (0, 0.023), (0.023, 0.5), (0.51, 0.99), (1, 1), (1.01, 2)
    for name, (low, high) in zip(names.all(), ranges, strict=True):
        (x, _), (_, y) = view.spots(name, (0.5, 0.5))[0], view.spots(view["α"], (0.5, 0.5))[0]
        book.page.mouse.click(x, y)
        assert low <= view.value("α") <= high


def test_a_figure_keeps_its_own_theme_and_its_title_is_text(book, run):
    view = run("gd.explore(J, 0, 0.1, theme='dark', title='<b>Mine</b>')")
    assert view.pixels()[0, 0].tolist() == [*bytes.fromhex(DARK["paper"][1:])]
    expect(view.root.get_by_text("<b>Mine</b>")).to_be_visible()
