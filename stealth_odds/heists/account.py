"""A heist's account of what is in force. Any field of `Stage` is in it, worded or not.

Its `labelled_list` describes the heist to somebody who has nothing else to go by.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from stealth_odds.checks.account import (
    ALERT,
    CREW,
    EVERY_ROLL,
    GAME,
    MAP,
    PARAMETER,
    PLAY,
    POINTS,
    THINGS,
    Account,
    Named,
    Setting,
    SettingKey,
    keyed,
    parameter_setting,
    plain_setting,
)
from stealth_odds.checks.roles import Role
from stealth_odds.checks.spend_tables import spend_as_table
from stealth_odds.checks.spends import Bonus, Boost, Reroll
from stealth_odds.heists import heist_words
from stealth_odds.heists.consequence import Consequence
from stealth_odds.heists.crew_words import CrewWords
from stealth_odds.heists.heist_parameters import HeistParameters
from stealth_odds.heists.layout import START, Layout
from stealth_odds.heists.stage import STAGE_KEYS, Stage
from stealth_odds.heists.stage_rules import StageRules
from stealth_odds.heists.stage_words import group_in_words, stage_in_words
from stealth_odds.heists.twist import Twist
from stealth_odds.words import capital, listing, named, plural, typed

_SAID_ONCE = GAME, CREW, ALERT, POINTS, THINGS  # topics under which most stages' setting is listed
_NOT_EVERYWHERE = "group", "sees", "progress"  # a stage that does not list one is no exception

# A name would not do as a key: a stage and its game may both have `sees`, `spends` or `alert`.
_CHECK, _SEES = SettingKey("stage", "check"), SettingKey("stage", "sees")
_GROUP = SettingKey(PARAMETER, "group")


def heist_settings(
    heist: HeistParameters, stages: Sequence[StageRules], layout: Layout, varied: Collection[str]
) -> Named:
    """Its own settings, and each stage's with the stage's name and a dot before them."""
    names = [stage.name for stage in heist.stages]
    may_spend = bool(heist.total_points) or any(x.rpartition(".")[2] == "points" for x in varied)
    crew, by_stage = CrewWords(stages, varied), dict[str, Account]()
    for place, (stage, rules) in enumerate(zip(names, stages, strict=True)):
        here = {x.removeprefix(f"{stage}.") for x in varied if x not in heist.own_parameters}
        here -= rules.stage.held
        found = _stage_settings(rules, names, layout, place, here, may_spend)
        if rules.stage.sees is None and (heist.sees or "sees" in varied):
            found[_SEES] = found[_SEES]._replace(topic="")  # it is the heist's own ruling
        by_stage[stage] = _beside_the_crew(stage, found, crew)
    yield "check", Setting(heist.name, "table", topic=CREW, told=crew.sentences(may_spend))
    yield from _own_settings(heist, stages, layout, varied, may_spend)
    rolled = [stage.name for stage in heist.stages if stage.has_check]
    for stage, settings in by_stage.items():
        for key, each in settings.items():
            rivals = {x: by_stage[x].get(key) for x in rolled}
            yield f"{stage}.{key.name}", _under_its_label(stage, key.name, each, rivals)


def _own_settings(
    heist: HeistParameters,
    stages: Sequence[StageRules],
    layout: Layout,
    varied: Collection[str],
    may_spend: bool,
) -> Named:
    """A table may vary any parameter, so what is always to be said goes with the design's keys."""
    names, design = [stage.name for stage in heist.stages], heist.design
    start = listing((named(names[each]) for each in layout.after_pass[START]), "or")
    words = f"{plural(len(names), 'stage')}, from {start}"
    told = heist_words.the_map(heist, words)
    yield (
        "stages",
        Setting(typed(names), "rule", False, design.pop("stages"), words, MAP, told=told),
    )
    own = heist.own_parameters
    by_member = any(own[name].member for name in own if name in varied)
    for name, parameter in own.items():
        # Members' points are given together, unless a table varies some of them.
        if name in varied or (
            by_member if name == "points" else parameter.member and not by_member
        ):
            continue
        each = parameter_setting(parameter, heist.value_of(name), heist.point_name)
        if name == "points":
            words, told = heist.setting_in_words(name), heist_words.the_points(heist)
            each = each._replace(topic=POINTS, words=words, told=told)
        elif parameter.member:
            each = each._replace(topic=POINTS)
        elif name == "starts_with" and heist.things:
            each = each._replace(topic=THINGS, told=heist_words.the_things(heist))
        elif name in ("alarm", "spending", "routing", "stake"):
            each = each._replace(topic="")  # it is told with the alert or the play
        yield name, each
    always = {
        "alert": (ALERT, heist_words.the_alarm(heist, varied)),
        "start": (PLAY, heist_words.the_play(heist, stages, layout, varied, may_spend)),
    }
    for name, value in design.items():
        topic, told = always.get(name, ("", ""))  # the rest are told with the stages
        each = _design_setting(name, value, "rule", default=value in (None, {}))
        yield name, each._replace(topic=told and topic, told=told)


