//! Data that was given in memory. A results folder keeps a copy, or it could never be verified.

use std::fs::File;

use market::Source;

use super::folder::Staging;
use crate::error::{AtPath, Result};

/// `data.parquet` for the frame `data`, and `data.inputs.vix.parquet` for `data.inputs.vix`.
pub(crate) fn saved_name(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let escape =
        |letter| if is_plain(letter) { letter.to_string() } else { format!("+{:x}+", letter as u32) };
    let prefix = if name.split('.').next() == Some("data") { "" } else { "data." };
    format!("{prefix}{}.parquet", String::from_iter(name.chars().map(escape)))
}

/// Whether a file that a manifest lists is such a copy, and so no result.
pub(crate) fn is_saved_frame(name: &str) -> bool {
    name.starts_with("data.") && name.ends_with(".parquet")
}

pub(crate) fn save_frames<'a>(
    sources: impl Iterator<Item = &'a Source>,
    staging: &mut Staging,
) -> Result<()> {
    for source in sources {
        let Source::Frame(name, frame) = source else { continue };
        let path = staging.add(name)?;
        File::create(&path).and_then(|file| market::write_parquet(file, frame)).writing(&path)?;
    }
    Ok(())
}
