"""A saved forecaster."""

import os
from pathlib import Path
from typing import Any

from . import _native
from ._monitor import Monitor
from ._request import Request
from ._tables import DataFrame, to_table


class Model:
    """The chosen networks of a run, from `Results.model` or `load`. It pickles."""

    def __init__(self, native: _native.Model) -> None:
        self._native = native

    @property
    def symbols(self) -> list[str] | None:
        """The symbols that have networks of their own; None if they were pooled, and any will do."""
        return self._native.symbols()

    def predict(self, data: Any, *, n_jobs: int | None = None, **options: Any) -> DataFrame:
        """Forecast past the last date of `data`, with a 90% interval.

        Parameters
        ----------
        data : DataFrame, Series, Arrow table, array or path
            It is read as the model's own data was.
        n_jobs : int, optional
            The number of threads for reading large data.
        **options
            Keys of `[data]` that differ, such as `end="2024-06-30"` or `inputs={"vix": frame}`.

        Returns
        -------
        DataFrame
            A row for each symbol and step, as in `Results.next`.
        """
        request = Request.to_read(data, options)
        return to_table(self._native.predict(request.entries, Monitor(n_jobs)), request.wants_polars)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `model.json`, which `load` and `bpcast predict` take."""
        Path(path).write_bytes(self._native.__getnewargs__()[0])

    def __repr__(self) -> str:
        symbols = self.symbols or ["any symbol"]
        more = f" and {len(symbols) - 3} more" if len(symbols) > 3 else ""
        return f"<bpcast.Model of {', '.join(symbols[:3])}{more}>"


def load(path: str | os.PathLike[str]) -> Model:
    """Open a `model.json`, or that of a results folder."""
    return Model(_native.Model.open(Path(path).absolute()))
