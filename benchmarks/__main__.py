import platform
import sys
from importlib.metadata import version

from benchmarks import (
    counted,
    declared,
    exact,
    growth,
    heist_questions,
    heists,
    reports,
    sampler,
    scenes,
    sweeps,
    tune,
    wide,
    workbench,
)

PARTS = {
    "exact": exact,
    "declared": declared,
    "counted": counted,
    "sampler": sampler,
    "heists": heists,
    "heist_questions": heist_questions,
    "scenes": scenes,
    "sweeps": sweeps,
    "growth": growth,
    "reports": reports,
    "tune": tune,
    "wide": wide,
    "workbench": workbench,
}

libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "icepool"))
print(f"Python {platform.python_version()} on {platform.machine()}; {libraries}")
for name in sys.argv[1:] or PARTS:
    print()
    PARTS[name].main()
