"""A comparison of two drafts as one web page, which needs nothing else."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from stealth_odds.analysis.evaluation.named_chances import MARK, games_word, is_named_chance
from stealth_odds.analysis.results.columns import Unit
from stealth_odds.baselines.changes import CellChange
from stealth_odds.baselines.edits_alone import LoneEffect, effects_table
from stealth_odds.baselines.precision import as_number
from stealth_odds.baselines.study_diff import StudyDiff
from stealth_odds.checks.account import labelled_list
from stealth_odds.display.charts.target_marks import BAND_COLOUR
from stealth_odds.display.charts.titles import chance_title
from stealth_odds.display.drawing.canvas import Canvas
from stealth_odds.display.palette import GAIN, MUTED, PAPER
from stealth_odds.files.access import write_stamped
from stealth_odds.report.formats.page_charts import PageChart, page_chart
from stealth_odds.report.formats.templates import fill_template
from stealth_odds.studies.table import StudyTable
from stealth_odds.text_table import Table
from stealth_odds.words import capital, percent, plural, points

_MOST_ROWS_DRAWN = 20
_MOST_ROWS_SHOWN = 100
_OLD: dict[str, Any] = {
    "marker": "o",
    "linestyle": "",
    "color": MUTED,
    "markerfacecolor": PAPER,
    "markersize": 7,
}
_NEW: dict[str, Any] = {"marker": "o", "linestyle": "", "color": GAIN, "markersize": 7}


class _Figure(NamedTuple):
    """Some moves as charts, if they can be drawn, and as a table."""

    charts: list[PageChart]
    table: Table | None


class _Article(NamedTuple):
    """What the page says of one table."""

    title: str
    sentences: list[str]
    moves: _Figure
    alone: _Figure  # what each edit does without the others
    in_force: list[tuple[str, str]]  # in the new draft


def write_page(found: StudyDiff, path: Path) -> None:
    """Writes the page. It replaces only an unedited page of ours."""
    moved = [name for name, x in found.drifts.items() if x.failed or name in found.lone_effects]
    articles = [_article(found, name) for name in moved]
    write_stamped(path, fill_template("diff.html", found=found, articles=articles))


def _article(found: StudyDiff, name: str) -> _Article:
    table, effects = found.new.tables[name].as_recorded, found.lone_effects.get(name, [])
    moves = found.moves_by_table[name]
    largest: dict[str, list[CellChange]] = {}  # by column, and the one that moved most is first
    counts: Counter[str] = Counter()
    for change in filter(_can_be_drawn, (move.main for move in moves.with_plain_rows())):
        counts[change.column] += 1
        if counts[change.column] <= _MOST_ROWS_DRAWN:
            named = change._replace(row=change.row or table.title)
            largest.setdefault(change.column, []).append(named)
    alone = _Figure(_charts_of_edits(table, effects), effects_table(effects))
    is_drawn_below = alone.charts and table.result.row_count == 1
    charts = [
        page_chart(largest[column], partial(_moves, table, count=counts[column]))
        for column in ([] if is_drawn_below else largest)
    ]
    first = next((changes[0] for changes in largest.values()), None)
    finding = _finding(table, moves.row_count, first)
    finding = finding or (["The edits cancel out."] if effects else [])
    return _Article(
        table.title,
        [*finding, *found.explain(name)],
        _Figure(charts, found.moves_table(name, _MOST_ROWS_SHOWN)),
        alone,
        labelled_list(table.in_force),
    )


def _charts_of_edits(table: StudyTable, effects: Sequence[LoneEffect]) -> list[PageChart]:
    """One chart with a row for each edit that moves anything, if they all move the same chance."""
    changes = [
        move.main._replace(row=", for ".join(filter(None, [edit, move.main.row])), position=place)
        for place, (edit, move, *_) in enumerate(effects)
        if move
    ]
    is_one_chance = len({x.column for x in changes}) == 1 and all(map(_can_be_drawn, changes))
    if not is_one_chance or "loot" in table.result.wanted:
        return []
    draw = partial(_moves, table, count=len(changes), what="with each edit alone")
    return [page_chart(changes, draw)]


def _chance_of(column: str) -> str:
    if not is_named_chance(column):
        return chance_title(column).lower()
    return (
        f"chance of the {'mark' if column.startswith(MARK) else 'outcome'} “{games_word(column)}”"
    )


def _can_be_drawn(change: CellChange) -> bool:
    return change.unit is Unit.CHANCE and change.points is not None


def _finding(table: StudyTable, changed_rows: int, largest: CellChange | None) -> list[str]:
    if not changed_rows:
        return []
    sentence = f"{changed_rows:,} of {plural(table.result.row_count, 'row')} changed."
    if largest is None:
        return [sentence]
    old, new = (percent(as_number(text), 1) for text in (largest.old, largest.new))
    what = _chance_of(largest.column)
    if table.result.row_count == 1:
        return [f"The {what} goes from {old} to {new}."]
    return [
        f"{sentence} The largest move is for {largest.row}: the {what} goes from {old} to {new}."
    ]


def _moves(
    table: StudyTable,
    changes: Sequence[CellChange],
    ax: Axes,
    count: int,
    what: str = "before and after",
) -> Axes:
    """The largest of a column's `count` moves, from old chance to new, over the target's range."""
    column = changes[0].column
    drawn = sorted(changes[:_MOST_ROWS_DRAWN], key=lambda change: change.position)
    old = [as_number(change.old) for change in drawn]
    new = [as_number(change.new) for change in drawn]
    canvas, rows, title = Canvas(ax), range(len(drawn)), capital(_chance_of(column))
    canvas.rows([change.row for change in drawn])
    moved = [100 * (after - before) for before, after in zip(old, new, strict=True)]
    canvas.beside([points(each, 1) for each in moved], "change")
    canvas.x_scale(-0.03, 1.03, title, "%")
    canvas.pen.grid("x")
    ax.hlines(rows, old, new, color=MUTED, linewidth=1.2, zorder=2)
    legend: list[tuple[Artist, str]] = []
    for values, style, name in (old, _OLD, "before"), (new, _NEW, "after"):
        (dots,) = ax.plot(values, rows, zorder=3, scaley=False, scalex=False, **style)
        legend.append((dots, name))
    if target := next((each for each in table.targets if each.column == column), None):
        starts, lengths = [target.low] * len(rows), [target.high - target.low] * len(rows)
        canvas.bars(rows, starts, lengths, BAND_COLOUR, zorder=1)
        legend.append((Patch(facecolor=BAND_COLOUR), "design target"))
    is_cut_short = count > len(drawn)
    note = f"The {len(drawn)} largest of {count:,} moves" if is_cut_short else ""
    return canvas.finish(f"{title}, {what}", note, legend)
