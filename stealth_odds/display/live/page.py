"""A live view as a whole web page, which needs no other file."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from stealth_odds import limits
from stealth_odds.analysis.heist_summary import require_heist
from stealth_odds.analysis.live_grid import LiveGrid
from stealth_odds.analysis.play_styles import styles_in_words
from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.analysis.stages import stages
from stealth_odds.checks.account import labelled_list
from stealth_odds.checks.challenge import Challenge
from stealth_odds.display.charts.panels import within_panels
from stealth_odds.display.charts.titles import sentences
from stealth_odds.display.data_url import data_url
from stealth_odds.display.images import svg, with_dark_theme
from stealth_odds.display.live.view import SCRIPT, SCRIPT_HASH, STYLE, live_view
from stealth_odds.display.tables.axes import axes_of
from stealth_odds.display.tables.table import table
from stealth_odds.errors import InputError
from stealth_odds.words import at_most, capital, listing

_STILL = "<!-- still -->"  # marks its place until we know how much room is left for it
_MOST_PANELS = 12  # in the picture for readers without scripts
_MOST_STILL_BYTES = 400_000
_MOST_STILL_ROWS = 30
_MOST_HELD = 12  # that are named
_STAMP_BYTES = 100  # room for the comment by which we know the file for ours


def live_page(grid: LiveGrid, title: str, prose: str, digits: int) -> bytes:
    """The page, with the author's `prose` as HTML. It is an error if it would be too large."""
    template = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    ).get_template("page.html.j2")
    result, start, in_force = grid.result, grid.start, labelled_list(grid.in_force)
    view = live_view(result, digits=digits, start=start, still=_STILL, still_on_paper=False)
    page = template.render(
        title=title,
        in_force=in_force,
        prose=prose,
        summary="" if grid.heist or result.subject == title else sentences(capital(result.subject)),
        is_a_heist=grid.heist is not None,
        held=_what_is_held(grid),
        map=_map(grid.heist) if grid.heist else "",
        # They can be long, so they go below the odds.
        caveats=" ".join([*result.caveats, styles_in_words(result) if grid.heist else ""]).strip(),
        odds="Sampled odds" if result.sampled else "Odds" if result.is_rebuilt else "Exact odds",
        view=view,
        style=STYLE,
        script=SCRIPT,
        script_hash=SCRIPT_HASH,
    ).encode(errors="replace")
    room = limits.SHARED_BYTES - _STAMP_BYTES - len(page)
    if room < 0:
        raise InputError(
            f"This page would take {len(page) / 1e6:.2f} MB, and the limit is "
            f"{limits.SHARED_BYTES / 1e6:g} MB. Give fewer rows, shorter labels or fewer digits."
        )
    stills = _stills(result, digits, start)
    still = next((each for each in stills if len(each) <= min(room, _MOST_STILL_BYTES)), b"")
    return page.replace(_STILL.encode(), still)


def _what_is_held(grid: LiveGrid) -> str:
    """Sentences on how the controls bear on the list of settings."""
    if not axes_of(grid.result)[0]:
        return ""
    if grid.heist is None:
        return "These hold wherever the controls stand."
    left_out = listing(at_most(_MOST_HELD, grid.left_out), "or")
    return f"There is no control for {left_out}." if left_out else ""


def _map(heist: Challenge) -> str:
    """A heist's map as a picture, or nothing if it cannot be worked out or drawn."""
    with suppress(InputError):
        by_stage = stages.result(require_heist(heist, "share"))
        return _picture(
            replace(by_stage, subject="Before any control is moved"), "The map of the heist"
        )
    return ""


def _picture(result: AnalysisResult, description: str) -> str:
    wide, narrow = (
        data_url(
            "image/svg+xml", with_dark_theme(svg(result, narrow=each)).encode(errors="replace")
        )
        for each in (False, True)
    )
    return (
        f'<picture><source media="screen and (max-width: 560px)" srcset="{narrow}">'
        f'<img alt="{description}" src="{wide}"></picture>'
    )


def _stills(result: AnalysisResult, digits: int, start: Mapping[str, Any]) -> Iterator[bytes]:
    """What a reader without scripts could see, the best first: a chart, or the first rows."""
    answered = result.with_frame(result.frame[result.frame[result.chances].notna().any(axis=1)])
    answered = answered.with_frame(answered.frame.dropna(axis=1, how="all"))
    with suppress(InputError):  # no chart suits it
        yield _picture(within_panels(answered, _MOST_PANELS, start), "A chart of the odds").encode()
    yield table(answered, digits=digits, rows=_MOST_STILL_ROWS).html().encode(errors="replace")
