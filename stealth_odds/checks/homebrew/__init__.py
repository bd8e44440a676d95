"""A system without Python, as a study declares it under `[[systems]]`.

`keys` has what may be written. `sides` makes each side's throw and score of that, `outcomes` reads
how a contest ended, `check` puts those in a check's class, and `system` adds tiers and conditions.
"""

from stealth_odds.checks.homebrew.inner_keys import Threshold
from stealth_odds.checks.homebrew.system import Homebrew, declaration_of

__all__ = ["Homebrew", "Threshold", "declaration_of"]
