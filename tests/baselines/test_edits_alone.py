"""One edit is one row of a comparison, which says what it would do without the others."""

import pytest

from tests.baselines.drafts import GAME, WAREHOUSE, compare, verify_after, words
from tests.cli.test_tune_command import HEIST, SYSTEM

# With ties to the guard, each of its two stages is passed on 15 throws of 36, or 21 with 1 more.
JOB = SYSTEM + HEIST
SHARED = ("crew = {", "set.modifier = 1\ncrew = {")
TIES = ('ties = "observer"', 'ties = "sneak"')
VAULT = ('"vault"\nset = { observers = 1', '"vault"\nset = { observers = 2')


def edited(text, *edits):
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


def alone(found):
    """For each edit, how many of the 1,296 pairs of throws it gains."""
    return {x.edit: round(12.96 * x.points, 6) for x in found.alone.itertuples()}


@pytest.mark.parametrize(
    ("edit", "row"),
    [
        (("alarm = 2", "alarm = 2\nset.cover = 1"), ["warehouse", "cover", "0", "1"]),
        (("Jun = 2", "Jun = 3"), ["warehouse", "Jun.skill", "2", "3"]),
        (("observers = 3", "observers = 2"), ["warehouse", "office.observers", "3", "2"]),
        (
            ("Osk = 0", "Osk = 0, Zed = 1"),
            [
                "warehouse (quay, loading bay)",
                "party",
                "Mara, Jun, Osk",
                "Mara, Jun, Osk, Zed (skill 1)",
            ],
        ),
        (
            (", Osk = 0", ""),
            ["warehouse (quay, loading bay)", "party", "Mara, Jun, Osk", "Mara, Jun"],
        ),
        (('"alleys.sneak"', '"fate.hide"'), ["warehouse", "check", "alleys.sneak", "fate.hide"]),
    ],
)
def test_one_edit_to_a_heist_is_one_row_whatever_it_reaches(edit, row):
    study = GAME + WAREHOUSE + '[[tables]]\nname = "t"\nheist = "warehouse"\nvary.points = [0, 1]'
    found = compare(study, edited(study, edit))
    assert found.rules.to_numpy().tolist() == [row]
    assert found.alone.empty


def test_each_edit_alone_is_measured_from_the_old_draft():
    found = compare(JOB, edited(JOB, SHARED, TIES, VAULT))
    assert alone(found) == {
        "who wins a tie: the sneak (was the guard)": 21 * 21 - 225,
        "sneak's modifier: 1 (was 0)": 21 * 21 - 225,
        "guard's rating at “vault”: 2 (was 1)": 15 * 10 - 225,
        "all together": 26 * 21 - 225,
    }
    assert "(was 0) +16.67 hidden 17.36% to 34.03% met" in words(found)
    assert "all together +24.77 hidden 17.36% to 42.13% missed" in words(found)


@pytest.mark.parametrize(
    ("old", "new"), [("vault", "safe"), ("rogue", "Ann"), ("alleys", "lanes"), ("job", "raid")]
)
def test_a_new_name_is_no_edit_and_hides_none(old, new):
    found = compare(JOB, edited(JOB, TIES, VAULT, (old, new)))
    assert list(alone(found).values()) == [21 * 21 - 225, 15 * 10 - 225, 21 * 15 - 225]


def test_a_value_that_moves_from_the_stages_to_the_heist_is_one_edit():
    old = JOB.replace("observers = 1", "observers = 1, modifier = -1")
    found = compare(old, edited(JOB, SHARED, TIES))
    assert alone(found)["sneak's modifier: 1 (was -1)"] == 21 * 21 - 100


def test_a_new_parameter_and_the_formula_that_uses_it_are_made_together():
    new = edited(JOB, ('+skill"', '+skill+fog"\nparameters.fog = 1'), VAULT)
    effects = alone(compare(JOB, new))
    assert [x for edit, x in effects.items() if "2d6+skill+fog" in edit] == [21 * 21 - 225]


def test_a_new_stage_is_an_edit():
    stage = '[[heists.stages]]\nname = "roof"\nset.observers = 0\n'
    effects = alone(compare(JOB, edited(JOB, TIES) + stage))
    assert effects["stages: yard, vault, roof"] == pytest.approx(225 * 21 / 36 - 225)


def test_edits_that_cancel_out_are_still_told_apart():
    found = compare(JOB, edited(JOB, TIES, ("7+observer", "8+observer")), "page.html")
    assert list(alone(found).values()) == [21 * 21 - 225, 100 - 225, 0]


def test_titles_stand_for_names():
    old = edited(JOB, ('"job"', '"job"\ntitle = "The Mint"'), ("tiers", 'title = "Soot"\ntiers'))
    text = compare(old, edited(old, TIES, VAULT)).text()
    assert "the sneak  Soot" in text
    assert "The Mint at “vault”" in text
    assert "job" not in text
    assert "alleys" not in text


def test_verify_gives_one_cause_for_one_edit():
    lines = verify_after(JOB, edited(JOB, SHARED)).text().splitlines()
    assert [x for x in lines if "Cause" in x] == ["  Cause: rule modifier changed from 0 to 1."]


def test_loot_goes_beside_the_chance_and_only_the_changed_twist_is_shown():
    twists = ", ".join(
        f'{{ name = "{x}", chance = 0.5, set.modifier = 0 }}' for x in ("fog", "nap")
    )
    old = JOB + f"on_pass.loot = 1296\ntwists = [{twists}]"
    text = words(
        compare(old, edited(old, TIES, ("0.5, set.modifier = 0 }]", "0.5, skip = true }]")))
    )
    assert "hidden 17.36% to 34.03% and loot 225 to 441" in text
    assert "hidden 17.36% to 29.51% and loot 225 to 382.50" in text
    assert "fog" not in text


def test_a_table_of_numbers_reads_as_words():
    alert = ("crew = {", "alert = { failure = 1, dramatic_failure = 3 }\ncrew = {")
    text = words(compare(JOB, edited(JOB, alert)))
    assert "what raises the alert not set dramatic failure 3 and failure 1 job" in text
