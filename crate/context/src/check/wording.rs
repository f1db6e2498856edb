//! Reads from an answer's words whether it claims a thing, denies it or proposes it.

use std::sync::LazyLock;

use dowse_index::terms::is_unspaced;
use dowse_search::text::fixed_regex;
use dowse_types::words::is_identifier_char;
use regex::Regex;
use rustc_hash::FxHashMap;

/// Stands for a span of code.
pub(super) const CODE: &str = "§";

/// The folders of a path are not words of the sentence.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(r"[A-Za-z0-9_.-]*/(?:[A-Za-z0-9_.-]*/[A-Za-z0-9_./-]*|[A-Za-z0-9_-]+\.[a-z]+)")
});

/// The phrases of each kind, spelled as [`Words`] spells them.
static CUES: LazyLock<FxHashMap<&str, Vec<String>>> = LazyLock::new(|| {
    let mut cues = FxHashMap::<_, Vec<_>>::default();
    for (kind, phrases) in entries(include_str!("cues.txt")) {
        cues.entry(kind)
            .or_default()
            .extend(phrases.split(" | ").map(|it| Words::of(it).spelled()));
    }
    cues
});

/// The `key: value` lines of a data file.
pub(super) fn entries(data: &str) -> impl Iterator<Item = (&str, &str)> {
    data.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "))
}

/// A kind of phrase. `cues.txt` says what each means.
#[derive(Clone, Copy)]
pub(super) struct Cue(&'static str);

impl Cue {
    const ABSENCE: Self = Self("absence");
    const ACTION: Self = Self("action");
    const ADVICE: Self = Self("advice");
    const ARTICLE: Self = Self("article");
    const CONJUNCTION: Self = Self("conjunction");
    const DENIAL: Self = Self("denial");
    const EXISTING: Self = Self("existing");
    const FILLER: Self = Self("filler");
    const INSTRUCTION: Self = Self("instruction");
    const LIBRARY: Self = Self("library");
    const LISTING: Self = Self("listing");
    const MEANS: Self = Self("means");
    const ORDER: Self = Self("order");
    const PLATFORM: Self = Self("platform");
    const PROPOSAL: Self = Self("proposal");
    const USE: Self = Self("use");
    const USERS: Self = Self("users");
    pub const CHANGE: Self = Self("change");
    pub const EXAMPLE: Self = Self("example");
    pub const KIND: Self = Self("kind");
    pub const LIKENESS: Self = Self("likeness");
    pub const MESSAGE: Self = Self("message");
    pub const OWN: Self = Self("own");
    pub const PRESENT: Self = Self("present");
    pub const REQUEST: Self = Self("request");
    pub const SETTING: Self = Self("setting");
    pub const SOURCE: Self = Self("source");
    pub const SUFFIX: Self = Self("suffix");
    pub const SUPPOSAL: Self = Self("supposal");
    pub const TURN: Self = Self("turn");
    pub const UNSEEN: Self = Self("unseen");

    fn phrases(self) -> impl Iterator<Item = &'static str> {
        CUES[self.0].iter().map(String::as_str)
    }
}

/// What an answer says of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stance {
    /// That the project has it.
    Claimed,
    /// That it could be used or may be met, wherever it comes from.
    Advised,
    Proposed,
    Denied,
    /// That it is the language's or a library's.
    Foreign,
}

/// What surrounds a sentence.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub in_proposal: bool,
    pub follows_proposal: bool,
    pub is_requested: bool,
    /// Whether it cites lines, and so speaks of the code as it is.
    pub is_cited: bool,
}

impl Stance {
    /// From the words of its sentence on either side.
    pub fn of(before: &Words, after: &Words, setting: Setting) -> Self {
        let (clause, rest) = (before.last_clause(), after.first_clause());
        let is_advice = match setting.is_cited {
            true => clause.has(Cue::ADVICE),
            false => {
                setting.follows_proposal
                    || setting.is_requested && !clause.last(2).has(Cue::INSTRUCTION)
                    || before.has(Cue::ADVICE)
                    || after.has(Cue::ADVICE)
                    || before.names_platform()
            }
        };
        if clause.has(Cue::DENIAL) || rest.without_list().first(6).has(Cue::ABSENCE) {
            Self::Denied
        } else if clause.last(2).has(Cue::EXISTING) {
            Self::Claimed
        } else if is_foreign(&clause, &rest) {
            Self::Foreign
        } else if setting.in_proposal
            || before.proposes()
            || clause.has(Cue::SUPPOSAL)
            || rest.has(Cue::SUPPOSAL)
        {
            if clause.last(1).has(Cue::USE) { Self::Advised } else { Self::Proposed }
        } else if is_advice {
            Self::Advised
        } else {
            Self::Claimed
        }
    }
}

