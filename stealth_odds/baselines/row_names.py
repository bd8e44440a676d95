"""How a row or a setting is named, with a remark where the value alone would mislead."""

import re
from collections.abc import Callable, Sequence

from stealth_odds.analysis.results.case_list import LABEL
from stealth_odds.analysis.results.columns import Unit
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.display.tables.labels import describe, label
from stealth_odds.errors import InputError
from stealth_odds.studies.check_builder import read_value
from stealth_odds.studies.csv_format import unescape_formula
from stealth_odds.studies.table import StudyTable
from stealth_odds.words import plural


def row_name(table: StudyTable, key_cells: Sequence[str], position: int | None) -> str:
    """A row's name, from its key cells. Its `position` is None if the table no longer has it."""
    cells = dict(zip(table.keys, map(unescape_formula, key_cells), strict=True))
    if list(cells) == [LABEL]:
        return cells[LABEL]
    pairs = [
        f"{key}={text}{_lone_member_remark(table.parameters.get(key), text)}"
        for key, text in cells.items()
    ]
    return (" ".join(pairs) or "the only row") + _cost_remark(table, position)


def plain_row_namer(table: StudyTable) -> Callable[[int], str]:
    """Names a row for a reader, by what tells it from the others. A lone row needs no name."""
    result = table.result
    telling = [key for key in table.keys if key == LABEL or result.varies(key)]

    def part(key: str, value: object) -> str:
        is_a_name = key == LABEL or (isinstance(value, str) and not result.kind.is_odds)
        return label(result, key, value) if is_a_name else describe(result, key, value)

    def name(position: int) -> str:
        parts = (part(key, result.cells[key].item(position)) for key in telling)
        return ", ".join(parts) + _cost_remark(table, position)

    return name


def setting_text(table: StudyTable, name: str, text: str) -> str:
    """A setting's stored text, with what it costs or that it is a party of one."""
    if table.base is None or (parameter := table.base.parameters.get(name)) is None:
        return text
    if parameter.prices:
        try:
            priced = table.base.replace(**{name: read_value(parameter, text)})
        except InputError:  # the baseline may hold any text
            return text
        first_row = " on the first row" if table.parameters else ""
        return f"{text} ({priced.price_in_words(name)}{first_row})"
    return text + _lone_member_remark(parameter, text)


def _lone_member_remark(parameter: Parameter | None, text: str) -> str:
    """A baseline holds a party of one as a bare number, which reads like a number of members."""
    if parameter is None or parameter.role is not Role.PARTY or not parameter.many:
        return ""
    return f" ({parameter.describe([int(text)])})" if re.fullmatch(r"-?\d{1,9}", text) else ""


def _cost_remark(table: StudyTable, position: int | None) -> str:
    costs = table.result.names(Unit.COST)
    if position is None or table.base is None or not costs:
        return ""
    cost = table.result.cells[costs[0]][position]
    return f" ({plural(int(cost), table.base.base_check.point_name)} in all)" if cost else ""
