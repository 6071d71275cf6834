//! Putting new results in place of old ones, so that a crash at any moment loses neither.
//!
//! Files are written to `.staging`, which is renamed `.ready` once they are all on disk. From then
//! on every step can be repeated, so the next run finishes whatever a killed one began.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use super::{
    json::json,
    manifest::{Hashes, MANIFEST, Manifest, hash_file},
    record::RUN_RECORD,
};
use crate::{
    error::{AtPath, Error, Result},
    terminal::say,
};

const STAGING: &str = ".staging";
const READY: &str = ".ready";
/// In `.ready`, once the earlier results are out of the way.
const CLEARED: &str = ".cleared";
const HISTORY: &str = ".history";

/// Who else may use the folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// Nobody: this process writes results.
    Alone,
    /// Other shards: this process only adds to the journal.
    Shared,
}

/// A results folder, locked for as long as this lives.
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    _lock: File,
}

/// New results, not yet in place.
pub(crate) struct Staging {
    path: PathBuf,
    names: BTreeSet<String>,
}

impl Folder {
    /// `--out`, or else `results/<name>` under the working folder.
    pub(crate) fn path_for(out: Option<&Path>, name: &str) -> PathBuf {
        out.map_or_else(|| Path::new("results").join(name), Path::to_owned)
    }

    pub(crate) fn open(path: &Path, access: Access) -> Result<Self> {
        if path.is_file() {
            return Err(in_the_way(path, "this is a file, and the results need a folder"));
        }
        fs::create_dir_all(path).writing(path)?;
        let lock =
            File::options().read(true).append(true).create(true).open(path.join(".lock")).writing(path)?;
        match if access == Access::Alone { lock.try_lock() } else { lock.try_lock_shared() } {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                let help =
                    "wait for it to end, or name another folder with --out; to share one sweep, use --shard";
                return Err(Error::input(path.display(), "another bpcast run is using this folder", help));
            }
            // Some cluster file systems have no locks.
            Err(TryLockError::Error(error)) => say(format!(
                "warning: {} cannot be locked ({error}); start no second run on it",
                path.display()
            )),
        }
        let folder = Self { path: path.to_owned(), _lock: lock };
        if access == Access::Alone {
            folder.finish_publishing()?;
        }
        Ok(folder)
    }

    /// The files here that bpcast wrote, the manifest last.
    pub(crate) fn own_files(&self) -> Result<Vec<String>> {
        if !self.path.join(MANIFEST).exists() {
            return Ok(Vec::new());
        }
        let manifest = Manifest::open(&self.path)
            .map_err(|error| in_the_way(&self.path.join(MANIFEST), error.cause()))?;
        let names = manifest.files.into_keys().chain([RUN_RECORD.into(), MANIFEST.into()]);
        Ok(names.filter(|name| self.path.join(name).exists()).collect())
    }

    /// Refuses to go on if one of `names` is taken by a file that bpcast did not write.
    pub(crate) fn check_free<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let own = self.own_files()?;
        let is_taken = |name: &&str| {
            let folder_is_file =
                name.split_once('/').is_some_and(|(folder, _)| self.path.join(folder).is_file());
            folder_is_file || self.path.join(name).exists() && !own.iter().any(|own| own == name)
        };
        match names.into_iter().chain([RUN_RECORD]).find(is_taken) {
            Some(name) => Err(in_the_way(
                &self.path.join(name),
                "a file that bpcast did not write is in the way of a result",
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn stage(&self) -> Result<Staging> {
        let path = self.path.join(STAGING);
        if path.exists() {
            fs::remove_dir_all(&path).writing(&path)?;
        }
        fs::create_dir(&path).writing(&path)?;
        Ok(Staging { path, names: BTreeSet::new() })
    }

    /// Adds a manifest to the staged files and puts them in place.
    pub(crate) fn publish(&self, mut staging: Staging, data: Hashes) -> Result<()> {
        self.check_free(staging.names.iter().map(String::as_str))?;
        let listed = staging.names.iter().filter(|name| *name != RUN_RECORD);
        let hash =
            |name: &String| Ok((name.clone(), hash_file(&staging.path.join(name)).reading(&staging.path)?));
        let manifest = Manifest::new(data, listed.map(hash).collect::<Result<_>>()?);
        staging.write(MANIFEST, &json(&manifest))?;
        for path in staging.names.iter().map(|name| staging.path.join(name)) {
            File::options()
                .append(true)
                .open(&path)
                .and_then(|file| unless_unsupported(file.sync_all()))
                .writing(&path)?;
        }
        fs::rename(&staging.path, self.path.join(READY)).writing(&self.path)?;
        self.finish_publishing()
    }

    fn finish_publishing(&self) -> Result<()> {
        let ready = self.path.join(READY);
        if ready.join(MANIFEST).exists() {
            let manifest = Manifest::open(&ready)?;
            if !ready.join(CLEARED).exists() {
                self.clear(&manifest, &ready)?;
                File::create(ready.join(CLEARED)).writing(&ready)?;
            }
            for name in manifest.files.keys().map(String::as_str).chain([RUN_RECORD, MANIFEST]) {
                move_if_there(&ready.join(name), &self.path.join(name)).writing(&self.path)?;
            }
        }
        if ready.exists() { fs::remove_dir_all(&ready).writing(&ready) } else { Ok(()) }
    }

    /// Moves the earlier results out of the way: to the next number under `.history`, if any byte of them differs.
    fn clear(&self, new: &Manifest, ready: &Path) -> Result<()> {
        let history = self.path.join(HISTORY);
        let moving = history.join(".moving");
        let own = self.own_files()?;
        let is_equal = |name: &String| match name.as_str() {
            RUN_RECORD => true,
            MANIFEST => fs::read(self.path.join(name)).ok() == fs::read(ready.join(name)).ok(),
            _ => hash_file(&self.path.join(name)).is_ok_and(|hash| new.files.get(name) == Some(&hash)),
        };
        if own.iter().all(is_equal) && !moving.exists() {
            // They stay where they are, so it does not matter who has them open.
            own.iter()
                .filter(|name| *name != RUN_RECORD && *name != MANIFEST)
                .for_each(|name| _ = fs::remove_file(ready.join(name)));
            return Ok(());
        }
        move_all_or_none(&own, &self.path, &moving, move_if_there)?;
        let numbers = fs::read_dir(&history)
            .reading(&history)?
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse::<u32>().ok());
        let retired = history.join(format!("{:04}", u64::from(numbers.max().unwrap_or(0)) + 1));
        fs::rename(&moving, &retired).writing(&history)?;
        say(format!("The earlier results differ, and are now in {}", retired.display()));
        Ok(())
    }
}

fn in_the_way(path: &Path, cause: &str) -> Error {
    Error::input(path.display(), cause, "move it away, or name another folder with --out")
}

/// Some network shares cannot sync at all. Only an error that tells of lost data counts.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    const EIO: i32 = 5;
    let is_loss = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
            || cfg!(unix) && error.raw_os_error() == Some(EIO)
    };
    synced.or_else(|error| if is_loss(&error) { Err(error) } else { Ok(()) })
}

