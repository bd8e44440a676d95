"""The title, legend and margins of every chart, each given the room that its text needs.

matplotlib's constrained layout is not used. It settles margins only when the figure is drawn, and
a chart must know them sooner, to wrap its labels, choose its ticks and set the figure's height.
"""

import math
from typing import NamedTuple, NoReturn

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec, SubplotSpec
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.transforms import Bbox, ScaledTranslation, Transform

from stealth_odds.display.drawing.lettering import LARGE, SIZE, height, widest, wrap
from stealth_odds.display.drawing.pen import BETWEEN_ROWS, Pen
from stealth_odds.display.drawing.pen import GAP as GAP
from stealth_odds.display.drawing.pen import Legend as Legend
from stealth_odds.display.drawing.svg import SvgAxes, SvgPen
from stealth_odds.display.palette import MUTED
from stealth_odds.errors import InputError
from stealth_odds.words import brief

WIDE, NARROW = 7.5, 3.7  # inches; the narrow one fills a phone's screen at its natural size

_POINTS_PER_INCH = 72
_PADDING = 6.0  # points left blank around a chart
_HEADINGS_HEIGHT = 110.0  # about how many points the titles, x axis and legend take


class RowArea(NamedTuple):
    """Where a chart's rows are, in points from its top. They are all of one height."""

    top: float = 0
    bottom: float = 0
    rows: int = 0


class ChartFigure(Figure):
    """A figure that holds one chart, and takes the height that the chart needs."""

    row_area = RowArea()


class Layout:
    """An Axes and the room around it. Every length is in points.

    Attributes:
        width: The width of the whole chart, margins included.
        height: The height that the data should have, without the margins.
        row_count: How many equal rows fill that height, if a page may break between them.
        left, right, top, bottom: The margins, which grow as labels are added.
    """

    def __init__(self, ax: Axes | None) -> None:
        self._owns_figure = ax is None
        if ax is None:
            import matplotlib.pyplot as plt

            ax = plt.figure(
                FigureClass=ChartFigure, figsize=(WIDE, WIDE), layout="none"
            ).add_subplot()
        if not isinstance(ax, Axes):
            raise InputError(f"ax must be one matplotlib Axes, not {brief(ax)}.")
        self.ax, self._cell = ax, _cell(ax)
        self._figure_size = [
            pixels * _POINTS_PER_INCH / ax.figure.dpi for pixels in ax.figure.bbox.size
        ]
        self.width = self._cell.width * self._figure_size[0] - 2 * _PADDING
        engine = ax.figure.figure.get_layout_engine()
        self._has_layout_engine = isinstance(engine, ConstrainedLayoutEngine | TightLayoutEngine)
        if self._has_layout_engine:  # it may widen our margins to match other charts
            self.width *= 0.8
        self.height = min(230.0, 0.75 * self.width)
        self.row_count = 0
        self.left, self.right, self.top, self.bottom = 0.0, 14.0, GAP, 0.0
        self.pen = SvgPen(ax) if isinstance(ax, SvgAxes) else Pen(ax)

    @property
    def span(self) -> float:
        """The width between the margins."""
        return max(self.width - self.left - self.right, 20)

    @property
    def room(self) -> float:
        """The height that the data will have. On a user's own figure, this is an estimate."""
        if isinstance(self.ax.figure, ChartFigure):
            return self.height
        return max(self._cell.height * self._figure_size[1] - _HEADINGS_HEIGHT, 20)

    def refuse(self, message: str) -> NoReturn:
        """Raises InputError, and closes our figure so that a notebook does not show it empty."""
        if self._owns_figure:
            import matplotlib.pyplot as plt

            plt.close(self.ax.figure.figure)
        raise InputError(message)

    def finish(self, title: str, subtitle: str = "", legend: Legend = ()) -> Axes:
        """Adds the title, subtitle and legend, and fits the axes inside the margins."""
        subtitle = wrap(subtitle, self.width)
        title = wrap(str(title), self.width, LARGE, "bold")
        self.top += GAP
        above = self._offset_transform(-self.left, self.top)
        self.pen.text(0, 1, subtitle, above, va="bottom", color=MUTED)
        self.top += height(subtitle) + 2
        self.pen.title(title, self._offset_transform(-self.left, self.top))
        self.top += height(title, LARGE)
        if legend:
            self._legend(legend)
        self._position_axes()
        return self.ax

    def _legend(self, entries: Legend) -> None:
        """Adds a legend below the chart, in as many columns as fit."""
        key = 4 * SIZE  # the width of an entry's symbol and the space around it
        labels = [wrap(label, self.width - key) for _, label in entries]
        for columns in range(len(labels), 0, -1):
            parts = np.array_split(np.array(labels, object), columns)
            even = columns == math.ceil(len(labels) / len(parts[0]))
            if even and sum(widest(part) + key for part in parts) <= self.width + SIZE:
                break
        self.bottom += GAP + 2
        handles = iter(handle for handle, _ in entries)
        by_column = [[(next(handles), label) for label in part] for part in parts]
        self.pen.legend(by_column, self._offset_transform(-self.left, -self.bottom))
        self.bottom += max(
            sum(height(label) + BETWEEN_ROWS * SIZE for label in part) for part in parts
        )

    def _position_axes(self) -> None:
        figure, (across, down) = self.ax.figure, self._figure_size
        if isinstance(figure, ChartFigure):
            down = self.top + self.height + self.bottom + 2 * _PADDING
            figure.set_figheight(down / _POINTS_PER_INCH)
            top = _PADDING + self.top
            figure.row_area = RowArea(top, top + self.height, self.row_count)
        elif self._has_layout_engine:
            return
        tall = max(self._cell.height * down - self.top - self.bottom - 2 * _PADDING, 20)
        x = self._cell.x0 + (_PADDING + self.left) / across
        y = self._cell.y0 + (_PADDING + self.bottom) / down
        self.ax.set_position((x, y, self.span / across, tall / down))
        self.ax.set_in_layout(True)  # set_position turns this off

    def _offset(self, right: float, up: float) -> Transform:
        """A move by so many points."""
        return ScaledTranslation(
            right / _POINTS_PER_INCH, up / _POINTS_PER_INCH, self.ax.figure.dpi_scale_trans
        )

    def _offset_transform(self, right: float, up: float, *, data: bool = False) -> Transform:
        """The coordinates of the axes, or of their `data`, moved by so many points."""
        return (self.ax.transData if data else self.ax.transAxes) + self._offset(right, up)


def _cell(ax: Axes) -> Bbox:
    """The part of its figure that an Axes may fill, labels and all."""
    spec = ax.get_subplotspec()
    if spec is None or not isinstance(grid := spec.get_gridspec(), GridSpec):
        return ax.get_position()
    ratios = grid.get_width_ratios(), grid.get_height_ratios()
    flush = GridSpec(*grid.get_geometry(), None, 0, 0, 1, 1, 0, 0, *ratios)
    return SubplotSpec(flush, spec.num1, spec.num2).get_position(ax.figure.figure)
