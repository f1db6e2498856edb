//! Hashes that are stored, and so depend on no seed and no release of a library.

use std::hash::{Hash, Hasher};

/// A few bits of a hash. Two things may share a key, which costs time but never changes an answer.
pub(crate) type Key = u32;
pub(crate) const KEY_BITS: u32 = 21;

pub(crate) fn key(hash: u64) -> Key {
    (hash >> (64 - KEY_BITS)) as Key
}

pub(crate) fn key_of(name: &str) -> Key {
    key(hash_of(name))
}

pub(crate) fn hash_of(value: impl Hash) -> u64 {
    let mut mixer = Mixer(0);
    value.hash(&mut mixer);
    mixer.0
}

/// A step of SplitMix64. The order of the two matters.
pub(crate) fn mix(state: u64, next: u64) -> u64 {
    let mut hash = (state.rotate_left(23) ^ next).wrapping_add(0x9e37_79b9_7f4a_7c15);
    hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ hash >> 31
}

struct Mixer(u64);

impl Hasher for Mixer {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        self.0 = bytes.chunks(8).map(word).fold(self.0, mix);
    }

    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    fn write_u64(&mut self, number: u64) {
        self.0 = mix(self.0, number);
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }
}
