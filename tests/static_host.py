"""A plain static host for an exported site, and a learner's browser on its JupyterLite."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

from lab import Book


class _Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, output):
        self.server.sent.append(output.write(source.read()))

    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder):
    """A server with no headers of its own. It has `url`, and the size of each file `sent`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.sent, server.url = [], f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def expose(site):
    """Let `Book` give JupyterLite its commands."""
    file = Path(site, "lite/jupyter-lite.json")
    config = json.loads(file.read_bytes())
    config["jupyter-config-data"]["exposeAppInBrowser"] = True
    file.write_text(json.dumps(config))


@contextmanager
def learner(browser, width=1280, height=800, **options):
    """A new browser profile. `outside` lists what it asked of any other host."""
    with browser.new_context(viewport={"width": width, "height": height}, **options) as context:
        context.outside = []
        own = ("http://127.0.0.1", "blob:", "data:", "attachment:")
        context.on("request", lambda r: r.url.startswith(own) or context.outside.append(r.url))
        yield context


def open_lite(context, site_url, notebook):
    return Book(context.new_page(), f"{site_url}lite/lab/index.html?path={quote(notebook)}")
