"""Build the JupyterLite, and put it in its place."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_core.paths import jupyter_path

from gdviz.course import export
from gdviz.course.export.lite.files import RECORD, gaps, places, write_files
from gdviz.course.export.pages import LITE, Chapter

_KERNEL = "@jupyterlite/pyodide-kernel-extension"
# Whatever else is installed here, such as nbgrader, needs a server.
_EXTENSIONS = (_KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget")
_PYTHON = "static/pyodide"
_SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2},
    "@jupyterlab/notebook-extension:panel": {
        "toolbar": [{"name": "gdviz-download", "command": "gdviz:download", "rank": 46}]
    },
}


@contextmanager
def built(site: Path, chapters: Sequence[Chapter], data: Sequence[Path]) -> Iterator[Path]:
    """A finished JupyterLite for this site, in a scratch folder."""
    if not find_spec("jupyterlite_pyodide_kernel"):
        raise ValueError('--lite needs its tools. In gdviz\'s folder, run: pip install ".[lite]"')
    from gdviz.course.export.lite import downloads, packages

    earlier, named = site / LITE, places(data, chapters)
    if os.path.lexists(earlier) and (earlier.is_symlink() or not (earlier / RECORD).is_file()):
        raise FileExistsError(
            f"{earlier} was not written by gdviz export, so it will not be replaced. "
            "Move it, or export to another folder."
        )
    for chapter in chapters:
        for gap in gaps(chapter, named):
            print(f"{chapter.path.name}: {gap}", file=sys.stderr)
    extensions = [*map(_installed, _EXTENSIONS), Path(export.__file__).parents[1] / "labextension"]
    with TemporaryDirectory() as scratch:
        work, out = Path(scratch, "work"), Path(scratch, "out")
        work.mkdir()
        lock = packages.write_python(Path(scratch, "python"), extensions[0])
        record = write_files(work / "files", chapters, named, earlier)
        for name, content in _configuration(extensions, lock, packages.AT_START).items():
            (work / name).write_text(json.dumps(content), encoding="utf-8")
        print("Building JupyterLite", flush=True)
        build = sys.executable, "-m", "jupyterlite_core", "build", "--output-dir", out
        downloads.call("build JupyterLite", *build, cwd=work)
        (out / _PYTHON).parent.mkdir(exist_ok=True)
        Path(scratch, "python").replace(out / _PYTHON)
        (out / RECORD).write_text(json.dumps(record, indent=1), encoding="utf-8")
        yield out


def _installed(extension: str) -> Path:
    for folder in jupyter_path("labextensions"):
        if Path(folder, extension, "package.json").is_file():
            return Path(folder, extension)
    raise FileNotFoundError(f"The JupyterLab extension {extension} is not installed.")


def _configuration(extensions: list[Path], lock: str, at_start: list[str]) -> dict[str, Any]:
    build = {
        "apps": ["lab"],
        "contents": ["files"],
        "ignore_contents": [],
        "ignore_sys_prefix": True,
        "federated_extensions": list(map(str, extensions)),
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    kernel = {
        "pyodideUrl": f"./{_PYTHON}/pyodide.mjs",
        "loadPyodideOptions": {"lockFileURL": f"./{_PYTHON}/{lock}", "packages": at_start},
    }
    page = {"appName": "gdviz", "litePluginSettings": {f"{_KERNEL}:kernel": kernel}}
    return {
        "jupyter_lite_config.json": {"LiteBuildConfig": build},
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
        "overrides.json": _SETTINGS,
    }
