"""Applies an author's choices of prose, sections and digits to a report."""

from dataclasses import replace

from stealth_odds.report.structure import Report, Section
from stealth_odds.studies.presentation import SectionKind
from stealth_odds.studies.study import Study


def as_the_author_chose(report: Report, study: Study, digits: int | None = None) -> Report:
    """The report as the study asks for it. `digits`, if given, overrules all of the study's."""
    chosen, own = study.presentation, {}
    for subsection in report.subsections:
        wanted = [digits, chosen.digits]
        if subsection.from_study:
            own[subsection.name] = subsection
            spec = study.tables[subsection.name].spec
            subsection.prose = spec.prose
            wanted.insert(1, spec.digits)
        subsection.digits = next((each for each in wanted if each is not None), None)
    sections = [
        section if section.kind in chosen.sections else _own_tables_only(section)
        for section in report.sections
    ]
    report = replace(
        report,
        prose=chosen.prose,
        summary=report.summary if SectionKind.SUMMARY in chosen.sections else None,
        sections=[section for section in sections if section.has_content],
        own_tables=[own[name] for name in study.tables],
    )
    kept = set(report.subsections) if SectionKind.FINDINGS in chosen.sections else set()
    return replace(report, findings=[pair for pair in report.findings if pair[1] in kept])


def _own_tables_only(section: Section) -> Section:
    """A section without what the report adds to the study's own tables."""
    own = [each for each in section.subsections if each.from_study]
    return replace(section, subsections=own, omissions=[])
