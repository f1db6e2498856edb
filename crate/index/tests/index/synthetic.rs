//! Projects whose blobs have many blocks, and yet take no time to parse.

use dowse_index::{JobKind, Key, Writer};
use dowse_types::{Chunk, ChunkKind, FileFacts, Lines, Outline, ReferencesBuilder, Vector};

use crate::host::{Folder, run_up_to};

/// File `n` has one function, `step{n}`, with a doc of so many bytes.
pub fn folder(files: usize, doc_bytes: usize) -> Folder {
    let mut folder = Folder::default();
    folder.parser = Some(parse);
    (0..files).for_each(|n| folder.write(&path(n), &text(n, doc_bytes)));
    folder
}

pub fn path(n: usize) -> String {
    format!("f{n:05}.txt")
}

/// Its doc hardly compresses, and has no words to stem.
pub fn text(n: usize, doc_bytes: usize) -> String {
    let marks = b"!%&()*+,-./:;<=>";
    let mark = |(at, byte): (usize, u8)| match at % 80 {
        79 => '\n',
        _ => char::from(marks[usize::from(byte) % marks.len()]),
    };
    let doc: String = noise(&n.to_string(), doc_bytes).into_iter().enumerate().map(mark).collect();
    format!("step{n}\n{doc}\n")
}

/// Parses what has changed in batches of so many files, and runs the jobs up to `last`.
pub fn refresh(folder: &Folder, index: &mut Writer, batch: usize, last: JobKind) {
    for files in index.begin_refresh(folder.listing(), false).chunks(batch) {
        index.add_batch(&folder.batch(files).0).unwrap();
    }
    run_up_to(index, last);
}

/// Its vectors are long, so that a few fill a block.
pub fn indexed(folder: &Folder, batch: usize) -> Writer {
    let mut index = Writer::default();
    refresh(folder, &mut index, batch, JobKind::Compact);
    let keys: Vec<Key> = index.take_texts(usize::MAX).iter().map(|text| text.key).collect();
    let vectors: Vec<Vector> = keys.iter().map(|key| vector(&key.to_string())).collect();
    index.add_vectors(&index.embedder().clone(), &keys, &vectors).unwrap();
    index
}

pub fn vector(seed: &str) -> Vector {
    Vector::quantize(&Vec::from_iter(noise(seed, 4_096).into_iter().map(|b| f32::from(b) - 127.5)))
}

fn noise(seed: &str, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    blake3::Hasher::new().update(seed.as_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}

fn parse(_path: &str, text: &str) -> FileFacts {
    let (name, doc) = text.split_once('\n').unwrap();
    let lines = Lines::new(1, text.lines().count() as u32);
    let file = Chunk { lines, name_line: 1, ..Chunk::default() };
    let function = Chunk {
        kind: ChunkKind::Function,
        name: name.into(),
        qualified_name: name.into(),
        card: name.into(),
        doc: doc.into(),
        parent: Some(0),
        ..file.clone()
    };
    let outline = Outline { chunks: vec![file, function], ..Outline::default() };
    FileFacts { outline, references: ReferencesBuilder::default().finish() }
}
