"""The controls of a heist's live page, when its author names none: those that matter most."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from stealth_odds.analysis.evaluation.figures import worth_of
from stealth_odds.analysis.evaluation.probes import Probe, Tried, probe_each
from stealth_odds.analysis.varying.lookup import find_number, find_variable, numbers
from stealth_odds.analysis.varying.playable import playable_positions
from stealth_odds.analysis.varying.variables import Number, Variable
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Role
from stealth_odds.errors import InputError
from stealth_odds.float_noise import SURE_DIGITS

_MOST_CONTROLS = 8
_FEWEST_CELLS, _MOST_CELLS = 400, 3_000
_WORK = 120_000  # cells, times a heist's rolls, times its alarm: a few seconds
_FURTHEST = 12  # steps that a control is stretched, to reach a target or the end of its effect
_NEARLY_ALL = 0.9  # of what more points could gain
_MOST_THINGS = 3  # that can each be given or taken away at the start
_LONG_SCALE, _LONG_STRIDE = 60, 5  # one step means little on a scale of so many, as in a d100 game

Target = tuple[float, float]  # the range in which the chance of getting away is wanted


class _Control(NamedTuple):
    variable: Variable
    positions: Sequence[Any]


class HeistControls(NamedTuple):
    """Each control's values, and the headings of what matters too but had no room."""

    axes: dict[str, list[Any]]
    left_out: list[str]


def heist_controls(heist: Challenge, target: Target | None) -> HeistControls:
    """The points and the alarm, and then whatever moves the odds most, while there is room."""
    allowances = [_stretched(each, target) for each in _allowances(heist)]
    others = [*_by_effect(heist, [*_of_the_design(heist)]), *_by_effect(heist, [*_members(heist)])]
    if target and not any(_reaches(each, target) for each in allowances):
        for place, control in enumerate(others[:_MOST_CONTROLS]):
            if _reaches(stretched := _stretched(control, target), target):
                others = [stretched, *others[:place], *others[place + 1 :]]
                break
    size = max(1, heist.rolls_in_one_trial() * heist.value_of("alarm"))
    most_cells = min(max(_WORK / size, _FEWEST_CELLS), _MOST_CELLS)
    axes: dict[str, list[Any]] = {}
    left_out = []
    for variable, positions in (x for x in [*allowances, *others] if len(x.positions) > 1):
        cells = math.prod(map(len, [*axes.values(), positions]))
        if len(axes) < _MOST_CONTROLS and cells <= most_cells:
            axes[variable.parameter.name] = list(map(variable.value, positions))
        else:
            left_out.append(variable.parameter.wording.noun)
    order = [*heist.parameters, *axes]  # so that stages come as on the map
    return HeistControls({name: axes[name] for name in sorted(axes, key=order.index)}, left_out)


def _takes_points(heist: Challenge) -> bool:
    """A check that pays for itself, as with `invokes`, cannot be given a pool of points too."""
    return bool(heist.highest_useful("points")) and not heist.points_spent()


def _allowances(heist: Challenge) -> Iterator[_Control]:
    """The points, if they buy anything, and the alarm."""
    found = numbers(heist)
    if _takes_points(heist):
        # Members' own points are one number only while they are all alike.
        own = [name for name, each in found.items() if each.parameter.plain_name == "points"]
        for name in ["points"] if "points" in own else own:
            yield _Control(found[name], found[name].around(1))
    alarm = found["alarm"]
    useful = max(heist.highest_useful("alarm"), alarm.now)
    near = range(alarm.now - 1, alarm.now + 2)
    yield _Control(alarm, [at for at in near if at <= useful and alarm.allows(at)])


