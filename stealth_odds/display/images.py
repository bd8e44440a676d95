"""Charts as pictures, drawn without pyplot. The same input gives the same bytes."""

import hashlib
import io
import re
import warnings
from contextlib import AbstractContextManager
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from stealth_odds.display.drawing.layout import NARROW, WIDE, ChartFigure, RowArea
from stealth_odds.display.drawing.svg import SvgAxes, svg_text
from stealth_odds.display.palette import INK, in_the_dark
from stealth_odds.display.plot import Chart, plot
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import brief, choose

# What each format would otherwise record about when and how it was made.
_NO_METADATA: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "pdf": dict.fromkeys(["CreationDate", "Creator", "Producer"]),
}
_SETTINGS = {
    "svg.fonttype": "none",
    "svg.hashsalt": "stealth-odds",
    "font.sans-serif": ["DejaVu Sans"],
    "savefig.dpi": 160,
}


@suggests_keywords
def figure(data: Any, chart: Chart = plot, *, narrow: bool = False, **options: Any) -> Figure:
    """A chart on a figure of its own, which pyplot never sees.

    Args:
        data: Anything that `so.plot` takes, such as a check or a sweep.
        chart: A function from `so.charts`. By default, the one that `so.plot` would pick.
        narrow: Whether to lay the chart out for a phone.
        **options: The chart's own options, such as `title`.

    Returns:
        A matplotlib `Figure`, as tall as the chart needs.

    Example:
        >>> figure = so.images.figure(so.compare(), title="Five games")
        >>> figure.axes[0].get_title()
        'Five games'
    """
    return _figure(data, chart, Axes, narrow=narrow, **options)


def _figure(
    data: Any, chart: Chart, axes_class: type[Axes], *, narrow: bool = False, **options: Any
) -> ChartFigure:
    if not callable(chart):
        raise InputError(
            f"chart must be a function, such as so.charts.degrees, not {brief(chart)}."
        )
    drawn = ChartFigure(figsize=(NARROW if narrow else WIDE, WIDE))
    drawn.set_layout_engine("none")
    FigureCanvasAgg(drawn)
    chart(data, ax=drawn.add_subplot(axes_class=axes_class), **options)
    return drawn


@suggests_keywords
def svg(data: Any, chart: Chart = plot, *, narrow: bool = False, **options: Any) -> str:
    """A chart as an <svg> element, to put in a web page.

    Args:
        data: Anything that `so.plot` takes, such as a check or a sweep.
        chart: A function from `so.charts`. By default, the one that `so.plot` would pick.
        narrow: Whether to lay the chart out for a phone.
        **options: The chart's own options, such as `title`.

    Returns:
        The element. Its text stays text, and no other chart has the same ids.

    Example:
        >>> so.images.svg(so.compare(), narrow=True)[:4]
        '<svg'
    """
    return svg_with_rows(data, chart, narrow=narrow, **options)[0]


def with_dark_theme(picture: str) -> str:
    """The picture, with a style that suits it to a dark page. Paper still gets the light one."""
    rules = [f"svg{{fill:{in_the_dark(INK)}}}"]  # matplotlib leaves a black fill unsaid
    for part, colour in sorted(set(re.findall(r"(fill|stroke): (#[0-9a-f]{6})", picture))):
        if (dark := in_the_dark(colour)) != colour:
            rules.append(f'[style*="{part}: {colour}"]{{{part}:{dark}!important}}')
    for tag, colour in sorted(set(re.findall(r'<(\w+) [^>]*fill="(#[0-9a-f]{6})"', picture))):
        if (dark := in_the_dark(colour, is_text=tag == "text")) != colour:
            rules.append(f'{tag}[fill="{colour}"]{{fill:{dark}}}')
    style = f"<style>@media screen and (prefers-color-scheme:dark){{{''.join(rules)}}}</style>"
    return picture.replace("</svg>", f"{style}</svg>")


