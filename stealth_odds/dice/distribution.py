"""The exact chance of each value of a roll."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.grouping import Floats, Ints, distinct, total_weights
from stealth_odds.dice.outcomes import (
    Degree,
    Outcome,
    as_outcome,
    comparable,
    holds_outcomes,
    is_outcome,
    matches,
    sort_key,
)
from stealth_odds.dice.tails import FAR, TAIL, continuation, possible_far_value
from stealth_odds.errors import InputError
from stealth_odds.float_noise import NOISE
from stealth_odds.keywords import suggests_keywords
from stealth_odds.text_table import Table, card
from stealth_odds.words import brief, percent

if TYPE_CHECKING:
    import pandas as pd

# Whatever is possible has at least this weight, so that 0 and 1 mean impossible and certain.
SMALLEST_WEIGHT = 1e-100
ALMOST_CERTAIN = math.nextafter(1, 0)

_SHOWN_ROWS = 40
_RARE = 5e-5  # a tail with less than this chance would print as 0.00%


def clamp_underflow(weights: Floats) -> Floats:
    """Weights lifted clear of underflow, with zeros left as they are."""
    return cast(Floats, np.maximum(weights, SMALLEST_WEIGHT * (weights > 0)))


def far_beyond(values: Ints, bound: int) -> Ints:
    """The values, with any number past `bound` either way replaced by an endless tail's FAR."""
    sizes = np.abs(values)
    return np.where((sizes > bound) & ~is_outcome(sizes), np.sign(values) * FAR, values)


