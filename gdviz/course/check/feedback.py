"""What a check tells the learner, and how that looks in a notebook."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

INDENT = "    "
_HINT = "Hint: "


class NotPassed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of our own lines of code."""
        return [str(self)]


@dataclass(frozen=True, repr=False)
class Feedback:
    """The result of a check. `mistake` is None unless the check knows the mistake by name.

    >>> from gdviz.course import check
    >>> feedback = check.step(lambda theta, slope, alpha: theta - alpha * slope)
    >>> feedback.passed, feedback.mistake
    (True, None)
    >>> feedback
    ✓ Correct. Your function gave the right answer in all 6 tests.
    """

    passed: bool
    mistake: str | None
    message: str
    attempted: bool = True
    folded: bool = False  # whether a notebook hides the hint until it is asked for

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{self._look[0]} {self.message}"

    def require(self) -> None:
        """Show this, and then raise an AssertionError unless it is a pass. For a graded cell."""
        display(self)
        if not self.passed:
            raise NotPassed("This exercise earns no marks yet.")

    def _repr_html_(self) -> str:
        return self._html()

    def _html(self, *more: str) -> str:
        # The text takes the theme's colours, and the tags alone carry the layout, so that
        # nothing is lost when an untrusted notebook has its styles removed.
        said, _, hint = escape(repr(self)).partition(f"\n{_HINT}")
        title, *lines = said.splitlines()
        parts = [f"<p><strong>{title}</strong></p>"]
        for is_code, group in groupby(lines, lambda line: line.startswith(INDENT)):
            if is_code:
                code = "\n".join(line.removeprefix(INDENT) for line in group)
                parts.append(f'<pre style="margin: 0.5em 1em">{code}</pre>')
            else:
                parts += [f"<p>{line}</p>" for line in group]
        if hint and self.folded:
            parts.append(f"<details><summary><b>Hint</b></summary><p>{hint}</p></details>")
        elif hint:
            parts.append(f"<p><b>{_HINT}</b>{hint}</p>")
        parts += [f"<p>{line}</p>" for line in more]
        style = f"border-left: 4px solid {self._look[1]}; padding: 0.3em 0.8em"
        # These classes keep MathJax from reading a learner's $ signs as equations.
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(parts)}</div>'

    @property
    def _look(self) -> tuple[str, str]:
        if not self.attempted:
            return "○", "#999999"
        return ("✓", "#009e73") if self.passed else ("✗", "#d55e00")


@dataclass(frozen=True, repr=False)
class Illustrated(Feedback):
    """Feedback with a figure, which is made only when it is shown."""

    figure: Callable[[], Any] = field(default=lambda: None, compare=False)
    caption: str = ""

    @classmethod
    def of(cls, feedback: Feedback, figure: Callable[[], Any], caption: str) -> "Illustrated":
        return cls(**vars(feedback), figure=figure, caption=caption)

    def _ipython_display_(self) -> None:
        figure, said = None, []
        try:
            figure = self.figure() if hasattr(get_ipython(), "kernel") else None
            said = [] if figure is None else [self.caption]
        except Exception as error:  # the figure gives the function inputs that no test did
            said = [escape(f"There is no figure, because of this: {type(error).__name__}: {error}")]
        display({"text/plain": repr(self), "text/html": self._html(*said)}, raw=True)
        if figure is not None:
            display(figure)
