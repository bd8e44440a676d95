"""Pushing in declared games, against every throw of the dice."""

import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import stealth_odds as so
from tests.agreement import engines_agree
from tests.checks.declared import declared, near, require_same_in_a_sweep

YEAR_ZERO = """
sneak = "(skill)d6>=6 + (stress)d6>=6"
target = 1
parameters.stress = 2
counts.ones = { face = 1, among = 2 }
marks.panic = "ones > 0"
"""
STRESSFUL = '{ reroll = "face < 6", add.stress = 1, unless = "ones > 0" }'
# By hand: a push follows only where the five base dice miss, and both stress dice show 2 to 5.
PUSHES = (5 / 6) ** 5 * (4 / 6) ** 2
THROUGH = 1 - (5 / 6) ** 7 + PUSHES * (1 - (5 / 6) ** 8)
PANIC = 1 - (5 / 6) ** 2 + PUSHES * (1 - (5 / 6) ** 3)


def one_stage(check, points=1, **options):
    return so.Heist([so.Stage("door", check)], points=points, **options)


def test_a_check_that_pushes_every_failure():
    check = declared(YEAR_ZERO, f"push = {STRESSFUL}").check(skill=5)
    odds = check.odds()
    assert [odds.hidden, odds.also["panic"]] == near([THROUGH, PANIC])
    assert [round(THROUGH, 4), round(PANIC, 4)] == [0.8580, 0.3808]
    assert engines_agree(check)
    assert pickle.loads(pickle.dumps(check)) == check


def test_the_same_push_as_a_spend():
    heist = one_stage(declared(YEAR_ZERO, f"spends = {STRESSFUL}").check(skill=5))
    assert heist.odds().hidden == near(THROUGH)
    assert heist.replace(points=0).odds().hidden == near(1 - (5 / 6) ** 7)
    assert engines_agree(heist)
    assert "push if short" in so.plan(heist)["advice"][0]
    assert heist.replace(alert={"panic": 0}).odds().also["panic"] == near(PANIC)


def test_a_plan_goes_by_the_total_of_counts():
    keys = 'sneak = "(skill)d6"\ncounts.hits = ">= 5"\ntotal = "hits"\nobserver = "(observer)d6>=5"'
    game = declared(keys, 'ties = "sneak"\nspends.reroll = "face < 5"')
    heist = one_stage(game.check(skill=3, observers=2), sees="own_roll")
    # Two hits cannot be beaten by two dice, and with fewer a push loses nothing.
    assert "push on a roll of 1 or less" in so.plan(heist)["advice"][0]


def test_a_plan_does_not_hide_a_spend_that_no_total_explains():
    game = declared('sneak = "(skill)d6>=6"\ntarget = 1\nspends.reroll = 1')
    heist = one_stage(game.check(skill=1))
    assert heist.odds().hidden == near(7 / 36)
    assert "push now and then" in so.plan(heist)["advice"][0]


def test_means_are_read_from_the_final_dice():
    check = declared(YEAR_ZERO, f"push = {STRESSFUL}").check(skill=5)
    means = {"total": 7 / 6 + PUSHES * 8 / 6, "ones": 2 / 6 + PUSHES * 3 / 6}
    assert check.odds().means == near(means)
    assert check.simulate(100_000, rng=1).means == pytest.approx(means, abs=0.02)
    crew = so.Scene(check, party={"ada": 5, "bo": 2}, legs=2).odds().means
    assert list(crew) == ["ada.total", "ada.ones", "bo.total", "bo.ones"]
    assert crew["ada.total"] == near(means["total"])
    with pytest.raises(so.InputError, match="many rolls"):
        one_stage(check, points=0).odds().text(means=True)


def test_the_mean_cost_of_resisting_in_blades():
    keys = 'sneak = "(skill)d6kh1"\ncounts.sixes = 6\ntotal = "6 - roll - (sixes >= 2)"\ntarget = 0'
    assert declared(keys).check(skill=2).odds().means["total"] == near(1.5)


@pytest.mark.parametrize(("keep", "in_256"), [("new", 147), ("better", 161)])
def test_a_reroll_that_keeps_the_better_throw_risks_nothing(keep, in_256):
    # By hand: the second door is passed 15 times in 16 with no alert, and 7 times with 1. At the
    # first, rerolling a 2 or 3 is worth 29 in 64, or 36 if it cannot turn into a 1.
    keys = 'sneak = "d4+skill"\ntarget = 4\ndramatic = "natural = 1"'
    check = declared(keys, f'spends = {{ reroll = true, keep = "{keep}" }}').check(skill=0)
    doors = [so.Stage(name, check) for name in ("outer", "inner")]
    heist = so.Heist(doors, points=2, alarm=2, alert={"failure": 1, "dramatic_failure": 2})
    assert heist.odds().hidden == near(in_256 / 256)
    assert engines_agree(heist)


def test_a_push_is_said_back_in_words():
    words = declared(YEAR_ZERO, f"push = {STRESSFUL}").check.__doc__
    assert "“stress” rises by 1, which adds dice, and all the dice that show less than 6" in words
    assert "not allowed if the dice show any “ones”" in words


