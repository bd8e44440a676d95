"""The studies that a visitor can start from."""

from collections.abc import Mapping
from importlib.resources import files
from typing import TypedDict

from stealth_odds.studies.examples import example_text, example_titles
from stealth_odds.systems import CATALOG
from stealth_odds.toml_text import toml_pairs
from stealth_odds.workbench.draft import Draft
from stealth_odds.workbench.encounter import encounter_of
from stealth_odds.workbench.game_form import BLANK_GAME
from stealth_odds.workbench.heist_form import with_new_heist

EXAMPLE = files(__package__).joinpath("example.toml").read_text(encoding="utf-8")


class Start(TypedDict):
    """A study to start from, under a heading."""

    heading: str
    title: str
    text: str


def starts() -> list[Start]:
    """Blank forms, the built-in games and the gallery."""
    dice = _titled("My dice").whole.add("tables", {"name": "dice", "dice": ["2d6", "d12"]})
    with_spends = BLANK_GAME | {"spends": [{"reroll": True}]}
    game, heist = (_with_game(_titled(x), with_spends) for x in ("My game", "My heist"))
    own = {
        "Dice": dice,
        "A game": _with_encounter(game, "my_game"),
        "A heist": with_new_heist(heist, "my_game", "my-heist"),
        "The example": EXAMPLE,
    }
    built_in = {
        x.title: _with_encounter(_titled(x.title), x.name) for x in CATALOG.copy().systems.values()
    }
    gallery = {title: example_text(name) for name, title in example_titles().items()}
    headings = {"Your own": own, "A built-in game": built_in, "From the gallery": gallery}
    return [
        Start(heading=heading, title=title, text=text)
        for heading, texts in headings.items()
        for title, text in texts.items()
    ]


def _titled(title: str) -> Draft:
    return Draft("".join(f"{x}\n" for x in toml_pairs({"version": 1, "title": title})), CATALOG)


def _with_game(draft: Draft, game: Mapping[str, object]) -> Draft:
    return draft.with_text(draft.whole.add("systems", game))


def _with_encounter(draft: Draft, game: str) -> str:
    return encounter_of(draft, draft.games.systems[game]).entry.draft.text
