"""The browser's Python with its packages, and the lock file that tells it where each one is."""

import hashlib
import json
import shutil
import sys
import zipfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any

from jupyterlite_pyodide_kernel import constants
from packaging.utils import canonicalize_name, parse_wheel_filename

from gdviz.core.drafts import drafts_in
from gdviz.course.export.lite import downloads
from gdviz.course.export.lite.downloads import LOCK, RUNTIME, STDLIB

# What Pyodide's own lock file does not list, with what each needs. Versions are as installed here.
_FROM_HERE = {
    "anywidget": ["ipywidgets", "psygnal", "typing-extensions"],
    "comm": [],
    "et-xmlfile": [],
    "ipywidgets": ["comm", "ipython"],
    "openpyxl": ["et-xmlfile"],
    "psygnal": [],
}
_OURS_NEEDS = ["anywidget", "contourpy", "lazy-loader", "numpy", "tqdm"]
_KERNEL = ["ipykernel", "piplite", "pyodide-kernel"]  # which come inside its extension
# These load side by side while the page opens. The kernel would install its own one by one.
AT_START = [*_KERNEL, "comm", "gdviz", "ipython", "jedi", "micropip"]
_LATER = ["openpyxl", "sympy"]  # core/pyodide/fetching.py gets them on first use
_NOT_IN_A_BROWSER = ("notebooks/", "course/export/", "course/labextension/")
_NODE = """
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
const [runtime, program] = process.argv.slice(1);
const pyodide = await (await import(pathToFileURL(runtime))).loadPyodide();
pyodide.mountNodeFS("/mnt", process.cwd());
pyodide.runPython(`${readFileSync(program)}\\ncompile_all(Path("/mnt/in"), Path("/mnt/out"))`);
"""

Lock = dict[str, Any]


def write_python(folder: Path, kernel_extension: Path) -> str:
    """Fill `folder`, and return the name of its lock file."""
    runtime = downloads.runtime()
    lock: Lock = json.loads((runtime / LOCK).read_bytes())
    theirs = lock["packages"]
    needs = {name: entry["depends"] for name, entry in theirs.items()} | _FROM_HERE
    needs |= {"gdviz": _OURS_NEEDS} | {name: [] for name in _KERNEL}
    local = _closure([*AT_START, *_LATER], needs)
    wanted = {name: _version(name, theirs) for name in local if name not in ("gdviz", *_KERNEL)}
    archives = downloads.wheels(wanted, lock["info"]["abi_version"])
    for wheel in (kernel_extension / "static/pypi").glob("*.whl"):
        if (own := parse_wheel_filename(wheel.name)[0]) in _KERNEL:
            archives[own] = wheel
    folder.mkdir(parents=True)
    archives["gdviz"] = _our_wheel(folder)
    *ready, stdlib = _compiled([*archives.values(), runtime / STDLIB], runtime)

    for entry in theirs.values():
        entry["file_name"] = f"{constants.PYODIDE_CDN_URL}/{entry['file_name']}"
    for name, wheel in zip(archives, ready, strict=True):
        theirs[name] = _entry(name, wheel, needs[name], folder)
    archives["gdviz"].unlink()
    for name in set(RUNTIME) - {LOCK}:
        shutil.copyfile(stdlib if name == STDLIB else runtime / name, folder / name)
    listed = json.dumps(lock).encode()
    (folder / (file := f"pyodide-lock-{_digest(listed)[:8]}.json")).write_bytes(listed)
    return file


def _closure(names: Iterable[str], needs: dict[str, list[str]]) -> list[str]:
    found: dict[str, None] = {}
    for name in map(canonicalize_name, names):
        found |= dict.fromkeys([name, *_closure(needs[name], needs)])
    return list(found)


def _version(name: str, theirs: Lock) -> str:
    """Pyodide's own, which its other packages were built with. PyPI has only later binaries."""
    if name not in theirs:
        return f"=={metadata.version(name)}"
    pure = theirs[name]["file_name"].endswith("-any.whl")
    return f"{'==' if pure else '>='}{theirs[name]['version']}"


def _our_wheel(folder: Path) -> Path:
    package, version = Path(__file__).parents[3], metadata.version("gdviz")
    wheel = folder / f"gdviz-{version}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for file in sorted(package.rglob("*")):
            name = file.relative_to(package).as_posix()
            if file.is_file() and file.suffix != ".pyc" and not name.startswith(_NOT_IN_A_BROWSER):
                archive.writestr(
                    zipfile.ZipInfo(f"gdviz/{name}"), file.read_bytes(), zipfile.ZIP_DEFLATED
                )
        about = f"Metadata-Version: 2.1\nName: gdviz\nVersion: {version}\n"
        archive.writestr(zipfile.ZipInfo(f"gdviz-{version}.dist-info/METADATA"), about)
    return wheel


def _compiled(archives: list[Path], runtime: Path) -> list[Path]:
    """The same archives as bytecode, which takes Node.js. Each is compiled once."""
    if not (node := shutil.which("node")):
        print(
            "With Node.js installed, the export would make a site that starts sooner.",
            file=sys.stderr,
        )
        return archives
    cache, program = downloads.cache("bytecode"), Path(__file__).with_name("bytecode.py")
    keys = (_digest(program.read_bytes() + each.read_bytes())[:16] for each in archives)
    ready = [cache / key / each.name for key, each in zip(keys, archives, strict=True)]
    if missing := {old: new for old, new in zip(archives, ready, strict=True) if not new.exists()}:
        print(
            "Compiling for the browser" + ", which takes a minute" * (len(missing) > 1), flush=True
        )
        with drafts_in(cache) as drafts:
            for part in ("in", "out"):
                (drafts / part).mkdir()
            for old in missing:
                shutil.copyfile(old, drafts / "in" / old.name)
            script = "--input-type=module", "--eval", _NODE, runtime / RUNTIME[0], program
            downloads.call("compile the packages", node, *script, cwd=drafts)
            for new in missing.values():
                new.parent.mkdir(exist_ok=True)
                (drafts / "out" / new.name).replace(new)
    return ready


def _entry(name: str, wheel: Path, needs: list[str], folder: Path) -> Lock:
    """Copy a wheel, under a name that changes with it, so that no browser keeps an old one."""
    content = wheel.read_bytes()
    own, version, *_, python, abi, platform = wheel.name.split("-")
    file = "-".join([own, version, f"0{_digest(content)[:8]}", python, abi, platform])
    (folder / file).write_bytes(content)
    with zipfile.ZipFile(wheel) as archive:
        tops = {path.partition("/")[0].partition(".py")[0] for path in archive.namelist()}
    return {
        "name": name,
        "version": version,
        "file_name": file,
        "sha256": _digest(content),
        "depends": needs,
        "imports": sorted(filter(str.isidentifier, tops)),
        "install_dir": "site",
        "package_type": "package",
        "unvendored_tests": False,
    }


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
