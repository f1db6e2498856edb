//! What a file is for, as far as its path tells.

use serde::{Deserialize, Serialize};

use crate::words::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum FileRole {
    Source,
    Test,
    /// Examples, demonstrations and benchmarks.
    Example,
    Documentation,
    /// Somebody else's code, committed to this project.
    Vendored,
    Generated,
}

const VENDOR_FOLDERS: &[&str] =
    &["vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "node_modules"];
const TEST_FOLDERS: &[&str] =
    &["test", "tests", "spec", "specs", "e2e", "fixtures", "testdata", "mocks", "snapshots"];
const EXAMPLE_FOLDERS: &[&str] = &[
    "example",
    "examples",
    "sample",
    "samples",
    "demo",
    "demos",
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
];
const PROSE_ENDINGS: &[&str] = &["md", "mdx", "markdown", "rst", "adoc", "txt"];
const BUILD_FILES: &[&str] = &["cmakelists.txt", "requirements.txt"];
const GENERATED_MARKS: &[&str] = &[".pb.", "_pb2.", ".generated.", ".gen.", ".g.", ".designer."];

impl FileRole {
    pub fn of(path: &str) -> Self {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (folders, lower_name) = (folders.to_lowercase(), name.to_lowercase());
        // The last piece alone counts in `Acme.Tests`, and the marks of `__tests__` do not.
        let is_under = |names: &[&str]| {
            let mut pieces = folders.split('/').filter_map(|folder| folder.rsplit('.').next());
            pieces.any(|piece| names.contains(&piece) || names.contains(&piece.trim_matches('_')))
        };
        let ending = lower_name.rsplit_once('.').map_or("", |(_, ending)| ending);
        let is_prose = PROSE_ENDINGS.contains(&ending) && !BUILD_FILES.contains(&&*lower_name);
        if is_under(VENDOR_FOLDERS) {
            Self::Vendored
        } else if is_under(&["generated"]) || GENERATED_MARKS.iter().any(|m| lower_name.contains(m))
        {
            Self::Generated
        } else if is_under(TEST_FOLDERS) || is_named_as_test(name) {
            Self::Test
        } else if is_under(EXAMPLE_FOLDERS) && !is_java_package(&folders) {
            Self::Example
        } else if is_under(&["doc", "docs"]) || is_prose {
            Self::Documentation
        } else {
            Self::Source
        }
    }
}

fn is_named_as_test(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let words: Vec<String> = words(stem).map(str::to_lowercase).collect();
    let ends_as_test = match words.as_slice() {
        [only] => only == "tests" || only == "conftest",
        [.., last] => matches!(last.as_str(), "test" | "tests" | "spec" | "unittest"),
        [] => false,
    };
    ends_as_test || stem.starts_with("test_") || stem.ends_with(".test-d")
}

/// `com/example/` is the package that project templates start with.
fn is_java_package(folders: &str) -> bool {
    folders.contains("com/example") || folders.contains("org/example")
}

#[cfg(test)]
mod tests {
    use super::FileRole::{self, *};

    #[test]
    fn the_path_tells_the_role() {
        for (path, role) in [
            ("src/testing.py", Source),
            ("src/latest.py", Source),
            ("src/CMakeLists.txt", Source),
            ("src/main/java/com/example/App.java", Source),
            ("src/test_app.py", Test),
            ("mux_test.go", Test),
            ("src/__tests__/a.ts", Test),
            ("Acme.Tests/Reader.cs", Test),
            ("src/ReaderTests.cs", Test),
            ("_examples/main.go", Example),
            ("README.MD", Documentation),
            ("vendor/lib/a_test.go", Vendored),
            ("api/user.pb.go", Generated),
        ] {
            assert_eq!(FileRole::of(path), role, "{path}");
        }
    }
}
