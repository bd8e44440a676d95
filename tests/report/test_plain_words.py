"""A report speaks the table's words, and puts first what its author cares about most."""

import re
from functools import cache
from pathlib import Path

import pytest

import stealth_odds as so
from stealth_odds.display.tables.cells import as_list
from stealth_odds.display.tables.labels import missed_rows
from stealth_odds.report.outline import outline
from stealth_odds.studies.examples import example_text
from stealth_odds.studies.study import parse_study

ROOT = Path(__file__).parents[2]
STUDIES = {
    "built-in": ROOT / "stealth_odds/report/comparison.toml",
    "heist": ROOT / "reports/design-questions.toml",
    **{path.stem: path for path in sorted(Path(__file__).with_name("samples").glob("*.toml"))},
}
# An underscore, a dotted name, a tuple, a list, a keyword, a Python constant, or one of the
# identifiers that are not the table's words even with spaces for their underscores.
CODE = re.compile(
    r"\w_\w|[a-z]{2}\.[a-z]{2}|\(-?\d+,|\[|\w=|\b(True|False|None,|true|false|nan|skill|observers"
    r"|observer modifier|tn modifier|noticed at \d|both fail|distance ft|must pass|let it ride)\b"
)
QUOTED = re.compile("\u201c.*?\u201d")  # the author's own titles and labels
TABLE = '[[tables]]\nname = "t"\n'


@cache
def report_on(name):
    if name in STUDIES:
        return outline(so.load_study(STUDIES[name]))
    return outline(parse_study(example_text(name)))


def named(report, name):
    return next(each for each in report.subsections if each.name == name)


@pytest.mark.parametrize(
    "old",
    [
        "Switching noticed_at to 4 raises the odds.",
        "A ruling in shadowrun.sneak",
        "from 5 to (5, 4)",
        "With skill 7",
        "Changing tn modifier from 2 to 3",
    ],
)
def test_the_pattern_finds_code(old):
    assert CODE.search(old)


def identifiers_in(name):
    """Findings and headings that have one. test_players_words.py sweeps every study for them."""
    texts = []
    for each in report_on(name).subsections:
        texts += [each.finding, *map(each.result.heading, each.result.columns)]
        if each.name.endswith(("anomalies", "summary", "targets")):
            texts += each.bullets
        if each.name.endswith(("levers", "cross-check")):
            texts += [row[0].text for row in as_list(each.result, 1)[1]]
    return [text for text in texts if CODE.search(QUOTED.sub("", text))]


def test_every_built_in_parameter_and_check_reads_plainly():
    for kind in so.all_checks().values():
        assert not CODE.search(kind.full_title())
        for each in [*kind.declared.values(), *so.Scene.declared.values()]:
            texts = [each.label, *(each.describe(option) for option in each.options)]
            assert not any(map(CODE.search, texts)), texts


def test_a_ruling_says_who_against_whom_and_from_what_to_what():
    assert named(report_on("built-in"), "shadowrun-rulings").finding == (
        "In Shadowrun 3, with guards who need 4 successes to notice, not 1, a trained sneak "
        "facing a trained guard stays hidden 99% of the time, not 39%."
    )


def test_the_summary_answers_the_first_questions():
    report = report_on("built-in")
    assert report.sections[0].subsections == [report.summary]
    assert "Obscured is the kindest game in such an even match." in report.summary.finding
    rows = report.summary.result.frame.set_index("system")
    assert len(rows) == 5
    # Two equal d20 rolls, with ties rerolled.
    assert rows.loc["d20_modern", "hidden"] == pytest.approx(0.5)
    # With 4dF on both sides, +1 wins the ties: 1,107 of 6,561.
    assert rows.loc["fate", "plus_one_points"] == pytest.approx(100 * 1107 / 6561)
    assert "Fate 3, +1 to the sneak's rating is worth 16.9 percentage" in report.summary.bullets[1]
    assert "a second guard costs" in report.summary.bullets[2]


