"""Panels, and the marks that a painter can put on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from gdviz.scenes.affine import Affine, Coordinate, affine
from gdviz.scenes.axes import Axis

Kind = Literal["line", "points", "arrow", "area", "mesh"]


@dataclass(frozen=True)
class Mark:
    """Vertices, one coordinate for each axis, and how to draw them. NaN hides a vertex.

    line: joined in order. arrow: a line with a head at its end. points: a symbol on each.
    area: rings, filled. mesh: four vertices a face.
    """

    kind: Kind
    coordinates: tuple[Affine, ...]
    colour: str = "ink"  # a name in the palette
    size: float = 1.8  # pixels: a line's width, a point's radius
    opacity: float = 1.0
    dashed: bool = False
    symbol: Literal["dot", "ring", "star"] = "dot"
    trail: int = 0  # one vertex, traced through the frames so far, but no more than this many
    pinned: bool = False  # a point that leaves the panel is marked at the edge
    edge: str | None = None  # the colour of an area's outline
    shades: Sequence[int] = ()  # the height shade of each face of a mesh
    draft: bool = False  # a coarse mesh, shown in place of the fine one while the panel turns
    label: str = ""  # for the legend

    @property
    def moves(self) -> bool:
        return any(coordinate.terms for coordinate in self.coordinates)


WHOLE = 10**6  # as a trail: every frame so far


def mark(kind: Kind, *coordinates: Coordinate, **style: Any) -> Mark:
    return Mark(kind, tuple(map(affine, coordinates)), **style)


def dot(*coordinates: Coordinate, colour: str = "path", **style: Any) -> Mark:
    """The point that the eye should follow."""
    return mark("points", *coordinates, colour=colour, size=5.5, pinned=True, **style)


def pointer(*coordinates: Coordinate, colour: str) -> Mark:
    """Nothing while this point is in the panel; once it has left, a mark at the edge."""
    return mark("points", *coordinates, colour=colour, size=0, pinned=True)


@dataclass(frozen=True)
class Panel:
    """Two or three axes and their marks. Marks that do not move are the backdrop."""

    title: str
    axes: tuple[Axis, ...]
    marks: tuple[Mark, ...]
    equal: bool = False  # a unit is as long on both axes, so right angles look right
    view: tuple[float, float] = (-60, 30)  # azimuth and elevation in degrees, as in matplotlib
    handles: tuple[str, ...] = ()  # the sliders that dragging along x, and y, sets
