//! Decides what a name that is not called stands for.

use dowse_types::{Site, Term};

use super::{
    Resolver,
    evaluate::Want,
    project::FileId,
    sites::Resolution,
    values::{UNKNOWN, Value},
};
use crate::Confidence;

impl Resolver<'_> {
    pub fn resolve_use(&mut self, file: FileId, site: &Site) -> Option<Resolution> {
        let term = site.term;
        // `Item::price` is the method, even beside a field of that name.
        let receiver = match self.term(file, term) {
            Term::Member { of, .. } => self.evaluate(file, of, Want::Value),
            _ => UNKNOWN,
        };
        let is_of_type = matches!(self.values.get(receiver), Value::Type(_));
        let value = self.evaluate(file, term, if is_of_type { Want::Call } else { Want::Value });
        let functions = match self.values.get(value) {
            Value::Overloads(list) => self.values.list(list).to_vec(),
            _ => vec![value],
        };
        let named = functions.into_iter().filter_map(|function| match self.values.get(function) {
            Value::Function { def, .. } if self.project.def(def).name != 0 => Some(def),
            _ => None,
        });
        let targets = self.bodies(named.collect());
        (!targets.is_empty()).then(|| Resolution {
            call: Some(Confidence::Possible),
            ..Resolution::new(site.kind, Confidence::Possible, targets)
        })
    }
}
