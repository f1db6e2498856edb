//! Places in a binary, as disassemblers write them.

use serde::{Deserialize, Serialize};

/// A range of addresses, with both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Addresses {
    pub start: u64,
    pub end: u64,
}

/// What IDA, Ghidra, radare2 and Binary Ninja put before an address to make a name of it.
const LABEL_PREFIXES: &[&str] =
    &["0x", "sub_", "fun_", "thunk_fun_", "fcn.", "fcn_", "loc_", "locret_", "lab_"];

impl Addresses {
    pub fn contains(self, address: u64) -> bool {
        self.start <= address && address <= self.end
    }

    /// The address in `0x401000`, `401000h`, `00401000`, `sub_401000` or `FUN_00401000`.
    ///
    /// Bare digits count only from four on, and with a numeral among them: `face` is a word.
    pub fn parse(word: &str) -> Option<u64> {
        let word = word.to_ascii_lowercase();
        let bare = || {
            let digits = word.strip_suffix('h').unwrap_or(&word);
            (digits.len() >= 4 && digits.bytes().any(|b| b.is_ascii_digit())).then_some(digits)
        };
        let labelled = LABEL_PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix));
        let digits = labelled.or_else(bare).filter(|digits| !digits.starts_with('+'))?;
        u64::from_str_radix(digits, 16).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::Addresses;

    #[test]
    fn reads_addresses_and_the_names_made_of_them() {
        for word in ["0x401000", "401000h", "00401000", "sub_401000", "FUN_00401000"] {
            assert_eq!(Addresses::parse(word), Some(0x40_1000), "{word}");
        }
        assert_eq!(Addresses::parse("sub_f5"), Some(0xf5));
        for word in ["face", "sub_total", "0x", "42", "+1234", "0x1ffffffffffffffff"] {
            assert_eq!(Addresses::parse(word), None, "{word}");
        }
    }
}
