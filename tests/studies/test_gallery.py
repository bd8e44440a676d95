"""Each game in the gallery, against published figures and a model in icepool of its rules."""

import re
from functools import cache
from pathlib import Path

import icepool
import pytest
from icepool import d

import stealth_odds as so
from stealth_odds.cli import main
from stealth_odds.studies.catalog import catalog_of
from stealth_odds.studies.examples import example_text
from stealth_odds.studies.spec import read_spec
from tests.agreement import engines_agree
from tests.studies.gallery import GAMES, NAMES

DEGREES = ("dramatic_failure", "failure", "success", "exceptional")


@cache
def system_of(example):
    spec = read_spec(example_text(example))
    return catalog_of(spec).systems[spec.systems[0].name]


def degree(hidden, exceptional, dramatic):
    return 2 + bool(exceptional) if hidden else 1 - bool(dramatic)


def savage_worlds(skill, modifier=0):
    def throw(sides):
        return d(sides).map(
            lambda face: face + d(sides).explode(depth=20) if face == sides else face
        )

    def read(trait, wild):
        total, double_ones = max(trait, wild) + modifier, trait == wild == 1
        return degree(total >= 4 and not double_ones, total >= 8, double_ones)

    return icepool.map(read, throw(skill), throw(6))


def shadowrun(skill, observers, limit=5, observer_limit=100):
    def read(ours, theirs):
        hits, ones = ours
        net = min(hits, limit) - min(theirs, observer_limit)
        return degree(net > 0, net >= 4, hits == 0 and 2 * ones > skill)

    die = d(6).map(lambda face: icepool.Vector([int(face >= 5), int(face == 1)]))
    best = icepool.highest([dice @ icepool.Die([0, 0, 1]) for dice in observers])
    return icepool.map(read, skill @ die, best, star=False)


def world_of_darkness(skill, observers, difficulty=6, observer_difficulty=6, willpower=False):
    def read(counts, theirs):
        successes, ones = counts
        net, botch = max(successes - ones, 0) + willpower, ones and not successes and not willpower
        return degree(net >= theirs and not botch, net >= 5, botch)

    die = d(10).map(lambda face: icepool.Vector([int(face >= difficulty), int(face == 1)]))
    their_die = d(10).map(lambda face: (face >= observer_difficulty) - (face == 1))
    best = icepool.highest([dice @ their_die for dice in observers])
    return icepool.map(read, skill @ die, best, star=False)


