//! Reads parts of a browser's `Blob` without waiting, which only a worker may do.

use std::{borrow::Cow, io, ops::Range};

use dowse_index::StoredBlob;
use js_sys::Uint8Array;
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

use crate::convert::message_of;

/// The module has one thread, so this is never sent.
pub struct BrowserBlob {
    blob: SendWrapper<Blob>,
    size: u64,
}

impl BrowserBlob {
    pub fn new(blob: Blob) -> Self {
        Self { size: blob.size() as u64, blob: SendWrapper::new(blob) }
    }
}

impl StoredBlob for BrowserBlob {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        let read = || -> Result<Vec<u8>, JsValue> {
            let part = self.blob.slice_with_f64_and_f64(range.start as f64, range.end as f64)?;
            Ok(Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&part)?.into())
                .to_vec())
        };
        read().map(Cow::Owned).map_err(|thrown| io::Error::other(message_of(&thrown)))
    }
}
