"""How much we take on. Each limit is far above real play; docs/limits.md lists them."""

RATING = 1_000
DICE = 500
SIDES = 1_000
OBSERVERS = 100
PARTY = 50
LEGS = 1_000
STAGES = 100
POINTS = 50
ALARM = 50
PASSES = 50  # that one stage can ask for
STATES = 20_000  # of a heist: its stages' passes, times its alarm
SETUPS = 500_000  # ways to share out boosts, over all a heist's stages and levels of alert
PLAN_BYTES = 700_000_000  # for the spends after a throw, over a whole heist
THINGS = 12  # that a crew can hold, over a whole heist
TWISTS = 10  # of one stage
LOOT = 1_000_000_000  # that one stage adds or takes
HAULS = 1_000  # different amounts of loot that a crew can bring to one stage
BALANCES = 1_024  # combinations of the points that members have left of their own
HEIST_MARKS = 4  # that a heist's alert and progress can name
ROLLS = 10_000  # versions of a heist's rolls, by alert, things held and twist
REACHED = 50_000  # a heist's states with their things and loot, in which the crew rolls
DECISIONS = 3_000_000_000  # on spending, over all of those
TRIES = 10_000  # rolls of a sampled run: on average, or in a row with no change
KEPT_BYTES = 200_000_000  # of a heist's plan that the sampler keeps between chunks
SHARED_PLAN_BYTES = 100_000_000  # of the rolls and states of heists that are solved together
ROUTES = 256  # through a heist, if they are to be listed
CELLS = 1_000_000
SHARED_CELLS = 100_000  # in a live page
SHARED_BYTES = 2_000_000
TRIALS = 1_000_000_000
TOTAL = 1_000_000_000
CASE_FILE_BYTES = 100_000_000
CSV_CELLS = 5_000_000  # with the empty ones
WORKBOOK_BYTES = 30_000_000  # unpacked, apart from pictures
WORKBOOK_CELLS = 2_000_000  # on one sheet, with the empty ones before each row's last
CONVERTED_CASES = 5_000
WORKBENCH_CHARACTERS = 100_000  # of a study in the workbench
LINK_CHARACTERS = 60_000

# The most that one step of the exact engine may cost: each takes about a second.
GRID = 10_000_000
MULTIPLICATIONS = 2_000_000_000
CALLS = 1_000_000  # of a function of a set of faces
