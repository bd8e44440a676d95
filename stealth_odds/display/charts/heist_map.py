"""A heist's map, with how the crew flows through it and where it is caught."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Patch, PathPatch, Rectangle
from matplotlib.path import Path

from stealth_odds.analysis.results.read_frame import ESSENTIAL_COLUMNS
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.analysis.stages import stages
from stealth_odds.display.charts.inputs import drawable, numbers
from stealth_odds.display.charts.titles import subtitle
from stealth_odds.display.drawing.canvas import Canvas
from stealth_odds.display.drawing.lettering import LINE_SPACING, SIZE, SMALL, height, width, wrap
from stealth_odds.display.drawing.map_contents import Box, Way, map_of
from stealth_odds.display.drawing.map_layout import Node, arrange, flow_width
from stealth_odds.display.palette import (
    DEGREE_COLOURS,
    GAIN,
    GRID,
    INK,
    LOSS,
    MUTED,
    ON_DARK,
    PAPER,
)
from stealth_odds.errors import InputError
from stealth_odds.heists.heist import Heist
from stealth_odds.keywords import suggests_keywords

_FLOW, _AFTER_FAILURE = DEGREE_COLOURS["success"], DEGREE_COLOURS["failure"]
_LOCK = 2.2  # the thickness of a locked stage's edge
_PADDING, _BAR = 5.0, 5.0  # points inside a box's edge, and the thickness of its bar
_NARROWEST_BOX = 55.0
_UNUSED: dict[str, Any] = {"color": MUTED, "linewidth": 0.9, "linestyle": (0, (3, 2.5))}


def _lines(box: Box, room: float) -> list[list[tuple[str, str]]]:
    """The notes and figures under a box's name, each with its colour."""
    ink = ON_DARK if box.reached is None else INK
    notes = [[(line, ink)] for note in box.notes for line in wrap(note, room, SMALL).splitlines()]
    figures = [(text, LOSS if is_caught else MUTED) for text, is_caught in box.figures]
    if figures and _line_width(figures) <= room:
        return [*notes, figures]
    return notes + [
        [(line, colour)]
        for text, colour in figures
        for line in wrap(text, room, SMALL).splitlines()
    ]


def _height(box: Box, room: float) -> float:
    """The height that a box needs, with so much room for its text."""
    text = height(wrap(box.name, room, SIZE, "bold"))
    text += len(_lines(box, room)) * SMALL * LINE_SPACING
    return text + 2 * _PADDING + (_BAR + 3 if box.reached else 0)


