"""The changes that `tune` can make to its goals' checks, and those that a user names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

from stealth_odds.analysis.evaluation.probes import Skipped
from stealth_odds.analysis.results.columns import is_number
from stealth_odds.analysis.tuning.goals import Goal
from stealth_odds.analysis.varying.lookup import variable_of
from stealth_odds.analysis.varying.variables import Variable
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Parameter, Role, split_name
from stealth_odds.checks.wording import Wording
from stealth_odds.errors import InputError
from stealth_odds.heists.own_points import OwnPoints
from stealth_odds.words import brief, listing, suggestion

UNCHANGED = "unchanged"  # shown for a parameter that is left alone, where it has no one value


class Reach(IntEnum):
    """What a change alters, in the order in which `tune` offers its own suggestions."""

    HEIST = 0  # its points or its alarm
    GUARDS = 1  # of one stage
    RULES = 2  # the game's
    CIRCUMSTANCE = 3  # what the rules already allow for, such as cover or a modifier
    PURCHASE = 4  # what players pay for in the game's points


@dataclass(frozen=True, eq=False)
class RuleChange:
    """One parameter's new value, and what that sets in each goal's check."""

    name: str
    value: Any  # as a table shows it
    words: str
    steps: float  # how far it goes. Another choice, or a switch thrown, is one step
    settings: Mapping[int, Mapping[str, Any]]  # by goal, for the goals that it changes
    reach: Reach = Reach.RULES
    old_value: str = ""  # in words, if it is one value and does not go without saying
    only_with: str = ""  # a parameter without whose change this one does nothing

    @property
    def words_with_old_value(self) -> str:
        """As in "2 points to spend (now 1)"."""
        return f"{self.words} (now {self.old_value})" if self.old_value else self.words


@dataclass(frozen=True)
class Tunable:
    """A parameter that may change, with its value as it stands and each change to try."""

    name: str
    now: Any
    changes: Sequence[RuleChange]
    wording: Wording
    skipped: Sequence[Skipped] = ()


class Place(NamedTuple):
    """Where a goal has a parameter: in its check, or in one of its stages or members."""

    goal: int
    parameter: Parameter  # under the name that the goal's check takes
    variable: Variable

    @property
    def reach(self) -> Reach:
        """What a change here alters."""
        parameter, check = self.parameter, self.variable.check
        if parameter.prices:
            return Reach.PURCHASE
        if check.stage_checks and not parameter.stage:
            return Reach.HEIST
        if parameter.stage and parameter.role is Role.OBSERVERS:
            return Reach.GUARDS
        home = check.stage_checks.get(parameter.stage, check)
        is_the_games = parameter.plain_name in home.base_check.declared
        is_circumstance = is_the_games and parameter.standing == "rule" and not parameter.variant
        return Reach.CIRCUMSTANCE if is_circumstance else Reach.RULES


def named_tunables(goals: Sequence[Goal], over: Mapping[str, Sequence[Any]]) -> list[Tunable]:
    """The parameters that a user named, with the values to try for each."""
    places = {}
    for spelled in over:
        found = require_places(goals, spelled)
        name = min((_as_declared(spelled, place.parameter) for place in found), key=len)
        if name in places:
            raise InputError(f"{name} is given twice.")
        places[name] = found
    return [
        _named_tunable(name, places[name], values, _wider_name(name, places, goals))
        for name, values in zip(places, over.values(), strict=True)
    ]


def find_places(goals: Sequence[Goal], name: str) -> list[Place]:
    """Every place in the goals' checks that a name refers to, apart from those that are fixed."""
    return [
        Place(index, parameter, variable_of(goal.check, parameter))
        for index, goal in enumerate(goals)
        for parameter in _parameters_named(goal.check, name)
        if not _is_fixed(parameter, goal)
    ]


def require_places(goals: Sequence[Goal], name: str) -> list[Place]:
    """`find_places`, for a name that must refer to something."""
    if places := find_places(goals, name):
        return places
    if any(_parameters_named(goal.check, name) for goal in goals):
        raise InputError(
            f"{name} cannot be tuned: each table that has it gives it a value row by row."
        )
    checks = [each for goal in goals for each in (goal.check, *goal.check.stage_checks.values())]
    known = dict.fromkeys(name for check in checks for name in check.parameters)
    plain = listing(each for each in known if not split_name(each)[0])
    raise InputError(
        f"No goal has a parameter {brief(name)}.{suggestion(name, known)} They have {plain}."
    )


def changed_check(goals: Sequence[Goal], index: int, changes: Sequence[RuleChange]) -> Challenge:
    """One goal's check after some changes. One for a single stage wins over one for them all."""
    values: dict[str, Any] = {}
    for change in sorted(changes, key=lambda change: change.name.count(".")):
        values.update(change.settings.get(index, {}))
    return goals[index].check.with_values(values) if values else goals[index].check


