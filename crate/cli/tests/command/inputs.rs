//! Whatever is on people's disks.

use std::{fs, io::Write};

use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::*;

#[test]
fn nothing_to_index_is_explained() {
    let project = Project::of(&[]);
    project.run(&["index"]).ends(1).says("is empty");
    project.write("logo.png", "");
    project.write("tool", [0; 64]);
    project.write(".env", "KEY=1");
    project.run(&["search", "key"]).ends(1).says("no text to index").says("2 binary, 1 secret");
    project.run(&["-C", "missing", "files"]).ends(2).says("cannot open missing");
}

#[test]
fn a_wrong_setting_is_named() {
    let project = Project::of(&[(".dowse.json", r#"{"exlude": []}"#)]);
    project.run(&["files"]).ends(2).says(r#".dowse.json: unknown key "exlude""#);
}

#[test]
fn a_change_of_languages_parses_those_files_again() {
    let project = Project::of(&[("tax.tpl", "<p><?php function tax() {} ?>\n")]);
    let has_function = || project.rows(&["chunks"]).iter().any(|chunk| chunk["name"] == "tax");
    assert!(!has_function());
    project.write(".dowse.json", r#"{"languages": {"*.TPL": "php"}}"#);
    assert!(has_function());
    project.write(".dowse.json", "{}");
    assert!(!has_function());
}

#[test]
fn a_lone_file_and_a_zip_are_projects() {
    let project = Project::sample();
    assert_has(
        &project.row(&["-C", "my project/outbox.py", "files"]),
        json!({ "path": "outbox.py" }),
    );

    let mut zip = ZipWriter::new(fs::File::create(project.beside("app.ZIP")).unwrap());
    zip.start_file("app-main/lib/transport.py", SimpleFileOptions::default()).unwrap();
    zip.write_all(TRANSPORT.as_bytes()).unwrap();
    zip.finish().unwrap();
    project.run(&["-C", "app.ZIP", "definition", "encode"]).ends(0).prints("lib/transport.py:6:");
    fs::write(project.beside("app.ZIP"), "<html>").unwrap();
    project.run(&["-C", "app.ZIP", "files"]).ends(2).says("not a readable zip archive");
}

#[test]
fn a_file_from_windows_has_the_same_chunks() {
    let project = Project::of(&[("outbox.py", OUTBOX)]);
    let clean = project.rows(&["chunks", "--mode", "full"]);
    let text = format!("\u{feff}{}", OUTBOX.trim_end().replace('\n', "\r\n"));
    project.write("outbox.py", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(project.rows(&["chunks", "--mode", "full"]), clean);
}

#[test]
fn a_store_inside_the_project_is_not_indexed() {
    let project = Project::of(&[("a.py", "x = 1\n")]);
    let index = || {
        Run::by(
            project
                .command(&["index", "--no-embed", "--json"])
                .env("DOWSE_HOME", project.root().join("home")),
        )
    };
    index().ends(0);
    assert_eq!(index().rows()[0]["files"], 1);
}

#[cfg(unix)]
#[test]
fn links_and_pipes_are_accounted_for_and_never_followed() {
    let project = Project::of(&[(".dowseignore", "!outside.py\n")]);
    fs::write(project.beside("outside.py"), "secret = 1").unwrap();
    std::os::unix::fs::symlink("../outside.py", project.root().join("outside.py")).unwrap();
    std::os::unix::fs::symlink(".", project.root().join("loop")).unwrap();
    std::process::Command::new("mkfifo").arg(project.root().join("pipe.py")).status().unwrap();
    let files = project.rows(&["files"]);
    for (path, cause) in [("outside.py", "link"), ("loop", "link"), ("pipe.py", "unreadable")] {
        assert_has(find(&files, "path", path), json!({ "status": "skipped", "cause": cause }));
    }
}

#[cfg(unix)]
#[test]
fn escape_codes_stay_text() {
    let codes = "\x1b]0;title\x07 \u{9b}2J \u{202e}";
    let (path, padding) = (format!("a\n{codes}.py"), "# Some ordinary text.\n".repeat(9));
    let code = format!(
        "def alarm(a='{codes}'):\n    \"\"\"Rings {codes}.\"\"\"\n    alarm('{codes}')\n{padding}"
    );
    let project = Project::of(&[(&path, &code)]);
    for arguments in [
        &["files"][..],
        &["chunks"],
        &["calls"],
        &["search", "alarm", "--using", "keyword"],
        &["search", "\"title\""],
        &["context", "\"title\""],
        &["callers", "alarm"],
        &["impact", "alarm"],
        &["map"],
        &["definition", codes],
    ] {
        for form in [&[][..], &["--json"]] {
            let run = project.run(&[arguments, form].concat());
            let shown = run.stdout + &run.stderr;
            assert!(shown.contains("title"), "{arguments:?}: {shown:?}");
            assert!(
                !shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']),
                "{arguments:?}: {shown:?}"
            );
        }
    }
    assert_eq!(project.row(&["files"])["path"], path);
}
