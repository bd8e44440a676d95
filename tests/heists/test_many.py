"""Heists that are solved together give what they give alone, and share their work."""

import pickle
import random
from contextlib import suppress

import numpy as np
import pytest

import stealth_odds as so
from stealth_odds import Heist, Stage, limits
from stealth_odds.analysis.evaluation.evaluator import odds_or_errors
from stealth_odds.analysis.evaluation.named_chances import named_chances
from stealth_odds.analysis.varying.lookup import variables
from stealth_odds.checks.odds import CHANCES
from stealth_odds.display.explorer.one_heist import OneHeist
from stealth_odds.heists import stage_roll
from stealth_odds.heists.stage_roll import StageRoll
from stealth_odds.heists.stage_rules import StageRules
from stealth_odds.heists.states import StateFinder
from stealth_odds.heists.styles import AIMS
from stealth_odds.heists.turns import Turns
from tests.heists.test_heist import COIN
from tests.heists.test_played import gallery
from tests.reference import HEIST_CASES, PLAYED_CASES, heist_of


def corridor(**rules):
    guards = [so.Scene(so.fate.Hide(skill=0, observers=n), party=[4, 3]) for n in range(4)]
    stages = [Stage(f"room {n}", each) for n, each in enumerate(guards)]
    return Heist(stages, **{"alarm": 2, "points": 2} | rules)


def agree_with_separate_solves(heists):
    found = odds_or_errors(heists, len(heists), strict=True)
    for row, heist in enumerate(heists):
        alone = heist.odds()
        chances = np.array([getattr(alone, name) for name in CHANCES], float)
        np.testing.assert_allclose(found.odds[row], chances, rtol=0, atol=1e-12)
        for sure in 0, 1:
            assert (found.odds[row] == sure).tolist() == (chances == sure).tolist()
        for name, column in found.means.items():
            assert column[row] == pytest.approx(getattr(alone, name), rel=1e-12, abs=1e-12)
        assert (found.cuts[row] > 0) >= (alone.error > 0)
    for wanted in [], ["rolls"]:
        quick = odds_or_errors(heists, len(heists), wanted=wanted)
        np.testing.assert_allclose(quick.odds[:, -1], found.odds[:, -1], rtol=0, atol=1e-12)
        assert (quick.odds[:, -1] % 1 == 0).tolist() == (found.odds[:, -1] % 1 == 0).tolist()
        for name in "loot", *wanted:
            assert quick.means[name] == pytest.approx(found.means[name], rel=1e-12, abs=1e-12)


def relatives(heist, chance):
    """Each way of playing, with fewer points, another alarm, and a change to one stage."""
    fewer = (
        chance.randint(0, heist.points)
        if isinstance(heist.points, int)
        else {name: chance.randint(0, own) for name, own in heist.points.items()}
    )
    numbers = [x for x in heist.parameters.values() if x.stage and x.plain_name == "modifier"]
    changes = [{}, {"points": fewer}, {"alarm": heist.alarm + 1}]
    changes += [{x.name: heist.value_of(x.name) - 1} for x in chance.sample(numbers, bool(numbers))]
    for spending in AIMS:
        style = {"spending": spending, "routing": chance.choice(["best", "random"])}
        yield from (heist.replace(**style, **each) for each in changes)


@pytest.mark.parametrize("seed", range(24))
def test_figures_equal_those_of_separate_solves(seed):
    chance = random.Random(seed)
    heist = heist_of(chance.choice(PLAYED_CASES if seed % 4 else HEIST_CASES))
    agree_with_separate_solves(list(relatives(heist, chance)))


@pytest.mark.parametrize("progress", [{}, {"exceptional": 0}, {"success": 0}])
def test_rolls_that_change_nothing_can_spoil_a_flawless_run(progress):
    check = so.fate.Hide(skill=3, observers=1)
    lock = Stage("lock", check, must_pass=2, alert={"failure": 0}, progress=progress)
    job = Heist([lock, Stage("door", check)], points=2)
    agree_with_separate_solves([job, job.replace(points=1), Heist([Stage("street", None)])])


