"""What a report is made of, whatever its format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.checks.system_account import RuleInWords
from stealth_odds.display.plot import Chart
from stealth_odds.studies.presentation import SectionKind


@dataclass(eq=False)
class Subsection:
    """One table, with its chart and what it shows in words."""

    name: str  # of its files
    title: str
    result: AnalysisResult
    finding: str = ""
    about: str = ""
    in_force: Sequence[tuple[str, str]] = ()  # a labelled list of the settings behind it
    prose: str = ""  # the author's, in Markdown
    digits: int | None = None  # the author's choice of decimal places
    chart: Chart | None = None
    chart_data: Any = None  # what the chart draws, where that is not `result`
    table_data: AnalysisResult | None = None  # what a page's table shows, likewise
    start: Mapping[str, Any] = field(default_factory=dict)  # where a live view's controls open
    bullets: Sequence[str] = ()
    show_table: bool = True  # False where the bullets say all that the table would
    in_findings: bool = True  # False where it only adds detail to the subsection before it
    from_study: bool = False  # whether the study asked for it, or the report added it


@dataclass
class Section:
    """A heading, and what comes under it."""

    title: str
    subsections: list[Subsection] = field(default_factory=list)
    about: Sequence[str] = ()  # paragraphs
    rule: RuleInWords | None = None  # how a declared game is played
    opening: Subsection | None = None  # one whose prose and settings are those of the whole section
    omissions: list[str] = field(default_factory=list)  # what could not be worked out, and why
    kind: SectionKind = SectionKind.GAMES  # the name by which an author keeps it or leaves it out
    opens_report: bool = False  # whether it comes before the contents and the findings

    @property
    def has_content(self) -> bool:
        """Whether there is anything to put under its heading."""
        return bool(self.subsections or self.omissions or self.rule)


@dataclass
class Report:
    """The opening findings, each a subsection under a topic, and then the sections."""

    title: str
    version: str
    findings: list[tuple[str, Subsection]]
    sections: list[Section]
    prose: str = ""  # the author's, in Markdown
    own_tables: list[Subsection] = field(default_factory=list)  # the study's, in its order
    warning: str = ""  # a reason not to trust the figures, which comes before everything else
    summary: Subsection | None = None  # for the first screen: a row for each game, and a chart

    @property
    def subsections(self) -> list[Subsection]:
        """Every subsection, in reading order."""
        return [each for section in self.sections for each in section.subsections]
