//! Finds what a name means in a scope or a module.

use std::cmp::Reverse;

use dowse_languages::{Imports, Sharing};
use dowse_types::{DefinitionKind, Flags};

use super::{
    Resolver,
    evaluate::Want,
    modules::shared_length,
    project::{DefId, FileId, Name, Space},
    values::{OPAQUE, UNKNOWN, Value, ValueId},
};

/// As many definitions of one name as a lookup weighs. A full list may lack some.
pub(super) const MOST_OVERLOADS: usize = 64;

/// A search through a space's wildcard imports: whether it is from inside, and from which file if
/// that makes a difference.
pub(super) type WildcardSearch = (Space, Name, Want, bool, Option<FileId>);

/// Where a lookup in a module comes from, which decides what it may see.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Access {
    Inside,
    Outside,
    /// Through a wildcard import.
    Wildcard,
}

impl<'a> Resolver<'a> {
    /// A bare name, from `start` outwards. What the project does not define is a library's.
    pub fn look_up(&mut self, start: DefId, name: Name, want: Want) -> ValueId {
        let is_type = |kind| matches!(kind, DefinitionKind::Type | DefinitionKind::Extension);
        let sees_members = is_type(self.project.def(start).kind)
            && self.project.language_of(start).imports != Imports::Rust;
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
                _ => self.through_wildcards(def.own, name, want, Access::Inside),
            };
            match found {
                Some(value) => return value,
                None if def.parent == scope => break,
                None => scope = def.parent,
            }
        }
        if self.fuel == 0 {
            return UNKNOWN;
        }
        if self.project.file(file).language.imports == Imports::Rust
            && let Some(root) = self.modules.rust_crate(&self.project, self.project.text(name))
        {
            return self.values.add(Value::Module(root));
        }
        self.global(file, name, want).unwrap_or_else(|| self.foreign_name(name))
    }

    fn in_module(&mut self, module: DefId, name: Name, want: Want) -> Option<ValueId> {
        let def = self.project.def(module);
        if def.own == def.shared {
            return self.in_space(def.own, name, want, Access::Inside);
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
            if let Some(value) = self.choose(&defs, want, Access::Inside) {
                return Some(value);
            }
        }
        if language.sharing == Sharing::Folder {
            let defs = self.project.members(def.shared, name).to_vec();
            let found = self.choose(&defs, want, Access::Outside);
            return found.or_else(|| self.through_wildcards(def.own, name, want, Access::Inside));
        }
        // A file's own imports come before the global ones, which may be another project's.
        if language.nested_namespaces
            && def.parent == module
            && self.project.members(def.shared, name).is_empty()
            && !self.project.children.contains_key(&(def.shared, name))
            && let Some(value) = self.through_wildcards(def.own, name, want, Access::Inside)
        {
            return Some(value);
        }
        let around = self.project.def(def.parent).shared;
        let mut space = Some(def.shared);
        while let Some(shared) = space {
            if let Some(value) = self.in_space(shared, name, want, Access::Outside) {
                return Some(value);
            }
            let parent = self.project.parents.get(&shared).copied();
            space = parent.filter(|&parent| language.nested_namespaces && parent != around);
        }
        self.through_wildcards(def.own, name, want, Access::Inside)
    }

    pub fn in_space(
        &mut self,
        space: Space,
        name: Name,
        want: Want,
        access: Access,
    ) -> Option<ValueId> {
        let defs = self.project.members(space, name).to_vec();
        let defined = self.choose(&defs, want, access);
        let child = self.project.children.get(&(space, name)).copied();
        match (defined, child) {
            (Some(value), Some(_)) if self.fits(value, want) => defined,
            (_, Some(child))
                if want != Want::Call || defined.is_some_and(|value| value == UNKNOWN) =>
            {
                Some(self.values.add(Value::Module(child)))
            }
            (Some(value), _) if self.is_telling(value) && !self.fits(value, want) => {
                // A module, where a function of the same name is wanted, or the reverse.
                let other = self.through_wildcards(space, name, want, access);
                other.filter(|&other| self.fits(other, want)).or(defined)
            }
            (Some(_), _) => defined,
            (None, _) => self.through_wildcards(space, name, want, access),
        }
    }

    /// A private wildcard serves its own module alone. A partial one joins the files of one module.
    fn through_wildcards(
        &mut self,
        space: Space,
        name: Name,
        want: Want,
        access: Access,
    ) -> Option<ValueId> {
        let first = *self.project.wildcards.get(&space)?.first()?;
        // Each of a solution's projects has global imports of its own, so the nearest are meant.
        let is_by_nearness = self.project.def(first).flags.has(Flags::GLOBAL)
            && self.project.language_of(first).nested_namespaces;
        let is_inside = access == Access::Inside;
        let key = (space, name, want, is_inside, is_by_nearness.then_some(self.asker));
        if let Some(&known) = self.imported.get(&key) {
            return known;
        }
        // Modules that import each other's names end here.
        self.imported.insert(key, None);
        let is_outermost = !std::mem::replace(&mut self.is_in_wildcard, true);
        let mut wildcards = self.project.wildcards[&space].clone();
        if is_by_nearness {
            let path = |file| self.project.file(file).path;
            let nearness = |id| shared_length(path(self.asker), path(self.project.def(id).file));
            wildcards.sort_by_cached_key(|&id| Reverse(nearness(id)));
        }
        let found = self.descend(|this| {
            wildcards.into_iter().find_map(|id| {
                let wildcard = this.project.def(id);
                if wildcard.flags.has(Flags::PRIVATE) && !is_inside {
                    return None;
                }
                let stays_inside = is_inside && wildcard.flags.has(Flags::PARTIAL);
                let access = if stays_inside { Access::Inside } else { Access::Wildcard };
                let source = this.evaluate(wildcard.file, wildcard.value, Want::Type);
                match this.values.get(source) {
                    Value::Module(from) => this.in_space(from, name, want, access),
                    _ => this.own_member(wildcard.file, source, name, want),
                }
            })
        });
        // A miss within a cycle may be a hit when the search starts elsewhere.
        match found {
            None if !is_outermost => self.provisional.push(key),
            _ => _ = self.imported.insert(key, found),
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
    pub fn choose(&mut self, defs: &[DefId], want: Want, access: Access) -> Option<ValueId> {
        let ranked = defs.iter().filter_map(|&id| Some((self.rank(id, want, access)?, id)));
        let mut ranked: Vec<_> = ranked.collect();
        if let [(_, only)] = ranked[..] {
            return Some(self.definition(only, want));
        }
        // Where a project holds several copies of a package, the nearest is meant.
        let path = self.project.file(self.asker).path;
        let nearness = |id| shared_length(path, self.project.file(self.project.def(id).file).path);
        ranked.sort_by_key(|&(rank, id)| (rank, Reverse(nearness(id))));
        // A field of unknown type still hides the method of its name.
        let is_variable = |id| self.project.def(id).kind == DefinitionKind::Variable;
        if want == Want::Value && ranked.first().is_some_and(|&(_, id)| is_variable(id)) {
            ranked.retain(|&(_, id)| !self.is_function(id));
        }
        let mut best = None;
        for &(rank, id) in &ranked {
            let mut value = self.definition(id, want);
            if self.is_function(id) && ranked.len() > 1 {
                let peers = ranked.iter().filter(|peer| peer.0 == rank && self.is_function(peer.1));
                let peers: Vec<DefId> = peers.map(|peer| peer.1).collect();
                let all: Vec<_> =
                    peers.into_iter().map(|peer| self.definition(peer, want)).collect();
                value = self.values.join(&all, Value::Overloads);
            }
            if self.fits(value, want) {
                return Some(self.with_twins((id, value), defs, want));
            }
            if best.is_none_or(|best| {
                best == UNKNOWN || (!self.is_telling(best) && self.is_telling(value))
            }) {
                best = Some(value);
            }
        }
        best
    }

    /// Rust imports a name more than once only under `#[cfg]`s, of which any may hold.
    fn with_twins(&mut self, (id, value): (DefId, ValueId), defs: &[DefId], want: Want) -> ValueId {
        let is_import = |this: &Self, id| this.project.def(id).kind == DefinitionKind::Import;
        let sort = |this: &Self, value| std::mem::discriminant(&this.values.get(value));
        if self.project.language_of(id).imports != Imports::Rust
            || !is_import(self, id)
            || matches!(self.values.get(value), Value::Module(_))
        {
            return value;
        }
        let mut all = vec![value];
        for &other in defs.iter().filter(|&&other| other != id) {
            if is_import(self, other) {
                let twin = self.definition(other, want);
                all.extend((sort(self, twin) == sort(self, value)).then_some(twin));
            }
        }
        self.values.union(&all)
    }

    pub fn is_function(&self, id: DefId) -> bool {
        let def = self.project.def(id);
        def.kind == DefinitionKind::Function && !def.flags.has(Flags::GETTER)
    }

    /// Lower is better; `None` if the definition cannot be meant.
    fn rank(&self, id: DefId, want: Want, access: Access) -> Option<(bool, u8, bool)> {
        let def = self.project.def(id);
        let language = self.project.language_of(id);
        let is_private = def.flags.has(Flags::PRIVATE) && access != Access::Inside;
        let is_hidden = match access {
            Access::Inside => def.flags.has(Flags::EXPORT),
            Access::Outside => false,
            Access::Wildcard => is_private && language.imports != Imports::Rust,
        };
        let is_contract = def.flags.has(Flags::ABSTRACT);
        let by_kind = match (def.kind, want) {
            _ if is_hidden => return None,
            (DefinitionKind::Function | DefinitionKind::Variable, _) if want.is_type() => {
                language.types_are_values.then_some(2)?
            }
            (DefinitionKind::Import, _) => 1,
            _ if want.is_type() => u8::from(is_contract),
            (DefinitionKind::Function, _) if want == Want::Call || def.flags.has(Flags::GETTER) => {
                0
            }
            (DefinitionKind::Variable, Want::Value | Want::Symbol) => 0,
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

    /// The nearest macro of this name: in the file, or else anywhere.
    pub fn find_macro(&mut self, file: FileId, name: Name) -> ValueId {
        let Some(all) = self.project.macros.get(&name) else { return OPAQUE };
        let start = all.partition_point(|&id| self.project.def(id).file < file);
        let end = all.partition_point(|&id| self.project.def(id).file <= file);
        let meant = if start < end { &all[start..end] } else { &all[..] };
        let defs: Vec<DefId> = meant.iter().take(MOST_OVERLOADS).copied().collect();
        self.choose(&defs, Want::Call, Access::Inside).unwrap_or(OPAQUE)
    }
}
