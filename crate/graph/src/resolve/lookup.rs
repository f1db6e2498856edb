//! Finds what a name means in a scope, a module or a type.

use std::rc::Rc;

use dowse_types::{DefinitionKind, Flags};

use super::{
    Resolver,
    evaluate::Want,
    project::{DefId, FileId, Name, Space},
    values::{EMPTY, OPAQUE, UNKNOWN, Value, ValueId},
};
use crate::language::{Imports, Sharing};

const MOST_ANCESTORS: usize = 48;

/// Where a lookup in a module comes from, which decides what it may see.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Viewer {
    Inside,
    Outside,
    /// Through a wildcard import.
    Wildcard,
}

impl<'a> Resolver<'a> {
    /// A bare name, from `start` outwards. What the project does not define is a library's.
    pub fn look_up(&mut self, start: DefId, name: Name, want: Want) -> ValueId {
        let is_type = |kind| matches!(kind, DefinitionKind::Type | DefinitionKind::Extension);
        let sees_members = is_type(self.project.def(start).kind);
        let file = self.project.def(start).file;
        let mut scope = start;
        while self.fuel > 0 {
            self.fuel -= 1;
            let def = self.project.def(scope);
            let found = match def.kind {
                DefinitionKind::Module => self.in_module(scope, name, want),
                kind if is_type(kind) && sees_members => {
                    let this = self.this(scope);
                    self.own_member(file, this, name, want)
                }
                kind if is_type(kind) => None,
                _ => self.through_wildcards(def.own, name, want),
            };
            match found {
                Some(value) => return value,
                None if def.parent == scope => break,
                None => scope = def.parent,
            }
        }
        if self.project.file(file).language.imports == Imports::Rust
            && let Some(root) = self.modules.rust_crate(&self.project, self.project.text(name))
        {
            return self.values.add(Value::Module(root));
        }
        self.foreign_name(name)
    }

    fn in_module(&mut self, module: DefId, name: Name, want: Want) -> Option<ValueId> {
        let def = self.project.def(module);
        if def.own == def.shared {
            return self.in_space(def.own, name, want, Viewer::Inside);
        }
        let language = self.project.language_of(module);
        let own = self.project.members(def.own, name);
        if !own.is_empty() {
            let mut defs = own.to_vec();
            let is_shared_function = |id: &DefId| {
                let def = self.project.def(*id);
                def.kind == DefinitionKind::Function && !def.flags.has(Flags::PRIVATE)
            };
            // Other files may hold more overloads.
            if language.overloads && own.iter().all(is_shared_function) {
                let others = self.project.members(def.shared, name).iter();
                defs.extend(others.filter(|&&other| self.project.def(other).file != def.file));
            }
            if let Some(value) = self.choose(&defs, want, Viewer::Inside) {
                return Some(value);
            }
        }
        if language.sharing == Sharing::Folder {
            let defs = self.project.members(def.shared, name).to_vec();
            let found = self.choose(&defs, want, Viewer::Outside);
            return found.or_else(|| self.through_wildcards(def.own, name, want));
        }
        let around = self.project.def(def.parent).shared;
        let mut space = Some(def.shared);
        while let Some(shared) = space {
            if let Some(value) = self.in_space(shared, name, want, Viewer::Outside) {
                return Some(value);
            }
            let parent = self.project.parents.get(&shared).copied();
            space = parent.filter(|&parent| language.nested_namespaces && parent != around);
        }
        self.through_wildcards(def.own, name, want)
    }

