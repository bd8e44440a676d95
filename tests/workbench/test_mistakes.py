import pytest

from stealth_odds.workbench.starts import EXAMPLE
from tests.workbench.visitor import Visitor

SLIPS = [
    ('sneak = "2d6+skill"', 'sneak = "2d6+"', "systems/0/sneak"),
    ('observer = "6+observer"', 'observer = "6+guard"', "systems/0/observer"),
    ('ties = "sneak"', 'ties = "nobody"', "systems/0/ties"),
    ("{ natural = 2 }", "{ natural = 20 }", "systems/0/dramatic/natural"),
    ("alarm = 2", "alarm = 0", "heists/0/alarm"),
    ("Wren = 2", 'Wren = "good"', "heists/0/crew/1/rating"),
    ('check = "harbour.sneak"\ncrew', 'check = "harbor.sneak"\ncrew', "heists/0/check"),
    ('next = "safe"', 'next = "vault"', "heists/0/stages/1/next"),
    ("observers = 4", 'observers = "four"', "heists/0/stages/3/set/observers"),
    ("must_pass = 1", "must_pass = -1", "heists/0/stages/3/must_pass"),
    ('"3d6kh2"', '"3d6kk"', "tables/2/dice/2"),
    ('points = "0..3"', 'pints = "0..3"', "tables/0/vary"),
]


def line_of_change(text):
    pairs = zip(text.splitlines(), EXAMPLE.splitlines(), strict=True)
    return next(number for number, (new, old) in enumerate(pairs, 1) if new != old)


@pytest.mark.parametrize("was_good", [True, False], ids=["typed", "opened"])
@pytest.mark.parametrize(("old", "new", "field"), SLIPS)
def test_a_slip_is_marked_at_its_field_and_its_line(old, new, field, was_good):
    text = EXAMPLE.replace(old, new)
    visitor = Visitor(EXAMPLE if was_good else text, "dice")
    list(visitor.replies())
    visitor.text = text
    mistake = visitor.mistake
    assert (mistake["field"], mistake["line"]) == (field, line_of_change(text))
    assert "study.toml" not in mistake["message"]
    visitor.view = mistake["view"]
    assert field in [each["id"] for each in visitor.fields]


@pytest.mark.parametrize(
    ("tab", "label", "typed"),
    [
        ("dice", "Formula 2", "2d0"),
        ("heist", "Guard's rating", ""),
        ("game", "The sneak rolls", ""),
    ],
)
def test_the_field_that_was_just_changed_or_emptied_is_the_one_marked(tab, label, typed):
    visitor = Visitor(EXAMPLE, tab)
    assert visitor.blocks
    assert visitor.use(label, typed).mistake["field"] == visitor.field(label)["id"]


@pytest.mark.parametrize("value", ["[" * 150 + "]" * 150, "0x" + "f" * 5000], ids=["deep", "huge"])
def test_a_value_that_libraries_refuse_is_a_mistake(value):
    for tab in "heist", "game":
        assert Visitor(EXAMPLE.replace("alarm = 2", f"alarm = {value}"), tab).mistake


def test_text_that_is_not_toml_has_no_form_and_says_what_to_type():
    text = EXAMPLE.replace('ties = "sneak"', "ties = sneak")
    form, reply = Visitor(text, "game").replies()
    assert form == {"form": None}
    assert reply["mistake"]["line"] == line_of_change(text)
    assert 'in quotes: "sneak"' in reply["mistake"]["message"]


def test_a_game_s_sliders_stay_while_its_formula_is_half_typed():
    visitor = Visitor(EXAMPLE, "game")
    before = [each["id"] for each in visitor.fields]
    assert [each["id"] for each in visitor.use("The sneak rolls", "2d").fields] == before
