"""The widget: it records what the sliders can reach, and keeps Python's traits in step."""

import os
import threading
from itertools import chain
from typing import TYPE_CHECKING, Any

import anywidget
import numpy as np
import traitlets
from IPython.display import display
from ipywidgets import Layout

from gdviz.core.arrays import vector, whole
from gdviz.core.notation import count
from gdviz.render import notebook, page, script
from gdviz.render.packing import pack_scene, pack_takes
from gdviz.scenes.scene import Scene, Setting, Take

if TYPE_CHECKING:
    from gdviz.render.picture import Picture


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
    _cross = traitlets.Bytes().tag(sync=True)  # every stop of each slider, the others held
    _single = traitlets.Bytes().tag(sync=True)  # a take that the cross lacks
    _cursor = traitlets.Dict().tag(sync=True)  # what Python shows, and which request it answers

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._lock = threading.RLock()  # JupyterLab answers widgets on a thread of their own
        self._setting: Setting = scene.setting
        self._wanted = None if scene.reveal else 0  # the step; None follows the end of the run
        self._centre: Setting | None = self._setting
        self._take, cross = self._record(scene.cross(self._setting), self._wanted)
        self._serial = 0
        self._made_by = notebook.callback()
        super().__init__(
            _code=script.module("widget.js"),
            _scene=pack_scene(scene),
            _cross=cross,
            _cursor=self._next_cursor(),
        )
        self._mirror()
        self.on_msg(self._answer)
        notebook.close_on_rerun(self)

    @property
    def trace(self) -> Any:
        """The run on show; in a race, a dict of them."""
        return self._take.run

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .html page, a .gif or .mp4 video, or a .png, .svg or .pdf of the step on show.

        A file that is already there is replaced only when the new one is complete.
        """
        from gdviz.render.saving import save

        save(path, self.scene, self._setting, self._take, self._frame)

    def picture(self) -> "Picture":
        """The step on show, drawn by matplotlib."""
        from gdviz.render.picture import Picture

        told = self.scene.reveal or self._wanted is None
        picture = Picture(self.scene, self._take, self._setting, not self.scene.clock, told)
        picture.show(self._frame)
        return picture

    def close(self) -> None:
        if self.comm is not None:
            self.layout.close()
            super().close()
            self._cross, self._single, self._centre = b"", b"", None

    def _ipython_display_(self) -> None:
        if budget := notebook.offline_bytes():
            display({"text/html": page.embed(self.scene, self._setting, budget)}, raw=True)
            return
        if self.comm is None:  # closed when its cell was run again, but kept by the user
            self.layout = Layout()
            self._move(self._setting, self._wanted)
            self.open()
            notebook.close_on_rerun(self)
        if self._made_by and self._made_by == notebook.callback():
            notebook.close_once_cleared(self, self._made_by)
        notebook.show_with_still(self, self.picture().figure)

    @property
    def _frame(self) -> int:
        if self._wanted is None:
            return self._take.frames - 1
        return int(self._take.steps.searchsorted(self._wanted, side="right")) - 1

    def _record(self, settings: list[Setting], step: int | None) -> tuple[Take, bytes]:
        takes = iter(self.scene.record(settings, step))
        first = next(takes)
        return first, pack_takes(self.scene, settings, chain([first], takes))

    def _move(
        self, setting: Setting, step: int | None, cross: bool = True, ticket: str = ""
    ) -> None:
        """Show this setting and step. If recording fails or is interrupted, nothing changes."""
        with self._lock, self.hold_sync():
            lacks_step = step is not None and step not in self._take.steps
            if cross and setting != self._centre:
                self._take, self._cross = self._record(self.scene.cross(setting), step)
                self._centre, self._single = setting, b""
            elif setting != self._setting or lacks_step:
                self._take, self._single = self._record([setting], step)
            at_end = step is None or 0 < self._take.steps[-1] <= step
            self._setting, self._wanted = setting, None if at_end else step
            try:
                self._mirror()
            finally:  # an observer may raise, or move the player again
                self._cursor = self._next_cursor(ticket)

    def _next_cursor(self, ticket: str = "", error: str = "") -> dict[str, Any]:
        self._serial += 1
        values = [self._setting[slider.name] for slider in self.scene.sliders]
        return {
            "values": values,
            "step": self._wanted,
            "ticket": ticket,
            "error": error,
            "serial": self._serial,
        }

    def _answer(self, _widget: Any, request: dict[str, Any], _buffers: Any) -> None:
        try:
            asked = dict(zip(self._setting, request["values"], strict=True))
            self._move(self._checked(asked), request["step"], request["cross"], request["ticket"])
        except (Exception, KeyboardInterrupt) as error:
            # Nobody reads a callback's traceback, and the browser is waiting.
            self._cursor = self._next_cursor(request["ticket"], _complaint(error))

    def _checked(self, changes: dict[str, Any]) -> Setting:
        sliders = {slider.name: slider for slider in self.scene.sliders}
        if unknown := [name for name in changes if name not in sliders]:
            raise ValueError(
                f"This figure has no slider for {unknown[0].removesuffix('0')}. "
                "For a descent with sliders, use gd.explore."
            )
        checked = {
            n: float(sliders[n].check(value, sliders[n].label)) for n, value in changes.items()
        }
        return {**self._setting, **checked}

    def _traits_now(self) -> dict[str, Any]:
        setting = self._setting
        now = dict.fromkeys(("alpha", "start", "beta", "batch_size")) | self.scene.facts
        now |= {name: setting[name] for name in ("alpha", "beta") if name in setting}
        if "batch_size" in setting:
            now["batch_size"] = int(setting["batch_size"])
        if start := tuple(value for name, value in setting.items() if name.startswith("start")):
            now["start"] = start[0] if self.scene.scalar else start
        return now | {"step": int(self._take.steps[self._frame]), "values": dict(setting)}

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
            step, last = whole(value, "step", 0), int(self._take.steps[-1])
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
        setting = self._checked(_changes(name, value))
        return value if name == "start" else type(now[name])(setting[name])

    @traitlets.observe("alpha", "start", "beta", "batch_size", "step", "values")
    def _follow(self, _change: Any) -> None:
        # Under hold_trait_notifications, several traits have changed at once.
        now = self._traits_now()
        changed = {name: getattr(self, name) for name in now if getattr(self, name) != now[name]}
        if not changed:
            return
        step, setting = changed.pop("step", self._wanted), dict(self._setting)
        for name, value in reversed(changed.items()):
            setting |= _changes(name, value)
        try:
            self._move(self._checked(setting), step)
        except BaseException:
            self._mirror()
            raise


def _complaint(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "Python was interrupted, so the sliders have gone back."
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"


def _changes(trait: str, value: Any) -> dict[str, Any]:
    """The sliders that a trait stands for."""
    if trait == "start":
        return {
            f"start{i}": x for i, x in enumerate(value if isinstance(value, tuple) else [value])
        }
    return value if trait == "values" else {trait: value}
