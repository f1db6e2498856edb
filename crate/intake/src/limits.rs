//! How much is taken in. `docs/languages.md` states the same numbers.

use std::fmt;

const MIB: u64 = 1 << 20;

/// The largest file. SQLite's amalgamation, among the largest real source files, has 9 MiB.
pub const FILE_BYTES: u64 = 16 * MIB;
/// The largest table, log or other data file.
pub const DATA_FILE_BYTES: u64 = 2 * MIB;
/// The largest file that the user can insist on.
pub const FORCED_FILE_BYTES: u64 = 64 * MIB;
/// The largest ignore or settings file.
pub const RULE_FILE_BYTES: u64 = MIB;
/// The largest index of a git repository that is read, for the files that it tracks.
pub const GIT_INDEX_BYTES: u64 = 256 * MIB;
/// The most files in a project, not counting those in skipped folders.
pub const FILE_COUNT: usize = 500_000;
/// The most that the listed files of a project may have together.
pub const PROJECT_BYTES: u64 = 8192 * MIB;
/// The same in a browser, where one worker links the project in at most 4 GiB of memory.
pub const PAGE_PROJECT_BYTES: u64 = 1024 * MIB;
/// The most folders inside one another.
pub const FOLDER_DEPTH: usize = 100;
/// The most that the listed files of a zip archive may unpack to.
pub const UNPACKED_BYTES: u64 = 2048 * MIB;

/// A number of bytes, shown in the unit that suits it.
#[derive(Clone, Copy, Debug)]
pub struct Size(pub u64);

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [("GiB", 1 << 30), ("MiB", MIB), ("KiB", 1 << 10)];
        let Some((name, unit)) = units.into_iter().find(|&(_, unit)| self.0 >= unit) else {
            return write!(formatter, "{} bytes", self.0);
        };
        // Rounded up, so that a size past a limit never reads the same as the limit.
        let tenths = self.0.saturating_mul(10).div_ceil(unit);
        match tenths % 10 {
            0 => write!(formatter, "{} {name}", tenths / 10),
            rest => write!(formatter, "{}.{rest} {name}", tenths / 10),
        }
    }
}
