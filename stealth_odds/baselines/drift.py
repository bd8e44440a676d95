"""How a table differs from its baseline or its earlier draft, and why."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import eq, itemgetter

from stealth_odds.analysis.evaluation.named_chances import OUTCOME, games_word, is_named_chance
from stealth_odds.analysis.results.columns import MEANS, Unit
from stealth_odds.analysis.results.result import Kind
from stealth_odds.baselines.baseline import FORMAT, Baseline
from stealth_odds.baselines.changes import Changes
from stealth_odds.baselines.migration import (
    FIRST_FORMAT_WITH_MARKS,
    migrate_cells,
    migrate_settings,
)
from stealth_odds.baselines.renames import Renames, find_renames
from stealth_odds.baselines.row_names import row_name
from stealth_odds.baselines.setting_changes import SettingChange, changed_settings
from stealth_odds.checks.account import CHECK, PARAMETER, SettingKey
from stealth_odds.dice.outcomes import DEGREES
from stealth_odds.studies.table import StudyTable
from stealth_odds.words import at_most, plural

MISSING = "Its baseline is missing."

_MOST_ROWS_NAMED = 5
# The analyses that have rows for each parameter, and the column that names it.
_PARAMETER_COLUMNS = {Kind.LEVERS: "parameter", Kind.ANOMALIES: "parameter", Kind.RULINGS: "ruling"}


@dataclass
class Drift:
    """The differences between a table and its baseline, or its earlier draft."""

    updated: Baseline  # what --update would write
    fault: str = ""  # why there is nothing to compare it with
    causes: list[SettingChange] = field(default_factory=list)  # these alone fail nothing
    changes: Changes | None = None  # None if no cell moved
    added_columns: list[str] = field(default_factory=list)
    removed_columns: list[str] = field(default_factory=list)
    added_rows: list[str] = field(default_factory=list)
    removed_rows: list[str] = field(default_factory=list)
    renames: Renames = field(default_factory=Renames)  # these are among the causes too
    stored_format: int = FORMAT
    partly_compared: bool = False  # whether the stored format lacks some of today's cells

    @property
    def failed(self) -> bool:
        """Whether the baseline no longer describes the table."""
        return bool(self.changes or self.mismatches("", ""))

    @property
    def largest_change(self) -> float:
        """The furthest that any cell moved, in percentage points."""
        return self.changes.largest if self.changes else 0

    @property
    def needs_writing(self) -> bool:
        """Whether --update should write the baseline."""
        return self.failed or bool(self.causes) or self.stored_format < FORMAT

    def mismatches(self, added: str, removed: str) -> list[str]:
        """Sentences on what could not be matched. Each row or column "is" `added` or `removed`."""
        sentences = [self.fault] if self.fault else []
        sentences += [f"The {_in_words(name)} is {added}." for name in self.added_columns]
        sentences += [f"The {_in_words(name)} is {removed}." for name in self.removed_columns]
        for rows, where in (self.added_rows, added), (self.removed_rows, removed):
            if rows:
                count = plural(len(rows), "row is", "rows are")
                names = "; ".join(at_most(_MOST_ROWS_NAMED + 1, rows))
                sentences.append(f"{count} {where}: {names}.")
        return sentences


def find_drift(
    table: StudyTable, stored: Baseline, today: Baseline, systems: Container[str] = ()
) -> Drift:
    """Compares a stored baseline with today's, matching rows by their keys.

    `systems` are the names of the study's own systems today.
    """
    stored = migrate_settings(stored, today)
    renames = find_renames(stored, today, systems)
    stored = renames.applied_to(stored)
    old = migrate_cells(table, stored, today)
    added = [name for name in today.columns if name not in old.columns]
    never_recorded = [
        name
        for name in added
        if stored.format < FIRST_FORMAT_WITH_MARKS
        and (is_named_chance(name) or _is_a_mean(table, name))
    ]
    drift = Drift(
        today,
        causes=renames.changes + changed_settings(old.settings, today.settings, table),
        added_columns=[
            name
            for name in added
            if name not in never_recorded
            and not _adds_nothing(today, name)
            and not _is_cost_of_new_parameters(table, name, old, today)
        ],
        removed_columns=[
            name for name in old.columns if not (name in today.columns or _adds_nothing(old, name))
        ],
        renames=renames,
        stored_format=stored.format,
        partly_compared=bool(never_recorded) or not _has_cells_of(stored, old),
    )
    # Matching rows by their keys takes time, which an unchanged table is spared.
    if set(table.keys) <= set(old.columns) and not _has_cells_of(today, old):
        _compare_rows(table, old, today, drift)
    return drift


def _is_a_mean(table: StudyTable, column: str) -> bool:
    return column.removeprefix("mean_") in MEANS and table.result.unit(column) is Unit.AVERAGE


def _has_cells_of(whole: Baseline, part: Baseline) -> bool:
    """Whether one baseline has all of another's columns, with the same cells in the same order."""
    if len(whole.rows) != len(part.rows) or not set(part.columns) <= set(whole.columns):
        return False
    ours, theirs = _cells(whole, *part.columns), _cells(part, *part.columns)
    return whole.rows is part.rows or all(map(eq, ours, theirs))


