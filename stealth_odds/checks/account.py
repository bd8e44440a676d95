"""An account of what is in force: each setting as data, as typed text and in plain words.

`Challenge.settings_in_force` gives one. Baselines record it, and pages show its `labelled_list`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from stealth_odds.checks.crew import Crew
from stealth_odds.checks.parameters import Parameter, total_price
from stealth_odds.words import capital, plural, spaced, typed

PARAMETER = "parameter"
# The topics that a labelled list opens with.
GAME, CREW, ALERT, POINTS, THINGS = "Game", "Crew", "Alert", "Points", "Things"
PLAY, MAP, EVERY_ROLL = "Play", "Map", "At every stage with a roll"
_FIRST_TOPICS = GAME, CREW, ALERT, POINTS, THINGS, PLAY, MAP, EVERY_ROLL
SETTINGS = "Settings"

_TOPICS_BY_STANDING = {"rule": SETTINGS, "ruling": "Rulings", "convention": "Conventions"}


class Rules(NamedTuple):
    """How a game is rolled."""

    game: str = ""
    sentences: Sequence[str] = ()
    prose: str = ""  # its author's own account, in Markdown


class Setting(NamedTuple):
    """Something in force. One that was read from a baseline has only a value and a standing."""

    value: str  # as it would be typed
    # A parameter's is rule, ruling or convention. Anything else's says what it belongs to, or what
    # it is: table, stage, system, tier, condition or option.
    standing: str
    default: bool = False
    data: Any = None  # the value itself
    words: str = ""  # the value in a phrase: "2 guards rated 5 and 4"
    topic: str = ""  # what it is listed under. With none, it goes without saying
    stage: str = ""  # the stage of a heist that it belongs to
    told: str = ""  # what is listed in place of `words`: a phrase, or sentences with full stops
    rules: Rules = Rules()  # of the game that it chooses


class SettingKey(NamedTuple):
    """What tells settings apart. A name will not do: a stage and its game may both have `alert`."""

    kind: str  # the standing, or PARAMETER for any of a parameter's, since a release may change it
    name: str


Account = dict[SettingKey, Setting]
Named = Iterator[tuple[str, Setting]]

CHECK = SettingKey("table", "check")


def keyed(pairs: Iterable[tuple[str, Setting]]) -> Account:
    """An account, from pairs of each setting's name and itself."""
    return {
        SettingKey(PARAMETER if each.standing in _TOPICS_BY_STANDING else each.standing, name): each
        for name, each in pairs
    }


def settings_of(owner: str, account: Account) -> Account:
    """One stage's or system's settings, without its name before theirs."""
    return {
        key._replace(name=key.name.removeprefix(f"{owner}.")): setting
        for key, setting in account.items()
        if key.name.startswith(f"{owner}.")
    }


def plain_setting(name: str, value: Any, standing: str, *, default: bool = False) -> Setting:
    """A setting that has no wording of its own. It is listed by its name, unless it is default."""
    text = "not set" if value is None else as_typed(value)
    topic = "" if default else SETTINGS
    return Setting(text, standing, default, value, f"{spaced(name)} = {text}", topic)


def parameter_setting(parameter: Parameter, value: Any, point_name: str) -> Setting:
    """A parameter at a value. A crew is typed as its names: its members' values are parameters."""
    words, default = parameter.describe(value), value == parameter.default
    if parameter.prices and value:
        cost = total_price(parameter.prices, int(value))
        words += f" ({plural(cost, point_name)} in all, on each roll)"
    topic = "" if default else _TOPICS_BY_STANDING[parameter.standing]
    text = typed(list(value) if isinstance(value, Crew) else value)
    return Setting(text, parameter.standing, default, value, words, topic)


def as_typed(value: Any) -> str:
    """A value as it would be typed. It may be a TOML table."""
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{name} = {as_typed(each)}' for name, each in value.items())}}}"
    return typed(list(map(as_typed, value)) if isinstance(value, list | tuple) else value)


def labelled_list(account: Account, *, rules: bool = True) -> list[tuple[str, str]]:
    """An account for a reader: a label and a paragraph for each topic, and then for each stage.

    `rules` can be turned off on a page that says elsewhere how its games are rolled.
    """
    lines: dict[str, list[str]] = {topic: [] for topic in _FIRST_TOPICS}
    for each in account.values():
        if each.topic:
            lines.setdefault(each.topic, []).append(each.told or each.words)
    listed = [(label, _paragraph(parts)) for label, parts in lines.items()]
    listed[1:1] = rules_listed(account.values()) if rules else []
    return [(label, text) for label, text in listed if text]


def rules_listed(settings: Iterable[Setting]) -> list[tuple[str, str]]:
    """A label and a paragraph on how each game is rolled."""
    games: dict[str, list[str]] = {}
    for game, sentences, _ in (each.rules for each in settings if each.rules.sentences):
        games.setdefault(game, []).extend(sentences)
    return [(f"Rules of {game}", _paragraph(sentences)) for game, sentences in games.items()]


def _paragraph(parts: Iterable[str]) -> str:
    """Each part once. Phrases that follow one another share a sentence."""
    runs = groupby(filter(None, dict.fromkeys(parts)), key=lambda part: part.endswith("."))
    return " ".join(
        " ".join(run) if are_sentences else f"{capital('; '.join(run))}."
        for are_sentences, run in runs
    )
