"""Answers a misspelt keyword with the right one, where Python would only say that it is unknown."""

import difflib
import functools
import inspect
import re
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any, TypeVar, cast

from stealth_odds.errors import InputError, TooLargeError
from stealth_odds.words import choose, spelling

F = TypeVar("F", bound=Callable[..., Any])

# How alike two spellings must be, from 0 to 1, for one to be offered in place of the other.
_ALIKE, _VERY_ALIKE = 0.6, 0.8


def suggests_keywords(public: F) -> F:
    """Gives a function an `InputError` for a keyword that it lacks.

    On a class, it does so for the constructor and each public method that the class defines.
    The keywords are looked at only once a call has failed, so a good call costs one more call.
    What takes no keywords is left as it is, so a `/` spares the busiest functions even that.
    """
    if not isinstance(public, type):
        return cast(F, _suggesting(public, public.__name__))
    for name, member in list(vars(public).items()):
        function = getattr(member, "__func__", member)  # inside a classmethod or a staticmethod
        is_constructor = name in ("__init__", "__new__")
        if isinstance(function, FunctionType) and (is_constructor or not name.startswith("_")):
            wrapped = _suggesting(function, public.__name__ if is_constructor else name)
            setattr(public, name, wrapped if member is function else type(member)(wrapped))
    return public


def _suggesting(function: Callable[..., Any], title: str) -> Callable[..., Any]:
    code = inspect.unwrap(function).__code__  # `inspect.signature` would slow every import
    names = code.co_varnames[code.co_posonlyargcount : code.co_argcount + code.co_kwonlyargcount]
    known = [name for name in names if name not in ("self", "cls")]
    takes_any_keyword = code.co_flags & inspect.CO_VARKEYWORDS
    what = f"{title} keyword"

    @functools.wraps(function)
    def suggesting(*args: Any, **given: Any) -> Any:
        try:
            return function(*args, **given)
        except (TypeError, InputError) as error:
            others = given.keys() - known
            if not others:
                raise
            if takes_any_keyword:
                for name in sorted(others):
                    if (meant := _nearest(name, known, error)) and meant not in given:
                        cause = f"Unknown {what} {name!r}."
                        raise InputError(cause, f"Did you mean {meant!r}?") from None
                raise
        # Python refused the call, so nothing has run. A keyword may be wrong only in its case.
        respelled = {choose(name, known, what): given.pop(name) for name in sorted(others)}
        return function(*args, **given, **respelled)

    return suggesting if known else function


def _nearest(name: str, known: Sequence[str], error: Exception) -> str | None:
    """For a function that takes any keyword: which of its own was meant by one that it refused.

    A sweep takes `trials`, and also a check's `ties`. So `trails` means `trials`, `tie` does not,
    and an error in the value of `ties` is left as it is.
    """
    is_unknown = re.compile(f"Unknown .*{re.escape(repr(name))}").match
    if isinstance(error, InputError) and is_unknown(error.cause):
        offered, alike = [*known, *re.findall(r"\w+", error.advice)], _ALIKE
    else:
        words = re.findall(r"\w+", str(error))
        # The error names the keyword, or else the argument that it has left missing.
        offered = [each for each in known if name in words or each in words]
        alike = _VERY_ALIKE
    near = difflib.get_close_matches(spelling(name), offered, n=1, cutoff=alike)
    return near[0] if near and near[0] in known else None


# This file imports the errors, so theirs cannot import it.
suggests_keywords(InputError)
suggests_keywords(TooLargeError)
