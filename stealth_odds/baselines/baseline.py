"""A table's baseline file: its settings on lines that start with #, and then plain CSV."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from stealth_odds.analysis.results.columns import Unit
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.analysis.rulings import NO_SWITCH
from stealth_odds.baselines.precision import stored_texts
from stealth_odds.baselines.rows import Row, Rows
from stealth_odds.checks.account import Account, Setting, keyed
from stealth_odds.errors import InputError
from stealth_odds.files.access import read_text
from stealth_odds.studies.csv_format import join_rows, split_rows
from stealth_odds.studies.table import StudyTable

FORMAT = 3

_ROWS_AT_A_TIME = 20_000  # text takes much more memory before it is packed or encoded
_SIGNATURE = "# stealth-odds baseline"
_FIRST_LINE = re.compile(rf"{_SIGNATURE} (\d{{1,9}})\b(?: of (.*))?")
_COMMENTS = re.compile(r"(?:#.*\n?)*")
_SETTING = re.compile(r"# (\w+) (.+?) = ?(.*)")


class NewerBaselineError(InputError):
    """A baseline from a newer release, which this one must neither verify nor overwrite."""


@dataclass(frozen=True)
class Baseline:
    """A table's settings and cells, as text."""

    settings: Account
    columns: Sequence[str]
    rows: Rows
    format: int = FORMAT

    def file_contents(self, table_name: str) -> bytes:
        """The baseline as a file."""
        lines = [f"{_SIGNATURE} {self.format} of {table_name}"]
        lines += [f"# {x.standing} {key.name} = {x.value}" for key, x in self.settings.items()]
        parts = [("\n".join([*lines, ""]) + join_rows([self.columns])).encode()]
        rows = iter(self.rows)
        while text := join_rows(islice(rows, _ROWS_AT_A_TIME)):
            parts.append(text.encode())
        return b"".join(parts)

    def cells(self, columns: Iterable[str]) -> Iterator[list[str]]:
        """Each row's cells in some of the columns."""
        places = [self.columns.index(name) for name in columns]
        return ([row[place] for place in places] for row in self.rows)

    def matches_in(self, other: "Baseline", keys: Sequence[str]) -> list[int | None]:
        """For each row, the position of the other's row with the same `keys`, if there is one.

        Rows that share their keys are paired in order.
        """
        # A row's keys are taken as one text, which is much smaller than a tuple of several.
        first_unmatched: dict[str, int | None] = {}
        next_alike: list[int | None] = [None] * len(other.rows)
        others_keys = list(map(repr, other.cells(keys)))
        for position in reversed(range(len(others_keys))):
            next_alike[position] = first_unmatched.get(others_keys[position])
            first_unmatched[others_keys[position]] = position
        matches = []
        for key in map(repr, self.cells(keys)):
            matches.append(match := first_unmatched.get(key))
            if match is not None:
                first_unmatched[key] = next_alike[match]
        return matches


def baseline_of(table: StudyTable) -> Baseline:
    """What a table's baseline would say today. Sentences are left out: their wording may change."""
    result = table.result
    if result.kind is Kind.RULINGS:  # a ruling with no switch is only a sentence
        result = result.with_rows([value != NO_SWITCH for value in result.values("value")])
    columns = [name for name in result.columns if result.unit(name) is not Unit.PROSE]
    return Baseline(as_stored(table.in_force), columns, Rows(_stored_rows(result, columns)))


def as_stored(settings: Account) -> Account:
    """Settings as a baseline's lines can hold them."""
    return keyed(
        (_one_line(key.name).replace(" =", "="), each._replace(value=_one_line(each.value)))
        for key, each in settings.items()
    )


def read_baseline(path: Path) -> Baseline:
    """A stored baseline, in any format up to today's. An InputError says how it is damaged."""
    text = read_text(path)
    first = _FIRST_LINE.match(text)
    if first is None or (format := int(first[1])) < 1:
        raise InputError(f"it does not start with '{_SIGNATURE} {FORMAT}'.")
    if format > FORMAT:
        raise NewerBaselineError(
            f"{path} is in format {format}, but this release reads formats up to {FORMAT}. "
            "It needs a newer stealth-odds."
        )
    comments = next(_COMMENTS.finditer(text))[0]
    found = map(_SETTING.fullmatch, comments.split("\n")[1:])
    settings = keyed((each[2], Setting(each[3].strip(), each[1])) for each in found if each)
    numbered = enumerate(split_rows(text, start=len(comments)), comments.count("\n") + 1)
    columns = next((row for _, row in numbered if row), [])
    if not columns or len(set(columns)) < len(columns):
        raise InputError("it needs a header that names each column once.")
    rows = Rows(_whole_row(row, number, len(columns)) for number, row in numbered if row)
    return Baseline(settings, columns, rows, format)


def is_baseline(path: Path) -> bool:
    """Whether we wrote this file, even if a merge has since marked it or emptied it."""
    return (start := _start_of(path)) == "" or _SIGNATURE in start


def is_original_baseline(path: Path) -> bool:
    """Whether we wrote this file under this name. A copy belongs to whoever made it."""
    first_lines = map(_FIRST_LINE.fullmatch, _start_of(path).splitlines())
    return any(line and line[2] == path.stem for line in first_lines)


def _stored_rows(result: AnalysisResult, columns: Sequence[str]) -> Iterator[Row]:
    for start in range(0, result.row_count, _ROWS_AT_A_TIME):
        cells = result.with_rows(slice(start, start + _ROWS_AT_A_TIME)).cells
        yield from zip(*(stored_texts(result.unit(x), cells[x]) for x in columns), strict=True)


def _whole_row(row: list[str], number: int, width: int) -> list[str]:
    if len(row) != width:
        raise InputError(f"row {number} has {len(row)} cells for {width} columns.")
    return row


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _start_of(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(400)
