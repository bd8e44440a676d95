"""Exact contests. Those that share their rules are worked out together, as one array."""

import math
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np

from stealth_odds.dice.contest import Contest
from stealth_odds.dice.contest_result import won_or_lost
from stealth_odds.dice.counts import Columns
from stealth_odds.dice.exact.batches import Batch, NotTogetherError
from stealth_odds.dice.exact.budget import require_small_grid
from stealth_odds.dice.exact.counts import Joint
from stealth_odds.dice.exact.observers import Engine, Evaluate, best_of, tie_breaks
from stealth_odds.dice.grouping import Floats, Ints, distinct, total_weights
from stealth_odds.dice.outcomes import DEGREE_CODES, rank
from stealth_odds.dice.roll import Roll
from stealth_odds.dice.tails import FAR

T = TypeVar("T")

_FEW_PAIRS = 65_536  # of throws. So few are cheap to read, whether or not a contest needs them
_BEATS = {"sneak": np.greater_equal, "observer": np.greater}  # by who wins a tie


class Throws(NamedTuple):
    """One side's distinct rolls, with all their throws laid end to end."""

    rows: Ints  # by contest: which of the rolls it has
    sizes: list[int]  # by roll: how many throws it has
    cuts: Floats  # by roll
    owners: Ints  # by throw: which roll it is of
    columns: dict[str, Ints]  # by throw, as are the next two
    bonus: Ints
    weights: Floats


def settle(contests: Sequence[Contest], engine: Engine, degrees_only: bool = False) -> Batch:
    """The chance of each outcome, or of each of the four degrees, in each contest.

    The contests must be of one family. Each distinct sneak's roll is read once
    against every score that any observer can show, and each contest weighs those scores.
    """
    rules, ours = sneaks_side(contests, engine)
    best, best_weights, their_cuts = best_scores(contests, engine)
    pairs = len(ours.weights) * len(best)
    if len(contests) > 1 and max(pairs, best_weights.size) > _FEW_PAIRS:
        one_by_one = np.take(ours.sizes, ours.rows) @ np.count_nonzero(best_weights, axis=1)
        if max(pairs, best_weights.size) > min(2 * one_by_one, 8 * _FEW_PAIRS):
            raise NotTogetherError
    on_tie, tie_cuts = _ties(contests, best, best_weights, engine.distribution)
    outcomes, chances = by_best_score(rules, ours, best, degrees_only)
    weights = np.zeros((len(contests), len(outcomes)))
    for by_sneak, tie_chances in zip(chances, on_tie, strict=True):  # each way to settle a tie
        score_chances = best_weights * tie_chances  # by contest and best score
        outcome_chances = by_sneak[ours.rows]  # by contest, best score and outcome
        weights += (score_chances[:, None] @ outcome_chances)[:, 0]
    return Batch(outcomes, weights, ours.cuts[ours.rows] + their_cuts + tie_cuts)


def by_best_score(
    rules: Contest, sneaks: Throws, best: Ints, degrees_only: bool = False
) -> tuple[Ints, Floats]:
    """Some outcomes, and their chances by way to settle a tie, sneak, best score and outcome."""
    require_small_grid(len(sneaks.weights) * len(best))
    # The throws are the last axis, since numpy is quickest along a long one.
    readings = _read(rules, rules.throws(sneaks.columns, sneaks.bonus), best[:, None])
    codes, rows, owners, weights = _runs(readings, sneaks)
    outcomes, ends = (DEGREE_CODES, rank(codes)) if degrees_only else distinct(codes)
    shape = len(readings), len(best), len(sneaks.sizes), len(outcomes)
    places = (rows * len(sneaks.sizes) + owners) * len(outcomes) + ends
    found = total_weights(places, weights, math.prod(shape), max(sneaks.sizes))
    return outcomes, found.reshape(shape).swapaxes(1, 2)


def _runs(readings: Ints, sneaks: Throws) -> tuple[Ints, Ints, Ints, Floats]:
    """Each run of one sneak's throws that end alike: its outcome, row, sneak and weight.

    `readings` has a row of throws for each way to settle a tie and best score.
    """
    *others, count = readings.shape
    is_start = np.empty((*others, count + 1), bool)  # a last one, of no weight, ends each row
    np.not_equal(readings[..., 1:], readings[..., :-1], out=is_start[..., 1:-1])
    is_start[..., [0, *accumulate(sneaks.sizes)]] = True
    rows, throws = np.divmod(is_start.ravel().nonzero()[0], count + 1)
    weights = np.add.reduceat(np.concatenate([sneaks.weights, [0.0]]), throws)
    real = throws < count
    rows, throws = rows[real], throws[real]
    return readings.take(rows * count + throws), rows, sneaks.owners[throws], weights[real]


