"""Going back through many heists at once, from their last states to their first.

Heists that are alike from some stage on share one table for it, which is worked out once. Each roll
is also worked out once for all that ask about it at the same step, with a column for each different
question. So heists that differ at one stage go back through the earlier ones together.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from stealth_odds.dice.grouping import Floats, Ints
from stealth_odds.heists.choices import take_best
from stealth_odds.heists.stage_roll import StageRoll
from stealth_odds.heists.states import Batch, StageStates
from stealth_odds.heists.steps import State
from stealth_odds.progress import progress

# About what a state takes while it is worked out: for each balance, and whatever their number.
_BALANCE_BYTES, _STATE_BYTES = 400, 1_000

Tables = dict[int, dict[State, Floats]]  # by stage and state


class Question(NamedTuple):
    """What is the mean of some figure before a roll, given what it is after each outcome?

    Both tables are by column, outcome and balance. The answer is by column and balance.
    """

    roll: StageRoll | None  # None if the roll is skipped, which counts as one outcome
    onward: Floats
    # What the crew makes the most of, if not `onward`. Each column stands for an equal run of its.
    aim: Floats | None = None


class Pass(Protocol):
    """Works out something for each state of one heist, from what it is in the later states."""

    @property
    def stages(self) -> Mapping[int, StageStates]:
        """The heist's states, in order of play."""

    @property
    def purpose(self) -> Hashable:
        """All that its results depend on, besides the stages."""

    @property
    def tables(self) -> Tables:
        """Where its results go. `Backward` puts a table there for each stage."""

    def questions(self, batch: Batch) -> list[Question]:
        """What it needs to know of a batch's rolls."""

    def settle(self, batch: Batch, answers: Sequence[Floats]) -> None:
        """Works out a batch's states, from the answers to its questions."""


class Backward:
    """Takes passes through their batches in step with each other."""

    def __init__(self) -> None:
        self.nbytes = 0  # about how much memory that will take
        self._tables: dict[Hashable, dict[State, Floats]] = {}
        self._by_layer = defaultdict[tuple[float, ...], list[tuple[Pass, Batch]]](list)

    def add(self, new: Pass, balances: int) -> None:
        """Takes on a pass. It only works out the tables that no earlier one does."""
        purpose, tables = new.purpose, new.tables
        for place, stage in reversed(list(new.stages.items())):
            key = purpose, stage.odds_key, *[id(tables[way]) for way in sorted(stage.arrivals)]
            if (table := self._tables.get(key)) is None:
                self._tables[key] = table = {}
                self.nbytes += stage.size * (_STATE_BYTES + _BALANCE_BYTES * balances)
                for batch in stage.batches:
                    self._by_layer[batch.layer].append((new, batch))
            tables[place] = table

    def run(self) -> None:
        """Fills every table."""
        with progress("Finding the best play", len(self._by_layer)) as advance:
            for _, work in sorted(self._by_layer.items(), reverse=True):
                asked = [each.questions(batch) for each, batch in work]
                answers = iter(_answers([question for own in asked for question in own]))
                for (each, batch), own in zip(work, asked, strict=True):
                    each.settle(batch, [next(answers) for _ in own])
                advance(1)


def _answers(questions: Sequence[Question]) -> list[Floats]:
    answers = [question.onward[:, 0] for question in questions]  # as they are for a skipped roll
    alike = defaultdict[Hashable, list[int]](list)
    rolls: dict[Hashable, StageRoll] = {}  # any one of those with the same chances
    for place, (roll, _, aim) in enumerate(questions):
        if roll is not None:
            alike[key := (roll.odds_key, aim is None)].append(place)
            rolls[key] = roll
    for kind, places in alike.items():
        roll, own = rolls[kind], [questions[place] for place in places]
        onward, start = np.concatenate([each.onward for each in own]), 0
        if aims := [each.aim for each in own if each.aim is not None]:
            runs = [
                len(x.onward) // len(aim) for x, aim in zip(own, aims, strict=True) for _ in aim
            ]
            table = _under_aims(roll, onward, np.concatenate(aims), runs)
        else:
            table = _at_best(roll, onward)
        for place, question in zip(places, own, strict=True):
            answers[place] = table[start : (start := start + len(question.onward))]
    return answers


def _at_best(roll: StageRoll, onward: Floats) -> Floats:
    examples, which = _distinct(onward)
    parts = [roll.worth(_columns_last(onward[x]), take_best).T for x in _parts(examples, roll)]
    return np.concatenate(parts)[which]


def _under_aims(roll: StageRoll, onward: Floats, aims: Floats, runs: Sequence[int]) -> Floats:
    """`runs` says how many of the columns of `onward` each of `aims` stands for."""
    aim_examples, aim_of = _distinct(aims)
    aim_of, table = aim_of.repeat(runs), np.zeros((len(onward), roll.purse.size))
    needed = np.flatnonzero(onward.any(axis=(1, 2)))  # what is 0 after any outcome is 0 before
    examples, which = _distinct(onward[needed], aim_of[needed])
    columns = needed[examples]
    # One figure after another, so that a part mostly has just the columns that its choices have.
    figure_of = np.concatenate([np.arange(run) for run in runs])
    in_order = columns[np.lexsort([aim_of[columns], figure_of[columns]])]
    for some_aims in _parts(np.unique(aim_of[columns]), roll):
        choices = roll.best_choices(_columns_last(aims[aim_examples[some_aims]]))
        for part in _parts(in_order[np.isin(aim_of[in_order], some_aims)], roll):
            chosen = choices.in_columns(some_aims.searchsorted(aim_of[part]))
            table[part] = roll.worth(_columns_last(onward[part]), chosen.repeat).T
    table[needed] = table[columns[which]]
    return table


def _distinct(table: Floats, kinds: Ints | None = None) -> tuple[Ints, Ints]:
    """An example of each different column of each kind, and each column's place among those."""
    keys: list[object] = [column.tobytes() for column in table]
    if kinds is not None:
        keys = list(zip(keys, kinds.tolist(), strict=True))
    examples = {key: column for column, key in enumerate(keys)}
    places = {key: place for place, key in enumerate(examples)}
    return np.array([*examples.values()], np.int64), np.array([places[x] for x in keys], np.int64)


def _parts(columns: Ints, roll: StageRoll) -> list[Ints]:
    size = roll.columns_at_once
    return [columns[start : start + size] for start in range(0, len(columns), size)]


def _columns_last(table: Floats) -> Floats:
    """A roll's own tables have their columns last."""
    return np.ascontiguousarray(table.transpose(1, 2, 0))
