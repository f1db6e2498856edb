//! What the page's chat and its optional jobs send to models, besides code.

mod language;
mod prompts;
mod sentence;
mod summaries;
mod uploads;

pub use language::{QuestionReading, read_question};
pub use prompts::{ChatPrompts, chat_prompts};
pub use sentence::summary_in;
pub use summaries::{Summaries, SummariesRequest, SummaryRow, summaries, summary_request};
pub use uploads::{
    SummaryRequest, Unsummarised, UnsummarisedRequest, Upload, embedding_upload, summary_upload,
    unsummarised,
};
