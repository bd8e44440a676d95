"""A formula in plain words, which settle whatever dice rollers disagree on."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

from stealth_odds.dice.notation.parts import (
    Arithmetic,
    Comparison,
    Dice,
    Explosion,
    ExplosionKind,
    FunctionCall,
    Group,
    Keep,
    NamedFaces,
    NamedValue,
    Negative,
    Numeral,
    Part,
    Rerolls,
    SpecialDie,
    Successes,
    is_one,
)
from stealth_odds.words import listing

_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by", "//": "divided by"}
_COMPARISONS = {
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "more than {}",
    "<": "less than {}",
    "=": "exactly {}",
    "!=": "anything but {}",
}
_FUNCTIONS = {
    "floor": "rounded down",
    "ceil": "rounded up",
    "round": "rounded to the nearest whole number, with halves up",
    "trunc": "rounded toward 0",
    "abs": "without its sign",
}
_SIZES = {"4": "four", "6": "six", "8": "eight", "10": "ten", "12": "twelve", "20": "twenty"}
_EXPLOSIONS = {
    ExplosionKind.EXTRA: "adds an extra die",
    ExplosionKind.ONCE: "adds one extra die, which does not explode",
    ExplosionKind.COMPOUND: "is thrown again and added to the same die",
    ExplosionKind.PENETRATE: "adds an extra die that counts 1 less than it shows",
}


def describe(part: Part) -> str:
    """A phrase for a formula's value. Arithmetic reads from left to right."""
    match part:
        case Numeral():
            return str(part.value)
        case NamedValue():
            return part.name
        case Negative():
            return f"minus {_operand(part.part)}"
        case Arithmetic():
            return _arithmetic(part)
        case Comparison():
            condition = _COMPARISONS[part.sign].format(_operand(part.right))
            return f"1 if {_operand(part.left)} is {condition}, and otherwise 0"
        case FunctionCall():
            return f"{_leading(part.argument)}, {_FUNCTIONS[part.name]}"
        case Dice():
            return _dice(part)
        case Group():
            return _group(part)
    raise TypeError(f"Not a value: {part!r}")


def for_players(part: Part, names: Mapping[str, str]) -> Part:
    """A formula for `describe` in which variables have these words, and plain dice are "2d6"."""
    match part:
        case NamedValue(name=name):
            return replace(part, name=names.get(name, name))
        case Dice(at, Numeral(value=count), Numeral(value=size)):
            if part == Dice(at, part.count, part.sides):
                return NamedValue(at, f"one d{size}" if count == 1 else f"{count}d{size}")

    def renamed(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(renamed, value))
        return for_players(value, names) if isinstance(value, Part) else value

    return replace(part, **{field: renamed(x) for field, x in vars(part).items()})  # type: ignore[arg-type]


def _operand(part: Part) -> str:
    """A phrase inside another, in brackets if its end would be unclear."""
    if isinstance(part, Numeral | NamedValue | Dice):
        return describe(part)
    return f"[{describe(part)}]"


def _leading(part: Part) -> str:
    """A phrase that further steps of arithmetic follow."""
    return _operand(part) if isinstance(part, Comparison | Group) else describe(part)


def _arithmetic(part: Arithmetic) -> str:
    separator = " " if isinstance(part.left, Numeral | NamedValue) else ", "
    text = f"{_leading(part.left)}{separator}{_SIGNS[part.sign]} {_operand(part.right)}"
    return f"{text} and rounded down" if part.sign == "//" else text


def dice_thrown(dice: Dice) -> str:
    """The dice that are picked up, without what is done with them."""
    if is_one(dice.count):
        return f"one {_sized('die', dice.sides)}"
    several, count = _sized("dice", dice.sides), _operand(dice.count)
    if isinstance(dice.count, Numeral):
        return f"{count} {several}"
    if isinstance(dice.sides, Numeral | SpecialDie):
        return f"as many {several} as {count}"
    return f"as many dice as {count}, whose size is {_operand(dice.sides)}"


