"""Fonts for users' labels in matplotlib. The player uses the browser's own."""

import re
import warnings
from functools import cache

from matplotlib import font_manager

_CJK = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef]")
_FAMILIES = (
    "Noto Sans CJK", "Noto Sans SC", "Source Han Sans", "PingFang", "Hiragino Sans GB", "Heiti",
    "Microsoft YaHei", "SimHei", "WenQuanYi", "Droid Sans Fallback", "Arial Unicode",
)  # fmt: skip


def families(text: str) -> list[str]:
    """The font families that between them can show `text`."""
    return ["DejaVu Sans", *(_cjk_family() if _CJK.search(text) else [])]


@cache
def _cjk_family() -> list[str]:
    names = sorted({font.name for font in font_manager.fontManager.ttflist})
    for family in _FAMILIES:
        if found := [name for name in names if name.startswith(family)]:
            return found[:1]
    warnings.warn(
        "Saved pictures need a font for Chinese, Japanese or Korean labels. Install Noto Sans CJK "
        "(Debian and Ubuntu: apt install fonts-noto-cjk), delete fontlist-*.json from the folder "
        "matplotlib.get_cachedir(), and restart the kernel.",
        stacklevel=2,
    )
    warnings.filterwarnings("ignore", r"Glyph \d+ .*(CJK|HIRAGANA|KATAKANA|HANGUL|FULLWIDTH)")
    return []