/// Windows cannot move a file that a program such as Excel has open. The others then go back.
fn move_all_or_none(
    names: &[String],
    from: &Path,
    to: &Path,
    mover: impl Fn(&Path, &Path) -> io::Result<()>,
) -> Result<()> {
    for (done, name) in names.iter().enumerate() {
        if let Err(error) = mover(&from.join(name), &to.join(name)) {
            if names[..done].iter().all(|name| mover(&to.join(name), &from.join(name)).is_ok()) {
                // Only empty folders go: an interrupted move may have left files there.
                let folders = names.iter().filter_map(|name| Path::new(name).parent());
                folders.chain([Path::new("")]).for_each(|folder| _ = fs::remove_dir(to.join(folder)));
            }
            let help = "close this file in any program that has it open, such as Excel, and run the same command: \
                        the earlier results are whole, and the new ones are kept";
            return Err(Error::input(
                from.join(name).display(),
                format!("cannot be replaced: {error}"),
                help,
            ));
        }
    }
    Ok(())
}

fn move_if_there(from: &Path, to: &Path) -> io::Result<()> {
    if from.exists() {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::rename(from, to)?;
    }
    Ok(())
}

impl Staging {
    /// Where to write the result `name`, a path with forward slashes.
    pub(crate) fn add(&mut self, name: &str) -> Result<PathBuf> {
        let path = self.path.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).writing(&path)?;
        self.names.insert(name.to_owned());
        Ok(path)
    }

    pub(crate) fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.add(name)?;
        fs::write(&path, bytes).writing(&path)
    }
}

impl Drop for Staging {
    /// Gives back the space of results that were never published, as on a full disk.
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_moved_is_named_and_the_others_stay() {
        let folder = tempfile::tempdir().unwrap();
        let (from, to) = (folder.path(), folder.path().join("moving"));
        let names = ["figures/a.svg", "b.csv", "next.csv", "c.csv"].map(String::from);
        fs::create_dir(from.join("figures")).unwrap();
        names.iter().for_each(|name| fs::write(from.join(name), name).unwrap());
        let mover = |from: &Path, to: &Path| match from.ends_with("next.csv") {
            true => Err(io::ErrorKind::PermissionDenied.into()),
            false => move_if_there(from, to),
        };
        let message = move_all_or_none(&names, from, &to, mover).unwrap_err().to_string();
        assert!(
            message.contains("next.csv: cannot be replaced") && message.contains("close this file"),
            "{message}"
        );
        assert!(
            names.iter().all(|name| fs::read_to_string(from.join(name)).unwrap() == *name) && !to.exists()
        );
    }

    #[test]
    fn a_file_system_that_cannot_sync_is_no_failure_but_a_full_one_is() {
        // macOS answers ENOTSUP or ENOTTY, and Linux EINVAL.
        assert!(
            [45, 25, 22]
                .iter()
                .all(|&code| unless_unsupported(Err(io::Error::from_raw_os_error(code))).is_ok())
        );
        assert!(unless_unsupported(Err(io::ErrorKind::StorageFull.into())).is_err());
    }
}
