"""A report on a designer's own game is about that game, and agrees with its own tables."""

import re
from functools import cache

import pytest

import stealth_odds as so
from stealth_odds.checks.system_account import rule_in_words
from stealth_odds.display.palette import CHANCE_SCALE
from stealth_odds.report.outline import outline
from stealth_odds.studies.dice_table import side_by_side
from stealth_odds.studies.study import parse_study
from tests.checks.declared import declared
from tests.report.test_plain_words import named

ACES = """
[[systems]]
name = "aces"
title = "Aces"
prose = "Throw your die, and again if it shows its top."
sneak = "d(skill)! + modifier + (charms)d{charm}"
target = "need"
parameters = { need = 3, charms = { default = 1, low = 0, high = 1, label = "charm dice" } }
dice.charm = [0, 0]
tiers = { low = 4, middle = 6, high = 8 }
[[tables]]
name = "by-need"
check = "aces.sneak"
vary = { skill = [4, 6, 8], need = [3, 6] }
"""
UNDER = """
[[systems]]
name = "under"
title = "Under"
sneak = "d100"
under = "skill"
observer = "d100"
winner = "high_target"
ties = "observer"
tiers = [20, 35, 50, 65, 80]
[[tables]]
name = "party"
check = "under.sneak"
set = { observers = 40 }
scene = { party = [70, 45], group = "weakest" }
vary = { legs = [1, 2] }
[[tables]]
name = "asked"
analysis = "weak_links"
check = "under.sneak"
set = { observers = 40 }
scene = { party = [70, 30], group = "weakest" }
"""
UNGUARDED = """
[[systems]]
name = "alone"
title = "Alone"
sneak = "2d6 + skill"
target = 7
tiers = [-1, 0, 1, 2, 3]
[[tables]]
name = "by-skill"
check = "alone.sneak"
vary = { skill = [0, 1] }
"""


@cache
def report_on(text):
    return outline(parse_study(text))


def test_a_reversal_in_a_sweep_is_listed_as_misbehaviour():
    # To reach 6, a d4 must explode and then show 2 or more: 3/16. A d6 has 1/6, and a d8 3/8.
    finding = named(report_on(ACES), "aces-anomalies").finding
    assert "need 6" in finding
    assert "18.75%, 16.67% and then 37.50% from d4 to d8" in finding
    without = report_on(ACES.replace("[3, 6]", "[2, 3]"))
    assert "reversal" not in named(without, "aces-anomalies").result.values("kind")


def test_so_is_one_in_the_grid_of_ratings():
    # The same dice, against a guard who throws none. Only a guard rated 6 shows it.
    game = """
[[systems]]
name = "still"
sneak = "d(skill)!"
observer = "observer"
ties = "sneak"
tiers = [4, 6, 8, 10, 12]
[[tables]]
name = "one"
check = "still.sneak"
set = { skill = 8, observers = 4 }
"""
    found = named(report_on(game), "still-anomalies").result.values("finding")
    assert any("18.75%, 16.67% and then 37.50% from d4 to d8" in each for each in found)


def test_a_match_names_the_dice_and_the_difficulty_that_its_rating_leaves_unsaid():
    report = report_on(ACES)
    for each in report.summary, named(report, "aces-outcomes"):
        assert "with need 3 and 1 charm die" in each.finding
    assert ("Faces of the charm die", "0; 0.") in report.sections[1].rule.settings


def test_a_step_that_only_breaks_a_tie_says_so():
    # At 50 each, only 0.5 * 0.5 hides, and at 51 every success does. Later steps add 1 in 100.
    why = ", because it breaks the tie between equal ratings (otherwise about 1.0)"
    report = report_on(UNDER)
    assert f"is worth 26.0 percentage points{why}" in " ".join(report.summary.bullets)
    assert named(report, "plus-one").finding.count("breaks the tie") == 1
    assert why in named(report, "profile").about
    assert "breaks the tie" not in " ".join(report_on(UNGUARDED).summary.bullets)


def test_the_rule_for_ties_says_what_is_left_to_tie():
    settings = dict(report_on(UNDER).sections[1].rule.settings)
    assert settings["Ties"].endswith("Two successes tie only with the same rating.")
    plain = declared('sneak = "d6+skill"', 'observer = "d6+observer"', 'ties = "reroll"')
    assert dict(rule_in_words(plain).settings)["Ties"] == "A tie is rerolled."


def test_nobody_is_said_to_give_a_crew_away_when_only_one_rolls():
    report = report_on(UNDER)
    assert not any("gives the crew away" in x.title + x.finding for x in report.subsections)
    assert named(report, "asked").finding.endswith("which stays hidden 18% of the time.")


def test_a_game_with_no_guards_faces_none_and_is_not_ranked_as_an_even_match():
    report = report_on(UNGUARDED)
    assert "Alone has no guards: the sneak's total must reach 7." in report.summary.finding
    assert not re.search("kindest|harshest", report.summary.finding)
    assert "World of Darkness (the 2004 game)" in report.summary.finding
    for each in report.subsections:
        assert not re.search(r"In Alone, [^.]*(facing an? \w+ guard|even match)", each.finding)


@pytest.mark.parametrize("text", [UNGUARDED, UNDER], ids=["unguarded", "under"])
def test_the_opening_is_about_the_studys_own_game(text):
    report, title = report_on(text), re.search('title = "(.*)"', text)[1]
    assert [x.title for x in report.sections if x.opens_report] == [
        "Summary",
        f"How {title} is played",
    ]
    lines = [*report.summary.bullets, *(f"{topic} {x.finding}" for topic, x in report.findings)]
    assert [line for line in lines if title not in line] == []


def test_a_table_leaves_out_columns_that_only_puzzle():
    check = so.fate.Hide(skill=2, observers=2)
    assert "direction" not in so.table(so.levers(check)).header
    assert "doubt" not in str(so.table(so.cross_check(check, trials=1_000, rng=1)))


def test_a_rare_value_of_dice_is_not_shaded_as_being_caught():
    found = {"d1000": so.roll("d1000")}
    for data in found["d1000"], side_by_side(found, "exactly"):
        assert so.table(data).rows[0][1].shade == CHANCE_SCALE[2]


def test_a_formula_that_is_too_large_gets_advice_that_suits_it():
    with pytest.raises(so.TooLargeError, match="fewer dice") as refusal:
        so.roll("500d1000")
    assert "simulate" not in str(refusal.value)
