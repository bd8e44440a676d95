"""Shows every tab and table of every start under Pyodide, which lacks some of our libraries."""

import tomllib

from stealth_odds.studies.examples import example_text
from stealth_odds.workbench.session import TABS
from stealth_odds.workbench.starts import EXAMPLE, starts
from tests.workbench.visitor import Visitor

OF_A_HEIST = "play_styles hauls stages routes plan weak_links levers worth rulings anomalies"
ANALYSES = "".join(
    f'\n[[tables]]\nname = "{name}"\nheist = "ferry"\nanalysis = "{name}"\n'
    for name in OF_A_HEIST.split()
)

texts = [*(start["text"] for start in starts()), example_text(None), EXAMPLE + ANALYSES]
for text in texts:
    for tab in TABS:
        assert Visitor(text, tab).blocks
    for table in tomllib.loads(text).get("tables", []):
        assert Visitor(text, "tables", table=table["name"]).blocks
print(f"{len(texts)} studies show every tab and table")
