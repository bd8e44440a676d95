"""Shows a slip in a user's rule by the user's own lines, without the engine's that led there."""

import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any

from stealth_odds.errors import InputError, users_traceback
from stealth_odds.words import suggestion


def show_only_users_lines(rule: type) -> None:
    """Keeps Jupyter's traceback short for an error in any method that a user's class overrides."""
    if rule.__module__.startswith("stealth_odds."):
        return
    for name, method in list(vars(rule).items()):
        overrides = any(hasattr(base, name) for base in rule.__bases__)
        if isinstance(method, FunctionType) and overrides and not name.startswith("_"):
            setattr(rule, name, _with_short_traceback(method))


def error_in_words(error: BaseException) -> str:
    """An error's kind and message, with the name that was meant if one was misspelt."""
    if isinstance(error, InputError):
        return str(error)
    near = ""
    if isinstance(error, AttributeError) and error.name and "Did you mean" not in str(error):
        near = suggestion(error.name, [name for name in dir(error.obj) if name[0] != "_"])
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {message}".removesuffix(": ") + (near and f".{near}")


def _with_short_traceback(method: FunctionType) -> Callable[..., Any]:
    @functools.wraps(method)
    def called(*args: Any, **keywords: Any) -> Any:
        try:
            return method(*args, **keywords)
        except InputError:
            raise  # it is short already
        except Exception as error:
            # The error keeps its kind, so a program can catch it as before.
            vars(error)["_render_traceback_"] = functools.partial(_lines_for_jupyter, error)
            raise

    vars(called)["as_written"] = method  # which is what a roll must copy
    return called


def _lines_for_jupyter(error: Exception) -> list[str]:
    return users_traceback(error, error_in_words(error))
