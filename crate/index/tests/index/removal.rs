//! What stays of a file that is deleted, excluded or away for a moment.

use dowse_index::{JobKind, Ready, Snapshot, TextKind, Writer};
use dowse_types::EmbedderId;
use flate2::{Decompress, FlushDecompress};

use crate::host::{Folder, Store, contents, embed, export, ignored, run_up_to, shop, summarise};

const VAULT: &str = "old/vault.py";

/// The vault shares its segment with a file so large that no compaction is due when it goes.
fn with_vault() -> (Folder, Writer) {
    let large = "def kept():\n    return 1\n".repeat(200);
    let mut folder = Folder::of(&[("a.py", &large), (VAULT, "def zqhunter():\n    kept()\n")]);
    let mut index = folder.indexed();
    summarise(&mut index, "zqhunter", "Opens the zqsafe.");
    folder.write("b.py", "def other(): pass\n");
    folder.refresh(&mut index);
    summarise(&mut index, "other", "Stays.");
    (folder, index)
}

/// Whether `needle` is in `bytes`, in clear or in a DEFLATE stream that starts anywhere.
fn holds(bytes: &[u8], needle: &[u8]) -> bool {
    let has = |bytes: &[u8]| memchr::memmem::find(bytes, needle).is_some();
    let (mut inflater, mut plain) = (Decompress::new(false), vec![0; 1 << 16]);
    has(bytes)
        || (0..bytes.len()).any(|at| {
            inflater.reset(false);
            _ = inflater.decompress(&bytes[at..], &mut plain, FlushDecompress::None);
            has(&plain[..inflater.total_out() as usize])
        })
}

fn is_stored(store: &Store, needle: &[u8]) -> bool {
    store.blobs.values().chain([&store.manifest]).any(|bytes| holds(bytes, needle))
}

fn vault_vector(index: &Snapshot) -> Vec<u8> {
    let vector = index.vector(index.named("zqhunter")[0], TextKind::Card).unwrap();
    vector.values.iter().map(|value| value.cast_unsigned()).collect()
}

#[test]
fn a_purge_removes_a_deleted_file_from_every_blob() {
    let (mut folder, mut index) = with_vault();
    let mut store = Store::of(&mut index);
    folder.remove(VAULT);
    index.begin_refresh(folder.listing(), false);
    run_up_to(&mut index, JobKind::Link);
    store.save(&mut index);
    assert!(is_stored(&store, b"zqhunter"), "its segment is still in use");

    let mut index = store.open();
    run_up_to(&mut index, JobKind::Purge);
    store.save(&mut index);
    assert!(!is_stored(&store, b"zqhunt") && !is_stored(&store, VAULT.as_bytes()));
    assert_eq!((index.ready(), index.files().len()), (Ready::Semantic, 2));
}

#[test]
fn excluding_drops_text_notes_and_the_vectors_of_every_version_and_embedder() {
    for has_folder in [false, true] {
        let (mut folder, mut index) = with_vault();
        let earlier = vault_vector(&index);
        folder.write(VAULT, "def zqhunter(again):\n    kept()\n");
        folder.refresh(&mut index);
        summarise(&mut index, "zqhunter", "Shuts the zqsafe.");
        let later = vault_vector(&index);
        index.set_embedder(EmbedderId::remote("other"));
        embed(&mut index, usize::MAX);
        let mut store = Store::of(&mut index);
        let traces = [b"zqhunt", b"zqsafe", &earlier[..], &later];
        assert!(traces.iter().all(|trace| is_stored(&store, trace)));

        let mut index = store.open();
        if has_folder {
            folder.remove(VAULT);
            folder.skipped.push(ignored("old"));
            index.begin_refresh(folder.listing(), false);
        } else {
            index.exclude(vec![ignored("old")]);
        }
        run_up_to(&mut index, JobKind::Purge);
        store.save(&mut index);
        assert_eq!(traces.map(|trace| is_stored(&store, trace)), [false; 4]);
        assert_eq!(index.skipped(), [ignored("old")]);
        assert!(index.note(index.named("other")[0]).is_some());
        assert_eq!(index.ready(), Ready::Semantic);
        index.set_embedder(EmbedderId::built_in());
        assert_eq!(index.ready(), Ready::Semantic);
    }
}

#[test]
fn an_export_holds_nothing_of_a_deleted_file_even_before_a_purge() {
    let (mut folder, mut index) = with_vault();
    index.set_embedder(EmbedderId::remote("other"));
    embed(&mut index, usize::MAX);
    let vector = vault_vector(&index);
    let traces = [b"zqhunt", b"zqsafe", &vector[..]];
    index.next_commit().unwrap();
    assert!(traces.iter().all(|trace| holds(&export(&index), trace)));

    folder.remove(VAULT);
    index.begin_refresh(folder.listing(), false);
    let file = export(&index);
    assert_eq!(traces.map(|trace| holds(&file, trace)), [false; 3]);
    assert!(!holds(&file, VAULT.as_bytes()) && holds(&file, b"Stays."));
}

#[test]
fn a_folder_that_was_empty_for_a_while_comes_back_with_nothing_to_embed() {
    let folder = shop();
    let mut index = folder.indexed();
    summarise(&mut index, "total", "Adds up.");
    let (expected, mut store) = (contents(&index), Store::of(&mut index));
    for _ in 0..2 {
        index = store.open();
        Folder::default().refresh(&mut index);
        store.save(&mut index);
        assert!(index.files().is_empty());
    }
    index = store.open();
    assert_eq!(folder.refresh(&mut index).embedded, 0);
    assert_eq!(contents(&index), expected);
}
