"""A progress bar for work that turns out to be long. Interrupting the kernel ends the work."""

import builtins
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter
from typing import Any, TypeVar

Item = TypeVar("Item")

OFFLINE_BYTES = "GDVIZ_OFFLINE_BYTES"  # set by `gdviz export`: each player's share of its page
_DELAY = 1.5  # seconds without a bar, so that one is up when two have passed
_IN_A_BROWSER = sys.platform == "emscripten"  # where Python has no threads and no interrupt
_quiet = ContextVar("quiet", default=False)


@contextmanager
def no_bars() -> Iterator[None]:
    """For work whose progress is shown in some other way."""
    token = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(token)


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share that is done.

    The bar is plain text, so that a saved notebook holds no dead widget.
    """
    began, bar = perf_counter(), list[Any]()
    quiet = _quiet.get() or OFFLINE_BYTES in os.environ  # it would end up on the exported page

    def report(share: float) -> None:
        if not (bar or quiet) and perf_counter() - began > _DELAY:
            from tqdm import tqdm

            tqdm.monitor_interval = 0 if _IN_A_BROWSER else tqdm.monitor_interval
            shape = "{desc}: {percentage:3.0f}%|{bar:30}|"
            in_a_kernel = hasattr(builtins, "__IPYTHON__") and not _IN_A_BROWSER
            shape += " Interrupt the kernel to stop." * in_a_kernel
            bar.append(tqdm(None, doing, 1, False, sys.stdout, initial=share, bar_format=shape))
        for each in bar:
            each.update(max(0, min(share, 1) - each.n))

    try:
        yield report
    finally:
        for each in bar:
            each.close()


def progress(items: Iterable[Item], total: int, doing: str) -> Iterator[Item]:
    with progress_bar(doing) as report:
        for done, item in enumerate(items):
            report(done / total)
            yield item


def finished(work: Iterable[Item | float], doing: str) -> Iterator[Item]:
    """The results of work that also yields, now and then, the share of it that is done."""
    with progress_bar(doing) as report:
        for item in work:
            if isinstance(item, float):
                report(item)
            else:
                yield item
