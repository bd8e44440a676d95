"""Studies to start from: the starter, a gallery of games and heists, and the built-in games."""

import tomllib
from importlib.resources import files

from stealth_odds.words import choose

_STUDIES = files("stealth_odds.studies")
_HEADING = """\
# {title}.
# Any rulings, tiers and conditions are ours, not the game's. Change them to suit your table.
#
#   stealth-odds report THIS_FILE -o report  writes its tables up, with charts
#   stealth-odds verify THIS_FILE --update   records today's numbers; commit them
#   stealth-odds verify THIS_FILE            fails when an edit moves one, and says why

version = 1
"""


def example_titles() -> dict[str, str]:
    """Each study in the gallery, by name, with its title."""
    return {name: tomllib.loads(text)["title"] for name, text in _gallery().items()}


def example_text(name: str | None, file_name: str = "study.toml") -> str:
    """A study from the gallery, or with no name the starter, for a file that is called this."""
    if name is None:
        text = _STUDIES.joinpath("starter.toml").read_text(encoding="utf-8")
    else:
        name = choose(name, _gallery(), "example")
        text = _HEADING.format(title=example_titles()[name]) + _gallery()[name]
    return text.replace("THIS_FILE", file_name)


def game_copies() -> dict[str, str]:
    """By a built-in system's name, a `[[systems]]` entry that declares its central roll.

    The entry is named like `my_fate`. Shadowrun has none, since its sneak's roll sets the number
    that the observers' dice must reach, and no key can say that.
    """
    return _texts_in("copies")


def _gallery() -> dict[str, str]:
    return _texts_in("gallery")


def _texts_in(folder: str) -> dict[str, str]:
    studies = sorted(_STUDIES.joinpath(folder).iterdir(), key=lambda each: each.name)
    return {
        each.name.removesuffix(".toml"): each.read_text(encoding="utf-8")
        for each in studies
        if each.name.endswith(".toml")
    }
