"""Run a copy of a notebook in a kernel whose players record themselves."""

import asyncio
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import run_sync
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode

from gdviz.core.progress import OFFLINE_BYTES
from gdviz.course.export.stills import Freezer
from gdviz.render.notebook import KEPT_FILES

_NUDGE_SECONDS = 0.25


class _Client(ExecutePreprocessor):
    async def async_execute_cell(self, *given: Any, **named: Any) -> NotebookNode:
        nudging = asyncio.ensure_future(self._nudge())
        try:
            return await super().async_execute_cell(*given, **named)
        finally:
            nudging.cancel()

    execute_cell = run_sync(async_execute_cell)

    async def _nudge(self) -> None:
        """For an Output widget, nbclient sends on the socket on which it awaits the cell's reply.

        That can swallow ZeroMQ's only signal of the reply. Reading `EVENTS` raises it again.
        """
        while self.kc and (socket := self.kc.shell_channel.socket):
            await asyncio.sleep(_NUDGE_SECONDS)
            socket.get(zmq.EVENTS)


@contextmanager
def no_zmq_warning() -> Iterator[None]:
    """On Windows, ZeroMQ says that it starts a thread to make up for the event loop. That works."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Proactor event loop", RuntimeWarning)
        yield


def run(notebook: NotebookNode, folder: Path, player_bytes: int) -> tuple[NotebookNode, list[str]]:
    """The notebook with fresh outputs that need no kernel, and the files that `save` spared."""
    with tempfile.TemporaryDirectory() as scratch:
        kept = Path(scratch, "kept")
        kept.touch()
        settings = {OFFLINE_BYTES: str(player_bytes), KEPT_FILES: str(kept)}
        executed = _execute(notebook, folder, {**os.environ, **settings})
        return executed, list(dict.fromkeys(kept.read_text(encoding="utf-8").splitlines()))


def _execute(notebook: NotebookNode, folder: Path, environment: dict[str, str]) -> NotebookNode:
    client = _Client(kernel_name="python3", coalesce_streams=True)  # type: ignore[no-untyped-call]
    client.nb = deepcopy(notebook)
    client.km = client.create_kernel_manager()
    # With no installed kernels to choose from, Jupyter takes this Python, which has gdviz.
    client.km.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    freezer = Freezer(client)
    with client.setup_kernel(cwd=str(folder), env=environment, stderr=subprocess.DEVNULL):
        cells = [(i, cell) for i, cell in enumerate(client.nb.cells) if cell.cell_type == "code"]
        for _, cell in cells:
            cell.outputs = []
        for index, cell in cells:
            with _blaming(cell, index):
                client.execute_cell(cell, index)
                freezer.record_players([out for _, each in cells for out in each.outputs], index)
        for index, cell in cells:  # only now, for a later cell may draw in an earlier one's widget
            with _blaming(cell, index):
                may_fail = "raises-exception" in cell.metadata.get("tags", [])
                cell.outputs = freezer.freeze(cell.outputs, may_fail)
    return client.nb


@contextmanager
def _blaming(cell: NotebookNode, index: int) -> Iterator[None]:
    first_line = cell.source.strip().partition("\n")[0]
    blame = f"cell {index + 1} failed. It begins\n    {first_line}\n"
    try:
        yield
    except CellExecutionError as error:
        raise ValueError(f"{blame}{error.ename}: {error.evalue}") from error
    except DeadKernelError as error:
        raise ValueError(f"{blame}Python stopped without a message.") from error
