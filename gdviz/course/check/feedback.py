"""What a check tells the learner, and how that looks in a notebook."""

from dataclasses import dataclass
from html import escape
from itertools import groupby

INDENT = "    "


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

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{self._look[0]} {self.message}"

    def _repr_html_(self) -> str:
        # The text takes the theme's colours, and the tags alone carry the layout, so that
        # nothing is lost when an untrusted notebook has its styles removed.
        title, *lines = escape(repr(self)).splitlines()
        parts = [f"<p><strong>{title}</strong></p>"]
        for is_code, group in groupby(lines, lambda line: line.startswith(INDENT)):
            if is_code:
                code = "\n".join(line.removeprefix(INDENT) for line in group)
                parts.append(f'<pre style="margin: 0.5em 1em">{code}</pre>')
            else:
                parts += [f"<p>{line}</p>" for line in group]
        style = f"border-left: 4px solid {self._look[1]}; padding: 0.3em 0.8em"
        return f'<div style="{style}">{"".join(parts)}</div>'

    @property
    def _look(self) -> tuple[str, str]:
        if not self.attempted:
            return "○", "#999999"
        return ("✓", "#009e73") if self.passed else ("✗", "#d55e00")
