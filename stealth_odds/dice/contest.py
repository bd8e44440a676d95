"""One sneak's roll against every observer's."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Literal, get_args

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.contest_result import NEVER, Result
from stealth_odds.dice.counts import Columns, Counts, read_counts
from stealth_odds.dice.functions import Function, apply, bind, by_name
from stealth_odds.dice.grouping import Ints, spread
from stealth_odds.dice.interning import cached
from stealth_odds.dice.outcomes import Degree
from stealth_odds.dice.roll import Roll, add_up, as_roll, require_value
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import choose, listing

Ties = Literal["sneak", "observer", "reroll"]
TIES: tuple[Ties, ...] = get_args(Ties)

_SURE_IN_A_ROLL_OFF = 10_000  # what ALWAYS counts as there, since a roll cannot show it
_TAKEN_BY_RESULT = {"best", "hidden", "margin", "degree", "counts"}


def _total(total: Ints) -> Ints:
    return total


def _pass_or_fail(result: Result) -> Any:
    return result.degree()


@suggests_keywords
@dataclass(frozen=True, eq=False, init=False, repr=False)
class Contest(Roll):
    """The sneak rolls once, and stays hidden only by beating every observer with that one roll.

    Args:
        sneak: The sneak's roll, or counts from `count`.
        observers: Each observer's roll, or a fixed number.
        ties: Who wins on equal scores: "sneak", "observer", or "reroll" for a roll-off.
        score: What the sneak opposes them with, if not the total: `score(natural, total)`, or for
            counts a function that takes them by name. `ALWAYS` and `NEVER` are sure results.
        read: Takes a `Result`, and gives the outcome. It cannot change who won.
        roll_off: The sneak's dice and each observer's for rerolled ties, if they differ.
        lost_as: The outcome that it always ends in, if it cannot be won. `lost` sets this.

    Example:
        >>> def hits(dice):
        ...     return so.count([so.d(6)] * dice, hits=lambda face: face >= 5)
        >>> limited = so.Contest(
        ...     sneak=hits(10),
        ...     score=lambda hits: min(hits, 5),
        ...     observers=hits(7).read(lambda hits: hits),
        ...     ties="observer",
        ... )
        >>> round(so.roll(limited).at_least(so.Degree.SUCCESS), 5)
        0.59654
    """

    sneak: Roll | Counts
    observers: tuple[Roll, ...]
    ties: Ties
    score: Function
    read: Function
    roll_off: tuple[Roll, tuple[Roll, ...]] | None
    lost_as: int | None

    def __init__(
        self,
        *,
        sneak: Roll | Counts | int,
        observers: Iterable[Roll | int] | Roll | int,
        ties: str,
        score: Function = _total,
        read: Function = _pass_or_fail,
        roll_off: tuple[Roll, Iterable[Roll]] | None = None,
        lost_as: int | None = None,
    ) -> None:
        observer_rolls = _observers(observers)
        if roll_off is not None:
            if not isinstance(roll_off, tuple | list) or len(roll_off) != 2:
                raise InputError("roll_off must be a pair: the sneak's roll and the observers'.")
            roll_off = as_roll(roll_off[0]), _observers(roll_off[1], len(observer_rolls))
        attributes = self.__dict__
        attributes["sneak"] = (
            sneak if isinstance(sneak, Counts) else as_roll(sneak, "The sneak's roll")
        )
        attributes["observers"] = observer_rolls
        attributes["ties"] = ties if ties in TIES else choose(ties, TIES, "tie rule")
        attributes["score"], attributes["read"] = (
            score if score is _total else bind(score),
            bind(read),
        )
        attributes["roll_off"], attributes["lost_as"] = roll_off, lost_as
        if isinstance(sneak, Counts):
            _require_scorable(sneak.names, self.score)

    def replace(self, **changes: Any) -> "Contest":
        """The same contest with some of its arguments changed."""
        parts = {each.name: getattr(self, each.name) for each in fields(Contest)}
        changed = {choose(part, parts, "part of a contest"): changes[part] for part in changes}
        contest = Contest(**parts | changed)
        if self.roll_off is None or "roll_off" in changed:
            return contest
        return contest.replace(roll_off=self._roll_off_for(contest))

    def _roll_off_for(self, changed: "Contest") -> tuple[Roll, list[Roll]] | None:
        """Its roll-off, with any flat bonus that the changed contest adds to a side."""
        assert self.roll_off is not None
        before, after = (
            [each.dice(), *map(Roll.split, each.observers)] for each in (self, changed)
        )
        if len(before) == len(after) and all(
            a[0] is b[0] for a, b in zip(before, after, strict=True)
        ):
            rolls = zip([self.roll_off[0], *self.roll_off[1]], before, after, strict=True)
            sneak, *observers = (roll + (new[1] - old[1]) for roll, old, new in rolls)
            return sneak, observers
        if changed.ties == "reroll":
            raise InputError(
                "This contest has dice of its own for rerolled ties, which do not follow the new "
                "dice.",
                "Give roll_off= too: the dice for a tie, or None for the contest's own.",
            )
        return None

    def in_detail(self) -> Roll:
        """The contest, or a slower roll with the same degrees that tells more outcomes apart."""
        return self

    def lost(self, outcome: int = Degree.FAILURE) -> "Contest":
        """The contest when hiding is impossible: it ends in `outcome`, whatever else changes."""
        return self.replace(lost_as=int(require_value(outcome, "The outcome of a lost contest")))

    def sneak_roll(self) -> Roll:
        """The sneak's roll as one number. For counts, it is the first that the score takes."""
        if not isinstance(self.sneak, Counts):
            return self.sneak
        first = main_count(self.sneak.names, self.score)
        return self.sneak.read(lambda **counts: counts[first])

    # What the engines ask of it. A throw is a column for `natural`, `total` and each count.

    def rules(self) -> Hashable:
        """Everything but its dice. Contests with equal rules read a throw alike."""
        names = self.sneak.names if isinstance(self.sneak, Counts) else ()
        return self.ties, self.score, self.read, self.lost_as, names

    def family(self) -> Hashable:
        """What contests must have in common to be worked out together."""
        return self.rules()

    def reading_each(self, family: Sequence["Contest"], sizes: Sequence[int], /) -> "Contest":
        """A contest that reads so many throws of each of its family in turn, by their own rules."""
        return self

    def dice(self) -> tuple[Roll | Counts, int]:
        """What the sneak throws, and the flat bonus that is added to it."""
        return (self.sneak, 0) if isinstance(self.sneak, Counts) else self.sneak.split()

    def throws(self, thrown: Columns, bonus: Any, /) -> dict[str, Ints]:
        """The sneak's throws, from what the dice show: each count, or `natural` alone."""
        if not isinstance(self.sneak, Counts):
            return {"natural": thrown["natural"], "total": thrown["natural"] + bonus}
        first = thrown[main_count(self.sneak.names, self.score)]
        return {"natural": first, "total": _score_of_counts(self.score, first, thrown), **thrown}

    def rolls_called(self, throws: Columns, /) -> Ints:
        """The number that a player calls out for each throw: its total, or its main count."""
        return throws["natural" if isinstance(self.sneak, Counts) else "total"]

    def scores(self, throws: Columns, /) -> Ints:
        """What the sneak opposes the observers with, for each throw."""
        total = throws["total"]
        if self.lost_as is not None:
            return np.full(total.shape, NEVER, np.int64)
        if isinstance(self.sneak, Counts):
            counts = {name: throws[name] for name in self.sneak.names}
            if "total" not in counts:  # then `throws` has put the score there
                return total
            return _score_of_counts(self.score, throws["natural"], counts)
        if self.score is _total:
            return total
        return spread(apply(self.score, throws["natural"], total), total.shape)

    def outcomes(self, throws: Columns, best: Ints, hidden: bool, /) -> Ints:
        """The outcome of each throw, supposing that the sneak is `hidden` or not as given."""
        if self.lost_as is not None:
            return np.array(self.lost_as, np.int64)
        call = partial(_read, self.read, tuple(throws), hidden)
        return apply(self.read, *throws.values(), best, call=call)

    def lost_and_won(self, throws: Columns, best: Ints, /) -> list[Ints]:
        """`outcomes`, supposing that the sneak is noticed, and then that they are hidden."""
        return [self.outcomes(throws, best, hidden) for hidden in (False, True)]

    def roll_off_dice(self) -> tuple[Roll, tuple[Roll, ...]]:
        """What the sneak and each observer throw when a tie is rerolled."""
        sneak, observers = self.roll_off or (self.sneak, self.observers)
        return _score_as_roll(sneak, self.score) if isinstance(sneak, Counts) else sneak, observers

    def leads(self) -> tuple[Roll, ...]:
        """By how much the sneak leads each observer in a roll-off."""
        return _leads(*self.roll_off_dice())


