#![no_main]

use dowse_fuzz::{ask, sample};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // With one good frame, the rest is read as a trace and not ranked as words.
    ask(sample(), &format!("File \"/srv/shop/outbox.py\", line 10, in send\n{text}"));
});
