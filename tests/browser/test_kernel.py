"""Figures through the life of a kernel: busy, interrupted, reloaded, restarted and shut down."""

import pytest
from lab import View, jupyterlab
from playwright.sync_api import expect

SETUP = """import gc, os, time, gdviz as gd, ipywidgets
def J(t):
    while os.path.exists("brake"):
        time.sleep(0.02)
    return (t - 2.5)**2 - 1"""
EXPLORER = "player = gd.explore(J, 0, 0.1, max_steps=200)\nplayer.step = 1\nplayer"
SESSION = "jupyterapp.shell.currentWidget.sessionContext"
STILL, NOTE = ".jp-OutputArea img:visible", ".gdviz-note:visible"


@pytest.fixture(scope="module")
def book(lab):
    with lab.open(lab.write(SETUP, EXPLORER, "")) as opened:
        yield opened


@pytest.fixture
def view(book):
    book.errors.clear()
    book.run_cell(0)
    book.run_cell(1)
    return View(book.page)


@pytest.fixture
def brake(lab):
    """While this file exists, the kernel is stuck in J."""
    yield (file := lab.folder / "brake")
    file.unlink(missing_ok=True)


def shows(view, start, alpha):
    """The sliders have these values, and the first step is theirs."""
    expect(view.readout).to_contain_text(f"θ⁽¹⁾ = {start:g} − {alpha:g} × ")
    assert (view.value("start θ"), view.value("α")) == (start, alpha)
    assert view.painted().any()


def shows_no_path(view):
    expect(view.readout).to_have_text("")
    assert not view.painted().any()


def test_a_plot_shows_exactly_once(lab):
    cells = {
        "import gdviz as gd\nrun = gd.descend('t^2', 1, 0.4)\ngd.plot(run)": 1,
        "gd.plot(run)": 1,
        "figure = gd.plot(run)": 1,
        "figure": 1,
        "display(figure)\nfigure.axes[0].set_title('Restyled')\nfigure": 2,
        "for _ in range(3): gd.plot(run)": 3,
        "import ipywidgets\nw = ipywidgets.interact(lambda n=1: gd.plot(run))": 1,
        "@ipywidgets.interact(n=(0, 9))\ndef draw(n): print('n is', n); gd.plot(run)": 1,
        "from matplotlib import pyplot": 0,
    }
    with lab.open(lab.write(*cells)) as book:
        book.run_all()
        book.page.locator(".noUi-handle").last.press("ArrowRight")
        expect(book.page.get_by_text("n is 5")).to_be_visible()
        assert book.python(value="pyplot.get_fignums()") == []
        for index, pictures in enumerate(cells.values()):
            expect(book.page.locator(".jp-Cell").nth(index).locator(STILL)).to_have_count(pictures)


def test_a_player_inside_an_output_widget_hides_none_of_its_neighbours(lab):
    cell = """gd.plot(gd.descend(J, 0)); print("between")
for _ in range(2):
    ipywidgets.interact(lambda n=1: gd.animate(gd.descend(J, n)))"""
    with lab.open(lab.write(SETUP, cell)) as book:
        book.run_all()
        expect(book.page.locator(".gdviz-player:visible")).to_have_count(2)
        expect(book.page.locator(".jp-OutputArea").get_by_text("between")).to_be_visible()
        expect(book.page.locator(STILL)).to_have_count(1)
        expect(book.page.locator(NOTE)).to_have_count(0)


def test_a_closed_player_brings_back_its_still(book, view):
    expect(book.page.locator(f"{STILL}, {NOTE}")).to_have_count(0)
    book.python("player.close()")
    expect(book.page.locator(f"{STILL}, {NOTE}")).to_have_count(2)


def test_running_a_cell_again_lets_go_of_its_player(book, view):
    census = """[len(ipywidgets.widgets.widget._instances),
        sum(isinstance(each, gd.Player) for each in gc.get_objects())]"""
    counts = []
    for _ in range(6):
        book.run_cell(1)
        counts.append(book.python("gc.collect()", census))
    assert counts[-1] == counts[2]  # IPython keeps its last three results
    expect(book.page.locator(".gdviz-player")).to_have_count(1)


def test_players_that_a_callback_showed_are_let_go_once_cleared_and_no_sooner(lab):
    cell = f"""{SETUP}
kept = ipywidgets.Output()
@ipywidgets.interact(n=(0, 40))
def draw(n=0):
    if n == 1:
        with kept:
            display(gd.explore(J, 0, 0.1, max_steps=1))
    print("n is", n)
    return gd.animate(gd.descend(J, n))
kept"""
    players = "sum(isinstance(each, gd.Player) for each in gc.get_objects())"
    with lab.open(lab.write(cell)) as book:
        book.run_all()
        for n in range(1, 16):
            book.page.locator(".noUi-handle").press("ArrowRight")
            expect(book.page.get_by_text(f"n is {n}")).to_be_visible()
        assert book.python("gc.collect()", players) <= 9
        expect(book.page.locator(".gdviz-player")).to_have_count(2)
        view = View(book.page, 1)
        view.type("α", 0.123)
        shows(view, 0, 0.123)


