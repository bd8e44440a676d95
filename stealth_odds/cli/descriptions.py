"""The checks and their parameters, in words, from their declarations."""

import inspect
import shutil
import textwrap
from dataclasses import replace

from stealth_odds.checks.account import labelled_list
from stealth_odds.checks.catalog import Catalog
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Parameter, Role, total_price
from stealth_odds.dice.outcomes import Degree, as_outcome
from stealth_odds.errors import InputError
from stealth_odds.studies.check_builder import CheckBuilder
from stealth_odds.studies.heist_builder import find_builder
from stealth_odds.words import capital, listing, plural, plural_of, spaced

_HEADINGS = {
    "rule": "Parameters",
    "ruling": "Rulings, where the game is silent or unclear",
    "convention": "Conventions, for degrees that the game lacks",
}
_LONGEST_IN_A_LIST = 150  # letters: a study's own system describes its whole rule


def describe_all(catalog: Catalog) -> str:
    """Every check with its first sentence, and every system with its tiers."""
    width = max(map(len, [*catalog.checks, *catalog.systems, *catalog.heists])) + 2
    lines = ["Checks"]
    for name, kind in catalog.checks.items():
        about = textwrap.shorten(_first_paragraph(kind), _LONGEST_IN_A_LIST, placeholder=" ...")
        lines.append(wrap_after(f"  {name:{width}}", about))
    lines += ["", "Systems, and their tiers"]
    for name, system in catalog.systems.items():
        tiers = ", ".join(f"{tier}={rating}" for tier, rating in system.tiers.items())
        lines.append(wrap_after(f"  {name:{width}}", tiers))
    hint = "`stealth-odds list CHECK` shows a check's parameters."
    if catalog.heists:
        lines += ["", "Heists, and their stages"]
        for name in catalog.heists:
            stages = ", ".join(catalog.heists[name].stage_checks)
            lines.append(wrap_after(f"  {name:{width}}", stages))
        hint = "`stealth-odds list NAME --study FILE` shows a check's or a heist's parameters."
    return "\n".join([*lines, "", hint])


def describe_named(catalog: Catalog, name: str) -> str:
    """The parameters of the check or the heist that has this name."""
    if heist := find_builder(catalog, name, {}).heist_name:
        return _describe_heist(heist, catalog.heists[heist])
    return _describe_check(catalog.check(name))


def describe_in_force(name: str, challenge: Challenge) -> str:
    """Its name, and then a labelled list of all that is in force."""
    lines = labelled_list(challenge.settings_in_force())
    listed = (wrap_after("- ", f"{label}: {text}") for label, text in lines)
    return "\n".join([wrap_after("", f"{name}: {challenge.title}."), *listed])


def _describe_heist(name: str, heist: Challenge) -> str:
    """A heist's own parameters, and those that each of its stages sets."""
    lines = [describe_in_force(name, heist), "", "Parameters"]
    for parameter in heist.declared.values():
        as_set = replace(parameter, default=heist.value_of(parameter.name))
        lines.append(_describe_parameter(as_set, heist.point_name))
    lines += ["", "Stages, and what they set"]
    for key, each in heist.settings_in_force().items():
        if each.stage and not each.default and each.standing != "system":
            lines.append(wrap_after(f"  {key.name} = ", each.value))
    first, *_ = heist.stage_checks.values()
    hint = (
        "A stage also takes must_pass, cost and every other parameter of its check: see "
        f"`stealth-odds list {first.base_check.name}`. A name with no stage before it "
        "changes every stage that has that parameter."
    )
    return "\n".join([*lines, "", wrap_after("", hint)])


def _describe_check(kind: type[Challenge]) -> str:
    """A check's parameters, rulings and conventions, its outcomes, and what its points buy."""
    lines = [wrap_after("", f"{kind.name}: {_first_paragraph(kind)}")]
    for standing, heading in _HEADINGS.items():
        parameters = [each for each in kind.declared.values() if each.standing == standing]
        found = [_describe_parameter(each, kind.point_name) for each in parameters]
        if standing != "rule":
            found += [wrap_after("  - ", x.text) for x in kind.notes if x.standing == standing]
        lines += _section(heading, found)
    example = _example_of(kind)
    lines += _describe_outcomes(kind, example) + _describe_spends(example)
    if scene := [name for name in CheckBuilder(kind).parameters if name not in kind.declared]:
        lines += ["", wrap_after("", f"As a scene, it also takes {listing(scene)}.")]
    return "\n".join(lines)


def _describe_outcomes(kind: type[Challenge], example: Challenge | None) -> list[str]:
    """The game's own names for how a roll ends, and the marks that may come with any of them."""
    outcomes = kind.declared_outcomes() if example is None else example.named_outcomes()
    lines = []
    for degree in reversed(Degree):
        names = [
            name
            for code, name in outcomes.items()
            if as_outcome(code).degree == degree and spaced(name) != spaced(degree)
        ]
        if names:
            lines.append(wrap_after(f"  {spaced(degree)}: ", "; ".join(reversed(names))))
    marks = [wrap_after("  ", "; ".join(kind.marks))] if kind.marks else []
    lines = _section("Outcomes, in the game's words", lines)
    return lines + _section("Marks, which can come with an outcome", marks)


def _describe_spends(check: Challenge | None) -> list[str]:
    if check is None or not check.takes_spends or not (spends := check.own_spends()):
        return []
    lines = []
    for spend in spends:
        parts = f"{spend}: {spend.terms(check.point_name)}", check.spend_in_words(spend)
        lines.append(wrap_after("  - ", " ".join(f"{capital(x)}." for x in parts if x)))
    lines += [wrap_after("  ", note.text) for note in check.notes_on_spends]
    return _section(f"What {plural_of(check.point_name)} buy in a heist", lines)


def _section(heading: str, lines: list[str]) -> list[str]:
    return ["", heading, *lines] if lines else []


def _example_of(kind: type[Challenge]) -> Challenge | None:
    """A check at its defaults, since only a whole check knows its outcomes and its spends.

    It is None if playable ratings, and 1 for any other number that it needs, do not make one.
    """
    observers = kind.declared_as(Role.OBSERVERS)
    needed = [each for each in kind.declared.values() if each.required or each is observers]
    try:
        return kind(**{each.name: (each.steps or each.playable or [1])[-1] for each in needed})
    except InputError:
        return None


def _describe_parameter(parameter: Parameter, point_name: str) -> str:
    default = " (required)" if parameter.required else f" = {parameter.as_text(parameter.default)}"
    about = f"{parameter.help} {capital(parameter.allowed)}."
    if parameter.prices:
        uses = 1 if parameter.kind is bool else int(min(3, parameter.high))
        cost = plural(total_price(parameter.prices, uses), point_name)
        if parameter.kind is bool:
            about += f" It costs {cost} on each roll."
        else:
            about += f" {parameter.name}={uses} costs {cost} in all, on each roll."
    return f"  {parameter.name}{default}\n{wrap_after(' ' * 6, about)}"


def _first_paragraph(kind: type[Challenge]) -> str:
    return inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0]


def wrap_after(start: str, text: str) -> str:
    """Text that fits the terminal, after `start` and with its later lines indented as far."""
    width = max(60, min(100, shutil.get_terminal_size().columns))
    hanging = " " * len(start)
    filled = textwrap.fill(text.strip(), width, initial_indent=start, subsequent_indent=hanging)
    return filled or start.rstrip()
