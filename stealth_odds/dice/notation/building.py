"""From the parts of a formula, and its variables' values, to a roll."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stealth_odds import limits
from stealth_odds.dice.interning import cached
from stealth_odds.dice.notation import requirements, rolls
from stealth_odds.dice.notation.arithmetic import Value, Whole, apply_function, calculate, compare
from stealth_odds.dice.notation.parts import (
    Arithmetic,
    Comparison,
    Dice,
    FunctionCall,
    Group,
    Keep,
    NamedFaces,
    NamedValue,
    Negative,
    NotationError,
    Numeral,
    Part,
    Rerolls,
    SpecialDie,
    Successes,
    walk,
)
from stealth_odds.dice.notation.requirements import LIMITED_DICE, LIMITED_FACES
from stealth_odds.dice.notation.rolls import Selection, Values
from stealth_odds.dice.notation.scoring import FACE_VALUE, FaceTest, Scoring
from stealth_odds.dice.pools import d, pool, total
from stealth_odds.dice.roll import Roll, constant, require_int
from stealth_odds.errors import InputError
from stealth_odds.words import brief, listing, suggestion

# The exact engine limits the work of each step, so limiting the costly steps bounds the whole.
COSTLY_PARTS = 3
CHEAP_FACES = 100
CHEAP_FACTOR = 10

_die = cached(d)


class FaceValues(NamedTuple):
    """What one die adds to a result, by the face on which it stands."""

    by_face: dict[int, int]
    exploding: Values = ()  # the faces that add `extra` too
    extra: Roll | None = None


class Builder:
    """Builds one roll.

    `standing` is for dice that are already thrown and rerolled. It has a roll for each die, with
    the faces that the die may be showing.
    """

    def __init__(
        self, variables: Mapping[str, int], standing: Mapping[Dice, Sequence[Roll]] | None = None
    ) -> None:
        self._variables, self._standing = variables, standing or {}
        self._costly_parts = 0

    def roll(self, part: Part) -> Roll:
        """The roll for a formula. A plain number is all bonus, with a natural roll of 0."""
        value = self._whole(part)
        return value if isinstance(value, Roll) else constant(0) + value

    def number(self, part: Part, what: str) -> int:
        """The value of a part that may not throw dice. `what` names it in the error."""
        value = self._whole(part)
        if isinstance(value, Roll):
            raise NotationError(part.at, f"{what} must be a number or a variable, not dice.")
        return value

    def count(self, dice: Dice) -> int:
        """How many dice are picked up."""
        count = self.number(dice.count, "The number of dice")
        count = abs(count) if dice.signed else max(0, count)
        try:
            return require_int(count, "The number of dice", 0, limits.DICE)
        except InputError as error:
            raise NotationError(dice.at, str(error)) from None

    def costly_kind(self, dice: Dice, count: int) -> str:
        """Which kind of costly part so many of these dice are, or "" if they are cheap."""
        if count * len(self._faces(dice.sides)) > CHEAP_FACES:
            return f"sets of dice with over {CHEAP_FACES} faces between them"
        if dice.explosion and (any(dice.explosion.on) or dice.keep):
            return "sets of exploding dice that name their faces, keep or drop"
        if dice.rerolls and dice.rerolls.limit:
            return "sets of dice with a limit on their rerolls"
        return ""

    def standing_faces(self, dice: Dice) -> dict[int, int]:
        """Each face's weight, after rerolls and before explosions."""
        rerolls, explosion, faces = dice.rerolls, dice.explosion, self._faces(dice.sides)
        is_limited = any(each and each.limit for each in (rerolls, explosion))
        if is_limited or (dice.keep and dice.adds_dice):
            raise NotationError(
                dice.at,
                "Faces cannot be counted on dice with a limit on rerolls or explosions, or that "
                "keep or drop among extra dice.",
            )
        on = self._matching(rerolls.on, faces, default=faces[0]) if rerolls else ()
        if rerolls:
            _require_a_stand(rerolls, faces, on)
        weights: Counter[int] = Counter()
        for face in faces:
            if rerolls and rerolls.once:
                weights[face] += len(on) if face in on else len(on) + len(faces)
            elif face not in on:
                weights[face] += 1
        return dict(weights)

    def face_values(self, dice: Dice) -> FaceValues | None:
        """What each die adds to the result, or None if that is more than a matter of its face."""
        faces, explosion = self._faces(dice.sides), dice.explosion
        scoring = self._scoring(dice, faces)
        if dice.keep or (dice.signed and self.number(dice.count, "The number of dice") < 0):
            return None
        by_face = {face: scoring.of_face(face) for face in faces}
        if not explosion or not (on := self._matching(explosion.on, faces, default=faces[-1])):
            return FaceValues(by_face)
        requirements.require_an_end(explosion, faces, on)
        if explosion.kind.is_open_ended or not (dice.adds_dice or scoring == FACE_VALUE):
            return None
        return FaceValues(by_face, on, rolls.extra_dice(faces, on, explosion.kind, scoring))

    def _value(self, part: Part) -> Value:
        try:
            return self._work_out(part).reduced()
        except NotationError:
            raise
        except InputError as error:
            raise NotationError(part.at, str(error)) from None

    def _work_out(self, part: Part) -> Value:
        match part:
            case Numeral():
                return Value(part.value)
            case NamedValue():
                return Value(self._variable(part.name))
            case Negative():
                value = self._value(part.part)
                return Value(-value.numerator, value.denominator)
            case Arithmetic():
                left, right = self._value(part.left), self._value(part.right)
                if part.sign == "*" and _is_costly_product(left.numerator, right.numerator):
                    self._add_costly_part("multiplications of dice by dice, or by over 10")
                return calculate(part.sign, left, right)
            case Comparison():
                return compare(part.sign, self._value(part.left), self._value(part.right))
            case FunctionCall():
                return apply_function(part.name, self._value(part.argument))
            case Dice():
                roll = self._dice(part)
                is_subtracted = part.signed and self.number(part.count, "The number of dice") < 0
                return Value(-roll if is_subtracted else roll)
            case Group():
                return Value(self._group(part))
        raise TypeError(f"Not a value: {part!r}")

    def _variable(self, name: str) -> int:
        if name in self._variables:
            return self._variables[name]
        known = list(self._variables)
        advice = f"Choose from: {listing(known)}" if known else f"Give it a value, as in {name}=3"
        raise InputError(f"Unknown variable {brief(name)}.{suggestion(name, known)} {advice}.")

    def _whole(self, part: Part) -> Whole:
        value = self._value(part)
        if value.denominator > 1:
            steps = (each for each in walk(part) if isinstance(each, Arithmetic))
            raise NotationError(
                next(step.at for step in steps if step.sign == "/"),
                "This division keeps its fraction, and odds are worked out for whole numbers only. "
                "Say which way it rounds, as in floor(3d6/2) or ceil(3d6/2).",
            )
        return value.numerator

    def _add_costly_part(self, what: str) -> None:
        self._costly_parts += 1
        if self._costly_parts > COSTLY_PARTS:
            raise InputError(
                f"This roll is too large to work out exactly: use at most {COSTLY_PARTS} {what}, "
                "and fewer if it has other large parts."
            )

    def _group(self, group: Group) -> Whole:
        members = [self._whole(member) for member in group.members]
        scoring = self._counting(group.successes, FACE_VALUE)
        selection = self._selection(group.keep, scoring, scoring.around_thresholds())
        numbers = [member for member in members if isinstance(member, int)]
        if len(numbers) == len(members):
            return rolls.result_of_numbers(numbers, selection, scoring)
        if selection and (selection.drop or selection.number > 1):
            self._add_costly_part("groups that keep several rolls or drop some")
        as_rolls = tuple(each if isinstance(each, Roll) else constant(each) for each in members)
        return rolls.result(as_rolls, selection, scoring)

    def _dice(self, dice: Dice) -> Roll:
        count, faces = self.count(dice), self._faces(dice.sides)
        rerolls, explosion = dice.rerolls, dice.explosion
        if kind_of_cost := self.costly_kind(dice, count):
            self._add_costly_part(kind_of_cost)
        scoring = self._scoring(dice, faces)
        shown: Sequence[int] = faces
        if explosion and explosion.kind.is_open_ended:
            shown = scoring.around_thresholds()
        elif explosion and not dice.adds_dice:
            shown = [faces[0], *(each for each in scoring.around_thresholds() if each > faces[0])]
        selection = self._selection(dice.keep, scoring, shown)
        requirements.require_a_die_left(dice)
        if dice in self._standing:
            return self._after_standing(dice, faces, selection, scoring)
        die = _die(faces)
        if rerolls and (on := self._matching(rerolls.on, faces, default=faces[0])):
            if rerolls.limit:
                if explosion or not rerolls.once:
                    raise NotationError(
                        rerolls.at, "A limit on rerolls goes only with r, and with no explosion."
                    )
                limit = self._limit(rerolls.limit, count, faces)
                return rolls.with_limited_rerolls(count, faces, on, limit, selection, scoring)
            _require_a_stand(rerolls, faces, on)
            die = die.reroll(on, times=1 if rerolls.once else None)
        if explosion and (on := self._matching(explosion.on, faces, default=faces[-1])):
            if explosion.limit:
                if rerolls or selection:
                    raise NotationError(
                        explosion.at, "A limit on extra dice cannot go with a reroll, keep or drop."
                    )
                limit = self._limit(explosion.limit, count, faces)
                kind = explosion.kind
                return rolls.with_limited_explosions(count, faces, on, limit, kind, scoring)
            requirements.require_an_end(explosion, faces, on)
            if not dice.adds_dice:
                die = rolls.exploded(die, faces, on, explosion.kind, FACE_VALUE)
            elif selection and explosion.after_keeping:
                requirements.require_explosion_after_keeping(dice, count, faces, on)
                return rolls.kept_then_exploded(count, faces, on, selection, scoring)
            elif selection:
                requirements.require_selection_among_extras(
                    dice, count, on == faces[-1:], selection
                )
                return rolls.selected_among_extras(count, faces, selection, scoring)
            else:
                return pool(count, rolls.exploded(die, faces, on, explosion.kind, scoring))
        if selection is None:
            return pool(count, scoring.of_die(die))
        return rolls.result((die,) * count, selection, scoring)

    def _after_standing(
        self, dice: Dice, faces: Values, selection: Selection | None, scoring: Scoring
    ) -> Roll:
        thrown, explosion = tuple(self._standing[dice]), dice.explosion
        if not thrown:
            return constant(0)
        if explosion and (on := self._matching(explosion.on, faces, default=faces[-1])):
            each_die = scoring if dice.adds_dice else FACE_VALUE
            thrown = tuple(rolls.exploded(x, faces, on, explosion.kind, each_die) for x in thrown)
            if dice.adds_dice:
                return total(*thrown)
        return rolls.result(thrown, selection, scoring)

    def _faces(self, sides: Part) -> Values:
        if isinstance(sides, SpecialDie):
            return sides.faces
        size = self.number(sides, "A die's sides")
        if not 1 <= size <= limits.SIDES:
            raise NotationError(sides.at, f"A die has 1 to {limits.SIDES:,} sides, not {size:,}.")
        return tuple(range(1, size + 1))

    def _limit(self, part: Part, count: int, faces: Values) -> int:
        limit = max(0, self.number(part, "A limit on rerolls or extra dice"))
        if max(count, limit) > LIMITED_DICE or count * len(faces) > LIMITED_FACES:
            raise NotationError(
                part.at,
                f"With a limit on rerolls or extra dice, the limit and the number of dice are each "
                f"{LIMITED_DICE} at most, with {LIMITED_FACES} faces at most in all.",
            )
        return limit

    def _test(self, faces: NamedFaces) -> FaceTest:
        return FaceTest(faces.sign, self.number(faces.number, "What dice are compared with"))

    def _matching(self, named: Sequence[NamedFaces | None], faces: Values, default: int) -> Values:
        """The die's faces that any of `named` takes in, lowest first. None names `default`."""
        found: set[int] = set()
        for each in named:
            matches = [default] if each is None else list(filter(self._test(each).passes, faces))
            if each and not matches and isinstance(each.number, Numeral):
                raise NotationError(
                    each.at, f"The die has no such face: it shows {faces[0]} to {faces[-1]}."
                )
            found.update(matches)
        return tuple(face for face in faces if face in found)

    def _scoring(self, dice: Dice, faces: Values) -> Scoring:
        minimum = self.number(dice.minimum, "A die's minimum") if dice.minimum else None
        maximum = self.number(dice.maximum, "A die's maximum") if dice.maximum else None
        if minimum is not None and maximum is not None and minimum > maximum:
            raise NotationError(
                dice.at, f"A die's minimum, {minimum}, is above its maximum, {maximum}."
            )
        return self._counting(dice.successes, Scoring(minimum, maximum))

    def _counting(self, successes: Successes | None, scoring: Scoring) -> Scoring:
        if successes is None:
            return scoring
        scoring = scoring._replace(
            target=self._test(successes.target),
            cancel=tuple(map(self._test, successes.cancel)),
            double=tuple(map(self._test, successes.double)),
        )
        requirements.require_consistent_faces(successes, scoring)
        return scoring

    def _selection(
        self, keep: Keep | None, scoring: Scoring, shown: Sequence[int]
    ) -> Selection | None:
        """What to keep or drop, of dice or totals that can show the values in `shown`."""
        if keep is None:
            return None
        direction = scoring.direction(shown) if scoring.target else 1
        if direction is None:
            raise NotationError(
                keep.at,
                "After keeping or dropping, higher faces must never count for less, or never for "
                "more. Name the faces to count with <= or >=.",
            )
        number = max(0, self.number(keep.number, "The number to keep or drop"))
        return Selection(number, keep.high, keep.drop, rising=direction > 0)


def _is_costly_product(*factors: Whole) -> bool:
    """Whether a product is a roll with far more totals than its dice have."""
    numbers = [each for each in factors if isinstance(each, int)]
    return len(numbers) < len(factors) and all(abs(each) > CHEAP_FACTOR for each in numbers)


def _require_a_stand(rerolls: Rerolls, faces: Values, on: Values) -> None:
    if on == faces and not rerolls.once:
        raise NotationError(rerolls.at, "A die that is rerolled on every face never stands.")
