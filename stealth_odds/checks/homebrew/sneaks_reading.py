"""What a contest needs of the sneak's dice: their score, and the throw that stands in the end.

A sneak who pushes on failing does so after seeing the observers' rolls, which a crew shares. So the
first throw and the pushed one are both made beforehand. The sneak wins if either would, and the
result is read from the second only where the first has lost.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, cast

import numpy as np

from stealth_odds.checks.homebrew import rolling_under
from stealth_odds.checks.homebrew.expressions import Values
from stealth_odds.checks.homebrew.outcomes import Outcomes
from stealth_odds.checks.homebrew.pushes import SECOND, THROWN_AGAIN, push_rule, pushing
from stealth_odds.checks.homebrew.reading import Reading
from stealth_odds.checks.homebrew.sides import PUSHED, Side
from stealth_odds.checks.homebrew.throws import Throw
from stealth_odds.dice.contest import Contest
from stealth_odds.dice.contest_result import Result
from stealth_odds.dice.counts import Columns, Counts
from stealth_odds.dice.functions import TakesCounts, bind
from stealth_odds.dice.grouping import Ints
from stealth_odds.errors import at


@dataclass(frozen=True)
class SneaksReading(TakesCounts):
    """A `Reading` of the sneak's dice, as they meet the observers'."""

    reading: Reading
    outcomes: Outcomes
    wins_ties: bool

    def __call__(self, natural: Any, total: Any, **counts: Any) -> Any:
        """A contest's `score`."""
        thrown = {"natural": natural, "total": total, **counts}
        first = self.reading.values(thrown)
        if self.reading.side.game.push is None:
            return self._score(first)
        return np.maximum(self._score(first), self._score_after_push(thrown, self._can_push(first)))

    def read(self, result: Result) -> Any:
        """A contest's `read`."""
        return self.outcomes.read(result, self.values(result.counts, result.best))

    def values(self, thrown: Values, best: Any) -> dict[str, Any]:
        """The values of the throw that stands against this best observer."""
        first = self.reading.values(thrown)
        if (push := self.reading.side.game.push) is None:
            return first
        score, best, allowed = self._score(first), np.asarray(best), self._can_push(first)
        stands = pushes = allowed & (score < best if self.wins_ties else score <= best)
        if push.keep == "better":
            stands = pushes & (self._score_after_push(thrown, allowed) > score)
        return self.reading.values(self._saying_pushed(_second(thrown, stands), pushes))

    def _can_push(self, first: Values) -> Any:
        side = self.reading.side
        unless = push_rule(side, side.game.push).unless
        throws_any = first[SECOND + THROWN_AGAIN] > 0
        return throws_any & ~unless.holds(first) if unless else throws_any

    def _score_after_push(self, thrown: Values, allowed: Any) -> Any:
        second = self._saying_pushed(_second(thrown, allowed), allowed)
        return self._score(self.reading.values(second))

    def _saying_pushed(self, counts: dict[str, Any], pushed: Any) -> dict[str, Any]:
        return counts | {PUSHED: pushed} if self.reading.side.asks(PUSHED) else counts

    def _score(self, values: Values) -> Any:
        score = values["_score"]
        if not self.outcomes.needs_totals_in_scores:
            return score
        return rolling_under.sneaks_score_beside_totals(score, wins_ties=self.wins_ties)


class DeclaredContest(Contest):
    """A contest that can be worked out with its game's others, whatever ratings its tests read."""

    reading: SneaksReading

    def __init__(self, reading: SneaksReading, **parts: Any) -> None:
        super().__init__(**parts, **_score_and_read(reading))
        vars(self)["reading"] = reading

    def rolls_called(self, throws: Columns) -> Ints:
        return np.asarray(self.reading.reading.values(throws)["total"], np.int64)

    def lost_and_won(self, throws: Columns, best: Ints) -> list[Ints]:
        values = self.reading.values(throws, best)  # once, where `read` would do that for each
        results = [Result(throws, best, hidden) for hidden in (False, True)]
        return [self.reading.outcomes.read(result, values) for result in results]

    def family(self) -> Hashable:
        names = self.sneak.names if isinstance(self.sneak, Counts) else ()
        return self.reading.outcomes, self.ties, names

    def reading_each(self, family: Sequence[Contest], sizes: Sequence[int]) -> Contest:
        readings = [cast(DeclaredContest, each).reading.reading for each in family]
        in_turn = replace(self.reading, reading=Reading.in_turn(readings, sizes))
        return DeclaredContest(in_turn, sneak=self.sneak, observers=self.observers, ties=self.ties)


@dataclass(frozen=True)
class FinalValue(TakesCounts):
    """Gives one value of the throw that stands against one best observer."""

    reading: SneaksReading
    name: str
    best: int

    def __call__(self, **thrown: Any) -> Any:
        return self.reading.values(thrown, self.best)[self.name]


def both_throws(side: Side, throw: Throw) -> Counts:
    """The counts of the first throw, and those of the push that would follow if it failed."""
    with at(side.place):
        return pushing(side, throw, (side.game.push,)).both_throws


@lru_cache(maxsize=4096)
def _score_and_read(reading: SneaksReading) -> dict[str, Any]:
    """A contest's `score` and `read`. It needs no `score` if the roll alone opposes observers."""
    side, options = reading.reading.side, {"read": bind(_read, reading)}
    if side.throws_counts or side.fails or side.succeeds or not side.scores_its_roll:
        options["score"] = bind(reading)
    return options


def _read(result: Result, reading: SneaksReading) -> Any:
    return reading.read(result)


def _second(thrown: Values, stands: Any) -> dict[str, Any]:
    """The counts of the pushed throw where that stands, and elsewhere those of the first."""
    names = [name for name in thrown if SECOND + name in thrown]
    return {name: np.where(stands, thrown[SECOND + name], thrown[name]) for name in names}
