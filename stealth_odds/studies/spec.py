"""The keys and types that a study file may hold, and the errors for those that it may not."""

import inspect
import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)

from stealth_odds.checks.homebrew import Homebrew, Threshold
from stealth_odds.dice.roll import require_int
from stealth_odds.errors import InputError
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.stage import STAGE_KEYS
from stealth_odds.studies.presentation import SectionKind
from stealth_odds.studies.toml_errors import explain_toml_error
from stealth_odds.words import MOST_DIGITS, brief, choose, listing, spelling

VERSION = 1

_LONGEST_PROSE = 100_000  # characters
_NAME = re.compile(r"\w([\w .+-]{0,58}\w)?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)
_EXPECTED = {
    "string_type": "text in quotes",
    "dict_type": "a table, like { name = value }",
    "model_type": "a table, like { name = value }",
    "tuple_type": "a list",
    "list_type": "a list, with double brackets round a heading as in [[tables]]",
}

# The keys that each kind of table takes, besides name, title, expect, prose and digits.
CASE_FILE_KEYS = ("columns", "keep", "skip", "sheet", "encoding")  # how to read `cases`
_KEYS_BY_KIND = {
    "dice": ("dice", "dialect", "set"),
    "compare": ("compare", "set"),
    "analysis": ("analysis", "options", "check", "heist", "set", "scene"),
    "cases": ("cases", "check", "heist", "set", "scene"),
    "survival": ("survival", "check", "heist", "set", "scene"),
    "sweep": ("check", "heist", "set", "vary", "scene"),
}


def _respelled(given: Any, model: type[BaseModel]) -> Any:
    """A table, or a list of them, with its keys spelled as the model spells them."""
    if isinstance(given, list):
        return [_respelled(each, model) for each in given]
    if not isinstance(given, dict):
        return given
    known = [*model.model_fields, *getattr(model, "passed_on", ())]
    plain = {choose(key, known, "key"): value for key, value in given.items()}
    if len(plain) < len(given):
        raise InputError(f"Two of {listing(given)} are the same key.")
    degrees = plain.keys() & {"exceptional", "dramatic"}
    return plain | {key: _respelled(plain[key], Threshold) for key in degrees}


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, given: Any) -> Any:
        return _respelled(given, cls)


def _file_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    if not _NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise InputError(
            f"{brief(name)} cannot name a file on every disk. Use up to 60 letters, digits, "
            'spaces and hyphens, and put anything else in title = "...".'
        )
    return name


def _digits(given: Any) -> int | None:
    is_in_quotes = isinstance(given, str) and re.fullmatch(r" *\d{1,2} *", given)
    number = int(given) if is_in_quotes else given
    return None if given is None else require_int(number, "the number", 0, MOST_DIGITS)


def _prose(text: str) -> str:
    if len(text) > _LONGEST_PROSE:
        raise InputError(f"It has {len(text):,} characters, and the limit is {_LONGEST_PROSE:,}.")
    return inspect.cleandoc(text)  # Markdown would take text that is indented for code


def _formulas(given: object) -> Sequence[object]:
    texts = given if isinstance(given, list) else [given]
    if not all(isinstance(each, str) for each in texts):
        raise InputError(f'Expected formulas in quotes, like ["2d6", "d12"], not {brief(given)}.')
    return texts


def _section_kinds(given: Any) -> frozenset[SectionKind]:
    names = given.split(",") if isinstance(given, str) else given
    if not isinstance(names, list):
        raise InputError(f'Expected a list such as ["findings", "targets"], not {brief(given)}.')
    known = [kind.value for kind in SectionKind]
    return frozenset(SectionKind(choose(str(name).strip(), known, "section")) for name in names)


class Presentation(_Section):
    """The keys by which an author chooses how a table, a heist or the whole report is shown."""

    prose: Annotated[str, AfterValidator(_prose)] = ""
    digits: Annotated[int | None, BeforeValidator(_digits)] = None


class ReportSpec(Presentation):
    """A study's `[report]`."""

    sections: Annotated[frozenset[SectionKind], BeforeValidator(_section_kinds)] = frozenset(
        SectionKind
    )


class TableSpec(Presentation):
    """One of a study's `[[tables]]`."""

    name: Annotated[str, AfterValidator(_file_name)]
    title: str = ""
    check: str | None = None
    heist: str | None = None
    set: dict[str, Any] = {}
    vary: dict[str, Any] = {}
    scene: dict[str, Any] | None = None
    cases: str | None = None
    columns: dict[str, Any] | None = None
    keep: list[str] | str = []
    skip: list[str] | str = []
    sheet: str | None = None
    encoding: str | None = None
    survival: bool = False
    compare: dict[str, Any] | None = None
    analysis: str | None = None
    options: dict[str, Any] = {}
    dice: Annotated[list[str], BeforeValidator(_formulas)] | None = None
    dialect: str | None = None
    expect: dict[str, Any] = {}

    @property
    def given(self) -> list[str]:
        """The keys that are not at their default. An empty `scene` or `dice` counts."""
        fields = type(self).model_fields
        return [key for key, field in fields.items() if getattr(self, key) != field.default]

    @property
    def kind(self) -> str:
        """The kind of table: sweep, cases, survival, compare, analysis or dice."""
        return next((kind for kind in _KEYS_BY_KIND if kind in self.given), "sweep")

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        allowed = ("name", "title", "expect", "prose", "digits", *_KEYS_BY_KIND[self.kind])
        if self.kind == "cases" or spelling(self.analysis) == "convert":
            allowed = tuple(dict.fromkeys([*allowed, "cases"]))
            allowed += () if self.cases is None else CASE_FILE_KEYS
        if self.kind == "dice":  # a target tests every row, and these rows are a roll's values
            allowed = tuple(key for key in allowed if key != "expect")
        if stray := [key for key in self.given if key not in allowed]:
            raise InputError(
                f"{listing(stray)} has no place in a {self.kind} table, "
                f"which takes {listing(allowed)}."
            )
        if self.check is not None and self.heist is not None:
            raise InputError("It has both check and heist. A table is about one or the other.")
        return self


