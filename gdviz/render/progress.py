"""A progress bar for work that turns out to be long."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from gdviz.render import notebook

Item = TypeVar("Item")


def progress(items: Iterable[Item], total: int, doing: str) -> Iterable[Item]:
    """Plain text, so that a saved notebook holds no dead widget."""
    from tqdm import tqdm

    quiet = bool(notebook.offline_bytes())  # it would end up on the exported page
    return tqdm(items, doing, total, leave=False, file=sys.stdout, delay=1, disable=quiet)
