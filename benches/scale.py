"""CPU time and peak memory of sweeps over many symbols, on two threads, beside what the dry run foresaw.

usage: scale.py BPCAST      Needs NumPy, on Linux.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROWS = 1000
# 1,250 configurations of 8 repeats for each symbol.
EXPERIMENT = """
data.source = "walks"
features.lags = [2, 3, 4, 5, 6]
network.hidden = [2, 3, 4, 5, 6]

[training]
learning_rate = [0.001, 0.002, 0.003, 0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05]
momentum = [0, 0.2, 0.4, 0.6, 0.8]
epochs = 3
patience = 0
"""


def sweep(binary: Path, folder: Path, symbols: int) -> str:
    """A row of the table."""
    (folder / "walks").mkdir()
    for symbol in range(symbols):
        steps = np.random.default_rng(symbol).normal(0, 0.01, ROWS)
        np.savetxt(folder / f"walks/{symbol}.txt", 100 * np.exp(steps.cumsum()), "%.4f")
    (folder / "sweep.toml").write_text(EXPERIMENT)
    command = [str(binary), "run", "sweep.toml", "--threads", "2"]
    dry_run = subprocess.run([*command, "--dry-run"], cwd=folder, capture_output=True, text=True, check=True)
    foreseen = re.findall(r"time +about (\S+ \w+)", dry_run.stdout)[0]
    began = time.perf_counter()
    run = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"the sweep failed with status {status}")
    wall, cpu = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    memory = f"{usage.ru_maxrss / 1024:.0f} MiB"
    return f"| {symbols} | {symbols * 10_000:,} | {cpu:.1f} | {memory} | {wall:.1f} seconds | {foreseen} |"


def main(binary: Path) -> None:
    print("| Symbols | Networks | CPU seconds | Peak memory | Took | Dry run |\n|--:|--:|--:|--:|--:|--:|")
    for symbols in 10, 100:
        with tempfile.TemporaryDirectory() as folder:
            print(sweep(binary, Path(folder), symbols), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
