"""What the explorer's widget needs from the thing that it explores."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

from stealth_odds.checks.odds import Odds
from stealth_odds.checks.parameters import Parameter
from stealth_odds.display.images import svg
from stealth_odds.display.plot import Chart, plot
from stealth_odds.words import percent


class Answer(NamedTuple):
    """A result, the HTML that shows it, and the Python and the study table that give it."""

    result: Any
    html: str
    code: str
    study: str


class Subject(ABC):
    """Parameters to offer controls for, and the answer at any values of them.

    The control for a name such as "yard.observers" is folded away under "yard".
    """

    parameters: Mapping[str, Parameter]
    start: Mapping[str, Any]  # each parameter's first value
    none_label = "none"  # what a menu calls the value None

    def label_for_none(self, name: str) -> str:
        """What one parameter's control calls the value None."""
        return self.none_label

    def playable(self, name: str) -> Sequence[float] | None:
        """The numbers that one parameter has in play, if anything says what they are."""
        return None

    def unused(self, value_of: Callable[[str], Any]) -> set[str]:
        """The parameters that have no effect at present, whose controls are hidden."""
        return set()

    def replaced_by(self) -> str:
        """A sentence on a newer definition of its game, which no answer follows, or else ""."""
        return ""

    @abstractmethod
    def rules(self) -> list[object]:
        """Its rules as they are now. An answer is out of date once these have changed."""

    @abstractmethod
    def answer(self, values: Mapping[str, Any]) -> Answer:
        """What to show for these values of the parameters in use."""


def headline_html(hidden: float, loot: float | None = None) -> str:
    """The chance of staying hidden, and any mean loot, in large type."""
    beside = "" if loot is None else f", with <b>{loot:,.2f}</b> loot on average"
    return f'<p class="so-headline"><b>{escape(percent(hidden))}</b> hidden{beside}</p>'


def odds_html(odds: Odds) -> str:
    """The table of outcomes. It has no title, as the controls beside it say what it is of."""
    return replace(odds._card(), caption="").html()


def chart_html(data: Any, chart: Chart = plot) -> str:
    """A chart in both of its layouts. The page shows the one that suits its width."""
    return "".join(
        f'<img class="so-{layout}" alt="A chart of the odds below" '
        f'src="data:image/svg+xml,{quote(svg(data, chart, narrow=layout == "narrow"))}">'
        for layout in ("narrow", "wide")
    )
