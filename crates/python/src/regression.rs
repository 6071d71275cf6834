//! The calls behind `BPRegressor`.

use std::{collections::BTreeMap, sync::Arc};

use bpcast::{Regression, Settings, check_numbers, toml::Table};
use forecast::Samples;
use pyo3::{buffer::PyBuffer, prelude::*, types::PyByteArray};

use crate::{
    supervise::{refused, supervise},
    tables::{Column, columns, floats},
    values::{from_toml, to_toml},
};

#[derive(IntoPyObject)]
pub(crate) struct Fit<'py> {
    predictor: Predictor,
    choice: Vec<(&'static str, Bound<'py, PyAny>, bool)>,
    ranking: Vec<Column<'py>>,
    curves: Vec<Column<'py>>,
    search_curves: Vec<Column<'py>>,
    rows_learnt: usize,
}

#[pyfunction]
pub(crate) fn fit<'py>(
    settings: BTreeMap<String, Bound<'py, PyAny>>,
    inputs: PyBuffer<f64>,
    targets: PyBuffer<f64>,
    monitor: &Bound<'py, PyAny>,
) -> PyResult<Fit<'py>> {
    let py = monitor.py();
    let entry =
        |(key, value): (&String, _)| Ok((key.clone(), to_toml(key, value, &mut Settings::default())?));
    let settings = settings.iter().map(entry).collect::<PyResult<Table>>()?;
    let ((inputs, input_count), (targets, output_count)) =
        (matrix(py, "X", &inputs)?, matrix(py, "y", &targets)?);
    let rows = py.detach(|| Samples::new(inputs, targets, input_count, output_count)).map_err(refused)?;
    let Regression { predictor, choice, ranking, curves, search_curves, rows_learnt } =
        supervise(monitor, move |control| bpcast::regress(&settings, rows, control))?;
    let choice =
        choice.into_iter().map(|(key, value, is_varied)| Ok((key, from_toml(py, &value)?, is_varied)));
    Ok(Fit {
        predictor: Predictor(predictor.into()),
        choice: choice.collect::<PyResult<_>>()?,
        ranking: columns(py, ranking)?,
        curves: columns(py, curves)?,
        search_curves: columns(py, search_curves)?,
        rows_learnt,
    })
}

#[pyfunction]
pub(crate) fn regression_keys() -> Vec<String> {
    bpcast::regression_keys()
}

/// The message for a `name` that is none of those `known`.
#[pyfunction]
pub(crate) fn unknown_key(name: &str, known: Vec<String>) -> String {
    bpcast::unknown_key(name, &known).to_string()
}

/// A copy of its values, row by row, which Python is then free to change; and the number of columns.
fn matrix(py: Python, name: &str, buffer: &PyBuffer<f64>) -> PyResult<(Vec<f64>, usize)> {
    let &[_, width @ (1..)] = buffer.shape() else { return Err(refused(format!("{name} is no matrix"))) };
    let values = buffer.to_vec(py)?;
    check_numbers(name, &values, width).map_err(refused)?;
    Ok((values, width))
}

/// Its number of units, and each unit's weights and then its bias.
type Layer<'py> = (usize, Bound<'py, PyByteArray>);

/// The chosen networks with their scalers.
#[pyclass(frozen, module = "bpcast._native")]
pub(crate) struct Predictor(Arc<forecast::Predictor>);

#[pymethods]
impl Predictor {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        let predictor = serde_json::from_str(json).ok().filter(forecast::Predictor::is_whole);
        let damaged = "BPRegressor: the pickle is damaged, or of another version\n help: fit it again";
        predictor.map(|predictor| Self(predictor.into())).ok_or_else(|| refused(damaged))
    }

    /// Its JSON, in which every number keeps its bits.
    fn __getnewargs__(&self) -> (String,) {
        (serde_json::to_string(&*self.0).expect("it has text keys only"),)
    }

    /// Of each network.
    fn layers<'py>(&self, py: Python<'py>) -> PyResult<Vec<Vec<Layer<'py>>>> {
        let networks = self.0.networks.iter().map(|network| {
            let layers = network.architecture().layers();
            layers.map(|layer| Ok((layer.units, floats(py, &network.weights()[layer.weights()])?))).collect()
        });
        networks.collect()
    }

    fn predict<'py>(
        &self,
        inputs: PyBuffer<f64>,
        monitor: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let (py, predictor) = (monitor.py(), self.0.clone());
        let (inputs, width) = matrix(py, "X", &inputs)?;
        if width != predictor.shape().0 {
            return Err(refused(format!(
                "X has {width} columns, and the networks take {}",
                predictor.shape().0
            )));
        }
        let outputs = match inputs.len() <= predictor.block() {
            true => py.detach(|| predictor.predict(&inputs)),
            false => supervise(monitor, move |_| Ok(predictor.predict(&inputs)))?,
        };
        floats(py, &outputs)
    }
}
