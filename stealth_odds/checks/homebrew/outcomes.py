"""How a declared contest ended: its degree, its name in the game, and its marks."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np

from stealth_odds.checks.homebrew import rolling_under
from stealth_odds.checks.homebrew.expressions import Expression, Values
from stealth_odds.checks.homebrew.inner_keys import Threshold
from stealth_odds.checks.homebrew.reading import any_holds
from stealth_odds.checks.homebrew.sides import Side
from stealth_odds.dice.contest_result import Result
from stealth_odds.dice.grouping import Ints, distinct
from stealth_odds.dice.outcomes import Degree, Outcome, rank
from stealth_odds.errors import InputError
from stealth_odds.words import spelling


class Outcomes:
    """The tests that turn the result of a contest into an outcome."""

    def __init__(self, sneak: Side) -> None:
        game, self.sneak = sneak.game, sneak
        self.exceptional = self._degree_tests("exceptional", game.exceptional)
        self.dramatic = self._degree_tests("dramatic", game.dramatic)
        self.marks = {name: self._test(f"marks: {name}", text) for name, text in game.marks.items()}
        self.names: dict[int, str] = {degree: str(degree).replace("_", " ") for degree in Degree}
        self.finer: dict[Outcome, Expression] = {}
        for key, outcomes in game.outcomes.items():
            degree = Degree[key.upper()]
            for name, text in outcomes.items():
                if text == "true":
                    self.names[degree] = name
                else:
                    self.finer[Outcome(degree, name)] = self._test(f"outcomes: {name}", text)
        names = [spelling(name) for name in (*self.names.values(), *(x.name for x in self.finer))]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"outcomes: two of them are called {twice[0]}.")
        is_opposed_under = sneak.rolls_under and game.observer is not None
        self.needs_totals_in_scores = is_opposed_under and "best" in sneak.used

    def read(self, result: Result, values: dict[str, Any]) -> Any:
        """The outcomes of a contest, from its result and the values of the sneak's throws."""
        values["best"] = np.asarray(result.best)
        if self.needs_totals_in_scores:
            values["best"] = rolling_under.total_in(values["best"])
        elif self.sneak.rolls_under:
            values["best"] = values["target"]
        tests = self.exceptional if result.hidden else self.dramatic
        in_use = [*tests, *self.finer.values(), *self.marks.values()]
        if any("margin" in test.names for test in in_use):  # it has a value for each pair of throws
            values["margin"] = self.sneak.margin(values)
        reached = any_holds(tests, values)
        codes = np.asarray(result.degree(exceptional=reached, dramatic=reached), np.int64)
        return self._in_detail(codes, values) if self.finer or self.marks else codes

    def _in_detail(self, degrees: Ints, values: Values) -> Ints:
        """Each throw's degree, with its finer name and its marks."""
        unmarked = [*map(Outcome, Degree), *self.finer]
        places = rank(degrees)
        for place, (outcome, test) in enumerate(self.finer.items(), len(Degree)):
            is_plain = places == rank(int(outcome))  # so the first that holds takes the degree
            places = np.where(is_plain & test.holds(values), place, places)
        for bit, test in enumerate(self.marks.values()):
            places = places + test.holds(values) * np.int64(len(unmarked) << bit)
        occurring, which = distinct(np.atleast_1d(places))
        codes = []
        for bits, place in (divmod(each, len(unmarked)) for each in occurring.tolist()):
            marks = [name for bit, name in enumerate(self.marks) if bits >> bit & 1]
            codes.append(int(reduce(Outcome.marked, marks, unmarked[place])))
        return np.array(codes, np.int64)[which].reshape(np.shape(places))

    def _test(self, key: str, text: str) -> Expression:
        return self.sneak.test(key, text, also=["margin", "best"])

    def _degree_tests(self, key: str, thresholds: Iterable[Threshold]) -> list[Expression]:
        is_win = key == "exceptional"
        reaches = ">=" if is_win != self.sneak.rolls_under else "<="
        texts = []
        for each in thresholds:
            if each.margin is not None:
                texts.append(f"margin >= {each.margin}" if is_win else f"margin <= -{each.margin}")
            if each.total is not None:
                texts.append(f"total {reaches} {each.total}")
            if each.natural is not None:
                texts.append(f"natural {reaches} {each.natural}")
            if each.when is not None:
                texts.append(each.when)
        return [self._test(key, text) for text in texts]
