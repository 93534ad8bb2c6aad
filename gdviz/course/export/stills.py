"""Replace each widget by what it showed, and a line that says why it no longer moves."""

from collections.abc import Iterator
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_output

from gdviz.render.notebook import WIDGET_VIEW

STILL = "This is a still picture. Its controls need Python: run this notebook in JupyterLab."
NO_STILL = "The controls here need Python: run this notebook in JupyterLab."
_DRAW_PLAYER = (
    '__import__("IPython").display.display(__import__("ipywidgets")'
    '.widget_serialization["from_json"]("IPY_MODEL_{}", None).picture().figure)'
)


def freeze(outputs: list[NotebookNode], client: NotebookClient, index: int) -> list[NotebookNode]:
    """The outputs of the cell at `index`, which `client` has run, without their widgets."""
    frozen = []
    for output, following in zip(outputs, [*outputs[1:], {}], strict=False):
        if _is_note(output):
            frozen.append(_line(STILL))
        elif not (model := _model(output)):
            frozen.append(output)
        elif not _is_note(following):  # a widget with a note has brought its own still
            shown = list(_contents(model, client, index))
            pictured = any(kind.startswith("image/") for o in shown for kind in o.get("data", {}))
            frozen += [*shown, _line(STILL if pictured else NO_STILL)]
    return frozen


def _contents(model: str, client: NotebookClient, index: int) -> Iterator[NotebookNode]:
    state = client.widget_state.get(model, {})
    if "_scene" in (path[0] for path in client.widget_buffers.get(model, {})):
        yield from _draw_player(model, client, index)
    for child in state.get("children", []):
        yield from _contents(child.removeprefix("IPY_MODEL_"), client, index)
    for output in map(from_dict, state.get("outputs", [])):
        # An Output widget swallows exceptions, so the cell itself has passed.
        if output.output_type == "error":
            if "raises-exception" not in client.nb.cells[index].metadata.get("tags", []):
                raise CellExecutionError("", output.ename, output.evalue)
            yield output
        elif inner := _model(output):
            yield from _contents(inner, client, index)
        elif not _is_note(output):
            yield output


def _draw_player(model: str, client: NotebookClient, index: int) -> list[NotebookNode]:
    cell, drawing = client.nb.cells[index], new_code_cell(_DRAW_PLAYER.format(model))
    client.execute_cell(drawing, index, store_history=False)
    client.nb.cells[index] = cell  # the client has put the drawing in its place
    return drawing.outputs


def _model(output: Any) -> str:
    return output.get("data", {}).get(WIDGET_VIEW, {}).get("model_id", "")


def _is_note(output: Any) -> bool:
    return output.get("data", {}).get("text/html", "").startswith('<div class="gdviz-note"')


def _line(text: str) -> NotebookNode:
    return new_output("display_data", {"text/html": f'<p class="needs-python">{text}</p>'})
