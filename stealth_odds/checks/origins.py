"""Which study file a game or a heist was loaded from, so that an explorer can refer back to it."""

import weakref
from pathlib import Path
from typing import NamedTuple


class Origin(NamedTuple):
    """A study file as it was when loaded, and the Python that picks one thing out of its study."""

    file: Path
    saved_at: int
    part: str  # such as "heists['vault']"

    @property
    def is_edited(self) -> bool:
        """Whether the file has been saved again since."""
        return self.file.is_file() and self.file.stat().st_mtime_ns != self.saved_at


_ORIGINS: dict[int, Origin] = {}  # by id, since an equal heist may have been written in Python


def record_origin(loaded: object, file: Path, part: str) -> None:
    """Notes where a heist, or a declared game's class, has just been loaded from."""
    if id(loaded) not in _ORIGINS:
        weakref.finalize(loaded, _ORIGINS.pop, id(loaded), None)
    _ORIGINS[id(loaded)] = Origin(file.absolute(), file.stat().st_mtime_ns, part)


def origin_of(loaded: object) -> Origin | None:
    """Where it was last loaded from, if from a study file."""
    return _ORIGINS.get(id(loaded))
