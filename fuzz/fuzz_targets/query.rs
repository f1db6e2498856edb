#![no_main]

use dowse_fuzz::{ask, sample};
use dowse_secrets::mask_secrets;

libfuzzer_sys::fuzz_target!(|text: &str| {
    ask(sample(), text);
    _ = sample().callers(text);
    assert_eq!(mask_secrets(text).matches('\n').count(), text.matches('\n').count());
});
