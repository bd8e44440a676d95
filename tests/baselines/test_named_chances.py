"""Marks and named outcomes are guarded like the degrees."""

from pathlib import Path

import pytest

import stealth_odds as so
from stealth_odds.analysis.evaluation.named_chances import (
    MOST_ROWS_IN_DETAIL,
    is_named_chance,
    named_chances,
)
from stealth_odds.baselines.verification import run_verify
from stealth_odds.studies.study import parse_study
from tests.baselines.drafts import DOCKS, GAME, WAREHOUSE, compare, verify_after, words
from tests.reference import CHECK_CASES

# Of 36 throws of 2d6, 6 are at most 4, and 21 are at most 7.
NOISIER = GAME.replace("natural <= 4", "natural <= 7")
TABLE = '[[tables]]\nname = "t"\n'
OWN = TABLE + 'check = "alleys.sneak"\n'


def recorded(text):
    table = parse_study(text).tables["t"]
    frame = table.as_recorded.result.frame
    return table, frame[list(filter(is_named_chance, frame.columns))]


def test_a_noisier_game_with_no_strong_hits():
    new = NOISIER.replace("margin <= 1", "margin <= 3")
    found, result = compare(GAME + DOCKS, new + DOCKS), verify_after(GAME + DOCKS, new + DOCKS)
    assert not result.passed
    for text in words(found), words(result.text()):
        assert "the-docks: 4 rows changed" in text
        assert "0 mark: noisy 16.67% 58.33% +41.67" in text
        # Against 8, a skill of 3 has a margin of 2 or 3 on a 7 or an 8: 11 throws.
        assert "3 outcome: strong hit 30.56% 0% -30.56" in text


@pytest.mark.parametrize(
    ("table", "old", "new"),
    [
        (OWN + "set = { skill = 1, observers = 1 }", 6 / 36, 21 / 36),
        (OWN + 'cases = "c.csv"', 6 / 36, 21 / 36),
        (TABLE + 'compare.systems = ["wod", "alleys"]', 6 / 36, 21 / 36),
        # Nobody fails but on a 2, which is noisy. So a scene is quiet only if both legs are.
        (
            OWN + "set = { skill = 9, observers = 0, legs = 2 }",
            1 - (30 / 36) ** 2,
            1 - (15 / 36) ** 2,
        ),
    ],
    ids=["one check", "encounters", "comparison", "scene"],
)
def test_a_mark_is_guarded_in_every_kind_of_table(table, old, new):
    Path("c.csv").write_text("label,skill,observers\ngate,1,1\n")
    moves = compare(GAME + table, NOISIER + table).moves
    assert moves[["column", "old", "new"]].to_numpy().tolist() == [
        ["mark: noisy", pytest.approx(old), pytest.approx(new)]
    ]
    assert not verify_after(GAME + table, NOISIER + table).passed


def test_where_a_crew_is_caught_is_guarded():
    heist = '[[heists]]\nname = "t"\ncheck = "pf2e.sneak"\nset.skill = 0\n'
    heist += '[[heists.stages]]\nname = "a"\nset.observers = {}\n'
    heist += '[[heists.stages]]\nname = "b"\nset.observers = {}\n'
    # A d20 reaches 11 half of the time, and 16 a quarter. The order does not change `hidden`.
    found = compare(heist.format(1, 6), heist.format(6, 1))
    moved = {each.column: (each.old, each.new) for each in found.drifts["t"].changes}
    assert "hidden" not in moved
    assert moved["outcome: caught at a"] == ("0.5", "0.75")
    assert moved["outcome: caught at b"] == ("0.375", "0.125")
    assert "caught at a +25.00, caught at b -25.00" in found.text()


def test_a_built_in_games_outcome_is_guarded():
    study = TABLE + 'check = "blades.prowl"\nset.skill = 2\n'
    assert verify_after(study, study).passed
    baseline = Path("s.baseline/t.csv")
    baseline.write_text(baseline.read_text().replace("0.444444444444", "0.4"))  # 16 throws of 36
    assert "outcome: partial success 40.00% 44.44%" in words(run_verify("s.toml").text())


def test_a_mark_that_moves_with_hidden_shares_its_line():
    found = compare(GAME + DOCKS, NOISIER.replace('"sneak"', '"observer"') + DOCKS)
    assert found.moves["column"].tolist() == ["hidden"] * 4
    assert all("noisy +41.67" in also for also in found.moves["also"])


def test_a_new_mark_fails_unless_it_never_occurs():
    def with_mark(test):
        return GAME.replace("{ noisy", f'{{ lucky = "{test}", noisy') + DOCKS

    result = verify_after(GAME + DOCKS, with_mark("natural = 12"))
    assert 'The mark "lucky" is not in the baseline.' in result.text()
    assert verify_after(GAME + DOCKS, with_mark("cover > 0")).passed


