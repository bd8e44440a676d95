"""Charts as a browser draws them: labels whole and clear, and colours in both themes."""

import io
from dataclasses import replace
from itertools import combinations

import pytest
from PIL import Image

import stealth_odds as so
from stealth_odds.display.data_url import data_url
from stealth_odds.display.palette import in_the_dark, system_styles
from stealth_odds.report.formats.page_charts import page_chart
from stealth_odds.studies.study import parse_study
from tests.browser import browser  # noqa: F401
from tests.display.examples import MAKERS, example

# A line's box has room for accents and tails, so its top and bottom are trimmed.
BOXES = """selector => [...document.querySelectorAll(selector)].map(each => {
    const box = each.getBoundingClientRect(), trim = each.tagName == "text" ? 1 : 0;
    return [each.textContent, box.left + trim, box.top + trim, box.right - trim, box.bottom - trim];
})"""
RINGS = 'use[style*="stroke: #b3480b"]'
ENDS_OF_A_TARGET = 'path[style*="stroke: #101010"]'

TARGETS = {
    "bars": ('compare = { systems = "all" }', (0.18, 0.75)),
    "one line": ('check = "wod.sneak"\nset.observers = 4\nvary.skill = "1..7"', (0.4, 0.5)),
    "panels": (
        'check = "pf2e.sneak"\n'
        "vary = { skill = [-20, 0, 20], observers = [0, 3], modifier = [0, 1] }",
        (0.4, 0.6),
    ),
}


def with_a_target(name):
    keys, wanted = TARGETS[name]
    study = parse_study(f'[[tables]]\nname = "t"\n{keys}')
    return replace(study.tables["t"].result, wanted={"hidden": wanted})


@pytest.fixture(scope="module")
def page(browser):  # noqa: F811
    return browser.new_page()


def overlap(one, other):
    return all(one[at] < other[at + 2] and other[at] < one[at + 2] for at in (1, 2))


@pytest.mark.parametrize("narrow", [False, True], ids=["wide", "narrow"])
@pytest.mark.parametrize("name", MAKERS)
def test_labels_neither_overlap_nor_leave_the_picture(page, name, narrow):
    page.set_content(so.images.svg(example(name), narrow=narrow))
    texts, ((_, left, top, right, bottom),) = (page.evaluate(BOXES, x) for x in ("text", "svg"))
    assert texts
    assert [x for x in texts if x[1] < left or x[2] < top or x[3] > right or x[4] > bottom] == []
    assert [(a[0], b[0]) for a, b in combinations(texts, 2) if overlap(a, b)] == []


@pytest.mark.parametrize("narrow", [False, True], ids=["wide", "narrow"])
@pytest.mark.parametrize("name", TARGETS)
def test_a_targets_marks_keep_clear_of_every_label(page, name, narrow):
    page.set_content(so.images.svg(with_a_target(name), narrow=narrow))
    marks = page.evaluate(BOXES, f"{RINGS}, {ENDS_OF_A_TARGET}")
    texts = page.evaluate(BOXES, "text")
    assert len(marks) > 2
    assert [text[0] for text in texts if any(overlap(text, mark) for mark in marks)] == []


def colours_shown(page, picture, **media):
    page.emulate_media(**media)
    page.set_content(f'<img src="{data_url("image/svg+xml", picture.encode())}">')
    shot = Image.open(io.BytesIO(page.locator("img").screenshot())).convert("RGB")
    return [f"#{bytes(colour).hex()}" for _, colour in sorted(shot.getcolors(1 << 24))[::-1]]


def test_a_game_keeps_its_colour_in_the_dark_theme(page):
    frame = so.compare(skill=["novice", "trained", "expert"])
    picture = page_chart(frame, so.plot).wide
    games = {style.color for style in system_styles(frame["system"]).values()}
    for scheme, paper in ("light", "#ffffff"), ("dark", "#171717"):
        shown = colours_shown(page, picture, color_scheme=scheme)
        assert shown[0] == paper
        assert games <= set(shown)


def test_only_a_colour_that_is_too_dark_to_see_is_lightened_and_it_keeps_its_hue():
    assert in_the_dark("#0072b2") == "#0072b2"
    red, green, blue = bytes.fromhex(in_the_dark("#000080")[1:])
    assert 0 < red == green < blue == 255
