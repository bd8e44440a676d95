"""Headless browsers. A test module takes one with `from tests.browser import browser`.

`browser` is Chromium, through Playwright. Playwright needs its own build of Firefox, so `firefox`
is the stock one through Mozilla's Marionette, whose methods are those of WebDriver.
"""

import os
import shutil
from base64 import b64decode

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
QUIET_FIREFOX = {"network.dns.disabled": True}  # a test's own server is reached as 127.0.0.1


def program(name):
    """Where a program is. Without it the test is skipped, unless browsers are required."""
    path = shutil.which(name)
    if path is None:
        if "STEALTH_ODDS_REQUIRE_BROWSER" in os.environ:
            pytest.fail(f"STEALTH_ODDS_REQUIRE_BROWSER is set, but there is no {name} on PATH.")
        pytest.skip(f"There is no {name} on PATH.")
    return path


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    driver = Marionette(
        bin=os.path.realpath(program("firefox-esr")),
        port=0,  # any that is free
        headless=True,
        prefs=QUIET_FIREFOX,
        gecko_log=str(tmp_path_factory.mktemp("firefox")),
    )
    try:
        driver.start_session()
        driver.timeout.implicit = 30  # seconds that find_element waits
        yield driver
    finally:
        driver.cleanup()


def printed_by(firefox):
    """The open page as Firefox prints it, as the bytes of a PDF."""
    return b64decode(firefox._send_message("WebDriver:Print", {}, key="value"))  # it has no method
