"""Kernels that tell less than JupyterLab's does, or tell it in another way."""

import sys
from types import SimpleNamespace

import pytest

import gdviz as gd
from gdviz.render import notebook, request


@pytest.fixture
def shell(monkeypatch):
    shell = SimpleNamespace(user_ns={})
    hooks = set()
    shell.events = SimpleNamespace(register=lambda _, hook: hooks.add(hook))

    def run(message):
        shell.kernel = SimpleNamespace(get_parent=lambda: message)
        for hook in hooks:
            hook(SimpleNamespace())  # IPython 7 gives no cell_id

    shell.run = run
    for module in (notebook, request):
        monkeypatch.setattr(module, "get_ipython", lambda: shell)
    return shell


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(notebook, "display", lambda bundle, raw: outputs.append(bundle))
    return outputs


def explorer():
    return gd.explore("t^2", 1, 0.1, max_steps=3)


@pytest.mark.parametrize("metadata", [{"cellId": "a"}, {"colab": {"cell_id": "b"}}])
def test_only_a_second_run_of_its_cell_closes_a_player(shell, metadata):
    first = {"header": {"msg_id": "1"}, "metadata": metadata}
    shell.run(first)
    player = explorer()
    shell.run(first)  # as %%capture does
    shell.run({"header": {"msg_id": "2"}, "metadata": {"cellId": "other"}})
    assert player.comm is not None
    shell.run({"header": {"msg_id": "3"}, "metadata": metadata})
    assert player.comm is None


@pytest.mark.parametrize("kernel", [None, object(), SimpleNamespace(get_parent=lambda: None)])
def test_a_kernel_that_tells_nothing_still_shows_the_figure(shell, shown, kernel):
    shell.kernel = kernel
    player = explorer()
    player._ipython_display_()
    assert shown[0][notebook.WIDGET_VIEW]["model_id"] == player.model_id
    assert "data-still" in shown[1]["text/html"]


def test_with_no_still_the_note_claims_none(shown, monkeypatch):
    player = explorer()
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    player._ipython_display_()
    assert "still" not in shown[1]["text/html"]


def test_voila_is_no_batch(shell, monkeypatch):
    shell.run({"content": {"allow_stdin": False}})
    assert request.in_batch()
    monkeypatch.setenv("SERVER_SOFTWARE", "voila/0.5")
    assert not request.in_batch()
