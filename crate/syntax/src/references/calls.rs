//! Notes each call.

use dowse_types::{LinkKind, Site, Term, TermIndex, TermList};

use super::{
    declarations::Named,
    extraction::{Context, Extraction, UNKNOWN},
    form::{Application, Key, Operation},
    scopes::{Found, ScopeId},
    terms::{Meaning, SEPARATORS, Usage},
    tree::NodeId,
    uses::Mark,
};

/// Words of C that stand before a bracket and call nothing.
const NOT_CALLS: &[&str] = &[
    "if", "while", "for", "switch", "return", "sizeof", "typeof", "defined", "void", "int", "char",
];

impl<'a> Extraction<'a> {
    pub fn call(&mut self, rule: &'a Application, context: Context) -> Option<Meaning> {
        let is_new = rule.operation == Operation::New;
        let (callee, forms) = rule.arguments.split_first()?;
        let callee = self.meaning(callee, context, if is_new { Usage::Type } else { Usage::Value });
        let arguments = self.all_terms(forms, context, Usage::Value);
        let arguments = self.builder.list(&arguments);
        let is_own_type =
            matches!(self.builder.references.terms[callee.term as usize], Term::This(_));
        let called = match is_new && (is_own_type || !self.rules.settings.types_are_values) {
            true => self.derived(callee.term, Term::Constructor(callee.term)),
            false => callee.term,
        };
        let term = self.builder.term(Term::Call { callee: called, arguments });
        if let Some(name) = self.last_name(callee.name) {
            let at = self.first(rule.option(Key::At), context.node).unwrap_or(callee.name);
            self.note(LinkKind::Call, (name, at), context.scope, term);
            self.uses.mark(callee.name, Mark::Called);
        }
        let term = match self.builder.references.terms[callee.term as usize] {
            Term::Constructor(_) => term,
            _ if is_new || callee.term == UNKNOWN => self.instance(callee.term),
            _ => term,
        };
        Some(Meaning { term, name: 0 })
    }

    /// Notes the calls in C that the grammar leaves as text: the body of a macro.
    pub fn scan(&mut self, node: NodeId, scope: ScopeId) {
        let mut cursor = self.tree.cursor(node);
        for name in self.tree.text(node).lines().flat_map(called_names) {
            let found = self.scopes.find(&self.rules.settings, (scope, node), name, true);
            let Found::Outside(outside) = found else { continue };
            let callee = Term::Name { scope: outside, name: self.builder.name(name) };
            let (callee, arguments) = (self.builder.term(callee), TermList::default());
            let term = self.builder.term(Term::Call { callee, arguments });
            self.tree.advance(&mut cursor, node, name);
            self.note_at(LinkKind::Call, name, cursor.place(), scope, term);
        }
    }

    fn last_name(&self, node: NodeId) -> Option<&'a str> {
        let text = self.name_at(node).filter(|_| node != 0)?;
        text.rsplit(SEPARATORS).next().filter(|last| !last.is_empty()).or(Some(text))
    }

    pub fn note(
        &mut self,
        kind: LinkKind,
        (name, node): Named<'a>,
        scope: ScopeId,
        term: TermIndex,
    ) {
        let mut cursor = self.tree.cursor(node);
        self.tree.advance(&mut cursor, node, name);
        self.note_at(kind, name, cursor.place(), scope, term);
    }

    fn note_at(
        &mut self,
        kind: LinkKind,
        name: &str,
        (line, column): (u32, u32),
        scope: ScopeId,
        term: TermIndex,
    ) {
        let (name, within) = (self.builder.name(name), self.scopes.get(scope).definition);
        self.builder.references.sites.push(Site { kind, line, column, name, within, term });
    }
}

/// The functions that a line of C calls by their plain names.
pub(crate) fn called_names(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split('"').step_by(2);
    let code = code.scan(false, |is_comment, code| {
        let before = code.split("//").next().filter(|_| !*is_comment)?;
        *is_comment = before.len() < code.len();
        Some(before)
    });
    let before_brackets = code.flat_map(|code| code.match_indices('(').map(|(at, _)| &code[..at]));
    before_brackets.filter_map(|code| {
        let before = code.trim_end_matches(dowse_types::words::is_identifier_char);
        let name = &code[before.len()..];
        let is_plain = !before.ends_with(['.', '#']) && !before.ends_with("->");
        (is_plain && !name.is_empty() && !NOT_CALLS.contains(&name)).then_some(name)
    })
}
