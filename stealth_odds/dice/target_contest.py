"""A contest in which the sneak's roll sets the target number for the observers' dice.

Who wins depends on one die of each pool, so it is an ordinary `Contest`. How much is perceived
depends on the other dice too. That takes longer, and is worked out only when it is asked for.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.contest import Contest, main_count
from stealth_odds.dice.contest_result import ALWAYS, Result, won_or_lost
from stealth_odds.dice.counts import Counts, read_counts
from stealth_odds.dice.faces import read_highest_faces
from stealth_odds.dice.functions import Function, bind
from stealth_odds.dice.grouping import Ints
from stealth_odds.dice.interning import cached
from stealth_odds.dice.outcomes import Degree, Outcome, as_outcome, rank
from stealth_odds.dice.pools import fold, highest, nth_highest, pool
from stealth_odds.dice.roll import Roll, constant, require_int
from stealth_odds.errors import InputError, TooLargeError
from stealth_odds.keywords import suggests_keywords

_MOST_TARGETS = 30


@suggests_keywords
@dataclass(frozen=True, eq=False, init=False, repr=False)
class TargetContest(Contest):
    """The sneak sets a target number, and each observer counts the dice that reach it.

    Args:
        sneak: The sneak's counts, from `count`.
        target: Takes the counts by name, and gives the target number. `NEVER` is a sure loss.
        die: The die that observers roll.
        pools: How many of them each observer rolls. One number is one observer.
        noticed_at: The successes that an observer needs to notice the sneak.
        read: Takes a `Result`, and gives the degree. It goes by the sneak's counts alone.
        perceived: The outcomes' names for 0 successes, for 1, and so on. The last is for any more.

    Example:
        >>> contest = so.TargetContest(
        ...     sneak=so.count([so.d(2)], hits=lambda face: face == 2),
        ...     target=lambda hits: 3 + hits,
        ...     die=so.d(4),
        ...     pools=[2],
        ...     noticed_at=1,
        ...     read=lambda result: result.degree(),
        ...     perceived=["nothing", "a glimpse", "a good look"],
        ... )
        >>> so.roll(contest).at_least(so.Degree.SUCCESS)
        0.40625
    """

    sneak: Counts
    die: Roll
    pools: tuple[int, ...]
    noticed_at: int
    perceived: tuple[str, ...]

    def __init__(
        self,
        *,
        sneak: Counts,
        target: Function,
        die: Roll,
        pools: Iterable[int] | int,
        noticed_at: int,
        read: Function,
        perceived: Sequence[str],
    ) -> None:
        if not isinstance(sneak, Counts):
            raise InputError("The sneak of a TargetContest must be counts, from so.count.")
        pools = tuple(pools) if isinstance(pools, Iterable) else (pools,)
        require_int(noticed_at, "noticed_at", 1, len(perceived) - 1)
        observers = [_deciding_die(die, dice, noticed_at) for dice in pools]
        super().__init__(sneak=sneak, observers=observers, ties="observer", score=target, read=read)
        self.__dict__.update(
            die=die, pools=pools, noticed_at=noticed_at, perceived=tuple(perceived)
        )

    def replace(self, **changes: Any) -> Contest:
        """A plain contest with some arguments changed. A new score's `total` is the target."""
        if "score" in changes:
            score = bind(changes["score"])
            changes["score"] = _score_of_target(self.sneak.names, self.score, score)
        return super().replace(**changes)

    def in_detail(self) -> Roll:
        """The same degrees, with each outcome named for what the best observer perceives."""
        return self.sneak.then(self._against_one_throw)

    def shared_in_detail(self, targets: tuple[int, ...]) -> Contest:
        """`in_detail` as a contest that a crew can share, whose members can set these targets.

        Each of the observers' best few dice is a digit of one number: how many targets it reaches.
        """
        targets = tuple(sorted(target for target in targets if abs(target) < ALWAYS))
        if len(targets) > _MOST_TARGETS:
            raise TooLargeError(
                "These sneaks can set too many different target numbers to work out exactly what "
                "the observers perceive. Let the alert go by degrees, such as failure."
            )
        digits = _Digits(len(targets) + 1, len(self.perceived) - 1, self.noticed_at)

        def level(thrown: Any) -> Ints:
            throws = self.throws({name: np.asarray(thrown[name]) for name in self.sneak.names}, 0)
            scores = self.scores(throws)
            return np.where(abs(scores) < ALWAYS, np.searchsorted(targets, scores) + 1, scores)

        def read(result: Result) -> Ints:
            needed = level(result.counts)
            successes = sum(digit >= needed for digit in digits.of(np.asarray(result.best)))
            thrown = {name: np.asarray(result.counts[name]) for name in self.sneak.names}
            return self._named(thrown, successes, result.hidden)

        return Contest(
            sneak=self.sneak,
            observers=_best_dice(self.die, self.pools, targets, digits),
            ties="observer",
            score=lambda **thrown: digits.lowest_reaching(level(thrown)),
            read=read,
        )

    def _against_one_throw(self, **counts: int) -> Roll | int:
        thrown = {name: np.array([value], np.int64) for name, value in counts.items()}
        target = self.scores(self.throws(thrown, 0)).item()
        if abs(target) >= ALWAYS:
            return as_outcome(self._named(thrown, 0, target > 0).item())
        successes = np.arange(len(self.perceived))
        lost, won = (self._named(thrown, successes, hidden) for hidden in (False, True))
        outcomes = tuple(won_or_lost(lost, won, successes < self.noticed_at).tolist())
        best = highest(*(pool(dice, self.die >= target) for dice in self.pools))
        return best.map(_look_up, outcomes)

    def _named(self, thrown: dict[str, Ints], successes: Any, hidden: bool) -> Ints:
        """The outcome of each throw against so many successes. Sure results keep their own."""
        throws = self.throws(thrown, 0)
        scores = self.scores(throws)
        best = scores - 1 if hidden else scores  # the closest roll that ends this way
        plain = self.outcomes(throws, best, hidden)
        named = np.array([[Outcome(d, name) for name in self.perceived] for d in Degree], np.int64)
        return np.where(abs(scores) < ALWAYS, named[rank(plain), successes], plain)