fn is_foreign(before: &Words, after: &Words) -> bool {
    let (before, after) = (before.last(5), after.without_list().first(8));
    let is_platform = |word: &[String]| Words(word.to_vec()).has(Cue::PLATFORM);
    before.has(Cue::LIBRARY)
        || before.last(3).has(Cue::USERS)
        || after.has(Cue::LIBRARY)
        || before.0.windows(2).any(|pair| pair[1] == "s" && is_platform(&pair[..1]))
        || before.last(1).has(Cue::PLATFORM)
        || after.0.windows(2).any(|pair| pair[0] == "from" && is_platform(&pair[1..]))
}

/// Words in lower case, and marks of punctuation. A script without spaces has one for each letter.
#[derive(Clone, Default)]
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        // "Doesn't" and "can't" end in the same two words.
        let text =
            PATH.replace_all(text, CODE).to_lowercase().replace('’', "'").replace("n't", " n t");
        let mut words = Vec::<String>::new();
        let mut in_word = false;
        for c in text.chars() {
            let is_letter = is_identifier_char(c) && !is_unspaced(c);
            match words.last_mut() {
                Some(word) if in_word && is_letter => word.push(c),
                _ if c.is_whitespace() || c == '\'' => {}
                _ => words.push(c.into()),
            }
            in_word = is_letter;
        }
        Self(words)
    }

    pub fn has(&self, cue: Cue) -> bool {
        let spelled = self.spelled();
        cue.phrases().any(|phrase| spelled.contains(phrase))
    }

    /// Whether they suggest a change, or order one.
    pub fn proposes(&self) -> bool {
        let is_order = |clause: &[String]| {
            let mut words = (0..clause.len()).map(|at| Self(clause[at..=at].to_vec()));
            words.find(|word| !word.has(Cue::FILLER)).is_some_and(|word| word.has(Cue::ORDER))
        };
        self.has(Cue::PROPOSAL) || self.0.split(|word| ",:;".contains(word.as_str())).any(is_order)
    }

    /// Whether a name after them is the subject of its clause, or what some code acts on.
    pub fn leads_to_claim(&self) -> bool {
        let clause = self.last_clause();
        let is_light = |word: &String| {
            let word = Self(vec![word.clone()]);
            word.has(Cue::ARTICLE) || word.has(Cue::FILLER)
        };
        let start = clause.0.iter().rposition(|word| word == "→").map_or(0, |at| at + 1);
        // As in "is copied with".
        let is_passive = |words: &[String]| {
            words[0].ends_with("ed") && Self(words[1..].to_vec()).has(Cue::MEANS)
        };
        clause.0[start..].iter().all(is_light)
            || clause.last(3).0.windows(2).any(is_passive)
            || clause.last(4).has(Cue::ACTION)
    }

    /// "Express needs" and "on Android" do. "The Django view" does not.
    fn names_platform(&self) -> bool {
        (1..=self.0.len()).any(|end| {
            let words = Self(self.0[end.saturating_sub(2)..end].to_vec());
            words.last(1).has(Cue::PLATFORM) && !words.has(Cue::ARTICLE)
        })
    }

    /// How many are words rather than marks.
    pub fn count(&self) -> usize {
        self.0.iter().filter(|word| word.starts_with(is_identifier_char) || *word == CODE).count()
    }

    pub fn first(&self, count: usize) -> Self {
        Self(self.0.iter().take(count).cloned().collect())
    }

    pub fn last(&self, count: usize) -> Self {
        Self(self.0[self.0.len().saturating_sub(count)..].to_vec())
    }

    fn last_clause(&self) -> Self {
        let end = (0..self.0.len()).rfind(|&at| self.ends_clause(at));
        Self(self.0[end.map_or(0, |end| end + 1)..].to_vec())
    }

    fn first_clause(&self) -> Self {
        self.first((0..self.0.len()).find(|&at| self.ends_clause(at)).unwrap_or(self.0.len()))
    }

    /// Without the other names of a list that they start in.
    fn without_list(&self) -> Self {
        let is_listed = |word: &&String| [CODE, ",", "and", "or"].contains(&word.as_str());
        Self(self.0.iter().skip_while(is_listed).cloned().collect())
    }

    /// A comma or an "and" does, unless it is within a list of names.
    fn ends_clause(&self, at: usize) -> bool {
        if ![",", "and"].contains(&self.0[at].as_str()) {
            return Self(self.0[at..=at].to_vec()).has(Cue::CONJUNCTION);
        }
        let is_name = |word: Option<&String>| word.is_none_or(|word| word == CODE);
        let previous = self.0[..at].iter().rfind(|word| *word != ",");
        let next = Self(self.0[at + 1..].iter().take(3).cloned().collect()).spelled();
        let goes_on = Cue::LISTING.phrases().any(|phrase| next.starts_with(phrase));
        // As in "no Dagger, Hilt or…".
        let is_last_but_one =
            self.0[at] == "," && self.0.get(at + 2).is_some_and(|word| word == "or");
        !(goes_on || is_last_but_one || is_name(previous) && is_name(self.0.get(at + 1)))
    }

    fn spelled(&self) -> String {
        format!(" {} ", self.0.join(" "))
    }
}
