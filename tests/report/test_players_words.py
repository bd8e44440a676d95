"""A declared game's pages use its players' words, and no page has a known fault of wording."""

import html
import re
from functools import cache
from unittest import mock

import pytest

import stealth_odds as so
from stealth_odds.checks.system_account import rule_in_words
from stealth_odds.report.choices import as_the_author_chose
from stealth_odds.report.formats import pages
from stealth_odds.studies.examples import example_text, example_titles
from stealth_odds.studies.study import parse_study
from stealth_odds.words import plural
from tests.checks.declared import declared
from tests.report.test_plain_words import ROOT, STUDIES, identifiers_in, named, report_on

GALLERY = ROOT / "stealth_odds/studies/gallery"
# Each kind of fault: its pattern, and a sentence that has it.
FAULTS = {
    "the before a name": (
        r"\b[Tt]he (“|the\b|The\b|bribe\b|Odile|[\u3040-\u9fff])(?!\w+” dice)",
        "Go by the bribe the porter.",
    ),
    "a wrong plural": (r"(sh|ch|x|ss|[^aeiosu\W]y)s\b", "It has 2 pushs."),
    "a verb after with": (r"\b[Ww]ith (can|may|must|is|with)\b", "With can spend on a reroll."),
    "a name twice": (r"\b(\w[\w ]+): \1\b(?! \w)", "dramatic failure: dramatic failure"),
    "a Python repr": (
        r"\w\(\w+=|\{'|\['|\('|\(-?\d+,\)|<[a-z]+ |\b(True|False|nan)\b|np\.",
        "It has Reroll(cost=2).",
    ),
    "a formula": (r"[<>]= ?\w|die\(\d|\)d\d|\bd\(", "It fails when ones >= 2."),
    "points for a change of odds": (
        r"\d\.\d+ points(?! spent)|\(points\)|\d points? (too|off)\b|point of rating|A point is",
        "It is worth 3.7 points.",
    ),
    "an impossible value": (r"below 0 does nothing|from -\d\d ", "Going below 0 does nothing."),
}


def study_of(name):
    return so.load_study(STUDIES[name]) if name in STUDIES else parse_study(example_text(name))


@cache
def page_of(name):
    """A report's page without its charts, which take most of the time."""
    with mock.patch.object(pages, "_drawn", return_value=None):
        report = as_the_author_chose(report_on(name), study_of(name))
        return pages.html(report)["index.html"].decode()


def lines_of(page):
    """The text that a reader sees without unfolding "As declared"."""
    page = re.sub(
        r'<(style|script).*?</\1>|<details class="as-d.*?</details>', "", page, flags=re.S
    )
    page = re.sub(r"</?(strong|em|code)>", "", page)
    return [html.unescape(each).strip() for each in re.split(r"<[^>]*>", page) if each.strip()]


@pytest.mark.parametrize(("pattern", "sentence"), FAULTS.values(), ids=FAULTS)
def test_each_pattern_finds_its_fault(pattern, sentence):
    assert re.search(pattern, sentence)


@pytest.mark.parametrize("name", [*STUDIES, *example_titles()])
def test_no_page_has_a_fault_of_wording(name):
    lines = dict.fromkeys(lines_of(page_of(name)))
    found = [(kind, x) for kind in FAULTS for x in lines if re.search(FAULTS[kind][0], x)]
    assert found == []
    assert identifiers_in(name) == []
    for each in report_on(name).subsections:
        assert sum("does nothing" in bullet for bullet in each.bullets) < 5


@pytest.mark.parametrize("name", [path.stem for path in sorted(GALLERY.glob("*.toml"))])
def test_a_gallery_study_explains_itself(name):
    study = study_of(name)
    assert all(study.tables[heist].spec.prose for heist in study.heists)
    for system in study.systems.values():
        prose = " ".join(rule_in_words(system).prose.lower().split())
        words = [*system.check.declared_outcomes().values(), *system.check.marks]
        had = " or ".join([*system.check.degree_words.values(), *system.check.marks])
        assert [x for x in words if x in had and x.lower() not in prose] == []
        assert system.sneak_parameter.wording.trait


def test_outcomes_and_marks_have_columns_and_bands_of_their_own():
    shells = named(report_on("tidewrack"), "shells")
    table = so.table(shells.result)
    assert table.header == [
        *("shells", "hidden", "cornered", "glimpsed"),
        *("success", "clean away", "marked cracked shell"),
    ]
    # d8 against d8+2: of 64 throws 15 win and 1 of those by 5; 21 lose by 2 or less.
    assert [cell.text for cell in table.rows[0]] == [
        *("0", "23.44%", "43.75%", "32.81%", "21.88%", "1.56%", "0%")
    ]
    assert table.rows[2][-1].text == "43.75%"  # 1 - (3/4)**2
    outcomes = named(report_on("tidewrack"), "tidewrack-outcomes")
    chart = so.images.svg(outcomes.result, outcomes.chart)
    assert all(word in chart for word in ("glimpsed", "cornered", "clean away", "d20"))
    assert "failure" not in chart


def test_a_degree_that_a_game_lacks_is_never_shown():
    system = study_of("mothlight").systems["mothlight"]
    check = system.check(skill=12)
    for shown in check.odds(), so.table(so.sweep(check, lamps=[0, 1])):
        assert not re.search("dramatic|exceptional", str(shown))
        assert "swatted" in str(shown)
    assert "dramatic" not in str(so.Heist([so.Stage("a", check)]).odds())
    beside = so.table(so.compare([system, "fate"]))
    assert [row[beside.header.index("exceptional")].text[0] for row in beside.rows] == [
        "\N{EN DASH}",
        "†",
    ]


