//! `bpcast predict`: a saved model's forecast past the last date of some data.

use std::path::PathBuf;

use crate::{
    error::Result,
    options::{Overrides, Threads},
    results::tables::NEXT,
    saved::SavedModel,
    store::CsvWriter,
    terminal::write_results,
};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The model.json of a run, or its folder
    #[arg(value_name = "MODEL.json")]
    model: PathBuf,
    /// A file, a folder of files, or builtin:NAME
    data: String,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    overrides: Overrides,
}

pub(crate) fn run(Arguments { model, data, threads, overrides }: Arguments) -> Result<()> {
    threads.start()?;
    let model = SavedModel::open(&model)?;
    let mut document = model.document()?;
    overrides.apply(&mut document)?;
    document.set("data.source", data.as_str(), &data);
    let rows = model.forecast(document)?;
    write_results(|out| {
        let mut csv = CsvWriter::new(out, NEXT.iter().map(|&(name, _)| name))?;
        rows.iter().try_for_each(|row| csv.push(row))?;
        csv.finish()
    })
}
