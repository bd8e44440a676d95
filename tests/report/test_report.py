import base64
import csv
import io
import re
from pathlib import Path

import openpyxl
import pytest

import stealth_odds as so
from stealth_odds.report.outline import outline
from stealth_odds.studies.study import parse_study
from tests.browser import browser  # noqa: F401

REPORTS = Path(__file__).parents[2] / "reports"
LABELS = ["=1+1", "<script>alert(1)</script>", "a|b", "$5 or $10"]
HOSTILE = """
title = "<img src=x onerror=alert(1)> & {{ 7 * 7 }}"

[[systems]]
name = "../mine"
title = "<b>$5 or $10</b>"
sneak = "2d6+skill"
observer = "7+observer"
ties = "sneak"
tiers = [-1, 0, 1, 2, 3]

[[tables]]
name = "party"
title = "</h3><script>alert(2)</script>"
check = "d20_modern.hide"
set = { observers = 0, ties = "sneak" }
cases = "cases.csv"
expect = { hidden = [0.5, 0.9] }
"""


@pytest.fixture(scope="module")
def built_in(report_of):
    return report_of("built-in")


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    rows = [f"{label},{skill}" for label, skill in zip(LABELS, [-2, 0, 5, 19], strict=True)]
    (folder / "cases.csv").write_text("\n".join(["label,skill", *rows]))
    (folder / "study.toml").write_text(HOSTILE)
    study = so.load_study(folder / "study.toml")
    formats = ("html", "markdown", "xlsx")
    return study, {each: so.write_report(study, folder / "out", each) for each in formats}


def findings(text):
    return [subsection.finding for subsection in outline(parse_study(text)).subsections]


def visit(browser, path, width):  # noqa: F811
    page, trouble = browser.new_page(viewport={"width": width, "height": 900}), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog))
    page.on("request", lambda sent: sent.url == path.as_uri() or trouble.append(sent.url[:40]))
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert [each for each in trouble if not str(each).startswith("data:")] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].every(i => i.naturalWidth > 0 && i.alt.length > 20)")
    return page


@pytest.mark.parametrize("width", [1280, 390])
def test_the_built_in_report_in_a_browser(browser, built_in, width):  # noqa: F811
    page = visit(browser, built_in, width)
    links = page.eval_on_selector_all("a[href^='#']", "links => links.map(a => a.hash)")
    assert all(page.locator(link).count() == 1 for link in links)
    opening = page.locator("#findings li", has_text="that falls to 42%")
    assert "Hunters" in page.locator(opening.locator("a").get_attribute("href")).inner_text()
    assert "sampled chances agree" in page.inner_text("main")


@pytest.mark.parametrize("width", [1280, 390])
def test_hostile_labels_are_text_in_a_browser(browser, hostile, width):  # noqa: F811
    study, written = hostile
    page = visit(browser, written["html"], width)
    assert page.title() == page.inner_text("h1") == study.title
    assert page.locator("script, main b").count() == 0
    shown = page.locator("th, td, h2, h3").all_inner_texts()
    assert {*LABELS, "<b>$5 or $10</b>", study.tables["party"].title} <= set(shown)


def test_the_page_is_one_small_file_that_holds_each_tables_csv(built_in):
    page = built_in.read_text(encoding="utf-8")
    downloads = dict(re.findall(r'download="(.+?)" href="data:text/csv;base64,(.+?)"', page))
    assert built_in.stat().st_size < 3_000_000
    assert {name: base64.b64decode(data) for name, data in downloads.items()} == {
        file.name: file.read_bytes() for file in built_in.parent.glob("*.csv")
    }
    rows = csv.DictReader(
        io.StringIO((built_in.parent / "obscured-party.csv").read_text("utf-8-sig"))
    )
    assert [round(float(row["hidden"]), 4) for row in rows][:3] == [0.64, 0.4166, 0.6926]


def test_the_same_study_gives_the_same_bytes(hostile, tmp_path):
    study, written = hostile
    for kind, first in written.items():
        assert so.write_report(study, tmp_path, kind).read_bytes() == first.read_bytes()


