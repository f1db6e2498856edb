//! A note stays with its definition when the parser changes and the file does not.

use dowse_index::{Batch, Note, Writer};

use crate::host::{Folder, Store, export, parse, rebuild, rebuilt};
use crate::samples::store;

/// The type that a language server gave each definition, after its path and qualified name.
fn types(index: &Writer) -> Vec<String> {
    let noted = index.chunks().filter_map(|chunk| {
        let inferred = index.note(chunk.id)?.inferred_type.as_ref()?;
        Some(format!("{} {} {inferred}", chunk.file.path(), chunk.qualified_name))
    });
    noted.collect()
}

/// The release of format 1 knew the constructor in `Till.cs` as `Till.Till`, and took the method
/// after `draft`, which lacks a bracket, for a part of it.
#[test]
fn notes_of_format_1_outlast_other_names_and_cuts_a_crash_and_an_export() {
    let expected = [
        "Till.cs Shop.Till.Till Till.Till(): void",
        "drawer.py Drawer.draft def draft(self: Self@Drawer) -> None",
        "till.ts Till.Till Till.Till(): void",
        "till.ts Open function Open(): void",
    ];
    for files in 0..=3 {
        let mut store = store("format-1-renamed");
        let mut index = store.open();
        rebuild(&mut index, files);
        for _ in 0..2 {
            let Some(commit) = index.next_commit() else { break };
            for crashed in store.after_each_write(&commit) {
                assert_eq!(types(&rebuilt(crashed.open())), expected);
            }
            store.save(&mut index);
            index = rebuilt(index);
        }
        assert_eq!(types(&Writer::import(&export(&index)).unwrap().index), expected);
    }
}

const OVERLOADS: &str =
    "class Till {\n  int add(int a) { return a; }\n  long add(long a) { return a; }\n}\n";

/// Each overload has its line for a type.
fn noted_overloads() -> (Folder, Store) {
    let folder = Folder::of(&[("Till.java", OVERLOADS)]);
    let mut index = folder.indexed();
    let notes = index.chunks().filter(|chunk| chunk.name == "add").map(|chunk| {
        let inferred_type = Some(chunk.name_line.to_string());
        (chunk.content_key(), Note { inferred_type, ..Note::default() })
    });
    index.add_notes(notes.collect::<Vec<_>>());
    (folder, Store::of(&mut index))
}

/// Opens the store as a release would whose parser puts `prefix` before each qualified name.
fn upgraded(store: &mut Store, prefix: &str) -> Writer {
    store.edit_derived(|blob| blob["schema"] = 0.into());
    let mut index = store.open();
    let (unparsed, mut batch) = (index.unparsed(), Batch::default());
    for file in &unparsed.files {
        batch.add(file, unparsed.text(&file.entry.path).unwrap().as_bytes(), |path, text| {
            let mut facts = parse(path, text);
            for chunk in &mut facts.outline.chunks {
                chunk.qualified_name.insert_str(0, prefix);
            }
            facts
        });
    }
    index.add_batch(&batch.finish()).unwrap();
    store.save(&mut index);
    index
}

#[test]
fn notes_outlast_one_parser_after_another_in_a_store_and_an_export() {
    let (_, mut store) = noted_overloads();
    let index = upgraded(&mut store, "a.");
    assert_eq!(types(&index), ["Till.java a.Till.add 2", "Till.java a.Till.add 3"]);
    let mut imported = Writer::import(&export(&index)).unwrap().index;
    for mut store in [store, Store::of(&mut imported)] {
        let types = types(&upgraded(&mut store, "b."));
        assert_eq!(types, ["Till.java b.Till.add 2", "Till.java b.Till.add 3"]);
    }
}

#[test]
fn an_edited_definition_loses_its_note_and_one_that_moved_keeps_it() {
    let (mut folder, mut store) = noted_overloads();
    let mut index = store.open();
    // The second overload comes to stand where the first did.
    folder.write(
        "Till.java",
        "class Till {\n  long add(long a) { return a; }\n  int add(int a) { return -a; }\n}\n",
    );
    folder.refresh(&mut index);
    assert_eq!(types(&index), ["Till.java Till.add 3"]);
    store.save(&mut index);
    let index = upgraded(&mut store, "a.");
    assert_eq!(types(&index), ["Till.java a.Till.add 3"]);
    assert!(index.note(index.files()[0].chunk_at(2).unwrap().id).is_some());
}