def test_pooled_and_owned_points_are_not_taken_for_each_other():
    purses = [0, 1, 2, {"Mara": 1}, {"Jun": 1}, {"Mara": 2, "Jun": 1}, {"Jun": 2, "Mara": 1}]
    agree_with_separate_solves([gallery(points=each, spending="best") for each in purses])


def test_members_with_the_same_dice_can_differ_in_which_throw_is_better():
    class Gamble(so.Opposed, name="gamble"):
        high: bool = so.rule("Whether high rolls are good.", True)

        def contest(self):
            score = (lambda _, total: total) if self.high else (lambda _, total: 7 - total)
            return so.Contest(sneak=so.d(6), observers=4, ties="sneak", score=score)

    again = so.Reroll()
    again.keeps_better = True
    stages = [Stage(str(high), Gamble(high=high)) for high in (True, False)]
    assert Heist(stages, points=2, spends=[again]).odds().hidden == pytest.approx(0.75**2)


@pytest.fixture
def calls(monkeypatch):
    """Gives the list of the arguments of each call of a function, from now on."""

    def watch(owner, name):
        made, original = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: made.append(given) or original(*given))
        return made

    return watch


def test_one_solve_serves_a_sweep_over_points(calls):
    solves = calls(Heist, "solver")
    so.sweep(corridor(), points=range(4), alarm=[1, 2])
    assert sorted((heist.alarm, heist.points) for heist, _ in solves) == [(1, 3), (2, 3)]


def test_a_change_to_one_stage_builds_one_more_roll(calls):
    found = calls(stage_roll, "find_setups")
    so.sweep(corridor(), **{"room 1.modifier": range(3)})
    assert len(found) == 4 + 2


def test_checks_that_roll_alike_share_a_roll(calls):
    built, job = calls(Turns, "__init__"), corridor()
    heists = [job.replace(**{"room 0.modifier": 1}), job.replace(**{"room 0.party": [5, 4]})]
    odds_or_errors(heists, 2)
    assert len(built) == 4


def test_changes_share_later_stages_and_go_back_through_earlier_ones_together(calls):
    def columns_by_call(modifiers):
        asked.clear()
        so.sweep(corridor(), **{"room 2.modifier": modifiers})
        return [onward.shape[-1] for _, onward, _ in asked]

    asked = calls(StageRoll, "worth")
    one, five = columns_by_call([0]), columns_by_call(range(5))
    assert five[0] == one[0]  # the last stage comes first
    assert len(five) == len(one) // 4 * (4 + 4)  # only the changed stage is asked about more often


def test_raising_both_sides_alike_asks_nothing_more_of_the_rolls(calls):
    asked, job = calls(StageRoll, "worth"), corridor()
    odds_or_errors([job], 1)
    alone = [onward.shape for _, onward, _ in asked]
    asked.clear()
    raised = job.replace(**{"room 2.modifier": 3, "room 2.observer_modifier": 3})
    odds_or_errors([job, raised], 2)
    assert [onward.shape for _, onward, _ in asked] == alone


def test_a_roll_that_reads_its_total_is_not_taken_for_one_with_the_same_margin():
    class Showy(so.Opposed, name="showy"):
        skill: int = so.rule("Added to both sides.", 0)

        def contest(self):
            def read(result):
                return (
                    so.Degree.EXCEPTIONAL if result.hidden and result.total > 6 else result.degree()
                )

            sneak, guard = so.d(6) + self.skill, 4 + self.skill
            return so.Contest(sneak=sneak, observers=guard, ties="sneak", read=read)

    job = Heist([Stage("yard", Showy())], points=1, spends=[so.Reroll()])
    table = so.sweep(job, skill=[0, 1, 2])
    assert table["exceptional"].tolist() == pytest.approx([0, 1.5 / 6, 3 / 6])


def test_a_change_to_one_stage_explores_and_validates_only_that_stage(calls):
    job = corridor()
    explored, validated = calls(StateFinder, "_explore"), calls(StageRules, "validate")
    so.sweep(job, **{"room 1.modifier": [1, 2, 3]})
    assert len(explored) == 1 + 4 + 2  # the start too
    assert {rules.stage.name for rules, _ in validated} == {"room 1"}