def cthulhu(skill, observers):
    def level(roll, rating):
        if roll in (1, 100):
            return 4 if roll == 1 else 0
        return sum(roll <= rating // part for part in (1, 2, 5))

    def levels(rating):
        return d(100).map(lambda roll: level(roll, rating))

    def beats(ours, theirs, rating):
        if ours and (ours, skill) == (theirs, rating):
            return icepool.map(rolled_again, levels(skill), levels(rating))
        return ours > 0 and (ours, skill) > (theirs, rating)

    def rolled_again(ours, theirs):
        return icepool.Reroll if ours and ours == theirs else ours > theirs

    def read(roll):
        ours, fumble = level(roll, skill), roll >= (96 if skill < 50 else 100)
        wins = [icepool.map(beats, ours, levels(rating), rating) for rating in observers]
        return icepool.lowest(wins).map(lambda hidden: degree(hidden, ours >= 3, fumble))

    return d(100).map(read)


def gurps(skill, observers):
    def result(roll, rating):
        succeeds = roll <= 4 or roll <= min(rating, 16)
        return max(rating - roll, 0) if succeeds else -max(roll - rating, 1)

    def read(roll, theirs):
        critical = roll <= {15: 5, 16: 6}.get(min(skill, 16), 4)
        blunder = roll >= min(skill + 10, 17 if skill <= 15 else 18)
        return degree(result(roll, skill) >= theirs, critical, blunder)

    results = [(3 @ d(6)).map(lambda roll, x=rating: result(roll, x)) for rating in observers]
    return icepool.map(read, 3 @ d(6), icepool.highest(results))


def year_zero(skill, stress=2):
    base = icepool.Die([icepool.Vector([face == 6, 0]) for face in range(1, 7)])
    stressed = icepool.Die([icepool.Vector([face == 6, face == 1]) for face in range(1, 7)])

    def thrown(stress):
        return icepool.Pool([base] * skill + [stressed] * stress).sum()

    final = thrown(stress).map(lambda x: x if any(x) else thrown(stress + 1), star=False)
    return final.map(lambda x: degree(x[0] >= 1, x[0] >= 2, False), star=False)


GENESYS = {  # s and f are success and failure, and T and D are triumph and despair
    "skill": "- s s ss - - s -",
    "yellow": "- s s ss ss - s s s - - sT",
    "blue": "- - s s - -",
    "purple": "- f ff - - - - f",
    "red": "- f f ff ff - - f f - - fD",
    "black": "- - f f - -",
}


def genesys(**pool):
    def die(faces):
        counts = [[x.count("s") - x.count("f"), "T" in x, "D" in x] for x in faces.split()]
        return icepool.Die(list(map(icepool.Vector, counts)))

    pool = {"yellow": 1, "purple": 2} | pool
    net = icepool.Pool([die(GENESYS[name]) for name in pool for _ in range(pool[name])]).sum()
    return net.map(lambda x: degree(x[0] > 0, x[1], x[2]), star=False)


def cyberpunk(skill, observers):
    die = d(10).map({10: 10 + d(10), 1: 1 - d(10)})
    best = icepool.highest([die + each for each in observers])
    return icepool.map(lambda x, theirs: degree(x + skill > theirs, x > 10, x < 1), die, best)


def ironsworn(skill):
    def read(action, one, other):
        score = min(action + skill, 10)
        return degree(score > min(one, other), score > max(one, other), one == other)

    return icepool.map(read, d(6), d(10), d(10))


def daggerheart(skill, difficulty=14):
    def read(hope, fear):
        return degree(hope == fear or hope + fear + skill >= difficulty, hope == fear, fear > hope)

    return icepool.map(read, d(12), d(12))


CASES = [
    ("year-zero", year_zero, {"skill": 5}),
    ("year-zero", year_zero, {"skill": 9, "stress": 6}),
    ("year-zero", year_zero, {"skill": 2, "stress": 0}),
    ("genesys", genesys, {"skill": 2}),
    ("genesys", genesys, {"skill": 2, "yellow": 4, "blue": 2, "purple": 2, "red": 3, "black": 2}),
    ("cyberpunk-red", cyberpunk, {"skill": 12, "observers": [10, 8]}),
    ("ironsworn", ironsworn, {"skill": 2}),
    ("ironsworn", ironsworn, {"skill": 6}),
    ("daggerheart", daggerheart, {"skill": 2}),
    ("daggerheart", daggerheart, {"skill": -1, "difficulty": 25}),
    ("savage-worlds", savage_worlds, {"skill": 8}),
    ("savage-worlds", savage_worlds, {"skill": 4, "modifier": -4}),
    ("savage-worlds", savage_worlds, {"skill": 12, "modifier": 3}),
    ("shadowrun-5", shadowrun, {"skill": 10, "observers": [7]}),
    ("shadowrun-5", shadowrun, {"skill": 3, "observers": [2, 4], "observer_limit": 1}),
    ("shadowrun-5", shadowrun, {"skill": 14, "observers": [5], "limit": 7}),
    ("classic-world-of-darkness", world_of_darkness, {"skill": 5, "observers": [4]}),
    (
        "classic-world-of-darkness",
        world_of_darkness,
        {"skill": 8, "observers": [2, 5], "difficulty": 9, "observer_difficulty": 7},
    ),
    (
        "classic-world-of-darkness",
        world_of_darkness,
        {"skill": 4, "observers": [3], "willpower": True},
    ),
    ("call-of-cthulhu-7", cthulhu, {"skill": 50, "observers": [50]}),
    ("call-of-cthulhu-7", cthulhu, {"skill": 60, "observers": [40]}),
    ("call-of-cthulhu-7", cthulhu, {"skill": 33, "observers": [25, 71]}),
    ("call-of-cthulhu-7", cthulhu, {"skill": 110, "observers": [0]}),
    ("gurps", gurps, {"skill": 12, "observers": [10]}),
    ("gurps", gurps, {"skill": 19, "observers": [18, 12]}),
    ("gurps", gurps, {"skill": 15, "observers": [3]}),
    ("gurps", gurps, {"skill": 5, "observers": [6]}),
]


@pytest.mark.parametrize(("example", "model", "values"), CASES)
def test_both_engines_match_icepool(example, model, values):
    check, expected = system_of(example).check(**values), model(**values)
    found = [getattr(check.odds(), name) for name in DEGREES]
    assert found == pytest.approx([float(expected.probability(x)) for x in range(4)], abs=1e-12)
    assert engines_agree(check)


def test_every_game_has_a_model():
    assert {case[0] for case in CASES} == set(GAMES)


def test_known_figures():
    def percent(chance, digits=3):
        return round(100 * chance, digits)

    wild_card = system_of("savage-worlds").check(skill=8)
    odds = wild_card.odds()
    assert [percent(getattr(odds, name)) for name in DEGREES] == [2.083, 16.667, 56.597, 24.653]
    assert percent(wild_card.replace(modifier=-2).odds().hidden) == 47.917
    assert engines_agree(wild_card.replace(modifier=-2))
    runner = system_of("shadowrun-5").check(skill=10, observers=7).odds()
    assert (percent(runner.hidden), percent(runner.also["glitch"], 4)) == (59.654, 0.2438)
    vampire = system_of("classic-world-of-darkness").check(skill=5, observers=4)
    assert percent(vampire.distribution().at_least(1), 1) == 84.4
    assert percent(vampire.odds().hidden, 2) == 67.97
    investigator = system_of("call-of-cthulhu-7").check(skill=60, observers=40).odds()
    assert percent(investigator.hidden) == 52.45
    assert investigator.outcomes["hard success"] == pytest.approx(0.18 * 0.92, abs=1e-12)


@pytest.mark.parametrize(
    ("example", "values", "figures"),
    [
        ("year-zero", {"skill": 5}, {"hidden": 85.80, "panic": 38.08}),
        ("genesys", {"skill": 2}, {"hidden": 65.08, "pass with threat": 25.22}),
        ("cyberpunk-red", {"skill": 12, "observers": 10}, {"hidden": 61.28}),
        ("ironsworn", {"skill": 2}, {"strong hit": 23.17, "weak hit": 43.67}),
        ("daggerheart", {"skill": 2}, {"hidden": 65.28, "success with Fear": 28.47}),
    ],
)
def test_figures_in_both_engines(example, values, figures):
    check = system_of(example).check(**values)
    odds, estimate = check.odds(), check.simulate(200_000, rng=1)
    exact = {"hidden": odds.hidden, **odds.outcomes, **odds.also}
    assert {name: round(100 * exact[name], 2) for name in figures} == figures
    for name in figures:
        low, high = estimate.interval(name, confidence=0.999_999)
        assert low < exact[name] < high


def test_cthulhu_gives_an_equal_level_to_the_higher_skill():
    check = system_of("call-of-cthulhu-7").check(skill=60, observers=70)
    # For each of the sneak's levels: its chance, times that of a lower level at 70.
    by_hand = 0.30 * 0.30 + 0.18 * 0.65 + 0.11 * 0.86 + 0.01 * 0.99
    assert check.odds().hidden == pytest.approx(by_hand, abs=1e-12)
    assert round(100 * check.odds().hidden, 2) == 31.15


def test_bennies_can_be_spent_again_and_again():
    door = so.Stage("door", system_of("savage-worlds").check(skill=8))
    by_hand = sum(39 / 48 * (8 / 48) ** spent for spent in range(6))
    assert so.Heist([door], points=5).odds().hidden == pytest.approx(by_hand, abs=1e-12)


@pytest.mark.parametrize("name", NAMES)
def test_a_study_and_its_page_cite_the_same_sources(name):
    sources = re.findall(r"^#   (http\S+)", example_text(name), re.M)
    page = (Path(__file__).parents[2] / "docs" / "gallery.md").read_text(encoding="utf-8")
    assert sources or name == "press-your-luck"  # which follows no published rules
    assert [each for each in sources if f"({each})" not in page] == []


def test_a_benny_cannot_reroll_double_ones():
    door = so.Stage("door", system_of("savage-worlds").check(skill=8))
    heist, succeeds, fails_plainly = so.Heist([door], points=1), 39 / 48, 8 / 48
    assert heist.odds().hidden == pytest.approx(succeeds * (1 + fails_plainly), abs=1e-12)
    assert engines_agree(heist)


@pytest.mark.parametrize("name", GAMES)
def test_a_system_takes_under_25_lines(name):
    system = re.search(r"^\[\[systems\]\].*?(?=\n\n)", example_text(name), re.M | re.S)
    assert len(system[0].splitlines()) < 25


def run(*words):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, words)))
    return stopped.value.code


@pytest.mark.parametrize("name", GAMES)
def test_init_writes_a_study_that_verifies_and_compares(name, tmp_path):
    path = tmp_path / "mine.toml"
    assert run("init", path, "--example", name) == 0
    assert run("verify", path, "--update") == run("verify", path) == 0
    assert {"fate", system_of(name).name} < set(so.load_study(path)["other-games"]["system"])


def test_an_example_is_reported(tmp_path):
    own_tables = example_text("Savage Worlds").rpartition("[[tables]]")[0]  # comparing is slow
    (tmp_path / "study.toml").write_text(own_tables, encoding="utf-8")
    assert (
        run("report", tmp_path / "study.toml", "-o", tmp_path / "out", "--format", "markdown") == 0
    )
    text = (tmp_path / "out" / "README.md").read_text(encoding="utf-8")
    assert "no guard rolls Notice" in text


def test_init_lists_the_examples(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run("init", "--examples") == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == NAMES
    assert run("init", "--example", "gurbs") == 2
    assert "Did you mean 'gurps'" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
