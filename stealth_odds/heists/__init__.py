"""Heists: stages, the best way to spend points on them, and playing that plan with real dice.

- What a designer writes: `heist.py`, `stage.py`, `consequence.py`, `twist.py` and `own_points.py`.
  `layout.py` makes the map of it, and `stage_rules.py` the rules in force at each stage.
- `steps.py` moves the crew from state to state, and `states.py` finds all that it can reach.
- `solver.py` finds each state's worth, for one of the `styles.py`. It asks `stage_roll.py`, where a
  roll is a choice among `setups.py` and then each member's turn (`turns.py`).
- `many.py` solves many heists at once. `backward.py` takes them through their states in step, for
  their worths and then their `figures.py`. They share `roll_parts.py`, and equal stages' states.
- `solution.py` is what analyses ask. `forecast.py` follows the play to say where runs end,
  and `play.py` follows it with real dice for the sampler.
- `advice.py` says what the crew does in each situation. `plan_lines.py` merges that into a plan.
- `account.py` lists what is in force, in the sentences of the files that end in `_words.py`.

The words that these files share:

- A *state* is where the crew stands between rolls: stage, progress, alert, things and loot.
- A *balance* is the points that are left, in the shared pool or in each owner's.
- The *worth* of anything is the mean loot from there on, less the stake if caught, by balance. The
  solver scales it from 0 to 1, which in a heist with no loot is the chance of getting away.
- A *draw* is one of a stage's twists, or the lack of one.
- A *setup* is one way to make a stage's roll: the boosts that are bought before anyone throws.
- A *position* is the spends that one member has used since throwing, and a *move* is one more.
- A member's *ending* is a final throw and bonus. Those that no observer tells apart count as one.
- A *history* sums up the endings of the members who have already thrown.
- A *case* is one result of the observers' rolls, which the whole crew shares.
- A *way* leads from one stage to the next, and a *route* is the crew's choices among them.
- A *level* is an outcome's place among those that the roll can have, worst first.
- A *cut* is a bound on the probability that was dropped from endless tails, as of exploding dice.
"""
