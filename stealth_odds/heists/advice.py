"""What a crew does in each situation that it can meet, and how much that matters."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from stealth_odds.dice.grouping import Floats
from stealth_odds.heists.choices import Choices, take_first
from stealth_odds.heists.forecast import Forecast
from stealth_odds.heists.skips import is_way_out
from stealth_odds.heists.solver import Solver
from stealth_odds.heists.spend_words import RARE, Clause, boosts_in_words, rules_after_throwing
from stealth_odds.heists.stage_roll import StageRoll
from stealth_odds.heists.states import Draw
from stealth_odds.heists.steps import State
from stealth_odds.heists.styles import to_pass
from stealth_odds.heists.turns import Turns
from stealth_odds.progress import progress
from stealth_odds.words import named, plural

_NOTHING, _NOTHING_YET = "spend nothing", "buy nothing before rolling"
_MOST_DECISIONS, _FEWEST_STATES = 10_000_000, 25  # that a short plan goes by


class Advice(NamedTuple):
    """One decision in one situation."""

    state: State
    balance: int
    chance: float  # that the crew comes to this situation
    what: str
    loss: float = 0.0  # the worth that is lost by ignoring it, on the solver's scale
    twist: str = ""
    member: str = ""  # who decides, unless it is the whole crew
    crew: int = 0  # how many members throw
    already: str = ""  # what has already been bought on this roll
    clauses: tuple[Clause, ...] = ()  # the parts of `what`, for a member who has thrown
    sometimes: frozenset[str] = frozenset()  # spends that `in_brief` has left out of `what`

    def in_brief(self) -> "Advice":
        """Without its hedges, which keep near neighbours from sharing a line of a plan.

        `what` has the first clause and any firm ones. The rest are only named, in `sometimes`.
        """
        if not self.clauses:
            return self
        first, *later = self.clauses
        kept = [first._replace(is_firm=True), *(each for each in later if each.is_firm)]
        rest = frozenset(each.spend for each in later) - {each.spend for each in kept}
        return self._replace(what=", ".join(map(str, kept)), sometimes=rest)


def advise(
    forecast: Forecast, *, follow_ups: bool = True, apart_from: Collection[State] = ()
) -> Iterator[Advice]:
    """Advice for each situation that the crew can meet and has a choice in, in order of play."""
    solver = forecast.solver
    eager = replace(solver, aim=to_pass)
    met = [(x, draws) for x, draws in _states_met(forecast) if x not in apart_from]
    with progress("Writing the plan", len(met)) as advance:
        for state, draws in met:
            by_balance = forecast.reached[state]
            if state.is_leaving:
                yield from _on_a_way(solver, state, by_balance)
            for draw in draws:
                if draw.roll is not None and draw.roll.has_choices and by_balance[1:].any():
                    choices, chances = solver.choices(draw, [state]), by_balance * draw.chance
                    pieces = list(_decisions(draw.roll, choices, state, chances, follow_ups))
                    yield from _with_losses(pieces, solver, eager, draw, choices)
            advance(1)


def rarest_rolls(forecast: Forecast) -> set[State]:
    """The states that a short plan leaves out, to be quick. Only a large heist has any."""
    by_chance = sorted(_states_met(forecast), key=lambda each: -forecast.reached[each[0]].sum())
    rolling = [(state, draws) for state, draws in by_chance if draws]
    work = accumulate(sum(x.roll.decisions for x in draws if x.roll) for _, draws in rolling)
    kept = max(sum(each <= _MOST_DECISIONS for each in work), _FEWEST_STATES)
    return {state for state, _ in rolling[kept:]}


def _states_met(forecast: Forecast) -> Iterator[tuple[State, tuple[Draw, ...]]]:
    for batch in forecast.solver.batches:
        yield from ((state, batch.draws) for state in batch.states if state in forecast.reached)


def _on_a_way(solver: Solver, state: State, by_balance: Floats) -> Iterator[Advice]:
    """A crew that ignores this advice takes any other open way."""
    steps = solver.steps
    offered = steps.layout.leaving(state.stage, bool(state.passed))
    if solver.picks_ways_at_random or len(offered) < 2:
        return
    taken, worths = solver.ways_taken(state), solver.worth_of_ways(state)
    for balance in (by_balance > RARE).nonzero()[0][::-1].tolist():
        place = next(place for place in taken if taken[place][balance])
        way, verb = steps.stages[place].stage, "go to"
        if any(is_way_out(steps, place, other) for other in offered):
            verb = "leave by"
        elif any(is_way_out(steps, other, place) for other in offered):
            verb = "press on to"
        paying = f"pay {plural(way.cost, 'point')} and " if way.cost else ""
        others = [x[balance] for other, x in worths.items() if other != place and x[balance] >= 0]
        loss = max(float(worths[place][balance] - np.mean(others)), 0.0) if others else 0.0
        what = f"{paying}{verb} {named(way.name)}"
        yield Advice(state, balance, float(by_balance[balance]), what, loss)


def _with_losses(
    pieces: Sequence[Advice], solver: Solver, eager: Solver, draw: Draw, choices: Choices
) -> Iterator[Advice]:
    """A crew that ignores advice to spend keeps its points. One told to keep them is eager."""
    if draw.roll is None or not pieces:
        return
    roll, state = draw.roll, pieces[0].state
    onward = solver.onward(draw, [state])[0, ..., None]
    worth = roll.worth(onward, choices.repeat)
    # The members who decide alike share what the roll would lose.
    sharing = Counter((_spends(each), each.balance) for each in pieces if not each.already)
    losses = {}
    for spends in {spends for spends, _ in sharing}:
        ignoring = take_first if spends else eager.choices(draw, [state]).repeat
        losses[spends] = abs(worth - roll.worth(onward, ignoring))[:, 0]
    for each in pieces:
        spends, balance = _spends(each), each.balance
        loss = 0 if each.already else losses[spends][balance] / sharing[spends, balance]
        yield each._replace(twist=draw.twist, loss=float(loss))


def _spends(advice: Advice) -> bool:
    return advice.what not in (_NOTHING, _NOTHING_YET)


def _decisions(
    roll: StageRoll, choices: Choices, state: State, by_balance: Floats, follow_ups: bool
) -> Iterator[Advice]:
    """What is bought before one roll, and then by each member after throwing."""
    for setup, paid in roll.setups_taken(by_balance[:, None], choices):
        boosts, price, throws = roll.setups[setup]
        what = _NOTHING_YET if isinstance(throws, Turns) else _NOTHING
        if boosts:
            what = f"before rolling, {boosts_in_words(boosts)}"
        for left in (paid[:, 0] > RARE).nonzero()[0][::-1].tolist():
            balance = left + roll.purse.lowers_by(price)
            if balance and len(roll.setups) > 1:
                yield Advice(state, balance, float(paid[left, 0]), what)
        if not isinstance(throws, Turns) or (boosts and not follow_ups):
            continue
        bought = [f"{name}: {boost}" if name else str(boost) for name, boost in boosts]
        for each in rules_after_throwing(throws, choices, setup, paid, follow_ups):
            yield Advice(
                state,
                each.balance,
                each.chance,
                ", ".join(map(str, each.clauses)) or _NOTHING,
                clauses=each.clauses,
                member=each.member,
                crew=len(throws.members),
                already=", ".join([*bought, *each.used]),
            )
