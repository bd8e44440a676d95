"""The tables within a `[[systems]]` entry: a threshold, a parameter and a count."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    Field,
    StrictInt,
    model_validator,
)

from stealth_odds import limits
from stealth_odds.checks.homebrew.key_types import (
    STRICT,
    Rating,
    Text,
    Total,
    faces_as_a_test,
    table_like,
    with_keys_of,
)
from stealth_odds.errors import InputError
from stealth_odds.words import brief, choose, spelling


class Threshold(BaseModel):
    """What makes a result exceptional or dramatic. Any one of its keys is enough."""

    model_config = STRICT

    margin: Annotated[StrictInt, Field(ge=1, le=limits.TOTAL)] | None = None
    total: Total | None = None
    natural: Total | None = None
    automatic: bool = True  # whether the natural roll decides the contest too
    when: str | None = None  # a test, which is what text in place of the table stands for

    @model_validator(mode="before")
    @classmethod
    def _from_a_test(cls, given: Any) -> Any:
        if isinstance(given, str):
            return {"when": given}
        if not isinstance(given, Mapping | cls):
            raise InputError(
                f"{brief(given)} does not say what must come up.",
                'Write it like { natural = 20 }, { margin = 4 } or "roll = 96-100".',
            )
        return given

    @model_validator(mode="after")
    def _has_effect(self) -> Self:
        if self.natural is None and not self.automatic:
            raise InputError("automatic = false needs a natural beside it.")
        if all(each is None for each in (self.margin, self.total, self.natural, self.when)):
            raise InputError("Give a margin, a total or a natural, as in {margin = 4}.")
        return self


class OwnParameter(BaseModel):
    """A number, a switch or a choice that the formulas use. A bare value is its default."""

    model_config = STRICT

    default: Any
    help: str = ""
    label: str = ""  # what tables and charts call it. By default, its name
    low: Rating = -limits.RATING
    high: Rating = limits.RATING
    steps: tuple[Rating, ...] = ()
    choices: Annotated[dict[str, Rating], table_like("{ dark = 2, bright = -2 }", spelling)] = {}

    @property
    def numbers(self) -> list[int]:
        """All that it can stand for in a formula. There are none if it can be any in its range."""
        return [0, 1] if type(self.default) is bool else [*self.choices.values(), *self.steps]

    def number(self, value: Any) -> int:
        """What one of its values stands for in a formula."""
        return self.choices[choose(value, self.choices, "choice")] if self.choices else int(value)

    @model_validator(mode="before")
    @classmethod
    def _from_a_default(cls, given: Any) -> Any:
        table = with_keys_of(cls, given) if isinstance(given, Mapping) else {"default": given}
        if not (table.get("choices") or type(table.get("default", 0)) in (int, bool)):
            raise InputError(
                f"Give a whole number, true or false, not {brief(table['default'])}. For words, "
                'write { default = "dim", choices = { dark = 2, dim = 0, bright = -2 } }.'
            )
        is_a_number = not table.get("choices") and type(table.get("default", 0)) is int
        if not is_a_number and (extra := sorted(table.keys() & {"low", "high", "steps"})):
            raise InputError(f"{extra[0]} is for a number, not for a switch or a choice.")
        return table


class CountKeys(BaseModel):
    """Something to count among the dice. A bare value is its `face`."""

    model_config = STRICT

    face: str  # what each die adds to the count, in terms of its face
    highest: bool = False  # whether it is the most that any one die is worth, and not their total
    cap: Text | None = None
    among: Annotated[StrictInt, Field(ge=1)] | None = None  # one mention of dice, from the left

    @model_validator(mode="before")
    @classmethod
    def _from_faces(cls, given: Any) -> Any:
        table = with_keys_of(cls, given) if isinstance(given, Mapping) else {"face": given}
        if table.get("highest") is True:
            table.setdefault("face", "face")
        if not (test := faces_as_a_test(table.get("face", []))):
            raise InputError('Say which faces it counts, as in { face = ">= 5" }.')
        return {**table, "face": test}
