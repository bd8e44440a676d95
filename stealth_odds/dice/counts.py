"""Dice that count several things at once, such as hits and ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.functions import Function, apply, bind, by_name, name_of, results_of
from stealth_odds.dice.grouping import Ints, spread
from stealth_odds.dice.interning import interned, roll_dataclass
from stealth_odds.dice.roll import Roll, as_roll, require_int, require_rolls
from stealth_odds.dice.tails import brought_near
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import brief, listing

Columns = Mapping[str, Ints]  # for each name, its value in every throw


class HighestOf(NamedTuple):
    """In `count`, a test whose highest result over the dice is wanted, and not their total."""

    test: Function


@suggests_keywords
@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """Several named numbers that come from one throw. `so.count` makes them.

    Counts add by name, to each other or to a mapping of fixed numbers. They can be the sneak of
    a `Contest`, and `read` turns them into a roll.

    Example:
        >>> six = lambda face: face == 6
        >>> both = so.count([so.d(6)], sixes=six) + so.count([so.d(6)], sixes=six, wild=six)
        >>> both.names
        ('sixes', 'wild')
    """

    names: tuple[str, ...]
    highest: frozenset[str]  # the names that keep the highest result of any die

    def read(self, function: Function, *settings: Hashable) -> Roll:
        """The roll that `function` makes of the counts, which it takes by name.

        Example:
            >>> dice = so.count([so.d(4)] * 2, hits=lambda f: f > 2, ones=lambda f: f == 1)
            >>> so.roll(dice.read(lambda hits, ones: hits - ones)).mean
            0.5
        """
        return _read_counts(self, self._taking_names(function, settings))

    def then(self, function: Function, *settings: Hashable) -> Roll:
        """The roll or number that `function` gives for the counts, which it takes by name.

        Example:
            >>> hits = so.count([so.d(2)] * 2, hits=lambda face: face == 2)
            >>> so.roll(hits.then(lambda hits: so.pool(hits, so.d(4)))).mean
            2.5
        """
        return _then_roll(self, self._taking_names(function, settings))

    def then_add(self, function: Function, *settings: Hashable) -> Counts:
        """These counts plus the further ones that `function` gives for them, as in a reroll.

        Example:
            >>> def throw(dice):
            ...     return so.count([so.d(2)] * dice, hits=lambda face: face == 2)
            >>> twice = throw(2).then_add(lambda hits: throw(2 - hits))
            >>> so.roll(twice.read(lambda hits: hits)).mean
            1.5
        """
        return _then_add(self.names, self.highest, self, self._taking_names(function, settings))

    def merged(self, ours: Columns, theirs: Columns, /) -> dict[str, Ints]:
        """Two throws as one. Each name is added up, or keeps the higher value."""
        merged = {**ours, **theirs}
        for name in ours.keys() & theirs.keys():
            merge = np.maximum if name in self.highest else np.add
            merged[name] = merge(ours[name], theirs[name])
        return merged

    def __add__(self, other: Counts | Mapping[str, int]) -> Counts:
        if isinstance(other, Mapping):
            if unclear := sorted(self.highest.intersection(other)):
                raise InputError(
                    f"{unclear[0]} is a highest_of, so adding a number to it is unclear.",
                    "Add a bonus where you read the counts, or count a fixed number as one more "
                    "die.",
                )
            return with_fixed(self, {name: require_int(other[name], name) for name in other})
        if not isinstance(other, Counts):
            raise InputError(
                f"Counts add to other counts, or to numbers as in {{{self.names[0]!r}: 1}}, not "
                f"to {brief(other)}.",
                "To make a roll of them, use .read(f).",
            )
        if clashes := (self.highest ^ other.highest) & set(self.names) & set(other.names):
            raise InputError(f"{listing(sorted(clashes))} cannot be both a total and a highest_of.")
        return with_dice(self, [(other, 1)])

    def __radd__(self, other: Any) -> Counts:
        return self if type(other) is int and other == 0 else self + other  # sum() starts at 0

    def __repr__(self) -> str:
        return f"counts of {listing(self.names)}"

    def _terms(self) -> Iterable[tuple[Counts, int]]:
        return [(self, 1)]

    def _taking_names(self, function: Function, settings: tuple[Hashable, ...]) -> Function:
        bound = bind(function, *settings)
        by_name(bound, self.names)  # so that a misspelled name is an error at once
        return bound


@dataclass(frozen=True, eq=False, repr=False)
class CountedDie(Counts):
    """What one die adds to each count."""

    die: Roll
    tests: tuple[tuple[str, Function], ...]

    def results(self, faces: Ints) -> dict[str, Ints]:
        """Each test's result for each face."""
        return {name: spread(apply(test, faces), faces.shape) for name, test in self.tests}


@dataclass(frozen=True, eq=False, repr=False)
class CountSum(Counts):
    """Several counts together, each thrown a number of times. A name that none has is 0."""

    terms: tuple[tuple[Counts, int], ...]

    def _terms(self) -> Iterable[tuple[Counts, int]]:
        return self.terms


@dataclass(frozen=True, eq=False, repr=False)
class ThenAdd(Counts):
    """Counts whose values choose the counts that are thrown next, and added to them."""

    first: Counts
    function: Function

    def further(self, throw: Mapping[str, int]) -> Counts:
        """The counts that follow one throw."""
        further = _call_on(self.function, throw)
        if not isinstance(further, Counts) or not set(further.names) <= set(self.names):
            raise InputError(
                f"{name_of(self.function)} must give further counts of "
                f"{listing(self.names, 'or')}, from so.count, not {brief(further)}.",
                "For none, count an empty list of dice.",
            )
        return further


