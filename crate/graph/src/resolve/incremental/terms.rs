//! Takes a file's terms apart, whatever their sort.

use dowse_types::{DefinitionIndex, NameIndex, Term, TermIndex, Terms};

use crate::resolve::project::Def;

#[derive(Clone, Copy)]
pub(super) enum Part {
    Name(NameIndex),
    Definition(DefinitionIndex),
    Term(TermIndex),
    Number(u32),
}

pub(super) fn visit_parts(terms: Terms<'_>, term: Term, mut visit: impl FnMut(Part)) {
    let mut list = None;
    let parts = match term {
        Term::Unknown => [None, None],
        Term::Builtin(name) | Term::Macro(name) | Term::Module(name) | Term::Spelled(name) => {
            [Some(Part::Name(name)), None]
        }
        Term::Name { scope, name } => [Part::Definition(scope), Part::Name(name)].map(Some),
        Term::Definition(at) | Term::This(at) | Term::Super(at) => {
            [Some(Part::Definition(at)), None]
        }
        Term::Member { of, name } | Term::Path { of, name } => {
            [Part::Term(of), Part::Name(name)].map(Some)
        }
        Term::Call { callee: of, arguments } | Term::Apply { of, arguments } => {
            list = Some(arguments);
            [Some(Part::Term(of)), None]
        }
        Term::Instance(of)
        | Term::Constructor(of)
        | Term::Value(of)
        | Term::Element(of)
        | Term::Index(of) => [Some(Part::Term(of)), None],
        Term::Tuple(items) | Term::Union(items) | Term::Intersection(items) => {
            list = Some(items);
            [None, None]
        }
        Term::Item { of, index } | Term::Parameter { of, index } => {
            [Part::Term(of), Part::Number(index)].map(Some)
        }
        Term::Or(first, second) => [Part::Term(first), Part::Term(second)].map(Some),
    };
    parts.into_iter().flatten().for_each(&mut visit);
    terms.list(list.unwrap_or_default()).iter().for_each(|&item| visit(Part::Term(item)));
}

/// By definition and by term of one file: whether `roots` lead to it, through parents, values and terms.
pub(super) fn reached(
    defs: &[Def],
    terms: Terms<'_>,
    roots: impl Iterator<Item = DefinitionIndex>,
) -> [Vec<bool>; 2] {
    let (mut has_def, mut has_term) = (vec![false; defs.len()], vec![false; terms.all.len()]);
    let mut pending: Vec<Part> = roots.map(Part::Definition).collect();
    while let Some(part) = pending.pop() {
        match part {
            Part::Definition(at) if !std::mem::replace(&mut has_def[at as usize], true) => {
                // The file's own definition comes first, and is its own parent.
                let (def, first) = (&defs[at as usize], defs[0].parent);
                pending.extend([Part::Definition(def.parent - first), Part::Term(def.value)]);
                pending.extend(terms.list(def.terms).iter().copied().map(Part::Term));
            }
            Part::Term(at) if !std::mem::replace(&mut has_term[at as usize], true) => {
                visit_parts(terms, terms.get(at), |part| pending.push(part));
            }
            _ => {}
        }
    }
    [has_def, has_term]
}
