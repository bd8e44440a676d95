"""What a check gives back: exact odds, or an estimate from simulation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from stealth_odds.checks.notes import Note
from stealth_odds.dice.distribution import share
from stealth_odds.dice.exact import Exact
from stealth_odds.dice.grouping import Floats, total_weights
from stealth_odds.dice.outcomes import DEGREES, Degree, Outcome, as_outcome, is_hidden, rank
from stealth_odds.dice.roll import Roll
from stealth_odds.dice.sampler import Sampler
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.text_table import Cell, Table, card
from stealth_odds.words import brief, choose, percent, spaced, suggestion

if TYPE_CHECKING:
    import pandas as pd

CHANCES = (*DEGREES, "hidden")
CHUNK = 65_536  # the trials that are thrown at once

# For each degree, 1 under each of CHANCES that it counts towards.
_PARTS = np.column_stack([np.eye(4), is_hidden(np.arange(4))])

Test = Callable[[Outcome], bool]


class HasOutcomes(Protocol):
    """What odds need to know of the check, scene or heist that they belong to."""

    @property
    def name(self) -> str: ...
    @property
    def notes_in_force(self) -> Sequence[Note]: ...
    def named_outcomes(self) -> Mapping[int, str]: ...
    def named_marks(self) -> Sequence[str]: ...
    def named_degrees(self) -> Mapping[str, str]: ...
    def degrees_that_apply(self) -> tuple[str, ...]: ...
    def detailed_roll(self) -> Roll: ...
    def rolls_to_average(self) -> Mapping[str, Roll]: ...
    def __hash__(self) -> int: ...
    def odds_remarks(self) -> str: ...


def chances(weights: Floats) -> Floats:
    """From rows of four degrees' weights to rows of their chances and `hidden`."""
    found: Floats = share(weights @ _PARTS, weights @ (1 - _PARTS))
    return found


def named_chances(check: HasOutcomes, weights: Floats) -> dict[str, Any]:
    """From four degrees' weights to each of CHANCES. A degree that does not apply is None."""
    applying = (*check.degrees_that_apply(), "hidden")
    found = zip(CHANCES, chances(weights).tolist(), strict=True)
    return {name: chance if name in applying else None for name, chance in found}


def degree_counts(counts: Mapping[Outcome, float]) -> Floats:
    """How often each degree was seen."""
    return total_weights(
        [rank(each) for each in counts], np.array(list(counts.values()), np.float64), 4
    )


def require_confidence(confidence: float) -> None:
    """Refuses anything but a number between 0 and 1."""
    if not isinstance(confidence, Real) or not 0 < confidence < 1:
        raise InputError(f"confidence must be between 0 and 1, not {brief(confidence)}.")


def interval(count: Any, trials: int, confidence: float = 0.95) -> tuple[Any, Any]:
    """The Clopper-Pearson interval for a count, or for each in an array."""
    from scipy.special import betainccinv, betaincinv

    require_confidence(confidence)
    tail, misses = (1 - confidence) / 2, trials - count
    low = np.where(count > 0, betaincinv(np.maximum(count, 1), misses + 1, tail), 0.0)
    high = np.where(misses > 0, betainccinv(count + 1, np.maximum(misses, 1), tail), 1.0)
    return low, high


