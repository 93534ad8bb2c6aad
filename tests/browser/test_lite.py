"""The exported JupyterLite, on a plain static host, under a path, with no other host in reach."""

import json
import os
import re
import subprocess
import sys

import nbformat
import pytest
from exercises import SOLUTIONS
from lab import View
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect
from static_host import expose, hosted, learner, open_lite

from gdviz.course.lessons import lessons
from gdviz.render.notebook import OFFLINE_BYTES

PATH = "some course/2027/"
TROUBLE = "[data-mime-type$=stderr], .gdviz-notice:not(:empty)"


def export(site, *named):
    command = [sys.executable, "-c", "from gdviz.course.cli import main; main()"]
    small = os.environ | {OFFLINE_BYTES: "150000"}
    subprocess.run([*command, "export", site, "--lite", *named], env=small, check=True)
    expose(site)


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    (folder / "data").mkdir()
    (folder / "data/rows.csv").write_text("1,3\n2,5\n3,7\n")
    (folder / "marks.csv").write_text("private")
    Image.new("RGB", (40, 30), "red").save(folder / "board.png")
    notes = {"slideshow": {"slide_type": "notes"}}
    cells = [
        new_markdown_cell('# Mine\n\n![the board](board.png) <img alt="again" src="board.png">'),
        new_markdown_cell("Pause for the joke.", metadata=notes),
        new_code_cell(
            "import numpy as np\nimport gdviz as gd\n"
            "line = gd.Regression(*np.loadtxt('data/rows.csv', delimiter=',').T)\n"
            "print(line.exact.round(6))"
        ),
        new_code_cell("gd.Playground()"),
        new_code_cell("a_typo", metadata={"tags": ["raises-exception"]}),
    ]
    nbformat.write(new_notebook(cells=cells), folder / "my week.ipynb")
    return folder


@pytest.fixture(scope="module")
def site(browser, own, tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    export(root / PATH, "03", "04", own / "my week.ipynb", own / "data/rows.csv")
    with hosted(root) as server:
        server.site, server.folder = server.url + PATH, root / PATH
        yield server


def test_a_lesson_runs_from_its_page_with_formulas_and_sliders(browser, site):
    with learner(browser) as context:
        page = context.new_page()
        page.goto(f"{site.site}{lessons()[4].stem}.html")
        page.get_by_role("link", name="Run it").click()
        page.get_by_text("Run all", exact=True).first.click()  # before Python has started
        expect(page.locator(".gdviz-player").first).to_be_in_viewport(timeout=90_000)
        expect(page.locator(".gdviz-player")).to_have_count(7, timeout=90_000)
        view = View(page)
        view.root.press("End")
        before = view.pixels()
        view.slide("α", 0.3, 0.6)
        assert (view.pixels() != before).any()
        view.type("α", 1.234)
        expect(view.verdict).to_contain_text("Diverged")
        expect(page.locator(TROUBLE)).to_have_count(0)
        expect(page.locator(".gdviz-note:visible")).to_have_count(0)
        assert not context.outside


def test_a_passed_exercise_outlives_a_reload_and_a_new_export(browser, site):
    name, cells = lessons()[3].name, nbformat.read(lessons()[3], 4).cells
    place = next(i for i, cell in enumerate(cells) if "def error_after" in cell.source)
    with learner(browser) as context:
        book = open_lite(context, site.site, name)
        page = book.page
        book.run_cell(1)
        book.go_to(place).locator(".cm-content").click()
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(SOLUTIONS["error_after"])
        for _ in range(2):
            page.keyboard.press("Shift+Enter")
        expect(book.go_to(place + 1)).to_contain_text("Correct")
        expect(book.go_to(place + 1).locator(".gdviz-player")).to_be_visible()
        page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")  # with no Ctrl+S

        export(site.folder, "03")
        book.load()
        expect(book.go_to(place)).to_contain_text("** steps")
        expect(page.get_by_text("model not found").locator("visible=true")).to_have_count(0)
        with page.expect_download() as saved:
            page.get_by_text("Kept in this browser only. Download").click()
        assert "** steps" in nbformat.read(saved.value.path(), 4).cells[place].source
        assert not context.outside


def test_a_teachers_notebook_has_its_data_its_picture_and_the_playground(browser, site):
    with learner(browser) as context:
        book = open_lite(context, site.site, "my week.ipynb")
        page = book.page
        expect(page.get_by_alt_text("the board")).to_have_js_property("naturalWidth", 40)
        expect(page.get_by_alt_text("again")).to_have_js_property("naturalWidth", 40)
        page.get_by_text("Run all", exact=True).first.click()
        expect(page.get_by_text("[1. 2.]")).to_be_visible()
        expect(page.get_by_text("is not defined")).to_be_attached()
        page.wait_for_timeout(1500)  # for the request that the error dropped to be overdue
        View(page).type("α", 7.654)
        expect(page.locator(".gdviz-verdict")).to_contain_text("Diverged")
        page.get_by_label("Landscape").select_option("data: moons")
        expect(page.locator(".gdviz-verdict")).to_contain_text("rows")
        expect(page.get_by_label("Activation")).to_be_visible()
        assert not context.outside

        context.route(re.compile("^https://"), lambda route: route.abort())
        book.rewrite(1, "gd.plot(gd.descend(line))")
        book.run_cell(1)
        expect(book.go_to(1)).to_contain_text("This needs matplotlib, which the browser fetches")


def test_only_what_was_named_is_published(site, own):
    files = site.folder / "lite/files"
    names = {path.relative_to(files).as_posix() for path in files.rglob("*.*")}
    assert names == {lessons()[3].name, lessons()[4].name, "my week.ipynb", "data/rows.csv"}
    texts = [
        p.read_text("utf-8") for p in site.folder.rglob("*") if p.suffix in (".json", ".ipynb")
    ]
    assert not any("joke" in text or str(own) in text or sys.prefix in text for text in texts)
    config = json.loads((site.folder / "lite/jupyter-lite.json").read_bytes())
    assert "nbgrader" not in str(config)
