//! The rules in force in one folder, and what they say about each thing in it.

use std::{collections::BTreeMap, rc::Rc};

use dowse_types::{Settings, Skipped};
use serde::{Deserialize, Serialize};

use crate::{
    Error,
    encoding::{NOT_TEXT, is_binary, text_of},
    git::GitRules,
    names::{FileName, SkipReason},
    path::join,
    patterns::{Case, Patterns, Rule, innermost},
    rule_files::DOWSEIGNORE,
    settings::{SETTINGS_FILE, spellings_of},
};

/// What the user chose outside the project's own files, such as in the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default)]
pub struct Overrides {
    /// Added to the `include` of `.dowse.json`.
    pub include: Vec<String>,
    /// Added to the `exclude` of `.dowse.json`.
    pub exclude: Vec<String>,
    /// The exact paths of files and folders to take, whatever would skip them.
    pub force: Vec<String>,
}

impl Overrides {
    /// What `exclude` leaves out of `paths`, as a walk would report it. No folder is needed.
    pub fn excluded<'a>(
        &self,
        paths: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<Vec<Skipped>, Error> {
        let mut scope = Scope::root(&Settings::default(), self, GitRules::default())?;
        scope.meet_names(paths.clone().flat_map(|path| path.split('/')))?;
        let mut excluded = BTreeMap::new();
        for path in paths {
            let folders = path.match_indices('/').map(|(slash, _)| (&path[..slash], true));
            let mut inherited = None;
            for (place, is_folder) in folders.chain([(path, false)]) {
                let rule = scope.exclude.deciding(place, is_folder).filter(|r| !r.is_negated());
                let is_whole = is_folder && !scope.wants_something_in(place);
                match rule.map(Rule::skip_reason).or(inherited.take()) {
                    _ if scope.force.iter().any(|forced| forced == place) => {}
                    Some(reason) if is_whole || !is_folder => {
                        excluded
                            .insert(place, Skipped { folder: is_folder, ..reason.on_file(place) });
                        break;
                    }
                    reason => inherited = reason,
                }
            }
        }
        Ok(excluded.into_values().collect())
    }

    /// Those of `paths` that one of `forced` took in and `force` does not, unless `skipped` has them.
    pub fn undone<'a>(
        &self,
        forced: &[String],
        paths: impl Iterator<Item = &'a str>,
        skipped: &[Skipped],
    ) -> Vec<Skipped> {
        let holds = |place: &str, path: &str| {
            path.strip_prefix(place).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let mut undone = BTreeMap::new();
        for path in paths {
            // The innermost override is the one that took it in.
            let places = forced.iter().chain(&self.force).filter(|place| holds(place, path));
            let place = places.max_by_key(|place| place.len());
            let Some(place) = place.filter(|place| !self.force.contains(place)) else { continue };
            let is_whole = !self.force.iter().any(|other| holds(place, other));
            let place = if is_whole { place.as_str() } else { path };
            if !skipped.iter().any(|skip| holds(&skip.path, place)) {
                let reason = SkipReason::ignored("its override was undone");
                undone.insert(place, Skipped { folder: place != path, ..reason.on_file(place) });
            }
        }
        undone.into_values().collect()
    }
}

/// What the user's rules say about a path.
pub(crate) enum Decision {
    /// Asked for by name, so that neither its name nor its content is held against it.
    Forced,
    Allowed,
    Skipped(SkipReason),
}

#[derive(Clone)]
pub(crate) struct Scope {
    include: Rc<Patterns>,
    exclude: Rc<Patterns>,
    force: Rc<[String]>,
    /// The outermost first.
    dowseignores: Vec<Rc<Patterns>>,
    pub git: GitRules,
    /// Whether `include` is empty or matched a folder above.
    is_included: bool,
    /// Set in a skipped folder that is walked only for something in it that the user asked for.
    inherited: Option<SkipReason>,
}

impl Scope {
    pub fn root(settings: &Settings, overrides: &Overrides, git: GitRules) -> Result<Self, Error> {
        let patterns = |key: &str, in_file: &[String], chosen: &[String]| {
            let mut rules = Vec::new();
            for (patterns, source) in [(in_file, SETTINGS_FILE), (chosen, "the project's settings")]
            {
                let place = format!("{key:?} in {source}");
                for pattern in patterns {
                    let texts = spellings_of(pattern)
                        .map_err(|cause| Error::UnreadableRules { path: place.clone(), cause })?;
                    let texts = texts.into_iter().filter(|text| !text.is_empty());
                    rules.extend(texts.map(|text| Rule::new(text, place.clone())));
                }
            }
            Patterns::new("", &format!("{key:?}"), rules, Case::Counts).map(Rc::new)
        };
        let include = patterns("include", &settings.include, &overrides.include)?;
        Ok(Self {
            is_included: include.rules().iter().all(Rule::is_negated),
            include,
            exclude: patterns("exclude", &settings.exclude, &overrides.exclude)?,
            force: overrides.force.iter().map(|path| path.trim_matches('/').to_owned()).collect(),
            dowseignores: Vec::new(),
            git,
            inherited: None,
        })
    }

