"""The live view as a piece of a web page, and the one script and style that all views share."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from typing import Any

from stealth_odds import limits
from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.dice.roll import require_int
from stealth_odds.display.live.lookup import lookup
from stealth_odds.errors import InputError
from stealth_odds.words import MOST_DIGITS


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


_MODULES = "curve.js", "swipes.js", "controls.js", "setting.js", "view.js"
_IMPORT_OR_EXPORT = re.compile(r"^import .*\n|^export ", re.MULTILINE)
STYLE = _source("view.css")
# The modules become one script, inside a block so that their names stay out of the page's own.
SCRIPT = '"use strict";\n{\n' + _IMPORT_OR_EXPORT.sub("", "\n".join(map(_source, _MODULES))) + "}\n"
# What a Content-Security-Policy's script-src needs, to allow SCRIPT and nothing else.
SCRIPT_HASH = f"'sha256-{b64encode(hashlib.sha256(SCRIPT.encode()).digest()).decode()}'"


def live_view(
    result: AnalysisResult,
    name: str = "",
    *,
    digits: int = 2,
    start: Mapping[str, Any] | None = None,
    still: str = "",
    still_on_paper: bool = True,
) -> str:
    """HTML with a control for each axis of a result, and its odds. It needs SCRIPT and STYLE.

    Args:
        result: Any result that has chances. A row that has none shows its prose, as the reason.
        name: What tells this view's setting from another's in the page's address.
        digits: Decimal places of the percentages.
        start: The value that each column's control opens on. By default, a slider's middle.
        still: HTML, such as a picture, to show in its place where scripts do not run.
        still_on_paper: Whether `still` also takes its place in print.
    """
    if len(result.frame) > limits.SHARED_CELLS:
        raise InputError(
            f"This table has {len(result.frame):,} rows, and a live page holds "
            f"{limits.SHARED_CELLS:,} at most. Keep fewer values of some axis."
        )
    data = lookup(result, require_int(digits, "digits", 0, MOST_DIGITS), start or {})
    # With no "<" in it, nothing in a label can end the element that holds the data.
    text = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    classes = "so-live so-still-on-paper" if still and still_on_paper else "so-live"
    return (
        f'<div class="{classes}" data-name="{escape(name)}">\n'
        f'<script type="application/json">{text}</script>\n'
        f'<div class="so-still">{still}</div>\n'
        "</div>"
    )
