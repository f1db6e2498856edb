//! Who a project is open for, which settles what is worth waiting for.

use dowse_index::{JobKind, Memory};
use dowse_intake::limits::{PAGE_PROJECT_BYTES, PROJECT_BYTES};

use super::locking::Wait;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    /// One answer. It waits for no other process, and briefly for an endpoint.
    #[default]
    Question,
    /// A report on the whole index, every block of which is checked first.
    Report,
    /// Answers that must not depend on timing, and so wait for every stage.
    Batch,
    /// The stored index itself. It is checked, and completed whatever that takes.
    Build,
    /// An agent's calls, with the index kept up between them.
    Server,
    /// A person's page, which shows nothing that is not stored.
    Page,
}

impl Role {
    pub(super) fn wait(self) -> Wait {
        match self {
            Self::Question | Self::Report | Self::Server => Wait::Never,
            Self::Batch | Self::Build | Self::Page => Wait::InLine,
        }
    }

    /// Whether the index is completed in the background, and not when a query first needs it.
    pub(crate) fn is_long_lived(self) -> bool {
        matches!(self, Self::Server | Self::Page)
    }

    /// The others work in memory if the store is read-only.
    pub(super) fn must_store(self) -> bool {
        matches!(self, Self::Build | Self::Page)
    }

    /// A project whose files have more is refused.
    pub(crate) fn most_bytes(self) -> u64 {
        if self == Self::Page { PAGE_PROJECT_BYTES } else { PROJECT_BYTES }
    }

    pub(super) fn memory(self) -> Memory {
        if self == Self::Page { Memory::Scarce } else { Memory::Ample }
    }

    /// Whether a search after an edit comes before linking. The others' results are settled.
    pub(super) fn lets_links_lag(self) -> bool {
        matches!(self, Self::Question | Self::Server | Self::Page)
    }

    pub(super) fn verifies(self) -> bool {
        matches!(self, Self::Report | Self::Build)
    }

    /// A process that is about to end merges before it stores, and so writes its segments once.
    pub(super) fn last_job_of_refresh(self) -> JobKind {
        if self.is_long_lived() { JobKind::Link } else { JobKind::Compact }
    }
}
