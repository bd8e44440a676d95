"""A table of text, and one writer for each of its forms: plain text, HTML and Markdown."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from rich.cells import cell_len

from stealth_odds.keywords import suggests_keywords

GAP, INDENT = "  ", "    "

# Whatever could start markup, maths or a link, in CommonMark or on GitHub.
_MARKUP = re.compile(
    r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])|#|:(?=//)|(?<=www)\.|@"
    r"|^[-+=](?![\d<])"
)


class Cell(NamedTuple):
    """A cell's text, whether it lines up as a figure, and its background colour if it has one."""

    text: str
    figure: bool = False
    shade: str = ""
    missed: bool = False  # whether it is outside a design target
    indented: bool = False  # whether it names a part of the row above

    @property
    def line(self) -> str:
        """Its text on one line."""
        return INDENT * self.indented + " ".join(self.text.split())


Rows = list[list[Cell]]


@suggests_keywords
@dataclass(frozen=True, repr=False)
class Table:
    """Cells of text, with a caption above and notes below."""

    header: list[str]
    rows: Rows
    caption: str
    notes: list[str]
    names: int = 1  # how many of the first columns say which row this is
    is_grid: bool = False  # whether all the other columns hold the same kind of answer
    axes: Sequence[str] = ()  # a grid's, by their headings. The last runs across

    @property
    def figures(self) -> list[bool]:
        """For each column, whether it holds figures, which line up on the right."""
        return [any(row[place].figure for row in self.rows) for place in range(len(self.header))]

    def text(self) -> str:
        """The table for a terminal."""
        rows = [[cell.line for cell in row] for row in self._all_rows()]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        lines = text_lines(rows, widths, self.figures)
        return "\n".join(filter(None, [self.caption, *lines, *self.notes]))

    def html(self) -> str:
        """The table for a notebook. The classes keep Jupyter from reading $...$ as maths."""
        figures = self.figures

        def style(cell: Cell, place: int) -> str:
            styles = {
                f"text-align:{'right' if figures[place] else 'left'}": True,
                "white-space:nowrap": cell.figure,
                "padding-left:2em": cell.indented,
                f"background:{cell.shade};color:#000000": cell.shade,
            }
            return f' style="{";".join(each for each in styles if styles[each])}"'

        # A <caption> would be squeezed to the width of a narrow table.
        caption = f"<p>{escape(self.caption)}</p>" if self.caption else ""
        notes = "".join(f'<p class="note"><small>{escape(note)}</small></p>' for note in self.notes)
        return (
            '<div class="odds-table tex2jax_ignore mathjax_ignore">'
            f'{caption}<div style="overflow-x:auto"><table style="margin-left:0;table-layout:auto">'
            f"{html_rows(self, range(len(self.header)), style)}</table></div>{notes}</div>"
        )

    def markdown(self) -> str:
        """The table for a Markdown file."""
        head, *body = [[escape_markdown(cell.text) for cell in row] for row in self._all_rows()]
        rule = ["--:" if figure else ":--" for figure in self.figures]
        lines = "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])
        blocks = [escape_markdown(self.caption), lines, *map(escape_markdown, self.notes)]
        return "\n\n".join(filter(None, blocks))

    def _all_rows(self) -> Rows:
        return [list(map(Cell, self.header)), *self.rows]

    __repr__ = text
    _repr_html_ = html


def card(title: str, header: Sequence[str], rows: Iterable[Sequence[str]], note: str = "") -> Table:
    """A small table of names and their figures. A name that starts with a space is indented."""
    cells = [
        [Cell(name, indented=name.startswith(" ")), *(Cell(each, True) for each in figures)]
        for name, *figures in rows
    ]
    return Table(list(header), cells, title, [note] if note else [])


def text_lines(
    rows: Iterable[Sequence[str]], widths: Iterable[int], figures: Iterable[bool]
) -> list[str]:
    """Rows of text in columns of these widths. A column of figures lines up on the right."""
    columns = list(zip(widths, figures, strict=True))

    def padded(text: str, column: tuple[int, bool]) -> str:
        width, is_figure = column
        spaces = " " * (width - cell_len(text))
        return spaces + text if is_figure else text + spaces

    return [GAP.join(map(padded, row, columns)).rstrip() for row in rows]


def html_rows(
    table: Table,
    places: Sequence[int],
    attributes: Callable[[Cell, int], str],
    *,
    row_headings: int = 0,
    above: str = "",
) -> str:
    """What goes inside a <table>: its head and its body.

    Args:
        table: The cells, whose text is escaped here.
        places: The columns to write.
        attributes: A cell's style or classes, from the cell and its column.
        row_headings: How many of the first columns are headings of their rows.
        above: The HTML of a row to put over the header.
    """

    def element(tag: str, scope: str, cell: Cell, place: int) -> str:
        return f"<{tag}{scope}{attributes(cell, place)}>{escape(cell.text)}</{tag}>"

    def in_body(cell: Cell, place: int) -> str:
        if place < row_headings:
            return element("th", ' scope="row"', cell, place)
        return element("td", "", cell, place)

    head = "".join(element("th", ' scope="col"', Cell(table.header[at]), at) for at in places)
    body = "".join(
        f"<tr>{''.join(in_body(row[at], at) for at in places)}</tr>" for row in table.rows
    )
    return f"<thead>{above}<tr>{head}</tr></thead><tbody>{body}</tbody>"


def escape_markdown(text: object) -> str:
    """Text on one line, which Markdown shows as it is."""
    line = _MARKUP.sub(r"\\\g<0>", " ".join(str(text).split()))
    return escape(re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", line), quote=False)
