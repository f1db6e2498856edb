//! The keyword stage: list, read, parse and link.

use std::{
    collections::BTreeMap,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::{Mutex, mpsc},
    thread,
};

use anyhow::{Result, ensure};
use dowse_index::{Batch, JobKind, PendingFile, run_job};
use dowse_syntax::Parser;
use dowse_types::{FileFacts, SkipCause};

use super::{Session, background::STACK_BYTES, cores};
use crate::{
    interrupt,
    project::{Project, Walk},
    terminal::{count_bar, counted, say},
};

#[derive(Default)]
pub struct Refreshed {
    /// How many files were new or changed.
    pub parsed: usize,
    /// The folders in which a change would matter.
    pub folders: Vec<PathBuf>,
}

/// What a worker made of some files.
#[derive(Default)]
struct Parsed {
    batch: Vec<u8>,
    read: usize,
    parsed: usize,
    overwritten: Vec<String>,
}

impl Session {
    /// Brings the keyword stage up to date. With `force`, everything is done anew.
    pub fn refresh(&mut self, force: bool) -> Result<Refreshed> {
        let Some(project) = self.project.clone() else {
            ensure!(!force, "without the project's folder, nothing can be parsed anew");
            return self.in_turn(Self::link).map(|()| Refreshed::default());
        };
        let Walk { walked, folders } = project.walk()?;
        self.mode = Some(self.chosen_mode.or(walked.settings.chunk_mode).unwrap_or_default());
        self.in_turn(|session| {
            let pending = session.index.begin_refresh(walked.listing, force);
            let parsed = session.parse(&project, &pending)?;
            session.link()?;
            if !pending.is_empty() {
                session.index.status().warnings.iter().for_each(say);
            }
            Ok(Refreshed { parsed, folders })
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

    fn parse(&mut self, project: &Project, pending: &[PendingFile]) -> Result<usize> {
        let shares = shares_of(pending);
        let workers = cores().min(shares.len());
        let shares = Mutex::new(shares.into_iter());
        let next_share = || shares.lock().ok()?.next();
        let bar = count_bar("Parsing", 0, pending.len());
        thread::scope(|scope| {
            let (sender, results) = mpsc::sync_channel(workers);
            for sender in std::iter::repeat_n(sender, workers) {
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    let mut parser = Parser::new(dowse_grammars::find);
                    while !interrupt::is_requested()
                        && let Some(share) = next_share()
                        && sender.send(parse_share(project, &mut parser, share)).is_ok()
                    {
                    }
                })?;
            }
            let mut parsed = 0;
            for result in results {
                self.index.add_batch(&result.batch)?;
                parsed += result.parsed;
                bar.inc(result.read as u64);
                for path in result.overwritten {
                    say(format_args!(
                        "{path} changed while it was being read; the next refresh reads it again."
                    ));
                }
                self.save_if_due()?;
            }
            interrupt::check()?;
            Ok(parsed)
        })
    }

    /// Resolves calls and merges segments. Graphs of vectors can wait: a scan does without them.
    pub(super) fn link(&mut self) -> Result<()> {
        while let Some(job) = self.index.next_job() {
            if job.kind == JobKind::Neighbours {
                self.index.release_job(job.id);
                break;
            }
            let outcome = super::background::on_large_stack(|| Ok(run_job(&job.input)?));
            self.take_job_outcome(job.id, outcome);
        }
        Ok(())
    }
}

/// Neighbouring files, in shares small enough to keep every core busy to the end.
fn shares_of(mut pending: &[PendingFile]) -> Vec<&[PendingFile]> {
    let total: u64 = pending.iter().map(|file| file.entry.size).sum();
    let limit = (total / (4 * cores() as u64)).clamp(Batch::BYTES / 8, Batch::BYTES);
    let mut shares = Vec::new();
    while !pending.is_empty() {
        let mut bytes = 0;
        let last = pending.iter().position(|file| {
            bytes += file.entry.size;
            bytes >= limit
        });
        let share;
        (share, pending) = pending.split_at(last.map_or(pending.len(), |last| last + 1));
        shares.push(share);
    }
    shares
}

fn parse_share(project: &Project, parser: &mut Parser, share: &[PendingFile]) -> Parsed {
    let (mut batch, mut result) = (Batch::default(), Parsed::default());
    for file in share.iter().take_while(|_| !interrupt::is_requested()) {
        result.read += 1;
        match project.read(&file.entry.path) {
            Err(cause) => batch.add_unreadable(file, &cause),
            Ok(bytes) => {
                if project.was_overwritten(&file.entry) {
                    result.overwritten.push(file.entry.path.clone());
                }
                batch.add(file, &bytes, |path, text| {
                    result.parsed += 1;
                    parse_or_fall_back(parser, path, text)
                });
            }
        }
    }
    Parsed { batch: batch.finish(), ..result }
}

/// A fault in the parser costs that one file its syntax tree.
fn parse_or_fall_back(parser: &mut Parser, path: &str, text: &str) -> FileFacts {
    panic::catch_unwind(AssertUnwindSafe(|| parser.parse(path, text))).unwrap_or_else(|_| {
        *parser = Parser::new(dowse_grammars::find);
        let mut facts = Parser::new(|_| None).parse(path, text);
        facts.outline.fallback = Some("the parser failed on it".to_owned());
        facts
    })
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
