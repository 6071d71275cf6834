//! `bpcast._native`: conversions between Python's values and the runner's calls. Every rule and default is below.
//!
//! | Module | Holds |
//! |---|---|
//! | `supervise` | Work on other threads, while this one hears Ctrl-C and shows progress |
//! | `frames`, `values` | DataFrames and settings, on their way in |
//! | `tables` | Columns, on their way out |
//! | `forecasting`, `regression` | The calls behind `run`, `read` and `load`, and behind `BPRegressor` |
//!
//! `bpcast/_native.pyi` gives the signatures as Python sees them.

mod forecasting;
mod frames;
mod regression;
mod supervise;
mod tables;
mod values;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        forecasting::{Model, read, run},
        frames::Frame,
        regression::{Predictor, fit, regression_keys, unknown_key},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, and gives its exit code.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| bpcast::main(arguments))
    }

    #[pymodule_init]
    fn init(_module: &Bound<PyModule>) -> PyResult<()> {
        bpcast::hide_caught_panics();
        Ok(())
    }
}