    pub fn add_dowseignore(&mut self, folder: &str, bytes: &[u8]) -> Result<(), Error> {
        let path = join(folder, DOWSEIGNORE);
        if is_binary(bytes) {
            return Err(Error::UnreadableRules { path, cause: NOT_TEXT.to_owned() });
        }
        let patterns = Patterns::of_file(folder, &path, &text_of(bytes), Case::Counts)?;
        self.dowseignores.push(Rc::new(patterns));
        Ok(())
    }

    /// In Dowse's own patterns, brackets that spell out a real name mean that name. Not so in git's.
    pub fn meet_names<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Result<(), Error> {
        let names: Vec<&str> = names.filter(|name| name.contains('[')).collect();
        if names.is_empty() {
            return Ok(());
        }
        let mut own = self.dowseignores.iter_mut().chain([&mut self.include, &mut self.exclude]);
        own.try_for_each(|patterns| patterns.meet_names(&names))
    }

    /// The strongest rule decides: a forced path, `exclude`, `.dowseignore`, `include`, git.
    pub fn decide(&self, path: &str, is_folder: bool) -> Decision {
        let Self { include, exclude, force, .. } = self;
        if force.iter().any(|forced| forced == path) {
            return Decision::Forced;
        }
        if let Some(rule) = exclude.deciding(path, is_folder).filter(|rule| !rule.is_negated()) {
            return ignored_by(rule);
        }
        match innermost(&self.dowseignores, path, is_folder) {
            Some(rule) if !rule.is_negated() => return ignored_by(rule),
            // Whoever asks for `!*.json` has not thought of `secrets.json`.
            Some(rule)
                if !is_folder && !rule.gives_whole_name() && FileName::of(path).is_secret() => {}
            Some(rule) if rule.is_specific() => return Decision::Forced,
            _ => {}
        }
        let including = include.deciding(path, is_folder);
        if including.is_some_and(|rule| !rule.is_negated() && rule.spells_out(path)) {
            return Decision::Forced;
        }
        if let Some(reason) = &self.inherited {
            return Decision::Skipped(reason.clone());
        }
        let wanted = || include.rules().iter().filter(|rule| !rule.is_negated());
        if is_folder && wanted().any(|rule| rule.spells_out(path)) {
            return Decision::Forced;
        }
        if let Some(reason) = self.git.skip_reason(path, is_folder) {
            return Decision::Skipped(reason);
        }
        match (including, wanted().next()) {
            (Some(rule), _) if rule.is_negated() => ignored_by(rule),
            (None, Some(first))
                if !(self.is_included
                    || (is_folder && wanted().any(|rule| rule.may_match_inside(path)))) =>
            {
                Decision::Skipped(SkipReason::ignored(format!("not matched by {}", first.place)))
            }
            _ => Decision::Allowed,
        }
    }

    /// Whether the user asked for something inside `folder` by spelling out its path.
    pub fn wants_something_in(&self, folder: &str) -> bool {
        let is_inside =
            |path: &String| path.strip_prefix(folder).is_some_and(|r| r.starts_with('/'));
        self.force.iter().any(is_inside)
            || self.dowseignores.iter().any(|patterns| {
                let folder = patterns.relative(folder);
                patterns.rules().iter().any(|rule| rule.is_negated() && rule.reaches_into(folder))
            })
    }

    /// The scope inside `folder`, before its own rule files are read.
    pub fn enter(&self, folder: &str, is_forced: bool, skipped: Option<SkipReason>) -> Self {
        let including = self.include.deciding(folder, true);
        let is_included = self.is_included
            || including.is_some_and(|rule| !rule.is_negated())
            || self.force.iter().any(|forced| forced == folder);
        let git = self.git.enter(folder, is_forced);
        Self { is_included, git, inherited: skipped, ..self.clone() }
    }

    pub fn skip_the_rest(&mut self, reason: SkipReason) {
        self.inherited = Some(reason);
    }
}

fn ignored_by(rule: &Rule) -> Decision {
    Decision::Skipped(rule.skip_reason())
}
