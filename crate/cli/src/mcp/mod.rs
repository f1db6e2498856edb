//! `dowse mcp`: the shared tools, over the Model Context Protocol on standard input and output.

mod keeper;
mod watch;

use std::sync::Arc;

use anyhow::{Result, anyhow};
use dowse_search::{INSTRUCTIONS, ToolCall, ToolDefinition, tool_definitions};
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

use crate::session::Session;
use keeper::{Keeper, Mailbox};

const PROMPT: &str = "search_first";
/// The lists of tools and prompts change only with the program.
const LIST_LIFETIME_MS: u64 = 60 * 60 * 1000;

/// Returns when the client closes standard input.
pub fn serve(session: Session) -> Result<()> {
    let keeper = Keeper::start(session)?;
    let server = Server { mailbox: keeper.mailbox() };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let served = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(|error| anyhow!(error)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(anyhow!("the MCP client did not open a session: {error}")),
        }
    });
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    keeper.stop();
    served
}

struct Server {
    mailbox: Mailbox,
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
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !tool_definitions().iter().any(|tool| tool.name == request.name) {
            return Err(ErrorData::invalid_params(format!("unknown tool: {}", request.name), None));
        }
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let call = ToolCall { name: request.name.into_owned(), arguments, ..ToolCall::default() };
        let result = match self.mailbox.ask(call).await {
            Ok(result) if result.is_error => {
                CallToolResult::error(vec![ContentBlock::text(result.text)])
            }
            Ok(result) => {
                let mut answer = CallToolResult::success(vec![ContentBlock::text(result.text)]);
                answer.structured_content = serde_json::to_value(result.structured).ok();
                answer
            }
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]),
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
