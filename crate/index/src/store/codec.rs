//! Values to bytes and back: postcard, with or without DEFLATE.

use std::io::{Read, Write};

use flate2::{Compression, bufread::DeflateDecoder, write::DeflateEncoder};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::error::check;
use crate::{Error, Result};

/// Far above any real section, and low enough that a forged one cannot exhaust the memory.
const MAX_INFLATED: u64 = 512 << 20;
/// Level 6 saves a twentieth more, in twice the time.
const LEVEL: Compression = Compression::new(3);

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("stored types have sequences of known length")
}

/// For a value that is too large to hold twice.
pub fn encode_to(value: &impl Serialize, out: impl Write) -> Result<()> {
    postcard::to_io(value, out).map(drop).map_err(Error::unreadable)
}

pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(Error::damaged)
}

pub fn pack(value: &impl Serialize) -> Vec<u8> {
    deflate(&encode(value))
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    decode(&inflate(bytes)?)
}

pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::with_capacity(bytes.len() / 3), LEVEL);
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any write")
}

pub fn inflate(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut inflated = Vec::with_capacity(bytes.len().saturating_mul(4));
    let mut decoder = DeflateDecoder::new(bytes).take(MAX_INFLATED);
    decoder.read_to_end(&mut inflated).map_err(Error::damaged)?;
    check(decoder.limit() > 0, "a section is too large")?;
    Ok(inflated)
}