@dataclass(frozen=True, eq=False, repr=False)
class Renamed(Counts):
    """Some of a throw's counts, under new names. Throws that differ only in the rest merge."""

    first: Counts
    old_names: tuple[str, ...]

    def columns(self, thrown: Columns) -> dict[str, Ints]:
        """Its own columns, from those of `first`."""
        return {new: thrown[old] for new, old in zip(self.names, self.old_names, strict=True)}


@dataclass(frozen=True, eq=False, repr=False)
class WithFixed(Counts):
    """A throw's counts beside fixed numbers, as from dice that stay on the table."""

    first: Counts
    fixed: tuple[tuple[str, int], ...]

    def columns(self, thrown: Columns) -> dict[str, Ints]:
        """Its own columns, from those of `first`."""
        size = len(next(iter(thrown.values())))
        return self.merged(thrown, {name: np.full(size, x, np.int64) for name, x in self.fixed})


@roll_dataclass
class ReadCounts(Roll):
    """A function of some counts, which it takes by name."""

    counts: Counts
    function: Function


@roll_dataclass
class ThenRoll(Roll):
    """Counts whose values choose the next roll."""

    counts: Counts
    function: Function

    def after(self, throw: Mapping[str, int]) -> Roll:
        """The roll that follows one throw."""
        return as_roll(_call_on(self.function, throw), f"What {name_of(self.function)} gives")


_counted_die, _count_sum = interned(CountedDie), interned(CountSum)
_then_add, _then_roll = interned(ThenAdd), interned(ThenRoll)
_read_counts, _renamed, _with_fixed = interned(ReadCounts), interned(Renamed), interned(WithFixed)


def count(dice: Iterable[Roll | int], /, **tests: Function | HighestOf) -> Counts:
    """Throws some dice once, and counts several things about them.

    Args:
        dice: A list of dice, which may differ.
        **tests: For each name, a function of one die's face. The count is the total of its results,
            so True counts 1, and a face may also count 2 or -1. See also `highest_of`.

    Returns:
        The counts. They add by name, and `.read(f)` makes a roll of them.

    Example:
        >>> dice = [so.d(6)] * 10
        >>> pool = so.count(dice, hits=lambda face: face >= 5, ones=lambda face: face == 1)
        >>> glitch = pool.read(lambda ones: ones > 5)
        >>> round(so.roll(glitch).exactly(1), 6)
        0.002438
    """
    if not tests:
        raise InputError("count needs something to count, as in hits=lambda face: face >= 5.")
    names = tuple(tests)
    highest = frozenset([name for name in names if isinstance(tests[name], HighestOf)])
    bound = tuple(
        [(name, t.test if isinstance(t, HighestOf) else bind(t)) for name, t in tests.items()]
    )
    alike = Counter(require_rolls(dice, fewest=0))
    terms = [(_counted_die(names, highest, die, bound), times) for die, times in alike.items()]
    return _count_sum(names, highest, tuple(terms))


@suggests_keywords
def highest_of(test: Function | None = None) -> HighestOf:
    """In `count`, asks for the highest result of any die, in place of their total.

    Args:
        test: A function of one die's face. By default, the face itself. With a true-or-false test,
            the result says whether any die passes it.

    Returns:
        A test for `count`.

    Example:
        >>> dice = so.count([so.d(4)] * 2, best=so.highest_of(), fours=lambda face: face == 4)
        >>> so.roll(dice.read(lambda best: best)).mean
        3.125
    """
    return HighestOf(face_itself if test is None else bind(test))


def renamed(counts: Counts, old_names: Mapping[str, str]) -> Counts:
    """Only some of a throw's counts. `old_names` has the old name for each new one."""
    highest = frozenset(new for new, old in old_names.items() if old in counts.highest)
    return _renamed(tuple(old_names), highest, counts, tuple(old_names.values()))


def with_fixed(counts: Counts, fixed: Mapping[str, int]) -> Counts:
    """Counts and fixed numbers together. A count that keeps the highest may keep the fixed one."""
    names = tuple(dict.fromkeys([*counts.names, *fixed]))
    return _with_fixed(names, counts.highest, counts, tuple(fixed.items()))


def with_dice(counts: Counts, more: Iterable[tuple[Counts, int]]) -> Counts:
    """Counts plus so many throws of each of some others."""
    names, highest, terms = counts.names, counts.highest, dict(counts._terms())
    for other, times in more:
        if times:
            names, highest = names + other.names, highest | other.highest
            for term, each in other._terms():
                terms[term] = terms.get(term, 0) + each * times
    require_int(sum(terms.values()), "The number of dice counted", 0, 2 * limits.DICE)
    return _count_sum(tuple(dict.fromkeys(names)), highest, tuple(terms.items()))


def read_counts(function: Function, throws: Columns) -> Ints:
    """A function's result for each throw. It takes the columns that it wants by name."""
    asked, call = by_name(function, tuple(throws))
    columns = [throws[name] for name in asked]
    return spread(apply(function, *columns, call=call), columns[0].shape)


def _call_on(function: Function, throw: Mapping[str, int]) -> Any:
    asked, call = by_name(function, tuple(throw))
    return results_of(function, call, [[brought_near(throw[name]) for name in asked]])[0]


def face_itself(face: Any) -> Any:
    """The test by which a die counts as the number that it shows."""
    return face
