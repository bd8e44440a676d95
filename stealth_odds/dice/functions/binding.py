"""Takes a function into a roll: ours as it is, and a user's as a snapshot."""

import inspect
import operator
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, partial
from types import BuiltinFunctionType, MethodType
from typing import Any, NamedTuple, cast

import numpy as np

from stealth_odds.dice.functions.copies import is_ours
from stealth_odds.dice.functions.plain_numbers import PlainNumpy
from stealth_odds.dice.functions.snapshot import Snapshot
from stealth_odds.errors import InputError
from stealth_odds.words import brief, suggestion

Function = Callable[..., Any]

# The operators that do to an array what they do to each of its numbers.
_OPERATORS = {
    getattr(operator, name)
    for name in "abs add eq floordiv ge gt le lt mod mul ne neg pow sub".split()  # noqa: SIM905
}

_BY_POSITION = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


class Bound(NamedTuple):
    """One of our own functions, with its last arguments filled in."""

    original: Function
    settings: tuple[Hashable, ...]
    types: Hashable  # 1, 1.0 and True are equal, but a function may tell them apart

    def __call__(self, *values: Any) -> Any:
        return self.original(*values, *self.settings)


class TakesCounts:
    """One of our own functions of counts, which says which of them it reads."""

    def asked_among(self, names: tuple[str, ...]) -> tuple[str, ...]:
        """The counts that it is to be given, by keyword."""
        return names


class OfAFamily:
    """One of our own functions of one roll, which can be called once for all of its family."""

    def family(self) -> Hashable:
        """What functions must have in common for that."""
        raise NotImplementedError

    def in_turn(self, family: Sequence[Any], sizes: Sequence[int]) -> Function:
        """A function that does what each of its family does, for so many values in turn."""
        raise NotImplementedError


def bind(function: Function, /, *settings: Hashable) -> Function:
    """A function with its last arguments filled in, for a roll or a contest to call.

    Args:
        function: Any function. Later edits to anything that it uses do not reach the roll.
        *settings: Its last arguments.

    Returns:
        A function of the remaining arguments. Equal ones share their work in a sweep.

    Example:
        >>> def reaches(face, target):
        ...     return face >= target
        >>> so.roll(so.d(6).map(so.bind(reaches, 4))).mean
        0.5
    """
    if type(function) in (Bound, Snapshot) and not settings:
        return function
    if not callable(function):
        raise InputError(f"Expected a function, not {brief(function)}.")
    if _is_for_arrays(function) and _is_constant(settings):
        return cast(Function, Bound(function, settings, _types(settings))) if settings else function
    return Snapshot(function, settings)


def name_of(function: Function) -> str:
    """What to call a function in a message."""
    return f"{getattr(unwrapped(function), '__name__', 'the function')}()"


def unwrapped(function: Function) -> Function:
    """The function as its author wrote it."""
    if isinstance(function, Bound | Snapshot):
        return unwrapped(function.original)
    return unwrapped(function.func) if isinstance(function, partial) else function


@lru_cache(maxsize=4096)
def by_name(function: Function, names: tuple[str, ...]) -> tuple[tuple[str, ...], Function]:
    """Which of `names` a function asks for, and a way to call it with their values in order."""
    inner, filled = function, 0
    while isinstance(inner, Bound | Snapshot):
        filled += len(inner.settings) if isinstance(inner, Bound) else inner.filled
        inner = inner.original
    if isinstance(inner, TakesCounts):
        asked = inner.asked_among(names)
        return asked, partial(_with_keywords, function, asked)
    try:
        signature = inspect.signature(inner)
    except ValueError:  # some built-in functions have no names for their arguments
        signature = inspect.Signature()
    wanted = list(signature.parameters.values())
    if filled:
        wanted = [each for each in wanted if each.kind in _BY_POSITION][:-filled]
    elif any(each.kind is each.VAR_KEYWORD for each in wanted):
        return names, partial(_with_keywords, function, names)
    unknown = [
        each.name for each in wanted if each.name not in names and each.default is each.empty
    ]
    asked = tuple(each.name for each in wanted if each.name in names)
    if unknown or not asked:
        name = name_of(function)
        rule = f"{name} must take counts by name, as in lambda {', '.join(names)}: ..."
        if not unknown:
            raise InputError(rule)
        near = suggestion(unknown[0], names)
        raise InputError(f"There is no count called {unknown[0]}.", f"{near} {rule}".lstrip())
    return asked, function if filled else partial(_with_keywords, function, asked)


def _is_for_arrays(function: Function) -> bool:
    """Whether it is our own function, an operator or one of numpy's that goes number by number."""
    if isinstance(function, Snapshot | PlainNumpy):
        return False
    if isinstance(function, MethodType):
        return is_ours(function.__func__) and is_ours(function.__self__)
    if isinstance(function, BuiltinFunctionType):
        return function in _OPERATORS
    return is_ours(function) or isinstance(function, np.ufunc)


def _is_constant(settings: tuple[Any, ...]) -> bool:
    try:
        hash(settings)
    except TypeError:
        return False
    return True


def _with_keywords(function: Function, names: tuple[str, ...], *values: Any) -> Any:
    return function(**dict(zip(names, values, strict=True)))


def _types(settings: tuple[Any, ...]) -> tuple[Any, ...]:
    types = tuple(map(type, settings))
    if tuple not in types:
        return types
    return tuple([_types(each) if type(each) is tuple else type(each) for each in settings])
