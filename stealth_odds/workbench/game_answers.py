"""A game's odds, its rule in words, and its curve alone and beside the published games."""

import inspect
from collections.abc import Iterator
from typing import Any

from stealth_odds.analysis.compare import compare
from stealth_odds.analysis.evaluation.probes import probe
from stealth_odds.analysis.varying.playable import playable_ratings
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.odds import Odds, outcomes_that_occur
from stealth_odds.checks.system import TIERS, System
from stealth_odds.checks.system_account import rule_in_words
from stealth_odds.checks.wording import Wording
from stealth_odds.display.palette import DEGREE_COLOURS, GAIN, MUTED, PLAIN, system_styles
from stealth_odds.report.formats.prose import prose_lines
from stealth_odds.studies.table import StudyTable
from stealth_odds.words import capital, listing, percent, plural, spaced
from stealth_odds.workbench.blocks import (
    Bar,
    Block,
    Curve,
    digits_of,
    line,
    table_block,
    verdicts_of,
)
from stealth_odds.workbench.draft import Draft, View
from stealth_odds.workbench.encounter import Encounter, encounter_of
from stealth_odds.workbench.game_form import chosen_game


def answers(draft: Draft, view: View) -> Iterator[Block]:
    """The Game tab's answers. The quickest come first, as each is shown once it is ready."""
    name = chosen_game(draft, view)
    if name not in draft.games.systems:
        _ = draft.study  # the game has a mistake, and reading the study raises it
    encounter = encounter_of(draft, draft.games.systems[name])
    table = encounter.entry.draft.study.tables[encounter.entry.name]
    check = table.base
    assert check
    odds = check.odds()
    yield Block(
        id="headline",
        title="Chance of staying hidden",
        figure=percent(odds.hidden, digits_of(table)),
        verdicts=verdicts_of(table),
    )
    yield Block(
        id="outcomes",
        title="How it ends",
        bars=_bars(odds, table),
        sentences=[f"{check.describe()}."],
    )
    yield from _heists_of(draft, encounter.system)
    yield _rule(encounter.system, check)
    yield _by_rating(encounter, check)
    yield _beside_others(draft, encounter)


def _bars(odds: Odds, table: StudyTable) -> list[Bar]:
    """The game's own outcomes, best first, and then its marks."""
    found = [
        (x.name, share, DEGREE_COLOURS[str(x.degree)]) for x, share in outcomes_that_occur(odds)
    ]
    marks = [(f"also: {name}", chance, MUTED) for name, chance in odds.also.items()]
    digits = digits_of(table)
    return [
        Bar(label=capital(spaced(name)), text=percent(chance, digits), chance=chance, colour=colour)
        for name, chance, colour in [*found[::-1], *marks]
    ]


def _heists_of(draft: Draft, system: System) -> Iterator[Block]:
    """What the game's rules come to in the study's heists, which the sliders do not change."""
    bars = []
    for name, heist in draft.study.heists.items():
        if any(isinstance(each.base_check, system.check) for each in heist.stage_checks.values()):
            table = draft.study.tables[name]
            (chance,) = table.result.values("hidden")
            text = percent(chance, digits_of(table))
            bars.append(Bar(label=table.title, text=text, chance=chance, colour=GAIN))
    if bars:
        note = "A heist has its own crew and guards, so the sliders do not move it."
        yield Block(
            id="heists", title="Chance of getting away in its heists", bars=bars, notes=[note]
        )


def _rule(system: System, check: Challenge) -> Block:
    title = "The rule, in words"
    if rule := rule_in_words(system):
        prose = prose_lines(rule.prose)
        return Block(
            id="rule", title=title, sentences=prose, bullets=rule.sentences, labelled=rule.settings
        )
    game = check.base_check
    about = [game.in_plain_words(each) for each in prose_lines(inspect.getdoc(game) or "")[:1]]
    rulings = [game.in_plain_words(note.text) for note in game.notes]
    return Block(id="rule", title=title, sentences=about, bullets=rulings)


def _by_rating(encounter: Encounter, check: Challenge) -> Block:
    """The encounter at each rating that a sneak can have."""
    sneak, count = encounter.system.sneak_parameter, len(encounter.sneaks)
    ratings = sorted({*playable_ratings(sneak, encounter.system), encounter.sneaks[0]})
    is_party = bool(check.scene_changes.get("party"))

    def rated(rating: int) -> Challenge:
        return check.with_values({"party": (rating,) * count} if is_party else {sneak.name: rating})

    tried = probe(ratings, rated)
    chances = dict(zip(tried.values, tried.hidden.tolist(), strict=True))
    curve = Curve(
        title=sneak.label,
        labels=list(map(str, ratings)),
        numbers=list(ratings),
        place=ratings.index(encounter.sneaks[0]) if len(set(encounter.sneaks)) == 1 else None,
        lines=[line("", PLAIN, [chances.get(each) for each in ratings], chosen=True)],
        fits_scale=False,
    )
    return Block(id="by-rating", title="As the sneak gets better", curve=curve)


def _beside_others(draft: Draft, encounter: Encounter) -> Block:
    """The game and the usual others, tier for tier, with as many sneaks and guards."""
    system, title = encounter.system, "Beside the published games"
    tiers = [tier for tier in TIERS if tier in system.tiers]
    if len(tiers) < 2:
        why = (
            f"Games are compared tier for tier, so name this one's like theirs: {', '.join(TIERS)}."
        )
        return Block(id="others", title=title, sentences=[why])
    games = [x for x in draft.games.systems.values() if x.compared or x is system]
    scene: dict[str, Any] = {"party": len(encounter.sneaks)} if len(encounter.sneaks) > 1 else {}
    guards = [_nearest_tier(system, tiers, each) for each in encounter.guards] or [
        tiers[len(tiers) // 2]
    ]
    result = compare.result(games, skill=tiers, observers=[guards], **scene)
    chances = {(name, tier): x for name, tier, x in result.rows("system", "skill", "hidden")}
    styles = system_styles(game.name for game in games)
    lines = [
        line(x.title, styles[x.name], [chances[x.name, tier] for tier in tiers], chosen=x is system)
        for x in games
    ]
    place = tiers.index(_nearest_tier(system, tiers, encounter.sneaks[0]))
    curve = Curve(
        title="sneak's tier", labels=tiers, numbers=None, place=place, lines=lines, fits_scale=False
    )
    people = [plural(len(encounter.sneaks), "sneak"), Wording(person="guard").describe(guards)]
    block = table_block("others", title, result)
    block["curve"] = curve
    block["sentences"] = [
        f"Each game is at its usual rulings, in normal conditions, with {listing(people)}."
    ]
    return block


def _nearest_tier(system: System, tiers: list[str], rating: int) -> str:
    return min(tiers, key=lambda tier: abs(system.tiers[tier] - rating))
