//! `search` and `context`: the commands that may need the model.

use std::{
    io::{self, BufRead},
    num::NonZeroUsize,
};

use anyhow::{Result, bail};
use dowse_search::{ContextRequest, Hit, QueryKind, SearchRequest, SearchResponse};
use dowse_types::Vector;
use serde::Serialize;

use super::{Outcome, shortened, symbol_line, text_of};
use crate::{
    args::{SearchArgs, Using},
    session::Session,
    terminal::{Line, Output, say},
};

/// In a batch, the line for a query that has no answer.
#[derive(Serialize)]
struct Refusal {
    query: String,
    hits: [Hit; 0],
    error: String,
}

/// Brings the semantic stage up to date when the first query needs it.
struct Asker<'a> {
    session: &'a mut Session,
    /// Whether a search without the model would not do.
    insists: bool,
    has_embedded: bool,
    has_warned: bool,
}

pub fn search(session: &mut Session, args: &SearchArgs, output: &mut Output) -> Result<Outcome> {
    let mut asker = Asker::new(session, args.using == Using::Vector);
    let snippets = !output.is_json();
    let request_for = |query| SearchRequest {
        query,
        top: args.top.map(NonZeroUsize::get),
        using: match args.using {
            Using::Hybrid => dowse_search::Using::Hybrid,
            Using::Instant => dowse_search::Using::Instant,
            Using::Keyword => dowse_search::Using::Keyword,
            Using::Vector => dowse_search::Using::Vector,
        },
        snippets,
    };
    if !args.batch {
        let response = asker.search(&request_for(text_of(&args.query)?))?;
        output.print(&response, hit_lines)?;
        output.flush()?;
        response.notes.iter().for_each(say);
        return Ok(Outcome::found(!response.hits.is_empty()));
    }
    for line in io::stdin().lock().split(b'\n') {
        let query = dowse_intake::text_of(&line?).trim_end_matches('\n').to_owned();
        let heading = Line::default().strong(format_args!("# {query}"));
        match asker.search(&request_for(query.clone())) {
            Ok(response) => {
                output.print(&response, |r| [heading].into_iter().chain(hit_lines(r)))?
            }
            Err(error) if error.is::<dowse_search::Error>() => {
                let refusal = Refusal { query, hits: [], error: error.to_string() };
                output.print(&refusal, |refusal| [heading, Line::of(&refusal.error)])?;
            }
            Err(error) => return Err(error),
        }
        // The caller may be waiting for this answer before it asks again.
        output.flush()?;
    }
    Ok(Outcome::Done)
}

pub fn context(
    session: &mut Session,
    query: String,
    budget: Option<NonZeroUsize>,
    output: &mut Output,
) -> Result<Outcome> {
    let mut asker = Asker::new(session, false);
    let request =
        ContextRequest { query, budget: budget.map(NonZeroUsize::get), ..Default::default() };
    let vector = asker.vector_for(asker.session.searcher().context_wants(&request))?;
    let context = asker.session.searcher().context(&request, vector.as_ref())?;
    output.print(&context, |context| Line::each_of(&context.text))?;
    Ok(Outcome::found(!context.blocks.is_empty()))
}

impl<'a> Asker<'a> {
    fn new(session: &'a mut Session, insists: bool) -> Self {
        Self { session, insists, has_embedded: false, has_warned: false }
    }

    fn search(&mut self, request: &SearchRequest) -> Result<SearchResponse> {
        let vector = self.vector_for(self.session.searcher().search_wants(request))?;
        let response = self.session.searcher().search(request, vector.as_ref())?;
        // This kind of query has no text to embed, but it compares the stored vectors.
        if response.kind == QueryKind::Similar && request.using.needs_model() && !self.has_embedded
        {
            self.embed_once()?;
            self.heed_trouble()?;
            return self.search(request);
        }
        Ok(response)
    }

    fn vector_for(&mut self, text: Option<String>) -> Result<Option<Vector>> {
        let Some(text) = text.filter(|_| !self.session.index.files().is_empty()) else {
            return Ok(None);
        };
        self.embed_once()?;
        let vector = self.session.vector_of(&text, &|| false);
        self.heed_trouble()?;
        Ok(vector)
    }

    fn embed_once(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.has_embedded, true) {
            Ok(())
        } else {
            self.session.embed(&|| false)
        }
    }

    fn heed_trouble(&mut self) -> Result<()> {
        match self.session.model_trouble() {
            Some(trouble) if self.insists => bail!("{trouble}"),
            Some(trouble) if !std::mem::replace(&mut self.has_warned, true) => {
                say(format_args!("searching by keyword and word table only: {trouble}"));
            }
            _ => {}
        }
        Ok(())
    }
}

fn hit_lines(response: &SearchResponse) -> Vec<Line> {
    let lines_of = |hit: &Hit| {
        let path = &hit.symbol.path;
        if matches!(response.kind, QueryKind::Exact | QueryKind::Regex) && !hit.matches.is_empty() {
            let lines = hit.matches.iter();
            return lines
                .map(|at| Line::place(path, at.line).marked(&at.text, &at.marks))
                .collect();
        }
        // A piece without a name is best known by its most telling line.
        let lines = hit.snippet.iter().flat_map(|snippet| &snippet.body);
        let telling =
            lines.filter(|at| !at.text.trim().is_empty()).rev().max_by_key(|at| at.marks.len());
        match telling.filter(|_| hit.symbol.qualified_name.is_empty()) {
            Some(at) => vec![Line::place(path, at.line).text(' ').text(shortened(at.text.trim()))],
            None => vec![symbol_line(&hit.symbol)],
        }
    };
    response.hits.iter().flat_map(lines_of).collect()
}
