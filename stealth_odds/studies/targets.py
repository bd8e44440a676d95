"""Design targets: the range in which a column should stay, on every row."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from stealth_odds.analysis.results.columns import Unit, highest_rating
from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.analysis.tuning.goals import with_slack
from stealth_odds.errors import InputError
from stealth_odds.number_text import parse_percent, range_ends
from stealth_odds.words import brief, choose, range_in_words


@dataclass(frozen=True)
class Target:
    """A range for one column, with the column's `values`. None is a cell that does not apply."""

    column: str
    low: float
    high: float
    is_chance: bool
    values: tuple[float | None, ...]

    @property
    def met(self) -> tuple[bool, ...]:
        """For each row, whether it is in the range. A cell that does not apply is not a miss."""
        least, most = with_slack(self.low, self.high, is_chance=self.is_chance)
        return tuple(value is None or least <= value <= most for value in self.values)

    @property
    def missed(self) -> list[int]:
        """The positions of the rows that are outside the range."""
        return [place for place, met in enumerate(self.met) if not met]

    @property
    def why_untested(self) -> str | None:
        """Why there is no number to test, if there is none."""
        if not self.values:
            return "the table has no rows"
        if all(value is None for value in self.values):
            return f"{self.column} does not apply to any row"
        return None

    @property
    def passed(self) -> bool:
        """Whether there is a number to test, and every one is in the range."""
        return not (self.why_untested or self.missed)

    def distance_outside(self, position: int) -> float:
        """How far a row's value is outside the range. It is 0 for a row that meets the target."""
        value = self.values[position]
        return 0 if value is None else max(self.low - value, value - self.high, 0)

    def __str__(self) -> str:
        return f"{self.column} from {self.range_in_words}"

    @property
    def range_in_words(self) -> str:
        """The range as its author gave it: "40% to 90%"."""
        return range_in_words(self.low, self.high, is_chance=self.is_chance)


def read_targets(expect: Mapping[str, Any], result: AnalysisResult) -> tuple[Target, ...]:
    """The targets in a table's `expect`, each with the numbers that it applies to."""
    if not expect:
        return ()
    columns = {name: tuple(map(highest_rating, result.values(name))) for name in result.columns}
    numeric = [name for name in columns if all(isinstance(x, Real | None) for x in columns[name])]
    targets = []
    for spelled, ends in expect.items():
        column = choose(spelled, numeric, "column in expect")
        is_chance = result.unit(column) is Unit.CHANCE
        low, high = read_ends(column, ends, is_chance)
        targets.append(Target(column, low, high, is_chance, columns[column]))
    return tuple(targets)


def read_number(given: Any) -> float:
    """A number, or text such as `0.3` or `30%`."""
    try:
        return float(str(given)) if (share := parse_percent(given)) is None else share
    except ValueError:
        raise InputError(f'Expected a number such as 0.3 or "30%", not {brief(given)}.') from None


def _ends_of_range(text: str) -> list[str] | None:
    """The two ends of a range such as "2..10", "40%-90%" or "40-90%"."""
    ends = range_ends(text.replace("%", ""))
    unit = "%" if text.strip().endswith("%") else ""
    return None if ends is None or ("%" in text and not unit) else [end + unit for end in ends]


def read_ends(column: str, ends: Any, is_chance: bool) -> tuple[float, float]:
    """The low and the high end of a target, as a study gives it."""
    pair = _ends_of_range(ends) if isinstance(ends, str) else ends
    if isinstance(pair, list) and len(pair) == 2:
        low, high = map(read_number, pair)
        if low <= high and (not is_chance or 0 <= low <= high <= 1):
            return low, high
    example = '[0.30, 0.85] or ["30%", "85%"]' if is_chance else "[2, 10]"
    raise InputError(f"expect.{column} must be [low, high], like {example}, not {brief(ends)}.")
