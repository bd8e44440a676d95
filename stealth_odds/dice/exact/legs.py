"""The exact outcome of one leg, from those of its members."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from stealth_odds.dice.contest import Contest
from stealth_odds.dice.counts import Columns
from stealth_odds.dice.distribution import clamp_underflow
from stealth_odds.dice.exact.budget import require_small_grid
from stealth_odds.dice.exact.contests import by_best_score, read_throws, side_of
from stealth_odds.dice.exact.group_rules import GroupRule, group_rule
from stealth_odds.dice.exact.observers import Engine, ObserverCases, SharedCases
from stealth_odds.dice.grouping import Floats, Ints, distinct, total_weights_by_row
from stealth_odds.dice.outcomes import Degree, Outcome, as_outcome
from stealth_odds.dice.scene_roll import SceneRoll

_NUMBERS_AT_ONCE = 131_072
_NO_MARKS = Outcome(Degree.SUCCESS)  # a set of marks is kept as this outcome with those marks


class Legs(NamedTuple):
    """Some legs' chances of each outcome. Each stands for a whole scene, or one case of it."""

    outcomes: list[Outcome]
    chances: Floats  # by leg and outcome
    weights: Floats  # by leg: the chance of its case


def fresh_legs(scenes: Sequence[SceneRoll], engine: Engine) -> Legs:
    """A leg for each scene. They must have one size of party, `need`, ranking and tie rule."""
    first, size, rule = scenes[0], len(scenes[0].members), group_rule(scenes[0])
    shared = SharedCases(engine.distribution, cost=rule.cost)
    cases = [shared.of(scene.members) for scene in scenes]
    # From here on, every scene's cases lie end to end.
    require_small_grid(sum([len(each.chances) for each in cases]) * min(size, len(scenes)))
    scene_of = np.arange(len(scenes)).repeat([len(each.chances) for each in cases])
    values, best = distinct(np.concatenate([each.values[each.best] for each in cases]))
    chances = np.concatenate([each.chances for each in cases])
    outcomes, table, rows = _members_chances(scenes, values, engine)
    levels = first.levels(outcomes)
    level_places = [
        [levels.index(first.level_of(outcome, place)) for outcome in outcomes]
        for place in range(size)
    ]
    ways = [_tie_ways(scenes, cases, place) for place in range(size)]

    totals: defaultdict[Outcome, Any] = defaultdict(float)  # for each set of marks
    step = max(1, _NUMBERS_AT_ONCE // (rule.most_tallies * len(levels)))
    for block in (slice(start, start + step) for start in range(0, len(chances), step)):
        members = []
        for place, way in enumerate(ways):
            by_way = table[:, :, rows[place][scene_of[block]], best[block]]
            by_outcome = by_way[0] if way is None else (by_way * way[:, None, block]).sum(axis=0)
            members.append(
                _by_marks(outcomes, clamp_underflow(by_outcome), level_places[place], len(levels))
            )
        for marks, deciding in _decide(members, rule).items():
            weighted = deciding * chances[block]
            totals[marks] += np.array(
                [np.bincount(scene_of[block], w, len(scenes)) for w in weighted]
            )
    found = [level.with_marks_of(marks) for marks in totals for level in levels]
    return Legs(found, np.concatenate(list(totals.values())).T, np.ones(len(scenes)))


def lone_riding_leg(member: Contest, engine: Engine) -> Legs:
    """A case for each throw of a lone sneak, which stands for every leg."""
    cases = SharedCases(engine.distribution).of([member])
    weights, outcomes, ends = outcomes_by_throw(member, cases.values, engine)
    by_throw = ends.swapaxes(0, 1).reshape(len(weights), -1)
    met = np.broadcast_to((cases.chances * cases.tie_ways(member)).ravel(), by_throw.shape)
    return Legs(outcomes, total_weights_by_row(by_throw, met, len(outcomes)), weights)


def throws_of(member: Contest, engine: Engine) -> tuple[Columns, Floats]:
    """Each throw that a member can make, and its chance."""
    dice, bonus = member.dice()
    thrown = engine.joint(dice)
    return member.throws(thrown.columns, bonus), thrown.weights


def outcomes_by_throw(
    member: Contest, best: Ints, engine: Engine
) -> tuple[Floats, list[Outcome], Ints]:
    """Each throw's chance, some outcomes, and which of those is in each cell of `read_throws`."""
    throws, weights = throws_of(member, engine)
    require_small_grid(len(weights) * len(best))
    codes, which = distinct(read_throws(member, throws, best))
    return weights, list(map(as_outcome, codes.tolist())), which


def _members_chances(
    scenes: Sequence[SceneRoll], values: Ints, engine: Engine
) -> tuple[list[Outcome], Floats, Ints]:
    """The members' outcomes, their chances, and the row of each member by place and scene.

    The chances are by way to settle a tie, outcome, row and best score. Members who throw and are
    read alike share a row.
    """
    alike: defaultdict[object, list[tuple[int, Contest]]] = defaultdict(list)
    for slot, member in enumerate([member for scene in scenes for member in scene.members]):
        alike[member.rules()].append((slot, member))
    rows = np.empty(len(scenes) * len(scenes[0].members), np.int64)
    tables, start = [], 0
    for group in alike.values():
        slots, members = zip(*group, strict=True)
        sneaks = side_of([member.dice() for member in members], engine.joint)
        rows[list(slots)] = start + sneaks.rows
        start += len(sneaks.sizes)
        tables.append(by_best_score(members[0], sneaks, values))
    codes = np.unique(np.concatenate([own for own, _ in tables]))
    table, start = np.zeros((len(tables[0][1]), len(codes), start, len(values))), 0
    for own, chances in tables:
        stop = start + chances.shape[1]
        table[:, codes.searchsorted(own), start:stop] = np.moveaxis(chances, 3, 1)
        start = stop
    return list(map(as_outcome, codes.tolist())), table, rows.reshape(len(scenes), -1).T


def _tie_ways(
    scenes: Sequence[SceneRoll], cases: Sequence[ObserverCases], place: int
) -> Floats | None:
    """If ties are rerolled: the chance that one member wins a tie, and loses it, in every case."""
    if scenes[0].members[0].ties != "reroll":
        return None
    pairs = zip(scenes, cases, strict=True)
    return np.concatenate([each.tie_ways(scene.members[place]) for scene, each in pairs], axis=1)


def _by_marks(
    outcomes: list[Outcome], chances: Floats, levels: Sequence[int], level_count: int
) -> dict[Outcome, Floats]:
    """For each set of marks, a member's chance to have it, by level and case.

    `chances` are by outcome and case, and `levels` has the place of each outcome's level.
    """
    by_marks: dict[Outcome, Floats] = {}
    for outcome, level, by_case in zip(outcomes, levels, chances, strict=True):
        marks = _NO_MARKS.with_marks_of(outcome)
        if marks not in by_marks:
            by_marks[marks] = np.zeros((level_count, len(by_case)))
        by_marks[marks][level] += by_case
    return by_marks


def _decide(members: Sequence[dict[Outcome, Floats]], rule: GroupRule) -> dict[Outcome, Floats]:
    """For each set of the whole party's marks, the chance that the leg ends at each level."""
    party = {_NO_MARKS: np.ones((1, 1, 1))}
    for done, member in enumerate(members):
        before, party = party, {}
        for marks, by_level in member.items():
            sides = rule.sides(by_level)
            for held, tallies in before.items():
                grown, both = rule.add_member(tallies, sides, done), held.with_marks_of(marks)
                party[both] = party[both] + grown if both in party else grown
    return {marks: tallies.reshape(-1, tallies.shape[-1]) for marks, tallies in party.items()}