    fn in_space(&mut self, space: Space, name: Name, want: Want, viewer: Viewer) -> Option<ValueId> {
        let defs = self.project.members(space, name).to_vec();
        let defined = self.choose(&defs, want, viewer);
        let child = self.project.children.get(&(space, name)).copied();
        match (defined, child) {
            (Some(value), Some(_)) if self.fits(value, want) => defined,
            (_, Some(child)) if want != Want::Call || defined.is_some_and(|value| value == UNKNOWN) => {
                Some(self.values.add(Value::Module(child)))
            }
            (Some(value), _) if self.is_telling(value) && !self.fits(value, want) => {
                // A module, where a function of the same name is wanted, or the reverse.
                let other = self.through_wildcards(space, name, want);
                other.filter(|&other| self.fits(other, want)).or(defined)
            }
            (Some(_), _) => defined,
            (None, _) => self.through_wildcards(space, name, want),
        }
    }

    fn through_wildcards(&mut self, space: Space, name: Name, want: Want) -> Option<ValueId> {
        let count = self.project.wildcards.get(&space)?.len();
        if let Some(&known) = self.imported.get(&(space, name, want)) {
            return known;
        }
        // Modules that import each other's names end here.
        self.imported.insert((space, name, want), None);
        let is_outermost = !std::mem::replace(&mut self.is_in_wildcard, true);
        let found = self.descend(|this| {
            (0..count).find_map(|at| {
                let wildcard = this.project.def(this.project.wildcards[&space][at]);
                let source = this.evaluate(wildcard.file, wildcard.value, Want::Type);
                match this.values.get(source) {
                    Value::Module(from) => this.in_space(from, name, want, Viewer::Wildcard),
                    _ => this.own_member(wildcard.file, source, name, want),
                }
            })
        });
        // A miss within a cycle may be a hit when the search starts elsewhere.
        match found {
            None if !is_outermost => self.provisional.push((space, name, want)),
            _ => _ = self.imported.insert((space, name, want), found),
        }
        if is_outermost {
            self.is_in_wildcard = false;
            for key in self.provisional.drain(..) {
                self.imported.remove(&key);
            }
        }
        found
    }

    /// The value of the best of several definitions of one name.
    fn choose(&mut self, defs: &[DefId], want: Want, viewer: Viewer) -> Option<ValueId> {
        let ranked = defs.iter().filter_map(|&id| Some((self.rank(id, want, viewer)?, id)));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        let mut best = None;
        for &(rank, id) in &ranked {
            let mut value = self.definition(id, want);
            if self.is_function(id) && ranked.len() > 1 {
                let peers = ranked.iter().filter(|peer| peer.0 == rank && self.is_function(peer.1));
                let peers: Vec<DefId> = peers.map(|peer| peer.1).collect();
                let all: Vec<_> = peers.into_iter().map(|peer| self.definition(peer, want)).collect();
                value = self.values.join(&all, Value::Overloads);
            }
            if self.fits(value, want) {
                return Some(value);
            }
            if best.is_none_or(|best| best == UNKNOWN || (!self.is_telling(best) && self.is_telling(value))) {
                best = Some(value);
            }
        }
        best
    }

    pub fn is_function(&self, id: DefId) -> bool {
        let def = self.project.def(id);
        def.kind == DefinitionKind::Function && !def.flags.has(Flags::GETTER)
    }

    /// Lower is better; `None` if the definition cannot be meant.
    fn rank(&self, id: DefId, want: Want, viewer: Viewer) -> Option<(bool, u8, bool)> {
        let def = self.project.def(id);
        let language = self.project.language_of(id);
        let is_private = def.flags.has(Flags::PRIVATE) && viewer != Viewer::Inside;
        let is_hidden = match viewer {
            Viewer::Inside => def.flags.has(Flags::EXPORT),
            Viewer::Outside => false,
            Viewer::Wildcard => is_private && language.imports != Imports::Rust,
        };
        let is_contract = def.flags.has(Flags::ABSTRACT);
        let by_kind = match (def.kind, want) {
            _ if is_hidden => return None,
            (DefinitionKind::Function | DefinitionKind::Variable, Want::Type | Want::Generic) => {
                language.types_are_values.then_some(2)?
            }
            (DefinitionKind::Import, _) => 1,
            (_, Want::Type | Want::Generic) => u8::from(is_contract),
            (DefinitionKind::Function, _) if want == Want::Call || def.flags.has(Flags::GETTER) => 0,
            (DefinitionKind::Variable, Want::Value) => 0,
            (DefinitionKind::Type, _) if !is_contract => 1,
            (DefinitionKind::Function | DefinitionKind::Variable, _) => 2,
            _ => 3,
        };
        // A type's own method hides one that it has for the sake of an interface.
        let parent = self.project.def(def.parent);
        let is_for_interface = parent.kind == DefinitionKind::Extension && parent.terms.count > 0;
        Some((is_private, by_kind, is_for_interface))
    }

