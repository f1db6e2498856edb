//! The commands that follow the call graph.

use std::num::NonZeroUsize;

use anyhow::Result;
use dowse_context::{MapRequest, project_map};
use dowse_search::{Affected, CallPathRequest, CallSite, Certainty, ImpactRequest, SymbolInfo};

use super::{Outcome, shortened, symbol_line};
use crate::{
    session::Session,
    terminal::{Line, Output, counted, say},
};

pub fn definition(session: &Session, target: &str, output: &mut Output) -> Result<Outcome> {
    let definitions = session.ask(|searcher| searcher.definition(target))?;
    output.print(&definitions, |found| found.symbols.iter().map(symbol_line))?;
    Ok(Outcome::found(!definitions.symbols.is_empty()))
}

pub fn callers(session: &Session, target: &str, output: &mut Output) -> Result<Outcome> {
    let found = session.ask(|searcher| searcher.callers(target))?;
    let is_ambiguous = found.symbols.len() > 1;
    output.print(&found, |found| {
        found.calls.iter().map(|call| {
            let reaches =
                if is_ambiguous { format!(", to {}", destination(call)) } else { String::new() };
            call_line(call, &format!("in {}{reaches}", name_of(&call.from)))
        })
    })?;
    Ok(found_or_say(!found.calls.is_empty(), || format!("nothing in the project calls {target}")))
}

pub fn callees(session: &Session, target: &str, output: &mut Output) -> Result<Outcome> {
    let found = session.ask(|searcher| searcher.callees(target))?;
    output.print(&found, |found| found.calls.iter().map(step_line))?;
    Ok(found_or_say(!found.calls.is_empty(), || format!("{target} calls nothing")))
}

pub fn impact(
    session: &Session,
    target: String,
    hops: Option<u32>,
    output: &mut Output,
) -> Result<Outcome> {
    let request = ImpactRequest { target, hops };
    let impact = session.ask(|searcher| searcher.impact(&request))?;
    let affected_line = |affected: &Affected| {
        let Affected { symbol, hops, confidence, call_line, calls } = affected;
        let how =
            format!("calls {calls}, {} away{}", counted(*hops as usize, "hop"), doubt(*confidence));
        Line::place(&symbol.path, *call_line).text(' ').strong(name_of(symbol)).aside(&how)
    };
    output.print(&impact, |impact| {
        let sections = [
            ("Changed", impact.changed.iter().map(symbol_line).collect::<Vec<_>>()),
            ("Callers", impact.callers.iter().map(affected_line).collect()),
            ("Tests", impact.tests.iter().map(affected_line).collect()),
        ];
        sections.into_iter().flat_map(|(title, lines)| {
            [Line::default().strong(format_args!("{title} ({})", lines.len()))]
                .into_iter()
                .chain(lines)
        })
    })?;
    output.flush()?;
    impact.notes.iter().for_each(say);
    Ok(Outcome::found(!impact.changed.is_empty()))
}

pub fn path(session: &Session, from: String, to: String, output: &mut Output) -> Result<Outcome> {
    let none = format!("no chain of calls leads from {from} to {to}");
    let request = CallPathRequest { from, to };
    let path = session.ask(|searcher| searcher.call_path(&request))?;
    output.print(&path, |path| path.calls.iter().map(step_line))?;
    Ok(found_or_say(!path.calls.is_empty(), || none))
}

pub fn map(
    session: &Session,
    path: Option<String>,
    budget: Option<NonZeroUsize>,
    output: &mut Output,
) -> Result<Outcome> {
    let request = MapRequest { budget: budget.map(NonZeroUsize::get), path };
    let map = session.ask(|searcher| project_map(searcher, &request))?;
    output.print(&map, |map| Line::each_of(&map.text))?;
    Ok(Outcome::found(!session.project.snapshot().files().is_empty()))
}

fn step_line(call: &CallSite) -> Line {
    call_line(call, &format!("to {}", destination(call)))
}

fn call_line(call: &CallSite, remark: &str) -> Line {
    let line = Line::place(&call.path, call.line).text(' ').text(shortened(&call.text));
    line.aside(&format!("{remark}{}", doubt(call.confidence)))
}

fn destination(call: &CallSite) -> String {
    match &call.to {
        Some(to) => format!("{} at {}:{}", name_of(to), to.path, to.line),
        None => call.name.clone(),
    }
}

fn name_of(symbol: &SymbolInfo) -> &str {
    if symbol.qualified_name.is_empty() { "top-level code" } else { &symbol.qualified_name }
}

pub(super) fn doubt(confidence: Certainty) -> &'static str {
    match confidence {
        Certainty::Resolved => "",
        Certainty::Possible => " (possible)",
        Certainty::External => " (external)",
    }
}

fn found_or_say(anything: bool, why_not: impl FnOnce() -> String) -> Outcome {
    if !anything {
        say(why_not());
    }
    Outcome::found(anything)
}
