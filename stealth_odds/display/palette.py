"""One colour for each degree and each system, told apart under every common colour blindness."""

import colorsys
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from stealth_odds.analysis.evaluation.named_chances import MARK
from stealth_odds.systems import all_systems

# Text, secondary text, grid lines and the background.
INK, MUTED, GRID, PAPER = "#000000", "#595959", "#e3e3e3", "#ffffff"
# Text on a light or a dark fill. Unlike INK and PAPER, these are the same in the dark theme.
ON_LIGHT, ON_DARK = "#101010", "#fefefe"
GAIN, LOSS = "#2166ac", "#b3480b"
DEGREE_COLOURS = {
    "exceptional": GAIN,
    "success": "#92c5de",
    "failure": "#fdc98b",
    "dramatic_failure": LOSS,
}


class Style(NamedTuple):
    """How a line looks. Its marker tells it apart without colour."""

    color: str
    marker: str
    linestyle: str = "-"


PLAIN = Style(GAIN, "o")

# Colours from the schemes of Okabe and Ito, and of Paul Tol.
_BUILT_IN_STYLES = (
    Style("#0072b2", "o"),
    Style("#e69f00", "s"),
    Style("#009e73", "^"),
    Style("#d55e00", "D"),
    Style("#cc79a7", "v"),
    Style("#56b4e9", "P"),
    Style("#222222", "X"),
    Style("#882255", "*"),
)
# Each colour is far from those above and before it, with normal sight and red-green blindness.
_DASHED_STYLES = tuple(
    Style(colour, marker, dashes)
    for dashes in ("--", ":")
    for colour, marker in zip(
        ("#3300aa", "#aa55ee", "#775500", "#88bb77", "#cc1144", "#776677", "#334400", "#554488"),
        "<>pdos^v",
        strict=True,
    )
)
_CLEAREST = 3  # of the dashed styles, those whose colours are least like any built-in system's
MOST_LINES = len(_DASHED_STYLES)
DISTINCT_STYLES = (*_BUILT_IN_STYLES, *_DASHED_STYLES)  # for lines that have no order


def system_styles(names: Iterable[str]) -> dict[str, Style]:
    """A line style for each system.

    A built-in system always has the same one. A user's system has a dashed one that its name
    picks, or the first that is free if another system here has that.
    """
    places = {name: system.place for name, system in all_systems().items()}
    styles: dict[str, Style] = {}
    for name in sorted(set(names)):
        start = zlib.crc32(name.encode()) % _CLEAREST
        own = [style for place, style in enumerate(_BUILT_IN_STYLES) if place == places.get(name)]
        wanted = [*own, _DASHED_STYLES[start], *_DASHED_STYLES]
        styles[name] = next((each for each in wanted if each not in styles.values()), wanted[0])
    return styles


def series_styles(count: int) -> list[Style]:
    """Styles for lines that are not systems: from dark to light, as their values have an order."""
    stops = ("#2d1160", "#2166ac", "#2a9d8f", "#d9a400")
    markers = [style.marker for style in DISTINCT_STYLES]
    shares = np.linspace(0, 1, count) if count > 2 else (1 / 3, 1)
    return [Style(blend(stops, shares[line]), markers[line]) for line in range(count)]


# From caught to hidden, through a neutral even chance.
CHANCE_SCALE = ("#e08a3c", "#fdd9ad", "#f7f7f7", "#b5d7e8", "#4f9bcb")


def blend(stops: Iterable[str], share: float) -> str:
    """The colour that lies this share of the way along evenly spaced stops."""
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    places = np.linspace(0, 1, channels.shape[1])
    return "#" + bytes(round(np.interp(share, places, each)) for each in channels).hex()


def scale_of(chance: str) -> tuple[str, ...]:
    """The colours for the named chance, as it runs from 0 to 1. Black is legible on them all."""
    if chance in ("failure", "dramatic_failure", "noticed") or str(chance).startswith("caught"):
        return CHANCE_SCALE[2::-1]
    is_a_share = chance in (*DEGREE_COLOURS, "reached", "escapes", "chance")
    is_a_share = is_a_share or chance in ("exactly", "at_least", "at_most")  # of a roll's values
    is_a_share = is_a_share or str(chance).startswith(MARK)
    return CHANCE_SCALE[2:] if is_a_share else CHANCE_SCALE


# The page's own, in the dark theme. The game that is drawn in black takes the colour of its text.
_IN_THE_DARK = {INK: "#e8e8e8", MUTED: "#b0b0b0", GRID: "#3c3c3c", PAPER: "#171717"}
_IN_THE_DARK |= {"#222222": "#e8e8e8", ON_LIGHT: ON_LIGHT}
_LEAST_LUMINANCE, _LEAST_FOR_TEXT = 0.11, 0.25  # on that paper, contrasts of 2.7 and 5 to 1


def in_the_dark(colour: str, *, is_text: bool = False) -> str:
    """A colour in the dark theme: the same, unless it must be lighter to be seen."""
    if colour in _IN_THE_DARK:
        return _IN_THE_DARK[colour]
    hue, lightness, saturation = colorsys.rgb_to_hls(*(x / 255 for x in bytes.fromhex(colour[1:])))
    while _luminance(colour) < (_LEAST_FOR_TEXT if is_text else _LEAST_LUMINANCE):
        lightness += 0.02
        channels = colorsys.hls_to_rgb(hue, lightness, saturation)
        colour = "#" + bytes(round(255 * each) for each in channels).hex()
    return colour


def _luminance(colour: str) -> float:
    """Relative luminance, with the usual gamma of 2.2 for sRGB's curve."""
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return float(channels**2.2 @ (0.2126, 0.7152, 0.0722))
