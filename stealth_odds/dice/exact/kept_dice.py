"""The total of the highest few dice, worked out for each value that the lowest kept die can show.

That value is the floor. The total is the floor for each kept die, plus their excess over it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stealth_odds.dice.distribution import SMALLEST_WEIGHT, Distribution, clamp_underflow
from stealth_odds.dice.exact.budget import require_small_grid, require_within_budget
from stealth_odds.dice.exact.ranks import nth_highest
from stealth_odds.dice.exact.sums import with_tails
from stealth_odds.dice.grouping import Floats, Ints, total_weights
from stealth_odds.dice.tails import TAIL


class _Die(NamedTuple):
    """One die's weights below, at and above each floor."""

    below: Floats
    at: Floats
    above: Floats
    by_value: Floats  # the weight of each value, from the lowest floor up
    steps: Ints  # how far each floor is above the lowest

    @staticmethod
    def of(roll: Distribution, floors: Ints) -> "_Die":
        values, weights = roll.near()
        start, steps = values.searchsorted(floors[0]), floors - floors[0]
        by_value = total_weights(values[start:] - floors[0], weights[start:], steps.item(-1) + 1)
        return _Die(*Distribution(values, weights).below_at_above(floors), by_value, steps)

    def by_excess(self, place: int) -> Floats:
        """The weight of each excess over one floor, where an excess of 0 has none."""
        return np.concatenate([[0.0], self.by_value[self.steps[place] + 1 :]])


def keep_highest(rolls: Sequence[Distribution], keep: int) -> Distribution:
    """The total of the `keep` highest of one throw of each.

    It is remembered from one call to the next. That goes by the dice's chances, and not by the
    rules behind them, so it cannot go stale.
    """
    alike = Counter(rolls).items()
    dice = tuple((x.outcomes.tobytes(), x.weights.tobytes(), x.cut, times) for x, times in alike)
    found = _remembered(dice, keep)
    return Distribution(found.outcomes.copy(), found.weights.copy(), found.cut)  # users get these


@lru_cache(maxsize=256)
def _remembered(dice: tuple[tuple[bytes, bytes, float, int], ...], keep: int) -> Distribution:
    rolls = []
    for outcomes, weights, cut, times in dice:
        die = Distribution(np.frombuffer(outcomes, np.int64), np.frombuffer(weights), cut)
        rolls += [die] * times
    return _keep_highest(rolls, keep)


def _keep_highest(rolls: Sequence[Distribution], keep: int) -> Distribution:
    alike = Counter(rolls)
    down, up = (any(roll.endless()[end] for roll in alike) for end in (0, 1))
    if len(alike) == 1 and not (down or up):
        floors, cut = rolls[0].outcomes, len(rolls) * rolls[0].cut
    else:
        last = nth_highest(rolls, keep)
        (floors, chances), cut, down = last.near(), last.cut, last.endless()[0]
        if down or up:
            likely = (chances >= TAIL).nonzero()[0]
            floors, cut = floors[likely[0] : likely[-1] + 1], cut + TAIL * len(floors)
    top = max(int(roll.near()[0][-1]) for roll in alike)
    reach = (top - floors + 1).astype(float)
    require_small_grid(int(keep**3 * reach[0]))
    # Like dice are far quicker to count together, so the commonest go first.
    ((commonest, times),) = alike.most_common(1)
    work = keep**3 * (reach * (1 + (len(rolls) - times) * (reach + 30) / 3)).sum()
    require_within_budget(work + (keep * reach[-1]) ** 2, "There are too many dice kept")
    dice = {roll: _Die.of(roll, floors) for roll in alike}
    first, others = dice[commonest], [dice[roll] for roll in rolls if roll is not commonest]
    ranks = _ranks_of_like_dice(first, times, keep)
    totals = np.arange(keep * floors.item(0), keep * top + 1, dtype=np.int64)
    weights = np.zeros(len(totals))
    for place, excesses in _excesses(first, keep, top - floors.item(-1)):
        if others:
            state = clamp_underflow(ranks[..., place, None] * excesses[:, None])
            for die in others:
                state = _with_another(state, die, place)
            by_excess = state[:, keep].sum(axis=0)
        else:
            by_excess = ranks[:, keep, place] @ excesses
        start = keep * first.steps.item(place)
        weights[start : start + len(by_excess)] += by_excess
    found = Distribution.tally(totals, weights)
    return with_tails(found.outcomes, found.weights, cut, down, up)


