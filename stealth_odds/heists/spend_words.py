"""What a crew buys on one roll, in a game master's words."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from stealth_odds.dice.contest_result import ALWAYS
from stealth_odds.dice.counts import Counts
from stealth_odds.dice.grouping import Floats, Ints, distinct, total_weights
from stealth_odds.heists.choices import STOP, Choices, Chosen
from stealth_odds.heists.turns import Turns
from stealth_odds.words import listing

RARE = 1e-12  # a situation that is rarer than this gets no advice
_NEARLY_ALWAYS = 0.999  # a rule that holds this often is given without a "usually"
_NOW_AND_THEN = "now and then, by what the dice show"


class Clause(NamedTuple):
    """When a member makes one spend."""

    spend: str
    when: str
    is_firm: bool  # or else it also depends on something that the words leave out

    @property
    def is_plain(self) -> bool:
        """Whether it is exact and quotes no number, so that it holds on any scale."""
        return self.is_firm and self.when != _NOW_AND_THEN and not any(map(str.isdigit, self.when))

    def __str__(self) -> str:
        return f"{'' if self.is_firm else 'usually '}{self.spend} {self.when}"


class MemberRule(NamedTuple):
    """When one member spends, having thrown."""

    member: str
    balance: int
    used: tuple[str, ...]  # the spends that the member has already made on this throw
    chance: float  # that the member decides so
    clauses: tuple[Clause, ...]


class _Scale(NamedTuple):
    """A number that a member can go by, after throwing."""

    values: Ints  # each different one, in order
    places: Ints  # among those, by bonus, throw and history
    when: Callable[[int, int, bool, bool], str]  # words for a range, and if it is first or last


def rules_after_throwing(
    turns: Turns, choices: Choices, setup: int, entering: Floats, follow_ups: bool
) -> list[MemberRule]:
    """What each member does after a throw, by balance. `follow_ups` come after a spend."""
    rules = []

    def watch(number: int, place: int, reached: Floats, choice: Chosen) -> None:
        member = turns.members[number]
        position = member.options.positions[place]
        if not position.moves or (position.used and not follow_ups):
            return
        names = ["", *(str(move.spend) for move in position.moves)]
        scales = _scales(turns, number, place, reached.shape[:3])
        # Where earlier throws have settled the roll, a member never spends. That needs no rule.
        still_open = (choice != STOP).any(axis=(0, 1)) | (number == 0)
        chances = reached.sum(axis=(0, 1, 2))
        has_points = member.pool.split(np.arange(len(chances)))[0] > 0
        for balance in ((chances > RARE) & has_points).nonzero()[0][::-1].tolist():
            weights = reached[..., balance] * still_open[:, balance]
            for scale in scales:
                rule = _rule(scale, weights, choice[..., balance], names)
                if all(clause.is_plain for clause in rule):
                    break
            used, chance = tuple(map(str, position.used)), float(chances[balance])
            rules.append(MemberRule(member.name or "the sneak", balance, used, chance, rule))

    turns.follow(entering, choices, setup, watch)
    return rules


def _scales(turns: Turns, number: int, place: int, shape: tuple[int, ...]) -> list[_Scale]:
    """What a member goes by: how short the roll is or, with the observers unseen, the roll.

    A game may rank throws by a score that no player sees, as where a natural 1 is a degree worse,
    or both sides roll under. Then what the dice show follows, to be used for any exact number.
    """

    def scale(seen: Ints, when: Callable[[int, int, bool, bool], str]) -> _Scale:
        return _Scale(*distinct(np.broadcast_to(seen, shape)), when)

    member = turns.members[number]
    contest, bonuses = member.contest, member.options.positions[place].bonuses
    thrown = {
        name: np.tile(each, (len(bonuses), 1)) for name, each in member.options.columns.items()
    }
    throws = contest.throws(thrown, contest.dice()[1] + bonuses[:, None])
    called = contest.rolls_called(throws)[..., None]
    if not turns.sees_result:
        return [scale(called, _range_of_rolls)]
    histories = np.arange(turns.histories.steps[number][0].shape[2])
    best = turns.cases.values[turns.cases.best][histories % len(turns.cases.best)]
    needed = best + 1 if contest.ties == "observer" else best
    scores = contest.scores(throws)[..., None]
    short: Ints = needed - scores
    short = np.where(abs(short) > ALWAYS // 2, np.sign(short) * ALWAYS, short)
    by_shortfall = scale(short, partial(_if_short, contest.ties == "reroll"))
    if ((scores == called) | (abs(scores) > ALWAYS // 2)).all():
        return [by_shortfall]
    if isinstance(contest.sneak, Counts):
        return [by_shortfall, scale(called, _range_of_rolls)]
    return [by_shortfall, scale(throws["natural"][..., None], _range_of_naturals)]


def _rule(
    scale: _Scale, weights: Floats, choices: Chosen, names: Sequence[str]
) -> tuple[Clause, ...]:
    """One member's choices on one scale, from the chance of each situation and the choice in it."""
    slots, size = scale.places * len(names) + choices, len(scale.values)
    by_choice = total_weights(slots.ravel(), weights.ravel(), size * len(names)).reshape(size, -1)
    met = by_choice.sum(axis=1) > RARE * by_choice.sum()
    values, by_choice = scale.values[met].tolist(), by_choice[met]
    clauses, start, spent_before = [], 0, False
    for choice, alike in groupby(by_choice.argmax(axis=1).tolist()):
        stop = start + len(list(alike))
        if choice != STOP:
            run = by_choice[start:stop]
            is_firm = bool(run[:, choice].sum() >= _NEARLY_ALWAYS * run.sum())
            low, high = values[start], values[stop - 1]
            when = scale.when(low, high, start == 0, stop == len(values))
            if when.startswith("if") and stop == len(values) and spent_before and low > 0:
                when = "if worse"
            clauses.append(Clause(names[choice], when, is_firm))
        start, spent_before = stop, choice != STOP
    spent = by_choice.sum(axis=0)
    if not clauses and spent[STOP] < _NEARLY_ALWAYS * spent.sum():  # no one figure tells when
        spent[STOP] = 0
        return (Clause(names[spent.argmax()], _NOW_AND_THEN, True),)
    return tuple(clauses)


