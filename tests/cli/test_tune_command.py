"""Each printed edit is typed into the study as a person would, and `verify` must then pass."""

import re
import tomllib
from pathlib import Path

import pytest

from stealth_odds.study_tuning.formulas import nearby_formulas
from stealth_odds.study_tuning.search import StudySearch
from stealth_odds.study_tuning.summary import Tuning
from tests.cli.test_commands import installed

STUDY = Path("s.toml")
# 2d6 reaches 7 on 21 throws of 36 (58.33%), and passes it on 15 (41.67%).
SYSTEM = """[[systems]]
name = "alleys"
sneak = "2d6+skill"
observer = "7+observer"
ties = "observer"  # for now
tiers = [-1, 0, 1, 2, 3]
"""
TABLE = '\n[[tables]]\nname = "docks"\ncheck = "alleys.sneak"\nexpect = { hidden = [0.55, 0.60] }\n'
EVEN = SYSTEM + TABLE + "set = { skill = 1, observers = 1 }\n"
HEIST = """
[[heists]]
name = "job"
check = "alleys.sneak"
crew = { rogue = 1 }
expect = { hidden = [0.33, 0.35] }

[[heists.stages]]
name = "yard"
set = { observers = 1 }

[[heists.stages]]
name = "vault"
set = { observers = 1 }
"""
FIVE_E = """[[tables]]
name = "crew"
check = "dnd5e.stealth"
set = { observers = [3, 2] }
scene.party = { rogue = 7, bard = 3, cleric = 2, fighter = { skill = 0, disadvantage = true } }
expect = { hidden = [0.50, 0.65] }

# The rogue goes ahead.
[[tables]]
name = "rogue alone"
check = "dnd5e.stealth"
expect = { hidden = [0, 0.90] }

[tables.set]
skill = 7
observers = [3, 2]
"""


def follow(advice):
    """Makes the printed edit, and returns the lines that it typed."""
    edit = advice.partition("as they are now:\n\n")[2]
    lines, typed = STUDY.read_text().splitlines(), []
    for step in reversed(edit.strip().split("\n\n")):
        heading, *new = step.splitlines()
        found = re.fullmatch(r"# (Replace|Add this after) line (\d+), which reads: (.*)", heading)
        number = int(found[2])
        assert lines[number - 1].strip() == found[3]
        lines[number - (found[1] == "Replace") : number] = new
        tomllib.loads(step)
        typed = new + typed
    STUDY.write_text("\n".join(lines))
    return typed


def test_from_a_missed_target_to_its_fix_with_the_installed_command():
    STUDY.write_text(FIVE_E)
    assert "run: stealth-odds tune s.toml" in installed("verify s.toml --update", 1)
    advice = installed("tune s.toml --over group=all,majority,half --over ties=sneak,observer")
    assert (
        "targets: half of the party needing to hide (now all) and ties going to the guard" in advice
    )
    assert re.search(r"crew +50% to 65% +3.30% +61.70%", advice)
    assert STUDY.read_text() == FIVE_E
    Path("first.toml").write_text(FIVE_E)
    follow(advice)
    installed("verify s.toml --update")
    assert "1 design target won" in installed("diff first.toml s.toml")


