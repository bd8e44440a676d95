"""The far end of an exploding roll, which goes on for ever.

We list its values until their chances fall below TAIL, and one value at FAR stands for the rest.
Which of those are possible follows from the pattern of the listed ones: an exploding d6 goes on
skipping the multiples of 6.
"""

import math

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.grouping import Ints

TAIL = 1e-22
FAR = 3 * limits.TOTAL + 1
_DEEP = 1_000_000  # far out, yet small enough for plain Python to count up to

_BLOCK = 2**22  # a far value is a deep one plus a multiple of this, which `brought_near` takes off


def continuation(values: Ints) -> tuple[Ints, int]:
    """How some rising values go on: the next few, and the period with which those repeat."""
    later = values[len(values) // 2 :]
    gaps = later[1:] - later[:-1]
    if not gaps.size:
        return values[-1:] + 1, 1
    for length in (gaps[: len(gaps) // 2 + 1] == gaps[0]).nonzero()[0][1:].tolist():
        if gaps[length:].tobytes() == gaps[:-length].tobytes():
            period = int(gaps[:length].sum())
            return values[-length:] + period, period
    step = int(np.gcd.reduce(gaps))  # with no pattern, nothing more can be ruled out
    return values[-1:] + step, step


def next_values(values: Ints, count: int) -> Ints:
    """About so many further values that are possible."""
    following, period = continuation(values)
    rounds = np.arange(count // len(following) + 1, dtype=np.int64)
    further: Ints = (following + period * rounds[:, None]).ravel()
    return further


def possible_far_value(values: Ints) -> int:
    """A possible value beyond every limit. `brought_near` gives a possible one of about _DEEP."""
    following, period = continuation(values)
    deep = int(following[0]) + period * max(0, (_DEEP - int(following[0])) // period)
    stride = period * _BLOCK
    return deep + stride * math.ceil(FAR / stride)


def brought_near(value: int) -> int:
    """A value that stands for a tail, made small enough for a function that might loop over it."""
    if not limits.TOTAL < abs(value) < 100 * FAR:
        return value
    return abs(value) % _BLOCK * (1 if value > 0 else -1)
