//! Takes an answer through each check, and holds its quotes against its citations.

use dowse_index::File;
use dowse_languages::Language;
use dowse_search::{Result, Span};

use super::block::{self, Attribution, Role};
use super::citation::{self, Citation};
use super::given::{self, Given, Outcome};
use super::inline::{Quotes, covers};
use super::name::{self, Names};
use super::passage::{Passage, passages};
use super::project::Project;
use super::quote::{self, Claim};
use super::{AnswerCheckRequest, Finding, Piece, Subject, Verdict, compare, describe};

const AKIN: &[&[&str]] = &[&["javascript", "typescript", "tsx", "vue", "svelte"], &["c", "cpp"]];

/// Each finding has one start, which counts bytes.
pub(super) fn review(project: &Project, request: &AnswerCheckRequest) -> Result<Vec<Finding>> {
    let (passages, citations) = read(project, &request.question, &request.pieces);
    let mut review = Review::new(project, request, &passages, citations)?;
    let mut blocks = Vec::new();
    for at in 0..passages.len() {
        blocks.push(review.block(at)?);
    }

    let mut names = Names::new(project, request.asked());
    for turn in &request.earlier {
        let (passages, citations) = read(project, &turn.question, &turn.pieces);
        for (at, passage) in passages.iter().enumerate() {
            let attribution = block::attribution(&passages, &citations, at);
            let role = block::role(&passages, at, attribution, &[]);
            if role != Some(Role::Quote) || attribution.is_none() {
                names.learn(passage, role);
            }
        }
    }
    for (passage, block) in passages.iter().zip(&blocks) {
        if block.as_ref().is_none_or(|(_, finding)| finding.verdict == Verdict::Unsourced) {
            names.learn(passage, block.as_ref().map(|(role, _)| *role));
        }
    }

    let mut quotes = Quotes::new(&review.given);
    let mut findings = Vec::new();
    for (at, (passage, block)) in passages.iter().zip(blocks).enumerate() {
        let citations = &review.citations[at];
        let role = block.as_ref().map(|(role, _)| *role);
        let mut cited = Vec::new();
        for (citation, outcome) in citations.iter().zip(&review.outcomes[at]) {
            if let Outcome::Given(file) = outcome {
                cited.push((citation, *file));
            }
            match outcome {
                Outcome::Given(file) if citation.ranges.is_empty() => {
                    findings.push(file_link(passage, citation, file));
                }
                Outcome::Unknown if citation.ranges.is_empty() && citation.files.is_empty() => {
                    if role.is_none_or(|role| role == Role::Quote) {
                        findings.extend(names.check_file(passage, citation.at.clone())?);
                    }
                }
                _ => findings.extend(given::findings(passage, citation, outcome)),
            }
        }
        match block {
            Some((_, finding)) if finding.verdict != Verdict::Unsourced => findings.push(finding),
            Some((_, finding)) => {
                findings.push(finding);
                findings.extend(names.check(passage, citations, role)?);
            }
            None => {
                findings.extend(quotes.check(passage, &cited)?);
                findings.extend(names.check(passage, citations, role)?);
            }
        }
    }
    Ok(findings)
}

/// An answer's passages, and the citations of each.
fn read<'a, 'p>(
    project: &Project<'a>,
    question: &str,
    pieces: &'p [Piece],
) -> (Vec<Passage<'p>>, Vec<Vec<Citation<'a>>>) {
    let mut passages = passages(question, pieces);
    let citations: Vec<_> = passages.iter().map(|it| citation::find(project, it)).collect();
    for (passage, citations) in passages.iter_mut().zip(&citations) {
        let of_lines = citations.iter().filter(|citation| !citation.ranges.is_empty());
        passage.cited = of_lines.map(|citation| citation.at.start).collect();
    }
    (passages, citations)
}

struct Review<'a, 'p> {
    project: &'p Project<'a>,
    request: &'p AnswerCheckRequest,
    given: Given<'a, 'p>,
    passages: &'p [Passage<'p>],
    /// Those of each passage.
    citations: Vec<Vec<Citation<'a>>>,
    outcomes: Vec<Vec<Outcome<'a>>>,
}