def _ranks_of_like_dice(die: _Die, times: int, keep: int) -> Floats:
    """Chances by the dice above a floor, the dice at or above it (up to `keep`), and floor."""
    state = np.zeros((keep, keep + 1, len(die.at)))
    state[0, 0] = 1
    for done in range(times):
        state = _after_a_die(state, die.below, die.at, state[:-1] * die.above)
        if done % 2:  # two steps of SMALLEST_WEIGHT cannot underflow
            state = clamp_underflow(state)
    return clamp_underflow(state)


def _excesses(die: _Die, keep: int, reach: int) -> Iterator[tuple[int, Floats]]:
    """Each floor's place, with chances by the like dice known to be above it, and their excess.

    It goes down from the highest floor, above which no die shows more than `reach`. A die that is
    above one floor is at the next floor up or above that too, so each table follows from the last.
    """
    table, so_far = np.zeros((keep, (keep - 1) * reach + 1)), np.ones(1)
    table[0, 0] = 1
    if die.above[-1]:
        one = die.by_excess(-1) / die.above[-1]
        for dice in range(1, keep):
            so_far = clamp_underflow(np.convolve(so_far, one))
            table[dice, : len(so_far)] = so_far
    splits, gaps = _splits(die, keep), np.diff(die.steps).tolist()
    may_underflow = die.by_value[die.by_value > 0].min(initial=1) ** (keep - 1) < SMALLEST_WEIGHT
    for place in range(len(gaps), 0, -1):
        yield place, table
        table = _skewed(splits[place] @ table, gaps[place - 1])
        table = clamp_underflow(table) if may_underflow else table
    yield 0, table


def _splits(die: _Die, keep: int) -> Floats:
    """Chances by floor, the number of dice known to reach it, and how many of those are above."""
    reached = np.maximum(die.at + die.above, SMALLEST_WEIGHT)[:, None]
    at, above = die.at[:, None] / reached, die.above[:, None] / reached
    splits = np.zeros((len(reached), keep, keep))
    splits[:, 0, 0] = 1
    for dice in range(1, keep):
        row = splits[:, dice - 1] * at
        row[:, 1:] += splits[:, dice - 1, :-1] * above
        splits[:, dice] = clamp_underflow(row)
    return splits


def _skewed(table: Floats, gap: int) -> Floats:
    """A table with each row moved right by `gap` more than the row before it."""
    rows, width = table.shape
    padded = np.zeros((rows, width + rows * gap))
    padded[:, :width] = table
    return padded.ravel()[: padded.size - rows * gap].reshape(rows, -1)


def _with_another(state: Floats, die: _Die, place: int) -> Floats:
    """Adds a die to chances by dice above one floor, dice at or above it, and excess."""
    # No row can overflow into the next, so one flat convolution serves them all.
    lower = state[:-1]
    raised = np.convolve(lower.ravel(), die.by_excess(place))[: lower.size].reshape(lower.shape)
    return clamp_underflow(_after_a_die(state, die.below[place], die.at[place], raised))


def _after_a_die(state: Floats, below: Floats, at: Floats, raised: Floats) -> Floats:
    """Moves each chance on by where one more die falls. `raised` is for a die above the floor."""
    reached = state * at
    reached[1:] += raised
    after = state * below
    after[:, 1:] += reached[:, :-1]
    after[:, -1] += reached[:, -1]
    return after
