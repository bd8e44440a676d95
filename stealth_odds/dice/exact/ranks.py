"""Order statistics: the highest of several rolls, and the nth highest."""

from collections.abc import Iterable, Sequence

import numpy as np

from stealth_odds.dice import pools
from stealth_odds.dice.distribution import SMALLEST_WEIGHT, Distribution, clamp_underflow
from stealth_odds.dice.exact.budget import require_small_grid, require_within_budget
from stealth_odds.dice.grouping import Floats, distinct
from stealth_odds.dice.outcomes import holds_outcomes, sort_key
from stealth_odds.dice.roll import Ranked, Roll


def count_up_to(most: int, events: Iterable[Sequence[Floats]], shape: Sequence[int]) -> Floats:
    """The chance that 0, 1, ... `most` or more of some independent events happen.

    Each event is its chance of happening and of not: subtracting one from 1 would lose a tail.
    """
    counts = np.zeros((most + 1, *shape))
    counts[0] = 1
    for done, (happens, fails) in enumerate(events):
        moved = counts[:-1] * happens
        counts[:-1] *= fails
        counts[1:] += moved
        if done % 2:  # two steps of SMALLEST_WEIGHT cannot underflow
            counts = clamp_underflow(counts)
    return clamp_underflow(counts)


def without_sure_dice(roll: Ranked, dice: Sequence[Distribution]) -> Roll | None:
    """The same roll with fewer dice to rank, if one kind of die never shows less than the others.

    `dice` has the distribution of each of its dice.
    """
    kinds = dict(zip(roll.rolls, dice, strict=True))
    ends = {die: (each.outcomes.item(0), each.outcomes.item(-1)) for die, each in kinds.items()}
    top = max(ends, key=ends.__getitem__)
    rest = [die for die in roll.rolls if die is not top]
    if not rest or any(ends[die][1] > ends[top][0] for die in rest):
        return None
    if any(holds_outcomes(each.outcomes) for each in kinds.values()):  # codes are not in order
        return None
    on_top = len(roll.rolls) - len(rest)
    nth, left = (roll.nth, [top] * on_top) if on_top >= roll.nth else (roll.nth - on_top, rest)
    if not roll.summed:
        return pools.nth_highest(nth, *left)
    kept = pools.highest(*left, keep=nth)
    return pools.total(kept, pools.pool(roll.nth - nth, top))


def nth_highest(rolls: Sequence[Distribution], nth: int) -> Distribution:
    """The `nth` highest of one throw of each."""
    kinds = dict.fromkeys(rolls)
    if all(holds_outcomes(roll.outcomes) for roll in kinds):
        return _nth_best_outcome(rolls, nth)
    values = distinct(np.concatenate([roll.outcomes for roll in kinds]))[0]
    low, high = (sorted([roll.outcomes.item(end) for roll in rolls])[-nth] for end in (0, -1))
    values = values[(values >= low) & (values <= high)]
    require_small_grid(len(values) * max(nth, len(kinds)))
    require_within_budget(10 * len(rolls) * nth * len(values), "There are too many dice to rank")
    sides = {roll: roll.below_at_above(values) for roll in kinds}
    reaches = {roll: (at + above, below) for roll, (below, at, above) in sides.items()}
    counts = count_up_to(nth, (reaches[roll] for roll in rolls), values.shape)
    counts /= counts.sum(axis=0)
    at_least, under = (
        np.concatenate([counts[-1], [0]]),
        np.concatenate([counts[:-1].sum(axis=0), [1]]),
    )
    # Each weight is a difference within whichever tail is the smaller.
    weights = np.where(under[1:] < 0.5, under[1:] - under[:-1], at_least[:-1] - at_least[1:])
    return Distribution(
        values, np.maximum(weights, SMALLEST_WEIGHT), sum(roll.cut for roll in rolls)
    )


def _nth_best_outcome(rolls: Sequence[Distribution], nth: int) -> Distribution:
    """Outcomes' codes are not in order of degree, so their places in that order are ranked."""
    codes = np.unique(np.concatenate([roll.outcomes for roll in rolls]))
    places = sort_key(codes).argsort().argsort()
    ranked = [
        Distribution.tally(places[codes.searchsorted(roll.outcomes)], roll.weights, roll.cut)
        for roll in rolls
    ]
    found = nth_highest(ranked, nth)
    return Distribution.tally(codes[places.argsort()][found.outcomes], found.weights, found.cut)
