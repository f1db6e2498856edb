//! The walk through a folder that the page lists.

use dowse_intake::{Entry, Fetched, Overrides, Walked};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::failure::Failure;
use crate::to_js;

#[wasm_bindgen]
pub struct Walker {
    walker: dowse_intake::Walker,
    fetched: Fetched,
}

#[derive(Serialize, Tsify)]
pub struct Lacking {
    paths: Vec<String>,
    /// How many bytes of each are enough.
    most: u32,
}

#[wasm_bindgen]
impl Walker {
    #[wasm_bindgen(constructor)]
    pub fn new(overrides: Ts<Overrides>) -> Result<Self, Failure> {
        Ok(Self {
            walker: dowse_intake::Walker::new(overrides.to_rust()?),
            fetched: Fetched::default(),
        })
    }

    /// The files to add, or to miss, before visiting `folder`. Ask until there are none.
    pub fn lacks(&mut self, folder: &str, entries: Vec<Ts<Entry>>) -> Result<Ts<Lacking>, Failure> {
        let lacking = self.walker.lacks(folder, &entries_of(&entries)?, &mut self.fetched);
        let most = lacking.values().copied().max().unwrap_or_default() as u32;
        to_js(&Lacking { paths: lacking.into_keys().collect(), most })
    }

    #[wasm_bindgen(js_name = addRuleFile)]
    pub fn add_rule_file(&mut self, path: String, bytes: Vec<u8>) {
        self.fetched.add(path, Ok(bytes));
    }

    #[wasm_bindgen(js_name = missRuleFile)]
    pub fn miss_rule_file(&mut self, path: String, cause: String) {
        self.fetched.add(path, Err(cause));
    }

    /// Returns the subfolders to visit too. The root is `""`.
    pub fn visit(&mut self, folder: &str, entries: Vec<Ts<Entry>>) -> Result<Vec<String>, Failure> {
        Ok(self.walker.visit(folder, &entries_of(&entries)?, &mut self.fetched)?)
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
