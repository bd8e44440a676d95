"""The explorer's widget: controls on one side, and the odds at their values on the other."""

from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from stealth_odds.display.explorer.controls import Control, make_control
from stealth_odds.display.explorer.subject import Answer, Subject
from stealth_odds.errors import users_lines
from stealth_odds.rule_errors import error_in_words

_CONTROLS_THAT_FIT = 5
_INTERRUPTED = "The work was interrupted, so there are no odds for these values yet."
_STOPPED = "Out of date: the notebook's Python has stopped. Run the notebook again."
# The two columns fit side by side in JupyterLab at 1024 px, with its file browser open. Where they
# do not, wrap-reverse puts the odds on top.
_STYLE = """<style>
.so-columns.widget-box {flex-flow: row wrap-reverse; align-items: flex-end; gap: 8px 12px}
.so-controls.widget-box {flex: 1 1 220px; max-width: 340px; max-height: min(660px, 65vh)}
.so-controls.widget-box {overflow: hidden auto; margin: 0; padding: 8px}
.so-controls {border: 1px solid #8886; border-radius: 4px}
.so-controls .jupyter-widget-Collapse-contents {padding: 6px}
.so-odds.widget-box {flex: 2 1 280px; min-width: 0; container-type: inline-size}
.so-explorer .widget-html-content {line-height: 1.4; min-width: 0}
.so-explorer .so-named {height: auto; flex-wrap: wrap; align-items: center}
.so-explorer .so-named .widget-label {flex: 0 1 auto; width: auto; height: auto; line-height: 1.6}
.so-explorer .widget-label {text-align: left; white-space: normal}
.so-explorer .so-named input {flex: 1 1 90px; min-width: 0; height: 28px}
.so-explorer .so-named select {flex: 1 1 auto; min-width: 0; height: 28px}
.so-explorer .so-number input {flex: 0 0 60px; margin-left: auto}
.so-explorer .widget-checkbox {height: auto; min-height: 24px; line-height: 1.2}
.so-explorer .widget-checkbox label {white-space: normal; align-self: center}
.so-explorer img {width: 100%; max-width: 400px}
.so-explorer img.so-wide {display: none; max-width: 720px}
@container (min-width: 560px) {
  .so-explorer img.so-wide {display: block}
  .so-explorer img.so-narrow {display: none}
}
.so-explorer table {border-collapse: collapse}
.so-explorer td, .so-explorer th {padding: 2px 10px 2px 4px}
.so-explorer pre {white-space: pre-wrap; word-break: normal; overflow-wrap: anywhere}
.so-explorer pre {margin: 0; max-height: 240px; overflow: auto; user-select: all}
.so-explorer .jupyter-widget-tab > .widget-tab-contents {padding: 8px}
.so-help {font-size: 11px; opacity: 0.8; margin: -2px 0 8px}
.so-help b {background: #fdd9ad; color: #000; padding: 0 4px; border-radius: 3px}
.so-headline {margin: 0 0 6px}
.so-headline b {font-size: 28px}
.so-price, .so-groups {margin: 0 0 6px}
.so-problem, .so-stopped {border-left: 4px solid #b3480b; padding: 8px; background: #b3480b22}
.so-problem {white-space: pre-wrap; overflow-wrap: anywhere}
.so-notice p {margin: 0 0 6px}
.so-explorer .so-again {width: auto; align-self: flex-start; margin-bottom: 6px}
.so-odds:has(.so-answer .so-problem) .so-again {order: 1}
.so-faded .so-answer, .so-faded pre {opacity: 0.3}
/* Quick work shows no notice, or a drag would flicker. The notice floats, so nothing moves. */
.so-working .so-answer, .so-working pre {opacity: 0.3; transition: opacity 0s 0.4s}
.so-busy.widget-html {position: absolute; top: 0; right: 0; z-index: 1; visibility: hidden}
.so-busy b {display: block; padding: 6px 12px; border-radius: 4px; background: #fdd9ad; color: #000}
.so-working .so-busy.widget-html {visibility: visible; transition: visibility 0s 0.4s}
.so-stopped {display: none}
.so-explorer.jupyter-widgets-disconnected .so-stopped {display: block}
.so-explorer.jupyter-widgets-disconnected .so-answer {opacity: 0.3}
.so-explorer.jupyter-widgets-disconnected :is(.so-busy, .so-again) {display: none}
</style>"""


