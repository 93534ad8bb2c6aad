"""How figures live in a notebook: shown once, readable without a kernel, and let go on a re-run."""

import os
import sys
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from IPython.core.getipython import get_ipython
from IPython.display import display

from gdviz.core.progress import OFFLINE_BYTES
from gdviz.render import request

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
KEPT_FILES = (
    "GDVIZ_KEPT_FILES"  # set by `gdviz export`: where `save` lists the files that it spares
)

# Three outputs follow each other: the still, the widget and a note. A live player puts the other
# two away (js/still.js). JupyterLab says "model not found" for a dead one, and this hides that.
_OUTPUT = ".jp-OutputArea-child"
_OWN_NOTE = "> * > .gdviz-note"  # not that of a figure inside an Output widget
_HIDE_DEAD = (
    f"{_OUTPUT}:has(+ {_OUTPUT} {_OWN_NOTE}):not(:has(.gdviz-live, .gdviz-playground))"
    " { display: none !important }"
)
_WITH_STILL = "This is a still picture. To bring it to life, run all the cells of its notebook."
_WITHOUT_STILL = "To see this figure, run all the cells of its notebook."

_by_cell: dict[str, list[tuple[str, Any]]] = {}  # each widget, after the request that made it
_by_callback: dict[str, list[Any]] = {}
_UNSEEN = 5  # the latest callbacks, whose views the page may not have reported yet
_shown_for: WeakKeyDictionary[Any, str] = WeakKeyDictionary()  # the request that showed a figure


def offline_bytes() -> int:
    """The size to which a player must record itself, or 0 in an ordinary notebook."""
    return int(os.environ.get(OFFLINE_BYTES, 0))


def show_with_still(widget: Any, picture: Callable[[], Any]) -> None:
    """Show a widget, or its picture wherever it cannot run.

    Without matplotlib there is no picture. In a browser's Python, none is worth fetching it for.
    """
    pictured = sys.platform != "emscripten" and _has_matplotlib()
    if pictured:
        picture().figure.display(scale=1.25, small=True)
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)
    display({"text/html": _note(pictured)}, raw=True)


def _note(pictured: bool) -> str:
    mark, words = (' data-still=""', _WITH_STILL) if pictured else ("", _WITHOUT_STILL)
    return (
        f'<div class="gdviz-note"{mark}>'
        f"<small><em>{words}</em></small><style>{_HIDE_DEAD}</style></div>"
    )


def _has_matplotlib() -> bool:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        return False
    return True


def close_on_rerun(widget: Any) -> None:
    """ipywidgets keeps every widget for ever. Close this one when its cell is run again."""
    shell = get_ipython()
    if shell and (cell := request.cell()):
        shell.events.register("pre_run_cell", _close_stale)
        _by_cell.setdefault(cell, []).append((request.identity(), widget))


def _close_stale(_info: Any) -> None:
    shell, cell = get_ipython(), request.cell() or ""
    assert shell
    # A magic such as %%capture runs a cell inside the cell, which is no second run.
    if cell not in _by_cell or _by_cell[cell][0][0] == request.identity():
        return
    for _, widget in _by_cell.pop(cell):
        widget.close()
        # IPython's history of results would keep it, and all its data, alive.
        results = shell.user_ns.get("Out", {})
        for number in [number for number, result in results.items() if result is widget]:
            del results[number]
            shell.drop_by_id({f"_{number}": widget})


def close_once_cleared(player: Any, shown_by: str) -> None:
    """A callback, as in `interact`, has no cell to run again. Close what it shows once cleared."""
    _by_callback.setdefault(shown_by, []).append(player)
    for message, players in list(_by_callback.items())[:-_UNSEEN]:
        if not any(each.views for each in players):
            for each in _by_callback.pop(message):
                each.close()


def show_at_end_of_cell(figure: Any) -> None:
    """Hand the figure to the inline backend, which shows it unless it is displayed first."""
    shell: Any = get_ipython()
    if getattr(shell, "kernel", None) is None:
        return
    from matplotlib import pyplot

    if "inline" in pyplot.get_backend():
        adopt: Callable[..., Any] = lambda *_, **__: figure  # noqa: E731
        pyplot.figure(FigureClass=adopt)  # type: ignore[arg-type]
        shell.display_formatter.ipython_display_formatter.for_type(type(figure), _show_once)


def shown_once(figure: Any) -> Any:
    """A user's own figure, which as a cell's last value would be shown again by pyplot."""
    shell: Any = get_ipython()

    def show() -> None:
        done()
        display(figure)
        forget_figure(figure)

    def done() -> None:
        if vars(figure).pop("_ipython_display_", None):
            shell.events.unregister("post_run_cell", ended)

    def ended(_result: Any) -> None:
        done()

    if getattr(shell, "kernel", None) and not hasattr(figure, "_ipython_display_"):
        from matplotlib import get_backend

        if "inline" in get_backend():
            figure._ipython_display_ = show
            shell.events.register("post_run_cell", ended)
    return figure


def _show_once(figure: Any) -> None:
    """`interact` shows the open figures and then its function's result, which may be among them."""
    asked = request.identity()
    if figure.stale or _shown_for.get(figure) != asked:
        figure._ipython_display_()
        figure.stale, _shown_for[figure] = False, asked


def forget_figure(figure: Any) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)
