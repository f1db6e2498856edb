//! The walk through a folder that the page lists.

use dowse_intake::{Entry, Error, Overrides, RuleFile, Walked, limits};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::failure::Failure;
use crate::to_js;

#[wasm_bindgen]
pub struct Walker {
    walker: dowse_intake::Walker,
    /// Those of the folder that is visited next.
    rule_files: Vec<RuleFile>,
}

#[wasm_bindgen]
impl Walker {
    #[wasm_bindgen(constructor)]
    pub fn new(overrides: Ts<Overrides>) -> Result<Self, Failure> {
        Ok(Self { walker: dowse_intake::Walker::new(overrides.to_rust()?), rule_files: Vec::new() })
    }

    /// The paths of the files to add, or to miss, right before visiting `folder`.
    #[wasm_bindgen(js_name = ruleFiles)]
    pub fn rule_files(folder: &str, entries: Vec<Ts<Entry>>) -> Result<Vec<String>, Failure> {
        Ok(dowse_intake::Walker::rule_files(folder, &entries_of(&entries)?))
    }

    /// How much of a rule file to read: enough to tell that it is too large.
    #[wasm_bindgen(js_name = ruleFileBytes)]
    pub fn rule_file_bytes() -> u32 {
        limits::RULE_FILE_BYTES as u32 + 1
    }

    #[wasm_bindgen(js_name = addRuleFile)]
    pub fn add_rule_file(&mut self, path: String, bytes: Vec<u8>) {
        self.rule_files.push(RuleFile { path, bytes });
    }

    /// Fails, since going on could index what the file keeps out. Only git's own need not exist.
    #[wasm_bindgen(js_name = missRuleFile)]
    pub fn miss_rule_file(&self, path: String, cause: String) -> Result<(), Failure> {
        if path.ends_with(".git/info/exclude") {
            return Ok(());
        }
        Err(Error::UnreadableRules { path, cause }.into())
    }

    /// Returns the subfolders to visit too. The root is `""`.
    pub fn visit(&mut self, folder: &str, entries: Vec<Ts<Entry>>) -> Result<Vec<String>, Failure> {
        let rule_files = std::mem::take(&mut self.rule_files);
        Ok(self.walker.visit(folder, &entries_of(&entries)?, &rule_files)?)
    }

    #[wasm_bindgen(js_name = giveUp)]
    pub fn give_up(&mut self, folder: &str, cause: &str) -> Result<(), Failure> {
        Ok(self.walker.give_up(folder, cause)?)
    }

    pub fn finish(self) -> Result<Ts<Walked>, Failure> {
        to_js(&self.walker.finish())
    }
}

fn entries_of(entries: &[Ts<Entry>]) -> Result<Vec<Entry>, tsify::Error> {
    entries.iter().map(Ts::to_rust).collect()
}
