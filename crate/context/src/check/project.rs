//! What the project has by a name: a word anywhere, a definition, or a member of a type.

use dowse_index::{ChunkView, File, FileId, Snapshot, terms::Terms};
use dowse_search::Result;
use dowse_types::{ChunkKind, words::identifiers};

use super::path::{Paths, has_code, stem_of};
use super::standard::Standard;

/// A name whose terms are in more files than this is taken to exist.
const MOST_FILES_READ: usize = 100;
const MOST_ANCESTORS: usize = 64;
/// How lines start that bring in a name, or the members of another type.
const IMPORTS: &[&str] =
    &["import", "from", "use", "using", "include", "extend", "require", "alias"];

pub(super) struct Project<'a> {
    pub index: &'a Snapshot,
    pub paths: Paths<'a>,
    pub standard: Standard,
}

impl<'a> Project<'a> {
    pub fn new(index: &'a Snapshot) -> Self {
        let paths = Paths::new(index);
        Self { index, standard: Standard::new(&paths), paths }
    }

    /// Whether all of its members are in sight: it is a Gleam module, or a type that extends nothing.
    pub fn is_closed(&self, owner: &str) -> Result<bool> {
        let mut is_type_found = false;
        for chunk in self.definitions(owner).filter(is_type) {
            let source = self.index.source(chunk.file.id)?;
            let mut names = identifiers(source.line(chunk.name_line));
            // An attribute or a decorator may add members, as a parent does.
            let is_decorated = (chunk.extent().start..chunk.name_line).any(|number| {
                source.line(number).trim_start().trim_start_matches('#').starts_with(['@', '['])
            });
            if is_decorated
                || names.any(|name| name != owner && name.starts_with(char::is_uppercase))
            {
                return Ok(false);
            }
            is_type_found = true;
        }
        let modules = self.paths.ending_like(".gleam");
        Ok(is_type_found || modules.iter().any(|file| stem_of(file) == owner))
    }

