"""Declared games with faces of their own, and with tests about the dice themselves."""

import random
from collections import Counter
from itertools import product

import icepool
import pytest

import stealth_odds as so
from tests.agreement import engines_agree
from tests.checks.declared import declared, near, require_same

OMENS = """
dice.omen = ["", "hit", "Hit, hit", "hit + noise", "2 noise", "blank"]
dice.luck = [0, 0, 1, 3]
"""
HITS, NOISE, LUCK = [0, 1, 2, 1, 0, 0], [0, 0, 0, 1, 2, 0], [0, 0, 1, 3]


def test_symbols_are_counts_and_add_nothing_to_the_roll():
    game = declared(
        OMENS + 'sneak = "(skill)d{omen} + d{Luck}"\ntarget = 3\ntotal = "roll + hit"',
        'marks.loud = "noise > hit"\ndramatic = "noise"',
    )

    def read(*faces):
        hits, noise = (sum(each[x - 1] for x in faces[:3]) for each in (HITS, NOISE))
        return hits + LUCK[faces[3] - 1] >= 3, False, noise > 0, noise > hits

    require_same(game.check(skill=3), [6, 6, 6, 4], read, "loud")
    assert "omen die are: blank; hit; 2 hit; hit and noise; 2 noise; blank" in game.check.__doc__


def test_observers_throw_symbols_too_and_a_push_tests_them():
    game = declared(
        OMENS.replace("dice.luck", "#") + 'sneak = "(skill)d{omen}"\ntotal = "hit"',
        'observer = "(observer)d{omen}"\nobserver_total = "noise"\nties = "observer"',
        'push = "not hit and not noise"',
    )
    wins = [
        HITS[a] > NOISE[b] or (a in (0, 5) and HITS[again] > NOISE[b])
        for a, b, again in product(range(6), repeat=3)
    ]
    assert game.check(skill=1, observers=1).odds().hidden == near(sum(wins) / 216)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('sneak = "(skill)d{omen}+d{luck}"', "Nothing uses the symbol hit"),
        ('sneak = "(skill)d{omen}"\ntotal = "hit - noise"', "dice: luck: Nobody throws it"),
        ('sneak = "(skill)d{omn}"', "no list of faces.*Did you mean 'omen'"),
        ('sneak = "(skill)d{omen}kh1+d{luck}"\ntotal = "roll+hit-noise"', "no numbers to keep"),
        ('sneak = "(skill)d{omen}+d{luck}"\ntotal = "roll+hit-noise+die(1)"', "has symbols"),
        ('sneak = "d6+skill"\ndice.odd = [1, "hit"]', "all numbers or all symbols"),
        ('sneak = "d6+skill"\ndice.odd = "hit"', "no list of faces"),
        ('sneak = "d6+skill"\ndice.odd = ["total"]', "total already has a meaning"),
        ('sneak = "d6+skill"\nparameters.hit = 0', "hit names two things"),
    ],
)
def test_bad_dice_are_refused(keys, cause):
    with pytest.raises(so.InputError, match=f"(?s){cause}"):
        declared(OMENS, "target = 1", keys)


def test_dice_that_have_only_symbols_need_a_total():
    with pytest.raises(so.InputError, match=r'no roll to add up.*total = "hit"'):
        declared('dice.x = ["", "hit"]\nsneak = "(skill)d{x}"\ntarget = 1\nexceptional = "hit"')


TWELVE_COUNTS = "counts = { " + ", ".join(f"f{x} = {x}" for x in range(1, 13)) + " }"
NO_PAIR = f'always_fails = "max({",".join(f"f{x}" for x in range(1, 13))}) > 1"'


@pytest.mark.parametrize(
    "keys", ['always_fails = "largest_set > 1"', f"{TWELVE_COUNTS}\n{NO_PAIR}"]
)
def test_six_d12_with_no_two_alike(keys):
    check = declared('sneak = "6d(skill)"\ntarget = 1', keys, tiers="[4, 6, 8, 10, 12]").check(
        skill=12
    )
    assert check.odds().hidden == near(12 * 11 * 10 * 9 * 8 * 7 / 12**6)  # 22.28%
    assert engines_agree(check)


