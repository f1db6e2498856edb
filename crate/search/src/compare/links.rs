//! Finds the uses that have lost what they led to.

use dowse_graph::{Confidence, Link, Symbol, SymbolId, SymbolKind};
use dowse_types::{LinkKind, words::identifiers};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Findings, Use,
    pairing::{Fate, Pairing},
    spelling::Spellings,
};
use crate::{Certainty, Result, text::some_of};

const UNFOLLOWED: &str = "Can no longer be followed, and may be broken";
const MAYBE_MEANT: &str = "May have meant something that the diff removes, or else a namesake";
const REBOUND: &str = "Now leads to another definition of the same name";

/// A file's links after the diff.
pub(super) struct LaterLinks<'c>(Vec<Link<'c>>);

/// What the diff has done to the file of a use.
struct Surroundings {
    before: Spellings,
    after: Spellings,
    has_new_wildcard: bool,
}

/// The state of one pass over the links.
#[derive(Default)]
pub(super) struct Losses<'c> {
    pub findings: Findings<'c>,
    /// Uses of members that were lost with the way to their owner. They are broken if that is.
    dependent: Vec<Use<'c>>,
    /// By file after the diff: the words on its added lines, with the numbers of those.
    added_words: FxHashMap<u32, FxHashMap<&'c str, Vec<u32>>>,
}

