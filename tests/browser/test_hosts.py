"""A player outside JupyterLab in Chromium: in Firefox, in marimo and on a published page."""

import pytest
from firefox import ENTER, FIREFOX, firefox, until
from hosts import NAMED_SCRIPTS, WIDGET_SCRIPTS, marimo, publish, served
from lab import View
from playwright.sync_api import expect

PARABOLA = "import gdviz as gd\nplayer = gd.explore('(θ - 2.5)^2', 0, 0.1, max_steps=60)\nplayer"
# As on a machine so slow that a live notebook would leave every stop for the browser to ask for.
SLOW = """import gdviz.render.player
gdviz.render.player._FIRST_SLICE = 0
player = gd.explore('(θ - 2.5)^2', 0, 0.1, max_steps=5)
player.alpha = 0.123
player"""


@pytest.mark.skipif(not FIREFOX, reason="Firefox is not on PATH, nor named in GDVIZ_FIREFOX.")
def test_firefox_drags_and_types(lab):
    with firefox() as tab:
        tab.go(lab.address(lab.write(PARABOLA)))
        context = "window.jupyterapp?.shell.currentWidget?.sessionContext"
        tab.wait_for(f"{context}?.session?.kernel?.status === 'idle'")
        tab.value("void jupyterapp.commands.execute('notebook:run-all-cells')")
        tab.wait_for("document.querySelector('.gdviz-canvas[width]')")
        tab.wait_for("!document.querySelector('.jp-OutputArea img').checkVisibility()")
        verdict = "document.querySelector('.gdviz-verdict')?.textContent"
        picture = "document.querySelector('.gdviz-canvas').toDataURL()"
        before = tab.value(picture)
        tab.drag(".gdviz-lead .gdviz-range", 0.5, 0.8, 0.99)
        tab.wait_for(f"{verdict}?.includes('Diverged')")
        until(lambda: tab.value(picture) != before, "another picture")
        tab.value("document.querySelector('.gdviz-box').focus()")
        tab.value("document.querySelector('.gdviz-box').select()")
        tab.press(f"0.321{ENTER}")
        tab.wait_for(f"{verdict}?.includes('Converged')")
        tab.wait_for("document.querySelector('.gdviz-readout').textContent.includes('0.321')")
        tab.value(f"{context}.shutdown()")


def test_in_marimo_it_is_styled_and_a_typed_value_gets_its_path(browser, tmp_path):
    with marimo(tmp_path, PARABOLA) as url, browser.new_page(color_scheme="dark") as page:
        page.goto(url)
        view = View(page)
        expect(view.root.locator(".gdviz-body")).to_have_css("display", "flex")
        expect(view.root).to_have_css("color-scheme", "light")  # the page's, not the system's
        view.type("α", 0.321)
        expect(view.readout).to_contain_text("0.321")
        assert view.painted().any()
        page.evaluate("document.body.classList.add('dark')")
        page.add_style_tag(content=".dark, .dark * { background: oklch(0.2 0 0) !important }")
        expect(view.root).to_have_css("color-scheme", "dark")


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    if not (NAMED_SCRIPTS or WIDGET_SCRIPTS.exists()):
        pytest.skip("Run scripts/fetch_widget_scripts.sh first.")
    folder = tmp_path_factory.mktemp("published")
    bowl = "gd.explore('x^2 + 3y^2', (4, 1), 0.1, max_steps=30, panels=['contour'])"
    publish(folder, "import gdviz as gd\ngd.plot(gd.descend('t^2', 1, 0.4))\n" + bowl, SLOW)
    with served(folder) as url:
        yield url


@pytest.fixture
def page(browser, published):
    with browser.new_page() as page:
        outside, errors = [], []
        page.on("request", lambda r: published[:-1] in r.url or outside.append(r.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(published)
        expect(page.locator(".gdviz-player")).to_have_count(2)
        yield page
        assert not outside and not errors


def test_a_published_figure_shows_once_and_spares_other_pictures(page):
    expect(page.locator(".gdviz-note")).to_have_count(2)
    expect(page.locator(".gdviz-note:visible")).to_have_count(0)
    expect(page.locator("img")).to_have_count(3)
    expect(page.locator("img:visible")).to_have_count(1)


def test_a_published_player_keeps_its_path_with_no_kernel(page):
    view = View(page, 1)
    expect(view.root).to_contain_text("Moving one slider puts the others back.")
    expect(view.root).not_to_contain_text("not recorded")
    expect(view["α, exact value"]).not_to_be_editable()
    view.slide("α", 0.5, 0.7)
    assert view.value("α") > 0.123 and view.painted().any()
    view.slide("start θ", 0.5, 0.9)
    assert view.value("α") == 0.123 and view.value("start θ") > 0 and view.painted().any()
    view["Reset"].click()
    assert (view.value("α"), view.value("start θ")) == (0.123, 0)
    assert view.root.get_attribute("aria-busy") != "true"


def test_a_start_that_is_dragged_on_a_published_page_moves_along_one_axis(page):
    view = View(page)
    view.drag(view.canvas(), (0.5, 0.5), (0.3, 0.7))
    assert [view.value("start x") == 4, view.value("start y") == 1].count(True) == 1
    assert view.painted().any()


def test_the_theme_is_the_hosts_mark_or_else_the_pages_own_colours(page):
    root = View(page).root
    page.evaluate("delete document.body.dataset.jpThemeLight")
    page.add_style_tag(content=":not(.gdviz-player, .gdviz-player *) {background: none !important}")
    page.add_style_tag(content=".night :not(.gdviz-player) { color: #ddd !important }")
    for change, theme in (
        ("className = 'night'", "dark"),
        ("dataset.vscodeThemeKind = 'vscode-high-contrast-light'", "light"),
        ("dataset.vscodeThemeKind = 'vscode-high-contrast'", "dark"),
    ):
        page.evaluate(f"document.body.{change}")
        expect(root).to_have_css("color-scheme", theme)


def test_a_refused_full_screen_fills_the_frame(page, published):
    page.set_content(
        f"""<iframe src="{published}" allow="fullscreen 'none'" width=900 height=3000></iframe>"""
    )
    page.wait_for_load_state()
    view = View(page.frames[1])
    before = view.root.bounding_box()["height"]
    view["Full screen"].click()
    expect(view.root).to_have_css("width", "900px")
    until(lambda: 700 < view.root.bounding_box()["height"] <= 720, "the window's height")
    assert 0 <= view.root.bounding_box()["y"] < 20
    page.keyboard.press("PageUp")
    expect(view.count).to_contain_text("step 0 of")
    page.keyboard.press("Escape")
    expect(view.root).to_have_css("position", "static")
    assert view.root.bounding_box()["height"] == pytest.approx(before, abs=25)
