"""Every set of boosts that the crew can buy before a roll, each with the roll that it makes."""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.members import shared_contests
from stealth_odds.checks.scene import Scene
from stealth_odds.checks.spends import Boost
from stealth_odds.dice.contest import Contest
from stealth_odds.dice.counts import Columns
from stealth_odds.dice.exact import Exact
from stealth_odds.dice.exact.legs import fresh_legs
from stealth_odds.dice.grouping import Floats
from stealth_odds.dice.outcomes import Outcome, as_outcome, require_outcomes
from stealth_odds.dice.roll import Roll
from stealth_odds.dice.scene_roll import SceneRoll
from stealth_odds.dice.target_contest import TargetContest
from stealth_odds.heists.choices import Choices, Choose
from stealth_odds.heists.member_turn import Member
from stealth_odds.heists.offers import (
    MOST_SETUPS,
    MOST_WITH_TURNS,
    Purchase,
    Throwing,
    offer_to,
    require_few_setups,
    throwing_after,
)
from stealth_odds.heists.purse import Price, Purse
from stealth_odds.heists.roll_parts import RollParts, contents
from stealth_odds.heists.stage_rules import StageRules, rollers_of
from stealth_odds.heists.turns import Telling, Turns

_SETUP_BYTES = 2_000  # about what one takes, apart from the tables of any turns


@dataclass(frozen=True)
class PlainRoll:
    """A roll with nothing to decide once the dice are thrown."""

    roll: Roll
    outcomes: list[Outcome]
    chances: Floats
    cut: float

    @property
    def odds_key(self) -> Hashable:
        """It is equal for rolls with the same chances."""
        return tuple(map(int, self.outcomes)), self.chances.tobytes(), self.cut

    def worth(self, onward: Floats, choose: Choose, setup: int) -> Floats:
        """As for `Turns`, with nothing to choose."""
        return (self.chances @ onward.reshape(len(onward), -1)).reshape(onward.shape[1:])

    def follow(self, entering: Floats, choices: Choices, setup: int) -> tuple[Floats, float]:
        """As for `Turns`, with nothing spent."""
        return np.multiply.outer(self.chances, entering), 0.0


class Setup(NamedTuple):
    """The boosts that the crew buys before anyone throws, and the roll that it then makes."""

    boosts: tuple[tuple[str, Boost], ...]  # each with its member's name
    price: Price
    roll: PlainRoll | Turns


def find_setups(
    rules: StageRules, check: Challenge, purse: Purse, telling: Telling, parts: RollParts
) -> list[Setup]:
    """Every setup that the purse allows: the cheapest first, then by member and spend as listed."""
    members = rollers_of(check)
    pools = {name: purse.pool_of(name) for name in members}
    offers = [
        offer_to(member, pools[name].most, rules, parts, in_a_crew=len(members) > 1)
        for name, member in members.items()
    ]
    if not any(offer.spends for offer in offers):
        return [Setup((), purse.price({}), _plain_roll(check, rules, parts.engine))]
    has_turns = any(offer.after_throwing for offer in offers)
    each_buys = [offer.purchases for offer in offers]
    combinations = _within(
        each_buys, sum(purse.most), MOST_WITH_TURNS if has_turns else MOST_SETUPS
    )
    purchases = list(itertools.chain(*each_buys))
    throwing = [each for offer in offers for each in throwing_after(offer, parts)]
    if rules.goes_by_outcome:
        detailed = _in_detail([x.contest for x in throwing], [x.options.columns for x in throwing])
        throwing = [Throwing(x, each.options) for x, each in zip(detailed, throwing, strict=True)]
    leg = _one_leg(check, len(members))

    def build() -> list[Setup]:
        after = dict(zip(map(id, purchases), throwing, strict=True))
        scenes = [
            replace(leg, members=tuple(after[id(p)].contest for p in each)) for each in combinations
        ]
        bought = [dict(zip(members, each, strict=True)) for each in combinations]
        rolls: list[PlainRoll | Turns] = []
        if has_turns:
            for scene, own in zip(scenes, bought, strict=True):
                crew = [Member(x, p.check, *after[id(p)], pools[x]) for x, p in own.items()]
                rolls.append(Turns(scene, crew, telling, parts))
        else:
            rolls += _boosted_rolls(scenes, sum(x.options.cut for x in throwing), parts.engine)
        return [_setup(by_name, roll, purse) for by_name, roll in zip(bought, rolls, strict=True)]

    # Checks that differ only in words, such as a modifier that goes by another name, roll alike.
    prices = tuple(tuple((x.boosts, x.price) for x in each) for each in each_buys)
    dice = tuple((contents(each.contest), id(each.options)) for each in throwing)
    key = tuple(members), prices, dice, contents(leg), purse, has_turns, telling
    return parts.once(("setups", *key), build, lambda setups: _SETUP_BYTES * len(setups))


