"""The report's first screen: a row for each game, and the answers that a designer asks first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from stealth_odds.analysis.live_grid import comparison_grid
from stealth_odds.analysis.results.columns import Column, Unit, as_column
from stealth_odds.analysis.results.result import Kind, make_result
from stealth_odds.analysis.varying.lookup import number_with, sneak_rating
from stealth_odds.analysis.varying.playable import step_to_better, steps_by_one
from stealth_odds.analysis.varying.selection import middle
from stealth_odds.analysis.varying.variables import Number
from stealth_odds.checks.members import observers_roll
from stealth_odds.checks.odds import CHANCES, Odds
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.system import System
from stealth_odds.dice.contest import Contest
from stealth_odds.display import charts
from stealth_odds.display.charts.panels import within_panels
from stealth_odds.errors import CANNOT_COMPUTE
from stealth_odds.float_noise import NOISE, SURE_DIGITS
from stealth_odds.report.sections.probes import odds_columns, skip_on_error
from stealth_odds.report.sentences.equal_ratings import if_it_breaks_a_tie
from stealth_odds.report.sentences.matches import always_named, tiers_match, without_guards
from stealth_odds.report.sentences.phrases import own_words_for_degrees, quoted, step_in_words
from stealth_odds.report.sentences.rankings import across_games, is_own, whole_percent
from stealth_odds.report.structure import Section, Subsection
from stealth_odds.studies.presentation import SectionKind
from stealth_odds.words import listing, percent, percentage_points, spaced, with_article

_PANELS_AT_THE_OPENING = 5  # one for each tier of guard
_COLUMNS = {  # the note under the table gives the unit, so that the headings fit on a phone
    "second_guard_points": Column(Unit.POINTS, "a second guard"),
    "hidden": Column(Unit.CHANCE, "hidden in an even match"),
    "favourite": Column(Unit.CHANCE, "hidden one tier up"),
}


@dataclass(frozen=True)
class _EvenMatch:
    """One game at an even match, and what comes of each of three changes that it allows."""

    system: System
    tier: str
    odds: Odds
    one_tier_up: float | None  # a chance
    plus_one_points: float | None
    second_guard_points: float | None

    @property
    def has_guards(self) -> bool:
        return self.system.observer_parameter is not None


def summary_section(systems: Sequence[System], shared_tier: str | None) -> Section:
    """The summary of these games. Any that lacks `shared_tier` is taken at its own middle tier."""
    section, matches = Section("Summary", kind=SectionKind.SUMMARY, opens_report=True), []
    for system in systems:
        with skip_on_error(section, f"the summary of {system.title}"):
            tier = shared_tier if shared_tier and shared_tier in system.tiers else middle([system])
            matches.append(_even_match(system, tier))
    if not matches:
        return section
    matches.sort(
        key=lambda each: (not is_own(each.system.name), -round(each.odds.hidden, SURE_DIGITS))
    )
    names = {"system": [each.system.name for each in matches]}
    figures = {
        "hidden": [each.odds.hidden for each in matches],
        "favourite": [each.one_tier_up for each in matches],
        "plus_one_points": [each.plus_one_points for each in matches],
        "second_guard_points": [each.second_guard_points for each in matches],
    }
    cells = names | {name: as_column(values) for name, values in figures.items()}
    degrees = names | odds_columns({each.system: each.odds for each in matches}, CHANCES)
    better = "+1 to the rating" if all(map(steps_by_one, systems)) else "the next better rating"
    own_words = own_words_for_degrees(systems)
    is_even = all(each.has_guards for each in matches)
    title = "An even match" if is_even else "One roll"
    columns = _COLUMNS | {"plus_one_points": Column(Unit.POINTS, better)}
    if not is_even:
        del columns["hidden"]
    summary = Subsection(
        "summary",
        f"{title} in each game" if len(matches) > 1 else title,
        make_result(
            Kind.OTHER,
            cells,
            keys=names,
            columns=columns,
            systems=systems,
        ),
        _opening(matches),
        about=_about(matches),
        chart=partial(charts.degrees, title=f"How {title.lower()} ends"),
        chart_data=make_result(
            Kind.COMPARE,
            degrees,
            keys=names,
            systems=systems,
            summary=own_words,
        ),
        bullets=[*_kindest_one_tier_up(matches), *_changes(matches)],
    )
    section.subsections.append(summary)
    return section


def _even_match(system: System, tier: str) -> _EvenMatch:
    check, above = system.encounter(tier, tier), system.ladder[system.ladder.index(tier) + 1 :]
    one_tier_up = None
    with suppress(*CANNOT_COMPUTE):  # as when no tier is above
        one_tier_up = system.encounter(above[0], tier).odds().hidden
    odds = check.odds()

    def points_for(number: Number | None, step: int) -> float | None:
        tried = None if number is None else number.probe([number.moved(step)])
        return 100 * (float(tried.hidden[0]) - odds.hidden) if tried and tried.values else None

    plus_one = points_for(sneak_rating(check), step_to_better(system))
    second_guard = points_for(number_with(check, Role.OBSERVERS, count=True), 1)
    return _EvenMatch(system, tier, odds, one_tier_up, plus_one, second_guard)


def _opening(matches: Sequence[_EvenMatch]) -> str:
    """The first game in full, and then how the games rank."""
    first = matches[0]
    game = first.system
    check = game.encounter(first.tier, first.tier)
    match = replace(tiers_match(first.tier, first.tier), game=game.title)
    match = match.also(*map(check.setting_in_words, always_named(check)))
    if not first.has_guards:
        match = replace(match, whom="")
    sentences = [match.sentence(whole_percent(first.odds.hidden))]
    sentences += [without_guards(each.system) for each in matches]
    ranking = list(_kindest([each for each in matches if each.has_guards], game))
    if is_own(game.name):
        if ranking and not first.has_guards:
            sentences.append(
                "With no even match, its place among other games rests on what the roll must reach."
            )
            ranking = []
        sentences.append(_introduction([x.system for x in matches if not is_own(x.system.name)]))
    return " ".join(filter(None, [*sentences, *ranking]))


def _introduction(supplied: Sequence[System]) -> str:
    """A sentence on the games that stand beside a study's own."""
    titles = [f"{x.title} ({x.introduction})" if x.introduction else x.title for x in supplied]
    return f"For comparison, Stealth Odds supplies {listing(titles)}." if titles else ""


