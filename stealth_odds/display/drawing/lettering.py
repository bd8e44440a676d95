"""A chart's text: its font, how much room it takes in points, and how it wraps."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from stealth_odds.xml_text import xml_text

SIZE, SMALL, LARGE = 9.0, 8.0, 11.5  # font sizes, in points
LINE_SPACING = 1.3

# matplotlib's own font is on every machine, and wider than those that a browser would use instead.
FAMILY = ["DejaVu Sans", "sans-serif"]
_HINTING_ALLOWANCE = 1.05  # snapping letters to pixels can widen them


def lettering(size: float = SIZE, **style: Any) -> dict[str, Any]:
    """The properties of a text that is shown as typed, and not read as maths."""
    return {"fontsize": size, "fontfamily": FAMILY, "parse_math": False, "usetex": False} | style


@lru_cache(4096)  # a page draws each chart twice, and its charts share labels
def width(text: str, size: float = SIZE, weight: str = "normal") -> float:
    """The width of a text's longest line."""
    return size * max(
        sum(_letter_width(letter, weight) for letter in line) for line in xml_text(text).split("\n")
    )


def widest(texts: Iterable[str], size: float = SIZE) -> float:
    """The width of the widest text."""
    return max((width(text, size) for text in texts), default=0)


def height(text: str, size: float = SIZE) -> float:
    """The height of all a text's lines."""
    return (text.count("\n") + 1) * size * LINE_SPACING if text else 0


def wrap(text: str, room: float, size: float = SIZE, weight: str = "normal") -> str:
    """A text in lines that fit. A word is split only if it cannot fit on a line of its own."""
    lines: list[str] = []
    for word in xml_text(text).split():
        if lines and width(f"{lines[-1]} {word}", size, weight) <= room:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        for letter in word:
            if lines[-1] and width(lines[-1] + letter, size, weight) > room:
                lines.append("")
            lines[-1] += letter
    return "\n".join(lines)


def _is_full_width(letter: str) -> bool:
    """Whether a letter is as wide as it is tall. The reader's own fonts draw those."""
    return unicodedata.east_asian_width(letter) in ("W", "F")


@cache
def _letter_width(letter: str, weight: str) -> float:
    """A letter's width at a font size of 1. It is measured between bars, so that spaces count."""
    if _is_full_width(letter):
        return 1.25 if unicodedata.category(letter) == "So" else _HINTING_ALLOWANCE  # So: emoji

    def measure(text: str) -> float:
        font = FontProperties(family=FAMILY, weight=weight, size=1)
        return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]

    return _HINTING_ALLOWANCE * (measure(f"|{letter}|") - measure("||"))
