"""A scene's panels on matplotlib axes, built once and then moved from frame to frame."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdviz.core.arrays import Array
from gdviz.core.notation import count
from gdviz.render import artists, fonts, shading
from gdviz.render.axes import SOLID, dress
from gdviz.render.look import Look, colours_for
from gdviz.render.raster import SurfaceImage
from gdviz.scenes.conventions import CONVENTIONS
from gdviz.scenes.marks import Mark, Panel
from gdviz.scenes.scene import FrameTable, Scene


class Drawing:
    def __init__(
        self,
        panels: Sequence[Panel],
        places: Sequence[Any],
        table: FrameTable,
        look: Look,
        page: Look | None = None,
    ) -> None:
        """`page` is the look of the words around the panels, on a figure of the user's."""
        self.table = table
        self.moving: list[Artist] = []
        self._movers: list[tuple[Panel, Mark, Callable[[Array], None]]] = []
        self._secrets: list[Artist] = []
        self._tags: list[tuple[int, Artist]] = []
        for panel, axes in zip(panels, places, strict=True):
            dress(axes, panel, page or look, inset=page is None)
            self._add(panel, axes, look)

    @np.errstate(all="ignore")
    def show(self, frame: int, revealed: bool) -> None:
        fields = cache(lambda field, name: field.at(self.table.columns[name][frame]))
        for panel, mark, move in self._movers:
            if not (reading := mark.reading):
                move(artists.vertices(mark, self.table, frame))
            elif mark.kind == "links":
                move(self.table.columns[reading.column][frame])
            else:
                move(
                    fields(panel.fields[reading.column], reading.column)[reading.product][
                        reading.row
                    ]
                )
        for artist in self._secrets:
            artist.set_visible(revealed)
        for first, tag in self._tags:
            tag.set_visible(frame >= first)

    @np.errstate(all="ignore")
    def _add(self, panel: Panel, axes: Any, look: Look) -> None:
        if panel.surface:
            axes.add_artist(SurfaceImage(panel.surface, look)).set_zorder(2.55)
        backdrop, over = panel.layers
        for order, mark in enumerate([*backdrop, *over]):
            if mark.reading:
                made, move = getattr(shading, mark.kind)(axes, mark, look)
            else:
                made, move = artists.add(axes, panel, mark, look)
            self._secrets += made * mark.secret
            for artist in made:
                artist.set_zorder(2.6 + order / 1000)
            if order >= len(backdrop) and mark.trail != 1:  # the start of one run stays where it is
                self._movers.append((panel, mark, move))
                self.moving += made
            else:
                move(artists.vertices(mark, self.table, 0))
        whole = panel.fitted(self.table.axes).axes == panel.axes  # names are placed on those
        tags = self.table.tags.get(panel.title, ()) if whole else ()
        roomy = axes.bbox.width >= look.inches(CONVENTIONS.crowded * len(tags)) * axes.figure.dpi
        for tag in tags if roomy else ():
            text = artists.add_tag(axes, tag, look)
            text.set_zorder(9)
            self._tags.append((tag.frame, text))
            self.moving.append(text)


def fonts_for(scene: Scene, table: FrameTable) -> list[str]:
    words = [scene.title, *(each.label + each.text for each in table.verdicts)]
    words += [mark.label for mark in scene.legend] + [slider.label for slider in scene.sliders]
    words += [each.title + "".join(axis.label for axis in each.axes) for each in scene.panels]
    return fonts.families("".join(words))


def draw_on(ax: Any, scene: Scene, named: bool) -> Any:
    """Draw on the user's Axes, and return their Figure. `named`: the user chose the panels."""
    given = np.ravel(np.array(ax, dtype=object)).tolist()
    if not given or not all(isinstance(each, Axes) for each in given):
        raise TypeError(f"ax must be a matplotlib Axes, or one for each panel, not {ax!r:.60}.")
    panels, table = scene.panels, scene.table()
    if len(given) == 1 and not named:  # the one that leads, of the kind that these axes hold
        solid = given[0].name == "3d"
        panels = [max(panels, key=lambda each: ((len(each.axes) == 3) == solid, each.prominence))]
    if len(given) != len(panels):
        raise ValueError(
            f"ax holds {len(given)} Axes, but the figure has {count(len(panels), 'panel')}: "
            f"{', '.join(panel.title for panel in panels)}. Choose them with panels=."
        )
    figure = given[0].get_figure(True)
    paper = given[0].get_facecolor() if given[0].get_facecolor()[3] else figure.get_facecolor()
    look = Look(colours_for(scene.theme, paper), fonts_for(scene, table))
    places = [_suited(axes, panel) for axes, panel in zip(given, panels, strict=True)]
    if scene.theme and {*figure.axes} == {*given, *places}:
        places[0].figure.set_facecolor(look.colours["paper"])
    around = places[0].figure.get_facecolor()
    inks = colours_for(None, around if around[3] else figure.get_facecolor())
    page = replace(look, colours={**look.colours, "ink": inks["ink"], "faint": inks["faint"]})
    panels = [panel.fitted(table.axes if scene.reveal else {}) for panel in panels]
    Drawing(panels, places, table, look, page).show(
        table.frames - 1 if scene.reveal else 0, scene.reveal
    )
    if scene.title and len(places) == 1:
        places[0].title.set_text(scene.title)
    elif scene.title:
        places[0].figure.suptitle(scene.title, weight="bold", **page.type(17))
    return figure


def _suited(axes: Any, panel: Panel) -> Any:
    """These axes or, if they have the wrong number of dimensions, new ones in their place."""
    solid = len(panel.axes) == 3
    if solid == (axes.name == "3d"):
        if solid:
            axes.computed_zorder = False
            axes.set_proj_type("ortho")
        return axes
    axes.set_axis_off()
    options = SOLID if solid else {}
    if spec := axes.get_subplotspec():
        return axes.figure.add_subplot(spec, **options)
    return axes.figure.add_axes(axes.get_position(), **options)
