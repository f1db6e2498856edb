//! The derived layer comes back from the stored text, without the folder.

use dowse_index::{Error, JobKind, Key, Note, Ready, Writer};
use serde_json::Value;

use crate::host::{Folder, Store, Work, contents, export, rebuild, rebuilt, shop, summarise};

const NOTEBOOK: &str = r#"{"cells": [
  {"cell_type": "code", "source": [
    "def forecast(sales):\n",
    "    return sum(sales)\n"
  ]}
]}"#;

fn noted_shop() -> (Folder, Writer) {
    let mut folder = shop();
    folder.write("sales.ipynb", NOTEBOOK);
    let mut index = folder.indexed();
    summarise(&mut index, "forecast", "Looks ahead.");
    (folder, index)
}

fn of_another_schema(index: &mut Writer) -> Store {
    let mut store = Store::of(index);
    store.edit_derived(|blob| blob["schema"] = (blob["schema"].as_u64().unwrap() + 1).into());
    store
}

#[test]
fn another_schema_is_rebuilt_to_the_same_index_and_is_no_damage() {
    let (folder, mut index) = noted_shop();
    let mut store = of_another_schema(&mut index);
    let mut opened = rebuilt(store.open());
    assert_eq!(contents(&opened), contents(&index));
    assert_eq!(opened.status().damage, [""; 0]);
    assert_eq!(folder.refresh(&mut opened), Work::default());
    store.save(&mut opened);
    assert_eq!(contents(&store.open()), contents(&index));
}

#[test]
fn a_derived_blob_of_an_unknown_kind_is_deleted_unread() {
    let (_, mut index) = noted_shop();
    let mut store = Store::of(&mut index);
    store.edit_derived(|blob| {
        let unknown = "0".repeat(32);
        *blob = serde_json::json!({ "kind": "trigrams", "schema": 1, "of": null, "blob": unknown });
    });
    store.blobs.insert("0".repeat(32), b"not for this release".to_vec());
    let commit = rebuilt(store.open()).next_commit().unwrap();
    assert!(!commit.keep.contains(&"0".repeat(32)));
    assert_eq!((commit.ready, store.open().status().damage.len()), (Ready::Semantic, 0));
}

#[test]
fn damage_to_any_derived_blob_costs_nothing() {
    let (_, mut index) = noted_shop();
    let sound = Store::of(&mut index);
    let derived: Vec<Value> = serde_json::from_value(sound.json()["derived"].take()).unwrap();
    assert!(derived.len() >= 3);
    for entry in derived {
        let mut store = sound.clone();
        store.blobs.get_mut(entry["blob"].as_str().unwrap()).unwrap()[3] ^= 1;
        let mut opened = store.open_verified();
        assert_eq!((opened.ready(), opened.status().damage.len()), (Ready::None, 1));
        store.save(&mut opened);
        assert_eq!(contents(&rebuilt(store.open())), contents(&index));
    }
}

#[test]
fn a_half_rebuilt_index_is_not_ready_and_drops_nothing() {
    let (_, mut index) = noted_shop();
    // More notes without a chunk than a whole index keeps.
    let spare = |n: u64| (format!("{n:x}").parse::<Key>().unwrap(), Note::default());
    let stale = of_another_schema(&mut index);
    for files in 0..index.files().len() {
        let (mut store, mut opened) = (stale.clone(), stale.open());
        rebuild(&mut opened, files);
        assert_eq!(
            (opened.ready(), opened.export(Default::default())),
            (Ready::None, Err(Error::Unparsed))
        );
        assert!(opened.take_texts(1).is_empty());
        assert!(opened.next_job(JobKind::Neighbours).is_none());
        opened.add_notes((0..3_000).map(spare));
        for crashed in store.after_each_write(&opened.next_commit().unwrap()) {
            assert_eq!(contents(&rebuilt(crashed.open())), contents(&index));
        }
        store.save(&mut opened);
        assert_eq!(store.json()["vectors"], stale.json()["vectors"]);
    }
}

#[test]
fn a_rebuild_leaves_changed_files_pending() {
    let (mut folder, mut index) = noted_shop();
    let mut opened = of_another_schema(&mut index).open();
    folder.write("cart.py", "def basket(): pass\n");
    opened.begin_refresh(folder.listing(), false);
    let mut opened = rebuilt(opened);
    assert_eq!((opened.ready(), opened.status().pending_files), (Ready::None, 1));
    assert_eq!(opened.named("total").len(), 1, "the earlier version is served meanwhile");
    assert_eq!(folder.refresh(&mut opened).parsed, 1);
    assert_eq!((opened.named("total").len(), opened.named("basket").len()), (0, 1));
}

#[test]
fn the_language_that_the_settings_gave_stays_with_the_text() {
    let mut folder = shop();
    let mut index = folder.indexed();
    folder.languages.insert("cart.py".into(), "starlark".into());
    assert_eq!(folder.refresh(&mut index), Work { read: 1, parsed: 1, embedded: 0 });

    let mut imported = Writer::import(&export(&index)).unwrap().index;
    let mut store = of_another_schema(&mut imported);
    store.save(&mut rebuilt(store.open()));
    store.edit_derived(|blob| blob["schema"] = 0.into());
    let files = store.open().unparsed().files;
    let languages: Vec<_> = files.iter().map(|file| file.entry.language.as_deref()).collect();
    assert_eq!(languages, [None, Some("starlark"), None]);
}
