"""The encounters in another system that come closest to one of yours."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from stealth_odds.analysis.evaluation.evaluate import (
    HIDDEN,
    degree_gaps,
    exact_chances,
    points_between,
)
from stealth_odds.analysis.evaluation.probes import Skipped, Tried, ask, probe, skipped_note
from stealth_odds.analysis.results.columns import EXTRA_GUARDS, guards_column, parameter_column
from stealth_odds.analysis.results.result import AnalysisResult, Kind, analysis, make_result
from stealth_odds.analysis.varying.axes import as_axis, count_cells, with_range_expanded
from stealth_odds.analysis.varying.lookup import number_with
from stealth_odds.analysis.varying.playable import playable_ratings, step_to_better
from stealth_odds.analysis.varying.selection import (
    Tiers,
    find_system,
    require_convertible,
    select_one_system,
)
from stealth_odds.checks.challenge import Challenge, require_challenge
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.checks.system import System, with_party_rated
from stealth_odds.dice.roll import require_int
from stealth_odds.errors import InputError, at
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.words import listing, percent, plural, spelling

CLOSE = 5  # a match that is off by more percentage points than this is not close

Ratings = tuple[int, ...]  # the sneak's, and then the observers' if the game has any


@analysis
def convert(
    check: Challenge,
    to: Any,
    *,
    skill: Any = None,
    observers: Any = None,
    top: int = 5,
    tiers: Tiers = None,
) -> AnalysisResult:
    """What is this encounter in another game? Finds the playable ratings with the nearest odds.

    The number of observers carries over, and so do a scene's party size, legs and so on. Of
    matches that behave alike, only the one nearest to your sneak's tier is listed.

    Args:
        check: The check or scene to convert.
        to: The other game: its name, a `System`, or a check whose other parameters are to be kept.
        skill: To pin the sneak's side: a rating, a tier, or several of either.
        observers: The same for the observers' side.
        top: The most matches to list.
        tiers: Ratings that replace the other game's tiers, as in `{"fate": {"expert": 5}}`.

    Returns:
        A DataFrame with the closest match first: its `skill` and `observers`, `hidden`, its
        `error_points`, the largest error in any degree, and the error as guards are added on
        both sides. `attrs["summary"]` says so if nothing is within 5 points.

    Example:
        >>> even = so.fate.Hide(skill=2, observers=2, ties="reroll")
        >>> best = so.convert(even, "d20_modern", observers="trained").iloc[0]
        >>> int(best["skill"]), int(best["observers"]), float(best["error_points"])
        (6, 6, 0.0)
    """
    require_challenge(check)
    top = require_int(top, "top", 1, 1000)
    system = select_one_system(to, tiers)
    require_convertible(check, system)
    sides, pins = {"skill": system.sneak_parameter}, [skill]
    if system.observer_parameter is not None:
        sides["observers"], pins = system.observer_parameter, [skill, observers]
    elif observers is not None:
        raise InputError(f"{system.name} has no observers to pin.")

    ours = exact_chances([check], 1)[0]
    tried = _try_ratings(check, system, list(sides.values()), pins)
    errors, gaps = points_between(ours[HIDDEN], tried.hidden), degree_gaps(ours, tried.odds)
    typical = _typical_rating(check, system)
    distance_from_tier = np.array([abs(ratings[0] - typical) for ratings in tried.values])
    order = np.lexsort(np.round([distance_from_tier, gaps, np.abs(errors)], SURE_DIGITS))
    odds_in_order = np.nan_to_num(tried.odds[order]).round(SURE_DIGITS)
    _, firsts = np.unique(odds_in_order, axis=0, return_index=True)
    best = order[np.sort(firsts)[:top]]
    with_more_guards, skipped = _errors_with_more_guards(check, [tried.checks[row] for row in best])

    cells: dict[str, Any] = {"system": [system.name] * len(best)}
    cells |= {side: [tried.values[row][index] for row in best] for index, side in enumerate(sides)}
    cells |= {"hidden": tried.hidden[best], "error_points": errors[best]}
    nearest = abs(errors[best[0]])
    searched = "playable" if all(pin is None for pin in pins) else "with the pinned ratings"
    too_far = f"Nothing {searched} is close: the nearest is {nearest:.1f} percentage points off."
    return make_result(
        Kind.CONVERT,
        cells | {"degree_points": gaps[best]} | with_more_guards,
        keys=["system", *sides],
        columns={side: parameter_column(parameter) for side, parameter in sides.items()},
        summary=f"{check.describe()}: {percent(ours[HIDDEN])} hidden. "
        f"These are its closest matches in {system.title}."
        f"{_shared_ratings(tried.checks[best[0]])}",
        caveats=[too_far if nearest > CLOSE else "", skipped_note([*tried.skipped, *skipped])],
        check=check,
        systems=[system],
    )


def _try_ratings(
    check: Challenge, system: System, sides: Sequence[Parameter], pins: Sequence[Any]
) -> Tried[Ratings]:
    """The odds in the other system at each pair of ratings: those pinned, or else the playable."""
    choices = {
        side.name: playable_ratings(side, system)
        if pin is None
        else pinned_ratings(system, side, pin)
        for side, pin in zip(sides, pins, strict=True)
    }
    count_cells(choices)
    guards = np.size(check.value_of(Role.OBSERVERS)) or 1

    def describe(ratings: Ratings) -> str:
        return " against ".join(map(Parameter.describe, sides, ratings))

    def counterpart(ratings: Ratings) -> Challenge:
        scene = with_party_rated(check.scene_changes, ratings[0])
        return system.at_ratings(ratings[0], list(ratings[1:]) * guards, **scene)

    pairs = list(product(*choices.values()))
    tried = probe(pairs, counterpart, describe)
    # What the user asked for must work: some pair, each pinned rating, and each pinned pair.
    needed = pairs if all(pin is not None for pin in pins) else []
    for side, pin in enumerate(pins):
        if pin is not None or not tried.values:
            working = {ratings[side] for ratings in tried.values}
            needed = [*needed, *(pair for pair in pairs if pair[side] not in working)]
    worked = set(tried.values)
    for pair in needed:
        if pair not in worked:
            with at(f"In {system.name}, with {describe(pair)}"):
                counterpart(pair)
            ask([pair], counterpart)
    return tried


def pinned_ratings(system: System, side: Parameter, pin: Any) -> list[int]:
    """The ratings that a user named for one side, as numbers, the game's own words or tiers."""
    words, ratings = {spelling(word) for word in side.words}, []
    for given in as_axis(side.name, with_range_expanded(pin, system.tiers)):
        is_tier = isinstance(given, str) and spelling(given) not in words
        with at(f"In {system.name}"):
            rating = side.read(system.rating(given) if is_tier else given)
        if side.many and len(rating) != 1:
            raise InputError(f"convert gives all observers one rating, so it cannot pin {given}.")
        ratings.append(rating[0] if side.many else rating)
    return list(dict.fromkeys(ratings))


