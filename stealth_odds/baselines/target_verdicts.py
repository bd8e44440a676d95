"""Which design targets a draft won or lost, and on which rows."""

from collections.abc import Mapping
from typing import NamedTuple

from stealth_odds.analysis.results.columns import Unit
from stealth_odds.baselines.moves import rounded
from stealth_odds.baselines.row_names import plain_row_namer
from stealth_odds.studies.table import StudyTable
from stealth_odds.studies.targets import Target
from stealth_odds.words import at_most

_MOST_ROWS_NAMED = 3


class TableTarget(NamedTuple):
    """A design target, and the table that has it."""

    table: StudyTable
    target: Target

    @property
    def wanted(self) -> str:
        """As in "hidden from 40% to 90%"."""
        heading = self.table.result.heading(self.target.column)
        return f"{heading} from {self.target.range_in_words}"

    @property
    def state(self) -> str:
        """Whether it is met, or else the rows that miss it by most."""
        target, name = self.target, plain_row_namer(self.table)
        if not target.missed:
            return "met" if target.passed else f"untested, as {target.why_untested}"
        unit = Unit.CHANCE if target.is_chance else Unit.NUMBER
        misses = [
            rounded(unit, str(float(target.values[at] or 0)))
            + (f" for {row}" if (row := name(at)) else "")
            for at in sorted(target.missed, key=target.distance_outside, reverse=True)
        ]
        return f"missed, at {'; '.join(at_most(_MOST_ROWS_NAMED, misses))}"


class TargetVerdict(NamedTuple):
    """One design target in the two drafts. It is None in a draft that lacks it."""

    table: str
    column: str
    old: TableTarget | None
    new: TableTarget | None

    @property
    def verdict(self) -> str:
        """One of won, lost, still met, still missed, added and removed."""
        if self.old is None or self.new is None:
            return "added" if self.old is None else "removed"
        if self.old.target.passed == self.new.target.passed:
            return "still met" if self.new.target.passed else "still missed"
        return "won" if self.new.target.passed else "lost"

    @property
    def is_notable(self) -> bool:
        """Whether there is more to say than that the same target is still met."""
        return self.verdict != "still met" or len({each.wanted for each in self._drafts}) > 1

    def __str__(self) -> str:
        wanted = ", was ".join(dict.fromkeys(each.wanted for each in self._drafts))
        sentences = [f"{self.verdict.capitalize()}: {self._drafts[0].table.title}, {wanted}."]
        if self.new:
            sentences.append(f"It is now {self.new.state}.")
        if self.old and not self.old.target.passed:
            sentences.append(f"It was {self.old.state}.")
        return " ".join(sentences)

    @property
    def _drafts(self) -> list[TableTarget]:
        return [each for each in (self.new, self.old) if each]


def verdicts(old: Mapping[str, StudyTable], new: Mapping[str, StudyTable]) -> list[TargetVerdict]:
    """Every design target in the old draft's tables or the new one's."""
    before, after = (
        {
            (name, target.column): TableTarget(table, target)
            for name, table in tables.items()
            for target in table.targets
        }
        for tables in (old, new)
    )
    return [TargetVerdict(*key, before.get(key), after.get(key)) for key in after | before]