    fn fits(&self, value: ValueId, want: Want) -> bool {
        match self.values.get(value) {
            Value::Module(_) => want != Want::Call,
            Value::Function { .. } | Value::Overloads(_) => !want.is_type(),
            _ => self.is_telling(value),
        }
    }

    pub fn member(&mut self, file: FileId, receiver: ValueId, name: Name, want: Want) -> ValueId {
        match self.values.get(receiver) {
            Value::Unknown => UNKNOWN,
            Value::Union(list) => {
                let receivers = self.values.list(list);
                let members: Vec<_> = receivers.iter().map(|&one| self.member(file, one, name, want)).collect();
                self.values.union(&members)
            }
            _ => match self.own_member(file, receiver, name, want) {
                Some(value) => value,
                None => self.foreign_member(receiver, name, want),
            },
        }
    }

    /// A member that the project defines.
    pub fn own_member(&mut self, file: FileId, receiver: ValueId, name: Name, want: Want) -> Option<ValueId> {
        self.descend(|this| match this.values.get(receiver) {
            Value::Unknown => None,
            Value::Module(space) => this.in_imported_module(file, space, name, want),
            Value::Held { value, .. } => this.own_member(file, value, name, want),
            Value::Super(instance) => this.inherited(file, instance, 1, name, want),
            _ => this.inherited(file, receiver, 0, name, want).or_else(|| {
                let target = this.project.known_name("Target").filter(|&target| target != name)?;
                this.project.file(file).language.wraps_elements.then_some(())?;
                // Rust's `Deref`.
                let target = this.inherited(file, receiver, 0, target, Want::Type)?;
                (target != receiver).then(|| this.member(file, target, name, want))
            }),
        })
    }

    fn in_imported_module(&mut self, file: FileId, space: Space, name: Name, want: Want) -> Option<ValueId> {
        let language = self.project.file(file).language;
        if language.imports == Imports::Rust && self.project.text(name) == "super" {
            return Some(self.parent_module(space));
        }
        self.in_space(space, name, want, Viewer::Outside).or_else(|| {
            // A module may be one value, as with `module.exports = ...` or Lua's `return M`.
            let default = self.project.known_name("default").filter(|_| language.types_are_values)?;
            if name == default {
                return Some(self.values.add(Value::Module(space)));
            }
            let whole = self.in_space(space, default, Want::Value, Viewer::Wildcard)?;
            self.own_member(file, whole, name, want)
        })
    }

    pub fn parent_module(&mut self, space: Space) -> ValueId {
        let parent = self.project.parents.get(&space).copied();
        parent.map_or(UNKNOWN, |parent| self.values.add(Value::Module(parent)))
    }

