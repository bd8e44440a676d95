"""Other formulas to try for a study's own system: those typed, or those a small step away."""

import re
from collections.abc import Iterator

from stealth_odds.analysis.tuning.small_changes import SMALL_STEPS
from stealth_odds.number_text import expand_ranges

# A number that stands alone, is added or is compared with. One that counts dice or sides is not.
_CONSTANT = re.compile(r"(?:^|(?<=[-+<>=]))\s*(\d{1,9})(?=\s*(?:$|[-+)])|f\d)")


def split_formulas(text: str) -> list[str]:
    """Formulas with commas between them. A comma inside brackets belongs to its formula."""
    formulas, depth = [""], 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and depth == 0:
            formulas.append("")
        else:
            formulas[-1] += letter
    # A fixed target is a formula too, and may be given as a range.
    return [str(each).strip() for each in expand_ranges(formulas) if str(each).strip()]


def nearby_formulas(formula: str) -> Iterator[tuple[str, int]]:
    """The formula with one of its constants a step or two away, and how many steps that is."""
    for found in _CONSTANT.finditer(formula):
        before, after = formula[: found.start(1)], formula[found.end(1) :]
        for steps in SMALL_STEPS:
            if (number := int(found[1]) + steps) >= 0:
                yield f"{before}{number}{after}", abs(steps)
