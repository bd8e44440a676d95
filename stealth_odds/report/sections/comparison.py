"""The sections that set a study's systems side by side."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

from stealth_odds.analysis.compare import compare, comparison_column, encounter
from stealth_odds.analysis.evaluation.evaluate import exact_chance, points_between
from stealth_odds.analysis.profile import profile
from stealth_odds.analysis.results.result import AnalysisResult, Kind, make_result
from stealth_odds.analysis.varying.lookup import sneak_rating
from stealth_odds.analysis.varying.playable import step_remark, step_to_better, steps_by_one
from stealth_odds.analysis.varying.selection import ladder, middle
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.scene import Scene
from stealth_odds.checks.system import System
from stealth_odds.checks.wording import Wording
from stealth_odds.display import charts
from stealth_odds.errors import CANNOT_COMPUTE
from stealth_odds.float_noise import NOISE
from stealth_odds.report.sections.probes import comparison_by, odds_where_possible, skip_on_error
from stealth_odds.report.sections.subsections import from_table, make_subsection
from stealth_odds.report.sentences.equal_ratings import if_it_breaks_a_tie
from stealth_odds.report.sentences.matches import tiers_match, without_guards
from stealth_odds.report.sentences.phrases import (
    moves_odds,
    own_words_for_degrees,
    quoted,
    step_in_words,
    told_apart,
)
from stealth_odds.report.sentences.rankings import across_games
from stealth_odds.report.structure import Section, Subsection
from stealth_odds.studies.presentation import SectionKind
from stealth_odds.studies.table import StudyTable
from stealth_odds.words import percentage_points, with_article

_COUNTS = range(1, 7)


class _Growth(NamedTuple):
    """Something that an encounter can have more of. Its finding goes from 1 to `up_to`."""

    key: str
    title: str
    axis_title: str
    up_to: int
    cause: str
    phrase: str


_PARTY = _Growth("party", "A bigger party", "number of sneaks", 2, "a second sneak", "{} sneak(s)")
_GUARDS = _Growth("guards", "More guards", "number of guards", 2, "a second guard", "{} guard(s)")
_LEGS = _Growth(
    "legs", "A longer way", "number of legs", 3, "a route of three legs, not one,", "{} leg(s)"
)


def side_by_side_section(systems: Sequence[System], tables: Sequence[StudyTable]) -> Section:
    """The study's own comparisons or else one of ours, and the systems' profiles."""
    section = Section(
        "The systems side by side", list(map(from_table, tables)), kind=SectionKind.SIDE_BY_SIDE
    )
    if len(systems) > 1 and not tables:
        with skip_on_error(section, "each tier of sneak in each game"):
            section.subsections.append(_tier_for_tier(systems))
    if not systems or any(table.result.kind is Kind.PROFILE for table in tables):
        return section
    if (tier := middle(systems)) not in ladder(systems)[1:-1]:
        return section  # a profile needs a tier on either side
    if (result := _profiles(section, systems, tier)) is not None:
        subsection = make_subsection("profile", "Each system's character", result)
        about = f"{result.summary} The underdog is a tier lower, the favourite one higher."
        about = " ".join([about, *_steps_that_break_ties(systems, tier)])
        about = f"{about} {own_words_for_degrees(systems)}".strip()
        section.subsections.append(replace(subsection, about=about, in_findings=False))
    return section


def _steps_that_break_ties(systems: Sequence[System], tier: str) -> Iterator[str]:
    for system in systems:
        if why := if_it_breaks_a_tie(system, tier):
            yield f"In {system.title}, {step_in_words(system, tier)} is worth so much{why}."


def _tier_for_tier(systems: Sequence[System]) -> Subsection:
    result = compare.result(systems, skill=ladder(systems))
    about = f"Each tier of sneak against {with_article(middle(systems))} guard."
    about = " ".join([about, *filter(None, map(without_guards, systems))])
    return make_subsection("by-tier", "Tier for tier", result, about=about)


def _profiles(section: Section, systems: Sequence[System], tier: str) -> AnalysisResult | None:
    """The profiles of as many of the systems as have one."""
    with suppress(*CANNOT_COMPUTE):
        return profile.result(systems, tier=tier)
    profiled = []
    for system in systems:
        with skip_on_error(section, f"the profile of {system.title}"):
            profile.result(system, tier=tier)
            profiled.append(system)
    return profile.result(profiled, tier=tier) if profiled else None


def plus_one_section(systems: Sequence[System]) -> Section:
    """What the next better rating is worth, to a sneak of each tier."""
    by_one = all(map(steps_by_one, systems))
    step = "+1" if by_one else "the next better rating"
    section = Section(f"What {step} is worth", kind=SectionKind.PLUS_ONE)
    tier, rows, worth = middle(systems), [], {}
    for system, skill in product(systems, ladder(systems)):
        with skip_on_error(section, f"{step} for {with_article(skill)} sneak in {system.title}"):
            rating = sneak_rating(system.encounter(skill, tier))
            better = rating.moved(step_to_better(system))
            if rating.allows(better):  # a top tier may be the best rating that there is
                before, after = exact_chance([rating.check, rating.at(better)])
                gain = float(points_between(before, after))
                rows.append((system.name, skill, before, after, gain))
                if skill == tier:
                    worth[system] = gain
    if not worth:
        return section
    names = "system", "skill", "before", "hidden", "points"
    result = make_result(
        Kind.WORTH,
        dict(zip(names, zip(*rows, strict=True), strict=True)),
        keys=["system", "skill"],
        columns={"skill": comparison_column("skill", ladder(systems))},
        systems=systems,
    )
    finding = across_games(
        worth,
        lambda game: (
            f"in {game.title}, {step_in_words(game, tier)} is worth "
            f"{percentage_points(worth[game])} to {tiers_match(tier, tier, game).sides}"
            f"{if_it_breaks_a_tie(game, tier)}"
        ),
        lambda game: percentage_points(worth[game]) + if_it_breaks_a_tie(game, tier),
        ("most", "least"),
    )
    about = f"Against {with_article(tier)} guard. In a pool game, {step} is one more die."
    subsection = make_subsection(
        "plus-one",
        "A rating that is 1 higher" if by_one else "One step better",
        result,
        finding=finding,
        about=" ".join([about, *filter(None, map(step_remark, systems))]),
        chart=partial(charts.worth, title=f"What {step} adds to the chance of staying hidden"),
    )
    section.subsections.append(subsection)
    return section


def growth_section(systems: Sequence[System]) -> Section:
    """More sneaks, more guards and a longer way, for a sneak who is a tier ahead."""
    tiers, tier = ladder(systems), middle(systems)
    skill = tiers[min(tiers.index(tier) + 1, len(tiers) - 1)]
    with_scenes = [each for each in systems if Scene.takes(each.check)]
    with_guards = [each for each in systems if _most_observers(each) >= max(_COUNTS)]

    def with_party(system: System, count: int) -> Challenge:
        return encounter(system, skill, party=count, observers=tier)

    def with_more_guards(system: System, count: int) -> Challenge:
        return system.encounter(skill, [tier] * count)

    def with_legs(system: System, count: int) -> Challenge:
        return system.encounter(skill, tier, legs=count)

    about = (
        f"Sneaks are of the {skill} tier, and guards of the {tier} tier. Everyone must stay "
        "hidden, a sneak's one roll faces every guard, and each leg of the way is rolled afresh."
    )
    for system in with_scenes:
        if (group := system.check.default_group) != "all":
            rule = Scene.declared["group"].describe(group)
            about += f" In {system.title}, a party follows the game's own rule, with {rule}."
    section = Section("Parties, guards and distance", about=[about], kind=SectionKind.PARTIES)
    for system in systems:
        if system not in with_scenes:
            section.omissions.append(
                f"{system.title} is left out of parties and distance: its check is not one "
                "sneak's single contest."
            )
        if system.observer_parameter is None:
            section.omissions.append(
                f"{system.title} is left out of {quoted(_GUARDS.title)}: it has no guards."
            )
        elif system not in with_guards:
            section.omissions.append(
                f"{system.title} is left out of {quoted(_GUARDS.title)}: its check does not take "
                f"up to {max(_COUNTS)} guards."
            )
    sides = {system: tiers_match(skill, tier, system).sides for system in systems}
    section.subsections += _growth(section, _PARTY, sides, with_scenes, with_party)
    section.subsections += _growth(section, _GUARDS, sides, with_guards, with_more_guards)
    section.subsections += _growth(section, _LEGS, sides, with_scenes, with_legs)
    return section


def _most_observers(system: System) -> int:
    observers = system.observer_parameter
    if observers is None:
        return 0
    return observers.most if observers.many else 1


def _growth(
    section: Section,
    growth: _Growth,
    sides: Mapping[System, str],
    systems: Sequence[System],
    make_check: Callable[[System, int], Challenge],
) -> Iterator[Subsection]:
    wording = Wording(growth.axis_title, growth.phrase)
    odds = odds_where_possible(
        section,
        product(systems, _COUNTS),
        lambda pair: make_check(*pair),
        lambda pair: f"{pair[0].title} with {wording.describe(pair[1])}",
    )
    changes = {
        each: (odds[each, 1].hidden, odds[each, growth.up_to].hidden)
        for each in systems
        if (each, 1) in odds and (each, growth.up_to) in odds
    }
    if not changes:
        return
    result = comparison_by(growth.key, wording, odds, systems)
    yield make_subsection(
        growth.key,
        growth.title,
        result,
        finding=_where_it_costs_most_and_least(growth.cause, sides, changes),
        chart=partial(charts.curves, title=f"Chance of staying hidden, by {growth.axis_title}"),
    )


def _from_and_to(before: float, after: float) -> str:
    return "no change" if abs(after - before) < NOISE else " to ".join(told_apart(before, after))


def _where_it_costs_most_and_least(
    cause: str, sides: Mapping[System, str], changes: Mapping[System, tuple[float, float]]
) -> str:
    """`changes` has each game's chance before and after."""
    costs = {game: before - after for game, (before, after) in changes.items()}
    may_help = min(costs.values()) < -NOISE
    return across_games(
        costs,
        lambda game: f"in {game.title}, for {sides[game]}, {cause} {moves_odds(*changes[game])}",
        lambda game: _from_and_to(*changes[game]),
        ("worst change", "best change") if may_help else ("largest drop", "smallest drop"),
    )
