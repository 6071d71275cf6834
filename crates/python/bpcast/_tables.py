"""The engine's columns as pandas or polars DataFrames."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from ._native import _Column

# pandas', or polars' if the data was polars'.
DataFrame: TypeAlias = Any

_MISSING = np.iinfo(np.int64).min


def to_table(columns: list[_Column], wants_polars: bool = False) -> DataFrame:
    if wants_polars:
        import polars as pl

        return pl.DataFrame([_polars(column) for column in columns])
    import pandas as pd

    return pd.DataFrame({column[0]: _pandas(column) for column in columns})


def _pandas(column: _Column) -> object:
    import pandas as pd

    _, kind, data, texts = column
    if kind == "number":
        return np.frombuffer(data, np.float64)
    if kind in ("day", "moment"):
        return np.frombuffer(data, "datetime64[us]")
    values = np.frombuffer(data, np.int64)
    missing = values == _MISSING
    if kind == "text":
        return pd.Series(texts, dtype=str).array.take(np.where(missing, -1, values), allow_fill=True)
    if kind == "flag":
        return pd.arrays.BooleanArray(values == 1, missing) if missing.any() else values == 1
    return pd.arrays.IntegerArray(values, missing) if missing.any() else values


def _polars(column: _Column) -> Any:
    import polars as pl

    name, kind, data, texts = column
    if kind == "number":
        return pl.Series(name, np.frombuffer(data, np.float64).copy(), nan_to_null=True)
    values = pl.Series(name, np.frombuffer(data, np.int64)).replace(_MISSING, None)
    if kind == "text":
        return pl.Series(name, texts, pl.String).gather(values)
    if kind in ("day", "moment"):
        moments = values.cast(pl.Datetime("us"))
        return moments.dt.date() if kind == "day" else moments
    return values.cast(pl.Boolean) if kind == "flag" else values
