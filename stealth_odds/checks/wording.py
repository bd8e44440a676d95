"""How a parameter and its values read in a heading, a cell and a sentence."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from stealth_odds.words import at_most, listing, named, plural_of, spaced, typed, with_article

_ENDINGS = re.compile(r"\((?:(\w+)/)?(\w*s|dice)\)")  # of one and of several: "all(y/ies)"
_MOST_LISTED = 8


@dataclass(frozen=True)
class Wording:
    """A parameter's plain words. It holds only text, so that a table can carry it."""

    label: str = ""
    phrase: str = ""  # what follows "with": "{} leg(s)", or for a switch "guards on watch"
    value_labels: Mapping[str, str] = field(default_factory=dict, hash=False)  # by typed value
    member: str = ""  # the one member of a party whose parameter it is
    stage: str = ""  # the one stage of a heist whose parameter it is
    person: str = ""  # who is rated, if values are to read as "a guard rated 5"
    trait: str = ""  # what they are rated in, if values are to read as "a guard (Notice 5)"
    is_a_die: bool = False  # whether its values are sizes of die, so that 8 reads as "d8"
    is_a_chance: bool = False  # whether 0.25 reads as "25%"

    @property
    def heading(self) -> str:
        """The label, with whose it is and where: "guard's rating at Gate B"."""
        if not self.member:
            return self.at_its_stage(self.label)
        if self.label.startswith("sneak's "):
            return self.at_its_stage(self.member + self.label.removeprefix("sneak"))
        return self.at_its_stage(f"{self.label} for {named(self.member)}")

    @property
    def noun(self) -> str:
        """The heading in a sentence: "the guard's rating", but "who wins a tie"."""
        starts_a_clause = self.heading.split()[0] in ("who", "what", "when", "if")
        is_a_name = self.member and self.heading.startswith(self.member)
        is_a_name = is_a_name or (self.heading.istitle() and " " not in self.heading)
        has_article = self.heading.split()[0] in ("a", "an", "the", "each", "every")
        return (
            self.heading if starts_a_clause or is_a_name or has_article else f"the {self.heading}"
        )

    @property
    def people(self) -> str:
        """The plural of `person`."""
        return plural_of(self.person)

    def of_count(self, person: str) -> "Wording":
        """The words for the length of this list, with a value for each `person`: "3 guards"."""
        label, phrase = f"number of values for {self.label}", ""
        if person:
            label = f"number of {Wording(person=person).people}"
            phrase = counted(person)
        return Wording(label, phrase, member=self.member, stage=self.stage)

    def all_rated(self, rating: int | str) -> str:
        """Several people who have one rating or tier: "guards rated 5", "trained guards"."""
        if isinstance(rating, str):
            return f"{spaced(rating)} {self.people}"
        return f"{self.people} {self._with_rating(rating)}"

    def value(self, value: Any) -> str:
        """A value alone, as in a cell under the heading."""
        if isinstance(value, tuple | list):
            return ", ".join(map(self.value, value)) or "none"
        if typed(value) in self.value_labels:
            return self.value_labels[typed(value)]
        if isinstance(value, bool):
            return "yes" if value else "no"
        if self.is_a_chance and isinstance(value, int | float):
            return f"{100 * value:.10g}%"
        return f"d{value}" if self.is_a_die and isinstance(value, int) else typed(value)

    def listed(self, value: Any) -> str:
        """A value alone, in a sentence: "5 and 4". A long list is cut short."""
        if not isinstance(value, tuple | list) or not value:
            return self.value(value)
        return listing(at_most(_MOST_LISTED, map(self.value, value)))

    def describe(self, value: Any) -> str:
        """The parameter at a value, to follow "with": "4 legs", "2 guards rated 5 and 4"."""
        if self.person and not self.phrase and value is not None:
            return self.at_its_stage(self._rated(value))
        whose = f" for {named(self.member)}" if self.member else ""
        return self.at_its_stage(self._setting(value) + whose)

    def at_its_stage(self, text: str) -> str:
        """Some words, and then the stage that they are about, if there is one."""
        return f"{text} at {named(self.stage)}" if self.stage else text

    def _setting(self, value: Any) -> str:
        if isinstance(value, bool) and not self.phrase:
            return f"{self.label} {'on' if value else 'off'}"
        if isinstance(value, bool):
            return self.phrase if value else f"no {re.sub(r'^(an?|the) ', '', self.phrase)}"
        if typed(value) == "none" and "none" not in self.value_labels:
            return f"no {self.label}"
        if not self.phrase:
            return f"{self.label} {self.listed(value)}"
        is_one = value == 1 or (isinstance(value, tuple) and len(value) == 1)
        phrase = _ENDINGS.sub(r"\1" if is_one else r"\2", self.phrase)
        signed = f"{value:+g}" if isinstance(value, int | float) and value else self.listed(value)
        return phrase.replace("{+}", signed).replace("{}", self.listed(value))

    def _rated(self, value: Any) -> str:
        ratings: Sequence[Any] = value if isinstance(value, tuple | list) else [value]
        if not ratings:
            return f"no {self.people}"
        if self.member:
            return f"{named(self.member)} rated {self.listed(ratings)}"
        first, count, are_tiers = ratings[0], len(ratings), isinstance(ratings[0], str)
        if count == 1 and are_tiers:
            return with_article(f"{spaced(first)} {self.person}")
        if count == 1:
            return f"{with_article(self.person)} {self._with_rating(first)}"
        if len(set(ratings)) == 1:
            return f"{count:,} {self.all_rated(first)}"
        if are_tiers:
            return f"{count:,} {self.people} ({self.listed([*map(spaced, ratings)])})"
        return f"{count:,} {self.people} {self._with_rating(ratings)}"

    def _with_rating(self, value: Any) -> str:
        ratings = self.listed(value)
        if self.trait.endswith("dice") and isinstance(value, int):
            return f"({Wording(phrase=counted(self.trait)).describe(value)})"
        return f"({self.trait} {ratings})" if self.trait else f"rated {ratings}"


def counted(noun: str) -> str:
    """A `Wording.phrase` for so many of something: "1 push", "2 pushes", "1 red die"."""
    if noun.endswith("dice"):
        return f"{{}} {noun.removesuffix('dice')}(die/dice)"
    if plural_of(noun) == noun:
        return f"{{}} {noun}"
    stem = noun.removesuffix("y") if plural_of(noun).endswith("ies") else noun
    one, several = noun.removeprefix(stem), plural_of(noun).removeprefix(stem)
    return f"{{}} {stem}({one}/{several})" if one else f"{{}} {stem}({several})"
