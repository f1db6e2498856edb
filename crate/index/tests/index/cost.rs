//! What opening, a query and an edit read and write.

use std::collections::BTreeSet;

use dowse_index::{Gram, GramReader, JobKind, Memory, Ready, Snapshot, TextKind, Writer};

use crate::host::{Store, contents, run_up_to, shop, summarise};
use crate::metered::Metered;
use crate::synthetic::{folder, indexed, path, refresh, text};

fn names(store: &Store, kind: &str) -> BTreeSet<String> {
    serde_json::from_value(store.json()[kind].take()).unwrap()
}

#[test]
fn opening_and_the_status_read_the_manifest_alone() {
    let mut index = shop().indexed();
    summarise(&mut index, "total", "Adds up.");
    let store = Store::of(&mut index);
    let storage = Metered::new(&store, None);
    let mut opened = storage.index();
    assert_eq!((opened.status(), opened.ready()), (index.status(), Ready::Semantic));
    assert!(opened.unparsed().files.is_empty() && opened.next_commit().is_none());
    assert_eq!(storage.reads().len(), 0);
}

#[test]
fn a_lookup_reads_a_few_whole_blocks_and_reads_them_once() {
    let store = Store::of(&mut indexed(&folder(256, 12_000), 32));
    let storage = Metered::new(&store, None);
    let index = storage.index();
    let look_up = || {
        let chunk = index.chunk(index.named("step200")[0]);
        assert_eq!(chunk.name, "step200");
        assert_eq!(chunk.file.read().unwrap().text(), text(200, 12_000));
        assert!(index.vector(chunk.id, TextKind::Card).is_some());
        storage.reads()
    };
    let reads = look_up();
    let bytes: usize = reads.iter().map(|read| read.bytes).sum();
    assert!(bytes * 5 < store.bytes() && reads.len() <= 10, "{reads:?} of {}", store.bytes());
    assert!(reads.iter().all(|read| read.bytes >= 64 << 10 || read.ends_blob), "{reads:?}");
    assert_eq!(look_up().len(), reads.len());
}

#[test]
fn any_grams_cost_one_read_for_all_files_of_a_segment() {
    let store = Store::of(&mut indexed(&folder(256, 12_000), 32));
    let storage = Metered::new(&store, None);
    let index = storage.index();
    let (files, before) = (index.files(), storage.reads().len());
    let mut grams = GramReader::default();
    assert!(files.iter().all(|file| grams.filter_of(file)(Gram::new(b"step"))));
    assert!(!files.iter().all(|file| grams.filter_of(file)(Gram::new(b"stop"))));
    let reads = &storage.reads()[before..];
    assert!(matches!(reads, [read] if read.bytes * 10 < store.bytes()), "{reads:?}");
}

#[test]
fn a_pass_over_all_text_reads_ahead_and_no_block_twice() {
    let store = Store::of(&mut indexed(&folder(256, 12_000), 256));
    let storage = Metered::new(&store, None);
    let index = storage.index();
    let (files, before) = (index.files(), storage.reads().len());
    files.iter().for_each(|file| drop(file.read().unwrap()));
    let size = store.blobs[names(&store, "sources").first().unwrap()].len();
    let reads = &storage.reads()[before..];
    assert!(reads.len() * 3 < size >> 16, "{reads:?}");
    assert!(reads.iter().map(|read| read.bytes).sum::<usize>() < size, "{reads:?}");
}

#[test]
fn where_memory_is_scarce_a_large_project_forgets_what_it_has_decoded_and_answers_the_same() {
    let mut folder = folder(0, 0);
    // Over two million lines, and outlines of 13 MB.
    let doc = "-----\n".repeat(80_000);
    (0..28).for_each(|n| folder.write(&path(n), &format!("step{n}\n{doc}")));
    let mut index = Writer::default();
    refresh(&folder, &mut index, 4, JobKind::Link);
    let store = Store::of(&mut index);
    for (memory, keeps) in [(Memory::Ample, true), (Memory::Scarce, false)] {
        let mut index = store.open();
        let mut published = index.snapshot();
        let answers = |index: &Snapshot| {
            let names = Vec::from_iter(index.chunks().map(|chunk| (chunk.id, chunk.name.clone())));
            (names, index.named("step7"), index.lengths().to_vec())
        };
        let (expected, earlier) = (answers(&published), published.clone());
        index.limit_memory(&mut published, memory);
        let [old, new] = [&earlier, &published].map(|index| index.files()[0].outline());
        assert_eq!(std::ptr::eq(old, new), keeps);
        assert_eq!(answers(&published), expected);
    }
}

