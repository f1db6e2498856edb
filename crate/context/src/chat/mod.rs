//! What the page's chat and its optional jobs send to models, besides code.

mod language;
mod prompts;
mod uploads;

pub use language::{QuestionReading, read_question};
pub use prompts::{ChatPrompts, chat_prompts};
pub use uploads::{
    SummaryRequest, Unsummarised, UnsummarisedRequest, Upload, embedding_upload, summary_upload,
    unsummarised,
};