def _typical_rating(check: Challenge, system: System) -> float:
    """The rating in the other system that is as far up its tiers as this sneak is up its own."""
    theirs = [system.rating(tier) for tier in system.ladder]
    own_system, rating = find_system(check), number_with(check, Role.PARTY, Role.SNEAK)
    height = 0.5  # from 0 at the worst tier to 1 at the best
    if own_system is not None and rating is not None:
        ours = np.array([own_system.rating(tier) for tier in own_system.ladder])
        better = step_to_better(own_system)
        best = (better * np.array(rating.ratings or rating.now)).max()
        height = float(np.interp(best, better * ours, np.linspace(0, 1, len(ours))))
    return float(np.interp(height, np.linspace(0, 1, len(theirs)), theirs))


def _shared_ratings(match: Challenge) -> str:
    """A sentence on who shares a row's ratings, where they stand for more than one person."""
    sizes = {
        noun: np.size(match.value_of(role))
        for noun, role in (("sneak", Role.PARTY), ("guard", Role.OBSERVERS))
    }
    groups = [f"each of the {plural(size, noun)}" for noun, size in sizes.items() if size > 1]
    return f" The ratings are for {listing(groups)}." if groups else ""


def _errors_with_more_guards(
    check: Challenge, matches: list[Challenge]
) -> tuple[dict[str, Any], list[Skipped]]:
    """Columns with each match's error as guards are added in both games, if both allow it."""
    found = [number_with(each, Role.OBSERVERS, count=True) for each in (check, *matches)]
    counts = [count for count in found if count is not None]
    columns: dict[str, Any] = {}
    for extra in EXTRA_GUARDS:
        if len(counts) < len(found) or not all(each.allows(each.now + extra) for each in counts):
            break
        grown = probe([(each, each.now + extra) for each in counts], lambda to: to[0].at(to[1]))
        if grown.skipped:
            return columns, [grown.skipped[0]._replace(what=plural(extra, "more guard"))]
        columns[guards_column(extra)] = points_between(grown.hidden[0], grown.hidden[1:])
    return columns, []
