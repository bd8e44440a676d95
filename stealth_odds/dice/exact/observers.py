"""The observers' side of a contest, split into the cases that matter to the sneaks."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.contest import Contest
from stealth_odds.dice.counts import Counts
from stealth_odds.dice.distribution import SMALLEST_WEIGHT, Distribution, clamp_underflow
from stealth_odds.dice.exact.counts import Joint
from stealth_odds.dice.exact.ranks import count_up_to
from stealth_odds.dice.exact.sums import require_an_end
from stealth_odds.dice.grouping import Floats, Ints, total_weights
from stealth_odds.dice.interning import cached
from stealth_odds.dice.pools import highest
from stealth_odds.dice.roll import Roll
from stealth_odds.errors import TooLargeError

Evaluate = Callable[[Roll], Distribution]


class Engine(Protocol):
    """The exact engine, as its parts call back to it."""

    def distribution(self, roll: Roll) -> Distribution: ...
    def prepare(self, rolls: Iterable[Roll]) -> None: ...
    def joint(self, dice: Roll | Counts) -> Joint: ...


class ObserverCases(NamedTuple):
    """Each case is a best score and, where it matters, who shares it.

    Within a case, the sneaks' outcomes are independent of each other.
    """

    values: Ints  # the best scores
    best: Ints  # by case: the place of its score among `values`
    chances: Floats  # by case
    # For a sneak's leads in a roll-off: the chances, by case, to win a tie and to lose it.
    ties: dict[tuple[Roll, ...], Floats]
    kinds: list[list[int]]  # the observers who are alike, by their places in the contest
    sharing: Ints  # by case and kind: how many of them have the best score
    cut: float

    def tie_ways(self, member: Contest) -> Floats:
        """The chance, by case, of each way to settle a tie that `read_throws` tells apart."""
        return self.ties[member.leads()] if self.ties else np.ones((1, len(self.chances)))

    def by_score(self, events: Floats) -> Floats:
        """The chance of each best score with one of some events, which go by event and case."""
        return total_weights(self.best, self.chances * events.sum(axis=0), len(self.values))


class SharedCases:
    """The cases for many parties. Raising every observer alike only raises the best scores."""

    def __init__(self, evaluate: Evaluate, cost: int = 1) -> None:
        self._evaluate, self._cost = evaluate, cost
        self._known: dict[object, tuple[int, ObserverCases]] = {}

    def of(self, members: Sequence[Contest]) -> ObserverCases:
        """One party's cases. For a lone sneak, who ties is averaged out and adds no cases."""
        natural, bonus = best_of(members[0].observers).split()
        rerolled = members[0].ties == "reroll"
        key = natural, frozenset([each.leads() for each in members]) if rerolled else None
        if key not in self._known:
            self._known[key] = bonus, self._work_out(members)
        known_bonus, cases = self._known[key]
        if bonus == known_bonus:
            return cases
        return cases._replace(values=cases.values + (bonus - known_bonus))

    def _work_out(self, members: Sequence[Contest]) -> ObserverCases:
        if len(members) > 1 or members[0].ties != "reroll":
            return observer_cases(members, self._evaluate, cost=self._cost)
        best = self._evaluate(best_of(members[0].observers))
        win, lose, cut = tie_breaks(members[0], best.outcomes, self._evaluate)
        ties = {members[0].leads(): np.array([win, lose])}
        return _cases_by_best_score(best, best.outcomes)._replace(ties=ties, cut=best.cut + cut)


@cached
def best_of(observers: tuple[Roll, ...]) -> Roll:
    """The highest of the observers' rolls."""
    return highest(*observers) if len(observers) > 1 else observers[0]


def observer_cases(
    members: Sequence[Contest], evaluate: Evaluate, values: Ints | None = None, cost: int = 1
) -> ObserverCases:
    """The cases for sneaks who face the same throws, at the best scores in `values` or at all.

    `cost` is the work that the caller will do for each case.
    """
    best = evaluate(best_of(members[0].observers))
    values = best.outcomes if values is None else values
    if members[0].ties != "reroll":
        return _cases_by_best_score(best, values)
    leads = list(dict.fromkeys([member.leads() for member in members]))
    return _cases_by_who_ties(members[0].observers, leads, values, evaluate, cost)


def roll_off(lead: Roll, evaluate: Evaluate) -> Distribution:
    """Who ends a roll-off ahead: the weights of losing and of winning it."""
    natural, bonus = lead.split()
    rolled = evaluate(natural)
    behind, ahead = rolled.outcomes < -bonus, rolled.outcomes > -bonus
    weights = np.array([rolled.weights @ behind, rolled.weights @ ahead])
    decided = weights.sum()
    require_an_end(decided)
    return Distribution(np.arange(2, dtype=np.int64), weights / decided, rolled.cut / decided)


