"""These tests run against the installed wheel, each in an empty folder."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

# Without it, scikit-learn skips one of its checks.
os.environ["SCIPY_ARRAY_API"] = "1"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the wheel's `bpcast`, and gives what it prints."""

    def run(*arguments, code=0):
        program = Path(sys.executable).with_name("bpcast")
        done = subprocess.run([program, *arguments], capture_output=True, encoding="utf-8")
        assert done.returncode == code, done.stderr
        return done.stdout if code == 0 else done.stderr

    return run


@pytest.fixture
def prices():
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "date": pd.bdate_range("2020-01-01", periods=400, unit="us"),
            "close": 100 * np.exp(random.normal(0, 0.01, 400).cumsum()),
            "volume": random.integers(1_000, 9_000, 400),
        }
    )


@pytest.fixture
def small():
    """An experiment of a few milliseconds, without its data."""
    return {"features": {"lags": 3}, "network": {"hidden": [2, 3]}, "training": {"epochs": 5, "repeats": 2}}


@pytest.fixture
def table():
    """Inputs in units far from 1, and a target that no line fits."""
    X = np.random.default_rng(2).uniform(-1, 1, (300, 3))
    return X * [1e4, 1, 1e-3] + [5e4, 0, 0], 700 + 50 * (np.sin(3 * X[:, 0]) + X[:, 1] * X[:, 2])
