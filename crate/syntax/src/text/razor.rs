//! The C# of a Razor page, as the class that its compiler makes of it. Every line keeps its number.

use std::sync::LazyLock;

use dowse_types::{
    ChunkKind, Definition, DefinitionIndex, DefinitionKind, Flags, Lines, References,
    ReferencesBuilder, Source, Term, closes_block,
};
use regex::bytes::Regex;

use super::{
    indent,
    markup::{add_markup, tag_end},
};
use crate::layout::{Piece, Sketch};

/// A page's real namespace is in no one file. Its folders stand in for it, below this one, so that
/// it hides no other type and sees what the folders above it import.
const ROOT_NAMESPACE: &str = "_Razor";
/// The pages whose `@using` lines hold for their whole folder.
const IMPORT_PAGES: [&str; 2] = ["_Imports", "_ViewImports"];
/// An element that is not closed within this many bytes is taken to have no content.
const MAX_ELEMENT_BYTES: usize = 16 * 1024;

static IN_MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?mx-u)
        @\* (?s:.*?) (?: \*@ | \z )
      | \B @ (?: code | functions ) \s* \{
      | ^[\ \t]* @ (using|namespace|inject|model|inherits|implements) [\ \t]+
        (\w [\w.<>,?=\[\]\ \t]*) ;? [\ \t\r]* $";
    Regex::new(pattern).expect("a valid pattern")
});

/// Braces, what may hold one that does not count, and what is Razor's and not C#.
static IN_CODE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?mx-u)
        [{}] | //.* | /\* (?s:.*?) (?: \*/ | \z )
      | """ (?s:.*?) (?: """ | \z ) | @\$?" (?: [^"] | "" )* "? | " (?: [^"\\\n] | \\. )* "?
      | ' (?: [^'\\\n] | \\. ) '
      | @\* (?s:.*?) (?: \*@ | \z ) | @ (?: if | for | foreach | while | switch ) \b
      | ^[\ \t]* @: .* | (?: @ | ^[\ \t]* ) < ([A-Za-z] [\w.:-]*)"#;
    Regex::new(pattern).expect("a valid pattern")
});

pub(crate) struct RazorClass {
    pub code: Source,
    namespace: String,
    blocks: Vec<Lines>,
    is_import_page: bool,
}

/// The namespace and the name of a page's class.
fn class_name(path: &str) -> (String, String) {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    // The underscore keeps a folder such as `internal` from being a keyword.
    let folders = folders.split_terminator('/').map(|folder| format!("._{}", identifier(folder)));
    let name = identifier(file.rsplit_once('.').map_or(file, |(stem, _)| stem));
    (ROOT_NAMESPACE.to_owned() + &String::from_iter(folders), name)
}

/// Makes the class in `Page.razor.cs` a supertype of the page's, which so has its members, and
/// imports the one in `Page.cshtml.cs` into the page's namespace, where `@model` names it.
pub(crate) fn join_razor_page(path: &str, references: References) -> References {
    let is_page = |page: &&str| page.ends_with(".razor") || page.ends_with(".cshtml");
    let Some(page) = path.strip_suffix(".cs").filter(is_page) else { return references };
    let mut builder = ReferencesBuilder::from(references);
    let (namespace, class) = class_name(page);
    let [namespace, class] = [namespace, class].map(|name| builder.name(&name));
    let (is_component, definitions) = (page.ends_with(".razor"), &builder.references.definitions);
    let is_meant =
        |own: &Definition| own.kind == DefinitionKind::Type && (own.name == class || !is_component);
    if let Some(at) = definitions.iter().position(is_meant) {
        let Definition { name, line, .. } = definitions[at];
        let parent = definitions.len() as DefinitionIndex;
        let own = builder.term(Term::Definition(at as DefinitionIndex));
        let plain = Definition { name, line, parent, ..Definition::default() };
        let joined = if is_component {
            let terms = builder.list(&[own]);
            Definition { kind: DefinitionKind::Type, flags: Flags::PARTIAL, terms, ..plain }
        } else {
            Definition { kind: DefinitionKind::Import, flags: Flags::GLOBAL, value: own, ..plain }
        };
        let namespace = Definition { name: namespace, line, ..Definition::default() };
        builder.references.definitions.extend([namespace, joined]);
    }
    builder.finish()
}

pub(crate) fn razor_class(path: &str, source: &Source) -> RazorClass {
    let (namespace, name) = class_name(path);
    let is_import_page = IMPORT_PAGES.contains(&name.as_str());

    let page = source.text();
    let mut lines = vec![String::new(); page.split('\n').count()];
    let mut write = |line: u32, code: &str| {
        let places = lines[line as usize - 1..].iter_mut();
        places.zip(code.split('\n')).for_each(|(place, code)| place.push_str(code));
    };
    write(1, &format!("namespace {namespace};"));
    let (mut fields, mut bases, mut bodies) = (String::new(), Vec::new(), Vec::new());
    let mut at = 0;
    while let Some(found) = IN_MARKUP.captures_at(page.as_bytes(), at) {
        let whole = found.get_match().range();
        let line = source.line_of(whole.start);
        let group = |number| found.get(number).map_or("", |group| &page[group.range()]);
        at = whole.end;
        match (group(1), group(2)) {
            ("using" | "namespace", name) if !name.starts_with("var ") => {
                let reach = if is_import_page { "global " } else { "" };
                write(line, &format!("{reach}using {name};"));
            }
            ("inject", field) => fields += &format!("{field};"),
            ("model", model) => fields += &format!("{model} Model;"),
            ("inherits" | "implements", base) => bases.push(base),
            ("", _) if !page[whole.start..].starts_with("@*") => {
                let (body, length) = block(&page[at..], indent(source.line(line)));
                at += length;
                let lines = Lines::new(line, source.line_of(at - 1));
                bodies.push((lines, source.line_of(whole.end - 1), body));
            }
            _ => {}
        }
    }
    let mut bases =
        if bases.is_empty() { String::new() } else { format!(" : {}", bases.join(", ")) };
    // A component is a class even if it has no members of its own.
    if bodies.is_empty() && !is_import_page && path.ends_with(".razor") {
        write(1, &format!("public partial class {name}{bases} {{}}"));
    }
    for (lines, brace_line, body) in &bodies {
        let (bases, fields) = (std::mem::take(&mut bases), std::mem::take(&mut fields));
        write(lines.start, &format!("public partial class {name}{bases} "));
        write(*brace_line, &format!("{{{fields}{body}"));
    }
    let blocks = Vec::from_iter(bodies.into_iter().map(|(lines, ..)| lines));
    RazorClass { code: Source::new(lines.join("\n")), namespace, blocks, is_import_page }
}

