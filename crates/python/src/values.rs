//! Settings between Python's plain values and TOML's.

use bpcast::{
    Settings,
    toml::{Table, Value},
};
use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString},
};

use crate::{frames::Frame, supervise::refused};

/// A key, its value, and the place that an error names.
pub(crate) type Entry<'py> = (String, Bound<'py, PyAny>, String);

pub(crate) fn settings_of(entries: &[Entry]) -> PyResult<Settings> {
    let mut settings = Settings::default();
    for (key, value, place) in entries {
        let value = to_toml(key, value, &mut settings)?;
        settings.set(key, value, place);
    }
    Ok(settings)
}

/// Any frames go to `settings`.
pub(crate) fn to_toml(key: &str, value: &Bound<PyAny>, settings: &mut Settings) -> PyResult<Value> {
    let unfit = |help| refused(format!("{key}: it cannot be {value:?}\n help: give {help}"));
    Ok(if let Ok(flag) = value.cast::<PyBool>() {
        flag.is_true().into()
    } else if value.is_instance_of::<PyInt>() {
        value.extract::<i64>().map_err(|_| unfit("a number below 2**63"))?.into()
    } else if let Ok(number) = value.cast::<PyFloat>() {
        number.value().into()
    } else if let Ok(text) = value.cast::<PyString>() {
        text.to_str()?.into()
    } else if let Ok(list) = value.cast::<PyList>() {
        list.iter().map(|item| to_toml(key, &item, settings)).collect::<PyResult<Vec<_>>>()?.into()
    } else if let Ok(dict) = value.cast::<PyDict>() {
        let entry = |(name, item): (Bound<PyAny>, Bound<PyAny>)| {
            Ok((name.to_string(), to_toml(&format!("{key}.{name}"), &item, settings)?))
        };
        dict.iter().map(entry).collect::<PyResult<Table>>()?.into()
    } else if let Ok(frame) = value.cast::<Frame>() {
        settings.frame(key, frame.get().0.clone())
    } else {
        return Err(unfit("a number, text, True or False, or a list of them"));
    })
}

pub(crate) fn from_toml<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Boolean(flag) => flag.into_bound_py_any(py),
        Value::Integer(integer) => integer.into_bound_py_any(py),
        Value::Float(number) => number.into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) => {
            items.iter().map(|item| from_toml(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        other => other.to_string().into_bound_py_any(py),
    }
}
