"""A whole list of encounters in another game."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from stealth_odds import limits
from stealth_odds.analysis.conversion.case_matching import (
    Encounter,
    Matcher,
    Original,
    SneakRatings,
    sneak_choices,
)
from stealth_odds.analysis.conversion.convert import pinned_ratings
from stealth_odds.analysis.conversion.rating_scales import OldGame, RatingScale, old_game
from stealth_odds.analysis.conversion.summary import (
    CARRIED_ROLES,
    changed_guards,
    not_carried,
    sneaks_in_words,
    verdict,
    verdicts_in_words,
)
from stealth_odds.analysis.evaluation.evaluate import exact_chance, points_between
from stealth_odds.analysis.evaluation.probes import ask, probe
from stealth_odds.analysis.results.case_list import LABEL, CaseList, as_case_list
from stealth_odds.analysis.results.columns import (
    Column,
    Unit,
    as_column,
    label_column,
    parameter_column,
)
from stealth_odds.analysis.results.result import AnalysisResult, Kind, analysis, make_result
from stealth_odds.analysis.varying.playable import playable_ratings, step_to_better
from stealth_odds.analysis.varying.selection import Tiers, find_system, middle, select_one_system
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.crew import ratings_in
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.scene import Scene
from stealth_odds.checks.system import System
from stealth_odds.errors import InputError, at

_FIGURES = {
    "before": Column(Unit.CHANCE, "hidden before"),
    "hidden": Column(Unit.CHANCE, "hidden after"),
    "error_points": Column(Unit.POINTS, "percentage points off"),
    "match": Column(Unit.PROSE, "match"),
}


@analysis
def convert_cases(
    cases: Any, to: Any, *, skill: Any = None, observers: Any = None, tiers: Tiers = None
) -> AnalysisResult:
    """What is this adventure in another game? Gives playable ratings for each of its encounters.

    A sneak has one rating all through the list, and each row's guards are rated to match its odds.
    A row keeps its number of guards, and those who differed still differ, in the same order. Its
    legs and party carry over too. No other parameter does: the guards' ratings make up for it.

    Args:
        cases: The encounters: from `load_cases`, a mapping from labels to checks, or a list.
        to: The other game: its name, a `System`, or a check whose other parameters are to be kept.
        skill: A rating or tier in the other game, for every sneak; or several to choose from.
        observers: The ratings or tiers that guards may have. By default, any that is playable.
        tiers: Ratings that replace the other game's tiers, as in `{"fate": {"expert": 5}}`.

    Returns:
        A DataFrame with a row for each case: its label, its old ratings (as `old_skill`), the new
        `skill` or `party` and `observers`, the chance of staying hidden `before` and after
        (`hidden`), `error_points`, `match` and its notes. `match` is "close" within 5 points, or
        else "too easy" or "too hard". A game with no observers has `conditions` in their place.

    Example:
        >>> rooms = {"Gate": [0], "Den": [0, 3, -1, -1]}
        >>> cases = {name: so.dnd5e.Stealth(skill=5, observers=rooms[name]) for name in rooms}
        >>> table = so.convert_cases(cases, "d20_modern")
        >>> table["skill"].nunique(), table["observers"].map(len).tolist(), table["match"].tolist()
        (1, [1, 4], ['close', 'close'])
    """
    cases = as_case_list(cases).guarded()
    if len(cases.checks) > limits.CONVERTED_CASES:
        raise InputError(
            f"A conversion takes at most {limits.CONVERTED_CASES:,} cases, not "
            f"{len(cases.checks):,}. Split the list, and give each part the same skill."
        )
    system = select_one_system(to, tiers)
    one_of_each = {type(each.base_check): each for each in cases.checks}.values()
    if len(games := {game and game.name for game in map(find_system, one_of_each)}) > 1:
        raise InputError(f"The cases must come from one game, not {len(games)}.")
    game = old_game(cases.checks[0])
    before = exact_chance(cases.checks)
    encounters = list(map(_encounter, cases.checks))
    originals = list(map(Original, encounters, before.tolist()))

    matcher = Matcher(system, _guard_scale(system, game, observers))
    sneaks = matcher.best_sneaks(originals, _sneak_choices(encounters, system, game, skill))
    matches = matcher.match(originals, sneaks)
    labels = cases.columns.get(LABEL) or [f"case {place + 1}" for place in range(len(originals))]
    for label, match in zip(labels, matches, strict=True):
        if math.isnan(match.hidden):  # nothing could be worked out, so let it say why
            with at(f"In {system.name}, for {label}"):
                ask([match.encounter], lambda each: each.in_system(system))

    converted, after = [x.encounter for x in matches], np.array([x.hidden for x in matches])
    errors = points_between(before, after)
    verdicts = list(map(verdict, errors.tolist()))
    old, new = _old_columns(cases), _new_columns(converted, system)
    figures = {"before": before, "hidden": after, "error_points": errors, "match": verdicts}
    cells = {name: as_column(values) for name, (_, values) in (old | new).items()}
    return make_result(
        Kind.CONVERT_CASES,
        cases.with_notes(cells | figures),
        keys=[LABEL] if cases.labels_differ else old,
        columns={name: each[0] for name, each in (old | new).items()}
        | _FIGURES
        | cases.note_columns,
        summary=f"{sneaks_in_words(sneaks, cases.checks, system)} {verdicts_in_words(verdicts)}",
        caveats=[
            not_carried(cases.checks, system),
            changed_guards(encounters, converted, system),
            *cases.caveats,
        ],
        check=cases.checks[0],
    )


def for_reading(result: AnalysisResult) -> AnalysisResult:
    """A conversion without the sneak's ratings, if they are the same on every row.

    Its summary gives them. A party stays, since the summary does not give its size.
    """
    of_sneaks = [
        name for name, each in result.columns.items() if each.role in (Role.SNEAK, Role.PARTY)
    ]
    if any(map(result.varies, of_sneaks)):
        return result
    return result.without_columns(*(name for name in of_sneaks if name != "party"))


def _encounter(check: Challenge) -> Encounter:
    if check.stage_checks:
        raise InputError("A heist cannot be converted whole. List its stages as the cases.")
    party, scene = ratings_in(check.value_of(Role.PARTY)), dict(check.scene_changes)
    sneaks = party or ratings_in(check.value_of(Role.SNEAK))
    if not sneaks:
        raise InputError(f"{check.title} has no sneak's rating to convert.")
    if party:
        scene["party"] = True
    guards = ratings_in(check.value_of(Role.OBSERVERS))
    in_use = check.parameter_with(Role.OBSERVERS)
    usual = check.base_check.declared_as(Role.OBSERVERS)
    if in_use and usual and in_use.playable and usual.playable:
        # Guards that are given on another scale go by the one that the game's tiers are on.
        guards = tuple(each - in_use.playable[0] + usual.playable[0] for each in guards)
    return Encounter(sneaks, guards, tuple(scene.items()))


def _sneak_choices(
    encounters: Sequence[Encounter], system: System, game: OldGame, pin: Any
) -> list[SneakRatings]:
    old = [rating for encounter in encounters for rating in encounter.sneaks]
    if pin is not None:
        pinned = pinned_ratings(system, system.sneak_parameter, pin)
        return [dict.fromkeys(old, rating) for rating in pinned]
    playable = playable_ratings(system.sneak_parameter, system)
    return sneak_choices(old, RatingScale(playable, game, system))


def _guard_scale(system: System, game: OldGame, pin: Any) -> RatingScale | None:
    """The ratings that guards may have: those pinned, or the playable ones that have odds."""
    if (side := system.observer_parameter) is None:
        if pin is not None:
            raise InputError(f"{system.name} has no observers to pin.")
        return None
    if pin is not None:
        ratings = sorted(pinned_ratings(system, side, pin))[:: step_to_better(system)]
    else:
        ratings, sneak = playable_ratings(side, system), system.rating(middle([system]))
        ratings = probe(ratings, lambda each: system.at_ratings(sneak, [each])).values or ratings
    return RatingScale(ratings, game, system)


Columns = dict[str, tuple[Column, list[Any]]]


def _old_columns(cases: CaseList) -> Columns:
    """The labels, and the ratings as the old game gives them."""
    columns: Columns = {}
    unit = Unit.RATING if cases.labels_differ else Unit.LABEL  # they may be what tells rows apart
    if LABEL in cases.columns:
        columns[LABEL] = label_column(LABEL), cases.columns[LABEL]
    for role in CARRIED_ROLES:
        in_use = [check.parameter_with(role) for check in cases.checks]
        for name, parameter in {each.name: each for each in in_use if each}.items():
            values = [
                ratings_in(check.value_of(role)) if each and each.name == name else ()
                for check, each in zip(cases.checks, in_use, strict=True)
            ]
            if any(values):
                is_usual = role is Role.OBSERVERS and not parameter.instead_of
                label = "guard ratings" if is_usual else parameter.label.removeprefix("each ")
                cells = [(each if parameter.many else each[0]) if each else None for each in values]
                columns[f"old_{name}"] = Column(unit, f"old {label}", role), cells
    return columns


def _new_columns(encounters: Sequence[Encounter], system: System) -> Columns:
    """All that a GM needs to run each row in the new game."""
    scenes = [dict(each.scene) for each in encounters]
    columns: Columns = {}
    if any("party" in scene for scene in scenes):
        parties = [each.sneaks for each in encounters]
        columns["party"] = Column(Unit.RATING, "new party", Role.PARTY), parties
    else:
        heading = f"new {system.sneak_parameter.label}"
        skills = [each.sneaks[0] for each in encounters]
        columns["skill"] = Column(Unit.RATING, heading, Role.SNEAK), skills
    if system.observer_parameter is None:
        columns["conditions"] = label_column("conditions"), [each.conditions for each in encounters]
    else:
        guards = [each.guards for each in encounters]
        columns["observers"] = Column(Unit.RATING, "new guard ratings", Role.OBSERVERS), guards
    for name in dict.fromkeys(name for scene in scenes for name in scene if name != "party"):
        default = Scene.own_parameters(system.check)[name].default
        values = [scene.get(name, system.scene.get(name, default)) for scene in scenes]
        columns[name] = parameter_column(Scene.declared[name]), values
    return columns
