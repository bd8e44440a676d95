"""Drafts between two others: the old one, with only some of the new one's edits."""

import tomllib
from collections.abc import Container, Iterator
from typing import Any

from stealth_odds.studies.study import Study, parse_study
from stealth_odds.toml_text import toml_pairs
from stealth_odds.words import spelling

# The keys that lead to a difference. An entry of a list goes by its place in the old draft.
Difference = tuple[str | int, ...]

_LISTS_OF_ENTRIES = ("systems", "heists", "stages", "tables")
_TABLES_OF_VALUES = ("set", "scene", "crew", "tiers", "parameters", "compare", "conditions")
_WHICH_ENTRIES = -1  # in place of an entry: the list gained some, lost some or has a new order


class MixedDrafts:
    """The differences between two studies' texts, any of which can be made without the rest."""

    def __init__(self, old: Study, new: Study) -> None:
        self._path = old.path
        self._old, self._new = tomllib.loads(old.text), tomllib.loads(new.text)
        self.differences = list(_differences(self._old, self._new, ()))

    def with_only(self, chosen: Container[Difference]) -> Study:
        """The old draft with these differences. An InputError says that they need others."""
        mixed = _mixed(self._old, self._new, (), chosen)
        return parse_study("\n".join(toml_pairs(mixed)), self._path)


def _differences(old: Any, new: Any, path: Difference) -> Iterator[Difference]:
    if old == new:
        return
    if _are_entries(old, new, path):
        places = _old_places(old, new)
        if places != list(range(len(old))):
            yield (*path, _WHICH_ENTRIES)
        for place, entry in zip(places, new, strict=True):
            if place is not None:
                yield from _differences(old[place], entry, (*path, place))
    elif _have_separate_keys(old, new, path):
        old, new = old or {}, new or {}
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), (*path, key))
    else:
        yield path


def _mixed(old: Any, new: Any, path: Difference, chosen: Container[Difference]) -> Any:
    """One value of the mixed draft. None stands for a key that it lacks."""
    if old == new:
        return old
    if _are_entries(old, new, path):
        pairs = list(zip(_old_places(old, new), new, strict=True))
        if (*path, _WHICH_ENTRIES) not in chosen:
            pairs = [(place, dict(pairs).get(place, entry)) for place, entry in enumerate(old)]
        return [
            entry if place is None else _mixed(old[place], entry, (*path, place), chosen)
            for place, entry in pairs
        ]
    if _have_separate_keys(old, new, path):
        old, new = old or {}, new or {}
        values = {x: _mixed(old.get(x), new.get(x), (*path, x), chosen) for x in old | new}
        return {key: value for key, value in values.items() if value is not None} or None
    return new if path in chosen else old


def _are_entries(old: Any, new: Any, path: Difference) -> bool:
    are_lists = isinstance(old, list) and isinstance(new, list)
    is_named_so = bool(path) and spelling(path[-1]) in _LISTS_OF_ENTRIES
    return are_lists and is_named_so and all(isinstance(each, dict) for each in old + new)


def _have_separate_keys(old: Any, new: Any, path: Difference) -> bool:
    """Whether each key is an edit of its own, as in `set`. A table such as `alert` is one rule."""
    is_an_entry = not path or isinstance(path[-1], int)
    holds_values = any(spelling(key) in _TABLES_OF_VALUES for key in path)
    return (is_an_entry or holds_values) and all(isinstance(x, dict | None) for x in (old, new))


def _old_places(old: list[dict[str, Any]], new: list[dict[str, Any]]) -> list[int | None]:
    """Where each new entry was. If as many names came as went, they were renamed in order."""
    before, after = ([entry.get("name") for entry in entries] for entries in (old, new))
    gone = [place for place, name in enumerate(before) if name not in after]
    renamed = iter(gone if len(old) == len(new) else ())
    return [before.index(name) if name in before else next(renamed, None) for name in after]
