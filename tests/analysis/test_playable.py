"""Analyses keep to ratings that somebody can have, in games of every shape."""

import random

import pytest

import stealth_odds as so
from stealth_odds.checks.catalog import CATALOG
from tests.analysis import games
from tests.analysis.games import Creep, LowIsGood, RollUnder, StepDie

D20 = so.d20_modern.Hide(skill=0, observers=0, ties="sneak")
FATE = so.fate.Hide(skill=2, observers=2)


@pytest.fixture
def known(monkeypatch):
    """Lets analyses find the small games' tiers from their checks."""
    for system in games.CREEP, games.STEP_DIE, games.ROLL_UNDER, games.LOW_IS_GOOD:
        monkeypatch.setitem(CATALOG.systems, system.name, system)


def pairs(table):
    return list(zip(table["skill"], table["observers"], strict=True))


def test_no_analysis_recommends_a_d7():
    four_in_seven = RollUnder(skill=11)  # 55%, where a d7 has 57% and a d6 50%
    assert so.convert(four_in_seven, games.STEP_DIE)["skill"].tolist() == [6, 8, 10, 12, 4]
    row = so.profile(games.STEP_DIE).iloc[0]
    assert row["plus_one_points"] == pytest.approx(100 * (7 / 10 - 5 / 8))
    assert so.worth(StepDie(skill=8))["skill"].tolist() == list(range(2, 20, 2))
    assert so.solve(StepDie(skill=4), "skill", 0.55)["skill"].iloc[0] == 8
    assert set(so.levers(StepDie(skill=8))["change"]) == {"+2", "-2"}


def test_steps_that_start_at_one_stay_odd():
    class Odd(StepDie):
        skill: int = so.rule(low=1, high=9, step=2)

    assert so.solve(Odd(skill=5), "skill", 0.3)["skill"].tolist() == [5, 7, 9]


def test_convert_offers_no_intelligence_of_zero():
    table = so.convert(so.d20_modern.Hide(skill=13, observers=4), "shadowrun", top=1000)
    assert table["skill"].between(1, 12).all()
    assert table["observers"].between(1, 9).all()
    assert "close:" not in table.attrs["summary"]


def test_convert_offers_no_pool_below_the_lowest_tier():
    table = so.convert(RollUnder(skill=1), games.DROP_LOWEST, top=1000)
    assert {*table["skill"], *table["observers"]} == {2, 3, 4, 5, 6}


def test_convert_says_when_nothing_is_close():
    # No dots in Prowl is the lower of two dice, which is 4 or more a quarter of the time.
    summary = so.convert(RollUnder(skill=1), "blades").attrs["summary"]
    assert summary.endswith("Nothing playable is close: the nearest is 20.0 percentage points off.")
    assert "pinned" in so.convert(RollUnder(skill=5), "blades", skill=4).attrs["summary"]


def test_convert_to_a_roll_under_game():
    table = so.convert(StepDie(skill=12), games.ROLL_UNDER, top=20)
    assert (table.loc[0, "skill"], table.loc[0, "error_points"]) == (15, 0)
    assert sorted(table["skill"]) == list(range(4, 17))


@pytest.mark.parametrize(("sneak", "guard"), [(0, 0), (12, 9), (3, 6), (9, 9)])
def test_convert_keeps_the_tier_where_lower_is_better(known, sneak, guard):
    high, low = (
        Creep(agility=sneak, guards=guard),
        LowIsGood(skill=20 - sneak, observers=20 - guard),
    )
    assert pairs(so.convert(high, "low_is_good", top=1)) == [(20 - sneak, 20 - guard)]
    assert pairs(so.convert(low, "creep", top=1)) == [(sneak, guard)]


@pytest.mark.parametrize("seed", range(10))
def test_convert_finds_the_closest_playable_lead(seed):
    def hidden(lead):
        return sum(ours + lead >= theirs for ours in range(20) for theirs in range(20)) / 400

    skill = random.Random(seed).randrange(21)
    closest = min(abs(hidden(lead) - skill / 20) for lead in range(-12, 13))
    table = so.convert(RollUnder(skill=skill), games.LOW_IS_GOOD)
    assert abs(table.loc[0, "error_points"]) == pytest.approx(100 * closest)
    assert ("Nothing playable" in table.attrs["summary"]) == (closest > 0.05)


def test_a_scene_converts_with_the_other_games_own_group_rule():
    scene = so.Scene(FATE, party=[2, 2])
    by_skill = so.convert(scene, "blades").set_index("skill")["hidden"]
    assert by_skill[1] == pytest.approx(1 - 0.5**2)  # the best roll counts
    by_skill = so.convert(scene.replace(group="majority"), "blades").set_index("skill")["hidden"]
    assert by_skill[1] == pytest.approx(0.5**2)
    assert "each of the 2 sneaks" in so.convert(scene, "wod").attrs["summary"]


