"""Fast, reproducible back-propagation forecasts, with an honest verdict against the random walk.

`run`, `read` and `load` are the `bpcast` command on DataFrames. `BPRegressor` is its trainers as a
scikit-learn estimator, for any table.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION as __version__

if TYPE_CHECKING:
    from ._forecasting import read, run
    from ._model import Model, load
    from ._regressor import BPRegressor
    from ._results import Results

__all__ = ["BPRegressor", "Model", "Results", "__version__", "load", "read", "run"]

# Imported on first use, so that the command waits for neither pandas nor scikit-learn.
_HOMES = {
    "BPRegressor": "_regressor",
    "Model": "_model",
    "Results": "_results",
    "load": "_model",
    "read": "_forecasting",
    "run": "_forecasting",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'bpcast' has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return __all__
