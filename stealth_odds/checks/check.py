"""A check: a game's rule with its parameters filled in."""

import inspect
import math
from collections.abc import Iterable
from typing import Any, ClassVar, dataclass_transform

from stealth_odds.checks.catalog import CATALOG
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.declaring import require_well_formed, signature, with_parameters_explained
from stealth_odds.checks.odds import chances
from stealth_odds.checks.roles import Role
from stealth_odds.dice.contest import Contest
from stealth_odds.dice.exact import Exact
from stealth_odds.dice.roll import Roll
from stealth_odds.errors import InputError
from stealth_odds.float_noise import NOISE
from stealth_odds.keywords import suggests_keywords
from stealth_odds.rule_errors import show_only_users_lines
from stealth_odds.words import plural


@suggests_keywords
@dataclass_transform(kw_only_default=True, eq_default=False)
class Check(Challenge):
    """A game's rule. A subclass annotates its parameters, and `resolve`s them to a roll.

    Args:
        name: In the class statement, what studies and `make_check` call it.
        title: In the class statement, what captions and reports call it.

    Example:
        >>> class Doze(so.Check):
        ...     sleepy: int = so.rule("The guard dozes on this or less.", 2)
        ...     def resolve(self):
        ...         def read(face):
        ...             return so.Degree.SUCCESS if face <= self.sleepy else so.Degree.FAILURE
        ...         return so.d(6).map(read)
        >>> Doze(sleepy=3).odds().hidden
        0.5
    """

    __signature__: ClassVar[inspect.Signature]

    def __init_subclass__(cls, name: str | None = None, title: str = "") -> None:
        super().__init_subclass__(name, title)
        require_well_formed(cls)
        show_only_users_lines(cls)
        cls.__signature__ = signature(cls.declared)
        if cls.__module__ != __name__:
            cls.__doc__ = with_parameters_explained(cls.__doc__ or "", cls.declared)
        if name is not None:
            CATALOG.add_check(cls)

    def for_each_observer(self, name: str) -> tuple[Any, ...]:
        """Each observer's value of a `per_observer` parameter. A list must be as long as theirs."""
        given, ratings = vars(self)[name], self.declared_as(Role.OBSERVERS)
        count = len(vars(self)[ratings.name]) if ratings and ratings.many else 1
        if not isinstance(given, tuple):
            return (given,) * count
        if len(given) != count:
            raise InputError(
                f"{name} lists {len(given)} values for {plural(count, 'observer')}.",
                "Give one value for them all, or one for each.",
            )
        return given

    def stages(self) -> Iterable[tuple[str, Roll]]:
        """For a check that runs over time: each step's label, and the outcome so far."""
        raise InputError(
            f"{self.name} does not run over time, so it has no survival curve.",
            "Scene(check, legs=...) repeats a contest.",
        )

    def _hidden_by_step(self) -> Iterable[tuple[str, float]]:
        stages = list(self.stages())
        rolls = [*(roll for _, roll in stages), self.resolve()]
        *hidden, in_the_end = chances(Exact().degrees(rolls)[0])[:, -1].tolist()
        stale = self._changed_since_stages() and stages
        if stale and not math.isclose(hidden[-1], in_the_end, abs_tol=NOISE):
            raise InputError(
                f"{self.name} changes the rule that its stages() were written for, so they no "
                "longer end in its odds.",
                "Define stages() again, to follow the new rule.",
            )
        return zip((label for label, _ in stages), hidden, strict=True)

    @classmethod
    def _changed_since_stages(cls) -> bool:
        """Whether a subclass has changed the rule itself since `stages` was written."""
        names = {"stages", "resolve", "contest"}
        return "stages" not in next(vars(each) for each in cls.__mro__ if names & vars(each).keys())


class Opposed(Check):
    """A check that is one sneak's contest. A subclass defines `contest`, and scenes can hold it.

    Args:
        name: In the class statement, what studies and `make_check` call it.
        title: In the class statement, what captions and reports call it.

    Example:
        >>> class Creep(so.Opposed):
        ...     skill: int
        ...     def contest(self):
        ...         return so.Contest(sneak=so.d(6) + self.skill, observers=5, ties="sneak")
        >>> so.Scene(Creep(skill=1), party=[1, 1]).odds().hidden
        0.25
    """

    in_scenes = True
    takes_spends = True

    def contest(self) -> Contest:
        """The sneak's roll against the observers'."""
        raise InputError(f"{self.name} must define contest().")

    def resolve(self) -> Roll:
        contest = self.contest()
        if not isinstance(contest, Contest):
            raise InputError(f"{self.name}.contest() must return a Contest, not {contest!r}.")
        return contest

    def sneak_roll(self) -> Roll:
        roll = self.resolve()
        return (roll if isinstance(roll, Contest) else self.contest()).sneak_roll()
