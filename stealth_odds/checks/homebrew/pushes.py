"""Pushing: some of the dice stay on the table, and the rest are thrown again."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import groupby

import numpy as np

from stealth_odds.checks.homebrew.counted_dice import CountedDice, Kind
from stealth_odds.checks.homebrew.piles import Pile, Piles, piles_of
from stealth_odds.checks.homebrew.push_keys import PushKeys
from stealth_odds.checks.homebrew.reading import Reading
from stealth_odds.checks.homebrew.sides import PUSHED, Numbers, Side
from stealth_odds.checks.homebrew.throws import Throw
from stealth_odds.dice.counts import Counts, count, renamed, with_dice, with_fixed
from stealth_odds.errors import InputError, at
from stealth_odds.words import choose

# No name of a study's own has a space.
SECOND = "second "  # starts the name of each count of a pushed throw
THROWN_AGAIN = "thrown again"  # above 0 if a push throws anything


class PushRule:
    """A push's keys, read with the names that the sneak's side knows."""

    def __init__(self, side: Side, keys: PushKeys) -> None:
        self.keys, game, before = keys, side.game, side.known_before_throwing
        self.test = side.read(
            "reroll", keys.test(game.symbols), ["face", "among", *game.symbols, *before]
        )
        self.up_to = None if keys.up_to is None else side.read("up_to", keys.up_to, before)
        self.unless = None if keys.unless is None else side.read("unless", keys.unless, side.known)
        for key, test in ("reroll", self.test), ("unless", self.unless):
            with at(key):
                if test:
                    test.require_test()
        for among in keys.among or [None]:
            side.require_dice_at("among", among or 1)
            side.require_a_face("reroll", self.test, among)
        with at("add"):
            self.add = {
                choose(name, side.changing_dice, "number of dice"): keys.add[name]
                for name in keys.add
            }

    @property
    def names(self) -> set[str]:
        """The names that its tests read."""
        return {
            name for each in (self.test, self.up_to, self.unless) if each for name in each.names
        }

    def is_barred(self, side: Side, throw: Throw, thrown: Mapping[str, int]) -> bool:
        """Whether `unless` forbids it after this throw."""
        if self.unless is None:
            return False
        reading = Reading(side, throw.numbers, throw.flat)
        values = reading.values({"total": thrown["natural"] + throw.flat, **thrown})
        return bool(self.unless.holds(values))


class _PushedDice:
    """Some piles, however many dice they have, in enough detail for each of some pushes."""

    def __init__(
        self,
        side: Side,
        piles: Piles,
        names: frozenset[str],
        rules: tuple[PushRule, ...],
        numbers: Numbers,
    ) -> None:
        self._side, self._rules, self._numbers = side, rules, numbers
        self.chosen = [{x: self._faces_chosen(rule, x) for x in piles.piles} for rule in rules]
        self.counted = CountedDice(side, piles, names, {x: self._keys(x) for x in piles.piles})
        self.second_names = [x for x in self.counted.names if x not in side.not_counted_again]

    @cached_property
    def one_die(self) -> dict[Pile, tuple[Counts, Counts]]:
        """For each pile: both throws of one die, and the only throw of a die that a push adds."""
        return {pile: self._one_die_of(pile) for pile in self.counted.piles}

    @cached_property
    def no_dice(self) -> Counts:
        """Both throws of no dice at all, which are there to be added to."""
        dice = self.counted
        return dice.none(dice.names) + dice.none([*self.second_names, THROWN_AGAIN], SECOND)

    def _one_die_of(self, pile: Pile) -> tuple[Counts, Counts]:
        """Where each die is pushed or not by itself, its two throws can be counted together."""
        faces, chosen = tuple(pile.weights), self.chosen[0][pile]
        worths, ones = pile.worths | {"dice": (1,) * len(faces)}, (1,) * len(faces)
        later = {name: worths[name] for name in worths if name in self.second_names}
        fresh = self.counted.tests(faces, later | {THROWN_AGAIN: ones}, SECOND)
        first = self.counted.tests(faces, worths | {"face": faces})
        die = count([pile.die], **first) + self.counted.none([*later, THROWN_AGAIN], SECOND)
        stays = self.counted.tests(faces, later, SECOND)
        again = count([pile.die], **fresh)
        second = {face: again if face in chosen else count([face], **stays) for face in faces}
        pushed = die.then_add(_second_for, tuple(second.items()))
        return renamed(pushed, {name: name for name in pushed.names if name != "face"}), again

    def _faces_chosen(self, rule: PushRule, pile: Pile) -> set[int]:
        """The faces of a pile that a push may throw again."""
        values = {"among": pile.place, **dict(self._numbers), **pile.face_values(self._side)}
        holds = np.broadcast_to(rule.test.holds(values), len(pile.weights))
        is_among = not rule.keys.among or pile.place in rule.keys.among
        chosen = {face for face, x in zip(pile.weights, holds, strict=True) if x and is_among}
        explodes_apart = pile.extra and not chosen.isdisjoint(pile.extra.faces)
        if not rule.keys.is_whole and (
            explodes_apart or (pile.is_entangled and pile.dice.explosion)
        ):
            raise InputError(
                "A push can keep some exploding dice only if they are simply added up or counted, "
                "and it throws none again that has exploded."
            )
        highest = [name for name, each in self._side.game.counts.items() if each.highest]
        if any(min(pile.worths[name]) < 0 for name in highest if name in pile.worths):
            raise InputError(
                "A push cannot go with a count of the highest face, if one is below 0."
            )
        return chosen

    def _keys(self, pile: Pile) -> list[Hashable]:
        """For each face, what the pushes tell it apart by, or None if such a die never stays."""
        lowest_first = any(rule.up_to for rule in self._rules)
        piles_chosen = {each for chosen in self.chosen for each in chosen if chosen[each]}
        faces = list(pile.weights)

        def alike(index: int) -> tuple[tuple[bool, ...], tuple[int, ...]]:
            by_push = tuple(faces[index] in chosen[pile] for chosen in self.chosen)
            return by_push, tuple(each[index] for each in pile.worths.values())

        keys: list[Hashable] = []
        for run, ((by_push, _), indexes) in enumerate(groupby(range(len(faces)), alike)):
            for index in indexes:
                if lowest_first and any(by_push):  # so a kind's faces must lie next to each other
                    keys.append((by_push, index if len(piles_chosen) > 1 else run))
                else:
                    keys.append(None if all(by_push) else by_push)
        return keys


class Pushing:
    """One throw in enough detail for each of some pushes, and what each then throws."""

    def __init__(self, side: Side, throw: Throw, rules: tuple[PushRule, ...]) -> None:
        self._side, self._throw, self._rules = side, throw, rules
        names = frozenset(side.used).union(*(rule.unless.names for rule in rules if rule.unless))
        piles, self._sizes = piles_of(side, throw.variables, throw.numbers, names)
        in_tests = {name for rule in rules for name in rule.test.names}
        read = tuple([pair for pair in throw.numbers if pair[0] in in_tests])
        self._pushed = _pushed_dice(side, piles, names, rules, read)
        self._dice = self._pushed.counted
        self._added = [self._added_dice(rule) for rule in rules]
        self._dice.require_few_mixes(self._sizes)
        self._flags = [PUSHED] if side.asks(PUSHED, names) else []

    @cached_property
    def _throw_again(self) -> Callable[..., Counts | None]:
        return cache(self._new_throw)

    @cached_property
    def first_throw(self) -> Counts:
        """The counts before any push."""
        return with_fixed(self._dice.first_throw(self._sizes), dict.fromkeys(self._flags, 0))

    def again(self, place: int, thrown: Mapping[str, int]) -> Counts | None:
        """The throw after the push at this place, or None if it is forbidden or throws nothing."""
        rule = self._rules[place]
        if rule.is_barred(self._side, self._throw, thrown):
            return None
        carried = {} if rule.keys.is_whole else self._dice.extras_in(thrown)
        on_the_table = tuple(thrown[kind.name] for kind in self._dice.kinds)
        return self._throw_again(place, on_the_table, tuple(carried.items()))

    @cached_property
    def both_throws(self) -> Counts:
        """The first throw's counts, and under SECOND those of the first push that could follow."""
        second = [*self._pushed.second_names, THROWN_AGAIN]
        if self._dice.goes_die_by_die and self._rules[0].up_to is None:
            dice = self._pushed.one_die.items()
            added = [(die, self._added[0][pile]) for pile, (_, die) in dice]
            pushed = [(die, self._sizes[pile]) for pile, (die, _) in dice]
            return with_dice(self._pushed.no_dice, added + pushed)  # the few first, for speed
        # A name that is added later must be there from the start. Until then, 0 says nothing.
        both = with_fixed(self.first_throw, {SECOND + name: 0 for name in second})
        names = [*self._dice.names, *(SECOND + name for name in second)]
        return renamed(both.then_add(self._second_throw), {name: name for name in names})

    def _second_throw(self, **thrown: int) -> Counts:
        if (again := self.again(0, thrown)) is None:
            return self._dice.none(["natural"])
        second = renamed(again, {SECOND + name: name for name in self._pushed.second_names})
        return with_fixed(second, {SECOND + THROWN_AGAIN: 1})

    def _new_throw(
        self, place: int, on_the_table: Sequence[int], carried: Sequence[tuple[str, int]]
    ) -> Counts | None:
        rule, chosen = self._rules[place], self._pushed.chosen[place]
        most = (
            int(rule.up_to.number(dict(self._throw.numbers))) if rule.up_to else sum(on_the_table)
        )
        rethrown: Counter[Pile] = Counter()
        kept: list[tuple[Kind, int]] = []
        kinds = zip(self._dice.kinds, on_the_table, strict=True)
        for kind, dice in sorted(kinds, key=lambda each: each[0].faces[0]):
            taken = min(dice, max(most - rethrown.total(), 0)) * (
                kind.faces[0] in chosen[kind.pile]
            )
            rethrown[kind.pile] += taken
            kept.append((kind, dice - taken))
        fresh = rethrown + self._added[place]
        fixed = dict(carried) | dict.fromkeys(self._flags, 1)
        return with_fixed(self._dice.throw(fresh, kept), fixed) if fresh else None

    def _added_dice(self, rule: PushRule) -> Counter[Pile]:
        """How many dice a push adds to each pile, by raising the numbers in its `add`."""
        if not rule.add:
            return Counter()
        formula, variables = self._side.formula, dict(self._throw.variables)
        raised = variables | {name: variables[name] + more for name, more in rule.add.items()}
        before, after = map(self._side.parts.numbers_of_dice, (variables, raised))
        more = [new - old for old, new in zip(before, after, strict=True)]
        may_change = not self._side.changing_faces.isdisjoint(rule.add)
        if min(more, default=0) < 0 or (
            may_change and formula.standing_faces(variables) != formula.standing_faces(raised)
        ):
            raise InputError(f"add must only add dice to {formula.text}, and change none.")
        return Counter({x: more[x.place - 1] for x in self._sizes if x.takes_added_dice})


def _second_for(face: int, seconds: tuple[tuple[int, Counts], ...]) -> Counts:
    return dict(seconds)[face]


@lru_cache(maxsize=1024)
def pushing(side: Side, throw: Throw, pushes: tuple[PushKeys, ...]) -> Pushing:
    """The `Pushing` for some pushes that are on offer together."""
    return Pushing(side, throw, tuple(push_rule(side, keys) for keys in pushes))


push_rule = lru_cache(maxsize=1024)(PushRule)
_pushed_dice = lru_cache(maxsize=1024)(_PushedDice)
