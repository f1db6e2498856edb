use dowse_index::{Error, FORMAT_VERSION, Writer};

use crate::host::{Store, contents, shop};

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

            let mut opened = store.open();
            assert_eq!(opened.status().damage.len(), 1);
            assert!(opened.ready() < index.ready());
            folder.refresh(&mut opened);
            store.save(&mut opened);
            assert_eq!(store.open().status().damage, [""; 0]);
            assert_eq!(contents(&store.open()), contents(&index));
        }
    }
}

#[test]
fn a_damaged_manifest_is_refused() {
    let mut manifest = Store::of(&mut shop().indexed()).manifest;
    manifest[20] ^= 1;
    assert!(matches!(Writer::blobs_of(&manifest), Err(Error::Damaged(_))));
    assert_eq!(Writer::blobs_of(b"<html>"), Err(Error::NotAnIndex));
}

#[test]
fn a_newer_manifest_is_told_from_a_damaged_one() {
    let mut manifest = Store::of(&mut shop().indexed()).manifest;
    manifest[8..12].copy_from_slice(&(FORMAT_VERSION + 1).to_le_bytes());
    assert_eq!(Writer::blobs_of(&manifest), Err(Error::NewerFormat(FORMAT_VERSION + 1)));
}
