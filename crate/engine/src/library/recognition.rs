//! Finds the stored project that a folder, an archive or an export is a version of.

use std::rc::Rc;

use dowse_intake::{Overrides, Walked, limits::FORCED_FILE_BYTES};
use serde::{Deserialize, Serialize};

use super::{Library, likeness::Likeness, offers::Offer};
use crate::{
    Cause, Kinship, Project, ProjectRecord, Result, Role, Source, SourceKind, Stage,
    project::nothing_to_index,
};

/// Asked when what was given has the name of a stored project's source, and may be another.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SameNameQuestion {
    pub project: ProjectRecord,
    pub given: SourceKind,
    pub kinship: Kinship,
    pub files: Likeness,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum SameNameAnswer {
    Refresh,
    Add,
    Cancel,
}

/// Where that which was given goes.
pub(super) enum Target {
    New,
    Stored(Rc<Project>),
}

struct Namesake {
    project: Rc<Project>,
    kinship: Kinship,
    files: Likeness,
}

/// A source's walks, one for each set of patterns.
struct Walks<'a> {
    offer: &'a Offer<'a>,
    source: &'a dyn Source,
    made: Vec<(Overrides, Walked)>,
}

impl Library {
    /// Fails if `source` has nothing to index. `None` if the user backs out.
    pub(super) async fn recognise_source(
        &self,
        offer: &Offer<'_>,
        source: &dyn Source,
    ) -> Result<Option<(Target, Overrides, Walked)>> {
        offer.show(Stage::Listing.begun());
        let mut walks = Walks { offer, source, made: Vec::new() };
        let mut namesakes = Vec::new();
        for project in self.named(&source.name()).await? {
            let kinship = source.kinship(&project.id()).await?;
            let listing = &walks.with(&project.record().settings.overrides()).await?.listing;
            let files = Likeness::of_source(&project.snapshot(), source, listing, kinship).await?;
            namesakes.push(Namesake { project, kinship, files });
        }
        if let Some(likest) = likest(namesakes) {
            let overrides = likest.project.record().settings.overrides();
            let walked = walks.indexable(&overrides).await?;
            let target = match likest.files.is_certain(likest.kinship) {
                true => Some(Target::Stored(likest.project)),
                false => likest.ask(offer, source.kind()).await,
            };
            if !matches!(target, Some(Target::New)) {
                return Ok(target.map(|target| (target, overrides, walked)));
            }
        }
        let overrides = Overrides::default();
        let walked = walks.indexable(&overrides).await?;
        Ok(Some((Target::New, overrides, walked)))
    }

    /// An import replaces vectors and summaries too, so it does that only if the user says so.
    pub(super) async fn recognise_export(
        &self,
        offer: &Offer<'_>,
        export: &Project,
    ) -> Result<Option<Target>> {
        let mut namesakes = Vec::new();
        for project in self.named(&export.record().source_name).await? {
            let files = Likeness::of_index(&project.snapshot(), &export.snapshot())?;
            namesakes.push(Namesake { project, kinship: Kinship::Unknown, files });
        }
        Ok(match likest(namesakes) {
            Some(likest) => likest.ask(offer, SourceKind::Export).await,
            None => Some(Target::New),
        })
    }

    async fn named(&self, source_name: &str) -> Result<Vec<Rc<Project>>> {
        let mut projects = Vec::new();
        for record in self.client.records().await? {
            if record.source_name == source_name && !source_name.is_empty() {
                match self.load(&record.id).await {
                    // A newer Dowse's project is left as it is.
                    Err(error) if error.cause == Cause::NewerFormat => {}
                    project => projects.push(project?),
                }
            }
        }
        Ok(projects)
    }
}

fn likest(namesakes: Vec<Namesake>) -> Option<Namesake> {
    namesakes.into_iter().max_by_key(|Namesake { project, kinship, files }| {
        let is_certain = files.is_certain(*kinship);
        (is_certain, *kinship == Kinship::Same, files.score(), project.record().opened_at)
    })
}

impl Namesake {
    async fn ask(self, offer: &Offer<'_>, given: SourceKind) -> Option<Target> {
        let Self { project, kinship, files } = self;
        match offer.ask(SameNameQuestion { project: project.record(), given, kinship, files }).await
        {
            SameNameAnswer::Refresh => Some(Target::Stored(project)),
            SameNameAnswer::Add => Some(Target::New),
            SameNameAnswer::Cancel => None,
        }
    }
}

impl Walks<'_> {
    async fn with(&mut self, overrides: &Overrides) -> Result<&Walked> {
        let known = self.made.iter().position(|(made, _)| made == overrides);
        if known.is_none() {
            let show = |seen: usize| self.offer.show(Stage::Listing.at(seen as u64, None));
            let walked =
                self.source.walk(overrides.clone(), &mut Default::default(), &show).await?;
            self.made.push((overrides.clone(), walked));
        }
        Ok(&self.made[known.unwrap_or(self.made.len() - 1)].1)
    }

    /// The walk, if it is within the limit and one of its files proves to be text.
    async fn indexable(&mut self, overrides: &Overrides) -> Result<Walked> {
        let walked = self.with(overrides).await?.clone();
        dowse_intake::check_size(&walked.listing, Role::Page.most_bytes())?;
        let mut skipped = Vec::new();
        for entry in &walked.listing.files {
            for content in self.source.read(vec![entry.clone()], FORCED_FILE_BYTES).await? {
                let bytes = content.map_err(|cause| dowse_intake::unreadable(&entry.path, cause));
                skipped.extend(bytes.and_then(|bytes| dowse_intake::decode(entry, &bytes)).err());
            }
            if skipped.last().is_none_or(|skip| skip.path != entry.path) {
                return Ok(walked);
            }
        }
        skipped.extend(walked.listing.skipped);
        Err(nothing_to_index(&self.source.name(), &skipped))
    }
}
