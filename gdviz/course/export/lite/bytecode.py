"""Compile the Python in zip files and wheels. Pyodide runs this file, for it is another Python.

A browser would otherwise compile every module at every start, which takes most of the wait.
"""

import importlib.util
import marshal
import re
import sysconfig
import zipfile
from pathlib import Path, PurePosixPath

_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # a .pyc that is not held against its source
_NEEDLESS = re.compile(r"/(tests|benchmarks|django-stubs|include)/|\.data/|\.(a|c|h|pxd|pyx)$")


def compile_all(source: Path, target: Path) -> None:
    for archive in sorted(source.iterdir()):
        place = sysconfig.get_path("purelib") if archive.suffix == ".whl" else _library()
        with (
            zipfile.ZipFile(archive) as old,
            zipfile.ZipFile(target / archive.name, "w", zipfile.ZIP_DEFLATED) as new,
        ):
            for name in old.namelist():
                for path, content in _compiled(name, old.read(name), place):
                    new.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)


def _library() -> str:
    return str(PurePosixPath(re.__file__).parents[1])


def _compiled(name: str, content: bytes, place: str) -> list[tuple[str, bytes]]:
    ours = name.startswith("gdviz/")  # its source stays, for learners to read
    if _NEEDLESS.search(name) or (name.startswith("numpy/") and name.endswith(".pyi")):
        return []
    if not name.endswith(".py"):
        return [(name, content)]
    level = 2 if name.startswith("sympy/") else 0  # its docstrings are a third of its download
    code = compile(content, f"{place}/{name}", "exec", dont_inherit=True, optimize=level)
    pyc = importlib.util.MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code)
    if ours:
        return [(name, content), (importlib.util.cache_from_source(name), pyc)]
    return [(f"{name}c", pyc)]
