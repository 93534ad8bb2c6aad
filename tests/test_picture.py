import io
import warnings

import numpy as np
import pandas as pd
import pytest
from losses import parabola
from matplotlib import font_manager, pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

import gdviz as gd
from gdviz.render import fonts

LABELS = ["<b>x</b>", "$ per m²", "$a$", "_x", r"$\nope{$", "{step}"]


def texts(figure):
    figure.canvas.draw()
    return [text for text in figure.findobj(Text) if text.get_visible()]


def test_plot_is_a_figure_of_the_whole_run_that_pyplot_does_not_keep():
    trace = gd.descend(parabola, 0, 0.01)
    figure = gd.plot(trace)
    assert isinstance(figure, Figure)
    assert not pyplot.get_fignums()
    path = next(line for line in figure.axes[0].lines if len(line.get_xdata()) == trace.steps + 1)
    assert path.get_xdata() == pytest.approx(trace.thetas)


@pytest.mark.parametrize("scale", [1, 1.25, 1.5])
@pytest.mark.parametrize("panels", [1, 2, 3, 4])
def test_the_still_has_the_pixels_that_matplotlib_saves(panels, scale):
    figure, file = gd.plot(gd.descend(parabola, 0, 0.4), panels=["loss"] * panels), io.BytesIO()
    figure.savefig(file, dpi=100 * scale)
    ours, saved = Image.open(io.BytesIO(figure.png(scale))), Image.open(file).convert("RGB")
    assert (ours.size, ours.tobytes()) == (saved.size, saved.tobytes())


def test_a_path_that_leaves_is_marked_at_the_edge():
    axes = gd.plot(gd.descend(parabola, 0, 1.1)).axes[0]
    (marker,) = [line for line in axes.lines if line.get_marker() == "^"]
    assert marker.get_ydata()[0] == axes.get_ylim()[1]


def test_a_point_that_has_arrived_is_not():
    trace, limits = gd.descend("x^2+y^2", (1, 3), 0.1), [(-1, 4), (-1.3, 4)]
    (axes,) = gd.plot(trace, panels=["surface"], limits=limits).axes
    assert not [line for line in axes.lines if str(line.get_marker()) in "<>^v"]


@pytest.mark.parametrize("features", [1, 2, 3])
@pytest.mark.parametrize(("intercept", "markers"), [(0, []), (500, ["^"]), (-500, ["v"])])
def test_a_model_that_leaves_the_data_is_marked_at_the_edge(features, intercept, markers):
    X = np.random.default_rng(0).normal(size=(20, features))
    start = [intercept, *[1] * features]
    trace = gd.descend(gd.Regression(X, X.sum(axis=1)), start, max_steps=0)
    (axes,) = gd.plot(trace, panels=["fit"]).axes
    shown = [line.get_marker() for line in axes.lines if line.get_markersize()]
    assert [marker for marker in shown if marker in "^v"] == markers


@pytest.mark.parametrize("label", LABELS)
def test_users_text_stays_text(label):
    frame = pd.DataFrame({label: [1.0, 2, 4], "b": [0.0, 3, 1], "y": [2.0, 1, 5]})
    line, plane = (gd.Regression(frame[names], frame["y"]) for names in ([label], [label, "b"]))
    figures = [
        gd.plot(gd.descend(line)),
        gd.plot(gd.descend(plane)),
        gd.plot({label: gd.descend(line)}),
    ]
    for figure, times in zip(figures, (1, 2, 2), strict=True):
        found = {id(text): text for text in texts(figure) if label in text.get_text()}.values()
        assert len(found) >= times
        assert not any(text.get_parse_math() for text in found)


def chinese_figure():
    fonts._cjk_family.cache_clear()
    return gd.plot(gd.descend(gd.Regression(pd.Series([1, 2, 4], name="点赞数"), np.arange(3))))


def test_chinese_labels_use_an_installed_font():
    if not any("CJK" in font.name for font in font_manager.fontManager.ttflist):
        pytest.skip("matplotlib knows of no Noto CJK font on this machine")
    # A missing glyph would be a warning, and warnings are errors here.
    assert "点赞数" in [text.get_text() for text in texts(chinese_figure())]


def test_without_a_chinese_font_it_says_once_how_to_get_one(monkeypatch):
    monkeypatch.setattr(fonts, "_FAMILIES", ())
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        texts(chinese_figure())
        fonts.families("浏览量")
    fonts._cjk_family.cache_clear()
    assert ["Noto Sans CJK" in str(warning.message) for warning in caught] == [True]


@pytest.mark.parametrize("reveal", [True, False])
def test_a_still_that_keeps_its_secret_has_no_star_and_no_best_values(reveal):
    trace = gd.descend("x^2 + 3y^2", (4, 1), 0.1)
    figure = gd.plot(trace, panels=["contour", "surface", "parameters"], reveal=reveal)
    for axes in figure.axes:
        lines = [line for line in axes.lines if line.get_visible()]
        stars = [line for line in lines if not isinstance(line.get_marker(), str)]
        assert bool(stars or any(line.get_linestyle() == "--" for line in lines)) == reveal
    assert ("minimum" in [text.get_text() for text in figure.legends[0].texts]) == reveal
