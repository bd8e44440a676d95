"""Each of a visitor's jobs, by typing and clicking. Figures are checked by the command line."""

import csv
import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from stealth_odds.workbench.links import Link, fragment_of
from stealth_odds.workbench.starts import EXAMPLE
from tests.browser import browser, firefox  # noqa: F401
from workbench.tests.visits import click, go_to, serving, settle, type_in

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site():
    with serving() as address:
        yield address


@pytest.fixture
def context(browser, site):  # noqa: F811
    """A browser profile, in which no error may go uncaught and no other host may be asked."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Traceback" in line.text and faults.append(line.text))
        own = (site, f"blob:{site.removesuffix('workbench/')}", "data:")
        context.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        yield context
    assert faults == []


@pytest.fixture
def page(context, site):
    page = context.new_page()
    page.goto(site)
    settle(page)
    return page


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return Path(download.value.path())


def saved(page):
    return downloaded(page, page.get_by_role("button", name="Save file"))


def command_line(study, table):
    """The rows that the command line gives for one table of a saved study."""
    line = [sys.executable, "-m", "stealth_odds", "table", study, table, "--format", "json"]
    return json.loads(subprocess.run(line, capture_output=True, check=True).stdout)


def figure(page):
    return page.locator(".headline:not(.stale) .figure").inner_text()


def agrees(page, table):
    return figure(page) == f"{100 * command_line(saved(page), table)[0]['hidden']:.2f}%"


def start_from(page, title):
    click(page, "New or open")
    click(page, title, page.locator(".starts"))


def card(page, title, within=None):
    found = (
        (within or page).locator("details", has=page.locator("> summary > b", has_text=title)).first
    )
    if found.get_attribute("open") is None:
        found.locator("> summary").click()
    return found


def test_dice(page):
    go_to(page, "Dice")
    type_in(page.get_by_label("Formula 1", exact=True), "5d6>4")
    expect(page.get_by_label("Formula 1", exact=True)).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".answer:not(.stale)")).to_have_count(0)
    page.get_by_label("Dialect").select_option("roll20")
    click(page, "Add a formula")
    expect(page.get_by_label("Formula 4", exact=True)).to_be_focused()
    page.keyboard.type("d4+edge")
    type_in(page.get_by_label("Edge", exact=True), "2")
    expect(page.locator(".legend li")).to_have_text(["5d6>4", "d12", "3d6kh2", "d4+edge"])
    wanted = command_line(saved(page), "dice")
    for chance, on_a_3 in ("exactly", "31.25%"), ("at_least", "50.00%"), ("at_most", "81.25%"):
        page.get_by_label("Chance of", exact=True).select_option(chance)
        settle(page)
        expect(page.locator(".cells tbody tr").nth(3).locator("td").nth(1)).to_have_text(on_a_3)
        file = downloaded(page, page.get_by_role("button", name="Download CSV"))
        rows = {
            int(x["value"]): x for x in csv.DictReader(file.read_text("utf-8-sig").splitlines())
        }
        for row in wanted:
            assert float(rows[row["value"]][row["dice"]]) == pytest.approx(row[chance], abs=1e-12)


def test_a_game(page):
    start_from(page, "A game")
    type_in(page.get_by_label("The sneak rolls"), "d10+skill")
    type_in(page.get_by_label("Each guard rolls"), "5+observer")
    page.get_by_label("Who wins a tie").select_option("observer")
    type_in(card(page, "Exceptional success").get_by_label("Winning by"), "4")
    type_in(page.get_by_label("Master"), "4")
    assert figure(page) == "50.00%"
    expect(page.locator(".bars tr").first).to_contain_text("20.00%")
    expect(page.locator("[data-answer=rule]")).to_contain_text("d10")
    slider = page.get_by_label("Sneak's rating")
    box = slider.bounding_box()
    slider.drag_to(slider, target_position={"x": box["width"] - 1, "y": 5}, steps=6)
    page.get_by_label("Number of sneaks").press("ArrowRight")
    page.get_by_label("Number of guards").press("ArrowRight")
    page.get_by_label("Guard's rating").press("ArrowRight")
    settle(page)
    assert figure(page) == "49.00%"  # each of two needs 4 or more on a d10
    assert agrees(page, "encounter")
    expect(page.locator("[data-answer=others] .legend li")).to_have_count(6)
    start_from(page, "World of Darkness")
    assert agrees(page, "encounter")
    start_from(page, "Genesys")
    page.get_by_role("slider").first.press("ArrowRight")
    settle(page)
    assert agrees(page, "encounter")


def test_a_heist(page):
    click(page, "Add a stage")
    page.keyboard.type("lifeboat\n")
    lifeboat = card(page, "lifeboat")
    type_in(lifeboat.get_by_label("Guard's rating"), "2, 1")
    click(page, "Move up", lifeboat)
    card(page, "saloon").get_by_role("group", name="Leads to", exact=True).get_by_label(
        "safe"
    ).check()
    safe = card(page, "5. safe")
    type_in(safe.get_by_role("group", name="On a pass").get_by_label("Loot value"), "300")
    gangway = card(page, "1. gangway").get_by_role("group", name="On a pass")
    type_in(gangway.get_by_label("Things gained"), "ticket")
    type_in(card(page, "More about", card(page, "4. lifeboat")).get_by_label("Passes needed"), "1")
    click(page, "Add a member")
    page.keyboard.type("Pip\n")
    type_in(page.get_by_label("Pip's rating"), "4")
    type_in(page.get_by_label("Alarm", exact=True), "3")
    type_in(page.get_by_label("Luck points"), "1")
    text = saved(page).read_text()
    (heist,) = tomllib.loads(text)["heists"]
    assert [(each["name"], each.get("next")) for each in heist["stages"]] == [
        ("gangway", ["saloon", "cargo hold"]),
        ("saloon", ["lifeboat", "safe"]),
        ("cargo hold", None),
        ("lifeboat", "safe"),
        ("safe", None),
    ]
    assert (heist["crew"], heist["alarm"], heist["points"]) == (
        {"Rook": 3, "Wren": 2, "Pip": 4},
        3,
        1,
    )
    assert heist["stages"][0]["on_pass"] == {"gain": "ticket"}
    assert text.count("#") == EXAMPLE.count("#")
    assert agrees(page, "ferry")
    expect(page.locator(".map")).to_contain_text("+300 loot")
    expect(page.locator("[data-answer=styles]")).to_contain_text("hoarding")
    expect(page.locator("[data-answer=plan] li").first).to_be_visible()


def test_deciding(page):
    go_to(page, "Decide")
    targets = page.get_by_role("group", name="The night ferry")
    type_in(targets.get_by_label("At most"), "70")
    expect(page.locator(".verdict.missed")).to_contain_text("Above")
    click(page, "Find the smallest fix")
    page.get_by_role("button", name="Apply").first.click()
    settle(page)
    expect(page.locator(".verdict.met")).to_contain_text("Meets")
    assert 0.6 <= command_line(saved(page), "ferry")[0]["hidden"] <= 0.7
    expect(page.locator("[data-answer=changes]")).to_contain_text("77.90% then")
    expect(page.locator("[data-answer=changes-0] tbody tr")).to_have_count(1)


def test_sending_a_link_and_a_file(page, site, tmp_path):
    type_in(page.get_by_label("Alarm", exact=True), "3")
    sent = figure(page)
    click(page, "Send a link")
    link = page.get_by_role("textbox", name="Link").input_value()
    click(page, "Close")
    type_in(page.get_by_label("Alarm", exact=True), "1")
    own, file = figure(page), saved(page)
    page.reload()
    settle(page)
    assert figure(page) == own != sent
    page.goto(link)
    expect(page.locator(".figure")).to_have_text(sent)
    assert page.url == site
    click(page, "New or open")
    page.locator(".draft .quiet").nth(1).click()
    expect(page.locator(".figure")).to_have_text(own)
    page.goto(link[:-40])
    expect(page.locator(".notice")).to_contain_text("damaged")
    assert figure(page) == own
    start_from(page, "Dice")
    click(page, "New or open")
    (tmp_path / "sent.toml").write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    page.get_by_label("Open a .toml file").set_input_files(tmp_path / "sent.toml")
    expect(page.locator(".figure")).to_have_text(own)


def test_the_text_and_the_forms_share_mistakes_and_undo(page):
    before = figure(page)
    type_in(page.get_by_label("Luck points"), "3")
    page.locator(".cm-line", has_text="alarm = 2").click()
    page.keyboard.press("End")
    page.keyboard.type("x")
    settle(page)
    expect(page.locator(".cm-lintRange-error").first).to_be_visible()
    expect(page.locator(".mistake")).to_contain_text("alarm = 2x")
    expect(page.locator(".answer:not(.stale)")).to_have_count(0)
    page.keyboard.press("Control+z")
    click(page, "Undo")
    expect(page.get_by_label("Luck points")).to_have_value("2")
    assert (figure(page), saved(page).read_text()) == (before, EXAMPLE)
    click(page, "Redo")
    expect(page.get_by_label("Luck points")).to_have_value("3")


def test_a_long_job_shows_progress_and_can_be_stopped(page, site):
    slow = EXAMPLE.replace(
        '"0..3", alarm = [1, 2, 3]', '"0..3", alarm = "1..30", Rook.skill = "0..99"'
    )
    page.goto(f"{site}#{fragment_of(Link(study=slow, tab='heist'))}")
    expect(page.locator(".notice")).to_be_visible()
    page.get_by_role("navigation").get_by_role("button", name="Tables").click()
    page.get_by_label("Table", exact=True).select_option("by-luck")
    expect(page.locator("progress[value]")).to_be_visible()
    click(page, "Stop")
    expect(page.locator(".status")).to_contain_text("Stopped")
    expect(page.locator(".answer:not(.stale)")).to_have_count(0)
    go_to(page, "Heist")
    assert agrees(page, "ferry")


def test_a_stranger_s_text_stays_text_on_a_phone(context, site):
    trap = "<img src=x onerror=alert(1)>"
    study = EXAMPLE.replace("The Night Ferry", trap).replace("saloon", trap).replace("Board", trap)
    page = context.new_page()
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{site}#{fragment_of(Link(study=study))}")
    settle(page)
    expect(page.locator(".map")).to_contain_text(trap)
    for tab in "Heist", "Dice", "Game", "Decide", "Tables":
        go_to(page, tab)
        expect(page.locator("main img")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_example_shows_before_python_and_works_offline_after(browser):  # noqa: F811
    page = browser.new_page()
    with serving() as site:
        page.goto(site)
        expect(page.locator(".status")).to_contain_text("Loading")
        before = figure(page)
        settle(page)
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    page.reload()
    settle(page)
    assert figure(page) == before
    type_in(page.get_by_label("Alarm", exact=True), "3")
    assert figure(page) != before
    page.close()


def test_a_first_visit_in_firefox(firefox, site):  # noqa: F811
    firefox.timeout.implicit = 120
    firefox.navigate(site)
    firefox.find_element("css selector", "main[data-state=done]")
    firefox.find_element("xpath", "//nav/button[.='Game']").click()
    formula = firefox.find_element("id", "systems/0/sneak")
    formula.send_keys("+1")
    found = "//article[not(contains(@class, 'stale'))]/p[@class='figure' and .='83.33%']"
    assert firefox.find_element("xpath", found).is_displayed()  # 5 or more on 2d6
