"""A heist with its play worked out, as a roll that both engines can run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.distribution import Distribution, share
from stealth_odds.dice.grouping import Floats, Ints
from stealth_odds.dice.outcomes import is_hidden
from stealth_odds.dice.procedure import Procedure
from stealth_odds.dice.sampler import Sampler
from stealth_odds.heists.choices import Choices
from stealth_odds.heists.forecast import Forecast
from stealth_odds.heists.layout import Layout, Route
from stealth_odds.heists.play import Player, Runs, too_long
from stealth_odds.heists.run_outcomes import Getaway, hauls_of
from stealth_odds.heists.solver import Solver
from stealth_odds.heists.states import Draw
from stealth_odds.heists.steps import State


class Solution(Procedure):
    """Everything that follows from a heist's play. Stages go by their places in the list.

    `worth` is known at once. So is `hidden_by_points` for a heist with no loot. All else comes from
    the `forecast`, which is made when it is first needed.
    """

    def __init__(self, solver: Solver, balance: int | None = None) -> None:
        self.solver, self._balance = solver, solver.purse.full if balance is None else balance
        self._kept: dict[tuple[str, State], Choices] = {}
        self._kept_bytes = 0
        self._worths = solver.worths

    @property
    def layout(self) -> Layout:
        """The heist's map."""
        return self.solver.steps.layout

    @cached_property
    def forecast(self) -> Forecast:
        """The chance of reaching each stage and of being caught there, and what is spent."""
        return Forecast(self.solver, self._balance)

    @property
    def worth(self) -> float:
        """The mean of the loot that the crew gets away with, or of minus the stake if caught."""
        return self.solver.stakes.in_loot(float(self._worths[self._balance]))

    @property
    def hidden(self) -> float:
        """The chance of getting away."""
        endings = self.forecast.endings
        caught = sum(endings[each] for each in endings if not is_hidden(each))
        return float(share(sum(self.forecast.getaways.values()), caught))

    @property
    def getaways(self) -> dict[Getaway, float]:
        """`hidden`, split by the last stage and the haul."""
        getaways, hidden = self.forecast.getaways, self.hidden
        total = sum(getaways.values())
        return {each: chance / total * hidden for each, chance in getaways.items()}

    @property
    def hauls(self) -> dict[int, float]:
        """The chance of getting away with each amount of loot, from the least."""
        return hauls_of(self.getaways)

    @property
    def loot(self) -> float:
        """The mean loot that is carried away. A crew that is caught has none."""
        return float(sum(each.loot * chance for each, chance in self.forecast.getaways.items()))

    @property
    def rolls(self) -> float:
        """The mean number of rolls."""
        return float(sum(self.forecast.rolls.values()))

    def with_points(self, points: int | Mapping[str, int]) -> "Solution":
        """The same heist with fewer points, without solving it again."""
        return Solution(self.solver, self.solver.purse.balance_of(points))

    @cached_property
    def hidden_by_points(self) -> Floats:
        """The chance of getting away with 0 points, 1 and so on. Owners each have up to so many."""
        fewer = [self.with_points(each) for each in range(max(self.solver.purse.most) + 1)]
        if self.solver.stakes.most_loot:
            return np.array([each.hidden for each in fewer])
        return self._worths[[each._balance for each in fewer]]

    def along(self, route: Route) -> "Solution | None":
        """The play of a crew that must make a route's choices whenever it has the things for them.

        It is None if the crew can never pay for the route, or never holds what one choice needs.
        """
        steps = replace(self.solver.steps, route=route.choices)
        if sum(steps.stages[place].stage.cost for place in route.choices) > self._balance:
            return None
        solver = replace(self.solver, steps=steps)
        return Solution(solver, self._balance) if {*solver.stages} >= {*route.choices} else None

    def hidden_along(self, route: Route) -> float | None:
        """The chance of getting away `along` a route."""
        if (forced := self.along(route)) is None:
            return None
        if self.solver.stakes.most_loot:
            return forced.hidden
        return min(float(forced._worths[self._balance]), 1.0)

    def escapes_by(self, route: Route) -> float:
        """The chance that the crew, free to choose, makes a route's choices and gets away."""
        return min(self._by_route.routes.get(route.choices, 0.0), 1.0)

    def work_out(self) -> Distribution:
        endings = self.forecast.endings
        weights = np.array(list(endings.values()))
        codes = np.array(list(endings), np.int64)
        return Distribution.tally(codes, weights / weights.sum(), self.forecast.cut)

    def runs(self, sampler: Sampler, times: int) -> Runs:
        """So many runs with real dice."""
        if any(batch.repeats for batch in self.solver.batches) and self.rolls > limits.TRIES:
            raise too_long(
                self.solver, max(self.forecast.rolls, key=self.forecast.rolls.__getitem__)
            )
        batches = sampler.steps(self, self.solver.batches)
        return Player(self.solver, self._choices_in, sampler).play(batches, self._balance, times)

    def play(self, sampler: Sampler, times: int) -> Ints:
        return self.runs(sampler, times).outcomes

    @cached_property
    def _by_route(self) -> Forecast:
        return Forecast(self.solver, self._balance, by_route=True)

    def _choices_in(self, draw: Draw, batch: Sequence[State]) -> Choices:
        """The sampler asks again for each chunk of runs, so they are kept while there is room."""
        if (choices := self._kept.get((draw.twist, batch[0]))) is None:
            choices = self.solver.choices(draw, batch)
            self._kept_bytes += sum(each.nbytes for each in choices.values())
            if self._kept_bytes <= limits.KEPT_BYTES:
                self._kept[draw.twist, batch[0]] = choices
        return choices
