"""Panels, and the marks that a painter can put on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Literal, NamedTuple

import numpy as np

from gdviz.core.arrays import Array
from gdviz.scenes.affine import Affine, Coordinate, affine
from gdviz.scenes.axes import Axis
from gdviz.scenes.fields import Field, Reading
from gdviz.scenes.readout import Line
from gdviz.scenes.surface import Surface

Kind = Literal["line", "points", "arrow", "area", "text", "field", "links"]


@dataclass(frozen=True)
class Mark:
    """Vertices, one coordinate for each axis, and how to draw them. NaN hides a vertex.

    line: joined in order. arrow: a line with a head at its end. points: a symbol on each.
    area: rings, filled. text: words on the first vertex, turned towards any second.
    field: a reading of a field of its panel, shaded between two corners, with any edge at its zero.
    links: separate segments, each as wide as a number of the reading's column.
    """

    kind: Kind
    coordinates: tuple[Affine, ...]
    colour: str = "ink"  # a name in the palette
    size: float = 1.8  # pixels: a line's width, a point's radius, a text's height
    opacity: float = 1.0
    dashed: bool = False
    symbol: Literal["dot", "ring", "star", "square"] = "dot"
    trail: int = 0  # one vertex, traced through the frames so far, but no more than this many
    pinned: bool = False  # a point that leaves the panel is marked at the edge
    edge: str | None = None  # the colour of an outline, or of the halo around a text
    text: str = ""
    offset: tuple[float, float] = (0, 0)  # pixels, right and up, from its vertex to a text
    room: float = 0  # pixels: a text is left out of a panel that is lower
    tip: Line = ()  # what the pointer is told about a vertex of a trail
    reading: Reading | None = None
    places: Sequence[int] = ()  # of each link's number in its column
    runner: str = ""  # the name that is written beside a trail
    label: str = ""  # for the legend
    secret: bool = False  # it gives the answer away, so it waits until the figure is revealed

    @property
    def moves(self) -> bool:
        return bool(self.reading) or any(coordinate.terms for coordinate in self.coordinates)


WHOLE = 10**6  # as a trail: every frame so far


def mark(kind: Kind, *coordinates: Coordinate, **style: Any) -> Mark:
    return Mark(kind, tuple(map(affine, coordinates)), **style)


def dot(*coordinates: Coordinate, colour: str = "path", **style: Any) -> Mark:
    """The point that the eye should follow."""
    return mark("points", *coordinates, colour=colour, size=5, pinned=True, **style)


def pointer(*coordinates: Coordinate, colour: str) -> Mark:
    """Nothing while this point is in the panel; once it has left, a mark at the edge."""
    return mark("points", *coordinates, colour=colour, size=0, pinned=True)


class Tag(NamedTuple):
    """A name beside a path."""

    text: str
    colour: str
    place: Sequence[float]  # as shares of the panel's width and height
    side: Sequence[int]  # of that place: (0, 1) is above it, and (-1, 0) to its left
    frame: int  # the first in which it shows


@dataclass(frozen=True)
class Panel:
    """Two or three axes and their marks. Marks that do not move are the backdrop."""

    title: str
    axes: tuple[Axis, ...]
    marks: tuple[Mark, ...]
    equal: bool = False  # a unit is as long on both axes, so right angles look right
    view: tuple[float, float] = (-60, 30)  # azimuth and elevation in degrees, as in matplotlib
    handles: tuple[str, ...] = ()  # the sliders that dragging along x, and y, sets
    rail: Sequence[Array] = ()  # for one handle that runs along a curve: x, y and its value there
    surface: Surface | None = None
    fields: Mapping[str, Field] = field(default_factory=dict)  # by the column that each reads
    prominence: int = 0  # the two highest above 0 lead the figure
    note: str = ""  # under the title

    @property
    def layers(self) -> tuple[list[Mark], list[Mark]]:
        """The backdrop, and what is painted over it in each frame. A field may lie under data."""
        first = next((i for i, mark in enumerate(self.marks) if mark.reading), len(self.marks))
        over = [mark.moves or mark.secret or i > first for i, mark in enumerate(self.marks)]
        return [*compress(self.marks, np.logical_not(over))], [*compress(self.marks, over)]

    def fitted(self, axes: Mapping[str, Axis]) -> "Panel":
        """With these axes in place of those that have their names."""
        return replace(self, axes=tuple(axes.get(axis.name, axis) for axis in self.axes))

    def place(self, vertices: Array) -> Array:
        """In the unit square or cube."""
        return np.array([axis.place(row) for axis, row in zip(self.axes, vertices, strict=True)])
