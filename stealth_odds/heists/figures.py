"""The figures that tables give for a heist, worked back from its end for every balance at once.

A `Forecast` says much more, but for one starting balance, and it can share nothing with another.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stealth_odds.checks.odds import CHANCES, chances
from stealth_odds.dice.distribution import clamp_underflow
from stealth_odds.dice.grouping import Floats
from stealth_odds.dice.outcomes import DEGREES, Degree
from stealth_odds.heists.backward import Question, Tables
from stealth_odds.heists.layout import START
from stealth_odds.heists.run_outcomes import run_outcome
from stealth_odds.heists.solver import Solver, visits
from stealth_odds.heists.states import Batch, Draw
from stealth_odds.heists.steps import State, Step

# The chance of each degree, judged by the rolls that are still to come; of being caught and of
# getting away, with no more rolls. Then the mean loot that is carried away, the rolls and the cut.
FIGURES = (*DEGREES, "caught", "no more rolls", "loot", "rolls", "cut")
_FAILURE, _SUCCESS, _FLAWLESS, _CAUGHT, _NO_MORE_ROLLS, _LOOT, _ROLLS, _CUT = range(
    FIGURES.index("failure"), len(FIGURES)
)

# A worth this near to 0 or 1 is too coarse to say whether the crew's fate is certain.
_NEARLY_SURE = 1e-9


class Figures(NamedTuple):
    """Those of a whole heist. One that was not wanted may be NaN."""

    chances: Floats  # each of CHANCES
    loot: float
    rolls: float
    cut: float


class FigureFinder:
    """A pass that finds each state's FIGURES, by balance, once a solver has found its worths.

    It asks the rolls only about those that it needs. What it holds for the others means nothing.

    Args:
        solver: The heist's.
        balances: Those that a crew may start with.
        wanted: Some of CHANCES, "loot" and "rolls".
    """

    def __init__(self, solver: Solver, balances: Sequence[int], wanted: Collection[str]) -> None:
        self._solver, self._tells_degrees = solver, solver.rolls.tells_degrees
        # With no loot, the worth is the chance of getting away.
        self._goes_by_worth = not (solver.stakes.most_loot or self._tells_degrees) and all(
            _NEARLY_SURE < solver.worths[balance] < 1 - _NEARLY_SURE for balance in balances
        )
        self._needed = np.full(len(FIGURES), not self._goes_by_worth)
        self._needed[_ROLLS] = "rolls" in wanted
        self.stages = solver.stages if self._needed.any() else {}
        self.purpose = solver.purpose, self._tells_degrees, self._needed.tobytes()
        self.tables: Tables = {}
        self._nothing = np.zeros((len(FIGURES), solver.purse.size))
        self._caught = self._nothing.copy()
        self._caught[_CAUGHT] = 1

    def starting_with(self, balance: int) -> Figures:
        """The whole heist's figures. A run with no roll at all counts as a plain success."""
        at_start = (
            self.tables[START][self._solver.steps.beginning] if self.stages else self._nothing
        )
        found = _moving({_NO_MORE_ROLLS: _SUCCESS}) @ at_start[:, balance]
        found[~self._needed] = np.nan
        own = chances(found[None, : len(DEGREES)])[0]
        if not self._tells_degrees:
            own[: len(DEGREES)] = np.nan
        if self._goes_by_worth:
            own[CHANCES.index("hidden")] = self._solver.worths[balance]
            found[_LOOT] = 0
        return Figures(own, found[_LOOT], found[_ROLLS], found[_CUT])

    def questions(self, batch: Batch) -> list[Question]:
        """For each draw, a column for each state and figure."""
        asked = []
        for draw in () if batch.repeats else batch.draws:
            onward = self._onward(draw, batch.states)[:, self._needed]
            aim = self._solver.aimed_at(draw, batch.states)
            asked.append(Question(draw.roll, onward.reshape(-1, *onward.shape[2:]), aim))
        return asked

    def settle(self, batch: Batch, answers: Sequence[Floats]) -> None:
        """Works out a batch's states, from the answers to its questions."""
        figures = self.tables[batch.states[0].stage]
        if batch.repeats:
            self._solve_repeating(batch.states[0], batch.draws)
        elif batch.draws:
            table = sum(x.chance * own for x, own in zip(batch.draws, answers, strict=True))
            by_state = np.zeros((len(batch.states), *self._nothing.shape))
            by_state[:, self._needed] = np.reshape(table, (len(by_state), -1, by_state.shape[2]))
            by_state = clamp_underflow(by_state + _per_roll(batch.draws))
            figures.update(zip(batch.states, by_state, strict=True))
        else:
            figures.update({state: self._on_leaving(state) for state in batch.states})

    def _on_leaving(self, state: State) -> Floats:
        figures, arrivals = self._nothing.copy(), self.stages[state.stage].ways_on[state]
        if not self._solver.steps.layout.leaving(state.stage, bool(state.passed)):
            figures[_NO_MORE_ROLLS], figures[_LOOT] = 1, state.loot
        for place, taken in self._solver.ways_taken(state).items():
            cost, onward = self._solver.steps.stages[place].stage.cost, self.tables[place]
            figures[:, cost:] += taken[cost:] * onward[arrivals[place]][:, : -cost or None]
        return figures

    def _onward(self, draw: Draw, states: Sequence[State]) -> Floats:
        """By state, figure, outcome and balance."""
        stage = states[0].stage
        after = self.stages[stage].look_up(self.tables[stage], self._caught, draw, states)
        if draw.roll is not None:
            after = _counting(draw.steps, self._tells_degrees) @ after
        return after.swapaxes(1, 2)

    def _solve_repeating(self, state: State, draws: Sequence[Draw]) -> None:
        """The flawless runs come first, since a plain roll that changes nothing can spoil them."""
        transitions = self._solver.transitions(state, draws)

        def one_roll() -> Floats:
            figures: Floats = _per_roll(draws) + sum(
                np.einsum("olb,fol->fb", own, self._onward(draw, [state])[0])
                for draw, own in zip(draws, transitions, strict=True)
            )
            return figures

        stays = [[step.effect.moves_neither for step in draw.steps] for draw in draws]
        stays_flawless = [
            [step.effect.moves_neither and _is_flawless(step.record) for step in draw.steps]
            for draw in draws
        ]
        table = self.tables[state.stage]
        table[state] = only_flawless = self._nothing.copy()
        only_flawless[_FLAWLESS] = one_roll()[_FLAWLESS] @ visits(transitions, stays_flawless)
        figures = one_roll() @ visits(transitions, stays)
        figures[_FLAWLESS] = only_flawless[_FLAWLESS]
        table[state] = clamp_underflow(figures)


