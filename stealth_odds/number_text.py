"""Numbers as people type them, alone or several: `+3`, `1-10`, `0..30 step 5`, `[5,4],[5,5]`."""

import re
from collections.abc import Container
from fractions import Fraction
from typing import Any

from stealth_odds import limits
from stealth_odds.errors import InputError
from stealth_odds.words import brief, spelling

DASHES = "\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}"

_DASH = re.compile(f"[{DASHES}]")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:_\d{3})*(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)
_END = r"\s*([-+]?\d{1,12}(?:\.\d{1,12})?)\s*"
_TO = r"(?:\.\.|to|(?<! )-|-(?= ))"  # "0 -3" is no range, but a list of two numbers
_RANGE = re.compile(rf"{_END}{_TO}{_END}(?:(?:\.\.|step|by){_END})?", re.IGNORECASE)
_ITEM = re.compile(r"(?:\[[^][]*\]|[^,])+")  # up to the next comma that is outside brackets


def with_hyphens(text: str) -> str:
    """The text with a hyphen for each dash or minus sign that a word processor has put in it."""
    return _DASH.sub("-", text)


def parse_number(text: str) -> int | float | None:
    """The one number that the whole text spells, or None. A whole number is an int."""
    plain = with_hyphens(text).strip()
    if not _NUMBER.fullmatch(plain):
        return None
    number = float(plain)
    return int(number) if number.is_integer() else number


def parse_percent(given: object) -> float | None:
    """Text such as `30%` as a share of 1, or None for anything else."""
    text = given.strip() if isinstance(given, str) else ""
    number = parse_number(text[:-1]) if text.endswith("%") else None
    return None if number is None else number / 100


def is_range(given: object) -> bool:
    """Whether this is text such as `0-3` or `0..3`."""
    return isinstance(given, str) and bool(_RANGE.fullmatch(with_hyphens(given)))


def range_ends(text: str) -> tuple[str, str] | None:
    """The two ends of a range that has no step, or None if the text is no such range."""
    found = _RANGE.fullmatch(with_hyphens(text))
    return (found[1], found[2]) if found and not found[3] else None


def expand_ranges(given: Any, names: Container[str] = ()) -> list[Any]:
    """The items of a list or of comma-separated text, with each range replaced by its numbers.

    `names` are in plain spelling. They stay as they are, as a choice that is called "1-2" must.
    """
    items = _ITEM.findall(given) if isinstance(given, str) else given
    values: list[Any] = []
    for item in items if isinstance(items, list) else [items]:
        looks_like_range = is_range(item) or (isinstance(item, str) and ".." in item)
        if looks_like_range and spelling(item) not in names:
            values += _numbers_in_range(item, most=limits.CELLS - len(values))
        else:
            values.append(item)
    return values


def _numbers_in_range(text: str, most: int) -> list[Any]:
    found = _RANGE.fullmatch(with_hyphens(text))
    if not found or not Fraction(found[3] or 1):
        raise InputError(f"A range is like 1..10, -3..3 or 0..30 step 5, not {brief(text)}.")
    start, stop, size = Fraction(found[1]), Fraction(found[2]), abs(Fraction(found[3] or 1))
    count = abs(stop - start) // size + 1
    step = size if stop >= start else -size
    if count > most:
        raise InputError(f"{text.strip()} has {count:,} values. The limit is {limits.CELLS:,}.")
    if start.denominator == step.denominator == 1:
        return list(range(int(start), int(start + count * step), int(step)))
    return [float(start + place * step) for place in range(count)]
