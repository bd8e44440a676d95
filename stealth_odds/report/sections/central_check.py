"""A game's central check: how a roll ends, its odds rating by rating, and the sneak's roll."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from stealth_odds.analysis.results.as_result import distribution_result
from stealth_odds.analysis.results.columns import as_column, parameter_column
from stealth_odds.analysis.results.result import Kind, make_result
from stealth_odds.analysis.sweep import sweep
from stealth_odds.analysis.varying.selection import middle
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.homebrew import declaration_of
from stealth_odds.checks.odds import CHANCES
from stealth_odds.checks.system import System
from stealth_odds.display import charts
from stealth_odds.errors import InputError
from stealth_odds.report.sections.outcomes import how_it_ends, with_own_outcomes
from stealth_odds.report.sections.probes import odds_columns, odds_where_possible, skip_on_error
from stealth_odds.report.sections.subsections import (
    make_subsection,
)
from stealth_odds.report.sentences.matches import match_of
from stealth_odds.report.sentences.phrases import highest_and_lowest, row_at
from stealth_odds.report.structure import Section, Subsection
from stealth_odds.words import listing, percent, with_article

OUTCOMES_TITLE = "How a roll ends"
_MOST_GRID_STEPS = 12
_RARE = 1e-6


def is_declared(check: Challenge) -> bool:
    """Whether a study declares its game."""
    return declaration_of(type(check)) is not None


def add_central_check(section: Section, system: System) -> list[Challenge]:
    """Adds the grid of ratings and the sneak's roll. Returns the even match, if there is one."""
    tier, even_match = middle([system]), []
    with skip_on_error(section, f"{system.title} at the {tier} tier"):
        check = system.encounter(tier, tier)
        if is_declared(check):
            section.subsections.append(_outcomes_by_rating(system, tier))
        if _has_rated_guards(system) or not is_declared(check):  # or it would repeat those rows
            section.subsections += _rating_grid(section, system, check)
        section.subsections += _sneak_roll(system, check, tier)
        even_match.append(check)
    return even_match


def _has_rated_guards(system: System) -> bool:
    guards = system.observer_parameter
    return guards is not None and guards.low < guards.high


def _outcomes_by_rating(system: System, tier: str) -> Subsection:
    """The game's own outcomes and marks, for each sneak against a guard of this tier."""
    rating, even_match = system.sneak_parameter.name, system.encounter(tier, tier)
    between = [] if _has_rated_guards(system) else _grid_ratings(system)
    ratings = sorted({*system.tiers.values(), *between})
    checks = [even_match.replace(**{rating: each}) for each in ratings]
    result = with_own_outcomes(sweep.result(even_match, **{rating: ratings}), checks)  # type: ignore[arg-type]
    row = row_at(result.frame, ratings.index(system.rating(tier)))
    hidden = match_of(even_match).sentence(percent(row["hidden"], 0))
    return make_subsection(
        f"{system.name}-outcomes",
        OUTCOMES_TITLE,
        result,
        finding=f"{hidden} {how_it_ends(result, row)}".strip(),
        chart=partial(charts.degrees, title=OUTCOMES_TITLE),
    )


def _rating_grid(section: Section, system: System, check: Challenge) -> Iterator[Subsection]:
    ratings = _grid_ratings(system)
    both = system.sneak_parameter, system.observer_parameter
    sides = [side for side in both if side and side.low < side.high]  # guards may have no rating
    names = [side.name for side in sides]

    def describe(pair: tuple[int, ...]) -> str:
        return " against ".join(side.describe(x) for side, x in zip(sides, pair, strict=True))

    odds = odds_where_possible(
        section,
        product(ratings, repeat=len(sides)),
        lambda pair: check.replace(**dict(zip(names, pair, strict=True))),
        describe,
    )
    if not odds:
        return
    cells = {name: as_column([pair[place] for pair in odds]) for place, name in enumerate(names)}
    result = make_result(
        Kind.SWEEP,
        cells | odds_columns(odds, CHANCES),
        keys=names,
        columns={side.name: parameter_column(side) for side in sides},
        summary=check.describe(apart_from=names),
        check=check,
    )
    highest, lowest = highest_and_lowest(result.frame, result.frame["hidden"])
    best, worst = (
        match_of(check.replace(**{name: row[name] for name in names}), system=system)
        for row in (highest, lowest)
    )
    best_odds = best.clause(percent(highest["hidden"], 0))
    worst_odds = replace(worst, game="").clause(percent(lowest["hidden"], 0))  # it is the same game
    yield make_subsection(
        f"{system.name}-ratings",
        "The central check, rating by rating",
        result,
        finding=f"The highest: {best_odds}. The lowest: {worst_odds}.",
    )


def _grid_ratings(system: System) -> list[int]:
    """Evenly spaced ratings from the lowest tier to the highest, in the rating's own steps."""
    low, high = min(system.tiers.values()), max(system.tiers.values())
    if steps := system.sneak_parameter.steps:
        return [each for each in steps if low <= each <= high]
    step = max(1, int(system.sneak_parameter.step))
    stride = step * ((high - low) // step // _MOST_GRID_STEPS + 1)
    return [*range(low, high, stride), high]


def _sneak_roll(system: System, check: Challenge, tier: str) -> Iterator[Subsection]:
    try:
        roll = check.distribution()
    except InputError:  # a user's check need not have one roll
        return
    result = distribution_result(roll)
    frame = result.frame
    likely = frame[(frame["at_least"] > _RARE) & (frame["at_most"] > _RARE)]
    middle_half = listing(dict.fromkeys(map(roll.quantile, (0.25, 0.75))), "to")
    mean = round(roll.mean, 1) + 0  # adding 0 turns -0 into 0
    cut_short = "The table stops where a throw is rarer than one in a million."
    game, title, what = declaration_of(system.check), "The sneak's roll", "the roll of"
    if game and (game.total or "total" in game.labels):
        label = game.labels.get("total")
        title = f"The sneak's total: {label}" if label else "The sneak's total"
        what = f"the total ({label}) of" if label else "the total of"
        roll = replace(roll, meaning=f"{title}. {check.describe()}")
    yield make_subsection(
        f"{system.name}-roll",
        title,
        result.with_frame(likely),
        finding=f"In {system.title}, {what} {with_article(tier)} sneak averages {mean:.1f}, "
        f"and is {middle_half} at least half the time.",
        about=cut_short if len(likely) < len(frame) else "",
        chart=charts.distribution,
        chart_data=roll,
    )
