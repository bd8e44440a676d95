"""The rules in force at one stage, each as a phrase."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from stealth_odds.checks.account import ALERT, MAP, POINTS, SETTINGS, THINGS
from stealth_odds.checks.spend_effects import changes_in_words, effect_in_words
from stealth_odds.checks.spends import Boost
from stealth_odds.dice.outcomes import DEGREES, as_outcome
from stealth_odds.errors import CANNOT_COMPUTE
from stealth_odds.heists.consequence import Consequence
from stealth_odds.heists.effects import USUAL_PROGRESS
from stealth_odds.heists.stage import Stage
from stealth_odds.heists.stage_rules import StageRules, rollers_of
from stealth_odds.heists.twist import Twist
from stealth_odds.words import listing, named, plural, quoted, spaced, spelling

# By a stage's key, a topic and a phrase. Under None it is listed only if set, and under "" never.
Worded = dict[str, tuple[str | None, str]]

_GROUPS = {
    "all": "all who roll must stay hidden, so the worst result counts for the crew",
    "any": "only one of those who roll need stay hidden, so the best result counts for the crew",
    "majority": "more than half of those who roll must stay hidden",
    "half": "at least half of those who roll must stay hidden",
    "votes": "the crew needs more successes than failures, and a critical counts twice",
    "weakest": "only the member with the worst rating rolls",
    "leader": "only the member with the best rating rolls",
}


def group_in_words(group: str | int) -> str:
    """How several members' results make the crew's."""
    return _GROUPS.get(str(group), f"at least {group} of those who roll must stay hidden")


def stage_in_words(
    rules: StageRules,
    after_pass: Sequence[str],
    after_failure: Sequence[str] | None,
    varied: Collection[str],
    may_spend: bool,
) -> Worded:
    """A stage's keys. `after_failure` is None if the crew cannot leave it having failed."""
    stage, point = rules.stage, rules.stage.check.base_check.point_name
    worded: Worded = {
        "needs": (None, f"to enter, the crew needs {listing(map(named, stage.needs))}"),
        "cost": (None, f"a cost of {plural(stage.cost, point)} to enter"),
        "on_pass": (
            None,
            f"{'on a pass' if stage.has_check else 'here'}: {_follows(stage.on_pass)}",
        ),
        "on_fail": (None, f"on a failure: {_follows(stage.on_fail)}"),
        "next": (MAP, _ways_on(stage, after_pass, after_failure)),
    }
    return worded | _of_the_roll(rules, varied, may_spend) if stage.has_check else worded


def _of_the_roll(rules: StageRules, varied: Collection[str], may_spend: bool) -> Worded:
    stage, check = rules.stage, rules.stage.check
    by_progress = (
        bool(stage.must_pass or "must_pass" in varied) and rules.progress != USUAL_PROGRESS
    )
    until = "a roll passes" if stage.must_pass == 1 else f"{stage.must_pass} rolls have passed"
    if by_progress:
        until = f"progress reaches {stage.must_pass}"
    holding = "; ".join(
        f"holding {named(thing)} {changes_in_words(check, changes)}"
        for thing, changes in rules.holding.items()
    )
    moves, per_alert = (
        _by_result(rules, _possible(rules, varied)),
        changes_in_words(check, rules.per_alert),
    )
    spends = {
        spend: f"{spend} ({spend.terms(check.base_check.point_name)})"
        + (f": {effect}" if (effect := effect_in_words(spend, member)) else "")
        for member in rollers_of(check).values()
        for spend in rules.spends_of(member)
    }
    offers = "; or ".join(spends.values())
    spends_after_a_throw = may_spend and not all(isinstance(each, Boost) for each in spends)
    seen = (
        "knows whether the throw has passed"
        if rules.sees == "result"
        else "sees the crew's throws so far, but not what they must beat"
    )
    return {
        "must_pass": (None, f"retries until {until}" if stage.must_pass else "no retries"),
        "progress": (
            SETTINGS if by_progress else None if stage.progress else "",
            f"progress moves by {_by_result(rules, rules.progress) or 0}",
        ),
        "twists": (None, "; ".join(_twist(each, stage, varied) for each in stage.twists)),
        "holding": (THINGS if holding else "", holding),
        "alert": (ALERT, f"the alert moves by {moves}" if moves else "the alert never moves"),
        "per_alert": (ALERT if per_alert else "", f"each level of alert {per_alert}"),
        "spends": (
            POINTS if may_spend or rules.given_spends is not None else "",
            f"a sneak can {offers}" if spends else "there is nothing to buy",
        ),
        "sees": (POINTS if spends_after_a_throw else None, f"a sneak who may spend {seen}"),
    }


