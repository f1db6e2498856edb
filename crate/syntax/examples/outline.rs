use std::{env, fs};
fn main() {
    let mut parser = dowse_syntax::Parser::new(dowse_grammars::find);
    for path in env::args().skip(1) {
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).replace("\r\n", "\n");
        let outline = parser.parse(&path, &text).outline;
        println!("== {path} {:?}", outline.fallback);
        for c in &outline.chunks[1..] {
            println!(
                "{}-{} {:?} {} {} `{}` {:?}",
                c.lines.start,
                c.lines.end,
                c.visibility,
                c.kind.as_str(),
                c.qualified_name,
                c.signature.chars().take(90).collect::<String>(),
                c.doc.chars().take(30).collect::<String>()
            );
        }
    }
}
