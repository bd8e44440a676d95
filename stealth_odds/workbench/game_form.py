"""The form for a game: the rules of one that the study declares, or a built-in one's rulings."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from stealth_odds.checks.parameters import Parameter
from stealth_odds.checks.system import TIERS, System
from stealth_odds.studies.examples import game_copies
from stealth_odds.systems import CATALOG
from stealth_odds.words import capital, listing, spaced, spelling
from stealth_odds.workbench.dice_tab import DIALECT_HELP, DIALECT_OPTIONS
from stealth_odds.workbench.draft import Draft, Entry, View, unused_name
from stealth_odds.workbench.encounter import Encounter, encounter_of, middle_rating
from stealth_odds.workbench.fields import (
    Field,
    Group,
    Part,
    as_needed_value,
    as_text,
    as_value,
    button,
    choice_field,
    key_field,
    parameter_field,
    row,
    shown,
)
from stealth_odds.workbench.game_copy import users_of, with_heists_moved
from stealth_odds.workbench.spend_form import spend_fields

BLANK_GAME = {
    "name": "my_game",
    "title": "My game",
    "sneak": "2d6+skill",
    "observer": "2d6+observer",
    "ties": "sneak",
    "tiers": [-1, 0, 1, 2, 3],
}

# What a sneak can be up against, by the keys that say so.
_OPPOSITIONS = {
    "observer": "the guards' rolls or scores",
    "target": "a number to reach",
    "under": "a number to roll under",
    "under observer": "guards, with both sides rolling under",
}
_TIES = [("sneak", "the sneak"), ("observer", "the guard"), ("reroll", "nobody: roll again")]
# The keys that few games need, each with its label and an example.
_RARER_KEYS = {
    "always_succeeds": ("Always succeeds when", "natural = 20"),
    "always_fails": ("Always fails when", "natural = 1"),
    "parameters": ("Your own numbers and switches", "{ cover = 0, armoured = false }"),
    "counts": ("Faces to count", '{ ones = 1, hits = ">= 5" }'),
    "total": ("The sneak's total, if not the roll", "hits"),
    "marks": ("Marks that can come with any result", '{ glitch = "ones > dice/2" }'),
    "push": ("A second throw after a failure", '{ reroll = "face < 6" }'),
    "steps": ("The only ratings there are", "4, 6, 8, 10, 12"),
}


def chosen_game(draft: Draft, view: View) -> str:
    """The name of the game to show: the one picked, or else the one that the study is about."""
    own = [each.name for each in draft.whole.entries("systems")]
    entries = draft.heists_and_tables
    used = [game_of(draft, each.get("check")) for each in entries]
    known = [*own, *CATALOG.systems]
    return next(name for name in [view.get("game"), *own, *used, *known] if name in known)


def game_of(draft: Draft, check: object) -> str:
    """The name of the game that a check belongs to, or nothing."""
    games = {spelling(name): name for name in draft.games.systems}
    return games.get(spelling(check).rpartition(".")[0], "")


def form(draft: Draft, view: View) -> list[Part]:
    """Which game, its rules, and the encounter whose odds are shown."""
    name, own = chosen_game(draft, view), {x.name: x for x in draft.whole.entries("systems")}
    titles = {x: own[x].title for x in own} | {x: y.title for x, y in CATALOG.systems.items()}
    picker = Field(("game",), "Game", "choice", name, options=[*titles.items()], chooses="game")
    adder = _add_game(draft, "Add a game", BLANK_GAME)
    system = draft.games.systems.get(name)
    encounter = encounter_of(draft, system) if system else None
    parts: list[Part] = [row(picker, adder)]
    if name in own:
        parts.append(_roll(own[name], encounter))
        parts.append(Group("Degrees", list(_degrees(own[name]))))
    elif system and name in game_copies():
        parts.append(_copy(draft, system))
    if encounter:
        parts.append(Group("Who meets whom", [*encounter.sliders(), encounter.circumstances()]))
    if name in own:
        return [*parts, *_rest_of_the_rules(own[name])]
    assert encounter
    return [*parts, *_built_in_rules(draft, encounter)]


def _add_game(draft: Draft, label: str, game: dict[str, Any], in_place_of: str = "") -> Field:
    """A button that adds a game. It may take the place of a check in the study's heists."""
    taken = [each.name for each in draft.whole.entries("systems")]
    name = unused_name(game["name"], taken, "_")

    def add() -> str:
        text = draft.whole.add("systems", game | {"name": name})
        return with_heists_moved(draft, text, in_place_of, f"{name}.sneak") if in_place_of else text

    focus = "systems", len(taken), "sneak"
    return button(("systems", label), label, add, view={"game": name}, focus=focus)


