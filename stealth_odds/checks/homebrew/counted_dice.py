"""A side's throw as counts: just those numbers that its tests can tell apart.

Most counts, and most rolls, are added up die by die. A roll that keeps its highest dice cannot be.
There, faces that count alike form a kind. First the dice are thrown to see how many are of each
kind, which settles the counts, and then the roll is made with each die held to its kind. A push
goes by kinds too, since it must know which dice stay on the table.
"""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce
from typing import Any

import numpy as np

from stealth_odds.checks.homebrew.piles import Pile, Piles, Worths
from stealth_odds.checks.homebrew.sides import OTHER_DICE, Side
from stealth_odds.dice.counts import (
    Counts,
    HighestOf,
    count,
    face_itself,
    renamed,
    with_dice,
    with_fixed,
)
from stealth_odds.dice.functions import Function, TakesCounts, bind
from stealth_odds.dice.interning import cached
from stealth_odds.dice.notation import Formula
from stealth_odds.dice.notation.parts import Dice
from stealth_odds.dice.pools import d, pool
from stealth_odds.dice.roll import Roll
from stealth_odds.dice.sets import DIFFERENT_FACES, LARGEST_SET, with_sets
from stealth_odds.errors import TooLargeError

MOST_MIXES = 20_000  # of how many dice are of each kind


@dataclass(frozen=True, eq=False)
class Kind:
    """Some faces of one pile."""

    name: str  # of the count of dice that show one of them
    pile: Pile
    faces: tuple[int, ...]
    die: Roll  # a die that is known to show one of them


