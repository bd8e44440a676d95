"""Puts a chart's words, ticks and legend on its Axes as matplotlib's own, which users restyle."""

from collections.abc import Sequence
from typing import Any, Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Transform

from stealth_odds.display.drawing.lettering import LARGE, SIZE, lettering
from stealth_odds.display.palette import GRID, MUTED

Direction = Literal["x", "y"]
Legend = Sequence[tuple[Artist, str]]

GAP = 5.0  # points between a label and its neighbour
# A legend's measures, as multiples of the size of its type.
KEY_LENGTH, AFTER_KEY, BETWEEN_COLUMNS, BETWEEN_ROWS = 2.2, 0.5, 1.3, 0.4


class Pen:
    """Draws what `Layout` and `Canvas` have measured and placed."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0, pad=GAP)
        ax.set_axisbelow(True)
        ax.grid(False)

    def text(self, x: float, y: float, text: str, transform: Transform, **style: Any) -> None:
        """Text at a point. Its `style` is as for `lettering`."""
        self.ax.text(x, y, text, transform=transform, **lettering(**style))

    def ticks(self, axis: Direction, places: Any, labels: Sequence[str], rotation: int = 0) -> None:
        """A label at each of these places along an axis."""
        chosen = self.ax.xaxis if axis == "x" else self.ax.yaxis
        chosen.set_ticks(places, labels, **lettering(rotation=rotation))

    def grid(self, axis: Direction) -> None:
        """A faint line through each of an axis's ticks."""
        self.ax.grid(True, axis=axis, color=GRID)

    def axis_title(self, axis: Direction, title: str, transform: Transform) -> None:
        """An axis's title, at the middle of that side of the Axes as `transform` moves it."""
        chosen, (x, y) = (self.ax.xaxis, (0.5, 0)) if axis == "x" else (self.ax.yaxis, (0, 0.5))
        chosen.set_label_text(title, **lettering(color=MUTED))
        chosen.set_label_coords(x, y, transform)

    def title(self, title: str, transform: Transform) -> None:
        """The chart's title, above the top left corner as `transform` moves it."""
        style = lettering(LARGE, ha="left", va="bottom", fontweight="bold")
        self.ax.set_title(title, loc="center", x=0, y=1, **style)
        self.ax.title.set_transform(transform)

    def legend(self, columns: Sequence[Legend], transform: Transform) -> None:
        """A legend, below the bottom left corner as `transform` moves it."""
        entries = [entry for column in columns for entry in column]
        # Labels are set afterwards, as matplotlib may drop one that starts with an underscore.
        legend = self.ax.legend(
            [handle for handle, _ in entries],
            ["?"] * len(entries),
            ncols=len(columns),
            loc="upper left",
            bbox_to_anchor=(0, 0),
            bbox_transform=transform,
            frameon=False,
            fontsize=SIZE,
            borderpad=0,
            borderaxespad=0,
            handlelength=KEY_LENGTH,
            handleheight=1.1,
            handletextpad=AFTER_KEY,
            columnspacing=BETWEEN_COLUMNS,
            labelspacing=BETWEEN_ROWS,
        )
        for text, (_, label) in zip(legend.get_texts(), entries, strict=True):
            text.set(text=label, **lettering())
