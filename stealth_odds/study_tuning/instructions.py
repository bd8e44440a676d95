"""How to make an edit of a study by hand."""

import re
from difflib import SequenceMatcher


def instructions(old: str, new: str) -> str:
    """The lines to type to turn one text into the other, each under a comment that says where."""
    before, after = old.splitlines(), new.splitlines()
    steps = []
    for action, start, end, first, last in SequenceMatcher(
        None, before, after, False
    ).get_opcodes():
        lines = [line for line in after[first:last] if line.strip()]
        if action == "equal" or lines == [line for line in before[start:end] if line.strip()]:
            continue
        if action == "insert":
            # A comment at the end of one table is about the next, so the line goes before it.
            while start > 1 and before[start - 1].strip()[:1] in ("", "#"):
                start -= 1
            heading = f"# Add this after line {start}, {_landmark(before[:start])}"
        elif end - start == 1:
            heading = f"# Replace line {end}, which reads: {before[start].strip()}"
        else:
            heading = f"# Replace lines {start + 1} to {end}, from: {before[start].strip()}"
        steps.append("\n".join([heading, *lines]))
    return "\n\n".join(steps)


def _landmark(lines: list[str]) -> str:
    """A clause by which to know the last of these lines. A bracket alone would not do."""
    last = lines[-1].strip()
    openings = [line.strip() for line in lines if re.match(r"[^#={]+=\s*\[", line)]
    if last == "]" and openings:
        return f"the ] that ends: {openings[-1]}"
    return f"which reads: {last}"