def _possible(rules: StageRules, varied: Collection[str]) -> Mapping[str, int]:
    """A stage's alert, less a plain failure that it only inherits, if every failure is dramatic."""
    stage = rules.stage
    can_change = varied or stage.twists or rules.holding or rules.per_alert or rules.given_spends
    if stage.alert and "failure" not in stage.alert and not can_change:
        with suppress(*CANNOT_COMPUTE):
            odds = stage.check.odds()
            if odds.dramatic_failure and odds.hidden and not odds.failure:
                return {result: add for result, add in rules.alert.items() if result != "failure"}
    return rules.alert


def _by_result(rules: StageRules, table: Mapping[str, int]) -> str:
    """What each result adds. A game's own outcome overrules its degree, so it is named at 0."""
    marks = {*map(spelling, rules.marks)}
    degrees = rules.stage.check.base_check.named_degrees()
    outcomes = {*rules.keys} - marks - ({*DEGREES} - {*degrees})
    overruling = outcomes & table.keys() - {*DEGREES}
    results: dict[int, list[str]] = {}
    for result in sorted(table, key=lambda result: result == "dramatic_failure"):
        if result in outcomes and (table[result] or result in overruling):
            # The game's word for a degree lists all of its outcomes.
            own = degrees.get(result, spaced(result)).replace(", ", " or ").split(" or ")
            names = [x for x in own if result in overruling or spelling(x) not in overruling]
            names = [f"{x} success" if x == "exceptional" else x for x in names]
            names += [x for x in _finer(rules, table, result) if x not in names]
            results.setdefault(table[result], []).extend(names)
    parts = [
        f"{f'{add:+}' if add else 0} for {listing(results[add], 'or')}"
        for add in sorted(results)
        if results[add]
    ]
    parts += [f"{table[x]:+} more with {spaced(x)}" for x in table if x in marks and table[x]]
    return ", ".join(parts)


def _finer(rules: StageRules, table: Mapping[str, int], degree: str) -> list[str]:
    """A degree's outcomes that this table does not tell from it, though the stage's other does."""
    told_apart = {*rules.alert, *rules.progress} - {*table, *DEGREES}
    return [
        spaced(name)
        for code, name in rules.outcome_names.items()
        if name in told_apart and str(as_outcome(code).degree) == degree
    ]


def _ways_on(stage: Stage, after_pass: Sequence[str], after_failure: Sequence[str] | None) -> str:
    """Where the crew goes, in so far as `on_pass` and `on_fail` have not said."""
    if stage.on_pass.next is None:
        return f"{'then' if stage.on_fail.next is None else 'after a pass,'} {_way(after_pass)}"
    if after_failure is None or stage.on_fail.next is not None:
        return ""
    return f"after a failure, {_way(after_failure)}"


def _way(names: Sequence[str]) -> str:
    return listing(map(named, names), "or") or "the crew gets away"


def _follows(follows: Consequence) -> str:
    parts = [f"gain {listing(map(named, follows.gain))}"] * bool(follows.gain)
    parts += [f"lose {listing(map(named, follows.lose))}"] * bool(follows.lose)
    parts += [f"{follows.loot:+,} loot"] * bool(follows.loot)
    if follows.next is not None:
        parts.append("on to " * bool(follows.next) + _way(follows.next))
    return ", ".join(parts)


def _twist(twist: Twist, stage: Stage, varied: Collection[str]) -> str:
    changed = twist.applied_to(stage.check)
    effect = listing(changed.parameter(x).describe(changed.value_of(x)) for x in twist.set)
    is_varied = twist.parameter.name in varied
    when = quoted(twist.name) if is_varied else twist.parameter.describe(twist.chance)
    return f"{when}, with {effect or 'a pass and no roll'}"