def _cells(baseline: Baseline, *columns: str) -> Iterable[object]:
    return map(itemgetter(*map(baseline.columns.index, columns)), baseline.rows)


def _adds_nothing(baseline: Baseline, column: str) -> bool:
    """Whether a column is of a mark or outcome that never occurs, or that is a whole degree."""
    if not is_named_chance(column):
        return False
    degrees = [name for name in DEGREES if name in baseline.columns and column.startswith(OUTCOME)]
    return all(cell in ("0", "none") for cell in _cells(baseline, column)) or any(
        all(map(eq, _cells(baseline, column), _cells(baseline, degree))) for degree in degrees
    )


def _in_words(column: str) -> str:
    what = column.partition(":")[0]
    return f'{what} "{games_word(column)}"' if is_named_chance(column) else f"column {column}"


def _compare_rows(table: StudyTable, old: Baseline, today: Baseline, drift: Drift) -> None:
    """Notes in `drift` the rows that came or went, and the cells that moved."""
    matches = today.matches_in(old, table.keys)
    is_removed = [True] * len(old.rows)
    for position, (keys, match) in enumerate(zip(today.cells(table.keys), matches, strict=True)):
        if match is not None:
            is_removed[match] = False
        elif not _is_of_new_parameter(table, keys, old):
            drift.added_rows.append(row_name(table, keys, position))
    removed = compress(old.cells(table.keys), is_removed)
    drift.removed_rows = [row_name(table, keys, None) for keys in removed]
    changes = Changes(table, old, today, matches)
    drift.updated = replace(today, rows=changes.rows)
    drift.changes = changes if changes.positions else None


def _is_of_new_parameter(table: StudyTable, keys: Sequence[str], old: Baseline) -> bool:
    """Whether an analysis has this row only because a later release added a parameter."""
    column = _PARAMETER_COLUMNS.get(table.result.kind)
    if column is None or CHECK not in old.settings:  # without that, its settings were lost
        return False
    setting = SettingKey(PARAMETER, keys[table.keys.index(column)])
    if setting not in table.in_force:  # the length of a list is a lever too
        setting = SettingKey(PARAMETER, setting.name.removesuffix("_count"))
    is_default = setting in table.in_force and table.in_force[setting].default
    return is_default and setting not in old.settings


def _is_cost_of_new_parameters(
    table: StudyTable, column: str, old: Baseline, today: Baseline
) -> bool:
    """Whether an analysis has this column only because a parameter that is new has a price."""
    if table.result.unit(column) is not Unit.COST or table.result.kind not in _PARAMETER_COLUMNS:
        return False
    return all(
        cost == "none" or _is_of_new_parameter(table, keys, old)
        for cost, *keys in today.cells([column, *table.keys])
    )