def test_a_copy_is_refused_for_a_fault_at_a_stage_that_did_not_change():
    paid = Heist([Stage("yard", so.fate.Hide(skill=0, observers=0, invokes=1))])
    for changes in {"points": 1}, {"per_alert": {"nerve": 1}}, {"alert": {"glitch": 1}}:
        with pytest.raises(so.InputError):
            paid.replace(**changes)


@pytest.mark.parametrize("seed", range(12))
def test_any_change_to_one_stage_gives_what_a_new_heist_gives(seed):
    chance = random.Random(seed)
    heist = heist_of(chance.choice(PLAYED_CASES))
    steps = [step for each in variables(heist).values() for step in each.neighbours()]
    of_the_stage = [x for x in steps if x.variable.name.endswith(("cost", "must_pass", "chance"))]
    copies = [heist]
    for step in chance.sample(steps, 8) + of_the_stage[:8]:
        with suppress(so.InputError):
            copies.append(step.variable.at(step.position))
    agree_with_separate_solves(copies)
    for copy in copies:
        new = Heist(**copy.design, starts_with=list(copy.things.values()))
        assert (new.layout, new.most_loot) == (copy.layout, copy.most_loot)


def test_named_outcomes_come_from_shared_solves(calls):
    heists = [corridor(points=points) for points in (0, 2, 1)]
    alone = [heist.odds().outcomes["caught at room 2"] for heist in heists]
    solves = calls(Heist, "solver")
    assert named_chances(heists, 3, alike=False)["outcome: caught at room 2"] == pytest.approx(
        alone
    )
    assert len(solves) == 1


def test_a_stage_is_pickled_without_its_hash():
    (stage, *_) = corridor().stages
    assert hash(stage) == hash(copy := pickle.loads(pickle.dumps(stage)))
    assert copy == stage
    assert b"_hash" not in pickle.dumps(stage)


def test_a_search_for_hidden_asks_for_the_worths_alone(calls):
    decided, job = calls(StageRoll, "best_choices"), corridor()
    odds_or_errors([job], 1, wanted=["hidden"])
    assert not decided
    odds_or_errors([job], 1, wanted=["rolls"])
    assert decided


def test_the_scans_of_anomalies_share_their_rolls(calls):
    solves = calls(Heist, "solver")
    so.anomalies(corridor())
    assert len({id(rolls) for _, rolls in solves}) <= 3 < len(solves)


def test_the_explorer_solves_once_for_the_odds_and_the_map(calls):
    subject, solves = OneHeist(corridor()), calls(Heist, "solver")
    subject.answer(subject.start | {"room 1.modifier": 1})
    assert len(solves) == 1


def test_heists_are_solved_a_few_at_a_time_once_they_fill_the_memory(calls, monkeypatch):
    monkeypatch.setattr(limits, "SHARED_PLAN_BYTES", 1)
    solves, heists = calls(Heist, "solver"), [corridor(alarm=alarm) for alarm in (1, 2, 3)]
    odds_or_errors(heists, 3)
    assert len({id(rolls) for _, rolls in solves}) == 3
    agree_with_separate_solves(heists)


def test_fewer_points_have_odds_though_more_are_too_many(monkeypatch):
    monkeypatch.setattr(limits, "DECISIONS", 50_000)
    heists = [corridor(points=points) for points in (1, 9, 0)]
    found = odds_or_errors(heists, 3)
    assert list(found.errors) == [1]
    assert found.odds[[0, 2], -1] == pytest.approx([heists[x].odds().hidden for x in (0, 2)])


def test_heists_and_checks_can_come_in_one_list():
    job = Heist([Stage("yard", COIN), Stage("hall", COIN)])
    assert odds_or_errors([COIN, job, COIN], 3).odds[:, -1] == pytest.approx([0.5, 0.25, 0.5])


def test_an_edited_rule_is_never_read_stale():
    house = {"target": 4}

    class Creep(so.Opposed, name="creep"):
        def contest(self):
            return so.Contest(sneak=so.d(6), observers=house["target"], ties="sneak")

    job = Heist([Stage("yard", Creep())], spends=[so.Reroll()])
    for house["target"], miss in (4, 3 / 6), (6, 5 / 6):
        hidden = so.sweep(job, points=[0, 1])["hidden"]
        assert hidden.tolist() == pytest.approx([1 - miss, 1 - miss**2])
