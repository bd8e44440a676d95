"""The commands that work on a study file."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from stealth_odds.cli.options import Digits, Load, assignments
from stealth_odds.cli.terminal import say
from stealth_odds.cli.user_code import user_code

ReportFormat = StrEnum("ReportFormat", ["html", "markdown", "xlsx", "sheet"])
TextFormat = StrEnum("TextFormat", ["text", "markdown"])

TextOrMarkdown = Annotated[
    TextFormat, Option("--format", case_sensitive=False, help="Markdown is for a pull request.")
]
TopChanges = Annotated[int, Option(min=1, metavar="N", help="Changes to show for each table.")]


def init(
    study: Annotated[Path, Argument(help="The file to write, or its folder.")] = Path("study.toml"),
    example: Annotated[
        str | None, Option(metavar="NAME", help="Write this game or heist from the gallery.")
    ] = None,
    examples: Annotated[
        bool, Option("--examples", help="List the examples, and write nothing.")
    ] = False,
) -> None:
    """Write a commented starter study, or one from the gallery. It never overwrites.

    \b
    Examples:
      stealth-odds init
      stealth-odds init rules/heist.toml
      stealth-odds init --examples
      stealth-odds init savage.toml --example savage-worlds
    """
    from stealth_odds.files.access import replace_files
    from stealth_odds.studies.examples import example_text, example_titles

    if examples:
        titles = example_titles()
        width = max(map(len, titles))
        say("\n".join(f"{name:{width}}  {title}" for name, title in titles.items()))
        return
    path = study if study.suffix else study / "study.toml"
    contents = example_text(example, path.name).encode(errors="replace")
    replace_files(path.parent, {path.name: contents}, ours=lambda _: False)
    say(f"Wrote {path}. Record its numbers with: stealth-odds verify {path} --update")


def report(
    study: Annotated[
        Path | None, Argument(help="A study file. Without one, the built-in comparison.")
    ] = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder to write in.")
    ] = Path("report"),
    format: Annotated[
        ReportFormat,
        Option(case_sensitive=False, help="A web page, Markdown, a workbook or a cheat sheet."),
    ] = ReportFormat.html,
    digits: Digits = None,
    load: Load = None,
) -> None:
    """Write a study up, with findings and charts.

    Exits with 1 if throwing the dice disagrees with the exact odds beyond doubt. The report is
    still written, and opens with a warning.

    \b
    Examples:
      stealth-odds report -o build/report
      stealth-odds report study.toml -o docs/odds --format markdown
      stealth-odds report study.toml --format sheet --digits 0
    """
    from stealth_odds.report.write import CrossCheckError, write_report
    from stealth_odds.studies.study import load_study

    try:
        with user_code(load):
            loaded = None if study is None else load_study(study)
            path = write_report(loaded, output, format.value, digits=digits)
    except CrossCheckError as error:
        say(str(error), error=True)
        say(str(error.path))
        raise Exit(1) from None
    say(str(path))


def verify(
    study: Annotated[Path, Argument(help="A study file.")],
    update: Annotated[
        bool, Option("--update", help="Record today's numbers. A missed target still fails.")
    ] = False,
    format: TextOrMarkdown = TextFormat.text,
    top: TopChanges = 20,
    load: Load = None,
) -> None:
    """Check a study against its baselines and targets.

    The baselines are in the folder NAME.baseline, beside NAME.toml. Exits with 0 when all match,
    1 on drift or a missed target, and 2 on bad input.

    \b
    Examples:
      stealth-odds verify study.toml --update
      stealth-odds verify study.toml --load rules.py --format markdown
    """
    from stealth_odds.baselines.verification import run_verify

    with user_code(load):
        result = run_verify(study, update=update)
    say(result.markdown(top) if format == TextFormat.markdown else result.text(top))
    raise Exit(0 if result.passed else 1)


def tune(
    study: Annotated[Path, Argument(help="A study file with design targets.")],
    over: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUES",
            help="A parameter to change, or the sneak or observer roll of the study's own "
            "system, and the values to try. May be repeated.",
        ),
    ] = None,
    most_changes: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Changes at a time: by default 2, or all with --over."),
    ] = None,
    top: Annotated[int, Option(min=1, metavar="N", help="Lines to show in each list.")] = 10,
    load: Load = None,
) -> None:
    """Find the smallest edit that meets a study's targets.

    Without --over, it tries small changes to the rules, a heist and its guards, and offers those
    before circumstances. It prints the edit, and changes no file.
    Exits with 1 if a target is left missed.

    \b
    Examples:
      stealth-odds tune study.toml
      stealth-odds tune study.toml --over group=all,majority,half --over modifier=-2..2
    """
    from stealth_odds.study_tuning.search import StudySearch
    from stealth_odds.study_tuning.summary import Tuning

    with user_code(load):
        tuning = Tuning(StudySearch(study, assignments(over), most_changes))
        advice = tuning.text(top)
    say(advice)
    raise Exit(0 if tuning.succeeded else 1)


def diff(
    old: Annotated[Path, Argument(help="The earlier study file.")],
    new: Annotated[Path, Argument(help="The later study file.")],
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="PAGE", help="Also write a page: an .html file or folder."
        ),
    ] = None,
    format: TextOrMarkdown = TextFormat.text,
    top: TopChanges = 20,
    load: Load = None,
) -> None:
    """Compare two drafts of a study.

    Says which rules changed, what moved, what each edit does alone, and which targets were won
    or lost.

    \b
    Examples:
      stealth-odds diff first.toml second.toml
      stealth-odds diff first.toml second.toml -o changes.html --format markdown
    """
    from stealth_odds.report.diff import diff as compare_drafts
    from stealth_odds.report.diff import page_path

    with user_code(load):
        found = compare_drafts(old, new, output)
        text = found.markdown(top) if format == TextFormat.markdown else found.text(top)
    if output is not None:
        say(f"Wrote {page_path(output)}.", error=True)
    say(text)