def _parameters_named(check: Challenge, name: str) -> list[Parameter]:
    """A check's parameter of this name, if any. In a heist, that of each stage that has one."""
    try:
        found = check.parameters_named(name)
    except InputError:
        return []
    # A party takes the place of the lone sneak's rating.
    return [each for each in found if each.role is not Role.SNEAK or each.name in check.parameters]


def _is_fixed(parameter: Parameter, goal: Goal) -> bool:
    """Whether a parameter is fixed by its full name, or by one that leaves out its owner."""
    _, wider = split_name(parameter.name)
    if parameter.name in goal.fixed or wider not in goal.fixed:
        return parameter.name in goal.fixed
    is_held = parameter.stage and parameter not in _parameters_named(goal.check, wider)
    return not is_held


def _as_declared(spelled: str, parameter: Parameter) -> str:
    """A user's name for a parameter, in the spelling of its declaration."""
    return ".".join(parameter.name.split(".")[-1 - str(spelled).count(".") :])


def _wider_name(name: str, places: Mapping[str, list[Place]], goals: Sequence[Goal]) -> str:
    """Another name that would change this one too, as "modifier" does "yard.modifier"."""
    owner, wider = split_name(name)
    if not owner or wider not in places:
        return ""
    covered = {(place.goal, place.parameter.name) for place in places[wider]}
    for index, parameter, _ in places[name]:
        is_inherited = parameter.name not in goals[index].check.parameters  # by a member
        if is_inherited or (index, parameter.name) in covered:
            return wider
    return ""


def _named_tunable(name: str, places: list[Place], values: Sequence[Any], wider: str) -> Tunable:
    changes: dict[Any, RuleChange] = {}
    skipped = []
    for value in values:
        read, refusals = [], []
        for place in places:
            try:
                read.append(place.parameter.read(value))
            except InputError as error:
                refusals.append(error)
        if not read:
            raise refusals[0]
        if refusals:
            words = wording_of(name, places).describe(read[0])
            skipped.append(Skipped(words, str(refusals[0]), forbidden=True))
            continue
        change = change_to(name, places, read, keep_all=bool(wider))
        if change.steps:
            changes.setdefault(read[0], change)
        elif wider:  # it holds this one value still while the wider name changes the rest
            changes.setdefault(read[0], replace(change, only_with=wider))
    now = UNCHANGED if wider else shared_value(places)
    return Tunable(name, now, list(changes.values()), wording_of(name, places), skipped)


def change_to(
    name: str, places: list[Place], values: list[Any], keep_all: bool = False
) -> RuleChange:
    """The change that gives each place its value, named after the first."""
    settings: dict[int, dict[str, Any]] = {}
    for place, value in zip(places, values, strict=True):
        if keep_all or value != place.variable.present:
            settings.setdefault(place.goal, {})[place.parameter.name] = value
    steps = max(map(_steps, places, values))
    reach = max(place.reach for place in places)
    wording, old = wording_of(name, places), shared_value(places)
    is_worth_saying = not isinstance(old, bool) and old not in (UNCHANGED, None, ())
    old_words = wording.listed(old) if is_worth_saying else ""
    value = plain_value(places[0].parameter, values[0])
    return RuleChange(name, value, wording.describe(values[0]), steps, settings, reach, old_words)


def wording_of(name: str, places: list[Place]) -> Wording:
    """A parameter's plain words. A name that has no stage in it holds at every stage."""
    first = places[0].parameter
    return first.wording if name == first.name else replace(first.wording, stage="")


def _steps(place: Place, value: Any) -> float:
    now, parameter = place.variable.present, place.parameter
    if value == now:
        return 0
    owned = place.variable.check.values.get(parameter.name)
    if isinstance(owned, OwnPoints) and is_number(value):  # it goes to each owner
        return float(max(abs(value - own) for own in owned.values()))
    olds, news = (each if isinstance(each, tuple) else (each,) for each in (now, value))
    if len(olds) != len(news) or not all(map(is_number, olds + news)):
        return 1
    pairs = list(zip(olds, news, strict=True))
    if parameter.steps:
        return max(1, *(abs(parameter.steps_between(old, new)) for old, new in pairs))
    return float(max(abs(new - old) for old, new in pairs) / parameter.step)


def shared_value(places: list[Place]) -> Any:
    """The value that all these places have now, or else `UNCHANGED`."""
    first, *others = [place.variable.present for place in places]
    is_shared = all(each == first for each in others)
    return plain_value(places[0].parameter, first) if is_shared else UNCHANGED


def plain_value(parameter: Parameter, value: Any) -> Any:
    """A value as people write it: a list of one is its item, unless it is a party."""
    is_alone = isinstance(value, tuple) and len(value) == 1 and parameter.role is not Role.PARTY
    return value[0] if is_alone else value
