"""Changes to a study's text that keep its comments and layout.

Each takes valid TOML and gives the new text. A key is found however the study spells it.
"""

import re
import tomllib
from collections.abc import Callable, Mapping
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable

from stealth_odds.checks.parameters import split_name
from stealth_odds.studies.sections import KeyPath, Section, is_valid, sections_of, text_of
from stealth_odds.toml_text import toml_pairs, toml_value
from stealth_odds.words import spelling

_TRIAL_KEY = "a-key-that-no-study-has"
_UNDER_HEADINGS = ("systems", "heists", "stages", "tables")  # the lists that people write as [[x]]


def value_at(table: Any, path: KeyPath) -> Any:
    """What a study, as TOML reads it, gives at this path. It is None if nothing."""
    for key in _as_spelled(table, path):
        is_in_list = isinstance(table, list) and isinstance(key, int) and key < len(table)
        if not (is_in_list or (isinstance(table, Mapping) and key in table)):
            return None
        table = table[key]
    return table


def put(text: str, path: KeyPath, value: Any) -> str:
    """The text with a value at this path."""
    study = tomllib.loads(text)
    path = _as_spelled(study, path)
    sections = [each for each in sections_of(text) if not each.is_within(path)]
    home, rest = _home(sections, path)
    keys = tomlkit.parse(home.keys)
    if _is_in_a_value(keys, rest):
        _put_inside(keys, rest, value)
        return _with_keys(sections, home, tomlkit.dumps(keys))
    # A table that is spread over several lines can only be added to with a dotted key.
    count = 1
    while count < len(rest) and value_at(study, (*home.path, *rest[:count])) is not None:
        count += 1
    if value_at(keys, rest) is not None:
        del value_at(keys, rest[:-1])[rest[-1]]
    name = ".".join(tomlkit.key(str(key)).as_string() for key in rest[:count])
    line = f"{name} = {toml_value(_nested(rest[count:], value))}\n"
    return _with_keys(sections, home, _ending_a_line(tomlkit.dumps(keys)) + line)


def remove(text: str, path: KeyPath) -> str:
    """The text without what is at this path, or a table or list that this leaves empty."""
    study = tomllib.loads(text)
    path = _as_spelled(study, path)
    if value_at(study, path) is None:
        return text
    if len(path) > 1 and isinstance(path[-2], str) and len(value_at(study, path[:-1])) == 1:
        return remove(text, path[:-1])
    sections = [each for each in sections_of(text) if not each.is_within(path)]
    return _changed_in_place(sections, path, lambda owner, key: owner.__delitem__(key))


def rename(text: str, path: KeyPath, name: str) -> str:
    """The text with another name for the last key of this path, wherever that key is written."""
    *owner, old = _as_spelled(tomllib.loads(text), path)
    quoted = re.escape(tomlkit.string(str(old)).as_string())
    spelled = rf"""{quoted}|'{re.escape(str(old))}'|(?<![\w"'-]){re.escape(str(old))}"""

    def renamed(found: re.Match[str]) -> str:
        # The same word may be another table's key, or in a comment. Trying a name here tells.
        trial = f"{text[: found.start()]}{_TRIAL_KEY}{text[found.end() :]}"
        study = tomllib.loads(trial) if is_valid(trial) else {}
        is_the_key = value_at(study, (*owner, _TRIAL_KEY)) is not None
        return tomlkit.key(name).as_string() if is_the_key else found[0]

    return re.sub(rf"(?:{spelled})(?=[ \t]*[=.\]])", renamed, text)


def insert(text: str, path: KeyPath, entry: Any) -> str:
    """The text with a new entry in a list. The path ends in the place that it is to have."""
    study = tomllib.loads(text)
    path, sections = _as_spelled(study, path), sections_of(text)
    owner, entries = path[:-2], path[:-1]
    if not any(each.is_within(entries) for each in sections):
        if value_at(study, entries) is not None:
            return _changed_in_place(sections, entries, _inserting(int(path[-1]), entry))
        if path[-2] not in _UNDER_HEADINGS or owner not in [each.path for each in sections]:
            return put(text, entries, [entry])
    names = ".".join(tomlkit.key(key).as_string() for key in entries if isinstance(key, str))
    new = Section(path, f"[[{names}]]\n", "".join(f"{x}\n" for x in toml_pairs(entry)), "\n")
    kin = _places(sections, entries) or _places(sections, owner)
    place = next(iter(_places(sections, path)), kin[-1] + 1)
    return _spaced_out([*sections[:place], new, *sections[place:]])


def swap(text: str, path: KeyPath) -> str:
    """The text with an entry of a list and the one after it in each other's place."""
    path, sections = _as_spelled(tomllib.loads(text), path), sections_of(text)
    first, second = _places(sections, path), _places(sections, (*path[:-1], int(path[-1]) + 1))
    if not first:
        return _swapped_in_brackets(text, path)
    others = [at for at in range(len(sections)) if at not in second]
    start = others.index(first[0])
    return _spaced_out([sections[at] for at in (*others[:start], *second, *others[start:])])


