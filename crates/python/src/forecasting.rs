//! The calls behind `run`, `read` and `load`.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use bpcast::{Base, Contents, Results, SavedModel};
use pyo3::{prelude::*, types::PyBytes};

use crate::{
    supervise::{refused, supervise},
    tables::{Column, columns, rows_read},
    values::{Entry, settings_of},
};

#[derive(IntoPyObject)]
pub(crate) struct Run<'py> {
    verdict: String,
    screen: String,
    tables: BTreeMap<String, Vec<Column<'py>>>,
    files: BTreeMap<String, Vec<u8>>,
}

/// Without an `input`, the settings are laid over the default experiment, or else over nothing.
#[pyfunction]
pub(crate) fn run<'py>(
    input: Option<String>,
    is_default: bool,
    entries: Vec<Entry<'py>>,
    out: Option<PathBuf>,
    monitor: &Bound<'py, PyAny>,
) -> PyResult<Run<'py>> {
    let base = input.map_or(if is_default { Base::Default } else { Base::Empty }, Base::Input);
    let settings = settings_of(&entries)?;
    let Results { verdict, screen, contents: Contents { tables, files } } =
        supervise(monitor, move |control| bpcast::run(&base, &settings, out.as_deref(), control))?;
    let tables = tables.into_iter().map(|(name, table)| Ok((name, columns(monitor.py(), table)?)));
    Ok(Run { verdict, screen, tables: tables.collect::<PyResult<_>>()?, files })
}

#[pyfunction]
pub(crate) fn read<'py>(entries: Vec<Entry<'py>>, monitor: &Bound<'py, PyAny>) -> PyResult<Vec<Column<'py>>> {
    let settings = settings_of(&entries)?;
    rows_read(monitor.py(), supervise(monitor, move |control| bpcast::read(&settings, control))?)
}

/// A `model.json`.
#[pyclass(frozen, module = "bpcast._native")]
pub(crate) struct Model(Arc<SavedModel>);

#[pymethods]
impl Model {
    #[new]
    fn new(json: &[u8], path: Option<PathBuf>) -> PyResult<Self> {
        SavedModel::parse(json.to_vec(), path).map(|model| Self(model.into())).map_err(refused)
    }

    #[staticmethod]
    fn open(path: PathBuf) -> PyResult<Self> {
        SavedModel::open(&path).map(|model| Self(model.into())).map_err(refused)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>, Option<PathBuf>) {
        let (json, path) = self.0.parts();
        (PyBytes::new(py, json), path.map(Into::into))
    }

    /// None for a pooled model, which takes any.
    fn symbols(&self) -> Option<Vec<&str>> {
        self.0.models().iter().map(|model| (!model.is_pooled).then_some(model.symbol.as_str())).collect()
    }

    fn predict<'py>(
        &self,
        entries: Vec<Entry<'py>>,
        monitor: &Bound<'py, PyAny>,
    ) -> PyResult<Vec<Column<'py>>> {
        let (model, settings) = (self.0.clone(), settings_of(&entries)?);
        columns(monitor.py(), supervise(monitor, move |control| bpcast::predict(&model, &settings, control))?)
    }
}
