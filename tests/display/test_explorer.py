import sys
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import stealth_odds as so
from stealth_odds.display.explorer.slider import Slider
from tests.display.examples import HIDE, OWN_GAME, SKULK
from tests.reference import CHECK_CASES


class Coin(so.Opposed):
    skill: int = so.rule("<b>Heads</b> needed.", low=0, high=3)
    side: Literal["fair", "cursed"] = so.ruling("Which coin.", "fair")

    def contest(self):
        if self.side == "cursed":
            raise KeyError("curse")
        return so.Contest(sneak=so.d(4) + self.skill, observers=4, ties="sneak")


def put(explorer, name, value):
    explorer.controls[name].inputs[0].value = value


def run(code, **names):
    *setup, last = code.splitlines()
    exec("\n".join(setup), names)
    return eval(last, names)


@pytest.mark.parametrize("name", so.all_checks())
def test_every_check_starts_as_given_and_its_code_runs(name):
    cases = [case for case in CHECK_CASES if case["check"] == name]
    case = max(cases, key=lambda case: len(case["args"]))
    explorer = so.explore(so.make_check(name, **case["args"]))
    hidden = pytest.approx(sum(case["odds"][2:]), abs=1e-12)
    assert explorer.result.hidden == run(explorer.code).hidden == hidden


def test_controls_change_the_odds_and_the_code():
    explorer = so.explore(HIDE)
    explorer.controls["skill"].slider.widget.value += 4
    put(explorer, "observers", "4, 4, 4, 4")
    assert "42.57%" in explorer.output.value
    assert run(explorer.code).check == HIDE.replace(skill=8, observers=[4] * 4)


def test_a_slider_follows_what_is_typed():
    explorer = so.explore(SKULK)
    slider = explorer.controls["skill"].slider
    for text, number, next_up in [("superb", 5, 6), ("300", 300, None), ("-300", -300, -2)]:
        put(explorer, "skill", text)
        assert explorer.result.check.skill == slider.widget.value == number
        if next_up is not None:
            slider.widget.index += 1
            assert explorer.result.check.skill == next_up
    assert slider.stops == [-300, *range(-2, 9), 300]


def stops(subject, name):
    return so.explore(subject).controls[name].slider.stops


def test_sliders_keep_to_playable_ratings():
    sneak = so.wod.Sneak(skill=7, observers=5)
    scene = so.Scene(sneak, {"rogue": 14})
    assert stops(sneak, "skill") == [*range(1, 11)]
    assert stops(sneak, "observers") == [*range(2, 11)]
    assert stops(scene, "rogue.skill") == [*range(1, 11), 14]
    assert stops(so.Heist([so.Stage("yard", scene)]), "yard.rogue.skill") == [*range(1, 11), 14]
    passive = so.dnd5e.Stealth(skill=1, passive_perception=12)
    assert stops(passive, "passive_perception") == [*range(5, 28)]


def test_a_users_game_keeps_to_its_die_sizes(tmp_path):
    (tmp_path / "own.toml").write_text(OWN_GAME + '[[tables]]\nname = "all"\ncompare = {}')
    game = so.load_study(tmp_path / "own.toml").systems["steps"]
    assert stops(game.encounter("trained", "trained"), "skill") == [4, 6, 8, 10, 12, 20]


def test_a_member_has_no_control_for_what_the_crew_shares():
    stealth = so.explore(so.Scene(so.dnd5e.Stealth(skill=7, observers=2), {"rogue": 7})).controls
    assert {"edition", "rogue.advantage"} <= stealth.keys()
    assert "rogue.edition" not in stealth
    hide = so.explore(so.Scene(so.fate.Hide(skill=2, observers=2), {"rogue": 2})).controls
    assert [name for name in hide if "." in name] == [
        "rogue.skill",
        "rogue.invokes",
        "rogue.modifier",
    ]


def test_controls_have_plain_labels():
    job = so.Heist([so.Stage("yard", so.Scene(HIDE, {"Mara": 4}))])
    controls = so.explore(job).controls
    names = ["yard.observers", "yard.Mara.skill", "yard.ties"]
    labels = [controls[name].inputs[0].description for name in names]
    assert labels == ["guard's rating", "Mara's rating", "who wins a tie"]
    assert controls["yard.ties"].inputs[0].label == "the sneak"


def test_a_game_with_no_conditions_is_left_out_and_the_explorer_says_so():
    so.add_system("plain", so.fate.Hide, tiers=range(5), title="Plain")
    explorer = so.explore()
    explorer.controls["systems"].inputs[-1].value = True
    assert "plain" in set(explorer.result["system"])
    put(explorer, "conditions", "poor")
    assert explorer.result.equals(so.compare(conditions="poor"))
    assert "Plain is left out in poor conditions" in explorer.output.value


def test_an_invalid_combination_is_a_message_without_numbers():
    explorer = so.explore(SKULK)
    ticks = {box.description.lower(): box for box in explorer.controls["stunts"].inputs}
    ticks["vanish"].value = True
    shown = explorer.output.value
    assert "needs quick_exit" in shown
    assert "%" not in shown
    assert (explorer.result, explorer.code) == (None, "")
    ticks["quick exit"].value = True
    assert set(explorer.result.check.stunts) == {"vanish", "quick_exit"}


def test_bad_text_is_a_message_and_stays_text():
    explorer = so.explore(HIDE)
    put(explorer, "skill", "<img>")
    assert "sneak's rating must be a whole number" in explorer.problem
    assert "<img>" not in explorer.output.value