impl<'a, 'p> Review<'a, 'p> {
    fn new(
        project: &'p Project<'a>,
        request: &'p AnswerCheckRequest,
        passages: &'p [Passage<'p>],
        citations: Vec<Vec<Citation<'a>>>,
    ) -> Result<Self> {
        let given = Given::new(project, request);
        let mut recent = None::<&File>;
        let mut outcomes = Vec::new();
        for (passage, citations) in passages.iter().zip(&citations) {
            let mut own = Vec::new();
            for citation in citations {
                let outcome = match citation.ranges.is_empty() {
                    true => only_file(&given, &citation.files, recent),
                    false => given.check(passage, citation, recent.as_slice())?,
                };
                if let Outcome::Given(file) = outcome {
                    recent = Some(file);
                }
                own.push(outcome);
            }
            outcomes.push(own);
        }
        Ok(Self { project, request, given, passages, citations, outcomes })
    }

    /// Checks the block at `at`, if it is one. A true quote from elsewhere fails its citation.
    fn block(&mut self, at: usize) -> Result<Option<(Role, Finding)>> {
        let passage = &self.passages[at];
        if passage.block.is_none() {
            return Ok(None);
        }
        let attribution = block::attribution(self.passages, &self.citations, at);
        let cited = attribution.map(|it| &self.citations[it.passage][it.citation]);
        let files = match attribution.map(|it| &self.outcomes[it.passage][it.citation]) {
            Some(Outcome::Given(file)) => vec![*file],
            _ => cited.map(|citation| citation.files.clone()).unwrap_or_default(),
        };
        let is_announced = block::is_announced(self.passages, at);
        let is_located = is_announced || attribution.is_some_and(|it| it.is_exact);
        let role = match block::role(self.passages, at, attribution, &files) {
            Some(Role::Quote) if self.is_new_code(passage, is_located) => Role::Example,
            Some(role) if !self.is_the_users(&passage.text) => role,
            _ => Role::Proposal,
        };
        let lines = cited.into_iter().flat_map(Citation::lines).collect();
        let is_attributed = attribution.is_some() || is_announced;
        let claim = Claim { role, is_attributed, files: &files, lines };
        let heading =
            if self.citations[at].is_empty() { "" } else { citation::heading_of(&passage.text) };
        let code = &passage.text[heading.len()..];
        let finding = quote::check(self.project, passage, code, &claim, &self.given.files)?;

        let place = finding.place.as_ref().filter(|_| finding.verdict == Verdict::Verified);
        if let Some((attribution, place)) = attribution.zip(place)
            && attribution.is_exact
            && matches!(role, Role::Quote | Role::Example)
            && !self.is_cited(attribution, place)
        {
            let outcome = &mut self.outcomes[attribution.passage][attribution.citation];
            if matches!(outcome, Outcome::Given(_)) {
                let fault = format!("is not where the quoted code is: that is {}", describe(place));
                *outcome = Outcome::Wrong(fault);
            }
        }
        Ok(Some((role, finding)))
    }

    /// Whether any citation of the passage that introduces a quote has its place.
    fn is_cited(&self, Attribution { passage, .. }: Attribution, place: &Span) -> bool {
        let mut all = self.citations[passage].iter().zip(&self.outcomes[passage]);
        let has_lines = self.citations[passage].iter().any(|it| !it.ranges.is_empty());
        all.any(|(citation, outcome)| {
            let Outcome::Given(file) = outcome else { return false };
            file.path() == place.path
                && (!has_lines || citation.lines().any(|it| covers(file, it, place.lines())))
        })
    }

    /// Whether a block is in a language that the model was not shown, or defines something new and
    /// is not said to be the project's.
    fn is_new_code(&self, block: &Passage, is_located: bool) -> bool {
        let fence = block.block.and_then(|piece| Language::named(&piece.language));
        // Models take JavaScript for TypeScript, and C for C++.
        let is_akin = |fence: &Language, file: &File| {
            let both = [fence.name, file.language()];
            both[0] == both[1] || AKIN.iter().any(|kin| both.iter().all(|name| kin.contains(name)))
        };
        let is_translated = fence.is_some_and(|fence| {
            !self.given.files.is_empty()
                && !self.given.files.iter().any(|file| is_akin(fence, file))
        });
        let is_unknown = |name| self.project.definitions(name).next().is_none();
        let is_new = name::defined_in(&block.text).next().is_some_and(is_unknown);
        is_translated || is_new && !is_located
    }

    fn is_the_users(&self, code: &str) -> bool {
        let code = compare::compact(code);
        self.request.asked().any(|question| compare::compact(question).contains(&code))
    }
}

/// The file that a name without lines means, if that is clear.
fn only_file<'a>(given: &Given, files: &[&'a File], recent: Option<&File>) -> Outcome<'a> {
    let seen: Vec<&File> = files.iter().copied().filter(|file| given.has(file)).collect();
    match (files, &seen[..]) {
        (&[file], _) | (_, &[file]) => Outcome::Given(file),
        _ => (files.iter().find(|file| recent.is_some_and(|it| it.id == file.id)))
            .map_or(Outcome::Unknown, |file| Outcome::Given(file)),
    }
}

fn file_link(passage: &Passage, citation: &Citation, file: &File) -> Finding {
    let message = format!("Opens {}.", file.path());
    let link =
        Finding::at(passage, citation.mark.clone(), Subject::File, Verdict::Verified, message);
    Finding { file: Some(file.path().to_owned()), ..link }
}
