import io
import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

import matplotlib.image
import pandas as pd
import pytest

import stealth_odds as so

COMMAND = Path(sysconfig.get_path("scripts"), "stealth-odds")
RULES = """import stealth_odds as so

class Coin(so.Opposed, name="coin.sneak"):
    skill: int

    def contest(self):
        return so.Contest(sneak=so.d(4) + 4 // self.skill, observers=4, ties="observer")
"""


def installed(line, code=0):
    done = subprocess.run([COMMAND, *line.split()], capture_output=True, encoding="utf-8")
    assert (done.returncode, "Traceback" in done.stderr) == (code, False), done.stderr
    return done.stderr if code == 2 else done.stdout


def edit(name, old, new):
    assert old in Path(name).read_text()
    Path(name).write_text(Path(name).read_text().replace(old, new))


def read(csv):
    return pd.read_csv(io.StringIO(csv))


def test_a_study_from_init_to_a_typo_with_the_installed_command():
    installed("init")
    installed("verify study.toml --update")
    assert "none changed" in installed("verify study.toml")
    edit("study.toml", '"reroll"', '"sneak"')
    edit("study.baseline/the-vault.csv", "\n2,0,", "\n2,,")
    Path("study.baseline/levers.csv").unlink()
    found = installed("verify study.toml", 1)
    assert "ruling ties changed from reroll to sneak" in found
    assert re.search(r"skill=4 speed=full +hidden +33.31% +35.88% +\+2.56", found)
    assert "(empty)" in found
    assert "missing" in found
    edit("study.toml", "cover =", "covr =")
    assert "Did you mean 'cover'" in installed("verify study.toml", 2)


