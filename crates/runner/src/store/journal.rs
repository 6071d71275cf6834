//! Finished work, kept on disk until the results are in place.
//!
//! `.journal/<fingerprint>/<symbol's number>/` holds one log for each process that worked on the
//! symbol, so no two processes write one file, and nothing is ever appended after a torn record.
//! A record is its length, its checksum, and then its key and value in postcard's encoding.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use super::{Folder, PROGRAM_VERSION, json, manifest::Hashes};
use crate::{
    conclude::Ending,
    error::{AtPath, Result},
    plan::{Plan, Unit},
    sweep::Outcome,
};

const HEADER: u64 = 16;

/// The journal of one experiment on one set of data.
pub(crate) struct Journal(PathBuf);

impl Journal {
    /// Other settings, data or program versions have another fingerprint, and so another journal.
    pub(crate) fn new(folder: &Folder, settings: &str, data: &Hashes) -> Self {
        let fingerprint = Sha256::digest(json(&(PROGRAM_VERSION, settings, data)));
        Self(folder.path.join(".journal").join(format!("{fingerprint:.32x}")))
    }

    /// Reads what all processes have finished of the symbol at this position.
    pub(crate) fn symbol(&self, number: usize) -> Result<SymbolJournal> {
        let folder = self.0.join(number.to_string());
        let mut index = BTreeMap::new();
        if folder.exists() {
            for log in fs::read_dir(&folder).reading(&folder)? {
                let log = log.reading(&folder)?.path();
                scan(log.as_path().into(), &mut index).reading(&log)?;
            }
        }
        Ok(SymbolJournal { folder, state: Mutex::new(State { index, log: None }) })
    }

    pub(crate) fn remove(self) -> Result<()> {
        fs::remove_dir_all(&self.0).writing(&self.0)?;
        // This fails, as it should, while an unfinished run with other settings has its journal here.
        _ = self.0.parent().map(fs::remove_dir);
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Key {
    Unit(Unit),
    Ending,
}

/// Where a record's key and value are.
#[derive(Clone)]
struct Span {
    log: Arc<Path>,
    start: u64,
    length: u64,
}

struct State {
    index: BTreeMap<Key, Span>,
    /// This process's log, once it has something to write.
    log: Option<(File, Arc<Path>)>,
}

/// The finished work on one symbol.
pub(crate) struct SymbolJournal {
    folder: PathBuf,
    state: Mutex<State>,
}

impl SymbolJournal {
    pub(crate) fn has(&self, unit: Unit) -> bool {
        self.state().index.contains_key(&Key::Unit(unit))
    }

    pub(crate) fn has_ending(&self) -> bool {
        self.state().index.contains_key(&Key::Ending)
    }

    pub(crate) fn write_unit(&self, unit: Unit, outcomes: &[&Outcome]) -> Result<()> {
        self.write(Key::Unit(unit), &outcomes).writing(&self.folder)
    }

    pub(crate) fn write_ending(&self, ending: &Ending) -> Result<()> {
        self.write(Key::Ending, ending).writing(&self.folder)
    }

    /// Every outcome of one fold, in the grid's order.
    pub(crate) fn outcomes(&self, plan: &Plan, fold: usize) -> Result<Vec<Outcome>> {
        let mut outcomes: Vec<Outcome> = Vec::new();
        for unit in plan.units_of(fold) {
            outcomes.extend(self.read::<Vec<Outcome>>(Key::Unit(unit)).reading(&self.folder)?);
        }
        outcomes.sort_by_key(|outcome| outcome.config);
        Ok(outcomes)
    }

    pub(crate) fn ending(&self) -> Result<Ending> {
        self.read(Key::Ending).reading(&self.folder)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics")
    }

    fn write(&self, key: Key, value: &impl Serialize) -> io::Result<()> {
        let body = postcard::to_allocvec(&(key, value)).map_err(io::Error::other)?;
        let length = body.len() as u64;
        let record = [&length.to_le_bytes(), &checksum(&body), body.as_slice()].concat();
        let mut state = self.state();
        // Taken, so that a failed write is the last one to this log.
        let (mut file, log) = state.log.take().map_or_else(|| self.new_log(), Ok)?;
        let start = file.stream_position()? + HEADER;
        file.write_all(&record)?;
        state.index.insert(key, Span { log: log.clone(), start, length });
        state.log = Some((file, log));
        Ok(())
    }

    fn new_log(&self) -> io::Result<(File, Arc<Path>)> {
        fs::create_dir_all(&self.folder)?;
        let log = tempfile::Builder::new()
            .prefix("")
            .suffix(".log")
            .make_in(&self.folder, |path| File::create_new(path))?;
        let (file, path) = log.keep()?;
        Ok((file, path.into()))
    }

    fn read<T: DeserializeOwned>(&self, key: Key) -> io::Result<T> {
        let span = self
            .state()
            .index
            .get(&key)
            .cloned()
            .ok_or_else(|| io::Error::other("finished work has gone from the journal"))?;
        let (mut file, mut body) = (File::open(&span.log)?, vec![0; span.length as usize]);
        file.seek(SeekFrom::Start(span.start))?;
        file.read_exact(&mut body)?;
        postcard::from_bytes::<(Key, T)>(&body).map(|(_, value)| value).map_err(io::Error::other)
    }
}

fn checksum(body: &[u8]) -> [u8; 8] {
    let digest = Sha256::digest(body);
    std::array::from_fn(|byte| digest[byte])
}

/// Indexes a log's records up to the first that is torn or damaged.
fn scan(log: Arc<Path>, index: &mut BTreeMap<Key, Span>) -> io::Result<()> {
    let file = File::open(&log)?;
    let (size, mut file) = (file.metadata()?.len(), BufReader::new(file));
    let (mut start, mut body) = (HEADER, Vec::new());
    while start <= size {
        let mut header = [[0; 8]; 2];
        file.read_exact(header.as_flattened_mut())?;
        let length = u64::from_le_bytes(header[0]);
        if length > size - start {
            break;
        }
        body.resize(length as usize, 0);
        file.read_exact(&mut body)?;
        let Some((key, _)) = postcard::take_from_bytes(&body).ok().filter(|_| checksum(&body) == header[1])
        else {
            break;
        };
        index.insert(key, Span { log: log.clone(), start, length });
        start += length + HEADER;
    }
    Ok(())
}
