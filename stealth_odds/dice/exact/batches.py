"""Rolls that differ only in their dice, as the cells of a sweep do, worked out as one array."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from stealth_odds.dice.counts import CountedDie, CountSum, ReadCounts, read_counts
from stealth_odds.dice.distribution import Distribution, clamp_underflow
from stealth_odds.dice.exact.counts import combinations
from stealth_odds.dice.exact.functions import tabulate
from stealth_odds.dice.exact.observers import Engine
from stealth_odds.dice.exact.sums import rerolled_weights
from stealth_odds.dice.functions import Function
from stealth_odds.dice.grouping import Floats, Ints, distinct, distinct_rows, total_weights_by_row
from stealth_odds.dice.roll import Combine, Fold, Rerolled, Roll
from stealth_odds.dice.tails import FAR
from stealth_odds.errors import InputError

_MOST_NUMBERS = 2_000_000  # in one step


class Batch(NamedTuple):
    """The values that any of some rolls can show, and each roll's weights and cut."""

    outcomes: Ints
    weights: Floats  # by roll and value. A value that a roll cannot show has 0
    cuts: Floats


class NotTogetherError(InputError):
    """These rolls are too large, or too unlike, to be worked out together."""

    def __init__(self) -> None:
        super().__init__("These rolls cannot be worked out together.")


def shape_of(roll: Roll) -> object:
    """What rolls must have in common to be worked out together."""
    match roll:
        case Combine() | Fold():
            return type(roll), roll.function, len(roll.rolls)
        case Rerolled():
            return roll.again, roll.times
        case ReadCounts():
            return roll.function, roll.counts.names, roll.counts.highest
    return None


class Batches:
    """Works out rolls together where it can, and has the engine take the rest one by one."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._known: dict[object, Any] = {}

    def of(self, rolls: Sequence[Roll]) -> Batch:
        """A row for each roll."""
        key = tuple(map(id, rolls))
        if key not in self._known:
            self._known[key] = self._work_out(rolls)
        batch: Batch = self._known[key]
        return batch

    def _work_out(self, rolls: Sequence[Any]) -> Batch:
        shapes = set(map(shape_of, rolls))
        if len(shapes) == 1 and None not in shapes and len(set(rolls)) > 1:
            try:
                return self._together(rolls)
            except InputError:
                pass  # a function may only have failed on values that no one roll puts together
        return stacked([self._engine.distribution(roll) for roll in rolls])

    def _together(self, rolls: Sequence[Any]) -> Batch:
        first = rolls[0]
        if isinstance(first, ReadCounts):
            return self._read_counts(rolls)
        if isinstance(first, Rerolled):
            outcomes, weights, cuts = self.of([each.roll for each in rolls])
            weights, growth = rerolled_weights(weights, first.again(outcomes), first.times)
            possible = weights.any(axis=0)
            return Batch(outcomes[possible], weights[:, possible], cuts * growth)
        parts = [self.of(alike) for alike in zip(*[each.rolls for each in rolls], strict=True)]
        if isinstance(first, Combine):
            return self._combined(first.function, parts)
        so_far = parts[0]
        for part in parts[1:]:
            so_far = self._combined(first.function, [so_far, part])
        return so_far

    def _combined(self, function: Function, parts: Sequence[Batch]) -> Batch:
        sizes = [len(part.outcomes) for part in parts]
        _require_small(math.prod(sizes) * len(parts[0].cuts))
        if len(parts) == 1 and parts[0].cuts.any():
            raise NotTogetherError  # only one roll at a time can say what its own tail leads to
        key = function, *[part.outcomes.tobytes() for part in parts]
        if key not in self._known:
            self._known[key] = tabulate(function, [_any_of(part) for part in parts])
        outcomes, places = self._known[key]
        if (np.abs(outcomes) == FAR).any():
            raise NotTogetherError
        weights = parts[0].weights
        for part in parts[1:]:
            weights = (weights[:, :, None] * part.weights[:, None]).reshape(len(weights), -1)
        weights = clamp_underflow(_by_row(places, weights, len(outcomes)))
        weights /= weights.sum(axis=1, keepdims=True)
        return Batch(outcomes, weights, np.sum([part.cuts for part in parts], axis=0))

    def _read_counts(self, rolls: Sequence[ReadCounts]) -> Batch:
        """Every roll's first die is counted at once, then every second die, and so on."""
        counts, hands = rolls[0].counts, [_dice_of(roll) for roll in rolls]
        places = {
            die: place for place, die in enumerate(dict.fromkeys(d for h in hands for d in h))
        }
        dice = [self._engine.joint(die) for die in places]
        if any(die.cut for die in dice):
            raise NotTogetherError  # only one roll at a time can say what its own tail leads to
        faces = {name: np.concatenate([die.columns[name] for die in dice]) for name in counts.names}
        examples, rows = distinct_rows(list(faces.values()))
        faces = {name: column[examples] for name, column in faces.items()}
        _require_small(len(dice) * len(examples))
        chances = np.zeros((len(dice), len(examples)))
        owners = np.arange(len(dice)).repeat([len(die.weights) for die in dice])
        chances[owners, rows] = np.concatenate([die.weights for die in dice])

        sizes, finished = np.array(list(map(len, hands))), []
        columns, waiting = faces, np.arange(len(hands))
        weights = chances[[places[hand[0]] for hand in hands]]
        for size in range(1, sizes.max() + 1):
            if size > 1:
                added = chances[[places[hands[each][size - 1]] for each in waiting.tolist()]]
                _require_small(max(weights.size, weights.shape[1] * len(faces)) * len(examples))
                columns, rows = combinations(counts, columns, faces)
                both = (weights[:, :, None] * added[:, None]).reshape(len(weights), -1)
                weights = clamp_underflow(_by_row(rows, both, rows.max() + 1))
            if (done := sizes[waiting] == size).any():
                finished.append((waiting[done], columns, weights[done]))
                waiting, weights = waiting[~done], weights[~done]

        throws = {name: np.concatenate([each[1][name] for each in finished]) for name in faces}
        outcomes, results = distinct(read_counts(rolls[0].function, throws))
        table, start = np.zeros((len(rolls), len(outcomes))), 0
        for which, _, weights in finished:
            table[which] = _by_row(
                results[start : start + weights.shape[1]], weights, len(outcomes)
            )
            start += weights.shape[1]
        return Batch(outcomes, table, np.zeros(len(rolls)))


