"""A new name hides no other edit, and alone it moves no number."""

import pytest

from tests.baselines.drafts import DOCKS, GAME, WAREHOUSE, compare, verify_after, words

ABOUT_THE_HEIST = "".join(
    f'[[tables]]\nname = "{name}"\nheist = "warehouse"\n{keys}\n'
    for name, keys in {
        "map": 'analysis = "stages"',
        "ways": 'analysis = "routes"',
        "links": 'analysis = "weak_links"',
        "curve": "survival = true",
        "guards": 'vary = { "quay.observers" = [1, 2], "quay.Osk.cover" = [0, 1] }',
    }.items()
)
GAMES = '[[tables]]\nname = "games"\ncompare.systems = ["alleys", "fate"]\n'
STUDY = GAME + DOCKS + WAREHOUSE + ABOUT_THE_HEIST + GAMES


def rules(found):
    return found.rules[["rule", "old", "new"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("what", "old", "new"),
    [("stage", "quay", "pier"), ("member", "Osk", "Bo"), ("system", "alleys", "lanes")],
)
def test_a_new_name_alone_is_one_change_and_moves_nothing(what, old, new):
    found = compare(STUDY, STUDY.replace(old, new))
    assert rules(found) == [[f"{what} name", old, new]]
    assert found.summary.endswith("1 rule changed, no number moved.")
    result = verify_after(STUDY, STUDY.replace(old, new))
    assert result.passed
    assert f"The {what} name changed from {old} to {new}." in result.text()


@pytest.mark.parametrize(
    ("old", "new", "edit", "named"),
    [
        ("quay", "pier", ("observers = 1 }", "observers = 2 }"), ["pier.observers", "1", "2"]),
        ("office", "safe", ("must_pass = 1", "must_pass = 2"), ["safe.must_pass", "1", "2"]),
        ("Osk", "Bo", ("Bo = 0", "Bo = 1"), ["Bo.skill", "0", "1"]),
        ("alleys", "lanes", ("7+observer", "8+observer"), ["observer", "7+observer", "8+observer"]),
        ("warehouse", "depot", ("alarm = 2", "alarm = 3"), ["alarm", "2", "3"]),
        ("the-docks", "harbour", ("[1, 0]", "[2, 0]"), ["observers", "1, 0", "2, 0"]),
    ],
)
def test_an_edit_is_named_beside_a_new_name(old, new, edit, named):
    before = GAME + DOCKS + WAREHOUSE
    after = before.replace(old, new).replace(*edit)
    found = compare(before, after)
    assert named in rules(found)
    assert "hidden" in found.moves["column"].tolist()
    assert "only in the" not in found.text()
    assert "{} changed from {} to {}".format(*named) in verify_after(before, after).text()


def test_two_stages_that_are_renamed_are_told_apart_by_their_settings():
    after = WAREHOUSE.replace("loading bay", "dock").replace("office", "safe")
    after = after.replace('"quay"', '"quay"\nset.observers = 5\n[[heists.stages]]\nname = "hut"')
    renames = [each[1:] for each in rules(compare(GAME + WAREHOUSE, GAME + after))]
    assert ["loading bay", "dock"] in renames
    assert ["office", "safe"] in renames


def test_a_renamed_mark_or_outcome_is_still_compared():
    after = GAME.replace("noisy", "loud").replace("weak hit", "near miss")
    assert verify_after(GAME + DOCKS, after + DOCKS).passed
    found = compare(GAME + DOCKS, after.replace("natural <= 4", "natural <= 7") + DOCKS)
    assert ["outcome name", "weak hit", "near miss"] in rules(found)
    assert "rated 0 mark: loud 16.67% 58.33% +41.67" in words(found)


def test_a_renamed_table_keeps_its_target_and_fails_verify_until_an_update():
    after = GAME + DOCKS.replace("the-docks", "harbour")
    found = compare(GAME + DOCKS, after)
    assert (found.renamed, found.added, found.removed) == ({"the-docks": "harbour"}, [], [])
    assert found.targets["verdict"].tolist() == ["still met"]
    assert "Renamed the-docks is now harbour." in words(found)
    result = verify_after(GAME + DOCKS, after)
    assert not result.passed
    assert "It seems to be the-docks renamed" in result.text()


def test_an_unlike_table_is_not_taken_for_a_renamed_one():
    other = '[[tables]]\nname = "new"\ncheck = "wod.sneak"\nvary.skill = "1..3"\n'
    found = compare(GAME + DOCKS, GAME + other)
    assert (found.renamed, found.added, found.removed) == ({}, ["new"], ["the-docks"])


def test_a_table_that_turns_to_another_system_has_renamed_none():
    games = GAME + GAME.replace("alleys", "lanes")
    found = compare(games + DOCKS, games + DOCKS.replace("alleys", "lanes"))
    assert rules(found) == [["check", "alleys.sneak", "lanes.sneak"]]
