"""The parts of a form. A field knows how to write what is typed in it into the study's text."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from stealth_odds.checks.parameters import Parameter
from stealth_odds.number_text import parse_number
from stealth_odds.studies.check_builder import dotted_items
from stealth_odds.studies.sections import KeyPath
from stealth_odds.toml_text import toml_value
from stealth_odds.words import capital, spaced, spelling, typed
from stealth_odds.workbench.draft import Entry, View

# "name" is text that is used only once it is whole, as other parts of the study refer to it.
Kind = Literal["text", "name", "prose", "choice", "choices", "slider", "button"]
Options = Sequence[tuple[str, str]]  # each value, with its label


@dataclass(frozen=True)
class Field:
    """A control. It either writes to the study, or chooses what is looked at, or both."""

    path: KeyPath  # its identity in the form: usually the path of the study's key that it shows
    label: str
    kind: Kind = "text"
    value: str | list[str] = ""
    write: Callable[[Any], str] | None = None  # from its new value to the study's new text
    help: str = ""
    placeholder: str = ""
    options: Options = ()
    chooses: str = ""  # the key of the view that takes its value
    view: View = field(default_factory=dict)  # what is looked at after it is used
    focus: KeyPath = ()  # the field to go to after it is used
    # The study's key, where that is not `path`. A member's rating goes by the member's place in
    # `path`, so that renaming them does not make it another field, and by their name here.
    key: KeyPath = ()
    caption: str = ""  # what a button shows, if that is shorter than its label

    def as_json(self) -> dict[str, Any]:
        """What the script needs to draw it."""
        own = {name: value for name, value in vars(self).items() if name not in ("path", "key")}
        ids = {"id": id_of(self.path), "focus": id_of(self.focus)}
        return own | ids | {"write": self.write is not None}


@dataclass(frozen=True)
class Group:
    """Fields under a heading, side by side in a row, or in a card that unfolds."""

    title: str
    parts: Sequence["Field | Group"]
    layout: Literal["section", "row", "folded"] = "section"
    note: str = ""

    def as_json(self) -> dict[str, Any]:
        """What the script needs to draw it."""
        return vars(self) | {"parts": [each.as_json() for each in self.parts]}


Part = Field | Group


class Settings(NamedTuple):
    """The fields for a check's parameters."""

    fields: list[Field]
    menu: list[Field]  # the one that adds another, if there are any more


def row(*parts: Part, title: str = "") -> Group:
    """Fields side by side."""
    return Group(title, parts, "row")


def fields_in(parts: Iterable[Part]) -> Iterator[Field]:
    """Every field of a form."""
    for part in parts:
        yield from fields_in(part.parts) if isinstance(part, Group) else [part]


def id_of(path: KeyPath) -> str:
    """The name by which the script knows a field."""
    return "/".join(map(spelling, path))


# Typed text as TOML's values, and back. What cannot be read stays text, for the study to refuse.


def as_text(text: str) -> str | None:
    """Words or a formula."""
    return text.strip() or None


def as_value(text: str) -> Any:
    """A number, several numbers, true or false, TOML in brackets, or else text."""
    text = text.strip()
    numbers = [parse_number(each) for each in re.split(r"[,;\s]+", text.strip(",;"))]
    if all(each is not None and abs(each) < 1e18 for each in numbers):
        return numbers if len(numbers) > 1 else numbers[0]
    if text[:1] in ("[", "{") or text in ("true", "false"):
        with suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {text}")["value"]
    return text or None


def as_needed_value(text: str) -> Any:
    """Like `as_value`, but an empty field is empty text, so that its key stays in the study."""
    return as_value(text) if text.strip() else ""


def as_names(text: str) -> str | list[str] | None:
    """One name, or several with commas between them."""
    names = [name for each in text.split(",") if (name := each.strip())]
    return names if len(names) > 1 else next(iter(names), None)


def shown(value: Any) -> str:
    """A value as it stands in a field."""
    if value is None or isinstance(value, str):
        return value or ""
    is_flat = isinstance(value, list) and not any(isinstance(x, list | dict) for x in value)
    return typed(value) if is_flat and value else toml_value(value)


# The fields that most keys need.


