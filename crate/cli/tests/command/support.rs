use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

pub const OUTBOX: &str = r#"from transport import Mailer


class Outbox:
    def __init__(self):
        self.mailer = Mailer()

    def send(self, message):
        """Deliver an email, and try again if the server is down."""
        self.mailer.transmit(message)
        return len(message)
"#;
pub const TRANSPORT: &str = r#"class Mailer:
    def transmit(self, message):
        return encode(message)


def encode(message):
    return message.upper()
"#;
const GEOMETRY: &str = "/// The area of a circle.\npub fn disc_area(radius: f64) -> f64 {\n    3.14 * radius * radius\n}\n";
const TEST: &str = "from outbox import Outbox\n\n\ndef test_send():\n    Outbox().send('hi')\n";

/// The folder of the real model, which is downloaded if it is not cached.
pub static MODEL: LazyLock<PathBuf> = LazyLock::new(|| {
    let files = dowse_model::Source::from_env().unwrap().fetch(|_| {}).unwrap();
    files.tokenizer.path.parent().unwrap().to_owned()
});

/// A project, and a store of its own.
pub struct Project {
    scratch: TempDir,
}

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn of(files: &[(&str, &str)]) -> Self {
        let project = Self { scratch: tempfile::tempdir().unwrap() };
        fs::create_dir(project.root()).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn sample() -> Self {
        Self::of(&[
            ("outbox.py", OUTBOX),
            ("transport.py", TRANSPORT),
            ("src/geometry.rs", GEOMETRY),
            ("tests/test_outbox.py", TEST),
        ])
    }

    /// Files of ten functions each, all different, and different in each `edition`.
    pub fn write_modules(&self, numbers: impl IntoIterator<Item = usize>, edition: &str) {
        for file in numbers {
            let function =
                |n| format!("def {edition}_{file}_{n}(x):\n    return {edition}_{file}_0(x)\n\n");
            self.write(&format!("m{file}.py"), (0..10).map(function).collect::<String>());
        }
    }

    pub fn root(&self) -> PathBuf {
        self.beside("my project")
    }

    /// A path outside the project.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command_in(self.scratch.path(), arguments);
        if !arguments.contains(&"-C") {
            command.arg("-C").arg(self.root());
        }
        command
    }

    /// With no `-C` but that of the `arguments`.
    pub fn command_in(&self, folder: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dowse"));
        command.args(arguments).current_dir(folder);
        for name in ["DOWSE_EMBEDDER", "DOWSE_EMBED_MODEL", "DOWSE_EMBED_KEY", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command.env("DOWSE_HOME", self.beside("home")).env("DOWSE_MODEL", &*MODEL);
        command.env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &[&str]) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(self.start(arguments))
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &[&str]) -> Run {
        let mut child = self.start(arguments);
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        Run::of(child)
    }

    #[track_caller]
    pub fn rows(&self, arguments: &[&str]) -> Vec<Value> {
        self.run(&[&["--json"], arguments].concat()).ends(0).rows()
    }

    #[track_caller]
    pub fn row(&self, arguments: &[&str]) -> Value {
        let [row] = self.rows(arguments).try_into().unwrap();
        row
    }

    /// The folder that holds the manifest.
    pub fn store(&self) -> PathBuf {
        self.row(&["status"])["store"].as_str().unwrap().into()
    }

    /// All that the index answers: chunks, calls, and the rank and score of every vector.
    pub fn answers(&self) -> Vec<Value> {
        // A filter makes the scan exact.
        let query = "encode the message -path:nowhere";
        let mut ranks = self.row(&["search", query, "--using", "vector", "--top", "5000"]);
        let hits: Vec<Value> = serde_json::from_value(ranks["hits"].take()).unwrap();
        assert!(hits.len() > 5, "{hits:?}");
        [self.rows(&["chunks"]), self.rows(&["calls"]), hits].concat()
    }
}

impl Run {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn by(command: &mut Command) -> Self {
        Self::of(command.spawn().unwrap())
    }

    #[track_caller]
    pub fn ends(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no {words:?} in {:?}", self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        assert!(self.stdout.contains(words), "no {words:?} in {:?}", self.stdout);
        self
    }

    pub fn rows(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[track_caller]
pub fn find<'a>(rows: &'a [Value], field: &str, value: &str) -> &'a Value {
    rows.iter().find(|row| row[field] == value).unwrap_or_else(|| panic!("no {value} in {rows:#?}"))
}

/// Fails unless `row` has each field of `expected`, with that value.
#[track_caller]
pub fn assert_has(row: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(row.get(field), Some(value), "{field} of {row:#}");
    }
}

#[track_caller]
pub fn assert_same(rows: &[Value], expected: &[Value]) {
    assert_eq!(rows.iter().zip(expected).find(|(row, expected)| row != expected), None);
    assert_eq!(rows.len(), expected.len());
}

/// Every file under `folder`, with its bytes, in the order of their paths.
pub fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match fs::read(&path) {
            Ok(bytes) => files.push((path, bytes)),
            Err(_) => files.extend(contents(&path)),
        }
    }
    files.sort();
    files
}

#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "it never came to pass");
        thread::sleep(Duration::from_millis(5));
    }
}

/// The JSON in a store's manifest, between its magic and version and its checksum.
pub fn manifest(store: &Path) -> Value {
    let bytes = fs::read(store.join("manifest")).unwrap();
    serde_json::from_slice(&bytes[12..bytes.len() - 32]).unwrap()
}

pub fn edit_manifest(store: &Path, edit: impl FnOnce(&mut Value)) {
    let (mut json, mut bytes) = (manifest(store), fs::read(store.join("manifest")).unwrap());
    edit(&mut json);
    bytes.truncate(12);
    bytes.extend(json.to_string().into_bytes());
    bytes.extend(*blake3::hash(&bytes).as_bytes());
    fs::write(store.join("manifest"), bytes).unwrap();
}