def _roll(game: Entry, encounter: Encounter | None) -> Group:
    keys = [key for key in ("target", "under", "observer") if game.get(key) is not None]
    sneak_help = "Dice, with skill for the sneak's rating: 2d6+skill, d20+skill or (skill)d6>=5."
    parts: list[Part] = [
        key_field(game, "sneak", "The sneak rolls", as_text, help=sneak_help),
        Field(
            (*game.path, "up against"),
            "Against",
            "choice",
            " ".join(keys),
            lambda chosen: _with_opposition(game, chosen.split(), encounter),
            options=[*_OPPOSITIONS.items()],
        ),
    ]
    if "target" in keys:
        parts.append(key_field(game, "target", "The number to reach", as_needed_value))
    if "under" in keys:
        parts.append(key_field(game, "under", "The sneak must roll under", as_needed_value))
    if "observer" in keys:
        help = "With observer for the guard's rating: 2d6+observer, or 7+observer with no dice."
        parts.append(key_field(game, "observer", "Each guard rolls", str.strip, help=help))
    if "observer" in keys or "target" in keys:
        options = _TIES if "observer" in keys else [("", "as usual (the sneak)"), *_TIES[:2]]
        parts.append(choice_field(game, "ties", "Who wins a tie", options))
    return Group("The dice", parts)


def _with_opposition(game: Entry, keys: list[str], encounter: Encounter | None) -> str:
    """The text with other keys for what the sneak is up against, and guards only if they count."""
    like_the_sneak = re.sub(r"\bskill\b", "observer", str(game.get("sneak")))
    starting = {"observer": like_the_sneak, "ties": "sneak", "target": 7, "under": "skill"}
    wanted = [*keys, *["ties"] * ("observer" in keys)]
    text, had_guards = game.draft.text, game.get("observer") is not None
    for key, value in starting.items():
        if key not in wanted or game.get(key) is None:
            text = game.put((key,), value if key in wanted else None, text)
    if encounter and encounter.entry.draft is game.draft and had_guards != ("observer" in keys):
        rating = None if had_guards else middle_rating(encounter.system)
        text = encounter.entry.put(("set", "observers"), rating, text)
    return text


def _rest_of_the_rules(game: Entry) -> Iterator[Part]:
    tiers = game.get("tiers")
    if isinstance(tiers, dict) or (isinstance(tiers, list) and len(tiers) == len(TIERS)):
        keys = [*tiers] if isinstance(tiers, dict) else range(len(tiers))
        labels = [*tiers] if isinstance(tiers, dict) else TIERS
        fields = [
            key_field(game, ("tiers", key), capital(spaced(label)), as_needed_value)
            for key, label in zip(keys, labels, strict=True)
        ]
    else:
        fields = [key_field(game, "tiers", "Five ratings, worst first")]
    yield Group("Tiers", [row(*fields)], note="The rating of each kind of character.")
    name = key_field(game, "point_name", "What a point is called", as_text, placeholder="point")
    yield Group("What points buy in a heist", [name, *spend_fields(game)], "folded")
    about = [
        key_field(game, "title", "Title", as_text),
        key_field(game, "prose", "The rule in your own words", as_text, kind="prose"),
    ]
    yield Group("Title and description", about, "folded")
    dialect = choice_field(game, "dialect", "Dialect", DIALECT_OPTIONS, help=DIALECT_HELP)
    rarer = [
        key_field(game, key, label, help=f"For example: {example}")
        for key, (label, example) in _RARER_KEYS.items()
    ]
    remove = button((*game.path, "remove"), "Remove this game", game.removed)
    yield Group("More rules", [dialect, *rarer, remove], "folded")


