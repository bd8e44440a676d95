"""Input at a limit is worked out in 2 GB of memory, and input past it is refused with the cause."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import stealth_odds as so
from stealth_odds import limits

FATE = so.fate.Hide(skill=3, observers=2)
WOD = so.wod.Sneak(skill=7, observers=4)
D20 = so.d20_modern.Hide(skill=8, observers=4, ties="reroll")
SHARPER = {"observer_modifier": 1}
MANUAL = Path(__file__).parent.parent / "docs" / "limits.md"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def heist(check, stages=1, must_pass=0, **rules):
    return so.Heist([so.Stage(f"s{n}", check, must_pass=must_pass) for n in range(stages)], **rules)


def forks(count):
    """A heist with two ways on from each of `count` stages."""
    stages = []
    for n in range(count):
        stages += [
            so.Stage(f"hall {n}", FATE, next=[f"left {n}", f"right {n}"]),
            so.Stage(f"left {n}", FATE, next=f"hall {n + 1}"),
            so.Stage(f"right {n}", FATE),
        ]
    return so.Heist([*stages, so.Stage(f"hall {count}", FATE)])


def many_amounts_of_loot():
    rooms = [so.Stage(f"s{n}", FATE, on_pass={"loot": 2**n}) for n in range(9)]
    return so.Heist([*rooms, so.Stage("safe", FATE, must_pass=20)], alarm=20)


def spread_of_faces(dice, sides):
    return so.roll(so.faces([so.d(sides)] * dice).read(lambda faces: faces[0] - faces[-1]))


def cases(body):
    Path("cases.csv").write_text("skill,observers\n" + body)
    return so.load_cases("cases.csv", "fate.hide")


def crew_of(size, check):
    return so.Scene(check, party=range(1, size + 1), group="half")


PAST = {
    "to 500, not 501": lambda: WOD.replace(skill=501),
    "observers takes at most 100": lambda: D20.replace(observers=range(101)),
    "party takes at most 50": lambda: so.Scene(D20, party=range(51)),
    "legs must be a whole number from 1 to 1,000": lambda: so.Scene(D20, legs=1001),
    "1,001,000 cells": lambda: so.sweep(D20, skill=range(1001), observers=range(1000)),
    "1,001,000 combinations": lambda: so.tune(
        {"goal": (D20, 0, 1)}, {"modifier": range(-500, 501), "observer_modifier": range(1000)}
    ),
    "too many different sets of faces": lambda: spread_of_faces(15, 10).mean,
    "1 to 100 stages": lambda: heist(FATE, 101),
    "22,500 situations": lambda: heist(FATE, 9, must_pass=50, alarm=50),
    "512 routes": lambda: so.routes(forks(9)),
    "boosts in over 5,000 ways": lambda: heist(crew_of(13, WOD), points=13).odds(),
    "Over all its stages": lambda: heist(
        crew_of(4, FATE), 8, must_pass=50, alarm=50, points=50
    ).odds(),
    "over 50,000 situations": lambda: many_amounts_of_loot().odds(),
    "Fewer stages": lambda: heist(
        crew_of(10, WOD), 20, alarm=50, points=10, per_alert=SHARPER
    ).odds(),
    "101,000 cells": lambda: so.share(D20, "odds.html", skill=range(101), observers=range(1000)),
    "over 5,000,000 cells": lambda: cases("1,1" + "," * 5_000_000),
    "5,000,000 cells, counting the empty": lambda: cases("1,1" + "\n" * 5_000_000),
}


@pytest.mark.parametrize("cause", PAST)
def test_input_past_a_limit_is_refused_with_its_cause(cause):
    with pytest.raises(so.InputError, match=cause):
        PAST[cause]()


def test_rows_past_the_limit_are_not_read(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 100)
    assert len(cases("1,1\n" * 100).checks) == 100
    for body in "1,1\n" * 101, "1,1\n" * 1000 + '"a quote that is never closed':
        with pytest.raises(so.InputError, match="1 to 100 cases"):
            cases(body)


def test_a_plan_counts_the_memory_of_each_roll_once(monkeypatch):
    """Sharper guards make a new roll at each level of alert, and unchanged guards share one."""
    monkeypatch.setattr(limits, "PLAN_BYTES", 12_000_000)
    crew = crew_of(4, D20)
    assert 0 < heist(crew, must_pass=1, alarm=6, points=1).odds().hidden < 1
    with pytest.raises(so.TooLargeError, match="Over all its stages"):
        heist(crew, must_pass=1, alarm=6, points=1, per_alert=SHARPER).odds()


def work_at_the_limits():
    assert len(so.sweep(D20, skill=range(1000), observers=range(1000))) == 1_000_000
    # The highest of n dice is over x unless all are x or less, and the lowest mirrors it.
    highest = sum(1 - (x / 10) ** 14 for x in range(10))
    assert abs(spread_of_faces(14, 10).mean - (2 * highest - 11)) < 1e-9
    middle = so.roll(so.highest(*[so.d(20)] * 8, keep=6, drop=1))
    assert abs(middle.mean - 6 * 10.5) < 1e-9  # what is dropped at one end mirrors the other
    pools = so.wod.Sneak(skill=500, observers=range(401, 501))
    scene = so.Scene(pools, party=range(451, 501), legs=1000, alarm=500, group="half")
    assert 0 < scene.odds().hidden < 1
    assert 0 < heist(crew_of(12, WOD), points=50).odds().hidden < 1


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems do not enforce the cap.")
def test_input_at_the_limits_fits_in_2_gb():
    program = (
        "import resource, runpy; resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)); "
        f"runpy.run_path({__file__!r})['work_at_the_limits']()"
    )
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", program], env=one_thread, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_the_manual_gives_each_figure(name):
    figure = getattr(limits, name)
    written = f"{figure // 1_000_000} MB" if name.endswith("BYTES") else f"{figure:,}"
    assert f" {written} " in MANUAL.read_text(encoding="utf-8").replace("±", "").replace(", ", " ")
