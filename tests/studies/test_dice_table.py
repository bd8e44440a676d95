"""A study's table of dice, against chances that were counted by hand or by brute force."""

import pickle
from collections import Counter
from itertools import product

import pytest

import stealth_odds as so
from stealth_odds.studies.dice_table import distributions, side_by_side
from stealth_odds.studies.spec import TableSpec
from stealth_odds.studies.study import parse_study

THREE = 'dice = ["2d6+skill", "d12", "3d6kh2"]\nset = { skill = 1 }'


def table(keys):
    return parse_study(f'[[tables]]\nname = "dice"\n{keys}').tables["dice"]


def found(*dice, **keys):
    return distributions(TableSpec(name="dice", dice=list(dice), **keys))


def test_each_row_is_what_counting_every_throw_gives():
    six = range(1, 7)
    throws = {
        "2d6+skill": [sum(faces) + 1 for faces in product(six, six)],
        "d12": list(range(1, 13)),
        "3d6kh2": [sum(faces) - min(faces) for faces in product(six, six, six)],
    }
    result = table(THREE).result
    assert (result.kind, result.keys, result.caveats) == ("distribution", ("dice", "value"), ())
    assert list(result.columns) == ["dice", "value", "exactly", "at_least", "at_most"]
    wanted = [(text, value) for text in throws for value in sorted(Counter(throws[text]))]
    assert list(result.rows("dice", "value")) == wanted
    for text, value, *chances in result.rows():
        totals = throws[text]
        counts = (
            totals.count(value),
            sum(x >= value for x in totals),
            sum(x <= value for x in totals),
        )
        assert chances == pytest.approx([count / len(totals) for count in counts], abs=1e-12)


def test_formulas_keep_their_order_and_take_only_their_own_numbers():
    each = found("d4+Skill", " ", "d6", "d6 ", "", "d4+aid", set={"SKILL": "2", "aid": True})
    assert {text: x.mean for text, x in each.items()} == pytest.approx(
        {"d4+Skill": 4.5, "d6": 3.5, "d4+aid": 3.5}
    )
    assert list(each) == ["d4+Skill", "d6", "d4+aid"]
    assert each["d4+Skill"].meaning.endswith("where SKILL is 2.")


def test_one_text_is_a_list_of_one_and_the_dialect_is_used():
    at_least_one = {
        dialect: table(f'dice = "1d6>4"\ndialect = "{dialect}"').result.values("exactly")[1]
        for dialect in ("roll20", "plain")
    }
    assert at_least_one == pytest.approx({"roll20": 3 / 6, "plain": 2 / 6})


def test_a_number_that_no_formula_uses_is_remarked_on():
    assert table('dice = "d6"\nset = { skill = 1 }').result.caveats == ("No formula uses skill.",)


def test_side_by_side_has_the_true_chance_of_a_value_that_a_formula_cannot_show():
    each = found("2*d2", "d2+4")
    assert {
        column: list(side_by_side(each, column).rows())
        for column in ("exactly", "at_least", "at_most")
    } == {
        "exactly": [(2, 0.5, 0), (4, 0.5, 0), (5, 0, 0.5), (6, 0, 0.5)],
        "at_least": [(2, 1, 1), (4, 0.5, 1), (5, 0, 1), (6, 0, 0.5)],
        "at_most": [(2, 0.5, 0), (4, 1, 0), (5, 1, 0.5), (6, 1, 1)],
    }
    assert side_by_side(each, "exactly").chances == ["2*d2", "d2+4"]
    assert not side_by_side(each, "exactly").caveats


def test_endless_tails_are_cut_to_the_likely_values_and_stay_possible():
    result = side_by_side(found("d6!", "-d6!", "600", "601"), "exactly")
    rows = {value: chances for value, *chances in result.rows()}
    assert max(value for value in rows if value < 600) < 40
    assert min(rows) > -40
    assert rows[13][:2] == pytest.approx([1 / 216, 0])
    assert rows[600][0] == 0 < rows[601][0] < 1e-20  # an exploding d6 skips the multiples of 6
    assert result.caveats == ("The rarest values of d6! and -d6! are left out.",)
    alone = table('dice = ["d6!", "20d6"]').result
    assert alone.caveats == ("The rarest values of d6! are left out.",)
    assert alone.values("value")[-101:] == list(range(20, 121))


def test_side_by_side_takes_no_formula_and_one_called_value():
    assert side_by_side(found(""), "exactly").row_count == 0
    assert list(side_by_side(found("value", set={"value": 3}), "exactly").rows()) == [(3, 1)]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('dice = ["d6", "2d"]', "table 'dice': formula '2d': "),
        ('dice = ["d6", "d6+skill"]', "formula 'd6\\+skill': .*skill"),
        ('dice = "d6"\ndialect = "rol20"', "table 'dice': (?!formula).*roll20"),
        ('dice = "d6"\nset = { dialect = "roll20" }', "a line of its own"),
        ('dice = "d6+skill"\nset = { skill = 1.5 }', "skill must be a whole number"),
        ('dice = "d6+skill"\nset = { skill = [1, 2] }', "skill"),
        ("dice = [6]", "dice: Expected formulas in quotes"),
        ("dice = []", "It has no formula"),
        (f"dice = {[f'd{sides}' for sides in range(2, 15)]}", "13 formulas, and the limit is 12"),
        ('dice = "d6"\ncheck = "wod.sneak"', "check has no place in a dice table"),
        ('dice = "d6"\nexpect = { exactly = [0, 0.2] }', "expect has no place in a dice table"),
        ('check = "wod.sneak"\ndialect = "roll20"', "dialect has no place in a sweep table"),
    ],
)
def test_a_mistake_is_named(keys, message):
    with pytest.raises(so.InputError, match=message):
        _ = table(keys).result


def test_it_can_be_pickled_and_has_no_checks():
    copy = pickle.loads(pickle.dumps(table(THREE)))
    assert (copy.result.row_count, copy.checks) == (34, [])
