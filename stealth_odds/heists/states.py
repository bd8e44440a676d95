"""Every state that a crew can reach, in order of play, with the rolls that it makes there."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.grouping import Floats
from stealth_odds.dice.outcomes import Outcome
from stealth_odds.errors import InputError, TooLargeError, at
from stealth_odds.heists.effects import Effect
from stealth_odds.heists.histories import require_few_histories
from stealth_odds.heists.layout import START
from stealth_odds.heists.purse import Purse
from stealth_odds.heists.stage_roll import Rolls, StageRoll
from stealth_odds.heists.steps import State, Step, Steps
from stealth_odds.heists.things import Things
from stealth_odds.words import listing

_STATE_BYTES = 1_000  # about what a state takes, with those that follow it


class Draw(NamedTuple):
    """One of a stage's twists, or the lack of one."""

    twist: str  # "" for none
    chance: float
    roll: StageRoll | None  # None if the roll is skipped
    steps: tuple[Step, ...]  # for each of the roll's outcomes


class Batch(NamedTuple):
    """States of one stage that are worked out together. None of them leads to another."""

    layer: tuple[float, ...]  # these sort in order of play. Batches in one lead only to later ones
    states: list[State]
    draws: tuple[Draw, ...] = ()  # none for states in which the crew is leaving
    repeats: bool = False  # whether a roll can change nothing. Such a state is alone in its batch


@dataclass(frozen=True, eq=False)
class StageStates:
    """The states of one stage. Heists that come to an equal stage in equal states share them."""

    batches: list[Batch]  # in order of play: each leads only to later ones, or back to itself
    # By rolling state and twist: the state after each outcome, or None if the crew is caught.
    following: dict[tuple[State, str], tuple[State | None, ...]]
    ways_on: dict[State, dict[int, State]]  # from each leaving state, if a full purse can pay
    outline: Hashable  # stands for the heist's `Steps.outline` and its purse

    def look_up(
        self, table: Mapping[State, Floats], caught: Floats, draw: Draw, states: Iterable[State]
    ) -> Floats:
        """What a table has for the state after a draw, by state and outcome."""
        after = [self.following[state, draw.twist] for state in states]
        return np.array([[caught if x is None else table[x] for x in own] for own in after])

    @cached_property
    def size(self) -> int:
        """How many states there are."""
        return sum(len(batch.states) for batch in self.batches)

    @cached_property
    def arrivals(self) -> dict[int, dict[State, None]]:
        """The states in which the crew can come to each of the next stages."""
        # Dicts stand for sets here, so that the order, and a seed's runs, are always the same.
        found = defaultdict[int, dict[State, None]](dict)
        for ways in self.ways_on.values():
            for way, arrival in ways.items():
                found[way][arrival] = None
        return dict(found)

    @cached_property
    def odds_key(self) -> Hashable:
        """It is equal for stages with the same states, chances and steps, whatever their dice."""
        rolls = frozenset(
            (
                state,
                x.chance,
                x.roll and x.roll.odds_key,
                x.steps,
                x.twist,
                self.following[state, x.twist],
            )
            for batch in self.batches
            for state in batch.states
            for x in batch.draws
        )
        return self.outline, rolls, frozenset(self.ways_on)


