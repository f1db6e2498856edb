//! Damage, a full disk, other processes, and files that will not hold still.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read},
};

use serde_json::json;

use crate::support::*;

#[test]
fn any_damaged_or_missing_part_is_reported_and_rebuilt() {
    let project = Project::sample();
    let (expected, store) = (project.answers(), project.store());
    let sound = contents(&store);
    let parts = sound.iter().filter(|(path, _)| !path.ends_with("project.json"));
    for (number, (path, bytes)) in parts.enumerate() {
        let mut damaged = bytes.clone();
        damaged[bytes.len() / 2] ^= 1;
        sound.iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
        match number {
            0 => fs::remove_file(path).unwrap(),
            _ => fs::write(path, damaged).unwrap(),
        }
        let run = project.run(&["files"]).ends(0);
        assert!(
            run.stderr.contains("checksum") || run.stderr.contains("missing"),
            "{}",
            run.stderr
        );
        assert_same(&project.answers(), &expected);
        assert_has(&project.row(&["status"]), json!({ "ready": "semantic", "damage": [] }));
    }
}

/// A folder in a blob's place fails to be read, as a file does when none can be opened.
#[test]
fn a_blob_that_cannot_be_read_is_an_error_and_stays() {
    let project = Project::sample();
    let (expected, store) = (project.answers(), project.store());
    let before = contents(&store);
    let table = manifest(&store)["vectors"][0]["tables"][0].as_str().unwrap().to_owned();
    let (blob, aside) = (store.join("blobs").join(table), project.beside("aside"));
    fs::rename(&blob, &aside).unwrap();
    fs::create_dir(&blob).unwrap();
    let run = project.run(&["search", "circular region surface"]).ends(2);
    assert!(!run.stderr.contains("missing"), "{}", run.stderr);
    fs::remove_dir(&blob).unwrap();
    fs::rename(&aside, &blob).unwrap();
    assert_eq!(contents(&store), before);
    assert_same(&project.answers(), &expected);
}

#[test]
fn a_newer_format_is_refused_and_left_untouched() {
    let project = Project::sample();
    project.run(&["export", "--no-embed", "a.dowse"]).ends(0);
    let store = project.store();
    let mut manifest = fs::read(store.join("manifest")).unwrap();
    manifest[8] += 1;
    fs::write(store.join("manifest"), manifest).unwrap();
    let before = contents(&store);
    for arguments in
        [&["search", "send"][..], &["index", "--force"], &["status"], &["import", "a.dowse"]]
    {
        project.run(arguments).ends(2).says("from a newer Dowse");
    }
    assert_eq!(contents(&store), before);
}

/// Every write to `/dev/full` fails as on a full disk.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_keeps_the_index_and_says_how_to_free_room() {
    let project = Project::sample();
    project.run(&["files"]).ends(0);
    let store = project.store();
    let before = contents(&store);
    project.write("new.py", "def added(): pass\n");
    std::os::unix::fs::symlink("/dev/full", store.join("draft")).unwrap();
    project.run(&["index", "--no-embed"]).ends(2).says("No space left").says("forget");
    assert_eq!(contents(&store), before);
    project.run(&["definition", "added"]).ends(0);
}

#[test]
fn a_file_that_changes_or_vanishes_after_being_listed_is_reported() {
    let project = Project::sample();
    project.run(&["files"]).ends(0);
    let id = project.store().file_name().unwrap().display().to_string();
    let turn = File::open(project.beside(&format!("home/locks/{id}.turn"))).unwrap();
    turn.lock().unwrap();
    // It lists the folder, then waits for the lock before it reads.
    let mut child = project.start(&["index", "--no-embed", "--force"]);
    let (mut stderr, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    stderr.read_line(&mut said).unwrap();
    assert!(said.contains("waiting for another dowse process"), "{said}");

    fs::remove_file(project.root().join("outbox.py")).unwrap();
    project.write("transport.py", "def shorter(): pass\n");
    turn.unlock().unwrap();
    stderr.read_to_string(&mut said).unwrap();
    assert!(child.wait().unwrap().success(), "{said}");
    assert!(said.contains("outbox.py could not be read: it vanished"), "{said}");
    assert!(said.contains("transport.py changed while it was being read"), "{said}");
    assert_has(
        &project.row(&["index", "--no-embed"]),
        json!({ "files": 3, "skipped": 0, "warnings": [] }),
    );
}

#[test]
fn a_file_with_a_syntax_error_is_indexed_and_says_where_it_is() {
    let project = Project::sample();
    project.write("draft.py", "def before():\n    return total(1,\n\ndef after():\n    pass\n");
    project.run(&["definition", "after"]).ends(0);
    let reason = "a syntax error, or syntax that Dowse does not know, in line 2";
    assert_has(
        find(&project.rows(&["files"]), "path", "draft.py"),
        json!({ "status": "indexed", "partial": true, "reason": reason }),
    );
    assert_has(&project.row(&["status"]), json!({ "partial_files": 1 }));
}

#[test]
fn processes_that_share_a_project_end_with_one_whole_index() {
    let (project, alone) = (Project::sample(), Project::sample());
    project.write_modules(0..20, "first");
    alone.write_modules(0..20, "first");
    let commands = [&["index"][..], &["search", "first"], &["calls"], &["index"]];
    for child in commands
        .map(|arguments| project.start(arguments))
        .map(|child| std::thread::spawn(|| Run::of(child)))
    {
        child.join().unwrap().ends(0);
    }
    assert_has(&project.row(&["status"]), json!({ "ready": "semantic", "damage": [] }));
    assert_same(&project.answers(), &alone.answers());
}

#[test]
fn embedding_resumes_without_the_folder() {
    let project = Project::sample();
    project.run(&["index", "--no-embed"]).ends(0);
    fs::remove_dir_all(project.root()).unwrap();
    project.run(&["search", "circular region surface"]).ends(0).says("is gone").prints("disc_area");
    assert_eq!(project.row(&["status"])["ready"], "semantic");
}
