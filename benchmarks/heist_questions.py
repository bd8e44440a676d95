"""Questions that try many versions of a heist, in processor time and beside one solve of it.

Each is asked in a process of its own, so that its memory can be told from the others'.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import stealth_odds as so
from benchmarks.timing import race
from stealth_odds.display.explorer.one_heist import OneHeist

CREW = {"Mara": 6, "Jun": 5, "Osk": 5, "Ada": 4}
GUARDS = [[2, 1], [2], [3], [1, 1]] * 2
MAXRSS_IN_A_MB = 1e6 if sys.platform == "darwin" else 1e3


def eight_stages(alarm, points):
    scenes = [so.Scene(so.fate.Hide(skill=0, observers=each), CREW) for each in GUARDS]
    stages = [so.Stage(f"stage {number}", scene) for number, scene in enumerate(scenes)]
    return so.Heist(stages, alarm=alarm, points=points, per_alert={"observer_modifier": 1})


def declared(name):
    return so.load_study(Path(__file__).with_name(f"{name}.toml")).heists[name]


HEISTS = {
    "eight stages": lambda: eight_stages(alarm=3, points=3),
    "with alarm 4 and 5 points": lambda: eight_stages(alarm=4, points=5),
    "barge": lambda: declared("barge"),
    "abbey": lambda: declared("abbey"),
}


def share(heist):
    with TemporaryDirectory() as folder:
        so.share(heist, Path(folder) / "heist.html")


def sweep(heist):
    """Up to 6 shared points, or 2 each."""
    so.sweep(heist, points=range(7 if isinstance(heist.points, int) else 3), alarm=range(1, 6))


def explore(heist):
    subject = OneHeist(heist)
    subject.answer(subject.start | {f"{heist.stages[-2].name}.modifier": 1})


QUESTIONS = {
    "levers": so.levers,
    "rulings": so.rulings,
    "anomalies": so.anomalies,
    "tune": lambda heist: so.tune({"job": (heist, 0.50, 0.52)}),
    "tune, where nothing fits": lambda heist: so.tune({"job": (heist, 0.123456, 0.123457)}),
    "share": share,
    "points by alarms": sweep,
    "explorer, with its map": explore,
}


def measure(name, subject):
    """Seconds for the question and for one solve, and the most memory that the process held."""
    heist, question = HEISTS[subject](), QUESTIONS[name]
    question(so.Heist(eight_stages(1, 1).stages[3:5]))  # imports
    (solves,) = race(heist.odds, rounds=3, clock=time.process_time)
    start = time.process_time()
    question(heist)
    seconds = time.process_time() - start
    return seconds, median(solves), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main():
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for subject in HEISTS:
            print(f"{subject:26} {'s':>6} {'solves':>7} {'MB':>5}")
            for name in QUESTIONS:
                seconds, solve, memory = pool.submit(measure, name, subject).result()
                megabytes = memory / MAXRSS_IN_A_MB
                print(
                    f"{name:26} {seconds:6.2f} {seconds / solve:7.1f} {megabytes:5.0f}", flush=True
                )
