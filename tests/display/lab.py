"""A JupyterLab of the test's own, on loopback, that keeps to a temporary folder."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import nbformat

ROOT = Path(__file__).parents[2]
FLAGS = [
    *re.findall("jupyter lab(.*)", (ROOT / "Makefile").read_text())[0].split(),  # as `make lab`
    "--no-browser",
    "--allow-root",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.expose_app_in_browser=True",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "extensionmanager-extension/plugin": {"enabled": False},
}
FOLDERS = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]


@contextmanager
def running_cell(browser, folder, source):
    """A page on which a notebook with this one cell has been run, beside a copy of the docs."""
    for name in "docs", "notebooks":
        shutil.copytree(ROOT / name, folder / name)
    for name, values in SETTINGS.items():
        file = (
            folder / f"JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        )
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "test.ipynb")

    token = secrets.token_hex()
    own = {name: str(folder / name) for name in FOLDERS} | {"JUPYTER_TOKEN": token}
    with (folder / "lab.log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *FLAGS]
        server = subprocess.Popen(command, cwd=folder, env=os.environ | own, stdout=log, stderr=log)
    page = browser.new_page(viewport={"width": 1400, "height": 1000})
    try:
        page.set_default_timeout(120_000)
        page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
        page.goto(f"http://127.0.0.1:{_port(server, folder)}/lab/tree/test.ipynb?token={token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
            "?.connectionStatus === 'connected'"
        )
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        yield page
    finally:
        page.close()
        server.terminate()
        server.wait()


def _port(server, folder):
    """The server writes the page that opens it once it has written its details."""
    runtime, deadline = folder / "JUPYTER_RUNTIME_DIR", time.monotonic() + 120
    while not list(runtime.glob("jpserver-*-open.html")):
        assert server.poll() is None, (folder / "lab.log").read_text()
        assert time.monotonic() < deadline, (folder / "lab.log").read_text()
        time.sleep(0.1)
    return json.loads(next(runtime.glob("jpserver-*.json")).read_text())["port"]