class Explorer(widgets.VBox):  # type: ignore[misc]
    """A panel of controls, beside the answer at their values.

    Attributes:
        result: The odds or the table on show, or None while there is a problem.
        code: The Python that gives the result.
        study: The TOML that gives the result, as a study's table called "explored".
        problem: The message that is shown in place of a result, or "".
        out_of_date: The message that says how the game has been edited since the result, or "".
    """

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.controls = {
            name: make_control(
                parameter, subject.start[name], subject.label_for_none(name), subject.playable(name)
            )
            for name, parameter in subject.parameters.items()
        }
        for control in self.controls.values():
            control.on_change(self._update)
        self.output = widgets.HTML().add_class("so-answer")
        self._code_view, self._study_view = widgets.HTML(), widgets.HTML()
        self._notice = widgets.HTML().add_class("so-notice")
        self.again = widgets.Button(description="Work it out again").add_class("so-again")
        self.again.on_click(lambda _: self._update())
        busy = widgets.HTML('<b role="status">Working\u2026</b>').add_class("so-busy")
        odds = widgets.VBox([busy, self._notice, self.again, self.output]).add_class("so-odds")
        columns = widgets.Box([_panel(list(self.controls.values())), odds])
        to_copy = widgets.Tab(
            [self._code_view, self._study_view], titles=["As Python", "As a study table"]
        )
        style = widgets.HTML(_STYLE, layout={"display": "none"})
        super().__init__([style, columns.add_class("so-columns"), to_copy])
        for name in ("so-explorer", "tex2jax_ignore", "mathjax_ignore"):
            self.add_class(name)
        self._update()
        if shell := get_ipython():
            shell.events.register("post_run_cell", self._look_for_edits)

    def __repr__(self) -> str:
        return "An explorer. Its controls appear in a running Jupyter notebook."

    def _update(self) -> None:
        self.result: Any = None
        self.code = self.study = html = ""
        self.problem = _INTERRUPTED  # unless the work ends, one way or the other
        self.add_class("so-working")
        try:
            self.result, html, self.code, self.study = self._answer()
            self.problem = ""
        except Exception as error:  # Jupyter hides a callback's error, and would keep the old odds
            self.problem = _in_words(error)
        finally:
            self.output.value = _message(self.problem) if self.problem else html
            self._code_view.value = f'<pre class="so-code">{escape(self.code)}</pre>'
            self._study_view.value = f'<pre class="so-study">{escape(self.study)}</pre>'
            self._rules = self._subject.rules()
            self._look_for_edits()
            self.remove_class("so-working")

    def _answer(self) -> Answer:
        unused = self._subject.unused(lambda name: self.controls[name].value)
        for name, control in self.controls.items():
            control.view.layout.display = "none" if name in unused else None
        return self._subject.answer(
            {name: control.value for name, control in self.controls.items() if name not in unused}
        )

    def _look_for_edits(self, _cell: object = None) -> None:
        """Says so if the answer is out of date, and offers the button where that would mend it."""
        can_be_mended = self.problem == _INTERRUPTED
        self.out_of_date = ""
        if replaced := self._subject.replaced_by():
            self.out_of_date = (
                f"Out of date: {replaced} These odds are for the game as it was. "
                "Run its cells again, down to this one."
            )
        elif self._subject.rules() != self._rules:
            self.out_of_date, can_be_mended = "Out of date: the game has been edited.", True
        notice = _message(self.out_of_date) if self.out_of_date else ""
        self._notice.value = f'{notice}<p class="so-stopped" role="alert">{_STOPPED}</p>'
        self.again.layout.display = None if can_be_mended else "none"
        (self.add_class if self.out_of_date else self.remove_class)("so-faded")


def _in_words(error: Exception) -> str:
    """An error's message. A slip in a user's rule comes after the line that it is in."""
    return "\n".join([*list(users_lines(error.__traceback__))[-1:], error_in_words(error)])


def _message(text: str) -> str:
    return f'<p class="so-problem" role="alert">{escape(text)}</p>'


def _panel(controls: list[Control]) -> Any:
    """The controls in a column. Each stage's or member's are folded away under its name."""
    owners: dict[str, list[Control]] = {"": []}
    for control in controls:
        owners.setdefault(control.parameter.stage or control.parameter.member, []).append(control)
    shared = owners.pop("")
    rows = _rows(shared)
    if owners:
        sections = [widgets.VBox(_rows(each)) for each in owners.values()]
        folded = widgets.Accordion(sections, titles=list(owners), layout={"flex": "0 0 auto"})
        # A long list of shared controls would push members' names out of sight. A heist's own
        # controls are the ones most used, so they stay above its stages.
        is_heist = any(control.parameter.stage for control in controls)
        rows.insert(0 if len(shared) > _CONTROLS_THAT_FIT and not is_heist else len(rows), folded)
    if len(shared) > _CONTROLS_THAT_FIT:
        more = " and each stage's" if any(each.parameter.stage for each in controls) else ""
        hint = f'<div class="so-help">Scroll for all {len(shared)} controls{more}.</div>'
        rows.insert(0, _html_row(hint))
    # The panel scrolls by itself, so that the odds stay in sight.
    return widgets.VBox(rows).add_class("so-controls")


def _rows(controls: list[Control]) -> list[Any]:
    """Some controls' views, with the rulings and conventions last."""
    rows = [each.view for each in controls if each.parameter.standing == "rule"]
    if rulings := [each.view for each in controls if each.parameter.standing != "rule"]:
        rows += [_html_row("<b>Where the rules are silent</b>"), *rulings]
    return rows


def _html_row(html: str) -> Any:
    return widgets.HTML(html, layout={"flex": "0 0 auto"})