def _kindest(matches: Sequence[_EvenMatch], first: System) -> Iterator[str]:
    """The kindest and the harshest game. The figure for the `first` has been given."""
    hidden = {each.system: round(each.odds.hidden, SURE_DIGITS) for each in matches}
    if len(set(hidden.values())) < 2:
        if len(hidden) > 1 and first in hidden:
            yield "An even match has the same odds in every game here."
        return
    for word, end in ("kindest", max(hidden.values())), ("harshest", min(hidden.values())):
        games = [game for game in hidden if hidden[game] == end]
        verdict = f"is the {word} game" if len(games) == 1 else f"are the {word} games"
        verdict += " in such an even match" if word == "kindest" else ""
        figure = "" if first in games else f", at {whole_percent(end)}"
        yield f"{listing(game.title for game in games)} {verdict}{figure}."


def _kindest_one_tier_up(matches: Sequence[_EvenMatch]) -> Iterator[str]:
    """A warning that the kindest game depends on the match, if it does and that is news."""
    own = {each.system for each in matches if is_own(each.system.name)}
    if not (matches := [each for each in matches if each.has_guards]):
        return
    ahead = {each.system: each.one_tier_up for each in matches if each.one_tier_up is not None}
    kindest = max(matches, key=lambda each: each.odds.hidden).system
    if kindest in ahead and ahead[kindest] < (best := max(ahead.values())) - NOISE:
        games = [game for game in ahead if ahead[game] > best - NOISE]
        if not own or own & {kindest, *games}:
            yield (
                "That changes if the sneak is a tier above the guard. "
                f"Then the best odds are in {listing(x.title for x in games)}: {percent(best, 0)}."
            )


def _changes(matches: Sequence[_EvenMatch]) -> Iterator[str]:
    """What a better rating is worth, and what a second guard costs."""
    gains = {each.system: each.plus_one_points for each in matches}
    costs = {each.system: each.second_guard_points for each in matches}
    tiers = {each.system: each.tier for each in matches}

    def gain(system: System) -> str:
        joint = "to" if steps_by_one(system) else "in"
        return f"{step_in_words(system, tiers[system])} {joint} the sneak's rating is worth"

    ties = {system: if_it_breaks_a_tie(system, tiers[system]) for system in gains}
    yield from _points(gains, 1, gain, "has no better rating", ties)
    subjects = [each for each in matches if is_own(each.system.name)] or matches
    if any(each.has_guards for each in subjects):
        yield from _points(
            costs, -1, lambda _: "a second guard costs", "has no place for a second guard", {}
        )
    for each in matches:
        if _guards_do_not_roll(each.odds.check) and each.second_guard_points is not None:
            yield f"In {each.system.title} guards do not roll, so only the best of them counts."


def _guards_do_not_roll(check: Any) -> bool:
    contest = check.resolve()
    return isinstance(contest, Contest) and not observers_roll(contest)


def _points(
    changes: dict[System, float | None],
    sign: int,
    what: Callable[[System], str],
    lack: str,
    why: Mapping[System, str],
) -> Iterator[str]:
    figures = {game: sign * each + 0 for game, each in changes.items() if each is not None}
    sentences = [f"{game.title} {lack}." for game in changes if game not in figures]

    def show(game: System) -> str:
        size = percentage_points(figures[game]) if round(figures[game], SURE_DIGITS) else "nothing"
        return size + why.get(game, "")

    if figures:
        ranking = across_games(
            figures,
            lambda game: f"in {game.title}, {what(game)} {show(game)}",
            show,
            ("most", "least"),
        )
        yield " ".join([ranking, *sentences])


def _about(matches: Sequence[_EvenMatch]) -> str:
    tiers = [each.tier for each in matches]
    usual = max(tiers, key=tiers.count)
    who = f"An even match is {tiers_match(usual, usual).sides}."
    if not all(each.has_guards for each in matches):
        who = f"The sneak is of the {spaced(usual)} tier, and so is any guard."
    sentences = [
        who,
        f"Tiers such as {quoted(spaced(usual))} stand in for each game's own ratings, so a tier up "
        "can be several steps.",
    ]
    sentences += [
        f"{each.system.title} has no {usual} tier, so it has {with_article(each.tier)} pair."
        for each in matches
        if each.tier != usual
    ]
    return " ".join(
        [*sentences, "The last two columns are in percentage points: from 40% to 45% is +5."]
    )


def live_comparison() -> Subsection:
    """The five games at every tier, number of guards and conditions, for a reader to try."""
    result, start, *_ = comparison_grid(None, {})
    return Subsection(
        "every-match",
        "Other matches",
        result,
        "The same five games, for every tier of sneak and guard.",
        chart=partial(charts.small_multiples, x="skill"),
        chart_data=within_panels(result, _PANELS_AT_THE_OPENING, start),
        start=start,
        show_table=False,
    )
