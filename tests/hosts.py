"""Hosts other than JupyterLab: marimo, and a page that nbconvert has published."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import anywidget
import nbformat
from firefox import until
from nbclient import NotebookClient
from nbconvert import HTMLExporter

# What a published page takes from a CDN. scripts/fetch_widget_scripts.sh puts it there.
NAMED_SCRIPTS = os.environ.get("GDVIZ_WIDGET_SCRIPTS")
WIDGET_SCRIPTS = Path(NAMED_SCRIPTS or Path(__file__).parents[1] / ".widget_cache")


def publish(folder, *cells):
    """Run these cells, and write index.html with every script that it needs beside it."""
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in cells])
    NotebookClient(book, kernel_name="python3").execute()
    shutil.copytree(WIDGET_SCRIPTS, folder, dirs_exist_ok=True)
    shutil.copy(Path(anywidget.__file__).parent / "nbextension/index.js", folder / "anywidget.js")
    (folder / "nothing.js").touch()
    exporter = HTMLExporter(
        require_js_url="require.js", widget_renderer_url="embed-amd.js", mathjax_url="nothing.js"
    )
    (folder / "index.html").write_text(exporter.from_notebook_node(book)[0], "utf-8")


@contextmanager
def served(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def marimo(folder, code):
    """The address of an app with one cell."""
    body = "".join(f"    {line}\n" for line in code.splitlines())
    app = f"import marimo\napp = marimo.App()\n@app.cell\ndef _():\n{body}    return\n"
    (folder / "app.py").write_text(app, "utf-8")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    places = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "STATE", "CACHE")}
    server = subprocess.Popen(
        [sys.executable, "-m", "marimo", "run", "app.py", "--headless", f"--port={port}"],
        cwd=folder,
        env={**os.environ, **places, "MARIMO_SERVER_SKIP_UPDATE_CHECK": "1"},
        stdout=subprocess.DEVNULL,
    )

    def listening():
        assert server.poll() is None, "marimo did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        until(listening, "marimo")
        yield f"http://127.0.0.1:{port}/"
    finally:
        server.terminate()
        server.wait(30)