def test_a_scenes_party_takes_the_place_of_its_skill():
    explorer = so.explore(so.Scene(HIDE, party=[4, 4], legs=2))
    assert explorer.controls["skill"].view.layout.display == "none"
    assert run(explorer.code).check == so.Scene(HIDE, party=[4, 4], legs=2)
    put(explorer, "party", "")
    assert explorer.controls["skill"].view.layout.display is None
    assert run(explorer.code).hidden == explorer.result.hidden == pytest.approx(0.525**2)


def test_a_users_own_check():
    check = Coin(skill=0)
    explorer = so.explore(check)
    put(explorer, "skill", "2")
    assert run(explorer.code).hidden == explorer.result.hidden == 0.75
    notes = {name: each.view.children[1].value for name, each in explorer.controls.items()}
    assert "<b>ruling</b>" in notes["side"]
    assert "<b>" not in notes["skill"]
    put(explorer, "side", "cursed")
    assert explorer.result is None
    assert explorer.problem.endswith("""raise KeyError("curse")\nKeyError: 'curse'""")


def test_with_no_check_it_compares_the_systems():
    explorer = so.explore()
    assert explorer.result.equals(so.compare())
    for name, value in {"skill": "expert", "guards": "2", "sneaks": "3", "legs": "2"}.items():
        put(explorer, name, value)
    expected = so.compare(skill="expert", observers=[["trained"] * 2], party=3, legs=2)
    assert list(explorer.result["hidden"]) == list(expected["hidden"])
    assert run(explorer.code).equals(explorer.result)


def test_without_ipywidgets_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[notebook\]"'):
        so.explore()


def test_a_name_is_not_a_check():
    with pytest.raises(so.InputError, match="Expected a check"):
        so.explore("wod.sneak")


def test_a_party_of_one_is_written_in_brackets_and_has_no_slider():
    explorer = so.explore(so.Scene(HIDE, party=[4]))
    party = explorer.controls["party"]
    assert party.inputs[0].value == "[4]"
    assert party.view.children[0].children == (party.inputs[0],)
    put(explorer, "party", "4")
    assert "party=[4]" in explorer.problem
    assert "party=[3,3,3,3]" in explorer.problem


def test_a_hidden_control_cannot_be_the_problem():
    explorer = so.explore(so.Scene(HIDE))
    put(explorer, "skill", "")
    assert "sneak's rating is empty" in explorer.problem
    put(explorer, "party", "[4]")
    assert explorer.result.hidden == pytest.approx(0.525)


def test_a_party_takes_the_place_of_a_rating_of_any_name():
    class Creep(so.Opposed):
        agility: int = so.rule("The sneak's Agility.", role=so.Role.SNEAK)

        def contest(self):
            return so.Contest(sneak=so.d(4) + self.agility, observers=4, ties="sneak")

    explorer = so.explore(so.Scene(Creep(agility=0)))
    put(explorer, "party", "1, 2")
    assert explorer.controls["agility"].view.layout.display == "none"
    assert explorer.result.hidden == pytest.approx(2 / 4 * 3 / 4)


def test_what_is_paid_for_shows_its_price_in_all():
    explorer = so.explore(so.Scene(so.fate.Hide(skill=2, observers=2), party=[2, 2, 2], legs=4))
    assert 'class="so-price"' not in explorer.output.value
    put(explorer, "invokes", "3")
    assert '"so-price">3 invokes: 36 fate points in all.<' in explorer.output.value


def test_a_choice_or_a_number():
    class Crowd(so.Opposed):
        size: Literal["few", "many"] = so.rule("Its size.", "few", or_number=True, low=1, high=4)

        def contest(self):
            need = {"few": 2, "many": 4}.get(self.size, self.size)
            return so.Contest(sneak=so.d(4), observers=need, ties="sneak")

    explorer = so.explore(Crowd(size=3))
    menu, box = explorer.controls["size"].inputs
    assert (menu.label, box.value, explorer.result.hidden) == ("a number", "3", 0.5)
    box.value = "1"
    assert explorer.result.hidden == 1
    box.value = "9"
    assert "from 1 to 4" in explorer.problem
    menu.label = "many"
    assert (box.layout.display, explorer.result.hidden) == ("none", 0.25)


def test_the_group_rule_on_show_is_the_one_in_use():
    explorer = so.explore()
    for box in explorer.controls["systems"].inputs:
        box.value = box.description == "Blades in the Dark"
    put(explorer, "sneaks", "4")
    menu = explorer.controls["group"].inputs[0]
    # A trained scoundrel's two dice both show 3 or less one time in four.
    assert menu.label == "each game's own"
    assert "\u201cany\u201d in Blades" in explorer.output.value
    assert list(explorer.result["hidden"]) == pytest.approx([1 - 0.25**4])
    menu.label = "all"
    assert list(explorer.result["hidden"]) == pytest.approx([0.75**4])
    assert run(explorer.code).equals(explorer.result)


@given(
    low=st.integers(-30, 0),
    high=st.integers(1, 60),
    step=st.sampled_from([1, 2, 5, 0.5]),
    shares=st.lists(st.floats(0, 1), min_size=1, max_size=4),
)
def test_a_slider_steps_from_what_is_typed_and_keeps_it_in_reach(low, high, step, shares):
    dragged = []
    slider = Slider(so.rule("", low=low, high=high, step=step), None, dragged.append)
    numbers = [round(low + share * (high - low)) for share in shares]
    for number in numbers:
        is_new = number not in slider.stops
        slider.follow(number)
        assert (slider.widget.value, dragged) == (number, [])
        assert low <= slider.stops[0] <= numbers[0] <= slider.stops[-1] <= high
        if is_new and number + step <= high:
            slider.widget.value = number + step
            assert dragged.pop() == number + step
