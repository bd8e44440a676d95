"""The explorer in JupyterLab. Only here can a browser be seen to send back what nobody typed."""

import re
from math import prod

import pytest
from playwright.sync_api import expect

from tests.browser import browser  # noqa: F401
from tests.display.lab import running_cell

SOURCE = """import stealth_odds as so
hide = so.d20_modern.Hide(skill=4, observers=4, ties="sneak")
display(so.explore(hide), so.explore(so.Scene(hide, party=[4])), so.explore())
display(so.explore(so.wod.Sneak(skill=7, observers=[5, 4])))
crew = {"rogue": 7, "cleric": 2, "fighter": {"skill": -1, "disadvantage": True}}
scene = so.Scene(so.dnd5e.Stealth(skill=7, observers=2), party=crew)
lock = so.pf2e.Sneak(skill=0, observers=1)
display(so.explore(scene), so.explore(so.Heist([so.Stage("yard", scene), so.Stage("lock", lock)])))
display(so.explore(hide))

import os, time
NEEDED = 5
class Wade(so.Opposed):
    skill: int
    def contest(self):
        while self.skill == 3 and not os.path.exists("go on"):
            time.sleep(0.05)
        return so.Contest(sneak=so.d(8) + self.skill, observers=NEEDED, ties="sneak")
display(so.explore(Wade(skill=0)))
"""
WAIT = 60_000
SESSION = "jupyterapp.shell.currentWidget.sessionContext"


def hidden(*skills, guard=4):
    """The headline for sneaks who must each at least tie the guard's one roll of a d20."""
    faces = range(1, 21)
    chance = sum(
        prod(sum(face + skill >= theirs + guard for face in faces) / 20 for skill in skills)
        for theirs in faces
    )
    return "100% hidden" if chance == 20 else f"{100 * chance / 20:.2f}% hidden"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def explorers(browser, folder):  # noqa: F811
    with running_cell(browser, folder, SOURCE) as page:
        found = page.locator(".so-explorer")
        expect(found).to_have_count(8, timeout=2 * WAIT)
        yield found.all()


def box(explorer, name):
    """A text box, by the name of its parameter, which begins the tooltip of its help."""
    note = explorer.page.get_by_title(re.compile(rf"^(\w+\.)*{name}: "))
    return explorer.locator(".so-control", has=note).get_by_role("textbox")


def type_in(explorer, name, text):
    field = box(explorer, name)
    field.click()
    field.press("ControlOrMeta+a")
    field.press_sequentially(text)
    field.press("Enter")


def shows(explorer, text, where=".so-headline"):
    expect(explorer.locator(where)).to_contain_text(text, timeout=WAIT)


def settle(explorer):
    """Makes a change and undoes it. By then, whatever the browser sent by itself has arrived."""
    type_in(explorer, "modifier", "x")
    shows(explorer, "must be a whole number", ".so-problem")
    type_in(explorer, "modifier", "0")
    shows(explorer, "hidden")


def test_a_pool_of_twenty_does_not_become_ten(explorers):
    check = explorers[3]
    type_in(check, "skill", "20")
    settle(check)
    expect(box(check, "skill")).to_have_value("20")
    shows(check, "94.19% hidden")
    type_in(check, "skill", "10")
    shows(check, "62.56% hidden")


@pytest.mark.parametrize("skill", [20, -12, 5, 18])
def test_a_number_beyond_the_slider_stays_as_typed(explorers, skill):
    check = explorers[0]
    type_in(check, "skill", str(skill))
    settle(check)
    expect(box(check, "skill")).to_have_value(str(skill))
    shows(check, hidden(skill))


def hold_at(explorer, share):
    """Moves the pointer, whose button is down, this share of the way along the first slider."""
    size = explorer.locator(".noUi-base").first.bounding_box()
    explorer.page.mouse.move(size["x"] + share * size["width"], size["y"], steps=8)


