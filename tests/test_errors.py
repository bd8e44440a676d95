"""What a notebook shows of an error. The cells run in a real kernel."""

import pickle
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import stealth_odds as so
from stealth_odds.studies.study import parse_study

CELLS = {
    "typo": "import stealth_odds as so\n\nso.compare(['wod', 'fate'], skill='exprt')",
    "function": "def score(face):\n    return {1: 0}[int(face)]\n",
    "failure": "so.roll(so.d(6).map(score))",
    "large": "so.roll(so.faces([so.d(100)] * 10).read(sum))",
    "other": "so.wod.Sneak(skill=3).odds().hidden / 0",
    "rule": """class Wade(so.Opposed):
    skill: int
    fog: int = 0
    def validate(self):
        assert self.fog >= 0
    def contest(self):
        return so.Contest(sneak=so.d(8) + bonus(self), observers=5, ties="sneak")
def bonus(check):
    return check.skil if check.fog == 1 else {0: 0}[check.fog]
class Dive(so.Spend):
    def again(self, check, throw):
        return so.d(8) + depth
""",
    "odds": "Wade(skill=1, fog=1).odds()",
    "sweep": "so.sweep(so.Scene(Wade(skill=1), [1, 2]), fog=[0, 2])",
    "validate": "Wade(skill=1, fog=-1)",
    "spend": "so.Heist([so.Stage('ford', Wade(skill=1))], points=1, spends=[Dive()]).odds()",
}


@pytest.fixture(scope="module")
def shown():
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS.values())])
    NotebookClient(
        notebook, kernel_name="python3", allow_errors=True, startup_timeout=120
    ).execute()
    return {
        name: "\n".join(line for each in cell.outputs for line in each.traceback).splitlines()
        for name, cell in zip(CELLS, notebook.cells, strict=True)
    }


def test_bad_input_shows_the_cells_line_and_the_message(shown):
    place, line, message = shown["typo"]
    assert (place, line) == ("Cell In[1], line 3", "    so.compare(['wod', 'fate'], skill='exprt')")
    assert message.startswith("InputError: In wod")
    assert "Did you mean 'expert'?" in message


def test_a_failure_in_the_users_function_keeps_its_line(shown):
    assert shown["failure"] == [
        "Cell In[3], line 1",
        "    so.roll(so.d(6).map(score))",
        "Cell In[2], line 2, in score",
        "    return {1: 0}[int(face)]",
        "InputError: score() failed on 2: there is no key 2.",
    ]


def test_a_roll_that_is_too_large_is_as_brief(shown):
    assert len(shown["large"]) == 3
    assert shown["large"][-1].startswith("TooLargeError: These 10 dice")


def test_a_slip_in_a_rule_shows_only_the_users_lines(shown):
    assert shown["odds"] == [
        "Cell In[7], line 1",
        "    Wade(skill=1, fog=1).odds()",
        "Cell In[6], line 7, in contest",
        '    return so.Contest(sneak=so.d(8) + bonus(self), observers=5, ties="sneak")',
        "Cell In[6], line 9, in bonus",
        "    return check.skil if check.fog == 1 else {0: 0}[check.fog]",
        "AttributeError: 'Wade' object has no attribute 'skil'. Did you mean 'skill'?",
    ]


@pytest.mark.parametrize(
    ("cell", "place", "message"),
    [
        ("sweep", "line 9, in bonus", "KeyError: 2"),
        ("validate", "line 5, in validate", "AssertionError"),
        ("spend", "line 12, in again", "NameError: name 'depth' is not defined"),
    ],
)
def test_so_does_a_slip_that_is_reached_in_another_way(shown, cell, place, message):
    assert all(line.startswith("Cell In[") for line in shown[cell][:-1:2])
    assert (shown[cell][-3], shown[cell][-1]) == (f"Cell In[6], {place}", message)


def test_a_slip_keeps_its_kind_and_can_come_back_from_another_process():
    class Wade(so.Check):
        def resolve(self):
            return {}["fog"]

    with pytest.raises(KeyError) as raised:
        Wade().odds()
    assert pickle.loads(pickle.dumps(raised.value)).args == ("fog",)


def test_a_roll_that_calls_a_rules_own_method_is_safe_from_later_edits():
    bonus = [0]

    class Wade(so.Opposed):
        def contest(self):
            return so.Contest(sneak=so.d(4) + bonus[0], observers=4, ties="sneak")

    check = Wade()
    roll = so.d(2).then(lambda _: check.contest()).map(so.is_hidden)
    bonus[0] = 3
    assert so.roll(roll).mean == 0.25


def test_other_errors_keep_their_traceback(shown):
    assert any("Traceback" in line for line in shown["other"])


def test_an_error_keeps_its_place_cause_and_advice_apart():
    text = 'version = 1\n[[heists]]\nname = "vault"\n[[heists.stages]]\nname = "yard"\nchek = 1\n'
    with pytest.raises(so.InputError) as raised:
        parse_study(text, Path("job.toml"))
    for error in raised.value, pickle.loads(pickle.dumps(raised.value)):
        assert error.place == ("job.toml", "heist 'vault'", "stage 'yard'")
        assert error.cause == "Unknown key 'chek'."
        assert error.advice.startswith("Did you mean 'check'?")
        assert str(error) == f"job.toml: heist 'vault': stage 'yard': {error.cause} {error.advice}"


def test_an_error_without_its_advice_keeps_its_kind_and_place():
    error = so.TooLargeError("Too many dice.").arising_at("yard")
    assert ".simulate()" in str(error)
    assert isinstance(error.without_advice(), so.TooLargeError)
    assert str(error.without_advice()) == "yard: Too many dice."
