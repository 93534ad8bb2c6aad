"""Curves that a function works out from the sliders, over any data."""

from collections.abc import Callable, Mapping
from typing import Any

from gdviz.core.arrays import Array
from gdviz.scenes import axes
from gdviz.scenes.affine import column
from gdviz.scenes.marks import Panel, mark
from gdviz.scenes.palette import SERIES
from gdviz.scenes.scene import Scene, Slider, instants


def graph(
    curves: Callable[..., Mapping[str, Any]],
    across: tuple[str, Array],
    up: tuple[str, axes.Span],
    title: str,
    data: tuple[Array, Array] | None,
    sliders: Mapping[str, tuple[str, float, Array]],
) -> Scene:
    """`curves(**values)` gives each curve's heights at the points `across`, by its label."""
    (name, x), labels = across, list(curves(**{n: at for n, (_, at, _) in sliders.items()}))
    marks = [mark("line", x[[0, -1]], 0, colour="faint", size=1)]
    marks += [mark("points", *data, colour="curve", size=3.4, label="data")] if data else []
    marks += [
        mark("line", x, column(f"curve{i}"), colour=SERIES[i], size=2.4, label=label)
        for i, label in enumerate(labels)
    ]

    def measure(**values: float) -> dict[str, Any]:
        return {f"curve{i}": heights for i, heights in enumerate(curves(**values).values())}

    panel = Panel(title, (axes.linear(name, (x[0], x[-1])), axes.linear(*up)), tuple(marks))
    controls = [
        Slider(name, label, float(at), sorted({float(at), *stops.tolist()}))
        for name, (label, at, stops) in sliders.items()
    ]
    return Scene([panel], [], instants(measure), controls)