def line_of(text: str, path: KeyPath) -> int:
    """The line, counting from 1, on which a value that the study gives starts."""
    path, sections = _as_spelled(tomllib.loads(text), path), sections_of(text)
    if places := _places(sections, path):
        return (text_of(sections[: places[0]]) + sections[places[0]].heading).count("\n") or 1
    # tomlkit keeps no positions, but the text first differs where the value is replaced.
    pairs = zip(text.split("\n"), put(text, path, "\0").split("\n"), strict=False)
    return next(number for number, (old, new) in enumerate(pairs, 1) if old != new)


def _as_spelled(table: Any, path: KeyPath) -> KeyPath:
    """A path with the study's own spelling of each key.

    A study may write "yard.observers" as one key, or as `observers` within `yard`.
    """
    if not path:
        return ()
    name, rest = path[0], path[1:]
    if isinstance(table, list) and isinstance(name, int) and name < len(table):
        return (name, *_as_spelled(table[name], rest))
    if isinstance(name, int) or not isinstance(table, Mapping):
        return path
    keys = {spelling(key): key for key in table}
    outer, inner = split_name(name)
    if spelling(name) not in keys and outer and spelling(outer) in keys:
        name, rest = outer, (inner, *rest)
    key = name if name in table else keys.get(spelling(name), name)
    return (key, *_as_spelled(table.get(key), rest))


def _places(sections: list[Section], path: KeyPath) -> list[int]:
    return [at for at, each in enumerate(sections) if each.is_within(path)]


def _home(sections: list[Section], path: KeyPath) -> tuple[Section, KeyPath]:
    """The section in which a key belongs, and its path from there."""
    owners = [each for each in sections if each.path == path[:-1][: len(each.path)]]
    home = max(owners, key=lambda each: len(each.path))
    return home, path[len(home.path) :]


def _with_keys(sections: list[Section], home: Section, keys: str) -> str:
    return text_of([each._replace(keys=keys) if each is home else each for each in sections])


def _spaced_out(sections: list[Section]) -> str:
    """The text, with a blank line between sections and none at its end."""
    *most, last = sections
    spaced = [x._replace(gap=x.gap or "\n") if x.heading or x.keys else x for x in most]
    return text_of([*spaced, last._replace(gap=last.gap.rstrip("\n"))]).rstrip("\n") + "\n"


def _ending_a_line(text: str) -> str:
    return text and text.removesuffix("\n") + "\n"


def _nested(path: KeyPath, value: Any) -> Any:
    return {path[0]: _nested(path[1:], value)} if path else value


def _is_in_a_value(keys: Any, path: KeyPath) -> bool:
    """Whether a path leads to or into what stands after an equals sign."""
    for key in path:
        if key not in keys:
            return False
        keys = keys[key]
        if isinstance(keys, InlineTable) or not isinstance(keys, Mapping):
            return True
    return False


def _put_inside(table: Any, path: KeyPath, value: Any) -> None:
    key, rest = path[0], path[1:]
    inner: Any = value_at(table, (key,))
    if not rest or not isinstance(inner, Array if isinstance(rest[0], int) else Mapping):
        table[key] = tomlkit.value(toml_value(_nested(rest, value)))
    elif isinstance(inner, InlineTable) and _is_on_one_line(inner) and rest[0] not in inner:
        # tomlkit would add the key without the spaces that the rest of the line has.
        pairs = [inner.as_string(), toml_value(_nested(rest, value))]
        joined = ", ".join(filter(None, (each[1:-1].strip(" ,") for each in pairs)))
        table[key] = tomlkit.value(f"{{ {joined} }}")
    else:
        _put_inside(inner, rest, value)


def _is_on_one_line(value: Any) -> bool:
    return isinstance(value, InlineTable) and "\n" not in value.as_string()


def _changed_in_place(
    sections: list[Section], path: KeyPath, change: Callable[[Any, Any], None]
) -> str:
    """The text after calling `change` with the table or list that holds a path's last key."""
    home, rest = _home(sections, path)
    keys = tomlkit.parse(home.keys)
    if value_at(keys, rest) is not None:
        owner = value_at(keys, rest[:-1])
        change(owner, rest[-1])
        if _is_on_one_line(owner):  # tomlkit leaves stray spaces in it
            _put_inside(keys, rest[:-1], owner.unwrap())
    return _with_keys(sections, home, tomlkit.dumps(keys))


def _inserting(place: int, entry: Any) -> Callable[[Any, Any], None]:
    return lambda owner, key: owner[key].insert(place, tomlkit.value(toml_value(entry)))


def _swapped_in_brackets(text: str, path: KeyPath) -> str:
    """Entries that have a line each take that line's comment with them."""
    swapped = _changed_in_place(sections_of(text), path, _swap_with_next)
    lines = text.split("\n")
    first, second = (line_of(text, (*path[:-1], int(path[-1]) + at)) - 1 for at in (0, 1))
    lines[first], lines[second] = lines[second], lines[first]
    by_line = "\n".join(lines)
    return (
        by_line
        if is_valid(by_line) and tomllib.loads(by_line) == tomllib.loads(swapped)
        else swapped
    )


def _swap_with_next(entries: Any, place: int) -> None:
    first, second = (tomlkit.value(each.as_string()) for each in entries[place : place + 2])
    entries[place], entries[place + 1] = second, first
