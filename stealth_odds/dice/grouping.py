"""Finding equal values, and equal rows, in arrays of whole numbers.

An array of values or outcomes is always made as int64, since numpy's default integer has 32 bits
in a browser. Only positions in an array may be left at that default.
"""

import math
import operator
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

_PLAIN_SUM = 4096  # so few weights can be added one by one without visible rounding
_FEW_TO_SORT = 1000
_COARSE = 2.0**40


def distinct(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values, lowest first, and each value's place among them."""
    low, high = int(values.min()), int(values.max())
    found, places = _distinct_below(values - low, high - low + 1)
    return np.add(found, low, dtype=np.int64), places


def _distinct_below(values: Ints, size: int) -> tuple[Ints, Ints]:
    """`distinct`, for values from 0 up. In a narrow range there is no need to sort."""
    if size > 4096 + 32 * values.size:
        return _by_sorting(values)
    seen = np.zeros(size, bool)
    seen[values] = True
    found = seen.nonzero()[0]
    places = np.empty(len(seen), np.int64)
    places[found] = np.arange(len(found))
    return found, places[values]


def _by_sorting(values: Ints) -> tuple[Ints, Ints]:
    """`distinct` for a wide range, in half the time that np.unique takes on few values."""
    flat = values.ravel()
    order = flat.argsort()
    rising = flat[order].astype(np.int64, copy=False)
    is_new = np.empty(len(flat), bool)
    is_new[0], is_new[1:] = True, rising[1:] != rising[:-1]
    places = np.empty(len(flat), np.int64)
    places[order] = is_new.cumsum() - 1
    return rising[is_new], places.reshape(values.shape)


def distinct_rows(columns: Sequence[Ints] | Ints) -> tuple[Ints, Ints]:
    """For columns of one length: one position of each distinct row, and each row's place."""
    values, places = _distinct_below(*_row_keys(np.asarray(columns, np.int64)))
    positions = np.empty(len(values), np.int64)
    positions[places] = np.arange(len(places))
    return positions, places


def _row_keys(table: Ints) -> tuple[Ints, int]:
    """A number for each row, whose digits are its values; and a number above them all."""
    lows = table.min(axis=1, keepdims=True)
    ends = zip(lows.ravel().tolist(), table.max(axis=1).tolist(), strict=True)
    spans = [high - low + 1 for low, high in ends]
    if math.prod(spans) > 2**62:  # then places among the distinct values serve as digits
        if len(table) == 1:
            return _by_sorting(table[0])[1], table.shape[1]
        halves = table[: len(table) // 2], table[len(table) // 2 :]
        return _row_keys(np.array([distinct_rows(half)[1] for half in halves]))
    place_values = [*accumulate(spans[:0:-1], operator.mul, initial=1)][::-1]
    return np.array(place_values, np.int64) @ (table - lows), math.prod(spans)


def spread(values: Ints, shape: tuple[int, ...]) -> Ints:
    """`np.broadcast_to`, which is slow even where it has nothing to do."""
    return values if values.shape == shape else np.broadcast_to(values, shape)


def equal_places(values: Ints) -> list[Ints]:
    """For each distinct value, the positions that hold it."""
    # numpy sorts 16-bit numbers by radix, many times as fast as wider ones.
    is_narrow = len(values) > _FEW_TO_SORT and int(values.max()) - int(values.min()) < 2**16
    keys = (values - values.min()).astype(np.uint16) if is_narrow else values
    order = keys.argsort(kind="stable")
    return np.split(order, np.diff(values[order]).nonzero()[0] + 1)


def total_weights(places: Any, weights: Any, size: int = 0, terms: int = 0) -> Floats:
    """The total weight at each place from 0 up.

    Adding millions of weights in turn drifts by 1e-11. So each is split into a coarse part, whose
    sum is exact, and a remainder, which is too small for its drift to matter. `terms` is the
    most that any place can get, if that is known.
    """
    count: Any = np.bincount
    places = np.asarray(places, np.intp)  # where that has 32 bits, bincount takes no wider type
    if (terms or len(places)) <= _PLAIN_SUM:
        return cast(Floats, count(places, weights, size))
    coarse = np.floor(weights * _COARSE) / _COARSE
    return cast(Floats, count(places, coarse, size) + count(places, weights - coarse, size))


def total_weights_by_row(places: Ints, weights: Floats, size: int) -> Floats:
    """`total_weights` for each row of `weights`. The rows may share one row of `places`."""
    slots = places + size * np.arange(len(weights))[:, None]
    return total_weights(slots.ravel(), weights.ravel(), size * len(weights)).reshape(-1, size)
