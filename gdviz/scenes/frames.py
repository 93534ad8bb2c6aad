"""Choose the frames of a run, and tabulate them."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import cycle

import numpy as np

from gdviz.core.arrays import Array, Indices
from gdviz.core.descent.trace import Trace
from gdviz.core.diagnosis.regimes import regime
from gdviz.core.notation import count
from gdviz.scenes.context import Extras, clock_of, series_of, unsuffixed
from gdviz.scenes.run_axes import early_clocks, run_axes
from gdviz.scenes.scene import FrameTable, Verdict
from gdviz.scenes.updates import alpha_in_words, featured_frame, update_columns

_WINDOW = 12  # frames kept on each side of a step that was asked for


@lru_cache(maxsize=256)
def thin(steps: int, most: int) -> Indices:
    """Up to `most` of the steps 0…steps: the first ones all, then ever fewer, and the last.

    An odd number of steps lies between two frames. So a path that changes sides at each step also
    changes sides at each frame, and still looks like a zig-zag.

    >>> thin(1000, 12).tolist()
    [0, 1, 2, 3, 18, 57, 132, 253, 430, 675, 1000]
    """
    if steps < most:
        return np.arange(steps + 1)
    head = max(1, most // 4)
    wanted = np.append(
        np.arange(head), np.linspace(head ** (1 / 3), steps ** (1 / 3), most - head - 1)[:-1] ** 3
    )
    order = np.arange(len(wanted))
    chosen = order + 2 * np.maximum.accumulate(np.maximum(0, wanted - order) // 2).astype(int)
    return np.append(chosen, [steps] if (steps - chosen[-1]) % 2 else [steps - 1, steps])


def _peaks_and_dips(frames: Indices, losses: Array) -> Indices:
    """Each frame moved back to the highest or the lowest loss since the one before, in turn.

    Otherwise steady noise would seem to die down as the frames thin out.
    """
    picks = zip(cycle([np.argmax, np.argmin]), frames[:-2] + 1, frames[1:-1] + 1)
    return np.array(
        [0, *(first + pick(losses[first:end]) for pick, first, end in picks), frames[-1]]
    )


def frames_of(last: int, most: int, around: int | None, noisy: Array | None = None) -> Indices:
    """`noisy` are the losses of a run in mini-batches."""
    frames = thin(last, most)
    if noisy is not None and len(frames) <= last:
        frames = _peaks_and_dips(frames, noisy)
    if around is None or around > last or around in frames:
        return frames
    return np.union1d(frames, np.arange(max(0, around - _WINDOW), min(last, around + _WINDOW) + 1))


def _position(trace: Trace, steps: Indices, suffix: str, extras: Extras) -> dict[str, Array]:
    history, thetas, floor = trace.history, trace.history.thetas[:, steps], extras.floor
    columns = {f"theta{i}{suffix}": row for i, row in enumerate(thetas[: extras.thetas])}
    for more in extras.columns.values():
        columns |= {name + suffix: rows for name, rows in more(trace.problem, thetas).items()}
    columns[f"loss{suffix}"] = history.losses[steps]
    if floor is not None:
        columns[f"gap{suffix}"] = np.maximum(history.losses[steps] - floor, 1e-30)
    if len(history.thetas) <= 2:  # where the star goes
        star = [*trace.geometry.minimum, trace.geometry.lowest_loss]
        names = [*(f"best{i}" for i in range(len(history.thetas))), "least"]
        columns |= {
            name + suffix: np.full(len(steps), x) for name, x in zip(names, star, strict=True)
        }
    if len(history.thetas) == 1:
        columns[f"slope{suffix}"] = history.gradients[0, steps]
    return columns


def _other_losses(columns: Mapping[str, Array], extras: Extras) -> list[Array]:
    return [rows for name, rows in columns.items() if unsuffixed(name) in extras.losses]


@np.errstate(all="ignore")
def solo(trace: Trace, most: int, around: int | None, extras: Extras, summary: str) -> FrameTable:
    """One run. Each frame also holds the update that led to it, for the readout and the arrow."""
    noisy = trace.losses if trace.history.settings.batch_size else None
    steps = frames_of(trace.steps, most, around, noisy)
    featured, moving = featured_frame(trace, steps), regime(trace.history, trace.judgement)
    columns = {
        "step": steps.astype(float),
        **_position(trace, steps, "", extras),
        **update_columns(trace, steps),
        "ended": np.where((steps == trace.steps) & bool(featured), steps, np.nan),
    }
    sampled = len(steps) <= trace.steps and moving in ("oscillates", "bounces", "diverges")
    clocks, also = [clock_of(trace, "step")], _other_losses(columns, extras)
    axes = run_axes([trace], clocks, "step", extras.floor, sampled=sampled, also=also)
    return FrameTable(
        columns,
        [Verdict(trace.status, summary, regime=moving)],
        trace,
        error=trace.history.error,
        axes=axes,
        clocks=early_clocks("step", axes["clock"]),
        words=alpha_in_words(trace, columns["alpha"]),
        featured=featured,
    )


def blank(sample: FrameTable, why: str, error: Exception | None = None) -> FrameTable:
    """A table with the columns of `sample`, for slider values that give no run."""
    columns = {name: np.full((1, *rows.shape[1:]), np.nan) for name, rows in sample.columns.items()}
    return FrameTable(
        columns | {"step": np.zeros(1)},
        [Verdict("undefined", why, regime="undefined")],
        error=error,
    )


@np.errstate(all="ignore")
def race(
    traces: Mapping[str, Trace],
    unit: str,
    most: int,
    around: int | None,
    extras: Extras,
) -> FrameTable:
    """Several runs on one clock. It counts `unit`: steps, or points seen."""
    clocks = [clock_of(trace, unit) for trace in traces.values()]
    times = frames_of(max(int(clock[-1]) for clock in clocks), most, around)
    columns, verdicts = {"step": times.astype(float)}, []
    for series, trace, clock in zip(series_of(traces), traces.values(), clocks, strict=True):
        steps = np.searchsorted(clock, times, side="right") - 1
        columns |= _position(trace, steps, series.suffix, extras)
        columns[f"step{series.suffix}"] = np.minimum(times, clock[-1]).astype(float)
        brief = f"{trace.status.replace('_', ' ')} ({count(trace.steps, 'step')})"
        verdicts.append(
            Verdict(trace.status, trace.described([]), brief, series.label, series.colour)
        )
    error = next((each.history.error for each in traces.values() if each.history.error), None)
    sampled = any(len(times) <= t.steps and (np.diff(t.losses) > 0).any() for t in traces.values())
    also = _other_losses(columns, extras)
    axes = run_axes(list(traces.values()), clocks, unit, extras.floor, sampled=sampled, also=also)
    early = early_clocks(unit, axes["clock"])
    return FrameTable(columns, verdicts, dict(traces), error=error, axes=axes, clocks=early)
