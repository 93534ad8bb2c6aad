"""The tree of a formula. Each term is typeset as it is built, in the shape that it was typed."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from gdviz.core.formula.operations import FUNCTIONS, OPERATIONS
from gdviz.core.formula.words import GREEK
from gdviz.core.notation import superscript

DEEPEST = 25
LARGEST_EXPONENT = 1000
TOO_DEEP = "is nested too deeply. Use a Python function instead"
_TOO_LARGE = "is too large to compute. Numbers end at about 1e308"
_COMMANDS = {letter: f"\\{name}" for name, letter in GREEK.items()}


class Unusable(Exception):
    """Says what is wrong with a term. The parser adds the quotation."""


class Rank(IntEnum):
    """How tightly a term holds together, which decides where it needs brackets."""

    SUM = 0
    PRODUCT = 1
    POWER = 2
    ATOM = 3


@dataclass(frozen=True, eq=False)
class Term:
    text: str
    latex: str
    rank: Rank = Rank.ATOM
    value: float | None = None  # known only if the term has no variable
    operation: str = ""
    operands: tuple["Term", ...] = ()
    depth: int = 0


def number(digits: str) -> Term:
    if "/" in digits:  # typed as ½
        return apply("divide", *map(number, digits.split("/")))
    value = float(digits)
    if math.isinf(value):
        raise Unusable(_TOO_LARGE)
    if value == 0 and re.match(r"[0.]*[1-9]", digits):
        raise Unusable("is too small to compute: it would be rounded to 0")
    mantissa, _, exponent = repr(value).removesuffix(".0").partition("e")
    if not exponent:
        return Term(mantissa, mantissa, value=value)
    text = f"{mantissa}e{int(exponent)}".replace("-", "−")
    return Term(text, rf"{mantissa} \times 10^{{{int(exponent)}}}", Rank.PRODUCT, value)


def letter(name: str) -> Term:
    """A variable, or e or π."""
    latex = _COMMANDS.get(name[0], name[0])
    if index := unicodedata.normalize("NFKC", name[1:]):
        latex += f"_{{{index}}}"
    return Term(name, latex, value={"e": math.e, "π": math.pi}.get(name))


def apply(operation: str, *operands: Term) -> Term:
    shown = _typeset(operation, *operands)
    # A long sum or product is flat on the page, so only its brackets count as nesting.
    flat = operation in ("add", "subtract", "multiply")
    depth = shown.depth if flat else max(operand.depth for operand in operands) + 1
    if depth > DEEPEST:
        raise Unusable(TOO_DEEP)
    value = _value(operation, [operand.value for operand in operands])
    return replace(shown, value=value, operation=operation, operands=operands, depth=depth)


def _value(operation: str, values: list[float | None]) -> float | None:
    """The result, if the operands are all constants. In floats, even 9^9^9 fails at once."""
    match operation, values:
        case "divide", [_, 0]:
            raise Unusable("divides by 0")
        case "pow", [None, float(exponent)] if abs(exponent) > LARGEST_EXPONENT:
            raise Unusable(f"is too large to compute. An exponent may reach {LARGEST_EXPONENT:,}")
        case "pow", [float(base), None] if base <= 0:
            raise Unusable("has no slope. Under a variable exponent, the base must be above 0")
    if None in values:
        return None
    try:
        with np.errstate(all="ignore", over="raise"):
            value = float(OPERATIONS[operation].compute(*np.array(values)))
    except FloatingPointError:
        raise Unusable(_TOO_LARGE) from None
    if not math.isfinite(value):
        raise Unusable("is undefined: no real number has that value")
    return value


def _typeset(operation: str, left: Term, right: Term | None = None) -> Term:
    if right is None:
        return _negative(left) if operation == "negate" else _call(operation, left)
    match operation:
        case "add" | "subtract":
            right = _bracketed(right, Rank.PRODUCT)
            sign = "+" if operation == "add" else "−"
            latex = f"{left.latex} {sign.replace('−', '-')} {right.latex}"
            depth = max(left.depth, right.depth)
            return Term(f"{left.text} {sign} {right.text}", latex, Rank.SUM, depth=depth)
        case "multiply":
            return _product(left, right)
        case "divide":
            text = f"{_leading(left).text}/{_bracketed(right, Rank.POWER).text}"
            return Term(text, rf"\frac{{{left.latex}}}{{{right.latex}}}", Rank.PRODUCT)
        case "pow":
            return _power(left, right)
    return _call(operation, left, right)


def _negative(term: Term) -> Term:
    term = _factor(term)
    return Term(f"−{term.text}", f"-{term.latex}", Rank.PRODUCT)


def _product(left: Term, right: Term) -> Term:
    left, right = _leading(left), _factor(right)
    coefficient = re.fullmatch(r"−?[0-9.]+", left.text) and right.text[0].isalpha()
    text = f"{left.text}{'' if coefficient else '·'}{right.text}"
    dot = r" \cdot " if re.match(r"[0-9]|\\frac", right.latex) else " "
    depth = max(left.depth, right.depth)
    return Term(text, left.latex + dot + right.latex, Rank.PRODUCT, depth=depth)


def _power(base: Term, exponent: Term) -> Term:
    base = _bracketed(base, Rank.ATOM)
    if whole := re.fullmatch(r"(−?)([0-9]+)", exponent.text):
        raised = ("⁻" if whole[1] else "") + superscript(int(whole[2]))
    else:
        raised = f"^{_bracketed(exponent, Rank.ATOM).text}"
    return Term(base.text + raised, f"{base.latex}^{{{exponent.latex}}}", Rank.POWER)


def _call(name: str, *operands: Term) -> Term:
    text = ", ".join(operand.text for operand in operands)
    latex = ", ".join(operand.latex for operand in operands)
    if name == "abs":
        return Term(f"|{text}|", rf"\left|{latex}\right|")
    if name == "sqrt":
        return Term(f"sqrt({text})", rf"\sqrt{{{latex}}}")
    return Term(f"{name}({text})", rf"{FUNCTIONS[name].latex}\left({latex}\right)")


def _leading(term: Term) -> Term:
    """The first factor of a product, which alone may begin with a minus."""
    return term if term.rank > Rank.SUM else _bracketed(term, Rank.PRODUCT)


def _factor(term: Term) -> Term:
    """Any later factor. A typeset fraction holds together without brackets."""
    shown = _bracketed(term, Rank.POWER)
    return replace(shown, latex=term.latex) if term.operation == "divide" else shown


def _bracketed(term: Term, least: Rank) -> Term:
    if term.rank >= least and not term.text.startswith("−"):
        return term
    return Term(f"({term.text})", rf"\left({term.latex}\right)", depth=term.depth + 1)