def test_outcomes_that_a_python_rule_does_not_declare_are_guarded():
    def define(creaks):
        class Creep(so.Check, name="creep.sneak"):
            def resolve(self):
                quiet = so.Outcome("success", "quiet")
                return so.d(6).map(lambda face: quiet.marked("creak") if face <= creaks else quiet)

    Path("s.toml").write_text(TABLE + 'check = "creep.sneak"')
    define(1)
    so.verify("s.toml", update=True)
    define(3)
    assert "mark: creak 16.67% 50.00%" in words(run_verify("s.toml").text())


def test_an_undeclared_mark_that_first_appears_far_down_a_table_is_guarded():
    class Creep(so.Check, name="creep.sneak"):
        skill: int

        def resolve(self):
            last = so.Degree.SUCCESS.marked("creak") if self.skill == 700 else so.Degree.SUCCESS
            return so.d([so.Degree.FAILURE, so.Degree.SUCCESS, so.Degree.SUCCESS, last])

    _, named = recorded(TABLE + 'check = "creep.sneak"\nvary.skill = "1..700"')
    assert named["mark: creak"].tolist() == [0] * 699 + [0.25]


def test_outcomes_that_a_vote_does_not_tell_apart_are_guarded_in_later_rows():
    game = GAME.replace('marks = { noisy = "natural <= 4" }', "")
    axes = 'vary = { group = ["votes", "all"], modifier = "-100..101" }'
    _, named = recorded(game + OWN + "set = { party = [1, 1], observers = 1 }\n" + axes)
    assert named["outcome: weak hit"].iloc[202:].max() > 0


@pytest.mark.parametrize("name", sorted({case["check"] for case in CHECK_CASES}))
def test_a_built_in_check_with_only_degrees_has_only_those_whatever_its_values(name):
    """A table of such a check is not searched for marks."""
    checks = [so.make_check(name, **case["args"]) for case in CHECK_CASES if case["check"] == name]
    if any(not named_chances([each], 1, alike=True) for each in checks):
        assert not named_chances(checks, len(checks), alike=False)


@pytest.mark.parametrize(
    "table",
    [
        OWN + 'vary = { skill = "-20..20", observers = "0..14" }',
        OWN + "set.observers = 1\nvary = { party = [[1], [2, 0]], legs = [1, 3], alarm = [1, 2] }",
        TABLE + 'check = "wod.shadow"\nvary = { skill = "1..4", observers = "1..3" }',
        TABLE + 'check = "blades.prowl"\nvary = { skill = "0..4", modifier = [0, 1] }',
        TABLE + 'check = "shadowrun.sneak"\nvary = { skill = [3, 5], observers = [2, 4] }',
        TABLE
        + 'check = "fate.ambush"\nvary = {skill = [0, 3], observers = 1, attack = 2, defense = 1}',
        TABLE + 'heist = "warehouse"\nvary.points = [0, 1]',
        # So many different throws are too many for the engine to take together.
        OWN.replace("alleys", "wide") + 'vary = { skill = "0..9", observers = "0..3" }',
    ],
)
def test_rows_that_are_worked_out_together_match_each_checks_own_odds(table):
    wide = GAME.replace("alleys", "wide").replace("2d6+", "d300+").replace('"7+', '"d300+')
    found, named = recorded(GAME + wide + WAREHOUSE + table)
    assert len(named.columns)
    for row in range(0, len(named), 1 + len(named) // 16):
        odds = found.checks[row].odds()
        for column, chance in named.iloc[row].items():
            kind, name = column.split(": ")
            expected = (odds.also if kind == "mark" else odds.outcomes).get(name, 0)
            assert chance == pytest.approx(expected, abs=1e-12)


def test_a_game_with_only_degrees_has_no_more_columns():
    _, named = recorded(TABLE + 'check = "wod.sneak"\nvary = { skill = "1..3", observers = 2 }')
    assert not len(named.columns)


def test_a_party_that_rides_has_no_marks_and_does_not_hide_later_rows():
    axes = 'vary = { rolls = ["ride", "fresh"], modifier = "-100..101" }'
    _, named = recorded(GAME + OWN + "set = { party = [1, 1], observers = 1 }\n" + axes)
    assert named["mark: noisy"].isna().tolist() == [True] * 202 + [False] * 202


def test_what_observers_perceive_is_left_out_of_a_long_table():
    Path("c.csv").write_text("skill,observers\n" + "4,4\n" * (MOST_ROWS_IN_DETAIL + 1))
    _, named = recorded(TABLE + 'check = "shadowrun.sneak"\ncases = "c.csv"')
    assert not len(named.columns)