EDITS = {
    "a ruling of the system": (EVEN, "", ['ties = "sneak"  # for now']),
    "a formula": (EVEN, "--over sneak={d6,d6}kh1+skill,2d6+skill+1", ['sneak = "2d6+skill+1"']),
    "the observer's formula": (
        EVEN,
        "--over alleys.observer=6+observer",
        ['observer = "6+observer"'],
    ),
    "a new value": (
        EVEN,
        "--over modifier=-2..2",
        ["set = { skill = 1, observers = 1, modifier = 1 }"],
    ),
    "the system's own parameter": (
        EVEN.replace('+skill"', '+skill+cover"\nparameters = { cover = 0 }'),
        "--over cover=0..2",
        ["parameters = { cover = 1 }"],
    ),
    "the system's own choice": (
        EVEN.replace(
            '+skill"',
            '+skill+light"\nparameters.light = { default = "dim", choices = { dim = 0, low = 1 } }',
        ),
        "--over light=low",
        ['parameters.light = { default = "low", choices = { dim = 0, low = 1 } }'],
    ),
    "the system's group rule": (
        SYSTEM + TABLE + "set = { observers = 1, party = [0, 0, -1] }",
        "--over group=any,half --over observer_modifier=1..2",
        ['group = "any"'],
    ),
    "a fixed target": (
        SYSTEM.replace('observer = "7+observer"', "target = 9").replace("ties", "# ties")
        + TABLE
        + "set.skill = 1",
        "--over target=6..10",
        ["target = 8"],
    ),
    "a list": (EVEN, "--over observers=[0,0],3", ["set = { skill = 1, observers = [0, 0] }"]),
    "a table's own spelling": (
        SYSTEM + TABLE + 'Set = { skill = 1, observers = 1, Ties = "observer" }',
        "",
        ['Set = { skill = 1, observers = 1, Ties = "sneak" }'],
    ),
    "dotted keys": (
        SYSTEM + TABLE + "set.skill = 1\nset.observers = 1",
        "--over modifier=1",
        ["set.modifier = 1"],
    ),
    "a table with no set": (
        SYSTEM + TABLE + "vary = { skill = [1], observers = [1] }\n\n# Next\n[tiers]",
        "--over modifier=1",
        ["set = { modifier = 1 }"],
    ),
    "a case table": (
        SYSTEM + TABLE + 'cases = "c.csv"',
        "--over modifier=1",
        ["set = { modifier = 1 }"],
    ),
    "a member": (
        SYSTEM + TABLE + "set = { observers = 1, party = { ann = 1 } }",
        "--over ann.modifier=1",
        ['set = { observers = 1, party = { ann = 1 }, "ann.modifier" = 1 }'],
    ),
    "a comparison": (
        SYSTEM + TABLE.replace('check = "alleys.sneak"', 'compare = { systems = "alleys" }'),
        "--over modifier=1",
        ["set = { alleys = { modifier = 1 } }"],
    ),
    "a heist's system": (SYSTEM + HEIST, "", ['ties = "sneak"  # for now']),
    "a heist's formula": (SYSTEM + HEIST, "--over sneak=2d6+skill+1", ['sneak = "2d6+skill+1"']),
    "every stage": (SYSTEM + HEIST, "--over modifier=1", ["set = { modifier = 1 }"]),
    "every stage that rolls": (
        SYSTEM + HEIST + '[[heists.stages]]\nname = "gate"\ncheck = false\n',
        "--over modifier=1",
        ["set = { modifier = 1 }"],
    ),
    "every stage but one that has its own": (
        SYSTEM + HEIST + '[[heists.stages]]\nname = "up"\nset = { observers = -9, modifier = 3 }',
        "--over modifier=1",
        ["set = { modifier = 1 }", "set = { observers = -9, modifier = 1 }"],
    ),
    # Its own suggestions. A stage is passed 15 times in 36, or 21 with a lesser guard.
    "a stage's guard": (
        SYSTEM + HEIST.replace("0.33, 0.35", "0.24, 0.25"),
        "",
        ["set = { observers = 0 }"],
    ),
    "one guard fewer": (
        SYSTEM.replace('"7+observer"', '"2d6+observer"')
        + HEIST.replace("0.33, 0.35", "0.1968, 0.1969").replace("s = 1 }", "s = [1, 1] }", 1),
        "",  # 2d6 beats 2d6 575 times in 1,296
        ["set = { observers = 1 }"],
    ),
    "a constant of the game, before the modifier that does the same": (
        EVEN.replace("0.55, 0.60", "0.72, 0.73"),
        "",
        ['observer = "5+observer"'],
    ),
    "one heist of two": (
        SYSTEM
        + HEIST.replace("0.33, 0.35", "0.17, 0.18")
        + HEIST.replace('"job"', '"raid"').replace("0.33, 0.35", "0.65, 0.67"),
        "",
        ["alarm = 2"],
    ),
    "each stage": (
        SYSTEM + HEIST,
        "--over yard.observers=0,2 --over vault.rogue.skill=2",
        ["set = { observers = 0 }", 'set = { observers = 1, "rogue.skill" = 2 }'],
    ),
    "a heist's alarm": (
        SYSTEM + HEIST.replace("0.33, 0.35", "0.65, 0.67"),
        "--over alarm=2",
        ["alarm = 2"],
    ),
    "a table of a heist": (
        SYSTEM
        + HEIST.replace("expect", "# expect")
        + '[[tables]]\nname = "t"\nheist = "job"\nexpect.hidden = [0.24, 0.25]\n'
        + "set = { yard.modifier = -1 }",
        "--over yard.modifier=0..2",
        ["set = { yard.modifier = 1 }"],
    ),
    "tables that stand apart": (
        EVEN + HEIST + TABLE.replace("docks", "quay") + "set = { skill = 0, observers = 0 }",
        "--over ties=sneak",
        ['ties = "sneak"  # for now'],
    ),
}


