"""Times bpcast beside its peers on one core, and prints Markdown tables.

usage: speed.py BINARY [GROUP]...
"""

import os
import random
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from types import ModuleType

from work import RATES, Bpcast, Settings, Work

Rows = Iterator[tuple[str, ...]]
REFERENCE = Work()
MODES = {
    "Every sample": replace(REFERENCE, momentum=0),
    "Every sample, momentum": REFERENCE,
    "Batches of 32": replace(REFERENCE, batch=32),
    "Full batch": replace(REFERENCE, batch=0),
}
NO_BP_KEYS: Settings = {"training.learning_rate": None, "training.momentum": None, "training.batch": None}


def peers() -> ModuleType:
    """Loaded late, since JAX and OpenBLAS read the cores and these settings as they start."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for slow_setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(slow_setting, None)
    import peers

    return peers


def beside(ours: float, theirs: float) -> tuple[str, ...]:
    return f"{ours:.3g}", f"{theirs:.3g}", f"{ours / theirs:.1f}x"


def reference(bpcast: Bpcast) -> Rows:
    ceiling, ratios = peers().ceiling_gcups(), []
    yield "Update", "bpcast", "JAX", "Ratio", f"Of the ceiling, {ceiling:.1f}"
    for name, work in MODES.items():
        ours, theirs = bpcast.gcups(bpcast.settings(work)), peers().jax_gcups(work, bpcast.closes)
        ratios.append(ours / theirs)
        yield name, *beside(ours, theirs), f"{ours / ceiling:.0%}"
    yield "Geometric mean", "", "", f"{statistics.geometric_mean(ratios):.1f}x", ""


def shapes(bpcast: Bpcast) -> Rows:
    yield "Lags, rows, batch (hidden 3, 7, 13, 50; 24 of each)", "bpcast", "JAX", "Ratio"
    for lags, rows in (3, 300), (17, 1500), (60, 4000):
        for batch in 1, 20, 0:
            work = Work(lags, rows, (3, 7, 13, 50), 24, batch)
            ours, theirs = bpcast.gcups(bpcast.settings(work, 3e10)), peers().jax_gcups(work, bpcast.closes)
            yield f"{lags}, {rows}, {batch or 'full'}", *beside(ours, theirs)


def lone(bpcast: Bpcast) -> Rows:
    yield "Work", "Peer", "bpcast", "The peer", "Ratio"
    small, wide = Work(hidden=(8,), networks=1), Work(lags=60, hidden=(128,), networks=1, batch=0)
    theirs = peers().fann_gcups(small, bpcast.closes)
    yield "One 10-8-1 network, every sample", "FANN", *beside(bpcast.gcups(bpcast.settings(small)), theirs)
    theirs = peers().jax_gcups(wide, bpcast.closes)
    yield "One 60-128-1 network, full batch", "JAX", *beside(bpcast.gcups(bpcast.settings(wide)), theirs)
    work = replace(REFERENCE, networks=8)
    trainlm = bpcast.settings(work) | NO_BP_KEYS | {"training.algorithm": "trainlm", "training.epochs": 50}
    yield (
        "`trainlm`, reference shapes",
        "NumPy",
        *beside(bpcast.gcups(trainlm), peers().numpy_lm_gcups(work, bpcast.closes)),
    )


def variants(bpcast: Bpcast) -> Rows:
    """Each as a share of the reference sweep's rate in the same update mode."""
    works = [REFERENCE, MODES["Batches of 32"], MODES["Full batch"]]
    changes: dict[str, Settings] = {
        "Tanh": {"network.activation": "tanh"},
        "Two hidden layers": {"network.hidden": [[units, units // 2] for units in REFERENCE.hidden]},
        "Five outputs": {"forecast.mode": "multi-step", "forecast.horizon": 5},
        "Adam": {"training.algorithm": "adam", "training.momentum": None},
        "f64": {"training.precision": "f64"},
        "Early stopping, patience 20": {"training.patience": 20, "training.epochs": 150},
        "Early stopping, patience 5": {"training.patience": 5, "training.epochs": 150},
        "Saturating and diverging rates": {"training.learning_rate": [rate * 300 for rate in RATES]},
    }
    yield "Variant", "Every sample", "Batches of 32", "Full batch"
    bases = [bpcast.settings(work, 2e10) for work in works]
    rates = [bpcast.gcups(base) for base in bases]
    for name, change in changes.items():
        yield (
            name,
            *(f"{bpcast.gcups(base | change) / rate:.0%}" for base, rate in zip(bases, rates, strict=True)),
        )
    for trainer in "traingd", "traingdm", "traingda", "traingdx", "trainrp", "trainscg":
        change = NO_BP_KEYS | {
            "training.algorithm": trainer,
            "training.precision": "f32",
            "training.repeats": 64,
        }
        rate = bpcast.gcups(bases[-1] | change, gradients_per_epoch=2 if trainer == "trainscg" else 1)
        yield f"`{trainer}`, in f32", "", "", f"{rate / rates[-1]:.0%}"


def threads(bpcast: Bpcast) -> Rows:
    yield "Grid", "One thread, s", "Two threads, s", "Ratio"
    uneven = replace(REFERENCE, hidden=(2, 3, 5, 100))
    for name, work in {
        "Reference": REFERENCE,
        "Hidden 2, 3, 5, 100; 64 of each": uneven,
        "The same, 24 of each": replace(uneven, networks=24),
    }.items():
        one, two = (bpcast.run(bpcast.settings(work), count, repeats=2).wall for count in (1, 2))
        yield name, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}x"


def commands(bpcast: Bpcast) -> Rows:
    yield "Command", "Wall time, ms"
    bpcast.time("init")
    job = "run", "experiments/hidden_sweep.toml"
    for name, arguments in {
        "The main job": job,
        "The main job, one thread": (*job, "--threads", "1"),
        "The same with one epoch: all but training": (*job, "--threads", "1", "--set", "training.epochs=1"),
        "`run builtin:csi300`": ("run", "builtin:csi300"),
        "`verify` of that": ("verify", "results/csi300"),
        "`predict`": ("predict", "results/csi300/model.json", "builtin:csi300"),
        "`data`": ("data", "builtin:csi300"),
        "`explain`": ("explain", "experiments/xor.toml"),
        "`compare`": ("compare", "experiments/manual_vs_autodiff.toml"),
    }.items():
        yield name, f"{1000 * bpcast.time(*arguments, repeats=2).wall:.0f}"


def growth(bpcast: Bpcast) -> Rows:
    """With two epochs, so that what surrounds training shows."""
    draw = random.Random(1)

    def panel(symbols: int, rows: int) -> Settings:
        with open(bpcast.folder / "panel.csv", "w") as file:
            file.write("symbol,date,close\n")
            for symbol in range(symbols):
                price = 100.0
                for row in range(rows):
                    price *= 1 + draw.gauss(0, 0.005)
                    file.write(f"S{symbol},{date(1850, 1, 1) + timedelta(row)},{price:.5g}\n")
        return {"data.source": "panel.csv", "network.hidden": [4, 8], "training.epochs": 2}

    indicators: Settings = {"features.extra": ["ma(20)", "ema(12)", "rsi(14)", "macd", "volatility(20)"]}
    rolling: Settings = {"forecast.mode": "rolling"} | indicators
    cases: dict[str, Callable[[int], Settings]] = {
        "5,000 rows": lambda times: panel(1, 5000 * times),
        "The same with five indicators": lambda times: panel(1, 5000 * times) | indicators,
        "Rolling 5 steps with them": lambda times: panel(1, 5000) | rolling | {"forecast.horizon": 5 * times},
        "5 folds": lambda times: panel(1, 5000) | {"split.folds": 5 * times},
        "20 symbols": lambda times: panel(20 * times, 1000),
        "100 configurations": lambda times: (
            panel(1, 1000) | {"training.learning_rate": [1e-5 * step for step in range(1, 50 * times + 1)]}
        ),
    }
    yield "Size", "CPU time, ms", "At ten times the size", "Ratio"
    for name, settings in cases.items():
        small, large = (bpcast.run(settings(times), repeats=2).cpu for times in (1, 10))
        yield name, f"{1000 * small:.0f}", f"{1000 * large:.0f}", f"{large / small:.1f}x"


def main(binary: str, *chosen: str) -> None:
    bpcast = Bpcast(binary)
    groups = {
        group.__name__: group for group in (reference, shapes, lone, variants, threads, commands, growth)
    }
    for name in chosen or groups:
        print(f"\n## {name}\n")
        for number, row in enumerate(groups[name](bpcast)):
            print(
                "| " + " | ".join(row) + " |" + ("\n" + "|---" * len(row) + "|" if number == 0 else ""),
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
