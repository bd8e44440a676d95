"""What one side throws, at one rating."""

from functools import lru_cache
from typing import NamedTuple

from stealth_odds.checks.homebrew.counted_dice import CountedDice
from stealth_odds.checks.homebrew.piles import piles_of
from stealth_odds.checks.homebrew.sides import PUSHED, Numbers, Side
from stealth_odds.dice.counts import Counts
from stealth_odds.dice.roll import Roll
from stealth_odds.errors import at


class Throw(NamedTuple):
    """One side's dice, and the numbers that are known before they are thrown."""

    side: Side
    roll: Roll | None  # unless it throws counts
    flat: int  # the part of the roll that is not thrown
    variables: Numbers  # of its formula
    numbers: Numbers  # of its tests

    @property
    def dice(self) -> Roll | Counts:
        """Its roll, or its counts if the rules read more than the roll."""
        if self.roll is not None:
            return self.roll
        side = self.side
        return _counted(side, _about_dice(side, self.variables), _about_dice(side, self.numbers))


@lru_cache(maxsize=8192)
def throw_of(side: Side, rating: int, modifier: int, parameters: Numbers) -> Throw:
    """A side's throw, with its modifier added wherever that goes."""
    variables = side.variables(rating, modifier, parameters)
    numbers = variables | {"skill": variables.get("rating", 0), "modifier": modifier}
    parts, added = side.parts, modifier if side.modifier_goes_to == "roll" else 0
    with at(side.place):
        roll = None if side.throws_counts else parts.roll(variables) + added
        flat = parts.bonus(variables) + added if roll is None else roll.split()[1]
        if "dice" in side.used:
            numbers["dice"] = sum(parts.numbers_of_dice(variables))
    if side.modifier_goes_to == "total":
        numbers["_added_to_total"] = modifier
    if side.under is not None:
        numbers["target"] = int(side.under.number(numbers))
        numbers["target"] += modifier if side.modifier_goes_to == "target" else 0
    if side.asks(PUSHED):
        numbers[PUSHED] = 0
    return Throw(side, roll, flat, tuple(variables.items()), tuple(numbers.items()))


def _about_dice(side: Side, values: Numbers) -> Numbers:
    """Only the values that change the dice, so that throws which differ in others share them."""
    return tuple([pair for pair in values if pair[0] in side.changing_dice])


@lru_cache(maxsize=4096)
def _counted(side: Side, variables: Numbers, numbers: Numbers) -> Counts:
    with at(side.place):
        names = frozenset(side.used)
        piles, sizes = piles_of(side, variables, numbers, names)
        return _counted_dice(side, piles, names).first_throw(sizes)


_counted_dice = lru_cache(maxsize=1024)(CountedDice)
