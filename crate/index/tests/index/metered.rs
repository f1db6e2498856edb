//! A storage that records its reads, and can fail one.

use std::sync::{Arc, Mutex};
use std::{borrow::Cow, io, ops::Range};

use dowse_index::{Storage, StoredBlob, Writer};

use crate::host::Store;

pub const FAILURE: &str = "too many open files";

#[derive(Default)]
pub struct Meter {
    /// The number of the one read that fails.
    failing: Option<usize>,
    reads: Mutex<Vec<Read>>,
}

#[derive(Clone, Debug)]
pub struct Read {
    pub bytes: usize,
    pub ends_blob: bool,
}

pub struct Metered<'a> {
    store: &'a Store,
    meter: Arc<Meter>,
}

struct MeteredBlob(Vec<u8>, Arc<Meter>);

impl<'a> Metered<'a> {
    pub fn new(store: &'a Store, failing: Option<usize>) -> Self {
        Self { store, meter: Arc::new(Meter { failing, ..Meter::default() }) }
    }

    pub fn index(&self) -> Writer {
        Writer::open(&self.store.manifest, self).unwrap()
    }

    pub fn reads(&self) -> Vec<Read> {
        self.meter.reads.lock().unwrap().clone()
    }
}

impl Storage for Metered<'_> {
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn StoredBlob>>> {
        let bytes = self.store.blobs.get(name).cloned();
        Ok(bytes.map(|bytes| Arc::new(MeteredBlob(bytes, self.meter.clone())) as _))
    }
}

impl StoredBlob for MeteredBlob {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        let mut reads = self.1.reads.lock().unwrap();
        let fails = self.1.failing == Some(reads.len());
        let bytes = (range.end - range.start) as usize;
        reads.push(Read { bytes, ends_blob: range.end == self.size() });
        if fails { Err(io::Error::other(FAILURE)) } else { self.0.read(range) }
    }
}