def test_the_odds_follow_a_slider_while_it_is_held(explorers):
    check = explorers[6]
    check.get_by_role("slider").first.hover()
    check.page.mouse.down()
    # Its ratings run from -5 to 30. The pointer also goes past each end, and stays there.
    for share, skill in [(15 / 35, 10), (1.1, 30), (6 / 35, 1), (-0.1, -5), (7 / 35, 2)]:
        hold_at(check, share)
        shows(check, hidden(skill))
        expect(box(check, "skill")).to_have_value(str(skill))
    check.page.mouse.up()
    settle(check)
    shows(check, hidden(2))
    check.get_by_text("As a study table").click()
    expect(check.locator(".so-study")).to_be_visible()
    shows(check, "set = { skill = 2, observers = [4]", ".so-study")


def test_a_number_beyond_play_becomes_the_end_of_the_slider(explorers):
    check = explorers[0]
    type_in(check, "skill", "100")
    shows(check, "skill=100", ".so-code")
    check.get_by_role("slider").first.press("ArrowLeft")
    shows(check, "skill=30", ".so-code")
    type_in(check, "skill", "0")
    settle(check)
    check.get_by_role("slider").first.press("ArrowRight")
    shows(check, hidden(1))
    check.get_by_role("slider").first.hover()
    check.page.mouse.down()
    hold_at(check, 1.1)
    check.page.mouse.up()
    settle(check)
    expect(box(check, "skill")).to_have_value("100")


@pytest.mark.parametrize("place", [2, 3, 4, 5], ids=["games", "check", "crew", "heist"])
def test_the_odds_stay_beside_every_control_at_1024_px(explorers, place):
    explorer = explorers[place]
    size = explorer.page.viewport_size
    explorer.page.set_viewport_size({"width": 1024, "height": 768})
    try:
        panel = explorer.locator(".so-controls")
        odds = explorer.locator(".so-headline, img:visible").first
        explorer.page.wait_for_function("e => e.clientWidth < 700", arg=explorer.element_handle())
        panel.evaluate("panel => { panel.scrollIntoView(); panel.scrollTop = panel.scrollHeight }")
        expect(panel).to_be_in_viewport(ratio=0.99)
        expect(odds).to_be_in_viewport(ratio=0.99)
        assert odds.bounding_box()["x"] > panel.bounding_box()["x"] + 200
        cut_off = explorer.locator("label:visible, .so-answer *:visible").evaluate_all(
            "all => all.filter(e => e.clientWidth && e.scrollWidth > e.clientWidth + 1)"
            ".map(e => e.textContent)"
        )
        assert cut_off == []
    finally:
        explorer.page.set_viewport_size(size)


def test_a_party_stays_as_typed(explorers):
    scene = explorers[1]
    expect(box(scene, "party")).to_have_value("[4]")
    type_in(scene, "party", "12, 8, 5, 2")
    settle(scene)
    expect(box(scene, "party")).to_have_value("12, 8, 5, 2")
    shows(scene, hidden(12, 8, 5, 2))
    type_in(scene, "party", "4")
    shows(scene, "For one member rated 4, write party=[4]. For 4 members", ".so-problem")
    expect(box(scene, "party")).to_have_value("4")


def test_observers_stay_as_typed(explorers):
    check = explorers[0]
    type_in(check, "observers", "30, 8, 5")
    settle(check)
    expect(box(check, "observers")).to_have_value("30, 8, 5")
    shows(check, "observers=[30, 8, 5]", ".so-code")
    type_in(check, "observers", "4")


def test_the_systems_show_the_group_rule_that_they_use(explorers):
    systems = explorers[2]
    type_in(systems, "sneaks", "4")
    shows(systems, "party=4", ".so-code")
    systems.get_by_role("checkbox", name="Blades in the Dark").check()
    shows(systems, "99.61%", "table")
    systems.locator("select", has_text="each game's own").select_option(index=1)  # all
    shows(systems, "31.64%", "table")


def unfold(explorer, name):
    explorer.locator(".jupyter-widget-Collapse-header", has_text=name).click()
    return explorer.locator(".jupyter-widget-Collapse-open")


