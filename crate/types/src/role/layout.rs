//! Tells the folders that lay a project out from the packages of its source.
//!
//! `samples` at the top of a project, or of a package in it, holds examples. Inside the source it is
//! a name like any other.

use dowse_languages::{is_manifest, is_project_file};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FileRole, folder_and_name};
use crate::words::words;

const ASSET_FOLDERS: &[&str] = &["static", "assets", "public", "wwwroot", "webapp"];

/// How much the names in a folder say about roles.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Area {
    /// The top of a project, or of a package with its own manifest: all names count.
    Top,
    /// Source that may have its tests beside it.
    Source,
    /// Source whose tests are kept elsewhere: folders are namespaces, routes or views.
    Application,
    /// What a server hands out as it is, often with other people's libraries.
    Assets,
}

#[derive(Clone, Copy)]
pub(super) struct Position {
    pub role: FileRole,
    pub area: Area,
}

/// What the files directly in a folder say about it.
#[derive(Clone, Copy, Default)]
struct Marks {
    manifest: bool,
    dotnet_project: bool,
    python_package: bool,
    django_app: bool,
}

pub(super) struct Layout<'a> {
    marks: FxHashMap<&'a str, Marks>,
    /// An app's name is also that of its folders among a site's templates and static files.
    django_apps: FxHashSet<&'a str>,
    positions: FxHashMap<&'a str, Position>,
}

impl<'a> Layout<'a> {
    pub fn of(paths: impl Iterator<Item = &'a str>) -> Self {
        let mut marks = FxHashMap::<&str, Marks>::default();
        for (folder, name) in paths.map(folder_and_name) {
            match name {
                "__init__.py" => marks.entry(folder).or_default().python_package = true,
                "apps.py" | "admin.py" => marks.entry(folder).or_default().django_app = true,
                _ if is_manifest(name) => marks.entry(folder).or_default().manifest = true,
                _ if is_project_file(name) => {
                    marks.entry(folder).or_default().dotnet_project = true
                }
                _ => {}
            }
        }
        let apps = marks.iter().filter(|(_, marks)| marks.django_app);
        let django_apps = apps.map(|(folder, _)| folder_and_name(folder).1).collect();
        let root = Position { role: FileRole::Source, area: Area::Top };
        Self { marks, django_apps, positions: [("", root)].into_iter().collect() }
    }

    pub fn position(&mut self, folder: &'a str) -> Position {
        if let Some(&known) = self.positions.get(folder) {
            return known;
        }
        let ends = folder.match_indices('/').map(|(at, _)| at).chain([folder.len()]);
        ends.fold(self.positions[""], |outer, end| {
            let position = self.positions.get(&folder[..end]).copied();
            let position = position.unwrap_or_else(|| self.enter(outer, &folder[..end]));
            self.positions.insert(&folder[..end], position);
            position
        })
    }

    fn enter(&self, outer: Position, folder: &str) -> Position {
        let (parent, name) = folder_and_name(folder);
        let parent_name = folder_and_name(parent).1;
        let marks = self.marks.get(folder).copied().unwrap_or_default();
        let lower = name.to_ascii_lowercase();
        let is_of_app = marks.django_app
            || (matches!(parent_name, "templates" | "static") && self.django_apps.contains(name));
        let (role, area) = if marks.dotnet_project {
            (role_of_dotnet_project(name), Area::Application)
        } else if let Some(role) = role_of_source_set(parent_name, name) {
            (role, Area::Application)
        } else if is_of_app && !matches!(name, "test" | "tests") {
            (FileRole::Source, Area::Source)
        } else {
            let role = role_of_folder(name, &lower, parent_name, outer.area);
            (role, area_in(&lower, marks, outer.area))
        };
        Position { role: outer.role.or_stronger(role), area }
    }
}

/// `Shop.UnitTests`, `Shop.Tests.Integration`, `Shop.Benchmarks`; not `Shop.Samples.Api`.
fn role_of_dotnet_project(name: &str) -> FileRole {
    let last = name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase();
    let is_tests = |piece: &str| ends_with_word(piece, "tests") || piece == "Test";
    if name.split('.').any(is_tests) || last == "unittest" {
        return FileRole::Test;
    }
    role_at_top(&last, &last)
}

/// Maven, Gradle and sbt keep a module's code in `src/SET`: `main`, `androidTest`, `jvmMain`.
fn role_of_source_set(parent: &str, name: &str) -> Option<FileRole> {
    let is_camel_case = name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
    let has = |word| is_camel_case && words(name).any(|w| w.eq_ignore_ascii_case(word));
    match name {
        _ if parent != "src" => None,
        "main" => Some(FileRole::Source),
        "jmh" => Some(FileRole::Example),
        "it" | "integration-test" => Some(FileRole::Test),
        _ if has("test") => Some(FileRole::Test),
        _ => has("main").then_some(FileRole::Source),
    }
}

fn role_of_folder(name: &str, lower: &str, parent: &str, area: Area) -> FileRole {
    match (lower, area) {
        ("node_modules" | "_vendor", _) => FileRole::Vendored,
        ("generated" | "_generated" | "__generated__", _) => FileRole::Generated,
        ("__tests__" | "__test__" | "__mocks__" | "__fixtures__" | "__snapshots__", _)
        | ("testdata", _) => FileRole::Test,
        ("lib", _) if parent == "wwwroot" => FileRole::Vendored,
        ("vendor", _) if matches!(parent, "src" | "lib" | "js" | "css") => FileRole::Vendored,
        (_, Area::Application) => FileRole::Source,
        ("vendored" | "third_party" | "third-party" | "thirdparty", _)
        | ("vendor", Area::Top | Area::Assets) => FileRole::Vendored,
        ("test" | "tests" | "e2e" | "mocks", _) => FileRole::Test,
        (_, Area::Source) if lower.ends_with("_tests") => FileRole::Test,
        (_, Area::Top) => role_at_top(name, lower),
        _ => FileRole::Source,
    }
}

fn role_at_top(name: &str, lower: &str) -> FileRole {
    match lower.rsplit('.').next().unwrap_or(lower).trim_matches('_') {
        "test" | "spec" | "specs" | "fixtures" | "snapshots" | "cypress" | "javatests"
        | "integration_test" | "test_driver" => FileRole::Test,
        "example" | "examples" | "sample" | "samples" | "demo" | "demos" | "bench" | "benches"
        | "benchmark" | "benchmarks" => FileRole::Example,
        "doc" | "docs" => FileRole::Documentation,
        _ if ends_with_word(name, "tests") => FileRole::Test,
        _ => FileRole::Source,
    }
}

/// The area inside a folder that stands in `outer`.
fn area_in(lower: &str, marks: Marks, outer: Area) -> Area {
    match (lower, outer) {
        _ if marks.manifest => Area::Top,
        // Python keeps tests inside packages, whatever those are called.
        _ if marks.python_package => Area::Source,
        _ if words(lower).any(|word| ASSET_FOLDERS.contains(&word)) => Area::Assets,
        (_, Area::Application) => Area::Application,
        ("app" | "pages" | "routes" | "views" | "controllers" | "com" | "org", _) => {
            Area::Application
        }
        (
            "src" | "source" | "sources" | "lib" | "pkg" | "internal" | "cmd" | "include" | "api"
            | "components" | "feature" | "features" | "modules",
            Area::Top,
        ) => Area::Source,
        _ => outer,
    }
}

fn ends_with_word(name: &str, word: &str) -> bool {
    words(name).last().is_some_and(|last| last.eq_ignore_ascii_case(word))
}
