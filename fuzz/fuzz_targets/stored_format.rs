//! Alters a stored index and mends its checksums, so that the readers behind them are reached.
#![no_main]

use std::{collections::BTreeMap, sync::LazyLock};

use dowse_fuzz::{SAMPLE, ask, index_of, rebuild, some_vector};
use dowse_index::{Commit, Index};
use dowse_search::Searcher;
use dowse_types::ChunkMode;
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec};

/// The bytes of a manifest before its JSON (magic and version), and after it (hash).
const HEAD: usize = 12;
const TAIL: usize = 32;

static STORED: LazyLock<Commit> = LazyLock::new(|| {
    let mut index = index_of(SAMPLE);
    let batch = index.take_texts(usize::MAX, None).unwrap().unwrap();
    let vectors = vec![some_vector(); batch.keys.len()];
    index.add_vectors(&index.embedder().clone(), &batch.keys, &vectors).unwrap();
    index.next_commit().unwrap()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    _ = Index::import(input);
    let [blob, section, edits @ ..] = input else { return };
    let mut blobs: BTreeMap<String, Vec<u8>> =
        STORED.put.iter().map(|blob| (blob.name.clone(), blob.bytes.to_vec())).collect();
    let old = &STORED.put[usize::from(*blob) % STORED.put.len()];
    let altered = alter_blob(&old.bytes, usize::from(*section), edits);
    let name = blake3::hash(&altered).to_hex()[..old.name.len()].to_owned();
    let manifest = manifest_with(&old.name, &name);
    blobs.insert(name, altered);

    let Ok(mut index) = Index::open(&manifest, |name| blobs.get(name).cloned()) else { return };
    rebuild(&mut index);
    _ = index.run_jobs();
    _ = index.export("sample");
    let searcher = Searcher::new(&index);
    for query in ["send message", "/e/", "outbox.py:10", "like:render", "@Outbox", "overview"] {
        ask(searcher, query);
    }
    _ = (searcher.overview(), searcher.callers("send"), searcher.file("shop/outbox.py"));
    _ = (searcher.chunk_rows(ChunkMode::Signature).count(), searcher.call_rows().count());
});

/// As in an import, the call graph is not taken on trust but made again.
fn manifest_with(old_name: &str, new_name: &str) -> Vec<u8> {
    let json = str::from_utf8(&STORED.manifest[HEAD..STORED.manifest.len() - TAIL]).unwrap();
    let mut json: serde_json::Value =
        serde_json::from_str(&json.replace(old_name, new_name)).unwrap();
    json["derived"].as_array_mut().unwrap().retain(|blob| blob["kind"] != "call_graph");
    let mut manifest = [&STORED.manifest[..HEAD], json.to_string().as_bytes()].concat();
    manifest.extend(*blake3::hash(&manifest).as_bytes());
    manifest
}

fn alter_blob(blob: &[u8], section: usize, edits: &[u8]) -> Vec<u8> {
    match postcard::take_from_bytes::<Vec<Vec<u8>>>(blob) {
        Ok((mut sections, [])) if !sections.is_empty() => {
            let at = section % sections.len();
            sections[at] = alter(&sections[at], edits);
            postcard::to_stdvec(&sections).unwrap()
        }
        _ => alter(blob, edits),
    }
}

/// Each edit is a place of two bytes, and the byte to put there. It reaches inside compressed data.
fn alter(bytes: &[u8], edits: &[u8]) -> Vec<u8> {
    let inflated = decompress_to_vec(bytes).ok();
    let mut plain = inflated.clone().unwrap_or_else(|| bytes.to_vec());
    for &[low, high, byte] in edits.as_chunks().0 {
        let at = usize::from(u16::from_le_bytes([low, high])) % plain.len().max(1);
        if let Some(place) = plain.get_mut(at) {
            *place = byte;
        }
    }
    if inflated.is_some() { compress_to_vec(&plain, 1) } else { plain }
}
