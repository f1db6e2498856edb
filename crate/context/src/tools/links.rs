//! The tools that follow links: `references`, `routes`, `callers`, `callees` and `impact`.

use dowse_index::ChunkView;
use dowse_search::{
    Affected, Calls, Certainty, ImpactRequest, LinePlace, Mention, Reference, References,
    ReferencesRequest, Result, RouteRow, SymbolInfo, counted,
    view::{ChunkExt, FileExt},
};
use rustc_hash::FxHashSet;

use super::{definitions as tool, note_left_out};
use crate::{
    builder::{ContextBuilder, Relation},
    map::route_line,
};

/// How many of the definitions that a name has are listed above its calls.
const DEFINITIONS: usize = 8;

pub(super) fn list_references(
    builder: &mut ContextBuilder,
    arguments: tool::References,
) -> Result<()> {
    let searcher = builder.searcher;
    let request =
        ReferencesRequest { target: arguments.target, mentions: arguments.mentions == Some(true) };
    let References { symbols, references, mention_count, mentions, notes } =
        searcher.references(&request)?;
    list_symbols(builder, "Definition", &symbols, DEFINITIONS)?;
    let heading = |Reference { kind, confidence, .. }: &Reference| match confidence {
        Certainty::Resolved => kind.title().to_owned(),
        _ => format!("{}, possibly of something else", kind.title()),
    };
    let headings: Vec<String> = references.iter().map(heading).collect();
    builder.lay_out(&Vec::from_iter(headings.iter().map(String::as_str)));
    // Sections take turns, so that a hundred reads leave room for the one write.
    let sections = references.chunk_by(|a, b| (a.kind, a.confidence) == (b.kind, b.confidence));
    let mut turns: Vec<_> = sections.flat_map(|section| section.iter().enumerate()).collect();
    turns.sort_by_key(|&(turn, _)| turn);
    let in_turn = turns.into_iter().map(|(_, reference)| (heading(reference), reference));
    quote_references(builder, &symbols, in_turn, "reference")?;

    let mut left_out = 0;
    for Mention { path, line, .. } in &mentions {
        let (heading, file) = ("Other lines with the name", searcher.one_file(path)?);
        left_out += usize::from(
            left_out > 0 || !builder.add_quote(heading, file, *line, &Relation::default())?,
        );
    }
    note_left_out(builder, left_out, "mention");
    notes.into_iter().for_each(|note| builder.note(note));
    if mention_count > Some(mentions.len()) {
        builder.note("To see those lines, call this again with \"mentions\": true.");
    }
    Ok(())
}

pub(super) fn list_routes(builder: &mut ContextBuilder, arguments: tool::Routes) {
    let routes = builder.searcher.routes(arguments.filter.as_deref().unwrap_or_default());
    let line = |route: &RouteRow| match &route.declared {
        LinePlace { path, line } if (path, line) == (&route.path, &route.line) => route_line(route),
        LinePlace { path, line } => format!("{}, declared at {path}:{line}", route_line(route)),
    };
    let listed = routes.iter().take_while(|route| builder.add_line("Routes", &line(route))).count();
    note_left_out(builder, routes.len() - listed, "route");
    if routes.is_empty() {
        builder.note(builder.searcher.no_routes());
    }
}

pub(super) fn list_callers(builder: &mut ContextBuilder, arguments: tool::Symbol) -> Result<()> {
    let Calls { symbols, calls, notes } = builder.searcher.callers(&arguments.target)?;
    list_symbols(builder, "Definition", &symbols, DEFINITIONS)?;
    let heading = |call: &Reference| match call.confidence {
        Certainty::Resolved => "Resolved calls".to_owned(),
        _ => "Possible calls, which may go elsewhere".to_owned(),
    };
    quote_references(builder, &symbols, calls.iter().map(|call| (heading(call), call)), "call")?;
    notes.into_iter().for_each(|note| builder.note(note));
    if calls.is_empty() {
        builder.note("The tool references lists the other uses, and on request the mentions.");
    }
    Ok(())
}