@pytest.mark.parametrize(("study", "options", "typed"), EDITS.values(), ids=EDITS)
def test_the_printed_edit_works(run, study, options, typed):
    STUDY.write_text(study)
    Path("c.csv").write_text("label,skill,observers\ngate,1,1\nquay,2,2\n")
    run("verify s.toml --update", 1)
    assert follow(run(f"tune s.toml {options}")) == typed
    run("verify s.toml --update")
    assert "already meets every design target" in run("tune s.toml")


def test_a_parameter_that_one_table_varies_changes_only_in_the_others(run):
    varied = TABLE.replace("docks", "quay").replace("0.55, 0.60", "0.2, 0.45")
    STUDY.write_text(EVEN + varied + "set = { skill = 1, observers = 1 }\nvary.modifier = [-1, 0]")
    assert len(follow(run("tune s.toml --over modifier=1"))) == 1
    run("verify s.toml --update")


def test_it_says_which_targets_it_cannot_tune_and_whether_they_are_left_missed(run):
    survival = TABLE.replace("docks", "route") + "survival = true\nscene = { legs = 2 }\n"
    STUDY.write_text(EVEN + survival + "set = { skill = 1, observers = 1 }")
    advice = run("tune s.toml", 1)
    assert "cannot be tuned\n  route (hidden from 55% to 60%): the rows of a survival" in advice
    assert "That leaves route (hidden from 55% to 60%) missed." in advice
    STUDY.write_text(SYSTEM + survival + "set = { skill = 1, observers = 1 }")
    assert "no design target that can be tuned. Not route" in run("tune s.toml", 2)
    assert "tune" not in run("verify s.toml --update", 1)


def test_when_nothing_fits_it_shows_the_nearest_misses(run):
    STUDY.write_text(EVEN)
    advice = " ".join(run("tune s.toml --over modifier=-1,2", 1).split())
    assert advice.startswith(
        "A near miss: a modifier of +2 (now 0) row target now after docks 55% to 60% 41.67% 72.22%"
    )
    assert "Nothing meets every target, out of 3 combinations" in advice


def test_a_formula_that_the_system_forbids_is_skipped(run):
    STUDY.write_text(EVEN.replace("tiers", "dramatic = { natural = 2 }\ntiers"))
    advice = run("tune s.toml --over sneak=3d6+skill,2d6+skill+1")
    assert "Skipped a sneak's roll of 3d6+skill" in advice
    assert follow(advice) == ['sneak = "2d6+skill+1"']


def test_an_edit_that_would_break_another_table_is_not_printed(run):
    varied = '[[tables]]\nname = "t"\ncheck = "alleys.sneak"\nset.observers = 1\nvary.skill = [-1]'
    STUDY.write_text(EVEN.replace("[-1, 0, 1, 2, 3]", "[1, 2, 3, 4, 5]") + varied)
    assert "s.toml: table 't'" in run("tune s.toml --over sneak=d12+d(skill)+2", 2)


