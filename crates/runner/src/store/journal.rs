//! The engine's cache on disk, kept until the results are in place.
//!
//! `.journal/<fingerprint>/<symbol's number>/` holds a symbol's units and its conclusion. Its subfolders
//! hold the finished networks of long work that is still under way.

use std::{fs, io, path::PathBuf};

use forecast::{Cache, Records, Shard, Spec};
use sha2::{Digest, Sha256};

use super::{
    folder::Folder,
    json::json,
    logs::Logs,
    manifest::{Hashes, PROGRAM_VERSION},
};
use crate::{
    error::{AtPath, Error, Result},
    terminal::say,
};

/// The journal of one experiment on one set of data, as one shard sees it.
pub(crate) struct Journal {
    path: PathBuf,
    shard: Shard,
}

impl Journal {
    /// Only what decides the findings is in the fingerprint: a new title or report keeps the work.
    pub(crate) fn new(folder: &Folder, spec: &Spec, data: &Hashes, shard: Shard) -> Self {
        let fingerprint = Sha256::digest(json(&(PROGRAM_VERSION, format!("{spec:?}"), data)));
        let all = folder.path.join(".journal");
        let path = all.join(format!("{fingerprint:.32x}"));
        if fs::read_dir(&all).into_iter().flatten().flatten().any(|other| other.path() != path) {
            say(format!(
                "note: {} holds unfinished work for other settings, other data or another version. It is passed over, and kept.",
                all.display()
            ));
        }
        Self { path, shard }
    }

    /// The engine's failure in our terms. Unless it is cancelled, a checked plan fails only through its cache.
    pub(crate) fn blame(&self, error: forecast::Error) -> Error {
        match error {
            forecast::Error::Cancelled => Error::cancelled(),
            error => Error::unwritable(&self.path, error),
        }
    }

    pub(crate) fn remove(self) -> Result<()> {
        fs::remove_dir_all(&self.path).writing(&self.path)?;
        // This fails, as it should, while an unfinished run with other settings has its journal here.
        _ = self.path.parent().map(fs::remove_dir);
        Ok(())
    }
}

impl Cache for Journal {
    /// Leaves out the logs of this shard's siblings. They hold none of its units, and if each shard read
    /// them, the reading would grow with the number of shards.
    fn open(&self, name: &str) -> io::Result<Box<dyn Records>> {
        let (number, count) = self.shard.place();
        let (siblings, own) = (format!("{count}-"), format!("{count}-{number}-"));
        let wanted = |log: &str| log.starts_with(&own) || !log.starts_with(&siblings);
        Ok(Box::new(Logs::open(self.path.join(name), own.clone(), wanted)?))
    }
}
