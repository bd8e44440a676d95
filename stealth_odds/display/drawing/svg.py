"""Draws a figure as SVG, with our own pen for its words, ticks and legend.

matplotlib would spend most of a report's time on building and measuring those. It would also place
each line of a label by its width in a font that the reader may not have. Here the reader's browser
lines them up.
"""

import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.transforms import IdentityTransform, Transform

from stealth_odds.display.drawing.lettering import FAMILY, LARGE, SIZE, height, widest, width
from stealth_odds.display.drawing.pen import (
    AFTER_KEY,
    BETWEEN_COLUMNS,
    BETWEEN_ROWS,
    GAP,
    KEY_LENGTH,
    Direction,
    Legend,
    Pen,
)
from stealth_odds.display.palette import GRID, INK, MUTED

_POINTS_PER_INCH = 72
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_ASCENT, _LINE_PITCH = 0.78, 1.2  # as multiples of the size of the type
# For each alignment, the share of a text that lies to the left of its point, or above it.
_SHARE_BEFORE = {"left": 0, "top": 0, "center": 0.5, "right": 1, "bottom": 1}
_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}


def svg_text(figure: Figure) -> str:
    """The figure as an SVG file, which says nothing of when or how it was made."""
    out = io.StringIO()
    figure.set_dpi(_POINTS_PER_INCH)
    across, down = figure.get_size_inches() * _POINTS_PER_INCH
    renderer = RendererSVG(across, down, out, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
    figure.draw(renderer)
    renderer.finalize()  # type: ignore[no-untyped-call]
    return out.getvalue()


class _Tickless:
    """An axis whose ticks are never built. matplotlib builds them to give them a clip path."""

    def set_clip_path(self, *_: object, **__: object) -> None:
        pass


class _XAxis(_Tickless, XAxis): ...


class _YAxis(_Tickless, YAxis): ...


class SvgAxes(Axes):
    """An Axes that draws only data, and leaves the rest to an `SvgPen`."""

    def _init_axis(self) -> None:  # the hook by which a projection gives its own axes
        self.xaxis, self.yaxis = _XAxis(self, clear=False), _YAxis(self, clear=False)

    def grid(self, *_: object, **__: object) -> None:
        """The pen draws any grid."""

    def tick_params(self, *_: object, **__: object) -> None:
        """It has no ticks to style."""


class _Lettering(Artist):
    """All of a chart's words. Their places are known only when it is drawn."""

    zorder = 3

    def __init__(self) -> None:
        super().__init__()
        self.jobs: list[Callable[[RendererSVG], None]] = []

    def draw(self, renderer: RendererBase) -> None:
        svg = cast(RendererSVG, renderer)
        writer: Any = svg.writer  # matplotlib gives it no types
        writer.start("g", {"font-family": ", ".join(FAMILY)})
        for job in self.jobs:
            job(svg)
        writer.end("g")


class SvgPen(Pen):
    """A pen for an `SvgAxes`."""

    def __init__(self, ax: SvgAxes) -> None:
        self.ax, self._lettering = ax, _Lettering()
        self._ticks: dict[Direction, tuple[Any, Sequence[str], int]] = {}
        self._axis_titles: dict[Direction, tuple[str, Transform]] = {}
        ax.set_axis_off()
        ax.set_title("", y=1)  # or matplotlib would measure the axes, to place it
        ax.add_artist(self._lettering)
        self._lettering.jobs.append(self._write_axes)

    def text(self, x: float, y: float, text: str, transform: Transform, **style: Any) -> None:
        def write(svg: RendererSVG) -> None:
            across, up = transform.transform((x, y))
            _write(svg, across, up, text, **style)

        self._lettering.jobs.append(write)

    def ticks(self, axis: Direction, places: Any, labels: Sequence[str], rotation: int = 0) -> None:
        self._ticks[axis] = places, labels, rotation

    def grid(self, axis: Direction) -> None:
        places = self._ticks[axis][0]
        if axis == "x":
            ends, transform = [[(x, 0), (x, 1)] for x in places], self.ax.get_xaxis_transform()
        else:
            ends, transform = [[(0, y), (1, y)] for y in places], self.ax.get_yaxis_transform()
        lines = LineCollection(ends, colors=GRID, linewidths=0.8, zorder=0.5, transform=transform)
        self.ax.add_collection(lines, autolim=False)

    def axis_title(self, axis: Direction, title: str, transform: Transform) -> None:
        self._axis_titles[axis] = title, transform

    def title(self, title: str, transform: Transform) -> None:
        self.text(0, 1, title, transform, size=LARGE, fontweight="bold")

    def legend(self, columns: Sequence[Legend], transform: Transform) -> None:
        self._lettering.jobs.append(partial(_draw_legend, columns, transform))

    def _write_axes(self, svg: RendererSVG) -> None:
        places, labels, rotation = self._ticks.get("x", ((), (), 0))
        for place, label in zip(places, labels, strict=True):
            x, y = self.ax.get_xaxis_transform().transform((place, 0))
            _write(svg, x, y - GAP, label, ha="center", va="top", rotation=rotation)
        places, labels, _ = self._ticks.get("y", ((), (), 0))
        for place, label in zip(places, labels, strict=True):
            x, y = self.ax.get_yaxis_transform().transform((0, place))
            _write(svg, x - GAP, y, label, ha="right", va="center")
        for axis, (title, transform) in self._axis_titles.items():
            if axis == "x":
                x, y = transform.transform((0.5, 0))
                _write(svg, x, y, title, ha="center", va="top", color=MUTED)
            else:
                x, y = transform.transform((0, 0.5))
                _write(svg, x, y, title, ha="right", va="center", color=MUTED, rotation=90)


def _write(
    svg: RendererSVG,
    x: float,
    y: float,
    text: str,
    *,
    size: float = SIZE,
    ha: str = "left",
    va: str = "bottom",
    color: str = INK,
    fontweight: str = "normal",
    rotation: int = 0,
    bbox: dict[str, Any] | None = None,
) -> None:
    """Writes text at so many points from the bottom left. Turned on end, it reads upwards."""
    writer: Any = svg.writer
    lines, y = text.splitlines(), svg.height - y
    along, across = _SHARE_BEFORE[ha], _SHARE_BEFORE[va]
    looks = {"font-size": f"{size:g}", "fill": color}
    if rotation:
        along, across = 1 - across, along
        looks["transform"] = f"rotate(-90 {x:.2f} {y:.2f})"
    if fontweight != "normal":
        looks["font-weight"] = fontweight
    tall = size * (1 + _LINE_PITCH * (len(lines) - 1))
    top = y - across * tall
    if bbox and lines:
        pad, wide = bbox["pad"], width(text, size, fontweight)
        box = {"x": x - along * wide - pad, "y": top - pad}
        box |= {"width": wide + 2 * pad, "height": tall + 2 * pad}
        edges = {name: f"{value:.2f}" for name, value in box.items()}
        writer.element("rect", attrib=edges | {"fill": to_hex(bbox["facecolor"])})
    for number, line in enumerate(lines):
        baseline = top + size * (_ASCENT + _LINE_PITCH * number)
        place = {"x": f"{x:.2f}", "y": f"{baseline:.2f}", "text-anchor": _ANCHORS[along]}
        writer.element("text", line, attrib=place | looks)


def _draw_legend(columns: Sequence[Legend], transform: Transform, svg: RendererSVG) -> None:
    left, top = transform.transform((0, 0))
    for column in columns:
        y, start = top, left + (KEY_LENGTH + AFTER_KEY) * SIZE
        for handle, label in column:
            middle = y - height(label) / 2
            _key(handle, left, middle).draw(svg)
            _write(svg, start, middle, label, va="center")
            y -= height(label) + BETWEEN_ROWS * SIZE
        left = start + widest(label for _, label in column) + BETWEEN_COLUMNS * SIZE


def _key(handle: Artist, left: float, middle: float) -> Artist:
    """A short line or a small block that looks as `handle` does."""
    length, tall = KEY_LENGTH * SIZE, 0.9 * SIZE
    key: Artist
    if isinstance(handle, Patch):
        key = Rectangle((left, middle - tall / 2), length, tall)
    else:
        key = Line2D([left, left + length / 2, left + length], [middle] * 3, markevery=[1])
    key.update_from(handle)
    key.set_transform(IdentityTransform())
    key.set_clip_on(False)
    return key
