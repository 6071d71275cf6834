"""The default experiment's one-step test error beside R's nnetar, on the bundled series.

usage: accuracy.py BPCAST      Needs NumPy, and R with its forecast package (Debian: r-cran-forecast).
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

# Fitted on the rows before the test; then applied, without refitting, one step at a time.
NNETAR = """
suppressMessages(library(forecast))
arguments <- commandArgs(trailingOnly = TRUE)
values <- scan(arguments[1], quiet = TRUE)
test <- as.integer(arguments[2])
set.seed(1)
model <- nnetar(head(values, -test), MaxNWts = 5000)
cat(mean(tail(residuals(nnetar(values, model = model)), test)^2))
"""


def output(*command: object) -> str:
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, check=True).stdout


def bundled(binary: str, name: str, *flags: str) -> np.ndarray:
    rows = csv.DictReader(output(binary, "data", f"builtin:{name}", "--csv", *flags).splitlines())
    return np.array([float(row["value"]) for row in rows])


def cases(binary: str) -> list[tuple[str, np.ndarray, int]]:
    """Each series' name, its values, and how many of them are the test."""
    found = [("Sunspots to 1987", bundled(binary, "sunspots", "--end", "1987"), 67)]
    for name, title in ("sp500", "S&P 500"), ("csi300", "CSI 300"):
        closes, ranges = bundled(binary, name), bundled(binary, name, "--column", "range-volatility")
        found += [
            (f"{title} close", closes, 750),
            (f"{title} log returns", np.diff(np.log(closes)), 750),
            (f"{title} log range volatility", np.log(ranges[ranges > 0]), 750),
        ]
    return found


def errors(binary: str, values: np.ndarray, test: int) -> tuple[float, float, float]:
    """The mean squared errors of bpcast, nnetar and the random walk."""
    with tempfile.TemporaryDirectory() as folder:
        series = Path(folder, "series.txt")
        np.savetxt(series, values)
        output(binary, "run", series, "--set", f"split.test={test}", "--out", f"{folder}/out")
        rows = csv.DictReader(Path(folder, "out/forecasts.csv").read_text("utf-8-sig").splitlines())
        ours = np.mean([(float(row["actual"]) - float(row["forecast"])) ** 2 for row in rows])
        theirs = float(output("Rscript", "-e", NNETAR.strip().replace("\n", ";"), series, test))
    return float(ours), theirs, float(np.mean(np.diff(values)[-test:] ** 2))


def main(binary: str) -> None:
    print("| Series | Rows | Test rows | bpcast | `nnetar` | Random walk |\n|---|--:|--:|--:|--:|--:|")
    ratios = []
    for name, values, test in cases(binary):
        ours, theirs, walk = errors(binary, values, test)
        print(f"| {name} | {len(values):,} | {test} | {ours:.4g} | {theirs:.4g} | {walk:.4g} |", flush=True)
        ratios.append(ours / min(theirs, walk))
    mean, worst = np.exp(np.log(ratios).mean()), max(ratios)
    print(f"\nOver the better of nnetar and the walk: {mean:.3f} in geometric mean, {worst:.3f} at worst.")


if __name__ == "__main__":
    main(sys.argv[1])
