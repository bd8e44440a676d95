"""The rules of one side of a declared contest, and what it throws."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from stealth_odds import limits
from stealth_odds.checks.homebrew.expressions import Expression, Values, die_name
from stealth_odds.checks.homebrew.formula_parts import FormulaParts
from stealth_odds.checks.homebrew.inner_keys import Threshold
from stealth_odds.checks.homebrew.keys import Keys
from stealth_odds.dice.notation import Formula
from stealth_odds.dice.notation.parts import (
    Arithmetic,
    Dice,
    NamedValue,
    Numeral,
    SpecialDie,
    walk,
    written_faces,
)
from stealth_odds.dice.notation.terms import has_dice, variables_in
from stealth_odds.dice.sets import DIFFERENT_FACES, LARGEST_SET
from stealth_odds.errors import InputError, at

Numbers = tuple[tuple[str, int], ...]  # values by name, in a form that can be hashed
OTHER_DICE = "other dice"  # the count that adds up the dice that are no part of the natural roll
PUSHED = "pushed"
_OF_SETS = LARGEST_SET, DIFFERENT_FACES


class Side:
    """The rules of the sneak, or of each observer. A fixed target is an observer with no rating."""

    def __init__(self, game: Keys, *, is_sneak: bool) -> None:
        self.game, self.is_sneak = game, is_sneak
        self.rolls_under = game.under is not None
        self.rating_name = "skill" if is_sneak else "observer"
        self.modifier_name = "modifier" if is_sneak else "observer_modifier"
        self.is_rated = is_sneak or game.observer is not None
        self.used: set[str] = set()  # every name in its formula and its tests
        self.used_after_throwing = {"target", "_added_to_total", PUSHED}
        self.not_counted_again: set[str] = set()  # counts that nothing reads after a push
        key = "sneak" if is_sneak else "observer" if self.is_rated else "target"
        self.place = f"The {key} roll of {game.name}" if self.is_rated else key
        with at(self.place):
            self.formula = Formula(getattr(game, key), game.dialect, game.faces_of_dice)
        self.parts = FormulaParts(self.formula)
        self.used.update(self.formula.variables)
        if not self.is_rated and (ratings := self.used & {"skill", "rating", "observer"}):
            raise InputError(
                f"target: It is the same for everyone, so it cannot use {min(ratings)}.",
                'For a guard with a rating, write observer = "10+observer" in its place. To roll '
                'against the sneak\'s own rating, write sneak = "d20-skill" and target = 0.',
            )
        self._read_rules()
        self.natural_formula = self._read_natural_dice()

    # Reading its rules. Each may use the names that those before it have given a meaning.

    def _read_rules(self) -> None:
        game, prefix = self.game, "" if self.is_sneak else "observer_"
        self.known = [self.rating_name, "rating", self.modifier_name, *game.parameters]
        under = (game.under if self.is_sneak else game.observer_under or "observer") or ""
        self.under = self.expression(f"{prefix}under", under) if self.rolls_under else None
        if self.rolls_under:
            self.known.append("target")
        self.known.append("dice")
        self.known_before_throwing = [
            *self.known,
            *([] if self.is_sneak else ["skill", "modifier"]),
        ]
        self.known += ["roll", "natural", *game.counts, *game.symbols, die_name(1)]
        self.known += [name for name in (*_OF_SETS, PUSHED) if name not in game.own_names]
        total = game.total if self.is_sneak else game.observer_total
        self.total = None if total is None else self.expression(f"{prefix}total", total)
        self.known.append("total")
        if not self.is_sneak:  # in the rules that both sides share, these mean its own
            self.known += ["skill", "modifier"]
        self.levels = {
            name: self.test(f"levels: {name}", text) for name, text in game.levels.items()
        }
        self.fails = self._sure_results("always_fails", game.dramatic, is_high=self.rolls_under)
        self.succeeds = self._sure_results(
            "always_succeeds", game.exceptional, is_high=not self.rolls_under
        )
        self._read_counts()
        if self.rolls_under:
            self.known += ["level", *game.levels]

    def _read_natural_dice(self) -> Formula | None:
        """The dice that make its natural roll, if the study names them for this side."""
        text = self.game.natural_dice
        if text is None or not (self.is_sneak or "natural" in self.used):
            return None
        with at("natural_dice"):
            return self.formula.of_dice_like(
                Formula(text, self.game.dialect, self.game.faces_of_dice)
            )

    def _sure_results(
        self, key: str, thresholds: Iterable[Threshold], *, is_high: bool
    ) -> list[Expression]:
        texts = []
        if (self.is_sneak or self.rolls_under) and getattr(self.game, key) is not None:
            texts.append(getattr(self.game, key))
        for each in thresholds if self.is_sneak else ():
            if each.natural is not None and each.automatic:
                texts.append(f"natural {'>=' if is_high else '<='} {each.natural}")
        return [self.test(key, text) for text in texts]

    def _read_counts(self) -> None:
        counts, before = self.game.counts, self.known_before_throwing
        self.faces: dict[str, Expression] = {}
        self.caps: dict[str, Expression] = {}
        for name in [name for name in counts if self.is_sneak or name in self.used]:
            count, key = counts[name], f"counts: {name}"
            self.require_dice_at(key, count.among or 1)
            self.faces[name] = self.expression(key, count.face, ["face", *before])
            self.require_a_face(key, self.faces[name], count.among)
            if count.cap is not None:
                self.caps[name] = self.expression(f"{key}: cap", count.cap, before)

    def require_dice_at(self, key: str, place: int) -> None:
        """Refuses a mention of dice that its formula does not have."""
        if place > len(self.formula.dice):
            raise InputError(
                f"{key}: it is about the dice at place {place} from the left, but "
                f"{self.formula.text} has dice at {len(self.formula.dice)} places."
            )

    def require_a_face(self, key: str, test: Expression, among: int | None) -> None:
        """Refuses a test of one die that no face passes."""
        dice = self.formula.dice if among is None else self.formula.dice[among - 1 : among]
        numbered = [each for each in dice if not self.symbols_on(each)]
        faces = [written_faces(each.sides) or range(1, limits.SIDES + 1) for each in numbered]
        for each in test, *test.listed_zeros:
            if each.names == {"face"} and not any(each.holds({"face": x}).any() for x in faces):
                raise InputError(
                    f"{key}: the dice of {self.formula.text} have no such face: {each.text}."
                )

    def read(self, key: str, text: str, known: list[str]) -> Expression:
        """The text of one key, in terms of the `known` names."""
        switches = [*self.game.switches, *([] if PUSHED in self.game.own_names else [PUSHED])]
        with at(key):
            return Expression(text, known, switches, self.game.choices)

    def expression(self, key: str, text: str, known: list[str] | None = None) -> Expression:
        """`read`, for a key that every throw must serve. By default, it knows all its names."""
        found = self.read(key, text, known or self.known)
        self.use(found.names)
        return found

    def use(self, names: set[str]) -> None:
        """Notes names that are read once the dice are thrown."""
        self.used |= names
        self.used_after_throwing |= names

    def test(self, key: str, text: str, also: Iterable[str] = ()) -> Expression:
        """An expression that must be a yes or no."""
        found = self.expression(key, text, [*self.known, *also])
        with at(key):
            found.require_test()
        return found

    # What follows from its rules.

    def sizes_a_die(self, *names: str) -> bool:
        """Whether one of these is a die's size. In `d(2*skill)`, skill only counts steps."""
        for dice in self.formula.dice:
            parts = list(walk(dice.sides))
            is_named = any(isinstance(each, NamedValue) and each.name in names for each in parts)
            is_scaled = any(isinstance(each, Arithmetic) and each.sign == "*" for each in parts)
            if is_named and not is_scaled:
                return True
        return False

    @cached_property
    def rating_is_a_die(self) -> bool:
        """Whether its rating is the size of a die."""
        return self.sizes_a_die(self.rating_name, "rating")

    @property
    def has_rating(self) -> bool:
        """Whether anything reads its rating. Nothing does for a guard who just rolls 2d6."""
        return bool(self.used & {self.rating_name, "rating", "skill"})

    @cached_property
    def modifier_goes_to(self) -> str:
        """What its modifier is added to: "rating", "roll", "total", "target", or "formula"."""
        before_tests = [self.under, self.total, *self.faces.values(), *self.caps.values()]
        names = {*self.formula.variables}.union(*(each.names for each in before_tests if each))
        if names & {self.modifier_name, "modifier"}:
            return "formula"
        if self.has_rating and not self.rating_is_a_die:
            return "rating"
        if self.rolls_under:
            return "target"
        return "roll" if self.total is None or "roll" in self.total.names else "total"

    @cached_property
    def scores_its_roll(self) -> bool:
        """Whether what it opposes the other side with is simply its roll, sure results apart."""
        return not self.rolls_under and self.total is None

    @cached_property
    def other_dice(self) -> Formula | None:
        """The dice that are no part of its natural roll, if there are any."""
        natural = self.natural_formula or self.formula
        terms = [x for x in self.formula.terms if has_dice(x) and x not in natural.terms]
        return self.formula.of_terms(terms) if terms else None

    @cached_property
    def throws_counts(self) -> bool:
        """Whether a throw is several numbers, and not one roll."""
        can_push = self.is_sneak and (self.game.push is not None or self.asks(PUSHED))
        reads_faces = self.asked_of_dice(self.used) or self.dice_by_place(self.used)
        return bool(self.other_dice or reads_faces or can_push)

    @property
    def counted_names(self) -> list[str]:
        """Its counts, and the symbols on the game's own dice."""
        return [*self.faces, *self.game.symbols]

    def asks(self, name: str, names: Collection[str] | None = None) -> bool:
        """Whether its tests, or else `names`, have one of our names that a study may take over."""
        return name in (self.used if names is None else names) and name not in self.game.own_names

    def asked_of_dice(self, names: Collection[str]) -> list[str]:
        """Those of `names` that are read from the faces of several dice, and not from the roll."""
        counted = [name for name in self.counted_names if name in names]
        return counted + [name for name in _OF_SETS if self.asks(name, names)]

    def dice_by_place(self, names: Collection[str]) -> list[int]:
        """The places of the single dice that are among `names`."""
        return sorted(int(name[4:-1]) for name in names if name.startswith("die("))

    def symbols_on(self, dice: Dice) -> dict[str, tuple[int, ...]]:
        """For dice with symbols, how many of each symbol each face shows. Other dice have none."""
        return self._symbols.get(dice.sides.name, {}) if isinstance(dice.sides, SpecialDie) else {}

    @cached_property
    def _symbols(self) -> dict[str, dict[str, tuple[int, ...]]]:
        by_die = {}
        for die, faces in self.game.dice.items():
            shown = [face for face in faces if isinstance(face, dict)]
            by_die[die] = {
                x: tuple(face.get(x, 0) for face in shown) for face in shown for x in face
            }
        return by_die

    @property
    def expressions_of_the_score(self) -> list[Expression]:
        """Everything that is worked out after a throw, on the way to its score."""
        total = [self.total] if self.total else []
        return [*self.caps.values(), *total, *self.fails, *self.succeeds, *self.levels.values()]

    @cached_property
    def read_by_counts(self) -> set[str]:
        """The names in its counts' tests of a face."""
        return {name for each in self.faces.values() for name in each.names}

    @cached_property
    def changing_dice(self) -> set[str]:
        """The names that change which dice it throws, or how it counts them."""
        names = {name for x in self.formula.dice_terms for name in variables_in(x)}
        names |= self.read_by_counts
        return names | self.under.names if self.under and "target" in names else names

    @cached_property
    def changing_faces(self) -> set[str]:
        """The names in its formula that change what one die is, and not just how many there are."""
        singly = (x if x.signed else replace(x, count=Numeral(x.at, 1)) for x in self.formula.dice)
        return {name for dice in singly for name in variables_in(dice)}

    def margin(self, values: Values) -> Any:
        """By how much a throw is ahead: of the best observer, or of the number to roll under."""
        if self.rolls_under:
            return values["target"] - values["total"]
        return values["total"] - np.asarray(values["best"])

    # Its dice.

    def variables(self, rating: int, modifier: int, parameters: Numbers) -> dict[str, int]:
        """The value of each name that its formula can use."""
        if not self.is_rated:
            return dict(parameters)
        rating += modifier if self.modifier_goes_to == "rating" else 0
        own = {self.rating_name: rating, "rating": rating, self.modifier_name: modifier}
        return dict(parameters) | own

    def require_one_meaning(self, rating: int, parameters: Numbers) -> None:
        """Refuses a formula that could be meant in two ways at this rating."""
        with at(self.place):
            self.formula.require_one_meaning(self.variables(rating, 0, parameters))
