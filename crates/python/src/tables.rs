//! Tables as columns of raw bytes, which NumPy takes without a copy.

use bpcast::{Table, Values};
use market::{Dataset, Date};
use pyo3::{prelude::*, types::PyByteArray};

/// The columns whose texts are dates.
const DATES: [&str; 2] = ["origin", "date"];
/// Stands for no value in all but numbers, as it does in NumPy's dates.
const MISSING: i64 = i64::MIN;

/// Its name, its kind, eight bytes for each row, and the texts that those number.
pub(crate) type Column<'py> = (String, &'static str, Bound<'py, PyByteArray>, Vec<String>);

pub(crate) fn columns<'py>(py: Python<'py>, table: Table) -> PyResult<Vec<Column<'py>>> {
    let column = |(name, values): (String, Values)| match values {
        Values::Numbers(numbers) => Ok((name, "number", floats(py, &numbers)?, Vec::new())),
        Values::Integers(values) => Ok((name, "integer", integers(py, &values, |value| *value)?, Vec::new())),
        Values::Flags(flags) => {
            Ok((name, "flag", integers(py, &flags, |flag| flag.map(i64::from))?, Vec::new()))
        }
        Values::Texts(codes, numbered) => {
            let mut texts = vec![String::new(); numbered.len()];
            numbered.into_iter().for_each(|(text, code)| texts[code] = text);
            let parse = || texts.iter().map(|text| text.parse().ok()).collect::<Option<Vec<Date>>>();
            let dates = DATES.contains(&name.as_str()).then(parse).flatten();
            match dates.and_then(|dates| Some((kind_of(&dates)?, dates))) {
                Some((kind, dates)) => {
                    Ok((name, kind, integers(py, &codes, |code| Some(ticks(dates[(*code)?])))?, Vec::new()))
                }
                None => Ok((name, "text", integers(py, &codes, |code| Some((*code)? as i64))?, texts)),
            }
        }
    };
    table.columns.into_iter().map(column).collect()
}

/// `symbol`, `date` and `value`, as `bpcast data --csv` prints them.
pub(crate) fn rows_read<'py>(py: Python<'py>, dataset: Dataset) -> PyResult<Vec<Column<'py>>> {
    let (mut symbols, mut codes, mut dates, mut values) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (code, series) in (0..).zip(dataset.series) {
        symbols.push(series.symbol);
        codes.extend(std::iter::repeat_n(code, series.values.len()));
        dates.extend(series.dates);
        values.extend(series.values);
    }
    let date = match kind_of(&dates) {
        Some(kind) => ("date".into(), kind, integers(py, &dates, |date| Some(ticks(*date)))?, Vec::new()),
        None => {
            let rows = integers(py, &Vec::from_iter(0..dates.len() as i64), |row| Some(*row))?;
            ("date".into(), "text", rows, dates.iter().map(Date::to_string).collect())
        }
    };
    let symbol = ("symbol".into(), "text", integers(py, &codes, |code| Some(*code))?, symbols);
    Ok(vec![symbol, date, ("value".into(), "number", floats(py, &values)?, Vec::new())])
}

/// None where some series have dates and others only row numbers.
fn kind_of(dates: &[Date]) -> Option<&'static str> {
    let undated = dates.iter().filter(|date| matches!(date, Date::Row(_))).count();
    match undated {
        0 if dates.iter().any(|date| matches!(date, Date::Time(_))) => Some("moment"),
        0 => Some("day"),
        _ => (undated == dates.len()).then_some("integer"),
    }
}

/// Microseconds from 1970, or the row's number.
fn ticks(date: Date) -> i64 {
    match date {
        Date::Row(row) => row.into(),
        _ => date.moment().map_or(MISSING, |moment| moment.and_utc().timestamp_micros()),
    }
}

pub(crate) fn floats<'py>(py: Python<'py>, numbers: &[f64]) -> PyResult<Bound<'py, PyByteArray>> {
    bytes(py, numbers, |number| number.to_ne_bytes())
}

fn integers<'py, T>(
    py: Python<'py>,
    items: &[T],
    integer: impl Fn(&T) -> Option<i64>,
) -> PyResult<Bound<'py, PyByteArray>> {
    bytes(py, items, |item| integer(item).unwrap_or(MISSING).to_ne_bytes())
}

fn bytes<'py, T>(
    py: Python<'py>,
    items: &[T],
    word: impl Fn(&T) -> [u8; 8],
) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, 8 * items.len(), |bytes| {
        bytes.as_chunks_mut().0.iter_mut().zip(items).for_each(|(bytes, item)| *bytes = word(item));
        Ok(())
    })
}
