"""The command that writes a live page."""

from dataclasses import replace
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from stealth_odds.cli.options import Load, StudyFile, assignments, known_games
from stealth_odds.cli.terminal import say
from stealth_odds.errors import InputError
from stealth_odds.words import choose, spelling

if TYPE_CHECKING:
    from stealth_odds.checks.catalog import Catalog
    from stealth_odds.checks.challenge import Challenge
    from stealth_odds.studies.check_builder import ChallengeBuilder
    from stealth_odds.studies.table import StudyTable

_MOST_TRIES = 1_000  # at a setting that the rules allow, for the page to open on


def share(
    subject: Annotated[
        str,
        Argument(help="A check, the word compare, or with --study one of its heists or tables."),
    ],
    words: Annotated[
        list[str] | None,
        Argument(metavar="SYSTEM|NAME=VALUE", help="As in skill=7. Systems follow compare."),
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUES",
            help="A control for 1..10, 0..30..5 (with a step) or a,b,c. May be repeated.",
        ),
    ] = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The page to write.")
    ] = Path("odds.html"),
    title: Annotated[str, Option(metavar="TEXT", help="The page's heading.")] = "",
    digits: Annotated[
        int | None, Option(metavar="N", help="Decimal places. By default the study's, or 2.")
    ] = None,
    study: StudyFile = None,
    load: Load = None,
) -> None:
    """Write one web page in which anybody can try the odds.

    It works offline, with no Python. Without --vary, it has controls for playable ratings.

    \b
    Examples:
      stealth-odds share wod.sneak skill=7 observers=5
      stealth-odds share fate.hide observers=2 --vary skill=0..5 --vary legs=1..4 -o route.html
      stealth-odds share compare
      stealth-odds share compare wod fate --vary skill=novice,trained,expert --vary party=1..4
      stealth-odds share museum --study study.toml
    """
    from stealth_odds.cli.comparison_words import read_comparison_words
    from stealth_odds.cli.parties import refuse_unclear_party
    from stealth_odds.cli.user_code import user_code
    from stealth_odds.report.share import share as write_page
    from stealth_odds.studies.heist_builder import find_builder
    from stealth_odds.studies.study import load_study

    if subject.lower().endswith(".toml"):
        raise InputError(f"Name one of its tables or heists: share NAME --study {subject}")
    words, varied = words or [], assignments(vary)
    axes: dict[str, Any] = {}
    shared: Any
    with user_code(load):
        catalog = known_games(study)
        is_heist = spelling(subject) in map(spelling, catalog.heists)
        if study is not None and not is_heist and _is_table(study, subject, [*catalog.checks]):
            if words or varied:
                raise InputError(
                    f"The table {subject} is shared as the study has it. Change its set or vary "
                    "there, or share its check."
                )
            tables = load_study(study).tables
            shared = tables[choose(subject, tables, "table")]
        elif spelling(subject) == "compare" and not is_heist:
            shared, axes = read_comparison_words(catalog, words, vary)
        else:
            fixed = assignments(words)
            builder = find_builder(catalog, subject, fixed)
            with builder.naming_errors():
                refuse_unclear_party(builder, fixed, varied)
                axes = builder.read_axes(varied)
                shared = _opening_check(builder, builder.read(fixed), axes)
            if study is not None and builder.heist_name:
                shared = replace(_own_table(study, catalog, builder.heist_name), base=shared)
        say(str(write_page(shared, output, title=title, digits=digits, **axes)))


def _is_table(study: Path, name: str, checks: list[str]) -> bool:
    """Whether a name is one of a study's tables. It is an error if it is nothing that we know."""
    from stealth_odds.files.access import read_text
    from stealth_odds.studies.spec import read_spec

    tables = [table.name for table in read_spec(read_text(study)).all_tables]
    return choose(name, [*tables, "compare", *checks], "table, heist or check") in tables


def _own_table(study: Path, catalog: "Catalog", heist: str) -> "StudyTable":
    """The table that has a heist's title, prose and target. The study's others are not read."""
    from stealth_odds.files.access import read_text
    from stealth_odds.studies.spec import read_spec
    from stealth_odds.studies.table_builder import read_table

    (spec,) = (each for each in read_spec(read_text(study)).heists if each.name == heist)
    return read_table(spec.table, catalog, study)


def _opening_check(
    builder: "ChallengeBuilder", fixed: dict[str, Any], axes: dict[str, Any]
) -> "Challenge":
    """The check that the page opens on. An axis with no value given has its default, or middle."""
    from stealth_odds.analysis.varying.fixed_values import hold_fixed

    unset = {name: values for name, values in axes.items() if name not in fixed}
    usual = {}
    for name, values in unset.items():
        default = builder.parameter(name).default
        if not builder.heist_name:  # a heist has a value of its own for everything
            usual[name] = default if default in values else values[(len(values) - 1) // 2]
    cells = (dict(zip(unset, cell, strict=True)) for cell in product(*unset.values()))
    errors = []
    for cell in [usual, *islice(cells, _MOST_TRIES)]:
        try:
            check = builder.build(fixed | builder.read(cell))
        except InputError as error:
            errors.append(error)
        else:
            return hold_fixed(check, fixed, axes)
    raise errors[0]
