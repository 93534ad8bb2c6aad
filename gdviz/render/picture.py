"""A scene as a whole matplotlib figure: its title, panels, legend, readout and verdict."""

import textwrap
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg

from gdviz.render import artists
from gdviz.render.axes import SOLID, margins
from gdviz.render.drawing import Drawing, fonts_for
from gdviz.render.look import Look, colours_for
from gdviz.render.packing import is_precise, narrowed
from gdviz.render.still import Still
from gdviz.scenes.arrangement import Arrangement, arrangements, stacked
from gdviz.scenes.marks import Panel
from gdviz.scenes.readout import fill
from gdviz.scenes.scene import FrameTable, Scene, Values

# In the player's pixels, a hundred to the inch.
_EM, _LINE, _TITLE, _INDENT = 13, 20, 38, 20
_LETTER = 7.1  # the mean width of one in the caption
_LEGEND_LETTER, _LEGEND_KEY = 6.8, 40


class Picture:
    """`readout` adds the numbers of the frame. Without `verdicts`, the outcome is kept secret:
    always, or with `tell_at_end` until the last frame. `size` is in inches.
    """

    def __init__(
        self,
        scene: Scene,
        table: FrameTable,
        values: Values,
        readout: bool,
        verdicts: bool = True,
        tell_at_end: bool = False,
        frame: int = -1,
        size: tuple[float, float] | None = None,
        dpi: float = 100,
    ) -> None:
        precise, scene = is_precise(scene), scene.showing(table)
        self._scene = scene
        self._told_from = 0 if verdicts else table.frames - tell_at_end  # a frame
        # The numbers that the player shows, to the last digit.
        columns = {k: narrowed(v, precise).astype(float) for k, v in table.columns.items()}
        table = replace(table, columns=columns)
        secret = not (verdicts or tell_at_end or frame)
        fitted = {} if secret else table.axes_at(frame)
        panels = [panel.fitted(fitted) for panel in scene.panels]

        arrangement, unit = _arranged(scene, size)
        width = 100 * size[0] / unit if size else _EM * arrangement.width
        self.look = look = Look(colours_for(scene.theme), fonts_for(scene, table), unit)
        letters = int((width - 2 * _INDENT) / _LETTER)
        captions = {
            told: self._caption(table, values, told, letters)
            for told in sorted({verdicts, verdicts or tell_at_end})
        }
        title = textwrap.wrap(scene.title, int(letters / 1.6))
        places = _readout_places(scene, table, width) if readout else []
        readout_rows = 1 + max((row for row, _ in places), default=-1)
        keys = sum(_LEGEND_KEY + _LEGEND_LETTER * len(mark.label) for mark in scene.legend)
        legend_rows = int(-(-keys // (width - 2 * _INDENT)))
        rows = readout_rows + max(map(len, captions.values())) + 1.25 * legend_rows
        above, below = bool(title) * (_TITLE + 24 * (len(title) - 1)), _LINE * rows + 14
        height = (
            100 * size[1] / unit if size else round(above + _EM * arrangement.height + below, -1)
        )
        self._pixels = np.array([width, height])
        inches = size or (width / 100, height / 100)
        self.figure = Still(inches, dpi=dpi, facecolor=look.colours["paper"])
        self.figure.set_layout_engine("none")  # whatever the user's matplotlibrc says
        FigureCanvasAgg(self.figure)

        tall = max(height - above - below, height / 3)
        cells = (
            (left * width, height - above - (top + down) * tall, across * width, down * tall)
            for left, top, across, down in arrangement.cells
        )
        axes = [self._add_axes(panel, cell) for panel, cell in zip(panels, cells, strict=True)]
        self._drawing = Drawing(panels, axes, table, look)
        self.moving = list(self._drawing.moving)
        if title:
            self.figure.suptitle(
                "\n".join(title), y=1 - 10 / height, weight="bold", **look.type(18)
            )

        top = below - 4
        if legend_rows:
            self._add_legend(top, legend_rows, verdicts or tell_at_end)
            top -= 1.25 * _LINE * legend_rows
        self.readings = [self._write("", left, top - row * _LINE, "ink") for row, left in places]
        self._captions = [
            (told, self._write(words, _INDENT, top - row * _LINE, colour))
            for told, caption in captions.items()
            for row, (words, colour) in enumerate(caption, readout_rows)
        ]
        if len(captions) > 1:
            self.moving += [text for _, text in self._captions]
        self.show(frame % table.frames)

    def show(self, frame: int) -> None:
        revealed = frame >= self._told_from
        self._drawing.show(frame, revealed)
        for told, text in self._captions:
            text.set_visible(told == revealed)
        scene, table = self._scene, self._drawing.table
        lines = [fill(line, table, frame) for line in scene.readout]
        if scene.clock:
            steps = table.steps
            total = f" of {steps[-1]:,.0f}" if revealed else ""  # it would give the verdict away
            lines.insert(0, f"{scene.clock} {steps[frame]:,.0f}{total}")
        for text, words in zip(self.readings, lines, strict=False):
            text.set_text(words)

    def _caption(
        self, table: FrameTable, values: Values, verdicts: bool, letters: int
    ) -> list[tuple[str, str]]:
        sliders = [slider for slider in self._scene.sliders if slider.stops]
        chosen = ",   ".join(f"{s.label} = {s.spelled(values[s.name])}" for s in sliders)
        entries = [(chosen, "faint")] if chosen else []
        for verdict in table.verdicts:
            if verdict.label:
                outcome = f": {verdict.brief}" if verdicts else ""
                entries.append((f"● {verdict.label}{outcome}", verdict.colour))
            elif verdicts:
                entries.append((verdict.text, "ink"))
        return [(row, colour) for words, colour in entries for row in textwrap.wrap(words, letters)]

    def _add_axes(self, panel: Panel, cell: tuple[float, float, float, float]) -> Any:
        left, below, right, above = margins(panel)
        box = np.add(cell, [left, below, -left - right, -below - above])
        box[2:] = np.maximum(box[2:], 10)
        options = SOLID if len(panel.axes) == 3 else {}
        return self.figure.add_axes(tuple(box / np.tile(self._pixels, 2)), **options)

    def _add_legend(self, top: float, rows: int, ever_told: bool) -> None:
        marks = [mark for mark in self._scene.legend if ever_told or not mark.secret]
        legend = self.figure.legend(
            [artists.sample(mark, self.look) for mark in marks],
            [" "] * len(marks),
            loc="upper left",
            bbox_to_anchor=tuple((_INDENT / 2, top + 6) / self._pixels),
            ncols=-(-len(marks) // rows),
            frameon=False,
            fontsize=self.look.points(12),
            handlelength=1.4,
            handletextpad=0.4,
            columnspacing=1.2,
        )
        for text, mark in zip(legend.get_texts(), marks, strict=True):
            text.set(text=mark.label, **self.look.type(12, "faint"))

    def _write(self, words: str, left: float, top: float, colour: str) -> Any:
        x, y = (left, top - 0.75 * _LINE) / self._pixels
        return self.figure.text(x, y, words, **self.look.type(12.5, colour))


def _arranged(scene: Scene, size: tuple[float, float] | None) -> tuple[Arrangement, float]:
    """The arrangement that suits a picture of this size, and how much to enlarge it."""
    choices = arrangements(scene.panels)
    if size is None:
        return choices["wide"], 1

    def enlargement(each: Arrangement) -> float:
        return 100 / _EM * min(size[0] / each.width, size[1] / (each.height + 7))

    best = max(*choices.values(), stacked(scene.panels), key=enlargement)
    return best, enlargement(best)


def _readout_places(scene: Scene, table: FrameTable, width: float) -> list[tuple[int, float]]:
    """The row and the left edge of the step count, if there is one, and of each readout line."""
    some = {0, min(1, table.frames - 1), *range(table.frames - 1, 0, -1 - table.frames // 8)}
    lengths = [max(len(fill(line, table, frame)) for frame in some) for line in scene.readout]
    if scene.clock:
        lengths.insert(0, len(f"{scene.clock} of") + 2 * len(f" {table.steps[-1]:,.0f}"))
    places, row, left = [], 0, float(_INDENT)
    for length in lengths:
        if left > _INDENT and left + _LETTER * length > width:
            row, left = row + 1, _INDENT
        places.append((row, left))
        left += _LETTER * (length + 3)
    return places
