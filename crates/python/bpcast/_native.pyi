from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from ._monitor import Monitor

__all__ = [
    "VERSION",
    "Frame",
    "Model",
    "Predictor",
    "fit",
    "main",
    "read",
    "regression_keys",
    "run",
    "unknown_key",
]

_Floats: TypeAlias = NDArray[np.float64]
_Integers: TypeAlias = NDArray[np.int64]
_Path: TypeAlias = str | PathLike[str]
# A key, its value, and the place that an error names.
_Entry: TypeAlias = tuple[str, object, str]
# Numbers; codes with their texts; or microseconds with their zone.
_Given: TypeAlias = _Floats | _Integers | tuple[_Integers, list[str]] | tuple[_Integers, str | None]
# A name, a kind, eight bytes for each row, and the texts that those number.
_Column: TypeAlias = tuple[
    str, Literal["number", "integer", "flag", "text", "day", "moment"], bytearray, list[str]
]

@type_check_only
class _Run(TypedDict):
    verdict: str
    screen: str
    tables: dict[str, list[_Column]]
    files: dict[str, bytes]

@type_check_only
class _Fit(TypedDict):
    predictor: Predictor
    choice: list[tuple[str, Any, bool]]
    ranking: list[_Column]
    curves: list[_Column]
    search_curves: list[_Column]
    rows_learnt: int

VERSION: str

@final
class Frame:
    @staticmethod
    def of_columns(name: str, columns: Sequence[tuple[str, _Given]]) -> Frame: ...
    @staticmethod
    def of_stream(name: str, capsule: object) -> Frame: ...

@final
class Model:
    def __new__(cls, json: bytes, path: _Path | None) -> Self: ...
    def __getnewargs__(self) -> tuple[bytes, Path | None]: ...
    @staticmethod
    def open(path: _Path) -> Model: ...
    def symbols(self) -> list[str] | None: ...
    def predict(self, entries: Sequence[_Entry], monitor: Monitor) -> list[_Column]: ...

@final
class Predictor:
    def __new__(cls, json: str) -> Self: ...
    def __getnewargs__(self) -> tuple[str]: ...
    def layers(self) -> list[list[tuple[int, bytearray]]]: ...
    def predict(self, inputs: _Floats, monitor: Monitor) -> bytearray: ...

def fit(settings: dict[str, object], inputs: _Floats, targets: _Floats, monitor: Monitor) -> _Fit: ...
def main(arguments: Sequence[str]) -> int: ...
def read(entries: Sequence[_Entry], monitor: Monitor) -> list[_Column]: ...
def regression_keys() -> list[str]: ...
def run(
    input: str | None, is_default: bool, entries: Sequence[_Entry], out: _Path | None, monitor: Monitor
) -> _Run: ...
def unknown_key(name: str, known: Sequence[str]) -> str: ...
