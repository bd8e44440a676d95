"""Each built-in game's declared copy, against that game's rule in Python."""

from functools import cache
from itertools import product

import pytest

import stealth_odds as so
from stealth_odds.studies.catalog import catalog_of
from stealth_odds.studies.examples import game_copies
from stealth_odds.studies.spec import read_spec
from stealth_odds.systems import CATALOG

DEGREES = ("dramatic_failure", "failure", "success", "exceptional")
# A copy's rulings say that it has a plain modifier in place of these.
OTHER_CONDITIONS = {("dnd5e", "poor"), ("obscured", "poor"), ("obscured", "good")}

each_game = pytest.mark.parametrize("name", game_copies())


@cache
def both(name):
    spec = read_spec(game_copies()[name])
    assert [each.name for each in spec.systems] == [f"my_{name}"]
    return so.all_systems()[name], catalog_of(spec).systems[f"my_{name}"]


def assert_same_degrees(built_in, copy):
    wanted, found = ([getattr(x.odds(), degree) for degree in DEGREES] for x in (built_in, copy))
    assert found == pytest.approx(wanted, abs=1e-12), built_in


def test_only_shadowrun_has_no_copy():
    assert set(game_copies()) == (CATALOG.built_in & set(so.all_systems())) - {"shadowrun"}


@each_game
def test_it_has_the_games_tiers_and_words(name):
    game, copy = both(name)
    assert (copy.title, copy.tiers) == (f"My {game.title}", game.tiers)
    for key in "point_name", "default_group", "default_sees":
        assert getattr(copy.check, key) == getattr(game.check, key)
    for match in ("master", "untrained"), ("untrained", "master"):
        checks = (x.encounter(*match).replace(modifier=-2) for x in (game, copy))
        wanted, found = (check.odds().outcomes.loc[lambda x: x > 0].to_dict() for check in checks)
        assert found == pytest.approx(wanted, abs=1e-12)


@each_game
def test_every_pair_of_tiers_has_the_same_degrees(name):
    game, copy = both(name)
    # The larger penalties empty a pool, and put a roll more than 10 short.
    changes = [{"modifier": each} for each in (0, -12, -3, -1, 2, 9)]
    if game.observer_parameter:
        changes += [{"modifier": -2, "observer_modifier": each} for each in (-4, 3)]
    for sneak, guard, guards, change in product(game.tiers, game.tiers, (1, 3), changes):
        checks = (x.encounter(sneak, [guard] * guards).replace(**change) for x in (game, copy))
        assert_same_degrees(*checks)


@each_game
def test_conditions_unlike_guards_and_parties_have_the_same_degrees(name):
    game, copy = both(name)
    for conditions, scene in product(game.conditions, [{}, {"party": [3, 2, 0], "legs": 2}]):
        if (name, conditions) not in OTHER_CONDITIONS:
            match = "trained", ["novice", "expert"], conditions
            assert_same_degrees(*(x.encounter(*match, **scene) for x in (game, copy)))


def test_a_desperate_position_makes_a_failure_dramatic():
    game, copy = both("blades")
    for skill in range(4):
        assert_same_degrees(
            game.check(skill=skill, position="desperate"), copy.check(skill=skill, desperate=True)
        )


@each_game
def test_points_buy_as_much_in_a_heist(name):
    def hidden(system, points):
        stages = [so.Stage(x, system.encounter("trained", x)) for x in ("novice", "expert")]
        return so.Heist(stages, points=points).odds().hidden

    for points in (1, 4) if name != "obscured" else (0,):  # whose players have no points
        wanted, found = (hidden(each, points) for each in both(name))
        assert found == pytest.approx(wanted, abs=1e-12)