pub(super) fn list_callees(builder: &mut ContextBuilder, arguments: tool::Symbol) -> Result<()> {
    let searcher = builder.searcher;
    let Calls { symbols, calls, notes } = searcher.callees(&arguments.target)?;
    list_symbols(builder, "Definition", &symbols, DEFINITIONS)?;
    let mut external: Vec<&str> =
        calls.iter().filter(|call| call.to.is_none()).map(|call| call.name.as_str()).collect();
    external.sort_unstable();
    external.dedup();
    let mut seen = FxHashSet::default();
    let mut left_out = 0;
    for Reference { line, confidence, to, .. } in &calls {
        let Some(to) = to.as_ref().filter(|to| seen.insert((&to.path, to.line))) else {
            continue;
        };
        let heading = match confidence {
            Certainty::Resolved => "Resolved callees",
            _ => "Possible callees",
        };
        let relation = Relation::new(format!("called at line {line}"), Some(*confidence));
        left_out += usize::from(left_out > 0 || !list_symbol(builder, heading, to, &relation)?);
    }
    for names in external.chunks(20) {
        if !builder.add_line("Calls that leave the project", &names.join(", ")) {
            left_out += names.len();
        }
    }
    note_left_out(builder, left_out, "callee");
    notes.into_iter().for_each(|note| builder.note(note));
    if calls.is_empty() {
        builder.note("It makes no calls.");
    }
    Ok(())
}

pub(super) fn list_impact(builder: &mut ContextBuilder, arguments: tool::Impact) -> Result<()> {
    let searcher = builder.searcher;
    const CHANGED: &str = "Changed";
    const CALLERS: &str = "Callers and other users, the nearest first";
    const TESTS: &str = "Tests that reach the change";
    let impact =
        searcher.impact(&ImpactRequest { target: arguments.target, hops: arguments.hops })?;
    builder.lay_out(&[CHANGED, CALLERS, TESTS]);
    list_symbols(builder, CHANGED, &impact.changed, (builder.budget / 150).max(1))?;

    // Callers and tests take turns, so that a long list of either leaves room for the other.
    let turns = |heading, list| {
        Iterator::enumerate(list).map(move |(turn, affected)| (turn, heading, affected))
    };
    let mut all: Vec<(usize, &str, &Affected)> =
        turns(CALLERS, impact.callers.iter()).chain(turns(TESTS, impact.tests.iter())).collect();
    all.sort_by_key(|&(turn, ..)| turn);
    let mut left_out = 0;
    for (_, heading, Affected { symbol, hops, confidence, call_line, .. }) in all {
        let doubt = if *confidence == Certainty::Resolved { "" } else { ", possible" };
        let relation =
            Relation::new(format!("{}{doubt}", counted(*hops as usize, "hop")), Some(*confidence));
        let fits = left_out == 0
            && builder.add_quote(
                heading,
                searcher.one_file(&symbol.path)?,
                *call_line,
                &relation,
            )?;
        left_out += usize::from(!fits);
    }
    note_left_out(builder, left_out, "caller");
    let (callers, tests) =
        (counted(impact.callers.len(), "caller"), counted(impact.tests.len(), "test"));
    builder.note(format!(
        "In all: {} changed, {callers}, {tests}.",
        counted(impact.changed.len(), "symbol")
    ));
    impact.notes.into_iter().for_each(|note| builder.note(note));
    Ok(())
}

/// Quotes each under its heading, for as long as they fit.
fn quote_references<'r>(
    builder: &mut ContextBuilder,
    symbols: &[SymbolInfo],
    references: impl Iterator<Item = (String, &'r Reference)>,
    noun: &str,
) -> Result<()> {
    let mut left_out = 0;
    for (heading, Reference { path, line, confidence, to, .. }) in references {
        let to = to
            .as_ref()
            .filter(|to| symbols.len() > 1 || to.qualified_name != symbols[0].qualified_name);
        let words = to.map(|to| format!("to {}", to.qualified_name));
        let relation = Relation { words, confidence: Some(*confidence) };
        let file = builder.searcher.one_file(path)?;
        left_out +=
            usize::from(left_out > 0 || !builder.add_quote(&heading, file, *line, &relation)?);
    }
    note_left_out(builder, left_out, noun);
    Ok(())
}

fn list_symbols(
    builder: &mut ContextBuilder,
    heading: &str,
    symbols: &[SymbolInfo],
    most: usize,
) -> Result<()> {
    let mut listed = 0;
    for symbol in symbols.iter().take(most) {
        listed += usize::from(list_symbol(builder, heading, symbol, &Relation::default())?);
    }
    note_left_out(builder, symbols.len() - listed, "definition");
    Ok(())
}

fn list_symbol(
    builder: &mut ContextBuilder,
    heading: &str,
    symbol: &SymbolInfo,
    relation: &Relation,
) -> Result<bool> {
    let searcher = builder.searcher;
    let file = searcher.one_file(&symbol.path)?;
    let is_it = |chunk: &ChunkView| chunk.kind == symbol.kind && chunk.name == symbol.name;
    match file.innermost(symbol.line).lineage().find(is_it) {
        Some(chunk) => builder.add_signature(heading, chunk, relation),
        None => builder.add_quote(heading, file, symbol.line, relation),
    }
}
