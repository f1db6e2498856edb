//! `index`: every stage, now.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use dowse_index::IndexStatus;
use serde::Serialize;

use super::Outcome;
use crate::{
    args::IndexArgs,
    lsp::Enrichment,
    session::Session,
    terminal::{Line, Output, counted, say, seconds},
};

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    status: IndexStatus,
    /// What this run had to do.
    files_parsed: usize,
    texts_embedded: usize,
    symbols_enriched: usize,
    keyword_seconds: f64,
    semantic_seconds: f64,
    seconds: f64,
}

pub fn index(session: &mut Session, args: &IndexArgs, output: &mut Output) -> Result<Outcome> {
    ensure!(session.store.is_some(), "an exported file cannot be updated; `dowse import` it first");
    let began = Instant::now();
    let files_parsed = session.refresh(args.force)?.parsed;
    let keyword_time = began.elapsed();
    session.keep_choice_of_embedder()?;

    let embed =
        |session: &mut Session| if args.no_embed { Ok(()) } else { session.embed(&|| false) };
    let patience = Duration::from_secs(args.lsp_timeout);
    let enrichment = args.lsp.as_ref().map(|names| Enrichment::start(session, names, patience));
    embed(session)?;
    let mut symbols_enriched = 0;
    if let Some(enrichment) = enrichment {
        symbols_enriched = enrichment.finish(session)?;
        // A server may have written into the project.
        session.refresh(false)?;
        embed(session)?;
    }
    let semantic_time = began.elapsed() - keyword_time;
    session.build_graphs(&|| false)?;

    let report = Report {
        status: session.index.status(),
        files_parsed,
        texts_embedded: session.embedded,
        symbols_enriched,
        keyword_seconds: seconds(keyword_time),
        semantic_seconds: seconds(semantic_time),
        seconds: seconds(began.elapsed()),
    };
    output.print(&report, describe)?;
    output.flush()?;
    if let Some(why) = session.why_empty() {
        say(why);
        return Ok(Outcome::NothingFound);
    }
    if let Some(trouble) = session.model_trouble() {
        bail!("keyword search works, but embedding stopped: {trouble}");
    }
    Ok(Outcome::Done)
}

fn describe(report: &Report) -> [Line; 2] {
    let Report { status, keyword_seconds, semantic_seconds, .. } = report;
    let (files, chunks) = (counted(status.files, "file"), counted(status.chunks, "chunk"));
    let (parsed, embedded) =
        (counted(report.files_parsed, "file"), counted(report.texts_embedded, "text"));
    let enriched = match report.symbols_enriched {
        0 => String::new(),
        count => format!(" Language servers added to {}.", counted(count, "symbol")),
    };
    [
        Line::of(format_args!(
            "{files}, {} lines, {chunks}; {} skipped.",
            status.lines, status.skipped
        )),
        Line::of(format_args!(
            "Parsed {parsed} in {keyword_seconds:.1} s and embedded {embedded} in \
             {semantic_seconds:.1} s.{enriched}"
        )),
    ]
}
