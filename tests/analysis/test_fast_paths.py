"""A sweep's cells are worked out together. These tests count calls, so a lost fast path shows."""

from unittest import mock

import pytest

import stealth_odds as so
from stealth_odds.analysis.evaluation import sides_apart
from stealth_odds.analysis.evaluation.probes import probe
from stealth_odds.checks.homebrew.reading import Reading
from stealth_odds.dice.exact import together
from stealth_odds.studies.examples import example_text
from stealth_odds.studies.study import parse_study
from tests.baselines.drafts import DOCKS, GAME
from tests.studies.gallery import GAMES

GRID = {"skill": range(3, 13), "observers": range(3, 13)}
OTHER_GRIDS = {
    "blades": {"skill": range(5), "modifier": range(-3, 4)},
    "savage-worlds": {"skill": [4, 6, 8, 10, 12], "modifier": range(-6, 7)},
}


def calls_in_sweep(check, axes):
    """How many grids are worked out side by side, and how many groups cell by cell."""
    every_pair = sides_apart.settle_every_pair
    with (
        mock.patch.object(sides_apart, "settle_every_pair", wraps=every_pair) as grid,
        mock.patch.object(together, "_together", wraps=together._together) as group,
    ):
        so.sweep(check, **axes)
    return grid.call_count, group.call_count


def declared_check(study):
    (system,) = parse_study(study).systems.values()
    return system.encounter("trained", "trained")


@pytest.mark.parametrize("name", so.all_systems())
def test_built_in_games(name):
    check = so.all_systems()[name].encounter("trained", "trained")
    expected = (0, 1) if name in OTHER_GRIDS else (1, 0)
    assert calls_in_sweep(check, OTHER_GRIDS.get(name, GRID)) == expected


@pytest.mark.parametrize("name", GAMES)
def test_games_in_the_gallery(name):
    check = declared_check(example_text(name))
    grid = {x: each for x, each in OTHER_GRIDS.get(name, GRID).items() if x in check.parameters}
    assert sum(calls_in_sweep(check, grid)) == 1


def test_a_declared_game_and_its_scenes():
    check = declared_check(GAME + DOCKS)
    assert sum(calls_in_sweep(check, GRID)) == 1
    scene = so.Scene(check, party=[1, 2], legs=2)
    assert calls_in_sweep(scene, {"observers": range(9), "modifier": range(9)}) == (0, 1)


def test_a_rule_in_python_goes_side_by_side_only_if_its_own_class_says_so():
    class Own(so.Opposed):
        skill: int
        observers: int
        separate_sides = True

        def contest(self):
            watch = so.d(20) + self.observers
            return so.Contest(sneak=so.d(20) + self.skill // 2, observers=watch, ties="sneak")

    class Changed(Own):
        pass

    assert calls_in_sweep(Own(skill=0, observers=0), GRID) == (1, 0)
    assert calls_in_sweep(Changed(skill=0, observers=0), GRID) == (0, 1)


def test_a_fault_in_the_fast_path_is_not_hidden():
    fault = mock.patch.object(sides_apart, "settle_every_pair", side_effect=TypeError("a slip"))
    with fault, pytest.raises(TypeError, match="a slip"):
        so.sweep(so.fate.Hide(skill=0, observers=0), **GRID)


def test_one_check_with_no_odds_costs_the_others_a_few_halvings():
    def read(result):
        return result.degree(exceptional=1 // (result.total - 2_001) == 1)

    class Own(so.Opposed):
        skill: int

        def contest(self):
            sneak = so.d(6) + 100 * self.skill
            return so.Contest(sneak=sneak, observers=4, ties="sneak", read=read)

    with mock.patch.object(together, "_together", wraps=together._together) as group:
        tried = probe(range(64), lambda skill: Own(skill=skill))
    assert [each.what for each in tried.skipped] == ["20"]
    assert tried.hidden.tolist() == pytest.approx([0.5] + [1] * 62)
    assert group.call_count == 1 + 2 * 6  # 64 is halved six times


def test_an_error_names_the_first_check_at_fault_whatever_its_group():
    class Own(so.Check):
        skill: int

        def resolve(self):
            if self.skill == 2:
                raise so.InputError("No roll.")
            return so.d(6).map(lambda face: face // (self.skill - 1) * 0 + so.Degree.SUCCESS)

    with pytest.raises(so.InputError, match=r"In Own\(skill=1\)"):
        so.sweep(Own(skill=0), skill=[0, 1, 2])


def test_a_game_that_rolls_under_reads_all_its_ratings_at_once():
    check = declared_check(example_text("call-of-cthulhu-7"))

    def readings(ratings):
        with mock.patch.object(Reading, "values", autospec=True, side_effect=Reading.values) as spy:
            so.sweep(check, skill=ratings, observers=ratings)
        return spy.call_count

    assert 0 < readings(range(10, 90, 8)) == readings(range(10, 90, 20))
