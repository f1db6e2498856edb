//! A zip archive, read from the disk as needed.

use std::io::{self, Read, Seek, SeekFrom};

use dowse_intake::{Files, Overrides, Walked, limits};
use js_sys::Uint8Array;
use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

use crate::failure::Failure;
use crate::to_js;

#[wasm_bindgen]
pub struct Archive(dowse_intake::Archive<BlobReader>);

#[wasm_bindgen]
impl Archive {
    #[wasm_bindgen(constructor)]
    pub fn new(file: Blob) -> Result<Self, Failure> {
        let size = file.size() as u64;
        let reader = BlobReader { file, size, position: 0, window: Vec::new(), window_start: 0 };
        Ok(Self(dowse_intake::Archive::open(reader)?))
    }

    /// The name of the one folder that holds everything, if there is one.
    #[wasm_bindgen(js_name = rootName)]
    pub fn root_name(&self) -> Option<String> {
        self.0.root_name().map(str::to_owned)
    }

    pub fn walk(&mut self, overrides: Ts<Overrides>) -> Result<Ts<Walked>, Failure> {
        to_js(&self.0.walk(overrides.to_rust()?)?)
    }

    /// A listed file's bytes, or only the first `most`, or why they cannot be had.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array | string")]
    pub fn read(&mut self, path: &str, most: Option<u32>) -> JsValue {
        match self.0.read_start(path, most.map_or(limits::FORCED_FILE_BYTES + 1, u64::from)) {
            Ok(Some(bytes)) => Uint8Array::from(&bytes[..]).into(),
            Ok(None) => "it is not in the archive".into(),
            Err(cause) => cause.into(),
        }
    }
}

/// Unlike a `BufReader`, this keeps what it has read across the seek before each member.
struct BlobReader {
    file: Blob,
    size: u64,
    position: u64,
    window: Vec<u8>,
    window_start: u64,
}

impl BlobReader {
    const WINDOW_BYTES: u64 = 512 << 10;

    fn load(&self, start: u64) -> Result<Vec<u8>, JsValue> {
        let end = self.size.min(start + Self::WINDOW_BYTES);
        let part = self.file.slice_with_f64_and_f64(start as f64, end as f64)?;
        Ok(Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&part)?.into()).to_vec())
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
