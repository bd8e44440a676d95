"""The exact joint chances of several counts."""

import math
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from stealth_odds.dice.counts import Columns, Counts, ThenAdd
from stealth_odds.dice.distribution import SMALLEST_WEIGHT, Distribution
from stealth_odds.dice.exact.budget import require_small_grid
from stealth_odds.dice.exact.functions import from_a_tail
from stealth_odds.dice.functions import by_name
from stealth_odds.dice.grouping import Floats, Ints, distinct_rows, total_weights
from stealth_odds.dice.tails import TAIL

_LOWEST = np.iinfo(np.int64).min


class Joint(NamedTuple):
    """A row for each possible throw, with a column for each name, and each row's chance."""

    columns: dict[str, Ints]
    weights: Floats
    cut: float

    @staticmethod
    def tally(columns: dict[str, Ints], weights: Floats, cut: float) -> "Joint":
        """Adds up the weights of equal rows."""
        positions, places = distinct_rows(list(columns.values()))
        merged = {name: column[positions] for name, column in columns.items()}
        return Joint(merged, np.maximum(total_weights(places, weights), SMALLEST_WEIGHT), cut)


NO_DICE = Joint({}, np.ones(1), 0.0)
Add = Callable[[Joint, Joint], Joint]


def add_all(counts: Counts, throws: Iterable[Joint], add_related: Add) -> Joint:
    """Separate throws together, with a column of zeros for any name that no die counts.

    Those that count the same things are added first, since their rows merge and stay few.
    """
    groups: list[Joint] = []
    for throw in throws:
        related = [each for each in groups if not each.columns.keys().isdisjoint(throw.columns)]
        groups = [each for each in groups if each.columns.keys().isdisjoint(throw.columns)]
        groups.append(reduce(add_related, [*related, throw]))
    found = reduce(partial(add, counts), groups) if groups else NO_DICE
    if tuple(found.columns) == counts.names:
        return found
    zeros = np.zeros(len(found.weights), np.int64)
    columns = {name: found.columns.get(name, zeros) for name in counts.names}
    return Joint(columns, found.weights, found.cut)


def add(counts: Counts, ours: Joint, theirs: Joint) -> Joint:
    """The counts of two separate throws together."""
    sizes = len(ours.weights), len(theirs.weights)
    require_small_grid(math.prod(sizes) * len(counts.names))
    weights = (ours.weights[:, None] * theirs.weights).ravel()
    if ours.columns.keys().isdisjoint(theirs.columns):  # then no two pairs are alike
        columns = {name: each.repeat(sizes[1]) for name, each in ours.columns.items()}
        for name, each in theirs.columns.items():
            columns[name] = each[None].repeat(sizes[0], axis=0).ravel()
    else:
        columns, places = combinations(counts, ours.columns, theirs.columns)
        weights = total_weights(places, weights)
    return Joint(columns, np.maximum(weights, SMALLEST_WEIGHT), ours.cut + theirs.cut)


def combinations(counts: Counts, ours: Columns, theirs: Columns) -> tuple[dict[str, Ints], Ints]:
    """The distinct rows from adding each of our rows to each of theirs, and each pair's place."""
    sizes = [len(next(iter(each.values()))) for each in (ours, theirs)]
    names = [*{**ours, **theirs}]
    table = np.empty((len(names), *sizes), np.int64)  # by name, our row and their row
    for name, pairs in zip(names, table, strict=True):
        if name in ours and name in theirs:
            merge = np.maximum if name in counts.highest else np.add
            merge(ours[name][:, None], theirs[name], out=pairs)
        else:
            pairs[:] = ours[name][:, None] if name in ours else theirs[name]
    table = table.reshape(len(names), -1)
    examples, places = distinct_rows(table)
    return dict(zip(names, table.take(examples.astype(np.intp), axis=1), strict=True)), places


def rows(columns: Columns) -> list[dict[str, int]]:
    """Each possible throw, as its counts by name."""
    values = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in values]


def then_add(counts: ThenAdd, evaluate: Callable[[Counts], Joint]) -> Joint:
    """The first counts, plus those that each throw of them leads to."""
    first = evaluate(counts.first)
    asked = by_name(counts.function, tuple(first.columns))[0]
    examples, leads_to = distinct_rows([first.columns[name] for name in asked])
    throws = {name: column[examples] for name, column in first.columns.items()}
    parts, size = [], 0
    for throw, times in zip(rows(throws), np.bincount(leads_to.astype(np.intp)), strict=True):
        parts.append(evaluate(counts.further(throw)))
        require_small_grid(size := size + int(times) * len(parts[-1].weights) * len(throw))
    # Each first throw is paired with every row of its own part, once the parts are laid end to end.
    lengths = np.array([len(part.weights) for part in parts])
    starts, sizes = (lengths.cumsum() - lengths)[leads_to], lengths[leads_to]
    ours = np.arange(len(sizes)).repeat(sizes)
    theirs = np.arange(len(ours)) + (starts - (sizes.cumsum() - sizes))[ours]
    further = {
        name: np.concatenate([_column(counts, part, name) for part in parts])[theirs]
        for name in {name for part in parts for name in part.columns}
    }
    return Joint.tally(
        counts.merged({name: first.columns[name][ours] for name in counts.names}, further),
        first.weights[ours] * np.concatenate([part.weights for part in parts])[theirs],
        first.cut + max(part.cut for part in parts),
    )


def _column(counts: Counts, part: Joint, name: str) -> Ints:
    """One count of a further throw, or if it has no such count, what leaves the first as it is."""
    if name in part.columns:
        return part.columns[name]
    return np.full(len(part.weights), _LOWEST if name in counts.highest else 0, np.int64)


def of_results(results: Ints, weights: Floats, cut: float) -> Distribution:
    """The distribution of a function, from its result for each row and that row's chance."""
    if cut:  # some rows stand for endless tails
        usual = int(np.abs(results[weights > TAIL]).max())
        results = from_a_tail(results, usual)
    return Distribution.tally(results, weights, cut)