impl RazorClass {
    /// If not, the page is cut as plain text.
    pub fn has_chunks(&self) -> bool {
        self.is_import_page || !self.blocks.is_empty()
    }

    /// Turns the sketch of the class into that of its page.
    pub fn add_markup(&self, sketch: &mut Sketch, source: &Source) {
        let outermost = std::mem::take(&mut sketch.pieces).into_iter();
        let pieces = outermost.flat_map(|piece| match piece.chunk.kind {
            ChunkKind::Module => piece.members,
            _ => vec![piece],
        });
        sketch.pieces.extend(pieces.filter(|piece| piece.chunk.kind != ChunkKind::Import));
        strip_prefix(&mut sketch.pieces, &format!("{}.", self.namespace));
        add_markup(sketch, source, self.blocks.iter().copied());
    }
}

fn strip_prefix(pieces: &mut [Piece], prefix: &str) {
    for Piece { chunk, members } in pieces {
        if let Some(name) = chunk.qualified_name.strip_prefix(prefix) {
            chunk.qualified_name = name.to_owned();
        }
        strip_prefix(members, prefix);
    }
}

/// The C# up to and with the brace that closes a block, and how much of `rest` that takes.
fn block(rest: &str, own_indent: usize) -> (String, usize) {
    let (mut code, mut at, mut depth) = (String::new(), 0, 1);
    let closer = closer_by_indent(rest, own_indent).unwrap_or(0);
    while depth > 0 || at <= closer {
        let Some(found) = IN_CODE.captures_at(rest.as_bytes(), at) else {
            return (code + &rest[at..], rest.len());
        };
        let (start, mut end) = (found.get_match().start(), found.get_match().end());
        let token = &rest[start..end];
        code += &rest[at..start];
        if let Some(name) = found.get(1) {
            end += element_length(&rest[name.range()], &rest[end..]);
            code += if token.starts_with('@') { "null" } else { "" };
            code.extend(rest[start..end].matches('\n'));
        } else if token.starts_with("@*") || token.trim_start().starts_with("@:") {
            code.extend(token.matches('\n'));
        } else if token == "}" && start == closer {
            return (code + token, end);
        } else {
            depth += i32::from(token == "{") - i32::from(token == "}");
            code += token.strip_prefix('@').filter(|word| !word.contains('"')).unwrap_or(token);
        }
        at = end;
    }
    (code, at)
}

/// Where a block ends by its indentation, which holds even where its brackets do not.
fn closer_by_indent(rest: &str, own_indent: usize) -> Option<usize> {
    let lines = rest.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end, line))
    });
    let mut filled = lines.skip(1).filter(|(_, line)| !line.trim().is_empty());
    let (end, line) = filled.find(|(_, line)| indent(line) <= own_indent)?;
    let goes_on = |(_, next): (_, &str)| indent(next) > own_indent || closes_block(next);
    (line.trim() == "}" && !filled.next().is_some_and(goes_on))
        .then(|| end - line.trim_start().len())
}

/// How far an element goes on in `rest`, which follows the name in its first tag.
fn element_length(name: &str, rest: &str) -> usize {
    let rest = &rest[..rest.floor_char_boundary(MAX_ELEMENT_BYTES)];
    let Some(first_end) = tag_end(rest) else { return 0 };
    let mut depth = i32::from(!rest[..first_end].ends_with('/'));
    let mut at = first_end + 1;
    while depth > 0 {
        let Some(open) = rest[at..].find('<') else { return first_end + 1 };
        at += open + 1;
        let is_closing = rest[at..].starts_with('/');
        let attributes = rest[at + usize::from(is_closing)..].strip_prefix(name);
        let ends_name = |after: &&str| after.starts_with(['>', ' ', '\t', '\r', '\n']);
        if let Some(attributes) = attributes.filter(ends_name) {
            let Some(end) = tag_end(attributes) else { return first_end + 1 };
            depth += if is_closing { -1 } else { i32::from(!attributes[..end].ends_with('/')) };
            at = rest.len() - attributes.len() + end + 1;
        }
    }
    at
}

/// As the compiler spells a file's or a folder's name.
fn identifier(name: &str) -> String {
    let prefix = if name.starts_with(|c: char| c.is_alphabetic() || c == '_') { "" } else { "_" };
    format!("{prefix}{}", name.replace(|c: char| !c.is_alphanumeric(), "_"))
}
