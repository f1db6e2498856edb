//! Works out which model's rows an expression stands for.
//!
//! An ORM's own code is not read, so its calls give no types. Where evaluation knows nothing, the
//! expression is followed along its chain to a model, and back through relations.

use dowse_frameworks::{Orm, Words};
use dowse_types::{DefinitionKind, Term, TermIndex};

use super::{Joiner, schema::ModelId};
use crate::{
    Confidence,
    resolve::{
        evaluate::Want,
        project::{DefId, FileId},
        values::{Value, ValueId},
    },
};

/// How many calls, members and variables are followed.
const FARTHEST: u32 = 24;

#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub model: ModelId,
    pub confidence: Confidence,
    /// It is the model's class or a query of it, whose unknown methods are likely to be scopes.
    is_query: bool,
}

impl Rows {
    pub fn new(model: ModelId, confidence: Confidence) -> Self {
        Self { model, confidence, is_query: false }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Rows(Rows),
    /// It is known to be something else.
    Other,
    Unknown,
}

impl Meaning {
    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Unknown) { other() } else { self }
    }
}

impl Joiner<'_, '_> {
    pub fn meaning(&mut self, file: FileId, term: TermIndex, orm: &'static Orm) -> Meaning {
        self.resolver.refuel();
        self.follow(file, term, orm, &mut { FARTHEST })
    }

    /// As `meaning`, where a list of rows is as good as one.
    pub fn meaning_of_argument(
        &mut self,
        file: FileId,
        term: TermIndex,
        orm: &'static Orm,
    ) -> Meaning {
        let meaning = self.meaning(file, term, orm);
        if matches!(meaning, Meaning::Rows(_)) {
            return meaning;
        }
        let list = self.resolver.evaluate(file, term, Want::Value);
        let element = self.resolver.element(file, list, false);
        self.meaning_of_value(file, element, orm).or_else(|| meaning)
    }

    /// The model whose class lies around a definition.
    pub fn model_around(&self, id: DefId, orm: &Orm) -> Option<ModelId> {
        let project = &self.resolver.project;
        let outer = |&id: &DefId| Some(project.def(id).parent).filter(|&parent| parent != id);
        let mut around = std::iter::successors(Some(id), outer).take(FARTHEST as usize);
        let is_class =
            |&id: &DefId| project.def(id).kind == DefinitionKind::Type && project.def(id).name != 0;
        self.model_of_own_code(around.find(is_class)?, orm)
    }

    /// Within a trait that only one model takes in, the receiver is that model.
    fn model_of_own_code(&self, class: DefId, orm: &Orm) -> Option<ModelId> {
        let sole =
            || self.schema.mixins.get(&self.resolver.project.whole(class)).copied().flatten();
        self.model_of_class(class, orm)
            .or_else(|| sole().filter(|&it| self.schema.models[it].orm.name == orm.name))
    }

    /// By its name alone, which is sure only if it is spelled as the model's.
    pub fn rows_named(&self, file: FileId, name: &str, orm: &Orm) -> Option<Rows> {
        let model = self.schema.model_named(&self.resolver.project, file, name, Some(orm))?;
        let is_exact = self.schema.models[model].name == name;
        Some(Rows::new(model, if is_exact { Confidence::Resolved } else { Confidence::Possible }))
    }

    /// The model that a relation of these rows leads to.
    pub fn related(&self, file: FileId, rows: Rows, name: &str) -> Option<Rows> {
        let model = self.schema.models[rows.model];
        let stated = self
            .schema
            .column(model.table, name)
            .map(|column| column.relation)
            .filter(|it| !it.is_empty());
        let other = self.schema.model_named(
            &self.resolver.project,
            file,
            stated.unwrap_or(name),
            Some(model.orm),
        );
        Some(Rows::new(other.or((stated == Some("self")).then_some(rows.model))?, rows.confidence))
    }

    fn model_of_class(&self, class: DefId, orm: &Orm) -> Option<ModelId> {
        let model = *self.schema.model_of_class.get(&self.resolver.project.whole(class))?;
        (self.schema.models[model].orm.name == orm.name).then_some(model)
    }

