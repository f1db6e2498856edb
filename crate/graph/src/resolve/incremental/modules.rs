//! Finds what each import's path names, once in each pass.
//!
//! That depends on which files there are, in ways that no key describes. So the answers go into the
//! digests instead.

use dowse_languages::{Imports, Sharing};
use dowse_types::{Term, TermIndex};

use crate::resolve::{
    Resolver,
    evaluate::Want,
    project::FileId,
    values::{OPAQUE, UNKNOWN, Value},
};

impl Resolver<'_> {
    pub(in crate::resolve) fn find_modules(&mut self) {
        let mut found = Vec::new();
        for id in 0..self.project.files.len() as FileId {
            let file = self.project.file(id);
            // A namespace is looked up name by name.
            if file.language.imports == Imports::Namespace {
                continue;
            }
            let terms = file.terms.all.iter().zip(0..);
            for (_, term) in terms.filter(|(term, _)| matches!(term, Term::Module(_))) {
                self.refuel();
                let value = self.evaluate(id, term, Want::Value);
                if matches!(value, UNKNOWN | OPAQUE)
                    || matches!(self.values.get(value), Value::Module(_))
                {
                    found.push(((id, term), value));
                }
            }
        }
        self.values.keep_all();
        self.forget();
        self.evaluated.pinned.extend(found);
    }

    /// The file that `#include` or `require` reads. Where all files share their names, the term's
    /// value does not say which that is.
    pub(in crate::resolve) fn included_file(&self, id: FileId, term: Term) -> Option<FileId> {
        let (project, file) = (&self.project, self.project.file(id));
        match term {
            Term::Module(path) if file.language.sharing == Sharing::Global => {
                self.modules.included(project, id, project.text(file.names[path as usize]))
            }
            _ => None,
        }
    }

    pub(super) fn found_module(&self, file: FileId, term: TermIndex) -> Option<Value> {
        self.evaluated.pinned.get(&(file, term)).map(|&value| self.values.get(value))
    }
}
