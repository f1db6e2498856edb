//! A zip archive as a project, such as a download from GitHub.

use std::{
    collections::BTreeMap,
    io::{self, Read, Seek, SeekFrom},
};

use dowse_types::Skipped;
use zip::ZipArchive;

use crate::{
    Entry, EntryKind, Error, Files, Folders, Overrides, Walked,
    content::unreadable,
    limits::{FOLDER_DEPTH, FORCED_FILE_BYTES, UNPACKED_BYTES},
    walk,
};

/// Where macOS puts the resource forks of what it compresses.
const RESOURCE_FORKS: &str = "__MACOSX/";

/// If everything in the archive lies in one folder, that folder is the project's root.
pub struct Archive<R> {
    zip: ZipArchive<R>,
    root_name: Option<String>,
    members: BTreeMap<String, Member>,
    /// Members whose paths lead out of the archive.
    strays: Vec<Skipped>,
}

struct Member {
    number: usize,
    size: u64,
    is_link: bool,
}

impl<R: Read + Seek> Archive<R> {
    /// Reads the table of contents only.
    pub fn open(mut reader: R) -> Result<Self, Error> {
        let damaged = |error: zip::result::ZipError| Error::DamagedArchive(error.to_string());
        let is_cut = is_cut_short(&mut reader).unwrap_or(false);
        let zip = ZipArchive::new(reader)
            .map_err(|error| if is_cut { Error::CutArchive } else { damaged(error) })?;
        let (mut members, mut strays) = (BTreeMap::new(), Vec::new());
        for number in 0..zip.len() {
            let entry = zip.by_index_data(number).map_err(damaged)?;
            if entry.encrypted() {
                return Err(Error::EncryptedArchive);
            }
            // Some tools of Windows use `\`.
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            let names: Vec<&str> = name.split('/').filter(|n| !matches!(*n, "" | ".")).collect();
            if name.ends_with('/') || names.is_empty() || name.starts_with(RESOURCE_FORKS) {
                continue;
            }
            if names.contains(&"..") || names.len() > 2 * FOLDER_DEPTH {
                strays.push(unreadable(&name, "its path does not lead into the archive"));
                continue;
            }
            let member = Member { number, size: entry.size(), is_link: entry.is_symlink() };
            members.insert(names.join("/"), member);
        }
        let root_name = only_folder(&members);
        if let Some(root) = &root_name {
            let inside = |(path, member): (String, _)| (path[root.len() + 1..].to_owned(), member);
            members = members.into_iter().map(inside).collect();
        }
        Ok(Self { zip, root_name, members, strays })
    }

    /// The name of the one folder that holds everything, if there is one.
    pub fn root_name(&self) -> Option<&str> {
        self.root_name.as_deref()
    }

    pub fn walk(&mut self, overrides: Overrides) -> Result<Walked, Error> {
        let mut walked = walk(self, overrides)?;
        if walked.listing.files.iter().map(|file| file.size).sum::<u64>() > UNPACKED_BYTES {
            return Err(Error::ArchiveTooLarge);
        }
        walked.listing.skipped.extend(self.strays.iter().cloned());
        walked.listing.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(walked)
    }

    /// Unpacks a listed file.
    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, Skipped> {
        let bytes = self.read_start(path, FORCED_FILE_BYTES + 1);
        let bytes = bytes.and_then(|found| found.ok_or_else(|| "it is not in the archive".into()));
        bytes.map_err(|cause| unreadable(path, cause))
    }
}

impl<R: Read + Seek> Folders for Archive<R> {
    fn list(&mut self, folder: &str) -> Result<Vec<Entry>, String> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut entries = Vec::new();
        let mut from = prefix.clone();
        while let Some((path, member)) = self.members.range(from..).next()
            && let Some(rest) = path.strip_prefix(&prefix)
        {
            let (name, kind, size) = match rest.split_once('/') {
                Some((name, _)) => (name, EntryKind::Folder, 0),
                None if member.is_link => (rest, EntryKind::Link, 0),
                None => (rest, EntryKind::File, member.size),
            };
            // `0` follows `/`, so this jumps over all that is in a subfolder.
            let successor = if kind == EntryKind::Folder { '0' } else { '\0' };
            from = format!("{prefix}{name}{successor}");
            entries.push(Entry { name: name.to_owned(), kind, size, modified: 0 });
        }
        Ok(entries)
    }
}

impl<R: Read + Seek> Files for Archive<R> {
    fn read_start(&mut self, path: &str, most: u64) -> Result<Option<Vec<u8>>, String> {
        let Some(member) = self.members.get(path) else { return Ok(None) };
        let file = self.zip.by_index(member.number).map_err(|error| error.to_string())?;
        let mut bytes = Vec::new();
        // The limits were checked against the declared size, so a member gets no more than that.
        let mut bounded = file.take(most.min(member.size.saturating_add(1)));
        bounded.read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        if bytes.len() as u64 > member.size {
            return Err("it is larger than the archive says".to_owned());
        }
        Ok(Some(bytes))
    }
}

/// Whether it begins as a zip does, but lacks the record that ends one.
fn is_cut_short(reader: &mut (impl Read + Seek)) -> io::Result<bool> {
    /// That record, with the longest comment.
    const END_BYTES: u64 = 22 + u16::MAX as u64;
    let (mut head, mut tail) = ([0; 4], Vec::new());
    reader.read_exact(&mut head)?;
    let size = reader.seek(SeekFrom::End(0))?;
    reader.seek(SeekFrom::Start(size.saturating_sub(END_BYTES)))?;
    reader.read_to_end(&mut tail)?;
    reader.rewind()?;
    Ok(head == *b"PK\x03\x04" && !tail.windows(4).any(|bytes| bytes == b"PK\x05\x06"))
}

fn only_folder(members: &BTreeMap<String, Member>) -> Option<String> {
    let mut tops = members.keys().map(|path| path.split_once('/').map(|(top, _)| top));
    let first = tops.next()??;
    tops.all(|top| top == Some(first)).then(|| first.to_owned())
}
