"""A real JupyterLab in a real Chromium, for the browser tests and the benchmarks."""

import base64
import io
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("GDVIZ_CHROMIUM") or shutil.which("chromium")
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--enable-unsafe-swiftshader",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
expect.set_options(timeout=30_000)  # a busy machine is slow, not wrong


def launch(kind, density=1, **options):
    """A page's own `device_scale_factor` is only emulated. This `density` is the screen's."""
    flags = [*_FLAGS, f"--force-device-scale-factor={density}"]
    return kind.launch(executable_path=CHROMIUM, args=flags, **options)


@contextmanager
def chromium(**options):
    with sync_playwright() as playwright, launch(playwright.chromium, **options) as browser:
        yield browser


class Lab:
    """A server on 127.0.0.1 with its own settings, which serves a scratch folder."""

    def __init__(self, browser, folder, url, token):
        self.browser, self.folder, self._url, self._token = browser, folder, url, token

    def write(self, *cells, hidden=False):
        """A new notebook with these code cells; returns its name."""
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        metadata = {"jupyter": {"source_hidden": hidden}}
        made = [nbformat.v4.new_code_cell(code, metadata=metadata) for code in cells]
        name = f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(nbformat.v4.new_notebook(cells=made, metadata=kernel), self.folder / name)
        return name

    def address(self, name):
        return f"{self._url}doc/tree/{name}?token={self._token}&reset"

    @contextmanager
    def open(self, name, width=1200, height=900, **options):
        page = self.browser.new_page(viewport={"width": width, "height": height}, **options)
        book = Book(page, self.address(name))
        try:
            yield book
        finally:
            page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
            page.close()


class Book:
    """An open notebook. `errors` collects what the page reports once the notebook is up."""

    def __init__(self, page, url):
        self.page, self.url, self.errors = page, url, []
        self.load()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def load(self):
        self.page.goto(self.url)
        self.wait_for_kernel()
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def wait_for_kernel(self):
        ready = f"window.{_KERNEL.replace('.', '?.')}?.status === 'idle'"
        self.page.wait_for_function(ready, timeout=90_000)

    def command(self, name, **arguments):
        script = "async ([name, given]) => { await jupyterapp.commands.execute(name, given) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run_cell(self, index):
        self.page.evaluate(
            "i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index
        )
        self.command("notebook:run-cell")

    def go_to(self, index):
        """Scroll to a cell, which may not be in the page until then, and return it."""
        self.page.evaluate("i => jupyterapp.shell.currentWidget.content.scrollToItem(i)", index)
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')

    def rewrite(self, index, code):
        cells = "jupyterapp.shell.currentWidget.model.cells"
        self.page.evaluate(
            f"([i, code]) => {cells}.get(i).sharedModel.setSource(code)", [index, code]
        )

    def python(self, code="", value="None"):
        """Run `code` in the kernel, and return the expression `value` by way of JSON."""
        reply = self.page.evaluate(
            f"""async ([code, value]) => (await {_KERNEL}.requestExecute(
                {{code, store_history: false, user_expressions: {{value}}}}).done).content""",
            [code, f"__import__('json').dumps({value}).encode().hex()"],
        )
        result = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        assert result["status"] == "ok", result
        return json.loads(bytes.fromhex(result["data"]["text/plain"].strip("'")))

    def restart_kernel(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def settle(self):
        """Wait until no player is waiting for Python."""
        self.page.wait_for_function("!document.querySelector('.gdviz-player[aria-busy=true]')")


@contextmanager
def jupyterlab(browser, windowing="none"):
    """With `windowing` off, cells outside the window stay in the page, where tests can see them."""
    with tempfile.TemporaryDirectory() as scratch:
        home, folder, token = Path(scratch, "home"), Path(scratch, "work"), secrets.token_hex(16)
        folder.mkdir()
        settings = {"apputils-extension/notification": {"fetchNews": "false"}}
        if windowing:
            settings["notebook-extension/tracker"] = {"windowingMode": windowing}
        for plugin, values in settings.items():
            file = home / f"lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True)
            file.write_text(json.dumps(values))
        options = {
            "ServerApp.ip": "127.0.0.1",
            "ServerApp.port": 20000 + secrets.randbelow(9000),
            "ServerApp.root_dir": folder,
            "ServerApp.allow_root": True,
            "IdentityProvider.token": token,
            "LabApp.open_browser": False,
            "LabApp.expose_app_in_browser": True,
            "LabApp.news_url": "",
            "LabApp.extension_manager": "readonly",
            "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        }
        places = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *(f"--{k}={v}" for k, v in options.items())],
            env={**os.environ, **places, "IPYTHONDIR": str(home), "PATH": path},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            yield Lab(browser, folder, _address(home, server), token)
        finally:
            server.terminate()
            server.wait(30)


def _address(home, server):
    for _ in range(600):
        assert server.poll() is None, "JupyterLab did not start"
        time.sleep(0.1)
        for file in home.glob("jpserver-*.json"):
            time.sleep(0.5)  # the file is written just before the server listens
            return json.loads(file.read_text())["url"]
    raise TimeoutError("JupyterLab did not start")


class View:
    """One player on a page: its controls by their labels, its words and its pixels."""

    def __init__(self, page, index=0):
        self.page, self.root = page, page.locator(".gdviz-player").nth(index)
        self.count, self.readout, self.notice, self.verdict = (
            self.root.locator(f".gdviz-{part}")
            for part in ("count", "readout", "notice", "verdict")
        )
        self.root.scroll_into_view_if_needed()
        expect(self.canvas()).to_have_attribute("width", re.compile(r"\d"))  # it is painted

    def __getitem__(self, label):
        return self.root.get_by_label(label, exact=True)

    def value(self, label):
        return float(self[f"{label}, exact value"].input_value())

    def type(self, label, text):
        self[f"{label}, exact value"].fill(str(text))
        self[f"{label}, exact value"].press("Enter")

    def preset(self, text):
        self.root.locator(".gdviz-presets").get_by_text(text, exact=True).click()

    def canvas(self, panel=0):
        return self.root.locator("canvas").nth(panel)

    def spots(self, target, *places):
        """Points of the window, for places given as shares of the target's width and height."""
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        return [(box["x"] + u * box["width"], box["y"] + v * box["height"]) for u, v in places]

    def drag(self, target, *places, release=True):
        first, *rest = self.spots(target, *places)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for spot in rest:
            self.page.mouse.move(*spot, steps=3)
        if release:
            self.page.mouse.up()

    def slide(self, label, *shares, release=True):
        self.drag(self[label], *((share, 0.5) for share in shares), release=release)

    def pixels(self, panel=0):
        address = self.canvas(panel).evaluate("canvas => canvas.toDataURL()")
        file = io.BytesIO(base64.b64decode(address.partition(",")[2]))
        return np.asarray(Image.open(file).convert("RGB"))

    def painted(self, colour="#d55e00", panel=0):
        """Which pixels have this colour; by default, that of the path."""
        return abs(self.pixels(panel) - np.array([*bytes.fromhex(colour[1:])])).max(axis=2) < 24