def _degrees(game: Entry) -> Iterator[Group]:
    yield _degree(game, "exceptional", "Exceptional success", wins=True)
    yield _degree(game, "dramatic", "Dramatic failure", wins=False)


def _degree(game: Entry, key: str, title: str, *, wins: bool) -> Group:
    """The thresholds of a degree. Any one of them is enough."""
    given, parts = game.get(key), list[Part]()
    beyond = "more" if wins == (game.get("under") is None) else "less"
    example = f"For example: total {'>=' if beyond == 'more' else '<='} 7"
    if given is None or isinstance(given, dict):
        labels = {
            "margin": "Winning by" if wins else "Losing by",
            "natural": "A natural",
            "total": "A total of",
        }
        parts.append(row(*(key_field(game, (key, name), labels[name]) for name in labels)))
        parts.append(key_field(game, (key, "when"), "Or when", as_text, help=example))
        said = [
            f"{labels[x].lower()} {shown(game.get(key, x))}"
            for x in labels
            if game.get(key, x) is not None
        ]
        said += game.names(key, "when")
        help = (
            "Any one is enough. A natural is the dice alone, or in a pool its hits. That or "
            f"{beyond} {'wins' if wins else 'loses'} outright, so check it if you change the dice."
        )
        parts = [Group("", parts, note=help)]
    else:
        parts.append(key_field(game, key, "When", help=example))
        said = [given] if isinstance(given, str) else ["in several ways"]
    degree = key if wins else "dramatic_failure"
    name = key_field(game, ("outcomes", degree), "The game's word for it")
    return Group(title, [*parts, name], "folded", listing(said, "or") or "never")


def _copy(draft: Draft, system: System) -> Group:
    (copy,) = tomllib.loads(game_copies()[system.name])["systems"]
    note = "To type dice of your own, start from a copy of this game."
    if users_of(draft, system.check.name):
        note += " Your heists will use it, with a modifier in place of cover, light and the like."
    make = _add_game(draft, "Make a copy whose dice can change", copy, system.check.name)
    return Group("The dice", [make], note=note)


def _built_in_rules(draft: Draft, encounter: Encounter) -> Iterator[Part]:
    system, users = encounter.system, users_of(draft, encounter.system.check.name)
    rulings = [each for each in system.check.declared.values() if each.standing != "rule"]
    if rulings:
        note = "A change here also reaches your heists in this game." * bool(users)
        fields = [_ruling_field(encounter.entry, users, each) for each in rulings]
        yield Group("Ties, degrees and other rulings", fields, note=note)
    yield Group("Tiers", [row(*_tier_fields(draft, system))])


def _ruling_field(encounter: Entry, others: Sequence[Entry], ruling: Parameter) -> Field:
    def write(typed: str) -> str:
        text = encounter.draft.text
        for entry in encounter, *others:
            text = entry.put(("set", ruling.name), as_value(typed), text)
        return text

    return replace(parameter_field(encounter, ("set", ruling.name), ruling), write=write)


def _tier_fields(draft: Draft, system: System) -> Iterator[Field]:
    if isinstance(draft.whole.get("tiers", system.name), list):
        yield key_field(draft.whole, ("tiers", system.name), "Five ratings, worst first")
        return
    for tier, usual in CATALOG.systems[system.name].tiers.items():
        keys = "tiers", system.name, tier
        yield key_field(draft.whole, keys, capital(spaced(tier)), placeholder=str(usual))
