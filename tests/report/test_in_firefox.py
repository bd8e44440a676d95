"""The report, a shared page and printing, in Firefox. The other browser tests use Chromium."""

import subprocess
from pathlib import Path

import pytest
from marionette_driver.keys import Keys

import stealth_odds as so
from stealth_odds.studies.study import parse_study
from tests.browser import firefox, printed_by, program  # noqa: F401
from tests.display.live_pages import expected

OPERA = (Path(__file__).parent / "samples" / "pages" / "opera.toml").read_text("utf-8")
STUDY = parse_study(f"""
report.sections = ["heists"]
{OPERA}
[[tables]]
name = "grid"
heist = "opera"
vary = {{ points = "0..2", alarm = "1..3", "safe.observers" = "2..4" }}
""")
HEIST = STUDY.heists["opera"]
RETOLD = ["The Opera House Sapphire", "Steal the sapphire", "2d6", "Ines (rated 4)", "cloakroom"]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("opera")
    axes = {"points": range(4), "spending": ["best", "eager"]}
    return {
        "shared": so.share(STUDY.tables["opera"], folder / "opera.html", **axes),
        "report": so.write_report(STUDY, folder / "report"),
        "sheet": so.write_report(STUDY, folder / "sheet", "sheet"),
    }


@pytest.fixture
def visit(firefox, pages):  # noqa: F811
    """Opens a page. It returns a function that finds an element there."""

    def visit(name, width=1280):
        firefox.set_window_rect(width=width, height=900)
        firefox.navigate(pages[name].as_uri())
        return lambda selector: firefox.find_element("css selector", selector)

    return visit


def test_a_shared_page_follows_its_controls_and_a_copied_setting(visit):
    find = visit("shared")
    assert find(".so-headline").text == expected(HEIST)["hidden"]
    find("[name=points]").send_keys(Keys.ARROW_RIGHT)
    find("[name=spending] option:last-child").click()
    wanted = expected(HEIST.replace(points=2, spending="eager"))["hidden"]
    assert find(".so-headline").text == wanted
    assert find(".so-setting").text == f"[points=2; spending=eager] {wanted}"
    find(".so-send button").click()

    find = visit("shared")
    find(".so-send input").send_keys(Keys.CONTROL, "v")
    assert find(".so-headline").text == wanted


def test_a_reports_live_table_follows_its_controls(visit):
    find = visit("report")
    find("[name=alarm]").send_keys(Keys.END)
    assert find(".so-headline").text == expected(HEIST.replace(alarm=3), digits=1)["hidden"]


@pytest.mark.parametrize("width", [500, 1280])  # its window can be no narrower
@pytest.mark.parametrize("name", ["shared", "report", "sheet"])
def test_a_page_fits_and_its_pictures_load(firefox, visit, name, width):  # noqa: F811
    visit(name, width)
    overflow, sizes = firefox.execute_script("""
        const page = document.documentElement;
        const sizes = [...document.images].map((image) => image.naturalWidth);
        return [page.scrollWidth - page.clientWidth, sizes];
    """)
    assert overflow == 0
    assert all(sizes)
    assert bool(sizes) == (name != "sheet")


@pytest.mark.parametrize("name", ["shared", "report", "sheet"])
def test_a_page_prints_its_heist_and_its_figures(firefox, visit, name):  # noqa: F811
    visit(name)
    read = [program("pdftotext"), "-", "-"]
    printed = subprocess.run(read, input=printed_by(firefox), capture_output=True, check=True)
    text = " ".join(printed.stdout.decode().split())
    # The report has the odds of each route only in a table that is folded away on the screen.
    figure = {"shared": "39.68%", "report": "escapes this way", "sheet": "40%"}[name]
    assert [each for each in [*RETOLD, figure] if each not in text] == []
    assert [each for each in ["Copy", "Download"] if each in text] == []
