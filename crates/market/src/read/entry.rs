//! The ways in: a source, bytes, or a DataFrame.

use std::path::Path;

use features::Rival;
use polars::prelude::DataFrame;

use super::dataset::{Dataset, Reading};
use super::error::{Result, SYMBOLS, listed, no_rows, refusal, suggestion};
use super::formats::{open, open_file, stem};
use super::frame::{interpret, predictions};
use super::options::{ReadOptions, Source};
use super::table::Table;
use crate::builtin::{self, BUILTINS};

/// Reads any source. Large ones use the current rayon pool, and no other threads.
///
/// ```
/// use market::{ReadOptions, Source, read};
///
/// let dataset = read(&Source::Builtin("sunspots".into()), &ReadOptions::default())?;
/// assert_eq!(dataset.series[0].values[..3], [5.0, 11.0, 16.0]);
/// # Ok::<(), market::ReadError>(())
/// ```
pub fn read(source: &Source, options: &ReadOptions) -> Result<Dataset> {
    let name = source.name();
    match source {
        Source::Path(path) if path.is_dir() => finish(super::folder::read(path, options), &name, options),
        Source::Path(path) => read_table(open_file(path, options), &name, &stem(path), options),
        Source::Frame(_, frame) => read_frame(name.trim_end_matches(".parquet"), frame.clone(), options),
        Source::Builtin(builtin) => {
            let (nearest, all) = (suggestion(builtin, BUILTINS), listed(BUILTINS));
            let unknown = refusal!("no such series is built in", "{nearest}there are {all}");
            let text = builtin::csv(builtin).ok_or(unknown.in_file(&name))?;
            read_table(open(text.into_owned().into_bytes(), options), &name, builtin, options)
        }
    }
}

/// Reads the contents of a file. Its `name` appears in messages and gives a lone series its symbol.
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    read_table(open(bytes.to_vec(), options), name, &stem(Path::new(name)), options)
}

/// Reads a DataFrame, as every file is read once it has become one. Its `name` appears in messages, with a
/// row's number from 1, and is the symbol of a lone series.
///
/// ```
/// let frame = market::polars::df!("date" => ["2024-01-03", "2024-01-02"], "close" => [11.0, 10.5])?;
/// let dataset = market::read_frame("prices", frame, &Default::default())?;
/// assert_eq!(dataset.series[0].values, [10.5, 11.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_frame(name: &str, frame: DataFrame, options: &ReadOptions) -> Result<Dataset> {
    read_table(Ok(Table::of_frame(frame, "DataFrame")), name, name, options)
}

/// Reads another model's forecasts of `dataset` into its [`rivals`](Dataset::rivals): a file or a frame with dates and
/// forecasts, and perhaps symbols and steps.
pub fn add_rival(dataset: &mut Dataset, name: &str, source: &Source, options: &ReadOptions) -> Result<()> {
    let table = match source {
        Source::Path(path) if !path.is_dir() => open_file(path, options),
        Source::Frame(_, frame) => Ok(Table::of_frame(frame.clone(), "DataFrame")),
        _ => Err(refusal!("a rival's forecasts must be one file", "give several symbols a column `symbol`")),
    };
    let dated = dataset.series[0].dates[0].day().is_some();
    let empty = refusal!("there are no rows of forecasts", "give a date and a forecast in each row");
    let (header, predictions) = table
        .and_then(|table| predictions(table, options, dated))
        .map_err(|error| if error == no_rows() { empty } else { error }.in_file(&source.name()))?;
    dataset.add_headers(&format!("rivals.{name}"), [header]);
    dataset.rivals.push(Rival { name: name.to_owned(), predictions });
    Ok(())
}

fn read_table(table: Result<Table>, name: &str, stem: &str, options: &ReadOptions) -> Result<Dataset> {
    finish(table.and_then(|table| interpret(table, name, stem, options)), name, options)
}

fn finish(reading: Result<Reading>, name: &str, options: &ReadOptions) -> Result<Dataset> {
    let Reading { mut dataset, mut passed_over, lacking } = reading.map_err(|error| error.in_file(name))?;
    dataset.series.sort_by(|a, b| a.symbol.cmp(&b.symbol));
    dataset.rejected.sort_by(|a, b| a.symbol.cmp(&b.symbol));
    let is_found = |wanted: &&String| dataset.symbols().any(|symbol| symbol.eq_ignore_ascii_case(wanted));
    if let Some(absent) = options.symbols.iter().find(|wanted| !is_found(wanted)) {
        passed_over.extend(dataset.symbols().cloned());
        passed_over.sort();
        let nearest = suggestion(absent, passed_over.iter().map(String::as_str));
        let help = format!("{nearest}set {SYMBOLS} to some of {}", listed(&passed_over));
        Err(refusal!("there is no symbol {absent:?}", "{help}").in_file(name))
    } else if let Some((_, error)) = lacking.into_iter().find(|(extra, _)| dataset.header(extra).is_none()) {
        Err(error)
    } else if dataset.series.is_empty() {
        Err(dataset.rejected.into_iter().next().map_or_else(no_rows, |bad| bad.error).in_file(name))
    } else {
        Ok(Dataset { name: name.into(), end: options.end, ..dataset })
    }
}
