"""A declared game's tests and arithmetic in plain words: "there are no “hits”" for `hits = 0`."""

import ast
from collections.abc import Mapping

from stealth_odds.checks.homebrew.expressions import Expression
from stealth_odds.checks.homebrew.keys import Keys
from stealth_odds.words import listing, quoted, spaced

_COMPARISONS: Mapping[type, str] = {
    ast.Eq: "{}",
    ast.NotEq: "not {}",
    ast.Lt: "less than {}",
    ast.LtE: "at most {}",
    ast.Gt: "more than {}",
    ast.GtE: "at least {}",
}
_ARITHMETIC: Mapping[type, str] = {
    ast.Add: "{} plus {}",
    ast.Sub: "{} minus {}",
    ast.Mult: "{} times {}",
    ast.Div: "{} divided by {}",
    ast.FloorDiv: "{} divided by {} and rounded down",
    ast.Mod: "the remainder of {} divided by {}",
}
_FRACTIONS = {2: "half", 3: "a third of", 4: "a quarter of", 5: "a fifth of", 10: "a tenth of"}
_FUNCTIONS = {
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "abs": "{}, without its sign",
    "min": "the lowest of {}",
    "max": "the highest of {}",
}
_OUR_NAMES = {
    "roll": "the roll",
    "natural": "the natural roll",
    "dice": "the number of dice",
    "face": "its face",
    "among": "the place of its group of dice",
    "level": "the level of success",
    "largest_set": "the most dice that show one face",
    "different_faces": "the number of different faces",
    "pushed": "whether it was pushed",
    "true": "1",
    "false": "0",
}
_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth"


def ordinal(place: int, noun: str) -> str:
    """One of several things by its place: "the second die"."""
    return f"the {_ORDINALS[place - 1]} {noun}" if place <= len(_ORDINALS) else f"{noun} {place}"


