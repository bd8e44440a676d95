"""The crew's points: one pool, or each owner's own."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stealth_odds.dice.grouping import Ints
from stealth_odds.words import spelling

Price = tuple[int, ...]  # what is paid from each of a purse's pools
Slices = tuple[slice, ...]


class Pool(NamedTuple):
    """Where one member's points lie in a balance's number."""

    most: int
    unit: int  # how much one of these points adds to that number

    def split(self, balances: Ints) -> tuple[Ints, Ints]:
        """The member's own points in each balance, and a number for everyone else's."""
        higher, lower = np.divmod(balances, self.unit)
        higher, own = np.divmod(higher, self.most + 1)
        return own, higher * self.unit + lower


@dataclass(frozen=True)
class Purse:
    """The pools of points that a crew starts with.

    A *balance* is what is left in each pool. Balances are numbered from 0, for nothing left, up to
    `full`, so that spending always lowers the number. With one pool, it is just the points left.
    """

    most: tuple[int, ...]  # in each pool
    owners: tuple[str, ...] = ()  # of each pool, unless there is one for everybody

    @classmethod
    def of(cls, points: int | Mapping[str, int]) -> "Purse":
        """The purse for a heist's `points`."""
        if not isinstance(points, Mapping):
            return cls((points,))
        owned = {name: own for name, own in points.items() if own}
        return cls(tuple(owned.values()) or (0,), tuple(owned))

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """How many amounts each pool can hold."""
        return tuple(most + 1 for most in self.most)

    @cached_property
    def size(self) -> int:
        """The number of balances."""
        return math.prod(self.shape)

    @property
    def full(self) -> int:
        """The balance that the crew starts with."""
        return self.size - 1

    @cached_property
    def totals(self) -> Ints:
        """The points in each balance, over all pools."""
        totals: Ints = np.indices(self.shape, np.int64).sum(axis=0).ravel()
        return totals

    def balance_of(self, points: int | Mapping[str, int]) -> int:
        """The balance with these points, or with so many in each pool, as far as the purse goes."""
        wanted = self.price(points) if isinstance(points, Mapping) else [points] * len(self.most)
        return self.lowers_by(tuple(map(min, wanted, self.most)))

    def holds(self, other: "Purse") -> bool:
        """Whether another purse is one of this one's balances."""
        if not (self.owners and other.owners):
            return not other.full or (self.owners == other.owners and other.full <= self.full)
        pairs = zip(other.owners, other.most, strict=True)
        return all(most <= self.pool_of(name).most for name, most in pairs)

    def pool_of(self, member: str) -> Pool:
        """The pool that a member spends from. One who owns no points has an empty one."""
        place = self._place_of(member)
        return Pool(0, 1) if place is None else Pool(self.most[place], self._units[place])

    def price(self, paid: Mapping[str, int]) -> Price:
        """What it takes from each pool when members pay these amounts."""
        price = [0] * len(self.most)
        for member, amount in paid.items():
            if amount and (place := self._place_of(member)) is not None:
                price[place] += amount
        return tuple(price)

    def paying(self, price: Price) -> tuple[Slices, Slices]:
        """In an array with an axis for each pool: the balances that can pay, and those left."""
        before = tuple(slice(part, None) for part in price)
        return before, tuple(slice(-part or None) for part in price)

    def lowers_by(self, price: Price) -> int:
        """How much paying takes off a balance's number."""
        return sum(part * unit for part, unit in zip(price, self._units, strict=True))

    @cached_property
    def _units(self) -> list[int]:
        return [math.prod(self.shape[place + 1 :]) for place in range(len(self.shape))]

    def _place_of(self, member: str) -> int | None:
        if not self.owners:
            return 0
        names = [spelling(name) for name in self.owners]
        return names.index(spelling(member)) if spelling(member) in names else None
