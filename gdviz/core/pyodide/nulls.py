"""Let None pass between a widget's two halves.

Pyodide turns None into JavaScript's undefined, which JSON drops, and null into its own jsnull.
"""

import importlib
from typing import Any


def mend_comms() -> None:
    comm, null = importlib.import_module("comm"), importlib.import_module("pyodide.ffi").jsnull
    lite: Any = comm.create_comm
    if not isinstance(lite, type):  # no kernel has put its own class there
        return

    class Comm(lite):  # type: ignore[misc]
        def publish_msg(self, kind: str, data: Any = None, *more: Any, **named: Any) -> None:
            super().publish_msg(kind, _swapped(data or {}, None, null), *more, **named)

        def handle_msg(self, message: Any) -> None:
            super().handle_msg(_swapped(message, null, None))

    vars(comm)["create_comm"] = Comm


def _swapped(value: Any, old: Any, new: Any) -> Any:
    if isinstance(value, dict):
        return {key: _swapped(each, old, new) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_swapped(each, old, new) for each in value]
    return new if value is old else value
