//! Measures masking on real projects: `cargo run --release -p dowse-syntax --example planting -- FOLDER…`
//!
//! Prints each line that is masked in the projects as they are, for a reader to judge. Then plants
//! secrets in two ways, and prints those that leak: each form once in each project, and a password
//! wherever a project has a stand-in for one. `FORMS` may name another list than `forms.txt`.
//!
//! With `--vocabulary` before the folders, it prints the words that they share instead.

mod forms;
mod stand_ins;
mod vocabulary;

use std::{env, fs, path::PathBuf};

use dowse_intake::{Entry, EntryKind, Files, Folders, Overrides};
use dowse_secrets::{mask_file, mask_parsed};
use dowse_syntax::Parser;
use fastrand::Rng;

use crate::forms::Form;

/// Secrets are planted in files up to this size, which keeps a run short.
const LARGEST_HOST: usize = 8 * 1024;

struct File {
    path: String,
    text: String,
    /// The lines before which a top-level chunk starts.
    seams: Vec<usize>,
}

fn main() {
    if env::args().nth(1).is_some_and(|flag| flag == "--vocabulary") {
        return vocabulary::print(env::args().skip(2).map(|folder| Folder(folder.into()).files()));
    }
    let own = env::var("FORMS").map(|path| &*fs::read_to_string(path).expect("the forms").leak());
    let forms = forms::parse(own.unwrap_or(include_str!("forms.txt")));
    let mut parser = Parser::new(dowse_grammars::find);
    let mut rng = Rng::with_seed(16);
    let (mut lines, mut masked, mut planted, mut leaked) = (0, 0, 0, 0);
    let (mut replaced, mut shown) = (0, 0);
    for folder in env::args().skip(1) {
        let mut files = Folder(PathBuf::from(&folder)).files();
        for file in &mut files {
            lines += file.text.lines().count();
            masked += report_masks(&mut parser, &folder, file);
            for leaks in stand_ins::replace(&mut parser, &file.path, &file.text) {
                replaced += 1;
                shown += usize::from(leaks);
            }
        }
        planted += forms.len();
        leaked += forms.iter().filter(|form| leaks(&mut parser, &mut rng, form, &files)).count();
    }
    let share = 100.0 * (planted - leaked) as f64 / planted.max(1) as f64;
    println!("{masked} of {lines} lines are masked without planting");
    println!("{shown} of {replaced} passwords leak in the place of a stand-in");
    println!("{leaked} of {planted} secrets in {} forms leak: {share:.1}% masked", forms.len());
}

fn report_masks(parser: &mut Parser, folder: &str, file: &mut File) -> usize {
    let outline = parser.parse(&file.path, &file.text).outline;
    let top = outline.chunks.iter().filter(|chunk| chunk.parent == Some(0));
    let lines = Vec::from_iter(file.text.lines());
    let starts = top.skip(1).map(|chunk| chunk.lines.start as usize - 1);
    file.seams = starts.filter(|&at| !lines[at].starts_with([' ', '\t'])).collect();
    let masked = mask_parsed(&file.path, &file.text, &outline.sensitive);
    assert_eq!(masked.lines().count(), file.text.lines().count(), "{}", file.path);
    if *masked != file.text {
        assert_eq!(mask_file(&file.path, &masked), masked, "{}", file.path);
    }
    let lines = (1..).zip(file.text.lines().zip(masked.lines()));
    let changed = Vec::from_iter(lines.filter(|(_, (line, masked))| line != masked));
    for (number, (line, masked)) in &changed {
        let same = line.bytes().zip(masked.bytes()).take_while(|(a, b)| a == b).count();
        let (before, after) = line.split_at(line.floor_char_boundary(same));
        let before = before[before.ceil_char_boundary(same.saturating_sub(60))..].trim_start();
        println!("masked\t{folder}/{}:{number}\t{before}»{after:.50}", file.path);
    }
    changed.len()
}

/// Plants in one of the project's files of the form's kind, or in a new one if it has none.
fn leaks(parser: &mut Parser, rng: &mut Rng, form: &Form, files: &[File]) -> bool {
    let ending = &form.file[form.file.rfind('.').unwrap_or(0)..];
    let fits = |file: &&File| file.path.ends_with(ending) && file.text.len() <= LARGEST_HOST;
    let new = File { path: form.file.into(), text: String::new(), seams: Vec::new() };
    let host = rng.choice(Vec::from_iter(files.iter().filter(fits))).unwrap_or(&new);
    let mut lines = Vec::from_iter(host.text.lines());
    let at = rng.choice(&host.seams).map_or(lines.len(), |&seam| seam);
    let planted = form.fill(rng);
    let is_php = lines.first().is_some_and(|line| line.starts_with("<?php"));
    let addition = if is_php { planted.text.trim_start_matches("<?php") } else { &planted.text };
    lines.insert(at, addition);
    let text = lines.join("\n") + "\n";
    let outline = parser.parse(&host.path, &text).outline;
    let masked = mask_parsed(&host.path, &text, &outline.sensitive);
    let left = Vec::from_iter(masked.lines().skip(at).take(addition.lines().count())).join("\n");
    let leaks = form.leaks(&planted.value, &left);
    if leaks {
        println!("leaked\t{}\t{}", host.path, left.replace('\n', "⏎"));
    }
    leaks
}

struct Folder(PathBuf);

impl Folder {
    /// The files that Dowse would index.
    fn files(mut self) -> Vec<File> {
        let walked = dowse_intake::walk(&mut self, Overrides::default()).expect("a project");
        let files = walked.listing.files.into_iter().filter_map(|entry| {
            let text = dowse_intake::decode(&entry, &fs::read(self.0.join(&entry.path)).ok()?);
            Some(File { path: entry.path, text: text.ok()?, seams: Vec::new() })
        });
        files.collect()
    }
}

impl Files for Folder {
    fn read_start(&mut self, path: &str, most: u64) -> Result<Option<Vec<u8>>, String> {
        let bytes = fs::read(self.0.join(path)).ok();
        Ok(bytes.map(|bytes| bytes.into_iter().take(most as usize).collect()))
    }
}

impl Folders for Folder {
    fn list(&mut self, folder: &str) -> Result<Vec<Entry>, String> {
        let entries = fs::read_dir(self.0.join(folder)).map_err(|error| error.to_string())?;
        let entries = entries.flatten().filter_map(|entry| {
            let metadata = entry.metadata().ok().filter(|metadata| !metadata.is_symlink())?;
            let kind = if metadata.is_dir() { EntryKind::Folder } else { EntryKind::File };
            let name = entry.file_name().into_string().ok()?;
            Some(Entry { name, kind, size: metadata.len(), modified: 0 })
        });
        Ok(entries.collect())
    }
}
