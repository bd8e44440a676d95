"""Heists and named crews in the analyses that take any check."""

from concurrent.futures import ProcessPoolExecutor

import pytest

import stealth_odds as so
from stealth_odds.heists.heist import Heist
from tests.analysis.jobs import crew_job, crew_scene, passing, vault_job


def two_doors(**changes):
    """Two even chances. It is passed 1/4 of the time, 1/2 with a reroll, and 9/16 with two."""
    doors = [so.Stage("yard", passing(0.5)), so.Stage("vault", passing(0.5))]
    return so.Heist(doors).replace(**changes)


@pytest.fixture
def solved(monkeypatch):
    """Every heist that is solved during a test."""
    heists, solver = [], Heist.solver
    monkeypatch.setattr(Heist, "solver", lambda x, rolls: heists.append(x) or solver(x, rolls))
    return heists


def test_ninety_percent_takes_two_points(solved):
    table = so.solve(vault_job(), "points", 0.9)
    assert table["points"].tolist() == [2, 3, 4, 5, 6]
    assert table["hidden"].iloc[0] == pytest.approx(0.91568, abs=5e-6)
    assert "90% takes 2 fate points" in table.attrs["summary"]
    assert [heist.points for heist in solved] == [6]


def test_solving_for_a_stage_or_for_every_stage():
    assert so.solve(two_doors(), "yard.skill", 0.4)["yard.skill"].iloc[0] == 6
    assert so.solve(two_doors(), "modifier", 0.36)["modifier"].iloc[0] == 2
    assert so.solve(two_doors(), "alarm", 1)["alarm"].iloc[0] == 3
    assert so.solve(two_doors(), "points", 0.3, at_most=True)["points"].tolist() == [0]
    with pytest.raises(so.InputError, match="differs from stage to stage"):
        so.solve(vault_job(), "observers", 0.9)


def test_sweeps():
    expected = pytest.approx([1 / 4, 1 / 2, 9 / 16])
    assert so.sweep(two_doors(), points=range(3))["hidden"].tolist() == expected
    with ProcessPoolExecutor(1) as pool:
        assert so.sweep(two_doors(), points=range(3), executor=pool)["hidden"].tolist() == expected
    sampled = so.sweep(two_doors(), points=range(3), trials=20_000, rng=1)
    assert sampled["hidden"].tolist() == pytest.approx([1 / 4, 1 / 2, 9 / 16], abs=0.015)
    armour = so.sweep(crew_job(), **{"yard.fighter.disadvantage": [True, False]})["hidden"]
    assert armour.tolist() == pytest.approx([0.0704 * 0.14625, 0.176 * 0.14625])


def test_points_to_spend_are_never_shown_as_percentage_points():
    table = so.sweep(two_doors(), points=range(3))
    assert so.plot(table).get_xlabel() == "hero points"
    assert so.table(table).header[0] == "hero points"
    table.attrs = {}
    assert [row[0].text for row in so.table(table).rows] == ["0", "1", "2"]
    levers = so.levers(two_doors())
    assert "change (percentage points)" in so.table(levers).header
    assert "hero points: +1" in [each.get_text() for each in so.plot(levers).get_yticklabels()]


def test_levers():
    moves = so.levers(two_doors()).set_index(["parameter", "change"])["points"]
    assert moves["points", "+1"] == pytest.approx(25)
    assert moves["alarm", "+1"] == pytest.approx(50)
    assert moves["yard.observers", "+1"] == pytest.approx(-2.5)
    summary = so.levers(two_doors(alarm=2)).attrs["summary"]
    assert "Left out alert at which the crew is caught (+1)" in summary


def test_worth_moves_every_rating():
    table = so.worth(two_doors(), "alarm", skill=[0, 2])
    assert table["before"].tolist() == pytest.approx([0.25, 0.36])
    assert table["hidden"].tolist() == pytest.approx([0.75, 0.84])
    assert so.worth(two_doors(), skill=0)["hidden"].tolist() == pytest.approx([0.55**2])


def test_anomalies_stay_near_and_skip_alarms_that_cannot_ring(solved):
    findings = so.anomalies(two_doors())["finding"].tolist()
    assert findings == [
        "Changing the points to spend from 2 to 6 does nothing: the odds stay at 56.25%."
    ]
    assert max(heist.alarm for heist in solved) == 2
    assert max(heist.points for heist in solved) == 6
    assert len(solved) < 50


@pytest.mark.parametrize("ask", [so.compare, so.profile, lambda heist: so.convert(heist, "wod")])
def test_what_needs_one_games_ratings_refuses_a_heist(ask):
    with pytest.raises(so.InputError, match="take checks and scenes"):
        ask(two_doors())


def test_a_caption_leaves_out_the_members_value_that_varies():
    axes = {"rogue.skill": [5, 6], "fighter.disadvantage": [True, False]}
    summary = so.sweep(crew_scene(), **axes).attrs["summary"]
    assert "rogue, cleric (rated 2) and fighter (rated -1)" in summary


def test_members_keep_their_own_parameters_in_their_own_game():
    # In an even match each passes on 10 or more, and the fighter must do so twice.
    assert so.compare(crew_scene())["hidden"].tolist() == pytest.approx([0.55**4])
    assert so.profile(crew_scene())["even_match"].tolist() == pytest.approx([0.55**4])
    match = so.convert(crew_scene(), "dnd5e", skill=2, observers=2)
    assert match["hidden"].tolist() == pytest.approx([0.55**4])


def test_members_own_parameters_are_never_dropped():
    with pytest.raises(so.InputError, match=r"do not carry over .* \(disadvantage\)"):
        so.convert(crew_scene(), "wod")
    with pytest.raises(so.InputError, match=r"lose fighter \(disadvantage\)"):
        so.compare(crew_scene(), party=2)


def test_survival_is_certain_until_the_alarm_can_ring():
    assert vault_job().survival()["hidden"].tolist()[:2] == [1, 1]
    assert two_doors().survival()["hidden"].tolist() == pytest.approx([1, 0.5, 0.25])
