"""The keys that say which dice are thrown again, in a system's `push` or in a spend."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field, StrictInt, model_validator

from stealth_odds import limits
from stealth_odds.checks.homebrew.key_types import (
    STRICT,
    Text,
    as_list,
    faces_as_a_test,
    one_of,
    table_like,
    with_keys_of,
)
from stealth_odds.checks.spends import KEEP
from stealth_odds.errors import InputError
from stealth_odds.words import brief, spelling


def _as_places(given: Any) -> Any:
    if not all(type(each) is int and each > 0 for each in as_list(given)):
        raise InputError(
            f"among cannot be {brief(given)}.",
            "Write 1 for the formula's first dice, 2 for its second, or a list of such places.",
        )
    return as_list(given)


class PushKeys(BaseModel):
    """A second throw of some of the dice, or of all. A bare value is its `reroll`."""

    model_config = STRICT

    reroll: bool | Text | tuple[Text, ...]  # true for every die, or a test of each die's face
    among: Annotated[tuple[int, ...], BeforeValidator(_as_places)] = ()  # mentions of dice
    up_to: Text | None = None  # the most dice, lowest first
    add: Annotated[
        dict[str, Annotated[StrictInt, Field(ge=1, le=limits.DICE)]],
        table_like("{ stress = 1 }", spelling),
    ] = {}
    unless: str | None = None
    keep: Annotated[str, one_of(KEEP, "throw to keep")] = "new"

    @model_validator(mode="before")
    @classmethod
    def _from_a_test(cls, given: Any) -> Any:
        table = with_keys_of(cls, given) if isinstance(given, Mapping) else {"reroll": given}
        return {"reroll": True, **table}

    @model_validator(mode="after")
    def _throws_something(self) -> Self:
        if self.reroll is False and not self.add:
            raise InputError(
                "reroll = false throws nothing again.",
                'Write reroll = true for every die, or a test such as "face < 6".',
            )
        if self.reroll is False and (self.among or self.up_to):
            raise InputError("among and up_to have no effect with reroll = false.")
        return self

    def __hash__(self) -> int:
        return hash((self.reroll, self.among, self.up_to, self.unless, self.keep))

    @property
    def is_whole(self) -> bool:
        """Whether it simply throws everything again."""
        return self.reroll is True and not (self.among or self.up_to or self.add)

    def test(self, symbols: list[str]) -> str:
        """The test of which dice are thrown again. One that names a symbol needs no `face`."""
        if isinstance(self.reroll, bool):
            return str(self.reroll).lower()
        return faces_as_a_test(self.reroll, also=symbols)