def _of_the_design(heist: Challenge) -> Iterator[_Control]:
    """How the crew plays, what it starts with, a lone sneak's rating, and each stage's guards."""
    for name in "spending", "routing":
        style = find_variable(heist, name)
        yield _Control(style, style.parameter.options)
    held = find_variable(heist, "starts_with")
    if steps := [step.position for step in held.neighbours()]:
        yield _Control(held, [list(held.present), *steps[:_MOST_THINGS]])
    checks = heist.stage_checks.values()
    sneak = next(filter(None, (check.parameter_with(Role.SNEAK) for check in checks)), None)
    if sneak and not any(check.value_of(Role.PARTY) for check in checks):
        with suppress(InputError):  # the rating differs from stage to stage
            yield _one_step_each_way(find_number(heist, sneak.name))
    for number in numbers(heist).values():
        if number.scale.role is Role.OBSERVERS:
            yield _one_step_each_way(number)
        elif number.parameter.plain_name == "must_pass" and number.now > 1:
            yield _Control(number, number.around(1))


def _members(heist: Challenge) -> Iterator[_Control]:
    """The rating of each member who has the same one at every stage."""
    rated = (x.parameter for x in numbers(heist).values() if x.scale.role is Role.SNEAK)
    for name in dict.fromkeys(each.name_in_stage for each in rated if each.member):
        with suppress(InputError):
            if heist.parameter(name).member:  # a stage of the same name would be meant instead
                yield _one_step_each_way(find_number(heist, name))


def _one_step_each_way(rating: Number) -> _Control:
    stride = _LONG_STRIDE if len(playable_positions(rating) or ()) > _LONG_SCALE else 1
    positions = dict.fromkeys(rating.moved(steps) for steps in (-stride, 0, stride))
    return _Control(rating, list(filter(rating.allows, positions)))


def _tried(controls: Sequence[_Control]) -> list[Tried[Any]]:
    probes = [Probe(positions, variable.at, variable.describe) for variable, positions in controls]
    return probe_each(probes, wanted=("hidden", "loot"))


def _by_effect(heist: Challenge, controls: Sequence[_Control]) -> list[_Control]:
    """Those that change anything, the strongest first. With loot, that goes by worth."""
    effects = []
    for tried in _tried(controls):
        worths = worth_of(heist, tried.figures) if tried.values else [0]
        effects.append(round(float(np.ptp(worths)), SURE_DIGITS))
    ranked = sorted(zip(effects, controls, strict=True), key=lambda pair: -pair[0])
    # How points are spent changes nothing while there are none, but a reader may add some.
    may_spend = _takes_points(heist)
    return [x for effect, x in ranked if effect or (may_spend and x.variable.name == "spending")]


def _reaches(control: _Control, target: Target) -> bool:
    """Whether its odds run into the target, or across it."""
    (tried,) = _tried([control])
    return (
        bool(tried.values) and tried.hidden.max() >= target[0] and tried.hidden.min() <= target[1]
    )


def _stretched(control: _Control, target: Target | None) -> _Control:
    """A number's control, as long as it takes to reach the target if it can.

    With no target, the crew's shared points run on until more would gain little.
    """
    number, positions = control
    if not isinstance(number, Number) or (target and _reaches(control, target)):
        return control
    is_pool = number.name == "points" and isinstance(number.check.values["points"], int)
    if not (target or is_pool):
        return control
    stride = number.scale.steps_between(positions[0], positions[1]) if len(positions) > 1 else 1
    steps = range(-_FURTHEST * stride, _FURTHEST * stride + 1, stride)
    far = sorted({*positions, *filter(number.allows, map(number.moved, steps))})
    (tried,) = _tried([_Control(number, far)])
    if number.now not in tried.values:
        return control
    hidden = dict(zip(tried.values, tried.hidden, strict=True))
    now = hidden[number.now]
    if target:
        low, high = target
        enough = [at for at, x in hidden.items() if (x >= low if now < low else x <= high)]
    else:
        enough = [
            at for at, x in hidden.items() if x - now >= _NEARLY_ALL * (tried.hidden.max() - now)
        ]
    if not enough:
        return control
    ends = [*positions, min(enough, key=lambda at: abs(at - number.now))]
    return _Control(number, [at for at in far if min(ends) <= at <= max(ends)])
