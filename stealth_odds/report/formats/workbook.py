"""A report's tables as a workbook, in which chances are real percentages."""

import io
import math
from collections.abc import Iterable
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.workbook.child import INVALID_TITLE_REGEX
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from stealth_odds.analysis.results.columns import Unit, is_number
from stealth_odds.checks.system_account import RuleInWords
from stealth_odds.display.tables.cells import CONVENTION_NOTE, digits_to_miss
from stealth_odds.display.tables.labels import label, missed_rows, missed_targets
from stealth_odds.display.tables.row_names import in_reading_order, name_columns
from stealth_odds.report.formats.prose import prose_lines
from stealth_odds.report.structure import Report, Subsection
from stealth_odds.words import percent
from stealth_odds.xml_text import xml_text

_EPOCH = datetime(1980, 1, 1)  # the earliest that a zip file can record
_BOLD, _ITALIC = Font("Calibri", 11, bold=True), Font("Calibri", 11, italic=True)
_WARNING = Font("Calibri", 11, bold=True, color="A01818")
_MISSED = Font("Calibri", 11, bold=True, color="A01818", underline="single")
_HEADER_ROW = 4
_DIGITS = 2
_MOST_FROZEN_WIDTH = 50  # characters; more would leave no room for the columns that scroll


def xlsx(report: Report) -> dict[str, bytes]:
    """report.xlsx: a sheet of contents and findings, then a sheet for each table."""
    book = Workbook()
    contents = book.worksheets[0]
    contents.title = "Contents"
    opening = [(report.title, _BOLD), (f"Made with Stealth Odds {report.version}.", None)]
    if report.warning:
        opening.insert(0, (report.warning, _WARNING))
    for row, (text, font) in enumerate(opening, 1):
        _write(contents, row, [text], font)
    _write(contents, _HEADER_ROW, ["sheet", "section", "table", "finding"], _BOLD)
    for line in prose_lines(report.prose):
        _write(contents, contents.max_row + 1, ["", "", "Introduction", line])
    for section in report.sections:
        for each in section.subsections:
            sheet = book.create_sheet(_sheet_name(f"{len(book.worksheets)} {each.name}"))
            _fill_sheet(sheet, each)
            entry = [sheet.title, section.title, each.title, each.finding]
            _write(contents, contents.max_row + 1, entry)
        for title, remarks in (
            ("About this section", section.about),
            ("The rule", _rule_lines(section.rule) if section.rule else []),
            ("Left out", section.omissions),
        ):
            for remark in remarks:
                _write(contents, contents.max_row + 1, ["", section.title, title, remark])
    for column, width in zip("ABCD", (32, 30, 50, 120), strict=True):
        contents.column_dimensions[column].width = width
    return {"report.xlsx": _saved(book)}


def _rule_lines(rule: RuleInWords) -> list[str]:
    labelled = [*rule.settings, *((f"As declared, {key}", text) for key, text in rule.as_declared)]
    return [*(prose_lines(rule.prose) or rule.sentences), *map(": ".join, labelled)]


def one_table(subsection: Subsection) -> bytes:
    """A workbook with a single sheet."""
    book = Workbook()
    book.worksheets[0].title = _sheet_name(subsection.title)
    _fill_sheet(book.worksheets[0], subsection)
    return _saved(book)


def _sheet_name(name: str) -> str:
    """A name that Excel accepts: 31 UTF-16 units at most, with no apostrophe at its end."""
    allowed = " ".join(INVALID_TITLE_REGEX.sub(" ", xml_text(name)).split())
    return allowed.encode("utf-16-le")[:62].decode("utf-16-le", "ignore").rstrip("' ")


def _fill_sheet(sheet: Worksheet, subsection: Subsection) -> None:
    result = in_reading_order(subsection.result)
    missed = {name: missed_rows(result, name) for name in result.wanted}
    digits = _DIGITS if subsection.digits is None else subsection.digits
    names, conventions = list(result.columns), result.conventions_by_row()
    _write(sheet, 1, [subsection.title], _BOLD)
    _write(sheet, 2, [f"{subsection.finding} {subsection.about}"])
    notes = [f"Underlined: misses the target of {x}." for x in missed_targets(result).values()]
    if any(degree in names for degrees in conventions for degree in degrees):
        notes.insert(0, f"In italics: {CONVENTION_NOTE}.")
    if notes:
        _write(sheet, 3, [" ".join(notes)])
    _write(sheet, _HEADER_ROW, map(result.heading, names), _BOLD)
    widths = [12] * len(names)
    for position, values in enumerate(result.rows()):
        row = _HEADER_ROW + 1 + position
        for place, (name, value) in enumerate(zip(names, values, strict=True)):
            if is_number(value) and math.isfinite(value):
                cell, shown = sheet.cell(row, place + 1, value), digits
                if name in missed and missed[name][position]:
                    cell.font, shown = _MISSED, digits_to_miss(value, result.wanted[name], digits)
                elif name in conventions[position]:
                    cell.font = _ITALIC
                cell.number_format = _number_format(result.unit(name), value, shown)
            elif value is not None:
                text = label(result, name, value)
                _write(sheet, row, [text], start=place + 1)
                widths[place] = max(widths[place], min(len(text) + 2, 100))
    for place, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(place)].width = width
        sheet.cell(_HEADER_ROW, place).alignment = Alignment(wrap_text=True, horizontal="center")
    below = prose_lines(subsection.prose) + [": ".join(line) for line in subsection.in_force]
    if subsection.show_table:  # otherwise the bullets only repeat the table
        below += subsection.bullets
    for row, line in enumerate(below, _HEADER_ROW + result.row_count + 2):
        _write(sheet, row, [line])
    frozen = len(name_columns(result))
    if frozen == 1 and widths[0] > _MOST_FROZEN_WIDTH:
        sheet.column_dimensions["A"].width = _MOST_FROZEN_WIDTH
        for (name_cell,) in sheet.iter_rows(_HEADER_ROW + 1, _HEADER_ROW + result.row_count, 1, 1):
            name_cell.alignment = Alignment(wrap_text=True)
    elif sum(widths[:frozen]) > _MOST_FROZEN_WIDTH:
        frozen = 0
    sheet.freeze_panes = f"{get_column_letter(frozen + 1)}{_HEADER_ROW + 1}"


def _number_format(unit: Unit, value: float, digits: int) -> str:
    plain = f"{0:.{digits}f}"
    if unit is Unit.CHANCE:
        # A chance that would round to 0% or 100%, and is neither, shows as <0.01% or >99.99%.
        text = percent(value, digits)
        return f'"{text}"' if text.startswith(("<", ">")) else f"{plain}%"
    if unit in (Unit.POINTS, Unit.GAIN):
        return f"+{plain};-{plain};0"
    return plain if unit in (Unit.GAP, Unit.AVERAGE) else "General"


def _write(
    sheet: Worksheet, row: int, texts: Iterable[str], font: Font | None = None, start: int = 1
) -> None:
    for column, text in enumerate(texts, start):
        cell = sheet.cell(row, column, xml_text(text))
        cell.data_type = "s"  # openpyxl would take a leading = for a formula
        if font is not None:
            cell.font = font


def _saved(book: Workbook) -> bytes:
    """The workbook without the time of writing, so that the same input gives the same bytes."""
    book.properties.creator = "Stealth Odds"
    book.properties.created = book.properties.modified = _EPOCH
    dated, undated = io.BytesIO(), io.BytesIO()
    ExcelWriter(book, ZipFile(dated, "w")).save()
    with ZipFile(dated) as source, ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return undated.getvalue()
