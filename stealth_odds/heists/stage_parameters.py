"""The parameters of a heist's stages, under names such as "yard.observers"."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from stealth_odds import limits
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.declaring import alternatives
from stealth_odds.checks.parameters import Parameter, Role, split_name
from stealth_odds.checks.wording import Wording
from stealth_odds.errors import InputError, at
from stealth_odds.heists.stage import Stage
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import brief, choose, listing, spelling, suggestion

_OF_A_STAGE = {
    "must_pass": Parameter(
        name="must_pass",
        help="How often the crew must pass here. With 0 it rolls once, and moves on.",
        default=0,
        low=0,
        high=limits.PASSES,
        own_wording=Wording("passes needed", "{} pass(es) needed"),
    ),
    "cost": Parameter(
        name="cost",
        help="Points paid on entering.",
        default=0,
        low=0,
        high=limits.POINTS,
        own_wording=Wording("cost to enter", "a cost of {} to enter"),
    ),
}


@suggests_keywords
class HasStages(Challenge):
    """Adds its stages' parameters to a heist's. A name with no stage means each that has it."""

    _design: dict[str, Any]  # its arguments that are not parameters, such as its stages

    @property
    def stages(self) -> tuple[Stage, ...]:
        """The stages, in order."""
        return tuple(self._design["stages"])

    @property
    def design(self) -> dict[str, Any]:
        """Its arguments that are not parameters, such as stages, start, alert and spends."""
        return dict(self._design)

    @property
    def stage_checks(self) -> dict[str, Challenge]:
        return {stage.name: stage.check for stage in self.stages}

    @property
    def own_parameters(self) -> Mapping[str, Parameter]:
        """Those that belong to no stage."""
        return self.declared

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        owned = [
            parameter.owned_by(stage=stage.name)
            for stage in self.stages
            for parameter in {**_of_the_stage(stage), **stage.check.parameters}.values()
        ]
        return {**self.own_parameters, **{each.name: each for each in owned}}

    @property
    def values(self) -> dict[str, Any]:
        return super().values | {
            f"{stage.name}.{name}": value
            for stage in self.stages
            for name, value in (
                {n: _value_at(stage, n) for n in _of_the_stage(stage)} | stage.check.values
            ).items()
        }

    @property
    def changes(self) -> dict[str, Any]:
        """Its own values that are not their default. A stage's are part of the stage."""
        own = super().values
        return {name: own[name] for name in own if own[name] != self.declared[name].default}

    def parameter(self, name: str) -> Parameter:
        if own := self._own(name):
            return own
        (stage, parameter), *_ = self._owners(name)
        return parameter.owned_by(stage=stage.name) if self._stage_in(name) else parameter

    def parameters_named(self, name: str) -> list[Parameter]:
        if own := self._own(name):
            return [own]
        return [own.owned_by(stage=stage.name) for stage, own in self._owners(name)]

    def parameter_with(self, role: Role) -> None:
        """No one parameter has a role for the whole heist: each stage has its own."""

    def value_of(self, parameter: Role | str) -> Any:
        if isinstance(parameter, Role):
            return None
        if spelling(parameter) in self.declared:
            return vars(self)[spelling(parameter)]
        first, *others = [
            _value_at(stage, own.name)
            if _is_of_the_stage(stage, own.name)
            else stage.check.value_of(own.name)
            for stage, own in self._owners(parameter)
        ]
        if any(other != first for other in others):
            names = listing(
                (repr(each.name) for each in self.parameters_named(parameter)[:3]), "or"
            )
            raise InputError(f"{parameter} differs from stage to stage. Name one, as in {names}.")
        return first

    def replace(self, **changes: Any) -> Self:
        """A copy with some parameters, or any of its other arguments, changed."""
        design = {name: changes.pop(name) for name in self._design if name in changes}
        if design and "starts_with" in changes:  # the new design may be the first to use a thing
            design["starts_with"] = changes.pop("starts_with")
        heist = self._rebuilt(self._design | super().values | design) if design else self
        return Challenge.replace(heist, **changes)

    def with_values(self, values: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> Self:
        theirs = dict(values)
        own = super().values | {name: theirs.pop(name) for name in self.declared if name in theirs}
        changes: dict[str, dict[str, Any]] = {stage.name: {} for stage in self.stages}
        # One stage's value comes last, and so wins over one for them all.
        for name in sorted(theirs, key=lambda name: bool(self._stage_in(name))):
            for stage, parameter in self._owners(name):
                changes[stage.name][parameter.name] = theirs[name]
        own["stages"] = [_changed(stage, changes[stage.name]) for stage in self.stages]
        return self._rebuilt(self._design | own)

    def with_held(self, names: Iterable[str]) -> Self:
        if not (named := list(filter(self._stage_in, names))):
            return self
        held = {stage.name: set(stage.held) for stage in self.stages}
        for name in named:
            ((stage, own),) = self._owners(name)
            held[stage.name].add(own.name)
            for pair in alternatives(stage.check.base_check.declared):
                if own in pair:  # the other would replace it
                    held[stage.name].update(each.name for each in pair)
        stages = [
            stage
            if stage.held == held[stage.name]
            else replace(stage, held=frozenset(held[stage.name]))
            for stage in self.stages
        ]
        return self.replace(stages=stages)

    def _rebuilt(self, arguments: Mapping[str, Any]) -> Self:
        """A heist like this one, with these arguments."""
        raise NotImplementedError

    def _own(self, name: str) -> Parameter | None:
        """One of `own_parameters`, however its name is spelled."""
        if not {*self.declared} & {spelling(name), spelling(split_name(name)[1])}:
            return None
        own = self.own_parameters
        return next((own[each] for each in own if spelling(each) == spelling(name)), None)

    def _owners(self, name: str) -> list[tuple[Stage, Parameter]]:
        """The stages that a name refers to, each with its own parameter."""
        if stage := self._stage_in(name):
            with at(stage):
                return [(stage, _parameter_of(stage, split_name(name)[1]))]
        found = []
        for stage in self.stages:
            with suppress(InputError):
                found.append((stage, _parameter_of(stage, name)))
        if free := [(stage, own) for stage, own in found if own.name not in stage.held]:
            return free
        if found:
            raise InputError(f"{name} has no effect, as each stage is given its own. Leave it out.")
        example = f"{self.stages[0].name}.{next(iter(self.stages[0].check.parameters), 'cost')}"
        raise InputError(
            f"Unknown heist parameter {brief(name)}.{suggestion(name, self.parameters)} A heist "
            f"has {listing(self.declared)}, and each stage's parameters, as in {example!r}."
        )

    def _stage_in(self, name: str) -> Stage | None:
        owner = spelling(split_name(name)[0])
        return next((stage for stage in self.stages if spelling(stage.name) == owner), None)


def _of_the_stage(stage: Stage) -> dict[str, Parameter]:
    """The parameters that are not its check's: `must_pass`, `cost` and each twist's chance."""
    own = _OF_A_STAGE if stage.has_check else {"cost": _OF_A_STAGE["cost"]}
    return own | {twist.parameter.name: twist.parameter for twist in stage.twists}


def _parameter_of(stage: Stage, name: str) -> Parameter:
    own = {spelling(each.name): each for each in _of_the_stage(stage).values()}
    if spelling(name) in own and spelling(name) not in stage.check.parameters:
        return own[spelling(name)]
    if not stage.has_check:
        raise InputError(f"It has no check, and so no {name}.")
    twist, rest = split_name(name)
    if twist and spelling(rest) == "chance" and rest not in stage.check.base_check.declared:
        choose(twist, [each.name for each in stage.twists], "twist")
    return stage.check.parameter(name)


def _is_of_the_stage(stage: Stage, name: str) -> bool:
    return name in _of_the_stage(stage) and name not in stage.check.parameters


def _value_at(stage: Stage, name: str) -> Any:
    """The value of one of the stage's own parameters."""
    chances = {twist.parameter.name: twist.chance for twist in stage.twists}
    return chances[name] if name in chances else getattr(stage, name)


def _changed(stage: Stage, values: Mapping[str, Any]) -> Stage:
    if not values:
        return stage
    own = {name: values[name] for name in values if _is_of_the_stage(stage, name)}
    with at(stage):
        check = stage.check.replace(**{name: values[name] for name in values if name not in own})
        twists = tuple(replace(x, chance=own.pop(x.parameter.name, x.chance)) for x in stage.twists)
    return replace(stage, check=check, twists=twists, **own)
