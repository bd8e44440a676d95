"""A heist's map, with how the crew flows through it and where it is caught."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Patch, PathPatch, Rectangle
from matplotlib.path import Path

from stealth_odds.analysis.results.read_frame import ESSENTIAL_COLUMNS
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.analysis.stages import LOCKED, stages
from stealth_odds.display.charts.inputs import drawable, numbers
from stealth_odds.display.charts.titles import subtitle
from stealth_odds.display.drawing.canvas import Canvas
from stealth_odds.display.drawing.lettering import LINE_SPACING, SIZE, SMALL, height, width, wrap
from stealth_odds.display.drawing.map_layout import Node, arrange, flow_width
from stealth_odds.display.palette import DEGREE_COLOURS, GAIN, GRID, INK, LOSS, MUTED, PAPER
from stealth_odds.errors import InputError
from stealth_odds.heists.heist import Heist
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import percent, points

_FLOW, _AFTER_FAILURE = DEGREE_COLOURS["success"], DEGREE_COLOURS["failure"]
_LOCK = 2.2  # the thickness of a locked stage's edge
_PADDING, _BAR = 5.0, 5.0  # points inside a box's edge, and the thickness of its bar
_NARROWEST_BOX = 55.0
_UNUSED: dict[str, Any] = {"color": MUTED, "linewidth": 0.9, "linestyle": (0, (3, 2.5))}

Ends = Collection[tuple[int, int]]  # of some ways: the places that each leads from and to


class _Box(NamedTuple):
    """What the map says of one place. The start and the end have no figures."""

    name: str
    reached: float | None = None
    caught: float = 0.0
    spent: str = ""
    notes: Sequence[str] = ()

    def lines(self, room: float) -> list[list[tuple[str, str]]]:
        """The notes and figures under its name, each with its colour."""
        notes = [
            [(line, PAPER if self.reached is None else INK)]
            for note in self.notes
            for line in wrap(note, room, SMALL).splitlines()
        ]
        return notes if self.reached is None else notes + self._figures(room)

    @property
    def is_locked(self) -> bool:
        """Whether the crew needs something to enter."""
        return any(note.startswith(LOCKED) for note in self.notes)

    def _figures(self, room: float) -> list[list[tuple[str, str]]]:
        """On one line, or else one to a line."""
        figures = [(f"{percent(self.reached, 1)} reach it" if self.reached else "not taken", MUTED)]
        if self.caught:
            figures.append((f"{percent(self.caught, 1)} caught", LOSS))
        if self.spent:
            figures.append((self.spent, MUTED))
        if _line_width(figures) <= room:
            return [figures]
        return [
            [(line, colour)]
            for text, colour in figures
            for line in wrap(text, room, SMALL).splitlines()
        ]

    def height(self, room: float) -> float:
        """The height that it needs, with so much room for its text."""
        text = height(wrap(self.name, room, SIZE, "bold"))
        text += len(self.lines(room)) * SMALL * LINE_SPACING
        return text + 2 * _PADDING + (_BAR + 3 if self.reached else 0)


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
    # The start is place 0, the stages follow as the heist lists them, and the end is last.
    names = list(dict.fromkeys(move.source for move in result.moves))
    arrows = {
        (names.index(x.source), names.index(x.target) if x.target else len(names)): x
        for x in result.moves
    }
    moves = {ends: arrow.chance for ends, arrow in arrows.items()}
    failures = {ends for ends, arrow in arrows.items() if arrow.follows_failure}
    boxes = _boxes(result, names[1:])
    canvas = Canvas(ax)
    canvas.right = 0
    rows = arrange(moves, canvas.span)
    if any(node.is_box and node.width < _NARROWEST_BOX for row in rows for node in row):
        canvas.refuse("This map has too many ways side by side to draw. Use so.charts.stages.")
    bottom = 0.0
    for number, row in enumerate(rows):
        top = _draw_ways(canvas, row, bottom, failures) if number else 1.0
        bottom = top + max(boxes[n.place].height(_room(n)) for n in row if n.is_box)
        for node in row:
            if node.is_box:
                _draw_box(canvas, boxes[node.place], node, top, bottom)
            else:
                # It overlaps the ways above and below it a little, so that no seam shows.
                ends = (node.x, top - 0.4), (node.x, bottom + 0.4)
                failed = _follows_failure(node, node.place, failures)
                _draw_way(canvas, *ends, sum(node.sources.values()), failed)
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


def _boxes(result: AnalysisResult, names: Sequence[str]) -> list[_Box]:
    """A box for the start, for each of these stages, and for the end."""
    spent, notes = result.frame.get("average_spent", [0] * len(names)), result.map_notes
    figures = zip(numbers(result, "reached"), numbers(result, "caught"), spent, strict=True)
    by_name = {
        name: _Box(name, reached, caught, _spent_in_words(average), notes.get(name, ()))
        for name, (reached, caught, average) in zip(result.frame["stage"], figures, strict=True)
    }
    escaped = min(sum(move.chance for move in result.moves if not move.target), 1.0)
    if not result.frame["caught"].any():
        escaped = 1.0
    return [
        _Box("Start"),
        *map(by_name.__getitem__, names),
        _Box(f"{percent(escaped, 1)} get away", notes=notes.get("", ())),
    ]


def _spent_in_words(average: float) -> str:
    return f"{points(average).removeprefix('+')} points spent" if average else ""


def _room(node: Node) -> float:
    return node.width - 2 * _PADDING


def _line_width(figures: Sequence[tuple[str, str]]) -> float:
    return sum(width(text, SMALL) for text, _ in figures) + SMALL * (len(figures) - 1)


def _draw_box(canvas: Canvas, box: _Box, node: Node, top: float, bottom: float) -> None:
    room, is_stage = _room(node), box.reached is not None
    name = wrap(box.name, room, SIZE, "bold")
    widest = max([width(name, SIZE, "bold"), *map(_line_width, box.lines(room))])
    across = node.width if is_stage else min(max(widest + 30, 110), node.width)
    looks: dict[str, Any] = {"facecolor": GAIN, "edgecolor": GAIN, "lw": 0.8}
    ink = PAPER
    if is_stage:
        looks |= {"facecolor": PAPER, "edgecolor": MUTED, "linestyle": "-" if box.reached else "--"}
        looks |= {"edgecolor": INK, "lw": _LOCK} if box.is_locked else {}
        ink = INK if box.reached else MUTED
    corner, style = (node.x - across / 2, top), "round,pad=0,rounding_size=4"
    canvas.ax.add_patch(FancyBboxPatch(corner, across, bottom - top, style, **looks))
    y = top + _PADDING + (0 if box.reached else (bottom - top - box.height(room)) / 2)
    canvas.write(node.x, y + height(name) / 2, name, size=SIZE, fontweight="bold", color=ink)
    y += height(name)
    for line in box.lines(room):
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


def _follows_failure(node: Node, target: int, failures: Ends) -> bool:
    """Whether all that goes on from a box, or along a lane, to a place has failed a stage."""
    if node.is_box:
        return (node.place, target) in failures
    return all(_follows_failure(source, target, failures) for source in node.sources)


def _draw_ways(canvas: Canvas, row: Sequence[Node], top: float, failures: Ends) -> float:
    """Draws the ways into a row from the bottom of the row above, and gives where they end."""
    ways = [(source, node) for node in row for source in sorted(node.sources, key=lambda s: s.x)]
    bottom = top + 14 + min(0.22 * max(abs(source.x - node.x) for source, node in ways), 34)

    def x_at(side: int, way: tuple[Node, Node]) -> float:
        """Where a way meets one of its two nodes, beside the other ways that meet it there."""
        node, sharing = way[side], [each for each in ways if each[side] is way[side]]
        gap = min(3, 40 / len(sharing))
        widths = [flow_width(target.sources[source]) + gap for source, target in sharing]
        place = sharing.index(way)
        offset = sum(widths[:place]) + (widths[place] - sum(widths)) / 2
        return node.x + offset if node.is_box else node.x

    for way in ways:
        source, target = way
        ends = (x_at(0, way), top), (x_at(1, way), bottom)
        failed = _follows_failure(source, target.place, failures)
        _draw_way(canvas, *ends, target.sources[source], failed)
    return bottom


def _draw_way(
    canvas: Canvas,
    start: tuple[float, float],
    end: tuple[float, float],
    chance: float,
    failed: bool,
) -> None:
    middle = (start[1] + end[1]) / 2
    curve = Path(
        [start, (start[0], middle), (end[0], middle), end], [Path.MOVETO, *[Path.CURVE4] * 3]
    )
    looks = {"color": _AFTER_FAILURE if failed else _FLOW, "linewidth": flow_width(chance)}
    looks = looks if chance else _UNUSED
    order = 0.5 if chance else 0.7  # behind the boxes, with dashes over any flow that they cross
    canvas.ax.add_patch(PathPatch(curve, fill=False, capstyle="butt", zorder=order, **looks))