impl<'c> Pairing<'c> {
    pub(super) fn judge_links(&self) -> Result<Findings<'c>> {
        let (mut losses, routes) = (Losses::default(), self.route_changes());
        for (file, later_file) in self.files() {
            let (later, mut surroundings) = (self.later_links(later_file), None);
            for old in self.graphs().0.links_in(file).filter(|link| !link.targets.is_empty()) {
                if let Some(request) = self.as_request(&old, &routes) {
                    self.judge_request(request, &later, &mut losses.findings);
                    continue;
                }
                let Some(line) = self.later_line(file, old.line) else { continue };
                let new = later.like(line, &old);
                if self.is_intact(&old, new) {
                    continue;
                }
                let is_edited = self.new_file(later_file).is_some();
                if is_edited && surroundings.is_none() {
                    surroundings = Some(self.surroundings(file, later_file)?);
                }
                let place = self.later_use(&old, later_file, line);
                let is_respelled = surroundings.as_ref().is_some_and(|it| it.respells(&old, line));
                // Within one file, a use may be spelled by its very definition, as a component's are.
                let mut is_orphan = || {
                    let target = old.targets[0];
                    self.fate(target) == Fate::Removed
                        && self.graphs().0.file_of(target) == file
                        && !self.is_owner_gone(&self.graphs().0.symbol(target))
                        && !self.added_words(later_file, &mut losses).contains_key(old.name)
                };
                if !is_respelled || self.is_half_mended(&old) || is_orphan() {
                    let has_wildcard = surroundings.as_ref().is_some_and(|it| it.has_new_wildcard);
                    self.judge(&old, place.unless(is_respelled || has_wildcard), new, &mut losses);
                }
            }
        }
        self.judge_added_lines(&mut losses)?;
        self.judge_overriders(&mut losses.findings);
        let mut findings = self.with_dependents(losses);
        self.judge_addresses(&routes, &mut findings)?;
        findings.notes.extend(routes.note());
        findings.notes.extend(self.mentions_left(&findings)?);
        Ok(findings)
    }

    pub(super) fn later_links(&self, file: u32) -> LaterLinks<'c> {
        LaterLinks(self.graphs().1.links_in(file).collect())
    }

    /// The use that a link makes, if it stands at this place after the diff.
    pub(super) fn later_use(&self, old: &Link<'c>, file: u32, line: u32) -> Use<'c> {
        Use { file, line, from: self.successor(old.from), ..Use::of(old, old.targets[0]) }
    }

    /// Whether the diff has taken nothing from a link.
    pub(super) fn is_intact(&self, old: &Link, new: Option<&Link>) -> bool {
        let is_there = |&id: &SymbolId| {
            let later = self.successor(id);
            new.zip(later).is_some_and(|(new, later)| new.targets.contains(&later))
        };
        if old.confidence != Confidence::Resolved {
            return old.targets.iter().all(|id| !self.is_gone(*id) || is_there(id));
        }
        new.is_some_and(|new| match new.confidence {
            Confidence::Resolved => is_there(&old.targets[0]) || !self.is_gone(old.targets[0]),
            // A new overload or namesake only makes it harder to tell.
            _ => is_there(&old.targets[0]) && new.targets.iter().any(|&id| self.is_new(id)),
        })
    }

    /// `place` is the use of `old` after the diff, and `new` its link there, if it has one.
    pub(super) fn judge(
        &self,
        old: &Link<'c>,
        place: Use<'c>,
        new: Option<&Link<'c>>,
        losses: &mut Losses<'c>,
    ) {
        let (before, after) = self.graphs();
        let targets = new.map_or(&[][..], |new| new.targets);
        let gone = old.targets.iter().copied().find(|&id| self.is_gone(id));
        let place = Use { target: gone.unwrap_or(place.target), ..place };
        let target = before.symbol(place.target);
        let is_rewritten = targets.iter().any(|&id| self.is_new(id));
        let is_resolved = new.is_some_and(|new| new.confidence == Confidence::Resolved);

        if old.confidence != Confidence::Resolved {
            let are_all_gone = old.targets.iter().all(|&id| self.is_gone(id)) && !old.is_cut;
            match are_all_gone && targets.is_empty() && !self.is_owner_gone(&target) {
                true => losses.findings.broken.push((place, self.cause(&place))),
                false if is_rewritten => {}
                false => losses.findings.unjudged.push((place, Some(MAYBE_MEANT))),
            }
        } else if is_rewritten && (is_resolved || self.is_member(&target)) {
            losses.findings.unjudged.push((place, None));
        } else if is_resolved && new.is_some_and(|new| self.has_fallen_back(&target, new)) {
            losses.findings.broken.push((place, self.cause(&place)));
        } else if is_resolved && self.is_left_over(&target, targets[0]) {
            losses.findings.broken.push((place.unless(true), self.cause(&place)));
        } else if is_resolved {
            // Whoever deletes an override or a duplicate means this. Whoever renames one seldom does.
            if matches!(self.fate(target.id), Fate::Renamed(_)) {
                let Symbol { file, line, .. } = after.symbol(targets[0]);
                let (name, path) = (self.after.name_of(targets[0]), self.later_path(file));
                let reason =
                    format!("{}, so this reaches {name} at {path}:{line}", self.cause(&place));
                losses.findings.broken.push((place.unless(true), reason));
            } else {
                losses.findings.unjudged.push((place, Some(REBOUND)));
            }
        } else if self.is_member(&target) && !self.is_half_mended(old) {
            losses.dependent.push(place);
        } else {
            let is_moved = self.is_moved(target.file) || self.is_moved(old.file);
            let is_doubtful = match self.fate(target.id) {
                Fate::Kept(_) => !is_moved && old.kind != LinkKind::Import,
                Fate::Removed => {
                    self.is_unread(target.file) || self.may_be_provided(&target, losses)
                }
                Fate::Renamed(_) | Fate::Moved(_) => false,
            };
            let reason = match gone.is_none() && !self.is_moved(target.file) && is_moved {
                true => format!("this file was moved away from {}", self.earlier_path(target.file)),
                false => self.cause(&place),
            };
            losses.findings.broken.push((place.unless(is_doubtful), reason));
        }
    }

    /// What has happened to the target of a use.
    pub(super) fn cause(&self, place: &Use) -> String {
        let (before, after) = self.graphs();
        let Symbol { id, file, kind, .. } = before.symbol(place.target);
        let (name, path) = (self.before.name_of(id), self.earlier_path(file));
        match (self.fate(id), self.later_file(file)) {
            (Fate::Renamed(new), _) => format!("{name} was renamed to {}", after.symbol(new).name),
            (Fate::Moved(new), _) => {
                format!("{name} was moved to {}", self.later_path(after.file_of(new)))
            }
            (_, None) if kind == SymbolKind::File => format!("{path} was deleted"),
            (_, None) => format!("{name} was deleted with {path}"),
            (Fate::Removed, _) => format!("{name} was removed"),
            (_, Some(later)) if self.is_moved(file) => {
                format!("{path} was moved to {}", self.later_path(later))
            }
            _ => format!("{name} is no longer found from here"),
        }
    }

    pub(super) fn earlier_path(&self, file: u32) -> String {
        self.before.shown_path(self.before.numbered(file))
    }

    pub(super) fn later_path(&self, file: u32) -> String {
        self.after.shown_path(self.after.numbered(file))
    }

    fn surroundings(&self, file: u32, later: u32) -> Result<Surroundings> {
        let before = Spellings::of(self.before.numbered(file), None)?;
        let after = Spellings::of(self.after.numbered(later), Some(&before))?;
        let has_new_wildcard = after.wildcard_lines().any(|line| self.is_added(later, line));
        Ok(Surroundings { before, after, has_new_wildcard })
    }

    /// Whether a use that was led elsewhere may have followed its target, and kept the old name.
    pub(super) fn is_half_mended(&self, old: &Link) -> bool {
        let target = self.graphs().0.symbol(old.targets[0]);
        match self.fate(target.id) {
            Fate::Renamed(_) => true,
            Fate::Removed => self.is_member(&target) && !self.is_owner_gone(&target),
            Fate::Kept(_) | Fate::Moved(_) => false,
        }
    }

    /// Whether a link has only what was around its target: the controller of a route, or the file of
    /// a default import.
    fn has_fallen_back(&self, gone: &Symbol, new: &Link) -> bool {
        let now = self.graphs().1.symbol(new.targets[0]);
        self.is_owner_among(gone.id, new)
            || now.kind == SymbolKind::File && Some(now.file) == self.later_file(gone.file)
    }

    /// Whether only an assignment passes for a definition now, as `this.save = this.save.bind(this)` does.
    fn is_left_over(&self, gone: &Symbol, now: SymbolId) -> bool {
        let is_field = self.graphs().1.symbol(now).kind == SymbolKind::Field;
        !self.has_past(now) || is_field && gone.kind == SymbolKind::Function
    }

    /// Whether uses reach it through a value or a type.
    fn is_member(&self, symbol: &Symbol) -> bool {
        let owner = symbol.owner.map(|owner| self.graphs().0.symbol(owner).kind);
        matches!(symbol.kind, SymbolKind::Field | SymbolKind::Property)
            || owner.is_some_and(|owner| owner != SymbolKind::Function)
    }

    fn is_owner_gone(&self, symbol: &Symbol) -> bool {
        let is_lost = |owner| self.successor(owner).is_none();
        self.is_member(symbol)
            && symbol.owner.map_or_else(|| self.later_file(symbol.file).is_none(), is_lost)
    }

    /// Whether a library may now give what a removed definition gave. It does for a method that
    /// handed on to its supertype's, and for one that a line such as `attr_reader :name` replaces.
    fn may_be_provided(&self, symbol: &Symbol<'c>, losses: &mut Losses<'c>) -> bool {
        let (before, after) = self.graphs();
        let calls = before.callees(symbol.id);
        let hands_on = calls.iter().any(|call| call.is_super && call.name == symbol.name);
        let Some(file) = self.later_file(symbol.file) else { return hands_on };
        let lines = self.added_words(file, losses).get(symbol.name);
        let is_used_on = |line: u32| {
            after.links_in(file).any(|link| link.line == line && link.name == symbol.name)
        };
        hands_on || lines.and_then(|lines| lines.first()).is_some_and(|&line| !is_used_on(line))
    }

    fn added_words<'l>(
        &self,
        file: u32,
        losses: &'l mut Losses<'c>,
    ) -> &'l FxHashMap<&'c str, Vec<u32>> {
        losses.added_words.entry(file).or_insert_with(|| {
            let mut words = FxHashMap::<_, Vec<u32>>::default();
            for (line, text) in self.added_lines(file) {
                identifiers(text).for_each(|word| words.entry(word).or_default().push(line));
            }
            words
        })
    }

    /// A method that keeps the old name of a renamed one no longer overrides it.
    fn judge_overriders(&self, findings: &mut Findings<'c>) {
        let (before, after) = self.graphs();
        for target in self.gone().filter(|&id| matches!(self.fate(id), Fate::Renamed(_))) {
            for heir in before.overriders(target) {
                let Fate::Kept(Some(id)) = self.fate(heir) else { continue };
                let Symbol { file, line, name, .. } = after.symbol(id);
                let (kind, from, confidence) = (LinkKind::Inherit, Some(id), Certainty::Resolved);
                let place = Use { file, line, column: 0, name, kind, from, target, confidence };
                let reason = format!("{}, so this no longer overrides it", self.cause(&place));
                let is_doubtful = !after.overridden(id).is_empty();
                findings.broken.push((place.unless(is_doubtful), reason));
            }
        }
    }

    fn with_dependents(&self, Losses { mut findings, dependent, .. }: Losses<'c>) -> Findings<'c> {
        let graph = self.graphs().0;
        let (mut owners, mut files) = (FxHashMap::default(), FxHashMap::default());
        // The surest cause is put in last.
        let mut causes = Vec::from_iter(findings.broken.iter().map(|(place, _)| *place));
        causes.sort_by_key(|place| std::cmp::Reverse(place.confidence));
        let damaged = FxHashSet::from_iter(causes.iter().map(|cause| (cause.file, cause.from)));
        for cause in causes {
            let file = graph.file_of(cause.target);
            owners.insert(cause.target, cause);
            if self.is_moved(file) || self.later_file(file).is_none() {
                files.insert(file, cause);
            }
        }
        for place in dependent {
            const DEEPEST: usize = 16;
            let lineage = std::iter::successors(Some(place.target), |&id| graph.symbol(id).owner);
            let cause = lineage.skip(1).take(DEEPEST).find_map(|owner| owners.get(&owner));
            match cause.or_else(|| files.get(&graph.file_of(place.target))) {
                Some(cause) => {
                    let told = if self.is_gone(place.target) { &place } else { cause };
                    let is_doubtful = cause.confidence != Certainty::Resolved;
                    findings.broken.push((place.unless(is_doubtful), self.cause(told)));
                }
                // What a broken call gave is lost with it, and needs no word.
                None if damaged.contains(&(place.file, place.from)) => {}
                None => findings.unjudged.push((place, Some(UNFOLLOWED))),
            }
        }
        findings
    }

    /// Where the name of something that is gone still stands as text.
    fn mentions_left(&self, findings: &Findings) -> Result<Vec<String>> {
        const MOST_NAMES: usize = 20;
        let (before, after) = self.graphs();
        let gone = self.gone().map(|id| before.symbol(id)).filter(|symbol| {
            let is_free = symbol.owner.is_none_or(|owner| {
                before.symbol(owner).kind == SymbolKind::Type && self.successor(owner).is_some()
            });
            // An object's key may be a number, which any file may hold for reasons of its own.
            let is_word = symbol.name.contains(|letter: char| !letter.is_numeric());
            is_free && is_word && after.symbols_named(symbol.name).next().is_none()
        });
        let mut seen = FxHashSet::default();
        let names = Vec::from_iter(gone.map(|it| it.name).filter(|name| seen.insert(*name)));
        let known = findings.broken.iter().map(|(place, _)| (place.file, place.line)).collect();
        let mut notes = Vec::new();
        for &name in names.iter().take(MOST_NAMES) {
            let mentions = self.after.lines_with(&[name.to_owned()].into(), &known)?;
            let places =
                Vec::from_iter(mentions.iter().map(|it| format!("{}:{}", it.path, it.line)));
            notes.extend((!places.is_empty()).then(|| {
                format!("{name} is gone, and still stands as text at {}.", some_of(&places))
            }));
        }
        if let Some(rest) = names.get(MOST_NAMES..).filter(|rest| !rest.is_empty()) {
            notes.push(format!("Also gone, and not sought as text: {}.", some_of(rest)));
        }
        Ok(notes)
    }
}

