"""Times the reading of five million prices beside Python's polars, and prints a Markdown table.

usage: reading.py BINARY

Each time is the best of five. polars reads every column with its type, dates included, and its
time leaves out the start of Python. Needs Linux or macOS.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SYMBOLS, DAYS, REPEATS = 1000, 5000, 5
FILES = {
    "long.csv": "Long: symbol, date, open, high, low, close, volume",
    "three.csv": "Long: date, symbol, close",
    "wide.csv": "Wide: a close for each symbol",
    "long.parquet": "The first as Parquet",
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float


def write_files(folder: Path) -> None:
    import numpy as np
    import polars as pl

    random = np.random.default_rng(1)
    closes = 100 * np.exp(random.normal(0, 0.01, (SYMBOLS, DAYS)).cumsum(1))
    opens = closes * np.exp(random.normal(0, 0.005, closes.shape))
    days = np.busday_offset(np.datetime64("2005-01-03"), np.arange(DAYS))
    symbols = [f"S{number:04}" for number in range(SYMBOLS)]
    long = pl.DataFrame(
        {
            "symbol": np.repeat(symbols, DAYS),
            "date": np.tile(days, SYMBOLS),
            "open": opens.ravel().round(2),
            "high": (1.005 * np.maximum(opens, closes)).ravel().round(2),
            "low": (0.995 * np.minimum(opens, closes)).ravel().round(2),
            "close": closes.ravel().round(2),
            "volume": random.integers(10_000, 1_000_000, closes.size),
        }
    )
    long.write_csv(folder / "long.csv")
    long.write_parquet(folder / "long.parquet")
    long.select("date", "symbol", "close").sort("date", "symbol").write_csv(folder / "three.csv")
    wide = pl.DataFrame({"date": days, **dict(zip(symbols, closes.round(2), strict=True))})
    wide.write_csv(folder / "wide.csv")


def time_polars(path: Path) -> None:
    import polars as pl

    start, cpu_start = time.perf_counter(), time.process_time()
    _ = pl.read_parquet(path) if path.suffix == ".parquet" else pl.read_csv(path, try_parse_dates=True)
    print(time.perf_counter() - start, time.process_time() - cpu_start)


def measure(*command: str) -> tuple[Cost, str]:
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"{command} failed")
        output.seek(0)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, mebibytes(usage)), output.read()


def mebibytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def polars_cost(path: Path) -> Cost:
    cost, printed = measure(sys.executable, __file__, "--polars", str(path))
    seconds, cpu_seconds = map(float, printed.split())
    return Cost(seconds, cpu_seconds, cost.mebibytes)


def compare(binary: str) -> None:
    print("| File | Size | bpcast | polars | Ratio | Ratio of CPU time | bpcast's peak | polars' peak |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        # In another process, or its memory would count towards every child's peak.
        measure(sys.executable, __file__, "--write", folder)
        for name, title in FILES.items():
            path = Path(folder, name)
            pairs = [(measure(binary, "data", str(path))[0], polars_cost(path)) for _ in range(REPEATS)]
            ours, theirs = (min(costs) for costs in zip(*pairs, strict=True))
            print(
                f"| {title} | {path.stat().st_size / (1 << 20):.0f} MiB"
                f" | {ours.seconds:.2f} s | {theirs.seconds:.2f} s | {ours.seconds / theirs.seconds:.1f}x"
                f" | {ours.cpu_seconds / theirs.cpu_seconds:.1f}x"
                f" | {ours.mebibytes:.0f} MiB | {theirs.mebibytes:.0f} MiB |",
                flush=True,
            )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--write", folder]:
            write_files(Path(folder))
        case ["--polars", path]:
            time_polars(Path(path))
        case [binary]:
            compare(binary)
        case _:
            sys.exit(__doc__)
