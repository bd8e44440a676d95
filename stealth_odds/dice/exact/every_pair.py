"""Each of some sneaks against each of some sets of observers, with no contest for each pair.

Both are given as contests: of the first only the sneak and the rules are read, and of the second
only the observers.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from stealth_odds.dice.contest import Contest
from stealth_odds.dice.exact.batches import stacked
from stealth_odds.dice.exact.contests import best_scores, by_best_score, sneaks_side
from stealth_odds.dice.exact.observers import Engine, best_of, ties_won_and_lost
from stealth_odds.dice.exact.sums import require_an_end
from stealth_odds.dice.grouping import Floats, Ints
from stealth_odds.dice.roll import Roll

T = TypeVar("T")

_OBSERVERS_AT_ONCE = 128
_CHANCES_AT_ONCE = 65_000  # sneaks, times the observers' scores
_THROWS_AT_ONCE = 65_000  # of the sneaks, times the observers' scores


def settle_every_pair(
    sneaks: Sequence[Contest], observers: Sequence[Contest], engine: Engine
) -> Floats:
    """Weights by sneak, observers and degree."""
    table = np.empty((len(sneaks), len(observers), 4))
    for start in range(0, len(observers), _OBSERVERS_AT_ONCE):
        columns = slice(start, start + _OBSERVERS_AT_ONCE)
        best, best_weights, _ = best_scores(observers[columns], engine)
        for rows in _in_groups(sneaks, _CHANCES_AT_ONCE // len(best)):
            group = [sneaks[row] for row in rows]
            chances = np.concatenate([*_by_best_score(group, best, engine)], axis=1)
            if group[0].ties == "reroll":
                found = _with_roll_offs(group, observers[columns], chances, best_weights, engine)
            else:
                found = best_weights @ chances[0]
            table[rows, columns] = found
    return table


def _in_groups(sneaks: Sequence[Contest], most: int) -> Iterator[list[int]]:
    """The places of sneaks who can be read together, up to so many at a time."""
    alike: defaultdict[object, list[int]] = defaultdict(list)
    for row, sneak in enumerate(sneaks):
        alike[sneak.family()].append(row)
    return (part for rows in alike.values() for part in _in_parts(rows, most))


def _by_best_score(sneaks: list[Contest], best: Ints, engine: Engine) -> Iterator[Floats]:
    """For a few sneaks at a time: chances by who wins a tie, sneak, best score and degree."""
    throws = max(len(engine.joint(each.dice()[0]).weights) for each in sneaks)
    for part in _in_parts(sneaks, _THROWS_AT_ONCE // (throws * len(best))):
        rules, ours = sneaks_side(part, engine)
        yield by_best_score(rules, ours, best, degrees_only=True)[1][:, ours.rows]


def _in_parts(things: list[T], most: int) -> Iterator[list[T]]:
    size = max(1, most)
    return (things[start : start + size] for start in range(0, len(things), size))


def _with_roll_offs(
    sneaks: Sequence[Contest],
    observers: Sequence[Contest],
    chances: Floats,
    best_weights: Floats,
    engine: Engine,
) -> Floats:
    """Weights by sneak, observers and degree, where ties are rerolled.

    `chances` go by who wins a tie, sneak, best score and degree, and `best_weights` by observers
    and best score.
    """
    theirs = [each.roll_off_dice()[1] for each in observers]
    rolls = list(dict.fromkeys(roll for each in theirs for roll in each))
    ends = _roll_offs([each.roll_off_dice()[0] for each in sneaks], rolls, engine)
    roll_offs = dict(zip(rolls, ends, strict=True))
    if all(len(each) == 1 for each in theirs):  # then who ties does not depend on the score
        lost, won = np.stack([roll_offs[roll] for (roll,) in theirs], axis=-1)[..., None]
        found: Floats = won * (best_weights @ chances[0]) + lost * (best_weights @ chances[1])
        return found
    columns = []
    for contest, own, weights in zip(observers, theirs, best_weights, strict=True):
        best = engine.distribution(best_of(contest.observers))
        by_observer = [roll_offs[roll][..., None] for roll in own]
        ways = ties_won_and_lost(contest, best.outcomes, by_observer, engine.distribution)
        score_chances = np.array(ways) * best.weights  # by who wins a tie, sneak and best score
        met = chances.compress(weights > 0, axis=2)
        columns.append((score_chances[:, :, None] @ met).sum(axis=0)[:, 0])
    return np.stack(columns, axis=1)


def _roll_offs(ours: Sequence[Roll], theirs: Sequence[Roll], engine: Engine) -> Floats:
    """The chances of losing and of winning a roll-off, by their roll, that result, and our roll."""
    engine.prepare(ours)
    values, weights, _ = stacked([engine.distribution(roll) for roll in ours])
    sides = np.array([engine.distribution(roll).below_at_above(values) for roll in theirs])
    below, _, above = sides.swapaxes(0, 1)
    ends = np.stack([above @ weights.T, below @ weights.T], axis=1)
    decided = ends.sum(axis=1, keepdims=True)
    require_an_end(decided.min())
    chances: Floats = ends / decided
    return chances