def test_files_stay_in_the_folder_and_the_studys_tables_keep_their_names(hostile):
    out = hostile[1]["html"].parent
    assert {file.name for file in out.parent.iterdir()} == {"cases.csv", "study.toml", "out"}
    assert "'=1+1,-2," in (out / "party.csv").read_text()
    assert (out / "party-2.csv").read_text("utf-8-sig").startswith("system,party,hidden")


def test_markdown_keeps_labels_as_text_and_links_its_files(hostile):
    page = hostile[1]["markdown"]
    text = page.read_text(encoding="utf-8")
    assert set(re.findall(r"</?(\w+)", text)) == {"a", "details", "summary"}
    assert r"| a\|b |" in text
    assert all((page.parent / link).exists() for link in re.findall(r"\]\((\w+/.+?)\)", text))


def test_the_workbook_has_real_percentages_and_no_formulas(hostile):
    book = openpyxl.load_workbook(hostile[1]["xlsx"])
    sheet = next(sheet for sheet in book if sheet["A5"].value == "=1+1")
    _, hidden, *_ = sheet[6]
    assert (sheet["C5"].value, hidden.number_format) == (-2, "0.00%")
    assert hidden.value == pytest.approx(0.525)
    assert not any(cell.data_type == "f" for each in book for row in each for cell in row)


def test_a_missed_target_is_among_the_findings(hostile):
    text = hostile[1]["html"].read_text(encoding="utf-8")
    assert "The design target is missed." in text[: text.index('class="chart"')]
    assert "100% for “$5 or $10”" in text


