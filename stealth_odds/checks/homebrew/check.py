"""The class of a declared system's check."""

import copyreg
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, ClassVar, cast

from stealth_odds.checks.account import Named, Rules, Setting
from stealth_odds.checks.check import Opposed
from stealth_odds.checks.homebrew.ambiguities import require_one_meaning
from stealth_odds.checks.homebrew.as_written import as_written, rules_stated
from stealth_odds.checks.homebrew.keys import Keys
from stealth_odds.checks.homebrew.outcomes import Outcomes
from stealth_odds.checks.homebrew.parameters import parameters_of
from stealth_odds.checks.homebrew.possible_tests import require_possible_tests
from stealth_odds.checks.homebrew.pushes import PushRule, push_rule
from stealth_odds.checks.homebrew.reading import (
    Reading,
    score_roll,
    score_roll_with_total,
    value_roll,
)
from stealth_odds.checks.homebrew.sides import PUSHED, Numbers, Side
from stealth_odds.checks.homebrew.sneaks_reading import (
    DeclaredContest,
    FinalValue,
    SneaksReading,
    both_throws,
)
from stealth_odds.checks.homebrew.spends import Push, read_declared_spends
from stealth_odds.checks.homebrew.throws import Throw, throw_of
from stealth_odds.checks.homebrew.unused_keys import require_all_used
from stealth_odds.checks.homebrew.wording import push_in_words, rules_in_words
from stealth_odds.checks.notes import Note
from stealth_odds.checks.roles import USUAL_NAMES
from stealth_odds.checks.spends import Spend
from stealth_odds.dice.contest import Contest
from stealth_odds.dice.counts import Counts
from stealth_odds.dice.pools import highest
from stealth_odds.dice.roll import Roll, constant
from stealth_odds.errors import InputError, at
from stealth_odds.words import listing


class _HomebrewClass(type):
    """The type of each homebrew check's class, so that pickle can be told how to rebuild one."""


