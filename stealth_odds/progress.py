"""A progress bar, with a count and the time left, that appears only once a run has proved long."""

import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any

DELAY = 1.0  # seconds before the bar appears
LONG = 3600  # seconds left, above which even a log that can show no bar is told

Update = Callable[[int], object]
Listener = Callable[[str, int, int], object]  # takes a label, the work done and the total

_FORMAT = "{l_bar}{bar}| {n:,} of {total:,}, {remaining} left"
_BETWEEN_REPORTS = 0.2  # seconds
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Within its block, a long run tells this function how far it is, and shows no bar."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def progress(label: str, total: int) -> Iterator[Update]:
    """Yields a function to call with each amount of work finished, out of `total`.

    Calling it with 0 before any work is done leaves the time taken to prepare out of the estimate.
    """
    start, done, lock = time.monotonic(), 0, Lock()
    show: Update | None = None
    listener = _listener.get()

    # tqdm has a delay of its own, but using it would make every short run import tqdm.
    def advance(amount: int) -> None:
        nonlocal start, done, show
        with lock:  # the sampler's threads report for themselves
            done += amount
            if show is not None:
                show(amount)
            elif not done:
                start = time.monotonic()
            elif listener:
                if time.monotonic() - start >= _BETWEEN_REPORTS:
                    start = time.monotonic()
                    listener(label, done, total)
            elif (elapsed := time.monotonic() - start) >= DELAY:
                left = elapsed * (total - done) / done
                show = stack.enter_context(_open_bar(label, done, total, left)).update

    with ExitStack() as stack:
        yield advance


def _open_bar(label: str, done: int, total: int, seconds_left: float) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # or tqdm would start a thread

    output: dict[str, Any] = {}
    if _in_notebook():
        output = {"file": _NotebookLine(), "ncols": 90, "ascii": False, "position": 0}
    elif sys.stderr is None or not sys.stderr.isatty():
        output = {"disable": True}
        if seconds_left > LONG and sys.stderr is not None:
            left = tqdm.format_interval(seconds_left)
            print(f"{label}: about {left} left.", file=sys.stderr, flush=True)
    return Bar(
        desc=label, initial=done, total=total, leave=False, miniters=1, bar_format=_FORMAT, **output
    )


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class _NotebookLine(io.TextIOBase):
    """One line of a cell's output, which each write replaces.

    tqdm's own notebook bar needs ipywidgets, and leaves a dead widget in the saved notebook.
    """

    def __init__(self) -> None:
        display = sys.modules["IPython"].display.display
        self._output = display({"text/plain": ""}, raw=True, display_id=True)

    def write(self, text: str) -> int:
        self._output.update({"text/plain": text.strip()}, raw=True)
        return len(text)
