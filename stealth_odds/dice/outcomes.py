"""How a check ends: its degree, its name in the game, and its marks.

The engines work on arrays of whole numbers, so each outcome also has a code. Only this module
knows how a code is made up. Codes lie far above any total, so neither is mistaken for the other.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from enum import Enum
from threading import RLock
from typing import Any, Self

import numpy as np

from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import brief, choose, listing

# A code is FIRST, plus the degree's place, plus a label's number times _LABEL.
# The gaps beside the four places make a step past the best or worst degree an error.
_BASE, _LABEL, _CODES = 2**52, 256, 2**28
FIRST = _BASE + 4

# Masks for a code's lowest bits. On arrays they are much faster than % and //.
_PLACE_BITS = 0b0011  # the degree's place, from 0 to 3
_HIDDEN_BIT = 0b0010  # set in places 2 and 3: success and exceptional
_GAP_BITS = 0b1111_1100  # as in FIRST for the four degrees, and different in the gaps beside them
_NO_GAP = FIRST & _GAP_BITS

# A label is a name with a set of marks, numbered as they are met. A plain degree has the first.
_Label = tuple[str, frozenset[str]]
_labels: list[_Label] = [("", frozenset())]
_label_numbers = {_labels[0]: 0}
_unmarked_numbers = [0]  # for each label, that of its name with no marks
_labels_lock = RLock()


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: int, other: Any) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        if compare is operator.eq and type(self) is type(other):  # the usual case, in a lookup
            return int(self) == int(other)
        return bool(compare(*comparable(self, other, compare in (operator.eq, operator.ne))))

    return method


class _DegreeOrOutcome(int):
    """A degree or an outcome. Better is greater, and a degree equals its named outcomes."""

    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __hash__ = int.__hash__

    def __add__(self, steps: int) -> int:
        if not isinstance(steps, int):
            return NotImplemented
        code = int(self) + int(steps)
        return as_outcome(code) if is_outcome(code) else code

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def marked(self, *marks: str) -> Outcome:
        """This outcome with further marks: things that happened along with it."""
        name, held = _labels[_label_number(self)]
        if not all(isinstance(mark, str) and mark for mark in marks):
            raise InputError(f'A mark is a name, such as "glitch", not {brief(marks)}.')
        return _outcome(int(self) % _LABEL, (name, held.union(marks)))


class Degree(_DegreeOrOutcome, Enum):
    """The four ends of a check, from the sneak's side.

    Wherever a degree is compared or rerolled, it stands for the named outcomes of that degree too.

    Example:
        >>> so.Outcome(so.Degree.SUCCESS, "partial success") == so.Degree.SUCCESS
        True
        >>> print(max(so.Degree))
        exceptional
    """

    DRAMATIC_FAILURE = FIRST
    FAILURE = FIRST + 1
    SUCCESS = FIRST + 2
    EXCEPTIONAL = FIRST + 3

    def __str__(self) -> str:
        return self.name.lower()

    def __repr__(self) -> str:
        return f"Degree.{self.name}"

    __hash__ = int.__hash__


@suggests_keywords
class Outcome(_DegreeOrOutcome):
    """One way for a check to end. A rule can give it wherever it can give a `Degree`.

    Args:
        degree: The degree that it belongs to.
        name: What the game calls it. By default, it goes by its degree.
        marks: The names of things that happened along with it.

    Example:
        >>> seen = so.Outcome(so.Degree.FAILURE, "gets a good look").marked("suspicion")
        >>> seen.degree, seen.name, seen.marks
        (Degree.FAILURE, 'gets a good look', frozenset({'suspicion'}))
    """

    def __new__(cls, degree: Degree | str, name: str = "", marks: Iterable[str] = ()) -> Self:
        if not isinstance(degree, Degree):
            degree = choose(degree, Degree, "degree")
        if not isinstance(name, str):
            raise InputError(f"An outcome's name must be text, not {brief(name)}.")
        plain = _outcome(int(degree) % _LABEL, (name, frozenset()))
        return int.__new__(cls, plain.marked(*([marks] if isinstance(marks, str) else marks)))

    @property
    def degree(self) -> Degree:
        """The degree that it belongs to."""
        return _DEGREES[int(rank(self))]

    @property
    def name(self) -> str:
        """What the game calls it, or else its degree's name."""
        return _labels[_label_number(self)][0] or str(self.degree)

    @property
    def marks(self) -> frozenset[str]:
        """The names of what happened along with it."""
        return _labels[_label_number(self)][1]

    @property
    def unmarked(self) -> Outcome:
        """The same outcome without its marks."""
        return _outcome(int(self) % _LABEL, (_labels[_label_number(self)][0], frozenset()))

    def with_marks_of(self, other: Outcome) -> Outcome:
        """This outcome, with another's marks as well as its own."""
        marks = _labels[_label_number(other)][1]
        return self.marked(*marks) if marks else self

    def __str__(self) -> str:
        marks = listing(sorted(self.marks))
        return f"{self.name}, with {marks}" if marks else self.name

    def __repr__(self) -> str:
        name = _labels[_label_number(self)][0]
        plain = f"Outcome({self.degree!r}, {name!r})" if name else f"Outcome({self.degree!r})"
        marks = ", ".join(sorted(map(repr, self.marks)))
        return f"{plain}.marked({marks})" if marks else plain

    def __reduce__(self) -> Any:
        """Another process may have numbered the labels differently, so it is sent the label."""
        return _outcome, (int(self) % _LABEL, _labels[_label_number(self)])