def test_an_own_game_comes_first_and_is_in_every_headline():
    report = report_on("own-game")
    assert report.summary.result.frame["system"].iloc[0] == "market"
    assert named(report, "beside-others").result.frame["system"].iloc[0] == "market"
    titles = [each.title for each in report.sections if each.title != "Design targets"]
    assert titles[:3] == ["Summary", "How Night Market is played", "Night Market"]
    assert all("Night Market" in each.finding for _, each in report.findings)


def test_an_own_game_that_is_left_out_is_told_why():
    report = report_on("own-tiers")
    assert report.summary.finding.startswith("In Lanterns, a seasoned sneak")
    (section,) = [each for each in report.sections if each.title == "What +1 is worth"]
    assert "its tiers (green, seasoned and legend) share no name" in section.omissions[0]


def test_missed_targets_lead_with_the_worst_and_show_the_miss():
    report = report_on("targets")
    topic, targets = report.findings[0]
    assert topic == "Missed targets"
    assert targets.result.frame["table"].tolist()[::3] == ["Docks", "Edge"]
    # 2d6 against 2d6, with ties for the sneak, is 721 of 1,296, less a natural 2 that ties.
    assert "to be 55.6% to 90%, but it is 55.56%" in targets.bullets[-1]
    assert "(0.04 percentage points too low)" in targets.bullets[-1]


def test_reordered_rows_keep_their_own_misses():
    study = STUDIES["own-game"].read_text(encoding="utf-8").partition("[[tables]]")[0]
    table = 'compare.systems = ["fate", "market"]\ncompare.skill = "expert"\n'
    found = named(outline(parse_study(f"{study}{TABLE}{table}expect.hidden = [0, 0.7]")), "t")
    assert found.result.frame["system"][missed_rows(found.result, "hidden")].tolist() == ["fate"]


@pytest.mark.parametrize(
    "vary",
    [
        'vary.skill = "0..4"',
        'vary.ties = ["sneak", "observer"]',
        'vary = { skill = "0..5", observers = "0..5" }',
        'vary = { skill = "0..3", observers = [1, 2], modifier = [0, 1] }',
    ],
    ids=["curves", "bars", "heatmap", "small multiples"],
)
def test_each_chart_marks_its_target(vary):
    fixed = ", ".join(f"{side} = 2" for side in ("skill", "observers") if side not in vary)
    study = f'{TABLE}check = "fate.hide"\nset = {{ {fixed} }}\n{vary}\nexpect.hidden = [0.5, 0.8]'
    found = named(outline(parse_study(study)), "t")
    assert "50% to 80%" in so.images.svg(found.result, found.chart)


def test_a_comparison_gives_the_passive_score_to_beat():
    summary = so.compare(["dnd5e", "fate"], observers="novice").attrs["summary"]
    assert (
        summary == "In D&D 5e, against a novice guard, the sneak must match passive Perception 12."
    )


def test_a_parameter_may_have_words_of_its_own():
    class CreepPast(so.Check):
        boards: int = so.rule("", 0, label="loose floorboards", phrase="{} loose board(s)")
        lamp_lit: bool = so.rule("", False)
        dog: bool = so.rule("", True, label="a guard dog")

    check = CreepPast(boards=1, lamp_lit=True, dog=False)
    assert check.describe() == "Creep past, with 1 loose board, lamp lit on and no guard dog"
    with pytest.raises(so.InputError, match="must be text"):
        so.rule("", 0, label=3)


def test_a_studys_own_parameter_may_have_a_label():
    study = parse_study(
        '[[systems]]\nname = "m"\nsneak = "d6+skill+cvr"\ntarget = 4\ntiers = [0, 1, 2, 3, 4]\n'
        'parameters.cvr = { default = 0, label = "depth of cover" }\n'
        f'{TABLE}check = "m.sneak"\nset.skill = 0\nvary.cvr = [0, 1]'
    )
    assert study["t"].columns[0] == "cvr"
    assert so.table(study["t"]).header[0] == "depth of cover"
