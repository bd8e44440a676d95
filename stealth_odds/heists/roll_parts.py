"""What goes into stages' rolls, remembered so that rolls which are partly alike share the work."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import fields
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from stealth_odds.dice.contest import Contest
from stealth_odds.dice.exact import Exact
from stealth_odds.dice.grouping import Floats, Ints
from stealth_odds.dice.scene_roll import SceneRoll

T = TypeVar("T")

_ENTRY_BYTES = 2_500  # about what a part's key, objects and small arrays take


class RollParts:
    """Builds each part once. Its key says what it is, and has all that it is made from.

    No part from `once` is dropped alone, so its `id` can stand for it in another's key.
    """

    def __init__(self, *, tells_degrees: bool = True) -> None:
        """Unless it `tells_degrees`, a roll may tell only a pass from a failure, to be quicker."""
        self.engine, self.nbytes, self.tells_degrees = Exact(), 0, tells_degrees
        self._built: dict[Hashable, object] = {}
        self._in_use = WeakValueDictionary[Hashable, object]()

    def once(
        self, key: Hashable, build: Callable[[], T], size: Callable[[T], int] | None = None
    ) -> T:
        """The part with this key. `size` gives the bytes of any large arrays in a new one."""
        if (part := self._built.get(key)) is None:
            self._built[key] = part = new = build()
            self.nbytes += _ENTRY_BYTES + (size(new) if size else 0)
        return cast(T, part)

    def while_in_use(self, key: Hashable, build: Callable[[], T], size: Callable[[T], int]) -> T:
        """As `once`, for a part that is dropped when nothing else holds it."""
        if (part := self._in_use.get(key)) is None:
            self._in_use[key] = part = new = build()
            self.nbytes += size(new)
        return cast(T, part)


def contents(roll: Contest | SceneRoll) -> tuple[object, ...]:
    """A key that is equal for rolls of the same dice and rules, whatever a scene's members."""
    return type(roll), *[getattr(roll, x.name) for x in fields(roll) if x.name != "members"]


def digest(*tables: Floats | Ints) -> bytes:
    """A short key that is equal for equal tables."""
    found = hashlib.blake2b(repr([each.shape for each in tables]).encode())
    for each in tables:
        found.update(each.tobytes())
    return found.digest()
