"""The manual's and the docstrings' examples work as they are written."""

import doctest
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import bpcast

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("page", ["docs/python.md", "README.md", "README.zh.md"])
def test_every_example_runs(page, prices, command):
    command("init")
    prices.to_csv("prices.csv", index=False)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    exec(compile("\n".join(examples), page, "exec"), {})


@pytest.mark.parametrize("module", ["_forecasting", "_regressor"])
def test_the_docstrings_show_true_results(module):
    failed, attempted = doctest.testmod(import_module(f"bpcast.{module}"))
    assert attempted and not failed


def test_the_manual_gives_the_estimators_true_defaults(table):
    page = (ROOT / "docs/python.md").read_text("utf-8")
    documented = {
        key: eval(value) for key, value in re.findall(r"^\| `(\w+)` \| `([^`]+)` \|", page, re.MULTILINE)
    }
    default = bpcast.BPRegressor().fit(*table)
    assert len(documented) >= 8
    assert (bpcast.BPRegressor(**documented).fit(*table).predict(table[0]) == default.predict(table[0])).all()


def test_importing_loads_nothing_heavy():
    heavy = "{'numpy', 'pandas', 'polars', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", f"import sys, bpcast; assert not {heavy}"], check=True)
