"""The functions that build rolls: dice, pools, totals, the highest or lowest, and series."""

import math
from collections.abc import Iterable, Mapping
from itertools import islice

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.faces import middle_total
from stealth_odds.dice.functions import Function, bind
from stealth_odds.dice.interning import cached, interned
from stealth_odds.dice.outcomes import Degree, Outcome, is_hidden, require_outcomes
from stealth_odds.dice.roll import (
    Fold,
    Ranked,
    Roll,
    add_up,
    as_roll,
    constant,
    die_with,
    exploding_with,
    require_int,
    require_rolls,
    require_value,
)
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords

Sides = int | Iterable[int] | Mapping[int, int]

_ranked, _fold = interned(Ranked), interned(Fold)


@suggests_keywords
def d(sides: Sides) -> Roll:
    """One die.

    Args:
        sides: How many sides it has, numbered from 1; or its faces; or a mapping from each face
            to the number of sides that show it.

    Returns:
        The roll.

    Example:
        >>> [so.roll(die).mean for die in (so.d(4), so.d([-1, 0, 1]), so.d({0: 3, 1: 1}))]
        [2.5, 0.0, 0.25]
    """
    return die_with(_faces(sides))


@suggests_keywords
def exploding(
    sides: Sides, on: int | Iterable[int] | None = None, *, target: int | None = None
) -> Roll:
    """A die that is thrown again on some faces, without limit.

    Args:
        sides: As for `d`.
        on: The faces that lead to another throw. By default, the highest.
        target: If given, the roll counts the throws that reach it. Otherwise it adds their pips.

    Returns:
        The roll.

    Example:
        >>> round(so.roll(so.exploding(6)).mean, 6)
        4.2
    """
    faces = _faces(sides)
    again = {max(faces)} if on is None else set(_numbers(on))
    if missing := again - set(faces):
        raise InputError(f"The die cannot explode on {missing.pop()!r}: it has no such face.")
    if again == set(faces):
        raise InputError("A die that explodes on every face never stops.")
    worth = {
        face: face if target is None else int(face >= require_int(target, "target"))
        for face in faces
    }
    if any(worth[face] < 0 for face in again):
        raise InputError("A die cannot explode on a face below 0.")
    stop = tuple(worth[face] for face in faces if face not in again)
    if not again:
        return die_with(stop)
    return exploding_with(stop, tuple(worth[face] for face in faces if face in again))


@suggests_keywords
def pool(count: int, roll: Roll) -> Roll:
    """The total of several separate throws of one roll.

    Args:
        count: How many throws.
        roll: What is thrown. With a comparison, as in `d(6) >= 5`, the pool counts hits.

    Returns:
        The roll.

    Example:
        >>> so.roll(so.pool(2, so.d(4))).exactly(5)
        0.25
    """
    return _pool(require_int(count, "The number of dice", 0, limits.DICE), as_roll(roll))


def total(*rolls: Roll | int) -> Roll:
    """The total of one separate throw of each roll.

    Args:
        *rolls: Rolls, or fixed numbers.

    Returns:
        The roll.

    Example:
        >>> so.roll(so.total(so.d(4), so.d(8), 1)).mean
        8.0
    """
    return add_up((as_roll(roll), 1) for roll in rolls)


@suggests_keywords
def highest(*rolls: Roll | int, keep: int = 1, drop: int = 0) -> Roll:
    """The highest of one throw of each roll, or the total of the highest few.

    Args:
        *rolls: The dice, which may differ.
        keep: How many to add up.
        drop: How many of the very highest to set aside first.

    Returns:
        The roll.

    Example:
        >>> round(so.roll(so.highest(*[so.d(6)] * 4, keep=3)).mean, 4)
        12.2446
        >>> round(so.roll(so.highest(*[so.d(6)] * 4, keep=2, drop=1)).mean, 4)  # the middle two
        7.0
    """
    dice = require_rolls(rolls)
    drop = require_int(drop, "drop", 0, len(dice) - 1)
    keep = require_int(keep, "keep", 1, len(dice) - drop)
    if keep > 1 and drop and keep + drop == len(dice):
        return lowest(*dice, keep=keep)
    return _rank(dice, keep, drop)


