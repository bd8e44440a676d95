"""stages, routes, plan and weak_links, against hand derivations."""

import itertools

import pytest

import stealth_odds as so
from stealth_odds.analysis.results.as_result import as_result
from tests.analysis.jobs import bribe_job, crew_job, crew_scene, passing


def test_stages_by_hand():
    # Half pass the gate and bribe. The others reroll, and the half of those who pass must climb.
    table = so.stages(bribe_job())
    assert table["reached"].tolist() == [1, pytest.approx(0.25), pytest.approx(0.5)]
    assert table["caught"].tolist() == pytest.approx([0.25, 0.25 * 0.75, 0.5 * 0.1])
    assert table["average_spent"].tolist() == pytest.approx([0.5, 0, 0.5])
    assert {(a, b): chance for a, b, chance, _ in as_result(table).moves} == pytest.approx(
        {
            ("", "gate"): 1,
            ("gate", "wall"): 0.25,
            ("gate", "porter"): 0.5,
            ("wall", ""): 0.0625,
            ("porter", ""): 0.45,
        }
    )


def test_routes_by_hand():
    table = so.routes(bribe_job())
    wall = 0.5 * (1 - 0.75**2) + 0.25 * 0.25
    assert table["hidden"].tolist() == pytest.approx([wall, 0.5 * 0.9])
    assert table["escapes"].tolist() == pytest.approx([0.25 * 0.25, 0.5 * 0.9])
    assert so.routes(bribe_job(points=0))["hidden"].tolist() == [pytest.approx(0.125), None]


def test_a_skip_is_not_counted_for_the_route_that_it_skips():
    # A crew that slips at the gate goes to rest, where a pass calms the guards.
    stages = [
        so.Stage("gate", passing(0.5), next=["vault", "rest"]),
        so.Stage("rest", passing(0.9), next="vault", alert={"success": -1, "exceptional": -1}),
        so.Stage("vault", passing(0.5)),
    ]
    table = so.routes(so.Heist(stages, alarm=2))
    assert table["escapes"].tolist() == pytest.approx([0.5, 0.5 * 0.9])


@pytest.mark.parametrize("analysis", [so.stages, so.routes, so.plan, so.weak_links])
def test_summaries_give_the_clean_run_and_say_where_points_are_no_use(analysis):
    job = crew_job(points=1, alarm=2, **{"hall.legs": 2})
    summary = analysis(job).attrs["summary"]
    clean = job.odds().also["no failure left standing"]
    assert f"In {clean:.2%} of all runs it gets away without failing a roll" in summary
    assert "cannot be spent at hall" in summary
    assert so.stages(job)["can_spend"].tolist() == [True, False]
    with pytest.raises(so.InputError, match="heist"):
        analysis(passing(0.5))


def test_plan_by_hand():
    table = so.plan(bribe_job(), whole=True)
    assert table["when"].tolist() == [
        "At “gate”",
        "After “gate”, with 1 point",
        "After “gate”, with no points",
    ]
    for advice, word in zip(table["advice"], ["reroll", "porter", "wall"], strict=True):
        assert word in advice
    assert "nothing to decide" in so.plan(crew_job()).attrs["summary"]


def test_weak_links_by_hand():
    rogue, cleric, fighter = 0.8, 0.55, 0.4**2
    table = so.weak_links(crew_scene())
    assert table["noticed"].tolist() == pytest.approx([1 - rogue, 1 - cleric, 1 - fighter])
    others = [cleric * fighter, rogue * fighter, rogue * cleric]
    assert table["if_never_seen"].tolist() == pytest.approx(others)
    assert table["points"].tolist() == pytest.approx([100 * each - 7.04 for each in others])
    weakest = so.weak_links(crew_scene(group="weakest"))
    assert weakest["noticed"].tolist() == [None, None, pytest.approx(1 - fighter)]
    assert weakest["points"].tolist() == pytest.approx([0, 0, 84])
    leader = so.weak_links(crew_scene(group="leader"))
    assert leader["points"].tolist() == pytest.approx([20, 0, 0])


GROUPS = ["all", "any", "majority", "half", 2]
RATINGS = {"ann": 6, "bo": 2, "cy": 2, "di": 0}


@pytest.mark.parametrize(("group", "rolls"), [*itertools.product(GROUPS, ["fresh", "ride"])])
def test_never_seen_is_a_rating_that_no_guard_can_reach(group, rolls):
    hide = so.d20_modern.Hide(skill=0, observers=[3, 1])
    scene = so.Scene(hide, RATINGS, legs=3, alarm=2, group=group, rolls=rolls)
    expected = [scene.replace(**{f"{name}.skill": 99}).odds().hidden for name in RATINGS]
    for each in scene, scene.replace(party=list(RATINGS.values())):
        assert so.weak_links(each)["if_never_seen"].tolist() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("group", ["all", "any", 2])
@pytest.mark.parametrize("rolls", ["fresh", "ride"])
def test_never_seen_in_a_heist(group, rolls):
    hide = so.d20_modern.Hide(skill=0, observers=3, ties="sneak")
    stages = [
        so.Stage("yard", so.Scene(hide, {"ann": 6, "bo": 2, "cy": 0}, group=group)),
        so.Stage("hall", so.Scene(hide, {"bo": 2, "ann": 4}, group=group, legs=2, rolls=rolls)),
        so.Stage("vault", hide, must_pass=1),
    ]
    job = so.Heist(stages, alarm=3, points=1, alert={"dramatic_failure": 2})
    job = job.replace(per_alert={"observer_modifier": 1})
    expected = [job.replace(**{f"{n}.skill": 99}).odds().hidden for n in ("ann", "bo", "cy")]
    assert so.weak_links(job)["if_never_seen"].tolist() == pytest.approx(expected, abs=1e-11)
