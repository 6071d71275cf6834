"""A grid of networks to train, and bpcast's speed on it.

Speed is in GCUPS: 10^9 connection updates (one weight, one sample, one epoch) a CPU second.
"""

import csv
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

RATES = (1e-4, 2e-4, 3e-4, 5e-4, 1e-3, 2e-3, 3e-3, 5e-3)
HELD_OUT = 256
Settings = dict[str, object]


@dataclass(frozen=True)
class Work:
    """Sigmoid networks with one linear output, on S&P 500 log returns. By default, the reference sweep."""

    lags: int = 10
    rows: int = 3072
    hidden: tuple[int, ...] = (4, 8, 16, 32)
    networks: int = 64  # of each size
    batch: int = 1  # 0 for the full batch
    momentum: float = 0.9

    @property
    def updates_per_epoch(self) -> int:
        """For one network of each size."""
        return sum(units * (self.lags + 2) + 1 for units in self.hidden) * self.rows


@dataclass(frozen=True)
class Timing:
    cpu: float
    wall: float


class Bpcast:
    """The program, charged for its whole process: from reading the file to writing the report."""

    def __init__(self, binary: str) -> None:
        self.binary = str(Path(binary).resolve())
        # All of them, also after this process has pinned itself to one for the peers.
        self.cores = ",".join(map(str, os.sched_getaffinity(0)))
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        printed = subprocess.check_output([self.binary, "data", "builtin:sp500", "--csv"], text=True)
        self.closes = [float(row["value"]) for row in csv.DictReader(printed.splitlines())]

    def time(self, *arguments: str, repeats: int = 1) -> Timing:
        """The best of some runs."""
        timings = []
        for _ in range(repeats):
            began = time.perf_counter()
            process = subprocess.Popen(
                ["taskset", "--cpu-list", self.cores, self.binary, *arguments],
                cwd=self.folder,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise RuntimeError(f"bpcast {' '.join(arguments)} failed")
            timings.append(Timing(usage.ru_utime + usage.ru_stime, time.perf_counter() - began))
        return Timing(min(timing.cpu for timing in timings), min(timing.wall for timing in timings))

    def run(self, settings: Settings, threads: int = 1, repeats: int = 1) -> Timing:
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in settings.items() if value is not None)
        (self.folder / "job.toml").write_text("".join(lines))
        return self.time("run", "job.toml", "--out", "out", "--threads", str(threads), repeats=repeats)

    def settings(self, work: Work, updates: float = 6e10) -> Settings:
        """The experiment that does `work`, with enough epochs for about so many updates."""
        closes = self.closes[: 1 + work.lags + work.rows + 2 * HELD_OUT]
        (self.folder / "close.csv").write_text("".join(f"{close}\n" for close in closes))
        return {
            "data.source": "close.csv",
            "features.lags": work.lags,
            "split.validation": HELD_OUT,
            "split.test": HELD_OUT,
            "split.retrain": False,
            "network.hidden": work.hidden,
            "training.learning_rate": RATES[: max(1, work.networks // 8)],
            "training.momentum": work.momentum,
            "training.batch": work.batch or "full",
            "training.epochs": min(5000, round(updates / (work.networks * work.updates_per_epoch))),
            "training.patience": 0,
            "training.repeats": min(work.networks, 8),
        }

    def gcups(self, settings: Settings, gradients_per_epoch: int = 1) -> float:
        """Counts only the epochs that ran. A validation pass counts as half a gradient on its rows."""
        seconds = self.run(settings, repeats=2).cpu
        validated = HELD_OUT / 2 if settings["training.patience"] else 0
        trials = csv.DictReader((self.folder / "out/trials.csv").read_text("utf-8-sig").splitlines())
        updates = sum(
            int(trial["weights"]) * int(trial["epochs"]) * (int(trial["train_rows"]) + validated)
            for trial in trials
        )
        return gradients_per_epoch * updates / seconds / 1e9
