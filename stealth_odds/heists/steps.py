"""One step in a heist. The solver, the forecast and the sampler all move the crew by these."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from stealth_odds.dice.outcomes import Outcome
from stealth_odds.heists.effects import Effect
from stealth_odds.heists.layout import START, Layout
from stealth_odds.heists.run_outcomes import caught_at, record_of
from stealth_odds.heists.stage_rules import StageRules
from stealth_odds.heists.things import Things, spelled

_SKIPPED = Effect(alert=0, progress=1, passes=True)


class State(NamedTuple):
    """Where a crew stands, apart from its points."""

    stage: int  # a place in the list, or START
    passed: bool | None  # how it leaves the stage, or None while it has still to roll
    progress: int
    alert: int
    things: Things  # those that it holds, and that can still make a difference
    loot: int

    @property
    def is_leaving(self) -> bool:
        """Whether the crew is done with its stage, and has only a way on to choose."""
        return self.passed is not None


class Step(NamedTuple):
    """What one outcome of a stage's roll does, in any state."""

    effect: Effect
    record: int  # what it adds to the run's record
    caught: Outcome  # how the heist ends if it rings the alarm


@dataclass(frozen=True)
class Steps:
    """The rules by which a crew goes from one state to the next."""

    stages: Sequence[StageRules]
    layout: Layout
    alarm: int
    starts_with: Things = frozenset()
    route: tuple[int, ...] = ()  # stages that the crew must choose when it can, in order
    _known: dict[tuple[int, int], Step] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def beginning(self) -> State:
        """The state in which the crew chooses its first stage."""
        return State(START, True, 0, 0, self.starts_with & self._things_that_matter[START], 0)

    @cached_property
    def marks(self) -> list[str]:
        """The marks that some stage goes by. A run's record has a bit for each."""
        return list(dict.fromkeys(mark for rules in self.stages for mark in rules.marks))

    @property
    def outline(self) -> Hashable:
        """All that one stage's states depend on, besides its rules and how the crew comes to it."""
        stages = tuple([(each.stage.outline, each.things) for each in self.stages])
        return stages, self.layout.after_pass[START], self.alarm, self.route, *self.marks

    def ways_on(self, state: State) -> dict[int, State]:
        """The stages that the crew has the things to enter, each with the state on arrival."""
        offered = self.layout.leaving(state.stage, bool(state.passed))
        places = [place for place in offered if self.stages[place].needs <= state.things]
        wanted = next((place for place in self.route if place > state.stage), None)
        places = [place for place in places if place == wanted] or places
        return {place: self._entering(place, state) for place in places}

    def step(self, stage: int, thrown: Outcome) -> Step:
        """What an outcome of a stage's roll does."""
        if (known := self._known.get((stage, int(thrown)))) is None:
            rules = self.stages[stage]
            outcome = rules.as_counted(thrown)
            effect, name = rules.effect_of(outcome), rules.stage.name
            known = Step(effect, record_of(outcome, self.marks), caught_at(name, outcome))
            self._known[stage, int(thrown)] = known
        return known

    def after(self, state: State, effect: Effect) -> State | None:
        """The state after a roll, or None if the crew is caught."""
        stage, _, progress, alert, things, loot = state
        alert = max(0, alert + effect.alert)
        if alert >= self.alarm:
            return None
        if not (must_pass := self.stages[stage].stage.must_pass):
            return self._leaving(stage, effect.passes, alert, things, loot)
        progress = max(0, progress + effect.progress)
        if progress >= must_pass:
            return self._leaving(stage, True, alert, things, loot)
        return State(stage, None, progress, alert, things, loot)

    def after_skip(self, state: State) -> State:
        """The state after a twist has skipped a roll."""
        return self.after(state, _SKIPPED) or state  # the alert stays, so it is never None

    def in_order(self, states: Iterable[State], effects: Collection[Effect]) -> list[list[State]]:
        """One stage's rolling states in order of play, given the effects that its rolls have.

        A roll leads to a later list, out of the stage, or back to the very same state.
        """
        loses_progress = any(effect.progress < 0 for effect in effects)
        layers: dict[tuple[int, ...], list[State]] = {}
        for state in states:
            # Progress is only ever lost as the alert rises, and in such a stage the alert never
            # falls. In any other, the alert only falls as progress is gained.
            key = (state.alert, state.progress) if loses_progress else (state.progress, state.alert)
            rolls_again = self.stages[state.stage].stage.must_pass
            layers.setdefault(key if rolls_again else (), []).append(state)
        return [layers[key] for key in sorted(layers)]

    def _entering(self, place: int, state: State) -> State:
        if not self.stages[place].stage.has_check:
            return self._leaving(place, True, state.alert, state.things, state.loot)
        matter = self._things_that_matter[place] | self.stages[place].things
        return State(place, None, 0, state.alert, state.things & matter, state.loot)

    def _leaving(self, place: int, passed: bool, alert: int, things: Things, loot: int) -> State:
        follows = self.stages[place].stage.consequence(passed)
        if follows.lose or follows.gain:
            things = things - spelled(follows.lose) | spelled(follows.gain)
        things &= self._things_that_matter[place]
        return State(place, passed, 0, alert, things, max(0, loot + follows.loot))

    @cached_property
    def _things_that_matter(self) -> dict[int, Things]:
        """After each stage: those that a later one asks for. Forgetting the rest merges states."""
        asked = {place: each.needs | each.things for place, each in enumerate(self.stages)}
        asking = {place for place in asked if asked[place]}
        return {
            place: frozenset[str]().union(*[asked[each] for each in later & asking])
            for place, later in self.layout.later.items()
        }