class CountedDice:
    """Makes the counts of a first throw, or of one in which some dice stay as they are.

    `kept_apart` is for dice that can be pushed: faces of a pile are of one kind only if their keys
    there are equal, and a key of None says that such a die never stays.
    """

    def __init__(
        self,
        side: Side,
        piles: Piles,
        names: Collection[str],
        kept_apart: Mapping[Pile, Sequence[Hashable]] | None = None,
    ) -> None:
        self.piles = piles.piles
        self._sets = [name for name in (LARGEST_SET, DIFFERENT_FACES) if side.asks(name, names)]
        self._highest = {name for name, each in side.game.counts.items() if each.highest}
        self.kinds = [
            kind
            for place, pile in enumerate(self.piles)
            if kept_apart or pile.is_entangled
            for kind in self._kinds(place, pile, kept_apart[pile] if kept_apart else None)
        ]
        self._kinds_by_pile = Counter(kind.pile for kind in self.kinds)
        self._worths = {pile: self._worths_of(pile, bool(kept_apart)) for pile in self.piles}
        self._rest = _Rest(self.piles, self.kinds, dict(piles.entangled), dict(piles.variables))
        sums = ["natural", *([OTHER_DICE] if side.other_dice else [])]
        counted = [name for name in side.counted_names if name in names]
        single_dice = [name for pile in self.piles for name in pile.worths]
        self.names = list(dict.fromkeys([*sums, *counted, *single_dice, *self._sets]))
        self.extras = list(dict.fromkeys(each.extra.sum for each in self.piles if each.extra))
        self._throw = cache(self._new_throw)
        self._one_die = cache(self._count_one_die)
        self._for_pushing = []
        if kept_apart:
            self.names.append("dice")
            self._for_pushing = [*(kind.name for kind in self.kinds), *map(_extra_of, self.extras)]
        self._no_dice = self.none([*self.names, *self._for_pushing])

    @property
    def goes_die_by_die(self) -> bool:
        """Whether every count is settled by what each die alone adds to it."""
        return not (self._sets or self._rest.names)

    def require_few_mixes(self, sizes: Mapping[Pile, int]) -> None:
        """Refuses so many dice that there are too many ways to share them among the kinds."""
        mixes = [math.comb(sizes[x] + n - 1, sizes[x]) for x, n in self._kinds_by_pile.items()]
        if math.prod(mixes) > MOST_MIXES:
            raise TooLargeError(
                "These dice can fall in too many ways to keep or push some of them. Use fewer "
                "dice, or count fewer things.",
                can_be_sampled=False,  # the sampler needs these same counts
            )

    def first_throw(self, sizes: Mapping[Pile, int]) -> Counts:
        """So many dice of each pile, all thrown afresh."""
        self.require_few_mixes(sizes)
        return self._throw(tuple(sizes.items()))

    def throw(self, fresh: Mapping[Pile, int], kept: Iterable[tuple[Kind, int]]) -> Counts:
        """So many dice of each pile, beside dice that stay. Those do not explode again."""
        thrown = tuple((pile, fresh[pile]) for pile in self.piles)
        staying = tuple((kind, number) for kind, number in kept if number)
        if self._sets or any(pile.is_entangled for pile in self.piles):
            return self._throw(thrown, staying)
        fixed: dict[str, int] = {}  # which is far quicker than a die for each that stays
        for kind, number in staying:
            place = list(kind.pile.weights).index(kind.faces[0])
            for name, worths in self._worths_when_kept(kind.pile).items():
                if name in self._highest:
                    fixed[name] = max(fixed.get(name, worths[place]), worths[place])
                else:
                    fixed[name] = fixed.get(name, 0) + number * worths[place]
        return with_fixed(self._throw(thrown), fixed)

    def _new_throw(
        self, fresh: tuple[tuple[Pile, int], ...], kept: tuple[tuple[Kind, int], ...] = ()
    ) -> Counts:
        parts = [(pile, self._one_die(pile), number) for pile, number in fresh if number]
        parts += [(kind.pile, self._one_die(kind.pile, kind), number) for kind, number in kept]
        settled = [(die, n) for pile, die, n in parts if not self._has_more_to_count(pile)]
        if self.goes_die_by_die:
            return with_dice(self._no_dice, settled)
        # Only these dice go through the costly steps, which are then the same beside any others.
        unsettled = [(die, n) for pile, die, n in parts if self._has_more_to_count(pile)]
        counts = with_dice(self._no_unsettled_dice, unsettled)
        if self._sets:
            counts = with_sets(counts, self._sets)
        if self._rest.names:
            counts = counts.then_add(self._rest)
        wanted = {name: name for name in (*self.names, *self._for_pushing) if name in counts.names}
        return with_dice(self._no_dice, [(renamed(counts, wanted), 1), *settled])

    @cached_property
    def _no_unsettled_dice(self) -> Counts:
        return self.none([*self._rest.sums, *self._rest.names])

    def _has_more_to_count(self, pile: Pile) -> bool:
        """Whether its dice make sets, explode or are ranked."""
        return not pile.symbols and bool(self._sets or pile.extra or pile.is_entangled)

    def _count_one_die(self, pile: Pile, kept: Kind | None = None) -> Counts:
        """What the face of one die adds: a fresh one, or one of a kind that stays."""
        worths = self._worths_when_kept(pile) if kept else self._worths[pile]
        tests = self.tests(tuple(pile.weights), worths or {"natural": (0,) * len(pile.weights)})
        return count([(kept or pile).die], **tests)

    def none(self, names: Iterable[str], prefix: str = "") -> Counts:
        """The counts of no dice at all, which are there to be added to."""
        return count([], **self.tests((), {x: () for x in names if x not in self._sets}, prefix))

    def tests(self, faces: tuple[int, ...], worths: Worths, prefix: str = "") -> dict[str, Any]:
        """The tests that `count` takes, for these worths of a die's faces."""
        tests = {name: _test_of(faces, each) for name, each in worths.items()}
        return {prefix + x: HighestOf(tests[x]) if x in self._highest else tests[x] for x in tests}

    def extras_in(self, throw: Mapping[str, int]) -> dict[str, int]:
        """What a throw's explosions added, to carry over where its exploding dice stay."""
        added = {name: throw[_extra_of(name)] for name in self.extras}
        return added | {_extra_of(name): added[name] for name in added}

    def _worths_when_kept(self, pile: Pile) -> Worths:
        return {name: each for name, each in self._worths[pile].items() if name != _exploding(pile)}

    def _kinds(self, place: int, pile: Pile, keys: Sequence[Hashable] | None) -> list[Kind]:
        faces: defaultdict[Hashable, list[int]] = defaultdict(list)
        for index, face in enumerate(pile.weights):
            key = keys[index] if keys else None
            if key is None and not pile.is_entangled:
                faces[None].append(face)  # such a die is only ever thrown again
            elif self._sets or (key is not None and pile.is_entangled):
                faces[face].append(face)  # sets go by the very face, as do ranks of dice that stay
            else:
                faces[key, tuple(each[index] for each in pile.worths.values())].append(face)
        return [
            Kind(f"kind {place}.{index}", pile, tuple(own), d({x: pile.weights[x] for x in own}))
            for index, own in enumerate(faces.values())
        ]

    def _worths_of(self, pile: Pile, counts_dice: bool) -> Worths:
        """The pile's own worths, and those by which its kinds and explosions are counted."""
        marked = {kind.name: kind.faces for kind in self.kinds if kind.pile is pile}
        if pile.extra:
            marked[_exploding(pile)] = pile.extra.faces
        if counts_dice:
            marked["dice"] = tuple(pile.weights)
        ones = {
            name: tuple(int(x in faces) for x in pile.weights) for name, faces in marked.items()
        }
        return pile.worths | ones


