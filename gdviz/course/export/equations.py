"""LaTeX as MathML, which browsers typeset with no script."""

import html
import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

# What latex2mathml garbles in silence, and a spelling that it gets right.
_RESPELLINGS = {
    r"\\(begin|end)\{(?:aligned|align|eqnarray\*?)\}": r"\\\1{align*}",
    r"\\(begin|end)\{(?:gathered|gather\*?)\}": r"\\\1{matrix}",
    r"\\mathrm\{([A-Za-z])\}": r"\\text{\1}",
    r"(?<=\d)\{,\}(?=\d)": r"\\text{,}",
    r"\\(?:nonumber|notag|label\{[^}]*\})": "",
}
_TIGHT = ("|", "‖", "/", "∇", "∂")
_OPERAND_ENDS = (")", "]", "}", "⟩", "!", "…", "⋯", "|", "‖")


def mathml(latex: str, display: bool) -> str:
    spelled = latex
    for pattern, replacement in _RESPELLINGS.items():
        spelled = re.sub(pattern, replacement, spelled)
    try:
        math = convert_to_element(spelled, display="block" if display else "inline")
    except Exception as error:  # the converter's exceptions share no parent
        raise ValueError(f"this equation cannot be read: {latex.strip()}") from error
    for element in math.iter():
        # The converter leaves entities in the text, and users' < and & beside them.
        element.text = html.unescape(element.text or "")
        if element.tag == "mi" and re.fullmatch(r"\\[A-Za-z]+", element.text):
            raise ValueError(f"{element.text} is not known, in the equation {latex.strip()}")
    for element in reversed(list(math.iter())):  # children first
        _mend_symbol(element)
        _space_as_tex(element)
        _mark_matrix(element)
    parts = _split_at_gaps(math) if display else [math]
    return "".join(tostring(part, "unicode", short_empty_elements=False) for part in parts)


def _split_at_gaps(math: Element) -> Iterator[Element]:
    r"""MathML never wraps. Cut at each \qquad, equations side by side can stack on a phone."""
    for is_gap, symbols in groupby(math[0], lambda symbol: symbol.get("width") == "2em"):
        if not is_gap:
            part = Element("math", math.attrib)
            part.extend(list(symbols))
            yield part


def _mend_symbol(symbol: Element) -> None:
    if symbol.tag == "mi" and symbol.text in ("⟨", "⟩"):
        symbol.tag, symbol.attrib = "mo", {"stretchy": "false"}
    elif symbol.tag == "mo" and symbol.text in _TIGHT:
        symbol.attrib.update(lspace="0", rspace="0")
    elif symbol.tag == "mo" and symbol.text == "^":
        symbol.text, symbol.attrib = "ˆ", {"stretchy": "false"}
    elif symbol.tag == "msup" and symbol[-1].text in ("′", "″"):
        symbol.tag = "mrow"  # a prime is raised already
    elif symbol.tag == "mover" and symbol[-1].text == "¯":
        symbol.set("accent", "true")


def _space_as_tex(parent: Element) -> None:
    if parent.tag not in ("mrow", "mtd"):
        return
    for left, right in pairwise(symbol for symbol in parent if not _is_space(symbol)):
        if left.tag == "mo" and left.text not in _OPERAND_ENDS and right.text in ("−", "+", "±"):
            right.set("form", "prefix")  # a sign, as in x = −1
        for name, other, side in ((left, right, "right"), (right, left, "left")):
            if name.tag == "mi" and len(name.text or "") > 1 and other.tag != "mo":
                name.set("style", f"{name.get('style', '')}margin-{side}:.17em;")  # as in 2 cos x


def _is_space(symbol: Element) -> bool:
    return symbol.tag in ("mspace", "mtext") and not (symbol.text or "").strip()


def _mark_matrix(row: Element) -> None:
    """Brackets stretch only in a math font, which phones lack. The style sheet draws them."""
    for left, table, right in zip(row[:], row[1:], row[2:], strict=False):
        if table.tag == "mtable" and (pair := f"{left.text}{right.text}") in ("[]", "()"):
            table.set("class", "square" if pair == "[]" else "round")
            row.remove(left)
            row.remove(right)
