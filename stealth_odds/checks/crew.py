"""A party whose members have names, and parameters of their own."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from stealth_odds.checks.declaring import read_values
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.errors import InputError, at
from stealth_odds.words import brief, listing, require_names


class Crew(Mapping[str, Mapping[str, Any]]):
    """Each member's name, with the parameters that replace the check's for that member alone."""

    def __init__(
        self, members: Mapping[str, Mapping[str, Any]], declared: Mapping[str, Parameter]
    ) -> None:
        self._members = {name: dict(own) for name, own in members.items()}
        self._declared = {name: declared[name] for own in members.values() for name in own}
        self.rating_name = next(n for n, each in declared.items() if each.role is Role.SNEAK)
        self._declared[self.rating_name] = declared[self.rating_name]

    @property
    def ratings(self) -> tuple[int, ...]:
        """Each member's rating, in order."""
        return tuple(own[self.rating_name] for own in self._members.values())

    @cached_property
    def settings(self) -> dict[tuple[str, str], Any]:
        """Each value that a member has of their own, by the member's name and the parameter's."""
        return {(who, name): own[name] for who, own in self._members.items() for name in own}

    def with_ratings(self, ratings: tuple[int, ...]) -> "Crew":
        """The same members with other ratings, one for each."""
        pairs = zip(self._members.items(), ratings, strict=True)
        changed = {name: own | {self.rating_name: rating} for (name, own), rating in pairs}
        return Crew(changed, self._declared)

    @property
    def differences(self) -> str:
        """In words, what members have besides their ratings. It is empty if they have nothing."""
        rest = self.without([f"{name}.{self.rating_name}" for name in self])
        return str(Crew({name: own for name, own in rest.items() if own}, self._declared))

    def without(self, names: Collection[str]) -> "Crew":
        """The crew for a caption that leaves out some values, such as "rogue.skill"."""
        members = {
            member: {name: value for name, value in own.items() if f"{member}.{name}" not in names}
            for member, own in self._members.items()
        }
        return Crew(members, self._declared)

    def __getitem__(self, name: str) -> Mapping[str, Any]:
        return dict(self._members[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __eq__(self, other: object) -> bool:
        """The order matters: it is the order in which members throw, and spend points."""
        theirs = other._members if isinstance(other, Crew) else other
        return isinstance(theirs, Mapping) and [*self._members.items()] == [*theirs.items()]

    def __hash__(self) -> int:
        return hash(tuple((name, frozenset(own.items())) for name, own in self._members.items()))

    def __str__(self) -> str:
        return listing(
            f"{name} ({self._details(own)})" if own else name for name, own in self._members.items()
        )

    def __repr__(self) -> str:
        only_rated = [self.rating_name]
        members = self._members.items()
        return repr(
            {n: own[self.rating_name] if [*own] == only_rated else own for n, own in members}
        )

    def _details(self, own: Mapping[str, Any]) -> str:
        def in_words(name: str, value: Any) -> str:
            words = self._declared[name].wording
            if name == self.rating_name:
                return f"{words.trait or 'rated'} {words.value(value)}"
            return words.describe(value)

        return ", ".join(in_words(*each) for each in own.items())


@dataclass(frozen=True, kw_only=True)
class PartyParameter(Parameter):
    """A scene's party: a list of ratings, or a mapping from names to members."""

    of_member: Mapping[str, Parameter] = field(default_factory=dict)  # the check's parameters

    def read(self, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return super().read(value)
        if not self.fewest <= len(value) <= self.most:
            raise InputError(
                f"A party has {self.fewest} to {self.most} members, not {len(value):,}."
            )
        require_names(value, "member")
        return Crew({name: self._member(name, value[name]) for name in value}, self.of_member)

    def require_one_meaning(self, number: int) -> None:
        """In a scene even party=1 is unclear: it could be one member with the check's rating."""
        super().require_one_meaning(number)
        raise InputError(
            f"{self.name} takes a list, with a rating for each member.",
            f"For one member rated {number}, write {self.name}=[{number}].",
        )

    def describe(self, value: Any) -> str:
        return (
            self.wording.at_its_stage(f"a crew of {value}")
            if isinstance(value, Crew)
            else super().describe(value)
        )

    def as_text(self, value: Any) -> str:
        return str(value) if isinstance(value, Crew) else super().as_text(value)

    def _member(self, name: str, given: Any) -> dict[str, Any]:
        rating = next(each for each in self.of_member.values() if each.role is Role.SNEAK)
        with at(f"The member {name!r}"):
            if isinstance(given, list | tuple):
                raise InputError(
                    f'Give a rating, or values as in {{"{rating.name}": 3}}, not {brief(given)}.'
                )
            own = given if isinstance(given, Mapping) else {rating.name: given}
            return read_values(self.of_member, own, "member's")


def ratings_in(value: Crew | tuple[int, ...] | int | None) -> tuple[int, ...]:
    """The ratings in a parameter's value, be it a crew, a list, one rating or none."""
    if isinstance(value, Crew):
        return value.ratings
    return () if value is None else value if isinstance(value, tuple) else (value,)


def member_parameter(member: str, parameter: Parameter) -> Parameter:
    """One member's own parameter, under a name such as "fighter.disadvantage"."""
    return replace(parameter.owned_by(member=member), role=None)
