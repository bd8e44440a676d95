"""From the rows under one header to a check for each."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import takewhile
from typing import Any

from stealth_odds import limits
from stealth_odds.analysis.results.case_list import LABEL, CaseList, Unguarded
from stealth_odds.analysis.varying.fixed_values import hold_fixed, require_variable
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.errors import InputError, at
from stealth_odds.studies.cases.cells import is_a_choice, is_empty, number_after, read_cell
from stealth_odds.studies.cases.columns import WantedColumns, require_right_scale
from stealth_odds.studies.cases.files import Sheet
from stealth_odds.studies.cases.rows import (
    HEADING_ADVICE,
    Row,
    how_to_skip,
    notes_on_rows,
    rows_to_leave_out,
    rows_with,
)
from stealth_odds.studies.cases.workbook_rows import DoubtfulCell
from stealth_odds.studies.check_builder import ChallengeBuilder
from stealth_odds.studies.csv_format import unescape_formula
from stealth_odds.words import brief

_NOBODY = ("none", "nobody", "no one", "unguarded")
_MOST_CHECKS_REMEMBERED = 100_000  # so that a table whose rows all differ pays little for it


class SheetReader:
    """Turns the rows under one header into checks."""

    def __init__(
        self,
        sheet: Sheet,
        wanted: WantedColumns,
        builder: ChallengeBuilder,
        fixed: Mapping[str, Any],
    ) -> None:
        self.sheet, self.wanted, self.builder, self.fixed = sheet, wanted, builder, fixed
        self.header = sheet.rows.get(sheet.header, [])
        self.body = {
            number: row
            for number, row in sheet.rows.items()
            if number > sheet.header and row != self.header  # each part may repeat the header
        }
        with at(f"row {sheet.header}" if sheet.header else "its keys"):
            self.places = wanted.places_in(self.header, next(iter(self.body.values()), []))
            self._require_right_scales()
            if not 0 < len(self.body) <= limits.CELLS:
                found = "more" if self.body else "0"
                raise InputError(
                    f"a header needs 1 to {limits.CELLS:,} cases under it, not {found}."
                )
        # Empty cells past the header's end are surely harmless when every row has them.
        self.width = max(len(self.header), min(map(len, self.body.values())))
        self.unnamed = [place for place, heading in enumerate(self.header) if not heading]
        parameters = [builder.parameters[name] for name in self.places.parameters]
        self.readers = {
            each.name: cache(partial(read_cell, each, sheet.delimiter)) for each in parameters
        }
        self.guard_columns = [each.name for each in parameters if _must_rate_a_guard(each, builder)]
        # A cached method would refer back to the reader, and keep the whole sheet in memory.
        self.values_apart_from = cache(partial(_fill_empty_cells, builder, [*self.readers], fixed))
        self.phrases = {name: each.after for name, each in wanted.sources.items() if each.after}
        self.checks_by_texts: dict[tuple[str, ...], Challenge] = {}  # alike rows share one check

    def cases(self, skip: Sequence[str]) -> CaseList:
        """Every row under the header as a case, apart from those with a word to `skip`."""
        self._require_no_case_above_header()
        rows = {number: self._as_row(row) for number, row in self.body.items()}
        left_out = rows_to_leave_out(rows)
        skipped = rows_with(skip, rows)
        self.body = {n: row for n, row in self.body.items() if not (n in left_out or n in skipped)}
        labels, checks = self._texts(self.places.label), []
        for number, row in self.body.items():
            with at(f"row {number}"):
                self._require_fits_header(row)
                self._refuse_words_as_values(rows[number], rows, skip)
                checks.append(self._check(row))
        guarded = [check for check in checks if not isinstance(check, Unguarded)]
        if not guarded:
            raise InputError("every row is skipped or unguarded, so there is nothing to work out.")
        self._require_phrases_found()
        self._require_each_value_used(guarded[0])
        columns: dict[str, list[Any]] = {name: [] for name in self.readers}
        for check, row in zip(checks, self.body.values(), strict=True):
            values = self.builder.values_in(check, self.readers)
            for name, value in (
                values | dict.fromkeys(self._columns_saying_nobody(row), ())
            ).items():
                columns[name].append(value)
        if self.places.label is not None:
            columns = {LABEL: labels} | columns
        notes = {
            name: list(map(_note, self._texts(place))) for name, place in self.places.notes.items()
        }
        return CaseList(
            checks, columns, notes, [*self.places.caveats, *notes_on_rows(rows, left_out, skipped)]
        )

    def _as_row(self, row: list[str]) -> Row:
        cells = (_cell(row, place) for place in self.places.parameters.values())
        label = " ".join(unescape_formula(str(_cell(row, self.places.label))).split())
        return Row(label, ["" if is_empty(text) else text for text in cells])

    def _check(self, row: list[str]) -> Challenge:
        if self._columns_saying_nobody(row):
            return Unguarded()
        texts = {name: self._value_text(name, row) for name in self.readers}
        own = {name: self.readers[name](text) for name, text in texts.items() if text}
        if not own and self.readers and not _cell(row, self.places.label):
            raise InputError("it has no label and no value, so it may not be a case. Delete it.")
        if (key := tuple(texts.values())) in self.checks_by_texts:
            return self.checks_by_texts[key]
        values = self.values_apart_from(frozenset(own)) | own
        try:
            check = self.builder.build(values)
        except InputError as error:
            advice = [
                f"Give {name} in a column, or once for every row: under set in a study, or as "
                f"{name}=VALUE on the command line."
                for name in self.builder.missing(values)[:1]
            ]
            may_be_a_heading = self.readers and not own
            raise error.with_advice(*advice, HEADING_ADVICE if may_be_a_heading else "") from None
        if unused := self.builder.without_effect(own, check):
            raise InputError(
                f"{unused.pop()} has no effect in a scene with a party: leave it empty."
            )
        if len(self.checks_by_texts) < _MOST_CHECKS_REMEMBERED:
            self.checks_by_texts[key] = check
        return check

    def _columns_saying_nobody(self, row: list[str]) -> list[str]:
        """An unguarded row's columns that say "none". A row that has any guard gives no columns."""
        texts = {name: _cell(row, self.places.parameters[name]) for name in self.guard_columns}
        absent = [name for name, text in texts.items() if text.casefold() in _NOBODY]
        return absent if all(name in absent or is_empty(texts[name]) for name in texts) else []

    def _refuse_words_as_values(
        self, row: Row, rows: Mapping[int, Row], skip: Sequence[str]
    ) -> None:
        """Refuses a word such as "Varies" in place of a number, and names every row that has it."""
        for name, text in zip(self.readers, row.values, strict=True):
            is_words = text and not any(map(str.isdigit, text)) and name not in self.phrases
            if is_words and not (name in self.guard_columns and text.casefold() in _NOBODY):
                try:
                    self.readers[name](text)
                except InputError as error:
                    raise error.with_advice(how_to_skip(text, rows, skip)) from None

    def _value_text(self, name: str, row: list[str]) -> str:
        """The text of a parameter's value, or nothing if the row gives none."""
        text = _cell(row, self.places.parameters[name])
        if isinstance(text, DoubtfulCell):
            raise InputError(f"{name} {text.why}")
        if not text or (is_empty(text) and not is_a_choice(self.builder.parameters[name], text)):
            return ""
        if name not in self.phrases:
            return text
        number = number_after(self.phrases[name], text)
        is_set = name in self.fixed or self.builder.parameters[name].instead_of in self.fixed
        if number is None and not is_set:
            raise InputError(
                f"{self.phrases[name]!r} is not in {brief(text)}. "
                f"Mend the cell, or give {name} a value in set, for such rows to take."
            )
        return number or ""

    def _texts(self, place: int | None) -> list[str]:
        return [unescape_formula(str(_cell(row, place))) for row in self.body.values()]

    def _require_right_scales(self) -> None:
        for name, source in self.wanted.sources.items():
            if name in self.places.parameters:
                cells = (_cell(row, self.places.parameters[name]) for row in self.body.values())
                require_right_scale(name, source, cells, self.builder.parameters)

    def _require_fits_header(self, row: list[str]) -> None:
        delimiter, beyond = self.sheet.delimiter, row[len(self.header) :]
        if delimiter and (any(beyond) or self._may_have_split_a_value(row, delimiter)):
            raise InputError(
                f"{len(row)} cells are too many for {len(self.header)} columns. "
                f'Put quotes round a cell that holds {delimiter!r}, as in "5{delimiter} 4".'
            )
        stray = [*(_cell(row, place) for place in self.unnamed), *beyond]
        if any(stray) and not self.wanted.is_selective:
            text = next(filter(None, stray))
            raise InputError(f"{brief(text)} is in a column with no name. Name it or delete it.")

    def _may_have_split_a_value(self, row: list[str], delimiter: str) -> bool:
        """Whether a row's extra empty cells could be the work of lists that lack their quotes."""
        extra, joined = len(row) - self.width, 0
        if extra <= 0:
            return False
        for name, place in self.places.parameters.items():
            # Count the following cells that could be read as part of this one's value.
            with suppress(InputError):
                for last in takewhile(row.__getitem__, range(place + 1, len(row))):
                    self.readers[name](delimiter.join(row[place : last + 1]))
                    joined += 1
        return extra <= joined

    def _require_no_case_above_header(self) -> None:
        for number, row in self.sheet.rows.items():
            if number < self.sheet.header and any(row[1:]):
                try:
                    self._require_fits_header(row)
                    self._check(row)
                except InputError:
                    continue
                if any(self._value_text(name, row) for name in self.readers):
                    raise InputError(f"row {number}: this case is above the header. Move it below.")

    def _require_each_value_used(self, first: Challenge) -> None:
        """Refuses a column, or a value in `set`, that members' own values always replace."""
        parameters = self.builder.parameters
        if any("." in name or parameters[name].role is Role.PARTY for name in self.readers):
            return  # what replaces what then differs from row to row
        unread = self.values_apart_from(frozenset(self.readers)).keys() - self.readers.keys()
        held = hold_fixed(first, {name: self.fixed[name] for name in sorted(unread)}, {})
        require_variable(held, self.readers)

    def _require_phrases_found(self) -> None:
        """A misspelt `after` would otherwise give every row the value from `set`."""
        for name, phrase in self.phrases.items():
            if not any(self._value_text(name, row) for row in self.body.values()):
                column = self.wanted.sources[name].column
                raise InputError(f"no row has {phrase!r} in its column {column}.")


