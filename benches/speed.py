"""Times bpcast beside its peers on one core, and prints Markdown tables."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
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


def rates(bpcast: Bpcast, work: Work) -> tuple[float, float]:
    """Ours and the best peer's."""
    peer = peers().numpy_lm_gcups if work.trainer == "trainlm" else peers().jax_gcups
    return bpcast.gcups(bpcast.settings(work)), peer(work, bpcast.closes)


def reference(bpcast: Bpcast) -> Rows:
    ceiling, ratios = peers().ceiling_gcups(bpcast.instructions()), []
    yield "Update", "bpcast", "JAX", "Ratio", f"Of the ceiling, {ceiling:.1f}"
    for name, work in MODES.items():
        ours, theirs = rates(bpcast, work)
        ratios.append(ours / theirs)
        yield name, *beside(ours, theirs), f"{ours / ceiling:.0%}"
    yield "Geometric mean", "", "", f"{statistics.geometric_mean(ratios):.1f}x", ""


def few(bpcast: Bpcast) -> Rows:
    """bpcast's rate, and its ratio to JAX's."""
    batches = 16, 64, 512
    yield "Networks", *(f"Batches of {batch}" for batch in batches)
    for lags, hidden in (10, 8), (36, 8), (20, 32), (60, 128):
        for networks in 1, 8:
            pairs = [rates(bpcast, Work(lags, 3072, (hidden,), networks, batch)) for batch in batches]
            yield f"{networks} x {lags}-{hidden}-1", *(f"{a:.3g}, {a / b:.1f}x" for a, b in pairs)


def lone(bpcast: Bpcast) -> Rows:
    yield "Work", "Peer", "bpcast", "The peer", "Ratio"
    for work in (
        Work(36, 3840, (64,), 1, 256),
        Work(64, 3072, (64,), 1, 256, depth=2, outputs=18, trainer="adam"),
        Work(60, 3072, (128,), 1, 0),
        Work(60, 320, (50,), 1, 0),
        Work(20, 3072, (64,), 1, 1),
    ):
        yield str(work), "JAX", *beside(*rates(bpcast, work))
    work = Work(hidden=(8,), networks=1)
    yield (
        str(work),
        "FANN",
        *beside(bpcast.gcups(bpcast.settings(work)), peers().fann_gcups(work, bpcast.closes)),
    )
    work = replace(REFERENCE, networks=8, batch=0, trainer="trainlm")
    yield "`trainlm`, 8 of each reference shape", "NumPy", *beside(*rates(bpcast, work))


def search(bpcast: Bpcast) -> Rows:
    """Fitness, in 10^9 weights x rows x starts a second. Only bpcast pays for its breeding too."""
    yield "Population of 40", "JAX", "GA", "Ratio", "PSO", "Ratio"
    for lags, hidden, rows in (5, 8, 3072), (10, 16, 512), (30, 64, 3072):
        work = Work(lags, rows, (hidden,), networks=40, batch=0)
        theirs, pairs = peers().jax_fitness_rate(work, bpcast.closes), []
        generations = round(3e10 / (work.weights * rows * work.networks))
        settings = bpcast.settings(replace(work, networks=1)) | {"training.epochs": 1}
        for init, evaluations in ("ga", 39 * generations), ("pso", 40 * generations):
            seconds = bpcast.run(
                settings | {"network.init": init, "network.generations": generations}, repeats=2
            ).cpu
            ours = work.weights * rows * evaluations / seconds / 1e9
            pairs += [f"{ours:.3g}", f"{ours / theirs:.1f}x"]
        yield f"{lags}-{hidden}-1, {rows} rows", f"{theirs:.3g}", *pairs


