"""How a heist goes, for a terminal."""

from collections.abc import Iterator

from stealth_odds.analysis.heist_summary import play_in_words, what_is_skipped
from stealth_odds.analysis.plan import CUT_SHORT, in_sentences, plan, plan_title
from stealth_odds.analysis.play_styles import (
    play_styles,
    range_of_play,
    styles_in_words,
    styles_that_differ,
)
from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.analysis.routes import routes
from stealth_odds.cli.descriptions import describe_in_force, wrap_after
from stealth_odds.display.tables.table import table
from stealth_odds.errors import InputError
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.remarks import on_what_never_applies


def describe_heist(
    name: str, heist: Heist, by_stage: AnalysisResult, digits: int, *, whole: bool, follow_ups: bool
) -> str:
    """A heist's range of odds and what is in force, then its odds, endings, stages and plan."""
    styles = play_styles.result(heist)
    loot = styles.values("loot") if heist.most_loot else ()
    odds, opening = heist.odds(), range_of_play(styles.values("hidden"), loot, digits)
    if skips := what_is_skipped(odds.skipped, f"With {play_in_words(heist)}, it"):
        opening += f" {skips}"
    text = odds.text(digits, title=f"The odds, with {play_in_words(heist)}")
    never_apply = on_what_never_applies(heist.rules, heist.alarm, heist.things)
    blocks = [
        wrap_after("", opening),
        *_styles(styles_that_differ(styles), digits),
        describe_in_force(name, heist),
        # The list of what is in force has said the rest of the remarks.
        text.removesuffix(heist.odds_remarks()) + wrap_after("", " ".join(never_apply)),
        _titled("Stages", by_stage, digits),
        *_routes(heist, digits),
        "\n".join(_plan(heist, whole, follow_ups)),
    ]
    return "\n\n".join(map(str.rstrip, blocks))


def _titled(title: str, result: AnalysisResult, digits: int, *notes: str) -> str:
    shown = table(result, digits=digits, rows=None, caption="").text()
    return "\n".join([title, shown, *(wrap_after("", x) for x in [*notes, *result.caveats])])


def _styles(result: AnalysisResult, digits: int) -> Iterator[str]:
    if result.row_count > 1:
        yield _titled("Ways of playing", result, digits, styles_in_words(result))


def _routes(heist: Heist, digits: int) -> Iterator[str]:
    try:
        result = routes.result(heist)
    except InputError as error:  # there are too many to list, and the rest is still of use
        yield f"Routes\n{wrap_after('', str(error))}"
    else:
        if result.row_count > 1:
            yield _titled("Routes", result, digits)


def _plan(heist: Heist, whole: bool, follow_ups: bool) -> Iterator[str]:
    result = plan.result(heist, whole=whole, follow_ups=follow_ups)
    yield plan_title(heist)
    yield from (wrap_after("- ", line) for line in in_sentences(result))
    yield from (wrap_after("", caveat) for caveat in result.caveats)
    if CUT_SHORT in result.caveats:
        yield "Add --whole-plan to see them all."
