"""What a heist's map says, whatever it is drawn with."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.analysis.stages import LOCKED
from stealth_odds.display.drawing.map_layout import Moves, Node, flow_width
from stealth_odds.words import decimal_text, percent

Ends = Collection[tuple[int, int]]  # of some ways: the places that each leads from and to


class Box(NamedTuple):
    """What the map says of one place. The start and the end have no figures."""

    name: str
    reached: float | None = None
    caught: float = 0.0
    spent: str = ""
    notes: Sequence[str] = ()

    @property
    def is_locked(self) -> bool:
        """Whether the crew needs something to enter."""
        return any(note.startswith(LOCKED) for note in self.notes)

    @property
    def figures(self) -> list[tuple[str, bool]]:
        """Each figure in words, and whether it is the one about being caught."""
        if self.reached is None:
            return []
        reached = f"{percent(self.reached, 1)} reach it" if self.reached else "not taken"
        caught = f"{percent(self.caught, 1)} caught" if self.caught else ""
        return [each for each in [(reached, False), (caught, True), (self.spent, False)] if each[0]]


class Way(NamedTuple):
    """A way from one row of the map to the next."""

    start: float  # how far across it leaves the row above
    end: float
    chance: float
    follows_failure: bool


class HeistMap(NamedTuple):
    """The start is place 0, the stages follow as the heist lists them, and the end is last."""

    boxes: list[Box]
    moves: Moves
    failures: Ends  # the moves that only a failed stage leads to

    def lane(self, node: Node) -> Way:
        """The way that passes a row, where a node is not a box."""
        chance = sum(node.sources.values())
        return Way(node.x, node.x, chance, self._follows_failure(node, node.place))

    def ways_into(self, row: Sequence[Node]) -> list[Way]:
        """The ways into a row from the one above. Those that meet a box lie side by side."""
        pairs = [(source, x) for x in row for source in sorted(x.sources, key=lambda s: s.x)]

        def x_at(side: int, pair: tuple[Node, Node]) -> float:
            node, sharing = pair[side], [each for each in pairs if each[side] is pair[side]]
            gap = min(3, 40 / len(sharing))
            widths = [flow_width(target.sources[source]) + gap for source, target in sharing]
            place = sharing.index(pair)
            offset = sum(widths[:place]) + (widths[place] - sum(widths)) / 2
            return node.x + offset if node.is_box else node.x

        return [
            Way(
                x_at(0, (source, target)),
                x_at(1, (source, target)),
                target.sources[source],
                self._follows_failure(source, target.place),
            )
            for source, target in pairs
        ]

    def _follows_failure(self, node: Node, target: int) -> bool:
        """Whether all that goes on from a box, or along a lane, to a place has failed a stage."""
        if node.is_box:
            return (node.place, target) in self.failures
        return all(self._follows_failure(source, target) for source in node.sources)


def map_of(result: AnalysisResult) -> HeistMap:
    """The map in a whole table of stages."""
    names = list(dict.fromkeys(move.source for move in result.moves))
    arrows = {
        (names.index(x.source), names.index(x.target) if x.target else len(names)): x
        for x in result.moves
    }
    return HeistMap(
        _boxes(result, names[1:]),
        {ends: arrow.chance for ends, arrow in arrows.items()},
        {ends for ends, arrow in arrows.items() if arrow.follows_failure},
    )


def _boxes(result: AnalysisResult, names: Sequence[str]) -> list[Box]:
    """A box for the start, for each of these stages, and for the end."""
    notes, has_spent = result.map_notes, "average_spent" in result.cells
    spent = result.values("average_spent") if has_spent else [0] * len(names)
    rows = zip(result.rows("stage", "reached", "caught"), spent, strict=True)
    by_name = {
        name: Box(name, reached, caught, _spent_in_words(average), notes.get(name, ()))
        for (name, reached, caught), average in rows
    }
    escaped = min(sum(move.chance for move in result.moves if not move.target), 1.0)
    if not any(result.values("caught")):
        escaped = 1.0
    return [
        Box("Start"),
        *map(by_name.__getitem__, names),
        Box(f"{percent(escaped, 1)} get away", notes=notes.get("", ())),
    ]


def _spent_in_words(average: float) -> str:
    return f"{decimal_text(average)} points spent" if average else ""
