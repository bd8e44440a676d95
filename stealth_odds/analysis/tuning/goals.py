"""What `tune` aims for: a range for a chance, or a heist's mean, in each of some checks."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from stealth_odds import limits
from stealth_odds.analysis.evaluation.figures import figure_text, read_figure
from stealth_odds.analysis.results.columns import is_number
from stealth_odds.checks.challenge import Challenge, require_challenge
from stealth_odds.checks.odds import CHANCES
from stealth_odds.dice.grouping import Floats
from stealth_odds.errors import InputError, at
from stealth_odds.float_noise import NOISE
from stealth_odds.words import brief, range_in_words, spaced

_EXAMPLE = '{"crew": (scene, 0.50, 0.65)}'


class Goal(NamedTuple):
    """The range in which one chance or mean of a check, a scene or a heist should lie."""

    name: str
    check: Challenge
    low: float
    high: float
    chance: str = "hidden"
    fixed: frozenset[str] = frozenset()  # parameters that no change may touch in this check
    heist: str = ""  # the title of the study's heist that it is about, whose own rules change apart

    @property
    def is_chance(self) -> bool:
        """Whether it is about a chance, and not a mean such as the loot."""
        return self.chance in CHANCES

    @property
    def scale(self) -> float:
        """The size of its figure, so that a miss in loot can be set beside one in a chance."""
        return 1 if self.is_chance else max(self.low or min(self.high, limits.LOOT), 1)

    def text(self, figure: float) -> str:
        """One of its figures, for reading."""
        return figure_text(self.chance, figure) + ("" if self.is_chance else f" {self.chance}")

    def distance_outside(self, chances: Floats) -> Floats:
        """How far each figure is outside the range, by its `scale`. For NaN, it is infinite."""
        least, most = with_slack(self.low, self.high, is_chance=self.is_chance)
        outside = np.maximum(np.maximum(least - chances, chances - most), 0) / self.scale
        return np.where(np.isnan(chances), np.inf, outside)

    @property
    def wanted(self) -> str:
        """The range in words, as in "50% to 65%"."""
        degree = "" if self.chance == "hidden" else f"{spaced(self.chance)} "
        return f"{degree}{range_in_words(self.low, self.high, is_chance=self.is_chance)}"


def with_slack(low: float, high: float, *, is_chance: bool) -> tuple[float, float]:
    """A range, widened so that float noise cannot put a number outside it."""
    if not is_chance:
        below, above = (NOISE * max(abs(x), 1) if math.isfinite(x) else 0 for x in (low, high))
        return low - below, high + above
    # Float noise never makes a chance impossible or certain, so those ends need no slack.
    return low if low == 1 else low - NOISE, high if high == 0 else high + NOISE


def read_goals(given: Any) -> list[Goal]:
    """A user's goals, checked."""
    if not isinstance(given, Mapping) or not given:
        raise InputError(f"Give one or more goals by name, as in {_EXAMPLE}, not {brief(given)}.")
    goals = []
    for name, goal in given.items():
        with at(f"The goal {brief(name)}"):
            goals.append(_read_goal(str(name), goal))
    return goals


def _read_goal(name: str, given: Any) -> Goal:
    if not isinstance(given, tuple | list) or len(given) not in (3, 4):
        raise InputError(
            f"Give a check and its lowest and highest chance, as in {_EXAMPLE}, not {brief(given)}."
        )
    check, low, high, *degree = given
    require_challenge(check)
    chance = read_figure(check, degree[0] if degree else "hidden")
    most, what = math.inf, f"mean {chance}, from 0 up"
    if chance in CHANCES:
        most, what = 1, "chance, each from 0 to 1 (0.65 for 65%)"
    if not (is_number(low) and is_number(high) and 0 <= low <= high <= most and low < math.inf):
        raise InputError(
            f"Give the lowest and then the highest {what}, not {brief(low)} and {brief(high)}."
        )
    return Goal(name, check, float(low), float(high), chance)
