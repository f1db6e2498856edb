//! The tools of agents, for chat and MCP alike. They only read the index.

mod definitions;
mod links;
mod read;

pub use definitions::{INSTRUCTIONS, tool_definitions};
use dowse_index::{IndexStatus, Ready};
use dowse_search::{Error, Result, Scan, Searcher, counted, text::shortened};
use dowse_secrets::{mask_secrets, masked};
use dowse_types::Vector;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::definitions as tool;
use crate::{
    Context, ContextRequest, ToolCall, ToolContent, ToolResult,
    builder::{ContextBuilder, note_line},
    estimate_tokens,
    map::draw_map,
    masked_file::shorten,
    pack::{DEFAULT_BUDGET, pack, pack_scan, pack_wants},
};

/// Clients cut or refuse results that are much longer.
const MAX_BUDGET: usize = 25_000;
/// Small models fill in `budget` with a number such as 10, and take the empty result for "none".
const LEAST_HOSTED_BUDGET: usize = 500;

/// The text whose vector [`call_tool`] can use, if any.
pub fn tool_wants(searcher: Searcher, call: &ToolCall) -> Option<String> {
    pack_wants(searcher, &search_request(call)?)
}

/// The scan that [`call_tool`] needs, if the call is valid and needs one.
pub fn tool_scan(searcher: Searcher, call: &ToolCall) -> Option<Scan> {
    pack_scan(searcher, &search_request(call)?)
}

/// A failure is a result too, which tells the model what to try.
pub fn call_tool(searcher: Searcher, call: &ToolCall, vector: Option<&Vector>) -> ToolResult {
    let asked = fields(call).ok().and_then(|fields| fields["budget"].as_u64());
    let usual = if matches!(&*call.name, tool::SEARCH | tool::READ) {
        DEFAULT_BUDGET
    } else {
        DEFAULT_BUDGET / 2
    };
    let most = call.budget.unwrap_or(MAX_BUDGET).min(MAX_BUDGET);
    let least = if call.budget.is_some() { LEAST_HOSTED_BUDGET } else { 0 };
    let asked = asked.map_or(usual, |asked| asked.min(MAX_BUDGET as u64) as usize);
    let budget = asked.max(least).min(most);

    let status = incompleteness(searcher, call)
        .map(|note| (estimate_tokens(&note_line(&mask_secrets(&note))), note))
        .filter(|(tokens, _)| *tokens < budget / 2);
    let room = budget - status.as_ref().map_or(0, |(tokens, _)| *tokens);
    let outcome = run(searcher, call, room, vector);
    let is_error = outcome.is_err();
    let Context { text, blocks, shown, notes, .. } = outcome.unwrap_or_else(|error| {
        let message = shorten(&mask_secrets(&error.to_string()), room.saturating_sub(4));
        Context { text: masked![&message, "\n"], notes: vec![message], ..Context::default() }
    });
    let structured = ToolContent { blocks, notes };
    let mut result =
        ToolResult { tokens: estimate_tokens(&text), text, is_error, shown, structured };
    if let Some((_, note)) = status {
        result.note(&note);
    }
    result
}

fn search_request(call: &ToolCall) -> Option<ContextRequest> {
    let tool::Search { query } = arguments(call).ok().filter(|_| call.name == tool::SEARCH)?;
    Some(ContextRequest { query, ..ContextRequest::default() })
}

fn run(
    searcher: Searcher,
    call: &ToolCall,
    budget: usize,
    vector: Option<&Vector>,
) -> Result<Context> {
    let line_numbers = call.line_numbers;
    let mut builder = ContextBuilder::new(searcher, budget, line_numbers);
    match call.name.as_str() {
        tool::SEARCH => {
            let tool::Search { query } = arguments(call)?;
            if query.trim().is_empty() {
                return Err(Error::BadQuery("The query is empty. Say what to look for.".into()));
            }
            let request =
                ContextRequest { query, budget: Some(budget), line_numbers, ..Default::default() };
            return pack(searcher, &request, vector);
        }
        tool::READ => read::read(&mut builder, arguments(call)?)?,
        tool::OUTLINE => read::outline(&mut builder, arguments(call)?)?,
        tool::REFERENCES => links::list_references(&mut builder, arguments(call)?)?,
        tool::ROUTES => links::list_routes(&mut builder, arguments(call)?),
        tool::CALLERS => links::list_callers(&mut builder, arguments(call)?)?,
        tool::CALLEES => links::list_callees(&mut builder, arguments(call)?)?,
        tool::IMPACT => links::list_impact(&mut builder, arguments(call)?)?,
        tool::PROJECT_MAP => {
            let tool::ProjectMap { path } = arguments(call)?;
            draw_map(&mut builder, &path.unwrap_or_default())?;
        }
        other => {
            let names: Vec<String> = tool_definitions().into_iter().map(|tool| tool.name).collect();
            let (other, names) = (shortened(other, 80), names.join(", "));
            return Err(Error::NotFound(format!(
                "There is no tool {other:?}. The tools are: {names}."
            )));
        }
    }
    Ok(builder.finish())
}

fn incompleteness(searcher: Searcher, call: &ToolCall) -> Option<String> {
    let index = searcher.index();
    match index.ready() {
        Ready::None => {
            let IndexStatus { files, pending_files, .. } = index.status();
            Some(format!(
                "The index is incomplete: {files} files are in it, {pending_files} are waiting, and names are not linked yet."
            ))
        }
        Ready::Keyword if call.name == tool::SEARCH => {
            let IndexStatus { embedded, texts, .. } = index.status();
            Some(format!(
                "The keyword index is complete, and the word table ranks by meaning. The model covers {}% so far ({embedded} of {texts} texts embedded).",
                embedded * 100 / texts.max(1),
            ))
        }
        _ => None,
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
    if let Some(Value::String(target)) = fields.get_mut("target") {
        target.truncate(place_in_label(target).map_or(target.len(), str::len));
    }
    Ok(Value::Object(fields))
}

/// Models copy a result's whole label, such as `src/a.py:1-3 send`, and its place is enough.
fn place_in_label(target: &str) -> Option<&str> {
    let is_lines = |text: &str| text.split('-').all(|line| line.parse::<u32>().is_ok());
    let mut places = target.match_indices(' ').map(|(at, _)| &target[..at]);
    let ends_in_lines = |place: &&str| {
        let lines = place.rsplit([':', ' ']).next().unwrap_or_default();
        is_lines(lines) && place[..place.len() - lines.len()].ends_with(':')
    };
    // A diff has several lines.
    places.find(ends_in_lines).filter(|_| !target.contains('\n'))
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
fn note_left_out(builder: &mut ContextBuilder, count: usize, noun: &str) {
    if count > 0 {
        let (count, budget) = (counted(count, &format!("more {noun}")), builder.budget);
        builder.note(format!("Left out, to stay within {budget} tokens: {count}."));
    }
}
