"""Adding, mixing and rerolling distributions. Convolution is direct: an FFT loses small tails."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.contest import endless_reroll
from stealth_odds.dice.distribution import (
    SMALLEST_WEIGHT,
    Distribution,
    clamp_underflow,
    out_of_range,
)
from stealth_odds.dice.exact.budget import require_small_grid, require_within_budget
from stealth_odds.dice.exact.functions import combine, from_a_tail, tabulate
from stealth_odds.dice.functions import Function
from stealth_odds.dice.grouping import Floats, Ints, total_weights
from stealth_odds.dice.outcomes import is_outcome
from stealth_odds.dice.tails import FAR, TAIL, brought_near
from stealth_odds.errors import InputError


def die(faces: Sequence[int]) -> Distribution:
    """Equally likely faces."""
    counts = Counter(sorted(faces))
    return Distribution(np.array([*counts], np.int64), np.array([*counts.values()]) / len(faces))


def explode(stop: Sequence[int], again: Sequence[int]) -> Distribution:
    """Any number of `again` faces, then one `stop` face. Each pass doubles the depth covered."""
    if not any(again):
        return die(stop)
    sides, low = len(stop) + len(again), min(stop)
    missing = len(again) / sides
    depth = math.log(TAIL) / math.log(missing)
    require_within_budget(
        (depth * max(again) + max(stop) - low) ** 2, "This die explodes too often or too far"
    )
    weights, run = np.bincount(np.array(stop) - low) / sides, np.bincount(again) / sides
    while missing > TAIL:
        deeper = np.convolve(weights, run)
        deeper[: len(weights)] += weights
        weights, run, missing = deeper, np.convolve(run, run), missing**2
    found = weights.nonzero()[0].astype(np.int64, copy=False)
    return with_tails(found + low, weights[found], missing, down=False, up=True)


def shift(roll: Distribution, bonus: int) -> Distribution:
    """A roll plus a bonus. The values that stand for its tails stay at FAR."""
    outcomes, near = roll.outcomes.copy(), roll.near_slice()
    outcomes[near] = _in_range(outcomes[near] + bonus)
    return Distribution(outcomes, roll.weights, roll.cut)


def add(left: Distribution, right: Distribution) -> Distribution:
    """The total of two separate throws."""
    (ours, our_weights), (theirs, their_weights) = left.near(), right.near()
    work = _span(ours) * _span(theirs)
    if work > 100 * len(ours) * len(theirs):  # mostly gaps, as in d6 * 1000
        return combine(tabulate(np.add, [left, right]), [left, right])
    require_within_budget(work, "This sum has too many different totals")
    weights = np.convolve(dense(ours, our_weights), dense(theirs, their_weights))
    found = weights.nonzero()[0].astype(np.int64, copy=False)
    down, up = (one or other for one, other in zip(left.endless(), right.endless(), strict=True))
    return with_tails(
        _in_range(found + (ours[0] + theirs[0])), weights[found], left.cut + right.cut, down, up
    )


def then(first: Distribution, after: Callable[[int], Distribution]) -> Distribution:
    """The distribution `after` each value of the first roll, mixed by those values' chances."""
    values, chances = first.near()
    parts = [after(value) for value in values.tolist()]
    for far in first.possible_values()[np.abs(first.outcomes) == FAR].tolist():
        # One value deep in the tail shows what else is possible, if the function goes that far.
        with suppress(InputError):
            deep = after(brought_near(far))
            parts.append(Distribution(from_a_tail(deep.outcomes), deep.weights))
            chances = np.append(chances, SMALLEST_WEIGHT)
    return Distribution.tally(*mixture(parts, chances, first.cut))


def mixture(
    parts: Sequence[Distribution], chances: Floats, cut: float
) -> tuple[Ints, Floats, float]:
    """The values, weights and cut from throwing one of some parts, each with its chance."""
    sizes = [len(part.weights) for part in parts]
    require_small_grid(sum(sizes))
    values = np.concatenate([part.outcomes for part in parts])
    weights = np.concatenate([part.weights for part in parts]) * chances.repeat(sizes)
    return values, weights, cut + max(part.cut for part in parts)


def reroll(roll: Distribution, rerolled: Function, times: int | None) -> Distribution:
    """A roll thrown again on some values."""
    weights, growth = rerolled_weights(roll.weights, rerolled(roll.outcomes), times)
    possible = weights > 0
    return Distribution(roll.outcomes[possible], weights[possible], roll.cut * growth)


def rerolled_weights(weights: Floats, again: Any, times: int | None) -> tuple[Floats, Any]:
    """Weights along the last axis after rerolling some values, and by what a cut is multiplied."""
    if times is None:
        stands = weights @ ~again
        require_an_end(np.min(stands))
        return weights * ~again / stands[..., None], 1 / stands
    reached = (weights @ again)[..., None] ** np.arange(times + 1)
    reached = np.maximum(reached, SMALLEST_WEIGHT * (reached[..., 1:2] > 0))
    throws = reached.sum(axis=-1)
    return clamp_underflow(weights * np.where(again, reached[..., -1:], throws[..., None])), throws


def require_an_end(stands: float) -> None:
    """Refuses a roll that stands so rarely that the sampler could not finish rerolling it."""
    if stands < 1e-6:
        raise endless_reroll()


def with_tails(outcomes: Ints, weights: Floats, cut: float, down: bool, up: bool) -> Distribution:
    """A distribution whose endless ends are trimmed, each leaving one value at FAR."""
    if not (down or up):
        return Distribution(outcomes, np.maximum(weights, SMALLEST_WEIGHT), cut)
    heavy = (weights >= TAIL).nonzero()[0]
    start = heavy.item(0) if down else 0
    # With a round length, pools of similar size share their outcomes, and any function's results.
    round_length = 16 * (heavy.item(-1) // 16 + 1)
    stop = min(round_length, len(weights)) if up else len(weights)
    trimmed = start + len(weights) - stop
    outcomes, weights = outcomes[start:stop], weights[start:stop]
    if down:
        outcomes, weights = np.concatenate([[-FAR], outcomes]), np.concatenate([[0.0], weights])
    if up:
        outcomes, weights = np.concatenate([outcomes, [FAR]]), np.concatenate([weights, [0.0]])
    return Distribution(outcomes, np.maximum(weights, SMALLEST_WEIGHT), cut + trimmed * TAIL)


def dense(outcomes: Ints, weights: Floats) -> Floats:
    """Weights with a 0 for each gap between the outcomes."""
    if _span(outcomes) == len(outcomes):
        return weights
    return total_weights(outcomes - outcomes[0], weights)


def _in_range(outcomes: Ints) -> Ints:
    too_far = max(outcomes.item(-1), -outcomes.item(0)) > limits.TOTAL
    if too_far and not is_outcome(np.abs(outcomes)).all():
        raise out_of_range()
    return outcomes


def _span(outcomes: Ints) -> int:
    return int(outcomes[-1] - outcomes[0]) + 1
