"""An exported site, opened from file:// with every other request blocked."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from clicker import teach
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

import gdviz as gd
from gdviz.course.lessons import lessons
from gdviz.render.notebook import OFFLINE_BYTES

LABEL = "</script><b>"
EQUATIONS = r"""## Equations with $\alpha$

$$\begin{aligned} J(\theta) &= \frac{1}{2m} |X\theta - y|^2 \\
\nabla J &= \begin{bmatrix} 1 & x_1 \\ 1 & x_2 \end{bmatrix}^\top
\begin{pmatrix} -1 \\ 2 \cos\phi \end{pmatrix} = -\sum_{i=1}^m \sqrt{e_i} \end{aligned}$$

| $\alpha$ | $|1 - 2\alpha|$ |
|---|---|
| 0.1 | $0.8$ |

![a remote picture](https://example.invalid/a.png)
<script src="https://example.invalid/a.js"></script>
"""
ANSWER = """Which α lands in one step?

<details><summary>Answer</summary>

It is $\\alpha = 1/2$.

```python
theta = theta - 0.5 * slope(theta)  # one step
```

</details>"""


def slide(kind, cell):
    cell.metadata.slideshow = {"slide_type": kind}
    return cell


TALK = [
    slide("slide", new_markdown_cell("# A talk\n\nHow large may a step be?")),
    slide("skip", new_code_cell("import gdviz as gd")),
    new_code_cell("gd.explore(lambda t: (t - 2.5)**2 - 1, start=0, alpha=0.1)"),
    slide("slide", new_markdown_cell(ANSWER)),
    slide("notes", new_markdown_cell("Wait for hands.")),
    slide("fragment", new_markdown_cell("An afterthought.")),
    slide("subslide", new_markdown_cell(EQUATIONS)),
    slide("slide", new_markdown_cell('Your guess: <input id="guess"> [More](plain.ipynb)')),
    new_code_cell(f"print({LABEL!r})\ngd.animate({{{LABEL!r}: gd.descend('x^2', 1, 0.1)}})"),
]
PLAIN = [new_markdown_cell("# One\n\nFirst.\n\n## Two\n\nSecond."), new_markdown_cell("## Three")]

CROWDED = [
    new_markdown_cell("# Full\n\n<details>\n\n" + "A line.\n\n" * lines + "</details>")
    for lines in (16, 30)
]


def export(folder, notebooks, player_bytes):
    """By the command, in a process apart from Playwright's event loop."""
    command = [Path(sys.executable).with_name("gdviz"), "export", folder, *notebooks]
    environment = {**os.environ, OFFLINE_BYTES: str(player_bytes)}
    subprocess.run(command, env=environment, check=True, timeout=600)
    return folder


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("talk")
    notebooks = [folder / f"{name}.ipynb" for name in ("talk", "plain", "crowded")]
    for notebook, cells in zip(notebooks, [TALK, PLAIN, CROWDED], strict=True):
        nbformat.write(new_notebook(cells=cells), notebook)
    return export(folder / "site", notebooks, 150_000)


@pytest.fixture(scope="module")
def course(browser, tmp_path_factory):
    return export(tmp_path_factory.mktemp("course"), lessons(), 130_000)


@contextmanager
def visit(browser, file, width=1280, height=720):
    """The page, once its players are up. It must ask for nothing and report no error."""
    page, trouble = browser.new_page(viewport={"width": width, "height": height}), []
    page.route(re.compile("^(?!file:)"), lambda route: route.abort())
    page.on("request", lambda sent: is_page(sent) or trouble.append(sent.url))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
    try:
        page.goto(file.as_uri())
        expect(page.locator(".gdviz-saved:empty")).to_have_count(0, timeout=30_000)
        expect(page.locator("html:not([data-typeset]) #mathjax")).to_have_count(0, timeout=30_000)
        yield page
    finally:
        page.close()
    assert trouble == []


def is_page(request):
    return request.url.startswith("file:") and request.is_navigation_request()


@pytest.fixture
def talk(browser, site):
    with visit(browser, site / "talk.html") as page:
        yield page


def press(page, *keys):
    """Returns the place in the slides afterwards, such as "2 / 4"."""
    for key in keys:
        page.keyboard.press(key)
    return "".join(page.locator("#place").all_text_contents())


def test_sliders_show_the_numbers_that_python_gives(talk):
    player = talk.locator(".gdviz-player").first
    sliders, boxes = player.locator(".gdviz-slider .gdviz-range"), player.locator(".gdviz-box")
    seen = set()
    for slider, key in [(0, "ArrowRight"), (1, "ArrowLeft"), (0, "End"), (0, "Home")]:
        sliders.nth(slider).press(key)
        alpha, start = (float(box.input_value()) for box in boxes.all())
        twin = gd.explore(lambda t: (t - 2.5) ** 2 - 1, start=0, alpha=0.1)
        twin.alpha, twin.start = alpha, start
        expect(player.locator(".gdviz-verdict")).to_have_text(twin.trace.summary)
        seen.add((alpha, start))
    assert len(seen) == 4


def test_a_label_stays_text(talk):
    expect(talk.locator("pre.output")).to_have_text(LABEL)
    expect(talk.locator(".gdviz-player").last).to_contain_text(LABEL)


def test_a_clicker_opens_answers_and_fragments_before_it_moves_on(talk):
    answer, afterthought = talk.get_by_text("It is"), talk.get_by_text("An afterthought")
    assert press(talk, "s") == "1 / 4"
    expect(talk.get_by_text("import gdviz")).to_be_hidden()
    assert press(talk, "PageDown") == "2 / 4"
    assert (answer.is_visible(), afterthought.is_visible()) == (False, False)
    assert press(talk, "ArrowRight") == "2 / 4"
    assert (answer.is_visible(), afterthought.is_visible()) == (True, False)
    assert press(talk, "Space") == "2 / 4"
    assert afterthought.is_visible()
    expect(talk.get_by_text("Wait for hands")).to_be_hidden()
    assert press(talk, "PageDown", "PageDown", "PageDown") == "4 / 4"
    assert press(talk, "PageUp", "ArrowLeft") == "2 / 4"
    assert answer.is_visible()
    press(talk, "Escape")
    expect(talk.get_by_text("import gdviz")).to_be_visible()


def test_a_slider_keeps_the_arrows_but_not_the_page_keys(talk):
    talk.get_by_role("button", name="Slides").click()
    box = talk.locator(".gdviz-box").first
    talk.locator(".gdviz-range").first.focus()
    before = box.input_value()
    assert press(talk, "ArrowLeft") == "1 / 4"
    moved = box.input_value()
    assert moved != before
    assert press(talk, "PageDown") == "2 / 4"
    assert press(talk, "PageUp") == "1 / 4"
    assert box.input_value() == moved


def test_a_full_screen_player_has_the_clicker_for_three_presses(talk):
    press(talk, "s", "f")
    expect(talk.locator(".gdviz-player:fullscreen")).to_be_focused()
    press(talk, "PageDown")
    expect(talk.get_by_label("Pause")).to_be_visible()
    press(talk, "PageDown")
    expect(talk.locator(".gdviz-count").first).to_have_text("step 59 of 59")
    assert press(talk, "PageDown") == "1 / 4"
    expect(talk.locator(":fullscreen")).to_have_count(0)
    assert press(talk, "PageDown") == "2 / 4"


def test_after_a_click_on_play_the_arrows_still_turn_slides(talk):
    press(talk, "s")
    talk.get_by_label("Play").first.click()
    expect(talk.locator("main")).to_be_focused()
    assert press(talk, "ArrowRight") == "2 / 4"


def test_a_link_to_the_next_page_goes_on_with_the_slides(talk):
    press(talk, "s", "End")
    talk.get_by_role("link", name="More").click()
    expect(talk.locator("#place")).to_have_text("1 / 3")


def test_a_text_box_has_every_key_but_the_clickers(talk):
    press(talk, "s", "End")
    talk.locator("#guess").click()
    assert press(talk, "s", "Space", "ArrowLeft") == "4 / 4"
    expect(talk.locator("#guess")).to_have_value("s ")
    assert press(talk, "PageUp") == "3 / 4"


def test_reloading_keeps_the_slide(talk):
    press(talk, "s", "PageDown")
    talk.reload()
    expect(talk.locator("#place")).to_have_text("2 / 4")


def test_without_metadata_slides_begin_at_headings(browser, site):
    with visit(browser, site / "plain.html") as page:
        assert press(page, "s", "PageDown") == "2 / 3"
        assert page.locator("main").inner_text().split() == ["Two", "Second."]


def test_links_lead_from_page_to_page(browser, site):
    with visit(browser, site / "index.html") as page:
        for link, title in [("A talk", "A talk"), ("More", "One"), ("Previous", "A talk")]:
            page.get_by_role("link", name=link).first.click()
            expect(page).to_have_title(title)
        page.get_by_role("link", name="Contents").first.click()
        expect(page.get_by_text("How large may a step be?")).to_be_visible()


def test_aligned_equations_line_up(talk):
    signs = talk.locator(".equation use[data-c='3D']")
    first, second = (sign.bounding_box() for sign in signs.all()[:2])
    assert first["x"] == pytest.approx(second["x"], abs=1)
    assert first["y"] < second["y"]


_OVERFLOWS = """async () => {
  await new Promise(requestAnimationFrame);
  const main = document.querySelector("main");
  const boxes = [main, ...main.querySelectorAll("pre, table, .equation")];
  return main.scrollHeight > innerHeight || boxes.some((box) => box.scrollWidth > box.clientWidth);
}"""
_PROSE = """() => {
  const copy = document.querySelector("main").cloneNode(true);
  for (const code of copy.querySelectorAll("pre, code, style")) code.remove();
  return copy.textContent;
}"""


def overflowing_slides(page):
    """Walk to the end with PageDown, which opens every answer on the way."""
    place, overflowing = press(page, "s"), set()
    last = "{0} / {0}".format(place.split()[-1])
    folded = page.locator(
        "details:not([open], .source):visible, .gdviz-awaited:not(.gdviz-offstage)"
    )
    for _ in range(200):
        if page.evaluate(_OVERFLOWS):
            page.wait_for_timeout(300)  # a slide that has grown is fitted afresh in the next frame
            overflowing |= {place} if page.evaluate(_OVERFLOWS) else set()
        if place == last and not folded.count():
            return overflowing
        place = press(page, "PageDown")
    pytest.fail(f"PageDown stops at slide {place}.")


def test_a_crowded_slide_shrinks_but_only_so_far(browser, site):
    with visit(browser, site / "crowded.html") as page:
        assert overflowing_slides(page) == {"2 / 2"}


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.stem)
@pytest.mark.tour
def test_a_lesson_is_typeset_and_fits_a_projector_and_a_phone(browser, course, lesson):
    with visit(browser, course / f"{lesson.stem}.html") as page:
        assert re.findall(r"\$|\\[A-Za-z]+", page.evaluate(_PROSE)) == []
        assert overflowing_slides(page) == set()
        press(page, "Escape")
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("number", [3, 6])
@pytest.mark.tour
def test_a_lesson_is_taught_with_a_clicker(browser, course, number):
    with visit(browser, course / f"{lessons()[number].stem}.html") as page:
        printed = page.locator("[data-slide=fragment] pre.output").first
        expect(printed).to_be_hidden()
        page.locator(".cell:has(+ [data-slide=fragment]) summary").first.click()
        expect(printed).to_be_visible()
        page.evaluate("scrollTo(0, 0)")
        page.keyboard.press("s")
        teach(page)


