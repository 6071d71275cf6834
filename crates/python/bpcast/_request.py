"""The keys and frames of one call."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ._frames import is_frame, is_polars, to_frame
from ._settings import plain

if TYPE_CHECKING:
    from ._native import _Entry

_SOURCE = "data.source"


class Request:
    """Settings in the order in which they are laid over each other."""

    def __init__(self) -> None:
        self.entries: list[_Entry] = []
        self.wants_polars = False

    def add(self, key: str, value: object, place: str) -> None:
        """Sets a key or a section, unless `value` is None. Errors name `place`."""
        if value is None:
            return
        if key == "data" and isinstance(value, Mapping) and not _holds_columns(value):
            for name, item in value.items():
                self.add(f"data.{name}", item, place)
        elif key in ("data", _SOURCE):
            self.add_source(value, place)
        else:
            self.entries.append((key, plain(key, value, _frame_or_same), place))

    def add_source(self, data: object, place: str) -> None:
        self.wants_polars = is_polars(data)
        source = os.fsdecode(data) if isinstance(data, str | os.PathLike) else to_frame("data", data)
        self.entries.append((_SOURCE, source, place))

    @classmethod
    def to_read(cls, data: object, options: Mapping[str, object]) -> Request:
        """For some data, and other keys of `[data]`."""
        request = cls()
        for name, value in options.items():
            request.add(f"data.{name}", value, name)
        request.add_source(data, "data")
        return request


def _holds_columns(data: Mapping[str, object]) -> bool:
    """As `{"date": [...], "close": [...]}` does. Only three keys of `[data]` may be sequences."""
    others = [value for key, value in data.items() if key not in ("source", "symbols", "names")]
    return "source" not in data and any(isinstance(value, list | np.ndarray | pd.Series) for value in others)


def _frame_or_same(key: str, value: object) -> object:
    return to_frame(key.removesuffix(".source"), value) if is_frame(value) else value
