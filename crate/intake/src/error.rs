use crate::limits::{FILE_COUNT, Size, UNPACKED_BYTES};

/// Why a project cannot be taken in at all. Trouble with one file only skips that file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(".dowse.json: {0}")]
    Settings(String),
    #[error("cannot read the folder: {0}")]
    UnreadableRoot(String),
    #[error("cannot read {path}, which says what to leave out: {cause}")]
    UnreadableRules { path: String, cause: String },
    #[error(
        "the project has more than {FILE_COUNT} files; choose a smaller folder, or leave some out \
         in .dowseignore. The most so far are in {largest}"
    )]
    TooManyFiles { largest: String },
    #[error(
        "the project has {} of files, and the limit is {}; choose a smaller folder, or leave some \
         out in .dowseignore. The largest parts are {largest}",
        Size(*bytes),
        Size(*limit)
    )]
    TooLarge { bytes: u64, limit: u64, largest: String },
    #[error("not a readable zip archive: {0}. Unpack it with another program, and use the folder")]
    DamagedArchive(String),
    #[error(
        "the zip archive is cut short, as after a download that broke off; download or copy it again"
    )]
    CutArchive,
    #[error("the archive is protected by a password; unpack it and use the folder")]
    EncryptedArchive,
    #[error(
        "the archive's files unpack to more than {}; unpack it and use the folder",
        Size(UNPACKED_BYTES)
    )]
    ArchiveTooLarge,
}
