"""Medians, and rows of a Markdown table."""

from collections.abc import Callable
from statistics import median
from time import perf_counter


def seconds(
    *jobs: Callable[[], object],
    rounds: int = 5,
    clock: Callable[[], float] = perf_counter,
    warm: bool = True,
) -> list[float]:
    """The median time of each job. They take turns, so that noise falls on all alike.

    With `warm`, a first round is not counted.
    """
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds + warm):
        for job, taken in zip(jobs, times, strict=True):
            began = clock()
            job()
            taken.append(clock() - began)
    return [median(taken[warm:]) for taken in times]


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    row(*["---"] * len(cells))


def ms(time: float) -> str:
    return f"{1000 * time:,.{int(time < 0.02)}f} ms"


def versus(what: str, ours: float, theirs: float) -> None:
    row(what, ms(ours), ms(theirs), f"{theirs / ours:.1f}×")
