"""Walks a roll, reducing each part to a distribution and remembering it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial, reduce
from itertools import groupby
from typing import Any

import numpy as np

from stealth_odds.dice.contest import Contest
from stealth_odds.dice.counts import (
    CountedDie,
    Counts,
    CountSum,
    ReadCounts,
    Renamed,
    ThenAdd,
    ThenRoll,
    WithFixed,
    face_itself,
    read_counts,
)
from stealth_odds.dice.distribution import Distribution
from stealth_odds.dice.exact import contests, counts, faces, functions, ranks, scenes, sets, sums
from stealth_odds.dice.exact.budget import require_within_budget
from stealth_odds.dice.exact.counts import Joint
from stealth_odds.dice.exact.kept_dice import keep_highest
from stealth_odds.dice.exact.together import in_groups
from stealth_odds.dice.faces import FromFaces
from stealth_odds.dice.functions import Function, OfAFamily, apply
from stealth_odds.dice.grouping import Floats, Ints, spread
from stealth_odds.dice.procedure import Procedure
from stealth_odds.dice.roll import (
    Combine,
    Die,
    Exploding,
    Fold,
    Ranked,
    Rerolled,
    Roll,
    Shift,
    Sum,
    Then,
    too_deep,
)
from stealth_odds.dice.scene_roll import LegsSurvived, SceneRoll
from stealth_odds.dice.sets import WithSets

_MEMORY = 2_000_000  # remembered values: 32 MB
_ENTRY_OVERHEAD = 40  # in values
_PER_ROW = 10  # a row of counts takes as long as this many multiplications


class Exact:
    """The exact engine. Its memory lasts for one job, so an edited function is never read stale."""

    def __init__(self) -> None:
        self._known: dict[object, Any] = {}
        self._held = 0

    def distribution(self, roll: Roll) -> Distribution:
        """The chance of each value of a roll."""
        found: Distribution | None = self._known.get(roll)
        if found is None:
            try:
                found = self._work_out(roll)
            except RecursionError:
                raise too_deep() from None
            self._remember(roll, found, len(found.weights))
        return found

    def prepare(self, rolls: Iterable[Roll]) -> None:
        """Works out together those of some rolls that are functions of one family."""
        families: defaultdict[object, list[Combine]] = defaultdict(list)
        for roll in dict.fromkeys(rolls):
            if isinstance(roll, Combine) and isinstance(roll.function, OfAFamily):
                is_new = roll not in self._known
                if is_new and not any(self.distribution(roll.rolls[0]).endless()):
                    families[roll.function.family()].append(roll)
        for family in families.values():
            parts = [self.distribution(roll.rolls[0]) for roll in family]
            found = functions.of_a_family([roll.function for roll in family], parts)
            for roll, each in zip(family, found, strict=True):
                self._remember(roll, each, len(each.weights))

    def joint(self, dice: Roll | Counts) -> Joint:
        """The chance of each throw of a sneak's dice: their counts, or their `natural` roll."""
        found: Joint | None = self._known.get((dice,))
        if found is None:
            found = self._work_out_joint(dice)
            self._remember((dice,), found, len(found.weights) * len(found.columns))
        return found

    def degrees(self, rolls: Sequence[Roll]) -> tuple[Floats, Floats]:
        """For rolls that end in outcomes: a row of four degrees' weights each, and their cuts."""
        table, cuts = np.empty((len(rolls), 4)), np.empty(len(rolls))
        for rows, found in in_groups(dict(enumerate(rolls)), self, degrees_only=True):
            if isinstance(found, Exception):
                raise found
            table[rows], cuts[rows] = found.weights, found.cuts
        return table, cuts

    def _work_out(self, roll: Roll) -> Distribution:
        match roll:
            case Combine():
                return self._apply(roll.function, *map(self.distribution, roll.rolls))
            case Shift():
                return sums.shift(self.distribution(roll.natural), roll.bonus)
            case Sum():
                return reduce(sums.add, [self._pool(*term) for term in roll.terms])
            case Rerolled():
                return sums.reroll(self.distribution(roll.roll), roll.again, roll.times)
            case Ranked():
                dice = [self.distribution(each) for each in roll.rolls]
                if (simpler := ranks.without_sure_dice(roll, dice)) is not None:
                    return self.distribution(simpler)
                return (keep_highest if roll.summed else ranks.nth_highest)(dice, roll.nth)
            case Die():
                return sums.die(roll.faces)
            case Exploding():
                return sums.explode(roll.stop, roll.again)
            case Fold():
                so_far = self.distribution(roll.rolls[0])
                for _, alike in groupby(roll.rolls[1:], key=id):
                    run = list(alike)
                    so_far = self._fold_in(
                        roll.function, so_far, self.distribution(run[0]), len(run)
                    )
                return so_far
            case Then():
                first = self.distribution(roll.first)
                return sums.then(first, lambda value: self.distribution(roll.after(value)))
            case ThenRoll():
                thrown = self.joint(roll.counts)
                parts = [
                    self.distribution(roll.after(throw)) for throw in counts.rows(thrown.columns)
                ]
                return counts.of_results(*sums.mixture(parts, thrown.weights, thrown.cut))
            case ReadCounts():
                columns, weights, cut = self.joint(roll.counts)
                return counts.of_results(read_counts(roll.function, columns), weights, cut)
            case FromFaces():
                dice = [self.distribution(die) for die in roll.dice]
                hands, weights = faces.hands(dice, roll.kept)
                return counts.of_results(roll.results(hands), weights, sum(die.cut for die in dice))
            case Contest():
                return self._contest(roll)
            case SceneRoll():
                outcomes, (weights,), (cut,) = scenes.outcomes([roll], self)
                return Distribution.tally(outcomes, weights, float(cut))
            case LegsSurvived():
                return scenes.legs_survived(roll.scene, self)
            case Procedure():
                return roll.work_out()
        raise TypeError(f"Not a kind of roll: {roll!r}")

    def _work_out_joint(self, dice: Roll | Counts) -> Joint:
        match dice:
            case Roll():
                found = self.distribution(dice)
                return Joint({"natural": found.possible_values()}, found.weights, found.cut)
            case CountedDie():
                die = self.distribution(dice.die)
                columns = {name: self._results(test, die) for name, test in dice.tests}
                rows_stay_apart = all(test is face_itself for _, test in dice.tests)
                return (Joint if rows_stay_apart else Joint.tally)(columns, die.weights, die.cut)
            case CountSum():
                pools = (self._counted_pool(*term) for term in dice.terms)
                return counts.add_all(dice, pools, partial(self._add, dice))
            case ThenAdd():
                return counts.then_add(dice, self.joint)
            case WithSets():
                return sets.sets(dice, self.distribution)
            case Renamed() | WithFixed():
                columns, weights, cut = self.joint(dice.first)
                rows_stay_apart = isinstance(dice, WithFixed) and not dice.highest
                return (Joint if rows_stay_apart else Joint.tally)(
                    dice.columns(columns), weights, cut
                )
        raise TypeError(f"Not a kind of counts: {dice!r}")

    def _pool(self, die: Roll, count: int) -> Distribution:
        if count == 1:
            return self.distribution(die)
        found: Distribution | None = self._known.get((die, count))
        if found is None:
            found = sums.add(self._pool(die, count // 2), self._pool(die, count - count // 2))
            self._remember((die, count), found, len(found.weights))
        return found

    def _counted_pool(self, die: Counts, count: int) -> Joint:
        """Adds one die at a time: a pool has far more rows than a die, so halves cost more."""
        one = self.joint(die)
        if count == 1:
            return one
        start = next((size for size in range(count, 1, -1) if (die, size) in self._known), 1)
        pool: Joint = self._known.get((die, start), one)
        for size in range(start + 1, count + 1):
            rows_to_come = len(pool.weights) * len(one.weights) * (count - size + 1)
            work = rows_to_come * len(die.names) * _PER_ROW
            require_within_budget(work, f"{count} dice have too many combinations of these counts")
            pool = counts.add(die, pool, one)
            self._remember((die, size), pool, len(pool.weights) * len(pool.columns))
        return pool

    def _add(self, dice: Counts, ours: Joint, theirs: Joint) -> Joint:
        """Throws of many kinds of dice mostly differ in one or two, and share the other sums."""
        key = id(ours), id(theirs)  # which the entry keeps from being used again
        entry: tuple[Joint, Joint, Joint] | None = self._known.get(key)
        if entry is None:
            entry = counts.add(dice, ours, theirs), ours, theirs
            self._remember(key, entry, len(entry[0].weights) * len(entry[0].columns))
        return entry[0]

    def _apply(self, function: Function, *parts: Distribution) -> Distribution:
        """Cells of a sweep mostly differ in weights alone, so a function's results are kept."""
        key = function, *[part.outcomes.tobytes() for part in parts]
        table = self._known.get(key)
        if table is None:
            table = functions.tabulate(function, parts)
            self._remember(key, table, len(table.places))
        return functions.combine(table, parts)

    def _results(self, test: Function, die: Distribution) -> Ints:
        """A test's result for each face. Dice that are counted in several ways share most tests."""
        found: Ints | None = self._known.get((test, die))
        if found is None:
            found = spread(apply(test, die.possible_values()), die.outcomes.shape)
            self._remember((test, die), found, len(found))
        return found

    def _contest(self, contest: Contest) -> Distribution:
        """Equal contests are separate objects, so they are remembered by their parts."""
        parts = tuple(vars(contest).values())
        found: Distribution | None = self._known.get(parts)
        if found is None:
            outcomes, (weights,), (cut,) = contests.settle([contest], self)
            found = Distribution.tally(outcomes, weights, float(cut))
            self._remember(parts, found, len(found.weights))
        return found

    def _fold_in(
        self, function: Function, start: Distribution, roll: Distribution, times: int
    ) -> Distribution:
        """Folds that begin alike, as the steps of a survival curve do, share those steps."""
        steps: list[Distribution] = self._known.get((function, start, roll), [start])
        while len(steps) <= times:
            steps.append(self._apply(function, steps[-1], roll))
            self._remember((function, start, roll), steps, len(steps[-1].weights))
        return steps[times]

    def _remember(self, key: object, found: object, size: int) -> None:
        self._held += size + _ENTRY_OVERHEAD
        if self._held > _MEMORY:
            self._known, self._held = {}, size
        self._known[key] = found
