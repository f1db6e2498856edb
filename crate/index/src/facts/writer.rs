//! Makes a segment.

use dowse_types::{FileFacts, Lines, References, Source};

use super::postings::{Fields, PostingsWriter};
use super::segment::{Digest, FileRecord, Header, REVISIONS};
use crate::Key;
use crate::store::{Sections, codec};

#[derive(Default)]
pub(super) struct SegmentWriter {
    /// Whether some facts are copied from a segment of other revisions.
    pub outdated: bool,
    files: Vec<FileRecord>,
    references: Vec<References>,
    sources: Vec<Vec<u8>>,
    postings: PostingsWriter,
}

impl SegmentWriter {
    /// Returns the file's slot.
    pub fn add(
        &mut self,
        path: &str,
        key: Key,
        source: &Source,
        deflated_source: Vec<u8>,
        facts: FileFacts,
    ) -> usize {
        let FileFacts { outline, references } = facts;
        let (folders, file_name) = path.rsplit_once('/').unwrap_or(("", path));
        let stem = file_name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty());
        let mut digests = Vec::with_capacity(outline.chunks.len());
        for (chunk, own_lines) in outline.chunks.iter().zip(outline.own_lines()) {
            let body = own_text(source, &own_lines);
            let (name, owner) = match chunk.parent {
                None => (stem.map_or(file_name, |(stem, _)| stem), folders),
                Some(_) => {
                    let owner = chunk.qualified_name.strip_suffix(&chunk.name);
                    (chunk.name.as_str(), owner.unwrap_or_default())
                }
            };
            let symbol = chunk.kind.is_definition().then_some(name);
            let (signature, doc) = (&chunk.signature, &chunk.doc);
            let lengths =
                self.postings.add(Fields { symbol, name, owner, signature, doc, body: &body });
            let content = Key::of([&chunk.qualified_name, "\0", &body].concat());
            digests.push(Digest { card: Key::of(&chunk.card), content, lengths });
        }
        self.files.push(FileRecord {
            path: path.to_owned(),
            key,
            text_bytes: source.text().len() as u32,
            line_count: source.line_count(),
            outline,
            digests,
        });
        self.references.push(references);
        self.sources.push(deflated_source);
        self.files.len() - 1
    }

    pub fn finish(self) -> Vec<u8> {
        let revisions = if self.outdated { Default::default() } else { REVISIONS };
        let header = codec::pack(&Header { revisions, files: self.files });
        let references = codec::pack(&self.references);
        let (dictionary, postings) = self.postings.finish();
        let sections = [&header, &references, &dictionary, &postings].into_iter();
        Sections::join(sections.chain(&self.sources).map(Vec::as_slice))
    }
}

/// The text of a chunk without that of its members.
pub(crate) fn own_text(source: &Source, own_lines: &[Lines]) -> String {
    own_lines.iter().map(|&lines| source.lines(lines)).collect::<Vec<_>>().join("\n")
}
