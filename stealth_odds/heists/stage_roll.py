"""One roll of a stage, with all that the crew can buy before and after it throws.

Its tables are by balance and column, or by outcome, balance and column. Each column is a separate
problem on the same roll, such as one state of the heist.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from stealth_odds import limits
from stealth_odds.checks.challenge import Challenge
from stealth_odds.dice.grouping import Floats
from stealth_odds.dice.outcomes import Outcome, as_outcome
from stealth_odds.heists.choices import Choices, Choose, take_first
from stealth_odds.heists.purse import Purse, Slices
from stealth_odds.heists.roll_parts import RollParts
from stealth_odds.heists.setups import Setup, find_setups
from stealth_odds.heists.stage_rules import StageRules
from stealth_odds.heists.turns import Telling, Turns

_DECISIONS_AT_ONCE = limits.GRID // 25  # tables of this size stay in the processor's cache


class StageRoll:
    """The crew picks a setup, and then throws. The first setup is to buy nothing."""

    def __init__(self, setups: list[Setup], purse: Purse, parts: RollParts) -> None:
        self.setups, self.purse = setups, purse
        odds = tuple((each.price, each.roll.odds_key) for each in setups)
        # It is one object for all rolls with the very same chances, whatever dice give them.
        self.odds_key = parts.once(("odds", purse, odds), object)
        codes = [list(map(int, each.roll.outcomes)) for each in setups]  # these compare faster
        every = list(dict.fromkeys(code for own in codes for code in own))
        self.outcomes = list(map(as_outcome, every))
        # Where each setup's outcomes lie among all of them. Most setups have them all, in order.
        self._places = [
            slice(None) if own == every else list(map(every.index, own)) for own in codes
        ]
        self._paying = [purse.paying(each.price) for each in setups]
        turns = [each.roll for each in setups if isinstance(each.roll, Turns)]
        self.has_choices = len(setups) > 1 or bool(turns)
        self.nbytes = sum(each.nbytes for each in turns)
        self.decisions = (sum(each.situations for each in turns) or len(setups)) * purse.size
        self.columns_at_once = max(1, _DECISIONS_AT_ONCE // self.decisions)

    def worth(self, onward: Floats, choose: Choose) -> Floats:
        """What the roll is worth, from what each of its outcomes is."""
        shape = (*self.purse.shape, -1)

        def worth_of(setup: int) -> Floats:
            roll = self.setups[setup].roll
            return roll.worth(onward[self._places[setup]], choose, setup).reshape(shape)

        def others() -> Iterator[tuple[Slices, Floats]]:
            for setup in range(1, len(self.setups)):
                can_pay, left = self._paying[setup]
                yield can_pay, worth_of(setup)[left]

        table = worth_of(0)
        choose((), table, others())
        return table.reshape(self.purse.size, -1)

    def best_choices(self, aim: Floats) -> Choices:
        """The choices that make the most of an aim, which rates each outcome."""
        choices = Choices()
        self.worth(aim, choices.decide)
        return choices

    def setups_taken(self, entering: Floats, choices: Choices) -> Iterator[tuple[int, Floats]]:
        """Each setup that is bought, with the chances of what is left after paying for it."""
        chosen, by_pool = choices[()], entering.reshape(*self.purse.shape, -1)
        for setup in np.flatnonzero(np.bincount(chosen.ravel())).tolist():
            can_pay, left = self._paying[setup]
            paid = np.zeros(by_pool.shape)
            paid[left] = (by_pool * (chosen == setup))[can_pay]
            if paid.any():
                yield setup, paid.reshape(entering.shape)

    def follow(self, entering: Floats, choices: Choices) -> tuple[Floats, float]:
        """The chances of each outcome and the balance left, and the points spent on the way."""
        results, spent = np.zeros((len(self.outcomes), *entering.shape)), 0.0
        for setup, paid in self.setups_taken(entering, choices):
            _, price, roll = self.setups[setup]
            found, after_throwing = roll.follow(paid, choices, setup)
            results[self._places[setup]] += found
            spent += sum(price) * float(paid.sum()) + after_throwing
        return results, spent

    def transitions(self, choices: Choices) -> Floats:
        """The chances by outcome, balance left and balance before, for one column of choices."""
        each_balance, step = np.eye(self.purse.size), self.columns_at_once
        starts = range(0, self.purse.size, step)
        parts = [self.follow(each_balance[:, at : at + step], choices)[0] for at in starts]
        return np.concatenate(parts, axis=2)

    @cached_property
    def cut(self) -> float:
        """A bound on the chance that any setup drops from endless tails."""
        return max(each.roll.cut for each in self.setups)

    @cached_property
    def unaided_outcomes(self) -> list[Outcome]:
        """The outcomes that can happen with nothing spent."""
        is_outcome = np.eye(len(self.outcomes))[:, None].repeat(self.purse.size, axis=1)
        chances = self.worth(is_outcome, take_first)[0]
        return [outcome for outcome, chance in zip(self.outcomes, chances, strict=True) if chance]


class Rolls(RollParts):
    """Builds stages' rolls, once for all that nothing tells apart.

    Several solves can share one. It must not outlive a call of the user's, who may edit a rule.
    """

    def of(self, rules: StageRules, check: Challenge, purse: Purse) -> StageRoll:
        """The roll of a check, under a stage's rules."""
        telling = Telling(rules.sees, rules.marks, self.tells_degrees or not rules.goes_by_passing)

        def build() -> StageRoll:
            setups = find_setups(rules, check, purse, telling, self)  # which other checks may share
            return self.once(("roll", id(setups)), lambda: StageRoll(setups, purse, self))

        key = check, purse, rules.given_spends, rules.goes_by_outcome, telling
        return self.once(("check", *key), build)
