//! Notes each call, and each function that is passed on to be called later.

use dowse_types::{DefinitionKind, LinkKind, Site, Term, TermIndex, TermList};

use super::{
    extraction::{Context, Extraction, LONGEST_LIST, UNKNOWN},
    form::{Application, Form, Key, Operation},
    scopes::{Found, ScopeId},
    terms::{Meaning, SEPARATORS, Usage},
    tree::NodeId,
};

/// How many nodes may stand between a closure and the call that it is an argument of.
const FARTHEST_CALL: usize = 4;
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
        for form in forms {
            self.passed.extend(self.all(Some(form), context.node, LONGEST_LIST));
        }
        let is_own_type =
            matches!(self.builder.references.terms[callee.term as usize], Term::This(_));
        let called = match is_new && (is_own_type || !self.rules.settings.types_are_values) {
            true => self.derived(callee.term, Term::Constructor(callee.term)),
            false => callee.term,
        };
        let term = self.builder.term(Term::Call { callee: called, arguments });
        if let Some(name) = self.last_name(callee.name) {
            let at = self.first(rule.option(Key::At), context.node).unwrap_or(callee.name);
            self.note(LinkKind::Call, name, self.tree.place(at), context.scope, term);
        }
        let term = match self.builder.references.terms[callee.term as usize] {
            Term::Constructor(_) => term,
            _ if is_new || callee.term == UNKNOWN => self.instance(callee.term),
            _ => term,
        };
        Some(Meaning { term, name: 0 })
    }

    /// Notes a value that is handed on, if it goes by a name that may be a function's.
    pub fn note_passed(&mut self, node: NodeId) {
        let Meaning { term, name } = self.meaning_of(node, Usage::Value);
        let Some(text) = self.last_name(name).filter(|text| text.contains(char::is_lowercase))
        else {
            return;
        };
        let references = &self.builder.references;
        let own_name = match references.terms[term as usize] {
            Term::Member { of: UNKNOWN, .. } => return,
            Term::Name { name, .. } | Term::Member { name, .. } | Term::Path { name, .. } => name,
            Term::Definition(at) => match references.definitions[at as usize] {
                definition if definition.kind == DefinitionKind::Variable => return,
                definition => definition.name,
            },
            _ => return,
        };
        // A local variable stands for its value, which has another name.
        if own_name == self.builder.name(text) {
            let scope = self.scope_of[node as usize].unwrap_or_default();
            self.note(LinkKind::Read, text, self.tree.place(name), scope, term);
        }
    }

    /// Notes the calls in C that the grammar leaves as text: the body of a macro.
    pub fn scan(&mut self, node: NodeId, scope: ScopeId) {
        for (text, line) in self.tree.text(node).lines().zip(self.tree.node(node).line..) {
            for name in called_names(text) {
                let found = self.scopes.find(&self.rules.settings, (scope, node), name, true);
                let Found::Outside(outside) = found else { continue };
                let callee = Term::Name { scope: outside, name: self.builder.name(name) };
                let (callee, arguments) = (self.builder.term(callee), TermList::default());
                let term = self.builder.term(Term::Call { callee, arguments });
                self.note(LinkKind::Call, name, (line, 0), scope, term);
            }
        }
    }

    /// The type of the variable or parameter that a function is given to.
    pub fn expected_type(&mut self, function: NodeId) -> Option<TermIndex> {
        if let Some(&declared) = self.expected.get(&function) {
            return Some(self.force(declared));
        }
        let mut around = self.tree.ancestors(function).take(FARTHEST_CALL);
        let node = around.find(|&node| self.rule(node).may_call)?;
        let Form::Apply(call) = self.chosen(self.rule(node).term.as_ref()?, node)? else {
            return None;
        };
        let (callee, arguments) = call.arguments.split_first()?;
        let mut arguments =
            arguments.iter().flat_map(|form| self.all(Some(form), node, LONGEST_LIST));
        let index = arguments.position(|argument| self.unwrapped(argument) == function)? as u32;
        let context = Context { node, scope: self.scope_of[node as usize]?, ..Context::default() };
        let of = self.meaning(callee, context, Usage::Value).term;
        Some(self.derived(of, Term::Parameter { of, index }))
    }

    fn last_name(&self, node: NodeId) -> Option<&'a str> {
        let text = self.name_at(node).filter(|_| node != 0)?;
        text.rsplit(SEPARATORS).next().filter(|last| !last.is_empty()).or(Some(text))
    }

    fn note(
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
