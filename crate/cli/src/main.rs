//! Search and navigate code from the terminal, or serve it to agents over MCP.
//!
//! The engine's crates decide everything about indexing and search. This one moves their bytes
//! between the project's folder, the store and the terminal, and spreads their work over the cores.

mod args;
mod commands;
mod interrupt;
mod lsp;
mod mcp;
mod model;
mod project;
mod session;
mod store;
mod terminal;

use std::{io, process::ExitCode};

use clap::Parser;

use crate::{args::Args, commands::Outcome, interrupt::Interrupted};

const NOTHING_FOUND: u8 = 1;
const FAILED: u8 = 2;

fn main() -> ExitCode {
    let args = Args::parse();
    interrupt::listen();
    terminal::choose_colors(args.global.color);
    ExitCode::from(match commands::run(args) {
        Ok(Outcome::Done) => 0,
        Ok(Outcome::NothingFound) => NOTHING_FOUND,
        Err(error) => report(&error),
    })
}

/// Says what went wrong, and returns the exit code for it.
fn report(error: &anyhow::Error) -> u8 {
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    terminal::say(format_args!("{error:#}"));
    match error.downcast_ref() {
        Some(dowse_search::Error::NotFound(_)) => NOTHING_FOUND,
        _ if error.is::<Interrupted>() => interrupt::EXIT_CODE,
        _ => FAILED,
    }
}
