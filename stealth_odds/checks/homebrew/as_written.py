"""A declared system's keys as their author would write them, with the short forms of `keys.py`."""

import json
import re
from typing import Any

from stealth_odds.checks.homebrew.keys import Keys
from stealth_odds.words import typed

_ONLY_WORDS = {"name", "title", "prose", "labels"}


def rules_stated(game: Keys, apart_from: set[str]) -> dict[str, Any]:
    """The keys that are not at their defaults, less those that only give something a name."""
    return game.model_dump(exclude=_ONLY_WORDS | apart_from, exclude_defaults=True)


def as_written(key: str, stated: Any) -> str:
    """One key's value, from what `Keys` made of it. Only text inside a table has quotes."""
    if key == "parameters":
        rules = {name: _without(each, "label", "help") for name, each in stated.items()}
        stated = {name: _short(each, "default") for name, each in rules.items()}
    elif key == "counts":
        counts = {name: each | {"face": _faces(each["face"])} for name, each in stated.items()}
        stated = {name: _short(each, "face") for name, each in counts.items()}
    elif key == "dice":
        stated = {name: list(map(_face, faces)) for name, faces in stated.items()}
    elif key == "outcomes":
        stated = {x: next(iter(y)) if [*y.values()] == ["true"] else y for x, y in stated.items()}
    elif key in ("exceptional", "dramatic"):
        stated = [_short(each, "when") for each in stated]
    values = stated if isinstance(stated, list | tuple) else [stated]
    return typed([_as_toml(each) if isinstance(each, dict) else each for each in values])


def _without(table: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key not in keys}


def _short(table: dict[str, Any], main_key: str) -> Any:
    """A table that has only its main key is written as that key's value."""
    return table[main_key] if list(table) == [main_key] else table


def _face(face: int | dict[str, int]) -> int | str:
    """A face of a die of the game's own: "2 step, noise"."""
    if isinstance(face, int):
        return face
    return ", ".join(name if count == 1 else f"{count} {name}" for name, count in face.items())


def _faces(test: str) -> int | str:
    """1 for "face = 1", and ">= 5" for "face >= 5"."""
    if found := re.fullmatch(r"face = (\d{1,9})|face ([<>]=? ?\d+)", test):
        return found[2] or int(found[1])
    return test


def _as_toml(value: Any) -> str:
    if isinstance(value, dict):
        keys = (key if key.isidentifier() else _as_toml(key) for key in value)
        return "{" + ", ".join(map("{} = {}".format, keys, map(_as_toml, value.values()))) + "}"
    return "true" if value == "true" else json.dumps(value, ensure_ascii=False)
