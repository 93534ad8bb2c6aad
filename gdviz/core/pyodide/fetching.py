"""In a browser, fetch a large package when gdviz first imports it.

JupyterLite loads only what a cell's own import lines name, and it does so before the cell runs.
An import inside a function cannot wait for that loader, but a worker may fetch without waiting.
"""

import hashlib
import importlib
import io
import sysconfig
import zipfile
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any
from urllib.parse import urljoin, urlsplit

# By module. Any other would be fetched whenever a library merely looks whether it is there.
ON_FIRST_USE = {
    "matplotlib": "matplotlib",
    "openpyxl": "openpyxl",
    "pandas": "pandas",
    "PIL": "pillow",
    "sympy": "sympy",
}


class Fetcher:
    """The last finder on `sys.meta_path`."""

    def __init__(self) -> None:
        self._pyodide: Any = importlib.import_module("pyodide_js")
        self._fetched: set[str] = set()

    def find_spec(self, module: str, *_: Any) -> ModuleSpec | None:
        if module not in ON_FIRST_USE:
            return None
        self._install(ON_FIRST_USE[module], self._pyodide.lockfile.to_py()["packages"], module)
        importlib.invalidate_caches()
        return PathFinder.find_spec(module)

    def _install(self, name: str, packages: dict[str, Any], wanted: str) -> None:
        package = packages[name.lower().replace("_", "-")]
        if name in self._fetched or hasattr(self._pyodide.loadedPackages, package["name"]):
            return
        for other in package["depends"]:
            self._install(other, packages, wanted)
        address = urljoin(self._pyodide.lockfileBaseUrl, package["file_name"])
        content = _get(address)
        if hashlib.sha256(content).hexdigest() != package["sha256"]:
            raise ImportError(
                f"This needs {wanted}, which the browser fetches from {urlsplit(address).netloc} "
                "when it is first used. That failed. Check the connection, and run this again."
            )
        zipfile.ZipFile(io.BytesIO(content)).extractall(sysconfig.get_path("purelib"))
        self._fetched.add(name)


def _get(address: str) -> bytes:
    """Nothing, if it cannot be reached."""
    request = importlib.import_module("js").XMLHttpRequest.new()
    request.open("GET", address, False)
    request.responseType = "arraybuffer"
    try:
        request.send()
    except importlib.import_module("pyodide.ffi").JsException:
        return b""
    return bytes(request.response.to_bytes())