@suggests_keywords
def heist_map(data: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draws a heist's stages from the top down, with where the crew goes and where it is caught.

    A way is as thick as the share of runs that take it, and dashed if none does. One that only
    follows a failure is orange. A stage's box gives its lock, its cost, and what follows from it.

    Args:
        data: A heist, or the whole table from `so.stages`.
        ax: The matplotlib Axes to draw on. By default, a new figure as tall as the map needs.
        title: A title in place of the chart's own.

    Returns:
        The Axes that it drew on.

    Example:
        >>> guard = so.fate.Hide(skill=3, observers=2)
        >>> job = so.Heist([so.Stage("yard", guard), so.Stage("vault", guard)], points=1)
        >>> so.charts.heist_map(job).get_title()
        'Where the crew goes, and where it is caught'
    """
    data = stages.result(data) if isinstance(data, Heist) else data
    result = drawable(data, "heist_map", ESSENTIAL_COLUMNS[Kind.STAGES])
    if not has_whole_map(result):
        raise InputError(
            "A map needs a row for each stage of one heist, as so.stages gives. For a table that "
            "you have filtered or joined, use so.charts.stages."
        )
    for name in "reached", "caught":
        numbers(result, name)  # which refuses anything but chances
    boxes, moves, failures = contents = map_of(result)
    canvas = Canvas(ax)
    canvas.right = 0
    rows = arrange(moves, canvas.span)
    if any(node.is_box and node.width < _NARROWEST_BOX for row in rows for node in row):
        canvas.refuse("This map has too many ways side by side to draw. Use so.charts.stages.")
    bottom = 0.0
    for number, row in enumerate(rows):
        top = _draw_ways(canvas, contents.ways_into(row), bottom) if number else 1.0
        bottom = top + max(_height(boxes[n.place], _room(n)) for n in row if n.is_box)
        for node in row:
            if node.is_box:
                _draw_box(canvas, boxes[node.place], node, top, bottom)
            else:
                # It overlaps the ways above and below it a little, so that no seam shows.
                _draw_way(canvas, contents.lane(node), top - 0.4, bottom + 0.4)
    canvas.height = bottom + 1
    canvas.ax.set(xlim=(0, canvas.span), ylim=(canvas.height, 0), xticks=[], yticks=[])
    legend: list[Any] = [(Patch(color=_FLOW), "goes on"), (Patch(color=LOSS), "caught")]
    if failures:
        legend.insert(1, (Patch(color=_AFTER_FAILURE), "goes on after a failure"))
    if any(box.is_locked for box in boxes):
        legend.append((Patch(facecolor=PAPER, edgecolor=INK, linewidth=_LOCK), "locked"))
    if not all(moves.values()):
        legend.append((Line2D([], [], **_UNUSED), "a way not taken"))
    about = subtitle(result, "", "Figures are shares or averages of all runs")
    return canvas.finish(title or "Where the crew goes, and where it is caught", about, legend)


def has_whole_map(result: AnalysisResult) -> bool:
    """Whether a table of stages still has its map, and one row for each stage on it."""
    on_the_map = {move.source for move in result.moves} - {""}
    return len(result.frame) == len(on_the_map) and set(result.frame["stage"]) == on_the_map


def _room(node: Node) -> float:
    return node.width - 2 * _PADDING


def _line_width(figures: Sequence[tuple[str, str]]) -> float:
    return sum(width(text, SMALL) for text, _ in figures) + SMALL * (len(figures) - 1)


def _draw_box(canvas: Canvas, box: Box, node: Node, top: float, bottom: float) -> None:
    room, is_stage = _room(node), box.reached is not None
    name = wrap(box.name, room, SIZE, "bold")
    widest = max([width(name, SIZE, "bold"), *map(_line_width, _lines(box, room))])
    across = node.width if is_stage else min(max(widest + 30, 110), node.width)
    looks: dict[str, Any] = {"facecolor": GAIN, "edgecolor": GAIN, "lw": 0.8}
    ink = ON_DARK
    if is_stage:
        looks |= {"facecolor": PAPER, "edgecolor": MUTED, "linestyle": "-" if box.reached else "--"}
        looks |= {"edgecolor": INK, "lw": _LOCK} if box.is_locked else {}
        ink = INK if box.reached else MUTED
    corner, style = (node.x - across / 2, top), "round,pad=0,rounding_size=4"
    canvas.ax.add_patch(FancyBboxPatch(corner, across, bottom - top, style, **looks))
    y = top + _PADDING + (0 if box.reached else (bottom - top - _height(box, room)) / 2)
    canvas.write(node.x, y + height(name) / 2, name, size=SIZE, fontweight="bold", color=ink)
    y += height(name)
    for line in _lines(box, room):
        x = node.x - _line_width(line) / 2
        for text, colour in line:
            canvas.write(
                x + width(text, SMALL) / 2, y + height(text, SMALL) / 2, text, color=colour
            )
            x += width(text, SMALL) + SMALL
        y += SMALL * LINE_SPACING
    if box.reached:
        corner = node.x - room / 2, bottom - _PADDING - _BAR
        for share, colour in (1, GRID), (box.reached, LOSS), (box.reached - box.caught, _FLOW):
            canvas.ax.add_patch(Rectangle(corner, share * room, _BAR, facecolor=colour, lw=0))


def _draw_ways(canvas: Canvas, ways: Sequence[Way], top: float) -> float:
    """Draws the ways into a row from the bottom of the row above, and gives where they end."""
    bottom = top + 14 + min(0.22 * max(abs(way.start - way.end) for way in ways), 34)
    for way in ways:
        _draw_way(canvas, way, top, bottom)
    return bottom


def _draw_way(canvas: Canvas, way: Way, top: float, bottom: float) -> None:
    middle = (top + bottom) / 2
    corners = [(way.start, top), (way.start, middle), (way.end, middle), (way.end, bottom)]
    curve = Path(corners, [Path.MOVETO, *[Path.CURVE4] * 3])
    colour = _AFTER_FAILURE if way.follows_failure else _FLOW
    looks = {"color": colour, "linewidth": flow_width(way.chance)} if way.chance else _UNUSED
    order = 0.5 if way.chance else 0.7  # behind the boxes, with dashes over any flow they cross
    canvas.ax.add_patch(PathPatch(curve, fill=False, capstyle="butt", zorder=order, **looks))