def distinct_in_range(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values, with those out of range as FAR, and each value's place among them."""
    found, places = distinct(values)
    if max(found.item(-1), -found.item(0)) <= limits.TOTAL:
        return found, places
    found, merged = distinct(far_beyond(found, limits.TOTAL))
    return found, merged[places]


def share(part: Any, rest: Any) -> Any:
    """`part` as a fraction of the whole, which is exactly 1 only when there is no `rest`."""
    return np.minimum(part / (part + rest), np.where(rest > 0, ALMOST_CERTAIN, 1.0))


@suggests_keywords
@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Distribution:
    """The exact chance of each value of a roll, from `so.roll` or `check.distribution()`.

    Attributes:
        outcomes: The values that are possible, lowest first.
        weights: The chance of each.
        cut: A bound on the chance that was cut from endless tails.
        meaning: What was rolled, in words.

    Example:
        >>> two_dice = so.roll("2d4")
        >>> two_dice.exactly(5), two_dice.at_least(7), two_dice.mean
        (0.25, 0.1875, 5.0)
    """

    outcomes: Ints
    weights: Floats
    cut: float = 0.0
    meaning: str = ""

    @staticmethod
    def tally(values: Ints, weights: Floats, cut: float = 0.0, /) -> Distribution:
        """Adds up the weights of equal values."""
        possible = weights > 0
        outcomes, places = distinct_in_range(values[possible])
        return Distribution.bounded(outcomes, total_weights(places, weights[possible]), cut)

    @staticmethod
    def bounded(outcomes: Ints, weights: Floats, cut: float, /) -> Distribution:
        """A distribution of possible outcomes. Only endless tails may lie out of range."""
        if (outcomes.item(0) == -FAR and weights[0] > TAIL) or (
            outcomes.item(-1) == FAR and weights[-1] > TAIL
        ):
            raise out_of_range()
        return Distribution(outcomes, np.maximum(weights, SMALLEST_WEIGHT), cut)

    def endless(self) -> tuple[bool, bool]:
        """Whether the values go on for ever downwards, and upwards."""
        return self.outcomes.item(0) == -FAR, self.outcomes.item(-1) == FAR

    def near(self) -> tuple[Ints, Floats]:
        """The outcomes and weights, without the values at FAR that stand for endless tails."""
        part = self.near_slice()
        return self.outcomes[part], self.weights[part]

    def near_slice(self) -> slice:
        """The part of `outcomes` and `weights` that does not stand for an endless tail."""
        down, up = self.endless()
        return slice(1 if down else 0, -1 if up else None)

    def possible_values(self) -> Ints:
        """`outcomes`, with a far value that can really occur in place of each endless tail."""
        down, up = self.endless()
        if not (down or up):
            return self.outcomes
        values, near = self.outcomes.copy(), self.near()[0]
        if up:
            values[-1] = possible_far_value(near)
        if down:
            values[0] = -possible_far_value(-near[::-1])
        return values

    def below_at_above(self, values: Ints, /) -> tuple[Floats, Floats, Floats]:
        """The weight below, at and above each value. Each tail is summed from its own end."""
        start = self.outcomes.searchsorted(values)
        stop = self.outcomes.searchsorted(values, "right")
        padded = np.concatenate([[0.0], self.weights, [0.0]])
        above = padded[::-1].cumsum()[::-1]
        return padded.cumsum()[start], padded[stop] * (stop > start), above[stop + 1]

    def exactly(self, value: float) -> float:
        """The chance of this value."""
        if isinstance(value, Degree | Outcome):
            return self._chance(matches(self.outcomes, [value]))
        near, (down, up) = self.near()[0], self.endless()
        if up and _number(value) > near[-1]:
            return SMALLEST_WEIGHT if _in_tail(near, value) else 0.0
        if down and _number(value) < near[0]:
            return SMALLEST_WEIGHT if _in_tail(-near[::-1], -value) else 0.0
        return self._chance(self.outcomes == _number(value))

    def at_least(self, value: float) -> float:
        """The chance of this value or more."""
        return self._chance(np.greater_equal(*self._comparable_with(value)))

    def at_most(self, value: float) -> float:
        """The chance of this value or less."""
        return self._chance(np.less_equal(*self._comparable_with(value)))

    @property
    def mean(self) -> float:
        """The average value."""
        self._require_numbers("mean")
        return math.fsum(np.multiply(*self.near()))

    @property
    def deviation(self) -> float:
        """The standard deviation."""
        outcomes, weights = self.near()
        return math.sqrt((outcomes - self.mean) ** 2 @ weights)

    def quantile(self, fraction: float) -> float:
        """The lowest value that at least this fraction of throws do not exceed."""
        self._require_numbers("quantile")
        if not 0 <= _number(fraction) <= 1:
            raise InputError(f"A quantile's fraction must be from 0 to 1, not {fraction}.")
        down, up = self.endless()
        if fraction == 0:
            return -math.inf if down else int(self.outcomes[0])
        if fraction == 1:
            return math.inf if up else int(self.outcomes[-1])
        outcomes, weights = self.near()
        # The slack keeps float noise from pushing an exact half past the median.
        return int(outcomes[weights[:-1].cumsum().searchsorted(fraction * (1 - NOISE))])

    def table(self) -> pd.DataFrame:
        """A row for each value: its chance exactly, at least and at most."""
        import pandas as pd

        table = pd.DataFrame(self.table_columns())
        table.attrs.update(kind="distribution", keys=["value"])
        return table

    def table_columns(self) -> dict[str, Any]:
        """The columns of `table()`, which need no pandas."""
        if not holds_outcomes(self.outcomes):
            values = self.near()[0]
            return {"value": values, **self.chances_at(values)}
        order = sort_key(self.outcomes).argsort()
        names = [str(as_outcome(code)) for code in self.outcomes[order].tolist()]
        places = np.arange(len(order), dtype=np.int64)
        return {"value": names, **Distribution(places, self.weights[order]).chances_at(places)}

    def chances_at(self, values: Ints) -> dict[str, Floats]:
        """`exactly`, `at_least` and `at_most` for many numbers at once, possible or not."""
        below, at, above = self.below_at_above(values)
        near, (down, up) = self.near()[0], self.endless()
        unlisted = (down & (values < near[0])) | (up & (values > near[-1]))
        at[unlisted] = [self.exactly(value) for value in values[unlisted].tolist()]
        return {
            "exactly": share(at, below + above),
            "at_least": share(at + above, below),
            "at_most": share(below + at, above),
        }

    def likely_values(self) -> Ints:
        """Its values, without the rarest at each end if there are many."""
        values = self.near()[0]
        if len(values) <= _SHOWN_ROWS and not any(self.endless()):
            return values
        return values[(values >= self.quantile(_RARE)) & (values <= self.quantile(1 - _RARE))]

    def text(self, digits: int = 2) -> str:
        """The printed form, with so many decimal places in each percentage."""
        return self._card(digits).text()

    __repr__ = text

    def _repr_html_(self) -> str:
        return self._card().html()

    def _chance(self, where: Any) -> float:
        return float(share(self.weights[where].sum(), self.weights[~where].sum()))

    def _comparable_with(self, value: float) -> tuple[Any, Any]:
        """The outcomes and a value, ready to be compared. An endless tail passes any number."""
        if isinstance(value, Degree | Outcome):
            return comparable(self.outcomes, value)
        values = self.outcomes.astype(float)
        ends = np.abs(self.outcomes) == FAR
        values[ends] = np.sign(values[ends]) * sys.float_info.max
        return values, _number(value)

    def _require_numbers(self, figure: str) -> None:
        if holds_outcomes(self.outcomes):
            raise InputError(
                f"This roll ends in outcomes, which have no {figure}.",
                "Ask for a chance, as in at_least(so.Degree.SUCCESS).",
            )

    def _card(self, digits: int = 2) -> Table:
        """The likely values, spaced out evenly if they are too many."""
        if holds_outcomes(self.outcomes):
            ends = zip(map(as_outcome, self.outcomes.tolist()), self.weights, strict=True)
            best_first = sorted(ends, reverse=True)
            rows = [
                [str(end).replace("_", " "), percent(chance, digits)] for end, chance in best_first
            ]
            return card(self.meaning, ["outcome", "exactly"], rows)
        likely = self.likely_values()
        shown = likely[:: math.ceil(len(likely) / _SHOWN_ROWS)]
        chances = (self.exactly, self.at_least, self.at_most)
        rows = [
            [str(value), *(percent(chance(value), digits) for chance in chances)] for value in shown
        ]
        footer = f"Mean {self.mean:z.2f}, deviation {self.deviation:.2f}."
        if len(shown) < len(self.outcomes):
            footer += " Other values are possible."
        return card(self.meaning, ["value", "exactly", "at least", "at most"], rows, footer)


def out_of_range() -> InputError:
    """The error for a real value that would be taken for an endless tail."""
    return InputError(f"A roll's values must stay within ±{limits.TOTAL:,}.")


def _in_tail(listed: Ints, value: float) -> bool:
    """Whether a value above those listed follows their pattern."""
    following, period = continuation(listed)
    return math.isfinite(value) and value % period in (following % period).tolist()


def _number(value: Any) -> Any:
    if not isinstance(value, Real) or value != value:
        raise InputError(f"Expected a number, not {brief(value)}.")
    return value