    fn follow(
        &mut self,
        file: FileId,
        term: TermIndex,
        orm: &'static Orm,
        fuel: &mut u32,
    ) -> Meaning {
        if *fuel == 0 {
            return Meaning::Unknown;
        }
        *fuel -= 1;
        if let Term::This(class) = self.resolver.term(file, term)
            && let Some(model) = self.model_of_own_code(self.definition(file, class), orm)
        {
            return Meaning::Rows(Rows::new(model, Confidence::Resolved));
        }
        let value = self.resolver.evaluate(file, term, Want::Value);
        self.meaning_of_value(file, value, orm).or_else(|| match self.resolver.term(file, term) {
            Term::Call { callee: of, .. }
            | Term::Element(of)
            | Term::Index(of)
            | Term::Apply { of, .. } => self.follow(file, of, orm, fuel),
            Term::Or(first, second) => {
                self.follow(file, first, orm, fuel).or_else(|| self.follow(file, second, orm, fuel))
            }
            Term::Union(list) => {
                let all = self.resolver.project.file(file).terms.list(list).iter();
                all.fold(Meaning::Unknown, |found, &one| {
                    found.or_else(|| self.follow(file, one, orm, fuel))
                })
            }
            Term::Member { of, name } | Term::Path { of, name } => {
                let name = self.text(file, name);
                let held = self.follow_definition(file, term, orm, fuel);
                let owner = if matches!(held, Meaning::Rows(_)) {
                    return held;
                } else {
                    self.follow(file, of, orm, fuel)
                };
                self.meaning_of_member(file, owner, name, orm)
            }
            Term::Name { name, scope } => {
                self.follow_definition(file, term, orm, fuel).or_else(|| {
                    let around = self
                        .model_around(self.definition(file, scope), orm)
                        .filter(|_| orm.calls_attributes);
                    let owner = around.map_or(Meaning::Unknown, |it| {
                        Meaning::Rows(Rows::new(it, Confidence::Resolved))
                    });
                    self.meaning_of_member(file, owner, self.text(file, name), orm)
                })
            }
            _ => Meaning::Unknown,
        })
    }

    /// What the variable or the function that a term names is given or returns, if that is rows.
    fn follow_definition(
        &mut self,
        file: FileId,
        term: TermIndex,
        orm: &'static Orm,
        fuel: &mut u32,
    ) -> Meaning {
        let (value, mut found) = (self.resolver.evaluate(file, term, Want::Symbol), Vec::new());
        self.resolver.symbols_of(value, &mut found);
        let Some(def) = found.first().map(|&id| self.resolver.project.def(id)) else {
            return Meaning::Unknown;
        };
        let has_value = matches!(def.kind, DefinitionKind::Variable | DefinitionKind::Function)
            && def.value != 0;
        match has_value.then(|| self.follow(def.file, def.value, orm, fuel)) {
            Some(rows @ Meaning::Rows(_)) => rows,
            _ => Meaning::Unknown,
        }
    }

    fn meaning_of_member(&self, file: FileId, owner: Meaning, name: &str, orm: &Orm) -> Meaning {
        let is_link = orm.links.lists(name) || orm.queries.iter().any(|rule| rule.is_about(name));
        let rows = match owner {
            Meaning::Rows(_) if orm.ends.lists(name) => return Meaning::Other,
            Meaning::Rows(rows) if is_link => Some(rows),
            Meaning::Rows(rows) => match self.related(file, rows, name) {
                None if self
                    .schema
                    .column(self.schema.models[rows.model].table, name)
                    .is_some() =>
                {
                    return Meaning::Other;
                }
                None => rows.is_query.then_some(Rows { confidence: Confidence::Possible, ..rows }),
                related => related,
            },
            _ if is_link => return owner,
            _ => self.rows_named(file, name, orm),
        };
        rows.map_or(Meaning::Unknown, Meaning::Rows)
    }

    fn meaning_of_value(&mut self, file: FileId, value: ValueId, orm: &Orm) -> Meaning {
        let sure = |model| Rows::new(model, Confidence::Resolved);
        let rows = match self.resolver.values.get(value) {
            Value::Type(def) | Value::Instance { def, .. }
                if let Some(model) = self.model_of_class(def, orm) =>
            {
                Some(Rows {
                    is_query: matches!(self.resolver.values.get(value), Value::Type(_)),
                    ..sure(model)
                })
            }
            Value::Type(_) | Value::Instance { .. } => {
                let ancestors = self.resolver.ancestors(value);
                let mut held = ancestors.iter().filter_map(|&base| self.held_by(base, orm));
                // A query builder of the project's own, which does not say whose it is.
                let is_holder = ancestors.iter().any(|&base| self.is_holder(base, orm));
                match held.next() {
                    None if !is_holder => return Meaning::Other,
                    model => model.map(sure),
                }
            }
            Value::Foreign { .. } if self.is_holder(value, orm) => {
                self.held_by(value, orm).map(sure)
            }
            Value::Foreign { name, .. } => {
                let library = &self.resolver.library;
                if library.kind(name).is_some() || library.is_plain(name) {
                    return Meaning::Other;
                }
                // A type that is generated from a schema.
                let named = self.rows_named(file, self.resolver.project.text(name), orm);
                named.filter(|it| {
                    it.confidence == Confidence::Resolved && !self.schema.models[it.model].is_class
                })
            }
            _ => None,
        };
        rows.map_or(Meaning::Unknown, Meaning::Rows)
    }

    fn is_holder(&self, value: ValueId, orm: &Orm) -> bool {
        matches!(self.resolver.values.get(value), Value::Foreign { name, .. } if orm.holders.lists(self.resolver.project.text(name)))
    }

    /// The model of a `DbSet<Room>` or the like.
    fn held_by(&self, holder: ValueId, orm: &Orm) -> Option<ModelId> {
        let values = &self.resolver.values;
        let Value::Foreign { arguments, .. } = values.get(holder) else { return None };
        let (Value::Instance { def, .. } | Value::Type(def)) =
            values.get(*values.list(arguments).first()?)
        else {
            return None;
        };
        self.model_of_class(def, orm).filter(|_| self.is_holder(holder, orm))
    }
}
