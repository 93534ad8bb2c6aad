"""One colour for each kind of thing, in a light and a dark theme.

The hues are Okabe and Ito's, which stay apart under the common kinds of colour blindness.
"""

import numpy as np

SHADES = 12
SERIES = ("path", "slope", "purple", "gold", "ink", "curve", "sky", "faint")

_COLOURS = {
    "paper": ("#ffffff", "#111111"),
    "ink": ("#1f2328", "#e8e8e8"),
    "faint": ("#667079", "#a0a8b0"),
    "grid": ("#e4e7ea", "#2e3236"),
    "rim": ("#8fa9bf", "#55738c"),
    "path": ("#d55e00", "#ff8a3d"),
    "curve": ("#0072b2", "#56b4e9"),
    "slope": ("#009e73", "#2fd0a2"),
    "purple": ("#c0609a", "#e69ac4"),
    "gold": ("#e69f00", "#f0d442"),
    "sky": ("#56b4e9", "#a5d8f5"),
}
VERDICTS = {
    "converged": "slope",
    "out_of_steps": "sky",
    "stopped_early": "curve",
    "bouncing": "gold",
    "diverged": "path",
    "not_a_minimum": "purple",
    "undefined": "faint",
}


def shade(level: int) -> str:
    """The colour of a height, from 0, the lowest and bluest, to SHADES − 1."""
    return f"height{level}"


def _theme(index: int, low: str, high: str) -> dict[str, str]:
    ramp = np.linspace(list(bytes.fromhex(low)), list(bytes.fromhex(high)), SHADES).round()
    heights = {shade(i): "#" + bytes(map(int, colour)).hex() for i, colour in enumerate(ramp)}
    return {name: pair[index] for name, pair in _COLOURS.items()} | heights


LIGHT, DARK = _theme(0, "8dbfe2", "f7fafd"), _theme(1, "2b638f", "171c22")
