"""A roll on which members can spend points after throwing, each in turn."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from stealth_odds.dice.contest import Contest
from stealth_odds.dice.distribution import clamp_underflow
from stealth_odds.dice.exact.budget import require_small_grid
from stealth_odds.dice.exact.contests import read_throws
from stealth_odds.dice.exact.group_rules import GroupRule
from stealth_odds.dice.exact.observers import ObserverCases, observer_cases
from stealth_odds.dice.grouping import Floats, Ints, distinct
from stealth_odds.dice.outcomes import Degree, Outcome, as_outcome, is_hidden
from stealth_odds.dice.scene_roll import SceneRoll
from stealth_odds.heists.choices import Choices, Choose, Chosen
from stealth_odds.heists.histories import (
    Endings,
    Histories,
    before_observers_roll,
    with_observers_in_sight,
)
from stealth_odds.heists.marked_rule import MarkedRule, rule_with_marks
from stealth_odds.heists.member_turn import Member, Turn
from stealth_odds.heists.options import Options
from stealth_odds.heists.roll_parts import RollParts, contents, digest
from stealth_odds.heists.turn_tables import (
    add_up,
    as_watched,
    by_balance,
    mix_throws,
    own_points_first,
    weighted,
)

# A callback. It gets a member's place and a position's place. Then come the chance of each
# situation there, and the choice in it, by bonus, throw, history and balance.
Watcher = Callable[[int, int, Floats, Chosen], None]


class Telling(NamedTuple):
    """What a roll must tell apart."""

    sees: str  # what the crew knows when it spends
    marks: tuple[str, ...]
    degrees: bool  # or else only a pass from a failure


class _Tables(NamedTuple):
    """How the members' endings add up to the crew's outcome."""

    outcomes: list[Outcome]
    histories: Histories
    tallies: list[Ints]  # if the observers are in sight: each member's next, by level and tally
    last_step: Floats  # the chance of each outcome, by the last member's ending and history

    @property
    def nbytes(self) -> int:
        steps = sum(following.nbytes + chance.nbytes for following, chance in self.histories.steps)
        return steps + self.histories.outcomes.nbytes + self.last_step.nbytes


class Turns:
    """The crew throws and spends, member by member, against one throw of the observers.

    `worth` goes from the last member to the first, and picks a move in each situation. `follow`
    goes from the first to the last, and adds up where those moves lead.
    """

    def __init__(
        self, scene: SceneRoll, members: Sequence[Member], telling: Telling, parts: RollParts
    ) -> None:
        self.scene, self.members, self._marks = scene, members, telling.marks
        self.sees_result, self.cases = telling.sees == "result", _cases(scene, parts)
        self.cut = self.cases.cut + sum(each.options.cut for each in members)
        self.turns = tuple(
            _turn(each, self.cases.values, telling.degrees, parts) for each in members
        )
        ties = [self.cases.tie_ways(each.contest) for each in members]
        observers = digest(self.cases.chances, self.cases.best, *ties)
        key = "tables", self.turns, observers, contents(scene), telling
        tables = parts.once(
            key, partial(self._find_tables, ties, parts), lambda built: built.nbytes
        )
        self.outcomes, self.histories, self.tallies, self._last_step = tables
        self.nbytes = tables.nbytes
        # It is equal for rolls with the same chances, as when both sides are raised alike.
        self.odds_key = id(tables), tuple(each.pool for each in members), self.cut

    def levels_of(self, codes: Ints, member: int) -> Ints:
        """For each of a member's outcomes, the place among `outcomes` of what it counts as."""
        found, which = distinct(codes)
        return self._places_among(self.outcomes, found.tolist(), member)[which]

    @property
    def situations(self) -> int:
        """In how many situations a member decides, for any one balance."""
        steps = zip(self.turns, self.histories.steps, strict=True)
        return sum(turn.situations * following.shape[2] for turn, (following, _) in steps)

    def worth(self, onward: Floats, choose: Choose, setup: int) -> Floats:
        """The roll's worth by balance and column, from such a table for each outcome."""
        worth = onward  # from here on by history, once the last member is done
        for number, member in reversed(list(enumerate(self.members))):
            on_stopping = self._worth_of_endings(number, own_points_first(worth, member.pool))
            before = self.turns[number].worth(on_stopping, choose, (setup, number))
            worth = by_balance(before, member.pool)
        return weighted(self.histories.start, worth)

    def follow(
        self, entering: Floats, choices: Choices, setup: int, watch: Watcher | None = None
    ) -> tuple[Floats, float]:
        """Where a crew's chances go when it makes these choices, and the points that it spends.

        `entering` has chances by balance and column. The result has such a table for each outcome.
        """

        def choice_at(number: int, place: int, here: Floats) -> Chosen:
            choice, pool = choices[setup, number, place], self.members[number].pool
            if watch is not None:
                watch(number, place, as_watched(here, pool), as_watched(choice, pool))
            return choice

        spent = 0.0
        reached = np.multiply.outer(self.histories.start, entering)  # by history, balance, column
        for number, member in enumerate(self.members):
            before = own_points_first(reached, member.pool)
            stopped, own = self.turns[number].follow(before, partial(choice_at, number))
            spent += own
            reached = clamp_underflow(by_balance(self._after_endings(number, stopped), member.pool))
        return reached, spent

    def _places_among(self, outcomes: list[Outcome], codes: Iterable[int], member: int) -> Ints:
        levels = [
            self.scene.level_of(each, member).marked(*each.marks.intersection(self._marks))
            for each in map(as_outcome, codes)
        ]
        return np.array(list(map(outcomes.index, levels)), np.int64)

    def _find_tables(self, ties: Sequence[Floats], parts: RollParts) -> _Tables:
        codes = tuple(turn.codes for turn in self.turns)

        def find_levels() -> tuple[GroupRule | MarkedRule, list[Outcome], list[Ints]]:
            thrown = list(map(as_outcome, sorted(set().union(*codes))))
            rule, outcomes = rule_with_marks(self.scene, thrown, self._marks)
            return rule, outcomes, [self._places_among(outcomes, x, n) for n, x in enumerate(codes)]

        key = "levels", codes, contents(self.scene), self._marks
        rule, outcomes, levels = parts.once(key, find_levels)
        members = [
            Endings(own[turn.reading][..., self.cases.best], tie_chances)
            for turn, own, tie_chances in zip(self.turns, levels, ties, strict=True)
        ]
        shape = members, rule, self.cases.chances, len(outcomes)
        if self.sees_result:
            histories, tallies = with_observers_in_sight(*shape)
        else:
            histories, tallies = before_observers_roll(*shape), []
        following, chance = histories.steps[-1]
        by_tie = histories.outcomes[following] * chance[..., None]
        return _Tables(outcomes, histories, tallies, by_tie.sum(axis=0).reshape(-1, len(outcomes)))

    def _worth_of_endings(self, number: int, onward: Floats) -> Floats:
        """By ending and history, from worth by the next history or, after the last, by outcome."""
        following, chance = self.histories.steps[number]
        if number + 1 == len(self.members):
            worth = mix_throws(self._last_step, onward[:, None])
            return worth.reshape(len(onward), *following.shape[1:], *onward.shape[2:])
        by_tie = onward.take(following, axis=1)
        return by_tie[:, 0] if len(chance) == 1 else (by_tie * chance[..., None, None]).sum(axis=1)

    def _after_endings(self, number: int, stopped: Floats) -> Floats:
        """The reverse of `_worth_of_endings`, for chances."""
        following, chance = self.histories.steps[number]
        if number + 1 == len(self.members):
            together = stopped.reshape(len(stopped), 1, -1, *stopped.shape[3:])
            return mix_throws(self._last_step.T, together)[:, 0]
        by_tie = (
            stopped[:, None] if len(chance) == 1 else stopped[:, None] * chance[..., None, None]
        )
        return add_up(following, by_tie, self.histories.steps[number + 1][0].shape[2])


