"""A check's parameters, each declared once. Everything else reads these declarations."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice
from types import NoneType, UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Generic,
    Literal,
    Self,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from stealth_odds import limits
from stealth_odds.checks.roles import USUAL_LABELS, USUAL_NAMES, USUAL_PHRASES
from stealth_odds.checks.roles import Role as Role
from stealth_odds.checks.wording import Wording
from stealth_odds.errors import InputError
from stealth_odds.number_text import is_range, parse_number
from stealth_odds.words import brief, listing, spaced, spelling, suggestion, typed

Standing = Literal["rule", "ruling", "convention"]
T = TypeVar("T")

REQUIRED: Any = ...
_OWNER = re.compile(r"(?:each )?(.+?)'s ")  # in an author's label, such as "each dog's Nose"
_TIE_LABELS = {"sneak": "the sneak", "observer": "the guard", "reroll": "a reroll"}


class Several(Generic[T]):
    """Annotates a parameter that is given as one value or a list, and held as a tuple.

    It acts as `tuple[T, ...]` does, and also tells an editor that `observers=5` is allowed.

    Example:
        >>> class Creep(so.Check):
        ...     observers: so.Several[int]
        >>> Creep(observers=5).observers
        (5,)
    """

    if TYPE_CHECKING:

        def __get__(self, check: object, kind: object = None) -> tuple[T, ...]: ...

        def __set__(self, check: object, given: T | Iterable[T]) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """One parameter: what it means, where it comes from, and what it may be."""

    help: str = ""
    standing: Standing = "rule"
    role: Role | None = None
    default: Any = REQUIRED
    low: float = -limits.RATING
    high: float = limits.RATING
    playable: tuple[int, int] | None = None  # the lowest and highest rating that anyone has in play
    step: float = 1  # the smallest change worth trying
    steps: Sequence[int] = ()  # in place of `step`, the only values worth trying, lowest first
    lower_is_better: bool = False  # whether, of two ratings, the lower is the better
    instead_of: str = ""  # another parameter, which this one gives on a different scale
    prices: Sequence[int] = ()  # in the game's points, for each use in turn; the last repeats
    choices: Iterable[Any] = ()  # may be a table, from each choice to its effect
    or_number: bool = False  # whether a whole number will do in place of a choice
    words: Mapping[str, int] = field(default_factory=dict)  # names for numbers
    fewest: int = 0
    most: int = limits.OBSERVERS
    repeats: bool = False  # whether naming a choice twice counts twice
    per_observer: bool = False  # whether it is one value for all observers, or one for each
    signless: bool = False  # whether -3 means the same as 3
    counts_dice: bool = False  # whether it is a number of dice, so that nobody has less than 0
    shared: bool = False  # whether it is about the game or the guards, and so the same for a crew
    variant: bool = False  # whether it picks a version of the rules, not a circumstance
    only_helps: bool = False  # whether more of it never hurts, as with a heist's points
    of_play: bool = False  # whether it is about how people play, and so is varied only on request
    own_wording: Wording = field(default_factory=Wording)  # as declared; `wording` adds the rest
    # These come from the annotation.
    name: str = ""
    kind: type = int
    many: bool = False
    optional: bool = False
    # These say whose it is, where its name is like "yard.observers" or "yard.rogue.skill".
    stage: str = ""
    member: str = ""

    def annotated(self, name: str, annotation: Any) -> Self:
        """This parameter, named and given the type that it is annotated with."""
        if get_origin(annotation) in (Union, UnionType) and NoneType in get_args(annotation):
            (inner, *_) = (each for each in get_args(annotation) if each is not NoneType)
            return replace(self.annotated(name, inner), optional=True)
        if self.per_observer and get_origin(annotation) in (Union, UnionType):
            return self.annotated(name, get_args(annotation)[0])
        if get_origin(annotation) in (tuple, list, Several):
            return replace(self.annotated(name, get_args(annotation)[0]), many=True)
        if get_origin(annotation) is Literal:
            return replace(self, name=name, kind=str, choices=get_args(annotation))
        if self.choices or annotation in (int, float, bool):
            return replace(self, name=name, kind=str if self.choices else annotation)
        raise InputError(
            f"The parameter {name} must be an int, float, bool or Literal of its choices, "
            f"or a tuple of one of those, not {annotation}."
        )

    @property
    def plain_name(self) -> str:
        """Its name as declared, with no stage or member: "skill"."""
        return self.name_in_stage.removeprefix(f"{self.member}.")

    @property
    def name_in_stage(self) -> str:
        """Its name in its stage's check or scene: "rogue.skill"."""
        return self.name.removeprefix(f"{self.stage}.")

    @property
    def required(self) -> bool:
        """Whether it has no default."""
        return self.default is REQUIRED

    @property
    def options(self) -> list[Any]:
        """A switch's two positions, or the choices."""
        return [False, True] if self.kind is bool else list(self.choices)

    @property
    def allowed(self) -> str:
        """What it may be, in words."""
        number = f"a {'number' if self.kind is float else 'whole number'}"
        number += f" from {self.low:,} to {self.high:,}"
        if self.low == self.high:
            number = f"{self.low:,}"
        if self.choices:
            one = f"{'any' if self.many else 'one'} of {listing(self.choices, 'or')}"
        else:
            one = "true or false" if self.kind is bool else number
        if self.or_number:
            one += f", or {number}"
        if self.words:
            one += f" or a word from {listing(self.words, 'or')}"
        if self.role is Role.PARTY:
            return f"a list of {self.fewest} to {self.most:,} ratings, each {one}"
        if self.many and self.most > 1 and (self.repeats or not self.choices):
            one += f", or a list of {self.fewest} to {self.most:,} of them"
        return f"{one}, or a list with one for each observer" if self.per_observer else one

    def stepped(self, value: Any, count: int) -> Any:
        """The value so many steps up or down. Past the last of `steps`, it is out of range."""
        if not (self.steps and count):
            return round(value + count * self.step, 9)
        if count > 0:
            ahead = [each for each in self.steps if each > value]
        else:
            ahead = [each for each in reversed(self.steps) if each < value]
        if abs(count) <= len(ahead):
            return ahead[abs(count) - 1]
        return count + (self.high if count > 0 else self.low)

    def steps_between(self, start: Any, end: Any) -> int:
        """How many steps up lead from one value to another. Steps down are negative."""
        if not self.steps:
            return round(float(end - start) / self.step)
        if end >= start:
            return sum(start < each <= end for each in self.steps)
        return -sum(end <= each < start for each in self.steps)

    @cached_property
    def wording(self) -> Wording:
        """Its plain words: those declared, or else those of its role or its name."""
        own, name = self.own_wording, self.plain_name
        label, phrase, says_whose = spaced(name), "", False
        values = {each: spaced(each) for each in self.choices if spaced(each) != str(each)}
        role = None if self.instead_of else self.role
        if set(self.choices) == set(_TIE_LABELS):
            label, phrase, values = "who wins a tie", "ties going to {}", _TIE_LABELS
        elif role and (name in USUAL_NAMES or role is Role.OBSERVERS or self.many):
            label, phrase, says_whose = USUAL_LABELS[role], USUAL_PHRASES.get(role, ""), True
        if own.label:
            label, phrase = own.label, own.label if self.kind is bool else ""
            says_whose = bool(_OWNER.match(label))
        # A bare label is all that tells what is rated, so its values read as "agility 3".
        person = own.person or (self.person if role and says_whose else "")
        values = {**values, **own.value_labels}
        phrase = own.phrase or phrase
        return replace(own, label=label, phrase=phrase, value_labels=values, person=person)

    @property
    def person(self) -> str:
        """Who is rated, if its role is a rating. An author's label may name them."""
        if not (self.role and self.role.is_rating):
            return ""
        owner = _OWNER.match(self.own_wording.label)
        return self.own_wording.person or (owner[1] if owner else self.role.person)

    @property
    def label(self) -> str:
        """What a heading, an axis or a control calls it: "guard's rating"."""
        return self.wording.heading

    def owned_by(self, *, member: str = "", stage: str = "") -> Self:
        """The parameter of one member or one stage, under a name such as "yard.observers"."""
        own = self.own_wording if self.kind is bool else self.wording  # a member's has no role
        name, member = f"{member or stage}.{self.name}", member or self.member
        wording = replace(own, member=member, stage=stage)
        return replace(self, name=name, member=member, stage=stage, own_wording=wording)

    def describe(self, value: Any) -> str:
        """The parameter at this value, to follow "with": "4 legs", "a guard rated 5"."""
        return self.wording.describe(value)

    def as_text(self, value: Any) -> str:
        """A value as it would be typed, in a form that `parse` reads back."""
        alone = self.role is Role.PARTY and value is not None and len(value) == 1
        return f"[{typed(value)}]" if alone else typed(value)

    def read(self, value: Any) -> Any:
        """A Python value, checked and in its plain form."""
        return self._read(value, strict=True)

    def parse(self, text: str) -> Any:
        """A value as typed in a terminal or a spreadsheet: `+3`, `5.0`, `Yes`, `5, 4`."""
        text = text.strip().replace("\N{MINUS SIGN}", "-")
        if spelling(text) == "none" and "none" not in self.names:
            return self.read(None if self.optional or not self.many else ())
        if not (self.many or self.per_observer):
            return self._read(text, strict=False)
        gaps = r"[,;|/\n]" if self.choices else r"[,;|/\s]"
        parts = (part.strip().strip("'\"") for part in re.split(gaps, text.strip("[]()")))
        items = [part for part in parts if part]
        return self._read(text if items == [text] else items, strict=False)

    @cached_property
    def names(self) -> dict[str, Any]:
        """The value of each of its choices and words, by that name's plain spelling."""
        named = {choice: choice for choice in self.choices} | dict(self.words)
        return {spelling(name): value for name, value in named.items()}

    def _read(self, value: Any, strict: bool) -> Any:
        if value is None and self.optional:
            return None
        if isinstance(value, np.generic | np.ndarray) and value.size <= self.most + 1:
            value = value.tolist()
        is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
        if self.per_observer and is_list:
            return self._read_per_observer(value, strict)
        if not self.many:
            return self._read_one(value, strict)
        if is_list:
            items = list(islice(value, self.most + 1))
        else:
            items = [value]
            if self.role is Role.PARTY and spelling(value) not in self.names:
                self.require_one_meaning(self._read_one(value, strict))
        if not self.fewest <= len(items) <= self.most:
            too_few = len(items) < self.fewest
            count = f"at least {self.fewest}" if too_few else f"at most {self.most:,}"
            raise InputError(f"{self.name} takes {count}, but was given {brief(value)}.")
        read = [self._read_one(item, strict) for item in items]
        if isinstance(value, set | frozenset):
            read.sort(key=str)  # a set's order changes from run to run
        return tuple(dict.fromkeys(read) if self.choices and not self.repeats else read)

    def _read_per_observer(self, given: Iterable[Any], strict: bool) -> Any:
        items = [self._read_one(item, strict) for item in islice(given, self.most + 1)]
        if isinstance(given, set | frozenset) or not 0 < len(items) <= self.most:
            raise InputError(f"{self.name} must be {self.allowed}, not {brief(given)}.")
        return tuple(items) if len(items) > 1 else items[0]

    def _read_one(self, given: Any, strict: bool) -> Any:
        value = given.item() if isinstance(given, np.generic) else given
        if isinstance(value, float) and value.is_integer() and self.kind is not bool:
            value = int(value)
        # A choice may be a number, such as 2024. A huge one could not be turned into text.
        if isinstance(value, str) or (self.choices and len(brief(value)) < 9):
            name = spelling(value).removesuffix(".0").removeprefix("+")
            if name in self.names:
                return self.names[name]
        if self.or_number or not self.choices:
            kind = int if self.or_number else self.kind
            # pydantic reads a switch's text well, but would take the number "0-3" for -3.
            plain = value if strict or kind is bool else parse_number(value)
            with suppress(ValidationError):
                return _adapter(kind, self.low, self.high).validate_python(plain, strict=strict)
        raise InputError(
            f"{self.name} must be {self.allowed}, not {brief(given)}.{self._advice(value)}"
        )

    def _advice(self, value: Any) -> str:
        """A sentence on what to write in place of a value that was refused, or nothing."""
        if self.low == self.high:
            return f" {self.help}"
        if not is_range(value):
            return suggestion(value, [*self.choices, *self.words]) if isinstance(value, str) else ""
        as_a_list = " For a list, put spaces between its values." if self.many else ""
        return f" A range cannot stand here: to try each of its values, vary it.{as_a_list}"

    def require_one_meaning(self, number: int) -> None:
        """Refuses a bare number for a party, if it could be meant as a number of members."""
        if 1 < number <= self.most:
            raise InputError(
                f"{self.name}={number} could be a rating or a number of members.",
                f"For one member rated {number}, write {self.name}=[{number}]. For {number} "
                f"members, list their ratings, as in {self.name}=[{','.join(['3'] * number)}].",
            )


def split_name(name: object) -> tuple[str, str]:
    """A typed name's first owner and the rest: "yard" and "rogue.skill". The owner may be empty."""
    owner, dot, rest = str(name).partition(".")
    return (owner, rest) if dot else ("", owner)


def total_price(prices: Sequence[int], uses: int) -> int:
    """What so many uses cost in all, when each has the next price and the last price repeats."""
    return sum(prices[:uses]) + prices[-1] * max(0, uses - len(prices))


@cache
def _adapter(kind: type, low: float, high: float) -> TypeAdapter[Any]:
    bounded: Any = Annotated[kind, Field(ge=low, le=high)]
    return TypeAdapter(bool if kind is bool else bounded)