def test_each_member_of_a_crew_has_controls(explorers):
    crew = explorers[4]
    shows(crew, "7.04% hidden")
    fighter = unfold(crew, "fighter")
    fighter.get_by_role("checkbox", name="disadvantage").uncheck()
    shows(crew, "17.60% hidden")  # 0.8 * 0.55 * 0.4
    type_in(fighter, "skill", "1")
    shows(crew, "22.00% hidden")
    type_in(fighter, "modifier", "2")
    shows(crew, "26.40% hidden")


def test_a_heist_has_its_points_first_and_its_stages_folded_away(explorers):
    heist = explorers[5]
    shows(heist, "3.52% hidden")
    expect(heist.get_by_role("textbox")).to_have_count(2)
    type_in(heist, "alarm", "2")
    shows(heist, "53.52% hidden")  # 1 - 0.9296 * 0.5
    type_in(heist, "points", "1")
    shows(heist, "76.76% hidden")  # 1 - 0.9296 * 0.25
    type_in(unfold(heist, "lock"), "skill", "5")
    shows(heist, "94.19% hidden")  # 1 - 0.9296 * 0.0625
    shows(heist, "skill=5, observers=[1])),\n], alarm=2, points=1).odds()", ".so-code")


def test_every_number_that_takes_typing_is_a_text_box(explorers):
    expect(explorers[0].page.locator(".so-explorer [contenteditable]:visible")).to_have_count(0)


def run(page, code):
    """Pastes code into a new cell under the current one, and runs it."""
    page.evaluate("jupyterapp.commands.execute('notebook:insert-cell-below')")
    cell = page.locator(".jp-CodeCell").last
    cell.get_by_role("textbox").fill(code)
    page.keyboard.press("Control+Enter")
    return cell


def test_it_says_when_it_is_working_or_was_interrupted(explorers, folder):
    wade = explorers[7]
    busy = wade.get_by_text("Working")
    expect(busy).to_be_hidden()
    type_in(wade, "skill", "3")
    expect(busy).to_be_visible(timeout=WAIT)
    expect(wade.locator(".so-answer")).to_have_css("opacity", "0.3")
    wade.page.evaluate(f"{SESSION}.session.kernel.interrupt()")
    shows(wade, "interrupted", ".so-problem")
    expect(wade.locator(".so-headline")).to_have_count(0)
    (folder / "go on").touch()
    wade.get_by_role("button", name="Work it out again").click()
    shows(wade, "87.50% hidden")
    expect(busy).to_be_hidden()


def test_it_says_when_its_game_has_been_edited_and_its_python_runs(explorers):
    wade, page = explorers[7], explorers[7].page
    type_in(wade, "skill", "1")
    shows(wade, "62.50% hidden")
    run(page, "NEEDED = 7")
    shows(wade, "Out of date", ".so-problem")
    wade.get_by_role("button", name="Work it out again").click()
    shows(wade, "37.50% hidden")
    expect(wade.locator(".so-problem")).to_have_count(0)
    pasted = run(page, wade.locator(".so-code").inner_text())
    expect(pasted.locator(".jp-OutputArea")).to_contain_text("37.50%", timeout=WAIT)


def test_it_says_when_python_has_stopped(explorers):
    """This follows all that use an explorer, since it ends them."""
    notice = explorers[7].get_by_text("Python has stopped")
    expect(notice).to_be_hidden()
    notice.page.evaluate(f"{SESSION}.restartKernel()")
    expect(notice).to_be_visible(timeout=WAIT)


def test_a_notebooks_link_to_a_guide_opens(explorers):
    page, path = explorers[0].page, "notebooks/5-my-own-system.ipynb"
    page.evaluate("path => void jupyterapp.commands.execute('docmanager:open', {path})", path)
    page.get_by_role("link", name="the guide").click()
    expect(page.locator(".jp-MarkdownViewer")).to_contain_text("Back Alleys", timeout=WAIT)
