//! `bpcast data`: what a file is read as.

use crate::{
    error::Result,
    experiment::{DataSettings, Document},
    options::{Overrides, Threads},
    results::tables::{number, text},
    store::CsvWriter,
    survey::{mention_rejected, unreadable},
    terminal::{print, write_results},
};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A file, a folder of files, or builtin:NAME
    data: String,
    /// Print every row as symbol,date,value
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    overrides: Overrides,
}

/// With `verbose` above zero, every symbol and finding is listed.
pub(crate) fn run(arguments: Arguments, verbose: u8) -> Result<()> {
    arguments.threads.start()?;
    let mut document = Document::empty(&arguments.data);
    document.set("data.source", arguments.data.as_str(), &arguments.data);
    arguments.overrides.apply(&mut document)?;
    let dataset = DataSettings::read_alone(&mut document)?.load(&[])?;
    if !arguments.csv {
        return print(if verbose > 0 { dataset.all_details() } else { dataset.details() });
    }
    mention_rejected(&unreadable(&dataset), usize::MAX);
    write_results(|out| {
        let mut csv = CsvWriter::new(out, ["symbol", "date", "value"])?;
        for series in &dataset.series {
            let mut rows = series.dates.iter().zip(&series.values);
            rows.try_for_each(|(date, &value)| csv.push(&[text(&series.symbol), text(date), number(value)]))?;
        }
        csv.finish()
    })
}
