"""Moves a study's heists from a built-in game to its copy, which has only plain modifiers."""

from collections.abc import Iterator
from contextlib import suppress
from math import isclose
from typing import Any

from stealth_odds.checks.challenge import Challenge
from stealth_odds.errors import InputError
from stealth_odds.words import spelling
from stealth_odds.workbench.draft import Draft, Entry

_SHIFTS = sorted(range(-20, 21), key=abs)


def users_of(draft: Draft, check: str) -> list[Entry]:
    """The heists and stages that name a check."""
    heists = draft.whole.entries("heists")
    entries = [*heists, *(stage for heist in heists for stage in heist.entries("stages"))]
    return [each for each in entries if spelling(each.get("check")) == spelling(check)]


def with_heists_moved(draft: Draft, text: str, old: str, new: str) -> str:
    """A text that has the copy, with the heists using its check.

    A setting that the copy lacks, such as darkness, becomes the modifier that does the same. If
    that would change a heist's odds, it stays, to be marked as a mistake.
    """
    for entry in users_of(draft, old):
        text = entry.put(("check",), new, text)
    with suppress(InputError):
        converted = _converted(draft, text, old, draft.with_text(text).games.check(new))
        before, after = draft.study.heists, draft.with_text(converted).study.heists
        if all(_are_alike(before[name], after[name]) for name in before):
            return converted
    return text


def _converted(draft: Draft, text: str, old: str, copy: type[Challenge]) -> str:
    lacking = draft.games.check(old).declared.keys() - copy.declared.keys()
    for entry, heist in zip(
        draft.whole.entries("heists"), draft.study.heists.values(), strict=True
    ):
        for stage, check in zip(entry.entries("stages"), heist.stage_checks.values(), strict=True):
            if check.base_check.name == old and lacking & check.base_check.changes.keys():
                for name, value in next(_equivalents(check.base_check, copy), {}).items():
                    text = stage.put(("set", name), value, text)
            for name in lacking if check.base_check.name == old else ():
                text = entry.put(("set", name), None, stage.put(("set", name), None, text))
    return text


def _equivalents(check: Challenge, copy: type[Challenge]) -> Iterator[dict[str, Any]]:
    """Values that give the copy the check's odds: a modifier, or guards on the usual scale."""
    kept = {name: value for name, value in check.changes.items() if name in copy.declared}
    scales = [x for x in check.declared.values() if x.instead_of and x.name in check.changes]
    for shift in _SHIFTS:
        tries: list[dict[str, Any]] = [{"modifier": shift}, {"observer_modifier": shift}]
        if scales:
            ratings = check.value_of(scales[0].name)
            tries = [{scales[0].instead_of: [each + shift for each in ratings]}]
        for values in tries:
            with suppress(InputError):
                if _are_alike(check, copy(**kept | values)):
                    yield values


def _are_alike(one: Challenge, other: Challenge) -> bool:
    return isclose(one.odds().hidden, other.odds().hidden, abs_tol=1e-12)
