use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn an_export_moves_to_another_machine_with_nothing_redone() {
    let (here, there) = (Project::sample(), Project::sample());
    here.run(&["export", "a.dowse"]).ends(0).prints("contains the source");
    fs::copy(here.beside("a.dowse"), there.beside("a.dowse")).unwrap();

    let search = ["search", "circular region surface"];
    assert_eq!(there.rows(&[&["--index", "a.dowse"], &search[..]].concat()), here.rows(&search));
    assert!(!there.beside("home").exists());

    there.run(&["import", "a.dowse"]).ends(0);
    assert_has(&there.row(&["index"]), json!({ "files_parsed": 0, "texts_embedded": 0 }));
    assert_same(&there.answers(), &here.answers());
}

#[test]
fn a_bad_file_is_refused_with_nothing_half_imported() {
    let project = Project::sample();
    project.run(&["export", "--no-embed", "a.dowse"]).ends(0);
    let (sound, before) =
        (fs::read(project.beside("a.dowse")).unwrap(), contents(&project.store()));
    let changed_at =
        |at: usize| [&sound[..at], &[sound[at].wrapping_add(1)], &sound[at + 1..]].concat();
    for (bytes, named) in [
        (sound[..sound.len() / 2].to_vec(), "cut short"),
        (changed_at(sound.len() / 2), "altered"),
        (changed_at(8), "from a newer Dowse"),
        (b"<html>".to_vec(), "not a Dowse index"),
    ] {
        fs::write(project.beside("bad.dowse"), bytes).unwrap();
        project.run(&["import", "bad.dowse"]).ends(2).says(named);
        project.run(&["mcp", "--index", "bad.dowse"]).ends(2).says(named);
    }
    assert_eq!(contents(&project.store()), before);
}

#[test]
fn slips_cost_nothing() {
    let (project, other) = (Project::sample(), Project::of(&[("other.py", "x = 1\n")]));
    project.run(&["export", "my project/outbox.py"]).ends(2).says("is not a .dowse file");
    project.run(&["export", "--no-embed", other.beside("a.dowse").to_str().unwrap()]).ends(0);
    other.run(&["import", "a.dowse"]).ends(2).says("has none of the files").says("--index");
}

#[test]
fn what_an_imported_index_excluded_stays_out() {
    let project = Project::sample();
    project.run(&["files"]).ends(0);
    // Only the page makes such patterns, and it stores them as the command does.
    let record = project.store().join("project.json");
    std::fs::write(record, r#"{ "exclude": ["outbox.py"] }"#).unwrap();
    let file = project.beside("a.dowse").display().to_string();
    project.run(&["export", "--no-embed", &file]).ends(0);

    let elsewhere = Project::sample();
    elsewhere.run(&["import", &file]).ends(0);
    assert_eq!(find(&elsewhere.rows(&["files"]), "path", "outbox.py")["status"], "skipped");
}
