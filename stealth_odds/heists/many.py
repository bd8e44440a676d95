"""Many heists solved together, with all the work that they have in common done once."""

from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence

from stealth_odds import limits
from stealth_odds.dice.outcomes import DEGREES
from stealth_odds.errors import CANNOT_COMPUTE
from stealth_odds.heists.backward import Backward
from stealth_odds.heists.figures import FigureFinder, Figures
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.purse import Purse
from stealth_odds.heists.solution import Solution
from stealth_odds.heists.solver import Solver
from stealth_odds.heists.stage_roll import Rolls


def figures_of(
    heists: Mapping[int, Heist], wanted: Collection[str]
) -> Iterator[tuple[list[int], list[Figures] | Exception]]:
    """Some heists' numbers at a time, with their figures; or one, with the reason why it has none.

    `wanted` has some of CHANCES, "loot" and "rolls". The fewer, the less work there is.
    """
    for solvers, errors in _solved(heists, tells_degrees=bool({*wanted} & {*DEGREES})):
        yield from (([number], error) for number, error in errors.items())
        found = _figures(solvers, heists, wanted)
        yield list(found), list(found.values())


def solutions_of(
    heists: Mapping[int, Heist], *, tells_degrees: bool = True
) -> Iterator[tuple[int, Solution | Exception]]:
    """Each heist's number, with its solution or the reason why it has none. Keep none for long."""
    for solvers, errors in _solved(heists, tells_degrees=tells_degrees):
        yield from errors.items()
        for solver, numbers in solvers.items():
            for number in numbers:
                yield number, Solution(solver, solver.purse.balance_of(heists[number].points))


def _solved(
    heists: Mapping[int, Heist], *, tells_degrees: bool
) -> Iterator[tuple[dict[Solver, list[int]], dict[int, Exception]]]:
    """Solvers that are done, each with the heists that it stands for; and the heists that failed.

    Heists are taken on until they fill the memory allowed. Those are then solved together, and all
    is forgotten.
    """
    waiting = deque(_alike_but_for_points(heists))
    while waiting:
        rolls, backward = Rolls(tells_degrees=tells_degrees), Backward()
        solvers: dict[Solver, list[int]] = {}
        while waiting and backward.nbytes + rolls.nbytes <= limits.SHARED_PLAN_BYTES:
            numbers = waiting.popleft()
            try:
                solver = heists[numbers[0]].solver(rolls)
                backward.add(solver, solver.purse.size)
                solvers[solver] = numbers
            except CANNOT_COMPUTE as error:
                if len(numbers) == 1:
                    yield {}, {numbers[0]: error}
                else:  # those with fewer points may be small enough
                    waiting.extendleft([number] for number in numbers)
        backward.run()
        yield solvers, {}
        solvers.clear()  # the caller still holds it while the next are taken on


def _figures(
    solvers: Mapping[Solver, Sequence[int]], heists: Mapping[int, Heist], wanted: Collection[str]
) -> dict[int, Figures]:
    """The figures of the heists that each solver stands for."""
    backward, starts = Backward(), {}
    for solver, numbers in solvers.items():
        balances = {number: solver.purse.balance_of(heists[number].points) for number in numbers}
        starts[finder := FigureFinder(solver, [*balances.values()], wanted)] = balances
        backward.add(finder, solver.purse.size)
    backward.run()
    return {x: finder.starting_with(own[x]) for finder, own in starts.items() for x in own}


def _alike_but_for_points(heists: Mapping[int, Heist]) -> list[list[int]]:
    """The heists' numbers, in groups that one solve of the first will do for.

    It holds every smaller number of points.
    """
    purses = {number: Purse.of(heist.points) for number, heist in heists.items()}
    groups = defaultdict[Hashable, list[list[int]]](list)
    for number in sorted(heists, key=lambda number: -purses[number].size):
        heist = heists[number]
        own = tuple(heist.value_of(name) for name in heist.declared if name != "points")
        similar = groups[heist.stages, own]  # the rest of a design has no hash
        for group in similar:
            if purses[group[0]].holds(purses[number]) and heists[group[0]].design == heist.design:
                group.append(number)
                break
        else:
            similar.append([number])
    return [group for similar in groups.values() for group in similar]
