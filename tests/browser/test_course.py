"""Each lesson as a learner meets it: unrun, then run, with a hand on every figure."""

import shutil
from importlib.util import find_spec

import nbformat
import pytest
from playwright.sync_api import expect

from gdviz.course.lessons import lessons

PIXELS = "player => [...player.querySelectorAll('canvas')].map(c => c.toDataURL()).join()"
TROUBLE = "[data-mime-type$=stderr], .gdviz-notice:not(:empty)"
WALK_THE_DECK = """async () => {
  const book = jupyterapp.shell.currentWidget.content, slides = [];
  for (const answer of document.querySelectorAll("details")) answer.open = true;
  book.activeCellIndex = 0;
  await jupyterapp.commands.execute("deck:start");
  for (let presses = 0; presses < 80 && !slides.at(-1)?.last; presses++) {
    for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    const shown = [...document.querySelectorAll(".jp-Cell.jp-deck-mod-visible")];
    const [top, bottom] = [[0, "top"], [-1, "bottom"]].map(
      ([cell, side]) => shown.at(cell).getBoundingClientRect()[side]);
    slides.push({top, bottom, last: book.activeCellIndex === book.widgets.length - 1});
    await jupyterapp.commands.execute("deck:forward");
  }
  await jupyterapp.commands.execute("deck:stop");
  return slides;
}"""


@pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.name[:2])
def test_every_figure_shows_unrun_and_moves_when_run(lab, lesson):
    outputs = [o for cell in nbformat.read(lesson, 4).cells for o in cell.get("outputs", [])]
    figures = sum("image/png" in output.get("data", {}) for output in outputs)
    shutil.copy(lesson, lab.folder)
    with lab.open(lesson.name) as book:
        page = book.page
        expect(page.locator(".jp-RenderedImage img:visible")).to_have_count(figures)
        expect(page.get_by_text("model not found").locator("visible=true")).to_have_count(0)
        book.run_all()
        expect(page.locator(".gdviz-player")).to_have_count(figures, timeout=30_000)
        expect(page.locator(".gdviz-note:visible")).to_have_count(0)
        for player in page.locator(".gdviz-player").all():
            player.press("End")  # past a hidden answer, to the finished path
            slider, seen = player.locator(".gdviz-range").first, set()
            for end in ("Home", "End"):
                slider.press(end)
                book.settle()
                seen.add(player.evaluate(PIXELS))
            assert len(seen) == 2
        expect(page.locator(TROUBLE)).to_have_count(0)
        assert not book.errors
        if find_spec("jupyterlab_deck"):
            page.set_viewport_size({"width": 1280, "height": 720})
            slides = page.evaluate(WALK_THE_DECK)
            assert slides[-1]["last"]
            assert [slide for slide in slides if slide["top"] < 0 or slide["bottom"] > 720] == []


def test_the_playground_takes_a_formula_and_a_file(lab):
    with lab.open(lab.write("import gdviz as gd\ngd.Playground()")) as book:
        page = book.page
        book.run_all()
        verdict, box = page.locator(".gdviz-verdict"), page.get_by_label("Formula")
        box.fill("½(x − 7)²")
        box.press("Enter")
        expect(verdict).to_contain_text("x = 7,", timeout=30_000)
        expect(page.locator(".gdviz-playground mjx-container")).to_be_visible()
        box.fill("sinn(x)")
        box.press("Enter")
        expect(page.locator(".widget-html [role=alert]")).to_contain_text("sinn")
        expect(verdict).to_contain_text("x = 7,")

        table = "<b>x</b>;$a$\n1;3,5\n2;5,5\n3;7,5\n"
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Data file").click()
        chooser.value.set_files(
            {"name": "lab.csv", "mimeType": "text/csv", "buffer": table.encode()}
        )
        expect(verdict).to_contain_text("θ = (1.5, 2)", timeout=30_000)
        expect(page.locator(".gdviz-playground")).to_contain_text("Regression of $a$ on <b>x</b>")
        expect(page.locator(".gdviz-playground code")).to_contain_text("'$a$', ['<b>x</b>']")
        assert not book.errors
