"""Python's end of a native call: its threads, its remarks and its progress."""

import logging
import os
import sys
import time
import warnings
from collections.abc import Callable
from datetime import timedelta
from numbers import Integral
from typing import Self

from ._errors import refusal

_LOG = logging.getLogger("bpcast")
_PACKAGE = os.path.dirname(__file__) + os.sep
# How a note begins, or the count of further ones, in each of the report's languages.
_NOTES = ("note: ", "...", "提示：", "……")

# In seconds: the work that passes in silence, and the time between updates of a bar and of a log.
_QUIET, _BAR_INTERVAL, _LOG_INTERVAL = 2.0, 0.25, 30.0
_BAR_WIDTH = 24


class Monitor:
    """The native call reads `threads`, and calls `remark` and `advance` on the caller's own thread."""

    def __init__(
        self, n_jobs: int | None, progress: bool = False, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.threads = _threads(n_jobs)
        self._shows_progress = progress and sys.stderr is not None
        self._clock = clock
        self._began = clock()
        self._due = _QUIET
        self._drawn = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def remark(self, text: str) -> None:
        """Passes on a line that the command would print to standard error."""
        self._clear()
        if text.startswith("warning: "):
            warnings.warn(text.removeprefix("warning: "), stacklevel=_levels_to_caller())
        else:
            _LOG.log(logging.WARNING if text.startswith(_NOTES) else logging.INFO, "%s", text)

    def advance(self, share: float | None) -> None:
        """Draws a bar on a terminal or in a notebook, and writes a line now and then anywhere else."""
        gone = self._clock() - self._began
        if not self._shows_progress or share is None or gone < self._due:
            return
        status = f"{min(share, 0.99):.0%} done, {_span(gone)} gone"
        if share >= 0.001:
            status += f", about {_span(gone * (1 - share) / share)} left"
        if sys.stderr.isatty() or "ipykernel" in sys.modules:
            bar = f"[{'#' * int(share * _BAR_WIDTH):-<{_BAR_WIDTH}}] {status}".ljust(self._drawn)
            print(f"\r{bar}", end="", file=sys.stderr, flush=True)
            self._drawn, self._due = len(bar), gone + _BAR_INTERVAL
        else:
            print(f"bpcast: {status}", file=sys.stderr, flush=True)
            self._due = gone + _LOG_INTERVAL

    def _clear(self) -> None:
        if self._drawn:
            print(f"\r{' ' * self._drawn}\r", end="", file=sys.stderr, flush=True)
            self._drawn = 0


def _span(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds))).removeprefix("0:")


def _threads(n_jobs: int | None) -> int:
    """joblib's meaning of `n_jobs`, but that None is 0: a thread for each core."""
    if n_jobs is None:
        # joblib sets this in its workers, so that together they do not ask for more cores than there are.
        limit = os.environ.get("OMP_NUM_THREADS", "")
        return int(limit) if limit.isdecimal() else 0
    if isinstance(n_jobs, bool) or not isinstance(n_jobs, Integral) or not 0 < abs(n_jobs) <= 4096:
        fix = "give 1 to 4096 threads, -1 for all cores, or -2 for all but one"
        raise refusal("n_jobs", f"it cannot be {n_jobs!r}", fix)
    if n_jobs > 0:
        return int(n_jobs)
    from joblib import cpu_count

    return max(int(cpu_count() + 1 + n_jobs), 1)


def _levels_to_caller() -> int:
    frame, levels = sys._getframe(1), 1
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, levels = frame.f_back, levels + 1
    return levels
