"""Plain notation is checked against icepool, dice thrown one by one, and the sampler."""

import operator
import random
import re
from collections import Counter

import icepool
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stealth_odds as so
from stealth_odds.dice.notation import DIALECTS, Formula
from tests.dice.notation.comparing import (
    assert_same,
    assert_same_rolls,
    assert_sampler_agrees,
    chances_of,
)

SIGNS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt, "=": operator.eq}
DEPTH = 24  # explosions that the oracles follow
D6, D10, D20, FUDGE = icepool.d6, icepool.d10, icepool.d20, icepool.Die([-1, 0, 1])


def again(explodes, hits, sides=10):
    """One die's successes, with extra dice."""
    faces = range(1, sides + 1)
    worths = [hits(face) + icepool.Again if face in explodes else int(hits(face)) for face in faces]
    return icepool.Die(worths, again_depth=2 * DEPTH, again_end=0)


def random_dice(rng):
    count, sides = rng.randint(1, 4), rng.choice([4, 6, 8, 10])
    text, die = f"{count}d{sides}", icepool.d(sides)
    sign, number = rng.choice([">=", ">", "<=", "<"]), rng.randint(2, sides - 1)

    def hits(value):
        return int(SIGNS[sign](value, number))

    way = rng.choice(["", "", "r", "ro", "rr", "!!", "!"])
    if way == "!":
        return f"{text}!{sign}{number}", count @ again([sides], hits, sides)
    if way == "!!":
        text, die = text + way, die.explode(depth=DEPTH)
    elif way:
        low = rng.randint(1, 2)
        text += f"{way}<={low}"
        die = die.reroll(range(1, low + 1), depth="inf" if way == "rr" else 1)
    dice = die.pool(count)
    if count > 1 and rng.random() < 0.6:
        how, n = rng.choice(["kh", "kl", "dh", "dl"]), rng.randint(1, count - 1)
        keep = n if how[0] == "k" else count - n
        text += f"{how}{n}"
        dice = dice.highest(keep) if how in ("kh", "dl") else dice.lowest(keep)
    if way == "!!" or rng.random() < 0.3:
        return f"{text}cs{sign}{number}", dice.sum(map=hits)
    return text, dice.sum()


def random_expression(rng):
    text, die = random_dice(rng)
    for _ in range(rng.randint(0, 2)):
        sign, number = rng.choice("+-*/"), rng.randint(1, 5)
        other, theirs = (number, number) if sign == "/" or rng.random() < 0.4 else random_dice(rng)
        does = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}
        text, die = f"({text}) {sign} {other}", does[sign](die, theirs)
    return text, die


