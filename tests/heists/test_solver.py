"""What analyses can ask of a solution, and what is shared between solves."""

from dataclasses import replace

import pytest

import stealth_odds as so
from stealth_odds.heists.layout import END
from stealth_odds.heists.solution import Solution
from stealth_odds.heists.stage_roll import Rolls
from tests.heists.test_heist import COIN, LIKELY, in_a_row
from tests.heists.test_played import gallery

CHASE = so.Heist(
    [
        so.Stage("gate", COIN, next="hall", on_fail={"next": "chase"}),
        so.Stage("chase", LIKELY),
        so.Stage("hall", None, next=["vault", "out"], on_pass={"loot": 10}),
        so.Stage("vault", LIKELY, next="out", on_pass={"loot": 10}),
        so.Stage("out", None),
    ],
    alarm=2,
    stake=21,
)


def test_players_who_want_nothing_of_a_roll_never_spend():
    solver = in_a_row(COIN, 2, alarm=2, points=1, spends=so.Reroll()).resolve().solver
    assert Solution(replace(solver, aim=lambda *_: False)).hidden == pytest.approx(0.75)


def test_the_flows_along_a_failures_ways():
    forecast = CHASE.resolve().forecast
    assert forecast.moves[0, 1] == pytest.approx(0.5)
    assert forecast.moves[0, 2] == pytest.approx(0.5)
    assert forecast.moves[4, END] == pytest.approx(0.5 + 0.5 * 0.75)


def test_a_route_that_rests_on_chance_is_the_crews_choices_alone():
    # After a chase, the vault is worth 0.75 * 20 - 0.25 * 21, which is less than the 10 in hand.
    table = so.routes(CHASE)
    assert table["route"].tolist() == ["vault", "out"]
    assert table["hidden"].tolist() == pytest.approx([0.5 + 0.375 * 0.75, 0.875])
    assert table["escapes"].tolist() == pytest.approx([0.5, 0.375])


def test_a_route_whose_lock_never_opens_has_no_odds():
    ways = [so.Stage("door", None, needs="key", next=[]), so.Stage("roof", COIN)]
    heist = so.Heist(ways, start=["door", "roof"], starts_with="key")
    assert so.routes(heist)["hidden"].tolist() == pytest.approx([1, 0.5])
    assert so.routes(heist.replace(starts_with=[]))["hidden"].isna().tolist() == [True, False]


@pytest.mark.parametrize("points", [0, 1, {"Mara": 1, "Jun": 0}])
def test_one_solve_holds_every_smaller_number_of_points(points):
    fewer = gallery(points={"Mara": 2, "Jun": 1}).resolve().with_points(points)
    odds = gallery().replace(points=points).odds()
    assert (fewer.hidden, fewer.loot) == pytest.approx((odds.hidden, odds.loot), abs=1e-10)


def test_a_worth_needs_no_forecast():
    solution = gallery().resolve()
    assert solution.worth > 0
    assert "forecast" not in vars(solution)


def test_stages_and_solves_share_the_rolls_that_nothing_tells_apart():
    def rolls_of(solution):
        return {draw.roll for batch in solution.solver.batches for draw in batch.draws}

    heist, rolls = in_a_row(COIN, 5, alarm=3, points=1), Rolls()
    first = rolls_of(heist.resolve(rolls))
    assert len(first) == 1
    changed = heist.replace(**{"room 2.skill": 3})
    assert len(rolls_of(changed.resolve(rolls)) - first) == 1
    assert changed.resolve(rolls).hidden == changed.odds().hidden
