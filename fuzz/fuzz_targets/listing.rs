#![no_main]

use dowse_fuzz::{ask, index_of};
use dowse_search::Searcher;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let index = index_of(&[("program.asm", text), ("program.lst", text)]);
    for file in index.files() {
        let source = file.read().unwrap();
        for line in (1..=source.line_count()).filter(|&line| !source.line(line).trim().is_empty()) {
            assert!(file.chunk_at(line).is_some_and(|chunk| chunk.at > 0), "line {line} is lost");
        }
    }
    ask(Searcher::new(&index), "0x401001");
});
