"""Obscured: 2d10 + modifier, with criticals on 20 and on 2."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal

import stealth_odds as so
from stealth_odds import Degree, InputError, Note, Result, Roll, limits, rule, ruling

PAIR = so.pool(2, so.d(10))
PAIRS = {0: PAIR, 1: so.highest(PAIR, PAIR), -1: so.lowest(PAIR, PAIR)}  # by edge less setback
RATINGS = (-3, 7)  # the rule gives no range, so this is the tiers' and two more either way
CRITICAL_FAILURE, CRITICAL_SUCCESS = 2, 20
CRITICALS = so.criticals(failure=CRITICAL_FAILURE, success=CRITICAL_SUCCESS)
ANY_CRITICAL_SUCCESS = so.highest_of(lambda kept: kept == CRITICAL_SUCCESS)
ANY_CRITICAL_FAILURE = so.highest_of(lambda kept: kept == CRITICAL_FAILURE)
BLUNDER = so.Outcome(Degree.DRAMATIC_FAILURE, "blunder")


class _HunterDice(so.Check):
    """How Hunters roll."""

    edge: bool = rule("The better of two 2d10 rolls counts.", False, label="an edge")
    setback: bool = rule(
        "The worse of two 2d10 rolls counts. It cancels an edge.", False, label="a setback"
    )
    modifier: int = rule("Added to each Hunter's roll.", 0)

    game_title = "Obscured"
    notes = [
        Note("ruling", "A kept 2 is a critical failure, as a kept 20 is a critical success."),
        Note("ruling", "Criticals hold whatever the totals."),
    ]

    def kept_pair(self) -> Roll:
        """The 2d10 that count, after any edge or setback."""
        return PAIRS[self.edge - self.setback]


class _OneHunter(_HunterDice):
    """One Hunter, against observers or a threshold."""

    skill: int = rule("The Hunter's Dexterity.", playable=RATINGS)
    observers: so.Several[int] = rule(
        "Each opponent's Awareness. Give this or threshold.", (), playable=RATINGS
    )
    threshold: int | None = rule(
        "The Difficulty Threshold to meet, with no observers.",
        None,
        label="Difficulty Threshold",
        phrase="a Difficulty Threshold of {}",
    )
    observer_modifier: int = rule("Added to each observer's roll.", 0)
    ties: so.Ties = ruling("Who wins on equal totals. A Hunter is hidden until revealed.", "sneak")

    notes = [*_HunterDice.notes, Note("ruling", "Observers' criticals mean nothing.")]
    outcome_names = {
        Degree.DRAMATIC_FAILURE: "critical failure",
        Degree.FAILURE: "revealed",
        Degree.SUCCESS: "stays hidden",
        Degree.EXCEPTIONAL: "critical success",
    }

    def validate(self) -> None:
        if bool(self.observers) == (self.threshold is not None):
            raise InputError(f"{self.name} needs exactly one of observers and threshold.")
        if not self.observers and (self.observer_modifier or self.ties != "sneak"):
            raise InputError(
                "observer_modifier and ties need observers: a threshold only has to be met."
            )

    def contest(self) -> so.Contest:
        """One sneak check."""
        awareness = [PAIR + (rating + self.observer_modifier) for rating in self.observers]
        return so.Contest(
            sneak=self.kept_pair() + (self.skill + self.modifier),
            observers=awareness if self.threshold is None else self.threshold,
            ties=self.ties,
            score=CRITICALS,
            read=_read,
        )


class Sneak(_OneHunter, so.Opposed, name="obscured.sneak", title="Sneaking"):
    """Dexterity against Awareness, or against a threshold.

    Example:
        >>> check = so.obscured.Sneak(skill=3, observers=2)
        >>> round(check.odds().hidden, 4)
        0.5992
    """

    default_group = "votes"
    notes = [
        *_OneHunter.notes,
        Note(
            "ruling",
            "A party counts its votes against observers as against a threshold.",
            only_with="party",
        ),
    ]


class Prowl(_OneHunter, name="obscured.prowl", title="Prowling"):
    """Stay hidden through a run of events, each of which may call for a check.

    Example:
        >>> check = so.obscured.Prowl(skill=3, threshold=10, events=["noise"] * 2)
        >>> round(check.odds().hidden, 4)
        0.7225
    """

    events: so.Several[Literal["light", "noise", "blunder"]] = rule(
        "What happens, in order. A blunder ends it with no check.",
        (),
        repeats=True,
        most=limits.LEGS,
        label="events",
        phrase="{} on the way",
    )
    blind: bool = rule(
        "The opposition cannot see, so light calls for no check.", False, label="a blind guard"
    )
    deaf: bool = rule(
        "The opposition cannot hear, so noise calls for no check.", False, label="a deaf guard"
    )

    notes = [
        *_OneHunter.notes,
        Note("convention", "A blunder is a dramatic failure.", (Degree.DRAMATIC_FAILURE,)),
    ]
    finer_outcomes = [BLUNDER]

    def resolve(self) -> Roll:
        check = self.contest()
        calls_for_a_check = {"light": not self.blind, "noise": not self.deaf}
        return so.series(
            BLUNDER if event == "blunder" else check
            for event in self.events
            if event == "blunder" or calls_for_a_check[event]
        )

    def sneak_roll(self) -> Roll:
        return self.contest().sneak_roll()

    def stages(self) -> Iterable[tuple[str, Roll]]:
        for reached, event in enumerate(self.events, 1):
            yield event, self.with_values({"events": self.events[:reached]}).resolve()


class Group(_HunterDice, name="obscured.group", title="Sneaking together"):
    """Every Hunter checks, and the group needs more successes than failures.

    Example:
        >>> check = so.obscured.Group(party=[3, 2, 0], threshold=12)
        >>> round(check.odds().hidden, 4)
        0.6477
    """

    party: so.Several[int] = rule(
        "Each Hunter's Dexterity.", fewest=1, most=limits.PARTY, playable=RATINGS
    )
    threshold: int = rule(
        "The Difficulty Threshold that each must meet.",
        label="Difficulty Threshold",
        phrase="a Difficulty Threshold of {}",
    )

    notes = [
        *_HunterDice.notes,
        Note(
            "convention",
            "A success with any critical success is exceptional, and a failure with any critical "
            "failure is dramatic.",
            (Degree.DRAMATIC_FAILURE, Degree.EXCEPTIONAL),
        ),
    ]
    outcome_names = {
        Degree.DRAMATIC_FAILURE: "exposed by awful luck",
        Degree.FAILURE: "exposed together",
        Degree.SUCCESS: "through together",
        Degree.EXCEPTIONAL: "through on a brilliant roll",
    }

    def resolve(self) -> Roll:
        return self.votes().read(group_outcome)

    def sneak_roll(self) -> Roll:
        return self.votes().read(lambda votes: votes)

    def votes(self) -> so.Counts:
        """Every Hunter's check, counted together."""
        hunters_needing = Counter(self.threshold - rating - self.modifier for rating in self.party)
        checks = [
            votes_of(self.kept_pair(), hunters, needed)
            for needed, hunters in hunters_needing.items()
        ]
        return sum(checks[1:], checks[0])