def test_a_stage_that_stands_apart_from_its_heist_is_edited_where_it_stands(run):
    heist, heading, vault = HEIST.rpartition("[[heists.stages]]")
    STUDY.write_text(heist + SYSTEM + heading + vault)
    (line,) = follow(run("tune s.toml --over vault.modifier=3"))
    assert "modifier = 3" in line
    assert STUDY.read_text().index(line) > STUDY.read_text().index("[[systems]]")


def test_a_priced_change_says_what_it_costs(run):
    table = TABLE.replace("alleys.sneak", "fate.hide")
    STUDY.write_text(table + "set = { skill = 1, observers = 2 }")
    assert "1 invoke (now 0), for 1 fate point in all" in run("tune s.toml --over invokes=0..2")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--over modifer=1", "Did you mean 'modifier'"),
        ("--over modifier", "Expected NAME=VALUE"),
        ("--over modifier=lots", "modifier must be a whole number"),
        ("--over modifier=,", "no values"),
        ("--over skill=1..3", "gives it a value row by row"),
        ("--over sneak=2d6+*", "The formula '2d6+*'"),
        ("--over streets.sneak=2d6+skill", "Unknown system of this study 'streets'"),
        ("--over modifier=-1000..1000 --over observer_modifier=-1000..1000", "too many to try"),
    ],
)
def test_bad_input(run, options, message):
    STUDY.write_text(SYSTEM + TABLE + "set.observers = 1\nvary.skill = [1, 2]")
    assert message in run(f"tune s.toml {options}", 2)


def test_a_target_on_one_row_gives_its_number(run):
    STUDY.write_text(EVEN)
    assert "hidden from 55% to 60%, and it is 41.67%." in run("verify s.toml --update", 1)
    assert "missed, at 41.67%" in run("diff s.toml s.toml")


def test_an_edit_names_the_list_that_it_follows_and_the_other_tables_that_it_moves(run):
    system = SYSTEM + 'rulings = [\n  "Ours.",\n]\n'
    pair = "set = { observers = 1, party = [1, 1] }\n"
    other = '[[tables]]\nname = "roofs"\ncheck = "alleys.sneak"\n' + pair
    # Either of two who each pass 15 times in 36 is enough 65.97% of the time.
    STUDY.write_text(system + TABLE.replace("0.55, 0.60", "0.65, 0.66") + pair + other)
    advice = run("tune s.toml --over group=any")
    assert "The smallest change also moves the table roofs." in advice
    assert '# Add this after line 9, the ] that ends: rulings = [\ngroup = "any"' in advice


def test_a_circumstance_is_offered_only_after_the_rules_and_is_called_one(run):
    STUDY.write_text(EVEN)
    rules, _, circumstances = run("tune s.toml").partition("Circumstances that fit")
    assert "ties going to the sneak (now the guard)" in rules
    assert "a guard's roll of 6+observer (now 7+observer)" in rules
    assert "modifier" not in rules
    assert re.search(r"a modifier of \+1 \(now 0\) +58.33%", circumstances)
    STUDY.write_text(TABLE.replace("alleys", "pf2e") + "set = { skill = 0, observers = 1 }")
    assert "No small change to the rules alone does it." in run("tune s.toml")


def test_a_study_is_tuned_in_memory_and_any_fit_can_be_made():
    tuning = Tuning(StudySearch(STUDY, text=EVEN))
    assert tuning.succeeded
    assert tuning.fix.text == EVEN.replace('ties = "observer"', 'ties = "sneak"')
    assert tuning.offers(2)[1].text == EVEN.replace("7+observer", "6+observer")
    assert next(tuning.blocks()).table.rows[0][-1].text == "58.33%"
    assert not STUDY.exists()


@pytest.mark.parametrize(
    ("formula", "one_step_up"),
    [
        ("7+observer", ["8+observer"]),
        ("4", ["5"]),
        ("(skill + 2)d6>=5", ["(skill + 3)d6>=5", "(skill + 2)d6>=6"]),
        ("(skill)d10>=8f1", ["(skill)d10>=9f1"]),
        ("4d6kh3+2d8+skill*2+d{1,2}", []),
    ],
)
def test_only_a_formulas_constants_are_stepped(formula, one_step_up):
    assert [text for text, _ in nearby_formulas(formula)][1::4] == one_step_up
