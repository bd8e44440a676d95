"""A report as one web page, as Markdown for a repository, or as a GM's cheat sheet."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from stealth_odds import limits
from stealth_odds.analysis.conversion.convert_cases import for_reading
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.display.charts.panels import within_panels
from stealth_odds.display.charts.titles import sentences
from stealth_odds.display.data_url import data_url
from stealth_odds.display.images import svg
from stealth_odds.display.live import view
from stealth_odds.display.plot import Chart, plot
from stealth_odds.display.tables.axes import axes_of
from stealth_odds.display.tables.labels import missed_targets
from stealth_odds.display.tables.table import make_table
from stealth_odds.errors import InputError
from stealth_odds.progress import progress
from stealth_odds.report.formats.page_charts import page_chart
from stealth_odds.report.formats.page_tables import SHEET, fits_half_of
from stealth_odds.report.formats.templates import encoded, fill_template
from stealth_odds.report.structure import Report, Subsection
from stealth_odds.studies.csv_format import csv_text
from stealth_odds.text_table import Table

_DIGITS = 1  # unless the author chooses others
_MOST_ROWS_SHOWN = 100
_MOST_ROWS_ON_A_SHEET = 1_000  # about twenty pages
_MOST_ROWS_IN_A_SMALL_TABLE = 30
_MOST_LEVERS_ON_A_SHEET = 16
_PANELS_OF_A_SLICE = 30
_MOST_CSV_EMBEDDED = 1_000_000  # bytes inside the page; any more is linked beside it


@dataclass
class _Rendered:
    """A subsection's table and chart, ready for a template."""

    subsection: Subsection
    anchor: str
    csv: bytes
    table: Table | None = None
    chart: Any = None  # as the format draws it
    download: str = ""
    is_live: bool = False

    @property
    def misses_a_target(self) -> bool:
        """Whether its chart must stay in sight beside a live view, which draws no target."""
        return bool(missed_targets(self.subsection.result))

    def live_view(self, still: str = "") -> str:
        """Controls for the table's axes. `still` takes their place where they cannot work."""
        subsection = self.subsection
        digits = _DIGITS if subsection.digits is None else subsection.digits
        return view.live_view(
            subsection.result, self.anchor, digits=digits, start=subsection.start, still=str(still)
        )


def html(report: Report) -> dict[str, bytes]:
    """index.html, which needs nothing else, and each table's CSV beside it."""
    rendered, room = _render_subsections(report, page_chart), _MOST_CSV_EMBEDDED
    for subsection, each in sorted(rendered.items(), key=lambda pair: len(pair[1].csv)):
        room -= len(each.csv)
        link = quote(f"{subsection.name}.csv")
        each.download = data_url("text/csv", each.csv) if room > 0 else link
        result = subsection.result
        each.is_live = result.row_count <= limits.SHARED_CELLS and _has_many_axes(result)
    live = view if any(each.is_live for each in rendered.values()) else None
    page = fill_template("report.html", report=report, rendered=rendered, live=live)
    tables = {f"{subsection.name}.csv": each.csv for subsection, each in rendered.items()}
    return {"index.html": page} | tables


def markdown(report: Report) -> dict[str, bytes]:
    """README.md, with its charts and tables in folders."""
    rendered = _render_subsections(report, svg)
    files = {"README.md": fill_template("report.md", report=report, rendered=rendered)}
    for subsection, each in rendered.items():
        files[f"tables/{subsection.name}.csv"] = each.csv
        if each.chart is not None:
            files[f"charts/{subsection.name}.svg"] = encoded(each.chart)
    return files


def sheet(report: Report) -> dict[str, bytes]:
    """sheet.html: the study's own tables alone, packed closely for printing."""
    tables, titles = [], {section.opening: section.title for section in report.sections}
    for each in report.own_tables:
        result = replace(each.result, wanted={})  # targets are no concern of a GM's
        shown = _strongest_levers(result) if result.kind is Kind.LEVERS else result
        table = _table(replace(each, result=shown), _MOST_ROWS_ON_A_SHEET, default_digits=0)
        if shown.row_count < result.row_count:
            note = f"Only {shown.row_count} of {result.row_count:,} steps, the strongest first."
            table = replace(table, notes=[*table.notes, note])
        if each in titles:  # its list says how the crew plays
            each = replace(each, title=titles[each], about="")
        summary = "" if each.in_force and result.kind.is_odds else sentences(result.summary)
        is_small = len(table.rows) <= _MOST_ROWS_IN_A_SMALL_TABLE and fits_half_of(table, SHEET)
        tables.append((each, replace(table, caption=each.about or summary), is_small))
    return {"sheet.html": fill_template("sheet.html", report=report, tables=tables, medium=SHEET)}


def _strongest_levers(levers: AnalysisResult) -> AnalysisResult:
    """The first rows, with at most two for any one parameter, and only the columns that matter."""
    names, ranked_by = levers.values("parameter"), {levers.change_column.removesuffix("_change")}
    rows = [row for row, name in enumerate(names) if names[:row].count(name) < 2]
    if levers.row_count > _MOST_LEVERS_ON_A_SHEET:
        levers = levers.with_rows(rows[:_MOST_LEVERS_ON_A_SHEET])
    return levers.without_columns(*{"rolls", "worth"} & {*levers.cells} - ranked_by)


def _table(subsection: Subsection, most_rows: int, default_digits: int) -> Table:
    """The table, with no caption. Odds over three or more axes are one grid."""
    result = subsection.table_data or subsection.result
    if result.kind is Kind.CONVERT_CASES:  # a GM runs it from the page, so show it all
        result, most_rows = for_reading(result), result.row_count
    digits = default_digits if subsection.digits is None else subsection.digits
    table = make_table(result, digits, most_rows, most_axes=None)
    return replace(table, notes=[result.summary, *table.notes]) if subsection.table_data else table


def _render_subsections(
    report: Report, draw: Callable[[Any, Chart], Any]
) -> dict[Subsection, _Rendered]:
    rendered = {}
    with progress("Drawing charts", len(report.subsections)) as advance:
        for number, subsection in enumerate(report.subsections, 1):
            result = subsection.result
            # Without the byte order mark, Excel reads UTF-8 as the machine's own encoding.
            csv = encoded(csv_text(result), "utf-8-sig")
            each = rendered[subsection] = _Rendered(subsection, f"table-{number}", csv)
            each.chart = _drawn(subsection, draw)
            if subsection.show_table and result.row_count:
                each.table = _table(subsection, _MOST_ROWS_SHOWN, _DIGITS)
            advance(1)
    return rendered


def _drawn(subsection: Subsection, draw: Callable[[Any, Chart], Any]) -> Any:
    """A subsection's chart, or None if it has too many rows to draw."""
    if subsection.chart is not None:
        data = subsection.result if subsection.chart_data is None else subsection.chart_data
        with suppress(InputError):
            return draw(data, subsection.chart)
    if _has_many_axes(subsection.result):
        with suppress(InputError):  # the chart of a slice says what is held fixed
            some_rows = within_panels(subsection.result, _PANELS_OF_A_SLICE, subsection.start)
            return draw(some_rows, plot)
    return None


def _has_many_axes(result: AnalysisResult) -> bool:
    """Whether a table's odds vary along more axes than one chart can show."""
    return result.kind.is_odds and result.row_count > 0 and len(axes_of(result)[0]) >= 3
