"""The update that led to each frame, as columns for the readout and the arrows."""

import numpy as np

from gdviz.core.arrays import Array, Indices
from gdviz.core.descent.trace import Trace
from gdviz.core.notation import show_exactly
from gdviz.scenes.arrows import kind_of_step
from gdviz.scenes.readout import SPELLED_OUT

_EARLY = 5  # steps, which even the most thinned of tables holds
_READABLE = 0.01  # of θ, and of the longest step: a shorter last step is not worth spelling out


def moves_along(trace: Trace) -> str | None:
    """What each step is α times, if that is known."""
    return None if np.isnan(trace.alpha) else trace.history.settings.rule.moves_along


def update_columns(trace: Trace, steps: Indices) -> dict[str, Array]:
    """Where each step began, its α, and what α multiplied. The start has NaN for these points."""
    history, before = trace.history, trace.history.thetas[:, steps - 1]
    moves = _moves(trace, steps)
    alphas, pushes = _factors(trace, steps, moves)
    before[:, 0] = pushes[:, 0] = np.nan
    columns = {"alpha": alphas}
    if len(before) == 1:
        columns["loss_before"] = np.where(steps > 0, history.losses[steps - 1], np.nan)
    if len(before) <= 2:
        parts = _arrow_parts(trace, history.gradients[:, steps - 1], moves, alphas, pushes)
        columns |= {f"{name}{i}": row for name, rows in parts.items() for i, row in enumerate(rows)}
    for i in range(min(SPELLED_OUT, len(before))):
        columns[f"before{i}"], columns[f"push{i}"] = before[i], pushes[i]
    return columns


def alpha_in_words(trace: Trace, alphas: Array) -> dict[str, str]:
    """An α that never changes is shown as it was given, and not rounded."""
    steady = np.isfinite(trace.alpha) and (alphas[1:] == trace.alpha).all()
    return {"alpha": show_exactly(trace.alpha)} if steady and not trace.history.recorded else {}


def _moves(trace: Trace, steps: Indices) -> Array:
    return trace.history.thetas[:, steps] - trace.history.thetas[:, steps - 1]


def _factors(trace: Trace, steps: Indices, moves: Array) -> tuple[Array, Array]:
    """α and the push of each move, which is −α × push. With no known α, the push is the move."""
    history = trace.history
    alphas, pushes = history.alphas[steps - 1], history.gradients[:, steps - 1]
    if history.settings.rule.chooses_alpha:
        taken = np.linalg.norm(moves, axis=0) / np.linalg.norm(pushes, axis=0)
        return np.where(np.isfinite(taken), taken, alphas), pushes
    if (direction := moves_along(trace)) != "gradient":
        return alphas, -moves / alphas if direction else moves
    return alphas, pushes


def _arrow_parts(
    trace: Trace, slopes: Array, moves: Array, alphas: Array, pushes: Array
) -> dict[str, Array]:
    """What the arrows need, where a step is more than α × gradient."""
    if (kind := kind_of_step(trace)) == "gradient":
        return {}
    if kind == "momentum":
        return {"pull": alphas * slopes, "g": slopes, "coast": pushes - slopes}
    return {"pull": np.hypot.reduce(abs(moves)) / np.hypot.reduce(abs(slopes)) * slopes}


def featured_frame(trace: Trace, steps: Indices) -> int | None:
    """An early step that shows all of the rule at work, unless the last one is worth reading."""
    moves = _moves(trace, steps[1:])
    coasts, sizes = trace.history.settings.rule.coasts, abs(moves).max(axis=0)
    if len(sizes) <= 1 + coasts:
        return None
    scale = max(sizes.max(), abs(trace.history.thetas[:, -1]).max())
    last = abs(moves[:SPELLED_OUT, -1])
    if last[last > 0].min(initial=sizes[-1]) > _READABLE * scale and trace.status != "diverged":
        return None
    if not coasts or len(moves) != 2 or trace.status == "diverged":
        return 1 + coasts
    # Where the step turns most, its two parts make the widest triangle.
    x, y = moves[:, :_EARLY]
    return 2 + int(abs(x[:-1] * y[1:] - y[:-1] * x[1:]).argmax())
