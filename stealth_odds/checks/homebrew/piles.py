"""A side's dice, in piles that are counted alike, and what each face adds to each count."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from stealth_odds.checks.homebrew.expressions import die_name
from stealth_odds.checks.homebrew.sides import OTHER_DICE, Numbers, Side
from stealth_odds.dice.grouping import spread
from stealth_odds.dice.interning import cached
from stealth_odds.dice.notation import Formula
from stealth_odds.dice.notation.building import FaceValues
from stealth_odds.dice.notation.parts import Dice, Negative, Part
from stealth_odds.dice.pools import d
from stealth_odds.dice.roll import Roll
from stealth_odds.errors import InputError
from stealth_odds.words import plural

Worths = dict[str, tuple[int, ...]]  # for each count, what each face adds to it


class Extra(NamedTuple):
    """What an exploding face adds to one of the sums, beyond its own worth."""

    faces: tuple[int, ...]
    sum: str
    roll: Roll


@dataclass(frozen=True, eq=False)
class Pile:
    """Dice from one mention in the formula. A die that a test asks for is a pile of its own.

    A pile does not know its number of dice, so that pools of all sizes can share their work.
    """

    dice: Dice
    place: int  # of the mention, from 1
    weights: dict[int, int]  # by face, lowest first. Faces with symbols are numbered as listed
    worths: Worths
    symbols: Worths  # what its faces show, if they have no numbers
    extra: Extra | None = None
    is_entangled: bool = False  # whether what a die adds to the roll depends on the other dice
    takes_added_dice: bool = True

    @property
    def die(self) -> Roll:
        """One of its dice."""
        return _die(tuple(self.weights.items()))

    def face_values(self, side: Side) -> dict[str, Any]:
        """`face` and each symbol, as a test of one die sees them."""
        faces = np.array(list(self.weights), np.int64)
        shown = {name: np.array(self.symbols.get(name, 0), np.int64) for name in side.game.symbols}
        return {**shown, "face": faces * (not self.symbols)}


@cached
def _die(weights: tuple[tuple[int, int], ...]) -> Roll:
    return d(dict(weights))


class Piles(NamedTuple):
    """A throw's piles, and the terms of each sum that cannot be added up die by die."""

    piles: tuple[Pile, ...]
    entangled: tuple[tuple[str, Formula], ...]
    variables: Numbers = ()  # of those terms


def piles_of(
    side: Side, variables: Numbers, numbers: Numbers, names: frozenset[str]
) -> tuple[Piles, dict[Pile, int]]:
    """The piles, with worths for just the `names` that some test reads; and the dice in each."""
    of_faces = tuple([pair for pair in variables if pair[0] in side.changing_faces])
    read = tuple([pair for pair in numbers if pair[0] in side.read_by_counts])
    piles, entangled, _ = _piles_as_mentioned(side, of_faces, read, names)
    by_pile = dict(zip(piles, side.parts.numbers_of_dice(dict(variables)), strict=True))
    if asked := side.dice_by_place(names):
        by_pile = dict(_with_single_dice(by_pile, side, asked))
    return Piles(tuple(by_pile), entangled, variables if entangled else ()), by_pile


@cached
def _piles_as_mentioned(
    side: Side, of_faces: Numbers, read: Numbers, names: frozenset[str]
) -> Piles:
    variables = dict(of_faces)
    summed: dict[Dice, tuple[str, int, FaceValues]] = {}
    entangled = {}
    for name, formula in _sums(side, names).items():
        others = []
        for term in formula.dice_terms:
            sign, part = _unsigned(term)
            if isinstance(part, Dice) and (values := formula.face_values(part, variables)):
                summed[part] = name, sign, values
            else:
                others.append(term)
        if others:
            entangled[name] = formula.of_terms(others)
    piles, mentions = (
        [],
        zip(side.formula.dice, side.formula.standing_faces(variables), strict=True),
    )
    for place, (dice, weights) in enumerate(mentions, 1):
        if symbols := side.symbols_on(dice):
            faces = dict.fromkeys(range(1, len(next(iter(symbols.values()))) + 1), 1)
            worths = {name: symbols[name] for name in symbols if name in names}
            piles.append(Pile(dice, place, faces, worths, symbols))
            continue
        pile = Pile(dice, place, dict(sorted(weights.items())), {}, {})
        asked = tuple([name for name in side.faces if name in names])
        pile.worths.update(_counted(side, place, tuple(pile.weights), asked, read))
        if dice in summed:
            pile = _with_sum(pile, *summed[dice])
        is_entangled = any(dice in each.dice for each in entangled.values())
        piles.append(replace(pile, is_entangled=True) if is_entangled else pile)
    return Piles(tuple(piles), tuple(entangled.items()))


def _sums(side: Side, names: Collection[str]) -> dict[str, Formula]:
    """The parts of the roll that must be added up. There are none if only counts are read."""
    if side.total is not None and not {"roll", "natural"} & {*names}:
        return {}
    others = {OTHER_DICE: side.other_dice} if side.other_dice else {}
    return {"natural": side.natural_formula or side.formula, **others}


def _unsigned(term: Part) -> tuple[int, Part]:
    if not isinstance(term, Negative):
        return 1, term
    sign, part = _unsigned(term.part)
    return -sign, part


def _counted(
    side: Side, place: int, faces: tuple[int, ...], names: tuple[str, ...], numbers: Numbers
) -> Worths:
    """What each face of the numbered dice at one place adds to each of these counts."""
    values = (
        dict(numbers) | dict.fromkeys(side.game.symbols, 0) | {"face": np.array(faces, np.int64)}
    )
    return {
        name: tuple(spread(side.faces[name].number(values), (len(faces),)).tolist())
        for name in names
        if side.game.counts[name].among in (None, place)
    }


def _with_sum(pile: Pile, name: str, sign: int, values: FaceValues) -> Pile:
    worths = pile.worths | {name: tuple(sign * values.by_face[face] for face in pile.weights)}
    if values.extra is None:
        return replace(pile, worths=worths)
    extra = Extra(values.exploding, name, values.extra if sign > 0 else -values.extra)
    return replace(pile, worths=worths, extra=extra)


@cached
def _single_die(pile: Pile, place: int) -> Pile:
    worths = pile.worths | {die_name(place): tuple(pile.weights)}
    return replace(pile, worths=worths, takes_added_dice=False)


def _with_single_dice(
    sizes: Mapping[Pile, int], side: Side, asked: Sequence[int]
) -> Iterator[tuple[Pile, int]]:
    """Sets apart each die that a test asks for by its place."""
    before = 0
    for pile, number in sizes.items():
        own = [place for place in asked if before < place <= before + number]
        if own and pile.symbols:
            raise InputError(f"{die_name(own[0])} has symbols, and no number to compare.")
        for place in own:
            yield _single_die(pile, place), 1
        yield pile, number - len(own)
        before += number
    if asked[-1] > before:
        raise InputError(
            f"A test asks for {die_name(asked[-1])}, but here {side.formula.text} throws "
            f"{plural(before, 'die', 'dice')}."
        )