def test_four_given_numbers_among_eight_d6():
    counts = ", ".join(f"n{x} = {{ face = {x}, cap = 1 }}" for x in range(1, 5))
    game = declared(
        f'sneak = "(4*skill)d6"\ntarget = 4\ncounts = {{ {counts} }}\ntotal = "n1+n2+n3+n4"'
    )
    by_inclusion = sum(ways * (1 - x / 6) ** 8 for x, ways in enumerate([1, -4, 6, -4, 1]))
    assert game.check(skill=2).odds().hidden == near(by_inclusion)
    assert round(by_inclusion, 4) == 0.2884
    assert engines_agree(game.check(skill=2))


@pytest.mark.parametrize(
    ("formula", "sides", "value"),
    [
        ("3d4+skill", [4, 4, 4], sum),
        ("2d4+2d6+skill", [4, 4, 6, 6], sum),
        ("3d6kh2-d4+skill", [6, 6, 6, 4], lambda x: sum(x[:3]) - min(x[:3]) - x[3]),
        ("(4d4>=3)+skill", [4] * 4, lambda x: sum(face >= 3 for face in x)),
    ],
)
def test_sets_and_single_dice_beside_the_roll_and_other_counts(formula, sides, value):
    game = declared(
        f'sneak = "{formula}"\ntarget = 4\ncounts = {{ ones = 1, top.highest = true }}',
        'exceptional = "largest_set = 2 and top > 3"\ndramatic = "different_faces < 3 or ones > 1"',
        'marks.it = "die(3) > die(1)"',
    )

    def read(*faces):
        alike = Counter(faces)
        is_exceptional = max(alike.values()) == 2 and max(faces) > 3
        return (
            value(faces) >= 4,
            is_exceptional,
            len(alike) < 3 or alike[1] > 1,
            faces[2] > faces[0],
        )

    require_same(game.check(skill=0), sides, read, "it")


def test_a_die_that_is_not_thrown_is_an_error():
    game = declared('sneak = "(skill)d6"\ntarget = 4\nmarks.it = "die(2) = 6"', tiers="{ a = 2 }")
    with pytest.raises(so.InputError, match=r"asks for die\(2\), but here .* throws 1 die"):
        game.check(skill=1).odds()


def test_a_study_may_have_taken_one_of_the_new_names():
    game = declared(
        'sneak = "d(die)+skill"\ntarget = 4\nparameters = { die = 6, pushed = false }',
        'counts.largest_set = 6\nmarks.it = "largest_set and pushed"',
    )
    assert game.check(skill=0, pushed=True).odds().also["it"] == near(1 / 6)


@pytest.mark.parametrize("seed", range(12))
def test_sets_in_python_match_icepool(seed):
    rng = random.Random(seed)
    sides = [rng.choice([4, 6, 10]) for _ in range(2)]
    sizes = [each for each in sides for _ in range(rng.randint(1, 7))]
    ours, theirs = so.faces(map(so.d, sizes)), icepool.Pool(list(map(icepool.d, sizes)))
    for roll, die in (
        (ours.largest_set(), theirs.largest_count()),
        (ours.different_faces(), theirs.unique().size()),
    ):
        found = so.roll(roll)
        assert found.outcomes.tolist() == list(die.outcomes())
        assert found.weights.tolist() == near([float(x) for x in die.probabilities()])


def test_a_large_pool_of_counts_is_no_longer_too_large():
    counts = 'counts = { ones = 1, hits = ">= 5" }'
    check = declared('sneak = "(skill)d6"', "target = 20", counts, 'total = "hits - ones"').check
    assert check(skill=120).odds().hidden == near(so.roll("120d6>=5f1").at_least(20))


@pytest.mark.parametrize(
    ("sneak", "cause"),
    [
        ("(skill)d6!>0>=5", "explodes on every face"),
        ("(skill)d6rr<7", "rerolled on every face"),
        ("(skill)d6>=tagret", "'tagret'. Choose from: skill, rating and modifier"),
        ("(skill)d6min5max2", "is above its maximum"),
        ("(skill*200)d6", "from 0 to 500, not 600"),
        ("2d60+2d70+2d80+2d90+skill", "at most 3 sets of dice"),
    ],
)
def test_counted_dice_are_refused_as_their_roll_would_be(sneak, cause):
    lines = f'sneak = "{sneak}"', "target = 3", "counts = { ones = 1 }", 'dramatic = "ones > 1"'
    with pytest.raises(so.InputError, match=f"(?s){cause}.*\\^"):
        declared(*lines)
