"""The playground under a learner's hands."""

from pathlib import Path

import numpy as np
import pytest
from lab import View
from playwright.sync_api import expect

from gdviz.course.file_button import MAX_UPLOAD

SAVED = Path(__file__).parents[1] / "data" / "class.xlsx"


class Ground:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".gdviz-playground")
        self.verdict = self.root.locator(".gdviz-verdict")
        self.error = self.root.locator(".widget-html [role=alert]")
        self.code = self.root.locator("code")

    def __getitem__(self, label):
        return self.root.get_by_label(label, exact=True)

    def type(self, formula):
        self["Formula"].fill(formula)
        self["Formula"].press("Enter")

    def open(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.root.get_by_role("button", name="Open a data file").click()
        chooser.value.set_files(path)


@pytest.fixture(scope="module")
def book(lab):
    with lab.open(lab.write("import gdviz as gd\ngd.Playground()")) as opened:
        opened.run_all()
        yield opened


@pytest.fixture
def ground(book):
    ground = Ground(book.page)
    ground["Rule"].select_option("plain descent")
    yield ground
    assert not book.errors


def test_a_formula_keeps_its_start_under_a_new_rule_and_loses_its_picture_to_a_typo(ground):
    ground.type("½(x − 7)²")
    expect(ground.verdict).to_contain_text("x = 7,")
    expect(ground.root.locator("mjx-container")).to_be_visible()
    View(ground.page).type("start x", 3)
    expect(ground.code).to_contain_text("start=3.0")
    ground["Rule"].select_option("Momentum")
    expect(ground.code).to_contain_text("Momentum")
    expect(ground.code).to_contain_text("start=3.0")
    ground.type("sinn(x)")
    expect(ground.error).to_contain_text("sinn")
    expect(ground.verdict).to_be_hidden()
    ground["Landscape"].select_option("parabola")
    expect(ground.verdict).to_be_visible()
    expect(ground.error).to_be_hidden()


def test_a_workbook_opens_on_its_equation_and_offers_its_sheets(ground):
    ground.open(SAVED)
    expect(ground.verdict).to_contain_text("the fit is weight = −84.37 + 0.8799·height.")
    expect(ground.root).to_contain_text("Left out lines 10 (Min), 11 (Max), 12 (StDev)")
    expect(ground.root).to_contain_text("dates or times in 'measured'")
    ground["Sheet"].select_option("Taxi")
    expect(ground.verdict).to_contain_text("fare = 3 + 2·km.")
    ground.type("x^^2+")
    expect(ground.error).to_contain_text("two signs")
    ground["Landscape"].select_option("file: class.xlsx")
    expect(ground["Sheet"]).to_be_visible()
    expect(ground.verdict).to_contain_text("fare = 3 + 2·km.")


def test_the_same_file_is_read_again_once_it_is_mended(ground, tmp_path):
    path, table = tmp_path / "lab.csv", "<b>größe</b>;$a$\n1;3,5\n2;5,5\n3;7,5\n"
    path.write_text(table + "4;oops\n", "cp1252")
    ground.open(path)
    expect(ground.error).to_contain_text("choose another “Encoding”")
    expect(ground.verdict).to_be_hidden()
    ground["Encoding"].select_option("Western (Windows)")
    expect(ground.error).to_contain_text("Line 5, column '$a$'")
    path.write_text(table, "utf-8")
    ground.open(path)
    expect(ground.verdict).to_contain_text("$a$ = 1.5 + 2·<b>größe</b>.")
    expect(ground.code).to_contain_text("'$a$', ['<b>größe</b>']")


def test_a_large_file_arrives_and_a_larger_one_is_refused(ground, tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(MAX_UPLOAD + 1)
    ground.open(path)
    expect(ground.error).to_contain_text("limit of 50 MB")
    path.write_text("note,x,y\n" + "".join(f"{'a' * 500},{i},{5 - i}\n" for i in range(24_000)))
    assert path.stat().st_size > 10 * 2**20
    ground.open(path)
    expect(ground.root).to_contain_text("Fitting 24,000 rows.")
    expect(ground.verdict).to_contain_text("y = 5 − 1·x.")


def test_a_network_is_built_by_hand_and_its_picture_fits_a_small_screen(ground):
    ground["Landscape"].select_option("data: moons")
    ground["Units"].select_option("6")
    expect(ground.code).to_contain_text("hidden=(6,)")
    ground.root.get_by_role("button", name="New start").click()
    expect(ground.code).to_contain_text("seed=1, validation")
    expect(ground["Degree"]).to_be_hidden()
    top, picture = ground.root.bounding_box(), View(ground.page).canvas().bounding_box()
    assert picture["y"] + picture["height"] - top["y"] < 600  # a notebook's part of 720 pixels
    ground["Rule"].select_option("Newton")
    expect(ground.error).to_contain_text("not offered for a network")
    ground["Model"].select_option("logistic")
    expect(ground.verdict).to_contain_text("Converged")


@pytest.mark.parametrize("features", [2, 4, 5, 9])
def test_a_files_pickers_and_its_play_bar_share_a_small_screen(ground, tmp_path, features):
    path, size = tmp_path / f"wide{features}.csv", ground.page.viewport_size
    rows = np.random.default_rng(0).normal(size=(60, features + 1))
    names = ",".join(f"column_{i}" for i in range(features + 1))
    np.savetxt(path, rows, delimiter=",", header=names, comments="")
    ground.page.set_viewport_size({"width": 1280, "height": 720})
    ground.open(path)
    expect(ground.verdict).to_contain_text(f"column_{features} = ")
    ground["Rule"].select_option("Momentum")
    expect(ground["β"]).to_be_visible()
    top, bar = ground.root.bounding_box(), ground["Play"].bounding_box()
    room = ground.page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
    ground.page.set_viewport_size(size)
    assert bar["y"] + bar["height"] - top["y"] < room