def _read(result: Result) -> Any:
    kept = result.natural
    return result.degree(exceptional=kept == CRITICAL_SUCCESS, dramatic=kept == CRITICAL_FAILURE)


def votes_of(pair: Roll, hunters: int, needed: int) -> so.Counts:
    """The checks of some Hunters who each need the same number on their kept pair of dice."""
    return so.count(
        [pair] * hunters,
        votes=so.bind(vote, needed),
        any_critical_success=ANY_CRITICAL_SUCCESS,
        any_critical_failure=ANY_CRITICAL_FAILURE,
    )


def vote(kept: int, needed: int) -> int:
    """A success counts 1 for the group and a failure 1 against it. A critical counts twice."""
    if kept == CRITICAL_SUCCESS:
        return 2
    if kept == CRITICAL_FAILURE:
        return -2
    return 1 if kept >= needed else -1


def group_outcome(votes: int, any_critical_success: int, any_critical_failure: int) -> Degree:
    """The group succeeds only with more for than against."""
    if votes > 0:
        return Degree.EXCEPTIONAL if any_critical_success else Degree.SUCCESS
    return Degree.DRAMATIC_FAILURE if any_critical_failure else Degree.FAILURE


so.add_system(
    "obscured",
    Sneak,
    title="Obscured",
    introduction="a 2d10 game",
    tiers=(-1, 0, 2, 3, 5),
    conditions={"poor": {"setback": True}, "good": {"edge": True}},
    place=3,
    compared=True,
)
