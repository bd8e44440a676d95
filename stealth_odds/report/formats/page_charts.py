"""A chart for a web page: wide, narrow, and in parts if it is too long for a sheet of paper."""

import math
import re
from itertools import pairwise
from typing import Any, NamedTuple

from stealth_odds.display.drawing.layout import RowArea
from stealth_odds.display.images import svg, svg_with_rows, with_dark_theme
from stealth_odds.display.plot import Chart

# In the chart's own points. Printed 14 cm wide, this leaves room for a heading and a finding.
_TALLEST_ON_PAPER = 790


class PageChart(NamedTuple):
    """One chart's SVG pictures."""

    wide: str
    narrow: str
    parts: list[str]  # for paper, or none if `wide` fits on one sheet


def page_chart(data: Any, chart: Chart) -> PageChart:
    """Draws a chart for each medium."""
    wide, area = svg_with_rows(data, chart)
    narrow = svg(data, chart, narrow=True)
    return PageChart(with_dark_theme(wide), with_dark_theme(narrow), _parts(wide, area))


def _parts(picture: str, area: RowArea) -> list[str]:
    """The picture cut between its rows. Each part has the title, the axis and the legend."""
    width, height = map(float, re.findall(r'viewBox="0 0 (\S+) (\S+)"', picture)[0])
    if height <= _TALLEST_ON_PAPER or area.rows < 2:
        return []
    pitch, below = (area.bottom - area.top) / area.rows, height - area.bottom
    most = max(1, int((_TALLEST_ON_PAPER - area.top - below) / pitch))
    count = math.ceil(area.rows / most)
    cuts = [area.top + pitch * math.ceil(area.rows * part / count) for part in range(count + 1)]
    drawing = picture[picture.index(">") + 1 : picture.rindex("</svg>")]
    return [
        _stacked(drawing, width, [(0, area.top), (start, end), (area.bottom, height)])
        for start, end in pairwise(cuts)
    ]


def _stacked(drawing: str, width: float, strips: list[tuple[float, float]]) -> str:
    """A picture of some strips of a drawing, each given by its top and bottom, one on another."""
    windows, height = [], 0.0
    for top, bottom in strips:
        tall = bottom - top
        windows.append(
            f'<svg y="{height:.2f}" width="{width:g}" height="{tall:.2f}" '
            f'viewBox="0 {top:.2f} {width:g} {tall:.2f}"><use href="#whole"/></svg>'
        )
        height += tall
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width:g}pt" height="{height:.2f}pt" viewBox="0 0 {width:g} {height:.2f}">'
        f'<defs><g id="whole">{drawing}</g></defs>{"".join(windows)}</svg>'
    )
