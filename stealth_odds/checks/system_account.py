"""An account of the systems that are compared, and a declared game's rule in words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stealth_odds.checks.account import Account, Named, keyed, parameter_setting, plain_setting
from stealth_odds.checks.catalog import CATALOG
from stealth_odds.checks.homebrew import declaration_of
from stealth_odds.checks.homebrew.as_written import as_written, rules_stated
from stealth_odds.checks.homebrew.inner_keys import OwnParameter
from stealth_odds.checks.homebrew.keys import Keys
from stealth_odds.checks.homebrew.named_dice import faces_in_words
from stealth_odds.checks.homebrew.wording import TIE_WORDS
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.checks.spend_effects import effect_in_words
from stealth_odds.checks.system import System
from stealth_odds.words import capital, listing, quoted, spaced

_TIE_BREAKS = {"margin": "margin", "high_roll": "roll", "low_roll": "roll", "high_target": "rating"}


class RuleInWords(NamedTuple):
    """A declared game, for a reader who has not seen its study."""

    game: str  # its title
    prose: str  # the author's, in Markdown
    sentences: list[str]  # ours, worked out from the keys. They stand in where there is no prose
    settings: list[tuple[str, str]]  # a labelled list: its ratings, numbers, spends and rulings
    as_declared: list[tuple[str, str]]  # each key, with its formula or value as written


def rule_in_words(system: System) -> RuleInWords | None:
    """How a game is played, if a study declares it."""
    if (game := declaration_of(system.check)) is None:
        return None
    sentences = [note.text for note in system.check.notes if note.standing == "rule"]
    tiers = ", ".join(
        f"{spaced(tier)} {system.sneak_parameter.wording.value(system.rating(tier))}"
        for tier in system.ladder
    )
    rated = filter(None, [system.sneak_parameter, system.observer_parameter])
    traits = listing(dict.fromkeys(each.wording.trait or "ratings" for each in rated))
    settings = [(capital(traits), f"{capital(tiers)}.")]
    if game.ties:
        settings.append(("Ties", f"{TIE_WORDS[game.ties]} {_what_ties(game)}".strip()))
    for name, faces in game.dice.items() if game.prose else ():  # or our sentences give them
        settings.append((f"Faces of the {spaced(name)} die", f"{capital(faces_in_words(faces))}."))
    own = [system.check.declared[name] for name in game.parameters]
    if usual := [each.describe(each.default) for each in own]:
        settings.append(("Unless a table says otherwise", f"{capital('; '.join(usual))}."))
    for each in own:
        if meaning := _meaning(game.parameters[each.name]):
            settings.append((capital(each.label), meaning))
    settings += _spends(system)
    settings += [("Ruling", each) for each in game.rulings]
    stated = rules_stated(game, apart_from={"rulings"})
    written = [(key, as_written(key, value)) for key, value in stated.items()]
    return RuleInWords(system.title, game.prose, sentences, settings, written)


def systems_account(systems: Iterable[System]) -> Account:
    """Each system's parameters, tiers and conditions, with its name and a dot before theirs."""
    return keyed(
        (f"{system.name}.{name}", each._replace(topic=each.topic and system.title))
        for system in systems
        for name, each in _settings(system)
    )


def set_by_tiers(parameter: Parameter) -> bool:
    """Whether a comparison takes this parameter's value from a system's tiers."""
    return parameter.role in (Role.SNEAK, Role.OBSERVERS)


def _what_ties(game: Keys) -> str:
    """What is left to call a tie, where both sides roll under and the rule has settled the rest."""
    if game.under is None or game.observer is None:
        return ""
    same = ["level"] * bool(game.levels) + [_TIE_BREAKS.get(game.winner, "")]
    both = listing(f"the same {each}" for each in same if each)
    return both and f"Two successes tie only with {both}."


def _meaning(own: OwnParameter) -> str:
    """What its author says of one of a game's own parameters, and what each choice stands for."""
    worth = listing(f"{spaced(word)} counts as {number}" for word, number in own.choices.items())
    return " ".join(filter(None, [own.help, worth and f"{capital(worth)}."]))


def _spends(system: System) -> Iterator[tuple[str, str]]:
    """What the game's points buy, each with its price."""
    tier = system.ladder[0]
    check = system.encounter(tier, tier).base_check
    for spend in check.own_spends():
        effect, terms = capital(effect_in_words(spend, check)), spend.terms(check.point_name)
        yield f"In a heist, {quoted(spend)}", f"{effect}. It costs {terms}."


def _settings(system: System) -> Named:
    """Only the tiers that differ from those of the known game are listed."""
    check, known = system.check, CATALOG.systems.get(system.name, system)
    rules = check.rules_in_words(apart_from=system.settings)
    yield from ((name, each._replace(rules=rules)) for name, each in check.declared_settings())
    for name, parameter in check.declared.items():
        if not set_by_tiers(parameter):
            value = system.settings.get(name, parameter.default)
            yield name, parameter_setting(parameter, value, check.point_name)
    for tier, rating in system.tiers.items():
        words = f"{spaced(tier)} rated {system.sneak_parameter.wording.value(rating)}"
        each = plain_setting(tier, rating, "tier")._replace(words=words)
        yield tier, each._replace(topic="") if known.tiers.get(tier) == rating else each
    for name, changes in system.conditions.items():
        if changes:
            yield f"conditions.{name}", plain_setting(name, changes, "condition")._replace(topic="")
