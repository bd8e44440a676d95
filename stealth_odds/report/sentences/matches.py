"""The match that a figure was measured on: who, against whom, and in which game."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

from stealth_odds.analysis.varying.selection import find_system
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.homebrew import declaration_of
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.system import NORMAL, System
from stealth_odds.report.sentences.phrases import Row, TableWords, quoted
from stealth_odds.words import capital, listing, numbers_last, plural, spaced, with_article

_NO_GUARD = "the game's own difficulty"


@dataclass(frozen=True)
class Matchup:
    """The parts of a sentence such as "In Fate 3, a novice facing a guard stays hidden"."""

    game: str
    who: str
    whom: str = ""
    settings: Sequence[str] = ()  # each follows "with"
    verb: str = "stays hidden"

    @property
    def sides(self) -> str:
        """Who faces whom."""
        return f"{self.who} facing {self.whom}" if self.whom else self.who

    def also(self, *settings: str) -> Self:
        """The same match with more settings."""
        return replace(self, settings=[*self.settings, *settings])

    def opening(self) -> str:
        """The start of a sentence, up to its subject: "In Fate 3, with 2 legs, "."""
        parts = [f"in {self.game}"] if self.game else []
        if self.settings:
            parts.append(f"with {listing(self.settings)}")
        return "".join(f"{part}, " for part in parts)

    def clause(self, chance: str) -> str:
        """The whole of it, with how often the sneak stays hidden."""
        return f"{self.opening()}{self.sides} {self.verb} {chance} of the time"

    def sentence(self, chance: str) -> str:
        """`clause`, as a sentence."""
        return f"{capital(self.clause(chance))}."

    def __str__(self) -> str:
        settings = f", with {listing(self.settings)}" if self.settings else ""
        return f"{self.sides} in {self.game}{settings}" if self.game else self.sides + settings


def match_of(
    check: Challenge,
    *,
    including: Collection[str] = (),
    apart_from: Collection[str] = (),
    system: System | None = None,
) -> Matchup:
    """A check's match.

    Args:
        check: The check, scene or heist.
        including: Parameters to name even at their defaults.
        apart_from: Parameters to leave out.
        system: The game, if the check is its even match. The sides then go by their tier.
    """
    named = dict.fromkeys([*check.changes, *including, *always_named(check)])
    names = [name for name in named if name not in apart_from]
    party, sneak, guards = map(check.parameter_with, (Role.PARTY, Role.SNEAK, Role.OBSERVERS))
    if party and check.value_of(party.name):
        sneak = party
    (who, verb), whom = check.who_hides, ""
    if sneak and sneak.name in names and sneak.wording.person:
        names.remove(sneak.name)
        rating = check.value_of(sneak.name)
        who = _by_tier(system, rating, "sneak") or sneak.describe(rating)
        verb = "stay hidden" if isinstance(rating, tuple) and len(rating) > 1 else verb
    if guards and guards.name in names and guards.wording.person:
        names.remove(guards.name)
        ratings = check.value_of(guards.name)
        whom = _by_tier(system, ratings, "guard") or guards.describe(ratings)
    settings = list(map(check.setting_in_words, names))
    settings = numbers_last(settings) if check.stage_checks else settings
    return Matchup(_game_of(check, system), who, whom, settings, verb)


def match_of_comparison(words: TableWords, row: Row) -> Matchup:
    """The match in one row of a comparison, by its tiers."""
    keys = [key for key in words.result.keys if key not in ("system", "observers")]
    party = row.get("party", 1)
    if "skill" not in keys:  # the party lists its own tiers
        who, size = words.value(row, "party"), 1 if isinstance(party, str) else len(party)
    elif party > 1:
        who, size = plural(party, f"{spaced(row['skill'])} sneak"), party
    else:
        who, size = words.value(row, "skill"), 1
    verb = "stay hidden" if size > 1 else "stays hidden"
    is_usual = row["conditions"] == NORMAL and "conditions" not in words.varying_keys
    left_out = ["skill", "party", *(["conditions"] if is_usual else [])]
    settings = [words.value(row, key) for key in keys if key not in left_out]
    whom = _NO_GUARD if row["system"] in words.result.unguarded else words.value(row, "observers")
    return Matchup(words.system(row), who, whom, settings, verb)


def tiers_match(sneak: str, guard: str, system: System | None = None) -> Matchup:
    """A match of two tiers, which names no game. A `system` may have no guards to face."""
    whom = _NO_GUARD if system and not system.observer_parameter else f"{with_article(guard)} guard"
    return Matchup("", f"{with_article(sneak)} sneak", whom)


def always_named(check: Challenge) -> list[str]:
    """What a declared game's ratings leave unsaid: its other dice, and its difficulty."""
    base = check.base_check
    if check.stage_checks or (game := declaration_of(type(base))) is None:
        return []
    return [
        name
        for name in game.parameters
        if name == game.target or (base.declared[name].counts_dice and base.value_of(name))
    ]


def without_guards(system: System) -> str:
    """A sentence on what the sneak is up against, if a game has no guards."""
    if system.observer_parameter is not None:
        return ""
    game, need = declaration_of(system.check), "the sneak's own roll decides"
    if game and game.target is not None:
        what = quoted(game.labels["total"]) if "total" in game.labels else "the sneak's total"
        goal = game.target if game.target.isdigit() else "a target"
        if game.target in game.parameters:
            goal = system.check.declared[game.target].wording.noun
        need = f"{what} must {'reach' if game.ties in (None, 'sneak') else 'beat'} {goal}"
    return f"{system.title} has no guards: {need}."


def _by_tier(system: System | None, rating: object, person: str) -> str:
    tiers = system.tiers.items() if system else ()
    named = [tier for tier, each in tiers if rating in (each, (each,))]
    return f"{with_article(named[0])} {person}" if len(named) == 1 else ""


def _game_of(check: Challenge, system: System | None) -> str:
    """The game, and which of its checks if that is not the central one."""
    if stages := check.stage_checks.values():
        return listing(filter(None, dict.fromkeys(each.base_check.game_title for each in stages)))
    base = check.base_check
    system = system or find_system(base)
    if system is not None and system.check is type(base):
        return system.title
    title, game = base.short_title(), base.game_title or (system.title if system else "")
    return f"{game} ({title[0].lower()}{title[1:]})" if game else quoted(title)
