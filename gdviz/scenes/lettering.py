"""Find room for words on a panel: the values of contours, and the names of runners.

Places are shares of the panel's width and height.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import east_asian_width

import numpy as np

from gdviz.core.arrays import Array
from gdviz.scenes.marks import Mark, Panel, Tag
from gdviz.scenes.scene import FrameTable
from gdviz.scenes.surface import spread_along

_LETTER, _LINE = 0.017, 0.06  # the width and height of a letter, on a panel of middling size
_APART = 0.16  # between two contours' values, so that a small panel has room too
_MOST_VALUES = 7
_PLACES = 24  # that are tried along each runner's path
_SIDES = np.array([[0, 1], [0, -1], [1, 0], [-1, 0]], np.int8)
_GAP = 0.012  # between a path and its name
_CELLS = 96  # each way, of the grid on which paths are traced to find what a name would cover
_COVERING = 0.04  # what it costs a name to cover one cell of a path
_DOUBT = 0.05  # what it costs when all the ink at some distance from it is that of others
_LONGEST = 18  # letters of a name. The caption has it whole.
_MOST_NAMES = 8  # more runners share colours, and only the caption names them


def breadth(words: str) -> int:
    """In letters. A Chinese character is as broad as two."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in words)


def shortened(words: str, letters: int) -> str:
    if breadth(words) <= letters:
        return words
    return (
        next(words[:n] for n in range(letters, -1, -1) if breadth(words[:n]) < letters or not n)
        + "…"
    )


def along_rings(rings: Sequence[Array], paths: Sequence[Array]) -> dict[int, Array]:
    """Two neighbouring points on some of these rings, which go from low to high."""
    avoided, taken = np.hstack([np.zeros((2, 0)), *paths]), np.zeros((2, 0))
    places: dict[int, Array] = {}
    for index, ring in enumerate(rings):
        spots, ways = ring[:, 2:-2:3], (ring[:, 4:] - ring[:, :-4])[:, ::3]
        free = (abs(spots - 0.5) < [[0.43], [0.45]]).all(axis=0) & (np.hypot(*ways) > 0)
        free &= (_distances(spots, taken) > _APART) & (_distances(spots, avoided) > _APART / 1.6)
        if free.any() and len(places) < _MOST_VALUES and np.nanstd(ring, axis=1).max() > _APART / 4:
            spots, ways = spots[:, free], ways[:, free]
            # Level and near the one before, so that they read as a row; the first, off the path.
            cost = _distances(spots, taken[:, -1:]) if places else -_distances(spots, avoided)
            best = (cost + 0.15 * abs(ways[1]) / np.hypot(*ways)).argmin()
            way = ways[:, best] * (1 if ways[0, best] > 0 else -1)
            places[index] = np.column_stack([spots[:, best], spots[:, best] + way])
            taken = np.column_stack([taken, spots[:, best]])
    return places


def _distances(points: Array, others: Array) -> Array:
    """From each point to the nearest of the others."""
    return np.hypot(*(points[:, :, None] - others[:, None])).min(axis=1, initial=1)


def with_names(table: FrameTable, panels: Sequence[Panel]) -> FrameTable:
    """The table of a race, with each runner's name where its path is most on its own."""
    flat = (panel.fitted(table.axes) for panel in panels if len(panel.axes) == 2)
    return replace(table, tags={panel.title: _tags(panel, table) for panel in flat})


def _ink(path: Array) -> Array:
    """At each corner of the grid, how many cells below and to the left of it the path crosses."""
    length = np.hypot(*np.diff(path)).sum()
    points = spread_along(path, 2 + int(_CELLS * min(length, 40)))
    crossed = np.zeros((_CELLS + 1, _CELLS + 1), np.int32)
    crossed[*1 + np.minimum(points * _CELLS, _CELLS - 1).astype(int)] = 1
    return crossed.cumsum(axis=0).cumsum(axis=1)


