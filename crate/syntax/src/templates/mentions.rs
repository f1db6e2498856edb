//! Turns a lexer's hits into sites and registrations.

use std::ops::Range;

use dowse_types::{
    Definition, DefinitionIndex, DefinitionKind, Flags, LinkKind, Mention, NameIndex,
    ReferencesBuilder, Site, Sought, Term, TermIndex,
};
use rustc_hash::FxHashMap;

use super::{
    Page, free_names::FreeNames, lexer::Hit, placeholders::PathNames, places::Places, rules::Reader,
};
use crate::language::Format;

const LONGEST_NAME: usize = 256;

type Place = (u32, u32);

/// What the file held before any mention was added.
struct Known {
    /// In order.
    sites: Vec<Site>,
    /// The first function or type of each name.
    by_name: FxHashMap<NameIndex, DefinitionIndex>,
    /// The first definition of each line and name.
    by_line: FxHashMap<(u32, NameIndex), DefinitionIndex>,
}

pub(super) fn add<'a>(
    builder: &mut ReferencesBuilder,
    page: &Page<'a>,
    reader: &Reader,
    path_names: &PathNames<'a>,
    scope: &FreeNames,
    hits: &[Hit],
) {
    let mut previous = 0;
    for name in &reader.component {
        let name = builder.name(&path_names.fill(name, |_| ""));
        if name == 0 || std::mem::replace(&mut previous, name) == name {
            continue;
        }
        let (sought, binding) = (Sought::Component, builder.term(Term::Definition(0)));
        register(builder, 1, Mention { sought, binding, languages: Vec::new(), names: vec![name] });
    }
    if hits.is_empty() {
        return;
    }
    let known = Known::new(builder);
    let mut places = Places::new(page.source);
    let text = |group: &Range<usize>| page.source.text().get(group.clone()).unwrap_or_default();
    for Hit { rule, groups } in hits {
        let mut filled = groups[1..].iter().filter(|group| !group.is_empty());
        let Some(first) = filled.next().filter(|name| name.len() <= LONGEST_NAME) else { continue };
        let first_line = page.source.line_of(groups[0].start);
        let (line, column) = places.place(first.start);
        if is_comment(page, first_line) {
            continue;
        }
        let name = builder.name(text(first));
        let (within, within_name) = known.around(builder, page, first_line, (line, column));
        let value = |name: &str| match name.parse::<usize>() {
            Ok(number) => groups.get(number).map_or("", text),
            Err(_) => within_name,
        };
        let filled_in = |to: &String| builder.name(&path_names.fill(to, value));
        let mut names = Vec::from_iter(rule.to.iter().map(filled_in));
        names.dedup();
        names.extend(names.is_empty().then_some(name));
        let languages = if rule.languages.is_empty() { &reader.languages } else { &rule.languages };
        let languages = languages.iter().map(|language| builder.name(language)).collect();
        if let Some(sought) = rule.link {
            let binding = match sought {
                Sought::Component => scope.component(builder, names[0], name),
                _ => 0,
            };
            let term = Mention { sought, binding, languages, names }.store(builder);
            let site = Site { kind: LinkKind::Template, line, column, name, within, term };
            builder.references.sites.push(site);
        } else if let Some(sought) = rule.register {
            let binding = match rule.value.map_or(filled.next_back(), |group| groups.get(group)) {
                _ if sought == Sought::Template => Some(builder.term(Term::Definition(0))),
                _ if rule.declares => Some(declare(builder, name, line)),
                Some(value) => {
                    let name = builder.name(text(value));
                    let named = known.value(builder, name, places.place(value.start));
                    Some(named.unwrap_or_else(|| builder.term(Term::Name { scope: 0, name })))
                }
                None => (known.closure(builder, name, line))
                    .or_else(|| known.value(builder, name, (line, column))),
            };
            if let Some(binding) = binding {
                register(builder, line, Mention { sought, binding, languages, names });
            }
        }
    }
}

fn is_comment(page: &Page<'_>, line: u32) -> bool {
    let start = page.source.line(line).trim_start();
    page.language.format == Format::Code
        && (start.starts_with(page.language.comment.open) || start.starts_with("* "))
}

