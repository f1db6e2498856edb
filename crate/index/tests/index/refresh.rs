use dowse_index::{Batch, JobKind, Ready, Writer};
use dowse_types::{ChunkMode, EmbedderId, SkipCause};

use crate::host::{Store, Work, contents, embed, finish, ignored, shop, summarise};

#[test]
fn each_stage_is_ready_only_once_it_is_whole() {
    let (folder, mut index) = (shop(), Writer::default());
    assert_eq!(index.ready(), Ready::None);
    let pending = index.begin_refresh(folder.listing(), false);
    index.add_batch(&folder.batch(&pending[..1]).0).unwrap();
    assert_eq!((index.ready(), index.status().pending_files), (Ready::None, 3));
    index.add_batch(&folder.batch(&pending[1..]).0).unwrap();
    assert_eq!(index.ready(), Ready::None);
    index.run_jobs().unwrap();
    embed(&mut index, 1);
    assert_eq!((index.ready(), index.status().embedded), (Ready::Keyword, 4));
    embed(&mut index, usize::MAX);
    assert_eq!(index.ready(), Ready::Semantic);
}

#[test]
fn a_reopened_index_is_the_same_and_has_nothing_to_do() {
    let folder = shop();
    let mut index = folder.indexed();
    let mut reopened = Store::of(&mut index).open();
    assert_eq!(contents(&reopened), contents(&index));
    assert_eq!(folder.refresh(&mut reopened), Work::default());
    assert!(reopened.next_commit().is_none());
}

#[test]
fn a_snapshot_stays_as_it_was_whatever_is_written_later() {
    let mut folder = shop();
    let (expected, mut index) = (contents(&folder.indexed()), folder.indexed());
    let store = Store::of(&mut index);
    // One that has worked nothing out yet, and one that has.
    for (mut index, is_read) in [(store.open(), false), (index, true)] {
        let snapshot = index.snapshot();
        assert!(!is_read || contents(&snapshot) == expected);
        folder.write("cart.py", "def basket(): pass\n");
        folder.remove("README.md");
        index.set_mode(ChunkMode::Full);
        folder.refresh(&mut index);
        summarise(&mut index, "price", "What it costs.");
        index.exclude(vec![ignored("prices.py")]);
        index.set_embedder(EmbedderId::remote("other"));
        index.run_jobs().unwrap();
        index.next_commit().unwrap();
        assert_eq!(contents(&snapshot), expected);
        assert_ne!(contents(&index), expected);
    }
}

#[test]
fn a_touched_file_is_read_but_not_parsed() {
    let mut folder = shop();
    let mut index = folder.indexed();
    let text = folder.remove("cart.py").unwrap();
    folder.write("cart.py", &text);
    assert_eq!(folder.refresh(&mut index), Work { read: 1, parsed: 0, embedded: 0 });
    assert_eq!(folder.refresh(&mut index), Work::default());
}

#[test]
fn an_edit_embeds_only_new_cards_and_going_back_embeds_none() {
    let mut folder = shop();
    let mut index = folder.indexed();
    let old = folder.remove("prices.py").unwrap();
    folder.write("prices.py", &format!("\n\n{old}"));
    assert_eq!(folder.refresh(&mut index), Work { read: 1, parsed: 1, embedded: 0 });
    folder.write("prices.py", &old.replace("discount", "rebate"));
    assert!((1..=2).contains(&folder.refresh(&mut index).embedded));
    folder.write("prices.py", &old);
    assert_eq!(folder.refresh(&mut index).embedded, 0);
}

#[test]
fn force_redoes_everything() {
    let folder = shop();
    let mut index = folder.indexed();
    let pending = index.begin_refresh(folder.listing(), true);
    assert_eq!((pending.len(), folder.batch(&pending).1, index.status().embedded), (4, 3, 0));
}

#[test]
fn files_that_vanish_or_change_while_read_are_reported_and_read_again() {
    let (mut folder, mut index) = (shop(), Writer::default());
    let listing = folder.listing();
    let pending = index.begin_refresh(listing.clone(), false);
    folder.write("cart.py", "x = 1\n");
    let mut batch = Batch::default();
    batch.add_unreadable(&pending[0], "it is gone");
    index.add_batch(&batch.finish()).unwrap();
    index.add_batch(&folder.batch(&pending[1..]).0).unwrap();

    let warnings = index.status().warnings;
    assert!(warnings[0].contains("README.md") && warnings[1].contains("cart.py"), "{warnings:?}");
    assert_eq!(index.skipped()[0].cause, SkipCause::Unreadable);
    assert_eq!(index.begin_refresh(listing, false).len(), 2);
}

#[test]
fn a_call_graph_of_files_that_changed_meanwhile_is_dropped() {
    let (mut folder, mut index) = (shop(), Writer::default());
    let pending = index.begin_refresh(folder.listing(), false);
    index.add_batch(&folder.batch(&pending).0).unwrap();
    let job = index.next_job(JobKind::Link).unwrap();
    assert!(index.next_job(JobKind::Link).is_none());
    folder.remove("cart.py");
    index.begin_refresh(folder.listing(), false);
    finish(&mut index, &job);
    assert!(!index.is_linked());
    index.run_jobs().unwrap();
    assert_eq!((index.is_linked(), index.graph().calls().count()), (true, 0));
}

#[test]
fn a_commit_that_failed_is_part_of_the_next() {
    let mut folder = shop();
    let mut index = folder.indexed();
    let mut store = Store::of(&mut index);
    for text in ["a = 1\n", "b = 2\n"] {
        folder.write(&format!("{}.py", &text[..1]), text);
        folder.refresh(&mut index);
        index.next_commit().unwrap();
    }
    store.save(&mut index);
    assert_eq!(contents(&store.open()), contents(&folder.indexed()));
}

#[test]
fn a_commit_that_failed_at_any_write_is_made_good_even_if_its_change_is_undone() {
    let mut folder = shop();
    let (original, sound) = (folder.clone(), Store::of(&mut folder.indexed()));
    folder.write("new.py", "def fresh(): pass\n");
    let changed = || {
        let mut index = sound.open();
        let pending = index.begin_refresh(folder.listing(), false);
        index.add_batch(&folder.batch(&pending).0).unwrap();
        (index.next_commit().unwrap(), index)
    };
    for mut store in sound.after_each_write(&changed().0) {
        let (_, mut index) = changed();
        original.refresh(&mut index);
        store.save(&mut index);
        assert_eq!(contents(&store.open()), contents(&sound.open()));
    }
}
