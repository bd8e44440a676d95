import re
import shutil
from pathlib import Path

import pytest

import stealth_odds as so
from stealth_odds.analysis.results.columns import Unit
from stealth_odds.baselines.precision import agree
from stealth_odds.baselines.verification import run_verify

# With no observers, n dice stay hidden unless all miss: 1 - 0.7^n.
STUDY = '[[tables]]\nname = "t"\ncheck = "wod.sneak"\nvary = { skill = "1..3" }\n'
EVEN = '[[tables]]\nname = "t"\ncheck = "fate.hide"\nset = { skill = 2, observers = 2 }\n'
PATH, BASELINE = Path("s.toml"), Path("s.baseline/t.csv")


@pytest.fixture(autouse=True)
def _recorded(_in_a_folder_of_its_own):
    record(STUDY)


def record(text):
    PATH.write_text(text)
    so.verify(PATH, update=True)


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), flags=re.M)
    assert count
    path.write_bytes(text.encode())


def failure():
    with pytest.raises(AssertionError) as caught:
        so.verify(PATH)
    return " ".join(str(caught.value).split())


def test_a_baseline_records_its_version_its_settings_and_exact_values():
    lines = BASELINE.read_text().splitlines()
    assert lines[0] == "# stealth-odds baseline 3 of t"
    assert {"# ruling both_fail = hidden", "# rule again = 10"} <= set(lines)
    assert [line.split(",")[-1] for line in lines[-4:]] == ["hidden", "0.3", "0.51", "0.657"]


def test_a_missing_baseline_fails_and_is_not_written():
    shutil.rmtree(BASELINE.parent)
    assert "baseline is missing" in failure()
    assert not BASELINE.parent.exists()


def test_a_changed_ruling_is_named_with_its_cells_largest_first():
    record(EVEN)
    edit(PATH, "skill", 'ties = "sneak", skill')
    found = failure()
    assert "Cause: ruling ties changed from observer to sneak" in found
    assert "change the only row hidden 41.56% 58.44% +16.87" in found
    record(STUDY)
    PATH.write_text(STUDY + "set.modifier = 1")
    moves = [abs(float(line.split()[4])) for line in run_verify(PATH).text().splitlines()[3:6]]
    assert moves == pytest.approx([100 * (0.7**n - 0.7 ** (n + 1)) for n in (1, 2, 3)])


def test_a_changed_tier_and_changed_dice_are_named():
    own = '[[systems]]\nname="m"\nsneak="d6+skill"\nobserver="4"\nties="sneak"\ntiers=[0,1,2,3,4]\n'
    record(own + '[[tables]]\nname = "t"\ncompare = {}\n[tiers]\n')
    edit(PATH, r"\[tiers\]", "[tiers]\nwod.trained = 6")
    edit(PATH, "d6", "d8")
    assert "tier wod.trained changed from 5 to 6" in failure()
    assert "m.sneak changed from d6+skill to d8+skill" in failure()


def test_a_setting_that_moves_no_number_passes_with_a_note_until_an_update():
    PATH.write_text(STUDY + 'set.both_fail = "noticed"')
    result = run_verify(PATH)
    assert result.passed
    assert "both_fail changed from hidden to noticed" in result.text()
    so.verify(PATH, update=True)
    assert "both_fail" not in run_verify(PATH).text()


DAMAGE = {
    "number": (r"0\.51$", "0.52", "skill=2 hidden 52.00% 51.00% -1.00"),
    "ninth place": (r"0\.51$", "0.510000001", "0.510000001 0.51 down <0.01"),
    "empty cell": (r"0\.51$", "", "(empty) 51.00%"),
    "nan": (r"0\.51$", "NaN", "NaN 51.00%"),
    "tiny for zero": (r"^2,0,", "2,5e-9,", "<0.01% 0%"),
    "lost row": (r"^2,.*\n", "", "1 row is not in the baseline: skill=2"),
    "extra row": (r"^3(,.*\n)", r"3\g<1>4\1", "only in the baseline: skill=4"),
    "repeated row": (r"^3,.*\n", r"\g<0>\g<0>", "only in the baseline: skill=3"),
    "lost column": (r",[^,\n]*$", "", "column hidden is not in the baseline"),
    "extra column": (r"^[^#].*$", r"\g<0>,1", "column 1 is only in the baseline"),
    "lost key": (r"^skill", "rank", "column skill is not in the baseline"),
    "repeated column": (r"success", "hidden", "damaged"),
    "cut short": (r",0\.657\n", "", "damaged"),
    "no rows": (r"^\d.*\n", "", "3 rows are not"),
    "emptied": (r"(?s).+", "", "damaged"),
    "merge conflict": (r"\A", "<<<<<<< HEAD\n", "damaged"),
    "open quote": (r"^2,", '"2,', "damaged"),
}