def drawn_work(draw: random.Random) -> Work:
    """Sizes are uniform in their logarithm."""
    trainer, momentum = draw.choice([("bp", 0.0), ("bp", 0.9), ("adam", 0.0), ("trainlm", 0.0)])
    batch = 0 if trainer == "trainlm" else draw.choice([1, 4, 10, 32, 100, 256, 0])
    while True:
        lags, units, rows = (round(2 ** draw.uniform(*powers)) for powers in ((1, 6), (1, 7), (9, 12)))
        networks, depth = draw.choice([1, 2, 3, 5, 8, 16, 24, 64]), draw.randint(1, 3)
        work = Work(lags, rows - rows % max(batch, 1), (units,), networks, batch, momentum, depth, 1, trainer)
        if trainer != "trainlm" or networks * work.weights**2 <= 2e6:
            return work


def drawn(bpcast: Bpcast) -> Rows:
    """The peer is NumPy for `trainlm`, and otherwise JAX."""
    draw, ratios = random.Random(1), []
    yield "Work", "bpcast", "The peer", "Ratio"
    for work in (drawn_work(draw) for _ in range(30)):
        ours, theirs = rates(bpcast, work)
        ratios.append(ours / theirs)
        yield str(work), *beside(ours, theirs)
    yield "Geometric mean", "", "", f"{statistics.geometric_mean(ratios):.1f}x"


def default(bpcast: Bpcast) -> Rows:
    """The default experiment, whose trainer is `trainbr`. Run it on two programs to compare releases."""
    draw, price = random.Random(1), 100.0
    prices = [f"{(price := price * (1 + draw.gauss(0, 0.001))):.7g}\n" for _ in range(100_000)]
    for rows in 10_000, 100_000:
        (bpcast.folder / f"{rows}.csv").write_text("".join(prices[:rows]))
    steps = "--set", 'forecast.mode="multi-step"', "--set", "forecast.horizon=200"
    yield "Data", "CPU time, s"
    for name, arguments, repeats in (
        ("`builtin:csi300`", ("builtin:csi300",), 7),
        ("100,000 rows", ("100000.csv",), 1),
        ("10,000 rows, 200 outputs", ("10000.csv", *steps), 1),
    ):
        yield name, f"{bpcast.time('run', *arguments, '--threads', '1', repeats=repeats).cpu:.3g}"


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
    bases = [bpcast.settings(work) for work in works]
    speeds = [bpcast.gcups(base) for base in bases]
    for name, change in changes.items():
        yield (
            name,
            *(f"{bpcast.gcups(base | change) / rate:.0%}" for base, rate in zip(bases, speeds, strict=True)),
        )
    for trainer in "traingd", "traingdm", "traingda", "traingdx", "trainrp", "trainscg":
        change = NO_BP_KEYS | {
            "training.algorithm": trainer,
            "training.precision": "f32",
            "training.repeats": 64,
        }
        rate = bpcast.gcups(bases[-1] | change, gradients_per_epoch=2 if trainer == "trainscg" else 1)
        yield f"`{trainer}`, in f32", "", "", f"{rate / speeds[-1]:.0%}"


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


GROUPS = {
    group.__name__: group
    for group in (reference, few, lone, search, drawn, default, variants, threads, commands, growth)
}


def again_with_avx2_only() -> int:
    """Runs this script again with AVX-512 hidden from it, from the peers and from bpcast."""
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("avx2_only.c"), f"{folder}/avx2_only.so"
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", library], check=True)
        # The C library has chosen its own routines before anything is preloaded.
        hidden = {"LD_PRELOAD": library, "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX512VL,-AVX512BW"}
        arguments = [argument for argument in sys.argv if argument != "--avx2"]
        return subprocess.run([sys.executable, *arguments], env=os.environ | hidden, check=False).returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("binary")
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--avx2", action="store_true", help="hide AVX-512 from bpcast and its peers")
    options = parser.parse_intermixed_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    if options.avx2:
        sys.exit(again_with_avx2_only())
    bpcast = Bpcast(options.binary)
    for name in options.groups or GROUPS:
        print(f"\n## {name}, on {bpcast.instructions()}\n")
        for number, row in enumerate(GROUPS[name](bpcast)):
            print(
                "| " + " | ".join(row) + " |" + ("\n" + "|---" * len(row) + "|" if number == 0 else ""),
                flush=True,
            )


if __name__ == "__main__":
    main()