def test_a_users_own_page_is_never_overwritten(hostile, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(so.InputError, match="not ours"):
        so.write_report(hostile[0], tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("table", "sentence"),
    [
        (
            'check = "fate.hide"\nset = { observers = 0 }\nvary = { skill = "0..3" }',
            "In Fate 3, a sneak rated 0 facing a guard rated 0 stays hidden 42% of the time. "
            "With a sneak rated 1, that rises to 58%.",
        ),
        (
            'check = "wod.sneak"\nvary = { skill = "-1..2" }',
            "In World of Darkness, a sneak rated -1 stays hidden 10% of the time. "
            "With a sneak rated 0, that is still 10%.",
        ),
        (
            'check = "wod.sneak"\nvary = { skill = [1, 2], rote = [false, true] }',
            "In World of Darkness, with no rote action, a sneak rated 2 stays hidden 51% of the "
            "time. With a rote action, that rises to 76%.",
        ),
        (
            'compare.systems = ["fate", "d20_modern"]\nset.fate.ties = "reroll"',
            "In Fate 3, a trained sneak facing a trained guard stays hidden 50% of the time, "
            "as in every game here.",
        ),
        (
            'compare = { systems = ["fate", "dnd5e"], party = [["trained", "trained"]] }',
            "In D&D 5e, 2 trained sneaks facing a trained guard stay hidden 30% of the time. "
            "That is the highest of any game here. The lowest is in Fate 3: 25%.",
        ),
        (
            'analysis = "levers"\ncheck = "blades.prowl"\nset.skill = 1\n'
            'options.chance = "exceptional"',
            "For a sneak rated 1 in Blades in the Dark, the strongest lever is raising the sneak's "
            "rating by 1, which raises the chance of an exceptional success from 0% to 3%.",
        ),
        (
            'check = "wod.sneak"\nset = { skill = 1 }',
            "In World of Darkness, a sneak rated 1 stays hidden 30% of the time.",
        ),
        (
            'check = "wod.sneak"\nset = { skill = 2 }\nscene = { legs = 2 }\nsurvival = true',
            "In World of Darkness, with a route of 2 legs, a sneak rated 2 stays hidden 26% of the "
            "time. The chance of being still hidden after leg 1 is 51%.",
        ),
        (
            'compare = { systems = ["fate", "d20_modern"] }',
            "In d20 Modern, a trained sneak facing a trained guard stays hidden 50% of the time. "
            "That is the highest of any game here. The lowest is in Fate 3: 42%.",
        ),
    ],
)
def test_findings_come_from_the_numbers(table, sentence):
    assert sentence in findings(f'[[tables]]\nname = "t"\n{table}')


def test_a_system_with_its_own_tiers_gets_its_own_section():
    own = 'name = "mine"\nsneak = "d6+skill"\nobserver = "4"\nties = "sneak"\ntiers = { pro = 1 }'
    report = outline(
        parse_study(f'[[systems]]\n{own}\n[[tables]]\nname = "t"\ncompare = {{ systems = "fate" }}')
    )
    assert {"Fate 3", "mine"} <= {section.title for section in report.sections}


@pytest.mark.parametrize("name", ["checks.toml", "design-questions.toml"])
def test_every_kind_of_table_and_check_is_written_up(name, tmp_path):
    study = so.load_study(REPORTS / name)
    book = openpyxl.load_workbook(so.write_report(study, tmp_path, "xlsx"))
    listed = {
        title: finding for *_, title, finding in book["Contents"].iter_rows(5, values_only=True)
    }
    tables = [table for name, table in study.tables.items() if name not in study.heists]
    assert None not in listed
    assert all(listed[table.title].endswith(".") for table in tables)
    assert not any(re.search(r"\bnan\b", finding) for finding in listed.values())


def test_the_kept_report_is_current(tmp_path):
    """`make docs` rewrites it. Sampled figures may differ between versions of numpy."""
    pages = REPORTS / "comparison" / "README.md", so.write_report(None, tmp_path, "markdown")
    kept, fresh = (
        page.read_text(encoding="utf-8").partition("### Cross-check")[0] for page in pages
    )
    assert kept == fresh


@pytest.mark.parametrize(
    ("sneak", "tiers", "favourite", "plus_one"),
    [
        ("d(skill)", [4, 6, 8, 10, 12], 7 / 10, 7 / 10),
        ("d6+3-skill", [5, 4, 3, 2, 1], 4 / 6, 4 / 6),
    ],
)
def test_step_dice_and_games_where_lower_is_better(sneak, tiers, favourite, plus_one):
    own = f'name = "mine"\nsneak = "{sneak}"\nobserver = "4"\nties = "sneak"\ntiers = {tiers}'
    study = parse_study(f'[[systems]]\n{own}\n[[tables]]\nname = "t"\ncompare.systems = "mine"')
    frames = {each.name: each.result.frame for each in outline(study).subsections}
    assert frames["profile"]["favourite"].tolist() == pytest.approx([favourite])
    assert frames["plus-one"].set_index("skill")["hidden"]["trained"] == pytest.approx(plus_one)


def test_a_python_system_with_no_rulings_and_a_top_rating(tmp_path):
    class Pool(so.Opposed, name="mine.sneak"):
        skill: int = so.rule(high=6)
        luck_points: int = 0

        def contest(self):
            sneak = so.pool(self.skill, so.d(6) >= 5) + self.luck_points
            return so.Contest(sneak=sneak, observers=1, ties="sneak")

    so.add_system("mine", Pool, tiers=[1, 2, 3, 4, 6])
    study = parse_study(
        '[[tables]]\nname = "t"\ncompare.systems = "mine"\n'
        '[[tables]]\nname = "u"\ncheck = "mine.sneak"\nset.skill = 1\nvary.luck_points = [0, 1]'
    )
    text = so.write_report(study, tmp_path, "markdown").read_text(encoding="utf-8")
    assert "33% of the time. With luck points 1, that rises to 100%." in text
    assert "| luck points |" in text


def test_an_anomaly_names_its_check_unless_that_is_the_central_one():
    found = findings(
        '[[tables]]\nname = "t"\ncompare.systems = "wod"\n'
        '[[tables]]\nname = "u"\ncheck = "wod.shadow"\n'
        "set = { skill = 7, observers = 5, miles = 3 }"
    )
    assert any(
        "(shadowing), with 3 miles to go. With the penalty for visibility at 1" in each
        for each in found
    )