def _ink_within(inks: Array, x: Array, y: Array, across: Array, up: float) -> Array:
    """The crossed cells within so much of each (runner, side, place), by that runner's ink."""
    runner = np.arange(len(inks))[:, None, None]
    left, right, low, high = (
        np.rint(_CELLS * edge.clip(0, 1)).astype(int)
        for edge in (x - across, x + across, y - up, y + up)
    )
    return (
        inks[runner, right, high]
        - inks[runner, left, high]
        - inks[runner, right, low]
        + inks[runner, left, low]
    )


def _paths(panel: Panel, table: FrameTable, marks: Sequence[Mark]) -> Array:
    """Of these trails, as (mark, axis, frame)."""
    paths = [[m.coordinates[i].at(table.columns, slice(None)) for m in marks] for i in (0, 1)]
    return np.nan_to_num(panel.place(np.array(paths))).clip(0, 1).transpose(1, 0, 2)


def _clear_of_spikes(paths: Array, u: Array, v: Array, half: Array) -> Array:
    """Heights at which a name above or below its curve clears it all along the name's length."""
    us, vs = paths[:, 0, None], paths[:, 1, None]
    beside, cleared = abs(us - u[:, 0, :, None]) < half, v.copy()
    cleared[:, 0] = np.maximum(v[:, 0], np.where(beside, vs, 0).max(axis=-1))
    cleared[:, 1] = np.minimum(v[:, 1], np.where(beside, vs, 1).min(axis=-1))
    return cleared


def _costs(own: Array, every: Array, x: Array, y: Array, half: Array) -> Array:
    """Of names with these middles: for the ink that they cover, and for others' ink near them."""
    every = np.broadcast_to(every, own.shape)
    costs = _COVERING * np.sqrt(_ink_within(every, x, y, half, _LINE / 2))
    for reach in (_LINE / 2, _LINE, 2 * _LINE):
        mine, near = (
            _ink_within(ink, x, y, half + reach, _LINE / 2 + reach) for ink in (own, every)
        )
        costs += _DOUBT * (near - mine) / (near + 1)
    return costs + ((abs(x - 0.5) > 0.5 - half) | (abs(y - 0.5) > 0.5 - _LINE / 2))


@np.errstate(all="ignore")
def _tags(panel: Panel, table: FrameTable) -> list[Tag]:
    runners = [mark for mark in panel.marks if mark.runner]
    if not 0 < len(runners) <= _MOST_NAMES:
        return []
    unnamed = [m for m in panel.marks if m.kind == "line" and m.trail and not m.runner]
    trails = _paths(panel, table, runners + unnamed)
    paths, inks = trails[: len(runners)], np.array([_ink(each) for each in trails])
    walks = [spread_along(np.vstack([path, np.arange(table.frames)]), _PLACES) for path in paths]

    # Each name may stand on any side of any of these places: (runner, side, place).
    u, on_path, frame = np.array(walks).transpose(1, 0, 2)[:, :, None].repeat(len(_SIDES), axis=2)
    names = [shortened(mark.runner, _LONGEST) for mark in runners]
    half = np.array([_LETTER * breadth(name) / 2 for name in names])[:, None, None]
    v = _clear_of_spikes(paths, u, on_path, half) if panel.axes[0].name == "clock" else on_path
    x, y = u + _SIDES[:, :1] * (half + _GAP), v + _SIDES[:, 1:] * (_LINE / 2 + _GAP)
    costs = _costs(inks[: len(runners)], inks.sum(axis=0), x, y, half) + 0.3 * abs(v - on_path)
    costs += (abs(u - 0.5) == 0.5) | (abs(v - 0.5) == 0.5)  # the path is out of sight there
    costs += 0.2 * np.linspace(-1, 1, _PLACES) ** 6  # the ends have a start and a star to show
    tags = []
    for i, mark in enumerate(runners):
        side, place = divmod(int(costs[i].argmin()), _PLACES)
        near = abs(x - x[i, side, place]) < half + half[i] + _LETTER
        costs += 2 * (near & (abs(y - y[i, side, place]) < _LINE))
        at = [round(float(each[i, side, place]), 3) for each in (u, v, frame)]
        tags.append(Tag(names[i], mark.colour, at[:2], _SIDES[side].tolist(), math.ceil(at[2])))
    return tags
