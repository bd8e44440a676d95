"""Each notebook runs as it is, and then as a reader would edit it, with each cell run twice."""

from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[1] / "notebooks"

# A reader's own numbers, names and rules, in place of ours.
EDITS = {
    "1-tour": {"skill=7, observers=[5, 4]": "skill=3, observers=6"},
    "2-which-system": {
        "between(0.65, 0.9)": "between(0.995, 0.999)",  # which no game meets
        '{"expert": 10}': '{"expert": 8}',
    },
    "3-party-gets-caught": {
        "so.d20_modern.Hide(skill=8, observers=[4, 4])": "so.pf2e.Sneak(skill=8, observers=[9])",
        "party=[8, 8, 5, 2], legs=6": "party=[3, 1], legs=9",  # which no alarm on offer saves
        "threshold=10": "threshold=40",  # at which nothing misbehaves
    },
    "4-convert-an-encounter": {
        "so.wod.Sneak(skill=7, observers=5)": "so.dnd5e.Stealth(skill=5, observers=2)",
        'game = "shadowrun"': 'game = "fate"',
    },
    "5-my-own-system": {
        "rooftops.sneak": "canals.wade",
        "so.d(6)": "so.d(8)",
        '"The draft does not say.", "observer"': '"We have decided.", "sneak"',
    },
    "6-how-many-fate-points": {
        '"Jun": 3, "Osk": 2': '"Osk": 1',
        'so.Stage("fence", fence,': 'so.Stage("moat", fence), so.Stage("fence", fence,',
        "guard(5)": "guard(7)",
    },
}


def edited(cells, edits):
    cells = deepcopy(cells)
    for old, new in edits.items():
        assert any(old in cell.source for cell in cells), f"No cell has {old}"
        for cell in cells:
            cell.source = cell.source.replace(old, new)
    return cells


def shown(cell):
    """What a cell shows, but for an explorer, whose id is new each time."""
    data = [output.get("data", {}) for output in cell.outputs]
    text = "".join(output.get("text", "") for output in cell.outputs)
    return text, [(each.get("text/plain"), each.get("image/png")) for each in data if each]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_as_it_is_and_then_edited_with_each_cell_twice(path):
    ours = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    first = edited(ours, EDITS[path.stem])
    second = deepcopy(first)
    notebook = nbformat.v4.new_notebook()
    notebook.cells = [*ours, *(cell for pair in zip(first, second, strict=True) for cell in pair)]
    NotebookClient(notebook, kernel_name="python3", startup_timeout=120).execute(cwd=FOLDER)
    assert list(map(shown, first)) != list(map(shown, ours))
    for once, twice in zip(first, second, strict=True):
        assert shown(twice) == shown(once), once.source
