"""A study's text, cut at its headings, so that one part can change and the rest stay as typed."""

import re
import tomllib
from collections import Counter
from typing import Any, NamedTuple

KeyPath = tuple[str | int, ...]  # as in ("tables", 0, "set", "ties")

_LIKE_A_HEADING = re.compile(r"^([ \t]*\[.*\][ \t]*(?:#.*)?(?:\n|\Z))", re.MULTILINE)


class Section(NamedTuple):
    """A heading and its keys. The first section of a study has no heading."""

    path: KeyPath  # of the table that it holds
    heading: str  # with the comments that stand right above it
    keys: str
    gap: str  # the blank lines and comments after its last key

    def is_within(self, path: KeyPath) -> bool:
        """Whether it holds the table at this path, or a part of it."""
        return self.path[: len(path)] == path


def sections_of(text: str) -> list[Section]:
    """The sections of some valid TOML."""
    body, *pieces = _LIKE_A_HEADING.split(text)
    sections: list[Section] = []
    path: KeyPath = ()
    heading, lengths = "", Counter[KeyPath]()
    for line, following in zip(pieces[::2], pieces[1::2], strict=True):
        if not is_valid(body):  # the line is inside a string or a list
            body += line + following
            continue
        keys, gap = _keys_and_gap(body)
        comments = re.search(r"(?:^[ \t]*#.*\n)*\Z", gap, re.MULTILINE)
        assert comments
        sections.append(Section(path, heading, keys, gap[: comments.start()]))
        path, heading, body = _path_of(line, lengths), comments[0] + line, following
    return [*sections, Section(path, heading, *_keys_and_gap(body))]


def text_of(sections: list[Section]) -> str:
    """The sections, put together. Each starts on a new line."""
    *most, last = [part for each in sections for part in each[1:] if part] or [""]
    return "".join(str(part).removesuffix("\n") + "\n" for part in most) + str(last)


def is_valid(text: str) -> bool:
    """Whether a text is TOML."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _keys_and_gap(body: str) -> tuple[str, str]:
    lines = re.findall(r".*\n|.+", body)
    end = len(lines)
    while end and lines[end - 1].strip()[:1] in ("", "#"):
        end -= 1
    while end < len(lines) and not is_valid("".join(lines[:end])):  # a string ends on a # line
        end += 1
    return "".join(lines[:end]), "".join(lines[end:])


def _path_of(heading: str, lengths: Counter[KeyPath]) -> KeyPath:
    """Where a heading leads. `lengths` counts the entries of each list so far."""
    path: KeyPath = ()
    inner: Any = tomllib.loads(heading)
    while isinstance(inner, dict) and inner:
        ((key, inner),) = inner.items()
        path += (key,)
        lengths[path] += isinstance(inner, list)
        if lengths[path]:
            path += (lengths[path] - 1,)
    return path
