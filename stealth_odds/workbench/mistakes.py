"""Finds the key and the line of a study that an error is about."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from stealth_odds.errors import InputError
from stealth_odds.studies.editing import line_of, value_at
from stealth_odds.studies.sections import KeyPath
from stealth_odds.words import brief, capital, spelling
from stealth_odds.workbench.draft import FILE, Draft, Entry

_LISTS = {"systems": "system", "heists": "heist", "tables": "table", "stages": "stage"}


class Mistake(NamedTuple):
    """What is wrong, and where."""

    message: str  # with the edit to make
    where: str  # in words
    path: KeyPath
    line: int | None


def unreadable(error: InputError, text: str) -> Mistake:
    """A mistake that leaves no form to show, as when the text is not TOML."""
    found = re.search(r"\(at line (\d+)|\(at end of", error.cause)
    line = found and int(found[1] or text.count("\n") + 1)
    return Mistake(str(error), f"Line {line}" if line else "", (), line)


def locate(error: InputError, draft: Draft, last_good: dict[str, Any]) -> Mistake:
    """Where in the study an error arose. The key is a best guess.

    An error says which system, heist, stage or table it is about, but not which key. So each key
    there is scored: by whether the message mentions it or its value, and by whether it differs from
    `last_good`, which is what TOML read from the latest text that had odds.
    """
    place = [step for each in error.place for step in each.split(": ") if step != str(FILE)]
    entry, steps, names = _entry_named(draft.whole, place)
    message = str(InputError(error.cause, error.advice, place=steps))
    said = spelling(" ".join([*(x for x in steps if not x.startswith("heist ")), error.cause]))

    def evidence(path: KeyPath) -> float:
        value, keys = value_at(draft.given, path), path[2:] if entry.path else path
        is_new = bool(last_good) and value != value_at(last_good, path)
        is_quoted = any(repr(x) in error.cause for x in (*keys, value) if isinstance(x, str))
        is_inside = path[: len(entry.path)] == entry.path
        is_shared = path[2:3] != ("stages",) and (is_new or is_quoted)
        if not (is_inside or is_shared) or (path[-1:] == ("name",) and not is_new):
            return 0
        words = [*(x for x in keys if isinstance(x, str) and x != "stages"), str(value)]
        clues = 2 * is_new + 2 * is_quoted + sum(_mentions(said, word) for word in words)
        return float(clues and clues + is_inside / 2)

    # A stage's mistake may lie in what its heist gives to all stages.
    outer = entry.path[:2]
    given, before = (_values_in(value_at(each, outer), outer) for each in (draft.given, last_good))
    best = max([*given, *before], key=evidence)
    path = best if best and evidence(best) else entry.path
    return Mistake(message, capital(", ".join(names)), path, _line(draft, path))


def _line(draft: Draft, path: KeyPath) -> int | None:
    """The line of a key or, if that has been taken out, of what held it."""
    while path and value_at(draft.given, path) is None:
        path = path[:-1]
    return line_of(draft.text, path) if path else None


def _entry_named(entry: Entry, steps: list[str]) -> tuple[Entry, list[str], list[str]]:
    """The innermost entry that an error's place names, the other steps, and the entries' names."""
    for key, noun in _LISTS.items():
        for inner in entry.entries(key):
            known = {
                f"{noun} {x}".lower()
                for x in (repr(inner.name), brief(inner.name), inner.place + 1)
            }
            if steps and steps[0].lower() in known:
                found, rest, names = _entry_named(inner, steps[1:])
                return found, rest, [f"{noun} \u201c{inner.title}\u201d", *names]
    return entry, steps, []


def _values_in(value: Any, path: KeyPath) -> Iterator[KeyPath]:
    """The path of each plain value within a table or a list."""
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from _values_in(value[key], (*path, key))
    else:
        yield path


def _mentions(said: str, word: str) -> bool:
    return bool(word) and bool(
        re.search(rf"(?<![^\W_]){re.escape(spelling(word))}(?![^\W_])", said)
    )
