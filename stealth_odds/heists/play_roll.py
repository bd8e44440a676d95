"""One roll of a stage, thrown and spent on with real dice."""

import math
from collections.abc import Mapping

import numpy as np

from stealth_odds.checks.spends import Bonus, Spend, throws_all_again
from stealth_odds.dice.counts import Columns
from stealth_odds.dice.grouping import Ints, distinct_rows, equal_places
from stealth_odds.dice.sampler import Sampler
from stealth_odds.dice.sampler.contests import Observed, leg_outcomes
from stealth_odds.heists.choices import STOP, Choices, Chosen
from stealth_odds.heists.member_turn import Member, Turn
from stealth_odds.heists.options import replacement, scores_of
from stealth_odds.heists.stage_roll import StageRoll
from stealth_odds.heists.turns import Turns


def play_roll(
    roll: StageRoll, choices: Choices, balances: Ints, columns: Ints, sampler: Sampler
) -> Ints:
    """The outcome in each run, which follows one column of choices. It pays from `balances`."""
    setups = choices[()].reshape(roll.purse.size, -1)
    columns = columns % setups.shape[1]  # one column may stand for them all
    outcomes = np.zeros(len(balances), np.int64)
    for setup, runs in grouped(setups[balances, columns], np.arange(len(balances))):
        _, price, own = roll.setups[setup]
        left = balances[runs] - roll.purse.lowers_by(price)
        if isinstance(own, Turns):
            outcomes[runs] = _play_turns(own, choices, setup, left, columns[runs], sampler)
        else:
            outcomes[runs] = sampler.throw(own.roll, len(runs))
        balances[runs] = left
    return outcomes


def _play_turns(
    turns: Turns, choices: Choices, setup: int, balances: Ints, columns: Ints, sampler: Sampler
) -> Ints:
    """The outcome of the roll in each run. What is spent comes off `balances`."""
    observed = sampler.observers(turns.scene.members[0], len(balances))
    case = _cases_of(turns, observed) if turns.sees_result else 0
    size, width = math.prod(choices[()].shape[:-1]), choices[()].shape[-1]  # balances and columns
    history, tally, outcomes = np.zeros(len(balances), np.int64) + case, 0, []
    for number, (member, turn) in enumerate(zip(turns.members, turns.turns, strict=True)):
        held, others = member.pool.split(balances)
        known = (history * (size // (member.pool.most + 1)) + others) * width + columns
        points = held.copy()
        own = [choices.get((setup, number, place)) for place in range(len(turn.endings))]
        thrown, bonus, ending = _play_turn(member, turn, own, known, points, sampler)
        balances -= (held - points) * member.pool.unit
        throws = member.contest.throws(thrown, member.contest.dice()[1] + bonus)
        outcomes.append(sampler.settle(member.contest, throws, observed))
        if turns.sees_result:
            tally = turns.tallies[number][turns.levels_of(outcomes[-1], number), tally]
            history = tally * len(turns.cases.best) + case
        else:
            history = turns.histories.steps[number][0][0, ending, history]
    return leg_outcomes(turns.scene, outcomes)


def _play_turn(
    member: Member,
    turn: Turn,
    choices: list[Chosen | None],
    known: Ints,
    points: Ints,
    sampler: Sampler,
) -> tuple[Columns, Ints, Ints]:
    """One member throws and spends. It gives the dice that stand, the bonus, and the ending.

    `known` has each run's place on the axes of `choices` after the throw's, taken together.
    """
    dice, options = member.options.dice, member.options
    thrown = {name: column.copy() for name, column in sampler.dice(dice, len(points)).items()}
    bonus, ending, position = np.zeros((3, len(points)), np.int64)
    for place, (choice, here) in enumerate(zip(choices, options.positions, strict=True)):
        if not (runs := (position == place).nonzero()[0]).size:
            continue
        throw = _look_up(options.throws, [thrown[name][runs] for name in options.names])
        held = here.bonuses[:-1].searchsorted(bonus[runs])
        ending[runs] = turn.endings[place][held, throw]
        if choice is None:  # there is nothing left to buy
            continue
        chosen = choice.reshape(*choice.shape[:3], -1)[points[runs], held, throw, known[runs]]
        for option, takers in grouped(chosen, runs):
            if option == STOP:
                continue
            spend, price, position[takers], _ = here.moves[option - 1]
            points[takers] -= price
            if isinstance(spend, Bonus):
                bonus[takers] += sampler.throw(spend.roll, len(takers))
            elif throws_all_again(spend):
                _put(thrown, takers, sampler.dice(dice, len(takers)), spend, member)
            else:
                kinds = distinct_rows([column[takers] for column in thrown.values()])[1]
                for _, alike in grouped(kinds, takers):
                    shown = {name: column.item(alike[0]) for name, column in thrown.items()}
                    if (again := replacement(member.check, spend, shown)) is not None:
                        _put(thrown, alike, sampler.dice(again, len(alike)), spend, member)
    return thrown, bonus, ending


def _cases_of(turns: Turns, observed: Observed) -> Ints:
    """The place of what the observers rolled among the cases that the plan tells apart."""
    cases = turns.cases
    rows = np.column_stack([cases.values[cases.best], cases.sharing]).tolist()
    sharing = [np.sum([observed.share_the_best[each] for each in kind], 0) for kind in cases.kinds]
    return _look_up(
        {tuple(row): place for place, row in enumerate(rows)}, [observed.best, *sharing]
    )


def _look_up(places: Mapping[tuple[int, ...], int], columns: list[Ints]) -> Ints:
    """Each row's place. A throw too rare to be listed is decided on as the last that is."""
    examples, which = distinct_rows(columns)
    rows = np.column_stack([column[examples] for column in columns]).tolist()
    found: Ints = np.array([places.get(tuple(row), len(places) - 1) for row in rows])[which]
    return found


def grouped(keys: Chosen, runs: Ints) -> list[tuple[int, Ints]]:
    """Each distinct key, with the runs that have it."""
    if keys.min() == keys.max():
        return [(keys.item(0), runs)]
    return [(keys.item(alike[0]), runs[alike]) for alike in equal_places(keys)]


def _put(thrown: Columns, runs: Ints, again: Columns, spend: Spend, member: Member) -> None:
    """Puts new throws in the place of some runs' old ones, if the spend lets them stand."""
    if spend.keeps_better:
        old = {name: column[runs] for name, column in thrown.items()}
        is_better = scores_of(member.check, again) > scores_of(member.check, old)
        runs, again = runs[is_better], {name: again[name][is_better] for name in again}
    for name, column in thrown.items():
        column[runs] = again[name]