def _fill_empty_cells(
    builder: ChallengeBuilder,
    columns: Sequence[str],
    fixed: Mapping[str, Any],
    filled: frozenset[str],
) -> dict[str, Any]:
    """The values for a row that has only these cells."""
    parameters = builder.parameters
    # Defaults are spelled out so that, if one column is a scene's, every row is a scene.
    values = {name: parameters[name].default for name in columns}
    values = {name: each for name, each in values.items() if not parameters[name].required}
    values |= fixed
    for each in parameters.values():  # a row's own value wins over either of two alternatives
        if each.instead_of and filled & {each.name, each.instead_of}:
            values.pop(each.name, None)
            values.pop(each.instead_of, None)
    return values


def _must_rate_a_guard(parameter: Parameter, builder: ChallengeBuilder) -> bool:
    """Whether a parameter holds the guards' ratings, in a check that needs at least one guard."""
    usual = builder.parameters[parameter.instead_of or parameter.name]
    can_be_empty = parameter.many and not parameter.fewest
    return usual.role is Role.OBSERVERS and not (can_be_empty or builder.heist_name)


def _note(text: str) -> str:
    return "" if is_empty(text) else text.replace("\N{NO-BREAK SPACE}", " ")


def _cell(row: list[str], place: int | None) -> str:
    return row[place] if place is not None and place < len(row) else ""