def stacked(found: Sequence[Distribution]) -> Batch:
    """Some distributions, as the rows of one array."""
    rows = {each: row for row, each in enumerate(dict.fromkeys(found))}
    outcomes, places = distinct(np.concatenate([each.outcomes for each in rows]))
    weights = np.zeros((len(rows), len(outcomes)))
    owners = np.arange(len(rows)).repeat([len(each.weights) for each in rows])
    weights[owners, places] = np.concatenate([each.weights for each in rows])
    order = [rows[each] for each in found]
    return Batch(outcomes, weights[order], np.array([each.cut for each in found]))


def _any_of(batch: Batch) -> Distribution:
    """One distribution with every value of a batch, for a function to be tabulated on."""
    merged = Distribution(batch.outcomes, batch.weights.mean(axis=0))
    if any(merged.endless()):
        near = batch.weights[:, merged.near_slice()] > 0
        has_gaps = (np.diff(near.astype(np.int8), axis=1, prepend=0) == 1).sum(axis=1).max() > 1
        if has_gaps or np.ptp(merged.near()[0]) >= near.shape[1]:
            raise NotTogetherError  # tails that skip values may each skip different ones
    return merged


def _dice_of(roll: ReadCounts) -> list[Any]:
    counts = roll.counts
    terms = counts.terms if isinstance(counts, CountSum) else ()
    if not terms or not all(
        isinstance(d, CountedDie) and d.names == counts.names for d, _ in terms
    ):
        raise NotTogetherError
    return [die for die, times in terms for _ in range(times)]


def _by_row(places: Ints, weights: Floats, size: int) -> Floats:
    """Each row's weights, added up by the place that their column goes to."""
    if len(places) * size <= _MOST_NUMBERS and size <= 64:
        # `@` would start threads, which cost far more than they save on so small a product.
        goes_to = (places == np.arange(size)[:, None]).astype(float)  # by place and column
        totals: Floats = np.einsum("rc,pc->rp", weights, goes_to)
        return totals
    return total_weights_by_row(places, weights, size)


def _require_small(size: int) -> None:
    if size > _MOST_NUMBERS:
        raise NotTogetherError
