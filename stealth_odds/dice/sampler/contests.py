"""Contests and scenes, thrown with real dice."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import reduce
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from stealth_odds.dice.contest import Contest
from stealth_odds.dice.contest_result import won_or_lost
from stealth_odds.dice.counts import Columns, Counts
from stealth_odds.dice.grouping import Ints, distinct, distinct_rows
from stealth_odds.dice.outcomes import Degree, Outcome, as_outcome, is_hidden
from stealth_odds.dice.roll import Roll
from stealth_odds.dice.scene_roll import CAUGHT, VOTES, SceneRoll

T = TypeVar("T")


class Observed(NamedTuple):
    """The best observer's throw in each trial and, when ties are rerolled, who shares it."""

    best: Ints
    share_the_best: list[NDArray[np.bool_]]  # for each observer

    def among(self, trials: Ints) -> "Observed":
        """The same for some of the trials."""
        return Observed(self.best[trials], [each[trials] for each in self.share_the_best])


class Runs(NamedTuple):
    """For each run through a scene: how it ended, and how many legs came before being caught."""

    outcomes: Ints
    legs: Ints


class ContestSampler(ABC):
    """The part of the sampler that sets a sneak's throws against the observers'."""

    @abstractmethod
    def throw(self, roll: Roll, times: int) -> Ints:
        """The values of so many separate throws."""

    @abstractmethod
    def counts(self, counts: Counts, times: int) -> dict[str, Ints]:
        """The counts of so many separate throws, with a column for each name."""

    @abstractmethod
    def steps(self, roll: Roll, steps: Collection[T]) -> Iterator[T]:
        """The steps of a long roll, each of which counts as progress."""

    def dice(self, dice: Roll | Counts, times: int) -> dict[str, Ints]:
        """What a sneak's dice show: each of their counts, or their `natural` roll."""
        if isinstance(dice, Counts):
            return self.counts(dice, times)
        return {"natural": self.throw(dice, times)}

    def sneak(self, contest: Contest, times: int) -> dict[str, Ints]:
        """The sneak's throws in a contest."""
        dice, bonus = contest.dice()
        return contest.throws(self.dice(dice, times), bonus)

    def observers(self, contest: Contest, times: int) -> Observed:
        """The observers' throws in a contest."""
        thrown = [self.throw(each, times) for each in contest.observers]
        best = reduce(np.maximum, thrown)
        return Observed(best, [each == best for each in thrown] if contest.ties == "reroll" else [])

    def hides(self, contest: Contest, scores: Ints, observed: Observed) -> NDArray[np.bool_]:
        """Whether each score beats the observers' throws. Any roll-offs are thrown here."""
        best = observed.best
        hidden = scores > best if contest.ties == "observer" else scores >= best
        if contest.ties == "reroll":
            level = (scores == best).nonzero()[0]
            for lead, shares in zip(contest.leads(), observed.share_the_best, strict=True):
                if (trials := level[shares[level]]).size:
                    hidden[trials] &= self.throw(lead.reroll(0, times=None), trials.size) > 0
        return hidden

    def settle(self, contest: Contest, throws: Columns, observed: Observed) -> Ints:
        """The outcome of each of the sneak's throws against the observers'."""
        hidden = self.hides(contest, contest.scores(throws), observed)
        lost, won = contest.lost_and_won(throws, observed.best)
        return won_or_lost(lost, won, hidden)

    def scene(self, scene: SceneRoll, times: int) -> Runs:
        """So many separate runs of a party through a scene."""
        runs = Runs(np.zeros(times, np.int64), np.zeros(times, np.int64))
        live, failed = np.arange(times), np.zeros(times, np.int64)
        riding = [self.sneak(member, times) for member in scene.members] if scene.ride else []
        for number in self.steps(scene, range(scene.legs)):
            observed, members = self.observers(scene.members[0], live.size), []
            for place, member in enumerate(scene.members):
                if scene.ride:
                    throws = {name: column[live] for name, column in riding[place].items()}
                else:
                    throws = self.sneak(member, live.size)
                members.append(self.settle(member, throws, observed))
            leg = leg_outcomes(scene, members)
            failed[live] += ~is_hidden(leg)
            caught = failed[live] >= scene.alarm
            so_far = runs.outcomes[live] if number else leg
            ending = _pairwise(Outcome.with_marks_of, leg, so_far) if scene.has_degrees else CAUGHT
            runs.outcomes[live] = np.where(caught, ending, _pairwise(scene.after_leg, so_far, leg))
            live = live[~caught]
            runs.legs[live] += 1
            if not live.size:
                break
        return runs


def leg_outcomes(scene: SceneRoll, members: Sequence[Ints]) -> Ints:
    """In each trial, the outcome of the leg by its group rule, with every member's marks."""
    codes, places = distinct(np.array(members))
    seen = [as_outcome(code) for code in codes.tolist()]
    worst_first = scene.levels(seen)
    levels = np.empty(places.shape, np.int16)  # by member and trial
    for place, thrown in enumerate(places):
        own = [worst_first.index(scene.level_of(outcome, place)) for outcome in seen]
        levels[place] = np.array(own, np.int16)[thrown]
    if scene.need == "votes":
        leg = _vote(np.array([VOTES[each.degree] for each in worst_first], np.int8)[levels])
    else:
        leg = np.array(worst_first, np.int64)[np.sort(levels, axis=0)[-scene.need]]
    if any(outcome.marks for outcome in seen):
        for member in members:
            leg = _pairwise(Outcome.with_marks_of, leg, member)
    return leg


def _vote(votes: NDArray[np.int8]) -> Ints:
    """The degree in each trial, from the votes by member and trial."""
    any_exceptional = (votes == VOTES[Degree.EXCEPTIONAL]).any(axis=0)
    any_dramatic = (votes == VOTES[Degree.DRAMATIC_FAILURE]).any(axis=0)
    passed = np.where(any_exceptional, np.int64(Degree.EXCEPTIONAL), np.int64(Degree.SUCCESS))
    failed = np.where(any_dramatic, np.int64(Degree.DRAMATIC_FAILURE), np.int64(Degree.FAILURE))
    return np.where(votes.sum(axis=0) > 0, passed, failed)


def _pairwise(merge: Callable[[Outcome, Outcome], Outcome], ours: Ints, theirs: Ints) -> Ints:
    """`merge` of the two outcomes in each trial, worked out once for each distinct pair."""
    positions, places = distinct_rows([ours, theirs])
    pairs = zip(ours[positions].tolist(), theirs[positions].tolist(), strict=True)
    merged = [merge(as_outcome(one), as_outcome(other)) for one, other in pairs]
    outcomes: Ints = np.array(merged, np.int64)[places]
    return outcomes
