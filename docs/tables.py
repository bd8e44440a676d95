"""Rewrites the generated parts of docs/systems/ from the checks' declarations.

Run `python -m docs.tables`. A part lies between `<!-- generated: NAME -->` and `<!-- end -->`,
where NAME is a check's name, `shared`, `rulings` or `tiers`. The `why` column of the rulings is
written by hand, and stays with its row.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import stealth_odds as so
from stealth_odds.checks.has_parameters import keywords
from stealth_odds.checks.parameters import Parameter
from stealth_odds.dice.outcomes import DEGREES, rank
from stealth_odds.words import listing, typed

Row = tuple[str, ...]
Kind = type[so.Check]

PAGES = Path(__file__).parent / "systems"
PART = re.compile(r"(<!-- generated: (\S+) -->\n)(.*?)(?=<!-- end -->)", re.S)
PARAMETER = ("parameter", "meaning", "default", "allowed")
SHORTER = {
    "(whole number) from -1,000 to 1,000": r"\1",
    "^(a whole number from|one of) ": "",
    "a number from (.*)": r"\1, with fractions",
}


def table(header: Row, rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def checks_of(system: so.System) -> list[Kind]:
    return [each for name, each in so.all_checks().items() if name.startswith(f"{system.name}.")]


def users(system: so.System, rows_of: Callable[[Kind], Iterable[Row]]) -> dict[Row, list[Kind]]:
    """Each distinct row, with the checks that have it."""
    found: dict[Row, list[Kind]] = {}
    for check in checks_of(system):
        for row in rows_of(check):
            found.setdefault(row, []).append(check)
    return found


def named(system: so.System, checks: list[Kind]) -> str:
    """Some of a game's checks, in the fewest words."""
    others = [each for each in checks_of(system) if each not in checks]
    if not others:
        return "all"
    shown = min(checks, others, key=len)
    names = listing(each.name.partition(".")[2] for each in shown)
    return names if shown is checks else f"all but {names}"


def allowed(parameter: Parameter) -> str:
    """What an error message would say, in the fewer words of a table."""
    text = replace(parameter, words={}).allowed
    for long, short in SHORTER.items():
        text = re.sub(long, short, text)
    return f"{text}; or by name" if parameter.words else text


def parameter_rows(check: Kind) -> list[Row]:
    return [
        (
            f"`{name}`",
            each.help,
            "required" if each.required else typed(each.default),
            allowed(each),
        )
        for name, each in check.declared.items()
    ]


def switch(parameter: Parameter) -> str:
    point = parameter.help.partition(".")[0]
    return f"{point}. Switch: `{parameter.name}`, by default {typed(parameter.default)}."


def ruling_rows(check: Kind) -> list[Row]:
    switches = [
        (switch(each), each.standing) for each in check.declared.values() if each.standing != "rule"
    ]
    return [*switches, *((note.text, note.standing) for note in check.notes)]


def shared(system: so.System) -> str:
    rows = [
        (*row, named(system, checks))
        for row, checks in users(system, parameter_rows).items()
        if len(checks) > 1
    ]
    return table((*PARAMETER, "checks"), rows)


def own(system: so.System, check: Kind) -> str:
    """The parameters that no other check of the game has, then the outcomes."""
    rows = [row for row, checks in users(system, parameter_rows).items() if checks == [check]]
    names = check.declared_outcomes()
    if check is system.check:  # its names can depend on its values
        names = system.encounter("trained", "trained").named_outcomes()
    outcomes = [
        f"`{degree}`: {'; '.join(name for code, name in names.items() if rank(code) == place)}."
        for place, degree in enumerate(DEGREES)
    ]
    marks = [f"Marks: {'; '.join(check.marks)}."] if check.marks else []
    parameters = f"{table(PARAMETER, rows)}\n" if rows else ""
    return f"{parameters}Outcomes:\n\n" + "".join(f"- {line}\n" for line in outcomes + marks)


def reasons(text: str) -> dict[str, str]:
    """The last cell of each row of a table, by its first."""
    return dict(re.findall(r"^\| (.*?) \|.*\| *(.*?) *\|$", text, re.M))


def rulings(system: so.System, before: str) -> str:
    why = reasons(before)
    rows = [
        (text, standing, named(system, checks), why.get(text, ""))
        for (text, standing), checks in users(system, ruling_rows).items()
    ]
    if len(checks_of(system)) == 1:
        return table(("choice", "standing", "why"), [(*row[:2], row[3]) for row in rows])
    return table(("choice", "standing", "checks", "why"), rows)


def tiers(system: so.System) -> str:
    conditions = [
        (name, f"`{keywords(values)}`" if values else "nothing")
        for name, values in system.conditions.items()
    ]
    ratings = table(("tier", *system.tiers), [("rating", *map(str, system.tiers.values()))])
    return f"{ratings}\n{table(('conditions', 'set'), conditions)}"


def refreshed(system: so.System, page: str) -> str:
    """A game's page, with its generated parts brought up to date."""

    def fill(part: re.Match[str]) -> str:
        marker, name, before = part.groups()
        parts = {check.name: own(system, check) for check in checks_of(system)}
        parts |= {
            "shared": shared(system),
            "rulings": rulings(system, before),
            "tiers": tiers(system),
        }
        return f"{marker}\n{parts[name]}\n"

    return PART.sub(fill, page)


def empty_page(system: so.System) -> str:
    """A new game's page: a heading for each generated part, and no prose yet."""
    parts = {check.name: check.name for check in checks_of(system)}
    if len(parts) > 1:
        parts = {"Shared parameters": "shared", **parts}
    parts |= {"Rulings and conventions": "rulings", "Tiers": "tiers"}
    sections = [
        f"## {title}\n\n<!-- generated: {parts[title]} -->\n<!-- end -->" for title in parts
    ]
    return "\n\n".join([f"# {system.title}", *sections]) + "\n"


if __name__ == "__main__":
    for game in so.all_systems().values():
        path = PAGES / f"{game.name}.md"
        page = path.read_text(encoding="utf-8") if path.exists() else empty_page(game)
        path.write_text(refreshed(game, page), encoding="utf-8")
