"""Fetch Python for the browser, and the packages for it, into a cache that only grows."""

import shutil
import subprocess
import sys
import tarfile
from collections.abc import Mapping
from pathlib import Path
from urllib.request import urlretrieve

from jupyterlite_pyodide_kernel import constants
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename
from platformdirs import user_cache_path

from gdviz.core.drafts import drafts_in

LOCK, STDLIB = "pyodide-lock.json", "python_stdlib.zip"
RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", STDLIB, LOCK)


def cache(part: str) -> Path:
    folder = user_cache_path("gdviz") / f"pyodide-{constants.PYODIDE_VERSION}" / part
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def runtime() -> Path:
    """The folder that holds Pyodide. It comes through npm, or else from Pyodide's own site."""
    folder = cache("runtime")
    if all((folder / name).exists() for name in RUNTIME):
        return folder
    with drafts_in(folder) as drafts:
        if npm := shutil.which("npm"):
            print(f"Fetching Pyodide {constants.PYODIDE_VERSION} (7 MB)", flush=True)
            call("fetch Pyodide", npm, "pack", f"pyodide@{constants.PYODIDE_VERSION}", cwd=drafts)
            with tarfile.open(next(drafts.glob("*.tgz"))) as archive:
                for name in RUNTIME:
                    content = archive.extractfile(f"package/{name}")
                    (drafts / name).write_bytes(content.read() if content else b"")
        else:
            for done, name in enumerate(RUNTIME, 1):
                print(f"Fetching {name} ({done} of {len(RUNTIME)})", flush=True)
                try:
                    urlretrieve(f"{constants.PYODIDE_CDN_URL}/{name}", drafts / name)
                except OSError as error:
                    raise OSError(_failure("fetch Pyodide", str(error))) from error
        for name in RUNTIME:
            (drafts / name).replace(folder / name)
    return folder


def wheels(wanted: Mapping[str, str], abi: str) -> dict[str, Path]:
    """The wheel of each package, by its name. `wanted` has its version, such as "==1.2"."""
    folder = cache("wheels")
    if missing := [name + wanted[name] for name in wanted if not _found(folder, name, wanted)]:
        with drafts_in(folder) as drafts:
            target = ["--python-version", constants.PYODIDE_PYTHON_VERSION]
            target += ["--platform", f"pyemscripten_{abi}_wasm32", "--only-binary", ":all:"]
            pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--dest", str(drafts)]
            _with_progress([*pip, *target, *missing], len(missing))
            for wheel in drafts.iterdir():
                wheel.replace(folder / wheel.name)
    return {name: _found(folder, name, wanted)[-1] for name in wanted}


def _found(folder: Path, name: str, wanted: Mapping[str, str]) -> list[Path]:
    allowed = Requirement(name + wanted[name]).specifier
    parsed = {wheel: parse_wheel_filename(wheel.name)[:2] for wheel in folder.glob("*.whl")}
    fitting = [
        wheel for wheel, (own, version) in parsed.items() if own == name and version in allowed
    ]
    return sorted(fitting, key=parsed.__getitem__)


def _with_progress(pip: list[str], total: int) -> None:
    said, done = [], 0
    with subprocess.Popen(
        pip, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as process:
        for line in process.stdout or ():
            said.append(line)
            if line.startswith(("Collecting ", "Processing ")):
                done += 1
                print(f"Fetching {Path(line.split()[1]).name} ({done} of {total})", flush=True)
    if process.returncode:
        raise OSError(_failure("fetch the packages", "".join(said)))


def call(doing: str, *command: str | Path, cwd: Path) -> None:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise OSError(_failure(doing, done.stdout + done.stderr))


def _failure(doing: str, output: str) -> str:
    last = "\n    ".join(output.strip().splitlines()[-6:])
    return f"could not {doing}, so the site is as it was.\n    {last}"
