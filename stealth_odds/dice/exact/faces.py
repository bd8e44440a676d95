"""The exact chance of each set of faces that some dice can show."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.distribution import SMALLEST_WEIGHT, Distribution
from stealth_odds.dice.grouping import Floats, Ints, distinct_rows, total_weights
from stealth_odds.dice.tails import FAR, brought_near
from stealth_odds.errors import TooLargeError


def hands(dice: Sequence[Distribution], kept: int) -> tuple[Ints, Floats]:
    """A row for each set of faces that the `kept` highest dice can show, highest first."""
    alike = Counter(dice)
    faces = {die: _faces(die) for die in alike}
    values = len(np.unique(np.concatenate(list(faces.values()))))
    apart = math.prod(math.comb(len(faces[die]) + n - 1, n) for die, n in alike.items())
    most = min(math.comb(values + kept - 1, kept), apart)
    ((commonest, times),) = alike.most_common(1)
    times = min(times, kept)
    steps = (len(dice) - times) * max(map(len, faces.values()))
    if most > limits.CALLS or most * kept * max(steps, 10) > 20 * limits.GRID:
        raise TooLargeError(
            f"These {len(dice)} dice can show too many different sets of faces to go through them "
            "all. Use fewer or smaller dice, or so.count, which takes many more."
        )
    rows, weights = _hands_of_like_dice(faces[commonest], commonest.weights, times)
    for die in (alike - Counter({commonest: times})).elements():
        rows, weights = _with_another_die(rows, weights, faces[die], die.weights, kept)
    return rows, weights


def _with_another_die(
    rows: Ints, weights: Floats, faces: Ints, chances: Floats, kept: int
) -> tuple[Ints, Floats]:
    """A few of its faces at a time, since every hand beside every face can take gigabytes."""
    found, totals = np.empty((0, min(rows.shape[1] + 1, kept)), np.int64), np.empty(0)
    size = max(1, limits.GRID // rows.size)
    for start in range(0, len(faces), size):
        some = faces[start : start + size]
        longer = np.column_stack([rows.repeat(len(some), axis=0), np.tile(some, len(rows))])
        found = np.concatenate([found, np.sort(longer, axis=1)[:, ::-1][:, :kept]])
        totals = np.append(totals, np.outer(weights, chances[start : start + size]))
        positions, places = distinct_rows(found.T)
        found, totals = found[positions], total_weights(places, totals)
    return found, np.maximum(totals, SMALLEST_WEIGHT)


def _faces(die: Distribution) -> Ints:
    faces, far = die.possible_values().copy(), np.abs(die.outcomes) == FAR
    faces[far] = [brought_near(value) for value in faces[far].tolist()]
    return faces


def _hands_of_like_dice(faces: Ints, chances: Floats, dice: int) -> tuple[Ints, Floats]:
    """Each hand is built once, by adding only faces that are no higher than its last."""
    hands, weights = np.arange(len(faces))[:, None], chances
    repeats = np.ones(len(faces))  # how often each hand shows its last face
    for size in range(2, dice + 1):
        options = hands[:, -1] + 1
        earlier = np.arange(len(hands)).repeat(options)
        added = np.arange(len(earlier)) - (options.cumsum() - options)[earlier]
        repeats = np.where(added == hands[earlier, -1], repeats[earlier] + 1, 1)
        weights = np.maximum(weights[earlier] * chances[added] * size / repeats, SMALLEST_WEIGHT)
        hands = np.column_stack([hands[earlier], added])
    return faces[hands], weights
