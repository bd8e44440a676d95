"""The stages that a crew leaves alone, which its chance of getting away does not show."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product

from stealth_odds.heists.forecast import Forecast
from stealth_odds.heists.stage import Stage
from stealth_odds.heists.steps import Steps


def is_way_out(steps: Steps, taken: int, other: int) -> bool:
    """Whether one way leaves the job, with no more loot or no more rolls, where another goes on."""

    def leads_to(place: int, test: Callable[[Stage], bool]) -> bool:
        return any(test(steps.stages[each].stage) for each in (place, *steps.layout.later[place]))

    tests = _has_loot, lambda stage: stage.has_check
    differences = (leads_to(other, test) - leads_to(taken, test) for test in tests)
    return next(filter(None, differences), 0) > 0


def skipped_stages(forecast: Forecast) -> dict[str, float]:
    """The chance that the crew goes past each stage, or leaves, at a fork where it could go in.

    In a heist with loot, a stage only counts if the crew gives up some loot with it.
    """
    solver = forecast.solver
    steps, layout = solver.steps, solver.steps.layout

    def skips(taken: int, other: int) -> bool:
        missed = {other, *layout.later[other]} - {taken, *layout.later[taken]}
        gives_up_loot = any(_has_loot(steps.stages[each].stage) for each in missed)
        if solver.stakes.most_loot and not gives_up_loot:
            return False
        return taken in layout.later[other] or is_way_out(steps, taken, other)

    found = defaultdict[int, float](float)
    for state, chances in forecast.reached.items():
        if state.is_leaving and len(layout.leaving(state.stage, bool(state.passed))) > 1:
            ways = product(solver.ways_taken(state).items(), solver.worth_of_ways(state).items())
            for (taken, takes), (other, worth) in ways:
                if skips(taken, other):
                    found[other] += float(chances @ (takes * (worth >= 0)))  # if it can pay
    return {steps.stages[x].stage.name: min(found[x], 1.0) for x in sorted(found) if found[x] > 0}


def _has_loot(stage: Stage) -> bool:
    return any(each.loot > 0 for each in stage.consequences.values())
