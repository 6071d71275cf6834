"""Sets the Python package beside scikit-learn, and prints Markdown tables.

usage: estimator.py [speed] [accuracy] [calls] [latency]

Run it with a Python that has the wheel, polars and pyarrow. Everything gets one thread.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, ShuffleSplit, train_test_split
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from threadpoolctl import threadpool_limits

import bpcast

HIDDEN, RATES, EPOCHS, SPLITS = [4, 8, 16, 32], [0.001, 0.003, 0.01, 0.03], 50, 10
Row = Sequence[object]


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least CPU time, which other work on the machine disturbs less than it does the clock."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def race(X: np.ndarray, y: np.ndarray, batch: int) -> Row:
    ours = partial(bpcast.BPRegressor, algorithm="adam", activation="tanh", batch=batch, n_jobs=1)
    ours = partial(ours, epochs=EPOCHS, patience=0, repeats=1, progress=False)
    theirs = partial(MLPRegressor, activation="tanh", batch_size=batch, alpha=0, random_state=1)
    theirs = partial(theirs, max_iter=EPOCHS, n_iter_no_change=EPOCHS)
    grid = {"hidden_layer_sizes": [(units,) for units in HIDDEN], "learning_rate_init": RATES}
    search = seconds(partial(ours(hidden=HIDDEN, learning_rate=RATES).fit, X, y), 5)
    # Its usual five folds; and the same work as ours, one held-out share and a refit.
    five_folds = seconds(partial(GridSearchCV(theirs(), grid).fit, X, y), 1)
    split = ShuffleSplit(1, test_size=0.15, random_state=1)
    one_split = seconds(partial(GridSearchCV(theirs(), grid, cv=split).fit, X, y))
    row = [f"{1000 * search:.1f}", f"{five_folds / search:.0f}x", f"{one_split / search:.0f}x"]
    for units in [8, 100]:
        own = seconds(partial(ours(hidden=units).fit, X, y), 5)
        other = seconds(partial(theirs(hidden_layer_sizes=units).fit, X, y))
        row += [f"{1000 * own:.1f}", f"{other / own:.0f}x"]
    return row


def speed() -> Iterator[Row]:
    yield [
        "Rows x inputs",
        "Batch",
        "Grid, ms",
        "Five folds",
        "One split",
        "8 units, ms",
        "Ratio",
        "100 units, ms",
        "Ratio",
    ]
    for rows, inputs in [(500, 10), (3000, 10), (10_000, 40)]:
        X, y = map(scale, datasets.make_friedman1(rows, inputs, noise=1, random_state=1))
        for batch in [32, 200]:
            yield [f"{rows:,} x {inputs}", batch, *race(X, y, batch)]


def accuracy() -> Iterator[Row]:
    yield ["Data", "Rows x inputs", "bpcast", "MLPRegressor", "Splits won", "Our time, ms", "Its time, ms"]
    sets = {
        "load_diabetes": datasets.load_diabetes(return_X_y=True),
        "make_friedman1": datasets.make_friedman1(2000, noise=1, random_state=0),
        "make_friedman2": datasets.make_friedman2(2000, noise=125, random_state=0),
        "make_friedman3": datasets.make_friedman3(2000, noise=0.1, random_state=0),
        "make_regression": datasets.make_regression(2000, 20, noise=20, random_state=0),
    }
    for name, (X, y) in sets.items():
        errors, times = np.zeros((2, SPLITS, 2))
        for split in range(SPLITS):
            X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=split)
            theirs = make_pipeline(StandardScaler(), MLPRegressor(random_state=split))
            theirs = TransformedTargetRegressor(theirs, transformer=StandardScaler())
            for side, model in enumerate([bpcast.BPRegressor(n_jobs=1, progress=False), theirs]):
                times[split, side] = seconds(partial(model.fit, X_train, y_train), 1)
                errors[split, side] = np.sqrt(np.mean((model.predict(X_test) - y_test) ** 2))
        won = f"{np.sum(errors[:, 0] < errors[:, 1])} of {SPLITS}"
        means = [f"{error:.4g}" for error in errors.mean(0)]
        yield [f"`{name}`", f"{len(X):,} x {X.shape[1]}", *means, won, *map(round, 1000 * times.mean(0))]


def calls_on(symbols: int, days: int, folder: Path) -> dict[str, Callable[[], object]]:
    closes = 100 * np.exp(np.random.default_rng(1).normal(0, 0.01, (symbols, days)).cumsum(1))
    frame = pd.DataFrame(
        {
            "symbol": np.repeat([f"S{number:04}" for number in range(symbols)], days),
            "date": np.tile(pd.bdate_range("2005-01-03", periods=days), symbols),
            "close": closes.ravel(),
        }
    )
    frame.to_parquet(folder / "data.parquet")
    tables = {"Parquet": folder / "data.parquet", "pandas": frame}
    tables |= {"polars": pl.from_pandas(frame), "Arrow": pa.table(frame)}
    brief = {"training": {"epochs": 1, "repeats": 1}}
    run = partial(bpcast.run, brief, frame, n_jobs=1, progress=False)
    X, y = datasets.make_friedman1(symbols * days, random_state=1)
    estimator = bpcast.BPRegressor(epochs=1, n_jobs=1, progress=False)
    return {
        **{f"`read`, {name}": partial(bpcast.read, table, n_jobs=1) for name, table in tables.items()},
        "`run`, one epoch": run,
        "The same with `out`": partial(run, out=folder / f"out{symbols}"),
        "`Model.predict`": partial(run().model.predict, frame, n_jobs=1),
        "`BPRegressor.fit`, one epoch": partial(estimator.fit, X, y),
        "`BPRegressor.predict`": partial(estimator.predict, X),
    }


def calls() -> Iterator[Row]:
    yield ["Call, ms", "500 rows", "1,000,000 rows"]
    with tempfile.TemporaryDirectory() as folder:
        small, large = (
            {name: f"{1000 * seconds(call):.1f}" for name, call in calls_on(*size, Path(folder)).items()}
            for size in [(1, 500), (250, 4000)]
        )
    yield from ([name, small[name], large[name]] for name in small)


def import_time(before: str, statement: str) -> float:
    code = f"import time; {before}; t = time.perf_counter(); {statement}; print(time.perf_counter() - t)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))


def time_to_stop(work: Callable[[], object], after: float = 1.5) -> float:
    began = time.perf_counter()
    threading.Timer(after, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        work()
    except KeyboardInterrupt:
        return time.perf_counter() - began - after
    raise AssertionError("it ended by itself")


def latency() -> Iterator[Row]:
    yield ["Wait", "Seconds"]
    everything = "from bpcast import *"
    yield ["`import bpcast`", f"{import_time('pass', 'import bpcast'):.3f}"]
    yield ["All of it, after NumPy and scikit-learn", f"{import_time('import sklearn', everything):.3f}"]
    signal.signal(signal.SIGINT, signal.default_int_handler)
    endless: dict[str, Any] = {"epochs": 10**9, "patience": 0}
    X, y = datasets.make_friedman1(200_000, random_state=1)
    estimator = partial(bpcast.BPRegressor, n_jobs=1, progress=False, **endless)
    works: dict[str, Callable[[], object]] = {
        "`run`": partial(bpcast.run, {"training": endless}, "builtin:csi300", n_jobs=1, progress=False),
        "`fit`": partial(estimator().fit, X, y),
        "a `fit` whose epochs take seconds": partial(estimator(algorithm="trainlm", hidden=100).fit, X, y),
    }
    for name, work in works.items():
        yield [f"From Ctrl-C to the end of {name}", f"{time_to_stop(work):.2f}"]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    tables = {table.__name__: table for table in [speed, accuracy, calls, latency]}
    with threadpool_limits(1):
        for name in sys.argv[1:] or tables:
            for number, row in enumerate(tables[name]()):
                print("|", " | ".join(map(str, row)), "|", flush=True)
                if number == 0:
                    print("|" + "---|" * len(row))
            print()


if __name__ == "__main__":
    main()
