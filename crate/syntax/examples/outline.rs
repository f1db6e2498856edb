//! Prints the chunks of the given files as JSON Lines, for work on a language's rules.

use std::{env, error::Error, fs};

use dowse_syntax::Parser;

fn main() -> Result<(), Box<dyn Error>> {
    let mut parser = Parser::new(dowse_grammars::find);
    for path in env::args().skip(1) {
        let text = String::from_utf8_lossy(&fs::read(&path)?).replace("\r\n", "\n");
let outline = parser.parse(&path, &text).outline;
        println!("{}", serde_json::to_string(&outline)?);
    }
    Ok(())
}
