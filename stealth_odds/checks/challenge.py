"""What checks, scenes and heists have in common: parameters, and odds."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

from stealth_odds.checks.account import (
    CREW,
    GAME,
    Account,
    Named,
    Rules,
    Setting,
    keyed,
    parameter_setting,
)
from stealth_odds.checks.crew import Crew
from stealth_odds.checks.declaring import alternatives, declare
from stealth_odds.checks.has_parameters import HasParameters
from stealth_odds.checks.notes import Note
from stealth_odds.checks.odds import Estimate, Odds, named_chances
from stealth_odds.checks.parameters import Parameter, total_price
from stealth_odds.checks.roles import Role
from stealth_odds.checks.simulation import Seed, count_outcomes
from stealth_odds.dice.contest import Contest
from stealth_odds.dice.distribution import Distribution
from stealth_odds.dice.exact import Exact
from stealth_odds.dice.outcomes import DEGREES, Degree, Outcome, rank
from stealth_odds.dice.roll import Roll, as_roll
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.text_table import card
from stealth_odds.words import (
    brief,
    capital,
    listing,
    numbers_last,
    plural,
    spaced,
    spelling,
    typed,
)

if TYPE_CHECKING:
    import pandas as pd

# A parameter cannot have these names: a sweep has them as keywords or columns, a check as methods.
_RESERVED = ("contest", "executor", "hidden", "rng", "stages", "trials", "workers", *DEGREES)
_PLAIN = frozenset(Degree)


@suggests_keywords
class Challenge(HasParameters):
    """A check, a scene or a heist: anything that has odds. Every analysis takes one.

    It is frozen, and its parameters are validated when it is made. To write a rule, subclass
    `Check` or `Opposed`.

    Example:
        >>> check = so.fate.Hide(skill=2, observers=2)
        >>> [isinstance(each, so.Challenge) for each in (check, so.Scene(check, legs=3))]
        [True, True]
    """

    game_title: ClassVar[str] = ""  # what people call its game
    notes: ClassVar[Sequence[Note]] = ()
    outcome_names: ClassVar[Mapping[int, str]] = {}
    finer_outcomes: ClassVar[Sequence[Outcome]] = ()  # worst first
    marks: ClassVar[Sequence[str]] = ()
    # What tables and charts call each degree. A degree that the game lacks is left out.
    degree_words: ClassVar[Mapping[str, str]] = {degree: spaced(degree) for degree in DEGREES}
    # Means that every table gives beside the chances: attributes of its odds and of `resolve()`.
    mean_figures: ClassVar[Sequence[str]] = ()
    in_scenes: ClassVar[bool] = False  # whether it is one sneak's contest
    default_group: ClassVar[str | int] = "all"  # who must stay hidden in a scene of it
    has_total: ClassVar[bool] = True  # whether a `Bonus` can add to it. A pool has no total
    default_sees: ClassVar[str] = "result"  # or "own_roll", if spending precedes observers' rolls
    takes_spends: ClassVar[bool] = False  # whether points can be spent on it in a heist
    notes_on_spends: ClassVar[Sequence[Note]] = ()  # rulings that apply only in a heist
    who_hides: ClassVar[tuple[str, str]] = ("the sneak", "stays hidden")  # a subject and its verb
    point_name: ClassVar[str] = "point"  # what the game calls the points that players spend

    _title: ClassVar[str] = "Check"

    def __init_subclass__(cls, name: str | None = None, title: str = "") -> None:
        cls.name = name or cls.__name__
        cls.declared = declare(cls, taken={*dir(Challenge), *_RESERVED})
        cls._alternatives = alternatives(cls.declared)
        words = re.sub(r"(?<=[a-z])([A-Z])", lambda start: f"_{start[1].lower()}", cls.name)
        cls._title = title or capital(words.replace("_", " ").replace(".", " ").strip())

    # What a rule defines.

    def resolve(self) -> Roll:
        """The roll that ends in the outcomes. Every figure that we give comes from this."""
        raise InputError(f"{self.name} must define resolve(), or be Opposed and define contest().")

    def detailed_roll(self) -> Roll:
        """`resolve`, or a slower roll with the same degrees that tells more outcomes apart."""
        roll = self.resolve()
        return roll.in_detail() if isinstance(roll, Contest) else roll

    def roll_for_degrees(self) -> Roll:
        """`resolve`, or a quicker roll with the same degrees that tells fewer outcomes apart."""
        return self.resolve()

    def sneak_roll(self) -> Roll:
        """What the sneak throws, as read at the table."""
        raise InputError(f"{self.name} has no single roll for the sneak.")

    def rolls_to_average(self) -> Mapping[str, Roll]:
        """What `odds().means` gives the mean of: the sneak's total, and any counts."""
        return {"total": as_roll(self.sneak_roll())}

    def named_outcomes(self) -> Mapping[int, str]:
        """The outcomes that apply, in the game's own words, worst first."""
        return self.declared_outcomes()

    @classmethod
    def declared_outcomes(cls) -> dict[int, str]:
        """`outcome_names` and `finer_outcomes`. Within a degree, finer outcomes are the worse."""
        return dict(cls._outcomes_in_order())

    @classmethod
    @lru_cache(maxsize=256)
    def _outcomes_in_order(cls) -> dict[int, str]:
        names: dict[int, str] = {each: each.name for each in cls.finer_outcomes}
        names |= cls.outcome_names or {degree: str(degree) for degree in Degree}
        return {code: names[code] for code in sorted(names, key=lambda c: (rank(c), c in _PLAIN))}

    def named_degrees(self) -> Mapping[str, str]:
        """`degree_words`, for a check or for whatever is made of checks."""
        return self.degree_words

    def named_marks(self) -> Sequence[str]:
        """The marks that `odds().also` always lists."""
        return self.marks

    def degrees_that_apply(self) -> tuple[str, ...]:
        """The names of the degrees that it tells apart. The chance of any other is None."""
        return DEGREES

    def own_spends(self) -> Sequence[Any]:
        """What the game's points buy on this roll in a heist: `Boost`, `Bonus` and the like."""
        return ()

    def rollers_in(self, party: Mapping[str, Self], group: str | int) -> Mapping[str, Self]:
        """Who rolls in a scene of this check, and with what, where members help one another.

        It takes each member's own check by name, and the scene's `group`.
        """
        return party

    def spenders(self) -> Mapping[str, Self]:
        """If its roll is the worst of several people's, the check on which each spends points."""
        return {}

    def paid_rolls(self) -> int:
        """On how many rolls a parameter that has `prices` is paid for, if nothing fails."""
        return 1

    def goal_in_words(self, varied: Collection[str] = ()) -> str:
        """A clause on what the sneak must roll, where the parameters leave that easy to mistake.

        Every description ends with it. It must hold whatever values the `varied` parameters take.
        """
        return ""

    # What it is made of.

    @property
    def base_check(self) -> Challenge:
        """The check that a scene holds. Anything else is its own base."""
        return self

    def _pairs_of_alternatives(self) -> Sequence[tuple[Parameter, Parameter]]:
        return self.base_check._alternatives

    @property
    def scene_changes(self) -> dict[str, Any]:
        """The party, legs and so on that make this a scene of its `base_check`, if it is one."""
        return {}

    @property
    def stage_checks(self) -> Mapping[str, Challenge]:
        """The check or scene at each of a heist's stages, by name. Anything else has none."""
        return {}

    @property
    def member_checks(self) -> Mapping[str, Challenge]:
        """The check of each of a scene's members, by name. Anything else has none."""
        return {}

    def parameters_named(self, name: str) -> list[Parameter]:
        """What a name refers to, under full names. In a heist, "observers" is each stage's."""
        return [self.parameter(name)]

    def with_held(self, names: Iterable[str]) -> Self:
        """A copy in which a change for every stage leaves these, as "yard.observers", alone."""
        return self

    def highest_useful(self, name: str) -> float:
        """The value above which one of its own numbers is known to make no difference."""
        return self.parameter(name).high

    @property
    def most_loot(self) -> int:
        """The most loot that could be gathered. Only a heist may have any."""
        return 0

    @property
    def stake_in_force(self) -> float:
        """What being caught loses, in loot."""
        return 1

    @property
    def notes_in_force(self) -> Sequence[Note]:
        """Its own notes, and those of any check that it holds."""
        return self.notes

    def has_unlike_members(self) -> bool:
        """Whether it has a party in which one member could be weaker than another."""
        stages = self.stage_checks.values() or [self]
        return any(len(set(each.member_checks.values())) > 1 for each in stages)

    def rolls_in_one_trial(self) -> int:
        """About how many rolls the sampler makes to play it through once."""
        observers = self.value_of(Role.OBSERVERS)
        return (1 + (len(observers) if isinstance(observers, tuple) else 1)) * self.paid_rolls()

    # What is in force.

    def settings_in_force(self, varied: Collection[str] = ()) -> Account:
        """An account of all that decides its odds, apart from the parameters that are `varied`."""
        return keyed(self._named_settings(varied))

    @classmethod
    def declared_settings(cls) -> Named:
        """The dice and degrees of a game that a study declares."""
        return iter(())

    def _named_settings(self, varied: Collection[str]) -> Named:
        base, parameters = self.base_check, self.parameters
        # A value that is given in place of another is listed, so the goal need not repeat it.
        listed = [name for name in base.changes if base.declared[name].instead_of]
        goal = base.goal_in_words([*varied, *listed])
        game = f"{self.title} ({goal})" if goal else self.title
        rules = base.rules_in_words(apart_from=[*varied, *base.changes])
        yield "check", Setting(base.name, "table", words=game, topic=GAME, rules=rules)
        yield from base.declared_settings()
        for name, value in self.values.items():
            if name in varied or (parameters[name].member and Role.PARTY in varied):
                continue
            each = parameter_setting(parameters[name], value, base.point_name)
            if parameters[name].member:  # it replaces the check's, so even a default is a change
                each = each._replace(default=False, topic="")  # the crew's words have it
            elif parameters[name].role is Role.PARTY and value:
                each = each._replace(topic=CREW, words=self._value_in_words(name, value, varied))
            yield name, each

    # In words.

    @classmethod
    def rules_in_words(cls, apart_from: Collection[str] = ()) -> Rules:
        """Its notes that state the rule, and the default of each ruling but those named."""
        sentences = [note.text for note in cls.notes if note.standing == "rule"]
        rulings = [x for x in cls.declared.values() if x.standing == "ruling"]
        if usual := [x.describe(x.default) for x in rulings if x.name not in apart_from]:
            opening = "It is played" if sentences else "The game's usual rule,"
            sentences.append(f"{opening} with {listing(usual)}.")
        return Rules(cls.game_title or cls._title, sentences)

    def spend_in_words(self, spend: object) -> str:
        """What a spend does, if it goes by the game's own dice, so that only the game can say."""
        return ""

    @classmethod
    def short_title(cls) -> str:
        """What to call this kind of check where its game is known: "Shadowing"."""
        return cls._title

    @classmethod
    def full_title(cls) -> str:
        """What to call this kind of check anywhere: "Shadowing in World of Darkness"."""
        return f"{cls._title} in {cls.game_title}" if cls.game_title else cls._title

    @property
    def title(self) -> str:
        """What to call it in a caption."""
        return self.base_check.full_title()

    def describe(self, apart_from: Collection[str] = ()) -> str:
        """What it is in words, leaving out the parameters named, as those that a table varies.

        Example:
            >>> so.fate.Hide(skill=2, observers=[2, 1], invokes=1).describe(apart_from=["skill"])
            'Hiding in Fate 3, with 2 guards rated 2 and 1 and 1 invoke (1 fate point in all)'
        """
        chosen = [
            self._value_in_words(name, value, apart_from) + self._price_remark(name)
            for name, value in self.changes.items()
            if name not in apart_from
        ]
        chosen = numbers_last(chosen) if self.stage_checks else chosen
        text = f"{self.title}, with {listing(chosen)}" if chosen else self.title
        goal = self.base_check.goal_in_words(apart_from)
        return f"{text} ({goal})" if goal else text

    def setting_in_words(self, name: str) -> str:
        """One parameter's value, to follow "with": "3 invokes (36 fate points in all)"."""
        value = self.value_of(name)
        return self.parameter(name).describe(value) + (self._price_remark(name) if value else "")

    def in_plain_words(self, text: str) -> str:
        """A note or a help text, with plain words for the parameters and choices that it names."""
        plain: dict[str, str] = {}
        for name, each in self.base_check.declared.items():
            if "_" in name:
                plain[name] = each.label
            plain |= {
                choice: words
                for choice, words in each.wording.value_labels.items()
                if spelling(words) == choice  # "Master of Shadows", but not "the guard"
            }
        return re.sub(r"\w+", lambda word: plain.get(word[0], word[0]), text)

    def points_spent(self, name: str | None = None) -> int:
        """The game's points that one parameter costs in all, or with no name that all of them do.

        Example:
            >>> so.shadowrun.Sneak(skill=6, observers=4, karma=3).points_spent("karma")
            6
        """
        parameters = self.parameters.values() if name is None else [self.parameter(name)]
        uses = [
            (each.prices, int(self.values[each.name] or 0)) for each in parameters if each.prices
        ]
        return sum(total_price(*each) for each in uses) * self.paid_rolls()

    def price_in_words(self, name: str | None = None) -> str:
        """`points_spent` with the game's word for them, as in "36 fate points in all"."""
        return f"{plural(self.points_spent(name), self.base_check.point_name)} in all"

    def odds_remarks(self) -> str:
        """What a reader of its printed odds must know, and its parameters do not say."""
        remarks = [self.base_check.goal_in_words()]
        if self.points_spent():
            remarks.append(f"it costs {self.price_in_words()}")
        return " ".join(f"{capital(each)}." for each in remarks if each)

    # Its odds.

    def odds(self) -> Odds:
        """The exact odds.

        Returns:
            The chance of each degree and of staying hidden, and of the game's own outcomes.

        Example:
            >>> round(so.fate.Hide(skill=4, observers=2).odds().hidden, 4)
            0.7392
        """
        table, cuts = Exact().degrees([self.resolve()])
        return Odds(self, **named_chances(self, table[0]), error=float(cuts[0]))

    def simulate(
        self,
        trials: int = 1_000_000,
        *,
        rng: Seed = None,
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> Estimate:
        """The odds from really throwing the dice.

        Args:
            trials: How many times to throw them.
            rng: A seed. One seed gives one result, on any workers.
            workers: How many threads to use. By default, one for each core.
            executor: Where to run the work, in place of our own threads.

        Returns:
            How often each degree and outcome came up, with confidence intervals.

        Example:
            >>> low, high = so.fate.Hide(skill=4, observers=2).simulate(rng=1).interval("hidden")
            >>> round(low, 2), round(high, 2)
            (0.74, 0.74)
        """
        (estimate,) = self.simulate_each([self], trials, rng, workers, executor)
        return estimate

    @classmethod
    def simulate_each(
        cls,
        checks: Sequence[Self],
        trials: int,
        rng: Seed,
        workers: int | None,
        executor: Executor | None,
    ) -> Iterator[Estimate]:
        """`simulate` for several of its kind, which share the workers."""
        counts = count_outcomes(checks, len(checks), trials, rng, workers, executor)
        return (Estimate.from_counts(*each) for each in zip(checks, counts, strict=True))

    def distribution(self) -> Distribution:
        """The exact distribution of the sneak's roll.

        Example:
            >>> round(so.wod.Sneak(skill=3).distribution().mean, 6)
            1.0
        """
        found = Exact().distribution(as_roll(self.sneak_roll()))
        return replace(found, meaning=f"The sneak's roll. {self.describe()}")

    def survival(self) -> pd.DataFrame:
        """The exact chance of being still hidden after each step, for what runs over time.

        Returns:
            A row for the start and for each step, with `step`, `after` and `hidden`.

        Example:
            >>> scene = so.Scene(so.d20_modern.Hide(skill=4, observers=4), legs=2)
            >>> scene.survival()["hidden"].round(6).tolist()
            [1.0, 0.5, 0.25]
        """
        import pandas as pd

        table = pd.DataFrame(self.survival_columns())
        table.attrs.update(kind="survival", check=self.name, keys=["step"], summary=self.describe())
        return table

    def survival_columns(self) -> dict[str, list[Any]]:
        """The columns of `survival()`, which need no pandas."""
        labels, hidden = zip(("start", 1.0), *self._hidden_by_step(), strict=True)
        return {"step": list(range(len(labels))), "after": list(labels), "hidden": list(hidden)}

    def _hidden_by_step(self) -> Iterable[tuple[str, float]]:
        """Each step's label, and the chance of being still hidden after it."""
        raise NotImplementedError

    def _value_in_words(self, name: str, value: Any, varied: Collection[str]) -> str:
        """A crew is described without those of its members' values that are varied."""
        shown = value.without(varied) if isinstance(value, Crew) else value
        return self.parameter(name).describe(shown)

    def _price_remark(self, name: str) -> str:
        return f" ({self.price_in_words(name)})" if self.parameter(name).prices else ""

    def _repr_html_(self) -> str:
        changes, parameters = self.changes, self.parameters
        rows = [
            (name, typed(value) + self._price_remark(name), parameters[name].standing)
            for name, value in self.values.items()
            if name in changes or parameters[name].standing != "rule"
        ]
        rest = [name for name in parameters if name not in {row[0] for row in rows}]
        footer = f"At their defaults: {listing(rest)}." if rest else ""
        if goal := self.base_check.goal_in_words():
            footer = f"{capital(goal)}. {footer}".strip()
        return card(self.name, ("parameter", "value", "standing"), rows, footer).html()


def require_challenge(given: object) -> None:
    """Refuses a name or a class where a check, scene or heist is needed."""
    if not isinstance(given, Challenge):
        raise InputError(
            "Expected a check, a scene or a heist, such as wod.Sneak(skill=7, observers=5), "
            f"not {brief(given)}."
        )
