//! The tools `callers`, `callees` and `impact`.

use dowse_index::ChunkView;
use rustc_hash::FxHashSet;

use super::{definitions as tool, note_left_out};
use crate::{
    Affected, CallSite, Calls, Certainty, ImpactRequest, Result, Searcher, SymbolInfo,
    context::sheet::{Relation, Sheet},
    counted,
    view::{ChunkExt, FileExt},
};

/// How many of the definitions that a name has are listed above its calls.
const DEFINITIONS: usize = 8;

impl<'a> Searcher<'a> {
    pub(super) fn list_callers(&self, sheet: &mut Sheet, arguments: tool::Symbol) -> Result<()> {
        let Calls { symbols, calls } = self.callers(&arguments.target)?;
        self.list_symbols(sheet, "Definition", &symbols, DEFINITIONS)?;
        let mut left_out = 0;
        for CallSite { path, line, confidence, to, .. } in &calls {
            let heading = match confidence {
                Certainty::Resolved => "Resolved calls",
                _ => "Possible calls, which may go elsewhere",
            };
            let to = to
                .as_ref()
                .filter(|to| symbols.len() > 1 || to.qualified_name != symbols[0].qualified_name);
            let relation = Relation {
                words: to.map(|to| format!("to {}", to.qualified_name)),
                confidence: Some(*confidence),
            };
            let fits = left_out == 0
                && sheet.add_quote(heading, self.one_file(path)?, *line, &relation)?;
            left_out += usize::from(!fits);
        }
        note_left_out(sheet, left_out, "call");
        if calls.is_empty() {
            sheet.note("No call in the project reaches it. It may still be passed as a value, or used from outside.");
        }
        Ok(())
    }

    pub(super) fn list_callees(&self, sheet: &mut Sheet, arguments: tool::Symbol) -> Result<()> {
        let Calls { symbols, calls } = self.callees(&arguments.target)?;
        self.list_symbols(sheet, "Definition", &symbols, DEFINITIONS)?;
        let mut external: Vec<&str> =
            calls.iter().filter(|call| call.to.is_none()).map(|call| call.name.as_str()).collect();
        external.sort_unstable();
        external.dedup();
        let mut seen = FxHashSet::default();
        let mut left_out = 0;
        for CallSite { line, confidence, to, .. } in &calls {
            let Some(to) = to.as_ref().filter(|to| seen.insert((&to.path, to.line))) else {
                continue;
            };
            let heading = match confidence {
                Certainty::Resolved => "Resolved callees",
                _ => "Possible callees",
            };
            let relation = Relation::new(format!("called at line {line}"), Some(*confidence));
            left_out +=
                usize::from(left_out > 0 || !self.list_symbol(sheet, heading, to, &relation)?);
        }
        for names in external.chunks(20) {
            if !sheet.add_line("Calls that leave the project", &names.join(", ")) {
                left_out += names.len();
            }
        }
        note_left_out(sheet, left_out, "callee");
        if calls.is_empty() {
            sheet.note("It makes no calls.");
        }
        Ok(())
    }

    pub(super) fn list_impact(&self, sheet: &mut Sheet, arguments: tool::Impact) -> Result<()> {
        const CHANGED: &str = "Changed";
        const CALLERS: &str = "Callers, the nearest first";
        const TESTS: &str = "Tests that reach the change";
        let impact =
            self.impact(&ImpactRequest { target: arguments.target, hops: arguments.hops })?;
        sheet.lay_out(&[CHANGED, CALLERS, TESTS]);
        self.list_symbols(sheet, CHANGED, &impact.changed, (sheet.budget / 150).max(1))?;

        // Callers and tests take turns, so that a long list of either leaves room for the other.
        let turns = |heading, list| {
            Iterator::enumerate(list).map(move |(turn, affected)| (turn, heading, affected))
        };
        let mut all: Vec<(usize, &str, &Affected)> = turns(CALLERS, impact.callers.iter())
            .chain(turns(TESTS, impact.tests.iter()))
            .collect();
        all.sort_by_key(|&(turn, ..)| turn);
        let mut left_out = 0;
        for (_, heading, Affected { symbol, hops, confidence, call_line, .. }) in all {
            let doubt = if *confidence == Certainty::Resolved { "" } else { ", possible" };
            let relation = Relation::new(
                format!("{}{doubt}", counted(*hops as usize, "hop")),
                Some(*confidence),
            );
            let fits = left_out == 0
                && sheet.add_quote(heading, self.one_file(&symbol.path)?, *call_line, &relation)?;
            left_out += usize::from(!fits);
        }
        note_left_out(sheet, left_out, "caller");
        let (callers, tests) =
            (counted(impact.callers.len(), "caller"), counted(impact.tests.len(), "test"));
        sheet.note(format!(
            "In all: {} changed, {callers}, {tests}.",
            counted(impact.changed.len(), "symbol")
        ));
        impact.notes.into_iter().for_each(|note| sheet.note(note));
        Ok(())
    }

    fn list_symbols(
        &self,
        sheet: &mut Sheet,
        heading: &str,
        symbols: &[SymbolInfo],
        most: usize,
    ) -> Result<()> {
        let mut listed = 0;
        for symbol in symbols.iter().take(most) {
            listed +=
                usize::from(self.list_symbol(sheet, heading, symbol, &Relation::default())?);
        }
        note_left_out(sheet, symbols.len() - listed, "definition");
        Ok(())
    }

    fn list_symbol(
        &self,
        sheet: &mut Sheet,
        heading: &str,
        symbol: &SymbolInfo,
        relation: &Relation,
    ) -> Result<bool> {
        let file = self.one_file(&symbol.path)?;
        let is_it = |chunk: &ChunkView| chunk.kind == symbol.kind && chunk.name == symbol.name;
        match file.innermost(symbol.line).lineage().find(is_it) {
            Some(chunk) => sheet.add_signature(heading, chunk, relation),
            None => sheet.add_quote(heading, file, symbol.line, relation),
        }
    }
}