@pytest.mark.parametrize("seed", range(120))
def test_random_expressions_agree_with_icepool_and_the_sampler(seed):
    text, die = random_expression(random.Random(seed))
    assert_same(so.roll(text, dialect="plain"), chances_of(die))
    assert_sampler_agrees(text, "plain")


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("2d10+3", 2 @ D10 + 3),
        ("4dF", 4 @ FUDGE),
        ("4dfkh2", FUDGE.highest(4, 2)),
        ("4dF>-1", 4 @ (FUDGE > -1)),
        ("d6-d6", D6 - D6),
        ("d%", icepool.d100),
        ("2d20k", D20.highest(2)),
        ("4d6kl3", D6.lowest(4, 3)),
        ("4d6d1", D6.highest(4, 3)),
        (" 4 D6\tKH 3 ", D6.highest(4, 3)),
        ("2d6kh5", 2 @ D6),
        ("3d6!", 3 @ D6.explode(depth=DEPTH)),
        ("3d6x", 3 @ D6.explode(depth=DEPTH)),
        ("2d6!3", 2 @ D6.explode([3], depth=DEPTH)),
        ("2d10x>=9", 2 @ D10.explode([9, 10], depth=DEPTH)),
        ("3d6xo", 3 @ D6.explode(depth=1)),
        ("3d10!!kh2", D10.explode(depth=14).highest(3, 2)),
        ("2d10!!>=9kh1", D10.explode([9, 10], depth=DEPTH).highest(2)),
        ("6d6!!>=8", 6 @ (D6.explode(depth=2) >= 8)),
        ("7d10!>=8", 7 @ again([10], lambda face: face >= 8)),
        ("7d10!>=9>=8", 7 @ again([9, 10], lambda face: face >= 8)),
        ("7d10x>8cs>7", 7 @ again([9, 10], lambda face: face >= 8)),
        ("5d6cs6", 5 @ (D6 == 6)),
        ("5d6=2", 5 @ (D6 == 2)),
        ("2d6r", 2 @ D6.reroll([1], depth=1)),
        ("2d6ro1ro2", 2 @ D6.reroll([1, 2], depth=1)),
        ("2d6rr<3", 2 @ icepool.Die([3, 4, 5, 6])),
        ("1+2*d6-7/2", 2 * D6 - 2),
        ("-d6//2", -D6 // 2),
        ("d6>=4 + d6", (D6 >= 4) + D6),
        ("2d6 \N{MINUS SIGN} 1", 2 @ D6 - 1),
        ("5", icepool.Die([5])),
        ("{d8,d6,d10}kh2", icepool.highest(icepool.d8, D6, D10, keep=2)),
        ("{d8,d6}dh1", icepool.lowest(icepool.d8, D6)),
        ("{2d6,d10}>=7", (2 @ D6 >= 7) + (D10 >= 7)),
        ("min(2d6,7)", icepool.lowest(2 @ D6, 7)),
        ("2d6min2max5", 2 @ D6.clip(2, 5)),
        ("2d20kh1min10", D20.highest(2).clip(10)),
        ("3d6>=5kh2", D6.pool(3).highest(2).sum(map=lambda face: int(face >= 5))),
        ("4d6kh2=6", D6.pool(4).highest(2).sum(map=lambda face: int(face == 6))),
        ("4d6kl2<=2f6", D6.pool(4).lowest(2).sum(map={1: 1, 2: 1, 3: 0, 4: 0, 5: 0, 6: -1})),
        ("7d10>=8!", 7 @ again([10], lambda face: face >= 8)),
        ("7d10!>=8f1", 7 @ again([10], lambda face: (face >= 8) - (face == 1))),
        ("5d10>=7double10", 5 @ icepool.Die([0] * 6 + [1, 1, 1, 2])),
        ("(2d6)>=d10+1", 2 @ D6 >= D10 + 1),
        ("d20+5>=15", D20 >= 10),
        ("floor(d6/2+d6/2)", (D6 + D6) // 2),
        ("ceil(d6/-2)", -(D6 // 2)),
        ("trunc((d6-4)/2)", icepool.Die([-1, -1, 0, 0, 0, 1])),
        ("/roll 2d6 [the dice] + 1 sneaking past the guard", 2 @ D6 + 1),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_each_form(text, die):
    assert_same(so.roll(text, dialect="plain"), chances_of(die))
    assert_sampler_agrees(text, "plain")


def tables_after_exploding(count, sides):
    """The chance of each sorted set of dice on the table, throwing them one at a time."""
    waiting, done = Counter({((), count): 1.0}), Counter()
    for _ in range(count + 40):
        following = Counter()
        for (table, left), chance in waiting.items():
            for face in range(1, sides + 1):
                thrown, still = tuple(sorted((*table, face))), left - (face < sides)
                if still:
                    following[thrown, still] += chance / sides
                else:
                    done[thrown] += chance / sides
        waiting = following
    return done


@pytest.mark.parametrize("target", ["", ">=3", "<=2", ">=4", "<5"])
@pytest.mark.parametrize(
    ("keep", "part"),
    [
        ("kh2", slice(-2, None)),
        ("kh5", slice(-5, None)),
        ("kl2", slice(2)),
        ("kl5", slice(5)),
        ("dl1", slice(1, None)),
        ("dl4", slice(4, None)),
    ],
)
def test_extra_dice_are_kept_and_counted_as_dice_of_their_own(keep, part, target):
    def worth(face):
        return SIGNS[target[:-1]](face, int(target[-1])) if target else face

    chances = Counter()
    for table, chance in tables_after_exploding(3, 4).items():
        chances[sum(map(worth, table[part]))] += chance
    assert_same(so.roll(f"3d4!{keep}{target}", dialect="plain"), chances)
    assert_sampler_agrees(f"3d4!{keep}{target}", dialect="plain")


def test_only_compounding_lifts_a_kept_die_above_its_sides():
    assert so.roll("10d6!kh3").at_least(19) == 0
    assert so.roll("10d6!!kh3").at_least(19) > 0.5


def test_a_reroll_before_an_explosion_is_for_first_throws_only():
    # A die ends its first throws on 8 or 9 at 0.34, on 10 at 0.17; an extra die averages 1/3.
    assert so.roll("d10ro<=7!>=8").mean == pytest.approx(0.34 + 0.17 * (1 + 1 / 3), abs=1e-12)
    assert so.roll("d4rr1!!").exactly(5) == pytest.approx(1 / 3 * 1 / 4, abs=1e-12)
    assert_sampler_agrees("5d10ro<=7!>=8")


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("2d6+skill", "2d6+3"),
        ("2d6+@Skill", "2d6+3"),
        ("(skill)d10!>=8", "3d10!>=8"),
        ("skill d6", "3d6"),
        ("(SKILL+2)d6", "5d6"),
        ("d(2*skill)", "d6"),
        ("4d6>=skill", "4d6>=3"),
        ("4d6kh@skill", "4d6kh3"),
        ("(skill-3)d6+1", "1"),
        ("(skill-9)d6!kh2", "0"),
        ("(skill)d6dl3", "0"),
        ("2d6x>=(skill+4)", "2d6"),
        ("max(skill-5,1)d6", "d6"),
        ("ceil(skill/2)d6", "2d6"),
        ("ceil((skill/2)d6/2)", "ceil(d6/2)"),
        ("d6+2*(skill>=3)", "d6+2"),
        ("d20min(skill)", "d20min3"),
        ("3d6>=(skill+4)", "0"),
    ],
)
def test_variables(text, plain):
    assert_same_rolls(so.roll(text, skill=np.int64(3)), so.roll(plain))


@pytest.mark.parametrize(
    ("text", "dice", "bonus"),
    [
        ("1 + 2d6 + skill*2", "2d6", 7),
        ("d6 - (d6 + skill)", "d6 - d6", -3),
        ("2d20kh1 - skill", "2d20kh1", -3),
        ("10 + skill", "0", 13),
        ("{d8!!,d6!!}kh1 + skill", "{d8!!,d6!!}kh1", 3),
    ],
)
def test_a_flat_bonus_stays_apart_from_the_natural_roll(text, dice, bonus):
    assert so.notation(text, skill=3).split() == (so.notation(dice), bonus)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2d10+3", "the total of 2 ten-sided dice, plus 3."),
        ("3d6>4", "number of dice showing 5 or more"),
        ("3d6<4", "number of dice showing 3 or less"),
        ("3d6!>=5", "showing its highest face adds an extra die"),
        ("3d6x>=5", "total of 3 six-sided dice (a die showing 5 or more adds an extra die"),
        ("7d10!9>=8", "showing exactly 9 adds"),
        ("6d6!!>=5", "added to the same die"),
        ("2d6r1", "rerolled once"),
        ("2d6rr1", "rerolled until"),
        ("2d6r1!", "only first throws are rerolled"),
        ("4d6dh1", "all but the highest of 4"),
        ("d7/2", "one die with 7 sides, divided by 2 and rounded down"),
        (
            "{d8,d6,d6}dl1",
            "all but the lowest of one eight-sided die and one six-sided die (2 times)",
        ),
        (
            "{d8,2}>=2f1",
            "number of results showing 2 or more among one eight-sided die and 2 (each",
        ),
        ("2d6min2max5", "(a die counts as at least 2; a die counts as at most 5)"),
        ("5d10>=6f1double10", "exactly 10 counts twice; each die showing exactly 1 takes 1 away"),
        ("d6!p", "adds an extra die that counts 1 less than it shows"),
        ("d20!10!20", "showing exactly 10 or exactly 20 adds"),
        (
            "((3d6)>=10)+1",
            "[1 if the total of 3 six-sided dice is 10 or more, and otherwise 0], plus",
        ),
        ("1+ceil(d6/2)", "1 plus [one six-sided die, divided by 2, rounded up]"),
        ("(skill+2)d6", "as many six-sided dice as [skill plus 2], where skill is 3."),
    ],
)
def test_the_echo_settles_the_reading(text, words):
    variables = {"skill": 3} if "skill" in text else {}
    assert words in so.roll(text, dialect="plain", **variables).meaning


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("d1^!", "every face never stops"),
        ("d6^rr<7", "never stands"),
        ("d6!^7", "no such face"),
        ("^", "needs a number or dice"),
        ("2d6+^", "needs a number or dice"),
        ("(2d6^", "never closed"),
        ("2d6^$", "Unexpected '$'"),
        ("2d6+3^>=7", "put it in parentheses"),
        ("2d6+^skil", "Did you mean 'skill'?"),
        ("2d6 ^d6", "drops every die"),
        ("4d6kh3^!", "explosion must come before the keep"),
        ("4d6ro1^rr2", "only one kind of reroll"),
        ("4d6!^dh1", "use !!"),
        ("4d6x>=5^kh2", "use !!"),
        ("4d6r1!^kh2", "use !!"),
        ("20d6!^kh11", "10 of 100 at most"),
        ("4d6^kh2=5", "with <= or >="),
        ("4d6kh3^kl2", "only one keep"),
        ("5d10^f1", "need a target"),
        ("5d10>=6^f", "needs the faces"),
        ("5d10>=6f^7", "both be a success"),
        ("5d10>=6double^1", "meets the target"),
        ("^5d10!1>=6f1", "less than 0"),
        ("^d6min5max2", "above its maximum"),
        ("{d6,d8}^!", "Put ! on its dice"),
        ("{d6,d8^", "{ is never closed"),
        ("^max(d6)", "two values or more"),
        ("d6*1^.5", "are whole"),
        ("ceil(max(1,d6^/2))", "keeps its fraction"),
        ("(^d4)d6", "not dice"),
        ("d6^/0", "other than 0"),
        ("6^/d6", "only by a number"),
        ("^501d6", "0 to 500"),
        ("d^1001", "1 to 1,000 sides"),
        ("d^0", "1 to 1,000 sides"),
        ("^99999999999", "1,000,000,000"),
        ("9d20+8d20+7d20+^6d20", "at most 3 sets of dice with over 100 faces"),
        ("d6*d6*d6*11^*d6", "at most 3 multiplications"),
        ("(" * 10 + "^(1" + ")" * 11, "nested 10 deep"),
        ("__import__^('os')", "Unexpected '('"),
    ],
)
def test_an_error_points_at_the_character(marked, cause):
    text = marked.replace("^", "")
    with pytest.raises(so.InputError, match=re.escape(cause)) as refusal:
        so.notation(text, dialect="plain", skill=3)
    assert str(refusal.value).split("\n")[1:3] == [f"  {text}", f"  {' ' * marked.index('^')}^"]


