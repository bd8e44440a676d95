"""What happens when a crew follows its plan: the exact chances, from the start to each end."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from stealth_odds.dice.distribution import clamp_underflow
from stealth_odds.dice.grouping import Floats
from stealth_odds.dice.outcomes import Degree, Outcome
from stealth_odds.heists.layout import END
from stealth_odds.heists.run_outcomes import Getaway, caught_at, run_outcome
from stealth_odds.heists.solver import Solver, visits
from stealth_odds.heists.states import Batch, Draw
from stealth_odds.heists.steps import State, Step


class Past(NamedTuple):
    """What is remembered of a run, though nothing later depends on it."""

    record: int = 0
    choices: tuple[int, ...] = ()  # the stages that it picked at forks, if routes are told apart

    def after(self, step: Step) -> "Past":
        """With one more roll."""
        return Past(self.record | step.record, self.choices)


class Forecast:
    """Each figure is a chance, or an average, over all runs. Stages go by their places.

    With `until`, runs are followed only until they have left that stage, which is quicker.

    Attributes:
        endings: The chance of each of the heist's outcomes.
        getaways: The chance of getting away from each last stage with each haul.
        routes: The chance of getting away by each list of choices, if `by_route`.
        moves: The chance of going from each stage, or START, to the next, or END.
        caught, points_spent, rolls: By stage.
        reached: The chance of coming to each state, by balance. Where a roll can change nothing,
            it is the mean number of times.
        cut: A bound on the chance that was dropped from endless tails.
    """

    def __init__(
        self, solver: Solver, balance: int, *, by_route: bool = False, until: int | None = None
    ) -> None:
        self.solver, self._steps, self._by_route, self.cut = solver, solver.steps, by_route, 0.0
        self.getaways = defaultdict[Getaway, float](float)
        self.routes = defaultdict[tuple[int, ...], float](float)
        self.moves = defaultdict[tuple[int, int], float](float)
        self.caught = defaultdict[int, float](float)
        self.points_spent = defaultdict[int, float](float)
        self.rolls = defaultdict[int, float](float)
        self.reached: dict[State, Floats] = {}
        self._ends = defaultdict[tuple[int, Outcome | None], float](float)  # by record and catch
        self._waiting = defaultdict[State, dict[Past, Floats]](dict)
        start = np.arange(solver.purse.size) == balance
        self._arrive(self._steps.beginning, Past(), start.astype(np.float64))
        for batch in solver.batches:
            if until is not None and batch.states[0].stage > until:
                break
            self._follow(batch)
        self.endings = defaultdict[Outcome, float](float)
        for (record, caught), chance in self._ends.items():
            self.endings[run_outcome(record, self._steps.marks, caught)] += chance

    def reaching(self, stage: int) -> float:
        """The chance that the crew comes to a stage."""
        return sum(chance for (_, to), chance in self.moves.items() if to == stage)

    def _follow(self, batch: Batch) -> None:
        here = {state: self._waiting.pop(state) for state in batch.states if state in self._waiting}
        for state, by_past in here.items():
            self.reached[state] = np.add.reduce(list(by_past.values()))
            if state.is_leaving:
                self._move_on(state, by_past)
            elif batch.repeats:
                self._roll_until_it_counts(state, by_past, batch.draws)
        if here and batch.draws and not batch.repeats:
            columns = [(state, past) for state in here for past in here[state]]
            entering = clamp_underflow(np.column_stack([here[state][x] for state, x in columns]))
            for draw in batch.draws:
                size = draw.roll.columns_at_once if draw.roll else len(columns)
                for part in (slice(at, at + size) for at in range(0, len(columns), size)):
                    self._roll(draw, columns[part], draw.chance * entering[:, part])

    def _move_on(self, state: State, by_past: Mapping[Past, Floats]) -> None:
        offered = self._steps.layout.leaving(state.stage, bool(state.passed))
        if not offered:
            name = self._steps.stages[state.stage].stage.name
            for past, chances in by_past.items():
                self._ends[past.record, None] += (chance := float(chances.sum()))
                self.getaways[Getaway(name, state.loot)] += chance
                self.routes[past.choices] += chance
                self.moves[state.stage, END] += chance
            return
        arrivals, ways = self._steps.ways_on(state), self.solver.ways_taken(state)
        for place, taken in ways.items():
            cost = self._steps.stages[place].stage.cost
            chosen = (place,) if self._by_route and len(offered) > 1 else ()
            for past, chances in by_past.items():
                if chance := float(chances @ taken):
                    self.moves[state.stage, place] += chance
                    self.points_spent[place] += cost * chance
                    left = np.roll(chances * taken, -cost) if cost else chances * taken
                    self._arrive(arrivals[place], Past(past.record, past.choices + chosen), left)
        # A crew that is held to a route, and can no longer pay for it, does not get away.
        if self._steps.route and (stuck := float(self.reached[state] @ (sum(ways.values()) == 0))):
            name = self._steps.stages[next(iter(arrivals))].stage.name
            self._ends[0, caught_at(name, Degree.FAILURE)] += stuck

    def _roll(self, draw: Draw, columns: Sequence[tuple[State, Past]], entering: Floats) -> None:
        results, spent = entering[None], 0.0
        if draw.roll is not None:
            choices = self.solver.choices(draw, [state for state, _ in columns])
            results, spent = draw.roll.follow(entering, choices)
        self._note_rolls(columns[0][0].stage, draw, float(entering.sum()), spent)
        for (state, past), by_outcome in zip(columns, results.transpose(2, 0, 1), strict=True):
            for after, later, chances in self._after(state, past, draw, by_outcome):
                self._arrive(after, later, chances)

    def _roll_until_it_counts(
        self, state: State, waiting: dict[Past, Floats], draws: Sequence[Draw]
    ) -> None:
        """A state whose roll can change nothing. A record only grows, so the lowest goes first."""
        transitions, totals = self.solver.transitions(state, draws), self.solver.purse.totals
        self.reached[state] = np.zeros(len(totals))
        while waiting:
            past = min(waiting)
            stays = [
                [step.effect.moves_neither and past.after(step) == past for step in draw.steps]
                for draw in draws
            ]
            times = visits(transitions, stays) @ clamp_underflow(waiting.pop(past))
            self.reached[state] += times
            for draw, table in zip(draws, transitions, strict=True):
                spent = float((table.sum(axis=0) * (totals - totals[:, None]) @ times).sum())
                self._note_rolls(state.stage, draw, draw.chance * float(times.sum()), spent)
                for after, later, chances in self._after(state, past, draw, table @ times):
                    if after != state:
                        self._arrive(after, later, chances)
                    elif later != past:
                        waiting[later] = waiting.get(later, 0) + chances

    def _after(
        self, state: State, past: Past, draw: Draw, by_outcome: Floats
    ) -> Iterator[tuple[State, Past, Floats]]:
        """Where the runs go that are not caught. Those that are caught are counted here."""
        if draw.roll is None:
            yield self._steps.after_skip(state), past, by_outcome[0]
        totals = by_outcome.sum(axis=1).tolist()
        for step, chances, total in zip(draw.steps, by_outcome, totals, strict=False):
            if not total:
                continue
            if (after := self._steps.after(state, step.effect)) is None:
                self._ends[past.record | step.record, step.caught] += total
                self.caught[state.stage] += total
            else:
                yield after, past.after(step), chances

    def _note_rolls(self, stage: int, draw: Draw, rolls: float, spent: float) -> None:
        if draw.roll is not None:
            self.rolls[stage] += rolls
            self.points_spent[stage] += spent
            self.cut += draw.roll.cut * rolls

    def _arrive(self, state: State, past: Past, chances: Floats) -> None:
        waiting = self._waiting[state]
        waiting[past] = waiting[past] + chances if past in waiting else chances