def _stage_settings(
    rules: StageRules,
    names: Sequence[str],
    layout: Layout,
    place: int,
    varied: Collection[str],
    may_spend: bool,
) -> Account:
    """Its check's settings and its own."""
    stage, plain = rules.stage, Stage(rules.stage.name, rules.stage.check)
    found = _check_settings(rules, varied)
    after_pass, after_failure = (
        None if (ways := exits.get(place)) is None else [names[each] for each in ways]
        for exits in (layout.after_pass, layout.after_failure)
    )
    worded = stage_in_words(rules, after_pass or [], after_failure, varied, may_spend)
    for name in sorted(STAGE_KEYS, key=lambda name: name == "next"):
        # Where the check has a parameter called `cost`, say, that is what a table varies.
        if name not in varied or name in stage.check.parameters:
            value = getattr(stage, name)
            default = value == getattr(plain, name)
            each = _design_setting(name, _as_table(value, varied), "stage", default=default)
            topic, words = worded.get(name, (None, each.words))
            each = each._replace(topic=each.topic if topic is None else topic, words=words)
            found[SettingKey("stage", name)] = each
    return found


def _check_settings(rules: StageRules, varied: Collection[str]) -> Account:
    check, base = rules.stage.check, rules.stage.check.base_check
    found = keyed(
        (key.name, each._replace(standing="stage") if key.kind == "table" else each)
        for key, each in check.settings_in_force(varied).items()
    )
    if not rules.stage.has_check:
        return {_CHECK: found[_CHECK]._replace(topic=MAP)}
    # Each stage lists its guards, so the game is told in words that hold for any.
    guards = base.declared_as(Role.OBSERVERS)
    goal = base.goal_in_words(
        [*varied, *([base.parameter_in_use(guards.name).name] if guards else [])]
    )
    found[_CHECK] = found[_CHECK]._replace(told=f"{check.title} ({goal})" if goal else "")
    sneak = base.declared_as(Role.SNEAK)
    if sneak and (key := SettingKey(PARAMETER, sneak.name)) in found:
        found[key] = found[key]._replace(topic=CREW)
    if _GROUP in found and len(check.member_checks) > 1:
        group = found[_GROUP]
        found[_GROUP] = group._replace(topic=CREW, told=group_in_words(group.data))
    return found


def _beside_the_crew(stage: str, settings: Account, crew: CrewWords) -> Account:
    """Where the whole crew is listed, a stage says who rolls only if that is somebody else."""
    topic = "" if crew.is_whole_at(stage) else MAP
    return settings | {
        key: each._replace(topic=topic, told=crew.who_rolls_at(stage))
        for key, each in settings.items()
        if crew.members and each.topic == CREW and key != _GROUP
    }


def _under_its_label(
    stage: str, name: str, setting: Setting, rivals: Mapping[str, Setting | None]
) -> Setting:
    """What most stages share is said once. `rivals` has the setting at each stage with a check."""
    setting = setting._replace(stage=stage)
    if not setting.topic:
        return setting
    text = setting.told or setting.words
    said = {
        x: (each.told or each.words) if each and each.topic else "" for x, each in rivals.items()
    }
    if name in _NOT_EVERYWHERE:
        said = {x: words for x, words in said.items() if words}
    others = [named(x) for x in said if said[x] != text]
    if setting.topic in _SAID_ONCE and len(others) < len(said) / 2:
        if others and setting.topic == GAME:
            text = f"{text}, except at {listing(others)}"
        elif others:
            text = f"except at {listing(others)}, {text}"
        return setting._replace(told=f"{capital(text)}.")
    is_everywhere = setting.topic != MAP and stage in said and len(said) > 1 and not others
    return setting._replace(topic=EVERY_ROLL if is_everywhere else f"At {named(stage)}")


def _design_setting(name: str, value: Any, standing: str, *, default: bool) -> Setting:
    """Part of a heist's map or rules. The order of a table's keys means nothing."""
    plain = dict(sorted(value.items())) if isinstance(value, Mapping) else value
    if isinstance(value, tuple):
        plain = [spend_as_table(x) if isinstance(x, Boost | Bonus | Reroll) else x for x in value]
    return plain_setting(name, plain, standing, default=default)._replace(data=value)


def _as_table(value: Any, varied: Collection[str]) -> Any:
    """A consequence or a list of twists as a designer writes it, less any chance that is varied."""
    if isinstance(value, Twist):
        left_out = "chance" if value.parameter.name in varied else ""
        return {key: each for key, each in value.as_table().items() if key != left_out}
    if isinstance(value, tuple):
        return tuple(_as_table(each, varied) for each in value)
    return value.as_table() if isinstance(value, Consequence) else value