class _ThrownOutcome(Outcome):
    """A named or marked outcome, as a rule's function gets it. `==` ignores its extra marks."""

    def __eq__(self, other: object) -> Any:
        if type(other) is Outcome:
            return int(self) in _codes_that_count_as(other)
        return super().__eq__(other)

    def __ne__(self, other: object) -> Any:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else not equal

    def __hash__(self) -> int:
        raise InputError(
            f"A set or a dict cannot tell whether {str(self)!r} counts as its degree or as itself. "
            "Look up outcome.degree or outcome.name, or test it with == or against a list."
        )


_DEGREES = tuple(Degree)
DEGREES = tuple(map(str, Degree))
DEGREE_CODES = np.array(_DEGREES, np.int64)


@suggests_keywords
def is_hidden(outcome: Any) -> Any:
    """Whether an outcome is a success or better.

    Args:
        outcome: A degree, an outcome, or an array of them.

    Returns:
        A truth value, or an array of them.

    Example:
        >>> so.is_hidden(so.Degree.EXCEPTIONAL)
        True
    """
    return (outcome & _HIDDEN_BIT) != 0


def rank(outcome: Any) -> Any:
    """The place of an outcome's degree, from 0 for dramatic failure to 3 for exceptional."""
    return outcome & _PLACE_BITS


def is_outcome(value: Any) -> Any:
    """Whether a whole number, or each in an array, is an outcome's code."""
    known = (value >= _BASE) & (value < _BASE + len(_labels) * _LABEL)
    return known & ((value & _GAP_BITS) == _NO_GAP)


def holds_outcomes(values: Any) -> bool:
    """Whether an array's first value is an outcome, or one that `lowest` has negated."""
    return bool(values.size and _BASE <= abs(values.item(0)) < _BASE + _CODES)


def as_outcome(code: int) -> Outcome:
    """The outcome that has this code."""
    return int.__new__(Outcome, code)


def as_value(value: int) -> int:
    """What a roll shows, for a function or a person: an outcome's code becomes the outcome."""
    if value < _BASE or not is_outcome(value):
        return value
    return int.__new__(_ThrownOutcome if _label_number(value) else Outcome, value)


def matches(values: Any, wanted: Iterable[int]) -> Any:
    """Which values are among those wanted. A degree or an outcome matches with any marks."""
    return np.isin(values, [code for one in wanted for code in _codes_that_count_as(one)])


def comparable(left: Any, right: Any, for_equality: bool = False) -> tuple[Any, Any]:
    """Two values, or arrays, as plain numbers that compare the way that outcomes should.

    Beside a degree, an outcome counts as its own degree.
    """
    by_degree = isinstance(left, Degree) or isinstance(right, Degree)
    left, right = (int(each) if isinstance(each, int) else each for each in (left, right))
    if by_degree:
        left, right = _as_plain_degree(left), _as_plain_degree(right)
    if for_equality:
        return left, right
    return sort_key(left, by_marks=False), sort_key(right, by_marks=False)


def sort_key(values: Any, by_marks: bool = True) -> Any:
    """Numbers that put outcomes in order, worst first. Other values keep their own.

    The order is by degree. Within one, named outcomes come in the order that they were made, and
    then the plain degree. Of two that differ only in marks, the unmarked one is the better.
    """
    # Multiplying by truth values, in place of np.where, lets this take plain ints too.
    sign = 1 - 2 * (values < 0)  # `lowest` negates its rolls
    offset = abs(values) - _BASE
    is_code = (offset >= 0) & (offset < _CODES)
    offset = offset * is_code
    name = np.array(_unmarked_numbers, np.int64).take(np.intp(offset // _LABEL), mode="clip")
    most_names = _CODES // _LABEL
    # The key sorts by these three in turn.
    by_degree = offset % _LABEL  # not `rank`, so that a step past the best degree is above it
    by_name = (name - 1) % most_names  # the plain degree is name 0, and this puts it last
    by_label = -offset if by_marks else 0  # a marked label is always made after its unmarked one
    key = _BASE + (by_degree * most_names + by_name + 1) * _CODES + by_label
    return values + is_code * (sign * key - values)


def require_outcomes(values: Any) -> None:
    """Refuses a rule that ends in plain numbers."""
    if not (fine := is_outcome(values)).all():
        wrong = int(values[~fine].flat[0])
        what = "a step beyond the four degrees" if abs(wrong) > _BASE // 2 else wrong
        raise InputError(
            f"A check must end in a Degree, but this one can end in {what}. Turn totals into "
            "degrees with, say, Degree.SUCCESS if total >= 7 else Degree.FAILURE."
        )


def _codes_that_count_as(wanted: int) -> list[int]:
    """A degree's with any name, and an outcome's with any more marks. A number is only itself."""
    if not isinstance(wanted, _DegreeOrOutcome):
        return [wanted]
    name, marks = _labels[_label_number(wanted)]
    any_name, first = isinstance(wanted, Degree), _BASE + int(wanted) % _LABEL
    return [
        first + number * _LABEL
        for number, label in enumerate(_labels)
        if any_name or (label[0] == name and label[1] >= marks)
    ]


def _as_plain_degree(values: Any) -> Any:
    """The values, with each outcome's code replaced by its degree's."""
    name_and_marks = values - FIRST - rank(values)
    return values - is_outcome(values) * name_and_marks


def _label_number(code: int) -> int:
    return (int(code) - _BASE) // _LABEL


def _outcome(degree_bits: int, label: _Label) -> Outcome:
    if label not in _label_numbers:
        with _labels_lock:  # the sampler's threads may meet a new label together
            if label not in _label_numbers:
                unmarked = _outcome(0, (label[0], frozenset())) if label[1] else None
                _unmarked_numbers.append(_label_number(unmarked) if unmarked else len(_labels))
                _labels.append(label)
                _label_numbers[label] = len(_labels) - 1
    return as_outcome(_BASE + _label_numbers[label] * _LABEL + degree_bits)
