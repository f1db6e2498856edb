//! The bytes of format 2, as `docs/format.md` gives them. Never change them to make a test pass.

use std::collections::{BTreeMap, BTreeSet};

use dowse_types::{SkipCause, Skipped};

use super::*;
use crate::facts::{Catalog, Content, Entry, Place, Stamp};
use crate::store::{Blob, Sections, codec};
use crate::vectors::Table;
use crate::{Key, Note};

/// Of `abc`: the first eight bytes of its BLAKE3 hash.
const KEY: &[u8] = b"\x64\x37\xb3\xac\x38\x46\x51\x33";

fn inflated(bytes: &[u8]) -> Vec<u8> {
    codec::inflate(bytes).unwrap()
}

#[test]
fn the_layout_of_text() {
    // `x` and a line end, as one uncompressed block of DEFLATE.
    let text = b"\x01\x02\x00\xfd\xffx\n";
    let mut writer = SourcesWriter::default();
    writer.add("a.inc", Key::of("abc"), Some("php"), text.to_vec());
    let blob = Blob::new(writer.finish());
    assert_eq!(Sources::open(blob.clone()).unwrap().text(0).unwrap(), "x\n");

    let sections = Sections::open(blob.clone(), 2).unwrap();
    let checksum = blake3::hash(text);
    let records = [b"\x01\x05a.inc", KEY, b"\x01\x03php", &checksum.as_bytes()[..8]];
    assert_eq!(inflated(sections.get(0)), records.concat());
    let first = sections.get(0);
    assert_eq!(*blob.bytes, [&[2, first.len() as u8], first, b"\x07", text].concat());
}

#[test]
fn the_layout_of_the_catalog() {
    let skipped = |path: &str, folder, cause| Skipped {
        path: path.into(),
        folder,
        cause,
        reason: "why".into(),
    };
    let stamp = Stamp { size: 300, modified: 5, forced: true, intake_revision: 7 };
    let entry = |content| Entry { stamp, content };
    let catalog = Catalog {
        listed: true,
        files: BTreeMap::from([
            ("a".into(), entry(Content::Indexed(Place { sources: "blob".into(), slot: 9 }))),
            ("b".into(), entry(Content::Skipped(skipped("b", false, SkipCause::TooLarge)))),
        ]),
        unread: vec![skipped("c", true, SkipCause::Link)],
        pending: ["d".into()].into(),
    };
    let bytes = b"\x01\
        \x02\
        \x01a\xac\x02\x05\x01\x07\x00\x04blob\x09\
        \x01b\xac\x02\x05\x01\x07\x01\x09too_large\x03why\
        \x01\x01c\x01\x04link\x03why\
        \x01\x01d";
    assert_eq!(inflated(&catalog::encode(&catalog)), bytes);
    let read = catalog::decode(&codec::deflate(bytes)).unwrap();
    assert!(read.files == catalog.files && read.unread == catalog.unread);
    assert!(read.listed && read.pending == catalog.pending);
}

#[test]
fn a_skip_cause_of_a_later_release_keeps_its_reason() {
    let bytes = codec::deflate(b"\x01\x00\x01\x01c\x01\x05novel\x03why\x00");
    assert_eq!(catalog::decode(&bytes).unwrap().unread[0].reason, "why");
}

#[test]
fn the_layout_of_notes() {
    let note = Note { inferred_type: Some("int".into()), doc: None, summary: Some("Sums.".into()) };
    let notes = BTreeMap::from([(Key::of("abc"), note)]);
    let bytes = [b"\x01", KEY, b"\x01\x03int\x00\x01\x05Sums."].concat();
    assert_eq!(inflated(&notes::encode(&notes)), bytes);
    assert_eq!(notes::decode(&codec::deflate(&bytes)).unwrap(), notes);
}

#[test]
fn the_layout_of_anchors() {
    let (file, content) = (Key::of("abc"), Key::default());
    let anchors = BTreeSet::from([Anchor { file, line: 300, name: "sum".into(), content }]);
    let bytes = [b"\x01", KEY, b"\xac\x02\x03sum", &[0; 8]].concat();
    assert_eq!(inflated(&anchors::encode(&anchors)), bytes);
    assert_eq!(anchors::decode(&codec::deflate(&bytes)).unwrap(), anchors);
}

#[test]
fn the_layout_of_vectors() {
    let vector = dowse_types::Vector { scale: 0.5, values: vec![1, -1] };
    let table = Table::new([(Key::of("abc"), (&vector).into())]).unwrap();
    let bytes = [b"\x02\x0e\x02\x01", KEY, b"\x00\x00\x00\x3f\x02\x01\xff"].concat();
    assert_eq!(*table.blob().bytes, bytes);
}