def _cases(scene: SceneRoll, parts: RollParts) -> ObserverCases:
    first = scene.members[0]
    roll_offs = tuple(each.leads() for each in scene.members) if first.ties == "reroll" else None
    return parts.once(
        ("cases", first.observers, roll_offs),
        lambda: observer_cases(scene.members, parts.engine.distribution),
        lambda cases: cases.sharing.nbytes + cases.chances.nbytes * (2 + 2 * len(cases.ties)),
    )


def _turn(member: Member, best: Ints, degrees: bool, parts: RollParts) -> Turn:
    """A member's turn against these best scores of the observers."""
    contest, options = member.contest, member.options

    def read() -> Turn:
        endings, reading = _distinct_endings(contest, options, best, degrees)
        key = "turn", id(options), digest(reading, *endings)
        return parts.once(key, lambda: Turn(options, endings, reading), lambda turn: turn.nbytes)

    dice = id(options), contest.sneak, digest(best)
    return parts.once(("reading", dice, contest.rules(), degrees), read)


def _distinct_endings(
    contest: Contest, options: Options, best: Ints, degrees: bool
) -> tuple[list[Ints], Ints]:
    """Each position's endings, and each ending's outcomes by way to settle a tie and best score."""
    bonuses = np.unique(np.concatenate([position.bonuses for position in options.positions]))
    require_small_grid(len(bonuses) * len(options.throws) * len(best))
    thrown = {name: np.tile(column, (len(bonuses), 1)) for name, column in options.columns.items()}
    throws = contest.throws(thrown, contest.dice()[1] + bonuses[:, None])
    reading = np.moveaxis(read_throws(contest, throws, best), 0, 2)
    if not degrees:
        reading = np.where(is_hidden(reading), np.int64(Degree.SUCCESS), np.int64(Degree.FAILURE))
    rows = reading.reshape(-1, *reading.shape[2:])
    numbers: dict[bytes, int] = {}
    endings = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows], np.int64)
    examples = np.unique(endings, return_index=True)[1]
    by_bonus = endings.reshape(len(bonuses), -1)
    by_position = [by_bonus[bonuses.searchsorted(each.bonuses)] for each in options.positions]
    return by_position, rows[examples].swapaxes(0, 1)
