//! Where finished work is kept, so that it is done once and need not stay in memory.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Mutex, MutexGuard},
};

use serde::{Serialize, de::DeserializeOwned};

/// Named sets of records. A cache belongs to one design on one panel: a run trusts what it finds there.
pub trait Cache: Sync {
    /// The records under `name`, a relative path. There are none until some are put.
    fn open(&self, name: &str) -> io::Result<Box<dyn Records>>;
}

/// Bytes by key. A record that is lost between runs is made again.
pub trait Records: Send + Sync {
    /// Whether there is a record under `key`.
    fn contains(&self, key: &str) -> bool;
    /// The record under `key`.
    fn get(&self, key: &str) -> io::Result<Vec<u8>>;
    /// Adds a record.
    fn put(&self, key: &str, value: &[u8]) -> io::Result<()>;
    /// Gives back the space, if it can.
    fn discard(self: Box<Self>);
}

impl dyn Records {
    pub(crate) fn read<T: DeserializeOwned>(&self, key: &str) -> io::Result<T> {
        postcard::from_bytes(&self.get(key)?).map_err(io::Error::other)
    }

    pub(crate) fn write(&self, key: &str, value: &impl Serialize) -> io::Result<()> {
        self.put(key, &postcard::to_allocvec(value).map_err(io::Error::other)?)
    }
}

/// A cache that lasts as long as it is held.
#[derive(Default)]
pub struct Memory(Mutex<BTreeMap<String, InMemory>>);

#[derive(Clone, Default)]
struct InMemory(Arc<Mutex<BTreeMap<String, Vec<u8>>>>);

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panics")
}

impl Cache for Memory {
    fn open(&self, name: &str) -> io::Result<Box<dyn Records>> {
        Ok(Box::new(locked(&self.0).entry(name.to_owned()).or_default().clone()))
    }
}

impl Records for InMemory {
    fn contains(&self, key: &str) -> bool {
        locked(&self.0).contains_key(key)
    }

    fn get(&self, key: &str) -> io::Result<Vec<u8>> {
        locked(&self.0).get(key).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn put(&self, key: &str, value: &[u8]) -> io::Result<()> {
        locked(&self.0).insert(key.to_owned(), value.to_vec());
        Ok(())
    }

    fn discard(self: Box<Self>) {
        locked(&self.0).clear();
    }
}
