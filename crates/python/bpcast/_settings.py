"""Settings as Python has them, made plain enough for an experiment file."""

import datetime
import os
from collections.abc import Callable, Mapping

import numpy as np


def plain(key: str, value: object, other: Callable[[str, object], object] = lambda _, value: value) -> object:
    """`value` as numbers, text, lists and dicts. `other` has first say on any other object in it."""
    if isinstance(value, Mapping):
        given = {name: item for name, item in value.items() if item is not None}
        return {str(name): plain(f"{key}.{name}", item, other) for name, item in given.items()}
    # As in scikit-learn, `(8, 4)` is two layers. `[8, 4]` is two sizes to try.
    if isinstance(value, tuple) and key.rpartition(".")[2] == "hidden" and all(map(np.isscalar, value)):
        value = [list(value)]
    if isinstance(value, list | tuple | range):
        return [plain(key, list(item) if isinstance(item, tuple) else item, other) for item in value]
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]" if "T" in str(value) else "datetime64[D]").item()
    if isinstance(value, datetime.datetime):
        # A Timestamp at midnight is how pandas writes a day.
        return value.replace(tzinfo=None).isoformat().removesuffix("T00:00:00")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    value = other(key, value)
    # NumPy's arrays and scalars, and pandas' Index.
    if hasattr(value, "tolist") and type(listed := value.tolist()) is not type(value):
        return plain(key, listed, other)
    return value
