"""A network as a diagram: what each unit makes of the inputs, and the weights between them."""

from itertools import pairwise

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.problems.model import Model
from gdviz.scenes.affine import segments
from gdviz.scenes.axes import Axis
from gdviz.scenes.context import PlotContext
from gdviz.scenes.fields import Reading
from gdviz.scenes.lettering import shortened
from gdviz.scenes.marks import Mark, Panel, mark
from gdviz.scenes.predictions import field_of, send_weights

_MOST_UNITS = 10  # of a layer, that are drawn
_SIDE = 14  # points each way in a unit's tile
_ASPECT = 1.05  # of the diagram
_LARGEST = 0.15  # of the diagram's height: the side of a tile
_SHADING = {"tanh": (0, 1.5), "sigmoid": (0.5, 3), "relu": (0, 1)}  # zero and gain


def network_panel(context: PlotContext, model: Model) -> Panel:
    send_weights(context)
    column, sizes = f"weights{context.series[0].suffix}", model.layers
    shown = [min(size, _MOST_UNITS) for size in sizes]
    half = min(0.43 / max(shown[1:]), 0.3 / len(sizes), _LARGEST / 2)
    xs = np.linspace(0.13, _ASPECT - half - 0.02, len(sizes))
    ys = [0.5 + (n / 2 - 0.5 - np.arange(n)) * min(1 / n, 0.26) for n in shown]
    seen = sizes[0] <= 2  # otherwise no picture can show all that a unit responds to
    marks, first = [], 0
    for layer, (before, after) in enumerate(pairwise(sizes)):
        to, source = np.indices((shown[layer + 1], shown[layer])).reshape(2, -1)
        ends = (
            np.full(len(to), xs[layer] + half * (seen and layer > 0)),
            xs[layer + 1] - half * seen,
        )
        at = segments(*ends), segments(ys[layer][source], ys[layer + 1][to])
        places = (first + to * before + source).tolist()
        marks.append(mark("links", *at, reading=Reading(column, 0), places=places, size=4.2))
        first += (before + 1) * after
    for layer, (x, units) in enumerate(zip(xs, ys, strict=True)):
        if layer and seen:
            marks += _tiles(model, column, layer, x, units, half)
        else:
            marks.append(mark("points", np.full(len(units), x), units, size=5, edge="paper"))
    for name, y in zip(model.data.features, ys[0], strict=False):
        offset = (0, 14) if shown[0] <= 5 else (-24, 0)
        marks.append(
            mark(
                "text",
                xs[0],
                y,
                text=shortened(name, 12 if offset[1] else 6),
                size=11.5,
                offset=offset,
            )
        )
    notes = ["Gold is positive, and blue negative"]
    notes += [f"first {_MOST_UNITS} of a layer"] * (max(sizes) > _MOST_UNITS)
    title = "Hidden units and weights" if seen else "The weights"
    return Panel(
        f"{title} ({context.series[0].label})" if context.series[0].label else title,
        (Axis("", (0, _ASPECT), ()), Axis("", (0, 1), ())),
        tuple(marks),
        equal=True,
        fields={column: field_of(model, _SIDE)} if seen else {},
        note="; ".join(notes),
        prominence=1,
    )


def _tiles(
    model: Model, column: str, layer: int, x: float, units: Array, half: float
) -> list[Mark]:
    """Each shows its unit's output over the same region as the panel of the data."""
    zero, gain = (0.0, 0.5) if model.classes else (float(model.y.mean()), 1 / (model.y.std() or 1))
    if layer < len(model.layers) - 1:
        zero, gain = _SHADING[model.activation]
    reach, around = np.array([-half, half]), np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]])
    tiles = []
    for row, y in enumerate(units):
        reading = Reading(column, layer - 1, row, zero, gain)
        tiles.append(mark("field", x + reach, y + reach, reading=reading, opacity=0.9))
        tiles.append(mark("line", *reach[around] + [[x], [y]], colour="faint", size=0.8))
    return tiles