impl<'c> LaterLinks<'c> {
    pub fn on(&self, line: u32) -> &[Link<'c>] {
        let start = self.0.partition_point(|link| link.line < line);
        &self.0[start..self.0.partition_point(|link| link.line <= line)]
    }

    /// The surest link of the name at this place. A name may be called and read at once.
    pub fn at(&self, line: u32, column: u32, name: &str, kind: LinkKind) -> Option<&Link<'c>> {
        let start = self.0.partition_point(|link| (link.line, link.column) < (line, column));
        let here = self.0[start..].iter().take_while(|it| (it.line, it.column) == (line, column));
        let is_route = |kind| kind == LinkKind::Route;
        let here = here.filter(|link| link.name == name && is_route(link.kind) == is_route(kind));
        here.min_by_key(|link| (link.targets.is_empty(), link.kind != kind, link.confidence))
    }

    /// For a link before the diff, whose line is kept.
    pub fn like(&self, line: u32, old: &Link) -> Option<&Link<'c>> {
        self.at(line, old.column, old.name, old.kind)
    }
}

impl Surroundings {
    /// Whether a kept line means something else now, as it does after its import was changed.
    fn respells(&self, old: &Link, line: u32) -> bool {
        let spelling = |side: &Spellings, line| {
            side.site(line, old.column, old.name).map(|site| side.spelling(site))
        };
        spelling(&self.before, old.line) != spelling(&self.after, line)
    }
}