def test_a_die_is_called_by_its_name():
    report, system = report_on("tidewrack"), study_of("tidewrack").systems["tidewrack"]
    text = "\n".join(lines_of(page_of("tidewrack")))
    assert "the step from d8 to d10" in report.summary.bullets[-2]
    assert "a sneak rated d8" in text
    assert not re.search(r"rated \d+\b(?! facing)", named(report, "levers").finding)
    assert "to d10" in str(so.table(named(report, "levers").result))
    assert "d8" in str(so.table(so.compare([system, "fate"])))
    party = so.Scene(system.check(skill=4, observers=4), party=[8, 6])
    assert "2 sneaks rated d8 and d6" in party.describe()


def test_labels_name_the_ratings_and_the_people():
    check = study_of("mothlight").systems["mothlight"].check(skill=12, modifier=2, lamps=3)
    assert check.describe() == (
        "Sneaking in Mothlight, with a moth (Dusk 12), shade +2 and lit lamps 3"
    )


@pytest.mark.parametrize(
    ("labels", "error"),
    [
        ('labels.skil = "Dusk"', "Did you mean 'skill'"),
        ('labels.observers = "Eye"', "Unknown name 'observers'"),
        ('labels.skill = ""', "1 to 80 characters"),
        ('labels.x = "a"\nparameters.x = { default = 0, label = "b" }', "Keep one of them"),
    ],
)
def test_a_label_that_would_be_ignored_is_refused(labels, error):
    with pytest.raises(so.InputError, match=error):
        declared('sneak = "d6+skill"', "target = 4", labels)


def test_words_are_not_drift(tmp_path):
    path, text = tmp_path / "study.toml", STUDIES["mothlight"].read_text(encoding="utf-8")
    path.write_text(re.sub(r"(?m)^(prose|labels) .*", "", text), encoding="utf-8")
    so.verify(path, update=True)
    for reworded in text, text.replace("lamps = 1 }", 'lamps = { default = 1, help = "Lit." } }'):
        path.write_text(reworded, encoding="utf-8")
        so.verify(path)
    path.write_text(text.replace("skill - lamps", "skill - lamps - 1"), encoding="utf-8")
    with pytest.raises(AssertionError, match="under changed"):
        so.verify(path)


def test_prose_takes_the_place_of_our_sentences_and_formulas_are_folded():
    page = page_of("mothlight")
    assert "<strong>Dusk</strong>" in page
    folded = re.search(r"<summary>As declared.*?</details>", page, flags=re.S)[0]
    assert "skill - lamps" in folded
    assert "the first die matches the second die" in folded
    assert not any("matches the second die" in line for line in lines_of(page))
    assert "Each guard's roll is one die whose size is the guard's rating, plus 2." in lines_of(
        page_of("tidewrack")
    )


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("natural = 3 or 5", "the natural roll is 3 or 5"),
        ("margin <= -3", "the total misses the target by 3 or more"),
        ("natural = 3-5", "the natural roll is 3 to 5"),
        ("ones > dice/2", "the number of “ones” is more than half the number of dice"),
        ("not ones and light = dark", "the dice show no “ones” and “light” is dark"),
        ("ones and (roll < 6 or roll > 9)", "“ones” and (the roll is less than 6, or the roll"),
        ("roll - (ones - 1) >= 7", "the roll minus (the number of “ones” minus 1) is at least 7"),
    ],
)
def test_a_test_reads_as_a_clause(test, words):
    system = declared(
        'sneak = "2d6+skill+light"\ntarget = 7\ncounts.ones = 1\nalways_fails = "ones = 2"',
        'parameters.light = { default = "dim", choices = { dark = 1, dim = 0 } }',
        f'marks.odd = "{test}"',
    )
    assert words in rule_in_words(system).sentences[-1]


def test_a_run_of_like_findings_is_one():
    check = study_of("call-of-cthulhu-7").systems["cthulhu7"].check(skill=50, observers=50)
    (finding,) = so.anomalies(check, observers=range(20, 40))["finding"]
    # Below the sneak's skill, a guard gains only where a half or a fifth rounds up.
    assert finding.endswith("23, from 26 to 27 and 5 more times, the last from 38 to 39.")


def test_nobody_has_fewer_than_no_dice():
    check = study_of("tidewrack").systems["tidewrack"].check(skill=8, observers=8)
    assert so.levers(check).query("parameter == 'shells'")["change"].tolist() == ["+1"]
    assert (so.anomalies(check).query("parameter == 'shells'")["start"] >= 0).all()


def test_the_rule_and_the_studys_own_heist_come_before_the_stock_job():
    report = report_on("tidewrack")
    titles = [section.title for section in report.sections]
    assert titles[1:3] == ["How Tidewrack is played", "The Customs House"]
    assert titles.index("One job in each system") > 2
    assert report.findings[0][0].startswith("The Customs House")


def test_the_built_in_report_has_no_target_to_miss():
    assert not any("target is missed" in x or "Missed" in x for x in lines_of(page_of("built-in")))


def test_plurals():
    words = [plural(2, each) for each in ("push", "Benny", "key", "boss", "leg")]
    assert words == ["2 pushes", "2 Bennies", "2 keys", "2 bosses", "2 legs"]