def svg_with_rows(data: Any, chart: Chart, **options: Any) -> tuple[str, RowArea]:
    """A chart as an <svg> element, and where its rows are."""
    with _own_settings(), warnings.catch_warnings():
        # Its text stays text, for the reader's own fonts to draw.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        # A user's own chart may use any of matplotlib.
        is_ours = callable(chart) and _module_of(chart).startswith("stealth_odds.")
        drawn = _figure(data, chart, SvgAxes if is_ours else Axes, **options)
        text = svg_text(drawn)
    text = re.sub(r'<g id="[^"]*"', "<g", text[text.index("<svg") :])
    text = re.sub(r"<[^>]*>\s*", lambda tag: _compact(tag[0]), text)
    # Ids are made from the picture, so that two charts on one page cannot share any.
    digest = hashlib.sha256(text.encode()).hexdigest()[:10]
    for number, name in enumerate(re.findall(r'<[^>]* id="(\w+)"', text)):
        text = text.replace(name, f"c{digest}-{number}")
    return text, drawn.row_area


@suggests_keywords
def png(data: Any, chart: Chart = plot, *, narrow: bool = False, **options: Any) -> bytes:
    """A chart as a PNG picture.

    Args:
        data: Anything that `so.plot` takes, such as a check or a sweep.
        chart: A function from `so.charts`. By default, the one that `so.plot` would pick.
        narrow: Whether to lay the chart out for a phone.
        **options: The chart's own options, such as `title`.

    Returns:
        The bytes of the file, at 160 dots to the inch.

    Example:
        >>> so.images.png(so.roll("2d6"), so.charts.distribution, show="at_least")[1:4]
        b'PNG'
    """
    return _render("png", data, chart, narrow=narrow, **options)


@suggests_keywords
def save(
    data: Any, path: str | Path, chart: Chart = plot, *, narrow: bool = False, **options: Any
) -> None:
    """Writes a chart to a file, replacing any file of that name.

    Args:
        data: Anything that `so.plot` takes, such as a check or a sweep.
        path: Where to write it. The suffix picks the format: `.svg`, `.png` or `.pdf`.
        chart: A function from `so.charts`. By default, the one that `so.plot` would pick.
        narrow: Whether to lay the chart out for a phone.
        **options: The chart's own options, such as `title`.

    Returns:
        Nothing.

    Example:
        >>> so.images.save(so.compare(), "charts/games.pdf")
    """
    if not isinstance(path, str | PathLike):
        raise InputError(f"path must be a file's name, such as 'chart.png', not {brief(path)}.")
    kind = choose(Path(path).suffix, [".svg", ".png", ".pdf"], "picture suffix")[1:]
    if kind == "svg":
        picture = svg(data, chart, narrow=narrow, **options).encode()
    else:
        picture = _render(kind, data, chart, narrow=narrow, **options)
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(picture)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {str(error.strerror).lower()}.") from None


def _render(kind: str, data: Any, chart: Chart, **options: Any) -> bytes:
    buffer = io.BytesIO()
    with _own_settings():
        figure(data, chart, **options).savefig(buffer, format=kind, metadata=_NO_METADATA[kind])
    return buffer.getvalue()


def _own_settings() -> AbstractContextManager[None]:
    """matplotlib's defaults and ours, in place of a user's. To set them all would be slow."""
    now = dict(dict.items(matplotlib.rcParams))  # as stored: reading `backend` would choose one
    return matplotlib.rc_context({key: x for key, x in _wanted().items() if now[key] != x})


@cache
def _wanted() -> dict[Any, Any]:
    with matplotlib.style.context(["default", _SETTINGS]):
        return {key: matplotlib.rcParams[key] for key in matplotlib.rcParams if key != "backend"}


def _module_of(chart: Chart) -> str:
    return str((chart.func if isinstance(chart, partial) else chart).__module__)


def _compact(tag: str) -> str:
    """A tag without spare spaces, or coordinates finer than the eye can see."""
    if not tag.startswith("<image"):
        tag = re.sub(r"(\d\.\d\d)\d+", r"\1", tag)
    return " ".join(tag.split())
