"""The widget: it answers the browser, and keeps Python's traits in step with it."""

import math
import os
import re
import secrets
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import anywidget
import numpy as np
import traitlets
from IPython.display import display
from ipywidgets import Layout, widget_serialization

from gdviz.core.arrays import vector, whole
from gdviz.core.notation import count
from gdviz.core.progress import no_bars
from gdviz.render import notebook, page, script
from gdviz.render.packing import pack_scene, pack_tables
from gdviz.render.recordings import Job, Neighbours
from gdviz.render.request import callback, in_batch
from gdviz.scenes.scene import FrameTable, Scene, Values

if TYPE_CHECKING:
    from gdviz.render.picture import Picture

_SLICE = 0.25  # seconds of recording, after which a newer request gets its turn
_FIRST_SLICE = 0.8  # the same, in the cell that shows the figure
_BATCH_SLICE = 4.0  # the same, where no browser will ask for the rest


class Player(anywidget.AnyWidget):
    """A live figure. `alpha`, `start`, `beta`, `batch_size` and `step` are traits to observe,
    link and set. `values` holds every slider by name, and `trace` is the run on show.

    >>> import gdviz as gd
    >>> player = gd.explore(lambda t: (t - 2.5)**2, start=0, alpha=0.1)
    >>> player.alpha = 1.1
    >>> player.trace.status
    'diverged'
    """

    alpha = traitlets.Any()
    start = traitlets.Any()
    beta = traitlets.Any()
    batch_size = traitlets.Any()
    step = traitlets.Any(0)
    values = traitlets.Dict()

    _esm = traitlets.Unicode((script.FOLDER / "loader.js").read_text("utf-8")).tag(sync=True)
    _code = traitlets.Unicode().tag(sync=True)
    _scene = traitlets.Bytes().tag(sync=True)
    _shown = traitlets.Bytes().tag(sync=True)  # the table on show
    _neighbours = traitlets.Bytes().tag(sync=True)  # every stop of each slider, the others held
    _cursor = traitlets.Dict().tag(sync=True)  # what Python shows, and which request it answers
    _id = traitlets.Unicode().tag(sync=True)  # by which it finds its state in a published page
    _noted = traitlets.Unicode().tag(sync=True)  # what has a still and a note: "itself" or a "box"
    _counted = traitlets.Bool().tag(sync=True)  # whether its views report that they come and go

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._lock = threading.RLock()  # JupyterLab answers widgets on a thread of their own
        self._values: Values = scene.values
        self._wanted = None if scene.reveal else 0  # the step; None follows the end of the run
        self._table = scene.table(self._values, self._wanted)
        self._around = Neighbours(scene)
        self._around.centre_on(self._values, self._table)
        self._pending: tuple[Job, bool] | None = None  # a run that the browser is waiting for
        self._serial = self._moves = 0
        self._embedded = -1, ""  # for an export: after how many moves, and the element
        self._made_by = callback()
        self.views = 0  # in the page. They are counted only if a callback made the player.
        super().__init__(
            _id=secrets.token_hex(8),
            _counted=bool(self._made_by),
            _code=script.module("widget.js"),
            _scene=pack_scene(scene),
            _shown=pack_tables(scene, [self._values], [self._table]),
            _cursor=self._next_cursor(),
        )
        self._mirror()
        self.on_msg(self._answer)
        notebook.close_on_rerun(self)

    @property
    def trace(self) -> Any:
        """The run on show; in a race, a dict of them."""
        return self._table.run

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        size: tuple[float, float] | None = None,
        dpi: float | None = None,
        theme: str | None = None,
        title: str | None = None,
    ) -> None:
        """Write a .html page, a .gif or .mp4 video, or a .png, .svg or .pdf of the step on show.

        A file that is already there is replaced only when the new one is complete, and never
        while `gdviz export` runs the notebook.

        Parameters
        ----------
        size : (width, height)
            In inches. Words and lines grow with it. A page has none.
        dpi : number
            Pixels are size × dpi. It is 100 for a video and 200 for a still, unless given.
        theme, title : str
            In place of the figure's own.
        """
        from gdviz.render.saving import save

        scene = self.scene.styled(theme, title)
        save(path, scene, self._values, self._table, self._frame, size, dpi)

    def picture(self) -> "Picture":
        """The step on show, drawn by matplotlib."""
        from gdviz.render.picture import Picture

        told = self.scene.reveal or self._wanted is None
        shown = self.scene, self._table, self._values
        return Picture(*shown, not self.scene.clock, told, frame=self._frame)

    def fill(self, seconds: float = math.inf) -> None:
        """Record the sliders' other stops now. A figure on show does this by itself."""
        with self._lock, self.hold_sync():
            try:
                self._advance(seconds)
            finally:
                self._publish()

    def close(self) -> None:
        if self.comm is not None:
            self.layout.close()
            super().close()
            self._neighbours = self._shown = b""
            self._around, self._pending = Neighbours(self.scene), None

    def _ipython_display_(self) -> None:
        if self.comm is None:  # closed when its cell was run again, but kept by the user
            self.layout = Layout()
            self._show(self._values, self._wanted, self._table)
            self.open()
            notebook.close_on_rerun(self)
        if notebook.offline_bytes():
            self._embed()  # now, for the rest of the cell may change the loss
            display({notebook.WIDGET_VIEW: {"model_id": self.model_id}}, raw=True)
            return
        if self._made_by and self._made_by == callback():
            notebook.close_once_cleared(self, self._made_by)
        self.show_in(self)

    def stand_for(self, widget: Any) -> None:
        """While it is live, put away the still and the note that `widget` was displayed with."""
        self._noted = "itself" if widget is self else "box"

    def show_in(self, widget: Any) -> None:
        """Display a widget that is this player or holds it, with the player's still."""
        self.stand_for(widget)
        notebook.show_with_still(widget, self.picture)
        # The picture is up. Most figures can finish before later cells change any variable.
        with no_bars(), suppress(ValueError):  # a function that has changed says so at a release
            self.fill(_BATCH_SLICE if in_batch() else _FIRST_SLICE)

    def _embed(self) -> str:
        """The player as it is now, for an exported page."""
        if self._embedded[0] != self._moves:
            shown = self.scene, self._values, self._table, self._wanted
            try:
                self._embedded = self._moves, page.embed(*shown, notebook.offline_bytes())
            except ValueError:  # its function has changed, so no other run can be recorded
                self._embedded = self._moves, page.embed_alone(*shown)
        return self._embedded[1]

    @property
    def _frame(self) -> int:
        if self._wanted is None:
            return self._table.frames - 1
        return int(self._table.steps.searchsorted(self._wanted, side="right")) - 1

    def _holds(self, values: Values, step: int | None) -> bool:
        return values == self._values and (step is None or step in self._table.steps)

    def _move(self, values: Values, step: int | None) -> None:
        """Python sets a trait. If recording fails or is interrupted, nothing changes."""
        with self._lock:
            table = self._table if self._holds(values, step) else self.scene.table(values, step)
            if table.error and values != self._values:
                raise table.error
            self._show(values, step, table)

    def _show(
        self, values: Values, step: int | None, table: FrameTable, released: bool = True
    ) -> None:
        with self.hold_sync():
            if table is not self._table or not self._shown:
                self._table, self._shown = table, pack_tables(self.scene, [values], [table])
            at_end = step is None or 0 < table.steps[-1] <= step
            self._values, self._wanted, self._pending = values, None if at_end else step, None
            self._moves += 1
            if released:
                self._around.centre_on(values, table)
            try:
                self._mirror()
            finally:  # an observer may raise, or move the player again
                self._cursor = self._next_cursor()

    def _publish(self, ticket: str = "", error: str = "") -> None:
        with self.hold_sync():
            self._neighbours = self._around.packet() or self._neighbours
            self._cursor = self._next_cursor(ticket, error)

    def _next_cursor(self, ticket: str = "", error: str = "") -> dict[str, Any]:
        self._serial += 1
        return {
            "values": [self._values[slider.name] for slider in self.scene.sliders],
            "step": self._wanted,
            "moves": self._moves,
            "pending": bool(self._pending),
            "progress": self._pending[0].share if self._pending else self._around.progress,
            "ticket": ticket,
            "error": error,
            "serial": self._serial,
        }

    def _answer(self, _widget: Any, request: dict[str, Any], _buffers: Any) -> None:
        """Do one slice of work. While any is left the browser asks for "more", or says "stop"."""
        if request["kind"] == "view":
            self.views += request["change"]
            return
        with self._lock, self.hold_sync(), no_bars():
            complaint = ""
            try:
                self._work_on(request)
            except (Exception, KeyboardInterrupt) as error:
                # Nobody reads a callback's traceback, and the browser is waiting.
                self._pending, complaint = None, _complaint(error)
            self._publish(request["ticket"], complaint)

    def _work_on(self, request: dict[str, Any]) -> None:
        released = request["kind"] != "drag"
        if request["kind"] == "stop":
            self._pending = None
            self._around.stop()
        elif request["kind"] != "more":
            values = self._checked(dict(zip(self._values, request["values"], strict=True)))
            if self._holds(values, request["step"]):
                self._show(values, request["step"], self._table, released)
            else:
                self._pending = Job(self.scene, [values], request["step"]), released
        if self._pending:
            job, released = self._pending
            for values, table in job.advance(_SLICE):
                self._show(values, job.step, table, released)
        elif request["kind"] == "more":
            self._advance(_SLICE)

    def _advance(self, seconds: float) -> None:
        if self._around.progress is None:
            return
        self._around.advance(seconds)
        if self._around.progress is None and self._table.revised:
            self._table = self._table.revised()
            self._shown = pack_tables(self.scene, [self._values], [self._table])
            self._around.keep(self._values, self._table)

    def _checked(self, changes: dict[str, Any]) -> Values:
        sliders = {slider.name: slider for slider in self.scene.sliders}
        if unknown := [name for name in changes if name not in sliders]:
            raise ValueError(
                f"This figure has no slider for {unknown[0].removesuffix('0')}. "
                "For a descent with sliders, use gd.explore."
            )
        checked = {
            n: float(sliders[n].check(value, sliders[n].label)) for n, value in changes.items()
        }
        return {**self._values, **checked}

    def _traits_now(self) -> dict[str, Any]:
        values = self._values
        now = dict.fromkeys(("alpha", "start", "beta", "batch_size")) | self.scene.facts
        now |= {name: values[name] for name in ("alpha", "start", "beta") if name in values}
        if "batch_size" in values:
            now["batch_size"] = int(values["batch_size"])
        if start := tuple(x for name, x in values.items() if re.fullmatch(r"start\d+", name)):
            now["start"] = start[0] if self.scene.scalar else start
        step = min(int(self._table.steps[self._frame]), self._last_step)
        return now | {"step": step, "values": dict(values)}

    @property
    def _last_step(self) -> int:
        """That of the run, which a figure may go past to show a bounce."""
        return int(getattr(self.trace, "steps", self._table.steps[-1]))

    def _changes(self, trait: str, value: Any) -> dict[str, Any]:
        """The sliders that a trait stands for."""
        if trait == "start" and trait not in self._values:
            return {f"start{i}": x for i, x in enumerate(np.ravel(value).tolist())}
        return value if trait == "values" else {trait: value}

    def _mirror(self) -> None:
        with self.hold_trait_notifications():
            for name, value in self._traits_now().items():
                setattr(self, name, value)

    @traitlets.validate("alpha", "start", "beta", "batch_size", "step", "values")
    def _accept(self, proposal: Any) -> Any:
        """The value in the form that the trait keeps it. Nothing is clamped."""
        name, value, now = proposal.trait.name, proposal.value, self._traits_now()
        if value is None and now[name] is None:
            return None
        if name == "step":
            step, last = whole(value, "step", 0), self._last_step
            if step > last:
                raise ValueError(f"step is {step:,}, but this run has {count(last, 'step')}.")
            return step
        if name == "values":
            return self._checked(value)
        if name == "start":
            value = tuple(vector(value, "start").reshape(-1).tolist())
            size = len(now[name]) if isinstance(now[name], tuple) else 1
            if len(value) != size:
                raise ValueError(f"start needs {count(size, 'number')}, not {len(value)}.")
            value = value if isinstance(now[name], tuple) else value[0]
        if np.array_equal(value, now[name]):
            return now[name]
        values = self._checked(self._changes(name, value))
        return value if name == "start" else type(now[name])(values[name])

    @traitlets.observe("alpha", "start", "beta", "batch_size", "step", "values")
    def _follow(self, _change: Any) -> None:
        # Under hold_trait_notifications, several traits have changed at once.
        now = self._traits_now()
        changed = {name: getattr(self, name) for name in now if getattr(self, name) != now[name]}
        if not changed:
            return
        step, values = changed.pop("step", self._wanted), dict(self._values)
        for name, value in reversed(changed.items()):
            values |= self._changes(name, value)
        try:
            self._move(self._checked(values), step)
        except BaseException:
            self._mirror()
            raise


def display_embedded(model_id: str) -> None:
    """`gdviz export` calls this for each player that it finds on show. A closed one has gone."""
    player = widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)
    if isinstance(player, Player):
        display({"text/html": player._embed()}, raw=True)


def _complaint(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "Python was interrupted. The figure shows the last run that it finished."
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
