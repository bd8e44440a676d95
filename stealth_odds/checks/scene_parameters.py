"""A scene's parameters: its own, its check's, and those such as "fighter.skill" of its members."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any, Literal, Self

from stealth_odds import limits
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.crew import Crew, PartyParameter, member_parameter
from stealth_odds.checks.has_parameters import keywords
from stealth_odds.checks.members import own_contest, same_observers
from stealth_odds.checks.parameters import Parameter, Role, split_name
from stealth_odds.checks.rules_and_rulings import rule
from stealth_odds.checks.wording import Wording
from stealth_odds.dice.interning import cached
from stealth_odds.errors import InputError, at
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import choose, plural, spelling

GROUPS = ("all", "any", "majority", "half", "votes", "weakest", "leader")


@suggests_keywords
class SceneParameters(Challenge):
    """The part of `Scene` that holds its values, and makes each member's check from them."""

    party: tuple[int, ...] | None = rule(
        "Each member's rating, in place of skill. By default, the check's one sneak.",
        None,
        fewest=1,
        most=limits.PARTY,
    )
    legs: int = rule(
        "Stretches of the route, each with its contest.",
        1,
        low=1,
        high=limits.LEGS,
        label="number of legs",
        phrase="a route of {} leg(s)",
    )
    group: str | int = rule(
        "Who must stay hidden on a leg: all, any one, more than half, at least half (5e's group "
        "check), more than half with criticals counting twice (votes), only the lowest or the "
        "highest rating, or at least this many.",
        "all",
        choices=GROUPS,
        or_number=True,
        low=1,
        high=limits.PARTY,
        label="who must stay hidden",
        phrase="{} of the party needing to hide",
        value_labels={
            "any": "any one",
            "majority": "most",
            "votes": "a weighted majority",
            "weakest": "only the weakest",
            "leader": "only the best",
        },
    )
    rolls: Literal["fresh", "ride"] = rule(
        "Whether members roll on each leg, or let their first roll ride.",
        "fresh",
        label="when the party rolls",
        phrase="{}",
        value_labels={"fresh": "new rolls on each leg", "ride": "one roll for the whole way"},
    )
    alarm: int = rule(
        "The party is caught on this failed leg.",
        1,
        low=1,
        high=limits.LEGS,
        label="failures until caught",
        phrase="an alarm after {} failure(s)",
    )

    _check: Challenge
    _members: dict[str, Challenge]
    _rollers: Mapping[str, Challenge]  # as the game has it, before `group` picks among them

    @property
    def check(self) -> Challenge:
        """The check that each member makes on each leg."""
        return self._check

    base_check = check

    @property
    def members(self) -> dict[str, Challenge]:
        """Each member's own check, by name. Members who are only ratings go by their places."""
        return dict(self._members)

    member_checks = members

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        if not self._crew:
            return parameters_for(type(self.check), self.party is not None)
        return _with_members(type(self.check), *self._member_settings)

    @property
    def values(self) -> dict[str, Any]:
        held = vars(self) | self.check.values
        held |= {f"{who}.{name}": value for (who, name), value in self._member_settings.items()}
        return {name: held[name] for name in self.parameters}

    @property
    def changes(self) -> dict[str, Any]:
        """The values that are not their parameter's default. Members' own are part of `party`."""
        return {name: value for name, value in super().changes.items() if not split_name(name)[0]}

    @property
    def scene_changes(self) -> dict[str, Any]:
        return {name: value for name, value in self.changes.items() if name in self.declared}

    def parameter(self, name: str) -> Parameter:
        member, own = split_name(name)
        if member:
            if not self._crew:
                raise InputError(
                    f'{name!r} needs a party with names, as in party={{"{member}": 3, ...}}.'
                )
            member = choose(member, self._crew, "member")
            return _of_member(type(self.check), member, self.check.parameter(own).name)
        if spelling(name) == self._rating:  # `with_values` knows whether a party takes its place
            return self.check.parameter(name)
        return super().parameter(name)

    def value_of(self, parameter: Role | str) -> Any:
        if isinstance(parameter, str) and split_name(parameter)[0]:
            own = self.parameter(parameter)
            return self._members[own.member].values[own.plain_name]
        is_a_name = not isinstance(parameter, Role)
        if is_a_name and self.party is not None and spelling(parameter) == self._rating:
            raise InputError(f"A scene with a party has no one {self._rating}: ask for party.")
        return super().value_of(parameter)

    def with_values(self, values: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> Self:
        theirs = dict(values)
        ours = {name: theirs.pop(name) for name in self.declared if name in theirs}
        of_members = {name: theirs.pop(name) for name in list(theirs) if split_name(name)[0]}
        scene = object.__new__(type(self))
        scene.__dict__.update(vars(self), **ours, _check=self.check.with_values(theirs))
        if self._rating in theirs and scene.party is not None:
            raise InputError(
                f"{self._rating} has no effect in a scene with a party: change party instead."
            )
        if of_members or ("party" in ours and scene._crew):
            scene.__dict__["party"] = scene._crew_with(of_members)
        scene.__dict__["_members"] = scene._make_members()
        scene.__dict__["_rollers"] = scene.check.rollers_in(scene._members, scene.group)
        scene.validate()
        return scene

    def validate(self) -> None:
        members = self.members
        if isinstance(self.group, int) and self.group > len(members):
            raise InputError(
                f"group={self.group} needs that many to stay hidden, but the party has "
                f"{plural(len(members), 'member')}."
            )
        for name, own in self._crew.items():
            if len(own) > 1:
                self._require_same_observers(name, own)

    @property
    def _rating(self) -> str:
        """The name of the check's parameter that a member's rating replaces."""
        return rating_parameter(type(self.check)).name

    @property
    def _crew(self) -> Mapping[str, Mapping[str, Any]]:
        party: Any = self.party
        return party if type(party) is Crew else {}

    @property
    def _member_settings(self) -> Mapping[tuple[str, str], Any]:
        return self._crew.settings if isinstance(self._crew, Crew) else {}

    def _make_members(self) -> dict[str, Challenge]:
        party: Any = self.party
        if party is None:
            return {"the sneak": self.check}
        if not isinstance(party, tuple):
            return {name: self._member(name, own) for name, own in party.items()}
        rating, check = self._rating, self.check
        rated = {each: check.with_values({rating: each}) for each in set(party)}
        return {f"member {place}": rated[each] for place, each in enumerate(party, 1)}

    def _member(self, name: str, own: Mapping[str, Any]) -> Challenge:
        with at(f"The member {name!r}"):
            return self.check.with_values(own)

    def _crew_with(self, changes: Mapping[str, Any]) -> Crew:
        """The crew with some members' values changed. One with no rating has the check's."""
        rated = {self._rating: self.check.values[self._rating]}
        members = {name: {**rated, **own} for name, own in self._crew.items()}
        for dotted, value in changes.items():
            own = self.parameter(dotted)
            members[own.member][own.plain_name] = value
        return Crew(members, self.check.declared)

    def _require_same_observers(self, name: str, own: Mapping[str, Any]) -> None:
        plain = self.check.with_values({self._rating: own[self._rating]})
        if not same_observers(own_contest(plain), own_contest(plain.with_values(own))):
            differing = [key for key in own if own[key] != plain.values[key]]
            raise InputError(
                f"The member {name!r}: with {keywords({key: own[key] for key in differing})}, the "
                "observers' rolls or the tie rule would change, and the whole party shares those.",
                "Set it on the check instead.",
            )


@cached
def rating_parameter(check: type[Challenge]) -> Parameter:
    """The check's parameter that a member's rating replaces."""
    return next(each for each in check.declared.values() if each.role is Role.SNEAK)


@cached
def parameters_for(check: type[Challenge], has_party: bool) -> dict[str, Parameter]:
    """A scene's own parameters, suited to this kind of check, and then the check's."""
    rating, plain = rating_parameter(check), SceneParameters.declared["party"]
    settings = {each.name: getattr(plain, each.name) for each in fields(plain)}
    scale = ("low", "high", "step", "steps", "lower_is_better", "playable", "words")
    settings |= {name: getattr(rating, name) for name in scale}
    words = rating.own_wording
    label = f"each {words.label}" if words.trait else ""
    settings["own_wording"] = Wording(label, trait=words.trait, is_a_die=words.is_a_die)
    own = {
        "party": PartyParameter(**settings, of_member=check.declared),
        "group": replace(SceneParameters.declared["group"], default=check.default_group),
    }
    theirs = {
        name: each for name, each in check.declared.items() if not (has_party and each is rating)
    }
    return {**SceneParameters.declared, **own, **theirs}


@cached
def _with_members(check: type[Challenge], *settings: tuple[str, str]) -> dict[str, Parameter]:
    """`parameters_for` a party, and then those that members have of their own."""
    own = [_of_member(check, member, name) for member, name in settings]
    return parameters_for(check, True) | {each.name: each for each in own}


@cached
def _of_member(check: type[Challenge], member: str, name: str) -> Parameter:
    return member_parameter(member, check.declared[name])