@dataclass(eq=False)
class _Rest(TakesCounts):
    """Gives the parts of the roll that wait on the counts: explosions, and dice that are ranked."""

    piles: Sequence[Pile]
    kinds: Sequence[Kind]
    entangled: Mapping[str, Formula]
    variables: Mapping[str, int]
    _known: dict[tuple[int, ...], Counts] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._exploding = {_exploding(pile): pile.extra for pile in self.piles if pile.extra}
        self.kinds = [kind for kind in self.kinds if kind.pile.is_entangled]
        self._asked = [*self._exploding, *(kind.name for kind in self.kinds)]
        self._bonuses = {
            name: formula.roll(**self.variables).split()[1]
            for name, formula in self.entangled.items()
        }
        self.sums = ["natural", *self.entangled, *(each.sum for each in self._exploding.values())]
        self.names = [*self._asked, *(_extra_of(each.sum) for each in self._exploding.values())]

    def asked_among(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(self._asked)

    def __call__(self, **thrown: int) -> Counts:
        key = tuple(thrown[name] for name in self._asked)
        if key not in self._known:
            self._known[key] = self._further(thrown)
        return self._known[key]

    def _further(self, thrown: Mapping[str, int]) -> Counts:
        further = []
        for name, extra in self._exploding.items():
            tests = dict.fromkeys([extra.sum, _extra_of(extra.sum)], face_itself)
            further.append(count([pool(thrown[name], extra.roll)], **tests))
        standing: defaultdict[Dice, list[Roll]] = defaultdict(list)
        for kind in self.kinds:
            standing[kind.pile.dice] += [kind.die] * thrown[kind.name]
        for name, formula in self.entangled.items():
            roll = formula.roll_from(standing, self.variables) - self._bonuses[name]
            further.append(count([roll], **{name: face_itself}))
        return reduce(operator.add, further)


def _exploding(pile: Pile) -> str:
    return f"exploding {pile.place}"


def _extra_of(name: str) -> str:
    return f"extra {name}"


@cached
def _test_of(faces: tuple[int, ...], worths: tuple[int, ...]) -> Function:
    return bind(_look_up, faces, worths)


def _look_up(face: Any, faces: tuple[int, ...], values: tuple[int, ...]) -> Any:
    return np.array(values, np.int64)[np.searchsorted(faces, np.asarray(face))]
