//! The flags that several commands share.

use clap::builder::RangedU64ValueParser;

use crate::{
    error::{Error, Result},
    experiment::Document,
};

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// How many threads to use; the results are the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=4096))]
    threads: Option<usize>,
}

impl Threads {
    pub(crate) fn start(&self) -> Result<()> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0)).use_current_thread();
        pool.build_global().map_err(|error| Error::input("--threads", error, "ask for fewer threads"))
    }
}

/// Settings that are laid over a file's.
#[derive(clap::Args)]
pub(crate) struct Overrides {
    /// Override one key, as in --set split.test=250; the value is TOML, or else a bare string
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The column to forecast [default: the adjusted close, the close, or the only values]
    #[arg(long, value_name = "NAME", help_heading = "Reading data")]
    column: Option<String>,
    /// Names for the leading columns, or pairs such as Kurs=close
    #[arg(long, value_name = "A,B,C", help_heading = "Reading data")]
    names: Option<String>,
    /// The first date to use
    #[arg(long, value_name = "DATE", help_heading = "Reading data")]
    start: Option<String>,
    /// The last date to use
    #[arg(long, value_name = "DATE", help_heading = "Reading data")]
    end: Option<String>,
    /// The symbols to use [default: all]
    #[arg(long, value_name = "A,B,C", help_heading = "Reading data")]
    symbols: Option<String>,
    /// The text's encoding, such as gbk [default: detected]
    #[arg(long, value_name = "NAME", help_heading = "Reading data")]
    encoding: Option<String>,
    /// How dates are written, such as %d/%m/%Y [default: detected]
    #[arg(long, value_name = "FORMAT", alias = "date_format", help_heading = "Reading data")]
    date_format: Option<String>,
    /// The market's time zone, such as Asia/Shanghai; times without an offset are then taken as UTC
    #[arg(long, value_name = "ZONE", help_heading = "Reading data")]
    timezone: Option<String>,
    /// The decimal mark, point or comma [default: detected]
    #[arg(long, value_name = "MARK", help_heading = "Reading data")]
    decimal: Option<String>,
    /// The workbook's sheet
    #[arg(long, value_name = "NAME", help_heading = "Reading data")]
    sheet: Option<String>,
}

impl Overrides {
    pub(crate) fn apply(&self, document: &mut Document) -> Result<()> {
        let flags = [
            ("column", &self.column),
            ("names", &self.names),
            ("start", &self.start),
            ("end", &self.end),
            ("symbols", &self.symbols),
            ("encoding", &self.encoding),
            ("date_format", &self.date_format),
            ("timezone", &self.timezone),
            ("decimal", &self.decimal),
            ("sheet", &self.sheet),
        ];
        for (name, value) in flags {
            if let Some(value) = value {
                document.set(
                    &format!("data.{name}"),
                    value.as_str(),
                    &format!("--{}", name.replace('_', "-")),
                );
            }
        }
        self.set.iter().try_for_each(|assignment| document.assign(assignment))
    }
}
