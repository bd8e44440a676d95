"""A heist, stage by stage."""

from collections.abc import Iterator
from dataclasses import replace

from stealth_odds.analysis.heist_summary import heist_summary, require_heist
from stealth_odds.analysis.results.columns import Column, Unit
from stealth_odds.analysis.results.result import (
    AnalysisResult,
    Kind,
    MapArrow,
    analysis,
    make_result,
)
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.layout import END, START
from stealth_odds.heists.solution import Solution
from stealth_odds.heists.stage import Stage
from stealth_odds.words import amount, listing, plural, plural_of, spaced

LOCKED = "needs"  # how the note on a stage's lock starts


@analysis
def stages(heist: Heist) -> AnalysisResult:
    """Where does the job go wrong? Follows the crew through each stage.

    Args:
        heist: The heist.

    Returns:
        A DataFrame with a row for each `stage`: the chances that it is `reached` and that the
        crew is `caught` there, the `average_spent` there in points (its `cost` included), and
        whether the crew `can_spend` on its roll. Each figure is over all runs, so `caught` adds
        up to the chance of being caught at all. `so.plot` draws the table as a map.

    Example:
        >>> guard = so.pf2e.Sneak(skill=0, observers=1)
        >>> job = so.Heist([so.Stage("yard", guard), so.Stage("vault", guard)])
        >>> so.stages(job)["caught"].round(4).tolist()
        [0.5, 0.25]
    """
    return stages_of(heist, require_heist(heist, "stages").resolve())


def stages_of(heist: Heist, solution: Solution) -> AnalysisResult:
    """The result of `stages`, for a heist that is already solved."""
    forecast, places = solution.forecast, range(len(heist.stages))
    result = make_result(
        Kind.STAGES,
        {
            "stage": [stage.name for stage in heist.stages],
            "reached": [_reaching(solution, place) for place in places],
            "caught": [min(float(forecast.caught.get(place, 0)), 1.0) for place in places],
            "average_spent": [float(forecast.points_spent.get(place, 0)) for place in places],
            "can_spend": [rules.has_spends for rules in heist.rules],
        },
        keys=["stage"],
        columns={
            "average_spent": Column(Unit.AVERAGE, f"average {plural_of(heist.point_name)} spent"),
        },
        summary=heist_summary(heist, solution),
        check=heist,
    )
    names = dict(enumerate(stage.name for stage in heist.stages)) | {START: "", END: ""}
    moves = [
        MapArrow(
            names[source],
            names[target],
            min(float(forecast.moves.get((source, target), 0)), 1.0),
            follows_failure=target not in (heist.layout.after_pass[source] or [END]),
        )
        for source, targets in heist.layout.ways.items()
        for target in targets
    ]
    notes = {stage.name: list(_notes_on(stage, heist)) for stage in heist.stages}
    notes[""] = [f"{amount(solution.loot)} loot on average"] if heist.most_loot else []
    return replace(result, moves=moves, map_notes=notes)


def _notes_on(stage: Stage, heist: Heist) -> Iterator[str]:
    """What a map says of a stage: its lock and its price, and what a pass or a failure brings."""
    if stage.needs:
        yield f"{LOCKED} {listing(map(spaced, stage.needs))}"
    if stage.cost:
        yield f"costs {plural(stage.cost, heist.point_name)}"
    if not stage.has_check:
        yield "no roll"
    for passed in (True, False):
        follows = stage.consequence(passed)
        effects = [f"{follows.loot:+,} loot"] if follows.loot else []
        for verb, things in ("gain", follows.gain), ("lose", follows.lose):
            effects += [f"{verb} {listing(map(spaced, things))}"] if things else []
        if not passed and follows.next is not None:
            effects.append(f"on to {listing(follows.next, 'or')}" if follows.next else "leave")
        if effects:
            result = ("pass: " if passed else "fail: ") if stage.has_check else ""
            yield result + ", ".join(effects)


def _reaching(solution: Solution, place: int) -> float:
    """The chance of coming to a stage. It is exactly 1 if no run ends before it or goes round."""
    forecast = solution.forecast
    missing = sum(chance for stage, chance in forecast.caught.items() if stage < place)
    missing += sum(
        chance
        for (source, target), chance in forecast.moves.items()
        if source < place and (target > place or target == END)
    )
    reaching = forecast.reaching(place)
    return float(reaching / (reaching + missing))
