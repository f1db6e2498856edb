//! `files`, `chunks` and `calls`: the whole index, a row to a line.

use anyhow::Result;
use dowse_search::FileStatus;

use super::{Outcome, navigate::doubt};
use crate::{
    session::Session,
    terminal::{Line, Output},
};

pub fn files(session: &Session, output: &mut Output) -> Result<Outcome> {
    for row in session.ask(|searcher| Ok(searcher.files()))? {
        output.print(&row, |row| {
            let line = Line::path(&row.path).text(if row.folder { "/" } else { "" }).text(": ");
            let reason = row.reason.as_deref().unwrap_or_default();
            [match row.status {
                FileStatus::Indexed => {
                    let line = line.text(row.language.as_deref().unwrap_or("text"));
                    line.text(if row.partial { ", read in part" } else { "" }).aside(reason)
                }
                FileStatus::Skipped => line.text("skipped").aside(reason),
            }]
        })?;
    }
    Ok(Outcome::Done)
}

pub fn chunks(session: &Session, output: &mut Output) -> Result<Outcome> {
    session.read_index(|searcher| {
        for row in searcher.chunk_rows(searcher.index().mode()) {
            output.print(&row?, |row| {
                let line = Line::place(&row.path, row.start_line).text(' ').text(row.kind.as_str());
                let line = line.text(' ').strong(&row.qualified_name);
                [line.aside(&format!("to line {}: {}", row.end_line, row.card))]
            })?;
        }
        Ok(())
    })?;
    // If this fails, `--mode` must not stick.
    output.flush()?;
    Ok(Outcome::Done)
}

pub fn calls(session: &Session, output: &mut Output) -> Result<Outcome> {
    session.read_index(|searcher| {
        for row in searcher.call_rows() {
            output.print(&row?, |row| {
                let to = row.to.as_ref().map(|to| format!("to {}:{}", to.path, to.line));
                let remark = format!("{}{}", to.unwrap_or_default(), doubt(row.confidence));
                [Line::place(&row.path, row.line).text(' ').text(&row.name).aside(remark.trim())]
            })?;
        }
        Ok(())
    })?;
    Ok(Outcome::Done)
}