def test_help_imports_nothing_slow():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "stealth_odds", "--help"],
        capture_output=True,
        text=True,
    )
    assert "Examples:" in done.stdout
    assert not re.search(r"\| +(numpy|pandas|pydantic|matplotlib)$", done.stderr, re.M)


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([COMMAND, "list"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_ctrl_c_is_quiet(run):
    Path("slow.py").write_text("raise KeyboardInterrupt")
    assert run("list --load slow.py", 130) == ""


@pytest.mark.parametrize("name", ["list", "odds", "compare", "roll", "init", "report", "verify"])
def test_each_command_has_examples(run, name):
    assert re.search(rf"Examples:\s+stealth-odds {name}", run(f"{name} --help"))


def test_version(run):
    assert re.fullmatch(r"stealth-odds \d+\.\d+\S*\n", run("--version"))


def test_list(run):
    listed = run("list")
    for name, check in so.all_checks().items():
        assert name in listed
        described = run(f"list {name}")
        assert all(f"\n  {parameter} " in described for parameter in check.declared)
    assert re.search(r"Rulings.*ties = observer", run("list FATE.hide"), re.S)


def test_odds_in_each_format(run):
    assert re.search(r"hidden +65.70%", run("odds wod.sneak skill=3"))
    line = "odds wod.sneak skill=9 --vary skill=1..2 --format"
    assert read(run(f"{line} csv"))["hidden"].tolist() == pytest.approx([0.3, 0.51])
    assert [row["hidden"] for row in json.loads(run(f"{line} json"))] == pytest.approx([0.3, 0.51])
    assert "| 51.00% |" in run(f"{line} markdown")


def test_lists_are_one_value_and_vary_makes_rows(run):
    found = json.loads(run("odds wod.sneak skill=7 --vary observers=[5,4],3 --format json"))
    assert [row["observers"] for row in found] == [[5, 4], [3]]
    (both,) = json.loads(run("odds wod.sneak skill=7 observers=5,4 --format json"))
    assert both["hidden"] == pytest.approx(found[0]["hidden"])


def test_a_scene(run):
    (row,) = json.loads(run("odds blades.prowl group=all party=1,1 legs=2 --format json"))
    assert row["hidden"] == pytest.approx(0.5**4)


@pytest.mark.parametrize("line", ["odds wod.sneak skill=3", "compare wod"])
def test_a_sample_says_so_and_repeats_with_its_seed(run, line):
    first, again, other = (run(f"{line} --trials 2000 --seed {seed}") for seed in (1, 1, 2))
    assert first == again != other
    assert "2,000 trials" in first


def test_compare(run):
    assert max(map(len, run("compare").splitlines())) <= 80
    found = read(run("compare fate observers=trained,novice --vary party=1..2 --format csv"))
    assert found["observer_rating"].tolist() == ["2, 1", "2, 1"]
    assert found["party"].tolist() == [1, 2]
    assert len(read(run("compare all --format csv"))) == len(so.all_systems())


def test_a_narrow_terminal_cuts_no_number(run, monkeypatch):
    wide = re.findall(r"[\d.]+%", run("compare"))
    monkeypatch.setenv("COLUMNS", "20")
    assert re.findall(r"[\d.]+%", run("compare")) == wide


def test_odds_can_give_means(run):
    assert re.search(r"\nmean total +4.47$", run("odds blades.prowl skill=2 --means"))  # 161 / 36
    assert "leave out --vary" in run("odds blades.prowl --vary skill=1..3 --means", 2)


def test_roll(run):
    assert re.search(r"\n10 +16.67% +58.33%", run("roll 2d6+skill skill=3"))
    assert read(run("roll d4-d4 --format csv"))["value"].tolist() == [-3, -2, -1, 0, 1, 2, 3]


@pytest.mark.parametrize("option", ["--dialect roll20", "dialect=Roll20"])
def test_roll_takes_a_dialect(run, option):
    assert "showing 4 or more" in run(f"roll 5d6>4 {option}")


def test_a_chart_replaces_our_own_but_never_a_users_file(run):
    run("odds wod.sneak skill=3 --plot a.svg")
    run("roll 2d6 --plot a.svg")
    assert "2d6" in "".join(ElementTree.parse("a.svg").getroot().itertext())
    run("compare --plot charts/a.png")
    assert matplotlib.image.imread("charts/a.png").std() > 0
    Path("mine.svg").write_text("<svg/>")
    assert "not ours" in run("roll 2d6 --plot mine.svg", 2)
    assert Path("mine.svg").read_text() == "<svg/>"


def test_init_never_overwrites(run):
    Path("study.toml").write_text("mine")
    assert "already exists" in run("init", 2)
    assert Path("study.toml").read_text() == "mine"


def test_the_starters_commented_examples_work(run):
    run("init rules")
    study = Path("rules/study.toml")
    study.write_text(re.sub(r"^# (?=\[\[|\w+ = )", "", study.read_text(), flags=re.M))
    Path("rules/encounters.csv").write_text("label,skill\n[red]x[/]\x1b[2J,3\n")
    run(f"verify {study} --update")
    assert "my_game.sneak" in run(f"list --study {study}")
    assert "44.37%" in run(f"odds my_game.sneak skill=1 observers=1 --study {study}")
    assert "my_game" in run(f"compare --study {study}")
    edit("rules/encounters.csv", ",3", ",4")
    assert r"[red]x[/]\x1b[2J" in run(f"verify {study}", 1)
    assert "### encounters" in run(f"verify {study} --format markdown", 1)


@pytest.mark.parametrize("source", ["coin_rules.py", "coin_rules"])
def test_own_python_is_loaded_only_on_request(run, source):
    Path("coin_rules.py").write_text(RULES)
    Path("s.toml").write_text('[[tables]]\nname = "t"\ncheck = "coin.sneak"\nset.skill = 2')
    assert "--load" in run("verify s.toml", 2)
    run(f"verify s.toml --update --load {source}")
    assert Path("s.baseline/t.csv").read_text().endswith(",0.5\n")
    found = run(f"odds coin.sneak skill=0 --load {source}", 2)
    assert "coin_rules.py, line 7: ZeroDivisionError" in found
    sys.modules.pop("coin_rules", None)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = (", "SyntaxError"),
        ("import absent_module", "ModuleNotFoundError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("import stealth_odds as so; so.wod.Sneak(skil=1)", "Unknown wod.sneak parameter"),
    ],
)
def test_an_error_in_own_python_names_its_line(run, code, message):
    Path("rules.py").write_text(f"\n{code}")
    place, line = run("list --load rules.py", 2).splitlines()
    assert f"rules.py, line 2: {message}" in place
    assert line == f"    {code}"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("odds wod.snek", "Did you mean 'wod.sneak'"),
        ("odds wod.sneak", "needs skill"),
        ("odds wod.sneak skill 7", "Expected NAME=VALUE"),
        ("odds wod.sneak skill=[/bold]", "not '[/bold]'"),
        ("odds wod.sneak skill=1 Skill=2", "given twice"),
        ("odds wod.sneak skill=1 --seed 1", "give --trials too"),
        ("odds wod.sneak skill=1 --trials 0", "trials"),
        ("odds wod.sneak skill=1 --format xml", "csv"),
        ("odds wod.sneak skill=1 --plot a.doc", ".png"),
        ("odds wod.sneak party=3,3 observers=1 --vary skill=1..3", "skill has no effect"),
        ("odds wod.sneak party=3,3 observers=1 skill=5", "skill has no effect"),
        ("odds wod.sneak party=ada:3 observers=1 skill=5", "skill has no effect"),
        ("compare skill=exprt", "Did you mean 'expert'"),
        ("compare woD,fat", "Did you mean 'fate'"),
        ("roll d1!", "d1!"),
        ("roll d6+skill skill=x", "skill must be a whole number"),
        ("verify absent.toml", "Cannot read absent.toml"),
        ("verify .", "Cannot read"),
        ("list --load absent.py", "no such Python file"),
        ("list --load json.absent", "Cannot load json.absent"),
    ],
)
def test_bad_input_exits_with_2(run, line, message):
    assert message in run(line, 2)


