"""A table's changed cells, gathered so that one change is one row."""

import math
from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from stealth_odds.analysis.evaluation.named_chances import (
    MARK,
    OUTCOME,
    games_word,
    is_named_chance,
)
from stealth_odds.analysis.results.columns import Unit
from stealth_odds.analysis.results.result import Kind
from stealth_odds.baselines.blocks import first_rows
from stealth_odds.baselines.changes import CellChange
from stealth_odds.baselines.drift import Drift
from stealth_odds.baselines.precision import as_number
from stealth_odds.baselines.row_names import plain_row_namer, row_name
from stealth_odds.studies.table import StudyTable
from stealth_odds.text_table import Cell, Table
from stealth_odds.words import percent, plural, points

# The plain degrees follow from the other three chances, so a move need not list them.
_PLAIN_DEGREES = ("failure", "success")
_OTHER_CHANCES = ("hidden", "exceptional", "dramatic_failure")
_HEADLINES = ("hidden", "loot")
_MOST_OUTCOMES_LISTED = 3  # beside a row's main figure. A heist has one for each stage


class RowMove(NamedTuple):
    """How one row changed: in its main figure, and in any others that this does not imply."""

    main: CellChange
    others: Sequence[CellChange]

    @property
    def also(self) -> str:
        """The other changes, in words."""
        outcomes = [each for each in self.others if each.column.startswith(OUTCOME)]
        left_out = outcomes[_MOST_OUTCOMES_LISTED:]
        listed = [_in_brief(each) for each in self.others if each not in left_out]
        return ", ".join(listed + [plural(len(left_out), "more outcome")] * bool(left_out))


class Moves:
    """A table's moves, the largest first. Only their order is kept: each is made as it is read."""

    def __init__(self, table: StudyTable, drift: Drift) -> None:
        self._table, self._today, self._changes = table, drift.updated, drift.changes
        changed = drift.changes.positions if drift.changes else []
        self.row_count = len(changed)  # a row may have several moves
        sizes, self._positions, self._places_in_row = array("d"), array("i"), array("i")
        for position in changed:
            for place, move in enumerate(self._of_row(position)):
                sizes.append(move.main.size)
                self._positions.append(position)
                self._places_in_row.append(place)
        self._order = np.argsort(np.negative(sizes), kind="stable")

    def __len__(self) -> int:
        return len(self._order)

    def with_stored_rows(self) -> Iterator[RowMove]:
        """The moves, with their rows named by the cells that the baseline holds."""
        places = [self._today.columns.index(key) for key in self._table.keys]

        def name(position: int) -> str:
            row = self._today.rows[position]
            return row_name(self._table, [row[place] for place in places], position)

        return self._named(name)

    def with_plain_rows(self) -> Iterator[RowMove]:
        """The moves, with their rows named as a reader of the table knows them."""
        return self._named(plain_row_namer(self._table))

    def _named(self, name: Callable[[int], str]) -> Iterator[RowMove]:
        for index in self._order:
            position = self._positions[index]
            main, others = self._of_row(position)[self._places_in_row[index]]
            yield RowMove(main._replace(row=name(position)), others)

    def _of_row(self, position: int) -> list[RowMove]:
        changes = self._changes.of_row(position) if self._changes else []
        if self._table.result.kind is Kind.PROFILE:  # each figure answers a question of its own
            return [RowMove(change, ()) for change in changes]
        return _moves_of_row(changes)


def moves_table(moves: Iterator[RowMove], top: int, count: int) -> Table | None:
    """The first `top` of `count` moves, or None if there are none."""
    header, shown = ["row", "column", "old", "new", "change"], list(islice(moves, min(top, count)))
    rows = [[Cell(main.row), Cell(main.column), *figure_cells(main)] for main, _ in shown]
    if any(move.others for move in shown):
        header.append("also")
        rows = [[*row, Cell(move.also)] for row, move in zip(rows, shown, strict=True)]
    if not any(move.main.row for move in chain(shown, moves)):
        header, rows = header[1:], [row[1:] for row in rows]
    return first_rows(header, rows, count)


def figure_cells(change: CellChange) -> list[Cell]:
    """A change's old value, its new one, and the points between them."""
    moved = "" if change.points is None else points(change.points)
    return [Cell(text, figure=True) for text in (*_old_and_new(change), moved)]


def rounded(unit: Unit, text: str) -> str:
    """A baseline's cell, short enough to read."""
    number = as_number(text)
    if unit is Unit.CHANCE and 0 <= number <= 1:
        return percent(number)
    if "." in text and math.isfinite(number):
        return f"{number:.2f}" if abs(number) >= 100 else f"{number:.4g}"
    return text or "(empty)"


def _moves_of_row(changes: list[CellChange]) -> list[RowMove]:
    """Named outcomes and marks have a line each if no degree moved, and otherwise share its."""
    named = [each for each in changes if is_named_chance(each.column)]
    others = [each for each in changes if each not in named]
    if not any(each.unit is Unit.CHANCE for each in others):
        return [RowMove(each, ()) for each in named] + ([_move(others)] if others else [])
    # An outcome that only moves as its degree does says nothing more.
    of_degrees = {(each.old, each.new) for each in others}
    named = [x for x in named if x.column.startswith(MARK) or (x.old, x.new) not in of_degrees]
    main, also = _move(others)
    return [RowMove(main, [*also, *named])]


def _move(changes: list[CellChange]) -> RowMove:
    chances = [each for each in changes if each.unit is Unit.CHANCE]
    if any(each.column in _OTHER_CHANCES and each.points is not None for each in chances):
        changes = [x for x in changes if not (x in chances and x.column in _PLAIN_DEGREES)]
    main = max(
        changes, key=lambda each: (each.unit is Unit.CHANCE, each.column in _HEADLINES, each.size)
    )
    others = [each for each in changes if each is not main]
    return RowMove(main, sorted(others, key=lambda each: each.column != "loot"))


def _old_and_new(change: CellChange) -> tuple[str, str]:
    old, new = rounded(change.unit, change.old), rounded(change.unit, change.new)
    return (change.old, change.new) if old == new else (old, new)  # rounding must hide no change


def _in_brief(change: CellChange) -> str:
    if change.unit is Unit.CHANCE and change.points is not None:
        return f"{games_word(change.column)} {points(change.points)}"
    old, new = _old_and_new(change)
    return f"{games_word(change.column)} {old} to {new}"
