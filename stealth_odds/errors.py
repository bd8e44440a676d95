"""The errors that users see."""

import linecache
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from traceback import walk_tb
from types import TracebackType

_LIBRARIES = {"stealth_odds", "IPython", "numpy", "pandas", "pydantic", *sys.stdlib_module_names}

# What a setting that has no odds raises. InputError is a ValueError, and the others come from a
# user's rule, as from a table that ends at 10.
CANNOT_COMPUTE = (ValueError, ArithmeticError, LookupError)


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and what is allowed.

    Args:
        cause: What is wrong, in whole sentences.
        advice: The edit to make. A report leaves it out, since its reader cannot make it.
        place: Where it arose, outermost first: ("job.toml", "heist 'vault'", "Stage 'yard'").

    Example:
        >>> so.wod.Sneak(skill=7, again=7)
        Traceback (most recent call last):
        stealth_odds.errors.InputError: again must be one of 10, 9, 8 or none, not 7.
    """

    def __init__(self, cause: str = "", advice: str = "", *, place: Sequence[str] = ()) -> None:
        super().__init__(cause)
        self.cause, self.advice, self.place = cause, advice, tuple(place)

    def __str__(self) -> str:
        problem = ": ".join([*self.place, self.cause])
        return f"{problem} {self.advice}" if self.advice else problem

    def arising_at(self, place: object) -> "InputError":
        """The same error, saying where it arose."""
        return self._with(self.advice, (str(place), *self.place))

    def with_advice(self, *advice: str) -> "InputError":
        """The same error, with further sentences of advice."""
        return self._with(" ".join(filter(None, [self.advice, *advice])), self.place)

    def without_advice(self) -> "InputError":
        """The same error, for someone who cannot act on its advice."""
        return self._with("", self.place)

    def _with(self, advice: str, place: tuple[str, ...]) -> "InputError":
        error = (TooLargeError if isinstance(self, TooLargeError) else InputError)(self.cause)
        error.advice, error.place = advice, place
        return error

    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows in place of a traceback: the user's own lines, and the message."""
        return users_traceback(self, f"{type(self).__name__}: {self}")


class TooLargeError(InputError):
    """Valid input that has no exact form of practical size.

    Args:
        cause: What is too large, and what would be small enough.
        can_be_sampled: Whether to advise that the sampler can still estimate it.

    Example:
        >>> so.roll(so.faces([so.d(100)] * 10).read(sum))
        Traceback (most recent call last):
        stealth_odds.errors.TooLargeError: These 10 dice can show too many different sets ...
    """

    def __init__(self, cause: str, can_be_sampled: bool = True) -> None:
        sample = "A check or scene can still be sampled, with .simulate() or trials=."
        super().__init__(cause, sample if can_be_sampled else "")


@contextmanager
def at(place: object) -> Iterator[None]:
    """Starts the message of any InputError in its block with the place where it arose."""
    try:
        yield
    except InputError as error:
        raise error.arising_at(place).with_traceback(error.__traceback__) from None


def users_traceback(error: BaseException, message: str) -> list[str]:
    """The user's own lines of an error's traceback, then a message and any notes on the error."""
    return [*users_lines(error.__traceback__), message, *getattr(error, "__notes__", [])]


def users_lines(traceback: TracebackType | None) -> Iterator[str]:
    """Each line of a traceback that is in the user's own cells or files, and where it is."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    for frame, number in walk_tb(traceback):
        if frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
            continue
        file, function = frame.f_code.co_filename, frame.f_code.co_name
        cell = shell and shell.compile.format_code_name(file)  # as in ("Cell", "In[3]")
        place = " ".join(cell or ("File", file))
        within = "" if function == "<module>" else f", in {function}"
        yield f"{place}, line {number}{within}\n    {linecache.getline(file, number).strip()}"
