//! Where to read from, and the user's say in how.

use std::path::{Path, PathBuf};

use polars::prelude::DataFrame;

use super::notation::{Mark, key};
use crate::Date;

/// A bundled series, a file, a folder of files, or a DataFrame.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// One of [`BUILTINS`](crate::BUILTINS).
    Builtin(String),
    /// A file or a folder.
    Path(PathBuf),
    /// A DataFrame and its name. It is read as a Parquet file that holds it would be, and may be named like one.
    Frame(String, DataFrame),
}

impl Source {
    /// Reads `builtin:NAME`, or else a path that starts from the folder `relative_to`.
    pub fn new(text: &str, relative_to: &Path) -> Self {
        match text.strip_prefix("builtin:") {
            Some(name) => Self::Builtin(name.to_owned()),
            None => Self::Path(relative_to.join(text)),
        }
    }

    /// `builtin:NAME`, or the name of the file or folder without the folders above it.
    pub fn name(&self) -> String {
        match self {
            Self::Builtin(name) => format!("builtin:{name}"),
            Self::Path(path) => file_name(path),
            Self::Frame(name, _) => name.clone(),
        }
    }
}

pub(crate) fn file_name(path: &Path) -> String {
    let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
    // `.` and `..` have a name only once they are resolved.
    name(path).or_else(|| name(&path.canonicalize().ok()?)).unwrap_or_else(|| "data".to_owned())
}

/// The settings of a reading. The default works everything out from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// The column to forecast: a header, a usual name such as `close`, `range-volatility` or `log-volatility`.
    pub column: Option<String>,
    /// The first date to keep.
    pub start: Option<Date>,
    /// The last date to keep. A day or a year is kept whole.
    pub end: Option<Date>,
    /// The symbols to keep, or all if empty.
    pub symbols: Vec<String>,
    /// Names for the leading columns, or pairs such as `Kurs=close`. The other columns keep their headers.
    pub names: Vec<String>,
    /// The text's encoding, such as `gbk`.
    pub encoding: Option<String>,
    /// How dates are written, such as `%d/%m/%Y`.
    pub date_format: Option<String>,
    /// The market's time zone, such as `Asia/Shanghai`. Times are converted to it, from UTC if they
    /// have no offset.
    pub timezone: Option<String>,
    /// The decimal mark.
    pub decimal: Option<Mark>,
    /// A workbook's sheet, by name or by its number from 1.
    pub sheet: Option<String>,
    /// Further columns to load into [`Series::columns`](crate::Series::columns), under these names.
    pub extra_columns: Vec<String>,
}

/// A column that is computed from each row's high and low.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Volatility {
    /// Parkinson's estimate, `ln(high / low) / √(4 ln 2)`.
    Range,
    /// Its logarithm.
    Log,
}

impl Volatility {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Range => "range-volatility",
            Self::Log => "log-volatility",
        }
    }

    pub(crate) fn of(self, high: f64, low: f64) -> f64 {
        let range = libm::log(high / low) / (4.0 * std::f64::consts::LN_2).sqrt();
        if self == Self::Log { libm::log(range) } else { range }
    }
}

impl ReadOptions {
    /// The volatility that `column` names, if it names one.
    pub fn volatility(&self) -> Option<Volatility> {
        let wanted = key(self.column.as_deref()?);
        [Volatility::Range, Volatility::Log].into_iter().find(|volatility| key(volatility.name()) == wanted)
    }

    pub(crate) fn wants(&self, symbol: &str) -> bool {
        self.symbols.is_empty() || self.symbols.iter().any(|wanted| wanted.eq_ignore_ascii_case(symbol))
    }
}