class StateFinder:
    """Goes through the stages as listed, and refuses a heist that grows too large."""

    def __init__(self, steps: Steps, purse: Purse, rolls: Rolls) -> None:
        self._steps, self._purse, self._rolls = steps, purse, rolls
        self._outline = rolls.once(("outline", steps.outline, purse), object)
        self._measured = START  # the latest stage whose setups are counted
        self._counted: set[StageRoll] = set()
        self._states = self._setups = self._decisions = self._nbytes = 0

    def stages(self) -> dict[int, StageStates]:
        """Those of START and of each stage that can be reached, by its place."""
        found, entering = {}, {START: {self._steps.beginning: None}}
        for place, rules in enumerate([None, *self._steps.stages], START):
            if place not in entering:
                continue
            key = self._outline, rules, *entering[place]
            explore = partial(self._explore, entering[place])
            found[place] = self._rolls.while_in_use(key, explore, lambda x: x.size * _STATE_BYTES)
            if self._measured < place:  # another heist explored it
                for batch in found[place].batches:
                    self._measure(batch.states[0], batch.draws, len(batch.states))
            for way, arrivals in found[place].arrivals.items():
                entering[way] = entering.get(way, {}) | arrivals
        return found

    def _explore(self, entering: Iterable[State]) -> StageStates:
        """All the states of one stage, from those in which the crew comes to it."""
        found, draws, following = list(entering), {}, {}
        seen: dict[State | None, State | None] = {None: None} | {x: x for x in found}
        for state in found:  # the list grows as new ones are found
            if state.is_leaving:
                continue
            draws[state] = self._draws_in(state)
            self._measure(state, draws[state])
            for draw in draws[state]:
                after = self._after(state, draw)
                found += [each for each in dict.fromkeys(after) if each and each not in seen]
                following[state, draw.twist] = tuple([seen.setdefault(x, x) for x in after])
        batches = list(self._rolling_batches(draws))
        leaving = [state for state in found if state.is_leaving]
        batches += [Batch((leaving[0].stage, math.inf), leaving)] if leaving else []
        return StageStates(
            batches, following, {x: self._ways_on(x) for x in leaving}, self._outline
        )

    def _after(self, state: State, draw: Draw) -> list[State | None]:
        if draw.roll is None:
            return [self._steps.after_skip(state)]
        return [self._steps.after(state, step.effect) for step in draw.steps]

    def _ways_on(self, state: State) -> dict[int, State]:
        ways, stages = self._steps.ways_on(state), self._steps.stages
        return {way: ways[way] for way in ways if stages[way].stage.cost <= self._purse.full}

    def _rolling_batches(self, draws: dict[State, tuple[Draw, ...]]) -> Iterator[Batch]:
        if not draws:
            return
        place = next(iter(draws)).stage
        rules = self._steps.stages[place]
        kinds = {id(each): each for each in draws.values()}
        effects = dict.fromkeys(effect for each in kinds.values() for effect in _effects(each))
        with at(rules.stage):
            rules.require_an_end(effects)
        for step, layer in enumerate(self._steps.in_order(draws, effects)):
            alike = defaultdict(list)
            for state in layer:
                alike[id(draws[state])].append(state)
            for kind, states in alike.items():
                own, repeats = kinds[kind], self._repeats(states[0], kinds[kind])
                sizes = [each.roll.columns_at_once for each in own if each.roll]
                size = 1 if repeats else min(sizes, default=len(states))
                for start in range(0, len(states), size):
                    yield Batch((place, step), states[start : start + size], own, repeats)

    def _repeats(self, state: State, draws: Iterable[Draw]) -> bool:
        must_pass = self._steps.stages[state.stage].stage.must_pass
        return bool(must_pass) and any(effect.moves_neither for effect in _effects(draws))

    def _draws_in(self, state: State) -> tuple[Draw, ...]:
        """A state's draws. States that only differ in what the roll ignores get the same tuple."""
        rules = self._steps.stages[state.stage]
        alert, things = state.alert if rules.per_alert else 0, state.things & rules.things

        def find() -> tuple[Draw, ...]:
            details = [f"the alert at {alert}"] * bool(alert) + sorted(map(repr, things))
            with at(f"{rules.stage}, with {listing(details)}" if details else rules.stage):
                draws = tuple(self._new_draws(state.stage, alert, things))
                if self._repeats(state, draws):
                    self._require_a_way_out(state.stage, draws)
            return draws

        key = "draws", rules, alert, things, self._purse, *self._steps.marks
        return self._rolls.once(key, find)

    def _new_draws(self, place: int, alert: int, things: Things) -> Iterator[Draw]:
        for twist, chance, rules in self._steps.stages[place].twisted:
            if rules is None:
                yield Draw(twist, chance, None, ())
                continue
            roll = self._rolls.of(rules, rules.check_at(alert, things), self._purse)
            steps = tuple(self._steps.step(place, outcome) for outcome in roll.outcomes)
            yield Draw(twist, chance, roll, steps)

    def _require_a_way_out(self, place: int, draws: Iterable[Draw]) -> None:
        unaided: list[Outcome] = []
        for draw in draws:
            if draw.roll is None:
                return
            unaided += draw.roll.unaided_outcomes
        if all(self._steps.step(place, each).effect.moves_neither for each in unaided):
            raise InputError(
                "Nothing that can happen without spending gains progress or raises the alert, so "
                "the crew could try for ever.",
                "Make the check possible to pass, or let a failure add to the alert, as in "
                "alert = { failure = 1 }.",
            )

    def _measure(self, state: State, draws: tuple[Draw, ...], count: int = 1) -> None:
        """Adds a state, or so many like it, to the size of the plan."""
        if not draws:
            return
        rules, rolls = self._steps.stages[state.stage], [each.roll for each in draws if each.roll]
        # A roll that repeats is followed from each balance in turn.
        times = self._purse.size if self._repeats(state, draws) else 1
        for roll in rolls:
            self._decisions += roll.decisions * times * count
            if roll not in self._counted:
                with at(rules.stage):
                    require_few_histories(max(roll.decisions, times**2 * len(roll.outcomes)))
                self._counted.add(roll)
                self._nbytes += roll.nbytes
        if state.stage > self._measured:  # they are slow to find, so all are counted beforehand
            setups = max((len(roll.setups) for roll in rolls), default=0)
            self._setups += setups * rules.different_rolls(self._steps.alarm)
            self._measured = state.stage
        self._states += count
        if self._states > limits.REACHED or self._states * self._purse.size > limits.GRID:
            raise TooLargeError(
                f"By {rules.stage.name!r}, the crew can be in over {self._states - 1:,} situations "
                "of stage, progress, alert, things and loot. Fewer things, amounts of loot or "
                "points, or a lower alarm, would have an exact answer."
            )
        if (
            self._decisions > limits.DECISIONS
            or self._nbytes > limits.PLAN_BYTES
            or self._setups > limits.SETUPS
        ):
            raise TooLargeError(
                "Over all its stages and levels of alert, this heist has too many ways to spend "
                "points. Fewer stages, passes, members or points, or a lower alarm, would have an "
                "exact answer."
            )


def _effects(draws: Iterable[Draw]) -> Iterator[Effect]:
    return (step.effect for draw in draws for step in draw.steps)
