"""A scene: panels and a readout, and a function from slider values to what moves in them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gdviz.core.arrays import Array, number
from gdviz.scenes.marks import Mark, Panel
from gdviz.scenes.readout import Line

Setting = Mapping[str, float]


@dataclass(frozen=True)
class Slider:
    """One number of a setting. With no stops it has no control, and only Python can set it."""

    name: str
    label: str
    value: float
    stops: Sequence[float] = ()
    presets: Sequence[tuple[str, float]] = ()
    coloured: bool = False  # its track shows the verdict at each stop
    check: Callable[[Any, str], float] = number  # refuses a value that has no meaning


@dataclass(frozen=True)
class Verdict:
    status: str
    text: str
    brief: str = ""  # a few words, for the legend of a race
    label: str = ""  # of the runner
    colour: str = ""


@dataclass(frozen=True)
class Take:
    """The recording of one setting. Each column has a row for each frame."""

    columns: dict[str, Array]
    verdicts: Sequence[Verdict] = ()
    run: Any = None  # the Trace, or the labelled traces of a race

    @property
    def frames(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def steps(self) -> Array:
        return self.columns.get("step", np.zeros(1))


@dataclass(frozen=True)
class Scene:
    """`record(settings, step)` gives a take for each setting. The first one holds that step."""

    panels: Sequence[Panel]
    readout: Sequence[Line]
    record: Callable[[Sequence[Setting], int | None], Iterable[Take]]
    sliders: Sequence[Slider] = ()
    clock: str = ""  # what the "step" column counts; none for a scene of single frames
    reveal: bool = True
    facts: dict[str, Any] = field(default_factory=dict)  # α and the like, where no slider has them
    scalar: bool = False  # whether the start is a number rather than a sequence

    @property
    def setting(self) -> dict[str, float]:
        return {slider.name: slider.value for slider in self.sliders}

    @property
    def legend(self) -> list[Mark]:
        labelled = {mark.label: mark for panel in self.panels for mark in panel.marks if mark.label}
        return list(labelled.values())

    def take(self, setting: Setting | None = None, step: int | None = None) -> Take:
        return next(iter(self.record([setting or self.setting], step)))

    def cross(self, setting: Setting) -> list[Setting]:
        """This setting, then all that can be reached from it by moving one slider."""
        return [
            setting,
            *(
                {**setting, slider.name: stop}
                for slider in self.sliders
                for stop in slider.stops
                if stop != setting[slider.name]
            ),
        ]


def instants(
    measure: Callable[..., Mapping[str, Any]],
) -> Callable[[Sequence[Setting], int | None], list[Take]]:
    """A `record` for a scene without steps: `measure(**setting)` gives its one frame."""

    @np.errstate(all="ignore")
    def record(settings: Sequence[Setting], _step: int | None) -> list[Take]:
        return [
            Take({name: np.array([value], float) for name, value in measure(**setting).items()})
            for setting in settings
        ]

    return record


def pace(frames: int) -> Array:
    """The seconds for which each frame stays: slow enough to follow at first, then brisk."""
    return np.maximum(0.5 * 0.87 ** np.arange(frames), 0.035)