class HomebrewCheck(Opposed, metaclass=_HomebrewClass):
    """What every homebrew check shares."""

    sneak_side: ClassVar[Side]
    _declaration: ClassVar[str]  # the system's keys, as JSON
    _opposition: ClassVar[Side | None]
    _outcomes: ClassVar[Outcomes]
    _degrees: ClassVar[Outcomes]  # the same, with no marks or finer outcomes
    _listed_steps: ClassVar[dict[str, tuple[int, ...]]]  # by parameter
    _spends: ClassVar[Sequence[Spend]]

    def validate(self) -> None:
        """Refuses a value that is not among its listed steps, or ties that cannot be rerolled."""
        if self._outcomes.needs_totals_in_scores and vars(self)["ties"] == "reroll":
            raise InputError(
                "In a game that rolls under, a test of best cannot go with rerolled ties. Give "
                "ties to the sneak or to the observer."
            )
        if self.sneak_side.game.push is not None and vars(self).get("ties") == "reroll":
            raise InputError(
                "A game that pushes every failure cannot also reroll ties.",
                "Give ties to one side, or make the push a spend with cost = 0.",
            )
        for name, steps in self._listed_steps.items():
            value = vars(self)[name]
            for each in value if isinstance(value, tuple) else [value]:
                if each not in steps:
                    raise InputError(f"{name} must be {listing(steps, 'or')}, not {each}.")

    def contest(self) -> Contest:
        return self._contest(self._outcomes, self.sneaks_throw())

    def roll_for_degrees(self) -> Roll:
        if "_declaration" not in vars(type(self)):  # a subclass in Python may read any mark
            return self.resolve()
        return self._contest(self._degrees, self._throw(self._degrees.sneak))

    def _contest(self, outcomes: Outcomes, throw: Throw) -> Contest:
        side, observers = throw.side, self._observers_rolls(outcomes)
        ties = vars(self).get("ties", "sneak")
        roll_off = None
        if ties == "reroll" and (side.throws_counts or not side.scores_its_roll):
            roll_off = score_roll(side, throw), observers
        dice = throw.dice if side.game.push is None else both_throws(side, throw)
        reading = self._reading(outcomes, throw)
        return DeclaredContest(
            reading, sneak=dice, observers=observers, ties=ties, roll_off=roll_off
        )

    def own_parameters_by_side(self) -> tuple[set[str], set[str]]:
        """The game's own parameters that only the sneak uses, and those that only observers do."""
        own = set(self.sneak_side.game.parameters)
        observers_use = own & self._opposition.used if self._opposition else set()
        return own - observers_use, observers_use - self.sneak_side.used

    def sneak_roll(self) -> Roll:
        return super().sneak_roll() if self.has_house_rule() else self._final("total")

    def rolls_to_average(self) -> dict[str, Roll]:
        side = self.sneak_side
        counts = [] if self.has_house_rule() else side.asked_of_dice(side.used)
        return {"total": self.sneak_roll()} | {name: self._final(name) for name in counts}

    def own_spends(self) -> Sequence[Spend]:
        return self._spends

    @classmethod
    def declared_settings(cls) -> Named:
        if "_declaration" not in vars(cls):  # a subclass in Python may have changed any of them
            return
        # Ties are recorded as a parameter, and tiers and conditions only where they are used.
        stated = rules_stated(cls.sneak_side.game, apart_from={"ties", "tiers", "conditions"})
        texts = {key: as_written(key, value) for key, value in stated.items()}
        for parameter in stated.get("parameters", {}).values():
            del parameter["default"]  # a change to it is named as a change to that parameter
        for key, value in stated.items():
            yield key, Setting(texts[key], "system", data=value)

    @classmethod
    def rules_in_words(cls, apart_from: Collection[str] = ()) -> Rules:
        """Its own sentences say who wins a tie, unless that is left to the caller."""
        game = cls.sneak_side.game
        if "_declaration" not in vars(cls):
            return super().rules_in_words(apart_from)
        rules = super().rules_in_words([*apart_from, "ties"])._replace(prose=game.prose)
        if "ties" not in apart_from:
            return rules
        sentences = rules_in_words(cls.sneak_side, cls._opposition, cls.declared, None)
        return rules._replace(sentences=list(sentences))

    def spend_in_words(self, spend: object) -> str:
        if not isinstance(spend, Push):
            return ""
        return push_in_words(self.sneak_side, self.declared, spend.keys)

    def has_house_rule(self) -> bool:
        """Whether a subclass has changed the contest, so that its dice may not be the game's."""
        return type(self).contest is not HomebrewCheck.contest

    def sneaks_throw(self) -> Throw:
        """The sneak's dice, before any push."""
        return self._throw(self.sneak_side)

    def require_one_meaning(self) -> None:
        """Refuses a formula that could be meant in two ways, were both sides rated as the sneak."""
        for side in filter(None, [self.sneak_side, self._opposition]):
            side.require_one_meaning(vars(self)["skill"], self._own_numbers())

    @classmethod
    @cache
    def require_possible_tests(cls) -> None:
        """Refuses a test that can hold at no rating or setting."""
        barred = [rule.unless for rule in _push_rules(cls.sneak_side, cls._spends) if rule.unless]
        require_possible_tests(cls.sneak_side, cls._opposition, cls._outcomes, barred)

    def _throw(self, sneak: Side) -> Throw:
        return throw_of(sneak, vars(self)["skill"], vars(self)["modifier"], self._own_numbers())

    def _reading(self, outcomes: Outcomes, throw: Throw) -> SneaksReading:
        reading = Reading.of(throw.side, throw)
        return SneaksReading(reading, outcomes, vars(self).get("ties", "sneak") == "sneak")

    def _final(self, name: str) -> Roll:
        """One value of the sneak's throw, such as its total, after any push."""
        side, throw = self.sneak_side, self.sneaks_throw()
        if side.game.push is None:
            return value_roll(side, throw, name)
        best = highest(*self._observers_rolls(self._outcomes))
        reading = self._reading(self._outcomes, throw)
        return best.then(_final_against, both_throws(side, throw), reading, name)

    def _observers_rolls(self, outcomes: Outcomes) -> list[Roll]:
        side, values, numbers = self._opposition, vars(self), self._own_numbers()
        if side is None:
            return [constant(0)]  # which the score of any success reaches
        modifier = values.get("observer_modifier", 0)
        throws = [
            throw_of(side, rating, modifier, numbers) for rating in values.get("observers", [0])
        ]
        as_roll = score_roll_with_total if outcomes.needs_totals_in_scores else score_roll
        return [as_roll(side, throw) for throw in throws]

    def _own_numbers(self) -> Numbers:
        """What each of the system's own parameters stands for in a formula."""
        values = vars(self)
        return tuple(
            (name, own.choices[values[name]] if own.choices else int(values[name]))
            for name, own in self.sneak_side.game.parameters.items()
        )


