//! The names that a project's languages and their libraries have, whether or not it uses them.

use rustc_hash::FxHashSet;

use super::path::Paths;
use super::wording::entries;

/// A Bloom filter of `ENDING:NAME`, which `training/standard_names.py` writes.
const FILTER: &[u8] = include_bytes!("standard.bin");
const PROBES: u64 = 10;

#[derive(Default)]
pub(super) struct Standard {
    /// The first ending of each line of `standard.txt` that holds for the project.
    endings: FxHashSet<&'static str>,
    common: FxHashSet<&'static str>,
    members: FxHashSet<&'static str>,
}

impl Standard {
    pub fn new(paths: &Paths) -> Self {
        let is_used =
            |ending| ending == "*" || !paths.ending_like(&format!(".{ending}")).is_empty();
        let mut standard = Self::default();
        for (endings, names) in entries(include_str!("standard.txt")) {
            if endings == "member" {
                standard.members.extend(names.split(' '));
            } else if endings.split(' ').any(is_used) {
                standard.endings.extend(endings.split(' ').next().filter(|&it| it != "*"));
                standard.common.extend(names.split(' '));
            }
        }
        standard
    }

    /// Whether any type may have this member without declaring it.
    pub fn is_universal(&self, name: &str) -> bool {
        self.members.contains(name) || name.starts_with("__") && name.ends_with("__")
    }

    /// Whether it is well known, so that a type may well inherit it from a library.
    pub fn is_common(&self, name: &str) -> bool {
        self.is_universal(name) || self.common.contains(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.is_common(name) || self.endings.iter().any(|ending| is_in_filter(ending, name))
    }
}

fn is_in_filter(ending: &str, name: &str) -> bool {
    let fnv = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = format!("{ending}:{name}").bytes().fold(0xcbf2_9ce4_8422_2325, fnv);
    (0..PROBES).all(|probe| {
        let position = ((hash & 0xffff_ffff) + probe * (hash >> 32)) % (8 * FILTER.len() as u64);
        FILTER[position as usize / 8] >> (position % 8) & 1 == 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_filter_has_each_library_under_its_own_language() {
        let names = [
            ("go", "ListenAndServeTLS"),
            ("java", "IllformedLocaleException"),
            ("js", "createSecureContext"),
            ("php", "array_walk_recursive"),
            ("py", "SMTPRecipientsRefused"),
            ("rb", "each_cons"),
            ("rs", "saturating_sub"),
        ];
        for (ending, _) in names {
            for (own, name) in names {
                assert_eq!(is_in_filter(ending, name), ending == own, "{ending}:{name}");
            }
        }
    }

    #[test]
    fn the_filter_seldom_has_another_name() {
        let found = (0..50_000).filter(|n| is_in_filter("py", &format!("send_{n}_later"))).count();
        assert!(found < 100, "{found}");
    }
}
