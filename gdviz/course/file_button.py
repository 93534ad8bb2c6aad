"""A button for a file. The stock one ignores a file chosen twice, and jams on a large one."""

import io
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import traitlets

MAX_UPLOAD = 50_000_000  # bytes, which the browser and the kernel both hold
# For a shadow root, where Jupyter's classes mean nothing. Anywhere else they overrule it.
_STYLE = """:where(.gdviz-open) {
  height: 28px; padding: 0 10px; border: 0; background: #8883; color: inherit;
  font: 13px system-ui, sans-serif; cursor: pointer;
}"""


class File(NamedTuple):
    name: str
    size: int
    content: bytes | None  # None if the browser did not send it

    def open(self) -> io.BytesIO:
        if self.content is not None:
            return io.BytesIO(self.content)
        if self.size > MAX_UPLOAD:
            raise ValueError(
                f"The file is over the playground's limit of {MAX_UPLOAD / 1e6:g} MB. "
                "Save fewer rows or columns."
            )
        raise ValueError("The browser could not read the file. Choose it again.")


class FileButton(anywidget.AnyWidget):
    """`value` counts the files that were chosen, and `file` is the last of them."""

    _esm = traitlets.Unicode(Path(__file__).with_suffix(".js").read_text("utf-8")).tag(sync=True)
    _css = traitlets.Unicode(_STYLE).tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)
    limit = traitlets.Int(MAX_UPLOAD).tag(sync=True)
    value = traitlets.Int(0)

    def __init__(self, accept: str) -> None:
        super().__init__(accept=accept)
        self.file = File("", 0, b"")
        self._received = bytearray()
        self.on_msg(self._receive)

    def choose(self, file: File) -> None:
        self.file = file
        self.value += 1

    def _receive(self, _widget: Any, part: dict[str, Any], buffers: list[memoryview]) -> None:
        if part["offset"] is None:
            self.choose(File(part["name"], part["size"], None))
            return
        self._received[part["offset"] :] = b"".join(buffers)
        if len(self._received) == part["size"]:
            content, self._received = bytes(self._received), bytearray()
            self.choose(File(part["name"], part["size"], content))
