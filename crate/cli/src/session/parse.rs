//! Parses files on every core.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{Mutex, mpsc},
    thread,
};

use anyhow::Result;
use dowse_index::{Batch, PendingFile, Unparsed};
use dowse_syntax::Parser;
use dowse_types::FileFacts;

use super::{background::STACK_BYTES, cores};
use crate::{
    interrupt,
    project::Project,
    terminal::{count_bar, counted, say},
};

/// Where the files to parse are read from.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Folder(&'a Project),
    Index(&'a Unparsed),
}

/// What a worker made of some files.
#[derive(Default)]
struct Parsed {
    batch: Vec<u8>,
    read: usize,
    parsed: usize,
    overwritten: Vec<String>,
}

/// Hands each batch to `take` on this thread, and returns how many files had to be parsed.
pub fn parse(
    origin: Origin,
    pending: &[PendingFile],
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<usize> {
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
                    && sender.send(parse_share(origin, &mut parser, share)).is_ok()
                {
                }
            })?;
        }
        let mut parsed = 0;
        for result in results {
            let result = result?;
            take(&result.batch)?;
            parsed += result.parsed;
            bar.inc(result.read as u64);
            for path in result.overwritten {
                say(format_args!(
                    "{path} changed while it was being read; the next refresh reads it again."
                ));
            }
        }
        interrupt::check()?;
        Ok(parsed)
    })
}

/// Like [`parse`], for the files that an index holds as text alone.
pub fn parse_stored(unparsed: &Unparsed, take: impl FnMut(&[u8]) -> Result<()>) -> Result<usize> {
    if unparsed.files.is_empty() {
        return Ok(0);
    }
    let files = counted(unparsed.files.len(), "file");
    say(format_args!("rebuilding the index of {files} from the text that it holds"));
    parse(Origin::Index(unparsed), &unparsed.files, take)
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

fn parse_share(origin: Origin, parser: &mut Parser, share: &[PendingFile]) -> Result<Parsed> {
    let (mut batch, mut result) = (Batch::default(), Parsed::default());
    for file in share.iter().take_while(|_| !interrupt::is_requested()) {
        result.read += 1;
        let bytes = match origin {
            Origin::Index(unparsed) => Ok(unparsed.text(&file.entry.path)?.into_bytes()),
            Origin::Folder(project) => project.read(&file.entry.path).inspect(|_| {
                if project.was_overwritten(&file.entry) {
                    result.overwritten.push(file.entry.path.clone());
                }
            }),
        };
        match bytes {
            Err(cause) => batch.add_unreadable(file, &cause),
            Ok(bytes) => batch.add(file, &bytes, |path, text| {
                result.parsed += 1;
                parse_or_fall_back(parser, file.entry.language.as_deref(), path, text)
            }),
        }
    }
    Ok(Parsed { batch: batch.finish(), ..result })
}

/// A fault in the parser costs that one file its syntax tree.
fn parse_or_fall_back(
    parser: &mut Parser,
    language: Option<&str>,
    path: &str,
    text: &str,
) -> FileFacts {
    panic::catch_unwind(AssertUnwindSafe(|| parser.parse_as(language, path, text))).unwrap_or_else(
        |_| {
            *parser = Parser::new(dowse_grammars::find);
            let mut facts = Parser::new(|_| None).parse_as(language, path, text);
            facts.outline.fallback = Some("the parser failed on it".to_owned());
            facts
        },
    )
}
