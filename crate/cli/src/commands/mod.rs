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
    mcp,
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

pub fn run(Args { command, global }: Args) -> Result<Outcome> {
    let output = &mut Output::new(global.json);
    let refreshed = |mode| Session::refreshed(&global, mode);
    let outcome = match command {
        Command::Search(args) => search::search(refreshed(args.mode.mode)?, &args, output),
        Command::Context { query, budget, mode } => {
            search::context(refreshed(mode.mode)?, text_of(&query)?, budget, output)
        }
        Command::Definition(of) => navigate::definition(&refreshed(None)?, &of.target, output),
        Command::Callers(of) => navigate::callers(&refreshed(None)?, &of.target, output),
        Command::Callees(of) => navigate::callees(&refreshed(None)?, &of.target, output),
        Command::Impact { target, hops } => {
            navigate::impact(&refreshed(None)?, text_of(&[target])?, hops, output)
        }
        Command::Path { from, to } => navigate::path(&refreshed(None)?, from, to, output),
        Command::Map { path, budget } => navigate::map(&refreshed(None)?, path, budget, output),
        Command::Mcp => mcp::serve(Session::open(&global, None)?).map(|()| Outcome::Done),
        Command::Index(args) => {
            index::index(Session::open(&global, args.mode.mode)?, &args, output)
        }
        Command::Status { all } => stored::status(&global, all, output),
        Command::Files => lists::files(&refreshed(None)?, output),
        Command::Chunks(mode) => lists::chunks(&refreshed(mode.mode)?, output),
        Command::Calls => lists::calls(&refreshed(None)?, output),
        Command::Export { file, no_embed, mode } => {
            portable::export(refreshed(mode.mode)?, &file, no_embed, output)
        }
        Command::Import { file } => portable::import(Session::open(&global, None)?, &file, output),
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
