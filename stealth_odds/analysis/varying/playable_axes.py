"""The axes to give a reader controls for, when the author names none."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from stealth_odds.analysis.varying.heist_numbers import NEAR
from stealth_odds.analysis.varying.lookup import (
    number_with,
    numbers,
    variables,
)
from stealth_odds.analysis.varying.playable import playable_positions
from stealth_odds.analysis.varying.selection import ladder
from stealth_odds.analysis.varying.variables import Number
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.crew import Crew
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.system import NORMAL, System

GUARD_COUNTS = (1, 2, 3)

_MOST_AXES = 6
_MOST_CELLS = 6_000  # so that a page takes seconds to work out
_MOST_RATINGS = 21  # on one slider: those nearest to the check's own

Axes = dict[str, list[Any]]


def playable_axes(check: Challenge) -> Axes:
    """Axes around a check or a scene: as many of the most telling as are quick to work out."""
    axes: Axes = {}
    for name, values in _of_check(check):
        cells = math.prod(map(len, [*axes.values(), values]))
        fits = len(axes) < _MOST_AXES and cells <= _MOST_CELLS
        if fits and len(values) > 1:
            axes.setdefault(name, values)
    return axes


def playable_tiers(systems: Sequence[System], given: Mapping[str, Any]) -> Axes:
    """A comparison's axes: the tiers and the conditions that all of the systems have."""
    axes: Axes = {}
    if not isinstance(given.get("party"), str | tuple):  # a party's own tiers take skill's place
        axes["skill"] = ladder(systems)
    if any(system.observer_parameter for system in systems):
        axes["observers"] = ladder(systems)
    shared = [
        name
        for name in dict.fromkeys(["poor", NORMAL, "good", *systems[0].conditions])
        if all(name in system.conditions for system in systems)
    ]
    return axes | {"conditions": shared}


def _of_check(check: Challenge) -> Iterator[tuple[str, list[Any]]]:
    """The ratings; then what the author set; then the sneak's modifier, legs and the switches."""
    sneak, guards = number_with(check, Role.PARTY, Role.SNEAK), number_with(check, Role.OBSERVERS)
    is_crew, half = isinstance(check.value_of(Role.PARTY), Crew), _MOST_RATINGS // 2
    if sneak and not is_crew:
        yield _playable(sneak, half, _MOST_RATINGS)
    if guards:
        yield _playable(guards, half, half if is_crew else _MOST_RATINGS)
    for number in numbers(check).values():
        if number.parameter.member and number.scale.role is Role.SNEAK:
            yield _playable(number, 1, 3)  # a control for each member, in place of one for all
    found, changes = variables(check), check.changes
    rules = [
        each
        for each in check.parameters.values()
        if each.standing == "rule" and each.role is not Role.PARTY
    ]
    shared = [each for each in rules if not each.member]
    for parameter in [
        *(each for each in rules if each.name in changes),
        *(
            each
            for each in shared
            if each.kind is int and each.name not in check.base_check.declared
        ),
        *(each for each in rules if each.role is Role.SNEAK_MODIFIER or each.prices),
        *(each for each in shared if each.kind is bool),
    ]:
        if isinstance(variable := found[parameter.name], Number):
            yield _playable(variable, NEAR, 2 * NEAR + 1)
        elif not parameter.many and variable.present in parameter.options:
            yield parameter.name, parameter.options


def _playable(number: Number, steps: int, most: int) -> tuple[str, list[Any]]:
    """A number's parameter, with its `most` playable values nearest to the present one."""
    positions = playable_positions(number) or number.around(steps)
    nearest = sorted(positions, key=lambda at: abs(number.scale.steps_between(number.now, at)))
    return number.parameter.name, [number.value(at) for at in sorted(nearest[:most])]
