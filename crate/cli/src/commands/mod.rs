//! One function for each command.

mod index;
mod lists;
mod navigate;
mod portable;
mod search;
mod stored;

use std::io::{self, Read, Write};

use anyhow::{Result, ensure};
use clap::CommandFactory;
use dowse_intake::limits::Size;
use dowse_search::SymbolInfo;

use crate::{
    args::{Args, Command},
    mcp, project,
    session::Session,
    terminal::{Line, Output},
};

/// The most that is read from standard input as one query or diff.
const INPUT_BYTES: u64 = 16 << 20;

pub enum Outcome {
    Done,
    NothingFound,
}

impl Outcome {
    fn found(anything: bool) -> Self {
        if anything { Self::Done } else { Self::NothingFound }
    }
}

pub fn run(Args { command, mut global }: Args) -> Result<Outcome> {
    let is_general = matches!(command, Command::Completions { .. } | Command::Status { all: true });
    if !is_general && global.exported_file().is_none() {
        let (root, viewpoint) = project::locate(global.project.as_deref())?;
        (global.project, global.viewpoint) = (Some(root), viewpoint);
    }
    let output = &mut Output::new(global.json);
    let open = |mode| Session::open(&global, mode);
    let outcome = match command {
        Command::Search(args) => {
            open(args.mode.mode)?.run(|session| search::search(session.refreshed()?, &args, output))
        }
        Command::Context { query, budget, mode } => open(mode.mode)?
            .run(|session| search::context(session.refreshed()?, text_of(&query)?, budget, output)),
        Command::Definition(of) => {
            navigate::definition(open(None)?.refreshed()?, &of.target, output)
        }
        Command::Callers(of) => navigate::callers(open(None)?.refreshed()?, &of.target, output),
        Command::Callees(of) => navigate::callees(open(None)?.refreshed()?, &of.target, output),
        Command::Impact { target, hops } => {
            navigate::impact(open(None)?.refreshed()?, text_of(&[target])?, hops, output)
        }
        Command::Path { from, to } => navigate::path(open(None)?.refreshed()?, from, to, output),
        Command::Map { path, budget } => {
            navigate::map(open(None)?.refreshed()?, path, budget, output)
        }
        Command::Mcp => mcp::serve(open(None)?).map(|()| Outcome::Done),
        Command::Index(args) => {
            open(args.mode.mode)?.run(|session| index::index(session, &args, output))
        }
        Command::Status { all } => stored::status(&global, all, output),
        Command::Files => lists::files(open(None)?.refreshed()?, output),
        Command::Chunks(mode) => {
            open(mode.mode)?.run(|session| lists::chunks(session.refreshed()?, output))
        }
        Command::Calls => lists::calls(open(None)?.refreshed()?, output),
        Command::Export { file, no_embed, mode } => open(mode.mode)?
            .run(|session| portable::export(session.refreshed()?, &file, no_embed, output)),
        Command::Import { file } => portable::import(open(None)?, &file, output),
        Command::Forget => stored::forget(&global, output),
        Command::Completions { shell } => {
            // Written to memory first, because the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "dowse", &mut script);
            io::stdout().write_all(&script)?;
            Ok(Outcome::Done)
        }
    }?;
    output.flush()?;
    Ok(outcome)
}

/// The words of an argument as one text, or standard input if the argument is `-`.
fn text_of(words: &[String]) -> Result<String> {
    if words != ["-"] {
        return Ok(words.join(" "));
    }
    let mut bytes = Vec::new();
    io::stdin().take(INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= INPUT_BYTES, "the input is longer than {}", Size(INPUT_BYTES));
    Ok(dowse_intake::text_of(&bytes))
}

/// `path:line: declaration  summary`
fn symbol_line(symbol: &SymbolInfo) -> Line {
    let declaration = symbol.signature.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = Line::place(&symbol.path, symbol.line).text(' ');
    let line = match (symbol.qualified_name.as_str(), declaration.as_str()) {
        ("", _) => line.text(symbol.kind.as_str()),
        (name, "") => line.strong(name),
        (name, declaration) => line.strong(name).text("  ").text(shortened(declaration)),
    };
    line.aside(&shortened(&symbol.summary))
}

fn shortened(text: &str) -> String {
    const MOST_CHARS: usize = 100;
    match text.char_indices().nth(MOST_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
