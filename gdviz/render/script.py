"""The player's JavaScript and style sheet, as one module that needs no network."""

import json
import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "js"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
_COMMENT = re.compile(r"^\s*(/\*\*.*?\*/|//[^\n]*)\n", re.MULTILINE | re.DOTALL)


@cache
def module(entry: str) -> str:
    """`entry` after all that it imports. The files share one scope, so their names must differ."""
    sources: dict[str, str] = {}

    def include(name: str) -> None:
        if name not in sources:
            text = (FOLDER / name).read_text(encoding="utf-8")
            for needed in _IMPORT.findall(text):
                include(needed)
            sources[name] = _COMMENT.sub("", _IMPORT.sub("", text))

    include(entry)
    style = json.dumps((FOLDER / "player.css").read_text(encoding="utf-8"))
    return "".join(sources.values()) + f"addStyle({style});\n"