def test_where_lower_is_better_that_is_no_anomaly(known):
    assert "reversal" not in set(so.anomalies(LowIsGood(skill=14, observers=14))["kind"])
    sure = so.anomalies(LowIsGood(skill=14, observers=[30, 35]), skill=range(5, 20))["finding"]
    assert sure.tolist() == [
        "Hiding is certain with the sneak's rating at 11 or less, a lead of 19. "
        "Values below 5 were not tried."
    ]
    table = so.profile(games.LOW_IS_GOOD)
    assert table.loc[0, "plus_one_points"] == pytest.approx(4.75)
    assert "the next better rating is 1 lower" in table.attrs["summary"]


@pytest.mark.parametrize("name", so.all_systems())
def test_anomalies_and_worth_keep_to_playable_ratings(name):
    check = so.all_systems()[name].encounter("trained", "trained")
    for row in so.anomalies(check).itertuples():
        parameter = check.parameters.get(row.parameter)
        if parameter is not None and parameter.playable:
            assert parameter.playable[0] <= row.start <= row.end <= parameter.playable[1]
    low, high = check.parameter_with(so.Role.SNEAK).playable
    assert so.worth(check)["skill"].between(low, high).all()


def test_a_game_rated_minus_1_to_3_has_no_finding_at_41():
    system = games.pools("2d6+skill", "7+observer", "sneak", (-1, 0, 1, 2, 3))
    check = system.encounter("trained", "trained")
    assert so.anomalies(check)["parameter"].tolist() == ["observers_count"]
    assert so.anomalies(check, skill=range(42))["start"].tolist() == [6]


def test_a_modifier_goes_as_far_as_its_rating_could(known):
    assert so.anomalies(RollUnder(skill=15)).empty  # certain needs a rating of 20
    table = so.anomalies(Creep(agility=25, guards=10, edge=0))
    assert table.query("parameter == 'agility'")[["start", "end"]].to_numpy().tolist() == [[29, 30]]
    assert "edge" not in set(table["parameter"])


def test_an_opposite_direction_is_not_called_the_same():
    (finding,) = so.anomalies(Creep(agility=25, guards=5)).query("parameter == 'agility'")[
        "finding"
    ]
    assert finding == (
        "Hiding is certain with the agility at 24 or more, a lead of 19. The same shows in "
        "the edge. Moving the guard's rating the opposite way does the same. "
        "Values above 30 were not tried."
    )


def test_levers_leave_out_an_alarm_that_cannot_ring():
    table = so.levers(so.Scene(D20))
    assert "alarm" not in set(table["parameter"])
    assert "Left out failures until caught (+1)" in table.attrs["summary"]
    hidden = so.levers(so.Scene(D20, legs=2, alarm=2)).set_index(["parameter", "change"])["hidden"]
    assert {("legs", "-1"), ("alarm", "+1")}.isdisjoint(hidden.index)
    assert hidden["alarm", "-1"] == pytest.approx(0.525**2)
    assert (
        "Left out distance in miles (-0.5)"
        in so.levers(so.wod.Shadow(skill=7, observers=5)).attrs["summary"]
    )


def test_levers_keep_a_real_step_to_certainty():
    hidden = so.levers(D20.replace(skill=18)).set_index(["parameter", "change"])["hidden"]
    assert hidden["skill", "+1"] == hidden["distance_ft", "+10"] == 1


def test_solve_says_when_its_answers_run_to_the_edge_of_the_search():
    def summary(*question, **options):
        return so.solve(*question, **options).attrs["summary"]

    assert "at 11 or more. Values far above these were not tried" in summary(D20, "skill", 0.9)
    assert "or less. Values far below these were not tried" in summary(
        D20, "skill", 0.1, at_most=True
    )
    assert "below 1 or above 3" in summary(D20, "skill", 0.1, among=[1, 2, 3])
    assert "not tried" not in summary(StepDie(skill=4), "skill", 0.55)  # a d20 is the last die
    assert "None is playable" in summary(D20.replace(observers=30), "skill", 0.9)
    assert "until caught at 3, nobody could be caught" in summary(
        so.Scene(D20, legs=2), "alarm", 0.9
    )


def test_parameters_are_found_by_role_and_not_by_name(known):
    ours, usual = Creep(agility=6, guards=[6, 3]), D20.replace(skill=6, observers=[6, 3])
    skills = [0, 6, 12]
    for ask, column in [
        (lambda check: so.worth(check, skill=skills), "points"),
        (lambda check: so.convert(check, "wod"), "guards_plus_2_points"),
    ]:
        assert ask(ours)[column].tolist() == pytest.approx(ask(usual)[column].tolist())
    assert so.table(so.worth(ours)).header[0] == "agility"
    row = so.compare([ours.replace(edge=1)], skill="expert").iloc[0]
    assert (row["skill_rating"], row["observer_rating"]) == (9, 6)
    assert row["hidden"] == pytest.approx(
        1 - 120 / 400
    )  # a lead of 4 loses 15 + 14 + ... + 1 pairs
    figures = so.profile("creep").iloc[0][["plus_one_points", "second_guard_points"]]
    assert figures.tolist() == pytest.approx([4.75, -16.625])
    assert so.table(so.convert(FATE, "creep")).header[1:3] == ["agility", "guard's rating"]