def _per_roll(draws: Sequence[Draw]) -> Floats:
    """What one try at a stage adds to the figures, whatever comes of it."""
    added = np.zeros((len(FIGURES), 1))
    added[_ROLLS] = sum(draw.chance for draw in draws if draw.roll)
    added[_CUT] = sum(draw.chance * draw.roll.cut for draw in draws if draw.roll)
    return added


def _is_flawless(record: int) -> bool:
    return run_outcome(record, ()).degree is Degree.EXCEPTIONAL


@lru_cache(maxsize=256)
def _counting(steps: tuple[Step, ...], tells_degrees: bool) -> Floats:
    """By outcome: the matrix that takes the figures after a roll to those that count it as well.

    Unless it `tells_degrees`, every run ends in a plain failure or success, which is less work.
    """
    matrices = []
    for _, record, caught in steps:
        moves = {_CAUGHT: FIGURES.index(str(caught.degree)) if tells_degrees else _FAILURE}
        if tells_degrees and _is_flawless(record):
            moves[_NO_MORE_ROLLS] = _FLAWLESS
        else:
            moves[_NO_MORE_ROLLS] = moves[_FLAWLESS] = _SUCCESS
        matrices.append(_moving(moves))
    return np.array(matrices)


def _moving(moves: Mapping[int, int]) -> Floats:
    """The matrix that moves each of some figures into another."""
    matrix = np.eye(len(FIGURES))
    for source, target in moves.items():
        matrix[source, source], matrix[target, source] = 0, 1
    return matrix
