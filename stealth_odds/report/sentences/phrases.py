"""The phrases that findings are put together from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stealth_odds.analysis.heist_summary import with_loot
from stealth_odds.analysis.results.case_list import LABEL
from stealth_odds.analysis.results.columns import Unit, chance_of
from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.analysis.varying.playable import step_to_better, steps_by_one
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.system import System
from stealth_odds.display.tables.labels import describe, label
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.words import listing, percent, plural, spaced
from stealth_odds.words import quoted as quoted

Row = dict[str, Any]


def told_apart(before: float, after: float) -> tuple[str, str]:
    """Two chances with just enough digits to show that they differ, if two decimals will."""
    digits = next((n for n in (0, 1, 2) if percent(before, n) != percent(after, n)), 0)
    return percent(before, digits), percent(after, digits)


def moves_odds(before: float, after: float, what: str = "the odds") -> str:
    """A change of chance: "raises the odds from 5% to 9%"."""
    old, new = told_apart(before, after)
    if old == new:
        return f"leaves {what} at {old}"
    return f"{'raises' if after > before else 'lowers'} {what} from {old} to {new}"


def becomes(before: float, after: float) -> str:
    """What happens to a chance that was just given: "that rises to 9%"."""
    old, new = told_apart(before, after)
    if old == new:
        return f"that is still {new}"
    return f"that {'rises' if after > before else 'falls'} to {new}"


def step_in_words(system: System, tier: str) -> str:
    """The change from a tier's rating to the next better one: "+1", or "the step from 8 to 10"."""
    if steps_by_one(system):
        return "+1"
    rating = system.rating(tier)
    better = system.sneak_parameter.stepped(rating, step_to_better(system))
    start, end = map(system.sneak_parameter.wording.value, (rating, better))
    return f"the step from {start} to {end}"


def own_words_for_degrees(systems: Sequence[System]) -> str:
    """Sentences on what each game calls the degrees by which several games are compared."""
    sentences = []
    for system in systems if len(systems) > 1 else ():
        words = system.check.degree_words.items()
        if own := [f"{spaced(x)} is {quoted(word)}" for x, word in words if word != spaced(x)]:
            sentences.append(f"In {system.title}, {listing(own[::-1])}.")
    return " ".join(sentences)


def row_at(frame: pd.DataFrame, position: int) -> Row:
    """One row as plain values. `iloc` alone would turn whole numbers into floats."""
    return {name: frame[name].iloc[[position]].tolist()[0] for name in frame.columns}


def highest_and_lowest(frame: pd.DataFrame, values: Any) -> tuple[Row, Row]:
    """The rows with the highest and the lowest of `values`. Float noise never breaks a tie."""
    rounded = np.round(np.asarray(values, float), SURE_DIGITS)
    return row_at(frame, int(rounded.argmax())), row_at(frame, int(rounded.argmin()))


@dataclass(frozen=True)
class TableWords:
    """Describes the rows of one result."""

    result: AnalysisResult
    checks: Sequence[Challenge] = ()  # each row's in a table of odds, or else the one analysed

    @property
    def varying_keys(self) -> list[str]:
        """The keys that differ from row to row."""
        return list(filter(self.result.varies, self.result.keys))

    def system(self, row: Row) -> str:
        """The title of a row's system."""
        return label(self.result, "system", row["system"])

    def cost(self, row: Row) -> str:
        """What a row costs, as in " (36 fate points in all)", or nothing if it is free."""
        for name in self.result.names(Unit.COST):
            if row[name]:
                return f" ({plural(row[name], self.result.point_name)} in all)"
        return ""

    def row(self, row: Row, keys: Sequence[str]) -> str:
        """A row by some of its keys: "a sneak rated 2 and 3 legs"."""
        return listing(self.value(row, key) for key in keys)

    def value(self, row: Row, key: str) -> str:
        """A row by one of its keys: "a sneak rated 2", or its label."""
        return quoted(row[key]) if key == LABEL else describe(self.result, key, row[key])


def loot_after(words: TableWords, row: Row) -> str:
    """The clause that follows a row's chance, in a table of a heist with loot."""
    return with_loot(row["loot"] if "loot" in words.result.means else None)


def and_moves_mean(words: TableWords, row: Row, effect: str) -> str:
    """What a change does, starting with the mean that it is weighed by, if there is one."""
    if (change := words.result.change_column) == "points":
        return effect
    mean, verb = change.removesuffix("_change"), "raises" if row[change] > 0 else "lowers"
    if not row[change]:
        return f"leaves {chance_of(mean)} at {row[mean]:,.2f} and {effect}"
    span = f"from {row[mean] - row[change]:,.2f} to {row[mean]:,.2f}"
    return f"{verb} {chance_of(mean)} {span} and {effect}"