fn register(builder: &mut ReferencesBuilder, line: u32, mention: Mention) {
    let (kind, value) = (DefinitionKind::Registration, mention.store(builder));
    for name in mention.names {
        let registration =
            Definition { kind, flags: Flags::LOCAL, name, line, value, ..Definition::default() };
        builder.references.definitions.push(registration);
    }
}

fn declare(builder: &mut ReferencesBuilder, name: NameIndex, line: u32) -> TermIndex {
    let (kind, flags) = (DefinitionKind::Function, Flags::LOCAL);
    let at = builder.references.definitions.len() as DefinitionIndex;
    builder.references.definitions.push(Definition {
        kind,
        flags,
        name,
        line,
        ..Default::default()
    });
    builder.term(Term::Definition(at))
}

impl Known {
    fn new(builder: &ReferencesBuilder) -> Self {
        let mut sites = builder.references.sites.clone();
        sites.retain(|site| site.kind != LinkKind::Template);
        sites.sort_by_key(|site| (site.line, site.column));
        let (mut by_name, mut by_line) = (FxHashMap::default(), FxHashMap::default());
        for (definition, at) in builder.references.definitions.iter().zip(0..).skip(1) {
            let is_named =
                matches!(definition.kind, DefinitionKind::Function | DefinitionKind::Type);
            if is_named {
                by_name.entry(definition.name).or_insert(at);
            }
            if definition.kind == DefinitionKind::Function || is_named && definition.name != 0 {
                by_line.entry((definition.line, definition.name)).or_insert(at);
            }
        }
        Self { sites, by_name, by_line }
    }

    fn site_up_to(&self, place: Place) -> Option<&Site> {
        self.sites[..self.sites.partition_point(|site| (site.line, site.column) <= place)].last()
    }

    /// The definition that a match stands in, and the name of its innermost chunk.
    fn around<'a>(
        &self,
        builder: &mut ReferencesBuilder,
        page: &Page<'a>,
        first_line: u32,
        place: Place,
    ) -> (DefinitionIndex, &'a str) {
        let (mut within, mut name, mut pieces) = (0, "", &page.sketch.pieces[..]);
        while let Some(piece) = pieces
            .get(pieces.partition_point(|piece| piece.chunk.lines.end < place.0))
            .filter(|piece| piece.chunk.lines.start <= place.0)
        {
            (name, pieces) = (&piece.chunk.name, &piece.members);
            let own = self.by_line.get(&(piece.chunk.name_line, builder.name(name)));
            within = own.copied().unwrap_or(within);
        }
        // A closure has no chunk, but the call that takes the name knows it.
        let call = self.site_up_to(place).filter(|site| site.line >= first_line);
        (call.map_or(within, |site| site.within), name)
    }

    /// What the name at `place` stands for. It may be a definition's own, or stand in a string.
    fn value(
        &self,
        builder: &mut ReferencesBuilder,
        name: NameIndex,
        place: Place,
    ) -> Option<TermIndex> {
        let site = self.site_up_to(place).filter(|site| (site.line, site.column) == place);
        let Some(site) = site else {
            let at = self.by_line.get(&(place.0, name)).or(self.by_name.get(&name))?;
            return Some(builder.term(Term::Definition(*at)));
        };
        Some(match builder.references.terms[site.term as usize] {
            Term::Call { callee: named, .. } | Term::Value(named)
                if site.kind != LinkKind::Call =>
            {
                named
            }
            _ => site.term,
        })
    }

    /// A function without a name that starts in this line takes the one that it is registered by.
    fn closure(
        &self,
        builder: &mut ReferencesBuilder,
        name: NameIndex,
        line: u32,
    ) -> Option<TermIndex> {
        let at =
            *self.by_line.get(&(line, 0)).filter(|_| !self.by_line.contains_key(&(line, name)))?;
        let closure = &mut builder.references.definitions[at as usize];
        if closure.name != 0 {
            return None;
        }
        (closure.name, closure.flags) = (name, closure.flags.with(Flags::LOCAL));
        Some(builder.term(Term::Definition(at)))
    }
}
