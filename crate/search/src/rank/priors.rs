//! How likely a chunk or a file is wanted, whatever it matches. All figures are log-odds.

use dowse_index::{ChunkView, Lengths};
use dowse_types::{ChunkKind, FileRole, Visibility};

use super::intent::Intent;
use super::words::Words;

const SIDELINED: f32 = -2.1;
const PRIVATE: f32 = -0.5;
/// For each e-fold of a body's words: a long one has more of any query's words by chance.
const LENGTH: f32 = -0.4;

pub(super) struct Priors {
    /// The roles of files that the query asks for.
    asked: Vec<FileRole>,
    intent: Intent,
}

impl Priors {
    pub fn new(words: &Words, intent: Intent) -> Self {
        let roles = [
            (FileRole::Test, &["test", "fixture", "mock"][..]),
            (FileRole::Example, &["example", "demo", "benchmark"]),
            (FileRole::Documentation, &["doc", "documentation", "readme", "guide", "changelog"]),
            (FileRole::Vendored, &["vendor"]),
            (FileRole::Generated, &["generated"]),
        ];
        let asked = roles.into_iter().filter(|(_, cues)| cues.iter().any(|cue| words.has(cue)));
        Self { asked: asked.map(|(role, _)| role).collect(), intent }
    }

    pub fn lowers(&self, role: FileRole) -> bool {
        role != FileRole::Source && !self.asked.contains(&role)
    }

    pub fn of_role(&self, role: FileRole) -> f32 {
        if self.lowers(role) { SIDELINED } else { 0.0 }
    }

    /// At most 0.
    pub fn of_chunk(&self, chunk: ChunkView, lengths: Lengths) -> f32 {
        let kind: f32 = match chunk.kind {
            ChunkKind::Function | ChunkKind::Method | ChunkKind::Type => 0.0,
            ChunkKind::Constant | ChunkKind::Property | ChunkKind::Module => -1.5,
            ChunkKind::Statements | ChunkKind::Section => -1.0,
            ChunkKind::File | ChunkKind::Import => -3.0,
        };
        let is_idle = self.intent == Intent::Action && !chunk.kind.is_callable();
        let kind = if is_idle { kind - 2.5 } else { kind };
        let visibility = if chunk.visibility == Visibility::Private { PRIVATE } else { 0.0 };
        // Of two definitions of a name, the short one is seldom the real one.
        let length = if self.intent == Intent::Symbol { 0.0 } else { LENGTH };
        kind + visibility + length * (lengths.body as f32).ln_1p() + self.of_role(chunk.file.role)
    }
}
