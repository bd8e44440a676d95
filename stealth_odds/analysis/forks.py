"""Which way a crew goes at each fork, in words, for rows of a heist's table."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from stealth_odds.analysis.results.columns import Column, Unit, as_column
from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.errors import InputError
from stealth_odds.heists.forecast import Forecast
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.layout import END, START
from stealth_odds.heists.many import solutions_of
from stealth_odds.heists.solution import Solution
from stealth_odds.words import listing, named, percent

WAY = "way taken"
_MOST_ROWS = 30  # following a crew to its forks takes many times as long as finding its odds


def with_ways_taken(
    result: AnalysisResult, heist: Heist, start: Mapping[str, Any]
) -> AnalysisResult:
    """A sweep of the heist, with a column for its forks if it has any.

    `start` has a value for each axis. Only the rows that are most like it are filled in.
    """
    if not heist.layout.has_forks:
        return result
    rows = [dict(zip(start, each, strict=True)) for each in result.rows(*start)] if start else [{}]
    moved = [sum(values[name] != start[name] for name in start) for values in rows]
    heists, ways = {}, np.full(result.row_count, None, object)
    for row in np.argsort(moved, kind="stable")[:_MOST_ROWS].tolist():
        with suppress(InputError):  # the row already says that the rules forbid it
            heists[row] = heist.replace(**rows[row])
    for row, solution in solutions_of(heists, tells_degrees=False):
        if isinstance(solution, Solution):
            ways[row] = _ways_taken(heists[row], solution) or None
    cells = {**result.cells, WAY: as_column(ways.tolist())}
    return result.with_cells(cells, {WAY: Column(Unit.PROSE, WAY)})


def _ways_taken(heist: Heist, solution: Solution) -> str:
    """At each fork, where the runs go that come to it."""
    layout, solver = heist.layout, solution.solver
    at_forks = [x for x in layout.later if any(len(ways) > 1 for _, ways in layout.exits(x))]
    forecast = Forecast(solver, solver.purse.balance_of(heist.points), until=max(at_forks))
    moves = defaultdict[int, dict[int, float]](dict)
    for (source, to), chance in sorted(forecast.moves.items()):
        if chance and source in at_forks:
            moves[source][to] = chance

    def name(place: int) -> str:
        return "out" if place == END else named(heist.stages[place].name)

    forks = []
    for source, chances in moves.items():
        total = sum(chances.values())
        ways = [
            name(to) + (f" ({percent(chance / total, 0)})" if len(chances) > 1 else "")
            for to, chance in chances.items()
        ]
        where = "at the start" if source == START else f"after {name(source)}"
        forks.append(f"{listing(ways, 'or')} {where}")
    return "; ".join(forks)
