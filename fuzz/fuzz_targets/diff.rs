#![no_main]

use dowse_fuzz::{ask, sample};
use dowse_search::ImpactRequest;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let diff = format!("diff --git a/shop/outbox.py b/shop/outbox.py\n{text}");
    ask(sample(), &diff);
    _ = sample().impact(&ImpactRequest { target: diff, hops: None });
});
