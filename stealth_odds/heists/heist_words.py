"""How a whole heist goes, in sentences: its map, its alarm, its points and how it is played."""

from collections.abc import Collection, Iterator, Sequence

from stealth_odds.heists.heist_parameters import HeistParameters
from stealth_odds.heists.layout import Layout
from stealth_odds.heists.own_points import OwnPoints
from stealth_odds.heists.remarks import on_points
from stealth_odds.heists.stage_rules import StageRules
from stealth_odds.heists.styles import HABITS
from stealth_odds.heists.things import spelled
from stealth_odds.words import capital, listing, named, quoted, typed

_SPENDING = {"best": "wherever that does most for the whole job", **HABITS}
_ROUTING = {"best": "the way that is best for the whole job", "random": "any open way, at random"}


def the_map(heist: HeistParameters, start: str) -> str:
    """What holds for every stage. `start` says how many there are, and which comes first."""
    sentences = [
        f"{start}. Unless a stage says otherwise, the crew rolls once there, and moves on even if "
        "it fails."
    ]
    if twists := [twist.name for stage in heist.stages for twist in stage.twists]:
        sentences.append(
            f"A chance event, such as {quoted(twists[0])}, is settled just before the roll, and "
            "the crew knows of it."
        )
    if heist.most_loot:
        sentences.append("Loot counts only if the crew gets away.")
    return " ".join(sentences)


def the_alarm(heist: HeistParameters, varied: Collection[str]) -> str:
    """When the crew is caught."""
    level = "its limit" if "alarm" in varied else heist.alarm
    text = f"It starts at 0, and the crew is caught when the alert reaches {level}."
    if any(len(check.member_checks) > 1 for check in heist.stage_checks.values()):
        text += " It moves once for the whole crew's roll, not for each member."
    return text


def the_points(heist: HeistParameters) -> str:
    """How many points there are, and whose."""
    if not heist.total_points:
        return f"{capital(heist.points_in_words)}."
    is_owned = isinstance(heist.points, OwnPoints)
    whose = "each spent only on its owner's roll" if is_owned else "in one pool"
    return f"{heist.points_in_words} for the whole job, {whose}."


def the_things(heist: HeistParameters) -> str:
    """What the crew starts with, and what it does not."""
    held = spelled(heist.starts_with)
    has, lacks = (
        [named(name) for key, name in heist.things.items() if (key in held) == is_held]
        for is_held in (True, False)
    )
    parts = [f"with {listing(has)}"] * bool(has) + [f"without {listing(lacks, 'or')}"] * bool(lacks)
    return f"The crew starts {', and '.join(parts)}."


def the_play(
    heist: HeistParameters,
    stages: Sequence[StageRules],
    layout: Layout,
    varied: Collection[str],
    may_spend: bool,
) -> str:
    """What the crew plays for, how it spends and how it picks its way, if it has any choice."""
    sentences = []
    if may_spend or heist.spending != "best":
        sentences.append(_style(heist, "spending", "it spends", _SPENDING, varied))
    if layout.has_forks or heist.routing != "best":
        sentences.append(_style(heist, "routing", "at a fork it takes", _ROUTING, varied))
    if may_spend:
        sentences += on_points(stages)
    if sentences or heist.stake:
        sentences[:0] = _the_aim(heist, varied)
    return " ".join(sentences)


def _the_aim(heist: HeistParameters, varied: Collection[str]) -> Iterator[str]:
    if not heist.most_loot:
        yield "The crew knows the map and the odds, and wants only to get away."
        if heist.stake and "stake" not in varied:
            yield f"With no loot to be had, its stake of {typed(heist.stake)} changes nothing."
        return
    stake = f"{heist.stake_in_force:,.10g} loot (its stake)"
    if heist.stake is None:
        stake = f"{heist.most_loot:,} loot (its stake, which is the most on any one route)"
    yield (
        "The crew knows the map and the odds. It wants the most loot on average, and counts being "
        f"caught as losing {'as much loot as its stake' if 'stake' in varied else stake}."
    )


def _style(
    heist: HeistParameters, name: str, verb: str, meanings: dict[str, str], varied: Collection[str]
) -> str:
    """The style in force or, if a table varies it, each that there is."""
    describe, style = heist.declared[name].describe, heist.value_of(name)
    if name not in varied:
        habit = "" if style == "best" else f" ({describe(style)})"
        return f"{capital(verb)} {meanings[style]}{habit}."
    clauses = (f"with {describe(each)}, {verb} {meanings[each]}" for each in meanings)
    return f"{capital('; '.join(clauses))}."
