"""Findings as headed blocks, written for a terminal or for a pull request."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from stealth_odds.text_table import Cell, Table, escape_markdown

ROWS_SHOWN = 20


class Block(NamedTuple):
    """What there is to say about one table, file or topic."""

    heading: str
    sentences: list[str]
    table: Table | None = None

    def text(self) -> str:
        """The block for a terminal."""
        lines = self.table.text().splitlines() if self.table else []
        return "\n  ".join([self.heading, *self.sentences, *lines])


class Findings(ABC):
    """What `verify` or `diff` found: a summary in one line, and a block for each thing to say."""

    title: str
    summary: str

    @abstractmethod
    def blocks(self, top: int) -> Iterator[Block]:
        """Each thing to say, with the `top` largest changes of each table."""

    def text(self, top: int = ROWS_SHOWN) -> str:
        """The findings for a terminal, with the `top` largest changes of each table."""
        return "\n\n".join([*(block.text() for block in self.blocks(top)), self.summary])

    def markdown(self, top: int = ROWS_SHOWN) -> str:
        """The same for a pull request. The summary comes first, where it will be read."""
        paragraphs = [f"## {escape_markdown(self.title)}", escape_markdown(self.summary)]
        for heading, sentences, table in self.blocks(top):
            paragraphs.append(f"### {escape_markdown(heading)}")
            paragraphs.append("\n".join(f"- {escape_markdown(each)}" for each in sentences))
            paragraphs.append(table.markdown() if table else "")
        return "\n\n".join(filter(None, paragraphs))


def first_rows(header: list[str], rows: list[list[Cell]], count: int) -> Table | None:
    """A table of the first of `count` rows, which says how many are left out."""
    notes = [f"And {count - len(rows):,} more."] if count > len(rows) else []
    return Table(header, rows, "", notes) if rows else None