ROLLS = {  # each formula's dice, and its value for the faces of each mention
    "(skill)d4>=4 + (more)d3>=3": lambda a, b: a.count(4) + b.count(3),
    "(skill)d4 - (more)d3": lambda a, b: sum(a) - sum(b),
    "(skill)d4kh1 + (more)d3": lambda a, b: max(a) + sum(b),
    "{(skill)d4, (more)d3}kh1": lambda a, b: max(sum(a), sum(b)),
}
TESTS = {"face < 3": {1, 2}, "2-3": {2, 3}, "face != 3": {1, 2, 4}, "1 or 3": {1, 3}}


class Generated:
    """A small game with a push, and the same rules written out in plain Python."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.formula, self.test = rng.choice(list(ROLLS)), rng.choice([*TESTS, None])
        self.among, self.up_to = rng.choice([None, None, 1, 2]), rng.choice([None, None, 1, 2])
        self.adds, self.barred, self.better, self.sets = (rng.random() < 0.4 for _ in range(4))
        self.ties = rng.choice(["sneak", "observer"])
        self.bonus = 2 if "kh" in self.formula else 0
        keys = [f'reroll = "{self.test}"' if self.test else "reroll = true"]
        keys += [
            f"{key} = {getattr(self, key)}" for key in ("among", "up_to") if getattr(self, key)
        ]
        keys += ["add.more = 1"] * self.adds + ['unless = "ones > 1"'] * self.barred
        self.push = "{ " + ", ".join(keys + ['keep = "better"'] * self.better) + " }"
        self.keys = f"""
            sneak = "{self.formula}"
            observer = "d3+observer"
            ties = "{self.ties}"
            parameters.more = 1
            counts = {{ ones = 1, top = {{ highest = true, among = 1 }} }}
            exceptional = "top = 4 and pushed"
            dramatic = "ones > 0"
            marks.it = "{"largest_set > 1" if self.sets else "dice = 4 or die(1) = 2"}"
        """

    def check(self, key):
        keys = self.keys if key == "push" else self.keys.replace(" and pushed", "")
        return declared(keys, f"{key} = {self.push}").check(skill=2, observers=self.bonus)

    def total(self, dice):
        return ROLLS[self.formula](*([face for x, face in dice if x == sides] for sides in (4, 3)))

    def wins(self, dice, best):
        return self.total(dice) > best - (self.ties == "sneak")

    def first_throws(self):
        return [
            list(zip((4, 4, 3), x, strict=True)) for x in product(*[range(1, 5)] * 2, range(1, 4))
        ]

    def pushed(self, dice):
        """Each equally likely set of dice after a push, which are none if it is not allowed."""
        faces = TESTS.get(self.test, {1, 2, 3, 4})
        sides = {None: (4, 3), 1: (4,), 2: (3,)}[self.among]
        places = [x for x, (size, face) in enumerate(dice) if size in sides and face in faces]
        places = sorted(places, key=lambda x: dice[x][1])[: self.up_to]
        if (self.barred and sum(face == 1 for _, face in dice) > 1) or not (places or self.adds):
            return []
        ways = [
            range(1, size + 1) if x in places else [face] for x, (size, face) in enumerate(dice)
        ]
        sizes = [size for size, _ in dice] + [3] * self.adds
        after = [
            list(zip(sizes, x, strict=True)) for x in product(*ways, *[range(1, 4)] * self.adds)
        ]
        return [dice if self.better and self.total(x) <= self.total(dice) else x for x in after]

    def results(self, best):
        """The chance of each degree, from 0 to 3, with whether it is marked."""
        found = Counter()
        for first in (firsts := self.first_throws()):
            after = [] if self.wins(first, best) else self.pushed(first)
            for dice in after or [first]:
                faces = [face for _, face in dice]
                is_exceptional = bool(after) and 4 in faces[:2]
                degree = 2 + is_exceptional if self.wins(dice, best) else 1 - (1 in faces)
                is_marked = len(faces) == 4 or faces[0] == 2
                if self.sets:
                    is_marked = len(set(faces)) < len(faces)
                found[degree, is_marked] += Fraction(1, len(firsts) * max(len(after), 1))
        return found

    def hidden(self, best):
        return sum(chance for (degree, _), chance in self.results(best).items() if degree > 1)

    @property
    def bests(self):
        return [face + self.bonus for face in (1, 2, 3)]


@pytest.mark.parametrize("seed", range(40))
def test_generated_pushes_of_a_check(seed):
    game = Generated(seed)
    found = sum((game.results(best) for best in game.bests), Counter())
    check = game.check("push")
    odds = check.odds()
    degrees = [odds.dramatic_failure, odds.failure, odds.success, odds.exceptional]
    assert degrees == near([float(found[x, True] + found[x, False]) / 3 for x in range(4)])
    assert odds.also["it"] == near(float(sum(found[x, True] for x in range(4))) / 3)
    require_same_in_a_sweep(check)
    crew = so.Scene(check, party=[2, 2])
    assert crew.odds().hidden == near(float(sum(game.hidden(best) ** 2 for best in game.bests)) / 3)
    assert engines_agree(crew if seed % 2 else check, 20_000)


@pytest.mark.parametrize("seed", range(40, 70))
def test_generated_pushes_as_spends(seed):
    game = Generated(seed)
    heist = one_stage(game.check("spends"))
    assert heist.odds().hidden == near(float(sum(map(game.hidden, game.bests))) / 3)
    assert engines_agree(heist, 20_000)


def test_dice_that_stay_keep_their_explosions():
    game = declared('sneak = "(skill)d10!>=8"\ntarget = 3\npush = "face < 8"')
    die = (
        so.d(10)
        .reroll(range(1, 8))
        .then(lambda x: 1 + so.notation("d10!>=8") if x == 10 else int(x >= 8))
    )
    assert game.check(skill=3).odds().hidden == near(so.roll(so.pool(3, die)).at_least(3))
    assert engines_agree(game.check(skill=3))


def test_a_push_can_treat_some_dice_apart():
    push = 'push = "face = 2-5 or (face = 1 and among = 2)"'
    check = declared('sneak = "(skill)d6>=6 + d6>=6"\ntarget = 1', push).check(skill=2)
    assert check.odds().hidden == near(1 - (1 / 6 + 4 / 6 * 5 / 6) ** 2 * (5 / 6) ** 2)


def test_two_pushes_of_one_throw():
    game = declared('sneak = "(skill)d6>=6"\ntarget = 1\nspends = { reroll = "2-5", most = 2 }')
    heist = one_stage(game.check(skill=1), points=2)
    assert heist.odds().hidden == near(1 / 6 * (1 + 4 / 6 + (4 / 6) ** 2))


def test_two_kinds_of_push_and_a_bonus():
    spends = '[{ reroll = 1 }, { reroll = "face = 2", cost = 2 }, { bonus = 1, cost = 9 }]'
    heist = one_stage(declared(f'sneak = "d4+skill"\ntarget = 4\nspends = {spends}').check(skill=0))
    hidden = [heist.replace(points=points).odds().hidden for points in (1, 2, 3)]
    assert hidden == near([5 / 16, 6 / 16, 6 / 16 + 2 / 64])
    assert heist.replace(points=9).odds().hidden == near(6 / 16 + 2 / 64 + 1 / 4)
    assert engines_agree(heist.replace(points=3))


def test_a_push_when_rolling_under():
    game = declared('sneak = "d100"\nunder = "skill"\npush = true\ndramatic = "pushed"')
    odds = game.check(skill=40).odds()
    assert [odds.hidden, odds.dramatic_failure] == near([0.64, 0.36])


def test_a_heist_of_a_study_can_offer_a_push(tmp_path):
    (study := tmp_path / "study.toml").write_text(
        f'[[systems]]\nname = "g"\ntiers = [1, 2, 3, 4, 5]\n{YEAR_ZERO}\n[[heists]]\nname = "h"\n'
        f'check = "g.sneak"\nset.skill = 5\npoints = 1\nspends = {STRESSFUL}\n'
        'stages = [{ name = "a" }]'
    )
    assert so.load_study(study).heists["h"].odds().hidden == near(THROUGH)
    so.verify(study, update=True)
    study.write_text(study.read_text().replace("face < 6", "face < 5"))
    with pytest.raises(AssertionError, match=r"spends changed .* to .*face < 5"):
        so.verify(study)
    study.write_text(study.read_text().replace('"g.sneak"', '"fate.hide"\nset.observers = 1'))
    with pytest.raises(so.InputError, match="not declared in a study"):
        so.load_study(study).heists["h"].odds()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('push = "face > 6"', "push: reroll: .*no such face"),
        ('push = "face"', "push: reroll: face is not a test"),
        ("push = false", "throws nothing again"),
        ("push = { among = 3 }", "among: .*place 3"),
        ("push = { add.strss = 1 }", "add: .*Did you mean 'stress'"),
        ('push = { unless = "ones < 0" }', "unless: .*can never hold"),
        ('push = { keep = "best" }', "Did you mean 'better'"),
        ("spends = { reroll = 1, up_to = 1.5 }", "spend 1: up_to cannot be 1.5"),
        ('spends = { bonus = 1, keep = "better" }', "keep goes with a reroll"),
        ("push = true\nspends.reroll = 1", "already pushes every failure"),
        ('push = true\nties = "reroll"', "cannot also reroll ties"),
    ],
)
def test_a_bad_push_is_refused(keys, cause):
    with pytest.raises(so.InputError, match=cause):
        declared(YEAR_ZERO, keys)


def test_a_die_that_has_exploded_is_not_pushed():
    with pytest.raises(so.InputError, match="none again that has exploded"):
        declared('sneak = "(skill)d6!>=5"\ntarget = 1\npush = "face > 1"')
