//! Downloads from a local stand-in for the hub, and copies in a folder.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::{fs, thread};

use dowse_model::{Artifact, Progress, REVISION, Source};
use tempfile::tempdir;

const HELLO: Artifact = Artifact {
    path: "onnx/hello.onnx",
    size: 5,
    sha256: "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
};

/// A hub that answers one request for [`HELLO`], and is gone after it.
fn hub(cache: &Path, status: &str, length: usize, body: &str) -> Source {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}/", listener.local_addr().unwrap());
    let response = format!("HTTP/1.1 {status}\r\ncontent-length: {length}\r\n\r\n{body}");
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let path = format!("/Xenova/all-MiniLM-L6-v2/resolve/{REVISION}/onnx/hello.onnx");
        assert_eq!(head[0], format!("GET {path} HTTP/1.1"));
        stream.write_all(response.as_bytes()).unwrap();
    });
    Source::Hub { endpoint, cache: cache.to_owned() }
}

#[test]
fn a_download_reports_progress_and_is_not_repeated() {
    let cache = tempdir().unwrap();
    let source = hub(&cache.path().join("new"), "200 OK", 5, "hello");
    let mut last = None;
    let file = source.fetch_one(&HELLO, |progress| last = Some(progress)).unwrap();
    assert_eq!(last, Some(Progress { name: "hello.onnx", done: 5, total: 5 }));
    assert_eq!(fs::read(file.path).unwrap(), b"hello");
    assert_eq!(source.fetch_one(&HELLO, |_| panic!("downloaded again")).unwrap().bytes, b"hello");
}

#[test]
fn a_damaged_cache_is_replaced() {
    let cache = tempdir().unwrap();
    fs::write(cache.path().join("hello.onnx"), "jello").unwrap();
    let file = hub(cache.path(), "200 OK", 5, "hello").fetch_one(&HELLO, |_| {}).unwrap();
    assert_eq!(fs::read(file.path).unwrap(), b"hello");
}

#[test]
fn a_bad_download_names_its_cause_and_leaves_nothing() {
    for (status, length, body, cause) in [
        ("404 Not Found", 0, "", "status 404"),
        ("200 OK", 5, "he", "broke off after 2 of 5 bytes"),
        ("200 OK", 2, "he", "ends after 2 of 5 bytes"),
        ("200 OK", 5, "jello", "SHA-256"),
        ("200 OK", 11, "hello again", "longer than"),
        ("200 OK", 13, "<html></html>", "web page"),
    ] {
        let cache = tempdir().unwrap();
        let error = hub(cache.path(), status, length, body).fetch_one(&HELLO, |_| {}).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
    }
}

#[test]
fn a_folder_may_be_flat_or_laid_out_like_the_hub() {
    for place in ["hello.onnx", "onnx/hello.onnx"] {
        let folder = tempdir().unwrap();
        fs::create_dir(folder.path().join("onnx")).unwrap();
        fs::write(folder.path().join(place), "hello").unwrap();
        let file = Source::Folder(folder.path().to_owned()).fetch_one(&HELLO, |_| {}).unwrap();
        assert_eq!(file.bytes, b"hello");
    }
}

#[test]
fn a_folder_without_the_real_file_says_so() {
    let folder = tempdir().unwrap();
    let source = Source::Folder(folder.path().to_owned());
    let error = || source.fetch_one(&HELLO, |_| {}).unwrap_err().to_string();
    assert!(error().contains("has no hello.onnx"), "{}", error());
    fs::write(folder.path().join("hello.onnx"), "version https://git-lfs.github.com/spec/v1")
        .unwrap();
    assert!(error().contains("Git LFS pointer"), "{}", error());
}
