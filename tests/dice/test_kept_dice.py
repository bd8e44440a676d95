"""The total of the highest few dice, against icepool."""

import math
import random

import icepool
import pytest

import stealth_odds as so


@pytest.mark.parametrize("seed", range(40))
def test_like_and_unlike_dice(seed):
    rng = random.Random(seed)
    kinds = [rng.choices(range(-6, 12), k=rng.randint(1, 5)) for _ in range(rng.randint(1, 3))]
    dice = rng.choices(kinds, k=rng.randint(3, 7))
    keep = rng.randint(2, len(dice) - 1)
    expected = icepool.Pool(list(map(icepool.Die, dice))).highest(keep).sum()
    found = so.roll(so.highest(*map(so.d, dice), keep=keep))
    assert found.outcomes.tolist() == list(expected.outcomes())
    assert found.weights.tolist() == pytest.approx(list(expected.probabilities()), abs=1e-13)


def test_exploding_dice_beside_a_plain_one():
    deep = icepool.d6.explode(depth=18)
    expected = icepool.Pool([deep, deep, deep, icepool.d8]).highest(2).sum()
    found = so.roll(so.highest(*[so.exploding(6)] * 3, so.d(8), keep=2))
    for total in range(2, 60):
        assert found.exactly(total) == pytest.approx(expected.probability(total), abs=1e-13)


def test_writing_in_one_result_does_not_change_the_next():
    so.roll("4d6kh3").weights[:] = 0
    assert so.roll("4d6kh3").exactly(18) == pytest.approx(21 / 6**4)


@pytest.mark.parametrize("seed", range(20))
def test_dice_that_never_show_less_than_others(seed):
    rng = random.Random(seed)
    kinds = [[1], [1, 2, 4], [4, 5, 9], [9, 11], [3, 10]]
    dice = rng.choices(kinds[: rng.randint(2, 5)], k=rng.randint(3, 6))
    nth, pool = rng.randint(1, len(dice) - 1), icepool.Pool(list(map(icepool.Die, dice)))
    ours = list(map(so.d, dice))
    for roll, expected in [
        (so.highest(*ours, keep=nth), pool.highest(nth).sum()),
        (so.nth_highest(nth, *ours), pool.highest(1, nth - 1).sum()),
    ]:
        found = so.roll(roll)
        assert found.outcomes.tolist() == list(expected.outcomes())
        assert found.weights.tolist() == pytest.approx(list(expected.probabilities()), abs=1e-13)


def test_every_total_of_many_kept_dice_stays_possible():
    found = so.roll(so.highest(*[so.d({1: 500, 2: 499, 3: 1})] * 130, keep=120))
    assert found.outcomes.tolist() == list(range(120, 361))  # the last has a chance of 1e-346


@pytest.mark.parametrize(("dice", "sides", "keep"), [(20, 100, 10), (100, 6, 99), (300, 20, 40)])
def test_the_mean_of_many_kept_dice(dice, sides, keep):
    """Each face adds 1 for every kept die that reaches it."""
    expected = sum(
        min(n, keep) * math.comb(dice, n) * reaching**n * (sides - reaching) ** (dice - n)
        for reaching in range(1, sides + 1)
        for n in range(dice + 1)
    )
    assert so.roll(f"{dice}d{sides}kh{keep}").mean == pytest.approx(expected / sides**dice, 1e-12)
