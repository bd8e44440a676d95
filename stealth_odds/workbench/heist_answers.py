"""A heist's odds, its map, what is in force, the ways of playing it, and the plan."""

from collections.abc import Iterator

from stealth_odds.analysis.heist_summary import play_in_words
from stealth_odds.analysis.plan import in_sentences, plan, plan_title
from stealth_odds.analysis.play_styles import play_styles, styles_in_words, styles_that_differ
from stealth_odds.analysis.stages import stages
from stealth_odds.checks.account import labelled_list
from stealth_odds.display.drawing.map_contents import map_of
from stealth_odds.heists.heist import Heist
from stealth_odds.report.formats.prose import in_authors_words, prose_lines
from stealth_odds.studies.table import StudyTable
from stealth_odds.words import amount, percent
from stealth_odds.workbench.blocks import Block, digits_of, map_rows, table_block, verdicts_of
from stealth_odds.workbench.draft import Draft, View
from stealth_odds.workbench.heist_form import chosen_heist


def answers(draft: Draft, view: View) -> Iterator[Block]:
    """The Heist tab's answers. The quickest come first, as each is shown once it is ready."""
    study, entry = draft.study, chosen_heist(draft, view)
    if entry is None:
        about = "A crew works through stages, and is caught if its failures ring the alarm."
        yield Block(id="none", title="What is a heist?", sentences=[about])
        return
    table = study.tables[list(study.heists)[entry.place]]
    heist, digits = study.heists[table.name], digits_of(table)
    yield _headline(heist, table)
    by_stage = stages.result(heist)
    yield Block(
        id="map",
        title="Where the crew goes, and where it is caught",
        map=map_rows(map_of(by_stage)),
        notes=["A way is as thick as the share of all runs that take it."],
    )
    styles = play_styles.result(heist)
    differing = styles_that_differ(styles)
    block = table_block("styles", "Ways of playing", differing, digits)
    block["sentences"] = [styles.subject]
    block["notes"] = [*filter(None, [styles_in_words(differing)]), *differing.caveats]
    yield block
    advice = plan.result(heist)
    yield Block(
        id="plan", title=plan_title(heist), bullets=in_sentences(advice), notes=[*advice.caveats]
    )
    yield table_block("stages", "Stage by stage", by_stage.without_columns("can_spend"), digits)
    yield Block(
        id="rules",
        title="The heist, in words",
        sentences=prose_lines(table.spec.prose),
        labelled=labelled_list(in_authors_words(heist.settings_in_force())),
    )


def _headline(heist: Heist, table: StudyTable) -> Block:
    ((hidden, loot),) = table.result.rows("hidden", "loot")
    return Block(
        id="headline",
        title=f"Chance of getting away, with {play_in_words(heist)}",
        figure=percent(hidden, digits_of(table)),
        sentences=[f"{amount(loot)} loot on average."] if heist.most_loot else [],
        verdicts=verdicts_of(table),
    )
