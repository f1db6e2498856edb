use dowse_index::{Error, FORMAT_VERSION, Note, Ready, Writer, is_export};

use crate::host::{Folder, Store, contents, embed, shop};

#[test]
fn an_export_opens_whole_with_nothing_to_embed() {
    let mut index = shop().indexed();
    let key = index.chunk(index.named("total")[0]).content_key();
    index.add_notes([(key, Note { summary: Some("Adds up.".into()), ..Note::default() })]);
    embed(&mut index, usize::MAX);
    let file = index.export("shop").unwrap();
    assert!(is_export(&file) && String::from_utf8_lossy(&file).contains("source code"));

    let mut imported = Writer::import(&file).unwrap();
    imported.index.run_jobs().unwrap();
    assert_eq!((imported.name.as_str(), imported.index.ready()), ("shop", Ready::Semantic));
    assert_eq!(contents(&Store::of(&mut imported.index).open()), contents(&index));
}

#[test]
fn an_export_holds_nothing_of_a_removed_file() {
    let large = "def kept():\n    return 1\n".repeat(200);
    let mut folder = Folder::of(&[("a.py", &large), ("b.py", "hunter = 2\n")]);
    let mut index = folder.indexed();
    folder.remove("b.py");
    folder.refresh(&mut index);
    assert_eq!(index.terms_starting_with("hunter").count(), 1, "the segment is still in use");
    let imported = Writer::import(&index.export("a").unwrap()).unwrap();
    assert_eq!(imported.index.terms_starting_with("hunter").count(), 0);
}

#[test]
fn a_cut_altered_or_newer_export_is_refused() {
    let file = shop().indexed().export("shop").unwrap();
    for at in (12..file.len()).step_by(97) {
        let mut altered = file.clone();
        altered[at] ^= 0x10;
        assert!(matches!(Writer::import(&altered), Err(Error::Damaged(_))));
        assert!(matches!(Writer::import(&file[..at]), Err(Error::Damaged(_))));
    }
    let mut newer = file;
    newer[8..12].copy_from_slice(&(FORMAT_VERSION + 1).to_le_bytes());
    assert_eq!(Writer::import(&newer).err(), Some(Error::NewerFormat(FORMAT_VERSION + 1)));
    assert_eq!(Writer::import(b"").err(), Some(Error::NotAnIndex));
}
