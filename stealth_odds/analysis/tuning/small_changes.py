"""The changes that `tune` tries when it is given none: those that a designer would think of."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from stealth_odds.analysis.tuning.goals import Goal
from stealth_odds.analysis.tuning.rule_changes import (
    Place,
    Reach,
    RuleChange,
    Tunable,
    change_to,
    find_places,
    shared_value,
    wording_of,
)
from stealth_odds.analysis.varying.variables import Count, Number
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.scene import Scene
from stealth_odds.errors import InputError
from stealth_odds.words import named

SMALL_STEPS = (-1, 1, -2, 2)


def small_tunables(goals: Sequence[Goal]) -> list[Tunable]:
    """Each other ruling, choice and switch, each number a step or two away, and a stage's guards.

    Who sneaks, what they carry and how far they go stay as they are.
    """
    names = dict.fromkeys(name for goal in goals for name in _names_to_try(goal.check))
    found = {name: places for name in names if (places := find_places(goals, name))}
    tunables = []
    # Where a ruling and a rule would do equally well, the ruling is the lighter thing to change.
    for name in sorted(found, key=lambda name: found[name][0].parameter.standing != "ruling"):
        heists = dict.fromkeys(goals[place.goal].heist for place in found[name])
        has_several_heists = len({goal.heist for goal in goals} - {""}) > 1
        if has_several_heists and all(each.reach <= Reach.GUARDS for each in found[name]):
            for heist in heists:
                own = [each for each in found[name] if goals[each.goal].heist == heist]
                tunables.append(_of_one_heist(_tunable(name, own), heist))
        else:
            tunables.append(_tunable(name, found[name]))
    return [each for each in tunables if each.changes]


def _names_to_try(check: Challenge) -> Iterator[str]:
    yield from _rule_names(check)
    for stage, own in check.stage_checks.items():
        yield from _rule_names(own)
        guards = [each for each in own.parameters.values() if each.role is Role.OBSERVERS]
        yield from (f"{stage}.{each.name}" for each in guards if own.value_of(each.name))


def _rule_names(check: Challenge) -> Iterator[str]:
    for name, parameter in check.parameters.items():
        is_rating = parameter.role is not None and parameter.role.is_rating
        is_route = parameter is Scene.declared["legs"]
        is_owned = parameter.stage or parameter.member
        if not (is_rating or is_route or is_owned or parameter.many or parameter.of_play):
            yield name


def _tunable(name: str, places: list[Place]) -> Tunable:
    if places[0].reach is Reach.GUARDS:
        changes = list(_other_guards(name, places))
    else:
        changes = [*_other_choices(name, places), *_small_steps(name, places)]
    return Tunable(name, shared_value(places), changes, wording_of(name, places))


def _of_one_heist(tunable: Tunable, heist: str) -> Tunable:
    name = f"{heist}.{tunable.name}"
    changes = [replace(x, name=name, words=f"{x.words} in {named(heist)}") for x in tunable.changes]
    return replace(tunable, name=name, changes=changes)


def _other_choices(name: str, places: list[Place]) -> Iterator[RuleChange]:
    for option in places[0].parameter.options:
        with suppress(InputError):  # another game may have other choices under the same name
            change = change_to(name, places, [place.parameter.read(option) for place in places])
            if change.steps:
                yield change


def _small_steps(name: str, places: list[Place]) -> Iterator[RuleChange]:
    """Numbers that start apart all move by the same steps, and so stay as far apart."""
    numbers = [each for *_, each in places if isinstance(each, Number) and not each.ratings]
    if len(numbers) < len(places):
        return
    for steps in SMALL_STEPS:
        try:
            values = [number.scale.read(number.moved(steps)) for number in numbers]
        except InputError:
            continue
        change = change_to(name, places, values)
        if len(set(values)) > 1:
            first = places[0].parameter
            size = f"{steps:+} in size" if first.steps else f"{steps * first.step:+g}"
            words = f"{wording_of(name, places).heading} {size} from what each has now"
            change = replace(change, value=f"{size} each", words=words)
        yield replace(change, steps=abs(steps))


def _other_guards(name: str, places: list[Place]) -> Iterator[RuleChange]:
    """One stage's guards, all rated a step or two higher or lower, or one more or fewer of them."""
    _, parameter, guards = places[0]
    if not isinstance(guards, Number):
        return
    moves = [(guards, steps) for steps in SMALL_STEPS]
    if parameter.many:
        count = Count(guards.check, parameter, guards.present)
        moves += [(count, -1), (count, 1)]
    alike = [each for each in places if each.variable.present == guards.present]
    for number, steps in moves:
        if number.allows(position := number.moved(steps)):
            value = parameter.read(number.value(position))
            yield replace(change_to(name, alike, [value] * len(alike)), steps=abs(steps))
