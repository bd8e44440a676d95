"""The keys of a `[[systems]]` entry, and the short ways to write them."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    StrictInt,
    model_validator,
)

from stealth_odds.checks.homebrew.inner_keys import CountKeys, OwnParameter, Threshold
from stealth_odds.checks.homebrew.key_types import (
    STRICT,
    Rating,
    Text,
    as_list,
    name_in_formulas,
    one_line_name,
    one_of,
    table_like,
    without_plus,
)
from stealth_odds.checks.homebrew.named_dice import Faces
from stealth_odds.checks.homebrew.push_keys import PushKeys
from stealth_odds.checks.scene import Scene
from stealth_odds.checks.spends import SEES
from stealth_odds.dice.contest import TIES, Ties
from stealth_odds.dice.notation import DIALECTS
from stealth_odds.dice.outcomes import DEGREES
from stealth_odds.errors import InputError, at
from stealth_odds.words import choose, listing, spaced, spelling

WINNERS = ("level", "margin", "high_roll", "low_roll", "high_target")
BOTH_FAIL = ("noticed", "hidden", "margin")
MOST_LEVELS = 8


def _outcomes_of_a_degree(given: Any) -> Any:
    """A name alone is for the whole degree, and so is the one whose test is true."""
    table = {given: True} if isinstance(given, str) else given
    if not isinstance(table, Mapping):
        return table
    tests = {name: "true" if spelling(test) == "true" else test for name, test in table.items()}
    if len(rest := [name for name in tests if tests[name] == "true"]) > 1:
        raise InputError(f"Only one of {listing(rest)} can be true, for whatever is left.")
    return tests


def _labelled_name(given: str) -> str:
    """A formula's name for a rating stands for the check's."""
    return {"observer": "observers", "rating": "skill"}.get(spelling(given), spelling(given))


def _group_rule(given: Any) -> Any:
    return Scene.declared["group"].read(given)


_Thresholds = Annotated[tuple[Threshold, ...], BeforeValidator(as_list)]
_Outcomes = Annotated[
    dict[str, str],
    table_like('"a raise" or { "partial success" = "total <= 9" }', one_line_name),
    BeforeValidator(_outcomes_of_a_degree),
]


class Keys(BaseModel):
    """A game's central contest, as a study file declares it. docs/own-systems.md has each key."""

    model_config = STRICT

    name: str = Field(max_length=80, pattern=r"^\P{Cc}+$")  # no control characters
    title: str = ""
    prose: str = ""  # the rule in its author's words, in Markdown
    labels: Annotated[
        dict[str, Annotated[str, AfterValidator(one_line_name)]],
        table_like('{ skill = "Stealth", observers = "Notice" }', _labelled_name),
    ] = {}
    sneak: str
    observer: Text | None = None
    target: Annotated[Text, AfterValidator(without_plus)] | None = None
    dialect: Annotated[str, one_of(DIALECTS, "dialect")] = "plain"
    ties: Annotated[Ties | None, one_of(TIES, "tie rule")] = None
    parameters: Annotated[
        dict[str, OwnParameter], table_like("{ cover = 0, armoured = false }", name_in_formulas)
    ] = {}
    dice: Annotated[
        dict[str, Faces], table_like('{ omen = ["", "hit", "hit noise"] }', spelling)
    ] = {}
    counts: Annotated[
        dict[str, CountKeys], table_like('{ ones = 1, hits = ">= 5" }', name_in_formulas)
    ] = {}
    total: Text | None = None
    observer_total: Text | None = None

    under: Text | None = None
    observer_under: Text | None = None
    levels: Annotated[
        dict[str, str], table_like('{ hard = "roll <= target/2" }', name_in_formulas)
    ] = {}
    winner: Annotated[str, one_of(WINNERS, "way to pick the winner")] = "level"
    both_fail: Annotated[str, one_of(BOTH_FAIL, "result when both fail")] = "noticed"

    push: PushKeys | None = None
    natural_dice: str | None = None
    always_fails: str | None = None
    always_succeeds: str | None = None
    exceptional: _Thresholds = ()
    dramatic: _Thresholds = ()
    outcomes: Annotated[
        dict[str, _Outcomes],
        table_like('{ exceptional = "a raise" }', lambda name: choose(name, DEGREES, "degree")),
    ] = {}
    marks: Annotated[dict[str, str], table_like('{ glitch = "ones > dice/2" }', one_line_name)] = {}

    tiers: tuple[StrictInt, ...] | dict[str, StrictInt]
    steps: tuple[Rating, ...] = ()
    conditions: dict[str, dict[str, Any]] | None = None
    group: Annotated[str | int, BeforeValidator(_group_rule)] = "all"
    spends: Annotated[tuple[Any, ...], BeforeValidator(as_list)] = ()
    point_name: Annotated[str, Field(min_length=1)] = "point"
    sees: Annotated[str, one_of(SEES, "value of sees")] = "result"
    rulings: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()

    @property
    def ratings(self) -> list[int]:
        """The tiers' ratings, worst first."""
        return list(self.tiers.values() if isinstance(self.tiers, dict) else self.tiers)

    @property
    def named_dialect(self) -> str | None:
        """The dialect, if the study names one. That settles what would have two meanings."""
        return self.dialect if "dialect" in self.model_fields_set else None

    @property
    def switches(self) -> list[str]:
        """The names that can stand alone as a test. A count then means "at least one"."""
        return [
            *self.levels,
            *self.symbols,
            *(name for name, count in self.counts.items() if not count.highest),
            *(name for name, own in self.parameters.items() if type(own.default) is bool),
        ]

    @property
    def symbols(self) -> list[str]:
        """Every symbol on its own dice. Each is a count."""
        faces = [face for die in self.dice.values() for face in die if isinstance(face, dict)]
        return list(dict.fromkeys(name for face in faces for name in face))

    @property
    def faces_of_dice(self) -> dict[str, tuple[int, ...]]:
        """The numbers on its own dice. A face with symbols adds nothing to a roll."""
        return {
            name: tuple(face if isinstance(face, int) else 0 for face in faces)
            for name, faces in self.dice.items()
        }

    @property
    def own_names(self) -> list[str]:
        """The names to which it gives a meaning in tests."""
        return [*self.parameters, *self.counts, *self.levels, *self.symbols]

    @property
    def choices(self) -> dict[str, dict[str, int]]:
        """For each parameter that is chosen by a word, the number that each word stands for."""
        return {name: own.choices for name, own in self.parameters.items() if own.choices}

    @property
    def lower_is_better(self) -> bool:
        """Whether the tiers run downwards."""
        ratings = self.ratings
        return bool(ratings) and ratings[0] == max(ratings) > min(ratings)

    @property
    def degree_names(self) -> dict[str, str]:
        """The game's words for each degree that it has, worst first."""
        lacking = {"exceptional": not self.exceptional, "dramatic_failure": not self.dramatic}
        return {x: listing(self.outcomes_of(x), "or") for x in DEGREES if not lacking.get(x)}

    def outcomes_of(self, degree: str) -> dict[str, str]:
        """Each outcome of one degree, with its test. The last takes whatever is left."""
        tests = self.outcomes.get(degree, {})
        rest = next((name for name in tests if tests[name] == "true"), spaced(degree))
        return {name: tests[name] for name in tests if name != rest} | {rest: "true"}

    def label_of(self, name: str) -> str:
        """What to call one of its `own_names`."""
        own = self.parameters.get(name)
        return self.labels.get(name) or (own and own.label) or spaced(name)

    @model_validator(mode="after")
    def _labels_name_something(self) -> Self:
        guards = ["observers", "observer_modifier"] if self.observer is not None else []
        known = ["skill", "modifier", *guards, "total", *self.parameters, *self.counts]
        with at("labels"):
            for name in self.labels:
                if choose(name, known, "name") in self.parameters and self.parameters[name].label:
                    raise InputError(f"{name} has a label under parameters too. Keep one of them.")
        return self

    @model_validator(mode="after")
    def _keys_go_together(self) -> Self:
        self._require_one_opposition()
        if self.observer is not None and self.ties is None:
            raise InputError('ties is missing. Write ties = "sneak", "observer" or "reroll".')
        needs = {
            "observer_total": ["observer"],
            "observer_under": ["observer", "under"],
            "levels": ["under"],
            "winner": ["observer", "under"],
            "both_fail": ["observer", "under"],
        }
        for key, others in needs.items():
            is_given = key in self.model_fields_set and getattr(self, key) not in (None, {})
            if is_given and (absent := [each for each in others if getattr(self, each) is None]):
                raise InputError(f"{key} has no effect without {listing(absent)}.")
        if len(self.levels) > MOST_LEVELS:
            raise InputError(f"levels takes {MOST_LEVELS} at most, not {len(self.levels)}.")
        names = self.own_names
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"{twice[0]} names two things. Give one of them another name.")
        for name, values in (self.conditions or {}).items():
            if ratings := {"skill", "observers"}.intersection(map(spelling, values)):
                raise InputError(
                    f"conditions: {name}: The tiers give {min(ratings)}, so it has no effect here. "
                    "Use modifier for the sneak, or observer_modifier for the observers."
                )
        with at("steps"):
            if self.steps and (strays := set(self.ratings) - set(self.steps)):
                raise InputError(f"Every tier must be among them, and {min(strays)} is not.")
        return self

    def _require_one_opposition(self) -> None:
        if self.observer is None and self.target is None and self.under is None:
            raise InputError(
                'Say what the sneak is up against: observer = "2d6+observer" for a contest, '
                'target = 7 for a number to reach, or under = "skill" for a number to roll under.'
            )
        for key in "observer", "under":
            if self.target is not None and getattr(self, key) is not None:
                raise InputError(f"Give target or {key}, not both.")
        if self.observer is None and self.target is None and self.ties is not None:
            raise InputError(
                "ties has no effect without observer. If the roll must be below the rating, "
                'write under = "skill - 1".'
            )
