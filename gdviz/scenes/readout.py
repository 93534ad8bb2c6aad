"""Lines of text under a figure, filled in from the frame on show."""

from collections.abc import Mapping
from string import Formatter

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.notation import show, superscript

# Literal text, then the column that follows it (or None) and that column's style.
Template = tuple[tuple[str, str | None, str | None], ...]
Line = tuple[Template, ...]


def line(*templates: str) -> Line:
    """The first of these whose columns all have values is shown.

    `{name}` is a number, `{name:()}` one in brackets if it is negative, `{name:,}` a whole
    number and `{name:^}` a superscript.
    """
    return tuple(tuple(part[:3] for part in Formatter().parse(text)) for text in templates)


def literal(text: str) -> str:
    """Users' text, safe to put in a template."""
    return text.replace("{", "{{").replace("}", "}}")


def fill(alternatives: Line, columns: Mapping[str, Array], frame: int) -> str:
    for template in alternatives:
        if not any(name and np.isnan(columns[name][frame]) for _, name, _ in template):
            return "".join(
                text + (_spell(float(columns[name][frame]), style) if name else "")
                for text, name, style in template
            )
    return ""


def _spell(value: float, style: str | None) -> str:
    if style == ",":
        return f"{int(value):,}"
    if style == "^":
        return f"⁽{superscript(int(value))}⁾"
    return f"({show(value)})" if style == "()" and value < 0 else show(value)
