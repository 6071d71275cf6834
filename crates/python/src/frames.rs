//! Python's tables as the reader's DataFrame: through Arrow's C interface, or from NumPy's columns.

use market::{
    arrow::{
        array::{ArrayRef, Float64Array, Int64Array, MutableBinaryViewArray, StructArray},
        datatypes::{ArrowDataType, TimeUnit},
        ffi::{ArrowArrayStream, ArrowArrayStreamReader},
    },
    polars::prelude::{DataFrame, PolarsResult},
};
use pyo3::{buffer::PyBuffer, prelude::*, types::PyCapsule};

use crate::supervise::refused;

/// NumPy's "not a time".
const NAT: i64 = i64::MIN;

type Columns = Vec<(String, Vec<ArrayRef>)>;

/// A table, ready to stand where an experiment has a path.
#[pyclass(frozen, module = "bpcast._native")]
pub(crate) struct Frame(pub(crate) DataFrame);

#[derive(FromPyObject)]
enum Column {
    Numbers(PyBuffer<f64>),
    Integers(PyBuffer<i64>),
    /// Each row's place among the texts, or −1.
    Texts(PyBuffer<i64>, Vec<String>),
    /// Microseconds from 1970; with a zone, in UTC.
    Moments(PyBuffer<i64>, Option<String>),
}

#[pymethods]
impl Frame {
    #[staticmethod]
    fn of_columns(py: Python, name: &str, columns: Vec<(String, Column)>) -> PyResult<Self> {
        let columns = columns.into_iter().map(|(label, column)| Ok((label, vec![column.into_arrow(py)?])));
        Self::new(py, name, columns.collect::<PyResult<_>>()?)
    }

    /// A stream of anything but records is one column.
    #[staticmethod]
    fn of_stream(name: &str, capsule: &Bound<PyCapsule>) -> PyResult<Self> {
        let columns = import(capsule)?;
        let unreadable = |error| refused(format!("{name}: {error}\n help: give dates, numbers and text"));
        Self::new(capsule.py(), name, columns.map_err(unreadable)?)
    }
}

impl Frame {
    fn new(py: Python, name: &str, columns: Columns) -> PyResult<Self> {
        py.detach(|| market::frame_of_arrow(name, columns)).map(Self).map_err(refused)
    }
}

impl Column {
    fn into_arrow(self, py: Python) -> PyResult<ArrayRef> {
        Ok(match self {
            Self::Numbers(numbers) => Float64Array::from_vec(numbers.to_vec(py)?).boxed(),
            Self::Integers(integers) => Int64Array::from_vec(integers.to_vec(py)?).boxed(),
            Self::Texts(codes, texts) => {
                let text = |code| texts.get(usize::try_from(code).ok()?);
                MutableBinaryViewArray::<str>::from_iter(codes.to_vec(py)?.into_iter().map(text))
                    .freeze()
                    .boxed()
            }
            Self::Moments(ticks, zone) => {
                let ticks = ticks.to_vec(py)?;
                let validity = ticks.contains(&NAT).then(|| ticks.iter().map(|&tick| tick != NAT).collect());
                let dtype = ArrowDataType::Timestamp(TimeUnit::Microsecond, zone.map(Into::into));
                Int64Array::new(dtype, ticks.into(), validity).boxed()
            }
        })
    }
}

#[allow(unsafe_code, reason = "Arrow's C interface hands over raw pointers")]
fn import(capsule: &Bound<PyCapsule>) -> PyResult<PolarsResult<Columns>> {
    let pointer = capsule.pointer_checked(Some(c"arrow_array_stream"))?.cast::<ArrowArrayStream>();
    // SAFETY: by Arrow's protocol, a capsule of this name holds a valid stream. Leaving a released one in its
    // place makes the stream ours.
    let stream = Box::new(unsafe { pointer.replace(ArrowArrayStream::empty()) });
    // SAFETY: the same protocol vouches for the stream's schema and arrays.
    let reader = unsafe { ArrowArrayStreamReader::try_new(stream) };
    Ok(reader.and_then(|mut reader| {
        // SAFETY: as above.
        let batches = std::iter::from_fn(|| unsafe { reader.next() }).collect::<PolarsResult<Vec<_>>>()?;
        let ArrowDataType::Struct(fields) = &reader.field().dtype else {
            return Ok(vec![(reader.field().name.to_string(), batches)]);
        };
        let records = || batches.iter().filter_map(|batch| batch.as_any().downcast_ref::<StructArray>());
        let chunks = |at: usize| records().map(|records| records.values()[at].clone()).collect();
        Ok(fields.iter().enumerate().map(|(at, field)| (field.name.to_string(), chunks(at))).collect())
    }))
}
