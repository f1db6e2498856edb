//! The tools of agents, for chat and MCP alike. They only read the index.

mod calls;
mod definitions;
mod read;

pub use definitions::{INSTRUCTIONS, tool_definitions};
use dowse_index::Ready;
use dowse_types::Vector;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::definitions as tool;
use crate::{
    Context, ContextRequest, Error, Result, Searcher, ToolCall, ToolContent, ToolResult,
    context::{DEFAULT_BUDGET, sheet::Sheet},
    estimate_tokens, mask_secrets, shortened,
};

/// Clients cut or refuse results that are much longer.
const MAX_BUDGET: usize = 25_000;

impl Searcher<'_> {
    /// The text whose vector [`tool`](Self::tool) can use, if any.
    pub fn tool_wants(&self, call: &ToolCall) -> Option<String> {
        let tool::Search { query } = arguments(call).ok().filter(|_| call.name == tool::SEARCH)?;
        self.context_wants(&ContextRequest { query, ..ContextRequest::default() })
    }

    /// A failure is a result too, which tells the model what to try.
    pub fn tool(&self, call: &ToolCall, vector: Option<&Vector>) -> ToolResult {
        let asked = fields(call).ok().and_then(|fields| fields["budget"].as_u64());
        let usual = if matches!(&*call.name, tool::SEARCH | tool::READ) {
            DEFAULT_BUDGET
        } else {
            DEFAULT_BUDGET / 2
        };
        let most = call.budget.unwrap_or(MAX_BUDGET).min(MAX_BUDGET);
        let budget = asked.map_or(usual, |asked| asked.min(MAX_BUDGET as u64) as usize).min(most);

        let status = self.incompleteness(call).map(|note| (format!("\nNote: {note}\n"), note));
        let status = status.filter(|(text, _)| estimate_tokens(text) < budget / 2);
        let room = budget - status.as_ref().map_or(0, |(text, _)| estimate_tokens(text));
        let outcome = self.run(call, room, vector);
        let is_error = outcome.is_err();
        let Context { mut text, blocks, shown, mut notes, .. } = outcome.unwrap_or_else(|error| {
            let message =
                shortened(&mask_secrets(&error.to_string()), room.saturating_sub(4)).into_owned();
            Context { text: format!("{message}\n"), notes: vec![message], ..Context::default() }
        });
        if let Some((line, note)) = status {
            text += &line;
            notes.push(note);
        }
        let structured = ToolContent { blocks, notes };
        ToolResult { tokens: estimate_tokens(&text), text, is_error, shown, structured }
    }

    fn run(&self, call: &ToolCall, budget: usize, vector: Option<&Vector>) -> Result<Context> {
        let line_numbers = call.line_numbers;
        let mut sheet = Sheet::new(*self, budget, line_numbers);
        match call.name.as_str() {
            tool::SEARCH => {
                let tool::Search { query } = arguments(call)?;
                if query.trim().is_empty() {
                    return Err(Error::BadQuery(
                        "The query is empty. Say what to look for.".into(),
                    ));
                }
                let request = ContextRequest {
                    query,
                    budget: Some(budget),
                    line_numbers,
                    ..Default::default()
                };
                return self.context(&request, vector);
            }
            tool::READ => self.read(&mut sheet, arguments(call)?)?,
            tool::OUTLINE => self.outline(&mut sheet, arguments(call)?)?,
            tool::CALLERS => self.list_callers(&mut sheet, arguments(call)?)?,
            tool::CALLEES => self.list_callees(&mut sheet, arguments(call)?)?,
            tool::IMPACT => self.list_impact(&mut sheet, arguments(call)?)?,
            tool::PROJECT_MAP => {
                let tool::ProjectMap { path } = arguments(call)?;
                self.draw_map(&mut sheet, &path.unwrap_or_default())?;
            }
            other => {
                let names: Vec<String> =
                    tool_definitions().into_iter().map(|tool| tool.name).collect();
                let (other, names) = (shortened(other, 80), names.join(", "));
                return Err(Error::NotFound(format!(
                    "There is no tool {other:?}. The tools are: {names}."
                )));
            }
        }
        Ok(sheet.finish())
    }

    fn incompleteness(&self, call: &ToolCall) -> Option<String> {
        let status = self.index.status();
        match status.ready {
            Ready::None => Some(format!(
                "The index is incomplete: {} files are in it, {} are waiting, and calls are not resolved yet.",
                status.files, status.pending_files
            )),
            Ready::Keyword if call.name == tool::SEARCH => Some(format!(
                "The keyword index is complete, and the word table ranks by meaning. The model covers {}% so far ({} of {} texts embedded).",
                status.embedded * 100 / status.texts.max(1),
                status.embedded,
                status.texts
            )),
            _ => None,
        }
    }
}

fn arguments<T: DeserializeOwned>(call: &ToolCall) -> Result<T> {
    serde_json::from_value(fields(call)?).map_err(|error| bad_arguments(call, &error.to_string()))
}

/// Small models send the arguments as a string of JSON, and numbers as strings or fractions.
fn fields(call: &ToolCall) -> Result<Value> {
    let given = match &call.arguments {
        Value::Null => Value::Object(Default::default()),
        Value::String(json) => {
            serde_json::from_str(json).map_err(|_| bad_arguments(call, "they are not JSON"))?
        }
        other => other.clone(),
    };
    let Value::Object(mut fields) = given else {
        return Err(bad_arguments(call, "they are not an object"));
    };
    for name in ["budget", "hops", "start_line", "end_line"] {
        let Some(value) = fields.get_mut(name).filter(|value| !value.is_null()) else { continue };
        let number = value
            .as_f64()
            .or_else(|| value.as_str()?.trim().parse().ok())
            .filter(|&number| number >= 1.0);
        let number = number.ok_or_else(|| {
            bad_arguments(call, &format!("`{name}` must be a number, at least 1"))
        })?;
        *value = (number as u32).into();
    }
    Ok(Value::Object(fields))
}

fn bad_arguments(call: &ToolCall, problem: &str) -> Error {
    let tool = tool_definitions().into_iter().find(|tool| tool.name == call.name);
    let properties = tool.as_ref().and_then(|tool| tool.input_schema["properties"].as_object());
    let usage = properties.into_iter().flatten().map(|(name, schema)| {
        format!("\"{name}\": {}", schema["type"].as_str().unwrap_or_default())
    });
    let (problem, usage) = (shortened(problem, 200), usage.collect::<Vec<_>>().join(", "));
    Error::BadQuery(format!(
        "The arguments cannot be used: {problem}. Call it again with {{{usage}}}."
    ))
}

/// Says how many entries did not fit, if any.
fn note_left_out(sheet: &mut Sheet, count: usize, noun: &str) {
    if count > 0 {
        let (count, budget) = (crate::counted(count, &format!("more {noun}")), sheet.budget);
        sheet.note(format!("Left out, to stay within {budget} tokens: {count}."));
    }
}
