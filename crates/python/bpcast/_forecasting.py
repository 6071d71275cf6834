"""`bpcast run` and `bpcast data`, on DataFrames."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._errors import refusal
from ._monitor import Monitor
from ._request import Request
from ._results import Results
from ._tables import DataFrame, to_table


def run(
    experiment: str | os.PathLike[str] | Mapping[str, Any] | DataFrame | None = None,
    data: Any = None,
    *,
    out: str | os.PathLike[str] | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
    **settings: Any,
) -> Results:
    """Train a grid of networks, choose on validation rows, and test against the random walk.

    Parameters
    ----------
    experiment : path or dict, optional
        An experiment file, or a dict of the same keys, nested or dotted. Without one, the default
        experiment runs. As with the command, the data may stand here instead.
    data : DataFrame, Series, Arrow table, array, path or dict, optional
        What to forecast, in place of the experiment's `data.source`. A path may be a file, a folder or
        `builtin:NAME`. A dict holds keys of `[data]`, as in `{"source": frame, "column": "volume"}`.
    out : path, optional
        A results folder, as the command writes it, with a copy of each frame. Without one, nothing is
        written. With one, an interrupted run carries on when it is called again.
    n_jobs : int, optional
        The number of threads; by default, or with -1, one for each core. The results are the same.
    progress : bool, default True
        Whether work that lasts over two seconds shows its progress on standard error.
    **settings
        Keys and sections to lay over the experiment's, as in `seed=2, forecast={"horizon": 5}`. A frame
        may stand wherever a file would, as in `rivals={"lstm": frame}`.

    Returns
    -------
    Results
        Its tables are polars' if the data was, and otherwise pandas'.

    Raises
    ------
    ValueError
        If a setting or the data cannot be used. The message gives the place, the cause and the fix.

    Examples
    --------
    >>> results = run(data="builtin:sunspots", forecast={"horizon": 3})
    >>> results.next["step"].tolist()
    [1, 2, 3]
    """
    request, file = Request(), None
    if isinstance(experiment, str | os.PathLike):
        file = os.fsdecode(experiment)
    elif isinstance(experiment, Mapping):
        for key, value in experiment.items():
            request.add(str(key), value, "experiment")
    elif experiment is not None:
        if data is not None:
            cause = f"its type cannot be {type(experiment).__name__} when `data` is given too"
            raise refusal("experiment", cause, "give the path of a TOML file, or a dict")
        data = experiment
    elif data is None:
        raise refusal("bpcast.run", "there is nothing to run", 'give data=frame, or data="builtin:csi300"')
    request.add("data", data, "data")
    for key, value in settings.items():
        request.add(key, value, key)
    with Monitor(n_jobs, progress) as monitor:
        found = _native.run(file, not isinstance(experiment, Mapping), request.entries, out, monitor)
    return Results(found, request.wants_polars, None if out is None else Path(out).absolute())


def read(data: Any, *, n_jobs: int | None = None, **options: Any) -> DataFrame:
    """Read some data as a run would, and give its `symbol`, `date` and `value`.

    Parameters
    ----------
    data : path, DataFrame, Series, Arrow table or array
        A path may be a file of text, a workbook, Parquet, a folder or `builtin:NAME`.
    n_jobs : int, optional
        The number of threads for large data; by default, one for each core.
    **options
        Keys of `[data]`, such as `column`, `start`, `symbols`, `date_format` or `sheet`.

    Returns
    -------
    DataFrame
        Sorted by symbol and date. In a series without dates, `date` is the row's number from 1.

    Examples
    --------
    >>> read("builtin:sunspots", end=1702)["value"].tolist()
    [5.0, 11.0, 16.0]
    """
    request = Request.to_read(data, options)
    return to_table(_native.read(request.entries, Monitor(n_jobs)), request.wants_polars)