@pytest.mark.parametrize("number", [3, 6])
@pytest.mark.tour
def test_a_lesson_is_read_on_a_phone(browser, course, number):
    page = browser.new_page(viewport={"width": 390, "height": 720}, has_touch=True, is_mobile=True)
    page.goto((course / f"{lessons()[number].stem}.html").as_uri())
    expect(page.locator(".gdviz-saved:empty")).to_have_count(0)
    screen = page.context.new_cdp_session(page)

    def swipe(target, across, down):
        target.evaluate("it => it.scrollIntoView({block: 'center'})")
        box = target.bounding_box()
        x, y = box["x"] + 0.7 * box["width"], box["y"] + box["height"] / 2
        for k in range(8):
            spot = {"x": x + across * k / 7, "y": y + down * k / 7}
            touch = {"type": "touchMove" if k else "touchStart", "touchPoints": [spot]}
            screen.send("Input.dispatchTouchEvent", touch)
            page.wait_for_timeout(30 if k < 7 else 150)  # it rests, so that the page does not glide
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    for player in page.locator(".gdviz-player").all():
        picture, play = player.locator("canvas:visible"), player.get_by_label("Play")
        assert player.bounding_box()["height"] < 720
        assert all(
            each.bounding_box()["height"] >= 44 for each in player.locator(".gdviz-range").all()
        )
        for tab in player.locator(".gdviz-tab:visible").all()[::-1]:
            tab.tap()
            expect(picture).to_have_attribute("width", re.compile(r"3\d\d"))
        assert play.is_visible()

    player = page.locator(".gdviz-player:has(.gdviz-lead)").first
    boxes = player.locator(".gdviz-box")
    opening = [box.input_value() for box in boxes.all()]
    player.locator(".gdviz-tab").nth(int(number == 6)).tap()
    draggable = player.locator("canvas[data-hand=drag]:visible").all()  # if the start can move
    assert len(draggable) == (len(opening) > 1)
    for target in (player.locator(".gdviz-range").first, *draggable):
        swipe(target, 6, -120)
        assert [box.input_value() for box in boxes.all()] == opening
        assert target.bounding_box()["y"] + target.bounding_box()["height"] / 2 < 300  # it scrolled
        swipe(target, 70, 4)
        assert [box.input_value() for box in boxes.all()] != opening
        player.get_by_label("Reset", exact=True).tap()
        expect(boxes.first).to_have_value(opening[0])
        assert [box.input_value() for box in boxes.all()] == opening
    page.close()


