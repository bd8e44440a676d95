import pickle
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

import pytest
from pydantic import ValidationError

import stealth_odds as so
from stealth_odds.checks.homebrew import Homebrew
from stealth_odds.systems import CATALOG
from tests.agreement import engines_agree

DEGREES = ("dramatic_failure", "failure", "success", "exceptional")


def brew(**changes):
    fields = {
        "name": "alleys",
        "sneak": "2d6+skill",
        "observer": "2d6+observer",
        "ties": "sneak",
        "tiers": [0, 1, 2, 3, 4],
    }
    return Homebrew(**fields | changes).system()


def degrees(check):
    odds = check.odds()
    return [getattr(odds, degree) for degree in DEGREES]


def fate(ties="observer"):
    margin = {"margin": 3}
    return brew(
        sneak="4dF+skill", observer="4dF+rating", ties=ties, exceptional=margin, dramatic=margin
    ).check


@pytest.mark.parametrize("ties", ["sneak", "observer", "reroll"])
def test_fate_rebuilt_matches_the_built_in(ties):
    for skill, observers in product(range(-2, 9), [[2], [3, 1, 3]]):
        values = {"skill": skill, "observers": observers, "modifier": 1, "observer_modifier": -1}
        expected = degrees(so.fate.Hide(**values, ties=ties))
        assert degrees(fate(ties)(**values)) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("group", ["all", "majority"])
@pytest.mark.parametrize("rolls", ["fresh", "ride"])
def test_fate_rebuilt_matches_in_a_scene(group, rolls):
    ours, theirs = (
        so.Scene(kind(skill=3, observers=[2, 1]), [5, 4, 2], 3, group, rolls, 2).odds().hidden
        for kind in (fate(), so.fate.Hide)
    )
    assert ours == pytest.approx(theirs, abs=1e-12)


@pytest.mark.parametrize("automatic", [True, False])
@pytest.mark.parametrize(("skill", "rating"), [(0, 0), (0, 6), (7, 0), (2, 3), (-3, -7)])
def test_degrees_by_brute_force(skill, rating, automatic):
    counts = [0] * 4
    for a, b, watch in product(range(1, 7), repeat=3):
        natural, total, against = a + b, a + b + skill, watch + 4 + rating
        hidden = natural >= 11 or (natural > 3 and total >= against)
        if hidden if automatic else total >= against:
            counts[2 + (natural >= 11 or total >= 15 or total - against >= 5)] += 1
        else:
            counts[1 - (natural <= 3 or total <= 4 or against - total >= 6)] += 1
    check = brew(
        observer="d6+4+observer",
        exceptional={"natural": 11, "total": 15, "margin": 5, "automatic": automatic},
        dramatic=[{"natural": 3, "automatic": automatic}, {"total": 4}, {"margin": 6}],
    ).check(skill=skill, observers=rating)
    assert degrees(check) == pytest.approx([count / 216 for count in counts], abs=1e-12)
    assert engines_agree(check)


def test_modifiers_change_the_size_of_a_pool():
    pools = brew(sneak="(skill)d10!>=8", observer="(observer)d10!>=8", exceptional={"total": 5})
    values = {"skill": 4, "observers": [3, 2], "modifier": 2, "observer_modifier": 1}
    expected = degrees(so.wod.Sneak(**values, ties="observer", both_fail="noticed"))
    assert degrees(pools.check(**values, ties="observer")) == pytest.approx(expected, abs=1e-12)


def test_a_fixed_number_to_beat():
    assert brew(observer=7).encounter("untrained", "master").odds().hidden == pytest.approx(21 / 36)


def test_conditions_are_a_point_either_way_unless_given():
    assert brew().conditions == {"normal": {}, "poor": {"modifier": -1}, "good": {"modifier": 1}}
    fog = brew(conditions={"Fog": {"observer_modifier": -2}}, tiers={"Rookie": 1})
    assert fog.encounter("rookie", "rookie", "fog").changes == {
        "skill": 1,
        "observers": (1,),
        "observer_modifier": -2,
    }


def test_the_rules_are_echoed():
    check = brew(ties="Observer", exceptional={"natural": 12}, dramatic={"margin": 4}).check
    assert check.name == "alleys.sneak"
    assert (check.declared["ties"].standing, check.declared["ties"].default) == (
        "ruling",
        "observer",
    )
    notes = " ".join(note.text for note in check.notes)
    for words in ["2d6 plus the sneak's rating", "natural 12 always wins", "Losing by 4 or"]:
        assert words in notes
        assert words in check.__doc__


def test_nothing_is_registered():
    before = dict(CATALOG.checks), dict(CATALOG.systems)
    brew(name="unseen")
    assert before == (CATALOG.checks, CATALOG.systems)


class Nervous(brew().check):
    def contest(self):
        return super().contest().replace(ties="observer")


def test_checks_survive_pickling():
    check = fate()(skill=3, observers=2)
    for each in check, type(check), Nervous, so.Scene(check, legs=2), Nervous(skill=1, observers=1):
        assert pickle.loads(pickle.dumps(each)) == each


def test_a_fresh_process_runs_it():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        table = so.sweep(fate()(skill=0, observers=2), skill=[1, 4], executor=pool)
    expected = [so.fate.Hide(skill=skill, observers=2).odds().hidden for skill in (1, 4)]
    assert list(table.hidden) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sneak": "2d6+"}, r"(?s)sneak roll of alleys.*\^"),
        ({"sneak": "2d6+observer"}, "Unknown variable 'observer'"),
        ({"observer": "2d6+skill"}, "observer roll of alleys: Unknown variable 'skill'"),
        ({"sneak": "2d6"}, "must use skill"),
        ({"sneak": "d(skill)"}, "sides, not 0"),
        ({"exceptional": {"natural": 20}}, "cannot show a natural 20.*2 to 12"),
        ({"dramatic": {"natural": 1}}, "cannot show a natural 1"),
        ({"exceptional": {"natural": 7}, "dramatic": {"natural": 7}}, "both"),
        ({"tiers": [1, 2]}, "one each for"),
        ({"tiers": {}}, "at least one tier"),
        ({"conditions": {"fog": {"modifer": 1}}}, "Did you mean 'modifier'"),
        ({"observer": "7", "sneak": "5+skill", "ties": "reroll"}, "never end"),
    ],
)
def test_a_bad_rule_is_refused_at_once(changes, cause):
    with pytest.raises(so.InputError, match=cause):
        brew(**changes)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tie": "sneak"}, "Extra inputs"),
        ({"ties": "sneek"}, "Did you mean 'sneak'"),
        ({"exceptional": {}}, "Give a margin"),
        ({"exceptional": {"margin": 0}}, "greater than or equal to 1"),
        ({"dramatic": {"total": 3, "automatic": False}}, "needs a natural"),
    ],
)
def test_a_bad_field_is_refused(changes, cause):
    with pytest.raises(ValidationError, match=cause):
        brew(**changes)


@pytest.mark.parametrize(
    ("dialect", "hidden"),
    [({}, 1 / 3), ({"dialect": "plain"}, 1 / 3), ({"dialect": "Roll20"}, 1 / 2)],
)
def test_a_system_reads_its_dice_in_its_dialect_which_is_plain_by_default(dialect, hidden):
    check = brew(sneak="(skill)d6>4", observer="1", **dialect).check(skill=1, observers=0)
    assert check.odds().hidden == pytest.approx(hidden, abs=1e-12)
    assert pickle.loads(pickle.dumps(check)) == check
