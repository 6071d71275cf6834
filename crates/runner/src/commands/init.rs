//! `bpcast init`: the shipped experiments, without a checkout.

use std::{fs, path::PathBuf};

use crate::{
    error::{AtPath, Result},
    experiment::shipped,
    terminal::{print, say},
};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Where to write them; files that are already there are kept
    #[arg(value_name = "DIR", default_value = "experiments")]
    folder: PathBuf,
}

pub(crate) fn run(Arguments { folder }: Arguments) -> Result<()> {
    fs::create_dir_all(&folder).writing(&folder)?;
    for (name, text) in shipped::FILES {
        let path = folder.join(name);
        match path.exists() {
            true => say(format!("{} is already there, and is kept", path.display())),
            false => fs::write(&path, text).writing(&path)?,
        }
    }
    let main_job = folder.join("hidden_sweep.toml");
    print(format!("The experiments are in {}. Try: bpcast run {}", folder.display(), main_job.display()))
}
