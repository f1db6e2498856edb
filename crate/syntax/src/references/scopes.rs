//! A file's scopes, and the local names that each one holds.

use dowse_types::DefinitionIndex;
use rustc_hash::FxHashMap;

use super::{extraction::DeferredId, rules::Settings, tree::NodeId};

/// The file's own scope is 0.
pub(super) type ScopeId = u32;

/// Scopes deeper than this are merged with the one around them.
const DEEPEST: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScopeKind {
    Module,
    /// Around a type: it holds the type parameters, and the supertypes are looked up in it.
    Header,
    Type,
    /// An object literal or a structural type, whose members never go by their bare names.
    Record,
    Function,
    /// A function that shares the receiver of the code around it.
    Closure,
    Block,
}

impl ScopeKind {
    /// Whether other files can reach what is declared directly within.
    pub fn has_members(self) -> bool {
        matches!(self, Self::Module | Self::Type | Self::Record)
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Closure)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub kind: ScopeKind,
    pub parent: ScopeId,
    /// The innermost definition around the scope.
    pub definition: DefinitionIndex,
    pub has_wildcard: bool,
    depth: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LocalKind {
    Variable,
    /// A function, type or import, which the whole scope sees.
    Hoisted,
    /// It only marks that the scope's definition has such a member; in a function, that the name is
    /// a global's.
    Member,
}

#[derive(Clone, Copy)]
pub(super) struct Local {
    pub kind: LocalKind,
    pub from: NodeId,
    /// From here on, the variable may as well have its earlier value.
    pub certain_until: NodeId,
    pub value: Option<DeferredId>,
    pub declared: Option<DeferredId>,
}

pub(super) enum Found {
    /// The values that a local may have, the latest first.
    Local(Vec<DeferredId>),
    /// No local: the name is to be looked up from this definition.
    Outside(DefinitionIndex),
}

pub(super) struct Scopes<'a> {
    scopes: Vec<Scope>,
    /// A number for each name, so that a lookup hashes its text once.
    numbers: FxHashMap<&'a str, u32>,
    /// Ordered by where they become visible.
    locals: FxHashMap<(ScopeId, u32), Vec<Local>>,
}

impl Default for Scopes<'_> {
    fn default() -> Self {
        let kind = ScopeKind::Module;
        let file = Scope { kind, parent: 0, definition: 0, has_wildcard: false, depth: 0 };
        Self { scopes: vec![file], numbers: FxHashMap::default(), locals: FxHashMap::default() }
    }
}

impl<'a> Scopes<'a> {
    pub fn get(&self, id: ScopeId) -> Scope {
        self.scopes[id as usize]
    }

    pub fn open(
        &mut self,
        parent: ScopeId,
        kind: ScopeKind,
        definition: DefinitionIndex,
    ) -> ScopeId {
        let around = self.get(parent);
        let (parent, depth) = match around.depth {
            DEEPEST => (around.parent, DEEPEST),
            depth => (parent, depth + 1),
        };
        self.scopes.push(Scope { kind, parent, definition, has_wildcard: false, depth });
        self.scopes.len() as ScopeId - 1
    }

    pub fn note_wildcard(&mut self, id: ScopeId) {
        self.scopes[id as usize].has_wildcard = true;
    }

    /// The scope and those around it.
    pub fn outwards(&self, id: ScopeId) -> impl Iterator<Item = (ScopeId, Scope)> {
        std::iter::successors(Some(id), |&id| (id != 0).then(|| self.get(id).parent))
            .map(|id| (id, self.get(id)))
    }

    pub fn nearest(&self, id: ScopeId, test: impl Fn(ScopeKind) -> bool) -> Option<ScopeId> {
        self.outwards(id).find(|(_, scope)| test(scope.kind)).map(|(id, _)| id)
    }

    pub fn add(&mut self, scope: ScopeId, name: &'a str, local: Local) {
        let next = self.numbers.len() as u32;
        let number = *self.numbers.entry(name).or_insert(next);
        let locals = self.locals.entry((scope, number)).or_default();
        locals.insert(locals.partition_point(|other| other.from <= local.from), local);
    }

    pub fn latest(&self, scope: ScopeId, name: &str) -> Option<Local> {
        self.locals.get(&(scope, *self.numbers.get(name)?))?.last().copied()
    }

    /// What `name` means at the node `at`, which stands in the scope `start`.
    pub fn find(
        &self,
        settings: &Settings,
        (start, at): (ScopeId, NodeId),
        name: &str,
        sees_variables: bool,
    ) -> Found {
        let number = self.numbers.get(name);
        let mut outside = None;
        let mut is_in_closure = false;
        for (id, scope) in self.outwards(start) {
            let is_hidden = match scope.kind {
                ScopeKind::Record => true,
                ScopeKind::Type => is_in_closure && !settings.implicit_this,
                _ => false,
            };
            if is_hidden {
                continue;
            }
            if scope.kind.has_members() || scope.has_wildcard {
                outside = outside.or(Some(scope.definition));
            }
            if let Some(locals) = number.and_then(|&number| self.locals.get(&(id, number))) {
                let visible = &locals[..locals.partition_point(|local| local.from <= at)];
                let is_late = is_in_closure && settings.late_binding;
                let ahead =
                    locals.first().filter(|local| is_late || local.kind != LocalKind::Variable);
                match visible.last().or(ahead) {
                    Some(local) if local.kind == LocalKind::Variable && !sees_variables => {}
                    Some(local) if local.kind == LocalKind::Member => break,
                    Some(_) if scope.kind.has_members() && is_in_closure => break,
                    Some(local) if visible.is_empty() => {
                        return Found::Local(local.value.into_iter().collect());
                    }
                    Some(_) => return Found::Local(possible_values(settings, visible, at)),
                    None => {}
                }
            }
            is_in_closure |= scope.kind.is_function();
        }
        Found::Outside(outside.unwrap_or_default())
    }
}

fn possible_values(settings: &Settings, visible: &[Local], at: NodeId) -> Vec<DeferredId> {
    const MOST: usize = 4;
    let mut values = Vec::new();
    for local in visible.iter().rev().take(MOST) {
        values.extend(local.value);
        // A compiled language may declare a function once for each platform.
        let may_have_twin = local.kind == LocalKind::Hoisted && !settings.late_binding;
        if at < local.certain_until && !may_have_twin {
            break;
        }
    }
    values
}