class Phrases:
    """Puts one game's expressions into words. `nouns` has those for the ratings and modifiers."""

    def __init__(self, game: Keys, nouns: Mapping[str, str]) -> None:
        self._game = game
        best = "the best guard's total" if game.observer else "the target"
        self._beaten = "the target" if game.under else best
        margin = "the margin under the target" if game.under else f"the lead over {best}"
        total = quoted(game.labels["total"]) if "total" in game.labels else "the total"
        ours = {"total": total, "target": "the target", "best": best, "margin": margin}
        own = {name: quoted(game.label_of(name)) for name in game.own_names}
        self._counted = {name: own[name] for name in game.switches if self._is_a_count(name)}
        counts = {name: f"the number of {word}" for name, word in self._counted.items()}
        self.nouns = _OUR_NAMES | ours | dict(nouns) | own | counts

    def number(self, expression: Expression) -> str:
        """Its value, as a noun: "half the number of dice"."""
        return self._number(expression.tree)

    def test(self, expression: Expression) -> str:
        """Where it holds, as a clause: "the roll is at least 17"."""
        return self._test(expression.tree)

    def dice_passing(self, test: Expression) -> str:
        """A test of one die, to follow "the dice": "that show 5 or more"."""
        faces = self._faces(test.tree)
        return f"that show {faces}" if faces else f"for each of which {self.test(test)}"

    def _is_a_count(self, name: str) -> bool:
        return name in self._game.counts or name in self._game.symbols

    def _faces(self, node: ast.expr) -> str:
        """The faces that a test lists or compares with, or nothing if it does more than that."""
        match node:
            case ast.Compare(ast.Name("face"), [sign], [other]):
                return _COMPARISONS[type(sign)].format(self._operand(other))
            case ast.Compare(ast.Constant(low), [ast.LtE(), ast.LtE()], [ast.Name("face"), high]):
                return f"{low!s} to {self._operand(high)}"
            case ast.Name(name) if name in self._game.symbols:
                return self._counted[name]
            case ast.UnaryOp(ast.Not(), ast.Name(name)) if name in self._game.symbols:
                return f"no {self._counted[name]}"
            case ast.BoolOp(ast.Or(), parts) if all(faces := list(map(self._faces, parts))):
                return listing(faces, "or")
        return ""

    def _test(self, node: ast.expr) -> str:
        match node:
            case ast.BoolOp(ast.Or(), parts) if values := self._one_of(parts):
                return values
            case ast.BoolOp(ast.Or(), parts):
                return ", or ".join(map(self._test, parts))
            case ast.BoolOp(ast.And(), parts):
                return " and ".join(map(self._part_of_a_test, parts))
            case ast.UnaryOp(ast.Not(), ast.Name(name)):
                return self._switch(name, holds=False)
            case ast.UnaryOp(ast.Not(), part):
                return f"it is not so that ({self._test(part)})"
            case ast.Name(name):
                return self._switch(name, holds=True)
            case ast.Compare(low, [ast.LtE(), ast.LtE()], [value, high]):
                return f"{self._operand(value)} is {self._operand(low)} to {self._operand(high)}"
            case ast.Compare(first, signs, others):
                return " and ".join(map(self._comparison, [first, *others], signs, others))
        return f"{self._number(node)} is not 0"

    def _part_of_a_test(self, node: ast.expr) -> str:
        has_or = isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or)
        return f"({self._test(node)})" if has_or else self._test(node)

    def _one_of(self, parts: list[ast.expr]) -> str:
        """The clause for `roll = 11 or roll = 12`, which names the roll once. Or else nothing."""
        equal = [x for x in parts if isinstance(x, ast.Compare) and isinstance(x.ops[0], ast.Eq)]
        if equal != parts or len({ast.dump(each.left) for each in equal}) > 1:
            return ""
        values = (self._value_of(each.left, each.comparators[0]) for each in equal)
        is_plain = all(len(each.ops) == 1 for each in equal)
        return f"{self._number(equal[0].left)} is {listing(values, 'or')}" if is_plain else ""

    def _comparison(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> str:
        match left, sign, right:
            case ast.Name(name), ast.Eq() | ast.Gt(), ast.Constant(0) if name in self._counted:
                return self._switch(name, holds=isinstance(sign, ast.Gt))
            case ast.Name("margin"), ast.GtE(), ast.Constant(int(lead)) if lead > 0:
                return f"{self.nouns['total']} beats {self._beaten} by {lead} or more"
            case ast.Name("margin"), ast.LtE(), ast.UnaryOp(ast.USub(), ast.Constant(int(gap))):
                return f"{self.nouns['total']} misses {self._beaten} by {gap} or more"
            case _, ast.Eq(), ast.Name(name) if name.startswith("die("):
                return f"{self._number(left)} matches {self._number(right)}"
        is_equality = isinstance(sign, ast.Eq | ast.NotEq)
        value = self._value_of(left, right) if is_equality else self._number(right)
        return f"{self._number(left)} is {_COMPARISONS[type(sign)].format(value)}"

    def _value_of(self, subject: ast.expr, value: ast.expr) -> str:
        """What something is said to equal. A choice goes by its word."""
        choices = self._game.choices.get(ast.unparse(subject), {})
        words = [spaced(word) for word in choices if str(choices[word]) == ast.unparse(value)]
        return listing(words, "or") or self._number(value)

    def _switch(self, name: str, *, holds: bool) -> str:
        if name in self._counted:
            return f"the dice show {'any' if holds else 'no'} {self._counted[name]}"
        if name in self._game.levels:
            level = self.nouns[name]
            return f"the level is {level} or better" if holds else f"the level is below {level}"
        if name in self._game.parameters:
            return f"{self.nouns[name]} is {'on' if holds else 'off'}"
        if name == "pushed":
            return f"the throw was {'' if holds else 'not '}pushed"
        return "anything is thrown" if holds == (name == "true") else "nothing is thrown"

    def _number(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(value):
                return str(value)
            case ast.Name(name) if name.startswith("die("):
                return ordinal(int(name[4:-1]), "die")
            case ast.Name(name):
                return self.nouns[name]
            case ast.UnaryOp(ast.USub(), ast.Constant(value)):
                return f"-{value!s}"
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, part):
                return "minus " * isinstance(sign, ast.USub) + self._operand(part)
            case ast.BinOp(left, ast.Div(), ast.Constant(int(parts))) if parts in _FRACTIONS:
                return f"{_FRACTIONS[parts]} {self._operand(left)}"
            case ast.BinOp(ast.BinOp() as left, ast.Add() | ast.Sub() as sign, right):
                return _ARITHMETIC[type(sign)].format(
                    f"{self._number(left)},", self._operand(right)
                )
            case ast.BinOp(left, sign, right):
                return _ARITHMETIC[type(sign)].format(self._operand(left), self._operand(right))
            case ast.Call(ast.Name(name), parts):
                return _FUNCTIONS[name].format(listing(map(self._operand, parts)))
        return f"1 if {self._test(node)}"

    def _operand(self, node: ast.expr) -> str:
        """A number inside another, in brackets if its end would be unclear."""
        is_a_word = isinstance(node, ast.Constant | ast.Name) or (
            isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant)
        )
        return self._number(node) if is_a_word else f"({self._number(node)})"
