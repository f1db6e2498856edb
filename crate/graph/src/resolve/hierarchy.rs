//! The links besides calls: extensions, supertypes, overrides, constructors and imports.

use dowse_types::{DefinitionKind, Flags, Term};
use rustc_hash::FxHashMap;

use super::{
    Resolver,
    evaluate::Want,
    fields::is_value,
    project::{DefId, FileId, Name, Space},
    values::{Value, ValueId},
};

/// How many types with an interface's rarest method are checked for the others.
const MOST_IMPLEMENTERS: usize = 256;

#[derive(Default)]
pub(super) struct Links {
    pub inherits: Vec<(DefId, DefId)>,
    pub overrides: Vec<(DefId, DefId)>,
    pub constructs: Vec<(DefId, DefId)>,
    pub imports: Vec<(FileId, FileId)>,
}

impl Resolver<'_> {
    /// Adds each extension's members to the type or module that it extends.
    pub fn apply_extensions(&mut self) {
        let mut blankets = FxHashMap::default();
        for id in self.definitions_of(DefinitionKind::Extension) {
            self.refuel();
            let file = self.project.def(id).file;
            let mut target = self.this(id);
            // `impl<T: Read> ReadExt for T` extends whatever has the bound.
            if matches!(self.values.get(target), Value::Parameter(_)) {
                target = self.bases(target).first().copied().unwrap_or(target);
                let added = self.evaluate_all(file, self.project.def(id).terms, Want::Type);
                let added = added.first().and_then(|&added| self.declaration(added));
                // `impl<T: Read> Read for &T` only hands each call on.
                if added.is_some() && added == self.declaration(target) {
                    continue;
                }
                if added.is_some() {
                    let space = self.foreign_space(file, self.library.anything);
                    self.project.parts.entry(space).or_default().push(id);
                    blankets.insert(id, space);
                }
            }
            let space = match self.values.get(target) {
                Value::Foreign { name, .. } if name != 0 => Some(self.foreign_space(file, name)),
                _ => self.space_of(file, target),
            };
            if let Some(space) = space {
                self.project.defs[id as usize].shared = space;
                if self.project.def(id).terms.count > 0 {
                    self.project.parts.entry(space).or_default().push(id);
                }
            }
        }
        for id in 0..self.project.defs.len() as DefId {
            let def = self.project.def(id);
            let parent = self.project.def(def.parent);
            let is_attached =
                parent.kind == DefinitionKind::Extension && parent.shared != parent.own;
            if is_attached && !def.flags.has(Flags::LOCAL) {
                self.project.add_member(parent.shared, id);
            }
            if let Some(&space) = blankets.get(&def.parent).filter(|_| !def.flags.has(Flags::LOCAL))
            {
                self.project.add_member(space, id);
            }
        }
        // What was worked out so far did not see the new members.
        self.forget();
    }

    fn foreign_space(&mut self, file: FileId, name: Name) -> Space {
        let key = (self.project.file(file).root, name);
        *self.foreign_spaces.entry(key).or_insert_with(|| self.project.new_space(key.0, name))
    }

    pub fn links(&mut self) -> Links {
        let mut links = Links::default();
        let mut methods: FxHashMap<DefId, Vec<DefId>> = FxHashMap::default();
        for id in self.definitions_of(DefinitionKind::Function) {
            let def = self.project.def(id);
            if !def.flags.has(Flags::CONSTRUCTOR) && !def.flags.has(Flags::LOCAL) {
                // An extension of a library's type stands for that type.
                methods.entry(self.project.owner(id).unwrap_or(def.parent)).or_default().push(id);
            }
        }
        let fields = self.overriding_fields();
        for id in 0..self.project.defs.len() as DefId {
            let [methods, fields] =
                [&methods, &fields].map(|all| all.get(&id).map_or(&[][..], Vec::as_slice));
            let is_type = self.project.def(id).kind == DefinitionKind::Type
                || self.project.is_type_module(id);
            if is_type && self.project.whole(id) == id {
                self.link_type(id, &[methods, fields].concat(), &mut links);
            } else if self.project.def(id).kind == DefinitionKind::Extension {
                self.link_extension(id, methods, &mut links);
            }
        }
        self.link_structurally(&methods, &mut links);
        for id in 0..self.project.defs.len() as DefId {
            let def = self.project.def(id);
            if matches!(def.kind, DefinitionKind::Import | DefinitionKind::Wildcard) {
                links.imports.extend(
                    self.imported_file(id).filter(|&to| to != def.file).map(|to| (def.file, to)),
                );
            }
        }
        links
    }

    fn definitions_of(&self, kind: DefinitionKind) -> Vec<DefId> {
        self.project
            .defs
            .iter()
            .zip(0..)
            .filter(|(def, _)| def.kind == kind)
            .map(|(_, id)| id)
            .collect()
    }

    fn link_type(&mut self, id: DefId, members: &[DefId], links: &mut Links) {
        self.refuel();
        let this = self.this(id);
        for base in self.bases(this) {
            links.inherits.extend(self.declaration(base).map(|base| (id, base)));
        }
        let ancestors = self.ancestors(this);
        let mut owners = ancestors.iter().filter_map(|&ancestor| self.declaration(ancestor));
        if let Some(constructors) = owners.find_map(|owner| self.project.constructors.get(&owner)) {
            links.constructs.extend(constructors.iter().map(|&constructor| (constructor, id)));
        }
        self.link_overrides(members, this, &ancestors[1..], links);
    }

    fn link_extension(&mut self, id: DefId, methods: &[DefId], links: &mut Links) {
        self.refuel();
        let def = self.project.def(id);
        for base in self.evaluate_all(def.file, def.terms, Want::Type) {
            let ancestors = self.ancestors(base);
            self.link_overrides(methods, base, &ancestors, links);
        }
    }

    fn link_overrides(
        &mut self,
        methods: &[DefId],
        this: ValueId,
        ancestors: &[ValueId],
        links: &mut Links,
    ) {
        for &ancestor in ancestors {
            let Some(owner) = self.declaration(ancestor) else { continue };
            let (space, language) =
                (self.project.def(owner).shared, self.project.language_of(owner));
            for &method in methods {
                self.refuel();
                for above in self.project.members(space, self.project.def(method).name).to_vec() {
                    let pair = [method, above].map(|id| self.project.def(id));
                    if pair.iter().any(|def| def.kind == DefinitionKind::Variable) {
                        links
                            .overrides
                            .extend(pair.into_iter().all(is_value).then_some((method, above)));
                        continue;
                    }
                    let is_override = self.project.def(above).kind == DefinitionKind::Function
                        && (!language.overloads || {
                            let [own, other] =
                                [method, above].map(|def| self.definition(def, Want::Call));
                            let other = self.seen_from(other, above, ancestor, this);
                            self.have_same_parameters(own, other)
                        });
                    links.overrides.extend(is_override.then_some((method, above)));
                }
            }
        }
    }

    /// The project's type or namespace of which this is a value.
    fn declaration(&self, value: ValueId) -> Option<DefId> {
        match self.values.get(value) {
            Value::Instance { def, .. } => Some(def),
            Value::Module(space) => self.project.declaration_of.get(&space).copied(),
            _ => None,
        }
    }

    /// Links each interface to the types that have all of its methods, where that is enough.
    fn link_structurally(&mut self, methods: &FxHashMap<DefId, Vec<DefId>>, links: &mut Links) {
        let mut types = self.definitions_of(DefinitionKind::Type);
        types.retain(|&id| self.project.language_of(id).structural);
        let mut all_methods: FxHashMap<DefId, FxHashMap<Name, DefId>> = FxHashMap::default();
        let mut having: FxHashMap<Name, Vec<DefId>> = FxHashMap::default();
        let is_interface = |this: &Self, id| this.project.def(id).flags.has(Flags::ABSTRACT);
        for &id in &types {
            self.refuel();
            let this = self.this(id);
            let own = all_methods.entry(id).or_default();
            for &ancestor in self.ancestors(this).iter().rev() {
                let Value::Instance { def, .. } = self.values.get(ancestor) else { continue };
                own.extend(
                    methods.get(&def).into_iter().flatten().map(|&m| (self.project.def(m).name, m)),
                );
            }
            for &name in own.keys().filter(|_| !is_interface(self, id)) {
                having.entry(name).or_default().push(id);
            }
        }
        for &interface in types.iter().filter(|&&id| is_interface(self, id)) {
            let wanted = &all_methods[&interface];
            let lists =
                wanted.keys().map(|name| (having.get(name).map_or(&[][..], Vec::as_slice), name));
            let Some((rarest, _)) = lists.min_by_key(|&(list, name)| (list.len(), name)) else {
                continue;
            };
            for &id in rarest.iter().take(MOST_IMPLEMENTERS) {
                let pair = |(name, &above): (&Name, &DefId)| {
                    let method = *all_methods[&id].get(name)?;
                    let count = |def| self.project.def(def).terms.count;
                    (count(method) == count(above)).then_some((method, above))
                };
                if let Some(pairs) = wanted.iter().map(pair).collect::<Option<Vec<_>>>() {
                    links.inherits.push((id, interface));
                    links.overrides.extend(pairs);
                }
            }
        }
    }

    /// The file that an import names, or that defines what it imports.
    fn imported_file(&mut self, id: DefId) -> Option<FileId> {
        self.refuel();
        let def = self.project.def(id);
        let mut term = def.value;
        match self.term(def.file, term) {
            Term::Module(path) if def.kind == DefinitionKind::Import && def.name == 0 => {
                let text = self.project.text(self.name_in(def.file, path));
                if let Some(file) = self.modules.included(&self.project, def.file, text) {
                    return Some(file);
                }
            }
            Term::Member { of, .. } | Term::Path { of, .. } => {
                let whole = self.evaluate(def.file, term, Want::Value);
                if !matches!(self.values.get(whole), Value::Module(_)) {
                    term = of;
                }
            }
            _ => {}
        }
        let value = self.evaluate(def.file, term, Want::Value);
        match self.values.get(value) {
            Value::Module(space) => self.project.file_of.get(&space).copied(),
            Value::Type(def) | Value::Instance { def, .. } | Value::Function { def, .. } => {
                Some(self.project.def(def).file)
            }
            _ => None,
        }
    }
}