def test_while_python_is_slow_no_path_belongs_to_other_values(book, view, brake):
    brake.touch()
    view.preset("0.8")
    shows(view, 0, 0.8)
    expect(view.notice).to_contain_text("Waiting for Python")
    view.type("start θ", 1)
    shows_no_path(view)
    expect(view.notice).to_contain_text("Waiting for Python")
    view.preset("0.5")
    brake.unlink()
    shows(view, 1, 0.5)
    expect(view.notice).to_be_hidden()
    assert book.python(value="[player.start, player.alpha]") == [1, 0.5]


def test_two_sliders_in_quick_succession(book, view):
    view.slide("α", 0.5, 0.8)
    view.slide("start θ", 0.5, 0.9)
    book.settle()
    shows(view, *book.python(value="[player.start, player.alpha]"))
    assert book.python(value="player.start > 2.5 and player.alpha > 0.1")


def test_a_busy_kernel_and_an_interrupt(book, view, brake):
    brake.touch()
    book.rewrite(2, "print('under', 'way')\nplayer.alpha = 0.3")
    book.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 2")
    book.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    expect(book.page.get_by_text("under way")).to_be_visible()
    view.preset("0.8")
    shows(view, 0, 0.8)
    book.command("notebook:interrupt-kernel")
    expect(book.page.locator(".jp-OutputArea").last).to_contain_text("KeyboardInterrupt")
    brake.unlink()
    view.type("start θ", 1)
    shows(view, 1, 0.8)
    assert book.python(value="[player.alpha, player.trace.alpha]") == [0.8, 0.8]


def test_a_reconnection_and_a_reload_leave_it_working(book, view):
    book.page.evaluate(f"{SESSION}.session.kernel.reconnect()")
    view.type("α", 0.123)
    shows(view, 0, 0.123)
    expect(view.notice).to_be_hidden()
    book.command("docmanager:save")
    book.load()
    shows(view, 0, 0.123)
    view.type("start θ", 1)
    shows(view, 1, 0.123)


@pytest.mark.parametrize("ending", ["restartKernel", "shutdown"])
def test_without_its_kernel_it_says_so(book, view, ending):
    book.page.evaluate(f"{SESSION}.{ending}()")
    view.preset("0.8")
    shows(view, 0, 0.8)
    expect(view.notice).to_contain_text("lost its kernel")
    view.slide("start θ", 0.5, 0.9, release=False)
    shows_no_path(view)
    expect(view.notice).to_contain_text("lost its kernel")
    book.page.mouse.up()
    book.page.evaluate(f"async () => {{ await {SESSION}.changeKernel({{name: 'python3'}}) }}")
    book.wait_for_kernel()


def test_a_reopened_notebook_shows_stills_with_default_settings_on_a_sharp_screen(browser):
    with jupyterlab(browser, windowing=None) as lab:
        name = lab.write(SETUP, EXPLORER, *["print('\\n' * 40)"] * 6, EXPLORER)
        with lab.open(name, device_scale_factor=2) as book:
            book.run_all()
            View(book.page, -1).type("α", 0.123)
            shows(View(book.page, -1), 0, 0.123)
            book.go_to(1)
            view = View(book.page)
            shows(view, 0, 0.1)
            assert view.pixels().shape[1] == pytest.approx(
                2 * view.canvas().bounding_box()["width"], abs=1
            )
            expect(book.page.locator(f"{STILL}, {NOTE}")).to_have_count(0)
            book.command("docmanager:save")
        with lab.open(name) as book:
            for index in (1, 8):
                cell = book.go_to(index)
                expect(cell).to_contain_text("model not found")
                expect(cell.get_by_text("model not found")).to_be_hidden()
                expect(cell.locator(f"{STILL}, {NOTE}")).to_have_count(2)


SLOW = """import math
def slow(t):
    time.sleep(0.0002)
    return math.pow(t - 2.5, 2)
player = gd.explore(slow, 0, 0.1)
player"""


def test_slow_stops_are_filled_in_behind_the_picture_and_can_be_stopped(lab):
    with lab.open(lab.write(SETUP, SLOW)) as book:
        book.run_all()
        view, progress = View(book.page), book.page.locator(".gdviz-progress")
        expect(progress).to_contain_text("other stops")
        view.preset("0.8")
        expect(view.verdict).to_contain_text("After 26 steps")
        view.type("α", 1e-6)  # 10,000 slow steps
        expect(progress).to_contain_text("this run")
        progress.get_by_text("Stop", exact=True).click()
        expect(progress).to_be_hidden()
        book.settle()
        assert view.value("α") == book.python(value="player.alpha") == 0.8
        expect(view.verdict).to_contain_text("After 26 steps")
        assert not book.errors


def test_a_slider_of_ones_own_moves_the_landscape_with_no_help_from_python(lab, brake):
    cell = (
        "gd.interact(lambda shift=0.0: gd.descend(lambda t: J(t - shift), 0, 0.3), shift=(-1, 1))"
    )
    with lab.open(lab.write(SETUP, cell)) as book:
        book.run_all()
        view = View(book.page)
        book.settle()
        brake.touch()
        bottoms = []
        for share, end in ((0.01, "1.5"), (0.99, "3.5")):
            view.slide("shift", 0.5, share)
            expect(view.verdict).to_contain_text(f"θ = {end},")
            rows, columns = view.painted("#0072b2").nonzero()
            bottoms.append(columns[rows > rows.max() - 15].mean())
        assert bottoms[1] > bottoms[0] + 50
        brake.unlink()
        assert not book.errors
