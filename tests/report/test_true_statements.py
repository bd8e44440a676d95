"""A report claims no more than it has tried, and sets a declared game beside the usual five."""

import re

import pytest

import stealth_odds as so
from stealth_odds.report.outline import outline
from stealth_odds.studies.study import parse_study

USUAL = {"wod", "fate", "shadowrun", "d20_modern", "obscured"}
GAME = """
[[systems]]
name = "own"
sneak = "2d6+skill"
observer = "7+observer"
ties = "sneak"
tiers = [-1, 0, 1, 2, 3]
[[tables]]
name = "docks"
check = "own.sneak"
set = { skill = 1, observers = 1 }
"""
STEP_DICE = """
[[systems]]
name = "own"
sneak = "d(skill)"
target = 4
tiers = [4, 6, 8, 10, 12]
steps = [4, 6, 8, 10, 12]
[[tables]]
name = "games"
compare = { systems = "own" }
"""


def capped(high):
    class Capped(so.Opposed):
        skill: int = so.rule("The bonus.", playable=(0, 5))
        limit: int = so.rule("The most that the die counts for.", 100, low=1, high=high)

        def contest(self):
            return so.Contest(
                sneak=so.lowest(so.d(6), self.limit) + self.skill, observers=[4], ties="sneak"
            )

    return Capped(skill=0)


def findings_on_the_limit(check):
    return so.anomalies(check).query("kind == 'dead step' and parameter == 'limit'")["finding"]


def test_a_short_range_is_scanned_whole_before_it_is_said_to_do_nothing():
    *_, last = findings_on_the_limit(capped(100))
    assert re.match(r"Raising the limit above [46] does nothing: the odds stay at 50.00%", last)


def test_a_scan_that_stops_short_says_where():
    (finding,) = findings_on_the_limit(capped(1000))
    assert finding.startswith("Changing the limit from 60 to 140 does nothing")
    found = so.anomalies(so.d20_modern.Hide(skill=4, observers=4), skill=range(31))
    assert found["finding"].tolist()[-1].endswith("Values above 30 were not tried.")


def test_a_heist_that_is_not_solved_says_what_was_tried():
    heist = so.Heist([so.Stage("gate", so.d20_modern.Hide(skill=0, observers=20))])
    assert "(tried -12 to 12)" in so.solve(heist, "modifier", 0.9).attrs["summary"]


def test_a_step_from_a_d8_to_a_d10_is_never_called_plus_one(tmp_path):
    text = so.write_report(parse_study(STEP_DICE), tmp_path, "markdown").read_text("utf-8")
    assert "step from d8 to d10 is worth 7.5 percentage points" in text  # from 5 in 8 to 7 in 10
    assert not re.search(r"(?<!modifier of )\+1(?![\d.])", text)


def summarised(report):
    return dict(report.summary.result.frame[["system", "hidden"]].to_numpy())


def test_a_declared_game_stands_first_beside_the_usual_five():
    report = outline(parse_study("tiers.d20_modern.trained = 5\n" + GAME))
    assert next(iter(summarised(report))) == "own"
    assert summarised(report).keys() == {"own", *USUAL}
    (table,) = [each.result.frame for each in report.subsections if each.name == "by-tier"]
    own = table.query("system == 'own'")["hidden"].tolist()
    assert own == pytest.approx([10 / 36, 15 / 36, 21 / 36, 26 / 36, 30 / 36])
    assert set(table.query("system == 'd20_modern'")["observer_rating"]) == {5}
    assert "Fate 3" not in [section.title for section in report.sections]


def test_a_study_that_names_its_rivals_gets_only_those():
    study = parse_study(GAME + '[[tables]]\nname = "games"\ncompare.systems = ["own", "blades"]')
    assert summarised(outline(study)).keys() == {"own", "blades"}


def test_a_game_with_other_tiers_stands_alone_and_the_report_says_why():
    report = outline(parse_study(GAME.replace("[-1, 0, 1, 2, 3]", "{ green = 0, old = 2 }")))
    assert summarised(report).keys() == {"own"}
    omissions = " ".join(each for section in report.sections for each in section.omissions)
    assert "cannot be set beside own, because its tiers (green and old) share no" in omissions


def test_one_tier_in_common_is_enough(tmp_path):
    study = parse_study(GAME.replace("[-1, 0, 1, 2, 3]", "{ green = 0, expert = 2 }"))
    assert "Shadowrun 3" in so.write_report(study, tmp_path, "markdown").read_text("utf-8")
