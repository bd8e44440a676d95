"""The workbench in Chromium, on loopback: its size, a first visit, and the wait after a key."""

import gzip
import time
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser import QUIET, program
from workbench.tests.visits import BUILD, click, go_to, serving, settle

# Resolves with the milliseconds from the next key to the next headline that is up to date.
TIME_TO_ODDS = """() => {
    window.wait = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        let wasStale = false;
        new MutationObserver((_, watcher) => {
            const isStale = document.querySelector(".headline").matches(".stale");
            if (wasStale && !isStale) resolve(performance.now() - timeStamp), watcher.disconnect();
            wasStale ||= isStale;
        }).observe(document.body, { subtree: true, attributeFilter: ["class"] });
    }, { once: true }));
}"""
WATCH_FOR_STALLS = """() => {
    window.longest = 0;
    new PerformanceObserver((events) => {
        for (const { duration } of events.getEntries()) longest = Math.max(longest, duration);
    }).observe({ type: "event", durationThreshold: 16 });
}"""


def waits(page, field, ending):
    """The wait after typing each of several last digits, none of which has been seen before."""
    field.fill(field.input_value() + ending)
    found = []
    for digit in "34567":
        settle(page)
        field.press("End")
        field.press("Shift+ArrowLeft")
        page.evaluate(TIME_TO_ODDS)
        page.keyboard.press(digit)
        found.append(page.evaluate("window.wait"))
    return f"{median(found):6.0f} ms, at most {max(found):.0f}"


def main():
    files = [each for each in (BUILD / "workbench").rglob("*") if each.is_file()]
    size = sum(len(gzip.compress(each.read_bytes(), 6)) for each in files)
    print(f"{'workbench, compressed':34} {size / 1e6:6.1f} MB")
    with serving() as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)
        page, start = browser.new_page(), time.perf_counter()
        page.goto(site)
        page.wait_for_selector(".figure")
        print(f"{'the example shown':34} {time.perf_counter() - start:6.1f} s")
        settle(page)
        print(f"{'live, with every answer':34} {time.perf_counter() - start:6.1f} s")
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        page.evaluate(WATCH_FOR_STALLS)
        rating = page.get_by_label("s rating").last
        print(f"{'a key, in a four-stage heist':34} {waits(page, rating, '')}")
        go_to(page, "Game")
        print(
            f"{'a key, in its game':34} {waits(page, page.get_by_label('The sneak rolls'), '-1')}"
        )
        for game in "Savage Worlds", "Shadowrun, fifth edition", "Call of Cthulhu", "Year Zero":
            click(page, "New or open")
            page.locator(".starts button", has_text=game).click()
            go_to(page, "Game")
            page.get_by_text("Circumstances").click()
            field = page.locator("[id$='/set/modifier']")
            print(f"{f'a key, in {game}':34} {waits(page, field, '1')}")
        print(f"{'the slowest key to be drawn':34} {page.evaluate('window.longest'):6.0f} ms")
        browser.close()