@pytest.mark.parametrize(
    ("given", "variables", "cause"),
    [
        ("1+" * 100 + "1", {}, "200 characters at most"),
        ("2d6+skill", {}, "as in skill=3"),
        ("2d6+skill", {"skill": 1.5}, "skill must be a whole number"),
        ("2d6+skill", {"skill": 1, "Skill": 2}, "given twice"),
        (None, {}, "must be a roll"),
        (so.d(6), {"skill": 1}, "Only notation has variables"),
        (so.d(6), {"dialect": "plain"}, "Only notation has a dialect"),
        ("2d6", {"skill": 1}, "does not use skill"),
    ],
)
def test_other_refusals(given, variables, cause):
    with pytest.raises(so.InputError, match=cause):
        so.roll(given, **variables)


def test_roll_takes_a_roll():
    assert so.roll(so.pool(2, so.d(6))).exactly(7) == pytest.approx(1 / 6)


def test_a_formula_lists_its_variables():
    assert Formula("(A)d@b r<=c kh(a) >= e").variables == ["a", "b", "c", "e"]


def test_a_formula_finds_variables_in_groups_and_lists_each_once():
    formula = Formula("{d(skill)!!, (pool+1)d6>=target, cover}kh(kept) + 2*armoured + pool")
    assert formula.variables == ["skill", "pool", "target", "cover", "kept", "armoured"]


def test_a_formula_gives_the_dice_that_it_first_throws():
    formula, values = Formula("{d(skill)!!, 2d6!!}kh1 - 2*armoured"), {"skill": 8, "armoured": True}
    assert [formula.size_of(dice, values)[0] for dice in formula.dice] == [1, 2]
    assert [max(faces) for faces in formula.standing_faces(values)] == [8, 6]


PIECES = (
    "d d6 2d6 4dF d% 0 1 3 20 999 skill @skill ( ) + - * / ! !! x xo r rr kh kl dh cs >= < = "
    "{ } , [ ] [[ ]] # /r !p f df min max( ceil( double e pl mi ra ms == !="
)
DICE_LIKE = st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=8).map("".join)


@settings(max_examples=1500)
@given(
    st.text(max_size=30) | DICE_LIKE | DICE_LIKE.map("3d6".__add__),
    st.sampled_from([None, *DIALECTS]),
    st.integers(-3, 8),
)
def test_any_text_gives_a_roll_or_an_input_error(text, dialect, skill):
    try:
        found = so.roll(text, dialect=dialect, **({"skill": skill} if "skill" in text else {}))
    except so.InputError:
        return
    assert found.weights.sum() == pytest.approx(1, abs=1e-9)