@suggests_keywords
@dataclass(frozen=True, repr=False)
class Chances:
    """The chance of each degree, and of staying hidden: success or exceptional."""

    check: HasOutcomes
    dramatic_failure: float | None
    failure: float
    success: float
    exceptional: float | None
    hidden: float

    @cached_property
    def outcomes(self) -> pd.Series[float]:
        """The chance of each of the game's own outcomes, worst first."""
        import pandas as pd

        found = {name: self._chance(test) for name, test in self._by_name().items()}
        return pd.Series(found, name="chance").rename_axis("outcome")

    @property
    def also(self) -> dict[str, float]:
        """The chances of things that can come with any outcome, such as arousing suspicion."""
        return {name: self._chance(test) for name, test in self._by_mark().items()}

    @cached_property
    def means(self) -> dict[str, float]:
        """The mean of the sneak's total, and of each thing that its game counts on the dice."""
        return {name: self._mean(roll) for name, roll in self.check.rolls_to_average().items()}

    def _mean(self, roll: Roll) -> float:
        raise NotImplementedError

    @property
    def _weights(self) -> Mapping[Outcome, Any]:
        """The chance or count of each outcome that occurs, in the game's own words."""
        raise NotImplementedError

    def _weight(self, test: Test) -> Any:
        return sum(weight for outcome, weight in self._weights.items() if test(outcome))

    def _chance(self, test: Test) -> float:
        return float(share(self._weight(test), self._weight(lambda outcome: not test(outcome))))

    def _known(self) -> list[Outcome]:
        """The outcomes that the check names, and any others that occur, worst first."""
        named = [Outcome(as_outcome(c).degree, n) for c, n in self.check.named_outcomes().items()]
        return sorted(dict.fromkeys([*named, *(each.unmarked for each in self._weights)]), key=rank)

    def _by_name(self) -> dict[str, Test]:
        return {each.name: _has_name(each.name) for each in self._known()}

    def _by_mark(self) -> dict[str, Test]:
        occurring = sorted({mark for outcome in self._weights for mark in outcome.marks})
        return {mark: _has_mark(mark) for mark in [*self.check.named_marks(), *occurring]}

    def _rows(self) -> list[tuple[str, Test | None]]:
        """What to show: the degrees that the check has, each over its outcomes that occur."""
        known, occurring = self._known()[::-1], {each.unmarked for each in self._weights}
        rows: list[tuple[str, Test | None]] = [("hidden", is_hidden)]
        for degree in reversed(Degree):
            label, own = str(degree).replace("_", " "), [each for each in known if each == degree]
            in_the_game = own[:1] if str(degree) in self.check.named_degrees() else []
            own = [each for each in own if each in occurring] or in_the_game
            if str(degree) not in self.check.degrees_that_apply():
                rows.append((label, None))
            elif len(own) == 1:
                named = spaced(own[0].name) != label
                rows.append((f"{label}: {own[0].name}" if named else label, degree.__eq__))
            elif own:
                rows.append((label, degree.__eq__))
                rows += [(f"    {each.name}", _is(each)) for each in own]
        return rows + [(f"also: {name}", test) for name, test in self._by_mark().items()]

    def _card(self, digits: int = 2) -> Table:
        raise NotImplementedError

    def text(self, digits: int = 2, title: str = "", *, means: bool = False) -> str:
        """The printed form, with so many decimal places. `title` takes the place of its own."""
        card = self._card(digits)
        blanks = [Cell("")] * (len(card.header) - 2)
        averages = [
            [Cell(f"mean {name}"), Cell(f"{mean:z.{digits}f}", True), *blanks]
            for name, mean in (self.means if means else {}).items()
        ]
        return replace(card, caption=title or card.caption, rows=[*card.rows, *averages]).text()

    def __repr__(self) -> str:
        return self._card().text()

    def _repr_html_(self) -> str:
        return self._card().html()


@suggests_keywords
@dataclass(frozen=True, repr=False)
class Odds(Chances):
    """Exact odds, from `.odds()`.

    Attributes:
        hidden: The chance of success or exceptional.
        dramatic_failure, failure, success, exceptional: The chance of each degree. One that does
            not apply is None.
        outcomes: A Series with the chance of each of the game's own outcomes.
        also: The chance of each mark: something that can come with any outcome.
        means: The mean of the sneak's total, and of each count of a declared game.
        error: A bound on the probability that was cut from endless tails.

    Example:
        >>> odds = so.blades.Prowl(skill=2).odds()
        >>> round(odds.hidden, 4), round(float(odds.outcomes["partial success"]), 4)
        (0.75, 0.4444)
    """

    error: float

    @cached_property
    def _weights(self) -> Mapping[Outcome, Any]:
        found = Exact().distribution(self.check.detailed_roll())
        return in_own_words(self.check, zip(found.outcomes.tolist(), found.weights, strict=True))

    def _mean(self, roll: Roll) -> float:
        return Exact().distribution(roll).mean

    def _printed_rows(self, digits: int) -> list[tuple[str, ...]]:
        return [
            (label, percent(self._chance(test), digits) if test else "does not apply")
            for label, test in self._rows()
        ]

    def _card(self, digits: int = 2) -> Table:
        rows = self._printed_rows(digits)
        return card(repr(self.check), ("outcome", "exact"), rows, self.check.odds_remarks())