def _dice(dice: Dice) -> str:
    rules = []
    if dice.rerolls:
        rules.append(_rerolls(dice.rerolls))
    if dice.explosion:
        rules += _explosion(dice, dice.explosion)
    if dice.minimum:
        rules.append(f"a die counts as at least {_operand(dice.minimum)}")
    if dice.maximum:
        rules.append(f"a die counts as at most {_operand(dice.maximum)}")
    if dice.signed:
        rules.append("a number of dice below 0 throws that many, and subtracts their result")
    return _result(dice_thrown(dice), dice, rules, single=is_one(dice.count))


def _group(group: Group) -> str:
    members = []
    for phrase, alike in groupby(map(_operand, group.members)):
        times = len(list(alike))
        members.append(phrase if times == 1 else f"{phrase} ({times} times)")
    return _result(listing(members), group, [], single=False)


def _result(thrown: str, part: Dice | Group, rules: list[str], *, single: bool) -> str:
    """What is kept and then counted or added, with any further rules in parentheses."""
    if part.keep:
        thrown = f"{_keep(part.keep)} of {thrown}"
        single = is_one(part.keep.number) and not part.keep.drop
    if part.successes:
        one, many = ("die", "dice") if isinstance(part, Dice) else ("result", "results")
        thrown = f"the number of {many} showing {_faces(part.successes.target)} among {thrown}"
        rules = rules + _counting(part.successes, one)
    elif not single:
        thrown = f"the total of {thrown}"
    return f"{thrown} ({'; '.join(rules)})" if rules else thrown


def _sized(noun: str, sides: Part) -> str:
    if isinstance(sides, SpecialDie):
        return f"{sides.name} {noun}" if sides.name else f"{noun} with faces {listing(sides.faces)}"
    size = _operand(sides)
    if not isinstance(sides, Numeral):
        return f"{noun} whose size is {size}"
    return f"{_SIZES[size]}-sided {noun}" if size in _SIZES else f"{noun} with {size} sides"


def _keep(keep: Keep) -> str:
    end = "highest" if keep.high else "lowest"
    chosen = f"the {end}" if is_one(keep.number) else f"the {_operand(keep.number)} {end}"
    return f"all but {chosen}" if keep.drop else chosen


def _rerolls(rerolls: Rerolls) -> str:
    how = "once, and the new face stands" if rerolls.once else "until it shows something else"
    text = f"a die showing {_any_of(rerolls.on, 'its lowest face')} is rerolled {how}"
    if rerolls.limit:
        text += f"; at most {_operand(rerolls.limit)} of the dice may be rerolled"
    return text


def _explosion(dice: Dice, explosion: Explosion) -> list[str]:
    if explosion.kind.is_open_ended:
        text = "a die's highest face adds one more throw, and its lowest subtracts one"
        again = "that throw goes on for as long as it shows the highest face"
        return [text] if explosion.kind is ExplosionKind.OPEN_ENDED else [text, again]
    die = "a kept die" if explosion.after_keeping else "a die"
    faces = _any_of(explosion.on, "its highest face")
    text = f"{die} showing {faces} {_EXPLOSIONS[explosion.kind]}"
    if explosion.limit:
        text += f", up to {_operand(explosion.limit)} in all"
    elif explosion.kind is not ExplosionKind.ONCE:
        text += ", without limit"
    rules = [text]
    if explosion.after_keeping:
        rules.append("every extra die is kept")
    elif dice.adds_dice and (dice.keep or dice.successes or dice.minimum or dice.maximum):
        rules.append("extra dice count as dice of their own")
    if dice.rerolls:
        rules.append("only first throws are rerolled")
    return rules


def _counting(successes: Successes, noun: str) -> list[str]:
    rules = []
    if successes.double:
        rules.append(f"a {noun} showing {_any_of(successes.double)} counts twice")
    if successes.cancel:
        rules.append(f"each {noun} showing {_any_of(successes.cancel)} takes 1 away")
    return rules


def _any_of(several: tuple[NamedFaces | None, ...], default: str = "") -> str:
    return listing([_faces(each) if each else default for each in several], "or")


def _faces(faces: NamedFaces) -> str:
    sign, number = faces.sign, faces.number
    if isinstance(number, Numeral) and sign == ">":
        return f"{number.value + 1} or more"
    if isinstance(number, Numeral) and sign == "<":
        return f"{number.value - 1} or less"
    return _COMPARISONS[sign].format(_operand(number))
