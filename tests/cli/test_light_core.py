"""The commands that print an answer need none of the libraries that a browser lacks."""

import json
import os
import subprocess
import sys
from pathlib import Path

import stealth_odds as so

HEAVY = ["pandas", "scipy", "matplotlib", "chardet", "openpyxl"]

WITHOUT_HEAVY = f"""
import contextlib, io, json, sys

sys.modules.update(dict.fromkeys({HEAVY}))  # so that importing one is an error
from stealth_odds.cli import main

answers = []
for line in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()) as out:
        try:
            main(line.split())
        except SystemExit as stop:
            answers.append([stop.code, out.getvalue()])
print(json.dumps(answers))
"""

STUDY = """
[[systems]]
name = "lantern"
sneak = "2d6 + skill"
observer = "2d6 + observer"
ties = "observer"
tiers = { untrained = 0, novice = 1, trained = 2, expert = 3, master = 4 }

[[heists]]
name = "mill"
points = 1
stages = [
    { name = "a", check = "fate.hide", set = { skill = 3, observers = 2 }, next = ["b", "c"] },
    { name = "b", check = "fate.hide", set = { skill = 3, observers = 1 }, next = [] },
    { name = "c", check = "fate.hide", set = { party = [3, 2], observers = 3 } },
]

[[tables]]
name = "alley"
check = "lantern.sneak"
set = { observers = 2 }
vary = { skill = "2..3" }
expect = { hidden = [0.5, 0.9] }

[[tables]]
name = "games"
compare = { systems = ["lantern", "fate"] }

[[tables]]
name = "patrol"
check = "lantern.sneak"
set = { skill = 3, observers = 2, legs = 3 }
survival = true
"""
STUDY += "".join(
    f'[[tables]]\nname = "{name}"\nanalysis = "{name}"\ncheck = "lantern.sneak"\n'
    f"set = {{ skill = 3, observers = 2 }}\noptions = {options}\n"
    for name, options in [
        ("levers", "{}"),
        ("rulings", "{}"),
        ("anomalies", "{}"),
        ("worth", "{}"),
        ("solve", '{ parameter = "skill", target = 0.8 }'),
        ("convert", '{ to = "fate" }'),
    ]
)
STUDY += '[[tables]]\nname = "profile"\nanalysis = "profile"\noptions = { systems = ["lantern"] }\n'
STUDY += "".join(
    f'[[tables]]\nname = "{name}"\nheist = "mill"\nanalysis = "{name}"\n'
    for name in ("stages", "routes", "plan", "weak_links")
)

IN_EACH_FORMAT = [
    "odds wod.sneak skill=7 observers=5,4",
    "odds wod.sneak --vary skill=1..3 --vary observers=4,5",
    "odds fate.hide observers=2 party=4,3 --vary legs=1..3",
    "odds lantern.sneak --study old.toml observers=2 --vary skill=0..2",
    "odds mill --study old.toml --vary points=0..2",
    "compare all --study old.toml",
    "compare wod fate --vary conditions=poor,good",
    "roll 2d6",
]
COMMANDS = [
    *(
        (f"{line} --format {format}", 0)
        for line in IN_EACH_FORMAT
        for format in ("table", "markdown", "csv", "json")
    ),
    ("heist old.toml", 0),
    ("tune old.toml", 0),
    ("diff old.toml new.toml", 0),
    ("diff old.toml new.toml --format markdown", 0),
    ("verify old.toml", 1),  # it misses its target
    ("verify new.toml", 0),
]


def test_commands_print_the_same_answers_without_the_heavy_libraries(run):
    Path("old.toml").write_text(STUDY)
    new = STUDY.replace('"observer"', '"sneak"').replace("2d6 + skill", "2d6 + skill + 1")
    Path("new.toml").write_text(new)
    run("verify old.toml --update", 1)
    run("verify new.toml --update")
    light = subprocess.run(
        [sys.executable, "-c", WITHOUT_HEAVY, *(line for line, _ in COMMANDS)],
        env=os.environ | {"PYTHONPATH": str(Path(so.__file__).parents[1])},
        capture_output=True,
        text=True,
    )
    assert light.returncode == 0, light.stderr
    for (line, code), answer in zip(COMMANDS, json.loads(light.stdout), strict=True):
        assert answer == [code, run(line, code)], line
        assert answer[1], line
