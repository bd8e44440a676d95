"""Arithmetic and tests on dice that are already thrown, such as `ones > dice/2 and hits = 0`.

The text is parsed into a tree, and only the few kinds of node below are ever worked out.
"""

import ast
import operator
import re
from collections.abc import Callable, Collection, Mapping
from functools import partial, reduce
from typing import Any

import numpy as np

from stealth_odds import limits
from stealth_odds.checks.homebrew.listed_values import (
    ListsAsComparisons,
    require_no_range,
    with_choices_as_numbers,
    with_lists_marked,
)
from stealth_odds.dice.contest_result import ALWAYS
from stealth_odds.dice.notation.formula import MOST_CHARACTERS, TYPESET
from stealth_odds.errors import InputError
from stealth_odds.words import brief, listing, suggestion

Values = Mapping[str, Any]  # for each name, a number or an array with one for each throw


def _without_noise(value: Any) -> Any:
    """A value without the float noise that a division can leave."""
    return np.rint(value * 1e9) / 1e9 if value.dtype.kind == "f" else value


_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: partial(np.multiply, dtype=np.float64),  # whole numbers would overflow silently
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_OF_ONE: dict[str, Callable[[Any], Any]] = {
    "floor": lambda value: np.floor(_without_noise(value)),
    "ceil": lambda value: np.ceil(_without_noise(value)),
    "abs": np.abs,
}
_OF_SEVERAL: dict[str, Callable[[Any, Any], Any]] = {"min": np.minimum, "max": np.maximum}
FUNCTIONS = (*_OF_ONE, *_OF_SEVERAL)

_HOW_TO_WRITE = (
    'Write it like "roll >= 17", "roll = 96-100" or "ones > dice/2 and hits = 0", with whole '
    f"numbers, + - * / %, comparisons, and, or, not, {listing(FUNCTIONS)}. It cannot throw dice."
)


def die_name(place: int) -> str:
    """What a test calls one die, by its place in the throw."""
    return f"die({place})"


