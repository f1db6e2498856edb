//! A Jupyter notebook as a script: its cells' text, without their outputs.
//!
//! Jupyter saves each line of a cell on a line of its own. It stays on that line here, so that line
//! numbers agree with the file. Only where several share a line do they move down.

use dowse_types::{Source, notebook};
use jsonc_parser::{
    ast::{Object, StringLit, Value},
    parse_to_ast,
};

use crate::encoding::with_plain_line_ends;

pub(crate) fn script_of(json: String) -> Result<String, String> {
    let source = Source::new(json);
    let parsed = parse_to_ast(source.text(), &Default::default(), &Default::default());
    let Some(root) = parsed.map_err(|error| error.to_string())?.value else {
        return Ok(String::new());
    };
    let cells = root.as_object().and_then(|root| root.get_array("cells"));
    let cells = cells.ok_or("it has no \"cells\", as version 4 of the format does")?;
    let mut script = Script::default();
    for cell in cells.elements.iter().filter_map(Value::as_object) {
        script.add_cell(cell, &source);
    }
    Ok(script.text)
}

#[derive(Default)]
struct Script {
    text: String,
    lines: u32,
}

impl Script {
    fn add_cell(&mut self, cell: &Object<'_>, json: &Source) {
        let is_code = cell.get_string("cell_type").is_some_and(|kind| kind.value == "code");
        let pieces: Vec<&StringLit<'_>> = match cell.get("source").map(|source| &source.value) {
            Some(Value::Array(pieces)) => {
                pieces.elements.iter().filter_map(Value::as_string_lit).collect()
            }
            whole => whole.and_then(Value::as_string_lit).into_iter().collect(),
        };
        let Some(first) = pieces.iter().position(|piece| !piece.value.trim().is_empty()) else {
            return;
        };
        let place = |piece: &StringLit<'_>| json.line_of(piece.range.start);
        let mark = if is_code { notebook::CODE_CELL } else { notebook::PROSE_CELL };
        self.put(place(pieces[0]) - 1, mark);
        for piece in &pieces[first..] {
            for line in with_plain_line_ends(&piece.value).lines() {
                let is_plain = (is_code && !is_magic(line)) || line.trim().is_empty();
                let line = if is_plain { line.to_owned() } else { commented(line, is_code) };
                self.put(place(piece), &line);
            }
        }
    }

    /// Writes `line` as the line of this `number`, or as the next if that one is taken.
    fn put(&mut self, number: u32, line: &str) {
        let blank = number.saturating_sub(self.lines + 1);
        self.text.extend(std::iter::repeat_n('\n', blank as usize));
        self.text.extend([line, "\n"]);
        self.lines += blank + 1;
    }
}

/// `%timeit`, `%%bash` and `!pip` are for the notebook, and no language's syntax.
fn is_magic(line: &str) -> bool {
    let command = line.trim_start().strip_prefix(['%', '!']);
    command.is_some_and(|command| command.trim_start_matches('%').starts_with(char::is_alphabetic))
}

fn commented(line: &str, keeps_indent: bool) -> String {
    let text = if keeps_indent { line.trim_start() } else { line };
    format!("{}# {text}", &line[..line.len() - text.len()])
}
