use std::io::{Cursor, Write};

use dowse_intake::{Archive, Error, Overrides};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{listed, reason};

fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(*path, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Rewrites the unpacked size that the table of contents gives for every member.
fn declare_size(zip: &mut [u8], size: u32) {
    for at in 0..zip.len() {
        if zip[at..].starts_with(b"PK\x01\x02") {
            zip[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
}

#[test]
fn a_download_is_read_like_its_folder() {
    let zip = zip_of(&[
        ("app-main/.gitignore", "*.log"),
        ("app-main/a.log", ""),
        ("app-main/src.py", ""),
        ("app-main/src/ü.py", "x = 1"),
        ("app-main\\src0\\b.py", ""),
        ("__MACOSX/app-main/._src.py", ""),
        ("app-main/../../outside.py", ""),
    ]);
    let mut archive = Archive::open(Cursor::new(zip)).unwrap();
    let walked = archive.walk(Overrides::default()).unwrap();
    assert_eq!(archive.root_name(), Some("app-main"));
    assert_eq!(listed(&walked), [".gitignore", "src.py", "src/ü.py", "src0/b.py"]);
    assert_eq!(reason(&walked, "a.log"), "ignored by `*.log` (.gitignore:1)");
    assert!(reason(&walked, "app-main/../../outside.py").starts_with("unreadable"));
    assert_eq!(archive.read("src/ü.py").unwrap(), b"x = 1");
}

#[test]
fn half_an_archive_is_refused() {
    let zip = zip_of(&[("a.py", "x = 1")]);
    let half = Cursor::new(&zip[..zip.len() / 2]);
    assert!(matches!(Archive::open(half), Err(Error::CutArchive)));
    assert!(matches!(Archive::open(Cursor::new("<html>")), Err(Error::DamagedArchive(_))));
}

#[test]
fn one_that_unpacks_past_the_limit_is_refused_unread() {
    let names: Vec<String> = (0..200).map(|number| format!("{number}.c")).collect();
    let mut zip = zip_of(&names.iter().map(|name| (name.as_str(), "int a;")).collect::<Vec<_>>());
    declare_size(&mut zip, 15 << 20);
    let walked = Archive::open(Cursor::new(zip)).unwrap().walk(Overrides::default());
    assert_eq!(walked, Err(Error::ArchiveTooLarge));
}

#[test]
fn a_member_gets_no_more_room_than_it_declared() {
    let mut zip = zip_of(&[("a.c", &"int a;\n".repeat(10_000))]);
    declare_size(&mut zip, 10);
    let skipped = Archive::open(Cursor::new(zip)).unwrap().read("a.c").unwrap_err();
    assert!(skipped.reason.starts_with("unreadable"), "{skipped:?}");
}

#[test]
fn a_name_without_the_utf8_flag_is_in_code_page_437() {
    let zip = zip_of(&[("M?nchen.py", "x = 1")]);
    let is_mark = |at: usize| zip[at..].starts_with(b"?nchen");
    let zip: Vec<u8> = (0..zip.len()).map(|at| if is_mark(at) { 0x81 } else { zip[at] }).collect();
    let walked = Archive::open(Cursor::new(zip)).unwrap().walk(Overrides::default()).unwrap();
    assert_eq!(listed(&walked), ["München.py"]);
}
