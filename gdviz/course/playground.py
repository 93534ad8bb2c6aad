"""The playground: pickers around a player."""

import html
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np

from gdviz.core.descent.rule import Rule
from gdviz.core.descent.rules import Newton
from gdviz.core.descent.runs import first_run
from gdviz.core.descent.settings import as_problem, run_settings
from gdviz.core.descent.user_rules import settings_of, with_settings
from gdviz.core.problems.function import Function
from gdviz.core.problems.model import Model
from gdviz.course.controls import as_text, picker, row, set_visible, sized
from gdviz.course.data_pickers import DataPickers
from gdviz.course.fitting import spelled
from gdviz.course.landscapes import DATA_SETS, LANDSCAPES, RULES
from gdviz.course.model_pickers import STEPS, Choice, ModelPickers
from gdviz.course.subjects import Subject, of_data_set, of_file, offer_models
from gdviz.course.upload import Upload, converges
from gdviz.render import notebook
from gdviz.render.player import Player
from gdviz.scenes.explorer import explorer

_NO_NEWTON = (
    "Newton is not offered for a network. It heads for any flat spot, a saddle as readily as a "
    "minimum, and a network's loss has many saddles. Choose another “Rule” or another “Model”."
)


class Playground(widgets.VBox):  # type: ignore[misc]
    """Choose a landscape or data set, type a formula or open a file; choose a rule; and play.

    >>> playground = Playground()
    >>> playground.formula.value = "(x - 3)^2"
    >>> playground.code
    "gd.explore('(x - 3)^2', start=1.0, alpha=0.2)"
    """

    def __init__(self) -> None:
        self.landscape = picker("Landscape", [*LANDSCAPES, *DATA_SETS])
        self.landscape.layout.max_width = "17em"  # a file's name may be long
        self.rule = picker("Rule", [*RULES])
        self.formula = widgets.Text(description="Formula", continuous_update=False, **sized("21em"))
        self.formula.placeholder = "Type (x - 3)^2, and press Enter"
        self.upload, self.model, self.data = Upload(), ModelPickers(), DataPickers()
        self.error, self.about = widgets.HTML(), widgets.HTML()
        self._typeset, self._stage = widgets.HTMLMath(), widgets.Box()
        self._code_line = widgets.HTML()
        self._result = widgets.VBox([self._stage, self.about, self._code_line])
        model, data = self.model, self.data
        own = self.upload.button, self.formula, self._typeset
        choices = row(self.landscape, data.noise, data.new_data, self.rule, *own)
        self._fitting = row(*model.controls, model.new_start)
        super().__init__([choices, self.upload.pickers, self._fitting, self.error, self._result])
        self.add_class("gdviz-playground")

        self._filling = False  # while True, it is this class that sets the controls
        self._subject: Subject | None = None  # None while an error is on show
        self._for_file = Choice()  # the file's model, for when it is chosen again
        self._opened_at: float | None = None  # the α that we chose, which the learner may move
        self._has_still = False  # it gets one when it is displayed by itself
        self.player: Player
        for control, action in (
            (self.landscape, self._show_landscape),
            (self.formula, self._show_formula),
            (self.rule, self._change_rule),
            *((each, partial(self._show_file, each)) for each in self.upload.controls),
            *((each, partial(self._refit, each)) for each in (*model.controls, data.noise)),
        ):
            control.observe(lambda _, action=action: self._attempt(action), "value")
        model.new_start.on_click(lambda _: self._attempt(partial(self._redraw, model)))
        data.new_data.on_click(lambda _: self._attempt(partial(self._redraw, data)))
        self._attempt(self._show_landscape)
        notebook.close_on_rerun(self)

    @property
    def code(self) -> str:
        """The code that reproduces what is on show, if anything is."""
        if self._subject is None:
            return ""
        player, rule, subject = self.player, RULES[self.rule.value], self._subject
        parts, problem = [subject.code], subject.problem
        if not (isinstance(problem, Model) and np.array_equal(player.start, problem.default_start)):
            parts.append(f"start={player.start}")
        parts.append(f"alpha={player.alpha}")
        if rule:
            parts.append(f"rule=gd.{rule.name}({', '.join(spelled(self._changed(rule)))})")
        options = {
            "batch_size": player.batch_size,
            "max_steps": subject.max_steps if subject.max_steps != STEPS[-1] else None,
            "tol": subject.tol,
            "limits": subject.limits,
        }
        parts += [f"{name}={value}" for name, value in options.items() if value]
        return f"{subject.setup}gd.explore({', '.join(parts)}){subject.comment}"

    def _changed(self, rule: Rule) -> dict[str, float]:
        """The rule's settings whose sliders have been moved."""
        values = self.player.values
        return {
            n: values[n] for n, usual in settings_of(rule).items() if values.get(n, usual) != usual
        }

    def close(self) -> None:
        def close_all(widget: Any) -> None:
            for part in getattr(widget, "children", ()):
                close_all(part)
            for part in (widget.layout, getattr(widget, "style", None), widget):
                if part and part is not self:
                    part.close()

        if self.comm is not None:
            close_all(self)
            super().close()

    def _ipython_display_(self) -> None:
        self._has_still = True
        self.player.show_in(self)

    def _attempt(self, action: Callable[[], None]) -> None:
        """An error takes the place of the picture, which no longer shows what the controls say."""
        if self._filling:
            return
        self._filling = True
        try:
            action()
            self.error.value = ""
        except Exception as error:  # nobody would see a callback's traceback
            style = "color: var(--jp-error-color1, #c00); line-height: 1.4; margin: 0.5em 0"
            self.error.value = f'<div role="alert" style="{style}">{as_text(error)}</div>'
            self._subject, self._typeset.value = None, ""
        finally:
            self._filling = False
        set_visible(self.error, self.error.value)
        set_visible(self._result, self._subject)

    def _show(
        self, subject: Subject, start: Any = None, batch_size: int | None = None, keep: bool = False
    ) -> None:
        """With `keep`, α and the rule's settings stay where the learner has moved them."""
        problem, rule = subject.problem, RULES[self.rule.value]
        on_data = isinstance(problem, Model)
        if on_data and problem.layers and isinstance(rule, Newton):
            raise ValueError(_NO_NEWTON)
        # LineSearch and Newton read J on all the rows, so a batch would save them nothing.
        batches = on_data and not (rule and rule.usual_alpha)
        alpha = None if rule and (rule.adaptive or rule.usual_alpha) else subject.alpha
        moved = keep and self.player.alpha != self._opened_at
        settings = run_settings(
            problem,
            subject.start if start is None else start,
            rule=with_settings(rule, self._changed(rule)) if keep and rule else rule,
            tol=subject.tol,
            max_steps=subject.max_steps,
            batch_size=batch_size if batches else None,
        )
        first = first_run(settings, self.player.alpha if moved else alpha)
        scene = explorer(first, limits=subject.limits, batches=batches, remedies=subject.remedies)
        player, self._opened_at = Player(scene), None if moved else first.alpha
        player.layout.width = "100%"
        if self._has_still:
            player.stand_for(self)
        player.observe(lambda _: self._write_code(), "values")
        previous, self._stage.children = self._stage.children, [player]
        for old in previous:
            old.close()
        self.player, self._subject = player, subject
        formula = getattr(problem, "formula", None)
        self._typeset.value = f"\\(J = {html.escape(formula.latex)}\\)" if formula else ""
        self.about.value = f'<div style="line-height: 1.4">{as_text(subject.about)}</div>'
        set_visible(self.about, subject.about)
        self._write_code()

    def _start(self) -> Any:
        return self.player.start if self.player.trace else None  # else J has no value there

    def _batch_size(self) -> int | None:
        """That of the run on show, or None if it takes all the rows."""
        return self.player.trace.history.settings.batch_size if self.player.trace else None

    def _write_code(self) -> None:
        style = "display: block; user-select: all; line-height: 1.4; white-space: pre-wrap"
        self._code_line.value = f'<code style="{style}">{as_text(self.code)}</code>'

    def _change_rule(self) -> None:
        if self._subject:
            self._show(self._subject, self._start(), self._batch_size())
        elif self.landscape.value is None:
            self._show_formula()
        elif self.landscape.value in LANDSCAPES:
            self._show_landscape()
        else:
            self._refit(self.rule)

    def _reveal(self, file: bool = False, model: bool = False) -> None:
        set_visible(self.upload.pickers, file)
        (self.add_class if file else self.remove_class)("gdviz-with-file")
        set_visible(self._fitting, model)
        self.data.open(DATA_SETS.get(self.landscape.value))

    def _show_landscape(self) -> None:
        name = self.landscape.value
        if name in LANDSCAPES:
            formula, start, limits, alpha = LANDSCAPES[name]
            self.formula.value = formula
            self._reveal()
            self._show(Subject(Function(formula), repr(formula), start, alpha, limits))
        elif name in DATA_SETS:
            opening = DATA_SETS[name].opening
            self.formula.value, self.model.seed = "", 0
            self._reveal(model=True)
            self.model.choose(opening)
            if opening.kind in ("network", "curve") and self.rule.value == "Newton":
                self.rule.value = "plain descent"  # a data set opens on a run that learns it
            self._show(of_data_set(DATA_SETS[name], self.data, self.model, afresh=False))
        else:
            self._show_file(self.landscape)

    def _show_formula(self) -> None:
        self.landscape.value = None
        self._reveal()
        function = Function(self.formula.value)
        self._show(Subject(function, repr(self.formula.value), _some_start(function)))

    def _show_file(self, changed: Any) -> None:
        upload = self.upload
        if changed is upload.button:  # the file stays on offer, with all that was picked
            self.landscape.options = [*LANDSCAPES, *DATA_SETS, f"file: {upload.button.file.name}"]
        self.landscape.value, self.formula.value = self.landscape.options[-1], ""
        opening = changed in (upload.button, upload.encoding, upload.sheet)
        if opening:
            self._for_file = Choice()
        afresh = opening or changed is upload.target
        self._reveal(file=True)
        try:
            upload.follow(changed)
        finally:  # a bad cell leaves the columns to choose from
            if upload.is_read:
                offer_models(upload, self.model, self._for_file, afresh)
                set_visible(self._fitting, True)
                self._for_file = self.model.choice
        mended = changed is upload.features and self._subject is None
        subject, rule = self._file(afresh or mended), RULES[self.rule.value]
        if opening and rule and subject.problem.quadratic and not converges(subject.problem, rule):
            self.rule.value = "plain descent"  # a line opens on a run that arrives
        self._show(subject)

    def _file(self, afresh: bool) -> Subject:
        try:
            return of_file(self.upload, self.model, afresh)
        finally:
            self._for_file = self.model.choice

    def _redraw(self, pickers: ModelPickers | DataPickers) -> None:
        pickers.seed += 1
        self._refit(None)

    def _refit(self, changed: Any) -> None:
        """One thing has changed, so all else stays as it is, unless it is another model."""
        afresh = changed is self.model.kind
        if chosen := DATA_SETS.get(self.landscape.value):
            subject = of_data_set(chosen, self.data, self.model, afresh)
        elif self.upload.is_read:
            subject = self._file(afresh)
        else:
            self._show_file(self.landscape)  # it says again what is wrong
            return
        if self._subject is None or changed in (self.model.kind, self.model.curve):
            self._show(subject)
            return
        before, start = self._subject.problem, self._start()
        fits = before.names == subject.problem.names
        moved = fits and not np.array_equal(start, before.default_start)
        self._show(subject, start if moved else None, self._batch_size(), keep=True)


def _some_start(function: Function) -> Any:
    """A start inside the formula's domain, on a slope if there is one."""
    assert function.formula
    size, flat = len(function.formula.names), []
    for value in (1, 2, 0.5, -1, 5, -5, 0, 50):
        start = value if size == 1 else (value * (1 + np.arange(size) % 2 / 2)).tolist()
        try:
            problem, point = as_problem(function, start)
        except ValueError:
            continue
        if problem.gradient(point[:, None]).all():
            return start
        flat.append(start)
    if not flat:
        raise ValueError("This formula has no value near 0. Use gd.explore, and give it a start.")
    return flat[0]
