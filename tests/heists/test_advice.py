"""The plan's words say what the solver does."""

import stealth_odds as so
from stealth_odds import Heist, Stage
from tests.heists.test_heist import COIN, JOB, in_a_row


def first_decisions(heist):
    return [f"{when}: {what}." for _, when, what in so.plan(heist, whole=True).to_numpy()]


def test_fate_points_go_by_how_short_the_roll_is():
    assert (
        "At “yard”, with the alert at 1: invoke if 1 or 2 short, reroll if worse."
        in first_decisions(JOB)
    )


def test_a_score_that_no_player_sees_is_never_quoted():
    # Only a natural 1 is a critical failure, and only that rings the alarm.
    sneak = so.pf2e.Sneak(skill=9, observers=6)
    alert = {"failure": 0, "dramatic_failure": 1}
    heist = in_a_row(sneak, 1, points=1, alert=alert)
    assert first_decisions(heist) == ["At “room 0”: reroll on a natural 1."]


def test_a_crew_that_is_locked_out_does_not_choose_to_skip():
    office = Stage("office", COIN, on_pass={"gain": "key"}, next=["vault", "street"])
    vault = Stage("vault", None, needs="key", on_pass={"loot": 9}, next="street")
    heist = Heist([office, vault, Stage("street", None)], alarm=2)
    assert heist.odds().skipped == {}
    assert "without what it needs for “vault”" in so.routes(heist).attrs["summary"]
    toll = [Stage("vault", None, cost=1, on_pass={"loot": 9}, next="street"), Stage("street", None)]
    assert Heist([Stage("office", COIN, next=["vault", "street"]), *toll]).odds().skipped == {}


def test_a_blind_reroll_goes_by_the_roll():
    heist = in_a_row(COIN.replace(passive=False), 1, points=1, spends=so.Reroll(), sees="own_roll")
    assert first_decisions(heist) == ["At “room 0”: reroll on a roll of 10 or less."]


def test_a_boost_goes_to_the_member_who_needs_it():
    scene = so.Scene(COIN, party={"rogue": 8, "fighter": -1})
    assert first_decisions(Heist([Stage("hall", scene)], points=1)) == [
        "At “hall”: before rolling, use Inspiration for fighter."
    ]


def test_a_choice_of_way():
    stages = [Stage("gate", COIN, next=[]), Stage("Side Door", COIN.replace(skill=9), cost=1)]
    heist = Heist(stages, start=["gate", "Side Door"], points=1, spends=[])
    assert first_decisions(heist) == ["To begin: pay 1 point and go to Side Door."]
