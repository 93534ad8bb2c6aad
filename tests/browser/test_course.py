"""Each lesson as a learner meets it: unrun, then run, with a hand on every figure."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from gdviz.course.lessons import lessons

PIXELS = "player => [...player.querySelectorAll('canvas')].map(c => c.toDataURL()).join()"
# Other figures may still be recording their stops. A run that is missing has no verdict.
DRAWN = "p => !p.querySelector('.gdviz-count') || p.querySelector('.gdviz-verdicts > *')"
TROUBLE = "[data-mime-type$=stderr], .gdviz-notice:not(:empty)"


@pytest.mark.tour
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
            slider = player.locator(".gdviz-range").first
            slider.press("Home")
            page.wait_for_function(f"player => ({DRAWN})(player)", arg=player.element_handle())
            low = player.evaluate(PIXELS)
            slider.press("End")
            moved = f"([player, low]) => ({DRAWN})(player) && ({PIXELS})(player) !== low"
            page.wait_for_function(moved, arg=[player.element_handle(), low])
        expect(page.locator(TROUBLE)).to_have_count(0)
        assert not book.errors
