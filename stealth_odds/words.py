"""Names as people type them, and numbers as people read them."""

import difflib
import re
import reprlib
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from stealth_odds.errors import InputError

T = TypeVar("T")

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80


def spelling(name: object) -> str:
    """A name's plain form: case is ignored, and spaces, hyphens and underscores are alike."""
    return _spelling(str(name))


@lru_cache(maxsize=4096)
def _spelling(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def brief(value: object) -> str:
    """A user's value, short enough for a message."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "a huge number"
    return _brief.repr(value)


def suggestion(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the nearest spelling, if one is near."""
    spellings = {spelling(each): each for each in known}
    near = difflib.get_close_matches(spelling(name)[:80], spellings, n=1)
    return f" Did you mean {spellings[near[0]]!r}?" if near else ""


def choose(name: object, known: Iterable[T], what: str) -> T:
    """The one of `known` that `name` spells."""
    options = {spelling(each): each for each in known}
    if (plain := spelling(name)) in options:
        return options[plain]
    choices = ", ".join(map(str, options.values())) or "none"
    raise InputError(
        f"Unknown {what} {brief(name)}.",
        f"{suggestion(name, options.values())} Choose from: {choices}.".lstrip(),
    )


def require_names(names: Iterable[object], what: str) -> None:
    """Refuses names that could not be told apart, or stand before the dot in "yard.observers"."""
    seen: dict[str, object] = {}
    for name in names:
        if not isinstance(name, str) or not name.strip() or "." in name:
            raise InputError(f"A {what}'s name must be text with no dot in it, not {brief(name)}.")
        if spelling(name) in seen:
            raise InputError(
                f"Two {what}s are called {seen[spelling(name)]!r} and {name!r}. Their names must "
                "differ by more than case, spaces and hyphens."
            )
        seen[spelling(name)] = name


def listing(items: Iterable[object], last: str = "and") -> str:
    """Items as in a sentence: 'a, b and c'."""
    *most, final = [str(item) for item in items] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def numbers_last(phrases: Iterable[str]) -> list[str]:
    """Phrases in an order that keeps numbers apart: "2 points and the alarm at 6"."""
    return sorted(phrases, key=lambda phrase: phrase[-1:].isdigit())


def at_most(most: int, items: Iterable[str]) -> list[str]:
    """No more than `most` items. If there are too many, the last counts the rest: "4 more"."""
    named = list(items)
    if len(named) > most:
        named[most - 1 :] = [f"{len(named) - most + 1:,} more"]
    return named


def capital(sentence: str) -> str:
    """A sentence with a capital first letter, and no other letter changed."""
    return sentence[:1].upper() + sentence[1:]


def spaced(name: object) -> str:
    """A name with spaces for the underscores inside it."""
    text = str(name)
    return text.replace("_", " ") if text.isidentifier() and text == text.strip("_") else text


def with_article(word: object) -> str:
    """A word with "a" or "an" before it."""
    return f"{'an' if str(word)[:1].lower() in 'aeiou' else 'a'} {spaced(word)}"


def quoted(text: object) -> str:
    """An author's own title or label, in a sentence."""
    return f"\u201c{text}\u201d"


def named(name: str) -> str:
    """A user's name for something, in a sentence. It is quoted, unless a capital sets it apart."""
    return name if name[0].isupper() else quoted(name)


def amount(value: float) -> str:
    """A mean such as loot, for a sentence or a chart: whole, or to three figures if small."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 2) + 0.0:.3g}"


_UNCOUNTED = {
    *("courage", "energy", "fate", "focus", "fortune", "grit", "heat", "hope"),
    *("inspiration", "karma", "luck", "mana", "momentum", "nerve", "resolve", "stamina", "strain"),
    *("stress", "willpower"),
}


def plural_of(noun: str) -> str:
    """A noun for several: "legs", "pushes", "Bennies", but "luck"."""
    if noun.lower() in _UNCOUNTED:
        return noun
    if re.search(r"(s|x|z|sh|ch)$", noun):
        return f"{noun}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def plural(count: int, one: str, many: str = "") -> str:
    """A count with its noun: '1 leg', '3 legs'."""
    return f"{count:,} {one if count == 1 else many or plural_of(one)}"


MOST_DIGITS = 12  # decimal places of a percentage that anyone may ask for


def percent(chance: float, digits: int = 2, *, sampled: bool = False) -> str:
    """A chance as text. Only the impossible is 0% and only the certain is 100%."""
    if chance in (0, 1):
        if sampled:
            return "all seen" if chance else "none seen"
        return f"{chance:.0%}"
    # The nudge rounds a half up, whichever side of it float noise has left the chance.
    text, least = f"{100 * chance * (1 + 1e-13):.{digits}f}", 10.0**-digits
    if float(text) == 0:
        return f"<{least:.{digits}f}%"
    if float(text) == 100:
        return f">{100 - least:.{digits}f}%"
    return f"{text}%"


def range_in_words(low: float, high: float, *, is_chance: bool) -> str:
    """A range as its author gave it: "40% to 90%", "2 to 10"."""
    return " to ".join(f"{100 * end:.10g}%" if is_chance else f"{end:.10g}" for end in (low, high))


def digits_outside(value: float, low: float, high: float) -> int:
    """The fewest decimals, and at least one, with which a value still shows as outside a range."""
    return next((n for n in range(1, 10) if not low - 1e-11 <= round(value, n) <= high + 1e-11), 10)


def percent_outside(chance: float, low: float, high: float) -> str:
    """A chance with enough digits to show that it misses a range: 55.56%, if 55.6% is wanted."""
    return percent(chance, digits_outside(100 * chance, 100 * low, 100 * high))


def points(change: float, digits: int = 2) -> str:
    """A signed change in percentage points. Only no change at all is 0."""
    size = decimal_text(abs(change), digits)
    if size.startswith("<"):
        return f"{'up' if change > 0 else 'down'} {size}"
    return f"{'+' if change > 0 else '-'}{size}" if change else size


def decimal_text(value: float, digits: int = 2) -> str:
    """A mean or a distance. Only nothing at all is 0."""
    if value == 0:
        return "0"
    text = f"{value:.{digits}f}"
    return text if float(text) else f"{'<' if value > 0 else '>-'}{10.0**-digits:.{digits}f}"


def percentage_points(size: float) -> str:
    """A difference between chances. It is named in full, since "points" are what players spend."""
    return f"{size:.1f} percentage points"


def typed(value: object) -> str:
    """A parameter's value as it would be typed in a terminal or a spreadsheet."""
    if isinstance(value, tuple | list):
        return ", ".join(map(typed, value)) or "none"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else str(value)