def tie_breaks(contest: Contest, values: Ints, evaluate: Evaluate) -> tuple[Floats, Floats, float]:
    """When the best observer ties the sneak at each value: the chance to win, and to lose.

    Winning takes a roll-off against every observer who tied.
    """
    roll_offs = [roll_off(lead, evaluate) for lead in contest.leads()]
    won, lost = ties_won_and_lost(contest, values, [each.weights for each in roll_offs], evaluate)
    return won, lost, sum(each.cut for each in roll_offs)


def ties_won_and_lost(
    contest: Contest, values: Ints, roll_offs: Sequence[Floats], evaluate: Evaluate
) -> tuple[Floats, Floats]:
    """`tie_breaks`, from the chances of losing and of winning a roll-off with each observer."""
    below, at, _ = evaluate(contest.observers[0]).below_at_above(values)
    lose, win = roll_offs[0]
    clear, won, lost = below, at * win, at * lose
    for observer, (lose, win) in zip(contest.observers[1:], roll_offs[1:], strict=True):
        below, at, _ = evaluate(observer).below_at_above(values)
        lost = clamp_underflow(lost * (below + at) + (clear + won) * at * lose)
        won = clamp_underflow(won * below + (clear + won) * at * win)
        clear = clamp_underflow(clear * below)
    tied = won + lost
    tied[tied == 0] = 1
    return won / tied, lost / tied


def require_few_ties(multiplications: float) -> None:
    """Refuses a scene whose rerolled ties would take too long."""
    if multiplications > limits.MULTIPLICATIONS:
        raise TooLargeError(
            "With rerolled ties, this scene has too many different ratings for exact odds. "
            "Fewer different ratings, or ties='sneak' or 'observer', would have an exact answer."
        )


def _cases_by_best_score(best: Distribution, values: Ints) -> ObserverCases:
    nobody, chances = np.zeros((len(values), 0), np.int64), best.below_at_above(values)[1]
    return ObserverCases(values, np.arange(len(values)), chances, {}, [], nobody, best.cut)


def _cases_by_who_ties(
    observers: Sequence[Roll],
    members: Sequence[tuple[Roll, ...]],
    values: Ints,
    evaluate: Evaluate,
    cost: int,
) -> ObserverCases:
    """A case for each best score, and each number of each kind of observer who can share it.

    Each of `members` is given by their leads over the observers in a roll-off.
    """
    places: dict[tuple[Roll, tuple[Roll, ...]], list[int]] = {}
    for place, kind in enumerate(zip(observers, zip(*members, strict=True), strict=True)):
        places.setdefault(kind, []).append(place)
    kinds = {kind: len(alike) for kind, alike in places.items()}
    require_few_ties(math.prod(n + 1 for n in kinds.values()) * len(values) * max(cost * 5, 1000))
    chances, cut = np.ones((1, len(values))), 0.0  # by who ties, and by best score
    wins, losses = np.ones((len(members), 1)), np.zeros((len(members), 1))  # by member, who ties
    for (observer, their_leads), count in kinds.items():
        below, at, _ = evaluate(observer).below_at_above(values)
        tied = count_up_to(count, [(at, below)] * count, values.shape)
        chances = clamp_underflow(chances[:, None] * tied).reshape(-1, len(values))
        roll_offs = [roll_off(lead, evaluate) for lead in their_leads]
        cut += count * (evaluate(observer).cut + sum(each.cut for each in roll_offs))
        lose, win = np.array([each.weights for each in roll_offs]).T
        runs = np.maximum(
            win[:, None] ** np.arange(count + 1), SMALLEST_WEIGHT * (win[:, None] > 0)
        )
        runs[:, 0] = 1
        first_loss = lose[:, None] * (runs.cumsum(axis=1) - runs)
        losses = (losses[..., None] + wins[..., None] * first_loss[:, None]).reshape(
            len(members), -1
        )
        wins = clamp_underflow(wins[..., None] * runs[:, None]).reshape(len(members), -1)
    chances[0] = 0  # somebody always has the best score
    who, best = chances.nonzero()
    sharing = np.column_stack(np.unravel_index(who, [count + 1 for count in kinds.values()]))
    ties = np.stack([wins, clamp_underflow(losses)], axis=1)[..., who]
    by_member = dict(zip(members, ties, strict=True))
    return ObserverCases(
        values, best, chances[who, best], by_member, [*places.values()], sharing, cut
    )
