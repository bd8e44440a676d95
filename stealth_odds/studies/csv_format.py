"""Tables as CSV that a spreadsheet opens safely: text stays text, and numbers stay numbers."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.checks.crew import Crew
from stealth_odds.errors import InputError
from stealth_odds.words import typed

_FORMULA = re.compile(r"['\s]*[-=+@]")
_LINE = re.compile(r".*\n|.+")


def csv_text(result: AnalysisResult) -> str:
    """A table with its numbers in full."""
    return join_rows(map(cell_text, row) for row in [tuple(result.columns), *result.rows()])


def cell_text(value: Any) -> str:
    """One value as a cell. Text that a spreadsheet would run gets an apostrophe before it."""
    if isinstance(value, tuple) and len(value) == 1:
        return cell_text(value[0])
    if isinstance(value, Crew):
        return _crew_text(value)
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    text = typed(value)
    return f"'{text}" if isinstance(value, str | tuple) and _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    """A cell's text without the apostrophe that `cell_text` put before it."""
    return text.removeprefix("'") if _FORMULA.match(text) else text


def join_rows(rows: Iterable[Iterable[str]]) -> str:
    """Rows of text as CSV."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue()


def split_rows(text: str, delimiter: str = ",", start: int = 0) -> Iterator[list[str]]:
    """The rows of some CSV, from the character `start`. A quote never closed is an error."""
    lines = (line[0] for line in _LINE.finditer(text, start))  # a StringIO would copy the text
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    done = 0
    try:
        for row in rows:
            yield row
            done += 1
    except csv.Error as error:
        raise InputError(f"row {done + 1}: check its quotes ({error}).") from None


def _crew_text(crew: Crew) -> str:
    """A crew as data, since its sentence may be reworded: {rogue = {skill = 7}}."""

    def braced(pairs: Iterable[tuple[str, str]]) -> str:
        return f"{{{', '.join(f'{name} = {text}' for name, text in pairs)}}}"

    return braced(
        (name, braced((key, typed(own[key])) for key in sorted(own))) for name, own in crew.items()
    )
