//! A read that fails, or meets damage, after the index was opened.

use dowse_index::{Error, ExportedProject, JobKind, Note, Writer};

use crate::host::{Folder, Store, contents, ignored};
use crate::metered::{FAILURE, Metered};
use crate::synthetic::{folder, indexed, path, refresh, text, vector};

const FILES: usize = 24;
const DOC_BYTES: usize = 12_000;

fn noted() -> (Folder, Store) {
    let folder = folder(FILES, DOC_BYTES);
    let mut index = indexed(&folder, FILES);
    let key = index.chunk(index.named("step3")[0]).content_key();
    index.add_notes([(key, Note { summary: Some("Steps.".into()), ..Note::default() })]);
    (folder, Store::of(&mut index))
}

/// Reads and changes the index in every way, heeding no fault.
fn exercise(index: &mut Writer, mut folder: Folder) {
    contents(index);
    index.nearest(&vector("a query"), 3);
    folder.write(&path(1), &text(100, 10));
    folder.remove(&path(2));
    let pending = index.begin_refresh(folder.listing(), false);
    index.add_batch(&folder.batch(&pending).0).unwrap();
    index.exclude(vec![ignored(&path(4))]);
    while let Some(job) = index.next_job(JobKind::Neighbours) {
        let Ok(output) = job.work.clone().run() else { return };
        index.finish_job(&job, output).unwrap();
    }
}

#[test]
fn whichever_read_fails_is_a_fault_and_nothing_is_committed() {
    let (folder, store) = noted();
    let sound = Metered::new(&store, None);
    let mut index = sound.index();
    exercise(&mut index, folder.clone());
    assert!(index.next_commit().is_some() && index.fault().is_none());
    assert!(sound.reads().len() > store.blobs.len() + 3, "some blobs take several reads");

    for failing in 0..sound.reads().len() {
        let mut index = Metered::new(&store, Some(failing)).index();
        let snapshot = index.snapshot();
        exercise(&mut index, folder.clone());
        assert!(index.next_commit().is_none(), "read {failing}");
        let fault = Some(Error::Unreadable(FAILURE.into()));
        assert_eq!((index.fault(), snapshot.fault()), (fault.clone(), fault));
        assert!(index.export(ExportedProject::default()).is_err());
        assert!(index.take_texts(1).is_empty() && index.status().damage.is_empty());
    }
}

#[test]
fn whichever_read_fails_while_verifying_is_no_damage() {
    let (_, store) = noted();
    let sound = Metered::new(&store, None);
    assert_eq!(Writer::open_verified(&store.manifest, &sound).unwrap().status().damage, [""; 0]);
    for failing in 0..sound.reads().len() {
        let opened = Writer::open_verified(&store.manifest, &Metered::new(&store, Some(failing)));
        assert_eq!(opened.err(), Some(Error::Unreadable(FAILURE.into())), "read {failing}");
    }
}

#[test]
fn a_bad_block_is_met_only_by_a_read_of_it() {
    let (folder, mut store) = noted();
    let sources = store.json()["sources"][0].as_str().unwrap().to_owned();
    *store.blobs.get_mut(&sources).unwrap().last_mut().unwrap() ^= 1;
    let mut index = store.open();
    let read = |n| index.find_file(&path(n)).unwrap().read().map(|source| source.text().to_owned());
    assert_eq!((read(0), index.fault()), (Ok(text(0, DOC_BYTES)), None));
    let damage = Error::Damaged("its checksum is wrong".into());
    assert_eq!((read(FILES - 1), index.fault()), (Err(damage.clone()), Some(damage)));
    index.exclude(vec![ignored(&path(0))]);
    assert!(index.next_commit().is_none());

    let mut index = store.open_verified();
    assert_eq!((index.fault(), index.status().pending_files), (None, FILES));
    refresh(&folder, &mut index, FILES, JobKind::Compact);
    store.save(&mut index);
    assert!(contents(&store.open_verified()) == contents(&noted().1.open()));
}
