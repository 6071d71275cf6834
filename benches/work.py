"""A grid of networks to train, and bpcast's speed on it.

Speed is in GCUPS: 10^9 connection updates (one weight, one sample, one epoch) a CPU second.
"""

import csv
import json
import math
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

RATES = (1e-4, 2e-4, 3e-4, 5e-4, 1e-3, 2e-3, 3e-3, 5e-3)
HELD_OUT = 256
SECONDS = 1.5
Settings = dict[str, object]


@dataclass(frozen=True)
class Work:
    """Sigmoid networks with linear outputs, on S&P 500 log returns. By default, the reference sweep."""

    lags: int = 10
    rows: int = 3072
    hidden: tuple[int, ...] = (4, 8, 16, 32)
    networks: int = 64  # of each size: 1 to 8, or a multiple of 8
    batch: int = 1  # 0 for the full batch
    momentum: float = 0.9
    depth: int = 1  # hidden layers, all of one size
    outputs: int = 1
    trainer: str = "bp"  # or adam, or trainlm

    def layers(self, units: int) -> list[tuple[int, int]]:
        """The inputs and units of each."""
        return list(pairwise([self.lags, *[units] * self.depth, self.outputs]))

    @property
    def weights(self) -> int:
        """Of one network of each size."""
        return sum((inputs + 1) * width for units in self.hidden for inputs, width in self.layers(units))

    def __str__(self) -> str:
        shape = "-".join(map(str, [self.lags, *self.hidden * self.depth, self.outputs]))
        trainer = f"`{self.trainer}`" + (" with momentum" if self.trainer == "bp" and self.momentum else "")
        return f"{self.networks} x {shape}, {trainer}, batch {self.batch or 'full'}, {self.rows} rows"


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

    def instructions(self) -> str:
        """The instruction set that it chooses here."""
        self.run({"data.source": "builtin:sp500", "training.epochs": 1})
        return str(json.loads((self.folder / "out/run.json").read_text())["machine"]["simd"])

    def settings(self, work: Work) -> Settings:
        """The experiment that does `work`, with enough epochs for about SECONDS."""
        closes = self.closes[: work.lags + work.rows + work.outputs + 2 * HELD_OUT]
        (self.folder / "close.csv").write_text("".join(f"{close}\n" for close in closes))
        settings: Settings = {
            "data.source": "close.csv",
            "features.lags": work.lags,
            "split.validation": HELD_OUT,
            "split.test": HELD_OUT,
            "split.retrain": False,
            "network.hidden": [[units] * work.depth for units in work.hidden],
            "training.algorithm": work.trainer,
            "training.patience": 0,
            "training.repeats": work.networks,
        }
        if work.outputs > 1:
            settings |= {"forecast.mode": "multi-step", "forecast.horizon": work.outputs}
        if work.trainer != "trainlm":
            settings |= {
                "training.learning_rate": RATES[: max(1, work.networks // 8)],
                "training.momentum": work.momentum if work.trainer == "bp" else None,
                "training.batch": work.batch or "full",
                "training.repeats": min(work.networks, 8),
            }
        fixed = self.run(settings | {"training.epochs": 1}).cpu
        for epochs in (4**power for power in range(1, 9)):
            if (seconds := self.run(settings | {"training.epochs": epochs}).cpu - fixed) > SECONDS / 10:
                return settings | {"training.epochs": math.ceil(epochs * SECONDS / seconds)}
        return settings | {"training.epochs": epochs}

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
