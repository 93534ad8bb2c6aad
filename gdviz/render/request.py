"""The message that the kernel is answering. A host may leave out any part of it, or have none."""

import os
from typing import Any

from IPython.core.getipython import get_ipython


def identity() -> str:
    return _part("header", "msg_id") or ""


def cell() -> str | None:
    """The id of the cell that is running."""
    return _part("metadata", "cellId") or _part("metadata", "colab", "cell_id")


def callback() -> str | None:
    """The message from a widget that the kernel is answering, if it is not running a cell."""
    return identity() if _part("header", "msg_type") == "comm_msg" else None


def in_batch() -> bool:
    """Whether a program runs the notebook, and no browser will ask anything of this kernel."""
    # Voilà runs the cells in the same way, but then hands the kernel to its page.
    voila = os.environ.get("SERVER_SOFTWARE", "").startswith("voila")
    return _part("content", "allow_stdin") is False and not voila


def _part(*keys: str) -> Any:
    shell: Any = get_ipython()
    try:
        found = shell.kernel.get_parent()
        for key in keys:
            found = found[key]
    except (AttributeError, LookupError, TypeError):
        return None
    return found
