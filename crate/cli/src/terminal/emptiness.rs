//! Says why a project has nothing to search.

use std::collections::BTreeMap;

use dowse_engine::Project;
use dowse_types::SkipCause;

use super::counted;

pub fn why_empty(project: &Project) -> Option<String> {
    let (index, name) = (project.snapshot(), project.record().name);
    if !index.files().is_empty() {
        return None;
    }
    Some(match index.skipped() {
        [] => format!("{name} is empty: there are no files to index"),
        [only] => format!("{name} has no text to index; {}: {}", only.path, only.reason),
        skipped => {
            let mut counts = BTreeMap::<_, usize>::new();
            skipped.iter().for_each(|skip| *counts.entry(word_for(skip.cause)).or_default() += 1);
            let counts: Vec<String> =
                counts.iter().map(|(word, n)| format!("{n} {word}")).collect();
            let (all, counts) = (counted(skipped.len(), "path"), counts.join(", "));
            format!(
                "{name} has no text to index: all {all} are skipped ({counts}); see `dowse files`"
            )
        }
    })
}

fn word_for(cause: SkipCause) -> &'static str {
    match cause {
        SkipCause::Ignored => "ignored",
        SkipCause::Binary => "binary",
        SkipCause::Minified => "minified",
        SkipCause::Generated => "generated",
        SkipCause::LockFile => "lock",
        SkipCause::Secret => "secret",
        SkipCause::TooLarge => "too large",
        SkipCause::Unreadable => "unreadable",
        SkipCause::Link => "linked",
    }
}
