//! The keyword stage: list, read, parse and link.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use dowse_index::{Index, JobKind, run_job};
use dowse_types::SkipCause;

use super::{
    Session,
    background::on_large_stack,
    parse::{Origin, parse, parse_stored},
};
use crate::{
    project::{Consulted, Walk},
    terminal::{counted, say},
};

#[derive(Default)]
pub struct Refreshed {
    /// How many files were new, changed or rebuilt.
    pub parsed: usize,
    pub consulted: Consulted,
}

impl Session {
    /// Brings the keyword stage up to date. With `force`, everything is done anew.
    pub fn refresh(&mut self, force: bool) -> Result<Refreshed> {
        let Some(project) = self.project.clone() else {
            ensure!(!force, "without the project's folder, nothing can be parsed anew");
            return Ok(Refreshed { parsed: self.in_turn(Self::complete)?, ..Refreshed::default() });
        };
        let Walk { walked, consulted } = project.walk()?;
        self.mode = Some(self.chosen_mode.or(walked.settings.chunk_mode).unwrap_or_default());
        self.in_turn(|session| {
            // Notes find their definitions in the text that they were made for, before an edit replaces it.
            let rebuilt = if force { 0 } else { session.parse_stored()? };
            let pending = session.index.begin_refresh(walked.listing, force);
            let read = parse(Origin::Folder(&project), &pending, |batch| session.add_batch(batch))?;
            let parsed = rebuilt + read + session.complete()?;
            if !pending.is_empty() {
                session.index.status().warnings.iter().for_each(say);
            }
            Ok(Refreshed { parsed, consulted })
        })
    }

    /// If there is nothing to search, the cause.
    pub fn why_empty(&self) -> Option<String> {
        if !self.index.files().is_empty() {
            return None;
        }
        let name = &self.name;
        Some(match self.index.skipped() {
            [] => format!("{name} is empty: there are no files to index"),
            [only] => format!("{name} has no text to index; {}: {}", only.path, only.reason),
            skipped => {
                let mut counts = BTreeMap::<_, usize>::new();
                skipped
                    .iter()
                    .for_each(|skip| *counts.entry(word_for(skip.cause)).or_default() += 1);
                let counts: Vec<String> =
                    counts.iter().map(|(word, n)| format!("{n} {word}")).collect();
                let (all, counts) = (counted(skipped.len(), "path"), counts.join(", "));
                format!(
                    "{name} has no text to index: all {all} are skipped ({counts}); see `dowse files`"
                )
            }
        })
    }

    /// Does all that needs no folder, and returns how many files that parsed.
    fn complete(&mut self) -> Result<usize> {
        let parsed = self.parse_stored()?;
        self.link();
        Ok(parsed)
    }

    fn parse_stored(&mut self) -> Result<usize> {
        parse_stored(&self.index.unparsed(), |batch| self.add_batch(batch))
    }

    fn add_batch(&mut self, batch: &[u8]) -> Result<()> {
        self.index.add_batch(batch)?;
        self.save_if_due()
    }

    /// Resolves calls and merges segments. Graphs of vectors can wait: a scan does without them.
    fn link(&mut self) {
        while let Some(job) = self.index.next_job() {
            if job.kind == JobKind::Neighbours {
                self.index.release_job(job.id);
                break;
            }
            let outcome = on_large_stack(|| Ok(run_job(&job.input)?));
            self.take_job_outcome(job.id, outcome);
        }
    }
}

/// For an index outside a session: parses and links what it holds as text alone, in memory.
pub fn rebuild(index: &mut Index) -> Result<()> {
    let parsed = parse_stored(&index.unparsed(), |batch| Ok(index.add_batch(batch)?))?;
    if parsed > 0
        && let Some(link) = index.next_job().filter(|job| job.kind == JobKind::Link)
    {
        index.finish_job(link.id, &on_large_stack(|| Ok(run_job(&link.input)?))?)?;
    }
    Ok(())
}

fn word_for(cause: SkipCause) -> &'static str {
    match cause {
        SkipCause::Ignored => "ignored",
        SkipCause::Binary => "binary",
        SkipCause::Minified => "minified",
        SkipCause::Generated => "generated",
        SkipCause::LockFile => "lock",
        SkipCause::Secret => "secret",
        SkipCause::TooLarge => "too large",
        SkipCause::Unreadable => "unreadable",
        SkipCause::Link => "linked",
    }
}
