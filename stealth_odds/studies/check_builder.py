"""Builds checks, scenes and a sweep's axes from what is typed in a study or a terminal."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from stealth_odds.analysis.varying.fixed_values import hold_fixed
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.crew import Crew, PartyParameter, member_parameter
from stealth_odds.checks.parameters import REQUIRED, Parameter, Role, split_name
from stealth_odds.checks.scene import Scene
from stealth_odds.errors import InputError, at
from stealth_odds.number_text import expand_ranges
from stealth_odds.words import brief, choose, require_names, spelling

_NAME_AND_RATING = re.compile(r"([^:=]+)[:=](.+)")


class ChallengeBuilder(ABC):
    """Reads values for some `parameters`, and builds a check, a scene or a heist from them."""

    parameters: dict[str, Parameter]
    heist_name = ""  # of the study's heist that it builds copies of, if it does

    @abstractmethod
    def parameter(self, name: str) -> Parameter:
        """One parameter, however its name is spelled."""

    @abstractmethod
    def build(self, values: Mapping[str, Any]) -> Challenge:
        """The check, scene or heist with these values."""

    def naming_errors(self) -> AbstractContextManager[None]:
        """A context in which errors say which heist they are about."""
        return at(f"heist {self.heist_name!r}") if self.heist_name else nullcontext()

    def read(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Checked values, under their parameters' own names."""
        return {each.name: read_value(each, value) for each, value in self._with_parameters(given)}

    def read_axes(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Checked lists of values, under their parameters' own names, as `sweep` takes them."""
        return {each.name: _read_axis(each, value) for each, value in self._with_parameters(given)}

    def build_base(
        self, fixed: Mapping[str, Any], axes: Mapping[str, Any] | None = None
    ) -> Challenge:
        """What a table starts from: its first row, which keeps `fixed` whatever else is varied."""
        axes = axes or {}
        first = self.read({name: axes[name][0] for name in axes})
        return hold_fixed(self.build({**fixed, **first}), fixed, axes)

    def values_in(self, check: Challenge, names: Iterable[str]) -> dict[str, Any]:
        """Some values of what it has built. One is None if it has none, or one for each stage."""
        found, values = {}, check.values
        for name in names:
            try:
                found[name] = values[name] if name in values else check.value_of(name)
            except InputError:
                found[name] = None
        return found

    def without_effect(self, names: Iterable[str], check: Challenge) -> set[str]:
        """Those of these names that made no difference, as a rating that a party replaces."""
        return set()

    def missing(self, values: Mapping[str, Any]) -> list[str]:
        """The parameters that have no default and that these values leave out."""
        return []

    def _with_parameters(self, given: Mapping[str, Any]) -> list[tuple[Parameter, Any]]:
        named = list(dotted_items(given))
        pairs = [(self.parameter(name), value) for name, value in named]
        if len({parameter.name for parameter, _ in pairs}) < len(pairs):
            names = ", ".join(name for name, _ in named)
            raise InputError(f"Two of {names} name the same parameter.")
        return pairs


class CheckBuilder(ChallengeBuilder):
    """Reads values for one kind of check, and builds it.

    It takes a scene's parameters too, and builds a scene when any of those is given or
    `always_scene` is set. If the values that are `fixed` include a party with names, it also takes
    each member's parameters, such as "fighter.disadvantage".
    """

    def __init__(
        self,
        kind: type[Challenge],
        *,
        always_scene: bool = False,
        fixed: Mapping[str, Any] | None = None,
    ) -> None:
        self.kind, self.always_scene = kind, always_scene
        self.parameters = dict(kind.declared)
        self.members: list[str] = []
        if Scene.takes(kind):
            for name, parameter in Scene.own_parameters(kind).items():
                self.parameters.setdefault(name, parameter)
            self._add_members(fixed or {})
        elif always_scene:
            raise InputError(f"{kind.name} cannot be a scene: it is not one sneak's contest.")

    def parameter(self, name: str) -> Parameter:
        what = f"{self.kind.name} parameter"
        member, own = split_name(name)
        if not member:
            shared = [each.name for each in self.parameters.values() if not each.member]
            return self.parameters[choose(name, shared, what)]
        if not self.members:
            raise InputError(
                f'{brief(name)} needs a party with names, as in party="{member}:3,scout:5".'
            )
        member = choose(member, self.members, "member")
        return self.parameters[f"{member}.{choose(own, self.kind.declared, what)}"]

    def build(self, values: Mapping[str, Any]) -> Challenge:
        own = {name: value for name, value in values.items() if name in self.kind.declared}
        scene = {name: value for name, value in values.items() if name not in own}
        sneak = self.kind.declared_as(Role.SNEAK)
        for name, value in scene.items():
            is_party = value and self.parameters[name].role is Role.PARTY
            if sneak and sneak.name not in own and is_party:
                own[sneak.name] = _first_rating(value, sneak)
        check = self.kind(**own)
        of_members = {name: scene.pop(name) for name in list(scene) if self.parameters[name].member}
        if not (scene or self.always_scene):
            return check
        built = Scene(check, **scene)
        return built.replace(**of_members) if of_members else built

    def without_effect(self, names: Iterable[str], check: Challenge) -> set[str]:
        return set(names) - check.parameters.keys()

    def missing(self, values: Mapping[str, Any]) -> list[str]:
        has_party = any(
            values[name] and self.parameters[name].role is Role.PARTY for name in values
        )
        return [
            name
            for name, each in self.kind.declared.items()
            if each.required and name not in values and not (has_party and each.role is Role.SNEAK)
        ]

    def _add_members(self, fixed: Mapping[str, Any]) -> None:
        for name, value in fixed.items():
            parameter = self.parameters.get(spelling(name))
            if isinstance(parameter, PartyParameter):
                party = read_value(parameter, value)
                self.members = list(party) if isinstance(party, Crew) else []
        for member in self.members:
            for parameter in self.kind.declared.values():
                own = without_default(member_parameter(member, parameter))
                self.parameters[own.name] = own


def without_default(parameter: Parameter) -> Parameter:
    """A parameter that keeps the value it has unless it is given, as in a case's empty cell."""
    return replace(parameter, default=REQUIRED)


def dotted_items(given: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A table's names and values. TOML reads `yard.observers = 2` as nested, and this undoes that.

    A party, and a heist's points by member, are the only values that are themselves tables.
    """
    for name, value in given.items():
        is_party = spelling(name).rpartition(".")[2] == Role.PARTY
        is_points = spelling(prefix + name) == "points"
        if isinstance(value, Mapping) and value and not (is_party or is_points):
            yield from dotted_items(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def read_value(parameter: Parameter, value: Any) -> Any:
    """One parameter's checked value, from text or from a value that already has a type.

    In a study or a case table, a party given as a bare number is one member with that rating.
    """
    if isinstance(parameter, PartyParameter):
        value = _with_members_read(parameter, value)
    if parameter.role is Role.PARTY:
        value = _as_list(value)
    return parameter.parse(value) if isinstance(value, str) else parameter.read(value)


def _with_members_read(party: PartyParameter, given: Any) -> Any:
    """A party with names, from a table or from text like "rogue:7, fighter:-1"."""
    if isinstance(given, str) and _NAME_AND_RATING.match(given):
        given = _names_and_ratings(given)
    if not isinstance(given, dict):
        return given
    rating = next(each for each in party.of_member.values() if each.role is Role.SNEAK)
    members = {}
    for name, own in given.items():
        with at(f"The member {name!r}"):
            if isinstance(own, str):
                own = rating.parse(own)
            elif isinstance(own, dict):
                declared = [
                    party.of_member[choose(key, party.of_member, "member's parameter")]
                    for key in own
                ]
                own = dict(zip(own, map(read_value, declared, own.values()), strict=True))
        members[name] = own
    return members


def _names_and_ratings(text: str) -> dict[str, str]:
    pairs = []
    for part in filter(str.strip, re.split(r"[,;|\n]", text.strip().strip("[]{}"))):
        if not (found := _NAME_AND_RATING.fullmatch(part)):
            raise InputError(
                f'A party with names is like "rogue:7,fighter:-1", and {brief(part.strip())} is '
                "not a name with a rating."
            )
        pairs.append((found[1].strip(), found[2]))
    require_names([name for name, _ in pairs], "member")
    return dict(pairs)


def _first_rating(party: Any, sneak: Parameter) -> Any:
    """The check needs a rating, though the party replaces it. Every member must then have one."""
    if not isinstance(party, Crew):
        return party[0]
    if unrated := [name for name in party if sneak.name not in party[name]]:
        raise InputError(f"Give {sneak.name} for the member {unrated[0]!r}, or for the check.")
    return party.ratings[0]


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        return value if spelling(value) == "none" else f"[{value.strip()}]"
    return [value] if isinstance(value, int | float) else value


def _read_axis(parameter: Parameter, given: Any) -> list[Any]:
    values = [read_value(parameter, item) for item in expand_ranges(given, parameter.names)]
    if not values:
        raise InputError(f"{parameter.name} has no values to try.")
    one_each = parameter.many and all(value and len(value) == 1 for value in values)
    if one_each and parameter.role is not Role.PARTY:
        return [value[0] for value in values]  # so that the table has a column of numbers
    return values