class _DiceByPlace(ast.NodeTransformer):
    """Makes each `die(2)` a name like any other."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("die"), [ast.Constant(int(place))], []) if place > 0:
                return ast.Name(die_name(place))
        return self.generic_visit(node)


class Expression:
    """A number or a test, in terms of the `known` names. A test is 1 where it holds, or else 0.

    `switches` are the names that are a yes or no in themselves. `choices` has the words that a
    name can be compared with, and the number for each.
    """

    def __init__(
        self,
        text: str,
        known: Collection[str],
        switches: Collection[str] = (),
        choices: Mapping[str, Mapping[str, int]] | None = None,
    ) -> None:
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"It takes {MOST_CHARACTERS} characters at most, not {len(text):,}.")
        self.text = " ".join(text.translate(TYPESET).split())
        self.names: set[str] = set()
        self.numbers: list[int] = []  # those that are written in it, without their signs
        self._subject = "face" if "face" in known else "roll"  # of the examples in its errors
        self._switches = {*switches, "true", "false"}
        source = re.sub(r"(?<![<>=!])=(?!=)", "==", self.text.casefold())
        source = re.sub(r"\b0+(?=[1-9])", "", source)  # percentile games write 01 and 05
        source = re.sub(r"(?<=\d-)00\b", "100", source)  # and 96-00
        if re.search(r"\b00", source):
            raise InputError(f"In {brief(self.text)}, 00 could be 0 or 100. Write which.")
        if re.search(r"[^\w\s()+*/%<>=!,.-]", source):
            raise self._unreadable()
        marked, lists = (
            with_lists_marked(with_choices_as_numbers(source, choices or {})),
            ListsAsComparisons(),
        )
        try:
            self.tree = lists.visit(_DiceByPlace().visit(ast.parse(marked, mode="eval").body))
        except (SyntaxError, ValueError, MemoryError):
            raise self._unreadable() from None
        self._check(self.tree, known)
        self.listed_zeros = [Expression(each, known) for each in lists.zeros]

    def number(self, values: Values) -> Any:
        """Its value, rounded down to a whole number."""
        value = _as_number(self._value(values))
        whole = np.floor(_without_noise(value)) if value.dtype.kind == "f" else value
        return np.minimum(np.maximum(whole, 1 - ALWAYS), ALWAYS - 1).astype(np.int64, copy=False)

    def holds(self, values: Values) -> Any:
        """Whether it is true, as any number but 0 is."""
        return np.asarray(self._value(values), bool)

    @property
    def is_test(self) -> bool:
        """Whether it is a yes or no, and not a number."""
        return self._is_yes_or_no(self.tree)

    def require_test(self) -> None:
        """Refuses a number, which would hold nearly always."""
        self._require_yes_or_no(self.tree)

    def _is_yes_or_no(self, node: ast.expr) -> bool:
        match node:
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
                return True
        return isinstance(node, ast.Name) and node.id in self._switches

    def _require_yes_or_no(self, node: ast.expr) -> None:
        if self._is_yes_or_no(node):
            return
        number = ast.unparse(node).replace("==", "=")
        is_written_out = not any(isinstance(each, ast.Name) for each in ast.walk(node))
        examples = [f"{self._subject} = {number}", f"{self._subject} >= {number}"]
        if not is_written_out:
            examples = [f"{number} > 0", f"{number} >= 4"]
        within = "" if node is self.tree else f"In {brief(self.text)}, "
        raise InputError(
            f"{within}{number} is not a test, but a number. Say what to compare, as in "
            f'"{examples[0]}" or "{examples[1]}". For one of several values, write '
            f'"{self._subject} = 5 or 6".'
        )

    def _value(self, values: Values) -> Any:
        try:
            with np.errstate(all="raise"):
                return _work_out(self.tree, values)
        except FloatingPointError:
            raise InputError(f"{brief(self.text)} divides by 0, or is too large.") from None

    def _unreadable(self) -> InputError:
        return InputError(f"{brief(self.text)} cannot be read. {_HOW_TO_WRITE}")

    def _check(self, node: ast.expr, known: Collection[str]) -> None:
        parts: list[ast.expr] = []
        match node:
            case ast.Constant(value=int(number)) if abs(number) <= limits.TOTAL:
                self.numbers.append(abs(number))
            case ast.Name(id="true" | "false"):
                pass
            case ast.Name(id=name) if name in known or ("(" in name and die_name(1) in known):
                self.names.add(name)
            case ast.Name(id=name) if not re.fullmatch(r"d\d+", name):
                raise InputError(
                    f"Unknown name {brief(name)} in {brief(self.text)}.{suggestion(name, known)} "
                    f"Here you can use {listing(known)}."
                )
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() | ast.Not()):
                parts = [node.operand]
            case ast.BinOp() if type(node.op) in _ARITHMETIC:
                require_no_range(node)
                parts = [node.left, node.right]
            case ast.BoolOp():
                parts = node.values
            case ast.Compare() if all(type(each) in _COMPARISONS for each in node.ops):
                parts = [node.left, *node.comparators]
            case ast.Call(func=ast.Name(id=name), args=[_], keywords=[]) if name in _OF_ONE:
                parts = node.args
            case ast.Call(func=ast.Name(id="min" | "max"), args=[_, _, *_], keywords=[]):
                parts = node.args
            case _:
                raise self._unreadable()
        for part in parts:
            self._check(part, known)
            if isinstance(node, ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not):
                self._require_yes_or_no(part)


def _work_out(node: Any, values: Values) -> Any:
    """A node's value. That of a test is a truth value, until `_as_number` makes it 1 or 0."""

    def of(*parts: ast.expr) -> list[Any]:
        return [_as_number(_work_out(part, values)) for part in parts]

    match node:
        case ast.Name(id=name):
            return name == "true" if name in ("true", "false") else values[name]
        case ast.Constant():
            return node.value
        case ast.Compare():
            sides = of(node.left, *node.comparators)
            return reduce(np.logical_and, map(_compared, node.ops, sides, sides[1:]))
        case ast.BinOp():
            return _ARITHMETIC[type(node.op)](*of(node.left, node.right))
        case ast.BoolOp():
            join = np.logical_and if isinstance(node.op, ast.And) else np.logical_or
            return reduce(join, [_work_out(part, values) for part in node.values])
        case ast.UnaryOp(op=ast.Not()):
            return np.logical_not(_work_out(node.operand, values))
        case ast.UnaryOp():
            return of(node.operand)[0] * (-1 if isinstance(node.op, ast.USub) else 1)
        case ast.Call(func=ast.Name(id=name)) if name in _OF_ONE:
            return _OF_ONE[name](*of(*node.args))
    return reduce(_OF_SEVERAL[node.func.id], of(*node.args))


def _compared(sign: ast.cmpop, left: Any, right: Any) -> Any:
    if "f" in (left.dtype.kind, right.dtype.kind):
        left, right = _without_noise(left - right), 0
    return _COMPARISONS[type(sign)](left, right)


def _as_number(value: Any) -> Any:
    array = np.asarray(value)
    return array if array.dtype.kind == "f" else array.astype(np.int64, copy=False)
