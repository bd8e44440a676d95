import html
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import stealth_odds as so
from stealth_odds.text_table import escape_markdown
from tests.display.examples import HIDE, HOSTILE, MAKERS, example, labelled

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def texts(table):
    return [table.header, *([cell.text for cell in row] for row in table.rows)]


def parsed(markup):
    root = ElementTree.fromstring(f"<div>{markup}</div>")
    return [[cell.text or "" for cell in row] for row in root.iter("tr")]


@pytest.mark.parametrize("name", MAKERS)
def test_every_output_has_the_same_cells(name):
    table = so.table(example(name))
    assert parsed(table.html()) == parsed(MARKDOWN.render(table.markdown())) == texts(table)
    assert all(cell in repr(table) for row in texts(table) for cell in row)
    assert not {"nan", "None", "inf"} & {cell for row in texts(table) for cell in row}


def test_cells_read_well():
    frame = pd.DataFrame(
        {
            "system": ["wod", "mine", "fate"],
            "party": [(5, 4), (), (3,)],
            "rote": [True, False, None],
            "hidden": [1 - 1e-9, 0.0, 0.12345],
            "error_points": [1.234, None, -1e-7],
        }
    )
    assert texts(so.table(frame, digits=1)) == [
        ["system", "party", "hidden", "rote", "error (percentage points)"],
        ["World of Darkness", "5, 4", ">99.9%", "yes", "+1.2"],
        ["mine", "none", "0%", "no", "\N{EN DASH}"],
        ["Fate 3", "3", "12.3%", "\N{EN DASH}", "down <0.1"],
    ]


def test_two_axes_make_a_grid():
    frame = so.sweep(HIDE, skill=[0, 19], observers=[0, 1])
    assert texts(so.table(frame)) == [
        ["sneak's rating / guard's rating", "0", "1"],
        ["0", "52.50%", "47.50%"],
        ["19", "100%", "99.75%"],
    ]
    assert texts(so.table(frame, chance="exceptional"))[1][1] == "† 13.75%"
    assert len(so.table(frame, grid=False).rows) == 4
    assert "cost" in so.table(frame.assign(cost=1.5)).header


def test_an_axis_of_none_is_a_value_and_not_a_gap():
    frame = so.sweep(so.Scene(HIDE), party=[None, [4, 4]])
    assert [row[0] for row in texts(so.table(frame))] == ["each sneak's rating", "none", "4, 4"]


def test_sampled_chances_are_marked():
    table = so.table(so.sweep(HIDE, skill=[4, 40], trials=1000, rng=1))
    even, certain = (dict(zip(table.header, row, strict=True)) for row in texts(table)[1:])
    assert re.fullmatch(r"~5\d\.\d0%", even["hidden"])
    # With no miss in n trials, the interval starts at 0.025 ** (1 / n).
    assert (certain["hidden"], certain["95% interval"]) == ("all seen", "99.63% to 100%")
    assert "~ Sampled from 1,000 trials, so not exact." in table.notes


def test_a_profile_has_a_column_for_each_system():
    table = so.table(so.profile(["fate", "blades"]))
    rows = {name: rest for name, *rest in texts(table)}
    assert rows["figure"] == ["Fate 3", "Blades in the Dark"]
    assert rows["hidden in an even match"] == ["41.56%", "‡ 75.00%"]
    assert rows["exceptional"][0] == "† 14.13%"
    assert [note[0] for note in table.notes] == ["†", "‡"]


def test_a_long_table_is_cut_with_a_note():
    frame = so.sweep(HIDE, skill=range(100))
    assert (len(so.table(frame).rows), so.table(frame).notes[-1]) == (
        60,
        "The first 60 of 100 rows.",
    )
    assert len(so.table(frame, rows=None).rows) == 100


def test_an_empty_table_keeps_its_summary():
    frame = so.solve(HIDE, "skill", 0.99, among=[1, 2])
    assert repr(so.table(frame)).startswith(frame.attrs["summary"])


def test_an_index_is_shown():
    assert texts(so.table(HIDE.odds().outcomes))[0] == ["outcome", "chance"]


def test_hostile_text_stays_text():
    table = so.table(labelled(HOSTILE), caption="<b>$1 & $2</b>")
    assert "<script" not in table.html() + table.markdown()
    assert "&lt;b&gt;$1 &amp; $2" in table.html()
    assert "mathjax_ignore" in table.html()
    assert r"\$5 or \$10" in table.markdown()


@given(st.text(r"\`*_[]()<>|$~#&;!-+=.:1a ", max_size=10) | st.sampled_from(["[x](y)", "1. a"]))
def test_markdown_shows_escaped_text_as_it_is(text):
    plain = " ".join(text.split())
    shown = MARKDOWN.render(escape_markdown(text))
    assert shown == (f"<p>{html.escape(plain, quote=False)}</p>\n" if plain else "")


def test_black_text_is_legible_on_every_shade():
    chances = [step / 20 for step in range(21)]
    frame = pd.DataFrame(dict.fromkeys(["failure", "success", "hidden"], chances))
    table = so.table(frame.assign(points=range(-100, 101, 10)))
    for shade in {cell.shade for row in table.rows for cell in row}:
        r, g, b = (((each / 255 + 0.055) / 1.055) ** 2.4 for each in bytes.fromhex(shade[1:]))
        assert (0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05) / 0.05 >= 4.5  # WCAG's AA


@pytest.mark.parametrize("options", [{"digits": -1}, {"rows": 0}, {"chance": "hiden"}])
def test_bad_options_are_refused(options):
    with pytest.raises(so.InputError, match=next(iter(options))):
        so.table(example("heatmap"), **options)