    pub fn definitions(&self, name: &str) -> impl Iterator<Item = ChunkView<'a>> {
        let index = self.index;
        let named = index.named(name).into_iter().map(move |id| index.chunk(id));
        named.filter(move |view| view.chunk.name == name)
    }

    pub fn has_word(&self, name: &str) -> Result<bool> {
        self.occurs(name, |_, _| true)
    }

    /// Whether it names a type or a module of the project, or a value called after one.
    pub fn is_owner(&self, owner: &str) -> bool {
        let mut named = self.index.named(owner).into_iter().map(|id| self.index.chunk(id));
        named.any(|chunk| is_type(&chunk))
            || self.index.files().iter().any(|file| stem_of(file) == owner && has_code(file))
    }

    pub fn is_type(&self, name: &str) -> bool {
        self.definitions(name).any(|chunk| is_type(&chunk))
    }

    /// Whether the project takes it from elsewhere: it imports it, or uses it as a type, and does
    /// not define it.
    pub fn is_foreign(&self, name: &str) -> Result<bool> {
        if self.is_owner(name) {
            return Ok(false);
        }
        let imports = |line: &str| {
            (is_import(line) || line.contains("require("))
                && identifiers(line).any(|word| word == name)
                // Go lists its imports in quotes, one to a line.
                || line.trim().strip_suffix(&format!("{name}\"")).is_some_and(|it| it.ends_with(['"', '/']))
        };
        Ok(self.standard.has(name)
            || self.definitions(name).next().is_none()
                && self.occurs(name, |_, text| {
                    name.starts_with(char::is_uppercase) || text.lines().any(imports)
                })?)
    }

    /// Whether `name`, which the project has, can be a member of `owner`.
    pub fn has_member(&self, owner: &str, name: &str) -> Result<bool> {
        let is_method = self.definitions(name).any(|chunk| chunk.kind.is_callable());
        if self.is_type(owner)
            && owner.starts_with(char::is_uppercase)
            && (is_method || self.is_closed(owner)?)
        {
            let is_spelled = |text: &str| {
                [".", "::"].iter().any(|dot| text.contains(&format!("{owner}{dot}{name}")))
            };
            return Ok(
                self.inherits(owner, name)? || self.occurs(name, |_, text| is_spelled(text))?
            );
        }
        // Which type a value has is a guess, so it need only be near. Gleam has no such values.
        let is_near = |file: &File, text: &str| match file.language() {
            _ if stem_of(file) == owner => true,
            "gleam" => text.contains(&format!("{owner}.{name}")),
            _ => identifiers(text).any(|word| word.eq_ignore_ascii_case(owner)),
        };
        Ok(self.occurs(name, is_near)? || self.inherits(owner, name)?)
    }

    /// Whether Lombok writes this getter or setter for a field of `owner`.
    pub fn generates(&self, owner: &str, name: &str) -> Result<bool> {
        let Some(field) = ["get", "set", "is"].iter().find_map(|it| name.strip_prefix(it)) else {
            return Ok(false);
        };
        for chunk in self.index.named(owner).into_iter().map(|id| self.index.chunk(id)) {
            let source = self.index.source(chunk.file.id)?;
            let has =
                |name: &str| identifiers(source.text()).any(|it| it.eq_ignore_ascii_case(name));
            if has("lombok") && has(field) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A path that the code itself spells out counts, such as that of a file it writes.
    pub fn has_path(&self, path: &str) -> Result<bool> {
        let is_skipped = self.index.skipped().iter().any(|skipped| {
            skipped.path.ends_with(path) || (skipped.folder && path.starts_with(&skipped.path))
        });
        let longest = identifiers(path).max_by_key(|word| word.len()).unwrap_or(path);
        Ok(is_skipped || self.occurs(longest, |_, text| text.contains(path))?)
    }

    /// Whether the type `owner`, or one that it extends or mixes in, defines or declares `name`.
    fn inherits(&self, owner: &str, name: &str) -> Result<bool> {
        let mut types = vec![owner.to_owned()];
        let mut at = 0;
        while let Some(owner) = types.get(at).filter(|_| at < MOST_ANCESTORS).cloned() {
            at += 1;
            let member = format!("{owner}.{name}");
            if self.definitions(name).any(|chunk| chunk.qualified_name.ends_with(&member)) {
                return Ok(true);
            }
            for chunk in self.definitions(&owner).filter(is_type) {
                let source = self.index.source(chunk.file.id)?;
                let extent = chunk.extent();
                for number in extent.start..=extent.end {
                    let line = source.line(number);
                    if has_as_own(line, name) {
                        return Ok(true);
                    }
                    // Go embeds a type by naming it alone.
                    let names_parent = chunk.declaration.contains(number)
                        || is_import(line)
                        || !line.trim().contains([' ', '\t', '(']);
                    for parent in identifiers(line).filter(|_| names_parent) {
                        if types.iter().all(|it| it != parent) && self.is_type(parent) {
                            types.push(parent.to_owned());
                        }
                    }
                }
            }
        }
        Ok(false)
    }

    /// Whether a file that `accept` takes has exactly this identifier, in its path or its text.
    fn occurs(&self, name: &str, accept: impl Fn(&File, &str) -> bool) -> Result<bool> {
        let Terms { parts, whole } = Terms::of(name);
        let Some(term) = whole.or(parts.into_iter().next()) else { return Ok(true) };
        let mut files: Vec<FileId> =
            self.index.postings(&term).map(|(chunk, _)| self.index.file_of(chunk)).collect();
        files.dedup();
        for &id in files.iter().take(MOST_FILES_READ) {
            let (file, source) = (self.index.file(id), self.index.source(id)?);
            let has_it = |text: &str| text.contains(name) && identifiers(text).any(|it| it == name);
            if (has_it(file.path()) || has_it(source.text())) && accept(file, source.text()) {
                return Ok(true);
            }
        }
        Ok(files.len() > MOST_FILES_READ)
    }
}

fn is_type(chunk: &ChunkView) -> bool {
    matches!(chunk.kind, ChunkKind::Type | ChunkKind::Module)
}

fn is_import(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| IMPORTS.contains(&word))
}

/// Whether `line` has `name` other than as the member of another value.
fn has_as_own(line: &str, name: &str) -> bool {
    identifiers(line).any(|word| word == name)
        && line.match_indices(name).any(|(at, _)| {
            let receiver = line[..at].strip_suffix('.').or(line[..at].strip_suffix("->"));
            receiver.is_none_or(|it| ["self", "this", "cls"].iter().any(|own| it.ends_with(own)))
        })
}
