//! What the page's chat and its optional jobs send to models, besides code.

mod prompts;
mod question;
mod uploads;

pub use prompts::{ChatPrompts, chat_prompts};
pub use question::{QuestionReading, read_question};
pub use uploads::{
    SummaryRequest, Unsummarised, UnsummarisedRequest, Upload, embedding_upload, summary_upload,
    unsummarised,
};
