"""What one side's thrown dice mean: its counts, total and level, and the score that it opposes."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from stealth_odds.checks.homebrew import rolling_under
from stealth_odds.checks.homebrew.expressions import Expression, Values
from stealth_odds.checks.homebrew.sides import OTHER_DICE, Side
from stealth_odds.checks.homebrew.throws import Throw
from stealth_odds.dice.contest_result import ALWAYS, NEVER
from stealth_odds.dice.counts import Counts
from stealth_odds.dice.functions import OfAFamily, TakesCounts
from stealth_odds.dice.roll import Roll


class Reading(NamedTuple):
    """Works out what one side's thrown dice mean.

    A number that is a tuple has a value for each run of throws, whose lengths are `sizes`.
    """

    side: Side
    numbers: tuple[tuple[str, int | tuple[int, ...]], ...]
    flat: int | tuple[int, ...]
    sizes: tuple[int, ...] = ()

    @staticmethod
    def of(side: Side, throw: Throw) -> "Reading":
        """A throw's reading, with no number that it can do without, so that contests share it."""
        needed = tuple(pair for pair in throw.numbers if pair[0] in side.used_after_throwing)
        is_plain = side.total is None and not side.throws_counts
        return Reading(side, needed, 0 if is_plain else throw.flat)

    @staticmethod
    def in_turn(readings: Sequence["Reading"], sizes: Sequence[int]) -> "Reading":
        """One reading for so many throws of each of these in turn. They are all of one side."""
        first = readings[0]
        columns = zip(*[[number for _, number in each.numbers] for each in readings], strict=True)
        numbers = zip(dict(first.numbers), map(_one_or_each, columns), strict=True)
        flat = _one_or_each([each.flat for each in readings])
        return Reading(first.side, tuple(numbers), flat, tuple(sizes))

    def values(self, thrown: Values) -> dict[str, Any]:
        """The value of every name that a test can use, and the side's `_score`."""
        side = self.side
        values: dict[str, Any] = {
            name: np.array(number, np.int64).repeat(self.sizes) if type(number) is tuple else number
            for name, number in (*self.numbers, ("_flat", self.flat))
        }
        values |= {name: np.asarray(thrown[name]) for name in thrown}
        roll = values["natural"] + values.get(OTHER_DICE, 0) + values["_flat"]
        may_be_raised = "total" in thrown and not side.throws_counts  # by a spend in a heist
        bought = values["total"] - roll if may_be_raised else 0
        for name in side.caps.keys() & thrown.keys():
            values[name] = np.minimum(values[name], side.caps[name].number(values))
        if side.total is None:
            values["total"] = values["roll"] = roll + bought
        else:
            values["roll"] = roll
            values["total"] = side.total.number(values) + values.get("_added_to_total", 0) + bought
        fails, succeeds = any_holds(side.fails, values), any_holds(side.succeeds, values)
        if side.rolls_under:
            values |= self._levels(
                values, ~fails & (succeeds | (values["total"] <= values["target"]))
            )
            values["_score"] = rolling_under.score(side.game, values, is_sneak=side.is_sneak)
        elif side.fails or side.succeeds:
            values["_score"] = np.where(fails, NEVER, np.where(succeeds, ALWAYS, values["total"]))
        else:
            values["_score"] = values["total"]
        return values

    def _levels(self, values: Values, succeeded: Any) -> dict[str, Any]:
        level = np.ones((), np.int64)
        for place, test in enumerate(self.side.levels.values(), 2):
            level = np.where(test.holds(values), place, level)
        level = np.where(succeeded, level, 0)
        reached = {name: level >= place for place, name in enumerate(self.side.levels, 2)}
        return {"level": level, **reached}


def _one_or_each(numbers: Sequence[Any]) -> Any:
    return numbers[0] if len(set(numbers)) == 1 else tuple(numbers)


def any_holds(tests: Iterable[Expression], values: Values) -> Any:
    """For each throw, whether any of the tests holds."""
    return reduce(np.logical_or, [test.holds(values) for test in tests] or [np.False_])


def value_roll(side: Side, throw: Throw, name: str) -> Roll:
    """A side's total or one of its counts, as it is read at the table."""
    if isinstance(throw.dice, Roll) and side.total is None:
        return throw.dice
    return _as_roll(side, throw, name)


def score_roll_with_total(observer: Side, throw: Throw) -> Roll:
    """The score of an observer who rolls under, in a form that also tells its total."""
    return _as_roll(observer, throw, "_score_with_total")


def score_roll(side: Side, throw: Throw) -> Roll:
    """A side's score as a roll of its own: for an observer, or for the sneak in a roll-off."""
    return _as_roll(side, throw, "_score") if side.rolls_under else value_roll(side, throw, "total")


@lru_cache(maxsize=4096)
def _as_roll(side: Side, throw: Throw, name: str) -> Roll:
    reading, dice = Reading.of(side, throw)._replace(flat=throw.flat), throw.dice
    if isinstance(dice, Counts):
        return dice.read(_OfCounts(reading, name))
    return dice.split()[0].map(_OfNatural(reading, name))


@dataclass(frozen=True)
class _OneValue:
    """Gives one of a reading's values. A roll cannot show NEVER, so that becomes a low number."""

    reading: Reading
    name: str

    def of(self, thrown: Values) -> Any:
        values = self.reading.values(thrown)
        if self.name == "_score_with_total":
            return rolling_under.observers_score_with_total(values["_score"], values["total"])
        side = self.reading.side
        if self.name == "_score" and not side.is_sneak and side.game.both_fail == "noticed":
            return np.maximum(values["_score"], -1)  # its failures are then all alike
        return np.where(values[self.name] == NEVER, rolling_under.LOWEST_SCORE, values[self.name])


class _OfCounts(_OneValue, TakesCounts):
    def __call__(self, **thrown: Any) -> Any:
        return self.of(thrown)


class _OfNatural(_OneValue, OfAFamily):
    def __call__(self, natural: Any) -> Any:
        return self.of({"natural": natural})

    def family(self) -> Hashable:
        return self.reading.side, self.name

    def in_turn(self, family: Sequence[_OneValue], sizes: Sequence[int]) -> "_OfNatural":
        return _OfNatural(Reading.in_turn([each.reading for each in family], sizes), self.name)
