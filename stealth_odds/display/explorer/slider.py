"""A slider that keeps to the numbers that come up in play, and to any other that was typed."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from stealth_odds.checks.parameters import Parameter
from stealth_odds.words import typed

_STEPS_EITHER_SIDE = 10


class Slider:
    """A `view` that holds a slider `widget`, and calls back at each stop that it is dragged over.

    When a slider's stops change, the browser clamps its value and sends that back, just as if the
    user had dragged it. So new stops get a new widget.

    Args:
        parameter: What it sets.
        playable: The numbers that come up in play. With None, it offers those near the value.
        dragged: What to call with each number.
    """

    def __init__(
        self,
        parameter: Parameter,
        playable: Sequence[float] | None,
        dragged: Callable[[float], None],
    ) -> None:
        self._parameter, self._playable, self._dragged = parameter, playable, dragged
        self._given: set[float] = set()  # numbers outside the stops, which must stay in reach
        self._following = False
        self.stops: list[float] = []
        self.widget: Any = None
        self.view = widgets.Box()

    def follow(self, number: float) -> None:
        """Puts the handle at a number, which becomes a stop if it was not one."""
        if number not in self.stops:
            self._given.add(number)
            usual = self._playable or numbers_near(self._parameter, number)
            self.stops = sorted({*usual, *self._given})
            self._replace_widget(number)
        self._following = True
        try:
            self.widget.value = number
        finally:
            self._following = False

    def _replace_widget(self, number: float) -> None:
        earlier = self.widget
        self.widget = widgets.SelectionSlider(
            options=[(typed(each), each) for each in self.stops],
            value=number,
            continuous_update=True,
            readout=False,  # it would take typing and ignore it. The text box shows the number
            layout={"flex": "1 1 auto", "width": "auto"},
        )
        self.widget.observe(self._moved, "value")
        self.view.children = [self.widget]
        if earlier is not None:
            earlier.close()

    def _moved(self, change: Any) -> None:
        if not self._following:
            self._dragged(change.new)


def numbers_near(parameter: Parameter, number: float) -> list[float]:
    """The allowed numbers within ten steps of this one, or all of them if there are as few."""
    reach = _STEPS_EITHER_SIDE
    if parameter.steps_between(parameter.low, parameter.high) <= 2 * reach:
        reach *= 2
    numbers = (parameter.stepped(number, count) for count in range(-reach, reach + 1))
    return [each for each in numbers if parameter.low <= each <= parameter.high]
