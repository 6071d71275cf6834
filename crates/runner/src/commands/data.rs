//! `bpcast data`: what a file is read as.

use crate::{
    error::Result,
    experiment::{DataSettings, Document},
    options::Overrides,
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
    overrides: Overrides,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let mut document = Document::empty(&arguments.data);
    document.set("data.source", arguments.data.as_str(), &arguments.data);
    arguments.overrides.apply(&mut document)?;
    let dataset = DataSettings::read_alone(&mut document)?.load(&[])?;
    if !arguments.csv {
        return print(dataset.details());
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
