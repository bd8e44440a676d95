"""Short conditions that pick out the situations which share one piece of advice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stealth_odds.dice.grouping import Floats, Ints

Rows = NDArray[np.bool_]


class Condition(NamedTuple):
    """The situations in which each feature has one of some values."""

    allowed: dict[int, list[int]]  # by feature. One that makes no difference is left out
    covers: Rows


def conditions_for(
    wanted: Rows, features: Ints, weights: Floats, is_ordered: Sequence[bool]
) -> Iterator[Condition]:
    """Conditions that between them hold in all the `wanted` situations, and in no other.

    This is a greedy set cover. Each condition starts as the weightiest situation that is left, and
    is widened as far as it can be. A situation that the crew never meets is no obstacle.

    Args:
        wanted: For each situation, whether it has the advice.
        features: By situation and feature. The first features are the first to be left out.
        weights: How much each situation matters.
        is_ordered: For each feature, whether its values must be a range.
    """
    left, found = wanted.copy(), list[Condition]()
    by_feature, barred = features.T.copy(), features[~wanted].T.copy()
    occurring = [np.unique(row).tolist() for row in by_feature]
    while left.any():
        seed = features[np.where(left, weights, -1).argmax()]
        allowed = _widened(seed, barred, occurring, is_ordered)
        fits = [_is_among(by_feature[feature], allowed[feature]) for feature in allowed]
        found.append(Condition(allowed, np.all([np.ones_like(wanted), *fits], axis=0)))
        left &= ~found[-1].covers
    times_covered = sum((each.covers for each in found), np.zeros(len(wanted), np.int64))
    for place in reversed(range(len(found))):  # later ones may have made an earlier one needless
        if (times_covered[found[place].covers] > 1).all():
            times_covered -= found.pop(place).covers
    yield from found


def _widened(
    seed: Ints, barred: Ints, occurring: Sequence[list[int]], is_ordered: Sequence[bool]
) -> dict[int, list[int]]:
    """The values to allow, so as to let in all that it can but none of the `barred` situations.

    Those go by feature and situation. One that no feature tells from the seed cannot be kept out.
    """
    kept_out = barred != seed[:, None]
    reasons = kept_out.sum(axis=0, dtype=np.int8)  # how many features keep each one out

    def kept_out_only_by(feature: int) -> Rows:
        only: Rows = (reasons == 1) & kept_out[feature]
        return only

    needed = []
    for feature in range(len(seed)):
        if kept_out_only_by(feature).any():
            needed.append(feature)
        else:
            reasons -= kept_out[feature]
    allowed = {}
    for feature in needed:
        own, excluded = int(seed[feature]), {*barred[feature][kept_out_only_by(feature)].tolist()}
        values = [x for x in occurring[feature] if x not in excluded]
        if is_ordered[feature]:
            values = [x for x in values if not any(min(x, own) < y < max(x, own) for y in excluded)]
        allowed[feature] = values
        reasons -= kept_out[feature] & _is_among(barred[feature], values)
    return allowed


def _is_among(column: Ints, values: list[int]) -> Rows:
    """`np.isin`, which is slow for so few values."""
    among: Rows = np.logical_or.reduce([column == value for value in values])
    return among