    /// A member of one of the receiver's ancestors, but for the first `skipped` of them.
    fn inherited(&mut self, file: FileId, receiver: ValueId, skipped: usize, name: Name, want: Want) -> Option<ValueId> {
        let gathers = self.project.file(file).language.overloads && want == Want::Call;
        let mut overloads: Vec<ValueId> = Vec::new();
        let mut is_declared = false;
        for &ancestor in self.ancestors(receiver).iter().skip(skipped) {
            let Some(space) = self.space_of(file, ancestor) else { continue };
            let defs = self.project.members(space, name).to_vec();
            let Some(value) = self.choose(&defs, want, Viewer::Outside) else { continue };
            let value = self.seen_from(value, defs[0], ancestor, receiver);
            let functions = match self.values.get(value) {
                Value::Overloads(list) if gathers => self.values.list(list),
                Value::Function { .. } if gathers => Rc::from([value]),
                _ if !overloads.is_empty() => break,
                // A supertype may say what a field is, where the type itself only sets it.
                Value::Unknown => {
                    is_declared = true;
                    continue;
                }
                _ => return Some(value),
            };
            let nearer = overloads.len();
            for &function in functions.iter() {
                if !(0..nearer).any(|at| self.have_same_parameters(overloads[at], function)) {
                    overloads.push(function);
                }
            }
        }
        (is_declared || !overloads.is_empty()).then(|| self.values.join(&overloads, Value::Overloads))
    }

    pub fn space_of(&self, file: FileId, value: ValueId) -> Option<Space> {
        match self.values.get(value) {
            Value::Instance { def, .. } | Value::Type(def) | Value::Function { def, .. } => Some(def),
            Value::Parameter(def) => Some(def),
            Value::Module(space) => Some(space),
            Value::Foreign { name, .. } => {
                self.foreign_spaces.get(&(self.project.file(file).root, name)).copied()
            }
            _ => None,
        }
    }

    /// The value and then its supertypes, each before those that it extends.
    pub fn ancestors(&mut self, value: ValueId) -> Rc<[ValueId]> {
        if let Some(known) = self.ancestors.get(&value) {
            return Rc::clone(known);
        }
        // A type that extends itself ends here.
        self.ancestors.insert(value, Rc::from([value]));
        let bases = self.descend(|this| this.bases(value));
        let mut all = vec![value];
        for base in bases {
            for &ancestor in self.descend(|this| this.ancestors(base)).iter() {
                all.retain(|&other| other != ancestor || other == value);
                all.extend((ancestor != value && all.len() < MOST_ANCESTORS).then_some(ancestor));
            }
        }
        let all: Rc<[ValueId]> = all.into();
        self.ancestors.insert(value, Rc::clone(&all));
        all
    }

    pub fn bases(&mut self, value: ValueId) -> Vec<ValueId> {
        let (def, instance) = match self.values.get(value) {
            Value::Instance { def, .. } | Value::Parameter(def) => (def, value),
            Value::Type(def) => (def, self.values.add(Value::Instance { def, bindings: EMPTY })),
            Value::Intersection(list) => return self.values.list(list).to_vec(),
            _ => return Vec::new(),
        };
        let parts = self.project.parts.get(&def).cloned().unwrap_or_default();
        let mut bases = Vec::new();
        for part in std::iter::once(def).chain(parts) {
            let part_def = self.project.def(part);
            if part_def.kind == DefinitionKind::Function || part_def.terms.count == 0 {
                continue;
            }
            let bindings = self.bindings_within(part, instance);
            for base in self.evaluate_all(part_def.file, part_def.terms, Want::Type) {
                let base = self.substitute(base, &bindings);
                bases.push(match self.values.get(base) {
                    Value::Type(def) => self.values.add(Value::Instance { def, bindings: EMPTY }),
                    _ => base,
                });
            }
        }
        bases.retain(|&base| base != UNKNOWN);
        bases
    }

    /// The nearest macro of this name: in the file, or else anywhere.
    pub fn find_macro(&mut self, file: FileId, name: Name) -> ValueId {
        let Some(all) = self.project.macros.get(&name) else { return OPAQUE };
        let is_near = |&&id: &&DefId| self.project.def(id).file == file;
        let near: Vec<DefId> = all.iter().take(MOST_ANCESTORS).filter(is_near).copied().collect();
        let defs = if near.is_empty() { all.iter().take(MOST_ANCESTORS).copied().collect() } else { near };
        self.choose(&defs, Want::Call, Viewer::Inside).unwrap_or(OPAQUE)
    }
}
