"""Brings a baseline in an older format up to today's, so that the two can be compared.

What its format did not record is filled in from today's table, and so cannot differ. Rows that an
analysis no longer shows are dropped. Everything else is kept, and is verified as strictly as ever.

Formats 1 and 2 have no named outcomes or marks, and no `loot` or `rolls`. Those columns are not
filled in, which would take a copy of every row: the comparison leaves them out.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby

from stealth_odds.analysis.results.columns import Unit
from stealth_odds.analysis.results.result import Kind
from stealth_odds.baselines.baseline import FORMAT, Baseline
from stealth_odds.baselines.precision import as_number
from stealth_odds.baselines.rows import Rows
from stealth_odds.checks.account import CHECK, PARAMETER, Account, Setting, SettingKey, keyed
from stealth_odds.dice.outcomes import DEGREES
from stealth_odds.studies.csv_format import cell_text, unescape_formula
from stealth_odds.studies.table import StudyTable

FIRST_FORMAT_WITH_MARKS = 3

_NAMES_NEVER_STORED_IN_FORMAT_1 = ("finding", "reason")  # even where they were parameters
_STAGE_KEYS_OF_FORMAT_2 = ("next", "must_pass", "cost", "sees", "alert", "per_alert", "spends")
# By format, the choices that parameters have gained since. Levers have a row for each choice.
_CHOICES_ADDED_AFTER = {1: {("group", "any")}, 2: {("group", "votes")}}


def migrate_settings(stored: Baseline, today: Baseline) -> Baseline:
    """A stored baseline with its settings in today's format. Its cells are still in their own."""
    if stored.format == FORMAT:
        return stored
    settings = keyed(_with_todays_standings(stored.settings))
    # Of two settings with one name, such as a stage's `alert` and its game's, only one was kept.
    names = {key.name for key in settings}
    lost = {key: each for key, each in today.settings.items() if key.name in names}
    return replace(stored, settings=lost | settings)


def migrate_cells(table: StudyTable, stored: Baseline, today: Baseline) -> Baseline:
    """A stored baseline's cells in today's format. `today` is what its table would now record."""
    if stored.format == FORMAT:
        return stored
    if stored.format == 1:
        stored = _spell_out_solved_ratings(table, stored)
        stored = _add_new_columns(table, stored, today)
        stored = _drop_rows_no_longer_shown(table, stored, today)
        stored = _fill_scene_degrees(table, stored, today)
    if table.result.kind is Kind.LEVERS:
        stored = _add_new_levers(table, stored, today)
    return replace(stored, format=FORMAT)


def _with_todays_standings(stored: Account) -> Iterator[tuple[str, Setting]]:
    """Before format 3, what is a table's or a stage's own stood as a rule."""
    of_stages = _keys_of_stages(stored)
    for key, setting in stored.items():
        if key == (PARAMETER, "check"):
            setting = setting._replace(standing=CHECK.kind)
        elif key in of_stages:
            setting = setting._replace(standing="stage")
        yield key.name, setting


def _keys_of_stages(stored: Account) -> set[SettingKey]:
    """A stage's `check` came first, and its other keys last and in order, after its game's."""
    found: set[SettingKey] = set()
    if (PARAMETER, "stages") not in stored:
        return found
    own = [key for key in stored if key.kind == PARAMETER and "." in key.name]
    for _, keys in groupby(own, lambda key: key.name.partition(".")[0]):
        first, *others = keys
        if first.name.endswith(".check"):
            found.add(first)
        for name in reversed(_STAGE_KEYS_OF_FORMAT_2):
            if others and others[-1].name.partition(".")[2] == name:
                found.add(others.pop())
    return found


def _spell_out_solved_ratings(table: StudyTable, stored: Baseline) -> Baseline:
    """Format 1 gave `solve`'s answer for a list of ratings as its highest: 9 for (9, 7, 6)."""
    if table.result.kind is not Kind.SOLVE or (key := table.keys[0]) not in stored.columns:
        return stored
    answers = table.result.values(key)
    lists = [each for each in answers if isinstance(each, tuple) and each]
    in_full = {cell_text(max(each)): cell_text(each) for each in lists}
    in_full |= {cell_text(each): cell_text(each) for each in answers}  # named in full by `among`
    place = stored.columns.index(key)
    rows = Rows(
        (*row[:place], in_full.get(row[place], row[place]), *row[place + 1 :])
        for row in stored.rows
    )
    return replace(stored, rows=rows)