def key_field(
    entry: Entry,
    key: str | KeyPath,
    label: str,
    read: Callable[[str], Any] = as_value,
    /,
    **more: Any,
) -> Field:
    """A field for one key. Left empty, it takes the key out of the study."""
    keys = (key,) if isinstance(key, str) else key
    made = Field(
        (*entry.path, *keys),
        label,
        value=shown(entry.get(*keys)),
        write=lambda text: entry.put(keys, read(text)),
    )
    return replace(made, **more)


def choice_field(
    entry: Entry, key: str | KeyPath, label: str, options: Options, **more: Any
) -> Field:
    """A menu for one key. A value that is not among the options is added, so that it shows."""
    made = key_field(entry, key, label, kind="choice", **more)
    known = {spelling(value): value for value, _ in options}
    if spelling(made.value) in known:
        return replace(made, value=known[spelling(made.value)], options=options)
    return replace(made, options=[*options, (str(made.value), str(made.value) or "Choose\u2026")])


def names_field(
    entry: Entry,
    key: str | KeyPath,
    label: str,
    now: list[str],
    names: list[str],
    help: str,
    write: Callable[[list[str]], str],
) -> Field:
    """A box to tick for each of some names. A ticked name that is not among them is shown too."""
    known = {spelling(name): name for name in [*now, *names]}
    ticked = [known[spelling(name)] for name in now]
    options = [(name, name) for name in dict.fromkeys([*names, *ticked])]
    keys = (key,) if isinstance(key, str) else key
    return Field((*entry.path, *keys), label, "choices", ticked, write, help, options=options)


def button(path: KeyPath, label: str, write: Callable[[], str], **more: Any) -> Field:
    """A button that changes the study."""
    return Field(path, label, "button", write=lambda _: write(), **more)


def remove_button(entry: Entry, what: str, write: Callable[[], str] | None = None) -> Field:
    """A small button that takes an entry out of its list."""
    return button(
        (*entry.path, "remove"), f"Remove {what}", write or entry.removed, caption="\u2715"
    )


def parameter_field(entry: Entry, keys: KeyPath, parameter: Parameter, usual: Any = None) -> Field:
    """A field for a parameter, from its declaration. `usual` is its value if it is left empty."""
    label = capital(parameter.label)
    usual = (None if parameter.required else parameter.default) if usual is None else usual
    if not parameter.options or parameter.many:
        help = f"{parameter.help} For several, put commas between." if parameter.many else ""
        return key_field(
            entry, keys, label, help=help or parameter.help, placeholder=shown(_listed(usual))
        )
    words = {"true": "yes", "false": "no", **parameter.wording.value_labels}
    options = [(typed(x), words.get(typed(x), spaced(typed(x)))) for x in parameter.options]
    as_usual = "" if usual is None else f" ({dict(options).get(typed(usual), usual)})"
    return choice_field(
        entry, keys, label, [("", f"as usual{as_usual}"), *options], help=parameter.help
    )


def setting_fields(
    entry: Entry,
    parameters: Mapping[str, Parameter],
    always: Iterable[str],
    inherited: Mapping[str, Any] | None = None,
    apart_from: Iterable[str] = (),
) -> Settings:
    """Fields for the values in `set`, and for some that are `always` shown."""
    given = [spelling(name) for name, _ in dotted_items(entry.table("set"))]
    names = [name for name in dict.fromkeys([*always, *given]) if name not in apart_from]
    usual = {spelling(name): value for name, value in (inherited or {}).items()}
    fields = [
        parameter_field(entry, ("set", name), parameters[name], usual.get(name))
        if name in parameters
        else key_field(entry, ("set", name), capital(spaced(name)))
        for name in names
    ]
    others = [each for name, each in parameters.items() if name not in (*names, *apart_from)]
    menu = Field(
        (*entry.path, "set", "another"),
        "Add a setting",
        "choice",
        options=[("", "Choose\u2026"), *((each.name, capital(each.label)) for each in others)],
        write=lambda name: entry.put(
            ("set", name), _first_value(parameters[name]) if name else None
        ),
    )
    return Settings(fields, [menu] if others else [])


def _listed(value: Any) -> Any:
    return (list(value) or None) if isinstance(value, tuple) else value


def _first_value(parameter: Parameter) -> Any:
    """A value to start from, which changes nothing if the parameter has a default."""
    if not parameter.required and _listed(parameter.default) is not None:
        return _listed(parameter.default)
    return next(iter(parameter.options or parameter.playable or [max(parameter.low, 0)]))