@pytest.mark.parametrize(
    ("words", "as_ratings", "as_sizes"),
    [
        ("party=4", [1 - 0.7**4], [0.657**4]),
        ("--vary party=1,2", [0.3, 0.51], [0.657, 0.657**2]),
        ("--vary party=1..2", [0.3, 0.51], [0.657, 0.657**2]),
    ],
)
def test_a_bare_party_is_refused_with_two_spellings_that_work(run, words, as_ratings, as_sizes):
    spellings = re.findall(r'(?:--vary )?"party=.*?"', run(f"odds wod.sneak {words}", 2))
    for spelled, hidden in zip(spellings, [as_ratings, as_sizes], strict=True):
        found = read(run(f"odds wod.sneak --format csv {' '.join(shlex.split(spelled))}"))
        assert found["hidden"].tolist() == pytest.approx(hidden)


@pytest.mark.parametrize(
    ("words", "lowest", "highest"),
    [("-d6", -6, -1), ("-1+d6", 0, 5), ("-2d20kh1+x x=3", -17, 2)],
)
def test_dice_may_start_with_a_minus_sign(run, words, lowest, highest):
    for line in f"roll {words} --format csv", f"roll --format csv -- {words}":
        assert read(run(line))["value"].tolist() == list(range(lowest, highest + 1))
    assert "Examples:" in run("roll -h")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("odds fate.hide observers=2 party=3,3,3 legs=4 invokes=3", "36 fate points in all"),
        ("odds shadowrun.sneak skill=6 observers=4 karma=3", "6 Karma points in all"),
        ("odds shadowrun.sneak skill=6 observers=4 karma=3 --trials 100", "6 Karma points in all"),
        ("odds shadowrun.sneak skill=6 observers=4 karma=3 --format markdown", "6 Karma points"),
        ("odds shadowrun.sneak skill=6 observers=4 --vary karma=3", "hidden Karma points in all"),
        ("odds fate.hide skill=3 observers=2 legs=12 --vary invokes=0,3", " 36"),
        ("odds fate.hide observers=2 legs=12 --vary invokes=0,3 --vary skill=1..3", "36 fate"),
        ("list shadowrun.sneak", "karma=3 costs 6 Karma points in all"),
        ("odds wod.sneak --vary party=[4] --vary legs=1,2", "one sneak, rated 4"),
    ],
)
def test_prices_and_a_party_of_one_are_spelled_out(run, line, words):
    assert words in " ".join(run(line).split())


def test_list_gives_a_checks_outcomes_marks_and_spends(run):
    assert "  - Invoke: 1 fate point, up to 2 times per sneak on each roll.\n" in run(
        "list fate.hide"
    )
    assert "  success: full success; partial success\n" in run("list blades.prowl")
    shadowing = run("list wod.shadow")
    assert "Marks, which can come with an outcome\n  suspicion\n" in shadowing
    assert "buy in a heist" not in shadowing  # it is many rolls, and points go on one


def test_an_unknown_check_may_be_a_studys_own(run):
    assert "--study FILE" in run("odds savage_worlds.sneak skill=8", 2)
