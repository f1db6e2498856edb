//! The command is killed at seeded points, and the index ends as if it never had been.
//!
//! A point is a fraction of the time that a whole run takes. Where it falls varies with the
//! machine; what must hold afterwards does not.

use std::{
    fs,
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::support::*;

const KILLS: usize = 20;

#[test]
fn killed_while_indexing() {
    let project = Project::sample();
    project.write_modules(0..12, "first");
    survives_kills(&project, &[], 1);
}

#[test]
fn killed_while_refreshing() {
    let project = Project::sample();
    project.write_modules(0..12, "first");
    project.run(&["index"]).ends(0);
    let stored = contents(&project.beside("home"));
    project.write_modules(6..16, "second");
    fs::remove_file(project.root().join("m0.py")).unwrap();
    fs::rename(project.root().join("m1.py"), project.root().join("renamed.py")).unwrap();
    survives_kills(&project, &stored, 2);
}

fn survives_kills(project: &Project, stored: &[(PathBuf, Vec<u8>)], seed: u64) {
    restore(project, &[]);
    let began = Instant::now();
    project.run(&["index"]).ends(0);
    let (whole_run, expected) = (began.elapsed(), project.answers());
    let complete = project.row(&["status"]);

    let (mut random, mut kills) = (fastrand::Rng::with_seed(seed), 0);
    while kills < KILLS {
        restore(project, stored);
        // Each run after the first is killed while it resumes the one before.
        for _ in 0..5 {
            if kill_after(project, whole_run.mul_f64(random.f64().powi(2))) {
                kills += 1;
                assert_consistent(project, &complete, stored.is_empty());
            }
        }
        assert_same(&project.answers(), &expected);
    }
}

/// Says whether it was still running.
fn kill_after(project: &Project, delay: Duration) -> bool {
    let mut child = project.start(&["index"]);
    let deadline = Instant::now() + delay;
    while Instant::now() < deadline && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    !child.wait().unwrap().success()
}

fn assert_consistent(project: &Project, complete: &Value, is_first_build: bool) {
    let run = project.run(&["status", "--json"]);
    if is_first_build && run.stderr.contains("no index is stored") {
        return;
    }
    let status = &run.ends(0).rows()[0];
    assert_has(status, json!({ "damage": [] }));
    if status["ready"] == "semantic" {
        assert_has(status, json!({ "pending_files": 0, "embedded": status["texts"] }));
    }
    if is_first_build && status["ready"] != "none" {
        assert_eq!(status["chunks"], complete["chunks"]);
    }
}

fn restore(project: &Project, stored: &[(PathBuf, Vec<u8>)]) {
    let _ = fs::remove_dir_all(project.beside("home"));
    for (path, bytes) in stored {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}