#[test]
fn a_job_reads_the_store_only_as_it_runs_and_a_failure_of_that_is_a_fault() {
    let (mut folder, mut index) = (folder(32, 12_000), Writer::default());
    refresh(&folder, &mut index, 32, JobKind::Link);
    let store = Store::of(&mut index);
    folder.write(&path(32), &text(32, 100));
    let due = |storage: &Metered| {
        let mut index = storage.index();
        let pending = index.begin_refresh(folder.listing(), false);
        index.add_batch(&folder.batch(&pending).0).unwrap();
        (index.next_job(JobKind::Link).unwrap(), index)
    };
    let sound = Metered::new(&store, None);
    due(&sound);
    let failing = Metered::new(&store, Some(sound.reads().len()));
    let (job, index) = due(&failing);
    assert!(index.fault().is_none());
    assert!(job.work.write_to(Vec::new()).is_err() && index.fault().is_some());
}

#[test]
fn what_is_stored_is_read_back_and_a_failure_of_that_is_a_fault() {
    for failing in [None, Some(0)] {
        let mut index = indexed(&folder(8, 100), 8);
        let (store, snapshot) = (Store::of(&mut index), index.snapshot());
        let storage = Metered::new(&store, failing);
        index.read_back(&storage);
        assert_eq!(snapshot.files()[0].read().is_ok(), failing.is_none());
        assert_eq!((storage.reads().len(), index.fault().is_some()), (1, failing.is_some()));
    }
}

#[test]
fn an_edit_a_new_file_and_a_deletion_each_rewrite_one_shard_of_the_catalog() {
    let (mut folder, mut index) = (folder(8_000, 0), Writer::default());
    refresh(&folder, &mut index, 2_000, JobKind::Link);
    let mut store = Store::of(&mut index);
    assert!(names(&store, "catalog").len() >= 3);
    for step in 0..3 {
        match step {
            0 => folder.write(&path(4_000), &text(4_000, 9)),
            1 => folder.write("a.txt", &text(9_000, 9)),
            _ => drop(folder.remove(&path(7))),
        }
        let (before, mut index) = (store.clone(), store.open());
        refresh(&folder, &mut index, 1, JobKind::Link);
        store.save(&mut index);
        assert_eq!((&names(&store, "catalog") - &names(&before, "catalog")).len(), 1);
        assert!(names(&store, "sources").is_superset(&names(&before, "sources")));
    }
    assert_eq!(store.open().files().len(), 8_000);
}

#[test]
fn segments_are_merged_only_with_those_of_their_size() {
    let (mut folder, mut index) = (folder(64, 18_000), Writer::default());
    refresh(&folder, &mut index, 8, JobKind::Link);
    let expected = contents(&index);
    assert_eq!(names(&Store::of(&mut index), "sources").len(), 8);
    run_up_to(&mut index, JobKind::Compact);
    assert!(contents(&index) == expected);

    let sources = |index: &mut Writer| {
        let manifest = index.next_commit().unwrap().manifest;
        names(&Store { manifest, ..Store::default() }, "sources")
    };
    let (large, mut counts) = (sources(&mut index), Vec::new());
    for n in 64..73 {
        folder.write(&path(n), &text(n, 100));
        refresh(&folder, &mut index, 1, JobKind::Compact);
        let now = sources(&mut index);
        assert!(now.is_superset(&large));
        counts.push(now.len());
    }
    assert_eq!(counts, [2, 3, 4, 5, 6, 7, 8, 2, 3]);
}