@pytest.mark.parametrize(("pattern", "replacement", "message"), DAMAGE.values(), ids=DAMAGE)
def test_damage_fails_and_an_update_mends_it(pattern, replacement, message):
    whole = BASELINE.read_bytes()
    edit(BASELINE, pattern, replacement)
    assert message in failure()
    so.verify(PATH, update=True)
    assert BASELINE.read_bytes() == whole


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"0\.51$", "0.5100000000009"),
        (r"\n", "\r\n"),
        (r"\A", "\ufeff"),
        (r"^(1,.*\n)(2,.*\n)", r"\2\1"),
        (r"^([^#,]*),([^,]*),", r"\2,\1,"),
        (r"^# rule rote.*\n", ""),
    ],
    ids=["noise", "crlf", "byte-order mark", "row order", "column order", "a later parameter"],
)
def test_what_is_no_change_passes_and_an_update_leaves_its_bytes(pattern, replacement):
    edit(BASELINE, pattern, replacement)
    stored = BASELINE.read_bytes()
    assert run_verify(PATH).text() == "s.toml: 1 table checked, none changed."
    so.verify(PATH, update=True)
    assert BASELINE.read_bytes() == stored


def test_a_later_parameter_adds_no_failing_lever_but_a_lost_lever_fails():
    record(EVEN + 'analysis = "levers"')
    edit(BASELINE, "^invokes,.*\n", "")
    assert "not in the baseline: parameter=invokes" in failure()
    edit(BASELINE, "^# rule invokes.*\n", "")
    so.verify(PATH)


def test_an_update_keeps_the_text_of_cells_that_did_not_move():
    edit(BASELINE, r"0\.51$", "0.5100000000009")
    record(STUDY.replace("1..3", "1..4"))
    assert "0.5100000000009\n" in BASELINE.read_text()


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("5e-9", "0", False),
        ("0", "1e-100", False),
        ("1", "0.999999999999", False),
        ("1e-30", "1.1e-30", True),
        ("0.3", "0.300000000002", True),
    ],
)
def test_noise(old, new, same):
    assert agree(Unit.CHANCE, old, new) is agree(Unit.CHANCE, new, old) is same


def test_near_certainty_is_not_recorded_as_certainty():
    record(STUDY.replace("1..3", "200"))
    assert BASELINE.read_text().endswith(",0.999999999999\n")


def test_a_newer_baseline_is_neither_verified_nor_overwritten():
    edit(BASELINE, "baseline 3", "baseline 4")
    with pytest.raises(so.InputError, match="format 4"):
        so.verify(PATH, update=True)
    assert "baseline 4" in BASELINE.read_text()


def test_an_unused_baseline_fails_and_an_update_removes_only_ours():
    shutil.copy(BASELINE, BASELINE.with_name("copy.csv"))
    BASELINE.with_name("notes.txt").write_text("mine")
    PATH.write_text(STUDY.replace('"t"', '"u"'))
    assert "t.csv: unused" in failure()
    assert "not ours to delete" in run_verify(PATH, update=True).text()
    assert {path.name for path in BASELINE.parent.iterdir()} == {"copy.csv", "notes.txt", "u.csv"}
    assert "copy.csv: unused" in failure()


def test_an_update_never_overwrites_a_users_file():
    BASELINE.write_text("label,skill\nmine,3\n")
    with pytest.raises(so.InputError, match="not ours"):
        so.verify(PATH, update=True)
    assert "mine" in BASELINE.read_text()


def test_an_error_in_a_later_table_updates_nothing():
    whole = BASELINE.read_bytes()
    with pytest.raises(so.InputError):
        record(STUDY + 'set.modifier = 1\n[[tables]]\nname = "u"\ncheck = "none"')
    assert BASELINE.read_bytes() == whole


def test_an_update_does_not_silence_a_missed_target():
    with pytest.raises(AssertionError, match="missed on 2 of 3 rows"):
        record(STUDY + "expect.hidden = [0.4, 0.6]")
    assert "hidden skill=1 30.00% skill=3 65.70%" in failure()


@pytest.mark.parametrize(
    "text",
    [
        EVEN,
        EVEN + 'analysis = "anomalies"\noptions.skill = "1..3"',
        EVEN + "vary.observers = [[-1], [-1, 2], [-1]]",
        '[[tables]]\nname = "t"\nanalysis = "profile"\noptions.systems = "blades"',
    ],
    ids=["no keys", "no rows", "lists and repeats", "cells that do not apply"],
)
def test_odd_tables_match_their_own_baselines(text):
    record(text)
    assert run_verify(PATH).passed


def test_labels_stay_text_and_an_edited_case_is_shown():
    cases = Path("c.csv")
    cases.write_text('label,skill\n=1+1,1\n<script>,1\na|b,1\n$5 or $10,1\n"# two\nlines",1\n')
    record(STUDY.replace('vary = { skill = "1..3" }', 'cases = "c.csv"'))
    assert run_verify(PATH).passed
    assert "\n'=1+1,1," in BASELINE.read_text()
    edit(cases, ",1$", ",2")
    assert " =1+1 hidden 30.00% 51.00% +21.00 skill 1 to 2" in failure()
    markdown = run_verify(PATH).markdown()
    assert all(each in markdown for each in ("&lt;script&gt;", r"a\|b", r"\$5 or \$10"))
