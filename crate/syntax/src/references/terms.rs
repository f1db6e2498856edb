//! Works out the term that a node or a form stands for.

use dowse_types::{Term, TermIndex, TermList};

use super::{
    extraction::{Context, Deferred, DeferredId, Extraction, LONGEST_LIST, UNKNOWN},
    form::{Application, Form, Operation},
    scopes::ScopeKind,
    tree::NodeId,
};

pub(super) const SEPARATORS: [char; 3] = ['.', ':', '\\'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Value,
    /// As a type or a module, which no variable hides.
    Type,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Meaning {
    pub term: TermIndex,
    /// The node of the name by which a call to it would go, or 0.
    pub name: NodeId,
}

impl<'a> Extraction<'a> {
    pub fn meaning_of(&mut self, node: NodeId, usage: Usage) -> Meaning {
        if let Some(known) = self.meanings[node as usize] {
            return known;
        }
        self.descend(|this| {
            // A term that needs itself is unknown.
            this.meanings[node as usize] = Some(Meaning::default());
            let scope = this.scope_of[node as usize].unwrap_or_default();
            let context = Context { node, scope, ..Context::default() };
            let form = this.rule(node).term.as_ref();
            let mut meaning =
                form.map(|form| this.meaning(form, context, usage)).unwrap_or_default();
            if meaning.term == UNKNOWN
                && let Some(&definition) = this.definition_of.get(&node)
            {
                meaning.term = this.builder.term(Term::Definition(definition));
            }
            *this.meanings[node as usize].insert(meaning)
        })
    }

    pub fn force(&mut self, id: DeferredId) -> TermIndex {
        if let Deferred::Known(term) = self.deferred_terms[id as usize] {
            return term;
        }
        self.descend(|this| {
            let term = match std::mem::replace(
                &mut this.deferred_terms[id as usize],
                Deferred::Known(UNKNOWN),
            ) {
                Deferred::Known(term) => term,
                Deferred::Form(form, context, usage) => this.meaning(form, context, usage).term,
                Deferred::Typed(form, context) => {
                    let types = this.terms(form, context, Usage::Type);
                    let stated = this.union(types, Term::Union);
                    this.instance(stated)
                }
                Deferred::Or(first, second) => {
                    let [first, second] = [first, second]
                        .map(|deferred| deferred.map_or(UNKNOWN, |id| this.force(id)));
                    this.or(first, second)
                }
                Deferred::Parameter { function, parameter, index } => {
                    match parameter.map_or(UNKNOWN, |node| this.stated_type(node)) {
                        UNKNOWN => {
                            let of = this.expected_type(function);
                            this.derived(of, Term::Parameter { of, index })
                        }
                        stated => stated,
                    }
                }
            };
            this.deferred_terms[id as usize] = Deferred::Known(term);
            term
        })
    }

    /// The type that a parameter states. A bare name states none.
    pub fn stated_type(&mut self, parameter: NodeId) -> TermIndex {
        if self.tree.node(parameter).after == parameter + 1
            && self.rule(parameter).pattern.is_some()
        {
            return UNKNOWN;
        }
        let stated = self.meaning_of(parameter, Usage::Type).term;
        self.instance(stated)
    }

    /// The term of every node that the form selects.
    pub fn terms(&mut self, form: &'a Form, context: Context, usage: Usage) -> Vec<TermIndex> {
        match self.chosen(form, context.node) {
            None => Vec::new(),
            Some(form @ Form::Select(_)) => {
                let nodes = self.all(Some(form), context.node, LONGEST_LIST);
                nodes.into_iter().map(|node| self.meaning_of(node, usage).term).collect()
            }
            Some(form) => vec![self.meaning(form, context, usage).term],
        }
    }

    pub fn all_terms(
        &mut self,
        forms: &'a [Form],
        context: Context,
        usage: Usage,
    ) -> Vec<TermIndex> {
        forms.iter().flat_map(|form| self.terms(form, context, usage)).collect()
    }

    pub fn meaning(&mut self, form: &'a Form, context: Context, usage: Usage) -> Meaning {
        match self.chosen(form, context.node) {
            Some(Form::Select(selector)) => match selector.first(self.tree, context.node) {
                Some(node) => self.meaning_of(node, usage),
                None => Meaning::default(),
            },
            Some(Form::Apply(rule)) => self.apply(rule, context, usage).unwrap_or_default(),
            _ => Meaning::default(),
        }
    }

    fn apply(&mut self, rule: &'a Application, context: Context, usage: Usage) -> Option<Meaning> {
        let Context { node, scope, .. } = context;
        let (first, second) = (rule.arguments.first(), rule.arguments.get(1));
        let term = match rule.operation {
            Operation::Each => {
                let node = self.first(first, node)?;
                return Some(self.meaning(second?, Context { node, ..context }, usage));
            }
            Operation::Name | Operation::Symbol | Operation::Local | Operation::Dotted => {
                return self.look_up(rule, context, usage);
            }
            Operation::Member | Operation::Path | Operation::Invoke => {
                return self.access(rule, context, usage);
            }
            Operation::Call | Operation::New => return self.call(rule, context),
            Operation::Macro | Operation::Module | Operation::Builtin => {
                let (text, at) = self.name(first, node)?;
                let name = self.builder.name(text);
                let (term, name) = match rule.operation {
                    Operation::Macro => (Term::Macro(name), at),
                    Operation::Module => (Term::Module(name), 0),
                    _ => (Term::Builtin(name), 0),
                };
                let term = self.builder.term(term);
                if rule.operation == Operation::Module {
                    self.mention_module((text, at), term);
                }
                return Some(Meaning { term, name });
            }
            Operation::Apply => {
                let generic = self.meaning(first?, context, usage);
                let arguments = self.all_terms(&rule.arguments[1..], context, Usage::Type);
                if arguments.is_empty() {
                    return Some(generic);
                }
                let (of, arguments) = (generic.term, self.builder.list(&arguments));
                let term = self.derived(of, Term::Apply { of, arguments });
                return Some(Meaning { term, ..generic });
            }
            Operation::Or => {
                let mut result = Meaning::default();
                for form in &rule.arguments {
                    let Meaning { term, name } = self.meaning(form, context, usage);
                    result =
                        Meaning { term: self.or(result.term, term), name: result.name.max(name) };
                }
                return Some(result);
            }
            Operation::Scan => {
                self.scan(self.first(first, node)?, scope);
                UNKNOWN
            }
            Operation::Expected => self.expected_type(self.first(first, node).unwrap_or(node)),
            Operation::Result => {
                let function = self.scopes.nearest(scope, ScopeKind::is_function)?;
                self.force(self.unfinished[self.scopes.get(function).definition as usize].value?)
            }
            Operation::It => self.force(context.binding.value?),
            Operation::This
            | Operation::Super
            | Operation::ThisModule
            | Operation::ParentModule => {
                let scope = match rule.operation {
                    Operation::This | Operation::Super => self.receiver_scope(scope)?,
                    _ => self.scopes.nearest(scope, |kind| kind == ScopeKind::Module)?,
                };
                let is_own = matches!(rule.operation, Operation::This | Operation::ThisModule);
                let term = if is_own { Term::This } else { Term::Super };
                let term = self.builder.term(term(self.scopes.get(scope).definition));
                return Some(Meaning { term, name: self.first(first, node).unwrap_or(0) });
            }
            _ => self.compose(rule, context, usage)?,
        };
        Some(Meaning { term, name: 0 })
    }

    /// The operations that make one nameless term of others.
    fn compose(
        &mut self,
        rule: &'a Application,
        context: Context,
        usage: Usage,
    ) -> Option<TermIndex> {
        let first = rule.arguments.first()?;
        Some(match rule.operation {
            Operation::Type => {
                let stated = self.meaning(first, context, Usage::Type).term;
                self.instance(stated)
            }
            Operation::Value => {
                let of = self.meaning(first, context, Usage::Value).term;
                self.derived(of, Term::Value(of))
            }
            Operation::TypeOf => {
                let instance = self.meaning(first, context, Usage::Value).term;
                let of = self.derived(instance, Term::Value(instance));
                self.derived(of, Term::Constructor(of))
            }
            Operation::Quoted => self.quoted_type(self.first(Some(first), context.node)?),
            Operation::Element => {
                let of = self.meaning(first, context, usage).term;
                self.derived(of, Term::Element(of))
            }
            Operation::Index => {
                let of = self.meaning(first, context, usage).term;
                self.derived(of, Term::Index(of))
            }
            Operation::Item | Operation::Parameter => {
                let of = self.meaning(first, context, usage).term;
                let index = match rule.arguments.get(1) {
                    Some(place) => self.name(Some(place), context.node)?.0.parse().ok()?,
                    None => context.index,
                };
                let is_item = rule.operation == Operation::Item;
                self.derived(
                    of,
                    if is_item { Term::Item { of, index } } else { Term::Parameter { of, index } },
                )
            }
            Operation::Under => {
                let start = self.meaning(first, context, Usage::Type).term;
                let (path, at) = self.name(rule.arguments.get(1), context.node)?;
                self.path(start, at, path.split(SEPARATORS))
            }
            Operation::List => {
                let element = self.meaning(first, context, usage).term;
                let name = self.builder.name("list");
                let of = self.builder.term(Term::Builtin(name));
                let arguments = self.builder.list(&[element]);
                self.builder.term(Term::Apply { of, arguments })
            }
            Operation::Tuple => match self.all_terms(&rule.arguments, context, usage).as_slice() {
                &[only] => only,
                items => {
                    let items = self.builder.list(items);
                    self.builder.term(Term::Tuple(items))
                }
            },
            Operation::Union | Operation::Intersection => {
                let terms = self.all_terms(&rule.arguments, context, usage);
                let is_union = rule.operation == Operation::Union;
                self.union(terms, if is_union { Term::Union } else { Term::Intersection })
            }
            _ => return None,
        })
    }

    /// `term`, unless what it is made from is unknown.
    pub fn derived(&mut self, from: TermIndex, term: Term) -> TermIndex {
        if from == UNKNOWN { UNKNOWN } else { self.builder.term(term) }
    }

    pub fn instance(&mut self, of: TermIndex) -> TermIndex {
        match self.builder.references.terms[of as usize] {
            Term::Instance(_)
            | Term::Builtin(_)
            | Term::This(_)
            | Term::Value(_)
            | Term::Constructor(_) => of,
            _ => self.derived(of, Term::Instance(of)),
        }
    }

    pub fn or(&mut self, first: TermIndex, second: TermIndex) -> TermIndex {
        match (first, second) {
            (UNKNOWN, only) | (only, UNKNOWN) => only,
            _ if first == second => first,
            _ => self.builder.term(Term::Or(first, second)),
        }
    }

    pub fn union(&mut self, mut terms: Vec<TermIndex>, join: fn(TermList) -> Term) -> TermIndex {
        terms.retain(|&term| term != UNKNOWN);
        terms.dedup();
        match terms.as_slice() {
            [] => UNKNOWN,
            &[only] => only,
            several => {
                let list = self.builder.list(several);
                self.builder.term(join(list))
            }
        }
    }
}
