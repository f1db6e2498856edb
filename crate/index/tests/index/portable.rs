use dowse_index::{Error, ExportedProject, FORMAT_VERSION, Ready, Writer, is_export};

use crate::host::{Store, contents, export, shop, summarise};

#[test]
fn an_export_opens_whole_with_nothing_to_embed() {
    let mut index = shop().indexed();
    summarise(&mut index, "total", "Adds up.");
    let project = ExportedProject {
        name: "Our shop".into(),
        source_name: "shop".into(),
        include: vec!["*.py".into()],
        exclude: vec!["old/".into()],
        force: vec!["big.py".into()],
    };
    let file = index.export(project.clone()).unwrap();
    assert!(is_export(&file) && String::from_utf8_lossy(&file).contains("source code"));

    let mut imported = Writer::import(&file).unwrap();
    imported.index.run_jobs().unwrap();
    assert_eq!((imported.project, imported.index.ready()), (project, Ready::Semantic));
    assert_eq!(contents(&Store::of(&mut imported.index).open()), contents(&index));
}

#[test]
fn a_cut_altered_or_newer_export_is_refused() {
    let file = export(&shop().indexed());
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
