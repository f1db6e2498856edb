//! From a matched node to a piece: its name, lines, signature and doc.

use std::ops::Range;

use dowse_types::{Chunk, ChunkKind, Lines, closes_block};
use tree_sitter::Node;

use super::{
    names,
    rules::{Match, NodeClass, Role},
    trivia::starts_line,
    visibility,
    walk::{Place, Scope, Walker},
};
use crate::{
    layout::{Alias, Piece},
    text::indent,
};

const MAX_SIGNATURE_BYTES: usize = 600;
/// How far below a definition's node its attributes and comments are looked for.
const HEADER_DEPTH: u32 = 3;

impl<'tree> Walker<'_, 'tree> {
    /// Returns `None` where a definition has no name, as happens in a tree with errors.
    pub(super) fn add_definition(
        &mut self,
        node: Node<'tree>,
        found: Match<'tree>,
        place: Place,
        scope: &mut Scope,
    ) -> Option<()> {
        let name = found.name.map(names::declared);
        let mut piece = self.named_piece(name, &found, scope)?;
        let chunk = &mut piece.chunk;
        let start = scope.opening.take().unwrap_or(node.start_byte());
        let name_bytes = name.map_or(start..start, |name| name.byte_range());
        let body = found.body.or_else(|| found.value.unwrap_or(node).child_by_field_name("body"));
        // In `typedef struct { … } name` the name comes last.
        let is_named_last = body.is_some_and(|body| body.end_byte() <= name_bytes.start);
        let head = if is_named_last { start..start } else { name_bytes.clone() };
        let header_end = self.header_end(node, body, head.end, chunk.kind);

        let preamble = self.trivia.preamble(start);
        self.note_header(node, head.start, header_end);
        let header_end = self.end_of_code(start..header_end).max(head.end);
        if chunk.kind != ChunkKind::Import {
            chunk.signature = self.signature(start..header_end);
        }
        if is_named_last {
            chunk.signature = format!("{} {{ … }} {}", chunk.signature, chunk.name);
        }
        if chunk.kind.is_definition() {
            let modifiers = self.code(start..head.start);
            let set = found.options.visibility.or(scope.wrapped.visibility);
            let rules = &self.rules.language.visibility;
            let attributes = self.source.text().get(preamble.start..start).unwrap_or_default();
            chunk.visibility = visibility::by_attribute(attributes, rules)
                .unwrap_or_else(|| visibility::of(&chunk.name, &modifiers, set, scope, rules));
        }

        let inner = self.read_inside(body.unwrap_or(node), &found, chunk, place, scope);
        let line_before = |offset: usize| self.source.line_of(offset.saturating_sub(1).max(start));
        let end = line_before(self.trivia.end_without_comments(start..node.end_byte()));
        // What stands above the first import is about the file.
        let is_header = chunk.kind == ChunkKind::Import && scope.members.pieces.is_empty();
        let first = if is_header { preamble.attributes_start } else { preamble.start };
        chunk.lines = Lines::new(self.source.line_of(first), end);
        chunk.name_line = line_before(name_bytes.end).min(end);
        chunk.declaration = Lines::new(
            self.source.line_of(preamble.attributes_start),
            line_before(header_end).min(end),
        );
        let (doc, doc_end) = inner.docstring.unwrap_or((preamble.doc, 0));
        if chunk.kind != ChunkKind::Import {
            chunk.doc = doc;
        }
        let keeps_last_line = closes_block(self.source.line(end))
            && indent(self.source.line(end)) <= indent(self.source.line(chunk.name_line));
        let omitted =
            Lines::new(chunk.declaration.end.max(doc_end) + 1, end - u32::from(keeps_last_line));
        chunk.body = (omitted.count() > 0).then_some(omitted);

        if let Some(alias) = found.alias.filter(|&alias| self.text(alias) != chunk.name) {
            let line = self.source.line_of(alias.start_byte());
            self.aliases.push(Alias { name: names::unquoted(self.text(alias)).to_owned(), line });
        }
        piece.members = inner.members.pieces;
        scope.members.add(piece, found.options.join.or(scope.wrapped.join), self.source);
        Some(())
    }

    fn named_piece(
        &self,
        name: Option<Node<'_>>,
        found: &Match<'_>,
        scope: &Scope,
    ) -> Option<Piece> {
        let kind = match found.role? {
            Role::Chunk(ChunkKind::Function) if scope.holds_methods => ChunkKind::Method,
            Role::Chunk(ChunkKind::Property) if !scope.holds_methods => ChunkKind::Constant,
            Role::Chunk(kind) => kind,
            _ => ChunkKind::Module,
        };
        let mut piece = Piece::default();
        piece.chunk.kind = kind;
        if kind == ChunkKind::Import {
            return Some(piece);
        }
        let written = self.text(name?);
        let rules = &self.rules.language.names;
        let mut path = Vec::from_iter(Some(scope.qualified_name.clone()).filter(|n| !n.is_empty()));
        path.extend(found.owner.and_then(|owner| names::type_name(self.text(owner), rules)));
        match kind {
            ChunkKind::Statements => path = vec![names::unquoted(written).to_owned()],
            // `impl fmt::Display for io::Error` adds to `Error`, and declares no `io`.
            _ if found.role == Some(Role::Extension) => {
                path.extend(names::type_name(written, rules))
            }
            _ => {
                let written = names::path(written, rules);
                if kind == ChunkKind::Function && rules.owned_are_methods && written.len() > 1 {
                    piece.chunk.kind = ChunkKind::Method;
                }
                path.extend(written);
            }
        }
        piece.chunk.qualified_name = path.join(".");
        piece.chunk.name = path.pop().filter(|name| !name.is_empty())?;
        Some(piece)
    }

    fn read_inside(
        &mut self,
        body: Node<'tree>,
        found: &Match<'_>,
        chunk: &Chunk,
        place: Place,
        scope: &Scope,
    ) -> Scope {
        let is_value = matches!(chunk.kind, ChunkKind::Constant | ChunkKind::Import);
        let is_code = !is_value && !matches!(chunk.kind, ChunkKind::Type | ChunkKind::Module);
        let holds_methods = match chunk.kind {
            ChunkKind::Module => found.role == Some(Role::Extension),
            kind => kind == ChunkKind::Type || is_value,
        };
        let owner =
            if chunk.kind.is_definition() { &chunk.qualified_name } else { &scope.qualified_name };
        let mut inner = Scope {
            qualified_name: owner.clone(),
            holds_methods,
            in_function: is_code,
            visibility: found.options.members,
            ..Scope::default()
        };
        let is_one_line = body.start_position().row == body.end_position().row;
        if !(is_value && is_one_line) {
            self.visit_children(body, Place { is_direct: !is_value, ..place }, &mut inner);
        }
        inner
    }

    /// Where the signature ends: after the bracket that opens the body, if there is one.
    fn header_end(
        &self,
        node: Node<'_>,
        body: Option<Node<'_>>,
        name_end: usize,
        kind: ChunkKind,
    ) -> usize {
        let text = self.source.text();
        let rest_of_line = |from: usize| {
            let rest = text.get(from..node.end_byte()).unwrap_or_default();
            rest.split('\n').next().unwrap_or_default()
        };
        let end_of_name_line = name_end + rest_of_line(name_end).len();
        let is_short_type =
            kind == ChunkKind::Type && node.byte_range().len() <= MAX_SIGNATURE_BYTES;
        let start = match body {
            None if kind.is_callable() || is_short_type => return node.end_byte(),
            Some(body) if body != node => body.start_byte().max(name_end),
            _ => return end_of_name_line,
        };
        let is_container = matches!(kind, ChunkKind::Type | ChunkKind::Module);
        match rest_of_line(start).find('{') {
            Some(0) => start + 1,
            // As in `struct {`.
            Some(at) if is_container && !starts_line(text, start) => start + at + 1,
            _ => start,
        }
    }

    /// Records the attributes before the name, and the comments up to the body.
    fn note_header(&mut self, node: Node<'tree>, name_start: usize, end: usize) {
        let header = self.source.text().get(node.start_byte()..end).unwrap_or_default();
        if header.contains(['@', '[', '#', '/', '\n']) {
            self.note_children(node, name_start, end, HEADER_DEPTH);
        }
    }

    fn note_children(&mut self, parent: Node<'tree>, name_start: usize, end: usize, depth: u32) {
        self.for_each_child(parent, |walker, node| {
            if node.start_byte() >= end {
                return;
            }
            let is_ours =
                node.start_byte() < name_start || walker.rules.class(node) == NodeClass::Comment;
            if !(is_ours && walker.add_trivia(node)) && depth > 1 && node.end_byte() <= end {
                walker.note_children(node, name_start, end, depth - 1);
            }
        });
    }

    /// Where `bytes` end, without trailing comments and white space.
    fn end_of_code(&self, bytes: Range<usize>) -> usize {
        let trimmed = |end: usize| {
            bytes.start
                + self.source.text().get(bytes.start..end).unwrap_or_default().trim_end().len()
        };
        let trivia = self.trivia.since(bytes.start).iter().rev();
        trivia.fold(trimmed(bytes.end), |end, item| {
            if item.bytes.start < end && end <= item.bytes.end {
                trimmed(item.bytes.start)
            } else {
                end
            }
        })
    }

    /// The text of `bytes` without comments and attributes.
    fn code(&self, bytes: Range<usize>) -> String {
        let text = |from: usize, to: usize| self.source.text().get(from..to).unwrap_or_default();
        let mut code = String::new();
        let mut from = bytes.start;
        for item in self.trivia.since(from).iter().take_while(|item| item.bytes.end <= bytes.end) {
            code.push_str(text(from, item.bytes.start));
            from = item.bytes.end;
        }
        code + text(from, bytes.end)
    }

    fn signature(&self, bytes: Range<usize>) -> String {
        let mut signature = String::new();
        for line in self.code(bytes).lines().map(str::trim).filter(|line| !line.is_empty()) {
            if line.starts_with([')', ']', '>']) {
                signature.truncate(signature.trim_end_matches(',').len());
            } else if !signature.is_empty() && !signature.ends_with(['(', '[', '<']) {
                signature.push(' ');
            }
            signature.push_str(line);
            if signature.len() > MAX_SIGNATURE_BYTES {
                signature.truncate(signature.floor_char_boundary(MAX_SIGNATURE_BYTES));
                return signature + "…";
            }
        }
        let bare = signature.trim_end_matches(['{', '[', '(', ':', ';', '=', ',', '\\', ' ']);
        bare.strip_suffix("=>").unwrap_or(bare).trim_end().to_owned()
    }
}
