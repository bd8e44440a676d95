"""A study's own dice, whose faces carry numbers or symbols."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BeforeValidator

from stealth_odds import limits
from stealth_odds.checks.homebrew.key_types import Rating, name_in_formulas
from stealth_odds.errors import InputError, at
from stealth_odds.words import brief, listing

Symbols = dict[str, int]  # how many of each a face shows

_BLANKS = ("", "-", "blank")
_SYMBOL = re.compile(r"(?:(\d{1,2})\s*)?([^\s,+]+)")


def faces_in_words(faces: Iterable[int | Symbols]) -> str:
    """A die's faces, as in "blank; hit; 2 hit and noise"."""
    return "; ".join(map(_face, faces))


def _face(face: int | Symbols) -> str:
    if isinstance(face, int):
        return str(face)
    return listing(name if n == 1 else f"{n} {name}" for name, n in face.items()) or "blank"


def _read_faces(given: Any) -> Any:
    if not (isinstance(given, list | tuple) and 0 < len(given) <= limits.SIDES):
        raise InputError(
            f"{brief(given)} is no list of faces.",
            'Write it like [0, 0, 1, 2] or ["", "hit", "hit hit", "hit noise"].',
        )
    if len({type(each) is int for each in given}) > 1:
        raise InputError(
            "Its faces are either all numbers or all symbols.", 'For a blank face, write "".'
        )
    return [_symbols(each) if isinstance(each, str) else each for each in given]


def _symbols(face: str) -> Symbols:
    """From a face as it is written: "hit", "hit, noise" or "2 hit"."""
    found: Counter[str] = Counter()
    for times, word in [] if face.strip().casefold() in _BLANKS else _SYMBOL.findall(face):
        with at(f"the face {brief(face)}"):
            found[name_in_formulas(word)] += int(times or 1)
    return dict(found)


Faces = Annotated[tuple[Rating | Symbols, ...], BeforeValidator(_read_faces)]
