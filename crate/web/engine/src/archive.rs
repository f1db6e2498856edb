//! A zip archive, read from the disk as needed.

use std::{
    cell::RefCell,
    io::{self, Read, Seek, SeekFrom},
};

use async_trait::async_trait;
use dowse_engine::{Error, FileContent, Result, Source, SourceKind};
use dowse_index::StoredBlob;
use dowse_intake::{Archive, Files, Listings, Overrides, Walked};
use dowse_types::FileEntry;
use web_sys::Blob;

use crate::blob::BrowserBlob;

pub struct ZipSource {
    name: String,
    archive: Result<RefCell<Archive<BlobReader>>>,
}

impl ZipSource {
    /// It is named after the one folder that holds everything, or else `name`.
    pub fn new(file: Blob, name: String) -> Self {
        let file = BrowserBlob::new(file);
        let reader = BlobReader {
            size: file.size(),
            file,
            position: 0,
            window: Vec::new(),
            window_start: 0,
        };
        let archive = Archive::open(reader).map_err(Error::from);
        let name = archive.as_ref().ok().and_then(Archive::root_name).map_or(name, str::to_owned);
        Self { name, archive: archive.map(RefCell::new) }
    }
}

#[async_trait(?Send)]
impl Source for ZipSource {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn kind(&self) -> SourceKind {
        SourceKind::Zip
    }

    async fn walk(
        &self,
        overrides: Overrides,
        _: &mut Listings,
        _: &dyn Fn(usize),
    ) -> Result<Walked> {
        Ok(self.archive.as_ref().map_err(Error::clone)?.borrow_mut().walk(overrides)?)
    }

    async fn read(&self, files: Vec<FileEntry>, most: u64) -> Result<Vec<FileContent>> {
        let mut archive = self.archive.as_ref().map_err(Error::clone)?.borrow_mut();
        let read = |file: &FileEntry| {
            archive
                .read_start(&file.path, most)?
                .ok_or_else(|| "it is not in the archive".to_owned())
        };
        Ok(files.iter().map(read).collect())
    }
}

/// Unlike a `BufReader`, this keeps what it has read across the seek before each member.
struct BlobReader {
    file: BrowserBlob,
    size: u64,
    position: u64,
    window: Vec<u8>,
    window_start: u64,
}

impl BlobReader {
    const WINDOW_BYTES: u64 = 512 << 10;

    fn load(&self, start: u64) -> io::Result<Vec<u8>> {
        Ok(self.file.read(start..self.size.min(start + Self::WINDOW_BYTES))?.into_owned())
    }
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        let start = self.position - self.position % Self::WINDOW_BYTES;
        if self.window.is_empty() || self.window_start != start {
            let changed = |_| io::Error::other("the archive changed while it was being read");
            (self.window, self.window_start) = (self.load(start).map_err(changed)?, start);
        }
        let mut rest = self.window.get((self.position - start) as usize..).unwrap_or_default();
        let count = rest.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for BlobReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
