"""A learner and a teacher in JupyterLab with its default settings, by real keys and clicks."""

import shutil

import pytest
from clicker import teach
from lab import View, jupyterlab
from playwright.sync_api import expect

from gdviz.course.lessons import lessons


@pytest.fixture(scope="module")
def lab(browser):
    with jupyterlab(browser, windowing=None) as server:
        for lesson in lessons():
            shutil.copy(lesson, server.folder)
        yield server


def bring_to_life(book, cell):
    """Do as the figure says, and return how far its cell has moved."""
    expect(cell).to_contain_text("run all", ignore_case=True)
    before = cell.bounding_box()["y"]
    book.page.locator(".jp-Toolbar").get_by_text("Run all", exact=True).click()
    expect(cell.locator(".gdviz-canvas[width]").first).to_be_visible()
    expect(book.page.locator(".gdviz-notice:visible")).to_have_count(0)
    book.wait_for_kernel()
    book.page.wait_for_timeout(1000)
    expect(book.page.locator("[data-mime-type$=stderr]")).to_have_count(0)
    return abs(cell.bounding_box()["y"] - before)


def test_one_press_brings_a_lesson_to_life_where_the_reader_is(lab):
    with lab.open(lessons()[0].name, height=720) as book:
        cell = book.go_to(2)
        assert bring_to_life(book, cell) < 30
        book.restart_kernel()
        expect(View(book.page).notice).to_contain_text("lost its kernel")
        assert bring_to_life(book, cell) < 30
    with lab.open(lessons()[3].name, height=720) as book:
        cell = book.go_to(5)
        book.page.wait_for_timeout(500)
        assert bring_to_life(book, cell) < 30


def test_a_figure_takes_only_its_own_keys(lab):
    name = lab.write("import gdviz as gd\ngd.explore('x^2', 1, 0.1)", "old = 1")
    with lab.open(name) as book:
        book.run_all()
        book.page.get_by_text("old = 1").click()
        book.page.keyboard.type("  # my answer")
        view = View(book.page)
        view.slide("α", 0.5, 0.7)
        alpha = view.value("α")
        book.page.keyboard.press("ArrowUp")
        assert view.value("α") > alpha
        with book.page.expect_response(
            lambda reply: reply.request.method == "PUT" and name in reply.url
        ):
            book.page.keyboard.press("Control+s")
        assert "my answer" in (lab.folder / name).read_text("utf-8")


@pytest.mark.parametrize("number", [3, 6])
@pytest.mark.tour
def test_a_live_lesson_is_taught_with_a_clicker_and_stays_as_it_was(lab, number):
    source = "jupyterapp.shell.currentWidget.model.toString()"
    with lab.open(lessons()[number].name, 1280, 720) as book:
        page = book.page
        book.run_all()
        before = page.evaluate(source)
        page.get_by_role("button", name="Present").click()
        teach(page)
        for key in ("Space", "ArrowRight", "ArrowLeft", "ArrowLeft", "x", "m", "Escape"):
            page.keyboard.press(key)
        expect(page.locator("#place")).to_have_count(0)
        expect(page.locator("[data-slide=fragment] .jp-RenderedText:visible")).to_have_count(0)
        assert page.evaluate(source) == before
        assert not book.errors


def test_slides_begin_at_once_go_on_to_the_next_lesson_and_end_in_place(lab):
    with lab.open(lessons()[4].name, 1280, 720) as book:
        page, place = book.page, book.page.locator("#place")
        page.get_by_role("button", name="Present").click()
        expect(place).to_contain_text("1 / ")
        page.keyboard.press("End")
        page.get_by_role("link", name="05 What makes").click()
        expect(page.get_by_role("heading", name="05 What makes")).to_be_in_viewport()
        expect(place).to_contain_text("1 / ")
        for key in ("End", "Escape"):
            page.keyboard.press(key)
        expect(page.get_by_role("heading", name="What to remember").last).to_be_in_viewport()
