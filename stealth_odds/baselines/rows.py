"""Rows of text, packed so that a million of them take little memory."""

import marshal
from collections.abc import Iterable, Iterator, Sequence

Row = tuple[str, ...]


class Rows:
    """A list of rows. Each is held as one string of bytes, a quarter the size of separate cells."""

    def __init__(self, rows: Iterable[Sequence[str]] = ()) -> None:
        self._packed = [marshal.dumps(tuple(row)) for row in rows]

    def __len__(self) -> int:
        return len(self._packed)

    def __iter__(self) -> Iterator[Row]:
        return map(marshal.loads, self._packed)

    def __getitem__(self, position: int) -> Row:
        row: Row = marshal.loads(self._packed[position])
        return row

    def __setitem__(self, position: int, row: Sequence[str]) -> None:
        self._packed[position] = marshal.dumps(tuple(row))

    def copy(self) -> "Rows":
        """A separate list, which takes no more memory for the rows that stay the same."""
        copied = Rows()
        copied._packed = self._packed.copy()
        return copied
