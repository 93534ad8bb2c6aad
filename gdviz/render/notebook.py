"""How figures live in a notebook: shown once, readable without a kernel, and let go on a re-run."""

import os
import sys
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from IPython.core.getipython import get_ipython
from IPython.display import display

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
OFFLINE_BYTES = "GDVIZ_OFFLINE_BYTES"  # set by `gdviz export`: each player's share of its page

# Three outputs follow each other: the still, the widget and this note. While the widget is live
# the other two are hidden. When it is not, it is hidden itself, with its "model not found".
_OUTPUT = ".jp-OutputArea-child"
_NOTE = f"""<div class="gdviz-note"><small><em>This is a still picture. \
Run the cell (Shift+Enter) to bring its controls.</em></small><style>
{_OUTPUT}:has(+ {_OUTPUT} .gdviz-live):has(+ {_OUTPUT} + {_OUTPUT} .gdviz-note),
{_OUTPUT}:has(+ {_OUTPUT} .gdviz-note):not(:has(.gdviz-live)),
{_OUTPUT}:has(.gdviz-live) + {_OUTPUT}:has(.gdviz-note) {{ display: none !important }}
</style></div>"""

_by_cell: dict[str, list[Any]] = {}
_shown_for: WeakKeyDictionary[Any, str] = WeakKeyDictionary()  # the request that showed a figure


def offline_bytes() -> int:
    """The size to which a player must record itself, or 0 in an ordinary notebook."""
    return int(os.environ.get(OFFLINE_BYTES, 0))


def show_with_still(widget: Any, still: Any) -> None:
    """Show a widget that has the class `gdviz-live`, or `still` wherever the widget cannot run."""
    still.display(scale=1.25, small=True)
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)
    display({"text/html": _NOTE}, raw=True)


def close_on_rerun(widget: Any) -> None:
    """ipywidgets keeps every widget for ever. Close this one when its cell is run again."""
    shell = get_ipython()
    parent = getattr(shell, "parent_header", None) or {}
    if shell and (cell := parent.get("metadata", {}).get("cellId")):
        shell.events.register("pre_run_cell", _close_stale)
        _by_cell.setdefault(cell, []).append(widget)


def _close_stale(info: Any) -> None:
    shell = get_ipython()
    assert shell
    for widget in _by_cell.pop(info.cell_id, []):
        widget.close()
        # IPython's history of results would keep it, and all its data, alive.
        results = shell.user_ns["Out"]
        for number in [number for number, result in results.items() if result is widget]:
            del results[number]
            for names in (shell.user_ns, shell.user_ns_hidden):
                names.pop(f"_{number}", None)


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


def _show_once(figure: Any) -> None:
    """`interact` shows the open figures and then its function's result, which may be among them."""
    shell: Any = get_ipython()
    request = shell.parent_header.get("msg_id")
    if figure.stale or _shown_for.get(figure) != request:
        figure._ipython_display_()
        figure.stale, _shown_for[figure] = False, request


def forget_figure(figure: Any) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)
