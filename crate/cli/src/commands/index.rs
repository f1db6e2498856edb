//! `index`: every stage, now.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use dowse_engine::SettingsChange;
use dowse_index::IndexStatus;
use serde::Serialize;

use super::Outcome;
use crate::{
    args::IndexArgs,
    lsp::Enrichment,
    session::Session,
    terminal::{Line, Output, counted, say, seconds, why_empty},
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

pub fn index(session: &Session, args: &IndexArgs, output: &mut Output) -> Result<Outcome> {
    let (project, began) = (&session.project, Instant::now());
    match args.force {
        true => session.wait(project.refresh_from_scratch())?,
        false => session.wait(project.refresh())?,
    }
    let keyword_time = began.elapsed();
    if let embedder @ Some(_) = session.options.embedder.clone() {
        session.wait(project.configure(SettingsChange { embedder, ..Default::default() }))?;
    }

    let embed = || if args.no_embed { Ok(None) } else { session.embed() };
    let patience = Duration::from_secs(args.lsp_timeout);
    let enrichment = args.lsp.as_ref().map(|names| Enrichment::start(session, names, patience));
    let (mut trouble, mut symbols_enriched) = (embed()?, 0);
    if let Some(enrichment) = enrichment {
        symbols_enriched = enrichment.finish(session)?;
        // A server may have written into the project.
        session.wait(project.refresh())?;
        trouble = embed()?;
    }
    let semantic_time = began.elapsed() - keyword_time;
    session.wait(project.optimize())?;

    let report = Report {
        status: project.status(),
        files_parsed: project.files_parsed(),
        texts_embedded: project.texts_embedded(),
        symbols_enriched,
        keyword_seconds: seconds(keyword_time),
        semantic_seconds: seconds(semantic_time),
        seconds: seconds(began.elapsed()),
    };
    output.print(&report, describe)?;
    output.flush()?;
    if let Some(why) = why_empty(project) {
        say(why);
        return Ok(Outcome::NothingFound);
    }
    if let Some(trouble) = trouble {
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