@suggests_keywords
def lowest(*rolls: Roll | int, keep: int = 1, drop: int = 0) -> Roll:
    """The lowest of one throw of each roll, or the total of the lowest few.

    Args:
        *rolls: The dice, which may differ.
        keep: How many to add up.
        drop: How many of the very lowest to set aside first.

    Returns:
        The roll.

    Example:
        >>> round(so.roll(so.lowest(so.d(20), so.d(20))).mean, 4)
        7.175
    """
    return -highest(*(-roll for roll in require_rolls(rolls)), keep=keep, drop=drop)


@suggests_keywords
def nth_highest(nth: int, *rolls: Roll | int) -> Roll:
    """One of several dice, picked by its place when they are sorted.

    Args:
        nth: The place, counting from 1 for the highest.
        *rolls: The dice, which may differ.

    Returns:
        The roll.

    Example:
        >>> round(so.roll(so.nth_highest(2, *[so.d(20)] * 3)).mean, 4)
        10.5
    """
    return _rank(require_rolls(rolls), 1, require_int(nth, "nth", 1, len(rolls)) - 1)


@suggests_keywords
def fold(function: Function, rolls: Iterable[Roll | int]) -> Roll:
    """Any number of rolls, merged one after another from the first to the last.

    Args:
        function: Takes the result so far and the next roll's value, and gives the new result.
        rolls: The rolls. The first is where the result starts, so it is often a number.

    Returns:
        The roll.

    Example:
        >>> hits = so.fold(lambda hits, face: hits + (face >= 4), [0, so.d(6), so.d(6)])
        >>> so.roll(hits).exactly(2)
        0.25
    """
    several = require_rolls(rolls, most=limits.LEGS)
    return _fold(bind(function), several) if len(several) > 1 else several[0]


@suggests_keywords
def series(steps: Iterable[Roll | int]) -> Roll:
    """Several checks in a row, of which the first failure ends the series.

    Args:
        steps: Rolls that end in outcomes, or outcomes themselves.

    Returns:
        A roll that ends in the first failure, or else in the poorest success, with the marks of
        every step that was reached. No steps at all is a success.

    Example:
        >>> step = so.Contest(sneak=so.d(4), observers=3, ties="sneak")
        >>> so.roll(so.series([step] * 3)).at_least(so.Degree.SUCCESS)
        0.125
    """
    rolls = require_rolls(steps, fewest=0, most=limits.LEGS)
    return fold(_in_turn, rolls) if rolls else constant(Degree.SUCCESS)


def _in_turn(so_far: Outcome, step: Outcome) -> Outcome:
    require_outcomes(np.array([so_far, step], np.int64))
    if not is_hidden(so_far):
        return so_far
    poorest = step if step.degree < so_far.degree else so_far
    return poorest.with_marks_of(so_far).with_marks_of(step)


def _faces(sides: Sides) -> tuple[int, ...]:
    if not isinstance(sides, Iterable):
        return tuple(range(1, require_int(sides, "A die's sides", 1, limits.SIDES) + 1))
    listed = _repeated(sides) if isinstance(sides, Mapping) else sides
    faces = list(islice(listed, limits.SIDES + 1))
    if set(map(type, faces)) != {int} or max(map(abs, faces)) > limits.TOTAL:
        faces = [int(require_value(face, "A die's face")) for face in faces]
    require_int(len(faces), "A die's number of faces", 1, limits.SIDES)
    return tuple(faces)


def _repeated(weights: Mapping[int, int]) -> Iterable[int]:
    """Each face, as often as its weight says."""
    what = "In a die such as d({0: 5, 1: 1}), the number of sides that show a face"
    counts = [require_int(weight, what, 0) for weight in weights.values()]
    common = math.gcd(*counts) or 1
    return (
        face for face, count in zip(weights, counts, strict=True) for _ in range(count // common)
    )


def _numbers(given: int | Iterable[int]) -> list[int]:
    several = islice(given, limits.SIDES) if isinstance(given, Iterable) else [given]
    return [require_int(face, "A face to explode on") for face in several]


@cached
def _pool(count: int, roll: Roll) -> Roll:
    return add_up([(roll, count)])


@cached
def _rank(rolls: tuple[Roll, ...], keep: int, drop: int) -> Roll:
    if keep == len(rolls):
        return rolls[0] if keep == 1 else total(*rolls)
    # A bonus that all share stays a bonus: the kept die is still the natural roll.
    shared = min([roll.split()[1] for roll in rolls])
    naturals = tuple([roll + -shared for roll in rolls]) if shared else rolls
    if keep > 1 and drop:
        return middle_total(naturals, drop + keep, drop) + shared * keep
    return _ranked(naturals, drop + keep, keep > 1) + shared * keep
