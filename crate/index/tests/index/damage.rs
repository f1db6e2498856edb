use std::{borrow::Cow, io, ops::Range, sync::Arc};

use dowse_index::{Error, FORMAT_VERSION, Storage, StoredBlob, Writer, blobs_of};

use crate::host::{Store, contents, shop, summarise};

#[test]
fn any_damaged_or_missing_blob_is_reported_and_made_again() {
    let folder = shop();
    let mut index = folder.indexed();
    let sound = Store::of(&mut index);
    assert!(sound.blobs.len() >= 5);
    for (name, bytes) in &sound.blobs {
        let mut flipped = bytes.clone();
        flipped[bytes.len() / 2] ^= 1;
        for damaged in [Some(flipped), Some(bytes[..bytes.len() / 2].to_vec()), None] {
            let mut store = sound.clone();
            store.blobs.remove(name);
            store.blobs.extend(damaged.map(|bytes| (name.clone(), bytes)));

            let lazy = store.open();
            contents(&lazy);
            let is_missing = !store.blobs.contains_key(name);
            assert_eq!(lazy.status().damage.len(), usize::from(is_missing));
            assert_eq!(matches!(lazy.fault(), Some(Error::Damaged(_))), !is_missing);

            let mut opened = store.open_verified();
            assert_eq!((opened.status().damage.len(), opened.fault()), (1, None));
            assert!(opened.ready() < index.ready());
            folder.refresh(&mut opened);
            store.save(&mut opened);
            assert_eq!(store.open_verified().status().damage, [""; 0]);
            assert_eq!(contents(&store.open()), contents(&index));
        }
    }
}

/// A store in which one blob cannot be opened, or cannot be read.
struct Failing<'a> {
    store: &'a Store,
    name: &'a str,
    opens: bool,
}

struct Unreadable(u64);

impl Storage for Failing<'_> {
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn StoredBlob>>> {
        match (name == self.name, self.opens) {
            (false, _) => Storage::open(self.store, name),
            (true, false) => Err(io::Error::other("too many open files")),
            (true, true) => Ok(Some(Arc::new(Unreadable(self.store.blobs[name].len() as u64)))),
        }
    }
}

impl StoredBlob for Unreadable {
    fn size(&self) -> u64 {
        self.0
    }

    fn read(&self, _: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        Err(io::Error::other("too many open files"))
    }
}

#[test]
fn a_failing_storage_is_no_damage_in_either_format() {
    let mut index = shop().indexed();
    summarise(&mut index, "total", "Adds up.");
    for store in [&Store::of(&mut index), &crate::samples::store("format-1-store")] {
        for name in store.blobs.keys().filter(|name| store.json()["call_graph"] != **name) {
            for opens in [false, true] {
                let opened =
                    Writer::open_verified(&store.manifest, &Failing { store, name, opens });
                assert_eq!(opened.err(), Some(Error::Unreadable("too many open files".into())));
            }
        }
    }
}

#[test]
fn a_damaged_manifest_is_refused() {
    let mut manifest = Store::of(&mut shop().indexed()).manifest;
    manifest[20] ^= 1;
    assert!(matches!(blobs_of(&manifest), Err(Error::Damaged(_))));
    assert_eq!(blobs_of(b"<html>"), Err(Error::NotAnIndex));
}

#[test]
fn a_newer_manifest_is_told_from_a_damaged_one() {
    let mut manifest = Store::of(&mut shop().indexed()).manifest;
    manifest[8..12].copy_from_slice(&(FORMAT_VERSION + 1).to_le_bytes());
    assert_eq!(blobs_of(&manifest), Err(Error::NewerFormat(FORMAT_VERSION + 1)));
}
