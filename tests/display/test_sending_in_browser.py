"""A shared page on a phone: swiping past its sliders, and sending a setting back."""

import pytest

import stealth_odds as so
from tests.browser import browser  # noqa: F401
from tests.display.live_pages import expected, on_screen

HIDE = so.fate.Hide(skill=3, observers=2)
JOB = so.Heist([so.Stage("back door", HIDE), so.Stage("a=b; [c] 50%", HIDE)], points=1)
AXES = {"points": range(5), "back door.observers": range(5), "a=b; [c] 50%.observers": range(5)}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return so.share(JOB, tmp_path_factory.mktemp("sender") / "job.html", **AXES)


@pytest.fixture
def phone(browser):  # noqa: F811
    context = browser.new_context(
        viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True
    )
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))

    def opened(path):
        page = context.new_page()
        page.goto(path.as_uri())
        return page

    yield opened
    context.close()
    assert faults == []


def swipe(page, name, start, across, down):
    """Puts a finger on a slider, at a share of its length, and moves it by so many pixels."""
    box = page.locator(f'[name="{name}"]').bounding_box()
    x, y = box["x"] + start * box["width"], box["y"] + box["height"] / 2
    screen, seen = page.context.new_cdp_session(page), set()
    for step in range(11):
        finger = {"x": x + across * step / 10, "y": y + down * step / 10}
        kind = "touchMove" if step else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        page.evaluate("new Promise(requestAnimationFrame)")
        seen.add(on_screen(page)["hidden"])
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.evaluate("new Promise(requestAnimationFrame)")
    return seen


@pytest.mark.parametrize(("start", "across"), [(0.95, 0), (0.5, -30), (0.05, 40)])
def test_a_swipe_that_starts_on_a_slider_only_scrolls(phone, shared, start, across):
    page = phone(shared)
    seen = swipe(page, "back door.observers", start, across, -150)
    assert page.evaluate("scrollY") > 50
    assert seen == {expected(JOB)["hidden"]}
    assert on_screen(page) == expected(JOB)
    assert page.locator('[name="back door.observers"]').input_value() == "2"


def test_a_sideways_drag_moves_the_slider_as_it_goes(phone, shared):
    page = phone(shared)
    assert len(swipe(page, "points", 0.25, 220, 6)) == 4
    assert on_screen(page) == expected(JOB.replace(points=4))
    assert page.evaluate("scrollY") == 0


def test_a_slider_takes_a_tap_and_a_key_after_a_swipe(phone, shared):
    page = phone(shared)
    swipe(page, "points", 0.9, 0, 60)
    page.locator('[name="points"]').press("ArrowRight")
    assert on_screen(page) == expected(JOB.replace(points=2))
    page.locator('[name="points"]').tap(position={"x": 3, "y": 16})
    assert on_screen(page) == expected(JOB.replace(points=0))


def paste(page, text):
    page.get_by_label("paste it").fill(text)
    return page.locator(".so-message").inner_text()


def test_a_copied_setting_opens_in_another_copy(phone, shared, tmp_path):
    sender = phone(shared)
    for name in AXES:
        sender.locator(f'[name="{name}"]').press("End")
    sender.get_by_role("button", name="Copy").tap()
    assert sender.locator(".so-message").inner_text() == "Copied."
    wanted = expected(JOB.replace(**dict.fromkeys(AXES, 4)))
    setting = sender.locator(".so-setting").inner_text()
    assert setting.startswith("[points=4; back door.observers=4; ")
    assert setting.endswith(f"] {wanted['hidden']}")

    designer = phone(so.share(JOB, tmp_path / "longer.html", **AXES | {"points": range(7)}))
    designer.get_by_label("paste it").press("ControlOrMeta+v")
    assert on_screen(designer) == wanted
    assert designer.locator(".so-message").inner_text() == "Set."
    designer.reload()
    assert on_screen(designer) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "Hi [Sam]! Try [points=3; back door.observers=0], it felt right.",
        "> [Points=3; back\n> door.observers=0]",
        "points = 3;back door.observers = 0",
    ],
)
def test_a_setting_is_read_as_a_mail_leaves_it(phone, shared, text):
    page = phone(shared)
    page.locator('[name^="a=b"]').press("End")  # what a setting does not name goes back
    assert paste(page, text) == "Set."
    assert on_screen(page) == expected(JOB.replace(points=3, **{"back door.observers": 0}))


@pytest.mark.parametrize("part", ["points=9", "alarm=3", "<b>%zz"])
def test_a_setting_that_the_page_lacks_moves_nothing(phone, shared, part):
    page = phone(shared)
    assert f"has no “{part}”" in paste(page, f"[back door.observers=0; {part}] 12.00%")
    assert on_screen(page) == expected(JOB)


def test_a_setting_from_another_draft_is_noticed(phone, shared):
    page = phone(shared)
    assert "its sender saw 12.34%" in paste(page, "[points=0] 12.34%")
    assert paste(page, f"[start] {expected(JOB)['hidden']}") == "Set."
    assert on_screen(page) == expected(JOB)