def _range_of_rolls(low: int, high: int, is_lowest: bool, is_highest: bool) -> str:
    if is_lowest and is_highest:
        return "whatever the roll"
    if is_lowest or is_highest:
        return f"on a roll of {high} or less" if is_lowest else f"on a roll of {low} or more"
    return f"on a roll of {_span(low, high)}"


def _range_of_naturals(low: int, high: int, is_lowest: bool, is_highest: bool) -> str:
    if low == high:
        return f"on a natural {low}"
    return _range_of_rolls(low, high, is_lowest, is_highest).replace("roll of", "natural")


def _if_short(ties_are_rerolled: bool, low: int, high: int, is_best: bool, is_worst: bool) -> str:
    """A shortfall of 0 is just enough, or with rerolled ties a tie."""
    parts = []
    if low <= -ALWAYS:
        parts.append("passing")
    elif low < 0:
        parts.append(f"{_span(max(-high, 1), -low)} over")
    if -ALWAYS < low <= 0 <= high:
        parts.append("tied" if ties_are_rerolled else "just passing")
    if low >= ALWAYS:
        parts.append("the roll fails outright")
    elif high > 0 and is_worst:
        parts.append("short" if low <= 1 else f"{low} or more short")
    elif high > 0:
        parts.append(f"{_span(max(low, 1), high)} short")
    return f"if {listing(parts, 'or')}"


def _span(low: int, high: int) -> str:
    if low == high:
        return str(low)
    return f"{low} or {high}" if low + 1 == high else f"{low} to {high}"


def boosts_in_words(boosts: Sequence[tuple[str, object]]) -> str:
    """What is bought before a roll, and for whom."""
    buyers: defaultdict[str, list[str]] = defaultdict(list)
    for (name, boost), alike in groupby(boosts):
        times = len(list(alike))
        buyers[f"{boost} {times} times" if times > 1 else str(boost)].append(name)
    return listing(
        f"{what} for {listing(names)}" if any(names) else what for what, names in buyers.items()
    )
