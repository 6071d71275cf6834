"""What a run found."""

from __future__ import annotations

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._model import Model
from ._tables import DataFrame, to_table

if TYPE_CHECKING:
    from ._native import _Run


class Results:
    """What a results folder holds, in memory. It prints as the command does, shows in a notebook as the
    report, and pickles.

    Attributes
    ----------
    verdict : str
        Whether the forecast beats the random walk, in a sentence of the report's language.
    tables : dict of DataFrame
        Every table, by the name of its file without the ending. Each is an attribute too.
    files : dict of bytes
        Every other file, by its name: `report.html`, `figures/forecast.svg`, `experiment.toml`, and so on.
    folder : Path or None
        Where they were written, if anywhere.
    """

    def __init__(self, found: _Run, wants_polars: bool, folder: Path | None) -> None:
        self.verdict = found["verdict"]
        self.tables = {name: to_table(columns, wants_polars) for name, columns in found["tables"].items()}
        self.files = found["files"]
        self.folder = folder
        self._screen = found["screen"]

    @cached_property
    def summary(self) -> dict[str, Any]:
        """`summary.json`: each symbol's choice, errors, tests and verdict."""
        return dict(json.loads(self.files["summary.json"]))

    @cached_property
    def model(self) -> Model:
        """The chosen networks, to forecast newer data with."""
        return Model(_native.Model(self.files["model.json"], self.folder and self.folder / "model.json"))

    @property
    def report(self) -> str:
        """The report, as one page of HTML."""
        return self.files["report.html"].decode()

    @property
    def forecasts(self) -> DataFrame:
        """The test period: each forecast beside the actual value and the random walk's."""
        return self.tables["forecasts"]

    @property
    def next(self) -> DataFrame:
        """The forecasts past the last date."""
        return self.tables["next"]

    @property
    def configs(self) -> DataFrame:
        """Every configuration with its errors, and whether it was chosen."""
        return self.tables["configs"]

    @property
    def trials(self) -> DataFrame:
        """Every network that was trained, unless `output.trials` is off."""
        return self.__getattr__("trials")

    def __getattr__(self, name: str) -> DataFrame:
        tables = self.__dict__.get("tables", {})
        if name not in tables:
            raise AttributeError(f"these results have no {name!r}; their tables are {', '.join(tables)}")
        return tables[name]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.tables})

    def __repr__(self) -> str:
        return self._screen

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles from the notebook. Without the base, its links would load the
        # notebook into it.
        page = self.report.replace("<head>", '<head><base href="about:srcdoc">', 1)
        page = page.replace("&", "&amp;").replace('"', "&quot;")
        style = "width: 100%; height: 700px; border: 0; background: white; resize: vertical"
        return f'<iframe title="bpcast report" style="{style}" srcdoc="{page}"></iframe>'
