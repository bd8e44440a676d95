"""Each guide, followed from top to bottom as a reader would."""

import doctest
import re
import shutil
from pathlib import Path

import pytest

from stealth_odds.cli import main
from stealth_odds.workbench.session import Session
from stealth_odds.workbench.starts import EXAMPLE

ROOT = Path(__file__).parents[2]
GUIDES = ROOT / "docs" / "guides"
WITH_COMMANDS = [
    page for page in sorted(GUIDES.glob("*.md")) if "```console" in page.read_text("utf-8")
]


def make_edit(file, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] in marks) for marks in (" -", " +"))
    assert file.read_text().count(old) == 1
    file.write_text(file.read_text().replace(old, new))


def type_command(line, capsys):
    program, *arguments = line.split()
    if program == "cp":
        shutil.copy(*arguments)
        return ""
    with pytest.raises(SystemExit):
        main(arguments)
    out, err = capsys.readouterr()
    return err + out


def follow(page, capsys):
    """A block whose first line is `# name.ext` is saved, and a diff edits the latest of those."""
    file = None
    for kind, body in re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S):
        if name := re.match(r"# (\S+)\n", body):
            file = Path(name[1])
            file.write_text(body)
        elif kind == "diff":
            make_edit(file, body)
        elif kind == "console":
            for line, _, shown in (each.partition("\n") for each in body.split("$ ")[1:]):
                printed = type_command(line, capsys)
                assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), (
                    f"{line} printed:\n{printed}"
                )


@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.stem)
def test_each_command_prints_what_the_page_shows(page, capsys):
    follow(page, capsys)
    if page.stem == "own-game":
        report = Path("report/index.html").read_text(encoding="utf-8")
        assert "number of guards from 1 to 10 does nothing" in report


def test_each_word_in_bold_is_on_the_workbench():
    in_fate = EXAMPLE.replace("harbour.sneak", "fate.hide")
    forms = [
        next(Session().replies("show", text=in_fate, opened=in_fate, view=view))
        for view in ({"tab": "heist"}, {"tab": "game", "game": "fate"})
    ]
    sources = [*ROOT.glob("workbench/src/*.tsx"), *ROOT.glob("stealth_odds/workbench/*.py")]
    shown = str(forms) + "".join(file.read_text("utf-8") for file in sources)
    pages = [*GUIDES.glob("*.md"), ROOT / "docs" / "workbench.md"]
    named = re.findall(r"\*\*(.+?)\*\*", "".join(page.read_text("utf-8") for page in pages))
    assert named
    assert [each for each in named if each not in shown] == []
