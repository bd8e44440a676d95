"""The ways through a heist, side by side."""

from stealth_odds.analysis.heist_summary import heist_summary, require_heist
from stealth_odds.analysis.results.columns import Column, Unit
from stealth_odds.analysis.results.result import AnalysisResult, Kind, analysis, make_result
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.layout import Route
from stealth_odds.words import listing, named, plural

THEN = " \N{RIGHTWARDS ARROW} "  # between the stages of a route
NO_CHOICE = "no choice comes up"  # the route of the runs that the dice lead past every fork
_BY_CHOICES = "Where the dice decide part of the way, a route names only the crew's choices."


@analysis
def routes(heist: Heist) -> AnalysisResult:
    """Is the choice of way a real one? Works out each route's odds if the crew had to take it.

    Args:
        heist: The heist.

    Returns:
        A DataFrame with a row for each `route`, in the order listed. `hidden` is the best chance
        on that route alone, or None if the crew cannot pay its way. A heist with loot also has
        the route's mean `loot`. `escapes` is the chance that a crew that is free to choose gets
        away by that route, and adds up to the heist's odds.
        A route that rests on chance, as where a failure leads to a chase, names only the choices.
        Runs that meet no fork have a row with only `escapes`.

    Example:
        >>> door, roof = (so.pf2e.Sneak(skill=skill, observers=1) for skill in (0, 5))
        >>> ways = [so.Stage("door", door, next=[]), so.Stage("roof", roof)]
        >>> table = so.routes(so.Heist(ways, start=["door", "roof"]))
        >>> table["hidden"].round(4).tolist(), table["escapes"].round(4).tolist()
        ([0.5, 0.75], [0.0, 0.75])
    """
    solution = require_heist(heist, "routes").resolve()
    every = heist.layout.routes()
    # A crew cannot be held to making no choice, unless the map has none.
    held = [route for route in every if route.stages or len(every) == 1]
    found: dict[str, dict[Route, float | None]]
    if heist.most_loot:
        forced = {route: each for route in held if (each := solution.along(route)) is not None}
        found = {"hidden": {x: forced[x].hidden for x in forced}}
        found["loot"] = {x: forced[x].loot for x in forced}
    else:
        found = {"hidden": {route: solution.hidden_along(route) for route in held}}
    figures = {name: [*map(by_route.get, every)] for name, by_route in found.items()}
    open_routes = [route for route in held if found["hidden"].get(route) is not None]
    closed = len(held) - len(open_routes)
    why = "pay for or unlock" if any(stage.needs for stage in heist.stages) else "pay for"
    chosen = sorted({x for route in open_routes for x in route.choices})
    locked = listing((named(heist.stages[x].name) for x in chosen if heist.stages[x].needs), "or")
    return make_result(
        Kind.ROUTES,
        {
            "route": [_name(route, heist) for route in every],
            **figures,
            "escapes": [solution.escapes_by(route) for route in every],
        },
        keys=["route"],
        columns={
            "hidden": Column(Unit.CHANCE, "hidden if forced"),
        },
        summary=heist_summary(heist, solution),
        caveats=[
            f"The crew cannot {why} {plural(closed, 'route')}." if closed else "",
            f"A crew without what it needs for {locked} goes another way, and those runs still "
            "count for the route that it set out on."
            if locked
            else "",
            _BY_CHOICES if any(route.rests_on_chance for route in every) else "",
        ],
        check=heist,
    )


def _name(route: Route, heist: Heist) -> str:
    return THEN.join(heist.stages[place].name for place in route.stages) or NO_CHOICE
