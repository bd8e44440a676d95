import base64
import json
import random
import zlib
from pathlib import Path

import pytest

from stealth_odds import limits
from stealth_odds.workbench.session import Session
from stealth_odds.workbench.starts import EXAMPLE

STORED = Path(__file__).parent / "version_1"  # never rewritten: people keep their links


def ask(question, **given):
    (reply,) = Session().replies(question, **given)
    return reply


def packed(contents):
    return "v1." + base64.urlsafe_b64encode(zlib.compress(contents)).decode().rstrip("=")


def test_a_link_of_version_1_opens_whole():
    reply = ask("open link", fragment=(STORED / "link.txt").read_text().strip())
    assert reply == {
        "text": (STORED / "study.toml").read_text("utf-8"),
        "tab": "heist",
        "before": "",
    }


@pytest.mark.parametrize("after", ["", ".", ").", ">"])
def test_a_link_holds_any_text_and_ignores_punctuation_after_it(after):
    text = f'{EXAMPLE}# "Ch\xe2teau" \u591c \U0001f3b2 <script>\\ \t\n'
    fragment = ask("link", text=text, tab="dice", before=EXAMPLE)["fragment"]
    assert ask("open link", fragment=fragment + after) == {
        "text": text,
        "tab": "dice",
        "before": EXAMPLE,
    }


def test_a_link_that_is_cut_or_changed_is_refused_and_never_misread():
    fragment, rng = ask("link", text=EXAMPLE, tab="")["fragment"], random.Random(1)
    for place in rng.sample(range(3, len(fragment) - 2), 200):
        other = "A" if fragment[place] != "A" else "B"
        for damaged in fragment[:place], fragment[:place] + other + fragment[place + 1 :]:
            reply = ask("open link", fragment=damaged)
            assert reply.get("text") == EXAMPLE or "damaged" in reply["refused"]


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        ("section-2", "damaged"),
        (packed(b"[1, 2]"), "damaged"),
        (packed(b'{"study": 3}'), "damaged"),
        (packed(b"[" * 100_000), "damaged"),
        ("v2.abcd", "newer"),
        ("v1." + "A" * limits.LINK_CHARACTERS, "too long"),
        (packed(b" " * 30_000_000), "too long"),
        (
            packed(json.dumps({"study": "#" * (limits.WORKBENCH_CHARACTERS + 1)}).encode()),
            "too long",
        ),
    ],
    ids=range(8),
)
def test_a_bad_link_is_refused_with_its_cause(fragment, cause):
    assert cause in ask("open link", fragment=fragment)["refused"]


def test_a_file_is_read_as_the_command_line_reads_it():
    assert ask("open file", contents=[*"\ufefftitle = '\xe9'".encode()])["text"] == "title = '\xe9'"
    assert "UTF-8" in ask("open file", contents=[0xFF, 0xFE])["refused"]
    assert (
        "too long" in ask("open file", contents=[32] * (limits.WORKBENCH_CHARACTERS + 1))["refused"]
    )
