"""The exact distribution of a function of some rolls."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from stealth_odds.dice.distribution import Distribution, distinct_in_range, far_beyond
from stealth_odds.dice.exact.budget import require_small_grid
from stealth_odds.dice.functions import Function, apply
from stealth_odds.dice.grouping import Ints, distinct, spread, total_weights
from stealth_odds.dice.tails import FAR, next_values
from stealth_odds.errors import InputError, TooLargeError

_STILL_FAR = FAR // 10_000  # a value from far in a tail is this large after any usual division
_LOOK_AHEAD = 2_000  # values past the cut that a function of one roll is tried on


class FunctionTable(NamedTuple):
    """The values that a function gives, and which of them each combination of throws leads to."""

    outcomes: Ints
    places: Ints


def tabulate(function: Function, parts: Sequence[Distribution]) -> FunctionTable:
    """A function's result for every combination of the parts' values."""
    require_small_grid(math.prod([len(part.outcomes) for part in parts]))

    def results(values: Sequence[Ints]) -> Ints:
        throws = np.meshgrid(*values, indexing="ij", copy=False) if len(values) > 1 else values
        found = apply(function, *[each.ravel() for each in throws])
        return spread(found, (throws[0].size,)).reshape(throws[0].shape)

    if not any(any(part.endless()) for part in parts):
        return FunctionTable(*distinct_in_range(results([p.outcomes for p in parts]).ravel()))
    try:
        values = results([part.possible_values() for part in parts])
    except TooLargeError:
        raise
    except InputError:  # a function need not work far out in a tail, where a table would run out
        values = results([part.outcomes.clip(*part.near()[0][[0, -1]]) for part in parts])
    outcomes, places = distinct_in_range(values.ravel())
    if max(outcomes.item(-1), -outcomes.item(0)) > _STILL_FAR:
        near = values[tuple(part.near_slice() for part in parts)]
        outcomes, merged = distinct(from_a_tail(outcomes, int(np.abs(near).max())))
        return FunctionTable(outcomes, merged[places])
    if len(parts) == 1:
        return _with_rare_results(FunctionTable(outcomes, places), parts[0], results)
    return FunctionTable(outcomes, places)


def of_a_family(family: Sequence[Any], parts: Sequence[Distribution]) -> list[Distribution]:
    """The distribution of each `OfAFamily` function of its own part, which has no endless tail."""
    sizes = [len(part.outcomes) for part in parts]
    values = np.concatenate([part.outcomes for part in parts])
    results = spread(apply(family[0].in_turn(family, sizes), values), values.shape)
    outcomes, places = distinct_in_range(results)
    owners = np.arange(len(parts), dtype=np.int64).repeat(sizes)
    pairs, places = distinct(owners * len(outcomes) + places)
    weights = total_weights(places, np.concatenate([part.weights for part in parts]))
    owners, places = np.divmod(pairs, len(outcomes))
    outcomes, starts = outcomes[places], owners.searchsorted(np.arange(len(parts) + 1)).tolist()
    return [
        Distribution.bounded(outcomes[start:stop], weights[start:stop], part.cut)
        for part, (start, stop) in zip(parts, pairwise(starts), strict=True)
    ]


def combine(table: FunctionTable, parts: Sequence[Distribution]) -> Distribution:
    """The distribution of a tabulated function, for parts with these weights."""
    first, *others = parts
    weights, cut = first.weights, first.cut
    for part in others:
        weights, cut = (weights[:, None] * part.weights).ravel(), cut + part.cut
    weights = total_weights(table.places, weights, len(table.outcomes))
    if others:  # keeps rounding from compounding down a long series
        weights /= math.fsum(weights.tolist())
    return Distribution.bounded(table.outcomes, weights, cut)


def from_a_tail(results: Ints, usual: int = 0) -> Ints:
    """What a function makes of an endless tail, say by halving it, is an endless tail too."""
    return far_beyond(results, max(_STILL_FAR, usual))


def _with_rare_results(
    table: FunctionTable, roll: Distribution, results: Callable[[Sequence[Ints]], Ints]
) -> FunctionTable:
    """Adds what only a value past the cut gives, as `== 499` does for an exploding d6."""
    near, (down, up) = roll.near()[0], roll.endless()
    further = [next_values(near, _LOOK_AHEAD)] if up else []
    if down:
        further.append(-next_values(-near[::-1], _LOOK_AHEAD))
    with suppress(InputError):
        outcomes = np.union1d(table.outcomes, from_a_tail(results([np.concatenate(further)])))
        return FunctionTable(outcomes, outcomes.searchsorted(table.outcomes)[table.places])
    return table
