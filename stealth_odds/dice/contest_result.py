"""How a contest went, and the usual functions for its `score` and `read`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stealth_odds.dice.functions import Function, WholeNumbers, bind
from stealth_odds.dice.grouping import Ints
from stealth_odds.dice.interning import cached
from stealth_odds.dice.outcomes import (
    Degree,
    as_outcome,
    is_hidden,
    require_outcomes,
)
from stealth_odds.dice.roll import require_int
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import suggestion

ALWAYS = 10**12  # a score that no roll reaches
NEVER = -ALWAYS

_FAILURE, _SUCCESS = int(Degree.FAILURE), int(Degree.SUCCESS)


@suggests_keywords
class Result:
    """How a contest went, for its `read` function to turn into an outcome.

    Each number is one throw's. A function that does only arithmetic may get many as an array.

    Attributes:
        natural: The sneak's roll without its flat bonus. For counts, the first that is scored.
        total: The sneak's roll with its bonus. For counts, their score.
        best: The best observer's roll.
        hidden: Whether the sneak won, ties and roll-offs included.
        counts: If the sneak throws counts, each by its name. They are attributes too.

    Example:
        >>> def read(result):
        ...     return result.degree(exceptional=result.margin >= 2, dramatic=result.natural == 1)
        >>> so.roll(so.Contest(sneak=so.d(8), observers=5, ties="sneak", read=read))
        outcome           exactly
        exceptional        25.00%
        success            25.00%
        failure            37.50%
        dramatic failure   12.50%
    """

    def __init__(self, throw: Mapping[str, Any], best: Any, hidden: bool) -> None:
        self.natural, self.total = throw["natural"], throw["total"]
        self.counts, self.best, self.hidden = throw, best, hidden

    @property
    def margin(self) -> Any:
        """The sneak's total less the best observer's."""
        return self.total - self.best

    def degree(self, *, exceptional: Any = False, dramatic: Any = False) -> Any:
        """The degree. `exceptional` applies only to a win, and `dramatic` only to a loss."""
        degrees = _SUCCESS + _truth(exceptional) if self.hidden else _FAILURE - _truth(dramatic)
        return degrees.view(WholeNumbers) if type(degrees) is np.ndarray else as_outcome(degrees)

    def __getattr__(self, name: str) -> Any:
        known = vars(self).get("counts", {})
        if name in known:
            return known[name]
        raise AttributeError(f"a result has no {name}.{suggestion(name, known)}".rstrip(".?"))


def _truth(test: Any) -> Any:
    is_array = isinstance(test, np.ndarray) and test.ndim
    return np.asarray(test, bool).astype(np.int64) if is_array else bool(test)


def won_or_lost(lost: Any, won: Any, hidden: Any) -> Ints:
    """For each throw, its `won` outcome where it is hidden, and otherwise its `lost` one.

    A `read` function may not change who won, because scenes go by the scores alone.
    """
    outcomes: Ints = hidden * (won - lost)  # np.where is slow on an unpredictable mask
    outcomes += lost
    if _all_between(lost, _FAILURE - 1, _FAILURE) and _all_between(won, _SUCCESS, _SUCCESS + 1):
        return outcomes  # plain degrees, which are far quicker to check
    require_outcomes(outcomes)
    if (is_hidden(outcomes) != hidden).any():
        raise InputError(
            "A contest's read= must give success or exceptional when result.hidden is true, and a "
            "failure when it is false.",
            "To make some rolls win or lose whatever the totals, use score=, for example "
            "score=criticals(failure=2, success=12).",
        )
    return outcomes


def _all_between(values: Ints, low: int, high: int) -> bool:
    return bool(low <= values.min() and values.max() <= high)


@suggests_keywords
def by_margin(margin: int) -> Function:
    """Degrees by margin, for a contest's `read`.

    Args:
        margin: Winning by this much is exceptional, and losing by this much is dramatic.

    Returns:
        The function to pass as `read=`.

    Example:
        >>> contest = so.Contest(sneak=so.d(20), observers=11, ties="sneak", read=so.by_margin(5))
        >>> round(so.roll(contest).exactly(so.Degree.EXCEPTIONAL), 6)
        0.25
    """
    return _margin_reader(require_int(margin, "margin", 1))


@suggests_keywords
def criticals(*, failure: int = NEVER, success: int = ALWAYS) -> Function:
    """Natural rolls that win or lose whatever the totals, for a contest's `score`.

    Args:
        failure: A natural roll of this or less always loses.
        success: A natural roll of this or more always wins.

    Returns:
        The function to pass as `score=`.

    Example:
        >>> score = so.criticals(failure=1, success=20)
        >>> hopeless = so.Contest(sneak=so.d(20), observers=99, ties="sneak", score=score)
        >>> round(so.roll(hopeless).at_least(so.Degree.SUCCESS), 6)
        0.05
    """
    worst, best = (require_int(end, "A critical", NEVER, ALWAYS) for end in (failure, success))
    return bind(_criticals, worst, best)


@cached
def _margin_reader(margin: int) -> Function:
    return bind(_by_margin, margin)


def _by_margin(result: Result, margin: int) -> Any:
    lead = np.asarray(result.total) - np.asarray(result.best)  # plain arrays are far quicker
    if result.hidden:
        return result.degree(exceptional=lead >= margin)
    return result.degree(dramatic=lead <= -margin)


def _criticals(natural: Ints, total: Ints, failure: int, success: int) -> Ints:
    return np.where(natural <= failure, NEVER, np.where(natural >= success, ALWAYS, total))