def endless_reroll() -> InputError:
    """The error for a reroll or roll-off that cannot end."""
    return InputError(
        "A roll is rerolled on every value that it shows in practice, so it never ends.",
        "If this is a tie between fixed numbers, give the contest dice for it with roll_off=.",
    )


def _observers(given: Iterable[Roll | int] | Roll | int, count: int = 0) -> tuple[Roll, ...]:
    several = given if type(given) is list or isinstance(given, Iterable) else [given]
    rolls = tuple([each if isinstance(each, Roll) else as_roll(each) for each in several])
    if count and len(rolls) != count:
        raise InputError(f"roll_off needs a roll for each of {count} observers, not {len(rolls)}.")
    if not 0 < len(rolls) <= limits.OBSERVERS:
        raise InputError(f"A contest needs 1 to {limits.OBSERVERS} observers, not {len(rolls)}.")
    return rolls


@cached
def _require_scorable(names: tuple[str, ...], score: Function) -> None:
    if taken := _TAKEN_BY_RESULT.intersection(names):
        raise InputError(f"In a contest, a count cannot be called {listing(sorted(taken), 'or')}.")
    if score is _total and len(names) > 1 and "total" not in names:
        raise InputError(
            f"The sneak throws counts of {listing(names)}, so the contest needs to be told which "
            f"opposes the observers, as in score=lambda {names[0]}: {names[0]}."
        )
    by_name(score, tuple(dict.fromkeys((*names, "natural", "total"))))


