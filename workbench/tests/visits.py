"""The built workbench on loopback, under a sub-path, and the steps that every visit takes."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

BUILD = Path(__file__).parents[2] / "build"


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving():
    """Yields the site's address."""
    assert (BUILD / "workbench").is_dir(), "Run `make build/workbench` first."
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=BUILD)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/workbench/"
        finally:
            server.shutdown()


def settle(page):
    """Waits until Python has nothing left to do."""
    page.evaluate("new Promise(requestAnimationFrame)")
    page.wait_for_selector("main:not([data-state=working])", timeout=120_000)


def go_to(page, tab):
    page.get_by_role("navigation").get_by_role("button", name=tab).click()
    settle(page)


def click(page, name, within=None):
    (within or page).get_by_role("button", name=name, exact=True).click()
    settle(page)


def type_in(field, text):
    field.click()
    field.press("Control+a")
    field.press_sequentially(text, delay=20)
    field.press("Enter")
    settle(field.page)
