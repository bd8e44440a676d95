"""Prints a result in each format, and saves it as a chart."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.cells import cell_len

from stealth_odds.analysis.results.as_result import as_result
from stealth_odds.analysis.results.columns import Column, Unit
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.odds import Chances
from stealth_odds.cli.descriptions import wrap_after
from stealth_odds.cli.options import Format
from stealth_odds.cli.terminal import say
from stealth_odds.dice.distribution import Distribution
from stealth_odds.display.tables.cells import column_cells
from stealth_odds.display.tables.labels import label
from stealth_odds.display.tables.table import table
from stealth_odds.errors import InputError
from stealth_odds.files.access import write_stamped
from stealth_odds.studies.csv_format import csv_text
from stealth_odds.text_table import Cell, Table

DIGITS = 2  # unless --digits gives others

Answer = AnalysisResult | Chances | Distribution


def show(
    answer: Answer,
    format: Format,
    plot: Path | None,
    digits: int | None = None,
    *,
    means: bool = False,
) -> None:
    """Prints a table, odds or a distribution. If its chart cannot be saved, nothing is printed."""
    if digits is not None and format in (Format.csv, Format.json):
        raise InputError(f"--digits has no effect on {format}, whose numbers are in full.")
    digits = DIGITS if digits is None else digits
    if plot is not None:
        save_chart(answer, plot)
    if format == Format.table:
        if isinstance(answer, AnalysisResult):
            say(_terminal_table(answer, digits))
        elif isinstance(answer, Chances):
            lines = answer.text(digits, title=_title(answer.check), means=means).splitlines()
            remarks = answer.check.odds_remarks()
            say("\n".join(wrap_after("", x) if remarks and remarks in x else x for x in lines))
        else:
            say(answer.text(digits))
        return
    result = as_result(answer)
    if format == Format.markdown:
        say(table(result, rows=None, digits=digits).markdown())
    elif format == Format.csv:
        say(csv_text(result).removesuffix("\n"))
    else:
        records = (dict(zip(result.columns, row, strict=True)) for row in result.rows())
        say("[\n  " + ",\n  ".join(map(json.dumps, records)) + "\n]")


def _title(check: object) -> str:
    """A heist in words. A check's own title is the Python that makes it, but a heist's is not."""
    if isinstance(check, Challenge) and check.stage_checks:
        return wrap_after("", check.describe())
    return ""


def _terminal_table(result: AnalysisResult, digits: int) -> str:
    """A table made as narrow as it can be, but never cut. What every row shares goes above it."""
    keys = [key for key in result.keys if key != result.system_column]
    shared = [key for key in keys if len(set(result.values(key))) == 1]
    caption = " ".join(f"{key}={label(result, key, result.values(key)[0])}" for key in shared)
    result = _with_ratings_in_one_column(result.without_columns(*shared))
    shown = table(result, rows=None, caption=caption, digits=digits)
    if not _fits_terminal(shown):
        shown = table(result, rows=None, caption=caption, digits=digits, grid=False)
    if not _fits_terminal(shown):  # move the last word of each heading to a second line
        tops, _, bottoms = zip(*(name.rpartition(" ") for name in shown.header), strict=True)
        shown = replace(shown, header=list(tops), rows=[list(map(Cell, bottoms)), *shown.rows])
    return shown.text()


def _with_ratings_in_one_column(result: AnalysisResult) -> AnalysisResult:
    """A comparison's two ratings as "7 v 5", so that it fits in 80 characters."""
    if result.kind is not Kind.COMPARE:
        return result
    sneaks, observers = result.names(Unit.RATING)
    pairs = zip(column_cells(result, sneaks), column_cells(result, observers), strict=True)
    both = [f"{ours.text} v {theirs.text}" for ours, theirs in pairs]
    merged = result.with_cells(
        {**result.cells, sneaks: both}, {sneaks: Column(Unit.RATING, "ratings")}
    )
    return merged.without_columns(observers)


def _fits_terminal(shown: Table) -> bool:
    lines = replace(shown, caption="", notes=[]).text().splitlines()
    return max(map(cell_len, lines)) <= shutil.get_terminal_size().columns


def save_chart(answer: Answer, path: Path) -> None:
    """Saves the chart that suits an answer, and says so."""
    from stealth_odds.display.images import save

    with TemporaryDirectory() as folder:
        save(answer, draft := Path(folder, f"chart{path.suffix}"))
        write_stamped(path, draft.read_bytes())
    say(f"Wrote {path}.", error=True)