@suggests_keywords
@dataclass(frozen=True, repr=False)
class Estimate(Chances):
    """Sampled odds, from `.simulate()`. It has the chances that `Odds` has, as observed rates.

    Attributes:
        trials: How many times the dice were thrown.
        counts: How often each `Outcome` came up.

    Example:
        >>> estimate = so.blades.Prowl(skill=2).simulate(100_000, rng=1)
        >>> low, high = estimate.interval("hidden", confidence=0.9999)
        >>> low < 0.75 < high, sum(estimate.counts.values())
        (True, 100000)
    """

    trials: int
    counts: Mapping[Outcome, int]

    @staticmethod
    def from_counts(check: HasOutcomes, counts: Mapping[Outcome, int]) -> Estimate:
        """The estimate from how often each outcome was seen."""
        seen = in_own_words(check, counts.items())
        rates = named_chances(check, degree_counts(seen))
        return Estimate(check, **rates, trials=sum(seen.values()), counts=seen)

    def interval(self, name: str = "hidden", confidence: float = 0.95) -> tuple[float, float]:
        """A confidence interval for `hidden`, a degree, or one of `outcomes` or `also`."""
        applying = self.check.degrees_that_apply()
        degrees: dict[str, Test] = {str(d): d.__eq__ for d in Degree if str(d) in applying}
        known = self._by_name() | self._by_mark() | degrees | {"hidden": is_hidden}
        return self._interval(known[choose(name, known, "chance")], confidence)

    @property
    def _weights(self) -> Mapping[Outcome, Any]:
        return self.counts

    def _mean(self, roll: Roll) -> float:
        # Seeded by the counts, so that one estimate has one set of means.
        sampler = Sampler(np.random.default_rng(list(self.counts.values())))
        sizes = (min(CHUNK, self.trials - start) for start in range(0, self.trials, CHUNK))
        return sum(float(sampler.throw(roll, size).sum()) for size in sizes) / self.trials

    def _interval(self, test: Test, confidence: float = 0.95) -> tuple[float, float]:
        low, high = interval(self._weight(test), self.trials, confidence)
        return float(low), float(high)

    def _printed_rows(self, digits: int) -> list[tuple[str, ...]]:
        def cells(test: Test) -> tuple[str, str]:
            between = " to ".join(percent(end, digits) for end in self._interval(test))
            return percent(self._chance(test), digits, sampled=True), between

        return [
            (label, *(cells(test) if test else ("does not apply", "")))
            for label, test in self._rows()
        ]

    def _card(self, digits: int = 2) -> Table:
        header = ("outcome", "sampled", "95% interval")
        footer = f"From {self.trials:,} trials. {self.check.odds_remarks()}".strip()
        return card(repr(self.check), header, self._printed_rows(digits), footer)


def outcomes_that_occur(odds: Chances) -> list[tuple[Outcome, float]]:
    """Each of the game's own outcomes that can happen, with its chance, worst first."""
    found = [(each, odds._chance(_is(each))) for each in odds._known()]
    return [(outcome, chance) for outcome, chance in found if chance]


def in_own_words(check: HasOutcomes, weights: Iterable[tuple[int, Any]]) -> dict[Outcome, Any]:
    """Outcomes under the names that the check gives them, worst first."""
    names = {int(code): name for code, name in check.named_outcomes().items()}
    marks = check.named_marks()
    found: Counter[Outcome] = Counter()
    for code, weight in weights:
        outcome = as_outcome(code)
        if marks and (unknown := outcome.marks.difference(marks)):
            raise InputError(
                f"An outcome is marked {min(unknown)!r}, which is not among its check's marks."
                f"{suggestion(min(unknown), marks)} If it is a new one, add it to `marks`."
            )
        name = names.get(int(outcome.unmarked), outcome.name)
        found[Outcome(outcome.degree, name, outcome.marks)] += weight
    return {each: found[each] for each in sorted(found, key=lambda each: (rank(each), str(each)))}


def _is(wanted: Outcome) -> Test:
    return lambda outcome: outcome.unmarked == wanted


def _has_name(name: str) -> Test:
    return lambda outcome: outcome.name == name


def _has_mark(mark: str) -> Test:
    return lambda outcome: mark in outcome.marks