class StageRulesSpec(_Section):
    """The keys that a heist gives for all of its stages, and that a stage gives for itself."""

    model_config = ConfigDict(extra="allow")
    passed_on: ClassVar[Sequence[str]]  # any other keys, which `Stage` or `Heist` reads itself

    check: str | None = None
    set: dict[str, Any] = {}
    scene: dict[str, Any] | None = None
    crew: Any = None
    alert: dict[str, Any] | None = None
    per_alert: dict[str, Any] | None = None
    spends: Any = None
    sees: str | None = None


class StageSpec(StageRulesSpec):
    """One of a heist's `[[heists.stages]]`."""

    passed_on = STAGE_KEYS
    name: str
    check: Any = None  # false for none
    next: Any = None


class HeistSpec(StageRulesSpec, Presentation):
    """One of a study's `[[heists]]`."""

    passed_on = inspect.getfullargspec(inspect.unwrap(Heist.__init__)).kwonlyargs
    name: Annotated[str, AfterValidator(_file_name)]
    title: str = ""
    start: Any = None
    stages: list[StageSpec] = []
    expect: dict[str, Any] = {}

    @property
    def table(self) -> TableSpec:
        """The table of one row that every heist has, so that none goes unguarded."""
        shared = {"name", "title", "expect", "prose", "digits"}
        return TableSpec(heist=self.name, **self.model_dump(include=shared))


class StudySpec(_Section):
    """A whole study file."""

    version: int = VERSION
    title: str = ""
    report: ReportSpec = ReportSpec()
    tiers: dict[str, Any] = {}
    systems: list[Annotated[Homebrew, BeforeValidator(partial(_respelled, model=Homebrew))]] = []
    heists: list[HeistSpec] = []
    tables: list[TableSpec] = []

    @property
    def all_tables(self) -> list[TableSpec]:
        """Each heist's own table, and then the study's `[[tables]]`."""
        return [*(heist.table for heist in self.heists), *self.tables]

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        tables = "heists and tables" if self.heists else "tables"
        for what, entries in (tables, self.all_tables), ("systems", self.systems):
            counts = Counter(spelling(entry.name) for entry in entries)
            if same := [entry.name for entry in entries if counts[spelling(entry.name)] > 1]:
                raise InputError(
                    f"The {what} {listing(map(repr, same))} need names that differ by more than "
                    "case, spaces and hyphens."
                )
        return self


def read_spec(text: str) -> StudySpec:
    """A study's text, validated."""
    try:
        given = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise explain_toml_error(error, text) from None
    # A newer study may have keys that we lack, and its version is the better explanation.
    version = next((given[key] for key in given if spelling(key) == "version"), VERSION)
    if str(version).removesuffix(".0") != str(VERSION):
        raise InputError(
            f"version is {brief(version)}, but this release reads version {VERSION}. "
            "A study from a newer release needs a newer stealth-odds."
        )
    try:
        return StudySpec.model_validate(given)
    except ValidationError as error:
        raise _explained(error, given) from None


def _explained(error: ValidationError, given: dict[str, Any]) -> InputError:
    """Pydantic's first error in our words, naming the table or system that has it."""
    first = error.errors()[0]
    # Pydantic names a union's branches like "tuple[int, ...]", which mean nothing to a designer.
    path = [step for step in first["loc"] if "[" not in str(step)]
    if path[:1] == ["systems"]:  # a key that takes a list also takes one value, which has no place
        path[2:] = [step for step in path[2:] if step != 0]
    place = [*map(str, _with_entries_named(path, given))]
    if first["type"] == "value_error":
        own = first["ctx"]["error"]
        own = own if isinstance(own, InputError) else InputError(str(own))
        return InputError(own.cause, own.advice, place=[*place, *own.place])
    *place, key = place or [""]
    if first["type"] == "missing":
        return InputError(f"{key} is missing.", place=place)
    expected = _EXPECTED.get(first["type"], first["msg"].removeprefix("Input should be "))
    return InputError(f"{key} must be {expected}, not {brief(first['input'])}.", place=place)


def _with_entries_named(path: list[Any], given: Any) -> list[Any]:
    """A path such as heists, 0, stages, 2, with each list and position as "stage 'yard'"."""
    if len(path) < 2 or not isinstance(path[1], int):
        return path
    entry = next(given[key] for key in given if spelling(key) == path[0])[path[1]]
    keys = entry if isinstance(entry, dict) else {}
    name = next((keys[key] for key in keys if spelling(key) == "name"), None)
    named = f"{path[0][:-1]} {brief(name) if name else path[1] + 1}"
    return [named, *(_with_entries_named(path[2:], entry) if path[0] == "heists" else path[2:])]