@cache
def check_class(declaration: str) -> type[HomebrewCheck]:
    """Equal declarations share a class, so that a check equals its unpickled copy."""
    game = Keys.model_validate_json(declaration)
    sneak = Side(game, is_sneak=True)
    is_opposed = game.observer is not None or game.target is not None
    opposition = Side(game, is_sneak=False) if is_opposed else None
    if not sneak.used & {"skill", "rating"} and not _has_unknown_variable(sneak):
        raise InputError(f"The sneak roll of {game.name} must use skill, as in 2d6+skill.")
    outcomes = Outcomes(sneak)
    with at("spends"):
        spends = read_declared_spends(game.spends, game.named_dialect, all_push=sneak.asks(PUSHED))
    for rule in _push_rules(sneak, spends):
        sneak.use(rule.names)
    parameters = parameters_of(sneak, opposition)  # last, once every formula has used its names
    require_all_used(sneak, opposition)
    require_one_meaning(sneak, opposition)
    steps = {name: own.steps for name, own in game.parameters.items()} | {"skill": game.steps}
    if "observers" in parameters and parameters["observers"][1].required:
        steps["observers"] = game.steps
    declared = {
        name: replace(each.annotated(name, kind), role=USUAL_NAMES.get(name))
        for name, (kind, each) in parameters.items()
    }
    sentences = list(rules_in_words(sneak, opposition, declared, game.ties))
    body: dict[str, Any] = {
        "__doc__": " ".join(sentences),
        "__annotations__": {name: kind for name, (kind, _) in parameters.items()},
        "notes": [Note("rule", x) for x in sentences] + [Note("ruling", x) for x in game.rulings],
        "outcome_names": outcomes.names if game.outcomes else {},
        "degree_words": game.degree_names,
        "finer_outcomes": list(outcomes.finer),
        "marks": list(outcomes.marks),
        "default_group": game.group,
        "default_sees": game.sees,
        "game_title": game.title or game.name,
        "point_name": game.point_name,
        "has_total": not (sneak.rolls_under or sneak.throws_counts),
        "sneak_side": sneak,
        "_declaration": declaration,
        "_opposition": opposition,
        "_outcomes": outcomes,
        "_degrees": _degrees_alone(outcomes),
        "_listed_steps": {name: each for name, each in steps.items() if each},
        "_spends": spends,
    }
    if taken := [name for name in game.parameters if name in dir(HomebrewCheck) or name in body]:
        raise InputError(f"parameters: {taken[0]} already has a meaning. Give yours another name.")
    body |= {name: parameter for name, (_, parameter) in parameters.items()}
    kind = _HomebrewClass(f"{game.name}.sneak", (HomebrewCheck,), body, title="Sneaking")
    return cast(type[HomebrewCheck], kind)


def _degrees_alone(outcomes: Outcomes) -> Outcomes:
    """The tests of the four degrees, for a sneak who counts nothing that only the others read."""
    detailed = outcomes.sneak
    if not (outcomes.marks or outcomes.finer or detailed.game.push):
        return outcomes
    sneak = Side(detailed.game.model_copy(update={"marks": {}, "outcomes": {}}), is_sneak=True)
    sneak.modifier_goes_to = detailed.modifier_goes_to  # which a mark's use of skill may settle
    degrees = Outcomes(sneak)
    sneak.not_counted_again = set(sneak.counted_names) - sneak.used
    for rule in _push_rules(sneak, []):
        sneak.use(rule.names)
    return degrees


def _has_unknown_variable(side: Side) -> bool:
    """Whether its formula has a misspelled name, for which building the roll has a better error."""
    return not set(side.formula.variables) <= set(side.known)


def _push_rules(sneak: Side, spends: Sequence[Spend]) -> Iterator[PushRule]:
    """The rules of the game's own push, and of each of its spends that is one."""
    places = [("push", sneak.game.push)] + [
        (f"spends: spend {place}", spend.keys)
        for place, spend in enumerate(spends, 1)
        if isinstance(spend, Push)
    ]
    for place, keys in places:
        with at(place):
            rule = keys and push_rule(sneak, keys)
        if rule:
            yield rule


def _final_against(best: int, dice: Counts, reading: SneaksReading, name: str) -> Roll:
    return dice.read(FinalValue(reading, name, best))


def _pickle_class(kind: _HomebrewClass) -> Any:
    """Another process cannot import a homebrew class, so it is sent the declaration."""
    if "_declaration" not in vars(kind):  # a subclass written in Python, which can be imported
        return kind.__qualname__
    return check_class, (vars(kind)["_declaration"],)


copyreg.pickle(_HomebrewClass, _pickle_class)
