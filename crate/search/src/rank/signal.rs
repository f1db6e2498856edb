//! Everything that the ranker knows of a candidate, each as one named number.

use std::ops::{Index, IndexMut};

/// What a signal is worked out from, and so which searches have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The query's form, or the chunk alone.
    Form,
    Keywords,
    /// The static word table.
    Table,
    /// The sentence model's vectors.
    Model,
}

macro_rules! signals {
    ($($source:ident { $($(#[$doc:meta])* $name:ident,)* })*) => {
        /// A _share_ of the query counts its rare words more. A _rank_ is 1 for the best candidate,
        /// and falls towards 0. Counts are on a logarithmic scale.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Signal { $($($(#[$doc])* $name,)*)* }

        impl Signal {
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Self::$name => stringify!($name),)*)* }
            }

            pub fn source(self) -> Source {
                match self { $($(Self::$name)|* => Source::$source,)* }
            }
        }
    };
}

signals! {
    Form {
        /// How many words of substance the headline has.
        QueryWords,
        /// The share of its words that only hold a sentence together.
        QueryFiller,
        QueryIsQuestion,
        /// It starts with a verb, as a description of a function does.
        QueryIsOrder,
        QueryIsReport,
        IsCallable,
        IsType,
        /// A constant or a property.
        IsValue,
        IsModule,
        IsStatements,
        IsSection,
        /// A file's own chunk, or its imports.
        IsFile,
        IsPrivate,
        /// It stands inside a function.
        IsNested,
        /// An abstract method or a prototype has none.
        HasBody,
        HasDoc,
        OwnWords,
        /// With those of its members and other parts.
        Lines,
        NameWords,
        FileWords,
        /// Its file defines something.
        FileIsCode,
        /// This and the next two hold only if the query does not ask for such files.
        InTest,
        InDocs,
        /// An example, or vendored or generated code.
        InOtherCode,
        /// The query asks for tests, docs or examples, and the file is one.
        InAskedRole,
        /// How many candidates its file has.
        FileCandidates,
        /// How much of the project depends on its file.
        FileImportance,
        Callers,
        /// A thin wrapper has one, and the function that does the work has more.
        Callees,
    }
    Keywords {
        /// The share of the headline's words that the project has.
        QueryKnown,
        /// The best `Coverage` of any candidate, which is high for a query in the code's own words.
        QueryBestCoverage,
        QueryBestName,
        /// BM25, as a share of the best chunk's.
        Text,
        TextRank,
        /// The share of the query that the chunk has.
        Coverage,
        /// The same, with the words of its path.
        CoverageWithPath,
        /// The share of the query that is in the name.
        InName,
        /// The share of the name that is in the query.
        OfName,
        /// The geometric mean of those two.
        Name,
        InOwner,
        InSignature,
        InDoc,
        /// An identifier of the query, or two of its words as one, is the name.
        PhraseInName,
        PhraseInText,
        /// The query names this very definition, by how few others have that name.
        Symbol,
        /// BM25 over the whole file.
        FileText,
        /// Unlike BM25, this goes on growing with how often the file repeats the words.
        FileDensity,
        FileCoverage,
        /// The share of the query that is in the names which the file defines.
        InFileDefinitions,
        FileBestText,
        InFileName,
        OfFileName,
        FileName,
        InFolders,
        /// The best `Text` among what it calls.
        CalleeText,
        CallerText,
        /// These five are over all words of a report.
        ReportText,
        ReportOfName,
        ReportFileText,
        ReportFileBestText,
        ReportOfFileName,
        /// A report names it as code, by how few others have that name.
        Mentioned,
        /// A report names its file, or something in it.
        FileMentioned,
        /// It is a frame of a trace in a report, by how far in.
        Frame,
        /// The longest run of words that it shares with a report, as with an error's message.
        Quoted,
    }
    Table {
        /// The best `Static` of any candidate.
        QueryBestStatic,
        /// The cosine of the static vectors.
        Static,
        StaticRank,
        /// The same, where the query's words count by their rarity in the project.
        RareStatic,
        FileBestStatic,
        FileMeanStatic,
        CalleeStatic,
        CallerStatic,
        /// For each word of the query, the most similar word of the name.
        LikeName,
        /// For each word of the name, the most similar word of the query.
        NameLike,
        /// Like `LikeName`, for the first word alone, which is often the verb.
        FirstLikeName,
        /// Like `LikeName`, for name, owner and path together.
        LikeLabel,
        LikeFileName,
        FileNameLike,
        LikePath,
        LikeDoc,
        LikeText,
        LikeTextRank,
        /// Like `LikeText` and `LikeLabel`, with each similarity cubed, so that only near ones count.
        NearText,
        NearLabel,
        /// The word of the query that has the least like it in text and path.
        LeastLikeText,
        ReportStatic,
    }
    Model {
        QueryBestCard,
        /// The cosine of the model's vectors.
        Card,
        CardRank,
        OwnerCard,
        FileCard,
        FileBestCard,
    }
}

#[derive(Clone, Copy)]
pub struct Signals(pub [f32; Signal::ALL.len()]);

impl Default for Signals {
    fn default() -> Self {
        Self([0.0; _])
    }
}

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}

impl Signals {
    pub(super) fn set<const N: usize>(&mut self, values: [(Signal, f32); N]) {
        values.into_iter().for_each(|(signal, value)| self[signal] = value);
    }
}

/// A count on a logarithmic scale.
pub(super) fn log(count: impl TryInto<u32>) -> f32 {
    (count.try_into().unwrap_or(u32::MAX) as f32).ln_1p()
}
