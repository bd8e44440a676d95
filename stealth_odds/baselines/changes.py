"""The cells of a table that moved. Millions may have, so each is described only when asked for."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stealth_odds.analysis.results.columns import Unit
from stealth_odds.baselines.baseline import Baseline
from stealth_odds.baselines.precision import agree, as_number
from stealth_odds.studies.csv_format import unescape_formula
from stealth_odds.studies.table import StudyTable


class CellChange(NamedTuple):
    """One cell that moved. `points` is None unless it holds chances or points on both sides."""

    position: int  # of the row, in today's table
    column: str
    unit: Unit
    old: str
    new: str
    points: float | None
    row: str = ""  # the row's name, once it is to be shown

    @property
    def size(self) -> float:
        """For ranking. A mean goes by the percentage of itself that it moved.

        Any other with no `points` comes first: it is damage, or an edited case.
        """
        if self.points is not None:
            return round(abs(self.points), 8)
        old, new = as_number(self.old), as_number(self.new)
        if self.unit in (Unit.AVERAGE, Unit.GAIN) and math.isfinite(new - old):
            return round(100 * abs(new - old) / max(abs(old), abs(new), 1), 8)
        return math.inf


class Changes:
    """How today's rows differ from the old ones. `matches` has each one's old position, if any."""

    def __init__(
        self, table: StudyTable, old: Baseline, today: Baseline, matches: Sequence[int | None]
    ) -> None:
        self._old_rows, self._matches = old.rows, matches
        self._columns = [
            (name, table.result.unit(name), place, old.columns.index(name))
            for place, name in enumerate(today.columns)
            if name in old.columns
        ]
        # Today's rows, where a cell that moved only by float noise keeps its old text.
        self.rows = today.rows.copy()
        self.positions: list[int] = []  # of the rows that changed
        self.largest = 0.0  # the furthest that any cell moved, in percentage points
        inexact = {name for name in today.columns if _is_inexact(table, name)}
        for position in range(len(matches)):
            self._compare_row(position, inexact)

    def __iter__(self) -> Iterator[CellChange]:
        return (change for position in self.positions for change in self.of_row(position))

    def of_row(self, position: int) -> list[CellChange]:
        """The cells that moved in one row, the largest move first."""
        changes = []
        for name, unit, _, was, now in self._unequal_cells(position):
            old, new = unescape_formula(was), unescape_formula(now)
            changes.append(CellChange(position, name, unit, old, new, _points(unit, was, now)))
        return sorted(changes, key=lambda each: (each.size, each.column == "hidden"), reverse=True)

    def _compare_row(self, position: int, inexact: set[str]) -> None:
        has_changed = False
        for name, unit, place, was, now in self._unequal_cells(position):
            if name in inexact and agree(unit, was, now):
                row = self.rows[position]
                self.rows[position] = (*row[:place], was, *row[place + 1 :])
            else:
                has_changed = True
                self.largest = max(self.largest, abs(_points(unit, was, now) or 0))
        if has_changed:
            self.positions.append(position)

    def _unequal_cells(self, position: int) -> list[tuple[str, Unit, int, str, str]]:
        """Each such cell's column, unit and place in its row, with its old and its new text."""
        if (match := self._matches[position]) is None:
            return []
        old, new = self._old_rows[match], self.rows[position]
        return [
            (name, unit, place, old[old_place], new[place])
            for name, unit, place, old_place in self._columns
            if old[old_place] != new[place]
        ]


def _is_inexact(table: StudyTable, column: str) -> bool:
    values = () if column in table.keys else table.result.values(column)
    return any(isinstance(value, float) for value in values)


def _points(unit: Unit, old: str, new: str) -> float | None:
    is_a_chance = unit is Unit.CHANCE
    difference = (as_number(new) - as_number(old)) * (100 if is_a_chance else 1)
    return difference if math.isfinite(difference) and (is_a_chance or unit.is_points) else None