def _boosted_rolls(scenes: Sequence[SceneRoll], cut: float, engine: Exact) -> Iterator[PlainRoll]:
    """The rolls of a crew that has only boosts to buy, worked out together where they can be."""
    is_crew = len(scenes[0].members) > 1  # a lone sneak's boosts may change the tie rule
    for alike in [scenes] if is_crew else [[scene] for scene in scenes]:
        outcomes, by_scene, _ = fresh_legs(alike, engine)
        for scene, chances in zip(alike, by_scene, strict=True):
            possible = [each for each, chance in zip(outcomes, chances, strict=True) if chance]
            yield PlainRoll(scene, possible, chances[chances > 0], cut)


def _plain_roll(check: Challenge, rules: StageRules, engine: Exact) -> PlainRoll:
    roll = check.detailed_roll() if rules.goes_by_outcome else check.resolve()
    if rules.goes_by_outcome and isinstance(roll, SceneRoll):
        thrown = [engine.joint(member.dice()[0]).columns for member in roll.members]
        roll = replace(roll, members=tuple(_in_detail(roll.members, thrown)))
    found = engine.distribution(roll)
    require_outcomes(found.outcomes)
    return PlainRoll(roll, list(map(as_outcome, found.outcomes.tolist())), found.weights, found.cut)


def _one_leg(check: Challenge, rollers: int) -> SceneRoll:
    """The rule of the stage's leg. Where one check stands for several rollers, all must pass."""
    if isinstance(check, Scene) and len(check.rollers) == rollers:
        return replace(check.scene_roll(), ride=False)  # on one leg, riding changes no throw
    ranking = tuple(map(int, check.named_outcomes()))
    return SceneRoll(shared_contests([check.base_check]), rollers, 1, 1, False, ranking)


def _in_detail(contests: Sequence[Contest], thrown: Sequence[Columns]) -> list[Contest]:
    """Contests that tell apart what the observers perceive, for members with these throws."""
    detailed = [each for each in contests if isinstance(each, TargetContest)]
    if len(detailed) < len(contests):
        return list(contests)
    scores = [
        each.scores(each.throws(dice, 0)) for each, dice in zip(contests, thrown, strict=True)
    ]
    targets = tuple(np.unique(np.concatenate(scores)).tolist())
    return [each.shared_in_detail(targets) for each in detailed]


def _within(
    each_buys: Sequence[Sequence[Purchase]], points: int, most: int
) -> list[tuple[Purchase, ...]]:
    """Each way to give every member one purchase, in the order that the crew prefers."""

    def price(purchases: tuple[Purchase, ...]) -> int:
        return sum(each.price for each in purchases)

    def listed(purchases: tuple[Purchase, ...]) -> list[tuple[int, int]]:
        return [(who, place) for who, each in enumerate(purchases) for place, _ in each.boosts]

    found: list[tuple[Purchase, ...]] = [()]
    for purchases in each_buys:
        grown = ((*some, more) for some, more in itertools.product(found, purchases))
        found = [each for each in grown if price(each) <= points]
        require_few_setups(len(found), most)
    return sorted(found, key=lambda each: (price(each), listed(each)))


def _setup(bought: Mapping[str, Purchase], roll: PlainRoll | Turns, purse: Purse) -> Setup:
    boosts = tuple((name, boost) for name, each in bought.items() for _, boost in each.boosts)
    return Setup(boosts, purse.price({name: each.price for name, each in bought.items()}), roll)
