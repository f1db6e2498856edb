//! `dowse mcp`: the shared tools, over the Model Context Protocol on standard input and output.

use std::{pin::pin, rc::Rc, sync::Arc, time::Duration};

use anyhow::{Result, anyhow};
use dowse_context::{INSTRUCTIONS, ToolCall, ToolDefinition, ToolResult, tool_definitions};
use dowse_engine::{Cause, Error, Project};
use dowse_secrets::{Masked, mask_secrets};
use futures_util::future::{Either, select};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
        GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation,
        ListPromptsResult, ListToolsResult, PaginatedRequestParams, Prompt, PromptArgument,
        PromptMessage, Role, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
    },
    service::{RequestContext, ServerInitializeError},
};
use serde_json::Value;

use tokio::{
    sync::{mpsc, oneshot},
    task::spawn_local,
};

use crate::{
    interrupt::{self, Deferral},
    runtime::Runtime,
    session::Session,
    source::LocalSource,
    terminal::why_empty,
};

const PROMPT: &str = "search_first";
/// The lists of tools and prompts change only with the program.
const LIST_LIFETIME_MS: u64 = 60 * 60 * 1000;
/// How long the server may linger to store its work after the client has left.
const FAREWELL: Duration = Duration::from_millis(1500);

/// What the protocol's tasks and the watcher's thread send to the engine, which is not `Send`.
enum Message {
    Call(Call),
    FolderChanged(Vec<String>),
}

struct Call {
    call: ToolCall,
    /// Whether the messages before this one told of every change in the folder.
    follows_all_changes: bool,
    reply: oneshot::Sender<dowse_engine::Result<ToolResult>>,
}

/// Returns when the client closes standard input.
pub fn serve(runtime: &Runtime, Session { project, source, .. }: Session) -> Result<()> {
    let (engine, inbox) = mpsc::unbounded_channel();
    let watcher = engine.clone();
    let source = source
        .map(|source| source.watched(move |paths| _ = watcher.send(Message::FolderChanged(paths))));
    project.set_source(source.clone().map(|source| Rc::new(source) as _));
    let serve = async {
        match (Server { engine, source }).serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(|error| anyhow!(error)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(anyhow!("the MCP client did not open a session: {error}")),
        }
    };
    let _deferral = Deferral::begin();
    runtime.block_on(async {
        project.folder_changed(&[String::new()]);
        project.start_upkeep();
        spawn_local(deliver(Rc::clone(&project), inbox));
        let served = interrupt::cancelling(serve).await;
        let _ = tokio::time::timeout(FAREWELL, project.stop_upkeep()).await;
        served?
    })
}

async fn deliver(project: Rc<Project>, mut inbox: mpsc::UnboundedReceiver<Message>) {
    while let Some(message) = inbox.recv().await {
        match message {
            Message::FolderChanged(paths) => project.folder_changed(&paths),
            Message::Call(call) => drop(spawn_local(answer(Rc::clone(&project), call))),
        }
    }
}

async fn answer(project: Rc<Project>, Call { call, follows_all_changes, mut reply }: Call) {
    let work = project.surviving(async {
        match follows_all_changes {
            true => project.refresh_as_told().await?,
            false => project.refresh().await?,
        }
        match why_empty(&project) {
            Some(why) => Err(Error::new(Cause::Intake, why)),
            None => Ok(project.call_tool(&call).await?.answer),
        }
    });
    let result = match select(pin!(work), pin!(reply.closed())).await {
        Either::Left((result, _)) => result,
        Either::Right(_) => return,
    };
    let _ = reply.send(result);
}

struct Server {
    engine: mpsc::UnboundedSender<Message>,
    source: Option<LocalSource>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_prompts().build())
            .with_server_info(Implementation::new("dowse", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools =
            ListToolsResult::with_all_items(tool_definitions().into_iter().map(tool_of).collect());
        Ok(tools.with_ttl_ms(LIST_LIFETIME_MS).with_cache_scope(CacheScope::Public))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !tool_definitions().iter().any(|tool| tool.name == request.name) {
            return Err(ErrorData::invalid_params(format!("unknown tool: {}", request.name), None));
        }
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let call = ToolCall { name: request.name.into_owned(), arguments, ..ToolCall::default() };
        // The watcher hears of a change some time after it, and on some file systems never.
        let follows_all_changes = match &self.source {
            Some(source) => source.has_reported_all().await,
            None => false,
        };
        let (reply, answer) = oneshot::channel();
        // This fails only while the server stops, and then the dropped sender says so.
        let _ = self.engine.send(Message::Call(Call { call, follows_all_changes, reply }));
        let Some(Ok(answer)) = context.ct.run_until_cancelled(answer).await else {
            return Err(ErrorData::internal_error("the call was cancelled", None));
        };
        let content = |text: Masked| vec![ContentBlock::text(text.into_string())];
        let result = match answer {
            Ok(result) if result.is_error => CallToolResult::error(content(result.text)),
            Ok(result) => {
                let mut answer = CallToolResult::success(content(result.text));
                answer.structured_content = serde_json::to_value(result.structured).ok();
                answer
            }
            Err(error) => CallToolResult::error(content(mask_secrets(&error.message))),
        };
        Ok(result.into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let task = PromptArgument::new("task").with_description("What to build or change");
        let description = "Search this project's code before writing any for it";
        let prompt = Prompt::new(PROMPT, Some(description), Some(vec![task.with_required(false)]));
        let prompts = ListPromptsResult::with_all_items(vec![prompt.with_title("Search first")]);
        Ok(prompts.with_ttl_ms(LIST_LIFETIME_MS).with_cache_scope(CacheScope::Public))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        if request.name != PROMPT {
            return Err(ErrorData::invalid_params(
                format!("unknown prompt: {}", request.name),
                None,
            ));
        }
        let arguments = request.arguments.unwrap_or_default();
        let text = match arguments.get("task").and_then(Value::as_str) {
            Some(task) if !task.is_empty() => format!("{INSTRUCTIONS}\n\nThe task: {task}"),
            _ => INSTRUCTIONS.to_owned(),
        };
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).into())
    }
}

fn tool_of(definition: ToolDefinition) -> Tool {
    let schema = |value: Value| Arc::new(value.as_object().cloned().unwrap_or_default());
    let hints = ToolAnnotations::new().read_only(true).idempotent(true).open_world(false);
    Tool::new(definition.name, definition.description, schema(definition.input_schema))
        .with_title(definition.title)
        .with_raw_output_schema(schema(definition.output_schema))
        .with_annotations(hints)
}
