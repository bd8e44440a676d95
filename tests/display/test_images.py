import re
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import pytest

import stealth_odds as so
from tests.display.examples import HOSTILE, example


def test_another_process_draws_the_same_bytes_without_pyplot():
    script = (
        "import sys, stealth_odds as so; print(so.images.svg(so.compare('all')), end='');"
        "assert 'matplotlib.pyplot' not in sys.modules"
    )
    theirs = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    with mpl.rc_context({"font.size": 30, "axes.facecolor": "red", "savefig.bbox": "tight"}):
        assert so.images.svg(example("eight systems")) == theirs.stdout.decode()


@pytest.mark.parametrize("name", ["hostile bars", "hostile curves"])
def test_labels_are_text_in_the_svg(name):
    root = ElementTree.fromstring(so.images.svg(example(name)))
    assert set(HOSTILE) <= {text.text for text in root.findall(".//{*}text")}
    assert root.findall(".//{*}script") == []


def test_charts_can_share_a_page():
    names = ["eight systems", "one system", "eight curves", "large heatmap"]
    charts = [so.images.svg(example(name), narrow=n) for name in names for n in (False, True)]
    ids = [re.findall(r' id="([^"]+)"', chart) for chart in charts]
    everywhere = [name for own in ids for name in own]
    assert len(everywhere) == len(set(everywhere))
    for chart, own in zip(charts, ids, strict=True):
        assert set() < set(re.findall(r'(?:url\(|href=")#([\w-]+)', chart)) <= set(own)
        assert len(chart) < 30_000


def test_a_narrow_chart_fits_a_phone_unscaled():
    chart = so.images.svg(example("eight curves"), narrow=True)
    assert float(re.search(r'width="([\d.]+)pt"', chart)[1]) * 96 / 72 <= 390 - 2 * 16


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<svg"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")]
)
def test_the_suffix_picks_the_format(tmp_path, name, start):
    so.images.save(example("one system"), tmp_path / name)
    first = (tmp_path / name).read_bytes()
    so.images.save(example("one system"), tmp_path / name)
    assert first.startswith(start)
    assert first == (tmp_path / name).read_bytes()


def test_a_refused_picture_leaves_the_file_alone(tmp_path):
    with pytest.raises(so.InputError, match=r"\.svg, \.png, \.pdf"):
        so.images.save(example("one system"), tmp_path / "a.gif")
    (tmp_path / "a.svg").write_text("mine")
    with pytest.raises(so.InputError, match="no rows"):
        so.images.save(example("one system").head(0), tmp_path / "a.svg")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_bad_path_or_chart_is_named(tmp_path):
    (tmp_path / "a.svg").mkdir()
    with pytest.raises(so.InputError, match=r"Cannot write .*a\.svg"):
        so.images.save(example("one system"), tmp_path / "a.svg")
    with pytest.raises(so.InputError, match="path must be"):
        so.images.save(example("one system"), so.charts.degrees)
    with pytest.raises(so.InputError, match="chart must be"):
        so.images.svg(example("one system"), "degrees")


def test_a_wrapped_japanese_label_starts_inside_the_picture(tmp_path):
    label = "東京タワーの展望台の北側にある警備員の詰所と非常階段の入口付近の廊下の突き当たり"
    (tmp_path / "a.csv").write_text(f"name,observers\n{label},2\n門,3", encoding="utf-8")
    study = tmp_path / "a.toml"
    study.write_text('[[tables]]\nname = "t"\ncheck = "fate.hide"\nset.skill = 3\ncases = "a.csv"')
    root = ElementTree.fromstring(so.images.svg(so.load_study(study)["t"]))
    lines = [each for each in root.findall(".//{*}text") if each.text in label]
    assert "".join(each.text for each in lines) == label
    assert len(lines) > 1
    for line in lines:  # in any font, each of these letters is as wide as its size
        assert line.get("text-anchor") == "end"
        assert float(line.get("x")) >= len(line.text) * float(line.get("font-size"))


def test_a_users_own_chart_may_use_any_of_matplotlib():
    def mine(data, ax):
        so.plot(data, ax).set_xlabel("my own words")

    assert ">my own words<" in so.images.svg(example("one system"), mine)
