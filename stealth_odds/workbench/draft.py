"""A study's text as it stands, which may have mistakes, and what the visitor is looking at."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from stealth_odds.checks.catalog import Catalog
from stealth_odds.errors import InputError
from stealth_odds.studies import editing
from stealth_odds.studies.catalog import catalog_of
from stealth_odds.studies.sections import KeyPath
from stealth_odds.studies.spec import read_spec
from stealth_odds.studies.study import Study, parse_study
from stealth_odds.studies.toml_errors import explain_toml_error
from stealth_odds.systems import CATALOG
from stealth_odds.words import spelling

FILE = Path("study.toml")  # the first step in the place of every error

# What the visitor is looking at, which the study does not hold: {"tab": "heist", "heist": "ferry"}.
View = Mapping[str, str]


@dataclass(frozen=True)
class Draft:
    """A study's text, and what can be read from it."""

    text: str
    earlier_games: Catalog  # these stand in while the study's own games have a mistake
    opened: str = ""  # the text when it was opened

    @cached_property
    def given(self) -> dict[str, Any]:
        """What TOML reads from it. Forms need no more than that."""
        try:
            return tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise explain_toml_error(error, self.text) from None

    @cached_property
    def games(self) -> Catalog:
        """The games that it can name."""
        try:
            return catalog_of(read_spec(self.text).model_copy(update={"heists": []}))
        except InputError:
            return self.earlier_games

    @cached_property
    def study(self) -> Study:
        """The study. Reading it finds most mistakes."""
        return parse_without_case_tables(self.text, FILE)

    @property
    def whole(self) -> "Entry":
        """The top of the study."""
        return Entry(self, ())

    @property
    def heists_and_tables(self) -> list["Entry"]:
        """Each heist, and then each table. No two of them may have the same name."""
        return self.whole.entries("heists") + self.whole.entries("tables")

    def pending_table(self, table: Mapping[str, Any]) -> "Entry":
        """A table that the study lacks. It joins the study when one of its keys is first edited."""
        return self.with_text(self.whole.add("tables", table)).whole.entries("tables")[-1]

    def with_text(self, text: str) -> "Draft":
        """The same draft after an edit."""
        return self if text == self.text else Draft(text, self.games, self.opened)


@dataclass(frozen=True)
class Entry:
    """One of a draft's TOML tables, such as a heist or a stage. Each change gives the new text."""

    draft: Draft
    path: KeyPath

    def get(self, *keys: str | int) -> Any:
        """The value under some keys, or None."""
        return editing.value_at(self.draft.given, (*self.path, *keys))

    def table(self, *keys: str | int) -> dict[str, Any]:
        """The table under some keys. It is empty if something else is there."""
        found = self.get(*keys)
        return found if isinstance(found, dict) else {}

    def names(self, *keys: str | int) -> list[str]:
        """The name or the list of names under some keys."""
        found = self.get(*keys)
        listed = found if isinstance(found, list) else [found]
        return [str(each) for each in listed if each is not None]

    def entries(self, key: str) -> list["Entry"]:
        """The tables in a list."""
        found = self.get(key)
        listed = enumerate(found) if isinstance(found, list) else ()
        return [Entry(self.draft, (*self.path, key, at)) for at, x in listed if isinstance(x, dict)]

    @property
    def name(self) -> str:
        """Its name, as text."""
        return "" if self.get("name") is None else str(self.get("name"))

    @property
    def title(self) -> str:
        """Its title, or else its name."""
        return str(self.get("title") or self.name)

    @property
    def place(self) -> int:
        """Its place in its list."""
        return int(self.path[-1])

    def put(self, keys: KeyPath, value: Any, text: str | None = None) -> str:
        """The draft's text, or one that is already changed, with a value here. None removes it."""
        text, path = self.draft.text if text is None else text, (*self.path, *keys)
        return editing.remove(text, path) if value is None else editing.put(text, path, value)

    def add(self, key: str, entry: Any, text: str | None = None) -> str:
        """The text with one more entry at the end of a list."""
        text = self.draft.text if text is None else text
        listed = editing.value_at(tomllib.loads(text), (*self.path, key))
        if not isinstance(listed, list | None):
            heading = ".".join(each for each in (*self.path, key) if isinstance(each, str))
            raise InputError(f"{key} must be a list, with double brackets as in [[{heading}]].")
        return editing.insert(text, (*self.path, key, len(listed or ())), entry)

    def removed(self, text: str | None = None) -> str:
        """The text without it."""
        return self.put((), None, text)


def parse_without_case_tables(text: str, path: Path) -> Study:
    """A study, less any table whose cases are in another file, which a page cannot open."""
    for table in reversed(Draft(text, CATALOG).whole.entries("tables")):
        if table.get("cases") is not None:
            text = table.removed(text)
    return parse_study(text, path)


def unused_name(wanted: str, taken: list[str], joint: str = " ") -> str:
    """A name, with a number after it if it is taken."""
    names = (wanted, *(f"{wanted}{joint}{number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if spelling(name) not in map(spelling, taken))


def unused_table_name(draft: Draft, wanted: str) -> str:
    """A name for a new table or heist."""
    return unused_name(wanted, [each.name for each in draft.heists_and_tables], "-")
