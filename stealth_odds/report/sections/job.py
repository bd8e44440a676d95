"""The section that runs one job in each system: one map by tiers, with each game's own spends."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from stealth_odds.analysis.results.columns import Column, Unit
from stealth_odds.analysis.results.result import Kind, make_result
from stealth_odds.analysis.stages import stages
from stealth_odds.analysis.varying.selection import ladder, middle
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.scene import Scene
from stealth_odds.checks.system import System
from stealth_odds.display import charts
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.stage import Stage
from stealth_odds.report.sections.probes import comparison_by, odds_where_possible, skip_on_error
from stealth_odds.report.sections.subsections import make_subsection
from stealth_odds.report.sentences.phrases import moves_odds
from stealth_odds.report.sentences.rankings import across_games, is_own, whole_percent
from stealth_odds.report.structure import Section, Subsection
from stealth_odds.studies.presentation import SectionKind
from stealth_odds.words import capital, listing, plural, with_article

_POINTS, _POINTS_TRIED = 2, range(5)
_CREW, _ALARM = 3, 2


def job_section(systems: Sequence[System]) -> tuple[Section, dict[Challenge, str]]:
    """The section, and each system's job with a name for it, for the cross-check."""
    tiers = ladder(systems)
    place = tiers.index(middle(systems))
    below, even, above = (tiers[min(max(place + up, 0), len(tiers) - 1)] for up in (-1, 0, 1))
    crew = f"a crew of {_CREW} {above} sneaks"
    about = (
        f"{capital(crew)} crosses a fence past {with_article(below)} guard. It "
        f"then picks the yard, with two {below} guards, or the roof, with one {even} guard. Last, "
        f"one sneak tries the vault, past {with_article(even)} guard, until that succeeds. The "
        "second failed roll rings the alarm. The crew spends its points as well as it can, on "
        "whatever they buy in its game."
    )
    for system in (each for each in systems if each.observer_parameter is None):
        about += f" {system.title} has no guards, so every stage is as hard as the next."
    section, jobs = Section("One job in each system", about=[about], kind=SectionKind.JOB), {}
    for system in systems:
        if Scene.takes(system.check):
            with skip_on_error(section, f"the job in {system.title}"):
                jobs[system] = _job(system, above, even, below)
        else:
            section.omissions.append(
                f"{system.title} is left out: its check is not one sneak's single contest."
            )
    odds = odds_where_possible(
        section,
        [(system, points) for system in jobs for points in _POINTS_TRIED],
        lambda pair: jobs[pair[0]].replace(points=pair[1]),
        lambda pair: f"the job in {pair[0].title} with {plural(pair[1], 'point')}",
    )
    jobs = {each: job for each, job in jobs.items() if {(each, 0), (each, _POINTS)} <= odds.keys()}
    if jobs:
        ends = {each: (odds[each, 0].hidden, odds[each, _POINTS].hidden) for each in jobs}
        by_points = make_subsection(
            "job",
            "One job, by points to spend",
            comparison_by("points", Heist.declared["points"].wording, odds, systems),
            finding=_finding(ends, crew),
            chart=partial(charts.curves, title="Chance of getting away, by points to spend"),
        )
        hidden = {each: odds[each, _POINTS].hidden for each in jobs}
        section.subsections += [by_points, _where_caught(jobs, hidden, crew)]
    return section, {job: f"the job in {system.title}" for system, job in jobs.items()}


def _job(system: System, above: str, even: str, below: str) -> Heist:
    party = [system.rating(above)] * _CREW
    # A system whose every comparison has a party needs to be told that one sneak goes alone.
    alone: dict[str, Any] = {"party": party[:1]} if system.scene.get("party") else {}
    guards = system.observer_parameter
    pair = [below] * (2 if guards is not None and guards.many and guards.most > 1 else 1)
    return Heist(
        [
            Stage("fence", system.encounter(above, below, party=party), next=["yard", "roof"]),
            Stage("yard", system.encounter(above, pair, party=party), next="vault"),
            Stage("roof", system.encounter(above, even, party=party)),
            Stage("vault", system.encounter(above, even, **alone), must_pass=1),
        ],
        alarm=_ALARM,
        points=_POINTS,
    )


def _finding(ends: Mapping[System, tuple[float, float]], crew: str) -> str:
    """How the job goes with no points, and where points help most. `ends` has both chances."""
    gains = {game: round(after - before, SURE_DIGITS) for game, (before, after) in ends.items()}
    sentences = [
        "The job is a fence, then a yard or a roof, and a vault.",
        _getting_away({game: ends[game][0] for game in ends}, crew, "no points"),
    ]
    rivals = [game for game in gains if is_own(game.name)] or list(gains)
    most = max(rivals, key=gains.__getitem__)
    if gains[most]:
        place = f"in {most.title} " if len(ends) > 1 else ""
        place = f"helps most in {most.title}, where it " if len(rivals) > 1 else place
        sentences.append(
            f"Having {_POINTS} of the game's points to spend {place}{moves_odds(*ends[most])}."
        )
    return " ".join(sentences)


def _getting_away(chances: Mapping[System, float], crew: str, points: str) -> str:
    return across_games(
        chances,
        lambda game: (
            f"in {game.title}, {crew} with {points} to spend gets away "
            f"{whole_percent(chances[game])} of the time"
        ),
        lambda game: whole_percent(chances[game]),
    )


def _where_caught(
    jobs: Mapping[System, Heist], hidden: Mapping[System, float], crew: str
) -> Subsection:
    """Where each system's crew is caught, and what its points buy."""
    caught = pd.DataFrame(
        [dict(stages.result(job).rows("stage", "caught")) for job in jobs.values()]
    )
    later = caught.loc[:, caught.any()]  # the alarm cannot ring at the first stage
    cells = {"system": [system.name for system in jobs], "hidden": list(hidden.values())}
    cells |= {f"caught_at_{stage}": later[stage].tolist() for stage in later}
    result = make_result(
        Kind.OTHER,
        cells,
        keys=["system"],
        columns={f"caught_at_{name}": Column(Unit.CHANCE, f"caught at {name}") for name in later},
        systems=jobs,
    )
    return Subsection(
        "job-stages",
        f"Where the job goes wrong, with {_POINTS} points",
        result,
        _getting_away(hidden, crew, f"{_POINTS} points"),
        about="A stage shows 0% if the crew goes round it, or cannot yet have failed twice there.",
        bullets=[_what_points_buy(system, job) for system, job in jobs.items()],
        in_findings=False,
    )


def _what_points_buy(system: System, job: Heist) -> str:
    spends = job.stages[-1].check.base_check.own_spends()
    if not spends:
        return f"{system.title} has no points to spend."
    choices = listing((f"{spend} ({spend.terms(job.point_name)})" for spend in spends), "or")
    return f"In {system.title}, a sneak can {choices}."
