"""A scene whose sliders are the arguments of a user's function, which makes the run."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Integral, Real
from time import perf_counter
from typing import Any

import numpy as np

from gdviz.core.arrays import Array, number, scattered
from gdviz.core.descent.rules import GradientDescent
from gdviz.core.descent.trace import Trace
from gdviz.scenes import axes, frames, stops
from gdviz.scenes.context import Extras, PlotContext, Series, series_of
from gdviz.scenes.explorer import affordable
from gdviz.scenes.fit import held_out
from gdviz.scenes.lettering import with_names
from gdviz.scenes.panels import PANELS, choose
from gdviz.scenes.region import fitting_region, given_region
from gdviz.scenes.replay import arithmetic, labelled, same_landscape
from gdviz.scenes.scene import FrameTable, Layout, Scene, Slider, Values

OPTIONS = ("panels", "limits", "reveal", "theme", "title")  # those of `animate`
_FRAMING_SECONDS = 0.4  # for trying the sliders' ends, so that the axes suit them too
_ROOM = 0.75  # of the opening run's range: what the sliders' ends may add to each side
_MOST_BUTTONS = 6  # a longer list of things gets a slider
_MOST_LAYOUTS = 400  # that are remembered

Runs = dict[str, Trace]  # a lone run has the label ""


class Argument:
    """One slider, and the values that it passes to the user's function."""

    def __init__(self, name: str, given: Any, default: Any) -> None:
        ends = given if isinstance(given, tuple) else ()
        known = default is not inspect.Parameter.empty
        self.whole = all(isinstance(each, Integral) for each in (*ends, *[default] * known))
        values = stops.stated(given, name, self.whole)
        if not values:
            raise ValueError(f"The slider for {name} needs one value or more.")
        default = default if known else values[len(values) // 2 if ends else 0]
        label, self.things = stops.label_of(name), list[Any]()
        if all(isinstance(v, Real) and not isinstance(v, bool) for v in (*values, default)):
            self.whole = self.whole and (bool(ends) or all(isinstance(v, Integral) for v in values))
            every = sorted({number(value, name) for value in (*values, default)})
            self.slider = Slider(name, label, float(default), every, check=self._check)
            return
        same = [i for i, v in enumerate(values) if v is default or repr(v) == repr(default)]
        self.things, self.whole = values if same else [default, *values], True
        places, names = (
            [float(i) for i in range(len(self.things))],
            [_name(thing, name, i) for i, thing in enumerate(self.things)],
        )
        buttons = list(zip(names, places, strict=True)) if len(names) <= _MOST_BUTTONS else []
        first = float(min(same, default=0))
        self.slider = Slider(name, label, first, places, buttons, False, self._check, names)

    def _check(self, value: Any, label: str) -> float:
        found = number(value, label)
        if self.whole and found != int(found):
            raise ValueError(f"{label} must be a whole number, but it is {found:g}.")
        if self.things and not 0 <= found < len(self.things):
            raise ValueError(f"{label} is a place in its list: 0 to {len(self.things) - 1}.")
        return found

    def passed(self, value: float) -> Any:
        return self.things[int(value)] if self.things else int(value) if self.whole else value


def _name(thing: Any, slider: str, place: int) -> str:
    if thing is None and slider == "rule":
        return GradientDescent.name
    name = f"{getattr(thing, '__name__', thing)!s:.40}"
    return f"function {place + 1}" if name.startswith("<") else name


def interactive(make: Callable[..., Any], given: Mapping[str, Any]) -> Scene:
    arguments, options = _arguments(make, given)
    sliders = [each.slider for each in arguments]

    def runs_at(values: Values) -> Runs:
        made = make(
            **{each.slider.name: each.passed(values[each.slider.name]) for each in arguments}
        )
        if not isinstance(made, Trace | Mapping):
            raise TypeError(
                "The function must return a Trace, as gd.descend does, or {label: Trace}, but it "
                f"returned {made!r:.60}."
            )
        return {"": made} if isinstance(made, Trace) else labelled(made)

    opening, began = {slider.name: slider.value for slider in sliders}, perf_counter()
    samples = [runs_at(opening)]
    each = perf_counter() - began
    for slider in sliders:
        for end in {slider.stops[0], slider.stops[-1]} - {slider.value}:
            if perf_counter() - began + each < _FRAMING_SECONDS:
                with suppress(Exception):  # it is shown when the slider gets there
                    samples.append(runs_at({**opening, slider.name: end}))
    reveal = options.get("reveal", True)
    layouts = _Layouts(samples, options.get("panels"), options.get("limits"), reveal)
    sample = layouts.table(samples[0], 4, None)
    most = affordable(sample, layouts.extras, sliders)

    def record(choices: Sequence[Values], step: int | None) -> Iterator[FrameTable | float]:
        for index, values in enumerate(choices):
            try:
                runs = samples[0] if values == opening else runs_at(values)
                yield layouts.table(runs, most, None if index else step)
            except Exception as error:
                yield frames.blank(sample, f"No run here. {type(error).__name__}: {error}", error)

    if "" in samples[0]:  # the regimes tell of α. Under another slider they would pass for a grade.
        sliders = [replace(s, coloured=s.name == "alpha" and not s.choices) for s in sliders]
    first = layouts.opening
    scene = Scene(first.panels, first.readout, record, sliders, "step", reveal)
    return scene.styled(options.get("theme"), options.get("title"))


def _arguments(make: Any, given: Mapping[str, Any]) -> tuple[list[Argument], dict[str, Any]]:
    if not callable(make):
        raise TypeError(f"Pass a function that returns a Trace, not {make!r:.60}.")
    every = inspect.signature(make).parameters.values()
    named = {p.name: p.default for p in every if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    options = {name: given[name] for name in OPTIONS if name in given and name not in named}
    names = [name for name in given if name not in options]
    takes_any = any(p.kind == p.VAR_KEYWORD for p in every)
    if not takes_any and (unknown := [name for name in names if name not in named]):
        raise TypeError(
            f"The function has no argument {unknown[0]}. Its arguments are "
            f"{', '.join(named) or 'none'}, and the figure's options are {', '.join(OPTIONS)}."
        )
    empty = inspect.Parameter.empty
    if missing := [
        name for name, default in named.items() if default is empty and name not in names
    ]:
        raise TypeError(f"Give {missing[0]} a slider, such as {missing[0]}=(0, 10), or a default.")
    if not names:
        raise TypeError("Name a slider, as in gd.interact(make, ridge=(0, 10)).")
    return [Argument(name, given[name], named.get(name, empty)) for name in names], options


class _Layouts:
    """Panels for whatever run turns up. The landscape's axes stay still, so that changes show."""

    def __init__(self, samples: list[Runs], panels: Any, limits: Any, reveal: bool) -> None:
        self._panels, self._reveal = panels, reveal
        self._known: dict[Any, tuple[Layout, Extras]] = {}
        traces = [trace for runs in samples for trace in runs.values()]
        self._size = len(traces[0].problem.names)
        alike = [trace for trace in traces if len(trace.problem.names) == self._size]
        opening = [each for each in samples[0].values() if len(each.problem.names) == self._size]
        if limits is None:
            own, every = (np.array(fitting_region(some, False)) for some in (opening, alike))
            self._spans = [_within(*each) for each in zip(every, own, strict=True)]
        else:
            self._spans = given_region(limits, self._size)
        self._heights = None
        if self._size <= 2:
            grids = (PlotContext([trace], [Series()], self._spans, False).grid for trace in alike)
            heights = np.array([grid.heights for grid in grids])
            self._heights = _within(heights, heights[: len(opening)])
        self._mixed = len(alike) < len(traces)
        self.opening, self.extras = self._layout(samples[0])

    def table(self, runs: Runs, most: int, step: int | None) -> FrameTable:
        layout, extras = self._layout(runs)
        if "" in runs:
            table = frames.solo(runs[""], most, step, extras, runs[""].described([]))
        else:
            table = with_names(frames.race(runs, "step", most, step, extras), layout.panels)
        return replace(table, layout=None if layout is self.opening else layout)

    def _layout(self, runs: Runs) -> tuple[Layout, Extras]:
        traces = list(runs.values())
        first, size = traces[0], len(traces[0].problem.names)
        shared = all(same_landscape(first, other) for other in traces[1:])
        usual = size == self._size
        spans = self._spans if usual else fitting_region(traces if shared else [first], False)
        series = [Series()] if "" in runs else series_of(runs)
        context = PlotContext(
            traces, series, spans, False, self._reveal, fixed_heights=self._heights, shared=shared
        )
        readout = arithmetic(first, Extras()) if "" in runs else []
        key = tuple(runs), tuple(readout), shared, _fingerprint(context)
        if key not in self._known:
            names = choose(traces, self._panels, shared)
            if self._mixed and self._panels is None:  # those that every size of θ can have
                own = [name for name in names if name in ("fit", "network")]
                names = [*own, *["parameters"] * (shared and "network" not in own), "loss"]
            if len(self._known) > _MOST_LAYOUTS:
                self._known = dict(list(self._known.items())[:1])
            panels = [PANELS[name](context) for name in names]
            layout = Layout(panels, [*readout, *context.extras.lines * bool(readout)])
            self._known[key] = layout, context.extras
        return self._known[key]


def _within(every: Array, own: Array) -> axes.Span:
    """The range of `every`, cut so that that of the opening run keeps a fair share of the axis."""
    room = _ROOM * np.ptp(own)
    return float(max(every.min(), own.min() - room)), float(min(every.max(), own.max() + room))


def _fingerprint(context: PlotContext) -> tuple[Any, ...]:
    """Equal for two contexts whose panels would be drawn alike."""
    problem = context.traces[0].problem
    low, high = np.array(context.spans).T[..., None]
    probes = low + (high - low) * scattered(40 * len(low)).reshape(-1, 40) ** 2
    stars = (context.minima - low) / (high - low) if context.shared else np.zeros(0)
    data = tuple(
        (
            model.X[:400].tobytes(),
            model.labels,
            model.layers,
            model.activation,
            *(each.tobytes() for each in held_out(model)),
        )
        for model in context.models
    )
    return problem.loss_over(probes).tobytes(), (stars.round(3) + 0).tobytes(), data
