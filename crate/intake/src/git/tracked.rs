//! The paths in git's index, as `gitformat-index(5)` lays it out.
//!
//! `gix-index` would bring git's objects, locks and hashes into the page's download, and reads a
//! split index only from a disk. Nothing but the names is needed here.

/// Before an entry's hash: its times, device, inode, mode, owner, group and size.
const STAT_BYTES: usize = 40;
/// SHA-1 and SHA-256. The file does not say which it uses, but only one makes it add up.
const HASH_BYTES: [usize; 2] = [20, 32];
const HAS_MORE_FLAGS: u16 = 0x4000;
const LENGTH_BITS: u16 = 0x0fff;
/// Version 4 can spell a long name in a few bytes, so names are bounded apart from the file.
const ALL_NAMES_BYTES: usize = 256 << 20;

/// The files and submodules that a repository tracks, from the top of its work tree.
#[derive(Default)]
pub(super) struct Tracked {
    /// In order, and in lower case if case is ignored.
    paths: Vec<Vec<u8>>,
    ignores_case: bool,
}

impl Tracked {
    /// `read` gives a file of the git folder by its name. An index that cannot be read tracks
    /// nothing, which errs towards leaving files out.
    pub fn read(ignores_case: bool, mut read: impl FnMut(&str) -> Option<Vec<u8>>) -> Self {
        let mut paths = all_paths(&mut read).unwrap_or_default();
        if ignores_case {
            paths.iter_mut().for_each(|path| path.make_ascii_lowercase());
        }
        paths.sort_unstable();
        Self { paths, ignores_case }
    }

    pub fn has(&self, path: &str) -> bool {
        self.paths.binary_search(&self.key(path)).is_ok()
    }

    pub fn has_any_in(&self, folder: &str) -> bool {
        let start = self.key(&format!("{folder}/"));
        let first = self.paths.partition_point(|path| *path < start);
        self.paths.get(first).is_some_and(|path| path.starts_with(&start))
    }

    fn key(&self, path: &str) -> Vec<u8> {
        if self.ignores_case { path.as_bytes().to_ascii_lowercase() } else { path.into() }
    }
}

fn all_paths(read: &mut impl FnMut(&str) -> Option<Vec<u8>>) -> Option<Vec<Vec<u8>>> {
    let bytes = read("index")?;
    let IndexFile { mut paths, link } = IndexFile::parse(&bytes)?;
    // A split index holds only what differs from a shared one.
    if let Some((hash, deletions)) = link.filter(|(hash, _)| hash.iter().any(|&byte| byte != 0)) {
        let hex: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        let shared = IndexFile::parse(&read(&format!("sharedindex.{hex}"))?)?.paths;
        let is_deleted = bitmap(Reader(deletions), shared.len())?;
        paths.extend(shared.into_iter().zip(is_deleted).filter(|kept| !kept.1).map(|kept| kept.0));
    }
    Some(paths)
}

struct IndexFile<'a> {
    paths: Vec<Vec<u8>>,
    /// The hash of a shared index, and a bitmap of its entries that are deleted.
    link: Option<(&'a [u8], &'a [u8])>,
}

impl<'a> IndexFile<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        HASH_BYTES.into_iter().find_map(|hash_bytes| Self::parse_with(bytes, hash_bytes))
    }

    fn parse_with(bytes: &'a [u8], hash_bytes: usize) -> Option<Self> {
        let mut reader = Reader(bytes.strip_prefix(b"DIRC")?);
        let version = reader.u32().filter(|version| (2..=4).contains(version))?;
        let (mut paths, mut room) = (Vec::<Vec<u8>>::new(), ALL_NAMES_BYTES);
        for _ in 0..reader.u32()? {
            let previous = paths.last().map_or(&[][..], Vec::as_slice);
            let path = reader.entry(version, hash_bytes, previous)?;
            room = room.checked_sub(path.len())?;
            paths.push(path);
        }
        let mut link = None;
        while reader.0.len() != hash_bytes {
            let (signature, length) = (reader.take(4)?, reader.u32()?);
            let extension = reader.take(length as usize)?;
            if signature == b"link" {
                link = extension.split_at_checked(hash_bytes);
            }
        }
        Some(Self { paths, link })
    }
}

/// The first `length` bits of an EWAH bitmap: runs of equal words, each followed by literal ones.
fn bitmap(mut reader: Reader, length: usize) -> Option<Vec<bool>> {
    let (_bit_count, words) = (reader.u32()?, reader.u32()?);
    let mut words = Reader(reader.take((words as usize).checked_mul(8)?)?);
    let mut bits = Vec::new();
    while let Some(marker) = words.u64().filter(|_| bits.len() < length) {
        let run = (u64::from((marker >> 1) as u32) * 64).min(length as u64);
        bits.resize(bits.len() + run as usize, marker & 1 == 1);
        for _ in 0..marker >> 33 {
            let word = words.u64()?;
            bits.extend((0..64).map(|bit| word >> bit & 1 == 1));
        }
    }
    bits.resize(length, false);
    Some(bits)
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn entry(&mut self, version: u32, hash_bytes: usize, previous: &[u8]) -> Option<Vec<u8>> {
        let before = self.0.len();
        self.take(STAT_BYTES + hash_bytes)?;
        let flags = u16::from_be_bytes(self.array()?);
        self.take(if flags & HAS_MORE_FLAGS == 0 { 0 } else { 2 })?;
        let kept = if version == 4 { previous.len().checked_sub(self.varint()?)? } else { 0 };
        let own = self.take(self.0.iter().position(|&byte| byte == 0)?)?;
        self.take(if version == 4 { 1 } else { 8 - (before - self.0.len()) % 8 })?;
        let path = [&previous[..kept], own].concat();
        (path.len().min(LENGTH_BITS.into()) == usize::from(flags & LENGTH_BITS)).then_some(path)
    }

    fn varint(&mut self) -> Option<usize> {
        let mut value = 0usize;
        loop {
            let [byte] = self.array()?;
            value |= usize::from(byte & 0x7f);
            if byte < 0x80 {
                return Some(value);
            }
            value = value.checked_add(1)?.checked_mul(0x80)?;
        }
    }

    fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_be_bytes)
    }

    fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_be_bytes)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }
}
