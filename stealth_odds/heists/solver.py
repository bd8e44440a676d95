"""The play for a whole heist, found by backward induction: from its last state to its first."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from stealth_odds.dice.grouping import Floats
from stealth_odds.errors import TooLargeError
from stealth_odds.heists.backward import Backward, Question, Tables
from stealth_odds.heists.choices import AS_GOOD, Choices, note_best
from stealth_odds.heists.layout import START
from stealth_odds.heists.purse import Purse
from stealth_odds.heists.stage_roll import Rolls
from stealth_odds.heists.states import Batch, Draw, StageStates, StateFinder
from stealth_odds.heists.steps import State, Steps
from stealth_odds.heists.styles import POINT, Aim, Stakes


@dataclass(frozen=True, eq=False)
class Solver:
    """Finds each state's worth. The crew's choices follow from those, and are made when asked for.

    Worths here lie between 0, for being caught, and 1.
    """

    steps: Steps
    purse: Purse
    aim: Aim | None = None  # by default, the most worth
    picks_ways_at_random: bool = False
    stakes: Stakes = field(default_factory=Stakes)
    rolls: Rolls = field(default_factory=Rolls)
    tables: Tables = field(default_factory=dict, init=False, repr=False)  # of worths, by balance
    _habits: dict[Hashable, Choices] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def stages(self) -> dict[int, StageStates]:
        """Every state that any play can reach, by stage."""
        try:
            return StateFinder(self.steps, self.purse, self.rolls).stages()
        except TooLargeError as error:  # with no plan, there is nothing for the sampler to play
            raise error.without_advice() from None

    @cached_property
    def batches(self) -> list[Batch]:
        """The same states, in order of play."""
        return [batch for stage in self.stages.values() for batch in stage.batches]

    @property
    def purpose(self) -> Hashable:
        """All that its worths depend on, besides the stages."""
        return self.aim, self.picks_ways_at_random, self.stakes

    @cached_property
    def worths(self) -> Floats:
        """The whole heist's worth, by balance. It is solved now, unless it was with others."""
        if not self.tables:
            backward = Backward()
            backward.add(self, self.purse.size)
            backward.run()
        return self.tables[START][self.steps.beginning]

    def questions(self, batch: Batch) -> list[Question]:
        """For each draw, a column for each state."""
        return [
            Question(
                draw.roll,
                self.onward(draw, batch.states),
                None if self.aim is None else self.aimed_at(draw, batch.states),
            )
            for draw in (() if batch.repeats else batch.draws)
        ]

    def settle(self, batch: Batch, answers: Sequence[Floats]) -> None:
        """Finds the worths of a batch's states, from the answers to its questions."""
        worths = self.tables[batch.states[0].stage]
        if batch.repeats:
            self._solve_repeating(batch.states[0], batch.draws)
        elif batch.draws:
            table = sum(x.chance * own for x, own in zip(batch.draws, answers, strict=True))
            worths.update(zip(batch.states, np.asarray(table), strict=True))
        else:
            worths.update({state: self._worth_of_leaving(state) for state in batch.states})

    # These go by the worths of later states, so they can be asked once `worths` has been.

    def worth_of_ways(self, state: State) -> dict[int, Floats]:
        """By balance, the worth of each way that a full purse can pay for, the cheapest first.

        It is -1 where the balance is too low.
        """
        worths = {}
        for place, arrival in self.stages[state.stage].ways_on[state].items():
            worths[place] = onward = self.tables[place][arrival]
            if cost := self._cost(place):
                worths[place] = np.concatenate([np.full(cost, -1.0), onward[:-cost]])
        return {place: worths[place] for place in sorted(worths, key=self._cost)}

    def ways_taken(self, state: State) -> dict[int, Floats]:
        """By balance, the chance that the crew takes each way on."""
        worths = self.worth_of_ways(state)
        if len(worths) == 1:
            return {place: np.where(x >= 0, 1.0, 0.0) for place, x in worths.items()}
        is_open = {place: worth >= 0 for place, worth in worths.items()}
        if self.picks_ways_at_random or not worths:
            count = np.maximum(sum(is_open.values()), 1)
            return {place: each / count for place, each in is_open.items()}
        first, *others = worths.values()
        chosen = note_best(first.copy(), [((), worth) for worth in others])
        return {place: 1.0 * (chosen == n) * is_open[place] for n, place in enumerate(worths)}

    def onward(self, draw: Draw, states: Sequence[State]) -> Floats:
        """The worth after a draw, by state, outcome and balance. A skip is one outcome."""
        stage = states[0].stage
        return self.stages[stage].look_up(self.tables[stage], self._nothing, draw, states)

    def aimed_at(self, draw: Draw, states: Sequence[State]) -> Floats:
        """What the crew makes the most of on a roll, by state, outcome and balance left.

        Where players want the same of it in every state, one stands for them all.
        """
        if self.aim is None:
            return self.onward(draw, states)
        wanted = [
            tuple(self.aim(self.steps, x, step.effect) for step in draw.steps) for x in states
        ]
        table = np.array(wanted if len(set(wanted)) > 1 else wanted[:1], np.float64)
        return table[..., None] + POINT * self.purse.totals  # each point kept was not spent

    def choices(self, draw: Draw, states: Sequence[State]) -> Choices:
        """What the crew does on a roll: a column for each state, or one for them all."""
        assert draw.roll is not None
        aim = self.aimed_at(draw, states).transpose(1, 2, 0)
        if self.aim is None or aim.shape[-1] > 1:
            return draw.roll.best_choices(aim)
        if (habit := (draw.roll, aim.tobytes())) not in self._habits:
            self._habits[habit] = draw.roll.best_choices(aim)
        return self._habits[habit]

    def transitions(self, state: State, draws: Sequence[Draw]) -> list[Floats]:
        """For each draw: the chance of it and each outcome, by balance left and balance before."""
        skipped = np.eye(self.purse.size)[None]
        return [
            draw.chance
            * (draw.roll.transitions(self.choices(draw, [state])) if draw.roll else skipped)
            for draw in draws
        ]

    def _cost(self, place: int) -> int:
        return self.steps.stages[place].stage.cost

    def _worth_of_leaving(self, state: State) -> Floats:
        if not self.steps.layout.leaving(state.stage, bool(state.passed)):
            return np.full(self.purse.size, self.stakes.of_getting_away(state.loot))
        worths, nothing = self.worth_of_ways(state), self._nothing
        if self.picks_ways_at_random:
            return sum((x * worths[place] for place, x in self.ways_taken(state).items()), nothing)
        best: Floats = np.maximum.reduce([nothing, *worths.values()])
        return best

    @cached_property
    def _nothing(self) -> Floats:
        """The worth of being caught."""
        return np.zeros(self.purse.size)

    def _solve_repeating(self, state: State, draws: Sequence[Draw]) -> None:
        """Policy iteration: value the crew's choices exactly, choose again, and stop at no gain."""
        stays = [[step.effect.moves_neither for step in draw.steps] for draw in draws]
        worth, worths = np.full(self.purse.size, -1.0), self.tables[state.stage]
        worths[state] = self._nothing
        while True:
            transitions = self.transitions(state, draws)
            worths[state] = self._nothing  # so that only the rolls that leave are counted
            on_leaving = sum(
                np.einsum("olb,ol->b", chances, self.onward(draw, [state])[0])
                for draw, chances in zip(draws, transitions, strict=True)
            )
            before, worth = worth, on_leaving @ visits(transitions, stays)
            worths[state] = worth
            if self.aim is not None or (worth <= before + AS_GOOD / 10).all():
                return


def visits(transitions: Sequence[Floats], stays: Sequence[Sequence[bool]]) -> Floats:
    """The mean number of rolls with each balance, by that and the balance that the crew came with.

    `stays` says which outcomes of each of `transitions` lead to the same roll again. This solves an
    absorbing Markov chain without subtracting, so that a tiny chance of leaving stays precise.
    """
    size = transitions[0].shape[1]
    again, leaves = np.zeros((size, size)), np.zeros(size)
    for chances, own in zip(transitions, stays, strict=True):
        staying = np.array(own or [False])
        again += chances[staying].sum(axis=0)
        leaves += chances[~staying].sum(axis=(0, 1))
    again_with_fewer = np.triu(again, 1)
    moves_on, found = leaves + again_with_fewer.sum(axis=0), np.eye(size)
    for balance in reversed(range(size)):
        found[balance] = (found[balance] + again_with_fewer[balance] @ found) / moves_on[balance]
    return found
