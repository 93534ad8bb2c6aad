"""Firefox, driven by the WebDriver BiDi that is built into it. Debian packages no driver."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from websockets.sync.client import connect

FIREFOX = os.environ.get("GDVIZ_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
ENTER = "\ue007"


def until(find, what, seconds=60):
    """The first result of `find` that is true."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.1)
    return found


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._ask("session.new", capabilities={})
        self._tab = {"context": self._ask("browsingContext.create", type="tab")["context"]}

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._socket.recv(90))
        assert reply["type"] == "success", reply
        return reply["result"]

    def go(self, url):
        self._ask("browsingContext.navigate", **self._tab, url=url, wait="interactive")

    def value(self, script):
        """That of an expression, which is a number, a string or a boolean."""
        reply = self._ask("script.evaluate", expression=script, target=self._tab, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def wait_for(self, script):
        until(lambda: self.value(f"Boolean({script})"), script)

    def drag(self, selector, *shares):
        """Along the middle of an element, through these shares of its width."""
        box = f"JSON.stringify(document.querySelector({selector!r}).getBoundingClientRect())"
        box = json.loads(self.value(box))
        y = round(box["y"] + box["height"] / 2)
        first, *rest = (
            {"type": "pointerMove", "x": round(box["x"] + share * box["width"]), "y": y}
            for share in shares
        )
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._act("pointer", [first, down, *rest, up])

    def press(self, keys):
        self._act("key", [{"type": t, "value": key} for key in keys for t in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._ask("input.performActions", **self._tab, actions=[source])


@contextmanager
def firefox():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text('user_pref("network.dns.disabled", true);')
        process = subprocess.Popen(
            [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"],
            env={**os.environ, "HOME": profile},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            file = Path(profile, "WebDriverBiDiServer.json")
            server = json.loads(until(lambda: file.exists() and file.read_text(), "Firefox"))
            with connect(f"ws://127.0.0.1:{server['ws_port']}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
            process.wait(30)
