import base64
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import stealth_odds as so
from stealth_odds.baselines.verification import run_verify
from tests.baselines.drafts import compare, words
from tests.browser import browser  # noqa: F401
from tests.cli.test_commands import installed
from tests.cli.test_tune_command import HEIST

# Of 36 throws of 2d6, 26 reach 6, 21 reach 7, 15 reach 8, 6 reach 10 and 3 reach 11.
DRAFT = """[[systems]]
name = "alleys"
sneak = "2d6+skill"
observer = "7+observer"
ties = "sneak"
exceptional = { margin = 4 }
tiers = [-1, 0, 1, 2, 3]

[[tables]]
name = "docks"
check = "alleys.sneak"
set = { observers = 1 }
vary = { skill = [1, 2] }
expect = { hidden = [0.50, 0.90] }
"""
OBSERVER = DRAFT.replace('ties = "sneak"', 'ties = "observer"')
GAMES = '[[tables]]\nname = "games"\ncompare = { systems = ["alleys", "fate"] }\n'


def test_a_changed_rule_its_moves_and_a_lost_target():
    found = compare(DRAFT + GAMES + HEIST, OBSERVER + GAMES + HEIST)
    assert found.rules.to_numpy().tolist() == [["the system alleys", "ties", "sneak", "observer"]]
    moves = found.moves.set_index("table")
    assert set(moves["column"]) == {"hidden"}
    assert moves.loc["docks", "row"].tolist() == ["skill=1", "skill=2"]
    assert (36 * moves.loc["docks", "old"]).tolist() == pytest.approx([21, 26])
    assert (36 * moves.loc["docks", "new"]).tolist() == pytest.approx([15, 21])
    assert moves.loc["games", "points"] == pytest.approx(-100 / 6)
    assert moves.loc["job", "points"] == pytest.approx(100 * (15**2 - 21**2) / 36**2)
    assert found.targets["verdict"].tolist() == ["lost", "lost"]
    assert "Lost: docks, hidden from 50% to 90%." in words(found)
    assert "It is now missed, at 41.67% for a sneak rated 1." in words(found)
    assert compare(OBSERVER, DRAFT).targets["verdict"].tolist() == ["won"]


def test_a_systems_own_parameter_is_one_rule():
    old = DRAFT.replace('+skill"', '+skill+cover"\nparameters = { cover = 0 }') + GAMES + HEIST
    found = compare(old, old.replace("cover = 0", "cover = 1"))
    assert found.rules.to_numpy().tolist() == [["the system alleys", "cover", "0", "1"]]


def test_the_same_draft_twice():
    found = compare(DRAFT, "# A comment.\n" + DRAFT.replace("[1, 2]", "[2, 1]"))
    assert found.text() == "From old.toml to new.toml: no number moved."
    assert (len(found.rules), len(found.moves)) == (0, 0)


def test_a_change_in_degrees_alone_is_one_row_in_diff_and_in_verify():
    easier = DRAFT.replace("margin = 4", "margin = 3")
    found = compare(DRAFT, easier)
    assert found.moves["column"].tolist() == ["exceptional"] * 2
    so.verify("old.toml", update=True)
    Path("old.toml").write_text(easier)
    for text, row in (found.text(), "a sneak rated 1"), (run_verify("old.toml").text(), "skill=1"):
        assert "docks: 2 rows changed" in text
        assert f"{row} exceptional 8.33% 16.67% +8.33" in words(text)
        assert "success" not in text


def test_a_degree_that_moves_with_hidden_shares_its_row():
    found = compare(DRAFT, OBSERVER.replace("margin = 4", "margin = 3"))
    assert "rated 1 hidden 58.33% 41.67% -16.67 exceptional +8.33" in words(found)
    assert len(found.moves) == 2


def test_what_was_added_and_removed():
    new = DRAFT.replace("[1, 2]", "[2, 3]").replace("0.90", "0.95") + HEIST
    found = compare(DRAFT + GAMES, new)
    assert (found.added, found.removed) == (["job"], ["games"])
    assert "1 row is only in the new draft: skill=3." in found.text()
    assert "1 row is only in the old draft: skill=1." in found.text()
    assert "hidden from 50% to 95%, was hidden from 50% to 90%" in found.text()
    assert found.targets["verdict"].tolist() == ["added", "still met"]


@pytest.mark.parametrize(
    "other", ["vary = { skill = [1, 2], modifier = [1, 0] }", 'set.skill = 1\nanalysis = "levers"']
)
def test_rows_with_other_labels_are_not_matched_by_their_place(other):
    old = DRAFT.replace("set = { observers = 1 }", "set.observers = 1")
    new = old.replace("vary = { skill = [1, 2] }", other)
    for found in compare(old, new), compare(new, old):
        assert found.moves.empty
        assert re.search("so (no rows|none of them) match", found.text())


def test_each_draft_has_its_own_system_and_its_own_cases():
    for folder, dice, skill in ("a", "2d6", 1), ("b", "d12", 3):
        Path(folder).mkdir()
        study = DRAFT.replace("2d6", dice).replace("vary = { skill = [1, 2] }", 'cases = "c.csv"')
        Path(folder, "s.toml").write_text(study)
        Path(folder, "c.csv").write_text(f"label,skill\ngate,{skill}\n")
    found = so.diff(so.load_study("a/s.toml"), "b/s.toml")
    ((row, old, new, also),) = found.moves[["row", "old", "new", "also"]].to_numpy()
    assert (row, old, new) == ("gate", pytest.approx(21 / 36), pytest.approx(8 / 12))
    assert "skill 1 to 3" in also
    assert found.rules["new"].tolist() == ["d12+skill"]


def test_the_installed_command_prints_markdown_and_writes_a_page():
    compare(DRAFT, OBSERVER)
    markdown = installed("diff old.toml new.toml --format markdown -o out")
    assert "| a sneak rated 1 | hidden | 58.33% | 41.67% | -16.67 |" in markdown
    assert "data:image/svg+xml" in Path("out/index.html").read_text()
    assert "Cannot read gone.toml" in installed("diff old.toml gone.toml", 2)


def test_a_page_replaces_only_an_unedited_page():
    compare(DRAFT, OBSERVER, "page.html")
    compare(DRAFT, DRAFT, "page.html")
    page = Path("page.html")
    page.write_text(page.read_text().replace("no number moved", "my own words"))
    with pytest.raises(so.InputError, match="not ours"):
        compare(DRAFT, OBSERVER, page)
    assert "my own words" in page.read_text()


def test_users_text_stays_text_and_the_page_fits_a_phone(browser):  # noqa: F811
    odd = "<i>a|b</i> $5 or $10"
    Path("c.csv").write_text(f"label,skill\n{odd},1\ngate,2\n")
    old, new = (
        f'title = "{odd}"\n'
        + each.replace("vary = { skill = [1, 2] }", f'cases = "c.csv"\ntitle = "{odd}"')
        for each in (DRAFT, OBSERVER)
    )
    found = compare(old, new, "page.html")
    assert r"&lt;i&gt;a\|b&lt;/i&gt; \$5 or \$10" in found.markdown()
    assert "<i>" not in found._repr_html_()
    page = browser.new_page(viewport={"width": 375, "height": 700})
    page.goto(Path("page.html").resolve().as_uri())
    assert (page.inner_text("h3"), page.locator("i").count()) == (odd, 0)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    picture = base64.b64decode(page.get_attribute("img", "src").partition(",")[2])
    assert odd in ElementTree.fromstring(picture).itertext()
