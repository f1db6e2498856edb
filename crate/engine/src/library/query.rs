//! What the page may ask of the open project.

use std::time::Duration;

use dowse_context::{
    AnswerCheckRequest, ChatPrompts, Context, ContextRequest, Finding, MapRequest, QuestionReading,
    ToolCall, ToolDefinition, ToolResult, Unsummarised, UnsummarisedRequest, Upload,
};
use dowse_index::Snapshot;
use dowse_search::{
    CallPath, CallPathRequest, Calls, Completion, CompletionRequest, Definitions, FileRow,
    FileView, Impact, ImpactRequest, NameAt, Overview, SearchRequest, SearchResponse, Searcher,
    Using,
};
use serde::{Deserialize, Serialize};

use super::{Library, Update};
use crate::{Answered, Cause, Error, Project, ProjectRecord, Result, task::Outcome};

/// A query waits this long for the word table, which is ample if the browser has kept it.
const WORD_TABLE_WAIT: Duration = Duration::from_secs(1);

/// Defines each query with its answer, under one name.
macro_rules! queries {
    ($($name:ident $(($request:ty))? -> $answer:ty,)+) => {
        #[derive(Deserialize)]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
        #[serde(tag = "name", content = "request", rename_all = "camelCase")]
        pub enum Query {
            $($name $(($request))?,)+
        }

        #[derive(Serialize)]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
        #[serde(tag = "name", content = "answer", rename_all = "camelCase")]
        pub enum QueryAnswer {
            $($name($answer),)+
        }
    };
}

queries! {
    Search(SearchRequest) -> SearchResponse,
    Context(ContextRequest) -> Context,
    CallTool(ToolCall) -> ToolResult,
    Definition(String) -> Definitions,
    DefinitionAt(NameAt) -> Definitions,
    Callers(String) -> Calls,
    Callees(String) -> Calls,
    Impact(ImpactRequest) -> Impact,
    CallPath(CallPathRequest) -> CallPath,
    ProjectMap(MapRequest) -> Context,
    Overview -> Overview,
    Files -> Vec<FileRow>,
    File(String) -> FileView,
    Complete(CompletionRequest) -> Vec<Completion>,
    CheckAnswer(AnswerCheckRequest) -> Vec<Finding>,
    Unsummarised(UnsummarisedRequest) -> Unsummarised,
    SummaryUpload -> Upload,
    EmbeddingUpload -> Upload,
    Tools -> Vec<ToolDefinition>,
    Instructions -> String,
    ChatPrompts -> ChatPrompts,
    ReadQuestion(String) -> QuestionReading,
    Mask(String) -> String,
    CountTokens(Vec<String>) -> Vec<usize>,
}

impl Library {
    /// Without an open project, this answers as an empty one would.
    pub async fn query(&self, query: Query) -> Result<QueryAnswer> {
        let by_words = match &query {
            Query::Search(request) => request.using != Using::Keyword,
            other => matches!(other, Query::Context(_) | Query::CallTool(_)),
        };
        let no_words =
            if by_words && self.project().is_some() { self.wait_for_words().await } else { None };
        let project = self.project().unwrap_or_else(|| self.project_of(ProjectRecord::default()));
        let Answered { answer, without_model } = answer(&project, query).await?;
        if by_words {
            let notice =
                |way, error: Error| format!("The search went by {way}. {}", error.sentence());
            let by_keywords = no_words.map(|error| notice("keywords alone", error));
            let by_table = without_model.map(|error| notice("keywords and the word table", error));
            self.send([Update::QueryNotice(by_keywords.or(by_table))]);
        }
        Ok(answer)
    }

    pub(super) fn load_words(&self) -> Outcome {
        let this = self.shared();
        self.words.start(&*self.host, || async move {
            this.client.load_word_table().await?;
            // The page then asks its query again.
            this.show_project(this.words.was_missed());
            Ok(())
        })
    }

    /// Says why the table is missing, if it still is.
    async fn wait_for_words(&self) -> Option<Error> {
        let late = || Err(Error::new(Cause::Download, "the word table is still downloading"));
        let outcome =
            self.words.wait_briefly(&*self.host, self.load_words(), WORD_TABLE_WAIT).await;
        outcome.unwrap_or_else(late).err()
    }
}

async fn answer(project: &Project, query: Query) -> Result<Answered<QueryAnswer>> {
    fn wrapped<T>(answered: Answered<T>, wrap: fn(T) -> QueryAnswer) -> Answered<QueryAnswer> {
        Answered { answer: wrap(answered.answer), without_model: answered.without_model }
    }
    Ok(match &query {
        Query::Search(request) => wrapped(project.search(request).await?, QueryAnswer::Search),
        Query::Context(request) => wrapped(project.context(request).await?, QueryAnswer::Context),
        Query::CallTool(call) => wrapped(project.call_tool(call).await?, QueryAnswer::CallTool),
        _ => {
            let answer = project.ask(|searcher| at_once(searcher, &query)).await?;
            Answered { answer, without_model: None }
        }
    })
}

/// Without a vector, and without giving way during a scan.
fn at_once(searcher: Searcher, query: &Query) -> dowse_search::Result<QueryAnswer> {
    use dowse_context as context;
    let index: &Snapshot = searcher.index();
    Ok(match query {
        Query::Search(request) => QueryAnswer::Search(searcher.search(request, None)?),
        Query::Context(request) => QueryAnswer::Context(context::pack(searcher, request, None)?),
        Query::CallTool(call) => QueryAnswer::CallTool(context::call_tool(searcher, call, None)),
        Query::Definition(target) => QueryAnswer::Definition(searcher.definition(target)?),
        Query::DefinitionAt(name) => QueryAnswer::DefinitionAt(searcher.definition_at(name)?),
        Query::Callers(target) => QueryAnswer::Callers(searcher.callers(target)?),
        Query::Callees(target) => QueryAnswer::Callees(searcher.callees(target)?),
        Query::Impact(request) => QueryAnswer::Impact(searcher.impact(request)?),
        Query::CallPath(request) => QueryAnswer::CallPath(searcher.call_path(request)?),
        Query::ProjectMap(request) => {
            QueryAnswer::ProjectMap(context::project_map(searcher, request)?)
        }
        Query::Overview => QueryAnswer::Overview(searcher.overview()?),
        Query::Files => QueryAnswer::Files(searcher.files()),
        Query::File(path) => QueryAnswer::File(searcher.file(path)?),
        Query::Complete(request) => QueryAnswer::Complete(searcher.complete(request)?),
        Query::CheckAnswer(request) => {
            QueryAnswer::CheckAnswer(context::check_answer(index, request)?)
        }
        Query::Unsummarised(request) => {
            QueryAnswer::Unsummarised(context::unsummarised(index, request)?)
        }
        Query::SummaryUpload => QueryAnswer::SummaryUpload(context::summary_upload(index)?),
        Query::EmbeddingUpload => QueryAnswer::EmbeddingUpload(context::embedding_upload(index)?),
        Query::Tools => QueryAnswer::Tools(context::tool_definitions()),
        Query::Instructions => QueryAnswer::Instructions(context::INSTRUCTIONS.to_owned()),
        Query::ChatPrompts => QueryAnswer::ChatPrompts(context::chat_prompts()),
        Query::ReadQuestion(question) => {
            QueryAnswer::ReadQuestion(context::read_question(question))
        }
        Query::Mask(text) => QueryAnswer::Mask(dowse_secrets::mask_secrets(text).into_string()),
        Query::CountTokens(texts) => QueryAnswer::CountTokens(
            texts.iter().map(|text| context::estimate_tokens(text)).collect(),
        ),
    })
}
