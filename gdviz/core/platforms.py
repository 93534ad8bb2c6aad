"""What `import gdviz` sets up, where a platform would otherwise fail."""

import io
import sys


def prepare() -> None:
    # Windows writes redirected output in a code page with no α, and print would raise an error.
    out = sys.stdout
    if isinstance(out, io.TextIOWrapper) and "utf" not in out.encoding.lower():
        out.reconfigure(errors="backslashreplace")
    if sys.platform == "emscripten":
        from gdviz.core.pyodide.fetching import Fetcher
        from gdviz.core.pyodide.nulls import mend_comms

        sys.meta_path.append(Fetcher())
        mend_comms()
