//! Finds what each import's path names, once in each pass.
//!
//! That depends on which files there are, in ways that no key describes. So the answers go into the
//! digests instead.

use dowse_languages::Imports;
use dowse_types::{Term, TermIndex};

use crate::resolve::{
    Resolver,
    evaluate::{NOT_EVALUATED, Want},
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
            let (terms, first) = (file.references.terms.iter().zip(0..), file.first_term);
            for (_, term) in terms.filter(|(term, _)| matches!(term, Term::Module(_))) {
                self.refuel();
                let value = self.evaluate(id, term, Want::Value);
                if matches!(value, UNKNOWN | OPAQUE)
                    || matches!(self.values.get(value), Value::Module(_))
                {
                    found.push((first + term, value));
                }
            }
        }
        self.values.keep_all();
        self.forget();
        for (term, value) in found {
            self.evaluated.pin(term as usize, [value; _]);
        }
    }

    /// Holds until anything else is evaluated.
    pub(super) fn found_module(&self, file: FileId, term: TermIndex) -> Option<Value> {
        let value = self.evaluated[(self.project.file(file).first_term + term) as usize][0];
        (value != NOT_EVALUATED).then(|| self.values.get(value))
    }
}