@dataclass(frozen=True)
class _Digits:
    """Writes a pool's best dice as one number. The die that decides who wins is its first digit."""

    base: int
    count: int  # how many of the best dice are written
    deciding: int  # the place of the deciding die among them, from 1 for the best

    def number(self, dice: Sequence[Any]) -> Any:
        """The number for some dice, best first."""
        padded = [*dice, *[0] * self.count][: self.count]
        return sum(die * value for die, value in zip(padded, self._place_values(), strict=True))

    def of(self, number: Any) -> list[Any]:
        """The dice in a number, best first."""
        return [number // value % self.base for value in self._place_values()]

    def lowest_reaching(self, level: Ints) -> Ints:
        """The lowest number whose deciding die reaches this many targets."""
        return np.where(abs(level) < ALWAYS, level % self.base * max(self._place_values()), level)

    def better(self, ours: Any, theirs: Any) -> Any:
        """The number that has the better of two pools' dice at each place."""
        return self.number(list(map(np.maximum, self.of(ours), self.of(theirs))))

    def _place_values(self) -> list[int]:
        values = [self.base**power for power in range(self.count - 1)]
        values.insert(self.deciding - 1, self.base ** (self.count - 1))
        return values


@cached
def _score_of_target(names: tuple[str, ...], target: Function, score: Function) -> Function:
    def scored(**thrown: Ints) -> Ints:
        counts = {name: np.asarray(thrown[name]) for name in names}
        total = read_counts(target, counts)
        throws = {**counts, "natural": counts[main_count(names, target)], "total": total}
        return np.where(abs(total) < ALWAYS, read_counts(score, throws), total)

    return scored


@cached
def _deciding_die(die: Roll, dice: int, noticed_at: int) -> Roll:
    """The die that must reach the target. A pool that is too small reaches none."""
    require_int(dice, "The number of dice in an observer's pool", 0, limits.DICE)
    return nth_highest(noticed_at, *[die] * dice) if dice >= noticed_at else constant(-limits.TOTAL)


@cached
def _best_dice(
    die: Roll, pools: tuple[int, ...], targets: tuple[int, ...], digits: _Digits
) -> Roll:
    reached = die.map(_targets_reached, targets)
    hands = [
        read_highest_faces((reached,) * dice, min(dice, digits.count), bind(digits.number))
        for dice in pools
        if dice
    ]
    return fold(digits.better, hands or [0])


def _targets_reached(face: Ints, targets: tuple[int, ...]) -> Ints:
    return np.searchsorted(targets, face, side="right")


def _look_up(successes: Ints, outcomes: tuple[int, ...]) -> Ints:
    return np.array(outcomes, np.int64).take(np.asarray(successes, np.intp), mode="clip")