def read_throws(contest: Contest, throws: Columns, best: Ints) -> Ints:
    """The outcome of each throw against each best score, which is the last axis.

    The first axis is who wins a tie. It has the sneak and then the observer if ties are rerolled,
    and otherwise only the contest's own rule.
    """
    return _read(contest, {name: column[..., None] for name, column in throws.items()}, best)


def _read(contest: Contest, throws: Columns, best: Ints) -> Ints:
    """`read_throws`, for throws and best scores that already lie along different axes."""
    score = contest.scores(throws)
    lost, won = contest.lost_and_won(throws, best)
    winners = _BEATS if contest.ties == "reroll" else [contest.ties]
    return won_or_lost(lost, won, np.array([_BEATS[winner](score, best) for winner in winners]))


def _ties(
    contests: Sequence[Contest], best: Ints, best_weights: Floats, evaluate: Evaluate
) -> tuple[Any, Any]:
    """The chance of each way to settle a tie, by contest and best score; and the cuts."""
    if contests[0].ties != "reroll":
        return [1.0], 0.0
    # Raising both sides alike changes nothing here, so such contests share the work.
    keys = [(best_of(each.observers).split()[0], each.leads()) for each in contests]
    known: dict[object, tuple[Floats, Floats, float]] = {}
    possible = best_weights > 0
    for key, contest, scores in zip(keys, contests, possible, strict=True):
        if key not in known:
            known[key] = tie_breaks(contest, best[scores], evaluate)
    wins, losses, cuts = zip(*[known[key] for key in keys], strict=True)
    ways = np.zeros((2, *possible.shape))
    ways[0, possible], ways[1, possible] = np.concatenate(wins), np.concatenate(losses)
    return ways, np.array(cuts)


def sneaks_side(family: Sequence[Contest], engine: Engine) -> tuple[Contest, Throws]:
    """The distinct sneaks of some contests, and one contest that reads them all."""
    sneaks, rows = _distinct(family, [(each.dice(), each.score, each.read) for each in family])
    throws = _end_to_end([each.dice() for each in sneaks], rows, engine.joint)
    return family[0].reading_each(sneaks, throws.sizes), throws


def best_scores(contests: Sequence[Contest], engine: Engine) -> Batch:
    """The best of each contest's observers, with any endless tail at FAR."""

    def listed(roll: Roll) -> Joint:
        found = engine.distribution(roll)
        return Joint({"natural": found.outcomes}, found.weights, found.cut)

    engine.prepare([roll for each in contests for roll in each.observers])
    side = side_of([best_of(each.observers).split() for each in contests], listed)
    natural = side.columns["natural"]
    best, places = distinct(natural + side.bonus * (np.abs(natural) != FAR))
    require_small_grid(len(contests) * len(best))
    weights = np.zeros((len(side.sizes), len(best)))
    weights[side.owners, places] = side.weights
    return Batch(best, weights[side.rows], side.cuts[side.rows])


def side_of(rolls: Sequence[tuple[Any, int]], evaluate: Callable[[Any], Joint]) -> Throws:
    """Some rolls, each given as its dice and its bonus, as one array."""
    return _end_to_end(*_distinct(rolls, rolls), evaluate)


def _distinct(things: Sequence[T], keys: Sequence[Hashable]) -> tuple[list[T], Ints]:
    """The first thing with each key, and each thing's place among those."""
    first: dict[Hashable, tuple[int, T]] = {}
    pairs = zip(keys, things, strict=True)
    places = [first.setdefault(key, (len(first), thing))[0] for key, thing in pairs]
    return [thing for _, thing in first.values()], np.array(places, np.int64)


def _end_to_end(
    rolls: Sequence[tuple[Any, int]], rows: Ints, evaluate: Callable[[Any], Joint]
) -> Throws:
    dice, bonuses = zip(*rolls, strict=True)
    kinds = {each: evaluate(each) for each in dict.fromkeys(dice)}
    found = [kinds[each] for each in dice]
    sizes = [len(each.weights) for each in found]
    owners = np.arange(len(found), dtype=np.int64).repeat(sizes)
    columns = {
        name: np.concatenate([each.columns[name] for each in found]) for name in found[0].columns
    }
    bonus, weights = np.array(bonuses, np.int64)[owners], np.concatenate([x.weights for x in found])
    return Throws(rows, sizes, np.array([x.cut for x in found]), owners, columns, bonus, weights)
