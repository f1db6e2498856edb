//! A language's `chunks.scm`, compiled, and what it says about one node.

use dowse_types::{ChunkKind, Visibility};
use serde::{Deserialize, de::value::StrDeserializer};
use tree_sitter::{Node, Query, QueryCursor, StreamingIterator};

use crate::language::Language;

pub(super) struct Rules {
    pub language: &'static Language,
    query: Query,
    captures: Vec<Capture>,
    options: Vec<Options>,
    /// By the id of a node's kind.
    classes: Vec<NodeClass>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NodeClass {
    Comment,
    Attribute,
    Block,
    /// Text that is never cut, whatever it holds.
    Literal,
    Other,
}

/// What a pattern takes its node for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Chunk(ChunkKind),
    /// A module whose functions are methods.
    Extension,
    /// A constant, unless it is a field: a member of a type whose name is not in capitals.
    Variable,
    /// Belongs to the definitions in it, as `export` does.
    Wrapper,
    /// What it holds stands in the scope around it, as with `#ifdef`.
    Transparent,
    /// Belongs to the definition after it.
    Attribute,
    /// Belongs to the definition before it.
    Continuation,
    /// Documents the definition before it, or else the scope that it opens.
    Docstring,
    /// Sets the visibility of the members after it.
    Label,
}

#[derive(Clone, Copy)]
enum Capture {
    Role(Role),
    Name,
    Alias,
    Owner,
    Body,
    Value,
    Doc,
    /// A name that is given a visibility away from its definition.
    Listed(Visibility),
    /// A capture for predicates alone.
    Unused,
}

/// What a pattern sets with `#set!`.
#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    pub visibility: Option<Visibility>,
    pub members: Option<Visibility>,
    pub join: Option<Join>,
}

/// How a definition joins a neighbour of the same name.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Join {
    /// A signature ahead of the implementation.
    Overload,
    /// One of several equations.
    Clause,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Match<'tree> {
    pub role: Option<Role>,
    pub name: Option<Node<'tree>>,
    /// A second name, in the definition's first lines.
    pub alias: Option<Node<'tree>>,
    pub owner: Option<Node<'tree>>,
    pub body: Option<Node<'tree>>,
    /// The expression that is given the name. Its `body` field is the definition's.
    pub value: Option<Node<'tree>>,
    pub doc: Option<Node<'tree>>,
    pub options: Options,
}

impl Rules {
    pub fn new(
        language: &'static Language,
        grammar: &tree_sitter::Language,
    ) -> Result<Self, String> {
        let query = Query::new(grammar, language.folder.chunks).map_err(|e| e.to_string())?;
        let captures = query.capture_names().iter().map(|name| capture(name));
        let options = (0..query.pattern_count()).map(|pattern| options(&query, pattern));
        Ok(Self {
            language,
            captures: captures.collect::<Result<_, _>>()?,
            options: options.collect::<Result<_, _>>()?,
            classes: classes(language, grammar)?,
            query,
        })
    }

    pub fn class(&self, node: Node<'_>) -> NodeClass {
        self.classes.get(usize::from(node.kind_id())).copied().unwrap_or(NodeClass::Other)
    }

    /// The first pattern with a role that starts at `node`. Any pattern may add to `listed`.
    pub fn find<'tree>(
        &self,
        queries: &mut QueryCursor,
        node: Node<'tree>,
        text: &str,
        listed: &mut Vec<(Node<'tree>, Visibility)>,
    ) -> Match<'tree> {
        queries.set_max_start_depth(Some(0));
        let mut matches = queries.matches(&self.query, node, text.as_bytes());
        let mut best = (usize::MAX, Match::default());
        while let Some(matched) = matches.next() {
            let mut found =
                Match { options: self.options[matched.pattern_index], ..Match::default() };
            for captured in matched.captures() {
                let node = captured.node;
                match self.captures[captured.index as usize] {
                    Capture::Role(role) => found.role = Some(role),
                    Capture::Name => found.name = Some(node),
                    Capture::Alias => found.alias = Some(node),
                    Capture::Owner => found.owner = Some(node),
                    Capture::Body => found.body = Some(node),
                    Capture::Value => found.value = Some(node),
                    Capture::Doc => found.doc = Some(node),
                    Capture::Listed(visibility) => listed.push((node, visibility)),
                    Capture::Unused => {}
                }
            }
            if found.role.is_some() && matched.pattern_index < best.0 {
                best = (matched.pattern_index, found);
            }
        }
        best.1
    }
}

fn capture(name: &str) -> Result<Capture, String> {
    Ok(match name {
        "extension" => Capture::Role(Role::Extension),
        "variable" => Capture::Role(Role::Variable),
        "wrapper" => Capture::Role(Role::Wrapper),
        "transparent" => Capture::Role(Role::Transparent),
        "attribute" => Capture::Role(Role::Attribute),
        "continuation" => Capture::Role(Role::Continuation),
        "docstring" => Capture::Role(Role::Docstring),
        "label" => Capture::Role(Role::Label),
        "test" => Capture::Role(Role::Chunk(ChunkKind::Statements)),
        "name" => Capture::Name,
        "alias" => Capture::Alias,
        "owner" => Capture::Owner,
        "body" => Capture::Body,
        "value" => Capture::Value,
        "doc" => Capture::Doc,
        _ if name.starts_with('_') => Capture::Unused,
        _ => (word(name).map(Capture::Listed))
            .or_else(|_| word(name).map(|kind| Capture::Role(Role::Chunk(kind))))
            .map_err(|_| format!("unknown capture @{name}"))?,
    })
}

fn options(query: &Query, pattern: usize) -> Result<Options, String> {
    let mut options = Options::default();
    for setting in query.property_settings(pattern) {
        let value = setting.value.as_deref().unwrap_or_default();
        match &*setting.key {
            "visibility" => options.visibility = Some(word(value)?),
            "members" => options.members = Some(word(value)?),
            "join" => options.join = Some(word(value)?),
            key => return Err(format!("unknown option {key}")),
        }
    }
    Ok(options)
}

fn word<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    T::deserialize(StrDeserializer::<serde::de::value::Error>::new(text)).map_err(|e| e.to_string())
}

fn classes(language: &Language, grammar: &tree_sitter::Language) -> Result<Vec<NodeClass>, String> {
    let nodes = &language.nodes;
    let lists = [
        (&nodes.comments, NodeClass::Comment),
        (&nodes.attributes, NodeClass::Attribute),
        (&nodes.blocks, NodeClass::Block),
    ];
    let mut listed = lists.iter().flat_map(|(kinds, _)| kinds.iter());
    if let Some(unknown) = listed.find(|kind| grammar.id_for_node_kind(kind, true) == 0) {
        return Err(format!("unknown kind of node {unknown}"));
    }
    let class = |id: usize| {
        let kind = grammar.node_kind_for_id(id as u16).unwrap_or_default();
        match lists.iter().find(|(kinds, _)| kinds.iter().any(|listed| listed == kind)) {
            Some(&(_, class)) if grammar.node_kind_is_named(id as u16) => class,
            _ if kind.contains("string") || kind.contains("heredoc") => NodeClass::Literal,
            _ => NodeClass::Other,
        }
    };
    Ok((0..grammar.node_kind_count()).map(class).collect())
}
