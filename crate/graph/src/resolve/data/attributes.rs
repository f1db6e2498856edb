//! Links the attributes that an ORM gives to a model's instances, which no class declares.

use dowse_frameworks::{Orm, Words};
use dowse_types::{
    LinkKind, Site, Term,
    words::{respelling_key, words},
};
use rustc_hash::FxHashMap;

use super::{
    Joiner,
    rows::{Meaning, Rows},
    schema::ModelId,
};
use crate::{
    Confidence,
    draft::Outcome,
    resolve::{
        evaluate::Want,
        findings::Findings,
        project::{DefId, FileId},
        values::Value,
    },
};

/// An attribute of an unknown value says nothing if more tables have such a column.
const MOST_CANDIDATES: usize = 3;

/// The columns of one ORM's models.
pub(super) struct Attributes {
    orm: &'static Orm,
    /// By the key of a column's name: one model of each table that has it.
    models: FxHashMap<String, Vec<ModelId>>,
}

impl<'a> Joiner<'_, 'a> {
    pub fn attributes(&self) -> Vec<Attributes> {
        let orms = self.schema.orms.iter().filter_map(|name| Orm::named(name));
        let attributes = |orm: &'static Orm| {
            let mut models: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for table in &self.schema.tables {
                let Some(&model) =
                    table.models.iter().find(|&&it| self.schema.models[it].orm.name == orm.name)
                else {
                    continue;
                };
                for name in table.columns.iter().flat_map(|column| &column.copies.names) {
                    let list = models.entry(respelling_key(name)).or_default();
                    list.extend((list.last() != Some(&model)).then_some(model));
                }
            }
            Attributes { orm, models }
        };
        orms.filter(|orm| orm.has_attributes || !orm.getters.is_empty()).map(attributes).collect()
    }

    /// `own` has the links that the file's sites already have.
    pub fn link_attributes(&mut self, file: FileId, all: &[Attributes], own: &Findings) {
        let source = self.resolver.project.file(file);
        let family = source.language.family.unwrap_or(source.folder);
        for attributes in all.iter().filter(|it| it.orm.languages.lists(family)) {
            let (sites, trace) = (self.resolver.project.file(file).sites.unpack(), own.trace());
            let mut linked: FxHashMap<u32, Vec<&Outcome>> = FxHashMap::default();
            for &(site, outcome) in &trace.links {
                linked.entry(site).or_default().push(&trace.outcomes[outcome as usize]);
            }
            let mut by_name = FxHashMap::default();
            for (site, number) in sites.iter().zip(0..) {
                let Some((name, kind)) = self.attribute_at(file, site, attributes.orm) else {
                    continue;
                };
                let models = *by_name
                    .entry(name)
                    .or_insert_with(|| attributes.models.get(&respelling_key(name)));
                let known = linked.get(&number).map_or(&[][..], Vec::as_slice);
                let Some(models) = models.filter(|_| {
                    known.iter().all(|it| it.manner.confidence != Confidence::Resolved)
                }) else {
                    continue;
                };
                let (confidence, mut targets) =
                    self.targets_of_attribute(file, site, name, attributes.orm, models);
                // A table that a variable holds has no type, so other rules could only guess.
                let is_held =
                    confidence == Confidence::Resolved && !self.schema.models[models[0]].is_class;
                targets.retain(|target| {
                    is_held || known.iter().all(|it| !it.targets.contains(target))
                });
                self.add_link(file, Site { kind, ..*site }, confidence, targets);
            }
        }
    }

    /// The column that a site would name, and whether it would read or write it.
    fn attribute_at(&self, file: FileId, site: &Site, orm: &Orm) -> Option<(&'a str, LinkKind)> {
        let name = self.text(file, site.name);
        let after = |starts: &str| {
            starts
                .words()
                .find_map(|it| name.strip_prefix(it))
                .filter(|it| it.starts_with(char::is_uppercase))
        };
        let has_no_arguments = matches!(self.resolver.term(file, site.term), Term::Call { arguments, .. } if arguments.count == 0);
        match site.kind {
            LinkKind::Read | LinkKind::Write if orm.has_attributes => Some((name, site.kind)),
            LinkKind::Call if orm.calls_attributes && has_no_arguments => {
                Some((name.trim_end_matches('?'), LinkKind::Read))
            }
            LinkKind::Call => after(orm.getters)
                .map(|it| (it, LinkKind::Read))
                .or_else(|| Some((after(orm.setters)?, LinkKind::Write))),
            _ => None,
        }
    }

    /// `models` are those whose tables have the column.
    fn targets_of_attribute(
        &mut self,
        file: FileId,
        site: &Site,
        name: &str,
        orm: &'static Orm,
        models: &[ModelId],
    ) -> (Confidence, Vec<DefId>) {
        let mut term = self.resolver.term(file, site.term);
        // Ruby's `room.title = …` names a setter, or else a field.
        if let Term::Call { callee: inner, .. } | Term::Or(_, inner) = term {
            term = self.resolver.term(file, inner);
        }
        let (meaning, receiver) = match term {
            Term::Member { of, .. } => (self.meaning(file, of, orm), Some(of)),
            Term::Name { .. } if orm.calls_attributes => {
                let model = self.model_around(self.definition(file, site.within), orm);
                (
                    model.map_or(Meaning::Other, |it| {
                        Meaning::Rows(Rows::new(it, Confidence::Resolved))
                    }),
                    None,
                )
            }
            _ => (Meaning::Other, None),
        };
        let receiver = receiver
            .map(|of| self.resolver.evaluate(file, of, Want::Value))
            .map(|it| self.resolver.values.get(it));
        let meaning = match meaning {
            Meaning::Unknown => {
                self.rows_of_variable(file, site, orm).map_or(meaning, Meaning::Rows)
            }
            known => known,
        };
        let (confidence, models) = match (meaning, receiver) {
            // `Room.name` is the class's own, unless the ORM declares fields there.
            (Meaning::Rows(_), Some(Value::Type(_))) if orm.guesses_attributes => {
                return (Confidence::Possible, Vec::new());
            }
            (Meaning::Rows(rows), _) => (rows.confidence, vec![rows.model]),
            (Meaning::Unknown, Some(Value::Unknown | Value::Derived(_)))
                if self.may_guess(file, site, orm, models) =>
            {
                (Confidence::Possible, models.to_vec())
            }
            _ => (Confidence::Possible, Vec::new()),
        };
        let target = |model: ModelId| {
            let column = self.schema.column(self.schema.models[model].table, name)?;
            let is_spelled_so = site.kind == LinkKind::Call && !orm.calls_attributes
                || column.copies.names.iter().any(|it| it == name);
            column.target(&self.resolver.project, file, Some(model), name).filter(|_| is_spelled_so)
        };
        (confidence, models.into_iter().filter_map(target).collect())
    }

    /// By the name of the local variable that a site is on.
    fn rows_of_variable(&self, file: FileId, site: &Site, orm: &Orm) -> Option<Rows> {
        let receivers = &self.facts[file as usize].receivers;
        let at = receivers.binary_search_by_key(&(site.line, site.column), |it| it.0).ok()?;
        let named = self.rows_named(file, self.text(file, receivers[at].1), orm)?;
        Some(Rows::new(named.model, Confidence::Possible))
    }

    fn may_guess(&self, file: FileId, site: &Site, orm: &Orm, models: &[ModelId]) -> bool {
        let is_common = self.resolver.library.is_common(self.resolver.name_in(file, site.name));
        // No class has the fields of a schema's model, so nothing else would list their uses.
        let is_telling = || {
            !self.schema.models[models[0]].is_class && words(self.text(file, site.name)).count() > 1
        };
        (orm.guesses_attributes || is_telling()) && models.len() <= MOST_CANDIDATES && !is_common
    }
}