def test_a_clicker_scrolls_through_a_slide_that_is_too_tall(browser, site):
    with visit(browser, site / "crowded.html") as page:
        assert press(page, "s", "End", "PageDown") == "2 / 2"
        expect(page.get_by_text("A line.").last).not_to_be_in_viewport()
        press(page, "PageDown", "PageDown")
        expect(page.get_by_text("A line.").last).to_be_in_viewport()


def test_contents_quotes_equations_apart_from_their_pages(browser, tmp_path):
    opening = r"\begin{equation}x \in \R \label{a}\end{equation} See \eqref{a} and $\eqref{late}$."
    late = r"\begin{equation}y\label{late}\end{equation}"
    cells = [r"$\newcommand{\R}{\mathbb{R}}$", f"# Week\n\n{opening}", late]
    for name in "ab":
        notebook = tmp_path / f"{name}.ipynb"
        nbformat.write(new_notebook(cells=[*map(new_markdown_cell, cells)]), notebook)
        export(tmp_path / "site", [notebook], 60_000)
    with visit(browser, tmp_path / "site/index.html") as page:
        expect(page.locator("li p .equation use[data-c='211D']")).to_have_count(2)
        expect(page.locator("[data-mml-node=merror], [fill=red], use[data-c='3F']")).to_have_count(
            0
        )
        expect(page.locator("li p").last).to_contain_text("See (…) and")