def _add_new_columns(table: StudyTable, stored: Baseline, today: Baseline) -> Baseline:
    """Format 1 had no costs in the game's points, and gave ratings only in comparisons."""
    result = table.result
    new_units = [Unit.COST] if result.kind is Kind.COMPARE else [Unit.COST, Unit.RATING]
    new = [*result.names(*new_units), *_NAMES_NEVER_STORED_IN_FORMAT_1]
    added = [name for name in today.columns if name in new and name not in stored.columns]
    places = [today.columns.index(name) for name in added]
    rows = Rows(
        [*row, *("" if match is None else today.rows[match][place] for place in places)]
        for row, match in zip(stored.rows, _matching_rows(table, stored, today), strict=True)
    )
    return replace(stored, columns=[*stored.columns, *added], rows=rows)


def _add_new_levers(table: StudyTable, stored: Baseline, today: Baseline) -> Baseline:
    """Levers have rows for each parameter and each choice, and there are more of both."""
    choices = {x for format in range(stored.format, FORMAT) for x in _CHOICES_ADDED_AFTER[format]}
    parameters = {key.name for key in today.settings.keys() - stored.settings.keys()}
    added, matched = [], set(_matching_rows(table, stored, today))
    for position, row in enumerate(today.rows):
        cells = dict(zip(today.columns, row, strict=True))
        choice = cells["parameter"].rpartition(".")[2], cells["change"].partition(" ")[2]
        is_new = choice in choices or (stored.format == 1 and cells["parameter"] in parameters)
        if is_new and position not in matched:
            added.append([cells.get(name, "") for name in stored.columns])
    return replace(stored, rows=Rows(chain(stored.rows, added)))


def _drop_rows_no_longer_shown(table: StudyTable, stored: Baseline, today: Baseline) -> Baseline:
    """Format 1 had rows of `levers` and `worth` that are no use in play."""
    is_useless = {Kind.LEVERS: _is_riskless, Kind.WORTH: _is_unplayable}.get(table.result.kind)
    was_told = ("option", "worth.skill") in stored.settings  # which ratings to try
    is_damaged = not set(table.keys) <= set(stored.columns)  # and that will be reported
    if is_useless is None or was_told or is_damaged:
        return stored
    rows = Rows(
        row
        for row, match in zip(stored.rows, _matching_rows(table, stored, today), strict=True)
        if match is not None or not is_useless(table, dict(zip(stored.columns, row, strict=True)))
    )
    return replace(stored, rows=rows)


def _is_riskless(table: StudyTable, lever: dict[str, str]) -> bool:
    """Whether nobody can be caught after a lever, as with an alarm that never rings."""
    is_a_number = not math.isnan(as_number(unescape_formula(lever["change"])))
    is_certain = lever.get("hidden", "1") == "1"  # a table of one degree has no `hidden`
    return is_a_number and is_certain and (PARAMETER, lever["parameter"]) in table.in_force


def _is_unplayable(table: StudyTable, cells: dict[str, str]) -> bool:
    """Whether a row of `worth` is at a rating that nobody can have."""
    (key,) = table.keys
    rating, playable = as_number(cells[key]), table.result.values(key)
    return bool(playable and (rating < min(playable) or rating > max(playable)))


def _fill_scene_degrees(table: StudyTable, stored: Baseline, today: Baseline) -> Baseline:
    """Format 1 stored a scene as only passed or failed, so `hidden` alone can be compared."""
    result = table.result
    of_degrees = [*DEGREES, *result.names(Unit.GAP)]
    if result.kind is Kind.LEVERS and "hidden" not in result.columns:
        of_degrees += result.names(Unit.POINTS)  # the change in the degree that it is about
    places = [
        (stored.columns.index(name), today.columns.index(name))
        for name in of_degrees
        if name in stored.columns and name in today.columns
    ]
    rows = stored.rows.copy()
    for position, match in enumerate(_matching_rows(table, stored, today)):
        if match is None:
            continue
        check = table.checks[match if result.kind.is_odds else 0]
        if check.base_check is not check:  # it is a scene
            row = list(rows[position])
            for stored_place, todays_place in places:
                row[stored_place] = today.rows[match][todays_place]
            rows[position] = row
    return replace(stored, rows=rows)


def _matching_rows(table: StudyTable, stored: Baseline, today: Baseline) -> list[int | None]:
    """For each stored row, the position of today's row with the same keys, if there is one."""
    return stored.matches_in(today, [key for key in table.keys if key in stored.columns])
