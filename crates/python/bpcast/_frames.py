"""pandas, polars, Arrow and NumPy data, on its way to the reader."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from . import _native
from ._errors import refusal

if TYPE_CHECKING:
    from ._native import _Given

# An index of integers this large holds dates, as 20240131 does.
_NO_ROW_NUMBER = 10_000_000


def is_polars(data: object) -> bool:
    return any(kind.__module__.startswith("polars.") for kind in type(data).__mro__)


def is_frame(data: object) -> bool:
    return (
        isinstance(data, pd.DataFrame | pd.Series) or is_polars(data) or hasattr(data, "__arrow_c_stream__")
    )


def to_frame(name: str, data: Any) -> _native.Frame:
    """`name` appears in messages."""
    if isinstance(data, Mapping):
        data = pd.DataFrame(data)
    if not is_frame(data):
        data = pd.Series(_values(name, data))
    if isinstance(data, pd.Series):
        data = data.to_frame("value" if data.name is None else data.name)
    if isinstance(data, pd.DataFrame):
        # Not through Arrow, which needs pyarrow, and refuses a column of mixed types even if it is not used.
        columns = [(_label(label), _column(column)) for label, column in data.items()]
        return _native.Frame.of_columns(name, _index(data) + columns)
    if is_polars(data) and hasattr(data, "collect"):
        data = data.collect()
    if not hasattr(data, "__arrow_c_stream__"):
        raise _no_data(name, data)
    return _native.Frame.of_stream(name, data.__arrow_c_stream__())


def _values(name: str, data: Any) -> np.ndarray:
    values = np.asarray(data, dtype=object if isinstance(data, list | tuple) else None)
    if values.ndim == 0:
        raise _no_data(name, data)
    if values.shape[1:] not in [(), (1,)]:
        fix = "give one series, or a DataFrame whose columns have names"
        raise refusal(name, f"an array of shape {values.shape} is not one series", fix)
    if isinstance(data, np.ma.MaskedArray):
        values = np.where(data.mask, np.nan, values)
    return values.ravel()


def _no_data(name: str, data: object) -> ValueError:
    fix = "give a DataFrame, a Series, an Arrow table, an array of values or a path"
    return refusal(name, f"its type cannot be {type(data).__name__}", fix)


def _label(label: object) -> str:
    """The reader knows a header of several levels as pandas spells it in Parquet."""
    return "('" + "', '".join(map(str, label)) + "')" if isinstance(label, tuple) else str(label)


def _index(frame: pd.DataFrame) -> list[tuple[str, _Given]]:
    """The levels of the index as columns, but for mere row numbers, and for copies of a column."""
    columns = []
    for place, name in enumerate(frame.index.names):
        level = frame.index.get_level_values(place)
        if name is None and level.dtype.kind in "iu" and not (level >= _NO_ROW_NUMBER).all():
            continue
        # The keys of `pd.concat({"AAPL": ..., "MSFT": ...})`.
        if name is None and level.dtype.kind == "O" and _are_dates(frame.index.get_level_values(-1)):
            name = None if _are_dates(level) else "symbol"
        own = frame[name] if name is not None and name in frame.columns else None
        if isinstance(own, pd.Series) and pd.Index(own).equals(level):
            continue
        # The reader takes a blank header for none, and goes by the cells.
        columns.append((" " * place if name is None else _label(name), _column(level)))
    return columns


def _are_dates(level: pd.Index) -> bool:
    return isinstance(level, pd.DatetimeIndex | pd.PeriodIndex)


def _column(column: pd.Series | pd.Index) -> _Given:
    if column.dtype == object:
        column = column.infer_objects()
    dtype = column.dtype
    if isinstance(dtype, pd.PeriodDtype):
        return _moments(pd.PeriodIndex(column).to_timestamp())
    if dtype.kind == "M":
        return _moments(pd.DatetimeIndex(column))
    if dtype.kind == "i" and not column.hasnans:
        return np.ascontiguousarray(column.to_numpy(np.int64))
    if dtype.kind in "iuf":
        return np.ascontiguousarray(column.to_numpy(np.float64, na_value=np.nan))
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, NotImplementedError):  # Its cells are lists or the like, which do no harm unless used.
        return np.zeros(len(column), np.int64), ["<nested or unknown type>"]
    return codes.astype(np.int64, copy=False), [str(value) for value in distinct]


def _moments(moments: pd.DatetimeIndex) -> _Given:
    zone = getattr(moments.tz, "key", None) or getattr(moments.tz, "zone", None)
    if moments.tz is not None and zone is None:
        if (offset := moments.tz.utcoffset(None)) is not None:
            minutes = round(offset.total_seconds() / 60)
            zone = f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"
        else:  # A zone without a name: its clock times count as written.
            moments = moments.tz_localize(None)
    return np.ascontiguousarray(moments.as_unit("us").asi8), zone
