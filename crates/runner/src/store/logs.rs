//! A map on disk that several processes add to, and that a crash cannot spoil.
//!
//! Each process appends to a log of its own in one folder, so nothing ever follows a torn record.
//! A record is its length, its checksum, and then its key, a line break and its value.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard},
};

use forecast::Records;
use sha2::{Digest, Sha256};

const HEADER: u64 = 16;
const LOG: &str = ".log";

/// The keys are in memory, and the values on disk.
pub(super) struct Logs {
    folder: PathBuf,
    /// How this process's log's name begins.
    signature: String,
    state: Mutex<State>,
}

struct State {
    index: BTreeMap<Vec<u8>, Span>,
    /// This process's log, once it has something to write.
    log: Option<(File, Arc<Path>)>,
}

/// Where a record's value is.
#[derive(Clone)]
struct Span {
    log: Arc<Path>,
    start: u64,
    length: u64,
}

impl Logs {
    /// Reads the keys of the logs whose names are `wanted`. The folder is made by the first write.
    pub(super) fn open(
        folder: PathBuf,
        signature: String,
        wanted: impl Fn(&str) -> bool,
    ) -> io::Result<Self> {
        let mut index = BTreeMap::new();
        if folder.exists() {
            for log in fs::read_dir(&folder)? {
                let log = log?;
                if log.file_name().to_str().is_some_and(|name| name.ends_with(LOG) && wanted(name)) {
                    scan(log.path().into(), &mut index)?;
                }
            }
        }
        Ok(Self { folder, signature, state: Mutex::new(State { index, log: None }) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics")
    }

    fn new_log(&self) -> io::Result<(File, Arc<Path>)> {
        fs::create_dir_all(&self.folder)?;
        let log = tempfile::Builder::new()
            .prefix(&self.signature)
            .suffix(LOG)
            .make_in(&self.folder, |path| File::create_new(path))?;
        let (file, path) = log.keep()?;
        Ok((file, path.into()))
    }
}

impl Records for Logs {
    fn contains(&self, key: &str) -> bool {
        self.state().index.contains_key(key.as_bytes())
    }

    fn get(&self, key: &str) -> io::Result<Vec<u8>> {
        let span = self.state().index.get(key.as_bytes()).cloned();
        let span = span.ok_or_else(|| io::Error::other("finished work has gone from the journal"))?;
        let (mut file, mut value) = (File::open(&span.log)?, vec![0; span.length as usize]);
        file.seek(SeekFrom::Start(span.start))?;
        file.read_exact(&mut value)?;
        Ok(value)
    }

    fn put(&self, key: &str, value: &[u8]) -> io::Result<()> {
        let body = [key.as_bytes(), b"\n", value].concat();
        let record = [&(body.len() as u64).to_le_bytes(), &checksum(&body), body.as_slice()].concat();
        let mut state = self.state();
        // Taken, so that a failed write is the last one to this log.
        let (mut file, log) = state.log.take().map_or_else(|| self.new_log(), Ok)?;
        file.write_all(&record)?;
        let length = value.len() as u64;
        state
            .index
            .insert(key.into(), Span { log: log.clone(), start: file.stream_position()? - length, length });
        state.log = Some((file, log));
        Ok(())
    }

    fn discard(self: Box<Self>) {
        drop(self.state);
        _ = fs::remove_dir_all(self.folder);
    }
}

fn checksum(body: &[u8]) -> [u8; 8] {
    let digest = Sha256::digest(body);
    std::array::from_fn(|byte| digest[byte])
}

/// Indexes a log's records up to the first that is torn or damaged.
fn scan(log: Arc<Path>, index: &mut BTreeMap<Vec<u8>, Span>) -> io::Result<()> {
    let file = match File::open(&log) {
        // Another process that does the same work has just discarded it.
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => file?,
    };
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
        let key = body.split(|&byte| byte == b'\n').next().filter(|_| checksum(&body) == header[1]);
        let Some(key) = key else { break };
        let skipped = key.len() as u64 + 1;
        let span = Span { log: log.clone(), start: start + skipped, length: length.saturating_sub(skipped) };
        index.insert(key.to_vec(), span);
        start += length + HEADER;
    }
    Ok(())
}
