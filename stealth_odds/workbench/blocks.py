"""Answers, as the script draws them. Every figure is already text."""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict

from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.display.drawing.map_contents import Box, HeistMap, Way
from stealth_odds.display.drawing.map_layout import Node, arrange, flow_width
from stealth_odds.display.palette import Style, in_the_dark
from stealth_odds.display.tables.table import table
from stealth_odds.studies.csv_format import cell_text, csv_text, join_rows
from stealth_odds.studies.table import StudyTable
from stealth_odds.studies.targets import Target
from stealth_odds.text_table import Table
from stealth_odds.words import digits_outside, percent, plural

DIGITS = 2  # as the command line has, unless a table gives its own

_MOST_ROWS = 200  # on the screen. The CSV has them all
_MAP_WIDTH = 400.0  # the script stretches it to fit


class Verdict(TypedDict):
    """A design target, and whether it is met."""

    text: str
    met: bool


class Bar(TypedDict):
    """A chance, drawn as a bar."""

    label: str
    text: str
    chance: float
    colour: str


class Line(TypedDict):
    """One line of a curve."""

    name: str
    style: dict[str, str]
    chances: Sequence[float | None]
    chosen: bool


class Curve(TypedDict):
    """Chances along one axis."""

    title: str
    labels: list[str]
    numbers: list[float] | None  # where each label stands, if they are not evenly spaced
    place: int | None  # the label to point at
    lines: list[Line]
    fits_scale: bool  # whether the scale stops short of 100% where it can


class Block(TypedDict):
    """One answer. It has a title, and any of the other parts."""

    id: str
    title: str
    part: NotRequired[Literal["open", "folded"]]  # if it belongs under the block before it
    figure: NotRequired[str]  # the headline
    verdicts: NotRequired[list[Verdict]]
    sentences: NotRequired[list[str]]
    labelled: NotRequired[list[tuple[str, str]]]
    bullets: NotRequired[list[str]]
    bars: NotRequired[list[Bar]]
    curve: NotRequired[Curve]
    map: NotRequired[list[dict[str, Any]]]
    table: NotRequired[dict[str, Any]]
    csv: NotRequired[str]
    offers: NotRequired[list[dict[str, str]]]  # edits, each with its `words` and the new `text`
    notes: NotRequired[list[str]]


def cells_of(shown: Table) -> dict[str, Any]:
    """A table's cells, and the notes under it."""
    rows = [[cell._asdict() for cell in row] for row in shown.rows]
    return {"header": shown.header, "rows": rows, "figures": shown.figures, "notes": shown.notes}


def csv_of_cells(shown: Table) -> str:
    """A table that is only text, as it is shown."""
    rows = [[x.text if x.figure else cell_text(x.text) for x in row] for row in shown.rows]
    return join_rows([map(cell_text, shown.header), *rows])


def table_block(id: str, title: str, result: AnalysisResult, digits: int = DIGITS) -> Block:
    """A result as a table that can be downloaded."""
    shown = table(result, digits=digits, rows=_MOST_ROWS, caption="")
    notes = list(result.caveats)
    return Block(id=id, title=title, table=cells_of(shown), csv=csv_text(result), notes=notes)


def digits_of(table: StudyTable) -> int:
    """The decimal places that a table is shown with."""
    return DIGITS if table.spec.digits is None else table.spec.digits


def line(name: str, style: Style, chances: Sequence[float | None], *, chosen: bool) -> Line:
    """One line of a curve. The `chosen` one is drawn thicker."""
    in_both_themes = style._replace(color=f"light-dark({style.color}, {in_the_dark(style.color)})")
    return Line(name=name, style=in_both_themes._asdict(), chances=chances, chosen=chosen)


def verdicts_of(table: StudyTable, *, with_figure: bool = False) -> list[Verdict]:
    """Each of a table's design targets, in a sentence."""
    return [Verdict(text=_verdict(x, table, with_figure), met=x.passed) for x in table.targets]


def _verdict(target: Target, table: StudyTable, with_figure: bool) -> str:
    about = "" if target.column == "hidden" else f" for {table.result.heading(target.column)}"
    wanted = f"the target{about} of {target.range_in_words}"
    if target.why_untested:
        return f"Cannot test {wanted}: {target.why_untested}."
    if len(target.values) > 1:
        rows = plural(len(target.values), "row")
        missed = f"Misses {wanted} on {len(target.missed):,} of {rows}."
        return f"Meets {wanted} on all {rows}." if target.passed else missed
    value, digits = float(target.values[0] or 0), digits_of(table)
    state = "Meets" if target.passed else "Below" if value < target.low else "Above"
    scale = 100 if target.is_chance else 1
    if not target.passed:  # rounding must not hide a miss
        digits = max(digits, digits_outside(scale * value, scale * target.low, scale * target.high))
    figure = percent(value, digits) if target.is_chance else f"{value:,.{digits}f}"
    is_needed = with_figure or digits > max(digits_of(table), 1)
    return f"{state} {wanted}, at {figure}." if is_needed else f"{state} {wanted}."


def map_rows(contents: HeistMap) -> list[dict[str, Any]]:
    """A map's rows, each with the ways into it. Places across are percentages of its width."""
    return [
        {
            "ways": [_way(each) for each in contents.ways_into(row)],
            "lanes": [_way(contents.lane(node)) for node in row if not node.is_box],
            "boxes": [_box(contents.boxes[node.place], node) for node in row if node.is_box],
        }
        for row in arrange(contents.moves, _MAP_WIDTH)
    ]


def _across(x: float) -> float:
    return round(100 * x / _MAP_WIDTH, 2)


def _way(way: Way) -> dict[str, Any]:
    kind = "unused" if not way.chance else "failure" if way.follows_failure else "flow"
    ends = {"start": _across(way.start), "end": _across(way.end)}
    return ends | {"width": round(flow_width(way.chance), 2), "kind": kind}


def _box(box: Box, node: Node) -> dict[str, Any]:
    place = {"left": _across(node.x - node.width / 2), "width": _across(node.width)}
    return box._asdict() | place | {"figures": box.figures, "locked": box.is_locked}
