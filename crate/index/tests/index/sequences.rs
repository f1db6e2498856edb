//! However a project came to be as it is, its index is the same.

use dowse_index::Writer;
use dowse_types::ChunkMode;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::host::{Folder, Store, contents, embed, rebuild};

#[derive(Clone, Debug)]
enum Step {
    Write {
        file: u8,
        functions: Vec<(u8, u8)>,
    },
    WriteBinary(u8),
    Rename(u8, u8),
    Remove(u8),
    Mode(ChunkMode),
    Refresh,
    /// Stops after so many files and so many batches of texts, as a crash would.
    Interrupted(usize, usize),
    Reopen,
    /// Another release has stored the index, and this one stops after rebuilding so many files.
    OtherSchema(usize),
}

fn step() -> impl Strategy<Value = Step> {
    let functions = prop::collection::vec((0..6u8, 0..6u8), 0..4);
    prop_oneof![
        6 => (0..12u8, functions).prop_map(|(file, functions)| Step::Write { file, functions }),
        1 => (0..12u8).prop_map(Step::WriteBinary),
        1 => (0..12u8, 0..12u8).prop_map(|(from, to)| Step::Rename(from, to)),
        1 => (0..12u8).prop_map(Step::Remove),
        1 => prop::sample::select(&[ChunkMode::Signature, ChunkMode::Full][..]).prop_map(Step::Mode),
        4 => Just(Step::Refresh),
        2 => (0..3usize, 0..3usize).prop_map(|(files, texts)| Step::Interrupted(files, texts)),
        1 => Just(Step::Reopen),
        2 => (0..6usize).prop_map(Step::OtherSchema),
    ]
}

fn path(file: u8) -> String {
    format!("m{file}.py")
}

/// Each function calls one of the next file.
fn module(file: u8, functions: &[(u8, u8)]) -> String {
    let next = (file + 1) % 12;
    let function = |(name, callee): &(u8, u8)| format!("def f{name}():\n    m{next}.f{callee}()\n");
    format!("import m{next}\n{}", functions.iter().map(function).collect::<String>())
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_history_ends_as_a_fresh_build(steps in prop::collection::vec(step(), 0..40)) {
        let (mut folder, mut index) = (Folder::default(), Writer::default());
        let mut store = Store::default();
        for step in steps {
            match step {
                Step::Write { file, functions } => folder.write(&path(file), &module(file, &functions)),
                Step::WriteBinary(file) => folder.write(&path(file), "\0\0\0\u{1}"),
                Step::Rename(from, to) => {
                    if let Some(text) = folder.remove(&path(from)) {
                        folder.write(&path(to), &text);
                    }
                }
                Step::Remove(file) => drop(folder.remove(&path(file))),
                Step::Mode(mode) => drop(index.set_mode(mode)),
                Step::Refresh => drop(folder.refresh(&mut index)),
                Step::Interrupted(files, texts) => {
                    let pending = index.begin_refresh(folder.listing(), false);
                    index.add_batch(&folder.batch(&pending[..files.min(pending.len())]).0).unwrap();
                    embed(&mut index, texts);
                    store.save(&mut index);
                    index = store.open();
                }
                Step::OtherSchema(files) => {
                    store.save(&mut index);
                    store.edit_derived(|blob| blob["schema"] = 0.into());
                    index = store.open();
                    rebuild(&mut index, files);
                }
                Step::Reopen => {
                    store.save(&mut index);
                    index = store.open();
                }
            }
        }
        folder.refresh(&mut index);
        store.save(&mut index);
        let mut fresh = Writer::default();
        fresh.set_mode(index.mode());
        folder.refresh(&mut fresh);
        prop_assert_eq!(contents(&index), contents(&fresh));
        prop_assert_eq!(contents(&store.open()), contents(&fresh));
    }
}

#[test]
fn two_hundred_refreshes_do_not_grow_the_store() {
    let mut folder = Folder::default();
    let version = |round: usize| format!("def step_{round}():\n    return {round}\n");
    for file in 0..12 {
        folder.write(&path(file), &version(file.into()));
    }
    let mut index = folder.indexed();
    let mut store = Store::of(&mut index);
    let first = store.bytes();
    for round in 12..212 {
        folder.write(&path((round % 12) as u8), &version(round));
        folder.refresh(&mut index);
        store.save(&mut index);
        assert!(
            store.bytes() < first * 2,
            "{} bytes after {first}, in round {round}",
            store.bytes()
        );
    }
}
