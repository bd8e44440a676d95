"""A table's changed cells, gathered so that one change is one row."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from stealth_odds.analysis.evaluation.named_chances import (
    MARK,
    OUTCOME,
    games_word,
    is_named_chance,
)
from stealth_odds.analysis.results.columns import Unit
from stealth_odds.analysis.results.result import Kind
from stealth_odds.baselines.blocks import first_rows
from stealth_odds.baselines.drift import CellChange, Drift
from stealth_odds.baselines.precision import as_number
from stealth_odds.baselines.row_names import plain_row_names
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


def moves_of(table: StudyTable, drift: Drift) -> list[RowMove]:
    """A move for each row that changed, the largest first."""
    if table.result.kind is Kind.PROFILE:  # each of its figures answers a question of its own
        return [RowMove(change, ()) for change in drift.changes]
    by_row: dict[int, list[CellChange]] = {}
    for change in drift.changes:
        by_row.setdefault(change.position, []).append(change)
    moves = [move for _, changes in sorted(by_row.items()) for move in _moves_of_row(changes)]
    return sorted(moves, key=lambda move: -move.main.size)


def count_rows(moves: Sequence[RowMove]) -> int:
    """How many of the table's rows changed."""
    return len({move.main.position for move in moves})


def moves_table(moves: Sequence[RowMove], top: int) -> Table | None:
    """The first `top` moves, or None if there are none."""
    header = ["row", "column", "old", "new", "change"]
    rows = [[Cell(main.row), Cell(main.column), *figure_cells(main)] for main, _ in moves[:top]]
    if any(move.others for move in moves[:top]):
        header.append("also")
        rows = [[*row, Cell(move.also)] for row, move in zip(rows, moves, strict=False)]
    if not any(move.main.row for move in moves):
        header, rows = header[1:], [row[1:] for row in rows]
    return first_rows(header, rows, len(moves))


def with_plain_rows(table: StudyTable, moves: Sequence[RowMove]) -> list[RowMove]:
    """The moves, with their rows named as a reader of the table knows them."""
    names = plain_row_names(table) if moves else []
    return [RowMove(main._replace(row=names[main.position]), others) for main, others in moves]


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
