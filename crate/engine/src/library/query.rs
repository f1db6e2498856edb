//! What the page may ask of the open project.

use std::time::Duration;

use dowse_context::{
    AnswerCheckRequest, ChatPrompts, Context, ContextRequest, Finding, MapRequest, QuestionReading,
    Summaries, SummariesRequest, SummaryRequest, ToolCall, ToolDefinition, ToolResult,
    Unsummarised, UnsummarisedRequest, Upload,
};
use dowse_search::{
    CallPath, CallPathRequest, CallTree, Calls, CodeLine, Completion, CompletionRequest,
    Definitions, FileRow, FileView, Impact, ImpactRequest, MatchesRequest, NameAt, Overview,
    References, ReferencesRequest, RouteRow, SearchRequest, SearchResponse, Searcher, Using,
};
use dowse_types::FileEntry;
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
    MatchesIn(MatchesRequest) -> Vec<CodeLine>,
    Context(ContextRequest) -> Context,
    CallTool(ToolCall) -> ToolResult,
    Definition(String) -> Definitions,
    DefinitionAt(NameAt) -> Definitions,
    References(ReferencesRequest) -> References,
    Callers(String) -> Calls,
    Callees(String) -> Calls,
    Impact(ImpactRequest) -> Impact,
    CallPath(CallPathRequest) -> CallPath,
    CallTree(String) -> CallTree,
    Routes(String) -> Vec<RouteRow>,
    ProjectMap(MapRequest) -> Context,
    Overview -> Overview,
    Files -> Vec<FileRow>,
    SecretIn(String) -> Option<String>,
    File(String) -> FileView,
    Complete(CompletionRequest) -> Vec<Completion>,
    CheckAnswer(AnswerCheckRequest) -> Vec<Finding>,
    Unsummarised(UnsummarisedRequest) -> Unsummarised,
    Summaries(SummariesRequest) -> Summaries,
    SummaryRequest(String) -> Option<SummaryRequest>,
    SummaryIn(String) -> Option<String>,
    SummaryUpload -> Upload,
    EmbeddingUpload -> Upload,
    Tools -> Vec<ToolDefinition>,
    Instructions -> String,
    ChatPrompts -> ChatPrompts,
    ReadQuestion(String) -> QuestionReading,
    Mask(String) -> String,
    PatternFault(String) -> Option<String>,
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
    use QueryAnswer as Answer;
    use dowse_context as context;
    // For what needs neither a vector nor a scan.
    let ask = async |question: &dyn Fn(Searcher) -> dowse_search::Result<Answer>| {
        Ok(Answered { answer: project.ask(question).await?, without_model: None })
    };
    let known = |answer| Ok(Answered { answer, without_model: None });
    match &query {
        Query::Search(request) => Ok(project.search(request).await?.map(Answer::Search)),
        Query::MatchesIn(request) => ask(&|it| it.matches_in(request).map(Answer::MatchesIn)).await,
        Query::Context(request) => Ok(project.context(request).await?.map(Answer::Context)),
        Query::CallTool(call) => Ok(project.call_tool(call).await?.map(Answer::CallTool)),
        Query::Definition(target) => ask(&|it| it.definition(target).map(Answer::Definition)).await,
        Query::DefinitionAt(name) => {
            ask(&|it| it.definition_at(name).map(Answer::DefinitionAt)).await
        }
        Query::References(request) => {
            ask(&|it| it.references(request).map(Answer::References)).await
        }
        Query::Callers(target) => ask(&|it| it.callers(target).map(Answer::Callers)).await,
        Query::Callees(target) => ask(&|it| it.callees(target).map(Answer::Callees)).await,
        Query::Impact(request) => ask(&|it| it.impact(request).map(Answer::Impact)).await,
        Query::CallPath(request) => ask(&|it| it.call_path(request).map(Answer::CallPath)).await,
        Query::CallTree(target) => ask(&|it| it.call_tree(target).map(Answer::CallTree)).await,
        Query::Routes(filter) => ask(&|it| Ok(Answer::Routes(it.routes(filter)))).await,
        Query::ProjectMap(request) => {
            ask(&|it| context::project_map(it, request).map(Answer::ProjectMap)).await
        }
        Query::Overview => ask(&|it| it.overview().map(Answer::Overview)).await,
        Query::File(path) => ask(&|it| it.file(path).map(Answer::File)).await,
        Query::Complete(request) => ask(&|it| it.complete(request).map(Answer::Complete)).await,
        Query::CheckAnswer(request) => {
            ask(&|it| context::check_answer(it.index(), request).map(Answer::CheckAnswer)).await
        }
        Query::Unsummarised(request) => {
            ask(&|it| context::unsummarised(it.index(), request).map(Answer::Unsummarised)).await
        }
        Query::Summaries(request) => {
            ask(&|it| Ok(Answer::Summaries(context::summaries(it.index(), request)))).await
        }
        Query::SummaryRequest(key) => {
            ask(&|it| context::summary_request(it.index(), key).map(Answer::SummaryRequest)).await
        }
        Query::SummaryIn(reply) => known(Answer::SummaryIn(context::summary_in(reply))),
        Query::SummaryUpload => {
            ask(&|it| context::summary_upload(it.index()).map(Answer::SummaryUpload)).await
        }
        Query::EmbeddingUpload => {
            ask(&|it| context::embedding_upload(it.index()).map(Answer::EmbeddingUpload)).await
        }
        Query::Files => ask(&|it| Ok(Answer::Files(it.files()))).await,
        Query::SecretIn(path) => known(Answer::SecretIn(secret_in(project, path).await?)),
        Query::Tools => known(Answer::Tools(context::tool_definitions())),
        Query::Instructions => known(Answer::Instructions(context::INSTRUCTIONS.to_owned())),
        Query::ChatPrompts => known(Answer::ChatPrompts(context::chat_prompts())),
        Query::ReadQuestion(text) => known(Answer::ReadQuestion(context::read_question(text))),
        Query::Mask(text) => known(Answer::Mask(dowse_secrets::mask_secrets(text).into_string())),
        Query::PatternFault(pattern) => {
            known(Answer::PatternFault(dowse_intake::check_pattern(pattern).err()))
        }
        Query::CountTokens(texts) => known(Answer::CountTokens(
            texts.iter().map(|text| context::estimate_tokens(text)).collect(),
        )),
    }
}

/// Why a left-out file counts as a secret one: by its name, or its content if the folder is at hand.
async fn secret_in(project: &Project, path: &str) -> Result<Option<String>> {
    const HEAD_BYTES: u64 = 64 << 10;
    let file = FileEntry { path: path.to_owned(), ..FileEntry::default() };
    let contents = match project.source() {
        Some(source) => source.read(vec![file], HEAD_BYTES).await?,
        None => Vec::new(),
    };
    let head = contents.into_iter().flatten().next().unwrap_or_default();
    Ok(dowse_intake::secret_in(path, &head))
}