@cached
def main_count(names: tuple[str, ...], score: Function) -> str:
    """The first of the counts that a score takes by name, or else the first of them all."""
    asked, _ = by_name(score, tuple(dict.fromkeys((*names, "natural", "total"))))
    return next((name for name in asked if name in names), names[0])


def _score_of_counts(score: Function, first: Ints, counts: Columns) -> Ints:
    """The main count also goes by `natural` and `total`, so that `criticals` works on counts."""
    return read_counts(score, {"natural": first, "total": first, **counts})


@cached
def _score_as_roll(counts: Counts, score: Function) -> Roll:
    def in_a_roll_off(**thrown: Ints) -> Ints:
        plain = {name: np.asarray(column) for name, column in thrown.items()}
        scores = _score_of_counts(score, plain[main_count(counts.names, score)], plain)
        return scores.clip(-_SURE_IN_A_ROLL_OFF, _SURE_IN_A_ROLL_OFF)

    return counts.read(in_a_roll_off)


@cached
def _leads(sneak: Roll, observers: tuple[Roll, ...]) -> tuple[Roll, ...]:
    ours, bonus = sneak.split()
    others = [observer.split() for observer in observers]
    return tuple([_difference(ours, theirs) + (bonus - its) for theirs, its in others])


@cached
def _difference(ours: Roll, theirs: Roll) -> Roll:
    return add_up([(ours, 1), (-theirs, 1)])


def _read(read: Function, names: tuple[str, ...], hidden: bool, *columns: Any) -> Any:
    *throw, best = columns
    return read(Result(dict(zip(names, throw, strict=True)), best, hidden))
